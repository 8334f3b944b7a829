//! How a parameter, result or field is recorded, decided once from its declaration.

use calltape_format::value::{Recipe, Scalar};
use calltape_names::Primitive;
use calltape_options::Options;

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
    /// An object that is shown only if it can hold no secret: null, an enum, a mere identity.
    SecretObject,
    SecretPrimitive,
    /// For `record-values=false`.
    Withheld,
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
    pub const BITS: usize = 4;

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

    #[inline(always)]
    pub fn is_object(self) -> bool {
        matches!(self, Slot::Object | Slot::LongText | Slot::SecretObject)
    }

    /// The value if there is no copy of it. An object's bits are its description, and a float's its raw ones.
    #[inline(always)]
    pub(crate) fn scalar(self, bits: i64) -> Scalar {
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
            Slot::SecretObject if object.has_contents() => Scalar::Redacted,
            _ if bits == 0 => Scalar::Null,
            _ if object.is_string() => Scalar::Missing,
            Slot::Object | Slot::LongText | Slot::SecretObject => Scalar::Reference(object.reference()),
        }
    }

    /// What [`Self::scalar`] does, without a branch, for the slot whose number is in the low bits.
    #[inline(always)]
    pub fn recipe(number: u32) -> &'static Recipe {
        const OBJECT: Recipe = Recipe::reference(Description::HAS_CONTENTS as u64);
        const BY_NUMBER: [Recipe; 16] = {
            let mut recipes = [Recipe::MISSING; 16];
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
            recipes[Slot::SecretObject as usize] = OBJECT;
            recipes[Slot::SecretPrimitive as usize] = Recipe::REDACTED;
            recipes
        };
        &BY_NUMBER[number as usize % 16]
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
