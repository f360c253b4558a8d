//! Which operations a target has. Legalisation expands the others, and code generation never meets them.

use super::{BinaryOperator, Function, Op, Scalar, Type, UnaryOperator};
use crate::target::Os;

/// Whether code generation takes an operation as it is. Its operands are values of `function`.
pub fn is_legal(function: &Function, op: &Op, ty: Type, os: Os) -> bool {
    let is_opencl = os == Os::OpenCl;
    if is_opencl && is_half_function(op, ty) {
        return false;
    }
    let type_of = |value| function.type_of(value);
    match *op {
        Op::Unary(operator, operand) => is_legal_unary(operator, type_of(operand), ty, is_opencl),
        Op::Binary(operator, left, _) => is_legal_binary(operator, type_of(left), is_opencl),
        // Converting such a vector is a library function too, though converting a lane is not.
        Op::Convert(operand) if is_opencl && [ty, type_of(operand)].into_iter().any(is_half_vector) => false,
        Op::Bitcast(operand) if matches!(ty, Type::Vector(lane, _) if lane.bits() == 16) => {
            type_of(operand).is_float() == ty.is_float() && ty.is_native()
        }
        Op::Compare(_, operand, _) | Op::Convert(operand) | Op::Bitcast(operand) => {
            type_of(operand).is_native() && ty.is_native()
        }
        Op::MultiplyAdd(..) | Op::Select { .. } => ty.is_native(),
        Op::Reduce(operator, vector) => {
            let is_logical = matches!(operator, BinaryOperator::And | BinaryOperator::Or) && ty == Type::BOOL;
            is_logical && type_of(vector).is_native()
        }
        // The rest do not depend on the target. Other passes remove those that SPIR-V lacks.
        Op::Parameter(_) | Op::Bits(_) | Op::Constant(_) | Op::Undefined | Op::Global(_) => true,
        Op::Construct(_) | Op::Splat(_) | Op::Wrap { .. } | Op::Extract(..) | Op::Copy(_) | Op::Reinterpret(_) => true,
        Op::MultiplyHigh(..) | Op::Scale(..) | Op::Shuffle(..) | Op::Insert { .. } => true,
        Op::Local(_) | Op::Spill(_) | Op::Offset(..) | Op::Index { .. } | Op::Cast(_) | Op::Distance(..) => true,
        Op::Load { .. } | Op::Store { .. } | Op::ArrayLength { .. } | Op::Atomic { .. } => true,
        Op::Access(..) | Op::Element { .. } | Op::AddressOf(_) => true,
        Op::Call(..) | Op::CallIndirect(..) | Op::Intrinsic(..) | Op::Assembly(_) => true,
        Op::Block(_) | Op::If { .. } | Op::Switch(_) | Op::Loop(_) | Op::Phi | Op::Assign { .. } => true,
        Op::Break { .. } | Op::Continue(_) | Op::Return(_) | Op::Abort | Op::Unreachable => true,
    }
}

fn is_legal_unary(operator: UnaryOperator, operand: Type, result: Type, is_opencl: bool) -> bool {
    use UnaryOperator::*;
    let is_word = operand.lane() == Some(Scalar::U32) && result.lane() == Some(Scalar::U32);
    let is_double = result.lane() == Some(Scalar::Float { bits: 64 });
    let exists = match operator {
        Negate | Not | Abs | Sqrt | Floor | Ceil | Trunc => true,
        Sin | Cos | Tan | Exp | Exp2 | Log | Log2 => is_opencl || !is_double,
        Log10 | Round => is_opencl,
        PopCount | LeadingZeros => is_word,
        BitReverse => is_word && !is_opencl,
        TrailingZeros | ByteSwap => false,
    };
    exists && operand.is_native()
}

fn is_legal_binary(operator: BinaryOperator, operand: Type, is_opencl: bool) -> bool {
    use BinaryOperator::*;
    let exists = match operator {
        Add | Subtract | Multiply | AddWrap | SubtractWrap | MultiplyWrap | Divide | Minimum | Maximum => true,
        And | Or | Xor | ShiftLeft | ShiftRight => true,
        AddSaturate | SubtractSaturate | MultiplySaturate | ShiftLeftSaturate => false,
        AddOverflows | SubtractOverflows | MultiplyOverflows => false,
        // A shader's instructions go through a rounded quotient, and are far off once that is large.
        Remainder if operand.is_float() => is_opencl,
        Modulo if operand.is_float() => false,
        // Vulkan leaves the signed remainders undefined for negative operands.
        DivideFloor | Remainder | Modulo => !operand.is_signed(),
    };
    exists && operand.is_native()
}

/// Whether OpenCL would call a library function on `f16`. Drivers that have the type may still lack those.
pub fn is_half_function(op: &Op, ty: Type) -> bool {
    use BinaryOperator::{Maximum, Minimum, Remainder};
    let is_call = matches!(op, Op::Unary(operator, _) if *operator != UnaryOperator::Negate)
        || matches!(op, Op::Binary(Minimum | Maximum | Remainder, ..) | Op::MultiplyAdd(..));
    is_call && ty.lane() == Some(Scalar::Float { bits: 16 })
}

fn is_half_vector(ty: Type) -> bool {
    matches!(ty, Type::Vector(Scalar::Float { bits: 16 }, _))
}
