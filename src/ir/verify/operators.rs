//! Arithmetic, comparisons and conversions, against the types of their operands.

use super::{Verdict, Verifier, require, require_result};
use crate::ir::{BinaryOperator, Comparison, Scalar, Type, UnaryOperator};

const WRONG_OPERAND: &str = "does not take this type";

fn is_bool(ty: Type) -> bool {
    ty.lane() == Some(Scalar::Bool)
}

fn is_integer(ty: Type) -> bool {
    matches!(ty.lane(), Some(Scalar::Int { .. }))
}

fn is_unsigned(ty: Type) -> bool {
    is_integer(ty) && !ty.is_signed()
}

fn is_number(ty: Type) -> bool {
    is_integer(ty) || ty.is_float()
}

fn width(ty: Type) -> u16 {
    ty.lane().map_or(0, Scalar::bits)
}

/// Both are scalars, or vectors of one length.
fn require_same_lanes(a: Type, b: Type) -> Verdict {
    require(a.with_lane(Scalar::Bool) == b.with_lane(Scalar::Bool), "mixes numbers of lanes")
}

pub fn check_unary(operator: UnaryOperator, operand: Type, ty: Type) -> Verdict {
    use UnaryOperator::*;
    let is_taken = match operator {
        Negate | Abs => is_number(operand),
        Not => is_integer(operand) || is_bool(operand),
        LeadingZeros | TrailingZeros | PopCount | BitReverse => is_integer(operand),
        ByteSwap => is_integer(operand) && width(operand).is_multiple_of(8),
        Sqrt | Sin | Cos | Tan | Exp | Exp2 | Log | Log2 | Log10 | Floor | Ceil | Trunc | Round => operand.is_float(),
    };
    require(is_taken, WRONG_OPERAND)?;
    if matches!(operator, LeadingZeros | TrailingZeros | PopCount) {
        require_same_lanes(operand, ty)?;
        require(is_unsigned(ty) && u32::from(width(ty)) > width(operand).ilog2(), "has a type that holds no count")
    } else if operator == Abs && operand.is_signed() {
        require_result(ty, operand.with_lane(Scalar::Int { bits: width(operand), signed: false }))
    } else {
        require_result(ty, operand)
    }
}

/// Whether an operator takes a left operand of this type.
fn takes(operator: BinaryOperator, ty: Type) -> bool {
    use BinaryOperator::*;
    match operator {
        Add | Subtract | Multiply | Divide | Remainder | Modulo => is_number(ty),
        AddWrap | SubtractWrap | MultiplyWrap | AddSaturate | SubtractSaturate | MultiplySaturate => is_integer(ty),
        AddOverflows | SubtractOverflows | MultiplyOverflows | DivideFloor => is_integer(ty),
        ShiftLeft | ShiftLeftSaturate | ShiftRight => is_integer(ty),
        And | Or | Xor => is_integer(ty) || is_bool(ty),
        Minimum | Maximum => is_number(ty) || is_bool(ty),
    }
}

pub fn check_binary(operator: BinaryOperator, left: Type, right: Type, ty: Type) -> Verdict {
    use BinaryOperator::*;
    require(takes(operator, left), WRONG_OPERAND)?;
    if matches!(operator, ShiftLeft | ShiftLeftSaturate | ShiftRight) {
        require(is_unsigned(right), "shifts by what is not unsigned")?;
        require_same_lanes(left, right)?;
    } else {
        require(left == right, "has operands of two types")?;
    }
    let is_test = matches!(operator, AddOverflows | SubtractOverflows | MultiplyOverflows);
    require_result(ty, if is_test { left.with_lane(Scalar::Bool) } else { left })
}

pub fn check_compare(comparison: Comparison, left: Type, right: Type, ty: Type) -> Verdict {
    let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
    let has_only_equality = is_bool(left) || left.space().is_some();
    require(is_number(left) || (is_equality && has_only_equality), WRONG_OPERAND)?;
    require(left.is_like(right), "has operands of two types")?;
    require_result(ty, left.with_lane(Scalar::Bool))
}

pub fn check_reduce(operator: BinaryOperator, vector: Type, ty: Type) -> Verdict {
    use BinaryOperator::*;
    let Type::Vector(lane, _) = vector else { return Err(WRONG_OPERAND) };
    let is_fold = matches!(operator, And | Or | Xor | Minimum | Maximum | Add | Multiply | AddWrap | MultiplyWrap);
    require(is_fold, "has an operator that folds no lanes")?;
    require(takes(operator, vector), WRONG_OPERAND)?;
    require_result(ty, Type::Scalar(lane))
}

pub fn check_convert(operand: Type, ty: Type) -> Verdict {
    require(is_number(operand) || is_bool(operand), WRONG_OPERAND)?;
    require(is_number(ty), "makes no number")?;
    require_same_lanes(operand, ty)
}

pub fn check_select(condition: Type, arms: [Type; 2], ty: Type) -> Verdict {
    require(is_bool(condition), "has a condition that is no bool")?;
    if condition != Type::BOOL {
        require_same_lanes(condition, ty)?;
    }
    require(arms[0].is_like(arms[1]), "has operands of two types")?;
    require_result(ty, arms[0])
}

impl Verifier<'_> {
    pub fn check_bitcast(&self, operand: Type, ty: Type) -> Verdict {
        if operand.space().is_some() || ty.space().is_some() {
            return require([operand, ty].contains(&self.module.usize()), "pairs a pointer with what is no usize");
        }
        require(is_number(operand) && is_number(ty), WRONG_OPERAND)?;
        require_same_lanes(operand, ty)?;
        require(width(operand) == width(ty), "changes the width")
    }
}
