//! How a parameter, result or field is recorded, decided once from its declaration.

use calltape_format::value::Scalar;
use calltape_options::Options;

use super::{Description, Operand};
use crate::jvm::Primitive;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Slot {
    Boolean,
    Byte,
    Short,
    Char,
    Int,
    Long,
    Float,
    Double,
    Object,
    /// An object that, if it is a string, is SQL.
    LongText,
    /// An object that is shown only if it can hold no secret: null, an enum, a mere identity.
    SecretObject,
    SecretPrimitive,
    /// For `record-values=false`.
    Withheld,
    Void,
}

impl Slot {
    /// In the order of their numbers.
    pub const ALL: [Slot; 14] = {
        use Slot::*;
        [
            Boolean,
            Byte,
            Short,
            Char,
            Int,
            Long,
            Float,
            Double,
            Object,
            LongText,
            SecretObject,
            SecretPrimitive,
            Withheld,
            Void,
        ]
    };

    pub fn of(options: &Options, descriptor: &str) -> Slot {
        match Primitive::of_descriptor(descriptor) {
            _ if descriptor == "V" => Slot::Void,
            _ if !options.values => Slot::Withheld,
            Some(primitive) => Slot::ALL[primitive as usize],
            None => Slot::Object,
        }
    }

    /// For a field or a parameter.
    pub fn of_field(options: &Options, name: &str, descriptor: &str) -> Slot {
        match Slot::of(options, descriptor) {
            slot if options.secrets.matches(name) => slot.secret(),
            Slot::Object if name.to_ascii_lowercase().contains("sql") => Slot::LongText,
            slot => slot,
        }
    }

    pub fn secret(self) -> Slot {
        match self {
            Slot::Boolean | Slot::Withheld | Slot::Void => self,
            Slot::Object | Slot::LongText | Slot::SecretObject => Slot::SecretObject,
            _ => Slot::SecretPrimitive,
        }
    }

    /// For a primitive's bits, zero for null, or the description of an object that has nothing to read.
    #[inline(always)]
    pub fn plain(self, bits: i64) -> Scalar {
        match self {
            Slot::Object | Slot::LongText | Slot::SecretObject if bits == 0 => Scalar::Null,
            Slot::Object | Slot::LongText | Slot::SecretObject => Scalar::Reference(Description(bits).reference()),
            Slot::SecretPrimitive => Scalar::Redacted,
            Slot::Withheld | Slot::Void => Scalar::Missing,
            primitive => Primitive::ALL[primitive as usize % 8].scalar(bits),
        }
    }

    /// The whole value, if recording it takes no look inside an object.
    #[inline(always)]
    pub fn scalar(self, value: Operand<'_>) -> Option<Scalar> {
        match self {
            Slot::Object | Slot::LongText | Slot::SecretObject => value.opaque(),
            Slot::Void => None,
            slot => Some(slot.plain(value.bits())),
        }
    }
}
