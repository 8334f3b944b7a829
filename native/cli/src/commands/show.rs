use std::io::Write;

use anyhow::Result;
use calltape_format::CallId;
use calltape_format::definition::Frame;
use calltape_format::value::Value;
use calltape_query::json::CallJson;
use calltape_query::render::{self, CallText, Detail, Renderer, plural};
use calltape_query::{Call, Children, Item, Origin, Outcome, Reader, span};
use serde::Serialize;

use crate::Finish;
use crate::input::{Id, TapeArguments, Tapes};
use crate::output::{BOLD, DIM, EVENT, Output};
use crate::rows::crossing;

/// Of a longer list of ancestors, the first and last half of this many are printed.
const MAX_ANCESTORS: usize = 200;
const MAX_MARKS: usize = 50;

/// Show one call in full, with its ancestors and the stack that its recording started from
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  calltape show run.tape 1.7
  calltape show run.tape 1.7 --json | jq .args")]
pub struct Show {
    #[command(flatten)]
    tape: TapeArguments,

    /// The call, such as 1.7; among several tapes, such as worker-2:1.7
    #[arg(value_name = "ID")]
    id: Id,
}

#[derive(Serialize)]
struct ShowJson<'a> {
    #[serde(flatten)]
    call: CallJson<'a>,
    /// The root first.
    ancestors: Vec<CallJson<'a>>,
    /// The start method's callers, the nearest first.
    started_from: Vec<String>,
}

impl Show {
    pub fn run(self, out: &mut Output) -> Result<Finish> {
        let mut tapes = Tapes::at(&self.tape.path)?;
        tapes.narrow_to(&self.id)?;
        let reader = tapes.open().next().expect("one tape opens or fails")?;
        let call = match tapes.find_call(&reader, self.id.call)? {
            Ok(found) => found,
            Err(missing) => return Ok(Finish::NothingFound(missing)),
        };
        let ancestors = reader.ancestors(&call)?;
        let (parent, origin) =
            (ancestors.last().map(|it| it.id), ancestors.first().unwrap_or(&call).recording.origin(&reader)?);
        if self.tape.json {
            let parents = std::iter::once(None).chain(ancestors.iter().map(|ancestor| Some(ancestor.id)));
            let to_json = |(ancestor, parent)| CallJson::without_events(&reader, ancestor, parent);
            out.json(&ShowJson {
                call: CallJson::of(&reader, &call, parent)?,
                ancestors: ancestors.iter().zip(parents).map(to_json).collect::<Result<_, _>>()?,
                started_from: origin.stack.iter().flat_map(|stack| &stack.frames).map(Frame::to_string).collect(),
            })?;
        } else {
            print_call(out, &reader, &call, parent)?;
            print_marks(out, &reader, &call)?;
            print_ancestors(out, &reader, &ancestors)?;
            print_stack(out, &origin)?;
        }
        Ok(Finish::Done)
    }
}

fn print_call(out: &mut Output, reader: &Reader, call: &Call, parent: Option<CallId>) -> Result<()> {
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
    let thread = reader.thread_of(call)?;
    out.field("Thread", format_args!("{thread} (id {})", thread.id))?;
    if let Some((crossing, parent)) = crossing(reader, call, parent)?.zip(parent) {
        out.field("Handed off", format_args!("by {}: {crossing}", reader.id(parent)))?;
    }
    if !reader.definitions().process.untimed {
        let start = call.recording.unix_ns(call.start_ns);
        out.field("Started", super::local_time(start, "%Y-%m-%d %H:%M:%S%.6f %Z"))?;
        out.field("Duration", render::duration(call.duration_ns))?;
    }
    out.field("Calls", plural(call.calls - 1, "call") + " under it")?;
    writeln!(out)?;

    let full = |value: &Value| format!("{}  ({})", renderer.text(value, Detail::Full), renderer.type_name(value));
    let (receiver, arguments) = call.inputs(reader.definitions());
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
    Ok(())
}

fn print_marks(out: &mut Output, reader: &Reader, call: &Call) -> Result<()> {
    let mut marks = 0;
    for item in Children::of(reader, call) {
        if let Item::Mark(mark) = item? {
            if marks == MAX_MARKS {
                return Ok(
                    out.field("", format_args!("… more: calltape tree --call {} --depth 1", reader.id(call.id)))?
                );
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

fn print_ancestors(out: &mut Output, reader: &Reader, ancestors: &[Call]) -> Result<()> {
    let Some(width) = ancestors.iter().map(|it| reader.id(it.id).chars().count()).max() else { return Ok(()) };
    out.styled(BOLD, "\nAncestors, from the root\n")?;
    let skipped = MAX_ANCESTORS / 2..ancestors.len().saturating_sub(MAX_ANCESTORS / 2);
    for (index, ancestor) in ancestors.iter().enumerate() {
        if !skipped.contains(&index) {
            out.styled(DIM, format_args!("{:<width$}  ", reader.id(ancestor.id)))?;
            let crossing = crossing(reader, ancestor, index.checked_sub(1).map(|above| ancestors[above].id))?;
            crossing.into_iter().try_for_each(|text| out.styled(EVENT, format_args!("[{text}] ")))?;
            writeln!(out, "{}", CallText::of(ancestor, reader.definitions()))?;
        } else if index == skipped.start {
            out.hint(format_args!("… {}; --json has them all", plural(skipped.len() as u64, "more ancestor")))?;
        }
    }
    Ok(())
}

fn print_stack(out: &mut Output, origin: &Origin<'_>) -> Result<()> {
    let Some(stack) = origin.stack.filter(|stack| !stack.frames.is_empty()) else { return Ok(()) };
    out.styled(BOLD, "\nThe recording started from\n")?;
    stack.frames.iter().try_for_each(|frame| writeln!(out, "  at {}", render::printable(&frame.to_string())))?;
    if stack.truncated {
        writeln!(out, "  …")?;
    }
    Ok(())
}
