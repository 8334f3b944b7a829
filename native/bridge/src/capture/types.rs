//! A plan for each class whose objects are recorded: how to read them.

use std::hash::Hash;
use std::sync::OnceLock;

use calltape_format::definition::Type;

use super::collections::{self, Walk};
use super::holders::{self, Holder};
use super::literals::{self, Literal};
use super::{CoroutineRole, Description, Slot, Types, copies};
use crate::jvm::{Class, Env, Field, Layout, Primitive, source_name};
use crate::session::Session;

/// An object shows no more fields than this. Writes to the others are still recorded.
const MAX_SHOWN_FIELDS: usize = 100;
const CACHED_CONSTANTS: usize = 256;

pub enum Reader {
    /// Type and identity alone.
    Opaque,
    Boxed(Primitive),
    /// Holds the constants' encoded names by ordinal, which is quicker to read.
    Enum(Box<[OnceLock<Vec<u8>>]>),
    Class,
    /// Of this primitive, or else of references.
    Array(Option<Primitive>),
    Collection(Walk),
    /// Through the collection's own methods.
    Iterated,
    Literal(Literal),
    Holder(Holder),
    Exception {
        has_stack_trace: bool,
    },
    Fields,
    Printed,
}

#[derive(Hash)]
pub struct RecordedField {
    /// In the layout.
    pub index: usize,
    pub slot: Slot,
}

pub struct Plan {
    pub reader: Reader,
    /// Empty where no recorder needs it.
    pub layout: Layout,
    pub coroutine_role: Option<CoroutineRole>,
    /// For an exception: the names of its class and its supertypes.
    pub exception_types: Vec<String>,
    recorded: Vec<RecordedField>,
    /// If it has recorded fields: what it extends, the nearest first, without `Object`.
    superclasses: Vec<String>,
}

impl Plan {
    /// For a class that could not be looked up.
    pub fn opaque() -> Self {
        let (layout, exception_types, recorded, superclasses) = Default::default();
        Plan { reader: Reader::Opaque, layout, coroutine_role: None, exception_types, recorded, superclasses }
    }

    /// Equal for plans that can stand for each other. On HotSpot the ids of fields are offsets, so they outlive a class.
    pub fn fingerprint(&self) -> impl Hash {
        let fields: Vec<_> =
            self.layout.fields.iter().map(|it| (&it.class, &it.name, &it.descriptor, it.address())).collect();
        (std::mem::discriminant(&self.reader), fields, &self.recorded, &self.exception_types, &self.superclasses)
    }

    /// The part about its fields. It has one more than is shown, which tells that there are more.
    fn definition(&self) -> Type {
        let fields = || self.recorded_fields().map(|(field, _)| field).take(MAX_SHOWN_FIELDS + 1);
        Type {
            field_names: fields().map(|field| field.name.clone()).collect(),
            field_classes: fields().filter(|_| !self.superclasses.is_empty()).map(|it| it.class.clone()).collect(),
            superclasses: self.superclasses.clone(),
            ..Type::default()
        }
    }

    pub fn may_hold_secret(&self) -> bool {
        !matches!(self.reader, Reader::Enum(_) | Reader::Class)
    }

    pub fn has_recorded_fields(&self) -> bool {
        !self.recorded.is_empty()
    }

    pub fn shown_fields(&self) -> &[RecordedField] {
        &self.recorded[..self.recorded.len().min(MAX_SHOWN_FIELDS)]
    }

    pub fn recorded_fields(&self) -> impl DoubleEndedIterator<Item = (&Field, &RecordedField)> {
        self.recorded.iter().map(|recorded| (&self.layout.fields[recorded.index], recorded))
    }

    /// The field that code means by `class.name`, if it is recorded. As the JVM does, it looks from that class upwards.
    pub fn recorded_field(&self, class: &str, name: &str, descriptor: &str) -> Option<&Field> {
        let upwards = self.superclasses.iter().position(|it| it == class).map(|index| &self.superclasses[index..]);
        let index = self.layout.fields.iter().rposition(|field| {
            field.name == name && field.descriptor == descriptor && upwards.is_none_or(|it| it.contains(&field.class))
        })?;
        self.recorded.iter().any(|recorded| recorded.index == index).then(|| &self.layout.fields[index])
    }
}

impl Types {
    /// The class's description, followed by the loads that the probe is to perform for its objects.
    pub fn plan_for_probe<'a>(&self, env: Env<'a>, session: &Session, class: Class<'a>) -> Vec<i64> {
        let descriptor = session.inspector.descriptor(env, class).unwrap_or_default();
        let with_loads = |description: Description, loads: Option<Vec<i64>>| {
            [description.0].into_iter().chain(loads.into_iter().flatten()).collect()
        };
        if descriptor == "Ljava/lang/String;" {
            return with_loads(Description::OF_STRINGS, copies::loads_of_strings(env, session, class));
        }
        let types = session.inspector.supertypes(env, class);
        let names: Vec<&str> = types.iter().map(|(name, _)| name.as_str()).collect();
        let plan = make_plan(env, session, class, &descriptor, &names);
        let loads = copies::loads_of(env, session, &plan, &types);

        // Values that are equal by content show no identity, and taking it would be the larger part of their cost.
        let is_value = match &plan.reader {
            Reader::Boxed(_) | Reader::Enum(_) | Reader::Class => true,
            Reader::Literal(literal) => !literal.has_identity,
            Reader::Holder(holder) => !holder.has_identity,
            _ => false,
        };
        let (takes_identity, has_contents) =
            (session.options.identity && !is_value, !matches!(plan.reader, Reader::Opaque));
        // A constant with a body has a class of its own, which nobody knows it by.
        let name =
            match (&plan.reader, env.superclass(class).and_then(|parent| session.inspector.class_name(env, parent))) {
                (Reader::Enum(_), Some(parent)) if parent != "java.lang.Enum" => parent,
                _ => source_name(&descriptor),
            };
        let is_supertype = |it: &&&str| ![&name, "java.lang.Object"].contains(*it);
        let supertypes = names.iter().skip(1).filter(is_supertype).map(|it| it.to_string()).collect();
        let records_fields = |class: &str| session.classes.records_fields(&session.options, class);
        let is_recorded = |field: &&String| field.rsplit_once('.').is_some_and(|(class, _)| records_fields(class));
        let hiding_statics = plan.layout.hiding_statics.iter().filter(is_recorded).cloned().collect();
        let definition = Type { name, supertypes, hiding_statics, ..plan.definition() };
        let Some(id) = self.register(env, session, (class, definition, &descriptor), plan) else {
            return vec![Description::UNKNOWN.0];
        };
        with_loads(Description::of_class(id, takes_identity, has_contents), loads)
    }
}

/// `names` are those of the class and its supertypes, its own first.
fn make_plan<'a>(env: Env<'a>, session: &Session, class: Class<'a>, descriptor: &str, names: &[&str]) -> Plan {
    let options = &session.options;
    let records_fields = |class: &str| session.classes.records_fields(options, class);
    let (reader, coroutine_role) = (choose_reader(session, descriptor, names), CoroutineRole::of(names));
    // The inner parts of JDK objects are opaque themselves, but are read on the way to what those objects hold.
    let needs_layout = !matches!(reader, Reader::Opaque)
        || coroutine_role.is_some()
        || descriptor.starts_with("Ljava/")
        || names.iter().any(|name| records_fields(name));
    let layout = if needs_layout && !descriptor.starts_with('[') {
        Layout::of(env, session.inspector, class)
    } else {
        Layout::default()
    };

    let is_declared = |field: &Field| match coroutine_role {
        Some(CoroutineRole::StateMachine) => CoroutineRole::is_captured(field),
        _ => !field.is_synthetic(),
    };
    let fields =
        layout.fields.iter().enumerate().filter(|(_, field)| is_declared(field) && records_fields(&field.class));
    let recorded: Vec<_> = fields
        .map(|(index, field)| RecordedField { index, slot: Slot::of_field(options, &field.name, &field.descriptor) })
        .collect();
    let reader = match reader {
        _ if !options.values => Reader::Opaque,
        Reader::Opaque if !recorded.is_empty() => Reader::Fields,
        Reader::Literal(literal) if literal.has_identity && !recorded.is_empty() => Reader::Fields,
        reader => reader,
    };
    let exception_types =
        names.iter().filter(|_| names.contains(&"java.lang.Throwable")).map(|name| name.to_string()).collect();
    let parent = |class: &Class<'a>| env.superclass(*class);
    let superclasses = std::iter::successors(parent(&class).filter(|_| !recorded.is_empty()), parent)
        .filter_map(|class| session.inspector.class_name(env, class))
        .filter(|name| name != "java.lang.Object")
        .collect();
    Plan { reader, layout, coroutine_role, exception_types, recorded, superclasses }
}

fn choose_reader(session: &Session, descriptor: &str, names: &[&str]) -> Reader {
    /// In the order of [`Primitive::ALL`].
    const BOXES: [&str; 8] = ["Boolean", "Byte", "Short", "Character", "Integer", "Long", "Float", "Double"];
    let (options, name) = (&session.options, names.first().copied().unwrap_or_default());
    let is_a = |supertype| names.contains(&supertype);
    if let Some(element) = descriptor.strip_prefix('[') {
        if options.arrays { Reader::Array(Primitive::of_descriptor(element)) } else { Reader::Opaque }
    } else if let Some(index) = BOXES.iter().position(|simple| name.strip_prefix("java.lang.") == Some(simple)) {
        Reader::Boxed(Primitive::ALL[index])
    } else if options.print_types.matches_any_of(names) {
        Reader::Printed
    } else if name == "java.lang.Class" {
        Reader::Class
    } else if is_a("java.lang.Enum") {
        Reader::Enum((0..CACHED_CONSTANTS).map(|_| OnceLock::new()).collect())
    } else if is_a("java.lang.Throwable") {
        // Filling in a stack trace takes heap, and each try would cost a full collection.
        let has_stack_trace = !is_a("java.lang.OutOfMemoryError");
        Reader::Exception { has_stack_trace }
    } else if let Some(walk) = collections::walk_for(name, options.collections) {
        Reader::Collection(walk)
    } else if let Some(literal) = literals::literal_for(names) {
        Reader::Literal(literal)
    } else if let Some(holder) = holders::holder_for(name, options) {
        Reader::Holder(holder)
    } else if options.collections.others && (is_a("java.util.Collection") || is_a("java.util.Map")) {
        Reader::Iterated
    } else {
        Reader::Opaque
    }
}
