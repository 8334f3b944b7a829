//! The fields of an argument or result, as the probe has loaded them just before the event.

use calltape_format::value::{Shape, Size, ValueWriter};

use super::limits::Level;
use super::{Capture, Description, Operand};

/// The Java thread that staged the fields, and their object.
type Owner = (i64, Description);

pub struct StagedFields {
    /// Nothing once they are used, or if a part of them is missing.
    owner: Option<Owner>,
    /// The fields still to come.
    missing: usize,
    encoded: Vec<u8>,
}

impl StagedFields {
    pub const fn new() -> Self {
        StagedFields { owner: None, missing: 0, encoded: Vec::new() }
    }

    #[inline(always)]
    pub fn add<'a>(&mut self, capture: &mut Capture<'a>, owner: Owner, first_field: usize, values: &[Operand<'a>; 4]) {
        let fields = &capture.session.types.get(owner.1.reference().type_id).shown_fields()[first_field..];
        if first_field == 0 {
            (self.owner, self.missing) = (Some(owner), fields.len());
            self.encoded.clear();
        }
        if self.owner != Some(owner) || self.missing != fields.len() {
            self.owner = None;
            return;
        }
        let mut out = ValueWriter(&mut self.encoded);
        for (field, &value) in fields.iter().zip(values) {
            capture.write(&mut out, field.slot, value, Level::FIELD);
            self.missing -= 1;
        }
    }

    /// Writes the object with its fields. If they are not all here, because a virtual thread has moved to another
    /// carrier meanwhile, or if they are too large for the event, it writes nothing and returns false.
    #[inline(always)]
    pub fn write(&mut self, out: &mut ValueWriter<'_>, owner: Owner) -> bool {
        let fits = out.0.len() + self.encoded.len() < super::limits::EVENT_BYTES;
        let is_usable = self.owner.take() == Some(owner) && self.missing == 0 && fits;
        if is_usable {
            let open = out.open(owner.1.reference(), Shape::FIELDS);
            out.0.extend_from_slice(&self.encoded);
            out.close(open, Size::NONE);
        }
        is_usable
    }
}
