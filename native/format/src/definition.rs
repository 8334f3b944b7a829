//! What events refer to by number, and notes on what was not recorded.
//!
//! These are Protocol Buffers messages: new fields need no new format version, and concatenated messages merge.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::mem::take;

use prost::Message;

use crate::chunk::Run;
use crate::{CallId, Dropped, Malformed, MethodId, RecordingId, SiteId, StackId, TypeId, Verdicts};

/// The body of a definitions chunk.
#[derive(Clone, PartialEq, Message)]
pub struct Batch {
    #[prost(message, optional, tag = "1")]
    pub process: Option<Process>,
    #[prost(message, repeated, tag = "2")]
    pub methods: Vec<Method>,
    #[prost(message, repeated, tag = "3")]
    pub types: Vec<Type>,
    #[prost(message, repeated, tag = "4")]
    pub sites: Vec<Site>,
    #[prost(message, repeated, tag = "5")]
    pub stacks: Vec<Stack>,
    #[prost(message, repeated, tag = "6")]
    pub notes: Vec<Note>,
    #[prost(message, repeated, tag = "7")]
    pub spans: Vec<Span>,
    #[prost(message, repeated, tag = "8")]
    pub verdicts: Vec<Verdicts>,
    #[prost(message, repeated, tag = "9")]
    pub requests: Vec<Request>,
    #[prost(message, repeated, tag = "10")]
    pub set_ups: Vec<SetUp>,
}

impl Batch {
    /// Such bytes, joined, are one batch again.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.encode_to_vec()
    }
}

/// The recorded JVM. Its command line and environment are left out: they hold secrets.
#[derive(Clone, PartialEq, Message)]
pub struct Process {
    #[prost(uint32, tag = "1")]
    pub pid: u32,
    #[prost(string, tag = "2")]
    pub main_class: String,
    #[prost(string, tag = "3")]
    pub java_version: String,
    #[prost(string, tag = "4")]
    pub agent_version: String,
    #[prost(int64, tag = "5")]
    pub started_unix_ns: i64,
    /// The options that were set, each as `NAME=VALUE`.
    #[prost(string, repeated, tag = "6")]
    pub options: Vec<String>,
    /// Event times are all zero.
    #[prost(bool, tag = "7")]
    pub untimed: bool,
    /// The entries of the class path and the module path, absolute. Sources and classes are looked for there.
    #[prost(string, repeated, tag = "8")]
    pub class_path: Vec<String>,
    /// By `calltape weave`, with no agent.
    #[prost(bool, tag = "9")]
    pub is_woven_ahead: bool,
    #[prost(bool, tag = "10")]
    pub is_native_image: bool,
    /// Calls have their receivers, and types their supertypes.
    #[prost(bool, tag = "11")]
    pub has_lineages: bool,
}

#[derive(Clone, PartialEq, Message)]
pub struct Method {
    #[prost(uint32, tag = "1")]
    pub id: u32,
    /// As `Class.getName` gives it.
    #[prost(string, tag = "2")]
    pub class: String,
    #[prost(string, tag = "3")]
    pub name: String,
    #[prost(string, tag = "4")]
    pub descriptor: String,
    #[prost(bool, tag = "5")]
    pub is_static: bool,
    /// Declared by one of the user's own classes.
    #[prost(bool, tag = "6")]
    pub own: bool,
    /// One for each parameter, empty where the class file has none.
    #[prost(string, repeated, tag = "7")]
    pub parameter_names: Vec<String>,
    /// How many leading parameters of a lambda body are values that it captured.
    #[prost(uint32, tag = "8")]
    pub captured: u32,
    #[prost(string, tag = "9")]
    pub source_file: String,
    #[prost(uint32, tag = "10")]
    pub line: u32,
    /// Kotlin's `suspend`. Its last parameter, the continuation, is not recorded.
    #[prost(bool, tag = "11")]
    pub is_suspend: bool,
    /// If `exclude-methods` leaves its calls out: its class, and that one's supertypes.
    #[prost(string, repeated, tag = "12")]
    pub excluded_as: Vec<String>,
}

impl Method {
    pub fn is_constructor(&self) -> bool {
        self.name == "<init>"
    }

    /// Whether the entry's first value is the receiver.
    pub fn enters_with_receiver(&self) -> bool {
        !self.is_static && !self.is_constructor()
    }
}

#[derive(Clone, PartialEq, Message)]
pub struct Type {
    #[prost(uint32, tag = "1")]
    pub id: u32,
    /// As `Class.getTypeName` gives it, without a hidden class's address.
    #[prost(string, tag = "2")]
    pub name: String,
    #[prost(bool, tag = "3")]
    pub own: bool,
    /// Names the parts of a value of shape `Fields`.
    #[prost(string, repeated, tag = "4")]
    pub field_names: Vec<String>,
    /// If it has recorded fields: what it extends, the nearest first, without `Object`.
    #[prost(string, repeated, tag = "5")]
    pub superclasses: Vec<String>,
    /// The class that declares each of `field_names`. Empty if it has no `superclasses`.
    #[prost(string, repeated, tag = "6")]
    pub field_classes: Vec<String>,
    /// All that it extends or implements, without `Object`: the classes, the nearest first, and then the interfaces.
    #[prost(string, repeated, tag = "7")]
    pub supertypes: Vec<String>,
    /// The methods that it declares have no rows.
    #[prost(bool, tag = "8")]
    pub is_unwoven: bool,
    /// The static fields in it and its superclasses that hide another, each as its class, a dot and its name.
    #[prost(string, repeated, tag = "9")]
    pub hiding_statics: Vec<String>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Site {
    #[prost(uint32, tag = "1")]
    pub id: u32,
    #[prost(message, optional, tag = "2")]
    pub place: Option<Frame>,
    /// For a write: the class that declares the field.
    #[prost(string, tag = "3")]
    pub field_class: String,
    #[prost(string, tag = "4")]
    pub field_name: String,
    /// The write went through `java.lang.reflect.Field`.
    #[prost(bool, tag = "5")]
    pub reflective: bool,
    /// For a static field that the code names by a subclass: that, and its superclasses below `field_class`.
    #[prost(string, repeated, tag = "6")]
    pub heirs: Vec<String>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Stack {
    #[prost(uint32, tag = "1")]
    pub id: u32,
    /// The start method's callers, nearest first.
    #[prost(message, repeated, tag = "2")]
    pub frames: Vec<Frame>,
    #[prost(bool, tag = "3")]
    pub truncated: bool,
}

#[derive(Clone, PartialEq, Message)]
pub struct Frame {
    #[prost(string, tag = "1")]
    pub class: String,
    #[prost(string, tag = "2")]
    pub method: String,
    #[prost(string, tag = "3")]
    pub source_file: String,
    /// Zero where unknown.
    #[prost(uint32, tag = "4")]
    pub line: u32,
}

impl std::fmt::Display for Frame {
    /// As in a Java stack trace.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}.{}", self.class, self.method)?;
        match (self.source_file.as_str(), self.line) {
            ("", _) => Ok(()),
            (file, 0) => write!(f, "({file})"),
            (file, line) => write!(f, "({file}:{line})"),
        }
    }
}

#[derive(Clone, PartialEq, Message)]
pub struct Note {
    #[prost(enumeration = "NoteKind", tag = "1")]
    pub kind: i32,
    #[prost(string, tag = "2")]
    pub text: String,
    #[prost(enumeration = "Lack", tag = "3")]
    pub lack: i32,
    /// For [`Lack::Writes`]: the class that declares the field, a dot, and the field.
    #[prost(string, tag = "4")]
    pub field: String,
    /// No recording with a higher id lacks anything for this. Zero if any may.
    #[prost(uint64, tag = "5")]
    pub last_recording: u64,
}

/// What a note says is missing, which decides the answers that it bears on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, prost::Enumeration)]
#[repr(i32)]
pub enum Lack {
    /// Anything if the note is of a loss, and otherwise nothing.
    Unsaid = 0,
    /// Calls whose place an event marks, unless the call around them is unfinished.
    MarkedCalls = 1,
    /// Whole recordings, and marked calls.
    Recordings = 2,
    /// The calls of code that could not be woven.
    Code = 3,
    Values = 4,
    Writes = 5,
    /// The later runs of a periodic task, whose place an event always marks.
    Runs = 6,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, prost::Enumeration)]
#[repr(i32)]
pub enum NoteKind {
    /// Worth knowing, but nothing is missing.
    Remark = 0,
    /// An option was wrong or matched nothing.
    Option = 1,
    /// Something is missing: a skipped class or method, a limit, a fault.
    Loss = 2,
}

impl Note {
    pub fn new(kind: NoteKind, text: impl Into<String>) -> Self {
        Note { kind: kind.into(), text: text.into(), ..Note::default() }
    }

    pub fn of_loss(lack: Lack, text: impl Into<String>) -> Self {
        Note::new(NoteKind::Loss, text).lacking(lack)
    }

    pub fn lacking(self, lack: Lack) -> Self {
        Note { lack: lack.into(), ..self }
    }

    pub fn up_to(self, last: RecordingId) -> Self {
        Note { last_recording: last.0, ..self }
    }

    pub fn may_concern(&self, recording: RecordingId) -> bool {
        self.last_recording == 0 || recording.0 <= self.last_recording
    }
}

/// Labels a call that stands for a test or a block. It is written when that begins, and again when it ends.
#[derive(Clone, PartialEq, Message)]
pub struct Span {
    #[prost(uint64, tag = "1")]
    pub recording: u64,
    /// The root, unless the span began within a recording.
    #[prost(uint64, tag = "2")]
    pub call: u64,
    #[prost(enumeration = "SpanKind", tag = "3")]
    pub kind: i32,
    /// The test framework's unique id.
    #[prost(string, tag = "4")]
    pub id: String,
    /// A test's display name, or a block's label.
    #[prost(string, tag = "5")]
    pub name: String,
    /// Of a test, where its framework tells them.
    #[prost(string, tag = "6")]
    pub class: String,
    #[prost(string, tag = "7")]
    pub method: String,
    #[prost(enumeration = "SpanOutcome", tag = "8")]
    pub outcome: i32,
    /// The trunk of `recording`, or zero if that is no branch.
    #[prost(uint64, tag = "9")]
    pub branch_of: u64,
    /// The names of the containers between its class and itself, outermost first.
    #[prost(string, tag = "10")]
    pub within: String,
    #[prost(enumeration = "JvmEnd", tag = "11")]
    pub jvm_end: i32,
}

/// What a failed test or container had to do with the JVM's end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, prost::Enumeration)]
#[repr(i32)]
pub enum JvmEnd {
    None = 0,
    /// It called `System.exit` or `Runtime.halt`.
    Called = 1,
    /// It was running when the JVM crashed, was killed, or was ended from outside any test.
    During = 2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, prost::Enumeration)]
#[repr(i32)]
pub enum SpanKind {
    Block = 0,
    Test = 1,
    /// What a group of tests, such as a class, ran outside any of them.
    Container = 2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, prost::Enumeration)]
#[repr(i32)]
pub enum SpanOutcome {
    Unfinished = 0,
    Passed = 1,
    Failed = 2,
    /// An assumption did not hold.
    Aborted = 3,
}

impl Span {
    pub fn trunk(&self) -> RecordingId {
        RecordingId(if self.branch_of == 0 { self.recording } else { self.branch_of })
    }

    pub fn call_id(&self) -> CallId {
        CallId { recording: RecordingId(self.recording), number: self.call }
    }
}

/// One side of an HTTP request. The side with the same `traceparent` is usually on another tape.
#[derive(Clone, PartialEq, Message)]
pub struct Request {
    #[prost(string, tag = "1")]
    pub traceparent: String,
    #[prost(uint64, tag = "2")]
    pub recording: u64,
    /// All of `recording` served it. Otherwise it was sent by the call that was innermost there after `events` events.
    #[prost(bool, tag = "3")]
    pub is_served: bool,
    #[prost(uint64, tag = "4")]
    pub events: u64,
    /// The trunk of `recording`, or zero if that is no branch.
    #[prost(uint64, tag = "5")]
    pub branch_of: u64,
}

impl Request {
    pub fn trunk(&self) -> RecordingId {
        RecordingId(if self.branch_of == 0 { self.recording } else { self.branch_of })
    }
}

/// Marks a call that a test may only be the first to cause: a static initialiser, or the start of a framework's context.
#[derive(Clone, Copy, PartialEq, Message)]
pub struct SetUp {
    #[prost(uint64, tag = "1")]
    pub recording: u64,
    #[prost(uint64, tag = "2")]
    pub call: u64,
    #[prost(uint64, tag = "3")]
    pub trunk: u64,
}

impl SetUp {
    pub fn call_id(&self) -> CallId {
        CallId { recording: RecordingId(self.recording), number: self.call }
    }
}

macro_rules! batch_of_one {
    ($($definition:ident => $field:ident),*) => {$(
        impl From<$definition> for Batch {
            fn from(definition: $definition) -> Self {
                Batch { $field: vec![definition], ..Batch::default() }
            }
        }
    )*};
}
batch_of_one!(Method => methods, Type => types, Site => sites, Stack => stacks, Note => notes);
batch_of_one!(Span => spans, Request => requests, SetUp => set_ups, Verdicts => verdicts);

impl From<Process> for Batch {
    fn from(process: Process) -> Self {
        Batch { process: Some(process), ..Batch::default() }
    }
}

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
    pub set_ups: BTreeMap<CallId, SetUp>,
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
        self.spans.extend(batch.spans.into_iter().map(|it| (it.call_id(), it)));
        self.set_ups.extend(batch.set_ups.into_iter().map(|it| (it.call_id(), it)));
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
            .chain(self.set_ups.into_values().map(Batch::from))
            .chain(self.dropped.into_changes().map(Batch::from))
    }

    /// Forgets the spans, requests and set-ups of discarded recordings.
    pub(crate) fn forget_dropped(&mut self) {
        if self.dropped.is_in_force() {
            self.spans.retain(|_, span| !self.dropped.contains(span.trunk()));
            self.requests.retain(|request| !self.dropped.contains(request.trunk()));
            self.set_ups.retain(|_, set_up| !self.dropped.contains(RecordingId(set_up.trunk)));
        }
    }
}
