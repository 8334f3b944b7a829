//! Takes each value of an event to the encoder: from the probe's snapshot, or else from one that is filled now.

use std::cell::Cell;

use calltape_format::ring::Draft;
use calltape_format::value::Scalar;
use calltape_jvm::FieldValue;
use calltape_values::{Encoder, Level, Slot, Snapshot, Value};

use super::copier::Copier;
use super::{Memory, Operand, Reader};
use crate::faults;

thread_local! {
    static SPARE: Cell<Snapshot> = const { Cell::new(Snapshot::new()) };
}

#[derive(Clone, Copy)]
pub struct Values<'a, 'm> {
    pub reader: Reader<'a>,
    pub encoder: &'static Encoder<'static>,
    /// With the probe's copies of this event's values.
    pub memory: Option<&'m Memory>,
}

impl<'a> Values<'a, '_> {
    /// Drafts an event's only value.
    #[inline(always)]
    pub fn record(self, draft: &mut Draft, slot: Slot, value: Operand<'a>) {
        self.record_at(draft, slot, value, 0);
    }

    pub fn record_at(self, draft: &mut Draft, slot: Slot, value: Operand<'a>, position: usize) {
        self.with_snapshot(slot, value, position, |value| self.encoder.record(draft, slot, value));
    }

    /// The same for one that was read from a field or an array.
    pub fn record_field(self, draft: &mut Draft, slot: Slot, value: FieldValue<'a>) {
        match self.reader.operand_of(value) {
            Some(operand) => self.record(draft, slot, operand),
            None => draft.scalar(Scalar::Missing),
        }
    }

    pub fn is_secret_key(self, key: Operand<'a>, position: usize) -> bool {
        // Of other objects than strings, this slot reads an enum's name and little else.
        let slot = if key.description().is_string() { Slot::Object } else { Slot::SecretObject };
        self.with_snapshot(slot, key, position, |key| self.encoder.is_secret_key(key))
    }

    #[inline(always)]
    fn with_snapshot<T>(self, slot: Slot, value: Operand<'a>, position: usize, work: impl FnOnce(Value<'_>) -> T) -> T {
        let copied = Value::new(slot, value.bits(), self.memory.map_or(&[], |memory| memory.of_value(position)));
        if self.encoder.is_whole(slot, copied) || faults::is_injected("no-jni-reads") {
            return work(copied);
        }
        with_spare(|snapshot| {
            Copier::new(self.reader, snapshot).value(slot, value, Level::TOP);
            work(snapshot.value(slot))
        })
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
