//! `diff` takes no counted or late call for a difference, and still finds those in what is recorded.

use std::collections::HashMap;

use crate::script::{NULL, Script, TapeFolder, int, text};

const NONE: u64 = u64::MAX;

/// Records as the agent does: calls past the budget get their entries only when something within them is recorded.
struct Run {
    script: Script,
    budget: u64,
    used: HashMap<&'static str, u64>,
    calls: Vec<(&'static str, u64)>,
    writes: u64,
    /// The open calls that have no entry.
    unentered: Vec<&'static str>,
}

impl Run {
    fn is_within_budget(&mut self, name: &'static str) -> bool {
        let used = self.used.entry(name).or_default();
        *used += 1;
        *used <= self.budget
    }

    fn catch_up(&mut self) -> &mut Script {
        if !self.calls.is_empty() {
            self.script.count_calls(&std::mem::take(&mut self.calls));
        }
        if self.writes > 0 {
            self.script.count_writes("total", std::mem::take(&mut self.writes));
        }
        self.unentered.drain(..).for_each(|method| _ = self.script.enter_late(method, 1));
        &mut self.script
    }

    fn call(&mut self, method: &'static str, argument: i32, result: i32, body: impl FnOnce(&mut Run)) {
        if self.is_within_budget(method) {
            self.catch_up().enter(method, &[int(argument)]);
        } else {
            self.unentered.push(method);
        }
        body(self);
        match self.unentered.pop() {
            Some(method) => self.calls.push((method, 1)),
            None => _ = self.catch_up().leave(&[int(result)]),
        }
    }

    fn write(&mut self, value: i32) {
        if self.is_within_budget("total") {
            self.catch_up().write(&NULL, "total", int(value));
        } else {
            self.writes += 1;
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Change {
    Nothing,
    RareArgument,
    FirstArgument,
    FurtherCall,
}

/// All calls of a method have the same argument, so only their places tell which are twins.
fn item(run: &mut Run, number: i32, depth: i32, change: Change) {
    let argument = i32::from(change == Change::FirstArgument && (number, depth) == (0, 0));
    run.call("app.Shop.item", argument, number * 10 + depth, |run| {
        run.call("lib.Parser.next", 0, number, |run| {
            run.call("lib.Parser.peek", 0, number, |run| run.call("app.Shop.hook", 0, number, |run| run.write(number)));
            if (number, depth) == (5, 1) {
                run.call("app.Shop.rare", (change == Change::RareArgument).into(), 0, |_| {});
            }
        });
        run.write(-number);
        if depth < 2 {
            item(run, number, depth + 1, change);
        }
    });
}

fn program(budget: u64, change: Change) -> Script {
    let (used, calls, unentered) = Default::default();
    let mut run = Run { script: Script::of_process("app.Main"), budget, used, calls, writes: 0, unentered };
    run.script.begin("main");
    run.call("app.Main.main", 0, 0, |run| {
        if change == Change::FurtherCall {
            run.call("app.Shop.open", 0, 0, |_| {});
        }
        (0..9).for_each(|number| item(run, number, 0, change));
    });
    run.script
}

fn runs(mut a: Script, mut b: Script) -> TapeFolder {
    let tapes = a.saved();
    b.save(&tapes.0.path().join("b.tape"));
    tapes
}

const BUDGETS: [[u64; 2]; 7] = [[NONE, 1], [3, NONE], [2, 2], [1, 4], [7, 2], [17, 5], [NONE, 16]];

#[test]
fn runs_that_differ_only_in_their_budgets_do_not_differ() {
    for [a, b] in BUDGETS {
        let tapes = runs(program(a, Change::Nothing), program(b, Change::Nothing));
        for flags in ["", " --app", " --method item", " --method next", " --stats"] {
            let (status, stdout, stderr) = tapes.run(&format!("diff a.tape b.tape{flags}"));
            assert_eq!(status, 0, "budgets {a} and {b}{flags}: {stdout}");
            assert!(stderr.contains("only counted") && !stderr.contains("cut short"), "{stderr}");
        }
    }
}

#[test]
fn a_difference_in_what_is_recorded_shows_and_no_other() {
    let changes = [
        (Change::RareArgument, "value argument 1 rare"),
        (Change::FirstArgument, "value argument 1 item"),
        (Change::FurtherCall, "only_in_b call open"),
    ];
    for ([a, b], (change, row)) in BUDGETS.into_iter().flat_map(|budgets| changes.map(|change| (budgets, change))) {
        let tapes = runs(program(a, Change::Nothing), program(b, change));
        for words in ["diff a.tape b.tape", "diff a.tape b.tape --app"] {
            assert_eq!(tapes.fields(words, "kind part b/method"), [row], "budgets {a} and {b}: {words}");
        }
    }
}

#[test]
fn a_further_call_of_the_same_method_shifts_no_others() {
    let [a, b] = [&[1, 2, 3][..], &[9, 1, 2, 3]].map(|items| {
        let mut script = Script::of_process("app.Main");
        script.begin("main").enter("app.Main.main", &[]);
        items.iter().for_each(|&item| _ = script.call("app.Till.ring", &[int(item)], &[]));
        script.count_calls(&[("lib.Log.add", 5)]).leave(&[]);
        script
    });
    assert_eq!(runs(a, b).fields("diff a.tape b.tape", "kind b/text"), ["only_in_b Till.ring(9)"]);
}

#[test]
fn a_text_may_name_an_object_that_only_counted_calls_had() {
    for texts in [["app.Cart@4b1c09e2", "app.Cart@77a1f3c"], ["[app.Cart@4b1c09e2]", "[app.Cart@77a1f3c]"]] {
        assert!(!differ(texts.map(after_counts)), "{texts:?}");
    }
}

#[test]
fn a_text_that_only_looks_like_the_name_of_a_counted_object_is_compared() {
    let unnoticed: Vec<_> = [
        ["shop@4b1c09e2", "shop@77a1f3c"],
        ["app.Cart@4b1c09e2", "app.Main@4b1c09e2"],
        ["Cart@12", "Cart@13"],
        ["app.Cart@12", "app.Cart@13"],
        ["Cart@20240101", "Cart@20240102"],
        ["other.Cart@4b1c09e2", "other.Cart@77a1f3c"],
        ["app.Cart@0012345", "app.Cart@0012346"],
        ["app.Cart@deadbeef", "app.Cart@cafebabe"],
        ["app.Money@4b1c09e2", "app.Money@77a1f3c"],
        ["app.Order@1000012", "app.Order@1000013"],
    ]
    .into_iter()
    .filter(|texts| !differ(texts.map(after_counts)))
    .collect();
    assert_eq!(unnoticed, [[""; 2]; 0]);
}

#[test]
fn the_counts_of_one_run_explain_no_text_of_the_other() {
    let mut whole = Script::of_process("app.Main");
    whole.begin("main").enter("app.Main.main", &[]);
    COUNTED.iter().for_each(|method| _ = whole.call(method, &[], &[]));
    whole.leave(&[text("app.Cart@4b1c09e2")]);
    assert!(differ([whole, after_counts("app.Cart@77a1f3c")]));
}

const COUNTED: [&str; 3] = ["app.Cart.open", "app.Money.hashCode", "app.Order.toString"];

fn after_counts(result: &str) -> Script {
    let mut script = Script::of_process("app.Main");
    script.begin("main").enter("app.Main.main", &[]).count_calls(&COUNTED.map(|it| (it, 1))).leave(&[text(result)]);
    script
}

fn differ([a, b]: [Script; 2]) -> bool {
    runs(a, b).run("diff a.tape b.tape").0 == 1
}

#[test]
fn a_late_call_that_is_named_is_compared_by_its_outcome_alone() {
    let tapes = runs(program(NONE, Change::Nothing), program(1, Change::Nothing));
    let [a, b] = ["a", "b"].map(|tape| tapes.fields(&format!("find {tape}.tape 50 --in result"), "id").remove(0));
    let (status, _, stderr) = tapes.run(&format!("diff a.tape:{a} b.tape:{b} --json"));
    assert_eq!(status, 0, "{stderr}");
    assert!(tapes.gaps(&format!("diff a.tape:{a} b.tape:{b}")).iter().any(|gap| gap.contains("is not compared")));
}

#[test]
fn a_catch_that_the_other_run_has_counted_is_no_difference() {
    let [whole, counted] = [false, true].map(|is_counted| {
        let mut script = Script::of_process("app.Main");
        let failure = script.exception(5, "full", &NULL);
        script.begin("main").enter("app.Main.main", &[]);
        if is_counted { script.count_throws(1) } else { script.catch(&failure) }.leave(&[]);
        script
    });
    assert_eq!(runs(whole, counted).run("diff a.tape b.tape").0, 0);
}
