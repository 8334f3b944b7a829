use std::io::{self, Write};

use std::path::PathBuf;

use anyhow::Result;
use calltape_format::CallId;
use calltape_format::definition::Frame;
use calltape_format::value::Value;
use calltape_query::questions::activity::{Stall, stalls};
use calltape_query::render::json::CallJson;
use calltape_query::render::{self, CallText, Detail, Renderer};
use calltape_query::tapes::{Ancestor, TapeCallId, ancestors, link_by_requests};
use calltape_query::text::{duration, plural, printable};
use calltape_query::{Call, Children, Crossing, Filter, Gaps, Item, Origin, Outcome, Reader, span};
use serde::Serialize;

use crate::input::tapes::find_call;
use crate::input::{FirstTape, tapes};
use crate::terminal::Finish;
use crate::terminal::columns::local_time;
use crate::terminal::next::{Next, is_for_assistant};
use crate::terminal::output::{BOLD, DIM, EVENT, Output};
use crate::terminal::rows::{describe, line_mark, set_up_of};

/// Of a longer list of ancestors, the first and last half of this many are printed.
const MAX_ANCESTORS: usize = 200;
const MAX_MARKS: usize = 50;

/// Show one call in full, with its ancestors and the stack that its recording started from
#[derive(clap::Args)]
#[command(override_usage = "calltape show [OPTIONS] [TAPE]... <ID>")]
#[command(after_help = "\
Examples:
  calltape show run.tape 1.7
  calltape show run.tape 1.7 --json | jq .args")]
pub struct Show {
    #[command(flatten)]
    tape: FirstTape,

    /// The call, such as 1.7; among several tapes, such as worker-2:1.7
    #[arg(value_name = "ID")]
    call: Vec<String>,
}

#[derive(Serialize)]
struct ShowJson<'a> {
    #[serde(flatten)]
    call: CallJson<'a>,
    /// The root first.
    ancestors: Vec<CallJson<'a>>,
    /// The start method's callers, the nearest first.
    started_from: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    stalls: Vec<Stall>,
}

impl Show {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        let (arguments, id) = self.tape.with::<TapeCallId>(&self.call)?;
        let mut tapes = tapes::named(&arguments.paths)?;
        tapes.narrow_to(&id)?;
        let mut group = tapes.open_groups().next().expect("the chosen tape has a group")?;
        link_by_requests(&mut group.readers)?;
        let reader = &group.readers[group.chosen.expect("it opens or fails")];
        out.gaps.merge(Gaps::of_top_calls(reader, &Filter { call: Some(id.call), ..Filter::default() })?);
        let call = match find_call(&tapes, reader, id.call)? {
            Ok(found) => found,
            Err(missing) => return Ok(Finish::NothingFound(missing)),
        };
        let (mut path, stalls) = (ancestors(&group.readers, reader, &call, usize::MAX)?, stalls(reader, &call)?);
        path.push(Ancestor { reader, call });
        let origin = path[0].reader.origin(&path[0].call.recording)?;
        let steps: Vec<_> =
            (0..path.len()).map(|index| Step { own: &path[index], parent: path[..index].last() }).collect();
        let (last, above) = steps.split_last().expect("the call is on its path");
        if arguments.json {
            out.json(&ShowJson {
                call: last.json(CallJson::of)?,
                ancestors: above.iter().map(|step| step.json(CallJson::without_events)).collect::<Result<_>>()?,
                started_from: origin.stack.iter().flat_map(|stack| &stack.frames).map(Frame::to_string).collect(),
                stalls,
            })?;
        } else {
            print_call(out, last, &stalls)?;
            print_marks(out, reader, &last.own.call, tapes.paths())?;
            print_ancestors(out, above)?;
            print_stack(out, &origin)?;
        }
        Ok(Finish::Done)
    }
}

/// A call on the way from the root.
struct Step<'a> {
    own: &'a Ancestor<'a>,
    parent: Option<&'a Ancestor<'a>>,
}

impl<'a> Step<'a> {
    /// If the parent is on another tape.
    fn request(&self) -> Result<Option<Crossing>> {
        let Ancestor { reader, call } = self.own;
        let request = reader.request_served_by(reader.root_of(call.id.recording)?);
        Ok(request
            .filter(|_| self.parent.is_none_or(|it| !std::ptr::eq(it.reader, *reader)))
            .map(|request| request.crossing))
    }

    fn parent_id(&self) -> Option<String> {
        self.parent.map(|parent| parent.reader.id(parent.call.id))
    }

    /// If it is on the same tape.
    fn near_parent(&self) -> Option<CallId> {
        self.parent.filter(|parent| std::ptr::eq(parent.reader, self.own.reader)).map(|parent| parent.call.id)
    }

    fn json(&self, make: fn(&'a Reader, &Call, Option<CallId>) -> io::Result<CallJson<'a>>) -> Result<CallJson<'a>> {
        let Ancestor { reader, call } = self.own;
        Ok(match self.request()? {
            Some(crossing) => make(reader, call, None)?.sent_by(self.parent_id(), crossing),
            None => make(reader, call, self.parent.map(|parent| parent.call.id))?,
        })
    }

    fn hand_off(&self) -> Result<Option<String>> {
        let Ancestor { reader, call } = self.own;
        let crossing = match self.request()? {
            None => reader.crossing(call, self.parent.map(|parent| parent.call.id))?,
            request => request,
        };
        Ok(describe(crossing, call, reader)?)
    }
}

fn print_call(out: &mut Output, step: &Step<'_>, stalls: &[Stall]) -> Result<()> {
    let Ancestor { reader, call } = step.own;
    let (renderer, method) = (Renderer(reader.definitions()), call.method(reader.definitions()));
    let place = Frame {
        class: method.class.clone(),
        method: method.name.clone(),
        source_file: method.source_file.clone(),
        line: method.line,
    };
    match call.span(reader.definitions()) {
        Some(span) => {
            let (id, kind, label) = (reader.id(call.id), span::kind(span), span::label(span));
            out.field("Call", format_args!("{id}  {kind} {label} {}", span::outcome(span)))?;
            if !span.id.is_empty() {
                out.field("Unique id", &span.id)?;
            }
        }
        None => out.field("Call", format_args!("{}  {place}", reader.id(call.id)))?,
    }
    if let Some(parent) = step.near_parent()
        && let Some(line) = reader.call_line(call, Some(parent))?
    {
        out.field("Called at", format_args!("line {line} of {}", reader.id(parent)))?;
    }
    let thread = reader.thread_of(call)?;
    out.field("Thread", format_args!("{thread} (id {})", thread.id))?;
    if let Some((crossing, parent)) = step.hand_off()?.zip(step.parent_id()) {
        out.field("Handed off", format_args!("by {parent}: {crossing}"))?;
    }
    let weight = reader.weight(call)?;
    if !reader.definitions().process.untimed {
        let start = call.recording.unix_ns(call.start_ns);
        out.field("Started", local_time(start, "%Y-%m-%d %H:%M:%S%.6f %Z"))?;
        out.field(
            "Duration",
            if weight.is_late { "at least " } else { "" }.to_owned() + &duration(weight.duration_ns),
        )?;
    }
    if weight.is_late {
        out.field("Late", "it was past the budget: its receiver and arguments are missing, and it began earlier")?;
    }
    for (index, stall) in stalls.iter().enumerate() {
        out.field(if index == 0 { "Held up" } else { "" }, stall)?;
    }
    out.field("Calls", plural(weight.calls.saturating_sub(1), "call") + " under it")?;
    set_up_of(weight).into_iter().try_for_each(|set_up| out.field("Set-up", set_up + " besides"))?;
    writeln!(out)?;

    let full = |value: &Value| format!("{}  ({})", renderer.text(value, Detail::Full), renderer.type_name(value));
    let (receiver, arguments) = if weight.is_late { Default::default() } else { call.inputs(reader.definitions()) };
    receiver.iter().try_for_each(|receiver| out.field("This", full(receiver)))?;
    for (index, argument) in arguments.iter().enumerate() {
        let name = argument.name.map_or_else(|| format!("#{}", index + 1), str::to_owned);
        out.field(
            if argument.is_captured { "Captured" } else { "Argument" },
            format_args!("{name}: {}", full(&argument.value)),
        )?;
    }
    match call.outcome() {
        Outcome::Returned(value) => out.field("Returned", value.as_ref().map_or("void".to_owned(), full))?,
        Outcome::Threw(exception) if call.is_exit_inferred() => {
            out.field("Threw", full(&exception))?;
            out.field("", "Inferred: the exit was not seen, but a caller carried on.")?;
        }
        Outcome::Threw(exception) => out.field("Threw", full(&exception))?,
        Outcome::Unfinished => out.field("Unfinished", "the tape has no exit for this call")?,
    }
    reader.exit_line(call)?.iter().try_for_each(|exit| out.field("Left at", format_args!("line {}", exit.line)))?;
    Ok(())
}

fn print_marks(out: &mut Output, reader: &Reader, call: &Call, tapes: &[PathBuf]) -> Result<()> {
    let mut marks = 0;
    for item in Children::of(reader, call) {
        if let Item::Mark(mark) = item? {
            if marks == MAX_MARKS {
                return Ok(out.field(
                    "",
                    format_args!(
                        "… more: {}",
                        Next::of("tree", tapes).flag("call", reader.id(call.id)).flag("depth", 1)
                    ),
                )?);
            }
            out.field(
                if marks == 0 { "Within it" } else { "" },
                render::mark(&mark, reader.definitions(), Detail::Full),
            )?;
            marks += 1;
        }
    }
    Ok(())
}

fn print_ancestors(out: &mut Output, ancestors: &[Step<'_>]) -> Result<()> {
    let Some(width) = ancestors.iter().map(|it| it.own.reader.id(it.own.call.id).chars().count()).max() else {
        return Ok(());
    };
    out.styled(BOLD, "\nAncestors, from the root\n")?;
    let skipped = MAX_ANCESTORS / 2..ancestors.len().saturating_sub(MAX_ANCESTORS / 2);
    for (index, step) in ancestors.iter().enumerate() {
        let Ancestor { reader, call: ancestor } = step.own;
        if !skipped.contains(&index) {
            out.styled(DIM, format_args!("{:<width$}  ", reader.id(ancestor.id)))?;
            if let Some(parent) = step.near_parent() {
                out.styled(DIM, line_mark(ancestor, parent, reader)?)?;
            }
            step.hand_off()?.into_iter().try_for_each(|text| out.styled(EVENT, format_args!("[{text}] ")))?;
            writeln!(out, "{}", CallText::of(ancestor, reader.definitions()))?;
        } else if index == skipped.start {
            let way = if is_for_assistant() { "" } else { "; --json has them all" };
            out.hint(format_args!("… {}{way}", plural(skipped.len() as u64, "more ancestor")))?;
        }
    }
    Ok(())
}

fn print_stack(out: &mut Output, origin: &Origin<'_>) -> Result<()> {
    let Some(stack) = origin.stack.filter(|stack| !stack.frames.is_empty()) else { return Ok(()) };
    out.styled(BOLD, "\nThe recording started from\n")?;
    stack.frames.iter().try_for_each(|frame| writeln!(out, "  at {}", printable(&frame.to_string())))?;
    if stack.truncated {
        writeln!(out, "  …")?;
    }
    Ok(())
}
