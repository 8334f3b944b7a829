mod painter;

use std::io::Write;

use anyhow::Result;
use calltape_format::definition::SpanOutcome;
use calltape_options::MemberPattern;
use calltape_query::questions::fold::Folding;
use calltape_query::tapes::{MergedTopCalls, Turn, link_by_requests};
use calltape_query::text::{plural, printable};
use calltape_query::{Gaps, Reader, TopCall};
use painter::{Painter, Style};

use crate::input::selection::{FilterArguments, Selection};
use crate::input::tapes::quoted_paths;
use crate::input::{TapeArguments, quantities};
use crate::terminal::Finish;
use crate::terminal::columns::local_time;
use crate::terminal::output::Output;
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
/// Without --depth, --all or --json it prints a first screen: the heaviest calls are opened first. Each row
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

    /// Fold the calls of these methods, with all under them; written as for --method
    #[arg(long, value_name = "PATTERN")]
    hide: Vec<MemberPattern>,

    /// Print every row down to this many levels under the top one
    #[arg(long, value_name = "N", value_parser = quantities::small_count)]
    depth: Option<usize>,

    /// Print every row
    #[arg(long)]
    all: bool,

    /// Rows on the first screen
    #[arg(long, value_name = "N", value_parser = quantities::small_count, default_value_t = FIRST_SCREEN_ROWS)]
    #[arg(conflicts_with_all = ["depth", "all", "json"])]
    rows: usize,

    #[command(flatten)]
    filter: FilterArguments,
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
        let folds = self.app || !self.hide.is_empty() || filter.has_times() && !self.tape.json;
        let folding = folds.then(|| Folding { is_app: self.app, hidden: MemberPattern::any_of(&self.hide) });
        let style = Style { folding, depth: self.depth.unwrap_or(usize::MAX), is_json: self.tape.json };
        let mut screen = Screen { trees: 0, unshown: 0, rows_left: self.rows.max(1), is_whole: true };
        for group in selection.tapes.open_groups() {
            let mut group = group?;
            selection.note_gaps(out, &group, Gaps::of_trees)?;
            link_by_requests(&mut group.readers)?;
            let readers = &group.readers;
            let (tops, mut painter) =
                (MergedTopCalls::new(readers, &selection.filters(&group))?, Painter::new(readers, &style, filter)?);
            if self.all || self.tape.json || self.depth.is_some() {
                self.print_all(out, (readers, &mut painter), tops, &mut screen)?;
            } else {
                let least = if folds { LEAST_FOLDED_ROWS } else { LEAST_ROWS };
                self.print_first_screen(out, (readers, &mut painter), tops, least, &mut screen)?;
            }
            screen.is_whole &= painter.is_whole;
        }
        if screen.trees == 0 {
            return selection.nothing_found("there is no tree to show");
        }
        if !self.tape.json {
            print_hints(out, &screen, &quoted_paths(&selection.tapes), self.app)?;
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
        let earlier: Vec<_> = earlier.map(|id| format!("--call {}", printable(&reader.id(id)))).collect();
        if !earlier.is_empty() {
            out.hint(format_args!("Its class was set up earlier: {}", earlier.join(", ")))?;
        }
        Ok(())
    }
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
