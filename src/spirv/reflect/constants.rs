//! The values of integer constants, with each specialization constant as given or at its default.

use std::collections::BTreeSet;

use rspirv::spirv::Op;
use rustc_hash::FxHashMap;

use crate::spirv::{Instruction, Module, Section};

/// So that a long chain of sums does not take memory by the square of its length.
const MAX_SOURCES: usize = 64;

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
    /// For each constant that the host can change, the ids of the specialization constants that do so.
    sources: FxHashMap<u32, Vec<u32>>,
}

impl<'a> Constants<'a> {
    pub fn new(module: &'a Module, specialization_id: impl Fn(u32) -> Option<u32>, given: &[(u32, Vec<u8>)]) -> Self {
        let mut constants = Self::default();
        for global in module.section(Section::Globals) {
            constants.add(global);
            let Some(id) = global.result() else { continue };
            match specialization_id(id) {
                Some(number) => constants.specialize(id, number, given),
                None => constants.inherit_sources(id, global),
            }
        }
        constants
    }

    pub fn sources(&self, id: u32) -> &[u32] {
        self.sources.get(&id).map_or(&[], Vec::as_slice)
    }

    fn specialize(&mut self, id: u32, number: u32, given: &[(u32, Vec<u8>)]) {
        self.sources.insert(id, vec![number]);
        let bytes = given.iter().find(|(given, _)| *given == number).map(|(_, bytes)| bytes);
        if let (Some(integer), Some(bytes)) = (self.integers.get_mut(&id), bytes) {
            let value = bytes.iter().take(8).rfold(0, |high, &byte| high << 8 | u64::from(byte));
            *integer = Integer::new(if integer.bits == 1 { (value != 0).into() } else { value }, integer.bits);
        }
    }

    fn inherit_sources(&mut self, id: u32, global: Instruction<'_>) {
        let operands = match (global.op(), global.operands()) {
            (Some(Op::SpecConstantComposite), [_, _, parts @ ..]) => parts,
            (Some(Op::SpecConstantOp), [_, _, opcode, operands @ ..]) => match Op::from_u32(*opcode) {
                // The rest of their operands are literals.
                Some(Op::CompositeExtract) => operands.get(..1).unwrap_or_default(),
                Some(Op::CompositeInsert | Op::VectorShuffle) => operands.get(..2).unwrap_or_default(),
                _ => operands,
            },
            _ => return,
        };
        let sources: BTreeSet<u32> = operands.iter().flat_map(|&operand| self.sources(operand)).copied().collect();
        self.sources.insert(id, sources.into_iter().take(MAX_SOURCES).collect());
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
