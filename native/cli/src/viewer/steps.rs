//! The questions about what happened inside a call.

use anyhow::Result;
use calltape_query::Answer;
use calltape_query::browse::{self, CallLines, Caller};
use calltape_query::questions::why::{self, Subject};

use super::context::{Context, json};
use super::parameters::Parameters;
use super::refusals::not_found;

pub fn lines(context: &Context, parameters: &Parameters) -> Result<Vec<u8>> {
    let (reader, call) = parameters.call(context, "call")?;
    json(&CallLines::of(&reader, &call)?)
}

pub fn caller(context: &Context, parameters: &Parameters) -> Result<Vec<u8>> {
    let (reader, call) = parameters.call(context, "call")?;
    json(&Caller::of(&reader, &call)?)
}

pub fn why(context: &Context, parameters: &Parameters) -> Result<Vec<u8>> {
    let (reader, call) = parameters.call(context, "call")?;
    let subject = Subject { name: parameters.optional("name")?, at: parameters.optional("at")?, ..Subject::default() };
    let Answer { rows, total, gaps } = why::why(&reader, &call, &subject, usize::MAX)?.map_err(not_found)?;
    json(&Answer { rows: browse::place_links(&reader, rows)?, total, gaps })
}
