use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use calltape_options::NamePattern;
use calltape_query::questions::diff::{Comparison, Difference, Kind, Version, diff};
use calltape_query::questions::stats::{Change, Grouping, Profile};
use calltape_query::tapes::TapeCallId;
use calltape_query::text::{count, duration, plural, shortened};
use calltape_query::{Answer, Gaps, Reader, TopCalls};
use serde::Serialize;
use serde_json::json;

use crate::input::TapeArguments;
use crate::input::selection::{FilterArguments, LimitArgument, Selection, print_answer};
use crate::terminal::Finish;
use crate::terminal::columns::id_width;
use crate::terminal::output::{BOLD, Output, PLAIN, RESULT, THROWN};

/// A value is quoted from this many characters before the place where the two part.
const CONTEXT: usize = 60;

/// Show where two runs part: two tapes, tests, recordings or calls
///
/// Calls are aligned as trees and compared with their values. Identities are ignored. Differences in your own code come
/// first, and those in UUIDs and times last. Each has the line at which its method went different ways, if it did. The
/// exit status is 1 if the runs differ.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  calltape diff passed.tape failed.tape --app
  calltape diff run.tape:1 run.tape:2                    two recordings, or two calls
  calltape diff run.tape --test adds --against removes   two tests
  calltape diff before.tape after.tape --stats")]
pub struct Diff {
    /// A tape or a directory of tapes; with :ID after it, one call [default: those of the last `calltape test` here]
    a: Option<PathBuf>,

    /// The same for the other run [default: the tape of A]
    b: Option<PathBuf>,

    /// Print JSON, one object a line
    #[arg(long)]
    json: bool,

    /// The test to take from B, if it is not the one that --test names
    #[arg(long, value_name = "PATTERN")]
    against: Option<NamePattern>,

    /// Compare only own calls, their direct callees, SQL and transactions
    #[arg(long)]
    app: bool,

    /// Compare profiles: the calls and times of each method. Only a number of calls counts as a difference
    #[arg(long, conflicts_with = "app")]
    stats: bool,

    #[command(flatten)]
    limit: LimitArgument,

    #[command(flatten)]
    filter: FilterArguments,
}

#[derive(Serialize)]
struct RowJson {
    #[serde(flatten)]
    difference: Difference,
    partly_compared: u64,
}

impl Diff {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        let (a_path, a_call) = self.a.as_deref().map(split).unzip();
        let (b_path, b_call) = match self.b.as_deref().map(split) {
            Some((path, call)) => (Some(path), call),
            None if self.against.is_some() => (a_path.clone(), None),
            None => bail!("there is only one run to compare; name a second tape, or a second test with --against"),
        };
        let select = |path: Option<PathBuf>, call: Option<TapeCallId>, test: &Option<NamePattern>| {
            let mut filter = self.filter.clone();
            (filter.call, filter.test) = (call.or(filter.call), test.clone().or(filter.test));
            Selection::of(&TapeArguments { paths: Vec::from_iter(path), json: self.json }, &filter)
        };
        let (a, b) = (select(a_path, a_call.flatten(), &None)?, select(b_path, b_call, &self.against)?);
        let limit = self.limit.rows(self.json);
        if self.stats {
            return self.compare_profiles(out, [&a, &b], limit);
        }
        let (a_reader, b_reader) = (only_tape(out, &a)?, only_tape(out, &b)?);
        let comparison = diff([(&a_reader, &a.filter), (&b_reader, &b.filter)], self.app, limit)?;
        if comparison.differences.total == 0 {
            self.print_agreement(out, &comparison)?;
            out.gaps.merge(comparison.differences.gaps);
            return Ok(Finish::Done);
        }
        let Comparison { differences: Answer { rows, total, gaps }, partly_compared, .. } = comparison;
        let rows = rows.into_iter().map(|difference| RowJson { difference, partly_compared }).collect();
        print_answer(out, self.json, Answer { rows, total, gaps }, "difference", print)?;
        Ok(Finish::RunsDiffer)
    }

    fn print_agreement(&self, out: &mut Output, comparison: &Comparison) -> io::Result<()> {
        let calls = plural(comparison.calls, "call");
        match (self.json, comparison.partly_compared) {
            (true, 0) => Ok(()),
            (true, values) => out.json(
                &json!({ "kind": "none", "part": "", "own": false, "a": null, "b": null, "partly_compared": values }),
            ),
            (false, 0) if comparison.differences.gaps.is_empty() => {
                out.row("", PLAIN, format_args!("No difference in {calls}."))
            }
            (false, 0) => out.row("", PLAIN, format_args!("No difference in what was recorded of {calls}.")),
            (false, values) => {
                let values = plural(values, "value");
                out.row(
                    "",
                    PLAIN,
                    format_args!(
                        "No difference in {calls}, but {values} could not be compared in full (cut or hidden)."
                    ),
                )
            }
        }
    }

    fn compare_profiles(&self, out: &mut Output, runs: [&Selection; 2], limit: usize) -> Result<Finish> {
        let [a, b] = runs.map(|run| super::stats::profile(run, Profile::new(Grouping::Method, None)));
        let ((a, a_gaps), (b, b_gaps)) = (a?, b?);
        let changes = a.changes(&b);
        out.gaps.merge(a_gaps.of_side("A"));
        out.gaps.merge(b_gaps.of_side("B"));
        for (side, run) in runs.into_iter().enumerate() {
            if changes.iter().all(|change| change.calls[side] == 0) {
                return Err(nothing_to_compare(run));
            }
        }
        let differ = changes.iter().any(|it| it.calls[0] != it.calls[1]);
        print_answer(out, self.json, Answer::of(changes, limit, Gaps::default()), "method", print_changes)?;
        Ok(if differ { Finish::RunsDiffer } else { Finish::Done })
    }
}

/// `run.tape:1.7`, or `directory:worker-2:1.7`.
fn split(run: &Path) -> (PathBuf, Option<TapeCallId>) {
    let text = run.to_string_lossy();
    let with_id = |(at, _)| Some((PathBuf::from(&text[..at]), Some(text[at + 1..].parse().ok()?)));
    let mut readings = text.match_indices(':').filter(|_| !run.exists()).filter_map(with_id);
    readings.find(|(path, _)| path.exists()).unwrap_or((run.to_owned(), None))
}

fn only_tape(out: &mut Output, run: &Selection) -> Result<Reader> {
    let (mut found, mut gaps) = (None::<Reader>, Gaps::default());
    for reader in run.tapes.open() {
        let reader = reader?;
        if TopCalls::new(&reader, &run.filter)?.next().is_none() {
            gaps.merge(Gaps::of_top_calls(&reader, &run.filter)?);
            continue;
        }
        if let Some(first) = &found {
            let names = [first, &reader].map(|reader| reader.name.clone().unwrap_or_default()).join(" and ");
            bail!("a run is one tape, but {} has several, such as {names}; name one, or a test with --test", run.tapes);
        }
        found = Some(reader);
    }
    found.ok_or_else(|| {
        out.gaps.merge(gaps);
        nothing_to_compare(run)
    })
}

/// Finding nothing is an error here, since status 1 means that the runs differ.
fn nothing_to_compare(run: &Selection) -> anyhow::Error {
    match run.nothing_found("no call passes the filters") {
        Ok(Finish::NothingFound(reason)) => anyhow!("nothing to compare: {reason}"),
        Ok(_) => anyhow!("nothing to compare"),
        Err(error) => error,
    }
}

fn print(out: &mut Output, rows: &[RowJson]) -> io::Result<()> {
    let differences = rows.iter().map(|row| &row.difference);
    let width = id_width(differences.clone().flat_map(|it| [&it.a, &it.b]).flatten().map(|it| &it.call.id));
    let mut told = HashSet::new();
    for Difference { kind, part, a, b, parting, .. } in differences {
        let what = match kind {
            Kind::Value => format!("{part} differs"),
            Kind::Outcome => "outcome differs".to_owned(),
            Kind::OnlyInA => format!("{part} only in A"),
            Kind::OnlyInB => format!("{part} only in B"),
            Kind::Order if ["call", "write", "catch"].contains(&part.as_str()) => {
                format!("same {part}, at another place in the order")
            }
            Kind::Order => format!("{part} has the same items in another order"),
            Kind::Volatile => format!("{part} differs only in a UUID or a time"),
        };
        let name = a.iter().chain(b).next().map(|it| it.call.name()).unwrap_or_default();
        out.row("", BOLD, format_args!("{name}: {what}"))?;
        let start =
            a.as_ref().zip(b.as_ref()).map_or(0, |(a, b)| common_start(text(a), text(b)).saturating_sub(CONTEXT));
        for (letter, style, version) in [("A", THROWN, a), ("B", RESULT, b)] {
            if let Some(version) = version {
                let rest: String =
                    (start > 0).then_some('…').into_iter().chain(text(version).chars().skip(start)).collect();
                out.row(
                    format_args!("  {letter} {:<width$}  ", version.call.id),
                    style,
                    shortened(&rest, 4 * CONTEXT),
                )?;
            }
        }
        // One parting may lead to many differences.
        if let Some(parting) = parting.as_ref().filter(|it| told.insert((&it.a.id, &it.b.id))) {
            out.row("  ", PLAIN, &parting.text)?;
        }
    }
    Ok(())
}

fn text(version: &Version) -> &str {
    version.value.as_ref().unwrap_or(&version.call.text)
}

/// In characters. Short texts are shown whole.
fn common_start(a: &str, b: &str) -> usize {
    if a.len().max(b.len()) <= 4 * CONTEXT { 0 } else { a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count() }
}

fn print_changes(out: &mut Output, changes: &[Change]) -> io::Result<()> {
    let columns = |[a, b]: [String; 2], times: [String; 4]| {
        format!("{a:>11}  {b:>11}  {}", times.map(|it| format!("{it:>7}  ")).concat())
    };
    out.hint(
        columns(["CALLS A", "CALLS B"].map(String::from), ["SELF A", "SELF B", "TOTAL A", "TOTAL B"].map(String::from))
            + "NAME",
    )?;
    for Change { name, calls, total_ns, self_ns } in changes {
        out.row(
            "",
            PLAIN,
            columns(calls.map(count), [self_ns[0], self_ns[1], total_ns[0], total_ns[1]].map(duration)) + name,
        )?;
    }
    Ok(())
}
