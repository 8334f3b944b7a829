//! All the definitions of a tape, as a reader holds them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::mem::take;

use prost::Message;

use super::batch::Batch;
use super::code::{Method, Mock, Site, Stack, Type};
use super::note::Note;
use super::process::Process;
use super::request::Request;
use super::served::Served;
use super::span::{SetUp, Span};
use super::verdicts::Dropped;
use crate::run::Run;
use crate::{CallId, Malformed, MethodId, RecordingId, SiteId, StackId, TypeId};

/// Names a definition that events refer to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DefinitionId {
    Method(MethodId),
    Type(TypeId),
    Site(SiteId),
    Stack(StackId),
}

/// All the definitions of a tape, by id.
#[derive(Clone, Default)]
pub struct Definitions {
    pub process: Process,
    pub methods: HashMap<MethodId, Method>,
    pub types: HashMap<TypeId, Type>,
    pub sites: HashMap<SiteId, Site>,
    pub stacks: HashMap<StackId, Stack>,
    pub notes: Vec<Note>,
    pub spans: BTreeMap<CallId, Span>,
    pub requests: Vec<Request>,
    pub served: BTreeMap<RecordingId, Served>,
    pub set_ups: BTreeMap<CallId, SetUp>,
    /// By type and identity.
    pub mocks: BTreeMap<(u32, u32), Mock>,
    pub dropped: Dropped,
}

impl Definitions {
    /// Whether readers are to step over this run.
    pub fn is_dropped(&self, run: &Run) -> bool {
        self.dropped.contains(run.trunk())
    }

    pub(crate) fn merge(&mut self, encoded_batch: &[u8]) -> Result<(), Malformed> {
        let batch = Batch::decode(encoded_batch).map_err(|_| Malformed("definitions cannot be parsed"))?;
        if let Some(process) = batch.process {
            self.process = process;
        }
        self.methods.extend(batch.methods.into_iter().map(|it| (MethodId(it.id), it)));
        self.types.extend(batch.types.into_iter().map(|it| (TypeId(it.id), it)));
        self.sites.extend(batch.sites.into_iter().map(|it| (SiteId(it.id), it)));
        self.stacks.extend(batch.stacks.into_iter().map(|it| (StackId(it.id), it)));
        batch.notes.into_iter().for_each(|note| self.add_note(note));
        self.requests.extend(batch.requests);
        self.served.extend(batch.served.into_iter().map(|it| (it.trunk(), it)));
        self.spans.extend(batch.spans.into_iter().map(|it| (it.call_id(), it)));
        self.set_ups.extend(batch.set_ups.into_iter().map(|it| (it.call_id(), it)));
        self.mocks.extend(batch.mocks.into_iter().map(|it| ((it.type_id, it.identity), it)));
        batch.verdicts.iter().for_each(|verdicts| self.dropped.apply(verdicts));
        Ok(())
    }

    /// What happens again, such as a trim, comes to concern more recordings.
    pub(crate) fn add_note(&mut self, note: Note) {
        match self.notes.iter_mut().filter(|_| note.last_recording > 0).find(|known| known.text == note.text) {
            Some(known) => known.last_recording = known.last_recording.max(note.last_recording),
            None => self.notes.push(note),
        }
    }

    pub(crate) fn forget(&mut self, id: DefinitionId) {
        match id {
            DefinitionId::Method(id) => drop(self.methods.remove(&id)),
            DefinitionId::Type(id) => drop(self.types.remove(&id)),
            DefinitionId::Site(id) => drop(self.sites.remove(&id)),
            DefinitionId::Stack(id) => drop(self.stacks.remove(&id)),
        }
    }

    /// Takes out those that events refer to, in the order of their ids, which compresses best.
    pub(crate) fn take_names(&mut self) -> impl Iterator<Item = Batch> + use<> {
        fn by_id<K: Ord, V: Into<Batch>>(all: HashMap<K, V>) -> impl Iterator<Item = Batch> {
            BTreeMap::from_iter(all).into_values().map(V::into)
        }
        by_id(take(&mut self.methods))
            .chain(by_id(take(&mut self.types)))
            .chain(by_id(take(&mut self.sites)))
            .chain(by_id(take(&mut self.stacks)))
    }

    /// A note that stands twice comes once.
    pub(crate) fn into_batches(mut self) -> impl Iterator<Item = Batch> {
        let (names, mut texts) = (self.take_names(), HashSet::new());
        self.notes.retain(|note| texts.insert(note.text.clone()));
        std::iter::once(self.process.into())
            .chain(names)
            .chain(self.notes.into_iter().map(Batch::from))
            .chain(self.spans.into_values().map(Batch::from))
            .chain(self.requests.into_iter().map(Batch::from))
            .chain(self.served.into_values().map(Batch::from))
            .chain(self.set_ups.into_values().map(Batch::from))
            .chain(self.mocks.into_values().map(Batch::from))
            .chain(self.dropped.into_changes().map(Batch::from))
    }

    /// Forgets the spans, requests and set-ups of discarded recordings.
    pub(crate) fn forget_dropped(&mut self) {
        if self.dropped.is_in_force() {
            self.spans.retain(|_, span| !self.dropped.contains(span.trunk()));
            self.requests.retain(|request| !self.dropped.contains(request.trunk()));
            self.served.retain(|&trunk, _| !self.dropped.contains(trunk));
            self.set_ups.retain(|_, set_up| !self.dropped.contains(RecordingId(set_up.trunk)));
        }
    }
}
