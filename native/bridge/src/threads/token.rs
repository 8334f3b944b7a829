//! What a woven method keeps from its entry, and hands to each of its other probes.
//!
//! ```text
//!  31        30     8 7          6    0
//! | counted | depth  | encloses | result |
//! ```
//!
//! The depth is the one to come back to, and the result is one more than the number of its slot. A method that is left
//! out of the tree has its caller's depth and no result. Zero is a method outside the recording.
//!
//! Only a positive token makes an exit cross. The negative ones are for the probe to give, to a call that it counts but
//! does not record: that way woven code stays as it is, whatever becomes of a call.

use calltape_values::Slot;

#[derive(Clone, Copy)]
pub struct Token(pub i32);

impl Token {
    /// Set for a call whose exit ends an enclosure. It keeps that exit off the quick path.
    pub const ENCLOSES: i32 = 0x80;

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

    pub fn is_recorded(self) -> bool {
        self.0 as u8 != 0
    }

    pub fn without_result(self) -> Self {
        if self.result().is_some() { Token::new(self.depth(), Some(Slot::Void)) } else { self }
    }

    #[inline(always)]
    pub fn result(self) -> Option<Slot> {
        Slot::ALL.get(usize::from(self.0 as u8).wrapping_sub(1)).copied()
    }
}
