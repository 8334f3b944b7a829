//! Exceptions, in orders and frameworks that a forked JVM does not give at will.

use calltape_format::definition::SpanOutcome;
use calltape_format::event::{Code, LossReason};

use crate::script::{NULL, Script, long};

#[test]
fn a_throw_stays_whole_while_another_thread_throws_the_same_object() {
    let mut script = Script::default();
    let shared = script.exception(1, "full", &NULL);
    script.begin("main").enter("app.Shop.handle", &[]).enter("app.Shop.take", &[]).throw(&shared).builder.flush();
    script.begin("other").enter("app.Shop.retry", &[]);
    for _ in 0..500 {
        script.enter("app.Shop.take", &[]).throw(&shared).catch(&shared);
    }
    script.leave(&[]).builder.flush();
    let rows = script.back_to(1).throw(&shared).saved().fields("exceptions a.tape", "fate calls_left");
    assert_eq!(rows, [vec!["escaped 2"], vec!["caught 1"; 500]].concat());
}

#[test]
fn kotlins_inlined_assertion_expects_what_its_check_returns() {
    let mut script = Script::default();
    let failure = script.exception(1, "empty", &NULL);
    script.begin_test("pays", SpanOutcome::Passed).enter("app.CartTest.pays", &[]);
    script.enter("app.Cart.pay", &[]).throw(&failure).catch(&failure);
    script.call("kotlin.test.AssertionsKt.checkResultIsFailure", &[], &[failure]).leave(&[]).leave(&[]);
    assert_eq!(script.saved().fields("exceptions a.tape", "fate expected ended_in/id"), ["caught assertion 1.4"]);
}

#[test]
fn no_exception_is_said_to_be_thrown_only_of_a_whole_tape() {
    let ask = |loss: Option<LossReason>| {
        let mut script = Script::default();
        script.begin("main").enter("app.Shop.run", &[]);
        loss.into_iter().for_each(|reason| _ = script.event(Code::LOSS, reason as u32, &[long(3)]));
        script.leave(&[]).saved().run("exceptions a.tape").2
    };
    assert_eq!(ask(None), "calltape: no recorded call threw or caught an exception\n");
    for reason in [LossReason::MaxDepth, LossReason::MaxCalls, LossReason::Threshold, LossReason::Stall] {
        assert!(ask(Some(reason)).contains("no exception was recorded\ncalltape: 3 calls"), "{reason:?}");
    }
}
