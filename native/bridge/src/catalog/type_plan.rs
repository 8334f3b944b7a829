//! How the objects of one class are read.

use std::hash::Hash;

use calltape_format::definition::Type;
use calltape_jvm::{Field, Layout};
use calltape_secrets::name_and_value;
use calltape_values::{Form, Header};

use super::{CoroutineRole, Kind, Part, Walk};

/// An object shows no more fields than this. Writes to the others are still recorded.
const MAX_SHOWN_FIELDS: usize = 100;
/// What the items of an own collection are called among its fields.
const INHERITED: &str = "super";

/// The default is for a class that could not be looked up.
#[derive(Default)]
pub struct TypePlan {
    pub kind: Kind,
    /// Empty where no reader needs it.
    pub layout: Layout,
    pub coroutine_role: Option<CoroutineRole>,
    /// For an exception: the names of its class and its supertypes.
    pub exception_types: Vec<String>,
    /// For an exception: what it gave to its superclass is not its message, and is among the shown fields.
    pub overrides_message: bool,
    /// For an exception: it makes its message of its fields.
    pub(super) composes_message: bool,
    /// For a class that adds recorded fields to a collection.
    pub inherited: Option<Walk>,
    /// Its contents are read only where own code passes or receives it.
    pub is_for_own_code: bool,
    /// Its fields go by its own name, as the items of a container do.
    pub(super) is_wrapper: bool,
    /// Those whose writes are recorded.
    pub(super) recorded: Vec<Part>,
    /// The same, with those that tell what a library's object is.
    pub(super) shown: Vec<Part>,
    /// If it has such fields: what it extends, the nearest first, without `Object`.
    pub(super) superclasses: Vec<String>,
}

impl TypePlan {
    /// Equal for plans that can stand for each other. On HotSpot the ids of fields are offsets, so they outlive a class.
    pub fn fingerprint(&self) -> impl Hash {
        let fields: Vec<_> =
            self.layout.fields().iter().map(|it| (&it.class, &it.name, &it.descriptor, it.address())).collect();
        (&self.kind, fields, &self.recorded, &self.shown, self.inherited, &self.exception_types, &self.superclasses)
    }

    /// The part about its fields. It has one more than is shown, which tells that there are more.
    pub(super) fn definition(&self) -> Type {
        let fields = || self.shown.iter().map(|part| &self.layout.fields()[part.index]).take(MAX_SHOWN_FIELDS + 1);
        let inherited = || self.inherited.map(|_| INHERITED.to_owned());
        let is_watched = |field: &&Field| self.recorded_fields().any(|(recorded, _)| std::ptr::eq(recorded, *field));
        Type {
            field_names: fields().map(|field| field.name.clone()).chain(inherited()).collect(),
            field_classes: fields().filter(|_| !self.superclasses.is_empty()).map(|it| it.class.clone()).collect(),
            unwatched_fields: fields()
                .filter(|it| !is_watched(it))
                .map(|it| it.name.clone())
                .chain(inherited())
                .collect(),
            superclasses: self.superclasses.clone(),
            composes_message: self.composes_message,
            ..Type::default()
        }
    }

    pub fn has_recorded_fields(&self) -> bool {
        !self.recorded.is_empty()
    }

    pub fn shown_fields(&self) -> &[Part] {
        &self.shown[..self.shown.len().min(MAX_SHOWN_FIELDS)]
    }

    /// For the copy of those.
    pub fn header_of_fields(&self) -> Header {
        let header = Header::new(
            if matches!(self.kind, Kind::Value) { Form::Value } else { Form::Fields },
            self.is_wrapper.into(),
        );
        let fields = self.shown_fields().iter().map(|part| &self.layout.fields()[part.index]).enumerate();
        let objects = fields.filter(|(_, it)| it.primitive.is_none()).map(|(index, it)| (index, it.name.as_str()));
        name_and_value(objects).map_or(header, |(name, value)| header.naming(name, value))
    }

    pub(super) fn may_show_inherited(&self) -> bool {
        self.shown.len() <= MAX_SHOWN_FIELDS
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
