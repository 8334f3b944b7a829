//! Which trace each recording of a tape belongs to, and which requests its calls sent.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::ops::Range;

use calltape_format::{CallId, RecordingId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Reader;
use crate::tree::links::sides;

/// What a W3C `traceparent` says.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Context {
    pub trace: u128,
    pub span: u64,
}

pub(super) struct Sent {
    pub context: Context,
    /// From the event before it to the one after it.
    pub time_ns: Range<u64>,
}

pub(super) struct Traces {
    /// Tells this JVM's ids from those of others.
    seed: u64,
    pub served: FxHashMap<RecordingId, Context>,
    pub sent: FxHashMap<CallId, Vec<Sent>>,
    /// Of the recordings that have their trace from a request.
    known: FxHashMap<RecordingId, u128>,
}

impl Context {
    fn parse(traceparent: &str) -> Option<Self> {
        let mut parts = traceparent.trim().split('-').skip(1);
        let mut hex = |digits| {
            let part = parts.next().filter(|it| it.len() == digits && it.bytes().all(|it| it.is_ascii_hexdigit()))?;
            u128::from_str_radix(part, 16).ok().filter(|&id| id != 0)
        };
        Some(Context { trace: hex(32)?, span: hex(16)? as u64 })
    }
}

impl Traces {
    pub fn of(reader: &Reader) -> io::Result<Self> {
        let (process, links) = (&reader.definitions().process, reader.links()?);
        let (served, sent, known) = Default::default();
        let mut traces =
            Traces { seed: hash((process.pid, process.started_unix_ns, &reader.name)), served, sent, known };
        let mut sides = sides(&reader.tape, &reader.on_chunk, 0)?;
        sides.sort_by_key(|side| side.time_ns);
        let sides: Vec<_> =
            sides.iter().filter_map(|it| Some((it, Context::parse(&it.request.traceparent)?))).collect();
        traces
            .served
            .extend(sides.iter().filter(|it| it.0.request.is_served).map(|(it, context)| (it.recording(), *context)));
        traces.known.extend(traces.served.iter().map(|(recording, context)| (*recording, context.trace)));

        let (is_under_served, mut taken) =
            (links.mark_downwards(|it| traces.served.contains_key(&it)), FxHashSet::default());
        for (side, context) in sides.iter().filter(|it| !it.0.request.is_served) {
            let (recording, position) = (side.recording(), side.request.events.max(1));
            if !links.of(recording).is_some_and(|link| is_under_served[link.slot as usize]) {
                traces.known.entry(first_of_request(reader, links.root_of(recording))).or_insert(context.trace);
            }
            let Some(call) = reader.calls_open_at((recording, position), 1)?.pop() else { continue };
            let next = reader.after_steps(&*reader.known_recording(recording)?, position)?;
            // A header that is sent again, or passed on as it came, names a span that exists already.
            let is_new = taken.insert(*context) && traces.served.get(&links.root_of(recording)) != Some(context);
            let span = if is_new { context.span } else { traces.id((recording, position, "request")) };
            let time_ns = side.time_ns..next.map_or(side.time_ns, |next| next.event().time_ns);
            traces.sent.entry(call.id).or_default().push(Sent { context: Context { span, ..*context }, time_ns });
        }
        if !traces.known.is_empty() {
            for &trunk in reader.definitions().served.keys() {
                if let Some(trace) = traces.known.get(&first_of_request(reader, trunk)).copied() {
                    traces.known.entry(trunk).or_insert(trace);
                }
            }
            for link in links.all() {
                if let Some(trace) = traces.known.get(&link.parent).copied() {
                    traces.known.entry(link.recording).or_insert(trace);
                }
            }
        }
        Ok(traces)
    }

    /// `root` is the recording that it hangs under.
    pub fn trace_of(&self, reader: &Reader, recording: RecordingId, root: RecordingId) -> u128 {
        let root = first_of_request(reader, root);
        let drawn = || u128::from(self.id((root, "trace"))) << 64 | u128::from(self.id(root));
        self.known.get(&recording).copied().unwrap_or_else(drawn)
    }

    /// Never zero, and the same in each export.
    pub fn id(&self, of: impl Hash) -> u64 {
        hash((self.seed, of)).max(1)
    }
}

/// The start methods that ran in one request share a trace.
fn first_of_request(reader: &Reader, trunk: RecordingId) -> RecordingId {
    reader.definitions().served.get(&trunk).map_or(trunk, |it| RecordingId(it.first_recording))
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
