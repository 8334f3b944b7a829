//! First screens: of the failing tests in `bugs/src/screens`, each of which states a row, and of libraries. And findings.

#[path = "screens_typed.rs"]
mod typed;

use std::fs;
use std::path::PathBuf;
use std::sync::OnceLock;

use calltape_integration_tests::{Jdk, Program, Scenario, Tape, assert_like, built, is_like, project, text};
use serde_json::json;
use unicode_width::UnicodeWidthStr;

use crate::mcp::call;

pub fn scenarios() -> Vec<Scenario> {
    let scenarios = [
        Scenario::of(each_failure_shows_its_row_in_a_terminal_and_to_an_assistant),
        Scenario::of(a_failure_has_what_was_compared_and_one_row_for_each_stage),
        Scenario::of(the_next_command_shows_the_faulty_line),
        Scenario::of(a_cut_tree_keeps_the_call_that_threw_and_its_hints_keep_the_filters),
        Scenario::of(the_one_later_write_stands_out_among_those_of_constructors),
        Scenario::of(rows_fit_any_width),
        Scenario::of(the_outline_of_a_flush_has_the_dirty_check),
        Scenario::of(the_outline_of_a_cache_miss_has_the_loader),
        Scenario::of(each_planted_fault_is_found_and_its_twins_are_not),
    ];
    scenarios.into_iter().chain(typed::scenarios()).map(|it| it.since(17)).collect()
}

/// Spring takes a while to start, so each package is recorded once, on whichever JDK comes first.
fn record(jdk: &Jdk, package: &str) -> PathBuf {
    let listener = ["junit", "api"].map(|name| built(&format!("install/calltape/lib/calltape-{name}.jar"))).join(":");
    let class_path = format!("{}:{}:{listener}", built("screens/classes"), built("screens/lib/*"));
    let program = Program::launched_by(jdk, &["-cp", &class_path, "screens.RunPackage", package]);
    let recorded =
        program.flag("-XX:TieredStopAtLevel=1").option("tests").option("keep-tapes=all").patient().record_alone();
    recorded.process.text();
    let kept = PathBuf::from(built(&format!("screens/{package}.tape")));
    fs::copy(&recorded.tape.path, &kept).unwrap();
    kept
}

fn failing(jdk: &Jdk) -> Tape {
    static TAPE: OnceLock<PathBuf> = OnceLock::new();
    Tape::at(TAPE.get_or_init(|| record(jdk, "screens.failing")))
}

fn passing(jdk: &Jdk) -> Tape {
    static TAPE: OnceLock<PathBuf> = OnceLock::new();
    Tape::at(TAPE.get_or_init(|| record(jdk, "screens.passing")))
}

/// Each test's name, and the row that the comment before it states.
fn stated_rows() -> Vec<(String, String)> {
    let folders = ["java/screens/failing", "kotlin"].map(|it| project("integration-tests/bugs/src/screens").join(it));
    let sources =
        folders.iter().flat_map(|it| fs::read_dir(it).unwrap()).map(|it| fs::read_to_string(it.unwrap().path()));
    let stated = |text: &str| {
        let (row, rest) = text.split_once('\n').unwrap();
        (rest.split('(').next().unwrap().split_whitespace().last().unwrap().to_owned(), row.to_owned())
    };
    sources.flat_map(|source| source.unwrap().split("// Shows: ").skip(1).map(stated).collect::<Vec<_>>()).collect()
}

#[track_caller]
fn assert_has_row(screen: &str, row: &str) {
    assert!(screen.lines().any(|line| is_like(line, &format!("*{row}*"))), "{row} is not in\n{screen}");
}

/// The words of the command that a line ends in, but for the tape's.
fn command_after(screen: &str, lead: &str) -> String {
    let line = screen.lines().find_map(|line| line.trim().strip_prefix(lead)).unwrap_or_else(|| panic!("{screen}"));
    line.split(' ').skip(1).filter(|word| !word.ends_with(".tape")).collect::<Vec<_>>().join(" ")
}

fn each_failure_shows_its_row_in_a_terminal_and_to_an_assistant(jdk: &Jdk) {
    let (tape, stated) = (failing(jdk), stated_rows());
    assert!(stated.len() >= 10 && tape.info()["failed_tests"] == stated.len(), "{stated:?}");
    for (test, row) in stated {
        let explained = tape.run(&format!("explain --test {test}"));
        let screen = explained.text();
        assert_has_row(&screen, &row);
        let rows = screen.lines().chain(explained.stderr.lines()).map(|line| line.width().div_ceil(120).max(1));
        assert!(rows.sum::<usize>() <= 40, "{screen}{}", explained.stderr);
        assert!(screen.lines().all(|line| line.width() <= 120 || line.contains(": calltape ")), "{screen}");
        assert_has_row(&screen, "Next: calltape lines ");

        let (is_error, answer) = call(&tape, &[], "explain", json!({ "test": test }));
        assert!(!is_error && answer.len() < 4000 && !answer.contains("calltape "), "{answer}");
        assert_has_row(&answer, &row);
        assert_has_row(&answer, "Next: lines {\"call\":\"");
    }
}

fn a_failure_has_what_was_compared_and_one_row_for_each_stage(jdk: &Jdk) {
    let tape = failing(jdk);
    let compared = |test: &str| {
        let comparison = tape.json(&format!("explain --test {test}")).remove(0)["comparison"].take();
        ["expected", "actual"].map(|side| comparison[side].as_str().unwrap_or("-").to_owned())
    };
    assert_eq!(compared("twentyReachTheThirdTier"), [(20 * 898).to_string(), (20 * 899).to_string()]);
    assert_eq!(compared("aSaleLeavesTheListPrice"), ["893", "446"]);
    assert_eq!(compared("findsAShelfInAnyCase"), ["200", "404"]);
    assert_eq!(compared("theFirstOfSeveralChecksIsFollowed"), ["1", "899"]);
    assert_eq!(compared("namesHaveNoCase"), ["-", "-"]);
    let [expected, actual] = compared("bracketsBecomeParentheses");
    assert_like(&format!("{expected} {actual}"), "\"…*(3 + 4)\" \"…*(3 + 4]\"");

    let screen = tape.run("explain --test quotesTheStubbedPrice").text();
    for stage in ["… set-up: ", "… stubbing"] {
        assert_eq!(screen.matches(stage).count(), 1, "{screen}");
    }
    assert!(!screen.contains("ITEM-") && !screen.contains("\"pot\""), "{screen}");
    let trail = tape.run(&format!("why {}", text(&tape.json("list --test aStreamPassesAZero")[0]["id"]))).text();
    assert_has_row(&trail, "code without lines under *forEach(…) passed 0 as ");
    assert!(!trail.contains("← this"), "{trail}");
    assert_has_row(&tape.run("explain --test theFailureLiesInTheSetUp").text(), "load() threw ");
}

fn the_next_command_shows_the_faulty_line(jdk: &Jdk) {
    let (tape, sources) = (failing(jdk), project("integration-tests/bugs/src/screens"));
    let faulty_lines = [
        ("everyTierIsOffered", "name.length() < 6"),
        ("aSaleLeavesTheListPrice", "price /= 2"),
        ("sumsAllWeights", "line.substring("),
        ("nothingIsLeftAfterTakingTooMuch", "items -= count"),
        ("findsAShelfInAnyCase", "findByName(name)"),
    ];
    for (test, line) in faulty_lines {
        let next = command_after(&tape.run(&format!("explain --test {test}")).text(), "Next: ");
        assert_has_row(&tape.run(&format!("{next} --source {}", sources.display())).text(), &format!(" > *{line}"));
    }
}

fn a_cut_tree_keeps_the_call_that_threw_and_its_hints_keep_the_filters(jdk: &Jdk) {
    let tape = failing(jdk);
    let screen = tape.run("tree --test tabsAreSpaces --app --hide peek --rows 12").text();
    assert_has_row(&screen, "expect(wanted: ')') threw ");
    assert_eq!(command_after(&screen, "Open one: "), "tree --app --hide peek --call ID");
    assert_eq!(command_after(&screen, "All rows: "), "tree --app --hide peek --test tabsAreSpaces --all");
    assert_has_row(&tape.run("tree --test sumsAllWeights --rows 12").text(), "grams(text: \"2kg\") threw ");
}

fn the_one_later_write_stands_out_among_those_of_constructors(jdk: &Jdk) {
    let screen = failing(jdk).run("writes Tier.price").text();
    assert_has_row(&screen, ".price = 446 at PricingTest.java:* in *Tier.halve, last seen as 893, at *:*:*");
    assert_has_row(&screen, "… and * more like it");
    assert!(screen.lines().count() < 20, "{screen}");
}

fn rows_fit_any_width(jdk: &Jdk) {
    let tape = failing(jdk);
    let questions = [
        "tree --test ShelfTest",
        "tree --test ParserTest --all",
        "tree --test sumsAll --app",
        "list",
        "summary",
        "find Shelf",
        "sql",
        "exceptions",
        "writes Shelf",
        "stats",
    ];
    for (question, width) in questions.into_iter().flat_map(|it| [(it, 80), (it, 120)]) {
        let screen = tape.run(&format!("{question} --width {width}")).text();
        let too_wide = screen.lines().find(|line| line.width() > width && !line.contains(" calltape "));
        assert_eq!(too_wide, None, "{question} in {width}");
    }
    assert_has_row(&tape.run("list --width 80").text(), "ShelfTest.nothingIsLeftAfterTakingTooMuch() failed");
}

fn the_outline_of_a_flush_has_the_dirty_check(jdk: &Jdk) {
    let tape = passing(jdk);
    let flush = tape.json("list --test oneShelfIsChanged --method SessionImpl.managedFlush").pop().unwrap();
    let screen = tape.run(&format!("tree --call {}", text(&flush["id"]))).text();
    for row in ["dirtyCheck(", "findDirty(", "SQL update shelf set "] {
        assert_has_row(&screen, row);
    }
    let getters = screen.lines().filter(|line| is_like(line, "*.get*() → * 1 call *"));
    assert_eq!((getters.count(), screen.contains("Logger")), (0, false), "{screen}");
}

fn the_outline_of_a_cache_miss_has_the_loader(jdk: &Jdk) {
    let program = Program::workload(jdk, "Sql").option("methods=**.LocalLoadingCache.get").argument("1").argument("1");
    let tape = program.record_alone().tape;
    let screen = tape.run("tree --call 8 --rows 20").text();
    assert_has_row(&screen, "findName(id: 7) → \"item-7\"");
    assert_has_row(&screen, "SQL select name from item where id = ?  [7]");

    let diagram = tape.run("export --call 8 --format mermaid").text();
    let lifelines: Vec<_> = diagram.lines().filter_map(|line| line.split_once(" as ")).map(|(_, name)| name).collect();
    assert!(diagram.contains("findName(") && lifelines.len() < 15, "{diagram}");
    let cache = text(&tape.json("find doComputeIfAbsent --call 8")[0]["text"]).split('.').next().unwrap().to_owned();
    assert_eq!(lifelines.iter().filter(|name| **name == cache).count(), 1, "{diagram}");
    assert!(!lifelines.contains(&"BoundedLocalCache"), "its superclass has no lifeline: {diagram}");
}

fn each_planted_fault_is_found_and_its_twins_are_not(jdk: &Jdk) {
    let tape = passing(jdk);
    let findings = tape.json("summary --limit 20").remove(0)["findings"]["rows"].take();
    let brief = |finding: &serde_json::Value| {
        let calls = finding["calls"].as_array().unwrap();
        let methods: Vec<_> = calls.iter().map(|call| text(&call["method"])).collect();
        format!("{} {} in {}, +{}", text(&finding["kind"]), methods.join(" "), text(&calls[0]["test"]), finding["more"])
    };
    assert_eq!(
        findings.as_array().unwrap().iter().map(brief).collect::<Vec<_>>(),
        [
            "race withdraw withdraw in ThreadsTest.anUpdateIsLost(), +0",
            "concurrent_modification greetAll enrol in ThreadsTest.anotherThreadChangesTheList(), +0",
            "repeated_statement total in StatementsTest.eachShelfIsReadByItself(), +0",
            "quadratic test in SquaresTest.searchesAListForEachItem(), +0",
            "repeated_statement addEmpty in StatementsTest.eachShelfIsWrittenByItself(), +0",
        ]
    );
    let summary = tape.run("summary").text();
    let shown_by = |finding: &str| tape.run(&command_after(summary.split_once(finding).unwrap().1, "next: ")).text();
    assert_eq!(shown_by("both write").matches(".balance = 90 ").count(), 2);
    assert_has_row(&shown_by("met a ConcurrentModificationException"), "enrol(name: \"c\")");
    assert_has_row(&shown_by("12 times under one call"), "12 × select * from shelf ");
    assert_has_row(
        &shown_by("90,000 calls of SquaresTest.Sku.equals, about the square of the 300 items"),
        "90,000 *Sku.equals",
    );
}
