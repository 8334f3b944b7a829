use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use calltape_query::questions::cause::has_failed;
use calltape_query::questions::explain::Explanation;
use calltape_query::questions::fold::{Folded, FoldedRow};
use calltape_query::render::{self, CallText, Detail};
use calltape_query::text::{cut_to, plural};
use calltape_query::{Call, Filter, Reader, TopCalls};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::why::print_trail;
use crate::input::selection::{FilterArguments, Selection};
use crate::input::{TapeArguments, quantities};
use crate::terminal::next::Next;
use crate::terminal::output::{BOLD, DIM, Output, RESULT, THROWN};
use crate::terminal::rows::{RowPrinter, RowText};
use crate::terminal::{Finish, gaps};

const ROWS: usize = 40;
const PIPED_WIDTH: usize = 120;
const HEADLINE_ROWS: usize = 3;
const LEAST_TREE_ROWS: usize = 10;
const LABEL_WIDTH: usize = "  expected  ".len();

/// Explain a failed test on one screen: what was compared, the calls that led there, and where the value came from
///
/// It takes the first failure that passes the filters. With --call, that may be any call that threw.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  calltape explain                              the first failure of the last `calltape test`
  calltape explain build/calltape --test CartTest.adds
  calltape explain run.tape --call 1.9")]
pub struct Explain {
    #[command(flatten)]
    tape: TapeArguments,

    /// Rows in all; the tree keeps ten of them in any case
    #[arg(long, value_name = "N", value_parser = quantities::small_count, default_value_t = ROWS)]
    rows: usize,

    #[command(flatten)]
    filter: FilterArguments,
}

#[derive(Serialize)]
struct ExplanationJson<'a> {
    #[serde(flatten)]
    explanation: &'a Explanation,
    rows: Vec<RowJson>,
    suspect: Option<String>,
    more_failures: u64,
}

#[derive(Serialize)]
struct RowJson {
    id: Option<String>,
    parent: Option<String>,
    text: String,
}

impl Explain {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        let mut selection = Selection::of(&self.tape, &self.filter)?;
        selection.filter.failed |= selection.filter.call.is_none();
        let (mut first, mut failures) = (None, 0);
        for group in selection.tapes.open_groups() {
            let group = group?;
            let filters = selection.filters(&group);
            for (reader, filter) in group.readers.into_iter().zip(filters) {
                let Some(filter) = filter else { continue };
                let (earliest, count) = failures_of(&reader, &filter)?;
                failures += count;
                let is_test = |(reader, call): &(Reader, Call)| call.span(reader.definitions()).is_some();
                first =
                    [first, earliest.map(|call| (reader, call))].into_iter().flatten().min_by_key(|it| !is_test(it));
            }
        }
        let Some((reader, failure)) = first else {
            return selection.nothing_found("that call did not fail; calltape why follows its result");
        };
        let width = *out.width.get_or_insert(PIPED_WIDTH);
        let mut explanation = Explanation::of(&reader, &failure, width - LABEL_WIDTH)?;
        out.gaps.merge(std::mem::take(&mut explanation.gaps));
        if self.tape.json {
            let tree = explanation.tree(&reader, self.rows)?;
            let suspect = explanation.suspect(&reader, &tree)?.map(|id| reader.id(id));
            let rows = tree.rows.iter().map(|row| RowJson::of(row, &reader)).collect::<io::Result<_>>()?;
            out.json(&ExplanationJson { explanation: &explanation, rows, suspect, more_failures: failures - 1 })?;
            return Ok(Finish::Done);
        }
        let head = |out: &mut Output| print_head(out, &explanation, width);
        let foot = |out: &mut Output, suspect| print_foot(out, (&explanation, suspect), &self.tape.paths, failures - 1);
        let longest_id = Some(reader.id(reader.greatest_id(&failure)));
        let taken = rows_of(out, head)? + rows_of(out, |out| foot(out, longest_id))? + gaps::rows(out);
        let tree = explanation.tree(&reader, self.rows.saturating_sub(taken).max(LEAST_TREE_ROWS))?;
        head(out)?;
        print_tree(out, &tree.rows, &reader)?;
        foot(out, explanation.suspect(&reader, &tree)?.map(|id| reader.id(id)))?;
        Ok(Finish::Done)
    }
}

/// The first, and how many there are. A test goes before a request, which a test may have meant to fail.
fn failures_of(reader: &Reader, filter: &Filter) -> io::Result<(Option<Call>, u64)> {
    let (mut first, mut count) = (None, 0);
    for top in TopCalls::new(reader, filter)? {
        if let Some(call) = top?.call.filter(|call| has_failed(reader, call)) {
            first = first.into_iter().chain([call]).min_by_key(|it: &Call| it.span(reader.definitions()).is_none());
            count += 1;
        }
    }
    Ok((first, count))
}

/// As a terminal breaks them.
fn rows_of(out: &Output, print: impl FnOnce(&mut Output) -> io::Result<()>) -> io::Result<usize> {
    let mut draft = Output::in_memory(usize::MAX);
    draft.width = out.width;
    print(&mut draft)?;
    Ok(draft.into_text().lines().map(|line| line.width().div_ceil(out.width.unwrap_or(usize::MAX)).max(1)).sum())
}

fn print_head(out: &mut Output, Explanation { text, comparison, .. }: &Explanation, width: usize) -> io::Result<()> {
    let rows = if comparison.is_some() { HEADLINE_ROWS - 1 } else { HEADLINE_ROWS };
    // Breaking at spaces leaves some of each row unused.
    out.row("", THROWN, cut_to(text, rows * (width - width / 8)))?;
    if let Some(compared) = comparison {
        out.row("  expected  ", RESULT, &compared.expected)?;
        out.row("  actual    ", THROWN, &compared.actual)?;
        compared.note.iter().try_for_each(|note| out.row(" ".repeat(LABEL_WIDTH), DIM, note))?;
    }
    writeln!(out)
}

fn print_tree(out: &mut Output, rows: &[FoldedRow], reader: &Reader) -> io::Result<()> {
    let mut printer = RowPrinter::weightless(rows, reader);
    for row in rows {
        let call;
        let text = match &row.content {
            Folded::Call { id, sql } => {
                call = reader.seen(*id)?;
                RowText::of_call(&call, row.parent, reader.crossing(&call, row.parent)?, reader)?
                    .with_sql(sql.as_ref())
                    .among(row)
            }
            Folded::Mark(mark) => RowText::of_mark(mark, reader),
            Folded::Run(run) => RowText::remark(DIM, run.text.clone()),
        };
        printer.print(out, text, row.level, row.is_last)?;
    }
    Ok(())
}

fn print_foot(
    out: &mut Output,
    (explanation, suspect): (&Explanation, Option<String>),
    tapes: &[PathBuf],
    more_failures: u64,
) -> io::Result<()> {
    let Explanation { id, trail, .. } = explanation;
    if !trail.rows.is_empty() {
        out.row("\n", BOLD, "Behind it")?;
        print_trail(out, "", &trail.rows, true)?;
    }
    writeln!(out)?;
    let next = match suspect {
        Some(suspect) => Next::of("lines", tapes).word("call", suspect),
        None => Next::of("tree", tapes).flag("call", &**id).flag("outline", true),
    };
    out.hint(format_args!("Next: {next}"))?;
    if trail.total > trail.rows.len() as u64 {
        out.hint(format_args!("All {} steps: {}", trail.total, Next::of("why", tapes).word("call", &**id)))?;
    }
    if more_failures > 0 {
        out.hint(format_args!(
            "{}: {}",
            plural(more_failures, "more failure"),
            Next::of("list", tapes).flag("failed", true)
        ))?;
    }
    Ok(())
}

impl RowJson {
    fn of(row: &FoldedRow, reader: &Reader) -> io::Result<Self> {
        let (id, text) = match &row.content {
            Folded::Call { id, sql: Some(sql) } => (Some(*id), format!("SQL {}", sql.within(None))),
            Folded::Call { id, .. } => (Some(*id), CallText::of(&reader.seen(*id)?, reader.definitions()).to_string()),
            Folded::Mark(mark) => (None, render::mark(mark, reader.definitions(), Detail::Brief)),
            Folded::Run(run) => (None, run.text.clone()),
        };
        Ok(RowJson { id: id.map(|id| reader.id(id)), parent: row.parent.map(|id| reader.id(id)), text })
    }
}
