use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use calltape_query::questions::exceptions::Fate;
use calltape_query::questions::findings::{Finding, FindingKind};
use calltape_query::questions::info::TapeInfo;
use calltape_query::questions::summary::{Service, Summary as Digest, Waiter};
use calltape_query::render::call_duration;
use calltape_query::text::{count, duration, plural, printable, shortened};
use calltape_query::{CallBrief, Rows};
use serde::Serialize;

use super::exceptions::{fate, headline};
use super::why::print_trail;
use crate::input::selection::{FilterArguments, Selection};
use crate::input::{TapeArguments, quantities};
use crate::terminal::Finish;
use crate::terminal::columns::id_width;
use crate::terminal::next::Next;
use crate::terminal::output::{BOLD, Output, PLAIN, THROWN, WARNING};

const LONGEST_ROW: usize = 160;

/// Say what to look at: failed tests and requests, findings, exceptions, the slowest calls, SQL, threads, and what was not captured
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  calltape summary run.tape
  calltape summary build/calltape --failed")]
pub struct Summary {
    #[command(flatten)]
    tape: TapeArguments,

    /// Rows in each list
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = quantities::small_count)]
    limit: usize,

    #[command(flatten)]
    filter: FilterArguments,
}

#[derive(Serialize)]
struct TapeSummary<'a> {
    /// Of the whole tape, whatever the filter.
    info: &'a TapeInfo,
    #[serde(flatten)]
    summary: &'a Digest,
}

impl Summary {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        let (selection, mut printed) = (Selection::of(&self.tape, &self.filter)?, 0);
        for opened in selection.tapes.open_with_paths() {
            let (path, reader) = opened?;
            let mut summary = Digest::of(&reader, &selection.filter, self.limit)?;
            if summary.calls == 0 || self.tape.json {
                out.gaps.merge(std::mem::take(&mut summary.gaps));
            } else {
                out.gaps.merge(summary.gaps.take_names());
            }
            if summary.calls == 0 {
                continue;
            }
            printed += 1;
            let (info, tape) = (&TapeInfo::of(&reader)?, selection.tapes.paths());
            if self.tape.json {
                out.json(&TapeSummary { info, summary: &summary })?;
                continue;
            }
            let calls =
                if summary.calls == info.calls { String::new() } else { format!("{} of ", count(summary.calls)) };
            let mut contents =
                format!("{calls}{} in {}", plural(info.calls, "call"), plural(info.recordings, "recording"));
            if info.counted_calls > 0 {
                contents += &format!(", and {} more only counted", count(info.counted_calls));
            }
            out.row(
                if printed > 1 { "\n" } else { "" },
                BOLD,
                format_args!("{}: {}, {contents}", path.display(), info.main_class),
            )?;
            print_failures(out, &summary, tape)?;
            print_service(out, &summary.service, tape)?;
            print_findings(out, &summary.findings, tape)?;
            print_exceptions(out, &summary, tape)?;
            if !reader.definitions().process.untimed {
                print_slowest(out, &summary, info, tape)?;
            }
            print_surroundings(out, &summary, info, tape)?;
        }
        if printed == 0 { selection.nothing_found("no call passes the filters") } else { Ok(Finish::Done) }
    }
}

fn heading(out: &mut Output, text: impl std::fmt::Display) -> io::Result<()> {
    writeln!(out)?;
    out.row("", BOLD, text)
}

fn next(out: &mut Output, next: Next) -> io::Result<()> {
    out.hint(format_args!("  next: {next}"))
}

fn print_failures(out: &mut Output, summary: &Digest, tape: &[PathBuf]) -> io::Result<()> {
    let Digest { tests, failed, .. } = summary;
    if *tests > 0 || failed.total > 0 {
        heading(out, format_args!("Tests: {}, {} failed", count(*tests), count(failed.total)))?;
        failed.rows.iter().try_for_each(|call| out.call(format_args!("  {}  ", call.id), THROWN, call))?;
        failed.rows.first().map_or(Ok(()), |first| next(out, Next::of("explain", tape).flag("call", &*first.id)))?;
    }
    if let Some((first, last)) = failed.rows.first().zip(summary.trail.rows.last()) {
        heading(out, format_args!("Behind the failure of {}", first.id))?;
        print_trail(out, "  ", &summary.trail.rows, false)?;
        match summary.trail.total > summary.trail.rows.len() as u64 {
            true => next(out, Next::of("why", tape).word("call", &*first.id))?,
            false => next(out, Next::of("lines", tape).word("call", &*last.id))?,
        }
    }
    Ok(())
}

fn print_service(out: &mut Output, service: &Service, tape: &[PathBuf]) -> io::Result<()> {
    let Service { statuses, failed_requests, lock_waits } = service;
    if !statuses.is_empty() {
        let each = statuses.iter().map(|(status, times)| format!("{} × {status}", count(*times))).collect::<Vec<_>>();
        heading(out, format_args!("Requests: {}", each.join(", ").replace("none", "no answer")))?;
        failed_requests.rows.iter().try_for_each(|call| out.call(format_args!("  {}  ", call.id), THROWN, call))?;
        let first = failed_requests.rows.first().map(|first| Next::of("explain", tape).flag("call", &*first.id));
        next(out, first.unwrap_or_else(|| Next::of("list", tape)))?;
    }
    if let Some(longest) = lock_waits.rows.first() {
        heading(out, format_args!("Long waits for locks: {}", count(lock_waits.total)))?;
        for Waiter { call, wait } in &lock_waits.rows {
            let text = format!("{} on {} {wait}", call.name(), printable(&call.thread));
            out.row(format_args!("  {}  ", call.id), WARNING, text)?;
        }
        next(out, Next::of("show", tape).word("call", &*longest.call.id))?;
    }
    Ok(())
}

fn print_findings(out: &mut Output, findings: &Rows<Finding>, tape: &[PathBuf]) -> io::Result<()> {
    if findings.total > 0 {
        heading(out, format_args!("Findings: {}", count(findings.total)))?;
    }
    for Finding { kind, subject, text, calls, period_ns, more } in &findings.rows {
        let again = if *more > 0 { format!(" (and {})", plural(*more, "more case")) } else { String::new() };
        out.row("  ", WARNING, format_args!("{}{again}", shortened(text, LONGEST_ROW)))?;
        for call in calls {
            let thread = if calls.len() > 1 { format!("[on {}] ", printable(&call.thread)) } else { String::new() };
            out.call(format_args!("    {}  {thread}", call.id), PLAIN, call)?;
        }
        let (first, last) = (&*calls[0].id, &*calls[calls.len() - 1].id);
        let [from, to] = period_ns.map_or([None, None], |period| period.map(|ns| Some(format!("{ns}ns"))));
        next(
            out,
            match kind {
                FindingKind::Race => {
                    Next::of("writes", tape).word("field", &**subject).flag("from", from).flag("to", to)
                }
                FindingKind::ConcurrentModification => Next::of("lines", tape).word("call", last),
                FindingKind::RepeatedStatement => Next::of("sql", tape).flag("call", first).flag("by", "statement"),
                FindingKind::Quadratic => Next::of("stats", tape).flag("call", first).flag("sort", "calls"),
            },
        )?;
    }
    Ok(())
}

fn print_exceptions(out: &mut Output, summary: &Digest, tape: &[PathBuf]) -> io::Result<()> {
    let Digest { exceptions, escaped_exceptions, unread_exceptions, library_exceptions, .. } = summary;
    let (escaped, caught) =
        (count(*escaped_exceptions), count(exceptions.total - escaped_exceptions - unread_exceptions));
    let unread = if *unread_exceptions > 0 {
        format!(" {} ended a task unread,", count(*unread_exceptions))
    } else {
        String::new()
    };
    if exceptions.total + library_exceptions == 0 {
        return heading(out, if summary.gaps.is_empty() { "Exceptions: none" } else { "Exceptions: none recorded" });
    }
    heading(
        out,
        format_args!(
            "Exceptions: {escaped} escaped,{unread} {caught} caught in or around own code, {} within libraries",
            count(*library_exceptions)
        ),
    )?;
    for row in exceptions.rows.iter().filter(|row| row.fate != Fate::Wrapped) {
        out.row(format_args!("  {}  ", row.origin.id), THROWN, shortened(&headline(&row.exception), LONGEST_ROW))?;
        out.row(format_args!("  {:1$}  ", "", row.origin.id.len()), PLAIN, fate(row))?;
    }
    next(out, Next::of("exceptions", tape))
}

fn print_slowest(out: &mut Output, summary: &Digest, info: &TapeInfo, tape: &[PathBuf]) -> io::Result<()> {
    let own = summary.slowest_own.iter().map(|call| (call, call.duration_ns)).collect();
    let any = summary.slowest.iter().map(|slow| (&slow.call, slow.self_ns)).collect();
    let callees = if info.counted_calls > 0 { "recorded callees" } else { "callees" };
    let lists: [(_, Vec<(&CallBrief, u64)>); 2] =
        [("Slowest own calls".to_owned(), own), (format!("Slowest calls, without their {callees}"), any)];
    for (title, calls) in lists.iter().filter(|(_, calls)| !calls.is_empty()) {
        heading(out, title)?;
        let width = id_width(calls.iter().map(|(call, _)| &call.id));
        for (call, ns) in calls {
            out.row(
                format_args!("  {:<width$}  {:>6}  ", call.id, call_duration(*ns, call.late)),
                PLAIN,
                call.text_within(Some(out.width.map_or(LONGEST_ROW, |all| all.saturating_sub(width + 12)))),
            )?;
        }
    }
    next(out, Next::of("stats", tape))
}

fn print_surroundings(
    out: &mut Output,
    Digest { sql, threads, gaps, .. }: &Digest,
    info: &TapeInfo,
    tape: &[PathBuf],
) -> io::Result<()> {
    if sql.executions > 0 {
        let (statements, time, failures) =
            (plural(sql.executions, "statement"), duration(sql.total_ns), count(sql.failures));
        heading(
            out,
            format_args!(
                "SQL: {statements} in {time}, {failures} failed; {}, {}",
                plural(sql.commits, "commit"),
                plural(sql.rollbacks, "rollback")
            ),
        )?;
        if let Some(most) = &sql.most_repeated {
            out.row(
                format_args!("  most repeated within a transaction: {} × ", count(most.count)),
                PLAIN,
                shortened(&most.sql, LONGEST_ROW),
            )?;
        }
        next(out, Next::of("sql", tape))?;
    }
    heading(out, format_args!("Threads: {}", count(threads.total)))?;
    for thread in &threads.rows {
        let place = match thread.recordings {
            0 => "work that was handed to it".to_owned(),
            recordings => plural(recordings, "recording"),
        };
        out.row("  ", PLAIN, format_args!("{}: {} in {place}", thread.name, plural(thread.calls, "call")))?;
    }
    next(out, Next::of("tree", tape).flag("app", true))?;
    let unfinished = (info.unfinished_recordings > 0)
        .then(|| format!("the end of {}", plural(info.unfinished_recordings, "recording")));
    let gaps: Vec<_> =
        gaps.list().into_iter().map(|gap| gap.text).chain(unfinished).chain(info.notes.clone()).collect();
    if !gaps.is_empty() {
        heading(out, "Not captured, and notes")?;
        gaps.iter().take(10).try_for_each(|gap| out.row("  ", WARNING, gap))?;
        next(out, Next::of("info", tape))?;
    }
    Ok(())
}
