//! Takes each value of an event to the encoder: from the probe's snapshot, or else from one that is filled now.

use std::cell::Cell;

use calltape_format::ring::Draft;
use calltape_format::value::Scalar;
use calltape_jvm::FieldValue;
use calltape_secrets::{Clue, Column, Secrecy, SecretParameters};
use calltape_values::{Description, Level, Slot, Snapshot, Value, column_of_label, number_of_parameter};

use super::copier::Copier;
use super::{Memory, Operand, Reader};
use crate::catalog::Kind;
use crate::faults;

thread_local! {
    static SPARE: Cell<Snapshot> = const { Cell::new(Snapshot::new()) };
}

#[derive(Clone, Copy)]
pub struct Values<'a, 'm> {
    pub reader: Reader<'a>,
    /// With the probe's copies of this event's values.
    pub memory: Option<&'m Memory>,
    /// Own code passes or receives them, so a library's objects are read too.
    pub is_near_own_code: bool,
    /// They lie within a call that fetches a secret, so any of them may be that.
    pub are_veiled: bool,
}

impl<'a> Values<'a, '_> {
    /// Drafts an event's only value.
    #[inline(always)]
    pub fn record(self, draft: &mut Draft, slot: Slot, value: Operand<'a>) {
        self.record_at(draft, slot, value, 0);
    }

    pub fn record_at(self, draft: &mut Draft, slot: Slot, value: Operand<'a>, position: usize) {
        let encoder = self.reader.encoder;
        if self.are_veiled && !self.shows_through_veil(value) {
            return encoder.record_veiled(draft, slot, value.bits());
        }
        if self.with_snapshot(slot, value, position, |it| encoder.try_without_identities(draft, slot, it)).is_none() {
            self.with_new_snapshot(slot, value, true, |it| encoder.record(draft, slot, it));
        }
    }

    /// The same for one that was read from a field or an array.
    pub fn record_field(self, draft: &mut Draft, slot: Slot, value: FieldValue<'a>) {
        match self.reader.operand_of(value) {
            Some(operand) => self.record(draft, slot, operand),
            None => draft.scalar(Scalar::Missing),
        }
    }

    /// An enum is no column's value, and an exception leaves the driver anyway.
    #[cold]
    fn shows_through_veil(self, value: Operand<'a>) -> bool {
        self.remember_failed_conversion(value);
        self.reader.plan_of(value).is_some_and(|it| matches!(it.kind, Kind::Enum) || !it.exception_types.is_empty())
    }

    /// Of the values that go by this key.
    pub fn secrecy_under(self, key: Operand<'a>, position: usize) -> Secrecy {
        let is_name = self.reader.plan_of(key).is_none_or(|plan| matches!(plan.kind, Kind::Enum));
        if is_name {
            self.with_snapshot(Slot::Object, key, position, |key| self.reader.encoder.secrecy_under(key))
        } else {
            Secrecy::None
        }
    }

    /// The number that stands for the parameter with this name.
    pub fn number_of_parameter(self, name: Operand<'a>, position: usize) -> Option<u32> {
        self.with_snapshot(Slot::Object, name, position, number_of_parameter)
    }

    pub fn column_of_label(self, label: Operand<'a>, position: usize) -> Option<Column> {
        self.with_snapshot(Slot::Object, label, position, column_of_label)
    }

    pub fn secret_columns(self, sql: Operand<'a>, position: usize) -> Vec<Column> {
        self.with_snapshot(Slot::LongText, sql, position, |sql| self.reader.encoder.secret_columns(sql))
    }

    /// Takes an entry's operands.
    pub fn secret_parameters(self, clue: Clue, operands: &[Operand<'a>]) -> SecretParameters {
        clue.text().map(|index| 1 + index).map_or(SecretParameters::NONE, |position| {
            let of_text = |text: Value<'_>| self.reader.encoder.secret_parameters(clue, text);
            self.with_snapshot(Slot::LongText, operands[position], position, of_text)
        })
    }

    /// Drafts an entry's operand, which may be or hold some of those.
    #[inline(always)]
    pub fn record_operand(
        self,
        draft: &mut Draft,
        slot: Slot,
        value: Operand<'a>,
        position: usize,
        secrets: &SecretParameters,
    ) {
        match position.checked_sub(1).filter(|_| !secrets.numbers.is_empty() && !self.are_veiled) {
            None => self.record_at(draft, slot, value, position),
            Some(index) if secrets.lie_within(index) => self.with_new_snapshot(slot, value, true, |values| {
                self.reader.encoder.record_parameters(draft, slot, values, secrets)
            }),
            Some(index) => self.record_at(draft, slot.hiding(secrets.of_argument(index)), value, position),
        }
    }

    /// For an argument that is drafted during a later event.
    pub fn copy(self, slot: Slot, value: Operand<'a>) -> Snapshot {
        let mut snapshot = Snapshot::new();
        self.fill(&mut snapshot, slot, value, true);
        snapshot
    }

    /// Drafts that as [`Self::record_operand`] would. It takes the argument's index.
    pub fn record_copy(self, draft: &mut Draft, slot: Slot, copy: &Snapshot, index: usize, secrets: &SecretParameters) {
        let (encoder, value) = (self.reader.encoder, copy.value(slot));
        if self.are_veiled {
            encoder.record_veiled(draft, slot, value.bits());
        } else if secrets.lie_within(index) {
            encoder.record_parameters(draft, slot, value, secrets);
        } else {
            encoder.record(draft, slot.hiding(secrets.of_argument(index)), value);
        }
    }

    #[inline(always)]
    fn with_snapshot<T>(self, slot: Slot, value: Operand<'a>, position: usize, work: impl FnOnce(Value<'_>) -> T) -> T {
        let copied = Value::new(slot, value.bits(), self.memory.map_or(&[], |memory| memory.of_value(position)));
        let has_more = self.is_near_own_code && slot.is_object() && value.description().has_more();
        if self.reader.encoder.is_whole(slot, copied) && !has_more || faults::is_injected("no-jni-reads") {
            return work(copied);
        }
        self.with_new_snapshot(slot, value, false, work)
    }

    fn with_new_snapshot<T>(
        self,
        slot: Slot,
        value: Operand<'a>,
        identifies_strings: bool,
        work: impl FnOnce(Value<'_>) -> T,
    ) -> T {
        with_spare(|snapshot| {
            self.fill(snapshot, slot, value, identifies_strings);
            work(snapshot.value(slot))
        })
    }

    fn fill(self, snapshot: &mut Snapshot, slot: Slot, value: Operand<'a>, identifies_strings: bool) {
        let mut copier = Copier::new(self.reader, snapshot);
        copier.is_near_own_code = self.is_near_own_code;
        copier.identifies_strings = identifies_strings && self.reader.catalog.options.identity;
        copier.value(slot, value, Level::TOP);
    }
}

/// What the probe cannot read while it fills a snapshot.
pub enum Request {
    /// The copy of an object at this level.
    Contents(Level),
    /// The two frames of an exception.
    Origin,
}

/// Puts it at `address`, and returns the address after it. Without that, the event reads the whole value.
pub fn copy_for_probe<'a>(
    reader: Reader<'a>,
    memory: &mut Memory,
    address: i64,
    object: Operand<'a>,
    request: Request,
) -> Option<i64> {
    with_spare(|snapshot| {
        let mut copier = Copier::new(reader, snapshot);
        copier.may_run_code = false;
        let descriptions = match request {
            Request::Contents(_) if faults::is_injected("no-jni-reads") => return Some(address),
            Request::Contents(level) => {
                copier.value(Slot::Object, object, level);
                1
            }
            Request::Origin => {
                copier.origin(reader.instance_of(object));
                0
            }
        };
        if copier.has_more {
            memory.flag(address, Description::HAS_MORE);
        }
        (!copier.lacks_code).then(|| memory.put(address, &snapshot.words()[descriptions..]))?
    })
}

fn with_spare<T>(work: impl FnOnce(&mut Snapshot) -> T) -> T {
    let mut snapshot = SPARE.try_with(Cell::take).unwrap_or_default();
    let result = work(&mut snapshot);
    snapshot.clear();
    let _ = SPARE.try_with(|spare| spare.set(snapshot));
    result
}
