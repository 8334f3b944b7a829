//! Tests, filters and directories of tapes.

use calltape_format::definition::SpanOutcome;

use crate::script::{NULL, Script, TapeFolder, int};

/// Two tests, and a plain recording on another thread.
fn suite() -> Script {
    let mut script = Script::default();
    let failure = script.exception(0xe1, "expected 2", &NULL);
    script.begin_test("adds", SpanOutcome::Passed).call("app.Cart.add", &[], &[int(1)]).leave(&[]);
    script.begin_test("removes", SpanOutcome::Failed).enter("app.CartTest.removes", &[]).call(
        "app.Cart.size",
        &[],
        &[int(3)],
    );
    script.enter("lib.Assert.equal", &[int(2), int(3)]).throw(&failure).throw(&failure).throw(&failure);
    script.begin("pool-1-thread-2").enter("lib.Task.run", &[]).call("app.Cart.add", &[], &[int(2)]).leave(&[]);
    script
}

#[test]
fn a_test_shows_by_its_label_and_outcome() {
    let tapes = suite().saved();
    for words in ["list a.tape --failed", "tree a.tape --call 2 --app", "summary a.tape", "show a.tape 2.3"] {
        assert!(tapes.run(words).1.contains("test CartTest.removes() failed: Failure@e1(\"expected 2\")"), "{words}");
    }
    assert_eq!(
        tapes.fields("list a.tape", "id span/kind span/method span/outcome"),
        ["1.1 test adds passed", "2.1 test removes failed", "3.1 - - -"]
    );
    assert_eq!(tapes.fields("info a.tape", "tests failed_tests"), ["2 1"]);
    assert_eq!(tapes.fields("show a.tape 2", "span/name"), ["removes()"]);
    assert_eq!(
        tapes.fields("tree a.tape --failed --app", "method result/text"),
        ["test -", "removes -", "size 3", "equal -"]
    );
}

#[test]
fn a_test_is_named_as_people_type_it() {
    let tapes = suite().saved();
    for pattern in [
        "REMOV",
        "CartTest.removes",
        "app.CartTest#removes",
        "Cart*.r?moves",
        "[class:app.CartTest]/[method:removes()]",
    ] {
        assert_eq!(tapes.fields(&format!("list a.tape --test {pattern}"), "id"), ["2.1"], "{pattern}");
    }
    assert!(tapes.run("stats a.tape --test x").2.ends_with("no recorded test matches x; calltape list shows them\n"));
}

#[test]
fn a_scan_and_a_walk_agree_on_every_filter() {
    let tapes = suite().saved();
    let cases = [
        ("--recording 1,3", "1.1 1.2 3.1 3.2"),
        ("--thread POOL-*-2", "3.1 3.2"),
        ("--test adds", "1.1 1.2"),
        ("--method cart.add", "1.2 3.2"),
        ("--call 2.2 --min-duration 2us", "2.2"),
        ("--from 10.5us --to 11us", "2.1 2.2 2.4"),
        ("--from 0:00:00.0000165", "3.1 3.2"),
        ("--failed --recording 1", ""),
    ];
    for (filter, ids) in cases {
        for question in ["find a.tape .", "tree a.tape"] {
            assert_eq!(tapes.fields(&format!("{question} {filter}"), "id").join(" "), ids, "{question} {filter}");
        }
    }
}

#[test]
fn flags_take_counts_times_and_frames_as_options_do() {
    let tapes = suite().saved();
    let cases = [
        ("list a.tape --limit 1k --to 1m30s", "1.1 2.1 3.1"),
        ("find a.tape add --limit 0.001k", "1.2"),
        ("tree a.tape --call 1 --depth 1,000 --min-duration 0h0m1us", "1.1 1.2"),
        ("list a.tape --method at\tapp//app.Cart.add(Cart.java:7)", "1.2 3.2"),
        ("list a.tape --test at\tapp//app.CartTest.removes(CartTest.java:7)", "2.1"),
    ];
    for (words, ids) in cases {
        assert_eq!(tapes.fields(words, "id").join(" "), ids, "{words}");
    }
    for words in ["tree a.tape --rows 1k", "summary a.tape --limit 1k", "export a.tape --format mermaid --rows 1k"] {
        assert_eq!(tapes.run(words).0, 0, "{words}");
    }
}

#[test]
fn bad_input_is_named() {
    let tapes = suite().saved();
    let cases = [
        ("stats a.tape --min-duration 5", "a time with a unit"),
        ("stats a.tape --limit 1.000", "a dot is a decimal point"),
        ("export a.tape --format mermaid --rows 1m", "from 1 to 65535"),
        ("stats a.tape --from noon", "a time of day"),
        ("stats a.tape --recording 3-1", "such as 3 or 1,5-8"),
        ("find a.tape --regex (", "unclosed group"),
        ("object a.tape Cart", "such as Cart@4b1c"),
        ("diff a.tape", "only one run"),
        ("diff a.tape:1 a.tape:9", "there is no recording 9"),
        ("export a.tape --format folded --out a.tape", "replaces neither a tape"),
        ("export a.tape --format otlp --out a.json", "protobuf, not JSON"),
        ("export a.tape --out a.txt", "add --format"),
    ];
    for (words, cause) in cases {
        let (status, _, stderr) = tapes.run(words);
        assert!(status == 2 && stderr.contains(cause), "{words}: {stderr}");
    }
}

#[test]
fn a_directory_is_searched_and_its_ids_name_their_tape() {
    let tapes = TapeFolder(tempfile::tempdir().unwrap());
    assert!(tapes.run("list .").2.contains("no *.tape file"));
    ["test/one.tape", "two.tape"].iter().for_each(|name| suite().save(&tapes.0.path().join(name)));
    std::fs::write(tapes.0.path().join("broken.tape"), "hello").unwrap();
    assert!(tapes.run("list .").2.contains("broken.tape: it is not a tape"));
    std::fs::remove_file(tapes.0.path().join("broken.tape")).unwrap();
    assert_eq!(tapes.fields("list . --failed", "id"), ["test/one:2.1", "two:2.1"]);
    assert_eq!(tapes.fields("show . one:2.3", "id parent"), ["test/one:2.3 test/one:2.2"]);
    assert_eq!(tapes.fields("tree . --call two.tape:3", "id"), ["two:3.1", "two:3.2"]);
    assert_eq!(tapes.fields("stats . --method Cart.add", "calls"), ["4"]);
    assert_eq!(tapes.run("diff .:two:1 .:test/one:1").0, 0);
    assert!(tapes.run("show . 2.3").2.contains("name one, as in"));
}
