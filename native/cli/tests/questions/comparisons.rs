//! `diff`.

use calltape_format::definition::SpanOutcome;

use crate::script::{Script, TapeFolder, int, text};

/// `run` writes the body of a root, for side 0 into `a.tape` and for side 1 into `b.tape`.
fn two_runs(run: impl Fn(&mut Script, usize)) -> TapeFolder {
    let tapes = TapeFolder(tempfile::tempdir().unwrap());
    for (side, name) in ["a.tape", "b.tape"].into_iter().enumerate() {
        let mut script = Script::default();
        run(script.begin("main").enter("app.Shop.run", &[]), side);
        script.leave(&[]).save(&tapes.0.path().join(name));
    }
    tapes
}

#[test]
fn identities_and_hash_codes_are_no_difference() {
    let tapes = two_runs(|script, side| {
        let cart = [script.object("app.Cart", 0xabcde0 + side as u32)];
        script.call("app.Cart.toString()V", &cart, &[text(&format!("Cart@abcde{side}"))]);
        script.call("lib.Key.hashCode()I", &cart, &[int(side as i32)]);
    });
    assert_eq!(tapes.run("diff a.tape b.tape"), (0, "No difference in 3 calls.\n".into(), String::new()));
    assert_eq!(tapes.run("diff a.tape b.tape --stats").0, 0);
}

#[test]
fn a_date_as_the_jdk_prints_it_is_volatile() {
    let dates = ["Fri Mar 01 23:59:59 CET 2024 +990 ms", "Sat Mar 02 00:00:01 CET 2024"];
    let tapes = two_runs(|script, side| _ = script.call("app.Clock.now", &[], &[text(dates[side])]));
    assert_eq!(tapes.fields("diff a.tape b.tape", "kind"), ["volatile"]);
}

#[test]
fn own_code_ranks_first_and_uuids_last() {
    let tapes = two_runs(|script, side| {
        script.call("app.Ids.next", &[], &[text(&format!("order 123e4567-e89b-12d3-a456-42661417400{side}"))]);
        script.enter("lib.Outer.run", &[]).call("lib.Inner.run", &[int(side as i32)], &[]).leave(&[]);
        let list = script.list([&[1, 2], &[2, 1]][side]);
        script.call("app.Cart.fill", &[list], &[]).call("app.Cart.total", &[], &[int(10 + side as i32)]);
    });
    let found = ["order argument 1 fill", "value result total", "value argument 1 run", "volatile result next"];
    assert_eq!(tapes.fields("diff a.tape b.tape", "kind part a/method"), found);
    assert_eq!(tapes.fields("diff a.tape b.tape --app", "a/method"), ["fill", "total", "next"]);
    assert_eq!(tapes.run("diff a.tape b.tape").0, 1);
}

#[test]
fn one_more_call_or_a_swap_among_thousands_is_one_difference() {
    let tapes = two_runs(|script, side| {
        for number in 0..3000 {
            if (side, number) == (1, 700) {
                script.call("app.Log.warn", &[], &[]);
            }
            let swapped = if side == 1 && number / 2 == 1250 { number ^ 1 } else { number };
            script.call("app.Cart.add", &[int(swapped)], &[]);
        }
    });
    assert_eq!(tapes.fields("diff a.tape b.tape", "kind b/method"), ["only_in_b warn", "order add"]);
    assert_eq!(tapes.fields("diff a.tape b.tape --stats --limit 1", "name calls"), ["app.Log.warn [0,1]"]);
}

#[test]
fn two_tests_are_compared_whatever_their_names() {
    let mut script = Script::default();
    for (name, total) in [("adds", 1), ("removes", 2)] {
        script.begin_test(name, SpanOutcome::Passed).enter(&format!("app.CartTest.{name}"), &[]);
        script.call("app.Cart.total", &[], &[int(total)]).leave(&[]).leave(&[]);
    }
    assert_eq!(
        script.saved().fields("diff a.tape --test adds --against removes", "a/id a/value b/id b/value"),
        ["1.3 1 2.3 2"]
    );
}
