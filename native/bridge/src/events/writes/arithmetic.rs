//! The conversions and the arithmetic of a `VarHandle`, to tell what one has stored. Values are bits, as the probe
//! passes them.

use calltape_names::Primitive;
use calltape_weaving::Operator;

/// Gives each value one pattern of bits. It returns nothing from a float to an integer, which may have been rounded on
/// its way to the float.
pub fn convert(from: Primitive, bits: i64, to: Primitive) -> Option<i64> {
    use Primitive::{Double, Float};
    let (float, double) = (f32::from_bits(bits as u32), f64::from_bits(bits as u64));
    Some(match (from, to) {
        (Float, Float) => float.to_bits().into(),
        (Double, Double) => bits,
        (Float, Double) => f64::from(float).to_bits() as i64,
        (Double, Float) => (double as f32).to_bits().into(),
        (Float | Double, _) => return None,
        (_, Float) => (bits as f32).to_bits().into(),
        (_, Double) => (bits as f64).to_bits() as i64,
        _ => bits,
    })
}

/// An integer may have surplus high bits, which recording it drops.
pub fn combine(operator: Operator, primitive: Primitive, old: i64, operand: i64) -> i64 {
    match (operator, primitive) {
        (Operator::Add, Primitive::Float) => {
            (f32::from_bits(old as u32) + f32::from_bits(operand as u32)).to_bits().into()
        }
        (Operator::Add, Primitive::Double) => {
            (f64::from_bits(old as u64) + f64::from_bits(operand as u64)).to_bits() as i64
        }
        (Operator::Add, _) => old.wrapping_add(operand),
        (Operator::Or, _) => old | operand,
        (Operator::And, _) => old & operand,
        (Operator::Xor, _) => old ^ operand,
    }
}
