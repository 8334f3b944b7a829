//! `listing` prints what the question gives.

mod listing;

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use calltape_query::gaps::Kind;
use calltape_query::questions::lines::{Lines as Answer, Visit, lines};
use calltape_query::tapes::TapeCallId;
use calltape_query::{CallBrief, Gaps, Reader};
use listing::Listing;

use crate::input::tapes::find_call;
use crate::input::{FirstTape, tapes};
use crate::terminal::Finish;
use crate::terminal::next::Next;
use crate::terminal::output::{BOLD, Output};
use crate::viewer::Sources;

/// Of each loop, unless one is asked for.
const FIRST_ITERATIONS: u32 = 3;

/// Show one call's source as it ran, with the stores, the calls and the way taken beside each line
#[derive(clap::Args)]
#[command(override_usage = "calltape lines [OPTIONS] [TAPE]... <ID>")]
#[command(after_help = "\
Examples:
  calltape lines run.tape 1.7
  calltape lines 1.7 --iteration 5              in the last `calltape test`
  calltape lines run.tape 1.7 --json | jq .line")]
pub struct Lines {
    #[command(flatten)]
    tape: FirstTape,

    /// The call, such as 1.7; among several tapes, such as worker-2:1.7
    #[arg(value_name = "ID")]
    call: Vec<String>,

    /// Show this iteration of its loops; 2.5 is the fifth of a loop within the second [default: the first three and the last]
    #[arg(long, value_name = "N", value_parser = iteration)]
    iteration: Option<Iteration>,

    /// A directory that is searched for source files, or a sources jar; may be repeated [default: the working directory]
    #[arg(long, value_name = "PATH")]
    source: Vec<PathBuf>,
}

#[derive(Clone)]
struct Iteration(Vec<u32>);

fn iteration(text: &str) -> Result<Iteration> {
    let number = |part: &str| part.trim().parse().ok().filter(|number| *number > 0);
    let numbers = text.trim().trim_start_matches('#').split('.').map(number).collect::<Option<_>>();
    numbers.map(Iteration).ok_or_else(|| anyhow!("expected a number from 1 on, or several such as 2.5"))
}

impl Lines {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        let (arguments, id) = self.tape.with::<TapeCallId>(&self.call)?;
        let sources = Sources::new(self.source, &[])?;
        let (tapes, reader) = tapes::open_one(&arguments.paths, &id)?;
        let call = match find_call(&tapes, &reader, id.call)? {
            Ok(found) => found,
            Err(missing) => return Ok(Finish::NothingFound(missing)),
        };
        let Answer { visits, flow, gaps, .. } = match lines(&reader, &call)? {
            Ok(answer) => answer,
            Err(reason) => return Ok(Finish::NothingFound(reason)),
        };
        out.gaps.merge(gaps);
        let wanted = self.iteration.map(|it| it.0).unwrap_or_default();
        if !visits.iter().any(|it| it.iterations.starts_with(&wanted)) && !wanted.is_empty() {
            return Ok(Finish::NothingFound(no_such_iteration(&reader, &id, &visits)));
        }
        let is_wanted = |visit: &&Visit| visit.iterations.iter().zip(&wanted).all(|(own, wanted)| own == wanted);
        if arguments.json {
            visits.iter().filter(is_wanted).try_for_each(|visit| out.json(visit))?;
            return Ok(Finish::Done);
        }
        let (definitions, id) = (reader.definitions(), reader.id(call.id));
        let method = call.method(definitions);
        let source = sources.written(method, &definitions.process);
        let doubt = source.as_ref().and_then(|source| source.doubt(&flow, &definitions.process));
        let flaw = source.as_ref().and_then(|source| source.flaw());
        doubt.into_iter().chain(flaw).for_each(|doubt| out.gaps.merge(Gaps::of(Kind::Cut, doubt)));
        out.call(format_args!("{id}  "), BOLD, &CallBrief::of(&reader, &call)?)?;
        let shown = |(index, visit): &(usize, &Visit)| is_wanted(visit) && is_usual(&visits[*index..], wanted.len());
        let shown: Vec<_> = visits.iter().enumerate().filter(shown).map(|(_, visit)| visit).collect();
        Listing { method, flow: &flow, source: source.as_ref(), all: &visits, shown: &shown }.print(out)?;
        let next = |command| Next::of(command, tapes.paths()).word("call", &*id);
        if shown.len() < visits.len() && wanted.is_empty() {
            out.hint(format_args!(
                "Other iterations: {}",
                next("lines").flag("iteration", (FIRST_ITERATIONS + 1).to_string())
            ))?;
        }
        out.hint(format_args!("Where a value came from: {}", next("why").word("name", "NAME")))?;
        Ok(Finish::Done)
    }
}

/// Whether the first visit lies in a first or a last pass of each loop, but for the outermost ones that were asked for.
fn is_usual(visits: &[Visit], asked: usize) -> bool {
    let own = &visits[0].iterations;
    (asked..own.len()).all(|level| {
        let mut later =
            visits.iter().map(|it| it.iterations.get(..=level)).skip_while(|it| *it == Some(&own[..=level]));
        let goes_on =
            later.next().flatten().is_some_and(|next| next[..level] == own[..level] && next[level] > own[level]);
        own[level] <= FIRST_ITERATIONS || !goes_on
    })
}

fn no_such_iteration(reader: &Reader, id: &TapeCallId, visits: &[Visit]) -> String {
    let kept = visits.iter().filter(|it| it.passes_left_out.is_none()).filter_map(|it| it.iterations.first());
    let kept: std::collections::BTreeSet<_> = kept.collect();
    match (1..).take_while(|number| kept.contains(number)).last() {
        Some(last) => {
            format!("{} has not kept that iteration; it has 1 to {last} of its outermost loop", reader.id(id.call))
        }
        None => format!("{} has run no loop", reader.id(id.call)),
    }
}
