//! Tells the handlers that a compiler writes for try-with-resources from the `catch` that takes the exception after them.

use std::io;
use std::rc::Rc;

use calltape_format::event::Kind;

use super::Place;
use crate::tree::definitions::method;
use crate::tree::events::exception_key;
use crate::{Reader, Recording};

/// Closing may fail, and that be caught and suppressed.
const MAX_EVENTS: usize = 6;

/// Whether all that follows a catch in its call is closing, until the same exception is caught there again.
pub(crate) fn only_closes(reader: &Reader, recording: &Rc<Recording>, catch: &Place) -> io::Result<bool> {
    let key = |place: &Place| place.at().values().next().as_ref().map(exception_key);
    let closes = |name: &str| matches!(name, "close" | "closeFinally" | "$closeResource");
    let mut number = catch.number(recording);
    for _ in 0..MAX_EVENTS {
        let Some(next) = reader.after_steps(recording, number + 1)? else { break };
        number = match next.event().code.kind() {
            Kind::Catch if key(&next) == key(catch) => return Ok(true),
            Kind::Catch => next.number(recording),
            Kind::Enter if closes(&method(reader.definitions(), next.event().subject).name) => {
                let depth = next.depth();
                reader.call_at(recording, next, depth)?.end.position(recording).1
            }
            _ => break,
        };
    }
    Ok(false)
}
