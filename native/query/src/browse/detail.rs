//! All about one call, and where it lies.

use std::io;

use calltape_format::definition::Frame;
use serde::Serialize;
use ts_rs::TS;

use super::test_method::test_method;
use super::throws::traced_line;
use super::{CallRow, Execution, chunks_of, first_call};
use crate::questions::activity::stalls;
use crate::render::json::CallJson;
use crate::text::timestamp;
use crate::{Call, Reader, lock_waits_text};

/// Finding a call's writes and catches steps over all its callees.
const MAX_CHUNKS_FOR_EVENTS: usize = 24;
const MAX_LINKS_FOR_EVENTS: usize = 10_000;
const MAX_ANCESTORS: usize = 200;

#[derive(Serialize, TS)]
pub struct Detail<'a> {
    row: CallRow,
    call: CallJson<'a>,
    /// False if its writes and catches are left to the tree.
    has_all_events: bool,
    /// It may have an [`Execution`].
    pub may_run_sql: bool,
    /// If it stands for a test: the own call whose source is shown for it.
    test_method: Option<String>,
    source_file: &'a str,
    /// Its method's first.
    line: u32,
    /// The one that its exception's stack trace has for it.
    traced_line: Option<u32>,
    started: String,
    /// The nearest few, the outermost first.
    ancestors: Vec<CallRow>,
    further_ancestors: usize,
    started_from: Vec<String>,
    /// By the JVM: GC pauses, locks, I/O.
    held_up: Vec<String>,
}

#[derive(Serialize, TS)]
pub struct Path {
    /// The first call of the tree that it lies in: the root, unless that is lost.
    top: String,
    /// Its ancestors, the outermost first, and itself.
    ids: Vec<String>,
    /// The call on another tape whose request that tree served. One reader cannot tell.
    pub sent_by: Option<String>,
}

impl<'a> Detail<'a> {
    pub fn of(reader: &'a Reader, call: &Call) -> io::Result<Self> {
        let (ancestors, mut detail) = (reader.ancestors(call)?, Self::bare(reader, call)?);
        detail.further_ancestors = ancestors.len().saturating_sub(MAX_ANCESTORS);
        let nearest = ancestors[detail.further_ancestors..].iter();
        detail.ancestors = nearest.map(|ancestor| CallRow::of(reader, ancestor, None)).collect::<io::Result<_>>()?;
        let stack = reader.origin(&ancestors.first().unwrap_or(call).recording)?.stack;
        detail.started_from = stack.iter().flat_map(|stack| &stack.frames).map(Frame::to_string).collect();
        detail.held_up = stalls(reader, call)?.iter().map(ToString::to_string).collect();
        if chunks_of(call) <= MAX_CHUNKS_FOR_EVENTS && call.slots.len() <= MAX_LINKS_FOR_EVENTS {
            (detail.call, detail.has_all_events) = (CallJson::of(reader, call, None)?, true);
            detail.traced_line = traced_line(reader, call)?;
        }
        detail.test_method = test_method(reader, call)?.map(|id| reader.id(id));
        Ok(detail)
    }

    /// Without its events and ancestors, which the rows around it tell.
    pub fn bare(reader: &'a Reader, call: &Call) -> io::Result<Self> {
        let method = call.method(reader.definitions());
        Ok(Detail {
            row: CallRow::of(reader, call, None)?,
            call: CallJson::without_events(reader, call, None)?,
            has_all_events: false,
            may_run_sql: Execution::may_be(reader, call),
            test_method: None,
            source_file: &method.source_file,
            line: method.line,
            traced_line: None,
            started: timestamp(call.recording.unix_ns(call.start_ns)).to_string(),
            ancestors: Vec::new(),
            further_ancestors: 0,
            started_from: Vec::new(),
            held_up: lock_waits_text(&reader.lock_waits_within(call)?).into_iter().collect(),
        })
    }
}

impl Path {
    pub fn of(reader: &Reader, call: &Call) -> io::Result<Self> {
        let top = first_call(reader, &reader.known_recording(reader.root_of(call.id.recording)?)?)?;
        let ids = reader.ancestors(call)?.iter().chain([call]).map(|call| reader.id(call.id)).collect();
        Ok(Path { top: reader.id(top.map_or(call.id, |top| top.id)), ids, sent_by: None })
    }
}
