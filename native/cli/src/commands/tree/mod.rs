mod painter;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use calltape_format::definition::SpanOutcome;
use calltape_options::MemberPattern;
use calltape_query::questions::screen::{Lens, Shaping};
use calltape_query::tapes::{MergedTopCalls, Turn, link_by_requests};
use calltape_query::text::{plural, printable};
use calltape_query::{Gaps, Reader, TopCall};
use painter::{Painter, Style};

use crate::input::selection::{FilterArguments, Selection};
use crate::input::{TapeArguments, quantities};
use crate::terminal::Finish;
use crate::terminal::columns::local_time;
use crate::terminal::next::Next;
use crate::terminal::output::{DIM, Output};
use crate::terminal::rows::set_up_of;

const FIRST_SCREEN_ROWS: usize = 80;
/// Each tree on the first screen gets at least this many rows, if it has them.
const LEAST_ROWS: usize = 8;
const LEAST_FOLDED_ROWS: usize = 20;
const MOST_CLASS_SET_UPS: usize = 5;
/// Among several tapes, a tree within both of these is drawn before its turn.
const DRAFT_CALLS: u64 = 500;
const DRAFT_BYTES: usize = 1 << 18;

/// Print call trees
///
/// Without --depth, --all or --json it prints a first screen, which is an outline if the tree is larger. Each row
/// ends in the call's duration, the calls in its subtree, and their share of all calls in the tree shown.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  calltape tree run.tape                      a first screen
  calltape tree run.tape --app                what your own code did
  calltape tree run.tape --call 1.9           what is under one call
  calltape tree run.tape --call 2 --depth 3   three levels of the second recording
  calltape tree client.tape server.tape --app across an HTTP request
  calltape tree build/calltape --test CartTest.adds --app --hide 'Logger,get*'
  calltape tree run.tape --json | jq -r 'select(.outcome == \"threw\") | .id'")]
pub struct Tree {
    #[command(flatten)]
    tape: TapeArguments,

    /// Show own calls, their direct callees, SQL, transactions and the origins of exceptions; fold the rest
    #[arg(long)]
    app: bool,

    /// Show what is distinct: skip accessors, logging, repeats and calls that only forward, but not what is under them
    #[arg(long, conflicts_with_all = ["app", "depth", "all"])]
    outline: bool,

    /// Fold the calls of these methods, with all under them; written as for --method
    #[arg(long, value_name = "PATTERN")]
    hide: Vec<MemberPattern>,

    /// Print every row down to this many levels under the top one
    #[arg(long, value_name = "N", value_parser = quantities::small_count)]
    depth: Option<usize>,

    /// Print every row
    #[arg(long)]
    all: bool,

    /// Rows on the first screen [default: 80]
    #[arg(long, value_name = "N", value_parser = quantities::small_count)]
    #[arg(conflicts_with_all = ["depth", "all"])]
    rows: Option<usize>,

    #[command(flatten)]
    filter: FilterArguments,
}

/// How far the printing has come, over all tapes.
struct Screen {
    trees: u64,
    unshown: u64,
    rows_left: usize,
    is_whole: bool,
    skips_callers: bool,
}

impl Tree {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        ensure!(
            self.rows.is_none() || self.outline || !self.tape.json,
            "--json prints every row; --rows goes with it only for --outline"
        );
        let selection = Selection::of(&self.tape, &self.filter)?;
        let filter = &selection.filter;
        let folds = self.app || self.outline || !self.hide.is_empty() || filter.has_times() && !self.tape.json;
        let lens = if self.outline {
            Lens::Outline
        } else if self.app {
            Lens::Own
        } else {
            Lens::Everything
        };
        let shaping = Shaping { lens, hidden: MemberPattern::any_of(&self.hide) };
        let style = Style { shaping, folds, depth: self.depth.unwrap_or(usize::MAX), is_json: self.tape.json };
        let mut screen = Screen {
            trees: 0,
            unshown: 0,
            rows_left: self.rows.unwrap_or(FIRST_SCREEN_ROWS).max(1),
            is_whole: true,
            skips_callers: false,
        };
        for group in selection.tapes.open_groups() {
            let mut group = group?;
            selection.note_gaps(out, &group, Gaps::of_trees)?;
            link_by_requests(&mut group.readers)?;
            let readers = &group.readers;
            let (tops, mut painter) =
                (MergedTopCalls::new(readers, &selection.filters(&group))?, Painter::new(readers, &style, filter)?);
            if self.all || self.tape.json && !self.outline || self.depth.is_some() {
                self.print_all(out, (readers, &mut painter), tops, &mut screen)?;
            } else {
                let least = if folds { LEAST_FOLDED_ROWS } else { LEAST_ROWS };
                self.print_first_screen(out, (readers, &mut painter), tops, least, &mut screen)?;
            }
            screen.is_whole &= painter.is_whole;
            screen.skips_callers |= painter.skips_callers;
        }
        if screen.trees == 0 {
            return selection.nothing_found("there is no tree to show");
        }
        if !self.tape.json {
            self.print_hints(out, &screen, selection.tapes.paths())?;
        }
        Ok(Finish::Done)
    }

    fn print_all(
        &self,
        out: &mut Output,
        (readers, painter): (&[Reader], &mut Painter<'_>),
        mut tops: MergedTopCalls<'_>,
        screen: &mut Screen,
    ) -> Result<()> {
        let mut print = |out: &mut Output, tape: usize, top: &TopCall| {
            self.print_heading(out, &readers[tape], top)?;
            painter.paint(out, tape, top, None).map(drop)
        };
        while let Some(turn) = tops.next_turn(|tape, top| match top.calls() {
            ..=DRAFT_CALLS => out.draft(DRAFT_BYTES, |out| print(out, tape, top)),
            _ => Ok(None),
        })? {
            self.begin_tree(out, screen)?;
            match turn {
                Turn::Drawn(tree) => out.write_all(&tree)?,
                Turn::Undrawn(tape, top) => print(out, tape, &top)?,
            }
        }
        Ok(())
    }

    fn print_first_screen(
        &self,
        out: &mut Output,
        (readers, painter): (&[Reader], &mut Painter<'_>),
        mut tops: MergedTopCalls<'_>,
        least_rows: usize,
        screen: &mut Screen,
    ) -> Result<()> {
        let room = (screen.rows_left / least_rows).max(usize::from(screen.trees == 0));
        let shown = tops.by_ref().take(room).map(|next| next.map(|(tape, top)| (tape, top.park())));
        let shown: Vec<_> = shown.collect::<Result<_, _>>()?;
        for (index, (tape, top)) in shown.iter().enumerate() {
            let top = &top.fetch(&readers[*tape])?;
            self.begin_tree(out, screen)?;
            self.print_heading(out, &readers[*tape], top)?;
            // Rows that a small recording does not need go to the later ones, and the reverse.
            let later = shown[index + 1..].iter().map(|(_, later)| (later.calls as usize).saturating_mul(2));
            let share = screen.rows_left / (shown.len() - index);
            let rows = screen.rows_left.saturating_sub(later.map(|wanted| wanted.min(share)).sum());
            screen.rows_left = screen.rows_left.saturating_sub(painter.paint(out, *tape, top, Some(rows))?);
        }
        screen.unshown += tops.count_rest()?;
        Ok(())
    }

    fn begin_tree(&self, out: &mut Output, screen: &mut Screen) -> Result<()> {
        screen.trees += 1;
        Ok(if screen.trees == 1 || self.tape.json { Ok(()) } else { writeln!(out) }?)
    }

    fn print_heading(&self, out: &mut Output, reader: &Reader, top: &TopCall) -> Result<()> {
        if self.tape.json {
            return Ok(());
        }
        let time = local_time(top.unix_ns(), "%H:%M:%S%.3f");
        let tape = reader.name.as_ref().map(|name| format!(" of {name}")).unwrap_or_default();
        let thread = top.thread(reader)?.to_string();
        let recording = reader.root_of(top.recording.id)?.0;
        out.hint(format_args!("Recording {recording}{tape} on thread {} at {time}", printable(&thread)))?;
        let Some(call) = &top.call else { return Ok(()) };
        if let Some(set_up) = set_up_of(reader.weight(call)?) {
            out.hint(format_args!("Set-up within it is not counted: {set_up}"))?;
        }
        let failed = call.span(reader.definitions()).filter(|span| span.outcome() == SpanOutcome::Failed);
        let earlier = failed.into_iter().flat_map(|test| reader.class_set_ups(test)).take(MOST_CLASS_SET_UPS);
        let earlier: Vec<_> = earlier.map(|id| Next::default().flag("call", reader.id(id)).to_string()).collect();
        if !earlier.is_empty() {
            out.hint(format_args!("Its class was set up earlier: {}", earlier.join(", ")))?;
        }
        Ok(())
    }

    fn print_hints(&self, out: &mut Output, screen: &Screen, tapes: &[PathBuf]) -> Result<()> {
        if !screen.is_whole || screen.unshown > 0 {
            writeln!(out)?;
        }
        if screen.unshown > 0 {
            let list = Next::of("list", tapes).flags(self.filter.flags());
            out.hint(format_args!("{}: {list}", plural(screen.unshown, "more tree")))?;
        }
        if !screen.is_whole {
            let hidden = MemberPattern::any_of(&self.hide).map(|hidden| hidden.text);
            let tree = Next::of("tree", tapes).flag("app", self.app).flag("hide", hidden);
            let legend = if screen.skips_callers { "; ⋯ stands for callers without a row" } else { "" };
            out.row("", DIM, format_args!("Not every call is shown{legend}."))?;
            let one = tree.clone().flag("outline", self.outline).flags(self.filter.time_flags()).flag("call", "ID");
            out.hint(format_args!("  Open one: {one}"))?;
            out.hint(format_args!("  Its callees: {}", Next::of("tree", tapes).flag("call", "ID").flag("depth", 1)))?;
            out.hint(format_args!("  All rows: {}", tree.flags(self.filter.flags()).flag("all", true)))?;
        }
        Ok(())
    }
}
