//! A thread, as the events name it.

use std::borrow::Cow;
use std::fmt;
use std::rc::Rc;

use calltape_format::value::{Scalar, Value};

use super::At;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Thread {
    pub id: i64,
    /// As Java has it: a virtual thread's is empty unless it was given one.
    pub name: String,
}

impl Thread {
    pub(crate) fn unknown() -> Rc<Self> {
        thread_local!(static UNKNOWN: Rc<Thread> = Rc::new(Thread { id: 0, name: "?".to_owned() }));
        UNKNOWN.with(Rc::clone)
    }

    pub(crate) fn label(&self) -> Cow<'_, str> {
        if self.name.is_empty() { format!("#{}", self.id).into() } else { self.name.as_str().into() }
    }

    /// Takes the event with which a recording begins or is resumed.
    pub(crate) fn named_by(at: At<'_>) -> Self {
        let mut values = at.values();
        match (values.next(), values.next()) {
            (Some(Value::Scalar(Scalar::Long(id))), Some(Value::Text(name))) => {
                Thread { id, name: name.to_string_lossy() }
            }
            _ => Thread::default(),
        }
    }
}

impl fmt::Display for Thread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.label())
    }
}
