//! Asks the command about one seed, and holds the rules for gaps that all questions share.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::fmt::Debug;
use std::path::PathBuf;

use calltape_integration_tests::{Finished, calltape, text};
use fastrand::Rng;
use serde_json::Value as Json;

use crate::generator::{self, one_in};
use crate::limits::Limits;
use crate::log::{Call, Log, Serial};

/// A program runs with a changed input, and then twice with its usual one. The questions are about the last run.
pub const RUNS: [&str; 3] = ["changed", "same", "usual"];

/// The kind of a gap.
pub type Gap = &'static str;
/// As the reason to lack a row: an answer may have that row or not.
pub const OPTIONAL: Gap = "";
pub type Verdict<T = ()> = Result<T, String>;

pub struct Case<'a> {
    pub seed: u64,
    pub limits: &'a Limits,
    pub has_database: bool,
    /// In the order of [`RUNS`].
    pub logs: [Log; 3],
    /// Under a budget, its own check finds this for the others.
    pub past_budget: OnceCell<PastBudget>,
    tape: PathBuf,
    rng: RefCell<Rng>,
    /// Those that the limits, or the program's values, give a reason for.
    possible_gaps: Vec<Gap>,
}

#[derive(Default)]
pub struct PastBudget {
    /// By their ids on the tape.
    pub late: HashMap<String, Serial>,
    pub counted: BTreeSet<Serial>,
}

pub struct Answer {
    pub rows: Vec<Json>,
    gaps: Vec<String>,
    /// It has as many rows as `--limit` allows.
    pub is_full: bool,
    command: String,
}

impl<'a> Case<'a> {
    pub fn new(seed: u64, limits: &'a Limits, has_database: bool, tape: PathBuf, logs: [Log; 3]) -> Self {
        let recorded: Vec<_> = logs.iter().flat_map(Log::values).map(|(name, it)| it.within(name, limits)).collect();
        // H2 has long values of its own, and names such as `token`.
        let gaps = [
            ("loss", limits.loses || limits.has_budget),
            ("unwoven", limits.excludes_code()),
            ("cut", has_database || !limits.has_fields || recorded.iter().any(|it| it.is_cut())),
            ("hidden", has_database || recorded.iter().any(|it| it.is_hidden())),
        ];
        let possible_gaps = gaps.into_iter().filter(|it| it.1).map(|it| it.0).collect();
        let (past_budget, rng) = (OnceCell::new(), generator::rng(seed, 3).into());
        Case { seed, limits, has_database, logs, past_budget, tape, rng, possible_gaps }
    }

    pub fn label(seed: u64, run: &str) -> String {
        format!("seed-{seed}-{run}")
    }

    pub fn log(&self) -> &Log {
        &self.logs[2]
    }

    pub fn pick<T>(&self, items: impl IntoIterator<Item = T>) -> Option<T> {
        self.rng.borrow_mut().choice(items.into_iter().collect::<Vec<_>>())
    }

    /// Whether a class, or a method by its whole name, is the program's.
    pub fn is_ours(&self, name: &Json) -> bool {
        text(name).starts_with(&format!("s{}.", self.seed))
    }

    /// Of one of the program's calls, from its brief. Only the root has none among its arguments.
    pub fn serial(&self, brief: &Json) -> Serial {
        let first_value = text(&brief["text"]).split_once(['(', '[']).filter(|it| it.1.starts_with('n'));
        let digits = first_value.and_then(|it| it.1.split_once(": ")?.1.split(|it: char| !it.is_ascii_digit()).next());
        self.late_serial(brief).or(digits.map(|digits| digits.parse().unwrap())).unwrap_or(0)
    }

    pub fn late_serial(&self, row: &Json) -> Option<Serial> {
        self.past_budget.get()?.late.get(text(&row["id"])).copied()
    }

    pub fn is_late(&self, call: &Call) -> bool {
        self.past_budget.get().is_some_and(|it| it.late.values().any(|&serial| serial == call.serial))
    }

    /// The gaps that would explain why a call has no row.
    pub fn reasons_to_lack_row(&self, call: &Call) -> Vec<Gap> {
        let is_counted = self.past_budget.get().is_some_and(|it| it.counted.contains(&call.serial));
        self.reasons_to_lack(call).into_iter().chain(is_counted.then_some("loss")).collect()
    }

    /// The same for its receiver and arguments.
    pub fn reasons_to_lack_inputs(&self, call: &Call) -> Vec<Gap> {
        self.reasons_to_lack_row(call).into_iter().chain(self.is_late(call).then_some("loss")).collect()
    }

    /// The gaps that would explain why the tape lacks this call, and even a count of it.
    pub fn reasons_to_lack(&self, call: &Call) -> Vec<Gap> {
        self.limits.loses.then_some("loss").into_iter().chain(self.limits.excludes(call).then_some("unwoven")).collect()
    }

    /// The same for whatever depends on many calls.
    pub fn reasons_to_lack_any(&self) -> Vec<Gap> {
        self.log().calls.values().flat_map(|call| self.reasons_to_lack(call)).collect()
    }

    /// Those under which the tape may have what a call wrote or caught: itself, and the callers of any that it may lack.
    pub fn stand_ins(&self, serial: Serial) -> impl Iterator<Item = Serial> {
        std::iter::successors(Some(serial), |serial| {
            let call = &self.log().calls[serial];
            call.parent.filter(|_| !self.reasons_to_lack(call).is_empty())
        })
    }

    pub fn may_stand_in(&self, shown: Serial, serial: Serial) -> bool {
        self.stand_ins(serial).any(|it| it == shown)
    }

    /// Takes a subcommand and its arguments. It may add `--limit`.
    pub fn ask(&self, words: &[&str]) -> Verdict<Answer> {
        let rng = &mut self.rng.borrow_mut();
        self.ask_about("usual", words, (self.limits.limits_rows && one_in(rng, 3)).then(|| rng.usize(1..6)), true)
    }

    /// For a question with a name that the run may not have used.
    pub fn ask_by_name(&self, words: &[&str], is_used: bool) -> Verdict<Answer> {
        if is_used { self.ask(words) } else { self.ask_about("usual", words, None, false) }
    }

    pub fn ask_about(&self, run: &str, words: &[&str], limit: Option<usize>, is_known: bool) -> Verdict<Answer> {
        let mut command = calltape();
        command.arg(words[0]).arg(&self.tape).args(&words[1..]).args([
            "--json",
            "--test",
            &Self::label(self.seed, run),
        ]);
        command.args(limit.map(|limit| format!("--limit={limit}")));
        let Finished { status, stdout, stderr } = Finished::of(&mut command);
        let lines = String::from_utf8(stdout).unwrap();
        let mut rows: Vec<Json> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let gaps = rows.last_mut().and_then(|last| last.as_object_mut()?.remove("gaps")).unwrap_or_default();
        rows.retain(|row| row.as_object().is_some_and(|row| !row.is_empty()));
        let mut kinds: Vec<_> =
            gaps.as_array().into_iter().flatten().map(|gap| text(&gap["kind"]).to_owned()).collect();
        // Under `max-size` a whole run may be gone, which `diff` takes for an error.
        let lacks_run = words[0] == "diff" && stderr.contains("nothing to compare") && stderr.contains("max-size");
        kinds.extend(lacks_run.then(|| "loss".to_owned()));
        let answer = Answer { is_full: limit == Some(rows.len()), rows, gaps: kinds, command: format!("{command:?}") };
        let is_done = matches!(status.code(), Some(0 | 1)) || lacks_run;
        answer.demand(is_done, || format!("it ended with {status}: {stderr}"))?;
        let is_possible = |gap: &str| match gap {
            "rows" => answer.is_full,
            "unknown_name" => !is_known || self.limits.loses || self.limits.excludes_code() || !self.limits.has_fields,
            gap => self.possible_gaps.contains(&gap),
        };
        answer.demand(answer.gaps.iter().all(|gap| is_possible(gap)), || format!("it names a needless gap: {gaps}"))?;
        Ok(answer)
    }
}

impl Answer {
    pub fn demand(&self, holds: bool, fault: impl FnOnce() -> String) -> Verdict {
        if holds { Ok(()) } else { Err(self.fault(fault())) }
    }

    pub fn fault(&self, fault: String) -> String {
        format!("{fault}\n  command: {}", self.command.replace('"', ""))
    }

    /// For a question on which a budget does not bear.
    pub fn demand_no_loss_to_budget(&self, case: &Case<'_>) -> Verdict {
        self.demand(!case.limits.has_budget || !self.gaps.contains(&"loss".to_owned()), || {
            "it names a needless loss".into()
        })
    }

    fn names_any(&self, reasons: &[Gap]) -> bool {
        reasons.contains(&OPTIONAL) || self.gaps.iter().any(|gap| gap == "rows" || reasons.contains(&gap.as_str()))
    }

    /// For something that the answer lacks: it must name a gap of one of these kinds.
    pub fn excuse(&self, reasons: &[Gap], what: impl FnOnce() -> String) -> Verdict {
        self.demand(self.names_any(reasons), || format!("it lacks {}, and names the gaps {:?}", what(), self.gaps))
    }

    /// What it shows must be true, and in the order of the truth. Each true row has the gaps that excuse its absence.
    pub fn compare<S: Debug, T: Debug>(
        &self,
        shown: &[S],
        truth: &[(T, Vec<Gap>)],
        is_same: impl Fn(&S, &T) -> bool,
    ) -> Verdict {
        // How many of its rows the truth so far can account for. A row may fit more than one of the truth's.
        let counts = truth.iter().fold(BTreeSet::from([0]), |counts, (row, reasons)| {
            let fitting = counts.iter().filter(|&&count| shown.get(count).is_some_and(|it| is_same(it, row)));
            fitting.map(|count| count + 1).chain(counts.iter().copied().filter(|_| self.names_any(reasons))).collect()
        });
        if counts.contains(&shown.len()) {
            return Ok(());
        }
        let mut rest = shown.iter().peekable();
        let missing: Vec<_> = truth.iter().filter(|(it, _)| rest.next_if(|row| is_same(row, it)).is_none()).collect();
        if let Some(row) = rest.next() {
            let first = missing.first().map(|it| &it.0);
            return Err(
                self.fault(format!("it shows {row:?}, which is false or out of order; it first lacks {first:?}"))
            );
        }
        missing.into_iter().try_for_each(|(row, reasons)| self.excuse(reasons, || format!("{row:?}")))
    }
}
