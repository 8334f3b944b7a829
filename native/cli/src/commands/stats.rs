use std::io;

use anyhow::{Result, bail};
use calltape_options::MemberPattern;
use calltape_query::questions::activity::{SampleRow, Samples};
use calltape_query::questions::stats::{Grouping, Order, Profile, Relative, StatsRow};
use calltape_query::text::{count, duration};
use calltape_query::{Answer, Gaps};
use serde::Serialize;

use crate::input::TapeArguments;
use crate::input::selection::{FilterArguments, LimitArgument, Selection, print_answer};
use crate::terminal::Finish;
use crate::terminal::columns::id_width;
use crate::terminal::output::{OWN, Output, PLAIN};

/// Profile by method, class or package
///
/// Total time includes callees and counts a recursive call once. Self time leaves out recorded callees.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  calltape stats run.tape
  calltape stats run.tape --by package --sort total
  calltape stats run.tape --of Cart.add        its callers and callees
  calltape stats run.tape --samples --test adds    where the CPU went, with jfr=true")]
pub struct Stats {
    #[command(flatten)]
    tape: TapeArguments,

    /// What a row stands for
    #[arg(long, default_value = "method", ignore_case = true)]
    by: By,

    /// The column to sort by
    #[arg(long, default_value = "self", ignore_case = true)]
    sort: Sort,

    /// Only rows of your own code
    #[arg(long, conflicts_with = "of")]
    app: bool,

    /// List the callers and callees of this method instead
    #[arg(long, value_name = "PATTERN")]
    of: Option<MemberPattern>,

    /// Profile the JDK's execution samples instead, which cover code that is not woven. Record with jfr=true
    #[arg(long, conflicts_with = "of")]
    samples: bool,

    #[command(flatten)]
    limit: LimitArgument,

    #[command(flatten)]
    filter: FilterArguments,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum By {
    Method,
    Class,
    Package,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Sort {
    #[value(name = "self")]
    SelfTime,
    Total,
    Calls,
    Median,
    P99,
}

#[derive(Serialize)]
struct RowJson {
    #[serde(flatten)]
    row: StatsRow,
    /// Always null, since a tape cannot tell it. Scripts may still read the field.
    cost_per_call_ns: (),
}

impl Stats {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        let selection = Selection::of(&self.tape, &self.filter)?;
        let grouping = match self.by {
            By::Method => Grouping::Method,
            By::Class => Grouping::Class,
            By::Package => Grouping::Package,
        };
        if self.samples {
            return self.profile_samples(out, &selection, Samples::new(grouping));
        }
        let (profile, gaps) = profile(&selection, Profile::new(grouping, self.of.clone()))?;
        let (limit, is_json) = (self.limit.rows(self.tape.json), self.tape.json);
        if let Some(focus) = &self.of {
            let relatives = profile.relatives();
            if relatives.is_empty() {
                out.gaps.merge(gaps);
                return selection.nothing_found(&format!("no caller or callee of {} was recorded", focus.text));
            }
            let sides = relatives.chunk_by(|a, b| a.relation == b.relation);
            let rows = sides.flat_map(|side| side.iter().take(limit)).collect();
            print_answer(out, is_json, Answer { rows, total: relatives.len() as u64, gaps }, "row", print_relatives)?;
            return Ok(Finish::Done);
        }
        let mut rows = profile.rows(match self.sort {
            Sort::SelfTime => Order::SelfTime,
            Sort::Total => Order::TotalTime,
            Sort::Calls => Order::Calls,
            Sort::Median => Order::Median,
            Sort::P99 => Order::P99,
        });
        rows.retain(|row| row.own || !self.app);
        if rows.is_empty() {
            out.gaps.merge(gaps);
            let nothing = if self.app { "no own method was recorded" } else { "no call is charged to these trees" };
            return selection.nothing_found(nothing);
        }
        let rows = rows.into_iter().map(|row| RowJson { row, cost_per_call_ns: () });
        print_answer(out, is_json, Answer::of(rows.collect(), limit, gaps), "row", print)?;
        Ok(Finish::Done)
    }

    fn profile_samples(&self, out: &mut Output, selection: &Selection, mut samples: Samples) -> Result<Finish> {
        let order = match self.sort {
            Sort::SelfTime => Order::SelfTime,
            Sort::Total => Order::TotalTime,
            Sort::Calls | Sort::Median | Sort::P99 => {
                bail!("samples tell nothing of single calls; sort them by self or total")
            }
        };
        for reader in selection.tapes.open() {
            out.gaps.merge(samples.add(&reader?, &selection.filter)?);
        }
        if !samples.has_any {
            let reason = match samples.has_activity {
                true => "JFR takes them only while Java code is running, and it ran too briefly",
                false => "record with jfr=true",
            };
            return Ok(Finish::NothingFound(format!("{} has no execution samples; {reason}", selection.tapes)));
        }
        let mut rows = samples.into_rows(order);
        rows.retain(|row| row.own || !self.app);
        if rows.is_empty() {
            return Ok(Finish::NothingFound("no sample passes the filters".to_owned()));
        }
        let answer = Answer::of(rows, self.limit.rows(self.tape.json), Gaps::default());
        print_answer(out, self.tape.json, answer, "row", print_samples)?;
        Ok(Finish::Done)
    }
}

fn print_samples(out: &mut Output, rows: &[SampleRow]) -> io::Result<()> {
    out.hint(format_args!("{:>14}  {:>14}  NAME", "SELF", "TOTAL"))?;
    for row in rows {
        let share =
            |samples: u64| format!("{:>9} {:>3.0}%", count(samples), samples as f64 * 100.0 / row.of_samples as f64);
        out.styled(PLAIN, format_args!("{}  {}  ", share(row.self_samples), share(row.total_samples)))?;
        out.row("", if row.own { OWN } else { PLAIN }, &row.name)?;
    }
    Ok(())
}

pub fn profile(selection: &Selection, mut profile: Profile) -> Result<(Profile, Gaps)> {
    let mut gaps = Gaps::default();
    for reader in selection.tapes.open() {
        gaps.merge(profile.add(&reader?, &selection.filter)?);
    }
    Ok((profile, gaps))
}

fn print(out: &mut Output, rows: &[RowJson]) -> io::Result<()> {
    let width = id_width(rows.iter().map(|it| &it.row.slowest)).max("SLOWEST".len());
    let columns = |[calls, total, own, median, p99, slowest]: [&str; 6]| {
        format!("{calls:>11}  {total:>7}  {own:>7}  {median:>7}  {p99:>7}  {slowest:<width$}  ")
    };
    out.hint(columns(["CALLS", "TOTAL", "SELF", "MEDIAN", "P99", "SLOWEST"]) + "NAME")?;
    for RowJson { row, .. } in rows {
        let recorded = row.calls - row.counted_calls;
        let or_dash = |calls: u64, text: String| if calls > 0 { text } else { "-".to_owned() };
        let [total, own] = [row.total_ns, row.self_ns].map(|ns| or_dash(recorded, duration(ns)));
        let [median, p99, slowest] = [duration(row.median_ns), duration(row.p99_ns), row.slowest.clone()]
            .map(|text| or_dash(recorded.saturating_sub(row.late_calls), text));
        out.styled(PLAIN, columns([&count(row.calls), &total, &own, &median, &p99, &slowest]))?;
        out.row("", if row.own { OWN } else { PLAIN }, &row.name)?;
    }
    if let counted @ 1.. = rows.iter().map(|it| it.row.counted_calls).fold(0, u64::saturating_add) {
        out.hint(format_args!(
            "CALLS includes {} that the budget only counted. Times are of recorded calls.",
            count(counted)
        ))?;
    }
    Ok(())
}

fn print_relatives(out: &mut Output, relatives: &[&Relative]) -> io::Result<()> {
    for side in relatives.chunk_by(|a, b| a.relation == b.relation) {
        out.hint(format_args!("{:>11}  {:>7}  {}", "CALLS", "TOTAL", side[0].relation.to_uppercase()))?;
        side.iter().try_for_each(|it| {
            out.row("", PLAIN, format_args!("{:>11}  {:>7}  {}", count(it.calls), duration(it.total_ns), it.name))
        })?;
    }
    Ok(())
}
