//! Work that leaves its thread.

use calltape_format::definition::SpanOutcome;
use calltape_format::event::{Code, HandOffKind, LossReason};
use calltape_format::value::{Scalar, Value};

use crate::script::{NULL, Script, int, long, text};

/// A test whose quick `submit` hands off a slow task, which ends after the test.
fn slow_task() -> Script {
    let mut script = Script::default();
    script.begin_test("ships", SpanOutcome::Passed).enter("app.Shop.submit", &[]);
    script.hand_off(HandOffKind::Task);
    let ticket = script.hand_off(HandOffKind::Task);
    script.leave(&[]).call("app.Shop.log", &[], &[]).leave(&[]).wait(95);
    script.begin_task(ticket, "pool-1").enter("lib.Job.run", &[]).enter("app.Shop.ship", &[int(7)]).wait(500);
    script.leave(&[]).leave(&[]).call("app.Shop.bill", &[], &[]);
    script.event(Code::LOSS, LossReason::Repeats as u32, &[long(0)]).leave(&[]);
    script
}

#[test]
fn a_task_stands_under_the_call_that_handed_it_off() {
    let tapes = slow_task().saved();
    let rows = [
        "1.1 test CartTest.ships() passed",
        "1.2 ├─ Shop.submit()",
        "3.2 │ ├─ [task on pool-1 after 100 µs] Job.run()",
        "3.3 │ │ └─ Shop.ship(7)",
        "3.4 │ ├─ [on pool-1] Shop.bill()",
        "│ └─ later runs of this periodic task are not recorded",
        "1.3 └─ Shop.log()",
    ];
    for how in ["", " --all", " --app"] {
        assert_eq!(tapes.rows(&format!("tree a.tape{how}")), rows, "{how}");
    }
    assert_eq!(
        tapes.fields("tree a.tape --call 1.2", "id parent thread hand_off waited_ns calls"),
        ["1.2 1.1 main - - 4", "3.2 1.2 pool-1 task 100000 2", "3.3 3.2 pool-1 - - 1", "3.4 1.2 pool-1 task 100000 1"]
    );
    assert_eq!(tapes.fields("info a.tape", "recordings calls"), ["1 6"]);
    assert_eq!(tapes.fields("list a.tape", "id calls"), ["1.1 6"]);
    assert_eq!(tapes.fields("find a.tape 7 --test ships", "id test path/1/id"), ["3.3 CartTest.ships() 1.2"]);
    assert!(tapes.run("show a.tape 3").1.contains("Handed off  by 1.2: task on pool-1 after 100 µs"));
    assert_eq!(tapes.fields("stats a.tape --of Job.run", "name"), ["app.Shop.submit", "app.Shop.ship"]);
    assert!(tapes.run("export a.tape --format folded").1.contains("app/Shop.submit;lib/Job.run;app/Shop.ship 501000"));
}

#[test]
fn a_quick_call_stays_for_the_slow_work_that_it_handed_off() {
    let tapes = slow_task().saved();
    assert_eq!(tapes.fields("tree a.tape --min-duration 400us", "id"), ["1.1", "1.2", "3.2", "3.3"]);
    assert_eq!(tapes.fields("tree a.tape --min-duration 400us --app", "id")[..4], ["1.1", "1.2", "3.2", "3.3"]);
    assert_eq!(tapes.fields("list a.tape --thread pool", "id recording"), ["3.2 1", "3.4 1"]);
}

#[test]
fn a_branch_without_its_hand_off_is_a_recording_of_its_own() {
    let mut script = Script::default();
    script.begin("main").enter("app.Shop.submit", &[]);
    let lost = script.builder.flush();
    let ticket = script.hand_off(HandOffKind::Thread);
    script.builder.flush();
    script.leave(&[]).begin_task(ticket, "worker").call("app.Shop.ship", &[], &[]).call("app.Shop.bill", &[], &[]);
    let tapes = script.leave(&[]).saved();
    let mut bytes = std::fs::read(tapes.0.path().join("a.tape")).unwrap();
    bytes[lost] ^= 1;
    std::fs::write(tapes.0.path().join("a.tape"), bytes).unwrap();
    assert_eq!(tapes.fields("list a.tape", "id thread calls"), ["1.1 main 1", "2.2 worker 2"]);
    assert_eq!(tapes.fields("tree a.tape --recording 2", "id parent"), ["2.2 null", "2.3 null"]);
    assert_eq!(tapes.fields("summary a.tape", "calls info/recordings"), ["3 2"]);
}

#[test]
fn an_exception_that_ends_a_task_is_followed_to_its_reader() {
    let mut script = Script::default();
    let failures = [1, 2, 3, 4].map(|identity| script.exception(identity, &identity.to_string(), &NULL));
    let wrapper = script.exception(9, "wrapper", &failures[2]);
    script.begin("main").enter("app.Shop.main", &[]);
    for failure in &failures {
        let ticket = script.back_to(1).hand_off(HandOffKind::Task);
        // Having it before the task ends is no reading.
        script
            .begin_task(ticket, "pool")
            .enter("app.Shop.ship", std::slice::from_ref(failure))
            .throw(failure)
            .leave(&[]);
    }
    script.back_to(1).catch(&failures[1]).call("app.Shop.log", &[wrapper], &[]).leave(&[]);
    let tapes = script.begin("other").call("lib.Future.cause", &[], &failures[3..]).saved();
    assert_eq!(
        tapes.fields("exceptions a.tape --recording 1", "message origin/id fate ended_in/id wrapped_in"),
        ["1 2.2 unread 2.2 null", "2 3.2 caught 1.1 null", "4 5.2 received 6.1 null", "3 4.2 wrapped 1.2 Failure@9"]
    );
    let summary = tapes.run("summary a.tape").1;
    assert!(summary.contains("0 escaped, 1 ended a task unread, 3 caught"), "{summary}");
    assert!(summary.contains("ended the task 2.2 Shop.ship on thread pool; no recorded call was seen to read it"));
}

#[test]
fn a_coroutine_moves_between_threads_and_costs_nothing_while_suspended() {
    let mut script = Script::default();
    script.begin("main").enter("app.Shop.main", &[]);
    let ticket = script.hand_off(HandOffKind::Inline);
    script.begin_task(ticket, "main").enter("app.Shop.priceLater", &[]).wait(20).suspend(1000, "io");
    script.call("app.Shop.round", &[], &[]).leave(&[int(3)]).leave(&[]);
    let tapes = script.back_to(1).leave(&[]).saved();
    let rows = [
        "1.1 Shop.main()",
        "2.2 └─ Shop.priceLater() → 3",
        "├─ suspended for 1.0 ms, resumed on io",
        "2.3 └─ Shop.round()",
    ];
    assert_eq!([tapes.rows("tree a.tape"), tapes.rows("tree a.tape --app")], [rows; 2]);
    assert_eq!(
        tapes.fields("tree a.tape", "thread hand_off events/0/duration_ns events/0/resumed_on"),
        ["main - - -", "main inline 1000000 io", "io - - -"]
    );
    assert_eq!(tapes.fields("stats a.tape --method priceLater", "total_ns self_ns"), ["24000 23000"]);
    assert_eq!(tapes.fields("stats a.tape --method main", "self_ns"), ["3000"]);
    assert_eq!(tapes.fields("summary a.tape", "threads/rows/0/calls threads/rows/1/name"), ["2 io"]);
}

#[test]
fn a_transaction_spans_branches_and_a_librarys_wrappers() {
    const PREPARE: &str = "lib.Connection.prepareStatement(Ljava/lang/String;)Ljava/sql/PreparedStatement;";
    let mut script = Script::default();
    let [connection, statement, wrapper] = [("lib.Connection", 1), ("lib.Statement", 2), ("orm.StatementImpl", 3)]
        .map(|(class, id)| script.object(class, id));
    let off = Value::Scalar(Scalar::Boolean(false));
    script.begin("main").enter("app.Shop.order", &[]).call(
        "lib.Connection.setAutoCommit(Z)V",
        &[connection.clone(), off],
        &[],
    );
    let ticket = script.hand_off(HandOffKind::Coroutine);
    script.begin_task(ticket, "io").call(
        PREPARE,
        &[connection.clone(), text("delete from t")],
        std::slice::from_ref(&statement),
    );
    script.enter("orm.StatementImpl.executeUpdate()I", &[wrapper]).call(
        "lib.Statement.executeUpdate()I",
        &[statement],
        &[int(1)],
    );
    script.leave(&[int(1)]).leave(&[]).back_to(1).call("lib.Connection.commit()V", &[connection], &[]);
    let tapes = script.leave(&[]).saved();
    assert_eq!(
        tapes.fields("sql a.tape --app", "outcome begin end thread statements/0/sql statements/0/caller"),
        ["committed 1.2 1.3 io delete from t Shop.order"]
    );
}

#[test]
fn only_what_tasks_do_is_a_difference() {
    let run = |name: &str, order: [i32; 2], price: i32| {
        let mut script = Script::default();
        script.begin("main").enter("app.Shop.main", &[]);
        for (index, item) in order.into_iter().enumerate() {
            let (ticket, thread) = (script.hand_off(HandOffKind::Task), format!("pool-1-thread-{}", index + 1));
            script.begin_task(ticket, &thread).call("app.Shop.name", &[int(item)], &[text(&thread)]);
            script.call("app.Shop.price", &[int(item)], &[int(price * item)]).leave(&[]);
            script.back_to(1).call("app.Shop.count", &[int(index as i32)], &[]);
        }
        (name.to_owned(), script.leave(&[]).builder.close())
    };
    let tapes = Script::default().saved();
    for (name, bytes) in [run("a.tape", [0, 1], 5), run("b.tape", [1, 0], 5), run("c.tape", [1, 0], 6)] {
        std::fs::write(tapes.0.path().join(name), bytes).unwrap();
    }
    assert_eq!(tapes.run("diff a.tape b.tape").1, "No difference in 7 calls.\n");
    assert_eq!(tapes.fields("diff a.tape c.tape", "part a/id b/id"), ["result 3.3 2.3"]);
}
