//! The instructions of SPIR-V itself.

use rspirv::spirv::Op;

use super::{Operands, Operation, ScalarFunction, from_float, linear, mask, signed};

pub fn scalar(op: Op) -> Option<Operation> {
    let lanes = integer(op).or_else(|| comparison(op)).or_else(|| float(op)).or_else(|| conversion(op));
    Some(match op {
        Op::IAddCarry => Operation::Pair(integer(Op::IAdd)?, |x| Some((x.a > mask(x.width) - x.b).into())),
        Op::ISubBorrow => Operation::Pair(integer(Op::ISub)?, |x| Some((x.a < x.b).into())),
        Op::UMulExtended => Operation::Pair(integer(Op::IMul)?, Operands::unsigned_high),
        Op::SMulExtended => Operation::Pair(integer(Op::IMul)?, Operands::signed_high),
        Op::Dot | Op::VectorTimesMatrix => Operation::Linear(|m| linear::product(&m[1].transposed(), &m[0])),
        Op::MatrixTimesVector | Op::MatrixTimesMatrix => Operation::Linear(|m| linear::product(&m[0], &m[1])),
        Op::OuterProduct => Operation::Linear(|m| linear::product(&m[0], &m[1].transposed())),
        Op::Transpose => Operation::Linear(|m| m[0].transposed().items),
        _ => Operation::Lanes(lanes?),
    })
}

fn integer(op: Op) -> Option<ScalarFunction> {
    Some(match op {
        Op::IAdd => |x| Some(x.a.wrapping_add(x.b)),
        Op::ISub => |x| Some(x.a.wrapping_sub(x.b)),
        Op::IMul => |x| Some(x.a.wrapping_mul(x.b)),
        Op::SNegate => |x| Some(x.a.wrapping_neg()),
        Op::UDiv => |x| x.a.checked_div(x.b),
        Op::UMod => |x| x.a.checked_rem(x.b),
        Op::SDiv => |x| divisible(x).map(|(a, b)| (a / b) as u64),
        Op::SRem => |x| divisible(x).map(|(a, b)| (a % b) as u64),
        Op::SMod => {
            |x| divisible(x).map(|(a, b)| (a % b + if a % b != 0 && (a < 0) != (b < 0) { b } else { 0 }) as u64)
        }
        Op::BitwiseAnd | Op::LogicalAnd => |x| Some(x.a & x.b),
        Op::BitwiseOr | Op::LogicalOr => |x| Some(x.a | x.b),
        Op::BitwiseXor => |x| Some(x.a ^ x.b),
        Op::Not | Op::LogicalNot => |x| Some(!x.a),
        Op::ShiftLeftLogical => |x| (x.b < x.width.into()).then(|| x.a << x.b),
        Op::ShiftRightLogical => |x| (x.b < x.width.into()).then(|| x.a >> x.b),
        Op::ShiftRightArithmetic => |x| (x.b < x.width.into()).then(|| (x.signed().0 >> x.b) as u64),
        Op::BitCount => |x| Some(x.a.count_ones().into()),
        Op::BitReverse => |x| Some(x.a.reverse_bits() >> (64 - x.width)),
        Op::BitFieldUExtract => |x| field(x.b, x.c, x.width).map(|field| (x.a & field) >> (x.b % 64)),
        Op::BitFieldSExtract => {
            |x| field(x.b, x.c, x.width).map(|field| signed((x.a & field) >> (x.b % 64), x.c as u32) as u64)
        }
        Op::BitFieldInsert => |x| field(x.c, x.d, x.width).map(|field| x.a & !field | x.b << (x.c % 64) & field),
        _ => return None,
    })
}

/// The operands of a signed division, unless it is by zero or overflows.
fn divisible(x: &Operands) -> Option<(i64, i64)> {
    let (a, b) = x.signed();
    (b != 0 && !(b == -1 && x.a == x.sign_bit())).then_some((a, b))
}

/// The mask of some bits, if they are all inside the width.
fn field(offset: u64, count: u64, width: u32) -> Option<u64> {
    (offset.saturating_add(count) <= width.into()).then(|| (((1_u128 << count) - 1) << offset) as u64)
}

fn comparison(op: Op) -> Option<ScalarFunction> {
    Some(match op {
        Op::IEqual | Op::LogicalEqual | Op::PtrEqual => |x| Some((x.a == x.b).into()),
        Op::INotEqual | Op::LogicalNotEqual | Op::PtrNotEqual => |x| Some((x.a != x.b).into()),
        Op::ULessThan => |x| Some((x.a < x.b).into()),
        Op::ULessThanEqual => |x| Some((x.a <= x.b).into()),
        Op::UGreaterThan => |x| Some((x.a > x.b).into()),
        Op::UGreaterThanEqual => |x| Some((x.a >= x.b).into()),
        Op::SLessThan => |x| x.compare_signed(i64::lt),
        Op::SLessThanEqual => |x| x.compare_signed(i64::le),
        Op::SGreaterThan => |x| x.compare_signed(i64::gt),
        Op::SGreaterThanEqual => |x| x.compare_signed(i64::ge),
        Op::FOrdEqual => |x| x.compare(|a, b| a == b),
        Op::FOrdNotEqual => |x| x.compare(|a, b| a != b && !a.is_nan() && !b.is_nan()),
        Op::FOrdLessThan => |x| x.compare(|a, b| a < b),
        Op::FOrdLessThanEqual => |x| x.compare(|a, b| a <= b),
        Op::FOrdGreaterThan => |x| x.compare(|a, b| a > b),
        Op::FOrdGreaterThanEqual => |x| x.compare(|a, b| a >= b),
        Op::FUnordEqual => |x| x.compare_unordered(|a, b| a == b),
        Op::FUnordNotEqual => |x| x.compare_unordered(|a, b| a != b),
        Op::FUnordLessThan => |x| x.compare_unordered(|a, b| a < b),
        Op::FUnordLessThanEqual => |x| x.compare_unordered(|a, b| a <= b),
        Op::FUnordGreaterThan => |x| x.compare_unordered(|a, b| a > b),
        Op::FUnordGreaterThanEqual => |x| x.compare_unordered(|a, b| a >= b),
        Op::Ordered => |x| x.compare(|a, b| !a.is_nan() && !b.is_nan()),
        Op::Unordered => |x| x.compare_unordered(|_, _| false),
        Op::IsNan => |x| x.compare(|a, _| a.is_nan()),
        Op::IsInf => |x| x.compare(|a, _| a.is_infinite()),
        Op::IsFinite => |x| x.compare(|a, _| a.is_finite()),
        Op::SignBitSet => |x| Some(x.a >> (x.width - 1)),
        _ => return None,
    })
}

fn float(op: Op) -> Option<ScalarFunction> {
    Some(match op {
        Op::FAdd => |x| x.binary(|a, b| a + b),
        Op::FSub => |x| x.binary(|a, b| a - b),
        Op::FMul | Op::VectorTimesScalar | Op::MatrixTimesScalar => |x| x.binary(|a, b| a * b),
        Op::FDiv => |x| x.binary(|a, b| a / b),
        Op::FRem => |x| x.binary(libm::fmod),
        Op::FMod => |x| x.binary(|a, b| a - b * (a / b).floor()),
        Op::FNegate => |x| Some(x.a ^ x.sign_bit()),
        _ => return None,
    })
}

fn conversion(op: Op) -> Option<ScalarFunction> {
    Some(match op {
        Op::UConvert | Op::ConvertPtrToU | Op::ConvertUToPtr | Op::PtrCastToGeneric | Op::GenericCastToPtr => {
            |x| Some(x.a)
        }
        Op::SConvert => |x| Some(x.signed().0 as u64),
        Op::FConvert => |x| x.unary(|a| a),
        Op::QuantizeToF16 => |x| x.unary(|a| super::to_float(from_float(a, 16), 16)),
        Op::ConvertUToF => |x| from_integer(x, x.a.into()),
        Op::ConvertSToF => |x| from_integer(x, x.signed().0.into()),
        Op::ConvertFToU => |x| to_integer(x, 0),
        Op::ConvertFToS => |x| to_integer(x, -1 << (x.result_width - 1)),
        _ => return None,
    })
}

/// An integer may have more digits than an `f64`, and must be rounded only once.
fn from_integer(x: &Operands, value: i128) -> Option<u64> {
    x.rounded(if x.result_width == 32 { (value as f32).into() } else { value as f64 })
}

fn to_integer(x: &Operands, least: i128) -> Option<u64> {
    let (value, _) = x.floats();
    (!value.is_nan() && (least..least + (1 << x.result_width)).contains(&(value as i128)))
        .then_some(value as i128 as u64)
}

/// What an atomic operation leaves, from the old contents and its value.
pub fn atomic(op: Op) -> Option<ScalarFunction> {
    Some(match op {
        Op::AtomicStore | Op::AtomicExchange | Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak => {
            |x| Some(x.b)
        }
        Op::AtomicIIncrement => |x| Some(x.a.wrapping_add(1)),
        Op::AtomicIDecrement => |x| Some(x.a.wrapping_sub(1)),
        Op::AtomicIAdd => integer(Op::IAdd)?,
        Op::AtomicISub => integer(Op::ISub)?,
        Op::AtomicAnd => integer(Op::BitwiseAnd)?,
        Op::AtomicOr => integer(Op::BitwiseOr)?,
        Op::AtomicXor => integer(Op::BitwiseXor)?,
        Op::AtomicFAddEXT => float(Op::FAdd)?,
        Op::AtomicUMin => |x| Some(x.a.min(x.b)),
        Op::AtomicUMax => |x| Some(x.a.max(x.b)),
        Op::AtomicSMin => Operands::signed_minimum,
        Op::AtomicSMax => Operands::signed_maximum,
        Op::AtomicFMinEXT => |x| x.binary(f64::min),
        Op::AtomicFMaxEXT => |x| x.binary(f64::max),
        _ => return None,
    })
}

/// How a subgroup's operation combines two values of a width, and the value that changes nothing.
pub fn scan(op: Op, width: u32) -> Option<(ScalarFunction, u64)> {
    let (all, number) = (mask(width), |value| from_float(value, width));
    let (function, identity) = match op {
        Op::GroupNonUniformIAdd => (integer(Op::IAdd), 0),
        Op::GroupNonUniformIMul => (integer(Op::IMul), 1),
        Op::GroupNonUniformFAdd => (float(Op::FAdd), 0),
        Op::GroupNonUniformFMul => (float(Op::FMul), number(1.0)),
        Op::GroupNonUniformUMin => (atomic(Op::AtomicUMin), all),
        Op::GroupNonUniformUMax => (atomic(Op::AtomicUMax), 0),
        Op::GroupNonUniformSMin => (atomic(Op::AtomicSMin), all >> 1),
        Op::GroupNonUniformSMax => (atomic(Op::AtomicSMax), all ^ all >> 1),
        Op::GroupNonUniformFMin => (atomic(Op::AtomicFMinEXT), number(f64::INFINITY)),
        Op::GroupNonUniformFMax => (atomic(Op::AtomicFMaxEXT), number(f64::NEG_INFINITY)),
        Op::GroupNonUniformBitwiseAnd | Op::GroupNonUniformLogicalAnd | Op::GroupNonUniformAll => {
            (integer(Op::BitwiseAnd), all)
        }
        Op::GroupNonUniformBitwiseOr | Op::GroupNonUniformLogicalOr | Op::GroupNonUniformAny => {
            (integer(Op::BitwiseOr), 0)
        }
        Op::GroupNonUniformBitwiseXor | Op::GroupNonUniformLogicalXor => (integer(Op::BitwiseXor), 0),
        _ => return None,
    };
    Some((function?, identity))
}
