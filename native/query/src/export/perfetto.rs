//! Perfetto's trace format: a track for each thread and a slice for each call. The tags are those of `perfetto_trace.proto`.

use std::io::{self, Write};

use prost::Message;
use rustc_hash::FxHashMap;

use super::{Exporter, each_call};
use crate::render::{CallText, method_name};
use crate::{Filter, Reader, span};

const SLICE_BEGIN: u32 = 1;
const SLICE_END: u32 = 2;
const STATE_CLEARED: u32 = 1;
const NEEDS_STATE: u32 = 2;

/// A trace is its packets, so each can be written as a trace of one.
#[derive(Message)]
struct OnePacket {
    #[prost(message, required, tag = "1")]
    packet: Packet,
}

#[derive(Message)]
struct Packet {
    #[prost(uint64, optional, tag = "8")]
    timestamp: Option<u64>,
    #[prost(uint32, tag = "10")]
    sequence: u32,
    #[prost(message, optional, tag = "11")]
    event: Option<Event>,
    #[prost(message, optional, tag = "12")]
    interned: Option<Interned>,
    #[prost(uint32, tag = "13")]
    sequence_flags: u32,
    #[prost(message, optional, tag = "60")]
    track: Option<Track>,
}

#[derive(Message)]
struct Event {
    #[prost(message, repeated, tag = "4")]
    annotations: Vec<Annotation>,
    #[prost(uint32, tag = "9")]
    kind: u32,
    #[prost(uint64, tag = "10")]
    name_id: u64,
    #[prost(uint64, tag = "11")]
    track: u64,
    #[prost(string, tag = "23")]
    name: String,
}

#[derive(Message)]
struct Annotation {
    #[prost(string, tag = "6")]
    value: String,
    #[prost(string, tag = "10")]
    name: String,
}

#[derive(Message)]
struct Interned {
    #[prost(message, repeated, tag = "2")]
    event_names: Vec<EventName>,
}

#[derive(Message)]
struct EventName {
    #[prost(uint64, tag = "1")]
    id: u64,
    #[prost(string, tag = "2")]
    name: String,
}

#[derive(Message)]
struct Track {
    #[prost(uint64, tag = "1")]
    id: u64,
    #[prost(string, tag = "2")]
    name: String,
    #[prost(uint64, tag = "5")]
    parent: u64,
}

pub(super) struct Trace<W> {
    out: W,
    /// Each tape has a sequence of packets to itself.
    sequence: u32,
}

impl<W: Write> Trace<W> {
    pub fn new(out: W) -> Self {
        Trace { out, sequence: 0 }
    }

    fn write(&mut self, packet: Packet) -> io::Result<()> {
        self.out.write_all(&OnePacket { packet: Packet { sequence: self.sequence, ..packet } }.encode_to_vec())
    }

    /// Ends the slices at `level` and deeper.
    fn end_slices(&mut self, open: &mut Vec<(u64, u64)>, level: usize) -> io::Result<()> {
        open.drain(level.min(open.len())..).rev().try_for_each(|(track, end_ns)| {
            let event = Some(Event { kind: SLICE_END, track, ..Event::default() });
            self.write(Packet { timestamp: Some(end_ns), event, ..Packet::default() })
        })
    }
}

impl<W: Write> Exporter for Trace<W> {
    fn add(&mut self, reader: &Reader, filter: &Filter) -> io::Result<u64> {
        let (definitions, process) = (reader.definitions(), &reader.definitions().process);
        self.sequence += 1;
        let jvm = u64::from(self.sequence) << 48;
        let track =
            Some(Track { id: jvm, name: format!("{} (process {})", process.main_class, process.pid), parent: 0 });
        self.write(Packet { track, sequence_flags: STATE_CLEARED, ..Packet::default() })?;

        let (mut names, mut open, mut last_track) = (FxHashMap::default(), Vec::new(), 0);
        let calls = each_call(reader, filter, |origin, row, call| {
            self.end_slices(&mut open, row.level)?;
            let track = jvm + 1 + (origin.thread_id as u64 & ((1 << 47) - 1));
            if std::mem::replace(&mut last_track, track) != track {
                self.write(Packet {
                    track: Some(Track { id: track, name: origin.thread(), parent: jvm }),
                    ..Packet::default()
                })?;
            }
            let (method, mut interned) = (call.method(definitions), None);
            let annotations = [("id", reader.id(call.id)), ("call", CallText::of(call, definitions).to_string())];
            let annotations = annotations.map(|(name, value)| Annotation { name: name.to_owned(), value }).into();
            let mut event = Event { annotations, kind: SLICE_BEGIN, track, ..Event::default() };
            match call.span(definitions) {
                Some(span) => event.name = span::label(span),
                None => {
                    event.name_id = *names.entry(method.id).or_insert_with(|| {
                        let id = u64::from(method.id) + 1;
                        interned = Some(Interned { event_names: vec![EventName { id, name: method_name(method) }] });
                        id
                    })
                }
            }
            // Times since 1970 line up the tapes of several JVMs.
            let start_ns = call.start_ns.saturating_add_signed(process.started_unix_ns);
            open.push((track, start_ns.saturating_add(call.duration_ns)));
            self.write(Packet {
                timestamp: Some(start_ns),
                event: Some(event),
                interned,
                sequence_flags: NEEDS_STATE,
                ..Packet::default()
            })
        })?;
        self.end_slices(&mut open, 0).map(|()| calls)
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.out.flush()
    }
}
