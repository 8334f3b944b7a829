//! How the objects of one class are read.

use std::hash::Hash;

use calltape_format::definition::Type;
use calltape_jvm::{Field, Layout};

use super::{CoroutineRole, Kind, Part};

/// An object shows no more fields than this. Writes to the others are still recorded.
const MAX_SHOWN_FIELDS: usize = 100;

/// The default is for a class that could not be looked up.
#[derive(Default)]
pub struct TypePlan {
    pub kind: Kind,
    /// Empty where no reader needs it.
    pub layout: Layout,
    pub coroutine_role: Option<CoroutineRole>,
    /// For an exception: the names of its class and its supertypes.
    pub exception_types: Vec<String>,
    pub(super) recorded: Vec<Part>,
    /// If it has recorded fields: what it extends, the nearest first, without `Object`.
    pub(super) superclasses: Vec<String>,
}

impl TypePlan {
    /// Equal for plans that can stand for each other. On HotSpot the ids of fields are offsets, so they outlive a class.
    pub fn fingerprint(&self) -> impl Hash {
        let fields: Vec<_> =
            self.layout.fields().iter().map(|it| (&it.class, &it.name, &it.descriptor, it.address())).collect();
        (&self.kind, fields, &self.recorded, &self.exception_types, &self.superclasses)
    }

    /// The part about its fields. It has one more than is shown, which tells that there are more.
    pub(super) fn definition(&self) -> Type {
        let fields = || self.recorded_fields().map(|(field, _)| field).take(MAX_SHOWN_FIELDS + 1);
        Type {
            field_names: fields().map(|field| field.name.clone()).collect(),
            field_classes: fields().filter(|_| !self.superclasses.is_empty()).map(|it| it.class.clone()).collect(),
            superclasses: self.superclasses.clone(),
            ..Type::default()
        }
    }

    pub fn has_recorded_fields(&self) -> bool {
        !self.recorded.is_empty()
    }

    pub fn shown_fields(&self) -> &[Part] {
        &self.recorded[..self.recorded.len().min(MAX_SHOWN_FIELDS)]
    }

    pub fn recorded_fields(&self) -> impl DoubleEndedIterator<Item = (&Field, &Part)> {
        self.recorded.iter().map(|recorded| (&self.layout.fields()[recorded.index], recorded))
    }

    /// The field that code means by `class.name`, if it is recorded. As the JVM does, it looks from that class upwards.
    pub fn recorded_field(&self, class: &str, name: &str, descriptor: &str) -> Option<&Field> {
        let upwards = self.superclasses.iter().position(|it| it == class).map(|index| &self.superclasses[index..]);
        let index = self.layout.fields().iter().rposition(|field| {
            field.name == name && field.descriptor == descriptor && upwards.is_none_or(|it| it.contains(&field.class))
        })?;
        self.recorded.iter().any(|recorded| recorded.index == index).then(|| &self.layout.fields()[index])
    }
}
