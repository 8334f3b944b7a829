//! The questions of the tree and the selected call.

use anyhow::Result;
use calltape_format::CallId;
use calltape_query::Filter;
use calltape_query::browse::{self, Anchor, Detail, Execution, Goal, PageRequest, Path, Row};
use calltape_query::questions::cause::has_failed;
use calltape_query::questions::explain::Explanation;
use calltape_query::questions::screen::{Lens, Shaping};
use calltape_query::tapes::TapeCallId;
use serde::Serialize;
use ts_rs::TS;

use super::Source;
use super::context::{Context, json};
use super::parameters::Parameters;
use super::refusals::bad_request;

const FOLDED_ROWS: usize = 1000;
const OUTLINE_ROWS: usize = 80;
/// They fit a laptop's screen, between the failure's heading and the selected call.
const FAILURE_ROWS: usize = 16;
const COMPARED_CHARACTERS: usize = 110;

#[derive(Serialize, TS)]
pub struct CheckedSource {
    #[serde(flatten)]
    source: Source,
    /// Why its lines may not be those that ran.
    doubt: Option<String>,
    /// What of it could not be decoded.
    flaw: Option<String>,
}

pub fn path(context: &Context, parameters: &Parameters) -> Result<Vec<u8>> {
    let (reader, call) = parameters.call(context, "call")?;
    let mut path = Path::of(&reader, &call)?;
    path.sent_by =
        context.shared.tapes.sender_of(parameters.place(context, "call")?.0, reader.root_of(call.id.recording)?);
    json(&path)
}

pub fn row(context: &Context, parameters: &Parameters) -> Result<Vec<u8>> {
    let (reader, call) = parameters.call(context, "call")?;
    json(&Row::of(&reader, &call, None)?)
}

/// With `top`, of the top level of the tree that has the call.
pub fn page(context: &Context, parameters: &Parameters) -> Result<Vec<u8>> {
    let (tape, id) = parameters.place(context, "call")?;
    let reader = context.reader(tape)?;
    let parent =
        if parameters.has("top") { CallId { recording: reader.root_of(id.recording)?, number: 0 } } else { id };
    let (from, until) = (parameters.optional("from")?.unwrap_or_default(), parameters.optional("until")?);
    let anchor = match (parameters.optional::<TapeCallId>("toward")?, parameters.optional::<TapeCallId>("around")?) {
        (Some(id), _) => Anchor::Toward(id.call),
        (_, Some(id)) => Anchor::Around(id.call),
        _ if parameters.has("last") => Anchor::End(from, until),
        _ => Anchor::Start(from, until),
    };
    json(&browse::page(&reader, parent, &PageRequest { anchor, hidden: parameters.optional("hide")? })?)
}

pub fn folded(context: &Context, parameters: &Parameters) -> Result<Vec<u8>> {
    let (reader, call) = parameters.call(context, "call")?;
    let shaping = Shaping { lens: parameters.choice("lens")?, hidden: parameters.optional("hide")? };
    let rows = match shaping.lens {
        Lens::Outline => OUTLINE_ROWS,
        Lens::Failure if has_failed(&reader, &call) => FAILURE_ROWS,
        _ => FOLDED_ROWS,
    };
    json(&browse::folded(&reader, &call, &Filter::default(), &shaping, rows)?)
}

/// Nothing if the call has not failed.
pub fn explain(context: &Context, parameters: &Parameters) -> Result<Vec<u8>> {
    let (reader, call) = parameters.call(context, "call")?;
    json(&has_failed(&reader, &call).then(|| Explanation::of(&reader, &call, COMPARED_CHARACTERS)).transpose()?)
}

pub fn trail(context: &Context, parameters: &Parameters) -> Result<Vec<u8>> {
    let (reader, call) = parameters.call(context, "call")?;
    let goal = match parameters.required::<String>("to")?.as_str() {
        "heaviest" => Goal::Heaviest(parameters.choice("weight")?),
        "failure" => Goal::Failure,
        other => return Err(bad_request(format!("there is no trail to {other}"))),
    };
    json(&browse::trail(&reader, call, goal)?.map(|found| reader.id(found)))
}

pub fn throws(context: &Context, parameters: &Parameters) -> Result<Vec<u8>> {
    let (reader, call) = parameters.call(context, "call")?;
    let keys = parameters.parsed("keys", |keys| keys.split(',').map(str::parse).collect())?;
    json(&browse::throws(&reader, call, keys)?)
}

pub fn execution(context: &Context, parameters: &Parameters) -> Result<Vec<u8>> {
    let (reader, call) = parameters.call(context, "call")?;
    json(&Execution::of(&reader, &call)?)
}

pub fn call(context: &Context, parameters: &Parameters) -> Result<Vec<u8>> {
    let (reader, call) = parameters.call(context, "call")?;
    json(&Detail::of(&reader, &call)?)
}

/// It takes a call and no path, so only the source of a recorded class can be asked for.
pub fn source(context: &Context, parameters: &Parameters) -> Result<Vec<u8>> {
    let (reader, call) = parameters.call(context, "call")?;
    let (method, process) = (call.method(reader.definitions()), &reader.definitions().process);
    let source = context.shared.sources.of(method, process, parameters.optional("line")?.unwrap_or(method.line))?;
    let doubt = method.flow().filter(|_| !source.decompiled).and_then(|flow| source.doubt(&flow, process));
    json(&CheckedSource { flaw: source.flaw(), source, doubt })
}
