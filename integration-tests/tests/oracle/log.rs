//! What one run did, by its own account. Calls are named by their serials, and moments by the indices of entries.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::value::{Reference, Value};

pub type Serial = u64;

#[derive(Default)]
pub struct Log {
    pub types: Vec<Type>,
    pub calls: BTreeMap<Serial, Call>,
    pub writes: Vec<Write>,
    pub catches: Vec<Catch>,
    pub throws: Vec<Throw>,
    /// The exceptions whose throws no tape can tell apart: see [`crate::hands`].
    pub blurred: Vec<Reference>,
    pub executions: Vec<Execution>,
    /// The keys that the table held afterwards.
    pub stayed: Vec<i64>,
    pub counts: Vec<LibraryCount>,
}

/// As reflection has it.
#[derive(Deserialize)]
pub struct Type {
    pub name: String,
    /// With itself.
    pub supertypes: Vec<String>,
    /// For each name of a field: the class whose field it means.
    pub declarers: BTreeMap<String, String>,
    /// An object's: the class, the name, and whether it is an `int`.
    pub fields: Vec<(String, String, bool)>,
}

pub struct Call {
    pub serial: Serial,
    pub parent: Option<Serial>,
    pub class: String,
    pub method: String,
    pub this: Option<Value>,
    pub arguments: Vec<(String, Value)>,
    /// Nothing if it returned no value.
    pub outcome: Option<Value>,
    pub has_thrown: bool,
    pub entered: usize,
    pub left: usize,
}

#[derive(Debug)]
pub struct Write {
    pub moment: usize,
    pub call: Serial,
    pub object: Option<Reference>,
    /// The class that declares the field.
    pub class: String,
    pub field: String,
    pub value: Value,
}

pub struct Catch {
    pub moment: usize,
    pub call: Serial,
    pub exception: Value,
}

/// With its rethrows.
pub struct Throw {
    pub exception: Value,
    /// Nothing if the database's driver threw it.
    pub origin: Option<Serial>,
    /// Where it has been: each a fate that it had for the time being, and the call that goes with that.
    pub course: Vec<(&'static str, Serial)>,
    pub calls_left: Vec<Serial>,
    pub wrapped_in: Option<Reference>,
}

pub struct Execution {
    /// JDBC's.
    pub method: String,
    pub sql: String,
    /// Those of the rows that it inserts.
    pub keys: Vec<i64>,
    /// The second value that was bound.
    pub note: Option<Value>,
    pub has_failed: bool,
}

#[derive(Deserialize)]
pub struct LibraryCount {
    pub pattern: String,
    pub count: i64,
    /// Empty if the assertion of that count passed.
    pub refusal: String,
}

impl Throw {
    pub fn of(exception: Value, origin: Option<Serial>) -> Self {
        Throw { exception, origin, course: Vec::new(), calls_left: Vec::new(), wrapped_in: None }
    }
}

impl Call {
    /// Its receiver, arguments and outcome, each with the name that it goes by.
    pub fn values(&self) -> impl Iterator<Item = (&str, &Value)> {
        let arguments = self.arguments.iter().map(|(name, value)| (name.as_str(), value));
        self.this.iter().map(|it| ("", it)).chain(arguments).chain(self.outcome.iter().map(|it| ("", it)))
    }
}

impl Log {
    pub fn type_named(&self, name: &str) -> Option<&Type> {
        self.types.iter().find(|it| it.name == name)
    }

    pub fn is_subtype(&self, class: &str, of: &str) -> bool {
        self.type_named(class).is_some_and(|it| it.supertypes.iter().any(|it| it == of))
    }

    /// Those that `--method` and the library mean by `package.Type.method`. By the name of a class that overrides a
    /// method, its call of `super` is not meant.
    pub fn calls_to(&self, pattern: &str) -> Vec<&Call> {
        let (class, method) = pattern.rsplit_once('.').unwrap();
        let namesakes = self.calls.values().filter(|call| call.method == method);
        let is_overridden = |call: &Call| {
            let is_between =
                |it: &str| it != call.class && self.is_subtype(class, it) && self.is_subtype(it, &call.class);
            namesakes.clone().any(|it| is_between(&it.class))
        };
        let is_meant = |call: &&Call| match call.this.as_ref().and_then(Value::reference) {
            Some(receiver) => self.is_subtype(&receiver.class, class) && !is_overridden(call),
            None => call.class == class,
        };
        namesakes.clone().filter(is_meant).collect()
    }

    /// The call and those around it, the nearest first.
    pub fn lineage(&self, serial: Serial) -> impl Iterator<Item = &Call> {
        std::iter::successors(self.calls.get(&serial), |call| self.calls.get(&call.parent?))
    }

    /// All that it hands to the recorder, each with the name that it goes by.
    pub fn values(&self) -> impl Iterator<Item = (&str, &Value)> {
        let written = self.writes.iter().map(|it| (it.field.as_str(), &it.value));
        let bound = self.executions.iter().filter_map(|it| it.note.as_ref());
        let others = self.catches.iter().map(|it| &it.exception).chain(bound);
        self.calls.values().flat_map(Call::values).chain(written).chain(others.map(|it| ("", it)))
    }
}
