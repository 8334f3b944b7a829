//! Fills a snapshot with one value, by the plans of the classes that it meets.
//!
//! Where an object is not laid out as its plan expects, it gets no copy, and is recorded by identity.

mod exceptions;
mod rare_kinds;

use calltape_format::value::Size;
use calltape_jvm::{Declarations, FieldValue, Instance, JavaString, Object, ObjectArray, PrimitiveArray};
use calltape_secrets::Secrecy;
use calltape_values::{Description, EVENT_BYTES, Form, Header, Level, Limits, OpenCopy, Slot, Snapshot, Window};

use super::collections::{iterate, walk};
use super::reader::Array;
use super::steps::Steps;
use super::{Operand, Reader};
use crate::catalog::{Kind, Part, Parts, TypePlan, Walk};

/// The encoder keeps nothing of what lies past this.
const MAX_BYTES: usize = 4 * EVENT_BYTES;

pub struct Copier<'a, 's> {
    reader: Reader<'a>,
    limits: &'static Limits,
    steps: Steps<'a>,
    snapshot: &'s mut Snapshot,
    expects_locals: bool,
    /// Only during an event is it known that the value is recorded.
    pub may_run_code: bool,
    /// It has left out an object that takes the application's code to read.
    pub lacks_code: bool,
    pub is_near_own_code: bool,
    /// It has left out an object that is read only there.
    pub has_more: bool,
    pub identifies_strings: bool,
    /// What goes by a secret's name is read so that it can be remembered, but none of its code is run.
    is_within_secret: bool,
}

impl<'a, 's> Copier<'a, 's> {
    pub fn new(reader: Reader<'a>, snapshot: &'s mut Snapshot) -> Self {
        let (limits, steps) = (&reader.catalog.limits, Steps::new(reader));
        Copier {
            reader,
            limits,
            steps,
            snapshot,
            expects_locals: false,
            may_run_code: true,
            lacks_code: false,
            is_near_own_code: false,
            has_more: false,
            identifies_strings: false,
            is_within_secret: false,
        }
    }

    /// Adds exactly one value.
    pub fn value(&mut self, slot: Slot, value: Operand<'a>, level: Level) {
        if !slot.is_object() {
            return self.snapshot.push(value.bits());
        }
        let string = self.reader.string_of(value);
        self.snapshot.push(value.bits() & !Description::COPIED | string.map_or(0, |it| self.identity_of(it)));
        let was_within_secret = self.is_within_secret;
        self.is_within_secret |= slot.secrecy() != Secrecy::None;
        if let Some(string) = string {
            self.text(Form::Text, string, self.limits.copied_text_in(slot));
        } else if let Some(plan) = self.reader.plan_of(value) {
            self.object(value, plan, level);
        }
        self.is_within_secret = was_within_secret;
    }

    /// The same for one that was found inside another.
    fn found(&mut self, slot: Slot, value: FieldValue<'a>, level: Level) {
        match self.reader.operand_of(value) {
            Some(value) => self.value(slot, value, level),
            None => self.snapshot.push(Description::OF_STRINGS.0),
        }
    }

    fn item(&mut self, item: Option<Object<'a>>, level: Level) {
        self.found(Slot::Object, FieldValue::Reference(item), level);
    }

    /// For the string's description, or zero.
    fn identity_of(&self, string: JavaString<'a>) -> i64 {
        let Reader { env, catalog, .. } = self.reader;
        if self.identifies_strings { catalog.inspector.identity_hash(env, string.object()).into() } else { 0 }
    }

    /// The slot for the value of the key at this word.
    fn slot_under(&self, key_at: usize) -> Slot {
        Slot::Object.hiding(self.reader.encoder.secrecy_under(self.snapshot.value_at(key_at, Slot::Object)))
    }

    /// Takes a step, unless the snapshot is full.
    fn make_room(&mut self) -> Option<()> {
        (size_of_val(self.snapshot.words()) < MAX_BYTES).then(|| self.steps.step())?
    }

    /// Call it before making more than a handful of local references.
    fn expect_locals(&mut self) {
        if !std::mem::replace(&mut self.expects_locals, true) {
            self.reader.env.expect_locals(self.steps.left as usize * 4);
        }
    }

    fn runs_code(&mut self) -> Option<()> {
        (!self.is_within_secret).then_some(())?;
        self.lacks_code |= !self.may_run_code;
        self.may_run_code.then_some(())
    }

    fn object(&mut self, value: Operand<'a>, plan: &TypePlan, level: Level) -> Option<()> {
        let (Reader { env, catalog, .. }, object) = (self.reader, self.reader.instance_of(value)?);
        if plan.is_for_own_code && !self.is_near_own_code {
            self.has_more |= matches!(plan.kind, Kind::Collection(_)) || level.in_value(self.limits).is_some();
            return None;
        }
        (level.may_open() && !matches!(plan.kind, Kind::Opaque)).then(|| self.make_room())??;
        match &plan.kind {
            Kind::Opaque => {}
            Kind::Enum => self.text(Form::Enum, object.string("name")?, Limits::MAX_NAME),
            Kind::Class => {
                let name = catalog.inspector.class_name(env, catalog.jdk.as_class(env, object.object())?)?;
                self.snapshot.text(Form::Class, &name);
            }
            Kind::Array(_) => match self.reader.array_of(value)? {
                Array::Objects(array) => {
                    self.elements(array, level.window(self.limits, self.limits.array_items), level)
                }
                Array::Primitives(array) => {
                    let window = level.window(self.limits, self.limits.copied_of(array.element));
                    self.primitives(array, window.count(array.length()));
                }
            },
            Kind::ByteBuffer => self.byte_buffer(object, level)?,
            Kind::Parts(parts) if parts.form == Form::Pair => self.pair(object, parts, level.to_read_holder()?),
            Kind::Parts(parts) => {
                let level = if parts.holds_any_object() { level.to_read_holder()? } else { level.in_part() };
                let copy = self.parts(
                    object,
                    &parts.parts,
                    Some(parts.most_items(self.limits.copied_text_in(Slot::Object))),
                    level,
                );
                self.snapshot.close(copy, parts.header());
            }
            &Kind::Date(literal) => self.date(object, literal)?,
            &Kind::Collection(Walk::Primitives { array, size }) => self.primitive_list(object, array, size, level)?,
            Kind::Collection(Walk::Lazy { .. }) if object.number("initialized")? == 0 => self.not_loaded(),
            Kind::Collection(walk) => self.collection(object, Some(*walk), level)?,
            Kind::Iterated => self.collection(object, None, level)?,
            &Kind::Exception { has_stack_trace, own_cause } => {
                self.exception(value, plan, (has_stack_trace, own_cause), level)?
            }
            Kind::Fields => self.fields(value, plan, level.in_field(self.limits)?)?,
            Kind::Value => self.fields(value, plan, level.in_value(self.limits)?)?,
            Kind::LazyEntity => self.lazy_entity(object, level.in_value(self.limits)?)?,
            Kind::Printed => {
                self.runs_code()?;
                self.expect_locals();
                self.text(
                    Form::Printed,
                    catalog.jdk.to_string.string(env, object.object())?,
                    self.limits.copied_text_in(Slot::Object),
                );
            }
        }
        Some(())
    }

    fn text(&mut self, form: Form, string: JavaString<'a>, most: usize) {
        let (env, room) = (self.reader.env, MAX_BYTES.saturating_sub(size_of_val(self.snapshot.words())) / 2);
        self.snapshot
            .units(form, string.length(), string.length().min(most).min(room), |units| string.copy_start(env, units));
    }

    fn primitives(&mut self, array: PrimitiveArray<'a>, kept: usize) {
        self.snapshot.primitives(array.element, array.length(), kept, |words| array.copy_to(0..kept, words));
    }

    fn elements(&mut self, array: ObjectArray<'a>, window: Window, level: Level) {
        let copy = self.snapshot.open();
        for index in window.within(array.length()) {
            if self.make_room().is_none() {
                break;
            }
            self.expect_locals();
            self.item(array.get(index), level.in_container());
        }
        self.snapshot.close(copy, Header::new(Form::Array, 0).sized(Size::Exactly(array.length() as u64)));
    }

    /// Takes the level of the fields.
    fn fields(&mut self, value: Operand<'a>, plan: &TypePlan, level: Level) -> Option<()> {
        let object = self.reader.instance_of(value)?;
        let mut copy = self.parts(object, plan.shown_fields(), None, level);
        if let Some(walk) = plan.inherited.filter(|_| self.make_room().is_some()) {
            self.snapshot.part(&mut copy, Slot::Object);
            self.snapshot.push(value.bits() & !Description::COPIED);
            self.collection(object, Some(walk), level);
        }
        self.snapshot.close(copy, plan.header_of_fields());
        Some(())
    }

    /// With `most_items`, an array among them is copied that far, whatever its plan says.
    fn parts(&mut self, object: Instance<'a>, parts: &[Part], most_items: Option<usize>, level: Level) -> OpenCopy {
        let mut copy = self.snapshot.open();
        for part in parts {
            // Half of a JDK value would read as another value.
            if most_items.is_none() && self.make_room().is_none() {
                break;
            }
            let field = &object.layout().fields()[part.index];
            if field.primitive.is_none() {
                self.expect_locals();
            }
            self.snapshot.part(&mut copy, part.slot);
            match most_items.filter(|_| field.descriptor.starts_with('[')) {
                Some(most) => self.inner_array(object, &field.name, most, level),
                None => self.found(part.slot, object.read(part.index), level),
            }
        }
        copy
    }

    fn pair(&mut self, object: Instance<'a>, pair: &Parts, level: Level) {
        self.expect_locals();
        let (mut copy, mut slot) = (self.snapshot.open(), Slot::Object);
        for part in &pair.parts {
            self.snapshot.part(&mut copy, part.slot);
            let key_at = self.snapshot.words().len();
            self.found(slot, object.read(part.index), level);
            slot = self.slot_under(key_at);
        }
        self.snapshot.close(copy, pair.header());
    }

    fn inner_array(&mut self, object: Instance<'a>, field: &str, most: usize, level: Level) {
        self.snapshot.push(Description::UNKNOWN.0);
        if let Some(array) = object.primitives(field) {
            self.primitives(array, array.length().min(most));
        } else if let Some(array) = object.objects(field) {
            self.elements(array, Window::of(0, most), level);
        }
    }

    /// Without a walk, or if the walk fails, it iterates where `record-collections=ALL` allows that.
    fn collection(&mut self, collection: Instance<'a>, way: Option<Walk>, level: Level) -> Option<()> {
        let window = level.window(self.limits, self.limits.collection_items);
        self.expect_locals();
        // A sparse table must not use up the steps that copying its items takes.
        let kept_steps = self.steps.left / 2;
        self.steps.left -= kept_steps;
        let mut found = way.and_then(|way| walk(&mut self.steps, collection, way, window));
        if found.is_none() && self.reader.catalog.options.collections.others && self.runs_code().is_some() {
            found = iterate(&mut self.steps, collection.object(), window);
        }
        self.steps.left += kept_steps;
        let (found, copy) = (found?, self.snapshot.open());
        for item in found.items {
            if self.make_room().is_none() {
                break;
            }
            let key_at = self.snapshot.words().len();
            self.item(item.key, level.in_container());
            if found.is_map {
                self.found(self.slot_under(key_at), FieldValue::Reference(item.value), level.in_container());
            }
        }
        self.snapshot
            .close(copy, Header::new(if found.is_map { Form::Entries } else { Form::Items }, 0).sized(found.size));
        Some(())
    }
}
