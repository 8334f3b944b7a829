//! Large numbers.

use num_bigint::{BigInt, BigUint, Sign};

/// Some 600 digits. Turning a longer number into digits would cost too much.
pub const MAX_MAGNITUDE_WORDS: usize = 64;

/// `words` are the first of a magnitude that has `length`, the highest first.
pub fn big_integer(signum: i64, words: &[u32], length: usize) -> Option<String> {
    let sign = if signum < 0 { Sign::Minus } else { Sign::Plus };
    if length > MAX_MAGNITUDE_WORDS {
        let bits = length * 32 - words.first()?.leading_zeros() as usize;
        return Some(format!("{}… ({bits} bits)", if sign == Sign::Minus { "-" } else { "" }));
    }
    let magnitude = BigUint::new(words.get(..length)?.iter().rev().copied().collect());
    Some(BigInt::from_biguint(sign, magnitude).to_string())
}

/// By the rules of `BigDecimal.toString`.
pub fn with_scale(unscaled: &str, scale: i64) -> String {
    let (sign, digits) = unscaled.strip_prefix('-').map_or(("", unscaled), |digits| ("-", digits));
    let exponent = digits.len() as i64 - 1 - scale;
    if scale == 0 {
        unscaled.to_owned()
    } else if !digits.is_ascii() {
        format!("{unscaled} × 10^{}", -scale)
    } else if scale > 0 && exponent >= -6 {
        let padded = format!("{digits:0>width$}", width = scale as usize + 1);
        let (whole, fraction) = padded.split_at(padded.len() - scale as usize);
        format!("{sign}{whole}.{fraction}")
    } else {
        let (first, rest) = digits.split_at(1);
        format!("{sign}{first}{}{rest}E{exponent:+}", if rest.is_empty() { "" } else { "." })
    }
}

/// The indexes of the bits that are set.
pub fn bit_set(words: &[u64]) -> String {
    let set = (0..words.len() * 64).filter(|index| words[index / 64] >> (index % 64) & 1 != 0);
    format!("{{{}}}", set.map(|index| index.to_string()).collect::<Vec<_>>().join(", "))
}
