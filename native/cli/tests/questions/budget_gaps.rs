//! What a budget has only counted is a gap for the questions that it bears on, and for no others.

use calltape_format::definition::{Span, SpanKind, SpanOutcome, Type};

use crate::script::{FALSE, NULL, Script, TapeFolder, int, text};

const ADD: &str = "app.Cart.add(I)V";
const SEND: &str = "app.Smtp.send()V";

/// Test 1 is whole, and `rest` goes on in test 2 after its call 2.2.
fn after_a_whole_call(rest: impl FnOnce(&mut Script) -> &mut Script) -> TapeFolder {
    let mut script = Script::of_process("app.Main");
    let cart = script.object("app.Cart", 1);
    script
        .begin_test("whole", SpanOutcome::Passed)
        .call("app.Till.open", &[], &[])
        .write(&cart, "size", int(1))
        .leave(&[]);
    script.begin_test("cut", SpanOutcome::Passed).enter(ADD, &[cart.clone(), int(7)]).write(&cart, "total", int(7));
    rest(script.leave(&[])).leave(&[]).saved()
}

#[track_caller]
fn assert_bears(tapes: &TapeFolder, gap: &str, on: &[&str], not_on: &[&str]) {
    let ask = |question: &str| {
        let (command, rest) = question.split_once(' ').unwrap_or((question, ""));
        tapes.gaps(format!("{command} a.tape {rest}").trim())
    };
    for question in on {
        let gaps = ask(question);
        assert!(gaps.iter().any(|it| it.contains(gap) && it.contains("budget=none")), "{question}: {gaps:?}");
        assert_eq!(ask(&format!("{question} --recording 1")), [""; 0], "{question}");
    }
    not_on.iter().for_each(|question| assert_eq!(ask(question), [""; 0], "{question}"));
}

#[test]
fn counted_calls_bear_on_their_own_methods_and_on_searches_by_value() {
    let counts = [(ADD, 5), ("lib.A.a", 900), ("lib.B.b", 70), ("lib.C.c", 1), ("lib.D.d", 2)];
    let tapes = after_a_whole_call(|script| script.count_calls(&counts));
    let all = "978 calls only counted, first under 2.1: 900 of A.a, 70 of B.b, 5 of Cart.add, and 3 of 2 other methods";
    let unaffected =
        ["exceptions", "sql", "events", "writes total", "find open --in name", "find 7 --in write,exception"];
    assert_bears(&tapes, all, &["tree", "list", "stats", "summary", "find 7", "object Cart@1"], &unaffected);
    let of_others = ["find 7 --method open", "stats --method open", "list --method open", "tree --call 2.2"];
    assert_bears(
        &tapes,
        "5 calls only counted",
        &["find 7 --method add", "find add --in name", "list --method add"],
        &of_others,
    );
}

#[test]
fn counted_writes_bear_on_their_field() {
    let tapes = after_a_whole_call(|script| script.count_calls(&[(ADD, 9)]).count_writes("total", 9));
    let on = ["writes Cart.total", "object Cart@1", "find 7 --in write", "writes total --method add"];
    let not_on = ["writes Cart.size", "writes total --call 2.2", "writes total --method open", "exceptions", "sql"];
    assert_bears(&tapes, "9 writes only counted, first under 2.1: 9 to Cart.total", &on, &not_on);
}

/// The questions among these that name the gap.
fn naming_counted_writes<'a>(tapes: &TapeFolder, questions: &[&'a str]) -> Vec<&'a str> {
    let names = |question: &&str| {
        tapes.gaps(&question.replacen(' ', " a.tape ", 1)).iter().any(|gap| gap.contains("writes only counted"))
    };
    questions.iter().copied().filter(names).collect()
}

#[test]
fn a_late_call_has_made_only_the_writes_that_are_counted_just_before_it() {
    let tapes = after_a_whole_call(|script| {
        script.count_calls(&[(ADD, 2)]).count_writes("total", 2).call("app.Till.open", &[], &[]);
        script.count_calls(&[(ADD, 3)]).count_writes("size", 3).enter_late("app.Till.ring", 0);
        script.call("app.Till.check", &[], &[]).leave(&[]).count_calls(&[(ADD, 4)]).count_writes("total", 4)
    });
    let on = ["writes size --call 2.4", "writes size --method ring"];
    let not_on = ["writes total --call 2.4", "writes total --method ring", "find 7 --in write --method ring"];
    assert_eq!(naming_counted_writes(&tapes, &[&on[..], &not_on].concat()), on);
    assert!(tapes.gaps("tree a.tape --call 2.4").iter().any(|gap| gap.starts_with("3 writes only counted")));
}

#[test]
fn a_late_call_has_not_made_the_writes_of_its_caller() {
    let tapes = after_a_whole_call(|script| {
        script.enter(ADD, &[NULL, int(1)]).count_writes("total", 2).enter_late("app.Till.ring", 0).leave(&[]).leave(&[])
    });
    assert_eq!(naming_counted_writes(&tapes, &["writes total --call 2.3", "writes total --call 2.4"]).len(), 1);
}

#[test]
fn counted_writes_bear_on_a_search_only_if_one_of_its_methods_may_have_made_them() {
    let tapes = after_a_whole_call(|script| {
        script.enter("app.Till.ring", &[]).count_calls(&[(ADD, 2)]).count_writes("total", 2).leave(&[]);
        script.count_calls(&[("app.Till.open", 5)]).call("app.Till.check", &[], &[]);
        script.count_writes("size", 3).enter_late(ADD, 2).call("app.Till.check", &[], &[]).leave(&[])
    });
    let on = ["find 7 --method add", "writes total --method ring"];
    let not_on = ["find 7 --method ring", "find 7 --method open", "writes total --method open"];
    assert_eq!(naming_counted_writes(&tapes, &[&on[..], &not_on].concat()), on);
    assert!(tapes.gaps("find a.tape 7 --method add").iter().any(|gap| gap.starts_with("5 writes only counted")));
}

#[test]
fn counted_throws_bear_on_exceptions_and_leave_a_fate_unknown() {
    let tapes = after_a_whole_call(|script| {
        let failure = script.exception(5, "full", &NULL);
        script.enter("app.Till.ring", &[]).enter("app.Till.check", &[]).throw(&failure).count_throws(4).leave(&[])
    });
    let on = ["exceptions", "summary", "find full --in exception"];
    assert_bears(&tapes, "4 throws or catches only counted", &on, &["writes total", "sql", "stats"]);
    assert_eq!(tapes.fields("exceptions a.tape", "fate"), ["unknown"]);
}

#[test]
fn a_late_call_bears_on_inputs_times_and_what_is_asked_within_it() {
    let tapes = after_a_whole_call(|script| {
        script.count_writes("total", 2).enter_late(ADD, 2).call("app.Till.ring", &[], &[]).leave(&[])
    });
    let not_on =
        ["find 7 --in result", "find add --in name", "list", "exceptions", "sql --call 2.3", "stats --call 2.4"];
    assert_bears(&tapes, "1 call recorded late", &["find 7 --in argument", "find Cart --in this", "stats"], &not_on);
    assert_eq!(tapes.gaps("find a.tape 7 --in argument").len(), 1);
    assert_bears(&tapes, "cannot check", &["find add --in name --min-duration 1ms"], &["sql --min-duration 1ms"]);
    assert_bears(&tapes, "2.3 was past the budget", &["find ring --in name --call 2.3", "list --call 2.3"], &[]);
    assert_bears(&tapes, "2 writes only counted", &["writes total --call 2.3"], &["writes size --call 2.3"]);
}

#[test]
fn the_counts_of_an_unfinished_call_may_be_too_low() {
    let tapes = after_a_whole_call(|script| script.count_calls(&[("lib.A.a", 1)]).enter("app.Till.ring", &[]));
    assert_bears(&tapes, "an unfinished call", &["stats --method add", "writes total", "exceptions"], &["sql"]);
}

#[test]
fn an_open_block_has_no_budget_of_its_test() {
    let tapes = after_a_whole_call(|script| {
        script.builder.define(Span { recording: 2, call: 3, kind: SpanKind::Block.into(), ..Span::default() });
        script.count_calls(&[(ADD, 1)]).enter("dev.calltape.Calltape.record", &[]).enter("app.Till.ring", &[])
    });
    assert_eq!(tally(&tapes, "--call 2.3 --to ring"), (1, 0, false));
    assert_eq!(tally(&tapes, "--call 2.1 --to ring"), (1, 0, true));
}

#[test]
fn counts_do_not_put_a_transaction_in_doubt() {
    let tapes = after_a_whole_call(|script| {
        let (connection, statement) = (script.object("db.Connection", 2), script.object("db.Statement", 3));
        let only = std::slice::from_ref(&connection);
        script.call("db.Connection.setAutoCommit(Z)V", &[connection.clone(), FALSE], &[]);
        script.call("db.Connection.createStatement()Ljava/sql/Statement;", only, std::slice::from_ref(&statement));
        script.call(
            "db.Statement.executeUpdate(Ljava/lang/String;)I",
            &[statement, text("delete from cart")],
            &[int(1)],
        );
        script.count_calls(&[(ADD, 5)]).count_writes("total", 5).count_throws(1).call(
            "db.Connection.commit()V",
            only,
            &[],
        )
    });
    assert_eq!(tapes.fields("sql a.tape", "outcome gaps"), ["committed -"]);
}

/// What the Java library is told: the recorded calls, the counted ones, and whether there may be more.
fn tally(tapes: &TapeFolder, words: &str) -> (u64, u64, bool) {
    let tally: serde_json::Value =
        serde_json::from_str(&tapes.text(&format!("calls a.tape --limit 0 {words}"))).unwrap();
    assert_eq!(tally["only_counted"].is_string(), tally["counted_calls"] != 0, "{words}");
    assert_eq!(tally["past_budget"].is_string(), tally["gaps"].to_string().contains("budget=none"), "{words}");
    (tally["count"].as_u64().unwrap(), tally["counted_calls"].as_u64().unwrap(), tally["past_budget"].is_string())
}

#[test]
fn the_library_gets_exact_counts_or_a_doubt() {
    let tapes = after_a_whole_call(|script| {
        script.enter("app.Till.sum", &[]).count_calls(&[(ADD, 5), ("lib.A.a", 3)]).leave(&[]);
        script.count_calls(&[("lib.B.b", 2)]).count_writes("total", 1).enter_late("app.Till.ring", 0).leave(&[])
    });
    let exact =
        [("--to add", 1, 5), ("--to open", 1, 0), ("--to add --under sum", 0, 5), ("--own", 4, 5), ("--threw", 0, 0)];
    let unrelated =
        [("--to add --under ring", 0, 0), ("--to open --under add", 0, 0), ("--sql", 0, 0), ("--writes size", 1, 0)];
    for (words, recorded, counted) in exact.into_iter().chain(unrelated) {
        assert_eq!(tally(&tapes, words), (recorded, counted, false), "{words}");
    }
    for words in ["--to a --under add", "--to b --under ring", "--call 2.3 --depth 1", "--call 2.4", "--writes total"] {
        assert!(tally(&tapes, words).2, "{words}");
    }
    assert!(tapes.text("calls a.tape --limit 0 --to ring").contains("1 call recorded late"));
    let throwing = after_a_whole_call(|script| script.count_calls(&[(ADD, 5)]).count_throws(1));
    assert_eq!(["add", "open"].map(|to| tally(&throwing, &format!("--threw --to {to}")).2), [true, false]);
}

#[test]
fn without_a_receiver_only_the_supertypes_of_the_declaring_class_are_certain() {
    let tapes = after_a_whole_call(|script| {
        let mut of = |name: &str, supertype: &str| {
            script
                .instance(Type { name: name.to_owned(), supertypes: vec![supertype.to_owned()], ..Type::default() }, 1)
        };
        let (smtp, orders) = (of("app.Smtp", "app.Mailer"), of("app.Orders", "app.Base"));
        script.call(SEND, &[smtp], &[]).call("app.Base.save()V", &[orders], &[]);
        script
            .count_calls(&[(SEND, 4), ("app.Base.save()V", 6), ("lib.Socket.send()V", 3)])
            .enter_late(SEND, 1)
            .leave(&[])
    });
    assert_eq!(tally(&tapes, "--to Mailer.send"), (2, 4, false));
    assert_eq!(tally(&tapes, "--to Orders.save"), (1, 0, true));
    assert_eq!(tally(&tapes, "--to Invoices.save,add"), (1, 0, true));
    assert_eq!(tapes.fields("stats a.tape --method Mailer.send", "calls"), ["6"]);
    assert_bears(&tapes, "6 calls past the budget, which the filters may mean", &["stats --method Orders.save"], &[]);
}
