//! A method that is called about as often as a collection of its recording has pairs of items.
//!
//! Many counts are near some square by chance. So the method must also have been given one of those items again and again.
//! The first pass only picks busy methods. A second one counts their calls in the whole recording, and reads its values.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::io;
use std::ops::RangeInclusive;

use calltape_format::chunk::Counted;
use calltape_format::value::{Object, Scalar, Shape, Size, Value};
use calltape_format::{CallId, RecordingId, Step};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::finding::{Case, FindingKind, Found};
use crate::render::{Renderer, method_name};
use crate::text::count;
use crate::tree::definitions::landmark::is_own;
use crate::tree::definitions::method;
use crate::tree::events::At;
use crate::tree::scan::{Exit, Track, Visitor, scan};
use crate::tree::selection::Scope;
use crate::{Children, Filter, Reader};

const LEAST_ITEMS: u64 = 100;
/// Of the square: for each pair once, and for each in both orders.
const SHARES: [RangeInclusive<f64>; 2] = [0.45..=0.51, 0.9..=1.1];
const LEAST_CALLS: u64 = LEAST_ITEMS * LEAST_ITEMS * 4 / 10;
const LEAST_MEETINGS: u32 = 10;
/// Bounds on memory: of recordings, and in each of methods, collections, and calls of a method that are looked at.
const MAX_RECORDINGS: usize = 500;
const MAX_METHODS: usize = 32;
const MAX_COLLECTIONS: usize = 64;
const MAX_SAMPLES: u32 = 2000;

type Counts = FxHashMap<u32, u64>;

pub(super) struct Squares<'a> {
    reader: &'a Reader,
    scope: &'a Scope,
    /// By root, for those that are not being played.
    paused: FxHashMap<RecordingId, Counts>,
    playing: Counts,
    has_ended: bool,
    busy: FxHashMap<RecordingId, Evidence>,
}

#[derive(Default)]
struct Evidence {
    methods: FxHashMap<u32, Busy>,
    /// By type and identity: the largest that each was seen to be.
    collections: FxHashMap<(u32, u32), Collection>,
}

#[derive(Default)]
struct Busy {
    calls: u64,
    samples: u32,
    /// How often it was given each value.
    inputs: FxHashMap<u64, u32>,
}

struct Collection {
    name: String,
    size: u64,
    /// Itself, and those of its items that were recorded.
    keys: FxHashSet<u64>,
}

impl<'a> Squares<'a> {
    pub fn new(reader: &'a Reader, scope: &'a Scope) -> Self {
        let (paused, playing, busy) = Default::default();
        Squares { reader, scope, paused, playing, has_ended: false, busy }
    }

    fn keep_if_busy(&mut self, root: RecordingId, counts: Counts) {
        let mut busy: Vec<_> = counts.into_iter().filter(|&(_, calls)| calls >= LEAST_CALLS).collect();
        busy.sort_by_key(|&(id, calls)| (!is_own(method(self.reader.definitions(), id)), Reverse(calls), id));
        if !busy.is_empty() && self.busy.len() < MAX_RECORDINGS {
            let methods = busy.into_iter().take(MAX_METHODS).map(|(id, _)| (id, Busy::default()));
            self.busy.entry(root).or_default().methods.extend(methods);
        }
    }

    pub fn finish(mut self, found: &mut Found) -> io::Result<()> {
        std::mem::take(&mut self.paused).into_iter().for_each(|(root, counts)| self.keep_if_busy(root, counts));
        if self.busy.is_empty() {
            return Ok(());
        }
        let roots: BTreeSet<_> = self.busy.keys().map(|&recording| CallId { recording, number: 1 }).collect();
        let scope = &Scope::new(self.reader, &Filter { labelled: Some(roots.clone()), ..Filter::default() })?;
        let mut witness = Witness { reader: self.reader, scope, busy: self.busy, root: RecordingId(0) };
        scan(self.reader, scope, Some(&|value| [large_ones_in(value).next().is_some(), false, false]), &mut witness)?;
        for root in roots {
            let first = self
                .reader
                .known_recording(root.recording)
                .and_then(|it| Children::top_level(self.reader, &it).next_call())?;
            first
                .and_then(|call| witness.busy[&root.recording].verdict(call.id, self.reader))
                .into_iter()
                .for_each(|case| found.add(case));
        }
        Ok(())
    }
}

impl Visitor for Squares<'_> {
    #[inline]
    fn enter(&mut self, track: &mut Track, at: At<'_>) {
        if track.top().is_within_named {
            *self.playing.entry(at.event.subject).or_default() += 1;
        }
    }

    #[inline]
    fn exit(&mut self, track: &mut Track, _: &Exit<'_>) {
        self.has_ended = track.frames.len() == 1;
    }

    fn counted(&mut self, track: &mut Track, at: At<'_>, of: Counted) {
        for (id, calls) in at.counts().filter(|_| of == Counted::Calls && track.is_in_scope(self.scope)) {
            let count = self.playing.entry(id).or_default();
            *count = count.saturating_add(calls);
        }
    }

    fn resume(&mut self, track: &Track) {
        let root = self.scope.links.root_of(track.recording);
        (self.playing, self.has_ended) = (self.paused.remove(&root).unwrap_or_default(), false);
    }

    /// What a branch adds after its root has ended is counted apart.
    fn pause(&mut self, track: &Track) {
        let (root, counts) = (self.scope.links.root_of(track.recording), std::mem::take(&mut self.playing));
        if self.has_ended && root == track.recording || self.paused.len() >= MAX_RECORDINGS {
            self.keep_if_busy(root, counts);
        } else if !counts.is_empty() {
            self.paused.insert(root, counts);
        }
    }
}

struct Witness<'a> {
    reader: &'a Reader,
    scope: &'a Scope,
    busy: FxHashMap<RecordingId, Evidence>,
    root: RecordingId,
}

impl Witness<'_> {
    fn count(&mut self, method: u32, calls: u64) -> Option<&mut Busy> {
        let busy = self.busy.get_mut(&self.root)?.methods.get_mut(&method)?;
        busy.calls = busy.calls.saturating_add(calls);
        Some(busy)
    }

    fn see_collections(&mut self, at: At<'_>) {
        let Some(Evidence { collections, .. }) = self.busy.get_mut(&self.root).filter(|_| at.passed != 0) else {
            return;
        };
        for value in at.values() {
            for (object, size) in large_ones_in(&value) {
                let key = (object.reference.type_id.0, object.reference.identity);
                if collections.get(&key).map_or(collections.len() < MAX_COLLECTIONS, |known| known.size < size) {
                    let itself = Value::Scalar(Scalar::Reference(object.reference));
                    let keys = object.parts.iter().chain([&itself]).filter_map(key_of).collect();
                    collections.insert(
                        key,
                        Collection { name: Renderer(self.reader.definitions()).name(&itself), size, keys },
                    );
                }
            }
        }
    }
}

impl Visitor for Witness<'_> {
    fn resume(&mut self, track: &Track) {
        self.root = self.scope.links.root_of(track.recording);
    }

    fn enter(&mut self, _: &mut Track, at: At<'_>) {
        self.see_collections(at);
        if let Some(busy) = self.count(at.event.subject, 1).filter(|busy| busy.samples < MAX_SAMPLES) {
            busy.samples += 1;
            at.values().filter_map(|value| key_of(&value)).for_each(|key| *busy.inputs.entry(key).or_default() += 1);
        }
    }

    fn exit(&mut self, _: &mut Track, exit: &Exit<'_>) {
        exit.at.into_iter().for_each(|at| self.see_collections(at));
    }

    fn counted(&mut self, _: &mut Track, at: At<'_>, of: Counted) {
        for (id, calls) in at.counts().filter(|_| of == Counted::Calls) {
            self.count(id, calls);
        }
    }

    fn step(&mut self, _: &mut Track, at: At<'_>, _: Step) {
        self.see_collections(at);
    }
}

impl Evidence {
    fn verdict(&self, root: CallId, reader: &Reader) -> Option<Case> {
        let definitions = reader.definitions();
        let pairs = self.methods.iter().flat_map(|busy| self.collections.values().map(move |it| (busy, it)));
        let fits = |((_, busy), collection): &((_, &Busy), &Collection)| {
            SHARES.iter().any(|it| it.contains(&(busy.calls as f64 / (collection.size as f64).powi(2))))
                && collection.keys.iter().any(|key| busy.inputs.get(key).is_some_and(|&times| times >= LEAST_MEETINGS))
        };
        let ((&id, Busy { calls, .. }), Collection { name, size, .. }) =
            pairs.filter(fits).max_by_key(|((id, busy), it)| {
                (is_own(method(definitions, **id)), busy.calls, Reverse(**id), it.size, &it.name)
            })?;
        let subject = method_name(method(definitions, id), definitions);
        let share = if calls * 4 < size * size * 3 { "half " } else { "" };
        let text = format!(
            "{} calls of {subject}, about {share}the square of the {} items of {name}",
            count(*calls),
            count(*size)
        );
        Some(Case { kind: FindingKind::Quadratic, subject, text, calls: vec![root], period_ns: None, size: *calls })
    }
}

/// The value itself and its fields, if they are large collections. A buffer of bytes or characters is none.
fn large_ones_in(value: &Value) -> impl Iterator<Item = (&Object, u64)> {
    let fields = match value {
        Value::Object(object) if object.shape == Shape::FIELDS => &object.parts[..],
        _ => &[],
    };
    std::iter::once(value).chain(fields).filter_map(|value| match value {
        Value::Object(
            object @ Object {
                shape: Shape::ITEMS | Shape::ENTRIES,
                size: Size::Exactly(size @ LEAST_ITEMS..),
                parts,
                ..
            },
        ) if parts.len() > 1 => Some((object, *size)),
        _ => None,
    })
}

/// Nothing for a value that many calls are given by chance.
fn key_of(value: &Value) -> Option<u64> {
    match value {
        _ if value.reference().is_some_and(|it| it.identity != 0) => {
            value.reference().map(|it| FxBuildHasher.hash_one((it.type_id, it.identity)))
        }
        Value::Object(object) if object.shape == Shape::BOXED => key_of(object.parts.first()?),
        Value::Text(text) if text.length > 0 => Some(FxBuildHasher.hash_one(&text.units)),
        Value::Scalar(Scalar::Int(number)) => Some(*number as u64).filter(|&it| it > 1),
        Value::Scalar(Scalar::Long(number)) => Some(*number as u64).filter(|&it| it > 1),
        _ => None,
    }
}
