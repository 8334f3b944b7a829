//! How a parameter, result or field is recorded, decided once from its declaration.

use calltape_format::ring::Recipe;
use calltape_format::value::Scalar;
use calltape_options::Options;

use super::Description;
use crate::jvm::Primitive;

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

    #[inline(always)]
    pub fn is_object(self) -> bool {
        matches!(self, Slot::Object | Slot::LongText | Slot::SecretObject)
    }

    /// The whole value, if recording it takes no look inside an object. An object's bits are its description.
    #[inline(always)]
    pub fn plain(self, bits: i64) -> Option<Scalar> {
        match self {
            Slot::Object | Slot::LongText | Slot::SecretObject => Description(bits).opaque(),
            Slot::SecretPrimitive => Some(Scalar::Redacted),
            Slot::Withheld | Slot::Void => Some(Scalar::Missing),
            primitive => Some(Primitive::ALL[primitive as usize % 8].scalar(bits)),
        }
    }

    /// What [`Self::plain`] does, without a branch, for the slot whose number is in the low four bits.
    #[inline(always)]
    pub fn recipe(number: u32) -> &'static Recipe {
        const OBJECT: Recipe = Recipe::reference(Description::CONTENTS as u64);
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
                // No scalar agrees with an object that has contents, so that must ask for a draft.
                let scalar = slot.plain(bits).unwrap_or(Scalar::Redacted);
                assert_ne!(recipe.agrees_with(bits, scalar), Some(false), "{slot:?} {bits:#x}");
            }
            let usual = i64::from(!matches!(slot, Slot::Float | Slot::Double));
            assert_eq!(recipe.agrees_with(usual, slot.plain(usual).unwrap()), Some(true), "{slot:?}");
        }
    }
}
