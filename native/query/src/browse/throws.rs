//! Where the exception of a call began and ended, and on which line it left that call.

use std::io;

use calltape_format::CallId;
use calltape_format::value::Value;

use crate::questions::exceptions::{Exception, Throws};
use crate::questions::throwers::{keys_of, straight_down_from};
use crate::render::Renderer;
use crate::tree::events::exception_key;
use crate::{Call, Item, Mark, Outcome, Reader, Walk};

/// Of the exception whose `keys` a catch row of the call has, or else of the call's own, or else of the first under it.
pub fn throws(reader: &Reader, call: Call, keys: Option<Vec<u64>>) -> io::Result<Option<Throws>> {
    let sighting = match keys {
        Some(keys) => Some((call.id, keys)),
        None => first_sighting(reader, call)?.map(|(call, exception)| (call, keys_of(&exception))),
    };
    sighting.map_or(Ok(None), |(call, keys)| Throws::of(reader, call, &keys))
}

fn first_sighting(reader: &Reader, top: Call) -> io::Result<Option<(CallId, Value)>> {
    for row in Walk::under(reader, top, usize::MAX)? {
        let row = row?;
        match row.item {
            Item::Call(call) => {
                if let Outcome::Threw(exception) = call.outcome() {
                    return Ok(Some((call.id, exception)));
                }
            }
            Item::Mark(Mark::Catch { exception, .. }) => return Ok(row.parent.map(|call| (call, exception))),
            Item::Mark(_) => {}
        }
    }
    Ok(None)
}

/// For a call without lines: the one that its exception's stack trace has for it.
pub(super) fn traced_line(reader: &Reader, call: &Call) -> io::Result<Option<u32>> {
    let Outcome::Threw(exception) = call.outcome() else { return Ok(None) };
    let Exception { thrown_at, called_from, .. } = Exception::of(&exception, Renderer(reader.definitions()));
    let name_of = |call: &Call| {
        let method = call.method(reader.definitions());
        format!("{}.{}(", method.class, method.name)
    };
    let name = name_of(call);
    let Some(frame) = [thrown_at, called_from].into_iter().flatten().find(|frame| frame.starts_with(&name)) else {
        return Ok(None);
    };
    let is_alike =
        |(it, thrown): &(Call, Value)| name_of(it) == name && exception_key(thrown) == exception_key(&exception);
    let is_of_deeper_call = straight_down_from(reader, call.clone())?.iter().skip(1).any(is_alike);
    let line = frame.trim_end_matches(')').rsplit_once(':').and_then(|(_, line)| line.parse().ok());
    Ok(line.filter(|_| !is_of_deeper_call))
}
