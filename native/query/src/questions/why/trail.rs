//! The rows of a trail, and the state of following one.

use std::io;
use std::rc::Rc;

use calltape_format::CallId;
use calltape_format::value::{Scalar, Shape, Value};
use rustc_hash::FxHashMap;
use serde::Serialize;
use ts_rs::TS;

use crate::gaps::Kind;
use crate::questions::lines::path::Moment;
use crate::questions::lines::{Path, path_of};
use crate::render::json::ValueJson;
use crate::render::{Detail, Renderer, method_name};
use crate::text::printable;
use crate::{Answer, Call, Gaps, Reader, span};

/// A longer trail goes round a loop or a recursion, or over many fields, each of which takes a pass over the tape.
const MAX_LINKS: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum LinkKind {
    Thrown,
    Returned,
    Stored,
    Passed,
    Read,
    Written,
    Computed,
    Constant,
    Created,
    /// The last one before a constant or a throw.
    Condition,
    /// The trail is in code without lines.
    NoLines,
    /// The tape does not have the next step.
    Unknown,
}

/// One step back.
#[derive(Clone, Serialize, TS)]
pub struct Link {
    pub kind: LinkKind,
    pub id: String,
    #[serde(skip)]
    pub(crate) call: CallId,
    /// The same as `value`.
    #[serde(skip)]
    pub(crate) subject: Option<Value>,
    /// Such as `Cart.add`.
    pub method: String,
    pub file: String,
    pub line: Option<u32>,
    /// Its place in that call, as `why --at` takes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub at: Option<usize>,
    pub text: String,
    /// Here, if the tape has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub(crate) value: Option<ValueJson<'static>>,
    /// Why this step is no more than likely.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub guess: Option<String>,
    /// The test that it lies in, where that is another than before.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub test: Option<String>,
    /// The same of its thread.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub thread: Option<String>,
    /// What it was computed from, or decided by.
    pub inputs: Vec<Input>,
}

#[derive(Clone, Serialize, TS)]
pub struct Input {
    pub name: String,
    pub value: Option<String>,
    /// For asking about it in the link's call.
    pub at: usize,
}

/// What is to be explained next.
pub(super) enum Lead {
    Thrown(Call),
    Result(Call),
    /// By its position; nothing for the receiver.
    Argument(Call, Option<usize>),
    /// Of a run, by its index.
    Operand(Rc<Path>, usize, usize),
    /// What a slot held before a run.
    Local(Rc<Path>, usize, u32),
    /// What a run has pushed or stored.
    Run(Rc<Path>, usize),
    Field(FieldRead),
}

pub(super) struct FieldRead {
    pub call: Call,
    pub line: u32,
    pub at: Option<usize>,
    /// Null for a static field.
    pub object: Value,
    pub class: String,
    pub name: String,
    pub since_ns: u64,
    pub until: Moment,
    /// The events of the call's own writes that came after it, though before `until`.
    pub later_writes: Vec<u64>,
}

pub(super) struct Tracer<'a> {
    pub reader: &'a Reader,
    /// That is being followed, as it was last seen.
    pub value: Option<Value>,
    /// For the next link.
    pub guess: Option<String>,
    pub gaps: Gaps,
    links: Vec<Link>,
    /// Of the last link: its test and its thread.
    surroundings: Option<(Option<String>, String)>,
    paths: FxHashMap<CallId, Result<Rc<Path>, String>>,
}

impl<'a> Tracer<'a> {
    pub fn new(reader: &'a Reader) -> Self {
        let (value, guess, gaps, links, surroundings, paths) = Default::default();
        Tracer { reader, value, guess, gaps, links, surroundings, paths }
    }

    pub fn path_of(&mut self, call: &Call) -> io::Result<Result<Rc<Path>, String>> {
        if !self.paths.contains_key(&call.id) {
            self.paths.insert(call.id, path_of(self.reader, call)?.map(Rc::new));
        }
        Ok(self.paths[&call.id].clone())
    }

    pub fn has_room(&self) -> bool {
        self.links.len() < MAX_LINKS
    }

    /// The line is zero if it is not known.
    pub fn add(&mut self, kind: LinkKind, (call, line): (&Call, u32), text: String) -> &mut Link {
        let (reader, method) = (self.reader, call.method(self.reader.definitions()));
        let test = reader.span_around(call.id).map(span::label);
        let thread = reader.thread_of(call).map(|thread| thread.to_string()).unwrap_or_default();
        let before = self.surroundings.replace((test.clone(), thread.clone()));
        self.links.push(Link {
            kind,
            id: reader.id(call.id),
            call: call.id,
            subject: self.value.clone(),
            method: method_name(method, reader.definitions()),
            file: method.source_file.clone(),
            line: (line != 0).then_some(line),
            at: None,
            text: printable(&text).into_owned(),
            value: self.value.as_ref().map(|it| ValueJson::of(it, Renderer(reader.definitions())).into_owned()),
            guess: self.guess.take(),
            test: test.filter(|test| before.as_ref().is_some_and(|before| before.0.as_ref() != Some(test))),
            thread: before.is_some_and(|before| before.1 != thread).then_some(thread),
            inputs: Vec::new(),
        });
        self.links.last_mut().expect("it was just added")
    }

    pub fn add_at(&mut self, kind: LinkKind, (path, ran): (&Path, usize), text: String) -> &mut Link {
        let link = self.add(kind, (&path.call, path.line(ran)), text);
        link.at = Some(ran);
        link
    }

    /// Of a series of calls without lines, the first and the last are enough.
    pub fn drop_middle_without_lines(&mut self) {
        if let [.., one, two] = &self.links[..]
            && [one.kind, two.kind] == [LinkKind::NoLines; 2]
        {
            self.links.pop();
        }
    }

    pub fn brief(&self, value: &Value) -> String {
        Renderer(self.reader.definitions()).text(value, Detail::Brief)
    }

    /// The value that is being followed.
    pub fn it(&self) -> String {
        self.value.as_ref().map_or("it".to_owned(), |value| self.brief(value))
    }

    /// Whether the value that is being followed is this one, if that can be told.
    pub fn is_it(&self, other: &Value) -> Option<bool> {
        are_same(self.value.as_ref()?, other)
    }

    pub fn into_answer(mut self, goes_on: bool, limit: usize) -> Answer<Link> {
        if goes_on {
            self.gaps.merge(Gaps::of(Kind::Rows, format!("the trail goes on; it is followed for {MAX_LINKS} steps")));
        }
        self.gaps.add_missing_values(self.reader);
        self.gaps.add_missing_steps(self.reader);
        Answer::of(self.links, limit, self.gaps)
    }
}

/// Boxing is looked through. Nothing if one of them is hidden or missing.
pub(crate) fn are_same(one: &Value, other: &Value) -> Option<bool> {
    let is_known = |it: &Value| !matches!(it, Value::Scalar(Scalar::Redacted | Scalar::Missing) | Value::Unknown);
    let (one, other) = (unboxed(one), unboxed(other));
    (is_known(one) && is_known(other)).then_some(())?;
    match (one, other, one.reference().zip(other.reference())) {
        (.., Some((one, other))) if one.identity != 0 && other.identity != 0 => Some(one == other),
        (Value::Text(one), Value::Text(other), _) => {
            Some(one.length == other.length && one.units.iter().zip(&other.units).all(|(one, other)| one == other))
        }
        // A `char` may be passed on as an `int`.
        (Value::Scalar(a), Value::Scalar(b), None) if std::mem::discriminant(a) != std::mem::discriminant(b) => {
            [a, b].contains(&&Scalar::Null).then_some(false)
        }
        (.., Some(_)) => (one == other).then_some(true),
        _ => Some(one == other),
    }
}

fn unboxed(value: &Value) -> &Value {
    match value {
        Value::Object(object) if object.shape == Shape::BOXED => object.parts.first().unwrap_or(value),
        _ => value,
    }
}
