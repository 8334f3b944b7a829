//! The first byte of an encoded value. Its two low bits say what follows, so that unknown tags can be skipped.

use calltape_names::Unboxed;

use super::{Reference, Scalar};
use crate::TypeId;
use crate::wire::{unzigzag, zigzag};

pub const FOLLOWS: u8 = 3;
pub const NOTHING: u8 = 0;
pub const VARINT: u8 = 1;
/// A three-byte length, then that many bytes.
pub const BODY: u8 = 2;
pub const BODY_LENGTH_BYTES: usize = 3;

pub const NULL: u8 = NOTHING;
pub const FALSE: u8 = 1 << 2 | NOTHING;
pub const TRUE: u8 = 2 << 2 | NOTHING;
pub const REDACTED: u8 = 3 << 2 | NOTHING;
pub const MISSING: u8 = 4 << 2 | NOTHING;

/// Only in a chunk's values column: the object that stood this many objects ago, or with zero the next new one.
pub const RECALL: u8 = VARINT;
pub const BYTE: u8 = 1 << 2 | VARINT;
pub const SHORT: u8 = 2 << 2 | VARINT;
pub const CHAR: u8 = 3 << 2 | VARINT;
pub const INT: u8 = 4 << 2 | VARINT;
pub const LONG: u8 = 5 << 2 | VARINT;
pub const FLOAT: u8 = 6 << 2 | VARINT;
pub const DOUBLE: u8 = 7 << 2 | VARINT;
pub const REFERENCE: u8 = 8 << 2 | VARINT;

pub const fn unboxed(kind: Unboxed) -> u8 {
    (9 + kind as u8) << 2 | VARINT
}

pub const TEXT: u8 = BODY;
pub const BYTES: u8 = 1 << 2 | BODY;
pub const OBJECT: u8 = 2 << 2 | BODY;

impl Reference {
    #[inline(always)]
    pub(crate) fn to_bits(self) -> u64 {
        u64::from(self.type_id.0) << 32 | u64::from(self.identity)
    }

    pub(crate) fn from_bits(bits: u64) -> Self {
        Reference { type_id: TypeId((bits >> 32) as u32), identity: bits as u32 }
    }
}

impl Scalar {
    /// Floats are byte-swapped: round ones end in zeros, which then make a short varint.
    #[inline(always)]
    pub(crate) fn to_tagged(self) -> (u8, u64) {
        match self {
            Scalar::Null => (NULL, 0),
            Scalar::Redacted => (REDACTED, 0),
            Scalar::Missing => (MISSING, 0),
            Scalar::Boolean(value) => (if value { TRUE } else { FALSE }, 0),
            Scalar::Byte(value) => (BYTE, zigzag(value.into())),
            Scalar::Short(value) => (SHORT, zigzag(value.into())),
            Scalar::Char(value) => (CHAR, value.into()),
            Scalar::Int(value) => (INT, zigzag(value.into())),
            Scalar::Long(value) => (LONG, zigzag(value)),
            Scalar::Float(value) => (FLOAT, value.to_bits().swap_bytes().into()),
            Scalar::Double(value) => (DOUBLE, value.to_bits().swap_bytes()),
            Scalar::Unboxed(kind, bits) => (unboxed(kind), bits),
            Scalar::Reference(reference) => (REFERENCE, reference.to_bits()),
        }
    }

    pub(crate) fn from_tagged(tag: u8, number: u64) -> Option<Self> {
        Some(match tag {
            NULL => Scalar::Null,
            REDACTED => Scalar::Redacted,
            MISSING => Scalar::Missing,
            FALSE | TRUE => Scalar::Boolean(tag == TRUE),
            BYTE => Scalar::Byte(unzigzag(number) as i8),
            SHORT => Scalar::Short(unzigzag(number) as i16),
            CHAR => Scalar::Char(number as u16),
            INT => Scalar::Int(unzigzag(number) as i32),
            LONG => Scalar::Long(unzigzag(number)),
            FLOAT => Scalar::Float(f32::from_bits((number as u32).swap_bytes())),
            DOUBLE => Scalar::Double(f64::from_bits(number.swap_bytes())),
            REFERENCE => Scalar::Reference(Reference::from_bits(number)),
            _ => Scalar::Unboxed(Unboxed::ALL.into_iter().find(|&kind| unboxed(kind) == tag)?, number),
        })
    }
}
