//! Options and patterns, as people type them.

use std::time::Duration;

use calltape_options::{HeapLimit, Matcher, Options, Start, Syntax, markdown_table, near_misses};
use calltape_secrets::Secrecy;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn parsed(argument: &str) -> Options {
    let (options, mistakes) = Options::gather(&[], argument);
    assert_eq!(mistakes, [""; 0], "{argument}");
    options
}

fn mistake(argument: &str) -> String {
    Options::gather(&[], argument).1.join("\n")
}

fn starts(patterns: &str, class: &str, method: &str) -> bool {
    Matcher::parse(patterns, Syntax::Methods).unwrap().judge_method(&[class], method) == Some(true)
}

#[test]
fn the_docs_have_the_table() {
    let docs = include_str!("../../../docs/options.md");
    assert!(docs.contains(&markdown_table()), "docs/options.md must have:\n{}", markdown_table());
}

#[test]
fn sizes_counts_and_times_take_their_usual_spellings() {
    for size in ["50m", "50MB", " 50 MiB\r\n", "\"50M\"", "51200k", "52,428,800"] {
        assert_eq!(parsed(&format!("max-file-size={size}")).max_file_bytes, 50 << 20, "{size}");
    }
    for count in ["5000", "5k", "5,000", "5_000"] {
        assert_eq!(parsed(&format!("MAX_CALLS = {count}")).max_calls, Some(5000), "{count}");
    }
    for delay in ["delay:90", "Delay: 1.5m", "delay=90000ms"] {
        assert_eq!(parsed(&format!("start={delay}")).start, Start::After(Duration::from_secs(90)), "{delay}");
    }
    assert!(parsed("off").off && !parsed("record-arrays=No").arrays);
}

#[test]
fn times_may_have_any_unit_or_several() {
    for age in ["5400", "90m", "1.5 h", "1h30m", "1 hour 30 mins", "PT1H30M", "'5,400,000 ms'"] {
        assert_eq!(parsed(&format!("max-age={age}")).max_age, Some(Duration::from_secs(5400)), "{age}");
    }
    for threshold in ["0.5ms", "500us", "500 µs", "500000ns"] {
        assert_eq!(
            parsed(&format!("threshold={threshold}")).threshold,
            Some(Duration::from_micros(500)),
            "{threshold}"
        );
    }
    assert_eq!([parsed("threshold=0").threshold, parsed("max-age=none").max_age], [None, None]);
    assert_eq!(mistake("threshold=5"), "threshold=5 is ignored: expected a time with a unit, such as 1ms or 500us");
    for age in ["1m30", "-5m", "soon", "1e400", "9999999999d", "PT"] {
        assert!(mistake(&format!("max-age={age}")).contains("expected seconds or a time"), "{age}");
    }
}

#[test]
fn keep_wants_what_meets_any_condition() {
    let timeout = ["java.net.SocketTimeoutException", "java.io.IOException", "java.lang.Throwable"];
    let cases: [(u64, &[&str]); 4] =
        [(199, &[]), (200, &[]), (1, &timeout), (1, &["a.Refused", "java.lang.Throwable"])];
    for (keep, wanted) in [
        ("all", [true, true, true, true]),
        ("slow:200ms", [false, true, false, false]),
        ("Slow > 0.2s, threw", [false, true, true, true]),
        ("threw:IOException", [false, false, true, false]),
        ("threw:java.io.IOException,Refused", [false, false, true, true]),
        ("threw:Refused,threw", [false, false, true, true]),
        ("threw,-Refused", [false, false, true, false]),
        ("threw:IOException,-SocketTimeoutException", [false; 4]),
    ] {
        let options = parsed(&format!("keep={keep}"));
        let is_thrown = |types: &[_]| !types.is_empty() && options.keep.threw.iter().any(|it| it.matches(types));
        let is_kept = |(ms, thrown)| options.keep.wants(Duration::from_millis(ms), 0) || is_thrown(thrown);
        assert_eq!(cases.map(is_kept), wanted, "{keep}");
    }
    for (keep, wanted) in [
        ("status:5xx", [false, false, true, true]),
        ("Status = 404, 503, slow:1h", [false, true, false, true]),
        ("status:400-500", [false, true, true, false]),
    ] {
        let options = parsed(&format!("keep={keep}"));
        assert_eq!([0, 404, 500, 503].map(|status| options.keep.wants(Duration::ZERO, status)), wanted, "{keep}");
    }
    for wrong in ["status", "status:5", "status:x00", "status:600", "status:500-400", "status:500,oops"] {
        assert!(
            mistake(&format!("keep={wrong}")).ends_with("expected a status such as 404, 5xx or 400-499"),
            "{wrong}"
        );
    }
    assert_eq!(mistake("keep=slow:200"), "keep=slow:200 is ignored: expected a time with a unit, such as slow:200ms");
    assert!(
        mistake("keep=threw,slwo:200ms")
            .ends_with("expected one of slow:200ms, threw, threw:TYPE, caught, caught:TYPE, status:5xx, all")
    );
    assert!(mistake("keep=heap:80%").contains("expected one of"));
    assert_eq!(mistake("keep=slow:1s;record-timestamps=off"), "keep is ignored: it needs record-timestamps");
}

#[test]
fn triggers_samples_and_memory_bounds_are_read() {
    let triggers = parsed("dump-on=exception:Refused, slow:2s, heap:80%, exit").dump_on;
    assert!(triggers.exit && triggers.exception.unwrap().matches(&["a.Refused"]));
    assert_eq!((triggers.slow, triggers.heap), (Some(Duration::from_secs(2)), Some(HeapLimit::Share(0.8))));
    assert_eq!(parsed("start-on=heap>2g").start_on.heap, Some(HeapLimit::Bytes(2 << 30)));
    assert!(mistake("start-on=exit").contains("expected one of") && mistake("dump-on=heap:80").contains("heap:80%"));
    for sample in ["100", "1/100", "1 in 100", "1%"] {
        assert_eq!(parsed(&format!("sample={sample}")).sample, 100, "{sample}");
    }
    assert!(["0", "0.1", "0%", "30%"].iter().all(|it| mistake(&format!("sample={it}")).contains("one start in N")));
    assert_eq!([parsed("disk=false").max_bytes, parsed("disk=false;max-size=1g").max_bytes], [64 << 20, 1 << 30]);
    assert_eq!(
        [parsed("dump-on=exit").max_bytes, parsed("dump-on=exit;max-size=none").max_bytes],
        [64 << 20, u64::MAX]
    );
}

#[test]
fn an_address_needs_a_token_and_the_token_is_never_repeated() {
    let (options, mistakes) = Options::gather(&[], "control-address=7091");
    assert!(options.control_address.is_none() && options.given.is_empty() && mistakes[0].contains("control-token"));
    for (given, address) in [("7091", "127.0.0.1:7091"), ("*:7091", "0.0.0.0:7091"), ("[::1]:7091", "[::1]:7091")] {
        assert_eq!(parsed(&format!("control-address={given};control-token-file=t")).control_address.unwrap(), address);
    }
    for argument in [
        "control-token=canary-0123456789",
        "control-token=canary",
        "control-tokn=canary",
        "control-token:canary",
        "file=run.tape,control-token=canary",
        "control-token=0123456789abcdef;canary",
    ] {
        assert!(!format!("{:?}", Options::gather(&[], argument)).contains("canary"), "{argument}");
    }
}

#[test]
fn a_mistake_is_named_with_the_nearest_right_thing_and_keeps_the_default() {
    assert_eq!(mistake("method=A.b"), "unknown option method is ignored; did you mean methods?");
    assert_eq!(mistake("record-collections=JKD"), "record-collections=JKD is ignored: did you mean JDK?");
    assert_eq!(mistake("max-depth=-1"), "max-depth=-1 is ignored: expected a whole number of at least 1, or none");
    assert!(mistake("methods=A.b,file=run.tape").ends_with("`;` parts options, not `,`"));
    assert!(mistake("dump-on=oom").ends_with("caught:TYPE, status:5xx, slow:2s, heap:80%, exit"));
    assert!(mistake("max-file-size=1,5g").contains("expected a size"));
    assert!(mistake("record-arrays.max-items=10001").contains("from 0 to 10000"));
    assert!(mistake(&format!("methods={}", "a".repeat(501))).contains("500 characters at most"));
    assert_eq!(Options::gather(&[], "max-file-size=big").0.max_file_bytes, 10 << 30);
}

#[test]
fn a_huge_pattern_is_refused_in_few_words() {
    for pattern in ["k".repeat(1_000_000), "*,".repeat(500_000), "É.b,".repeat(200_000)] {
        for option in ["methods=", "packages=", "threads=", "record-fields=", "keep=threw:*", "dump-on=exception:*"] {
            let (options, mistakes) = Options::gather(&[], &format!("{option}{pattern}"));
            let [mistake] = &mistakes[..] else { panic!("{option} has {} mistakes", mistakes.len()) };
            assert!(mistake.len() < 300 && options.given.is_empty(), "{option} {}", mistake.len());
            assert!(mistake.ends_with("… is ignored: a list of patterns may have 100000 characters at most"));
        }
    }
    for argument in ["k".repeat(1_000_000), format!("redact={}", "*".repeat(1_000_000))] {
        assert!((100..300).contains(&mistake(&argument).len()));
    }
}

#[test]
fn the_argument_wins_over_our_properties_and_those_over_ulyps() {
    let properties =
        [("calltape.max-depth", "2"), ("calltape.max-calls", "2"), ("ulyp.max-depth", "3"), ("ulyp.file", "a")];
    let (options, _) = Options::gather(&properties.map(|(key, value)| (key.into(), value.into())), "max-calls=1");
    assert_eq!((options.max_calls, options.max_depth, options.file.as_deref()), (Some(1), Some(2), Some("a")));
}

#[test]
fn wildcards_keep_to_their_bounds() {
    assert!(starts("com.acme.**.*Service.get*", "com.acme.a.b.OrderService", "getAll"));
    assert!(starts("com.acme.**.*Service.get*", "com.acme.OrderService", "get"));
    assert!(!starts("com.*.Cart.add", "com.acme.shop.Cart", "add"));
    assert!(!starts("**.Cart.add", "com.acme.BigCart", "add"));
    assert!(starts("**.Cart.Line.?et", "a.Cart$Line", "set"));
    assert!(!starts("**.Cart.*", "a.Cart", "<init>") && starts("**.Cart.<init>", "a.Cart", "<init>"));
    assert!(!starts("**.Cart.*, -**.*.get*", "a.Cart", "getSize"));
}

#[test]
fn a_method_may_be_pasted_from_an_ide_or_a_stack_trace() {
    for pattern in
        ["Cart.add", "a.Cart#add", "a.Cart::add", "a/Cart.add", "a.Cart.add(String, int)", "a.Cart.add(Cart.java:7)"]
    {
        assert!(starts(pattern, "a.Cart", "add") && !starts(pattern, "a.Cart", "clear"), "{pattern}");
    }
}

#[test]
fn a_package_takes_in_its_subpackages_but_not_its_namesakes() {
    let packages = Matcher::parse("org.slf4j", Syntax::Packages).unwrap();
    assert_eq!(
        ["org.slf4j.Logger", "org.slf4j.spi.A", "org.slf4jx.A"].map(|it| packages.matches(it)),
        [true, true, false]
    );
}

#[test]
fn near_misses_are_the_likely_slips() {
    let seen = [("com.acme.OrderService", "place"), ("com.acme.OrderService", "cancel"), ("org.lib.Text", "split")];
    let misses =
        |pattern| near_misses(&Matcher::parse(pattern, Syntax::Methods).unwrap().patterns()[0], seen.into_iter());
    for pattern in ["**.OrderServce.place", "**.OrderService.plcae", "org.acme.OrderService.place"] {
        assert_eq!(misses(pattern), ["com.acme.OrderService.place"], "{pattern}");
    }
    assert_eq!(misses("com.acme.OrderService"), ["com.acme.OrderService.*"]);
    assert_eq!(misses("**.Unheard.of"), [""; 0]);
}

#[test]
fn secrets_are_known_by_their_names() {
    let secrets = parsed("redact=pin,-cookie").secrets;
    let is_secret = |name| secrets.of(name) != Secrecy::None;
    assert_eq!(["dbPassword", "X-API-Key", "PIN", "cookie", "name"].map(is_secret), [true, true, true, false, false]);
    assert_eq!(parsed("redact=None").secrets.of("password"), Secrecy::None);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_name_matches_itself_and_whatever_generalises_it(parts in proptest::collection::vec("[a-zA-Zé]{1,6}", 2..6), at in 0..6usize) {
        let class = parts.join(".");
        let with = |wildcard: &str| {
            let mut parts = parts.clone();
            parts[at % class.split('.').count()] = wildcard.to_owned();
            format!("{}.run", parts.join("."))
        };
        for pattern in [format!("{class}.run"), with("*"), with("**")] {
            prop_assert!(starts(&pattern, &class, "run"), "{}", pattern);
        }
        prop_assert!(!starts(&with("0"), &class, "run"));
    }
}
