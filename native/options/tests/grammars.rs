//! Counts, sizes, durations and patterns, which options and filters read alike.

use std::time::Duration;

use calltape_options::{Matcher, MemberPattern, NamePattern, Options, Syntax, count, duration, duration_with_unit};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[test]
fn counts_are_read_exactly() {
    let any = |text| count(text, 0..=u64::MAX);
    assert_eq!(["1100", "1,100", "1_100", "1 100", "1.1k", " '1.1 K' ", "1100.0"].map(any), [1100; 7].map(Ok));
    assert_eq!(["9007199254740993", "18446744073709551615"].map(any), [(1 << 53) + 1, u64::MAX].map(Ok));
    for text in ["", ".", "k", "1.5", "1.0001k", "1,5k", "0,500", "1,0000", "-1", "1e3", "18446744073709551616"] {
        assert_eq!(any(text).unwrap_err(), "expected a whole number, such as 5000 or 5k", "{text}");
    }
}

#[test]
fn a_dot_that_may_part_thousands_is_refused() {
    for setting in ["max-calls=1.000", "max-depth=12.500", "max-dumps=1.000", "max-size=1.000.000", "max-age=3.600"] {
        let (options, mistakes) = Options::gather(&[], setting);
        assert_eq!(
            mistakes,
            [format!("{setting} is ignored: a dot is a decimal point; write thousands as 1000 or 1,000")]
        );
        assert!(options.given.is_empty(), "{setting}");
    }
    assert_eq!(Options::gather(&[], "sample=1.000").1.len(), 1);
    assert_eq!(["1.250s", "0.250", "1.25"].map(duration), [1250, 250, 1250].map(Duration::from_millis).map(Ok));
}

#[test]
fn durations_are_read_as_people_type_them() {
    assert_eq!(
        ["250us", " 1.5 MS", "2 µs", "1min", "1m30s", ".5s", "0"].map(duration_with_unit),
        [250, 1500, 2, 60_000_000, 90_000_000, 500_000, 0].map(Duration::from_micros).map(Ok)
    );
    for text in ["5", "-1s", "fast", "1,5s", "0,500s", "1m30", ""] {
        assert!(duration_with_unit(text).is_err(), "{text}");
    }
}

fn as_option(pattern: &str, class: &str, method: &str) -> bool {
    Matcher::parse(pattern, Syntax::Methods).unwrap().judge_method(&[class], method) == Some(true)
}

fn as_filter(pattern: &str, class: &str, method: &str) -> bool {
    pattern.parse::<MemberPattern>().unwrap().matches(class, method)
}

#[test]
fn a_line_of_a_stack_trace_is_a_pattern_of_every_kind() {
    for line in [
        "at app//com.acme.Cart.add(Cart.java:7)",
        "\tat com.acme.Cart.add(Cart.java:7)\r\n",
        "at shop/com.acme.Cart.add(Cart.java)",
        "at loader/com.acme.shop@1.0/com.acme.Cart.add(Unknown Source)",
        "at com.acme.Cart.add(Cart.java:7) ~[shop.jar:1.0]",
        "at com/acme/Cart.add(Cart.java:7)",
        "shop@1.0/com.acme.Cart.add(Native Method)",
        "app//com.acme.Cart.add",
    ] {
        for matches in [as_option, as_filter] {
            assert_eq!(["add", "clear"].map(|method| matches(line, "com.acme.Cart", method)), [true, false], "{line}");
        }
        let classes = ["com.acme.Cart", "com.acme.Till", "com.other.Cart"];
        let matched = |syntax| classes.map(|class| Matcher::parse(line, syntax).unwrap().matches(class));
        assert_eq!(
            [Syntax::Types, Syntax::Packages].map(matched),
            [[true, false, false], [true, true, false]],
            "{line}"
        );
        let names = ["com.acme.Cart.add()", "com.acme.Cart.add", "com.acme.Cart.addAll()"];
        assert_eq!(names.map(|name| line.parse::<NamePattern>().unwrap().matches(name)), [true, true, false], "{line}");
    }
}

#[test]
fn options_and_filters_take_the_same_lists() {
    let cases = [
        ("at a.Cart.<init>(Cart.java:3)\n\tat a.Shop.main(Shop.java:9)", "a.Shop", "main", true),
        ("at app//Main.lambda$main$0(Main.java:3)", "Main", "lambda$main$0", true),
        ("at a.Cart$$Lambda/0x00007f3c.run(Unknown Source)", "a.Cart$$Lambda", "run", true),
        ("at a.CartTest.adds a pot(CartTest.kt:7)", "a.CartTest", "adds a pot", true),
        ("**.Cart.*, -at app//a.Cart.add(Cart.java:7)", "a.Cart", "add", false),
        ("Till#open(int, long), 'Cart::add'", "a.Cart", "add", true),
        ("a.**.Line.pr?ce", "a.b.Cart$Line", "price", true),
        ("a.*.price", "a.Cart$Line", "price", false),
    ];
    for (list, class, method, is_matched) in cases {
        assert_eq!([as_option(list, class, method), as_filter(list, class, method)], [is_matched; 2], "{list}");
    }
}

#[test]
fn a_filter_matches_any_run_of_whole_name_parts() {
    let matches = |text| as_filter(text, "com.acme.Cart$Line", "price");
    let good =
        ["price", "line.PRICE", "Cart$Line#price(int, long)", "com.acme", "**.Line.p*", "com.**.price", "-Order"];
    assert_eq!(good.map(matches), [true; 7]);
    assert_eq!(["pri", "Cart.price", "com.*.price", "Cart, -price"].map(matches), [false; 4]);
}

#[test]
fn the_name_of_a_test_is_neither_a_list_nor_a_frame() {
    let matches = |text: &str| text.parse::<NamePattern>().unwrap().matches("Über, at most 1.5 (or -2)");
    assert_eq!(["über, AT", "at most 1.5", "-2", "b?r*(or", "most, at"].map(matches), [true, true, true, true, false]);
}

/// Tries every way in which the wildcards can share the text.
fn matches_slowly(pattern: &str, text: &str) -> bool {
    let mut splits = (0..=text.len()).filter_map(|at| text.split_at_checked(at));
    if let Some(rest) = pattern.strip_prefix("**.") {
        splits.any(|(taken, left)| (taken.is_empty() || taken.ends_with('.')) && matches_slowly(rest, left))
    } else if let Some(rest) = pattern.strip_prefix("**") {
        splits.any(|(_, left)| matches_slowly(rest, left))
    } else if let Some(rest) = pattern.strip_prefix('*') {
        splits.any(|(taken, left)| !taken.contains('.') && matches_slowly(rest, left))
    } else {
        let (mut pattern, mut text) = (pattern.chars(), text.chars());
        match (pattern.next(), text.next()) {
            (Some(wanted), Some(found)) if wanted == found || wanted == '?' && found != '.' => {
                matches_slowly(pattern.as_str(), text.as_str())
            }
            ends => ends == (None, None),
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn wildcards_mean_the_same_in_options_and_filters(pattern in r"(\*{0,2}[aé?.]){0,4}\*{0,2}", name in "[aé.$]{0,6}") {
        let expected = matches_slowly(&pattern, &name.replace('$', "."));
        let (pattern, class) = (format!("p.{pattern}z.run"), format!("p.{name}z"));
        prop_assert_eq!([as_option(&pattern, &class, "run"), as_filter(&pattern, &class, "run")], [expected; 2]);
    }
}
