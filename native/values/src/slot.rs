//! How a parameter, result or field is recorded, decided once from its declaration.

use calltape_format::value::{Recipe, Scalar};
use calltape_names::{Primitive, Unboxed};
use calltape_options::Options;
use calltape_secrets::Secrecy;

use crate::Description;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
    /// An object whose text and bytes are hidden, also within containers. Another object's fields have their own slots.
    SecretText,
    /// The same, and its numbers.
    SecretObject,
    // The same two, for what may well be no secret.
    DoubtfulText,
    DoubtfulObject,
    /// Also for an object that is hidden without being read.
    SecretPrimitive,
    /// For `record-values=false`.
    Withheld,
    // As in `Unboxed`.
    UByte,
    UShort,
    UInt,
    ULong,
    Duration,
    Void,
}

impl From<Primitive> for Slot {
    #[inline(always)]
    fn from(primitive: Primitive) -> Self {
        Slot::ALL[primitive as usize]
    }
}

impl Slot {
    /// What a slot's number takes.
    pub const BITS: usize = 5;

    /// In the order of their numbers.
    pub const ALL: [Slot; 22] = {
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
            SecretText,
            SecretObject,
            DoubtfulText,
            DoubtfulObject,
            SecretPrimitive,
            Withheld,
            UByte,
            UShort,
            UInt,
            ULong,
            Duration,
            Void,
        ]
    };

    /// By the number in the low bits.
    #[inline(always)]
    pub fn numbered(number: u32) -> Slot {
        Slot::ALL[(number as usize % (1 << Self::BITS)).min(Slot::Void as usize)]
    }

    pub fn of(options: &Options, descriptor: &str) -> Slot {
        match Primitive::of_descriptor(descriptor) {
            _ if descriptor == "V" => Slot::Void,
            _ if !options.values => Slot::Withheld,
            Some(primitive) => primitive.into(),
            None => Slot::Object,
        }
    }

    /// For a field or a parameter, whose name may say that it is SQL.
    pub fn named(options: &Options, name: &str, descriptor: &str) -> Slot {
        match Slot::of(options, descriptor) {
            Slot::Object if name.to_ascii_lowercase().contains("sql") => Slot::LongText,
            slot => slot,
        }
    }

    /// For a primitive that Kotlin declares as one of its own types.
    pub fn unboxed(self, kind: Option<Unboxed>) -> Slot {
        let is_plain = matches!(self, Slot::Byte | Slot::Short | Slot::Int | Slot::Long);
        kind.filter(|_| is_plain).map_or(self, |kind| Slot::ALL[Slot::UByte as usize + kind as usize])
    }

    #[inline]
    pub fn hiding(self, secrecy: Secrecy) -> Slot {
        match secrecy.max(self.secrecy()) {
            Secrecy::None => self,
            _ if matches!(self, Slot::Boolean | Slot::Withheld | Slot::Void) => self,
            _ if !self.is_object() => {
                if secrecy.hides_numbers() {
                    Slot::SecretPrimitive
                } else {
                    self
                }
            }
            Secrecy::DoubtfulText => Slot::DoubtfulText,
            Secrecy::Doubtful => Slot::DoubtfulObject,
            Secrecy::OfText => Slot::SecretText,
            Secrecy::Whole => Slot::SecretObject,
        }
    }

    /// Of an object.
    #[inline(always)]
    pub fn secrecy(self) -> Secrecy {
        match self {
            Slot::DoubtfulText => Secrecy::DoubtfulText,
            Slot::DoubtfulObject => Secrecy::Doubtful,
            Slot::SecretText => Secrecy::OfText,
            Slot::SecretObject => Secrecy::Whole,
            _ => Secrecy::None,
        }
    }

    #[inline(always)]
    pub fn is_object(self) -> bool {
        (Slot::Object as u8..=Slot::DoubtfulObject as u8).contains(&(self as u8))
    }

    /// The value if there is no copy of it. An object's bits are its description, and a float's its raw ones.
    #[inline(always)]
    pub fn scalar(self, bits: i64) -> Scalar {
        let object = Description(bits);
        match self {
            Slot::Boolean => Scalar::Boolean(bits & 1 != 0),
            Slot::Byte => Scalar::Byte(bits as i8),
            Slot::Short => Scalar::Short(bits as i16),
            Slot::Char => Scalar::Char(bits as u16),
            Slot::Int => Scalar::Int(bits as i32),
            Slot::Long => Scalar::Long(bits),
            Slot::Float => Scalar::Float(f32::from_bits(bits as u32)),
            Slot::Double => Scalar::Double(f64::from_bits(bits as u64)),
            Slot::Withheld | Slot::Void => Scalar::Missing,
            Slot::SecretPrimitive => Scalar::Redacted,
            Slot::UByte => Scalar::Unboxed(Unboxed::UByte, (bits as u8).into()),
            Slot::UShort => Scalar::Unboxed(Unboxed::UShort, (bits as u16).into()),
            Slot::UInt => Scalar::Unboxed(Unboxed::UInt, (bits as u32).into()),
            Slot::ULong => Scalar::Unboxed(Unboxed::ULong, bits as u64),
            Slot::Duration => Scalar::Unboxed(Unboxed::Duration, bits as u64),
            _ if bits == 0 => Scalar::Null,
            Slot::Object | Slot::LongText if object.is_string() => Scalar::Missing,
            _ if object.is_string() => Scalar::Redacted,
            _ => Scalar::Reference(object.reference()),
        }
    }

    /// What [`Self::scalar`] does, without a branch, for the slot whose number is in the low bits.
    #[inline(always)]
    pub fn recipe(number: u32) -> &'static Recipe {
        const OBJECT: Recipe = Recipe::reference((Description::HAS_CONTENTS | Description::COPIED) as u64);
        const BY_NUMBER: [Recipe; 1 << Slot::BITS] = {
            let mut recipes = [Recipe::MISSING; _];
            recipes[Slot::Boolean as usize] = Recipe::BOOLEAN;
            recipes[Slot::Byte as usize] = Recipe::BYTE;
            recipes[Slot::Short as usize] = Recipe::SHORT;
            recipes[Slot::Char as usize] = Recipe::CHAR;
            recipes[Slot::Int as usize] = Recipe::INT;
            recipes[Slot::Long as usize] = Recipe::LONG;
            recipes[Slot::Float as usize] = Recipe::FLOAT;
            recipes[Slot::Double as usize] = Recipe::DOUBLE;
            recipes[Slot::Object as usize] = OBJECT;
            recipes[Slot::LongText as usize] = OBJECT;
            recipes[Slot::SecretText as usize] = OBJECT;
            recipes[Slot::SecretObject as usize] = OBJECT;
            recipes[Slot::DoubtfulText as usize] = OBJECT;
            recipes[Slot::DoubtfulObject as usize] = OBJECT;
            recipes[Slot::SecretPrimitive as usize] = Recipe::REDACTED;
            recipes[Slot::UByte as usize] = Recipe::unboxed(Unboxed::UByte);
            recipes[Slot::UShort as usize] = Recipe::unboxed(Unboxed::UShort);
            recipes[Slot::UInt as usize] = Recipe::unboxed(Unboxed::UInt);
            recipes[Slot::ULong as usize] = Recipe::unboxed(Unboxed::ULong);
            recipes[Slot::Duration as usize] = Recipe::unboxed(Unboxed::Duration);
            recipes
        };
        &BY_NUMBER[number as usize % BY_NUMBER.len()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_recipe_gives_the_slots_scalar_or_asks_for_a_draft() {
        let mut random = fastrand::Rng::with_seed(6);
        let edges = (0..64).flat_map(|shift| [-1, 0, 1].map(|off| (1_i64 << shift).wrapping_add(off)));
        let mut numbers: Vec<i64> = edges.flat_map(|edge| [edge, edge.wrapping_neg()]).collect();
        numbers.extend((0..2000).map(|_| random.i64(..) >> random.u32(..64)));
        for slot in Slot::ALL {
            let recipe = Slot::recipe(slot as u32);
            for &bits in &numbers {
                // A string always has contents.
                let bits = if slot.is_object() { bits & !Description::STRING } else { bits };
                let agrees = recipe.agrees_with(bits, slot.scalar(bits));
                assert_ne!(agrees, Some(false), "{slot:?} {bits:#x}");
                assert!(agrees.is_none() || !slot.is_object() || !Description(bits).has_contents());
            }
            let usual = i64::from(!matches!(slot, Slot::Float | Slot::Double));
            assert_eq!(recipe.agrees_with(usual, slot.scalar(usual)), Some(true), "{slot:?}");
        }
    }
}
