//! The values of integer constants, with each specialization constant at its default.

use rspirv::spirv::Op;
use rustc_hash::FxHashMap;

use crate::spirv::{Instruction, Module, Section};

/// An integer, or a bool as one bit.
#[derive(Clone, Copy)]
struct Integer {
    /// Zero-extended.
    value: u64,
    bits: u32,
}

impl Integer {
    fn new(value: u64, bits: u32) -> Self {
        Self { value: value & (u64::MAX >> (64 - bits)), bits }
    }

    fn signed(self) -> i64 {
        (self.value << (64 - self.bits)).cast_signed() >> (64 - self.bits)
    }
}

#[derive(Default)]
pub struct Constants<'a> {
    /// The width of each type of integer or bool.
    widths: FxHashMap<u32, u32>,
    integers: FxHashMap<u32, Integer>,
    composites: FxHashMap<u32, &'a [u32]>,
}

impl<'a> Constants<'a> {
    pub fn new(module: &'a Module) -> Self {
        let mut constants = Self::default();
        module.section(Section::Globals).for_each(|global| constants.add(global));
        constants
    }

    /// `None` for what is no such constant, or is computed in a way that is not followed here.
    pub fn get(&self, id: u32) -> Option<u64> {
        self.integers.get(&id).map(|integer| integer.value)
    }

    fn add(&mut self, global: Instruction<'a>) {
        match (global.op(), global.operands()) {
            (Some(Op::TypeBool), &[id]) => _ = self.widths.insert(id, 1),
            (Some(Op::TypeInt), &[id, bits @ 1..=64, _]) => _ = self.widths.insert(id, bits),
            (Some(Op::ConstantComposite | Op::SpecConstantComposite), &[_, id, ref parts @ ..]) => {
                self.composites.insert(id, parts);
            }
            (Some(op), &[ty, id, ref operands @ ..]) if op.is_constant() => {
                if let (Some(&bits), Some(value)) = (self.widths.get(&ty), self.value(op, operands)) {
                    self.integers.insert(id, Integer::new(value, bits));
                }
            }
            _ => {}
        }
    }

    fn value(&self, op: Op, operands: &[u32]) -> Option<u64> {
        match (op, operands) {
            (Op::ConstantTrue | Op::SpecConstantTrue, _) => Some(1),
            (Op::ConstantFalse | Op::SpecConstantFalse | Op::ConstantNull, _) => Some(0),
            (Op::Constant | Op::SpecConstant, &[low]) => Some(low.into()),
            (Op::Constant | Op::SpecConstant, &[low, high]) => Some(u64::from(high) << 32 | u64::from(low)),
            (Op::SpecConstantOp, &[opcode, ref operands @ ..]) => self.operation(Op::from_u32(opcode)?, operands),
            _ => None,
        }
    }

    fn operation(&self, op: Op, operands: &[u32]) -> Option<u64> {
        let integer = |id| self.integers.get(&id).copied();
        match (op, operands) {
            (Op::CompositeExtract, &[whole, ref path @ ..]) => {
                let part = |id, &index: &u32| self.composites.get(&id)?.get(index as usize).copied();
                self.get(path.iter().try_fold(whole, part)?)
            }
            (Op::Select, &[condition, first, second]) => {
                self.get(if self.get(condition)? != 0 { first } else { second })
            }
            (_, &[operand]) => unary(op, integer(operand)?),
            (_, &[left, right]) => binary(op, integer(left)?, integer(right)?),
            _ => None,
        }
    }
}

fn unary(op: Op, operand: Integer) -> Option<u64> {
    Some(match op {
        Op::UConvert | Op::Bitcast => operand.value,
        Op::SConvert => operand.signed().cast_unsigned(),
        Op::SNegate => operand.value.wrapping_neg(),
        Op::Not | Op::LogicalNot => !operand.value,
        _ => return None,
    })
}

fn binary(op: Op, left: Integer, right: Integer) -> Option<u64> {
    let (signed_left, signed_right, left, right) = (left.signed(), right.signed(), left.value, right.value);
    Some(match op {
        Op::IAdd => left.wrapping_add(right),
        Op::ISub => left.wrapping_sub(right),
        Op::IMul => left.wrapping_mul(right),
        Op::UDiv => left.checked_div(right)?,
        Op::UMod => left.checked_rem(right)?,
        Op::SDiv => signed_left.checked_div(signed_right)?.cast_unsigned(),
        Op::SRem => signed_left.checked_rem(signed_right)?.cast_unsigned(),
        Op::SMod => {
            signed_left.checked_rem(signed_right)?.checked_add(signed_right)?.checked_rem(signed_right)?.cast_unsigned()
        }
        Op::ShiftLeftLogical => left.checked_shl(right.try_into().ok()?)?,
        Op::ShiftRightLogical => left.checked_shr(right.try_into().ok()?)?,
        Op::ShiftRightArithmetic => signed_left.checked_shr(right.try_into().ok()?)?.cast_unsigned(),
        Op::BitwiseAnd | Op::LogicalAnd => left & right,
        Op::BitwiseOr | Op::LogicalOr => left | right,
        Op::BitwiseXor => left ^ right,
        Op::IEqual | Op::LogicalEqual => (left == right).into(),
        Op::INotEqual | Op::LogicalNotEqual => (left != right).into(),
        Op::ULessThan => (left < right).into(),
        Op::ULessThanEqual => (left <= right).into(),
        Op::UGreaterThan => (left > right).into(),
        Op::UGreaterThanEqual => (left >= right).into(),
        Op::SLessThan => (signed_left < signed_right).into(),
        Op::SLessThanEqual => (signed_left <= signed_right).into(),
        Op::SGreaterThan => (signed_left > signed_right).into(),
        Op::SGreaterThanEqual => (signed_left >= signed_right).into(),
        _ => return None,
    })
}
