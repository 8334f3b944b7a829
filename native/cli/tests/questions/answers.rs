//! What each question answers.

use crate::script::{NULL, Script, int, text};

#[test]
fn find_looks_inside_values_and_takes_numbers_whole() {
    let mut script = Script::default();
    let (list, cart) = (script.list(&[7, 42]), script.object("app.Cart", 0xc1));
    script.begin("main").enter("app.Shop.run", &[]).call("lib.Sum.of", &[list], &[int(420)]);
    script.call("lib.Names.tea", &[], &[text("Green Tea")]).write(&cart, "drink", text("tea")).leave(&[int(42)]);
    let tapes = script.saved();
    assert_eq!(
        tapes.fields("find a.tape 42", "id matches/0/part path/0/name"),
        ["1.1 result -", "1.2 argument Shop.run"]
    );
    assert_eq!(tapes.fields("find a.tape TEA", "id matches/0/part matches/1/part"), ["1.1 write -", "1.3 name result"]);
    assert_eq!(tapes.fields("find a.tape Tea --case-sensitive --in Result,write", "id"), ["1.3"]);
    assert_eq!(tapes.fields("find a.tape --regex 4.0", "id"), ["1.2"]);
    assert!(tapes.run("find a.tape 42 --limit 1").1.contains("1 of 2 calls shown"));
    assert_eq!(tapes.run("find a.tape coffee"), (1, String::new(), "calltape: coffee was not found\n".into()));
    assert!(tapes.run("find a.tape Thread.sleep").2.contains("the JDK's own methods are not recorded"));
}

#[test]
fn an_exception_has_one_row_with_its_fate() {
    let mut script = Script::default();
    let [internal, caught, cause] = [1, 2, 3].map(|identity| script.exception(identity, "no", &NULL));
    let wrapper = script.exception(4, "wrapped", &cause);
    script.begin("main").enter("app.Shop.run", &[]);
    script.enter("lib.A.a", &[]).enter("lib.B.b", &[]).throw(&internal).catch(&internal).leave(&[]);
    script
        .enter("lib.A.a", &[])
        .enter("lib.B.b", &[])
        .throw(&caught)
        .call("lib.C.close", &[], &[])
        .throw(&caught)
        .catch(&caught);
    let tapes = script.enter("lib.B.b", &[]).throw(&cause).catch(&cause).throw(&wrapper).saved();
    let rows = [
        "Failure@4 1.1 escaped 1.1 1 Failure@3",
        "Failure@2 1.5 caught 1.1 2 -",
        "Failure@3 1.7 wrapped 1.1 1 -",
        "Failure@1 1.3 caught 1.2 1 -",
    ];
    assert_eq!(tapes.fields("exceptions a.tape", "name origin/id fate ended_in/id calls_left causes/0/name"), rows);
    assert_eq!(tapes.fields("exceptions a.tape --app", "name").len(), 3);
    assert_eq!(tapes.fields("summary a.tape", "escaped_exceptions library_exceptions calls"), ["1 1 7"]);
    let shown = tapes.fields("tree a.tape --app", "id");
    assert!(
        shown.contains(&"1.3".into()) && shown.contains(&"1.5".into()) && !shown.contains(&"1.6".into()),
        "{shown:?}"
    );
}

#[test]
fn an_object_is_followed_across_recordings() {
    let mut script = Script::default();
    let [cart, other] = [0xc1, 0xc2].map(|identity| [script.object("app.Cart", identity)]);
    script.begin("main").enter("app.Cart.<init>", &[]).write(&cart[0], "total", int(0)).leave(&cart);
    script.begin("other").enter("app.Cart.add()V", &cart).write(&cart[0], "total", int(5)).write(
        &other[0],
        "total",
        int(9),
    );
    let tapes = script.call("lib.Log.print", &cart, &[]).leave(&[]).saved();
    let life = ["constructed 1.1 -", "written 1.1 0", "receiver 2.1 -", "written 2.1 5", "argument 2.2 -"];
    assert_eq!(tapes.fields("object a.tape Cart@C1", "role id write/value"), life);
    assert_eq!(tapes.fields("object a.tape c1 --limit 3", "role"), ["constructed", "written", "written"]);
    assert_eq!(tapes.run("object a.tape Order@c1").0, 1);
    assert_eq!(
        tapes.fields("writes a.tape Cart.total --thread other", "write/object write/value"),
        ["Cart@c1 5", "Cart@c2 9"]
    );
}

#[test]
fn sql_is_grouped_by_transaction_once_through_a_pool() {
    let mut script = Script::default();
    let layers = ["pool.Pooled", "db.Db"];
    let [connections, statements] =
        ["Connection", "Statement"].map(|kind| layers.map(|it| script.object(&format!("{it}{kind}"), 1)));
    let through = |script: &mut Script, method: &str, arguments: &[_]| {
        let receivers = if method.starts_with("Connection") { &connections } else { &statements };
        for (layer, receiver) in layers.iter().zip(receivers) {
            script.enter(&format!("{layer}{method}"), &[std::slice::from_ref(receiver), arguments].concat());
        }
        script.leave(&statements[1..]).leave(&statements[..1]);
    };
    script.begin("main").enter("app.Shop.run", &[]);
    through(
        &mut script,
        "Connection.setAutoCommit(Z)V",
        &[calltape_format::value::Value::Scalar(calltape_format::value::Scalar::Boolean(false))],
    );
    through(
        &mut script,
        "Connection.prepareStatement(Ljava/lang/String;)Ljava/sql/PreparedStatement;",
        &[text("delete ?")],
    );
    for (runs, ending) in [(2, "Connection.commit()V"), (1, "Connection.rollback()V"), (1, "Connection.close()V")] {
        for run in 0..runs {
            through(&mut script, "Statement.setInt(II)V", &[int(1), int(run)]);
            through(&mut script, "Statement.executeUpdate()I", &[]);
        }
        through(&mut script, ending, &[]);
    }
    let found = script.leave(&[]).saved().fields(
        "sql a.tape",
        "outcome statements/0/sql statements/0/count statements/0/executions/1/values statements/0/caller",
    );
    assert_eq!(
        found,
        ["committed delete ? 2 [\"1\"] Shop.run", "rolled_back delete ? 1 - Shop.run", "open delete ? 1 - Shop.run"]
    );
}

#[test]
fn stats_do_not_take_a_slow_method_for_the_cost_of_recording() {
    let mut script = Script::default();
    script.begin("main").enter("app.Shop.run", &[]);
    for _ in 0..30 {
        script.enter("app.Shop.sleep", &[]).wait(10_000).leave(&[]);
    }
    let tapes = script.leave(&[]).saved();
    assert_eq!(tapes.fields("stats a.tape", "calls cost_per_call_ns"), ["30 null", "1 null"]);
    assert_eq!(tapes.run("stats a.tape").1.lines().count(), 3, "a heading and two rows");
}

#[test]
fn stats_count_recursion_once() {
    let mut script = Script::default();
    script.begin("main").enter("app.Shop.run", &[]).enter("app.Fib.of", &[]).enter("app.Fib.of", &[]);
    let tapes = script.call("lib.Math.add", &[], &[]).leave(&[]).leave(&[]).leave(&[]).saved();
    let rows = ["app.Shop.run 1 7000 2000", "app.Fib.of 2 5000 4000", "lib.Math.add 1 1000 1000"];
    assert_eq!(tapes.fields("stats a.tape --sort Total", "name calls total_ns self_ns"), rows);
    assert_eq!(
        tapes.fields("stats a.tape --by package", "name calls total_ns self_ns"),
        ["app 3 7000 6000", "lib 1 1000 1000"]
    );
    let relatives = ["caller app.Shop.run 1", "caller app.Fib.of 1", "callee lib.Math.add 1", "callee app.Fib.of 1"];
    assert_eq!(tapes.fields("stats a.tape --of Fib.of", "relation name calls"), relatives);
}

#[test]
fn a_loop_folds_but_not_the_origin_of_an_exception_in_it() {
    let mut script = Script::default();
    let failure = script.exception(1, "no", &NULL);
    script.begin("main").enter("app.Shop.run", &[]);
    for round in 0..1000 {
        script.call("lib.Log.debug", &[], &[]).enter("app.Cart.add", &[int(round)]);
        if round == 500 {
            script.throw(&failure).catch(&failure)
        } else {
            script.leave(&[])
        };
    }
    let tapes = script.leave(&[]).saved();
    let tree = tapes.run("tree a.tape --app").1;
    assert!(tree.lines().count() < 20 && tree.contains("add(500) threw") && tree.contains("add(999)"), "{tree}");
    let calls = tapes.fields("tree a.tape --app", "calls");
    assert_eq!(calls[1..].iter().map(|calls| calls.parse::<u64>().unwrap()).sum::<u64>(), 2000);
    assert!(!tapes.text("tree a.tape --app --hide log").contains("debug"));
    assert!(tapes.run("tree a.tape --app --hide Cart").1.contains("add(500) threw"));
}

#[test]
fn recorded_text_stays_text_in_every_answer() {
    let evil = "x\x1b[2J\u{9b}\u{202e}\r\nend; <script>%%{a}%% `b` ]]>";
    let mut script = Script::default();
    let (failure, statement) = (script.exception(1, evil, &NULL), script.object(evil, 0xc1));
    script.begin(evil).enter(&format!("app.{evil}.{evil}"), &[text(evil)]).write(&statement, evil, text(evil));
    script.enter("db.Statement.execute(Ljava/lang/String;)Z", &[statement, text(evil)]).throw(&failure).throw(&failure);
    let tapes = script.begin("main").call("app.A.b", &[], &[]).saved();
    let questions = [
        "summary a.tape",
        "tree a.tape --app",
        "find a.tape x",
        "exceptions a.tape",
        "object a.tape c1",
        "writes a.tape *",
        "sql a.tape",
        "stats a.tape",
        "diff a.tape:1 a.tape:2",
    ];
    let exports = ["folded", "flamegraph", "mermaid"].map(|format| format!("export a.tape --format {format}"));
    for words in questions.iter().flat_map(|it| [it.to_string(), format!("{it} --json")]).chain(exports.clone()) {
        let stdout = tapes.run(&words).1;
        assert!(stdout.contains("u001b"), "{words}: {stdout}");
        assert!(
            !stdout.contains(|it: char| it.is_control() && !"\n\t".contains(it) || it == '\u{202e}'),
            "{words}: {stdout:?}"
        );
    }
    let [folded, svg, mermaid] = exports.map(|words| tapes.run(&words).1);
    assert!(folded.lines().all(|line| line.matches(';').count() <= 1 && line.matches(' ').count() == 1), "{folded}");
    assert!(svg.contains("&lt;script&gt;") && !svg.contains("<script>%%"));
    assert!(!mermaid.contains(['<', '%', '`', '{']) && !mermaid.contains("end;"), "{mermaid}");
}

#[test]
fn completions_know_the_commands_and_their_flags() {
    let tapes = Script::default().saved();
    for shell in ["bash", "Zsh", "fish", "powershell"] {
        let script = tapes.run(&format!("completions {shell}")).1;
        assert!(script.contains("exceptions") && script.contains("min-duration"), "{shell}");
    }
}

#[test]
fn closing_a_resource_is_no_catch() {
    let mut script = Script::default();
    let failure = script.exception(0xe1, "full", &NULL);
    script.begin("main").enter("app.Cart.save", &[]).catch(&failure).call("lib.File.close", &[], &[]).catch(&failure);
    let tapes = script.call("app.Cart.log", &[], &[]).catch(&failure).leave(&[]).saved();
    let caught = "─ caught Failure@e1(\"full\") at Cart.java:7";
    let rows =
        ["1.1 Cart.save()", "1.2 ├─ File.close()", &format!("├{caught}"), "1.3 ├─ Cart.log()", &format!("└{caught}")];
    assert_eq!([tapes.rows("tree a.tape"), tapes.rows("tree a.tape --app")], [rows; 2]);
}

#[test]
fn writes_says_why_it_found_none() {
    let mut script = Script::default();
    let tapes = script.begin("main").enter("app.Cart.add", &[]).write(&NULL, "total", int(1)).leave(&[]).saved();
    let cases = [
        ("Cart.totl", "did you mean Cart.total?\n"),
        ("toatl", "did you mean Cart.total?\n"),
        ("Crat.total", "did you mean Cart.total?\n"),
        ("Cart.weight", "no recorded field matches Cart.weight\n"),
        ("HashMap.size", "unless record-fields names others\n"),
        ("total --to 2us", "no write to total was recorded\n"),
    ];
    for (words, ending) in cases {
        let (status, _, stderr) = tapes.run(&format!("writes a.tape {words}"));
        assert!(status == 1 && stderr.ends_with(ending), "{words}: {stderr}");
    }
}

#[test]
fn find_can_keep_to_own_code() {
    let mut script = Script::default();
    script.begin("main").enter("app.Cart.add", &[int(5)]).enter("lib.Map.put", &[int(5)]);
    let tapes = script.call("lib.Map.hash", &[int(5)], &[]).leave(&[]).leave(&[]).saved();
    assert_eq!(tapes.fields("find a.tape 5 --app", "id"), ["1.1", "1.2"]);
}

#[test]
fn a_statement_that_cannot_be_prepared_has_failed() {
    let mut script = Script::default();
    let (failure, sql) = (script.exception(0xe1, "syntax", &NULL), text("selct 1"));
    script.begin("main").enter("app.Cart.load", &[]);
    for (class, identity) in [("pool.ProxyConnection", 1), ("lib.Connection", 2)] {
        let connection = script.object(class, identity);
        let prepare = format!("{class}.prepareStatement(Ljava/lang/String;)Ljava/sql/PreparedStatement;");
        script.enter(&prepare, &[connection, sql.clone()]);
    }
    let tapes = script.throw(&failure).throw(&failure).throw(&failure).saved();
    assert_eq!(
        tapes.fields("sql a.tape", "statements/0/sql statements/0/count statements/0/failures"),
        ["selct 1 1 1"]
    );
    assert_eq!(tapes.fields("summary a.tape", "sql/failures"), ["1"]);
}
