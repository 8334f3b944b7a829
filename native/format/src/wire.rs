//! Varints, and a cursor over bytes that may be damaged.

/// Bytes that do not follow the format, with the rule that they break.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Malformed(pub &'static str);

#[inline(always)]
pub(crate) fn put_varint(out: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

/// The varint of a number below 2^14, and its length. Which of the two that is cannot be predicted, so it takes no branch.
#[inline(always)]
pub(crate) fn short_varint(number: u64) -> (u16, usize) {
    let is_long = number >= 0x80;
    // Adding the high bits to themselves moves them into the second byte.
    ((number + (number & !0x7f) + (u64::from(is_long) << 7)) as u16, 1 + usize::from(is_long))
}

/// The same for a number below 2^56, such as an object's type and identity.
#[inline(always)]
pub(crate) fn word_varint(number: u64) -> (u64, usize) {
    let halves = number & 0x0fff_ffff | (number & 0x00ff_ffff_f000_0000) << 4;
    let quarters = halves + 3 * (halves & 0x0fff_c000_0fff_c000);
    let bytes = quarters + (quarters & 0x3f80_3f80_3f80_3f80);
    let last = (bytes | 1).ilog2() / 8;
    (bytes | 0x8080_8080_8080_8080 & ((1 << (8 * last)) - 1), 1 + last as usize)
}

#[inline(always)]
pub(crate) fn zigzag(number: i64) -> u64 {
    ((number << 1) ^ (number >> 63)) as u64
}

pub(crate) fn unzigzag(number: u64) -> i64 {
    (number >> 1) as i64 ^ -((number & 1) as i64)
}

#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    const CUT_SHORT: Malformed = Malformed("data ends too early");

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn byte(&mut self) -> Result<u8, Malformed> {
        self.0.split_off_first().copied().ok_or(Self::CUT_SHORT)
    }

    pub fn bytes(&mut self, length: usize) -> Result<&'a [u8], Malformed> {
        self.0.split_off(..length).ok_or(Self::CUT_SHORT)
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], Malformed> {
        let (array, rest) = self.0.split_first_chunk().ok_or(Self::CUT_SHORT)?;
        self.0 = rest;
        Ok(*array)
    }

    #[inline]
    pub fn varint(&mut self) -> Result<u64, Malformed> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.byte()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(Malformed("a number is longer than 64 bits"))
    }

    #[inline]
    pub fn varint_as<T: TryFrom<u64>>(&mut self) -> Result<T, Malformed> {
        T::try_from(self.varint()?).map_err(|_| Malformed("a number is out of range"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_varints_without_a_loop_are_those_of_the_loop() {
        let edges = (0..56).flat_map(|shift| [1 << shift, (2 << shift) - 1, (1 << shift) - 1]);
        for number in edges.chain((0..2000_u64).map(|it| it.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (8 + it % 56))) {
            let mut expected = Vec::new();
            put_varint(&mut expected, number);
            let (word, length) = word_varint(number);
            assert_eq!(word.to_le_bytes()[..length], expected, "{number:#x}");
            if number < 1 << 14 {
                assert_eq!(short_varint(number), (word as u16, length));
            }
        }
    }
}
