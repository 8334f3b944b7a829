//! A call, its values and its outcome.

use std::ops::Range;
use std::rc::Rc;

use calltape_format::CallId;
use calltape_format::definition::{Definitions, Method, Served, Span};
use calltape_format::event::{Code, Kind};
use calltape_format::value::{Scalar, Value};

use super::{End, Place};
use crate::Recording;
use crate::tree::definitions::landmark::is_synthetic;
use crate::tree::definitions::{method, served, span};

/// Holds the chunks with its entry and its exit, and decodes values from them on demand.
#[derive(Clone)]
pub struct Call {
    pub id: CallId,
    pub recording: Rc<Recording>,
    /// Those of its subtree that are on the tape, itself and the work that was handed off there included.
    pub calls: u64,
    /// Of the last of those that are in its own recording.
    pub last_number: u64,
    pub start_ns: u64,
    /// For an unfinished call: until the last event under it.
    pub duration_ns: u64,
    /// Within its own recording. A root has 1.
    pub depth: u32,
    /// The links that hang in its subtree, within its own recording.
    pub(crate) slots: Range<u32>,
    pub(crate) entry: Place,
    pub(crate) end: End,
}

pub struct Argument<'a> {
    /// Nothing if the class file has no names.
    pub name: Option<&'a str>,
    /// A lambda took it from its surroundings.
    pub is_captured: bool,
    pub value: Value,
}

pub enum Outcome {
    /// Nothing for a void method. A constructor returns its object.
    Returned(Option<Value>),
    Threw(Value),
    Unfinished,
}

impl Outcome {
    /// As JSON has it.
    pub fn name(&self) -> &'static str {
        match self {
            Outcome::Returned(_) => "returned",
            Outcome::Threw(_) => "threw",
            Outcome::Unfinished => "unfinished",
        }
    }
}

impl Call {
    pub fn method<'a>(&self, definitions: &'a Definitions) -> &'a Method {
        method(definitions, self.entry.event().subject)
    }

    /// The test or block that it stands for.
    pub fn span<'a>(&self, definitions: &'a Definitions) -> Option<&'a Span> {
        definitions.spans.get(&self.id)
    }

    /// The request that it is the root for, or that it began within.
    pub fn served<'a>(&self, definitions: &'a Definitions) -> Option<&'a Served> {
        served::by(definitions, self.id)
    }

    /// Of the test, the block or the request that it stands for, in place of a method's name.
    pub fn label(&self, definitions: &Definitions) -> Option<String> {
        let request = || self.served(definitions).filter(|_| is_synthetic(self.method(definitions)));
        self.span(definitions).map(span::label).or_else(|| request().map(served::label))
    }

    /// The receiver, if the method has one on entry, and the arguments.
    pub fn inputs<'a>(&self, definitions: &'a Definitions) -> (Option<Value>, Vec<Argument<'a>>) {
        let method = self.method(definitions);
        let mut values = self.entry.values().into_iter();
        let receiver = method.enters_with_receiver().then(|| values.next()).flatten();
        let arguments = values.enumerate().map(|(index, value)| Argument {
            name: method.parameter_names.get(index).map(String::as_str).filter(|name| !name.is_empty()),
            is_captured: index < method.captured as usize,
            value,
        });
        (receiver, arguments.collect())
    }

    pub fn outcome(&self) -> Outcome {
        let End::Exit(exit) = &self.end else { return Outcome::Unfinished };
        let value = exit.values().into_iter().next();
        match exit.event().code.kind() {
            Kind::Throw => Outcome::Threw(value.unwrap_or(Value::Scalar(Scalar::Missing))),
            _ => Outcome::Returned(value),
        }
    }

    /// Unlike [`Self::outcome`], it decodes no value.
    pub(crate) fn exit_kind(&self) -> Option<Kind> {
        if let End::Exit(exit) = &self.end { Some(exit.event().code.kind()) } else { None }
    }

    /// No call of its own recording is shown around it.
    pub fn is_outermost(&self) -> bool {
        self.depth <= self.recording.top_depth()
    }

    /// Some of the calls under it are in other recordings.
    pub fn has_links(&self) -> bool {
        !self.slots.is_empty()
    }

    /// It was past the budget, and got its entry only when something within it had to be recorded.
    pub fn is_late(&self) -> bool {
        self.entry.at().is_late()
    }

    /// The exit was not seen, but is known from a caller that carried on.
    pub fn is_exit_inferred(&self) -> bool {
        matches!(&self.end, End::Exit(exit) if exit.event().code.has(Code::INFERRED))
    }
}

/// Finds a call again without holding on to its chunks.
#[derive(Clone)]
pub(crate) struct Handle {
    pub recording: Rc<Recording>,
    pub(super) stretch: usize,
    pub(super) index: usize,
    pub(super) depth: u32,
}

impl Handle {
    pub fn of(call: &Call) -> Self {
        let Place { stretch, index, .. } = call.entry;
        Handle { recording: Rc::clone(&call.recording), stretch, index, depth: call.depth }
    }
}
