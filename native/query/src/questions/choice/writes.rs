//! Writes to a field, named as [`crate::questions::writes::writes`] takes it.

use std::io;

use calltape_options::MemberPattern;
use serde::Serialize;

use super::{Choice, Moment, Tally};
use crate::questions::episodes::Write;
use crate::questions::writes::watch_writes;
use crate::render::Renderer;
use crate::render::json::ValueJson;
use crate::tree::selection::Scope;
use crate::{Filter, Mark, Reader};

#[derive(Serialize)]
pub struct ChosenWrite<'a> {
    /// Of the call that made it.
    id: String,
    #[serde(flatten)]
    pub write: Write,
    recorded: ValueJson<'a>,
    moment: Moment,
}

/// Visits those under the choice's top, in no set order.
pub fn writes(
    reader: &Reader,
    choice: &Choice,
    field: &MemberPattern,
    mut visit: impl FnMut(ChosenWrite<'_>) -> io::Result<()>,
) -> io::Result<Tally> {
    let tally = choice.each(reader, |_, _| Ok(()))?;
    let scope = Scope::new(reader, &Filter { call: choice.top, ..Filter::default() })?;
    let (mut count, mut visited) = (0, Ok(()));
    let gaps = watch_writes(reader, &scope, field, |track, at| {
        let Some(mark) = Mark::at(at).filter(|_| track.is_in_scope(&scope) && visited.is_ok()) else { return };
        let (Mark::Write { value, .. }, Some(write)) = (&mark, Write::of(&mark, reader)) else { return };
        let moment = Moment { ns: at.event.time_ns, recording: track.recording.0, events: track.events() - 1 };
        let recorded = ValueJson::of(value, Renderer(reader.definitions()));
        count += 1;
        visited = visit(ChosenWrite { id: reader.id(track.id()), write, recorded, moment });
    })?;
    visited.map(|()| tally.of_deeds(count, gaps))
}
