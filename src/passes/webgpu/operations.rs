//! Rewrites the legal operations that WebGPU lacks, and refuses the accesses whose promises it cannot keep.

use smallvec::smallvec;

use crate::diagnostic::Error;
use crate::gpu::Intrinsic;
use crate::ir::BinaryOperator::{AddWrap, And, MultiplyWrap, ShiftRight};
use crate::ir::{AtomicOrder, Comparison, Function, Instruction, Module, Op, Scalar, Space, Type, ValueId};
use crate::passes::builder::{Rewrite, Rewriter};

const HALF: Scalar = Scalar::Float { bits: 16 };
const SINGLE: Type = Type::Scalar(Scalar::F32);
const PAIR: Type = Type::Vector(Scalar::F32, 2);

/// Keeps a function [legal](crate::ir::Phase::Legal). Returns whether it changed.
pub fn replace_operations(module: &Module, function: &mut Function) -> Result<bool, Error> {
    let (mut verdict, mut has_lacking) = (Ok(()), false);
    function.walk(|_, instruction| {
        if verdict.is_ok() {
            verdict = check_access(function, instruction);
        }
        has_lacking |= is_lacking(function, instruction);
    });
    verdict?;
    if !has_lacking {
        return Ok(false);
    }
    let mut replacer = Replacer { rewriter: Rewriter::new(module, function) };
    replacer.body();
    *function = replacer.rewriter.builder.into_function()?;
    Ok(true)
}

fn check_access(function: &Function, instruction: &Instruction) -> Result<(), Error> {
    let (Op::Load { pointer, .. } | Op::Store { pointer, .. } | Op::Atomic { pointer, .. }) = instruction.op else {
        return Ok(());
    };
    let space = function.type_of(pointer).space();
    let is_shared = matches!(space, Some(Space::StorageBuffer | Space::Workgroup));
    let (message, help) = match instruction.op {
        Op::Atomic { order, .. } if order != AtomicOrder::Relaxed => {
            ("WebGPU's atomic operations order nothing", "use '.monotonic', and barriers within a workgroup")
        }
        Op::Atomic { .. } if instruction.ty.is_float() && space == Some(Space::Workgroup) => {
            ("WebGPU has no atomic arithmetic on floats in workgroup memory", "use a storage buffer, or integers")
        }
        _ if is_shared && instruction.op.is_volatile() => {
            ("WebGPU has no volatile access to shared memory", "use a plain pointer, with atomic operations")
        }
        _ => return Ok(()),
    };
    Err(Error::new(instruction.span, message).help(help))
}

fn is_lacking(function: &Function, instruction: &Instruction) -> bool {
    match instruction.op {
        Op::MultiplyHigh(..) | Op::Intrinsic(Intrinsic::IsNan | Intrinsic::IsInf, _) => true,
        Op::Bitcast(operand) => [instruction.ty, function.type_of(operand)].contains(&Type::Scalar(HALF)),
        _ => false,
    }
}

struct Replacer<'m> {
    rewriter: Rewriter<'m>,
}

impl<'m> Rewrite<'m> for Replacer<'m> {
    fn rewriter(&mut self) -> &mut Rewriter<'m> {
        &mut self.rewriter
    }

    fn instruction(&mut self, old: ValueId) -> Option<ValueId> {
        let function = self.rewriter.old;
        let (instruction, ty) = (&function.instructions[old], function.type_of(old));
        Some(match instruction.op {
            Op::Convert(half) if ty.is_float() && self.is_made_of_bits(half) => {
                let single = self.single_from_bits(half);
                self.builder().convert(single, ty)
            }
            _ if !is_lacking(function, instruction) => self.copy(old),
            Op::MultiplyHigh(left, right) => self.multiply_high([left, right]),
            Op::Intrinsic(test, ref operands) => self.classify(test, operands[0]),
            Op::Bitcast(half) if !ty.is_float() => self.bits_of_half(half, ty),
            _ => {
                let single = self.single_from_bits(old);
                self.builder().convert(single, ty)
            }
        })
    }
}

/// These take old values, and give new ones.
impl Replacer<'_> {
    /// Long multiplication, with digits of 16 bits. No sum overflows.
    fn multiply_high(&mut self, factors: [ValueId; 2]) -> ValueId {
        let factors = factors.map(|factor| self.value(factor));
        let builder = self.builder();
        let [left_low, right_low] = factors.map(|factor| builder.binary_with(And, factor, 0xffff));
        let [left_high, right_high] = factors.map(|factor| builder.binary_with(ShiftRight, factor, 16));
        let digits = [(left_low, right_low), (left_high, right_low), (left_low, right_high), (left_high, right_high)];
        let [low, first, second, high] = digits.map(|(left, right)| builder.binary(MultiplyWrap, left, right));

        let carry = builder.binary_with(ShiftRight, low, 16);
        let first = builder.binary(AddWrap, first, carry);
        let middle = builder.binary_with(And, first, 0xffff);
        let second = builder.binary(AddWrap, second, middle);
        [first, second].into_iter().fold(high, |total, row| {
            let carry = builder.binary_with(ShiftRight, row, 16);
            builder.binary(AddWrap, total, carry)
        })
    }

    /// `IsNan` or `IsInf`, by the bits of the magnitude.
    fn classify(&mut self, test: Intrinsic, operand: ValueId) -> ValueId {
        let (operand, ty) = (self.value(operand), self.rewriter.old.type_of(operand));
        let (bits, infinity) = match ty.lane().map(Scalar::bits) {
            Some(64) => (64, f64::INFINITY.to_bits()),
            _ => (32, f32::INFINITY.to_bits().into()),
        };
        let builder = self.builder();
        let float = builder.convert(operand, ty.with_lane(Scalar::Float { bits }));
        let integer = builder.bitcast(float, ty.with_lane(Scalar::Int { bits, signed: false }));
        let magnitude = builder.binary_with(And, integer, (1 << (bits - 1)) - 1);
        let comparison = if test == Intrinsic::IsNan { Comparison::Greater } else { Comparison::Equal };
        builder.compare_with(comparison, magnitude, infinity)
    }

    /// Whether a half, or each lane of a vector of them, is cast from an integer, as those in buffers are.
    fn is_made_of_bits(&self, half: ValueId) -> bool {
        let function = self.rewriter.old;
        match (function.type_of(half), function.op(half)) {
            (Type::Scalar(HALF), Op::Bitcast(_)) => true,
            (Type::Vector(HALF, _), Op::Construct(lanes)) => lanes.iter().all(|&lane| self.is_made_of_bits(lane)),
            _ => false,
        }
    }

    /// Such a half as an `f32`. No `f16` lies between, so a program that only stores halves needs no feature.
    fn single_from_bits(&mut self, half: ValueId) -> ValueId {
        let function = self.rewriter.old;
        match *function.op(half) {
            Op::Construct(ref lanes) => {
                let lanes = lanes.iter().map(|&lane| self.single_from_bits(lane)).collect();
                self.builder().add(Op::Construct(lanes), function.type_of(half).with_lane(Scalar::F32))
            }
            Op::Bitcast(bits) => {
                let bits = self.value(bits);
                let builder = self.builder();
                let word = builder.convert(bits, Type::U32);
                let pair = builder.add(Op::Intrinsic(Intrinsic::UnpackHalf2x16, smallvec![word]), PAIR);
                builder.extract(pair, 0)
            }
            ref op => unreachable!("{op:?} is not made of bits"),
        }
    }

    /// The bits of a half, as the 16-bit integer `ty`.
    fn bits_of_half(&mut self, half: ValueId, ty: Type) -> ValueId {
        let single = self.single_for(half);
        let builder = self.builder();
        let zero = builder.bits(SINGLE, 0);
        let pair = builder.add(Op::Construct(smallvec![single, zero]), PAIR);
        let word = builder.add(Op::Intrinsic(Intrinsic::PackHalf2x16, smallvec![pair]), Type::U32);
        builder.convert(word, ty)
    }

    /// The `f32` that a half is rounded from, or else its own value as one.
    fn single_for(&mut self, half: ValueId) -> ValueId {
        let function = self.rewriter.old;
        let source = |half| match *function.op(half) {
            Op::Convert(source) if function.type_of(source).lane() == Some(Scalar::F32) => Some(source),
            _ => None,
        };
        if let Op::Extract(vector, lane) = *function.op(half)
            && let Some(singles) = source(vector)
        {
            let singles = self.value(singles);
            return self.builder().extract(singles, lane);
        }
        let float = self.value(source(half).unwrap_or(half));
        self.builder().convert(float, SINGLE)
    }
}
