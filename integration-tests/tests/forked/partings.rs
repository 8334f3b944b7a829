//! The line at which `diff` says that two runs of a method went different ways.

use calltape_integration_tests::{Finished, Jdk, Marked, Scenario, Tape, assert_like};
use serde_json::{Value, json};

pub fn scenarios() -> Vec<Scenario> {
    vec![
        Scenario::of(a_result_has_the_parting_of_its_call),
        Scenario::of(only_what_follows_a_parting_has_it),
        Scenario::of(a_throw_is_a_parting_unless_both_threw_there),
        Scenario::of(a_parting_alone_is_no_difference),
        Scenario::of(a_parting_in_a_loop_has_its_iteration_or_says_that_it_was_not_kept),
        Scenario::of(a_parting_has_moved_lines_but_none_of_changed_code),
        Scenario::of(no_parting_is_claimed_beyond_what_the_tapes_have),
    ]
}

fn record(jdk: &Jdk, ways: &Marked, case: &str, number: u32, option: &str) -> Tape {
    let program = ways.program(jdk).option("methods=Ways.run").option(option);
    program.argument(case).argument(&number.to_string()).record_alone().tape
}

struct Runs([Tape; 2]);

impl Runs {
    fn of(jdk: &Jdk, ways: &Marked, case: &str, numbers: [u32; 2]) -> Self {
        Runs(numbers.map(|number| record(jdk, ways, case, number, "quiet")))
    }

    fn diff(&self, flags: &str) -> Finished {
        self.0[0].run(&format!("diff {} {flags}", self.0[1].path.display()))
    }

    fn text(&self) -> String {
        String::from_utf8(self.diff("").stdout).unwrap()
    }

    /// That of the first difference in this part of a call of this method, which there must be.
    #[track_caller]
    fn parting(&self, method: &str, part: &str) -> Value {
        let lines = String::from_utf8(self.diff("--json").stdout).unwrap();
        let mut rows = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        let row = rows.find(|it| it["part"] == part && (it["a"]["method"] == method || it["b"]["method"] == method));
        row.unwrap_or_else(|| panic!("no {part} of {method} in {lines}"))["parting"].take()
    }
}

fn of_both(parting: &Value, field: &str) -> Value {
    json!([parting["a"][field], parting["b"][field]])
}

fn a_result_has_the_parting_of_its_call(jdk: &Jdk) {
    let ways = Marked::of(jdk, "Ways");
    let runs = Runs::of(jdk, &ways, "price", [20, 1]);
    let [test, discount, priced] = ["is bulk", "discount", "priced"].map(|mark| ways.line(mark));
    let parting = runs.parting("price", "result");
    assert_eq!(of_both(&parting, "line"), json!([test, test]));
    assert_eq!(of_both(&parting, "went_to"), json!([discount, priced]));
    let words = format!("  Ways.price parted at line {test}: A went to line {discount}, B went to line {priced}");
    assert_eq!(runs.text().lines().last(), Some(&*words));
}

fn only_what_follows_a_parting_has_it(jdk: &Jdk) {
    let ways = Marked::of(jdk, "Ways");
    let runs = Runs::of(jdk, &ways, "notify", [1, 2]);
    assert_eq!(runs.parting("early", "call"), Value::Null);
    for (method, part) in [("warn", "call"), ("notifyAndBook", "write"), ("book", "argument count")] {
        let parting = runs.parting(method, part);
        assert_eq!(parting["a"]["line"], ways.line("is many"), "{part}");
        assert_eq!(of_both(&parting, "went_to"), json!([ways.line("book"), ways.line("warn")]));
    }
    assert_eq!(runs.text().matches(" parted at ").count(), 1);
}

fn a_throw_is_a_parting_unless_both_threw_there(jdk: &Jdk) {
    let ways = Marked::of(jdk, "Ways");
    let parting = Runs::of(jdk, &ways, "parse", [10, 1]).parting("parse", "result");
    assert_eq!(parting["a"]["line"], ways.line("divide"));
    assert_eq!(of_both(&parting, "outcome"), json!(["threw", null]));
    assert_eq!(of_both(&parting, "went_to"), json!([ways.line("no share"), ways.line("convert")]));

    let parting = Runs::of(jdk, &ways, "parse", [1, 21]).parting("parse", "call");
    assert_eq!(parting["a"]["line"], ways.line("convert"));
    assert_eq!(of_both(&parting, "outcome"), json!(["returned", "threw"]));

    assert_eq!(Runs::of(jdk, &ways, "parse", [10, 20]).parting("parse", "result"), Value::Null);
}

fn a_parting_alone_is_no_difference(jdk: &Jdk) {
    let runs = Runs::of(jdk, &Marked::of(jdk, "Ways"), "retry", [1, 3]);
    assert_like(&runs.diff("").text(), "No difference in 2 calls.\n");
}

fn a_parting_in_a_loop_has_its_iteration_or_says_that_it_was_not_kept(jdk: &Jdk) {
    let ways = Marked::of(jdk, "Ways");
    let parting = |numbers| Runs::of(jdk, &ways, "search", numbers).parting("search", "result");
    let kept = parting([2, 900]);
    assert_eq!((&kept["a"]["line"], &kept["in_passes_left_out"]), (&json!(ways.line("search")), &json!(false)));
    assert_eq!(of_both(&kept, "iterations"), json!([[3], [3]]));
    assert_eq!(of_both(&kept, "went_to"), json!([ways.line("is far"), ways.line("step")]));

    let cut = parting([800, 900]);
    assert_eq!((&cut["a"]["line"], &cut["in_passes_left_out"]), (&json!(ways.line("search")), &json!(true)));
    assert_eq!(of_both(&cut, "iterations"), json!([[801], [901]]));
    assert_eq!(cut["a"]["went_to"], ways.line("is far"));

    let later = parting([900, 1900]);
    assert_eq!((&later["a"]["line"], &later["after_passes_left_out"]), (&json!(ways.line("is far")), &json!(true)));
    assert_eq!(of_both(&later, "went_to"), json!([ways.line("near"), ways.line("far")]));
}

fn a_parting_has_moved_lines_but_none_of_changed_code(jdk: &Jdk) {
    let before = Marked::of(jdk, "Ways");
    let against =
        |after: &Marked| Runs([(&before, 20), (after, 1)].map(|(it, n)| record(jdk, it, "price", n, "quiet")));
    let moved = Marked::edited(jdk, "Ways", |source| format!("\n\n\n{source}"));
    let parting = against(&moved).parting("price", "result");
    assert_eq!(of_both(&parting, "line"), json!([before.line("is bulk"), moved.line("is bulk")]));
    assert_eq!(of_both(&parting, "went_to"), json!([before.line("discount"), moved.line("priced")]));

    let runs =
        against(&Marked::edited(jdk, "Ways", |source| source.replace("// list price", "if (total > 0) price++;")));
    assert_eq!(runs.parting("price", "result"), Value::Null);
    assert_like(runs.diff("").stderr.trim(), "*different code for Ways.price*");
}

fn no_parting_is_claimed_beyond_what_the_tapes_have(jdk: &Jdk) {
    let ways = Marked::of(jdk, "Ways");
    let with = |case, options: [&str; 2]| Runs([0, 1].map(|it| record(jdk, &ways, case, [1, 20][it], options[it])));
    assert_eq!(with("price", ["quiet", "record-lines=none"]).parting("price", "result"), Value::Null);
    assert_eq!(with("late", ["budget=1"; 2]).parting("check", "exception"), Value::Null);
    assert_eq!(with("late", ["budget=none"; 2]).parting("check", "exception")["a"]["outcome"], "threw");
    assert_eq!(with("halt", ["quiet"; 2]).parting("halt", "call"), Value::Null);
}
