use std::io::Write;

use anyhow::Result;
use calltape_query::fold::{Folded, FoldedRow, Folder, Folding, Run, Sql};
use calltape_query::json::CallJson;
use calltape_query::render::{plural, printable};
use calltape_query::{Call, Content, Item, MemberPattern, Reader, Top, Tops, Walk, overview};
use serde::Serialize;

use crate::Finish;
use crate::input::TapeArguments;
use crate::output::{DIM, Output};
use crate::rows::{RowPrinter, RowText};
use crate::selection::{FilterArguments, Selection};

const FIRST_SCREEN_ROWS: usize = 80;
/// Each tree on the first screen gets at least this many rows, if it has them.
const LEAST_ROWS: usize = 8;
const LEAST_FOLDED_ROWS: usize = 20;
/// A folded tree is put together in memory, so even --all has a bound.
const MAX_FOLDED_ROWS: usize = 50_000;

/// Print call trees
///
/// Without --depth, --all or --json it prints a first screen: the heaviest calls are opened first. Each row
/// ends in the call's duration, the calls in its subtree, and their share of all calls in the tree shown.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  calltape tree run.tape                      a first screen
  calltape tree run.tape --app                what your own code did
  calltape tree run.tape --call 1.9           what is under one call
  calltape tree run.tape --call 2 --depth 3   three levels of the second recording
  calltape tree build/calltape --test CartTest.adds --app --hide 'Logger,get*'
  calltape tree run.tape --json | jq -r 'select(.outcome == \"threw\") | .id'")]
pub struct Tree {
    #[command(flatten)]
    tape: TapeArguments,

    /// Show own calls, their direct callees, SQL, transactions and the origins of exceptions; fold the rest
    #[arg(long)]
    app: bool,

    /// Fold the calls of these methods, with all under them; written as for --method
    #[arg(long, value_name = "PATTERN")]
    hide: Vec<MemberPattern>,

    /// Print every row down to this many levels under the top one
    #[arg(long, value_name = "N")]
    depth: Option<usize>,

    /// Print every row
    #[arg(long)]
    all: bool,

    /// Rows on the first screen
    #[arg(long, value_name = "N", default_value_t = FIRST_SCREEN_ROWS, conflicts_with_all = ["depth", "all", "json"])]
    rows: usize,

    #[command(flatten)]
    filter: FilterArguments,
}

#[derive(Serialize)]
struct FoldedCallJson<'a> {
    #[serde(flatten)]
    call: CallJson<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sql: Option<Sql>,
}

#[derive(Serialize)]
struct RunJson {
    parent: Option<String>,
    #[serde(flatten)]
    run: Run,
}

/// How far the printing has come, over all tapes.
struct Screen {
    trees: u64,
    unshown: u64,
    rows_left: usize,
    is_whole: bool,
}

impl Tree {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        let selection = Selection::of(&self.tape, &self.filter)?;
        let filter = &selection.filter;
        let folding = Folding { is_app: self.app, hidden: MemberPattern::any_of(&self.hide) };
        let folds = self.app || !self.hide.is_empty() || filter.has_times() && !self.tape.json;
        let mut screen = Screen { trees: 0, unshown: 0, rows_left: self.rows.max(1), is_whole: true };
        for reader in selection.tapes.open() {
            let reader = reader?;
            let (mut tops, mut folder) = (Tops::new(&reader, filter)?, folds.then(|| Folder::new(&reader, &folding)));
            if self.all || self.tape.json || self.depth.is_some() {
                while let Some(top) = tops.next().transpose()? {
                    self.print_heading(out, &reader, &top, &mut screen)?;
                    match &mut folder {
                        Some(folder) => {
                            _ = self.print_folded(out, &reader, (folder, &tops, &top), MAX_FOLDED_ROWS, &mut screen)?
                        }
                        None => self.print_walk(out, &reader, &tops, &top)?,
                    }
                }
            } else {
                self.print_first_screen(out, &reader, tops, folder, &mut screen)?;
            }
        }
        if screen.trees == 0 {
            return selection.nothing_found("there is no tree to show");
        }
        if !self.tape.json {
            print_hints(out, &screen, &selection.tapes.quoted(), self.app)?;
        }
        Ok(Finish::Done)
    }

    fn print_walk(&self, out: &mut Output, reader: &Reader, tops: &Tops<'_>, top: &Top) -> Result<()> {
        let mut printer = RowPrinter::default();
        for row in Walk::from(reader, top, self.depth.unwrap_or(usize::MAX))? {
            let row = row?;
            match &row.item {
                Item::Call(call) if self.tape.json && tops.admits(call) => {
                    out.json(&CallJson::of(reader, call, row.parent)?)?
                }
                _ if self.tape.json => {}
                item => {
                    if let (Item::Call(top), 0) = (item, row.level) {
                        printer = RowPrinter::new(top, reader);
                    }
                    printer.print(out, RowText::of(item, row.parent, reader)?, row.level, row.is_last)?;
                }
            }
        }
        Ok(())
    }

    fn print_first_screen(
        &self,
        out: &mut Output,
        reader: &Reader,
        mut tops: Tops<'_>,
        mut folder: Option<Folder<'_>>,
        screen: &mut Screen,
    ) -> Result<()> {
        let least = if folder.is_some() { LEAST_FOLDED_ROWS } else { LEAST_ROWS };
        let room = (screen.rows_left / least).max(usize::from(screen.trees == 0));
        let shown: Vec<_> = tops.by_ref().take(room).collect::<Result<_, _>>()?;
        for (index, top) in shown.iter().enumerate() {
            self.print_heading(out, reader, top, screen)?;
            // Rows that a small recording does not need go to the later ones, and the reverse.
            let later = shown[index + 1..].iter().map(|later| (later.calls() as usize).saturating_mul(2));
            let share = screen.rows_left / (shown.len() - index);
            let rows = screen.rows_left.saturating_sub(later.map(|wanted| wanted.min(share)).sum());
            screen.is_whole &= top.call.is_some();
            let used = match (&mut folder, top.first_call(reader)?) {
                (Some(folder), _) => self.print_folded(out, reader, (folder, &tops, top), rows, screen)?,
                (None, Some(call)) => print_overview(out, reader, call, rows, screen)?,
                (None, None) => 0,
            };
            screen.rows_left = screen.rows_left.saturating_sub(used);
        }
        screen.unshown += tops.try_fold(0, |count, top| top.map(|_| count + 1))?;
        Ok(())
    }

    /// Returns how many rows it printed.
    fn print_folded(
        &self,
        out: &mut Output,
        reader: &Reader,
        (folder, tops, top): (&mut Folder<'_>, &Tops<'_>, &Top),
        rows: usize,
        screen: &mut Screen,
    ) -> Result<usize> {
        let Some(first) = top.first_call(reader)? else { return Ok(0) };
        let tree = folder.fold(tops, &first, rows.min(MAX_FOLDED_ROWS))?;
        let (mut printer, count) = (RowPrinter::new(&first, reader), tree.rows.len());
        screen.is_whole &= tree.is_whole;
        for FoldedRow { content, parent, level, is_last } in tree.rows {
            let text = match content {
                _ if self.depth.is_some_and(|depth| level > depth) => continue,
                Folded::Call { id, sql } => {
                    let call = reader.seen(id)?;
                    if self.tape.json {
                        out.json(&FoldedCallJson { call: CallJson::of(reader, &call, parent)?, sql })?;
                        continue;
                    }
                    sql.iter().fold(RowText::of_call(&call, parent, reader)?, RowText::with_sql)
                }
                Folded::Run(run) if self.tape.json => {
                    out.json(&RunJson { parent: parent.map(|parent| reader.id(parent)), run })?;
                    continue;
                }
                Folded::Mark(_) if self.tape.json => continue,
                Folded::Mark(mark) => RowText::of(&Item::Mark(mark), parent, reader)?,
                Folded::Run(run) => RowText::remark(DIM, run.text),
            };
            printer.print(out, text, level, is_last)?;
        }
        Ok(count)
    }

    fn print_heading(&self, out: &mut Output, reader: &Reader, top: &Top, screen: &mut Screen) -> Result<()> {
        screen.trees += 1;
        if self.tape.json {
            return Ok(());
        }
        let origin = top.recording.origin(reader)?;
        let (gap, time) =
            (if screen.trees == 1 { "" } else { "\n" }, super::local_time(origin.unix_ns, "%H:%M:%S%.3f"));
        let tape = reader.name.as_ref().map(|name| format!(" of {name}")).unwrap_or_default();
        let thread = top.thread(reader)?.to_string();
        Ok(out.hint(format_args!(
            "{gap}Recording {}{tape} on thread {} at {time}",
            reader.root_of(top.recording.id)?.0,
            printable(&thread)
        ))?)
    }
}

/// Returns how many rows it printed.
fn print_overview(out: &mut Output, reader: &Reader, call: Call, rows: usize, screen: &mut Screen) -> Result<usize> {
    let mut printer = RowPrinter::new(&call, reader);
    let overview = overview(reader, call, rows, |item, parent| RowText::of(item, parent, reader))?;
    let count = overview.lines.len();
    screen.is_whole &= overview.is_whole;
    for line in overview.lines {
        let text = match line.content {
            Content::Item(text) => text,
            Content::More { parent, calls } => {
                let more = if calls == 0 { "more".to_owned() } else { plural(calls, "more call") };
                RowText::remark(DIM, format!("… {more}: --call {} --depth 1", reader.id(parent)))
            }
        };
        printer.print(out, text, line.level, line.is_last)?;
    }
    Ok(count)
}

fn print_hints(out: &mut Output, screen: &Screen, tape: &str, is_app: bool) -> Result<()> {
    if !screen.is_whole || screen.unshown > 0 {
        writeln!(out)?;
    }
    if screen.unshown > 0 {
        out.hint(format_args!("{}: calltape list {tape}", plural(screen.unshown, "more tree")))?;
    }
    if !screen.is_whole {
        let app = if is_app { " --app" } else { "" };
        out.hint(format_args!(
            "Not every call is shown. Open one with: calltape tree {tape}{app} --call ID (or --depth N, or --all)"
        ))?;
    }
    Ok(())
}
