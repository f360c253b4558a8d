//! Operators on constant scalars of up to 64 bits. `None` leaves the operation to run time.

use crate::ir::{BinaryOperator, Comparison, Scalar, UnaryOperator};

/// The lowest `bits` bits.
pub fn mask(bits: u16) -> u64 {
    u64::MAX.unbounded_shr(64u32.saturating_sub(bits.into()))
}

fn integer(scalar: Scalar, bits: u64) -> i128 {
    match scalar {
        Scalar::Int { bits: width, signed: true } => ((bits << (64 - width)) as i64 >> (64 - width)).into(),
        _ => bits.into(),
    }
}

fn float(scalar: Scalar, bits: u64) -> Option<f64> {
    match scalar {
        Scalar::Float { bits: 32 } => Some(f32::from_bits(bits as u32).into()),
        Scalar::Float { bits: 64 } => Some(f64::from_bits(bits)),
        _ => None,
    }
}

/// Rounding an exact `f64` result of `f32` arithmetic again gives the `f32` result. NaNs vary by host.
fn float_bits(scalar: Scalar, value: f64) -> Option<u64> {
    match scalar {
        _ if value.is_nan() => None,
        Scalar::Float { bits: 32 } => Some((value as f32).to_bits().into()),
        Scalar::Float { bits: 64 } => Some(value.to_bits()),
        _ => None,
    }
}

/// Operands are zero-extended, here and below. A result may have bits beyond its width, for the caller to drop.
pub fn unary(operator: UnaryOperator, scalar: Scalar, bits: u64) -> Option<u64> {
    use UnaryOperator::*;
    let width = u32::from(scalar.bits());
    if let Scalar::Float { .. } = scalar {
        let through = |function: fn(f64) -> f64| float_bits(scalar, function(float(scalar, bits)?));
        return match operator {
            Negate => Some(bits ^ 1 << (width - 1)),
            Abs => Some(bits & !(1 << (width - 1))),
            Sqrt => through(f64::sqrt),
            Floor => through(f64::floor),
            Ceil => through(f64::ceil),
            Trunc => through(f64::trunc),
            Round => through(f64::round),
            Sin => through(libm::sin),
            Cos => through(libm::cos),
            Tan => through(libm::tan),
            Exp => through(libm::exp),
            Exp2 => through(libm::exp2),
            Log => through(libm::log),
            Log2 => through(libm::log2),
            Log10 => through(libm::log10),
            _ => None,
        };
    }
    Some(match operator {
        Negate => bits.wrapping_neg(),
        Not => !bits,
        Abs => integer(scalar, bits).unsigned_abs() as u64,
        LeadingZeros => (bits.leading_zeros() + width - 64).into(),
        TrailingZeros => bits.trailing_zeros().min(width).into(),
        PopCount => bits.count_ones().into(),
        ByteSwap => bits.swap_bytes() >> (64 - width),
        BitReverse => bits.reverse_bits() >> (64 - width),
        _ => return None,
    })
}

pub fn binary(operator: BinaryOperator, scalar: Scalar, left: u64, right: u64) -> Option<u64> {
    use BinaryOperator::*;
    if let Scalar::Float { .. } = scalar {
        let (left, right) = (float(scalar, left)?, float(scalar, right)?);
        let result = match operator {
            Add => left + right,
            Subtract => left - right,
            Multiply => left * right,
            Divide => left / right,
            Modulo if left < 0.0 => float(scalar, float_bits(scalar, left % right + right)?)? % right,
            Remainder | Modulo => left % right,
            _ => return None,
        };
        return float_bits(scalar, result);
    }
    let (a, b) = (integer(scalar, left), integer(scalar, right));
    let amount = (right < scalar.bits().into()).then_some(right);
    let result = match operator {
        Add | AddWrap => a + b,
        Subtract | SubtractWrap => a - b,
        Multiply | MultiplyWrap => a.wrapping_mul(b),
        Divide => a.checked_div(b)?,
        Remainder => a.checked_rem(b)?,
        DivideFloor => (a * b.signum()).checked_div_euclid(b.abs())?,
        Modulo => a - b * (a * b.signum()).checked_div_euclid(b.abs())?,
        Minimum => a.min(b),
        Maximum => a.max(b),
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        ShiftLeft => a << amount?,
        ShiftRight => a >> amount?,
        _ => return None,
    };
    Some(result as u64)
}

pub fn compare(comparison: Comparison, scalar: Scalar, left: u64, right: u64) -> Option<bool> {
    let order = match scalar {
        Scalar::Float { .. } => float(scalar, left)?.partial_cmp(&float(scalar, right)?)?,
        _ => integer(scalar, left).cmp(&integer(scalar, right)),
    };
    Some(match comparison {
        Comparison::Equal => order.is_eq(),
        Comparison::NotEqual => order.is_ne(),
        Comparison::Less => order.is_lt(),
        Comparison::LessEqual => order.is_le(),
        Comparison::Greater => order.is_gt(),
        Comparison::GreaterEqual => order.is_ge(),
    })
}

pub fn convert(from: Scalar, to: Scalar, bits: u64) -> Option<u64> {
    match (from, to) {
        (Scalar::Float { .. }, Scalar::Float { .. }) => float_bits(to, float(from, bits)?),
        (Scalar::Float { .. }, _) => Some(float(from, bits)? as i128 as u64),
        (_, Scalar::Float { bits: 32 }) => Some((integer(from, bits) as f32).to_bits().into()),
        (_, Scalar::Float { .. }) => float_bits(to, integer(from, bits) as f64),
        _ => Some(integer(from, bits) as u64),
    }
}

/// A scalar as the intrinsics fold it, if `f64` holds it exactly.
pub fn to_double(scalar: Scalar, bits: u64) -> Option<f64> {
    match scalar {
        Scalar::Float { .. } => float(scalar, bits),
        _ => (scalar.bits() <= 32).then(|| integer(scalar, bits) as f64),
    }
}

/// The inverse of [`to_double`], which rounds.
pub fn from_double(scalar: Scalar, value: f64) -> Option<u64> {
    match scalar {
        Scalar::Float { .. } => float_bits(scalar, value),
        _ => Some(value as i64 as u64),
    }
}
