//! What a woven method keeps from its entry, and hands to each of its other probes.
//!
//! ```text
//!  31        30     8 7          6               5        4    0
//! | counted | depth  | encloses | caller is own | is own | result |
//! ```
//!
//! The depth is the one to come back to, and the result is one more than the number of its slot. A method that is left
//! out of the tree has its caller's depth and no result. Zero is a method outside the recording.
//!
//! Only a positive token makes an exit cross. A call that is only counted has a negative one, which leads to its frame in
//! a [sheet](super::sheet): that way woven code stays as it is, whatever becomes of a call.

use calltape_values::Slot;

#[derive(Clone, Copy)]
pub struct Token(pub i32);

impl Token {
    /// Set for a call whose exit ends an enclosure. It keeps that exit off the quick path.
    pub const ENCLOSES: i32 = 0x80;
    const CALLER_IS_OWN: i32 = 0x40;
    const IS_OWN: i32 = 0x20;
    pub const RESULT: i32 = 0x1f;

    #[inline(always)]
    pub fn new(depth: u32, result: Option<Slot>) -> Self {
        result.map_or(Token((depth << 8) as i32), |slot| Token::with_result(depth, slot as u32))
    }

    /// Takes the number of the result's slot.
    #[inline(always)]
    pub fn with_result(depth: u32, result: u32) -> Self {
        Token((depth << 8 | (result + 1)) as i32)
    }

    #[inline(always)]
    pub fn depth(self) -> u32 {
        self.0 as u32 >> 8
    }

    /// For a counted call whose result is or may hold a secret. It crosses, so that the secret is known when it turns up elsewhere.
    pub fn for_secret(result: Slot) -> Self {
        Token::new(0, Some(result))
    }

    /// The slot of [`Self::for_secret`].
    pub fn secret_result(self) -> Option<Slot> {
        self.result().filter(|_| self.depth() == 0)
    }

    /// For a suspend function that goes on. Its result is that of no slot, so it has steps but no exit.
    pub fn of_reentry(depth: u32) -> Self {
        Token((depth << 8) as i32 | Self::RESULT)
    }

    pub fn is_recorded(self) -> bool {
        self.0 & Self::ENCLOSES != 0 || self.result().is_some()
    }

    /// It is own code that runs now, if the method is. The token keeps what to go back to.
    #[inline(always)]
    pub fn entering(self, is_own: bool, is_in_own_code: &mut bool) -> Self {
        let caller_is_own = std::mem::replace(is_in_own_code, is_own);
        Token(self.0 | (i32::from(is_own) * Self::IS_OWN) | (i32::from(caller_is_own) * Self::CALLER_IS_OWN))
    }

    pub fn is_own(self) -> bool {
        self.0 & Self::IS_OWN != 0
    }

    #[inline(always)]
    pub fn caller_is_own(self) -> bool {
        self.0 & Self::CALLER_IS_OWN != 0
    }

    /// Whether own code gives or receives the result.
    #[inline(always)]
    pub fn is_near_own_code(self) -> bool {
        self.0 & (Self::IS_OWN | Self::CALLER_IS_OWN) != 0
    }

    pub fn without_result(self) -> Self {
        if self.result().is_some() { Token(self.0 & !Self::RESULT | (Slot::Void as i32 + 1)) } else { self }
    }

    #[inline(always)]
    pub fn result(self) -> Option<Slot> {
        Slot::ALL.get(((self.0 & (Self::ENCLOSES | Self::RESULT)) as usize).wrapping_sub(1)).copied()
    }
}
