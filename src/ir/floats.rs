//! What may be done to an operation on floats.

use super::{Function, Op, Type};
use crate::named::named_enum;
use crate::target;

named_enum! {
    /// From the least strict to the most.
    pub enum FloatMode {
        /// Anything that the API allows.
        Fast "fast",
        /// A product may fuse into the sum that uses it. Sums keep their order.
        Fused "fused",
        /// Each operation rounds by itself. Our own expansions depend on that, but ask no more of the device.
        Unfused "unfused",
        /// That, and NaN, infinity and signed zero keep their rules.
        Strict "strict",
    }
}

impl From<target::FloatMode> for FloatMode {
    fn from(mode: target::FloatMode) -> Self {
        match mode {
            target::FloatMode::Fused => Self::Fused,
            target::FloatMode::Strict => Self::Strict,
            target::FloatMode::Fast => Self::Fast,
        }
    }
}

impl Function {
    /// Whether an operation with a result of type `ty` computes with floats, so that its mode matters.
    pub fn has_float_mode(&self, op: &Op, ty: Type) -> bool {
        match *op {
            Op::Unary(..) | Op::Binary(..) | Op::MultiplyAdd(..) | Op::Reduce(..) | Op::Scale(..) => ty.is_float(),
            Op::Compare(_, operand, _) | Op::Convert(operand) => ty.is_float() || self.type_of(operand).is_float(),
            _ => false,
        }
    }
}
