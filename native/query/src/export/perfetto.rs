//! Perfetto's trace format: a track for each thread and a slice for each call, or for each stint of a suspend
//! function. The tags are those of `perfetto_trace.proto`.

use std::io::{self, Write};

use calltape_format::CallId;
use prost::Message;
use rustc_hash::FxHashSet;

use super::Exporter;
use super::exporter::each_row;
use crate::render::{self, CallText, Detail, method_name};
use crate::{Call, Filter, Item, Mark, Reader, Row, Suspension, Thread, span};

const SLICE_BEGIN: u32 = 1;
const SLICE_END: u32 = 2;
const INSTANT: u32 = 3;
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

#[derive(Clone, Message)]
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

#[derive(Clone, Message)]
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
}

/// A call whose subtree is being written.
struct Slice {
    call: CallId,
    level: usize,
    /// With no annotation but its id.
    begin: Event,
    /// Nothing while it is suspended.
    track: Option<u64>,
    end_ns: u64,
}

/// Writes one tape.
struct Slicer<'a, W> {
    trace: &'a mut Trace<W>,
    reader: &'a Reader,
    jvm: u64,
    last_track: u64,
    named_methods: FxHashSet<u32>,
    open: Vec<Slice>,
}

impl<W: Write> Slicer<'_, W> {
    fn write(&mut self, time_ns: u64, event: Event, interned: Option<Interned>) -> io::Result<()> {
        // Times since 1970 line up the tapes of several JVMs.
        let timestamp = Some(time_ns.saturating_add_signed(self.reader.definitions().process.started_unix_ns));
        let sequence_flags = if event.kind == SLICE_END { 0 } else { NEEDS_STATE };
        self.trace.write(Packet { timestamp, event: Some(event), interned, sequence_flags, ..Packet::default() })
    }

    fn track_of(&mut self, thread: &Thread) -> io::Result<u64> {
        let id = self.jvm + 1 + (thread.id as u64 & ((1 << 47) - 1));
        if std::mem::replace(&mut self.last_track, id) != id {
            let track = Some(Track { id, name: thread.to_string(), parent: self.jvm });
            self.trace.write(Packet { track, ..Packet::default() })?;
        }
        Ok(id)
    }

    fn end(&mut self, track: Option<u64>, time_ns: u64) -> io::Result<()> {
        track.map_or(Ok(()), |track| self.write(time_ns, Event { kind: SLICE_END, track, ..Event::default() }, None))
    }

    /// Ends the slices at `level` and deeper.
    fn end_slices(&mut self, level: usize) -> io::Result<()> {
        while let Some(slice) = self.open.pop_if(|slice| slice.level >= level) {
            self.end(slice.track, slice.end_ns)?;
        }
        Ok(())
    }

    fn add(&mut self, row: &Row) -> io::Result<()> {
        self.end_slices(row.level)?;
        match &row.item {
            Item::Call(call) => self.begin(call, row),
            Item::Mark(Mark::Suspended(suspension)) => self.suspend(suspension),
            Item::Mark(mark @ Mark::Custom(event)) => {
                self.note(mark, event.name(self.reader.definitions()), event.end_ns)
            }
            Item::Mark(mark @ Mark::Counted(counts)) => self.note(mark, "only counted", counts.end_ns),
            Item::Mark(_) => Ok(()),
        }
    }

    fn begin(&mut self, call: &Call, row: &Row) -> io::Result<()> {
        let (reader, definitions) = (self.reader, self.reader.definitions());
        let (method, track) = (call.method(definitions), self.track_of(&*reader.thread_of(call)?)?);
        let annotations = vec![Annotation::new("id", reader.id(call.id))];
        let (mut begin, mut interned) = (Event { annotations, kind: SLICE_BEGIN, track, ..Event::default() }, None);
        match call.span(definitions) {
            Some(span) => begin.name = span::label(span),
            None => {
                begin.name_id = u64::from(method.id) + 1;
                let name = || Interned {
                    event_names: vec![EventName { id: begin.name_id, name: method_name(method, definitions) }],
                };
                interned = self.named_methods.insert(method.id).then(name);
            }
        }
        let mut event = begin.clone();
        event.annotations.push(Annotation::new("call", CallText::of(call, definitions).to_string()));
        let parent = row.parent.filter(|parent| parent.recording != call.id.recording);
        event.annotations.extend(parent.map(|parent| Annotation::new("parent", reader.id(parent))));
        let end_ns = call.start_ns.saturating_add(call.duration_ns);
        self.open.push(Slice { call: call.id, level: row.level, begin, track: Some(track), end_ns });
        self.write(call.start_ns, event, interned)
    }

    /// All the open calls of a coroutine leave their thread together, and go on together.
    fn suspend(&mut self, suspension: &Suspension) -> io::Result<()> {
        let coroutine = self.open.last().map(|slice| slice.call.recording);
        let first = self.open.iter().rposition(|slice| Some(slice.call.recording) != coroutine).map_or(0, |it| it + 1);
        for index in (first..self.open.len()).rev() {
            let track = self.open[index].track.take();
            self.end(track, suspension.start_ns)?;
        }
        let Some((time_ns, thread)) = &suspension.resumed else { return Ok(()) };
        let track = self.track_of(thread)?;
        (first..self.open.len()).try_for_each(|index| {
            self.open[index].track = Some(track);
            self.write(*time_ns, Event { track, ..self.open[index].begin.clone() }, None)
        })
    }

    fn note(&mut self, mark: &Mark, name: &str, time_ns: u64) -> io::Result<()> {
        let (definitions, track) = (self.reader.definitions(), self.open.last().and_then(|slice| slice.track));
        let annotations = vec![Annotation::new("event", render::mark(mark, definitions, Detail::Brief))];
        let (name, track) = (name.to_owned(), track.unwrap_or(self.jvm));
        self.write(time_ns, Event { annotations, kind: INSTANT, name_id: 0, track, name }, None)
    }
}

impl Annotation {
    fn new(name: &str, value: String) -> Self {
        Annotation { name: name.to_owned(), value }
    }
}

impl<W: Write> Exporter for Trace<W> {
    fn add(&mut self, reader: &Reader, filter: &Filter) -> io::Result<u64> {
        let process = &reader.definitions().process;
        self.sequence += 1;
        let jvm = u64::from(self.sequence) << 48;
        let track =
            Some(Track { id: jvm, name: format!("{} (process {})", process.main_class, process.pid), parent: 0 });
        self.write(Packet { track, sequence_flags: STATE_CLEARED, ..Packet::default() })?;

        let (named_methods, open) = Default::default();
        let mut slicer = Slicer { trace: self, reader, jvm, last_track: 0, named_methods, open };
        let calls = each_row(reader, filter, |row| slicer.add(row))?;
        slicer.end_slices(0).map(|()| calls)
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.out.flush()
    }
}
