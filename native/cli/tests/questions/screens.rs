//! Which rows a screen gets, and how they fit it.

use calltape_format::definition::{SpanOutcome, Type};
use calltape_format::event::HandOffKind;
use calltape_format::value::{Object, Shape, Size, Value};

use crate::script::{NULL, Script, int, text};

/// It inherits `created`.
fn order(script: &mut Script, state: &str) -> Value {
    let strings = |all: &[&str]| all.iter().map(|it| it.to_string()).collect();
    let class = Type {
        name: "app.Order".to_owned(),
        field_names: strings(&["created", "customer", "address", "state"]),
        field_classes: strings(&["app.Entity", "app.Order", "app.Order", "app.Order"]),
        superclasses: strings(&["app.Entity"]),
        ..Type::default()
    };
    let parts = ["the first of March", "a regular customer", "a long way from here", state].map(text).into();
    let reference = script.instance(class, 7).reference().unwrap();
    Value::Object(Object { reference, shape: Shape::FIELDS, size: Size::NONE, parts })
}

#[test]
fn a_narrow_row_has_own_fields_first_and_then_what_has_changed() {
    let mut script = Script::default();
    let [new, paid] = ["new", "paid"].map(|state| order(&mut script, state));
    let shop = script.object("app.ShopWithAVeryLongName", 0x4b1c);
    script.begin("main").enter("app.Shop.main", &[]);
    for order in [new, paid.clone(), paid] {
        script.call("app.Shop.check(Lapp/Order;)V", &[shop.clone(), order], &[]);
    }
    let rows = script.leave(&[]).saved().rows("tree a.tape --all --width 100");
    let shown = |row: &String| ["@4b1c", "created=", "customer=", "state="].map(|part| row.contains(part));
    assert_eq!(shown(&rows[1]), [false, false, true, false], "{rows:#?}");
    assert!(rows[2].contains("Order@7{state=\"paid\""), "{rows:#?}");
    assert!(rows[3].ends_with(".check(Order@7)"), "{rows:#?}");
}

#[test]
fn a_failure_is_found_among_more_calls_than_a_skeleton_holds() {
    let mut script = Script::default();
    let failure = script.exception(5, "too heavy", &NULL);
    script.begin_test("fills", SpanOutcome::Failed).enter("app.CartTest.fills", &[]);
    for item in 0..120_000 {
        script.enter("app.Cart.add", &[int(item)]).call("app.Cart.weigh", &[int(item)], &[int(item)]);
        if item == 777 {
            script.call("app.Cart.rebate", &[text("rare")], &[]);
        }
        script.leave(&[]);
    }
    script.enter("app.Cart.close", &[]).throw(&failure).throw(&failure).throw(&failure);
    let screen = script.saved().text("explain a.tape");
    for row in ["Cart.rebate(\"rare\")", "Cart.add(777)", "Cart.add(119999)", "Cart.close() threw"] {
        assert!(screen.contains(row), "{row} is not in {screen}");
    }
    assert!(!screen.contains(" more)"), "the repeats that were dropped cannot be counted: {screen}");
}

#[test]
fn an_outline_keeps_what_lies_under_accessors_logging_and_forwarders() {
    let mut script = Script::default();
    let cache = script.object("lib.cache.Cache", 1);
    script.begin("main").enter("lib.cache.Cache.get", &[]);
    for _ in 0..100 {
        script.call("lib.cache.Cache.getSize()I", std::slice::from_ref(&cache), &[int(0)]);
    }
    script.enter("org.slf4j.Logger.debug", &[]).call("app.Key.describe", &[], &[]).leave(&[]);
    script.enter("lib.cache.Cache.forward", &[]).enter("lib.cache.Cache.load", &[]);
    script.call("lib.cache.Cache.lock", &[], &[]).call("lib.cache.Cache.store", &[], &[]).leave(&[]).leave(&[]);
    let rows = script.leave(&[]).saved().rows("tree a.tape");
    let expected = [
        "1.1 Cache.get()",
        "1.103 ├─ ⋯ Key.describe()",
        "1.105 └─ ⋯ Cache.load()",
        "1.106 ├─ Cache.lock()",
        "1.107 └─ Cache.store()",
    ];
    assert_eq!(rows[..5], expected);
}

#[test]
fn a_cut_list_keeps_the_unusual_row_of_a_later_tape() {
    let script = |is_late: bool| {
        let mut script = Script::default();
        let cart = script.object("app.Cart", 1);
        script.begin("main").enter("app.Shop.main", &[]);
        (0..60).for_each(|total| _ = script.enter("app.Cart.<init>", &[]).write(&cart, "total", int(total)).leave(&[]));
        if is_late {
            script.enter("app.Cart.add", &[]).write(&cart, "total", int(-1)).leave(&[]);
        }
        script.leave(&[]);
        script
    };
    let tapes = script(false).saved();
    script(true).save(&tapes.0.path().join("b.tape"));
    let rows = tapes.text("writes . total");
    assert!(rows.contains(".total = -1 at Cart.java:7 in Cart.add, last seen as 59, at "), "{rows}");
    assert_eq!(rows.matches("… and 55 more like it").count(), 2, "{rows}");
    assert!(rows.contains("11 of 121 writes shown"), "{rows}");
    assert!(tapes.fields("writes . total --limit 3", "write/value").contains(&"-1".to_owned()));
}

#[test]
fn no_value_before_is_given_across_counted_writes() {
    let mut script = Script::default();
    let (cart, other) = (script.object("app.Cart", 1), script.object("app.Cart", 2));
    script.begin("main").enter("app.Cart.add", &[]).write(&cart, "total", int(1)).write(&other, "total", int(9));
    script.write(&cart, "total", int(2)).count_writes("total", 4).write(&cart, "total", int(7)).write(
        &cart,
        "total",
        int(8),
    );
    let befores = script.leave(&[]).saved().fields("writes a.tape total", "write/before/value");
    assert_eq!(befores, ["-", "-", "1", "-", "7"]);
}

#[test]
fn a_cut_list_of_tests_names_those_that_failed() {
    let mut script = Script::default();
    for test in 0..250 {
        script
            .begin_test(&format!("t{test}"), if test == 240 { SpanOutcome::Failed } else { SpanOutcome::Passed })
            .leave(&[]);
    }
    let list = script.saved().text("list a.tape");
    assert!(list.contains("… 50 more") && list.trim_end().ends_with("CartTest.t240() failed"), "{list}");
}

#[test]
fn a_stage_of_a_thinned_tree_claims_no_exact_count() {
    let mut script = Script::default();
    let failure = script.exception(5, "too heavy", &NULL);
    script.begin_test("fills", SpanOutcome::Failed);
    for _ in 0..50 {
        script.call("app.CartTest.prepare", &[], &[]);
    }
    script.enter("app.CartTest.fills", &[]);
    for item in 0..120_000 {
        script.call("app.Cart.add", &[int(item)], &[]);
    }
    let screen = script.throw(&failure).throw(&failure).saved().text("explain a.tape");
    let (_, told) = screen.split_once("set-up: at least ").expect(&screen);
    assert!((1..=50).contains(&told.split(' ').next().unwrap().parse::<u32>().unwrap()), "{screen}");
}

#[test]
fn quadratic_work_counts_a_task_that_outlives_its_test() {
    let mut script = Script::default();
    let items = script.list(&Vec::from_iter(2..102));
    let compare = |script: &mut Script, times| {
        for _ in 0..times {
            script.call("app.Cart.compare", &[int(7)], &[]);
        }
    };
    script.begin_test("sorts", SpanOutcome::Passed).enter("app.Cart.sort", &[items]);
    compare(&mut script, 5000);
    let ticket = script.hand_off(HandOffKind::Task);
    script.leave(&[]).leave(&[]).wait(100).begin_task(ticket, "pool-1");
    compare(&mut script, 5000);
    let summary = script.leave(&[]).saved().text("summary a.tape");
    assert!(summary.contains("10,000 calls of Cart.compare, about the square of the 100 items"), "{summary}");
}
