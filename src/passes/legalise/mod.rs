//! Expands the operations that SPIR-V lacks, or defines otherwise than Zig, into those that it has.
//!
//! Types stay as they are: code generation keeps a narrow integer normalised in a wider register, and a wide
//! integer or an odd vector in an array. Expansions are written in terms of one another, at any width.

mod bits;
mod dot;
mod double;
mod float;
mod integer;
mod remainder;
mod wide;

use smallvec::smallvec;

use crate::diagnostic::Error;
use crate::gpu::Intrinsic;
use crate::ir::{
    BinaryOperator, Comparison, FloatMode, Function, Module, Op, Scalar, Type, UnaryOperator, ValueId, Values,
    is_half_function, is_legal,
};
use crate::passes::Options;
use crate::passes::builder::{Rewrite, Rewriter};
use crate::target::Os;

/// A choice between aggregates with more leaves than this is a branch.
const MAX_SELECTED: u64 = 16;

/// Returns whether the function changed.
pub fn legalise(module: &Module, function: &mut Function, options: &Options) -> Result<bool, Error> {
    let os = options.target.os;
    if function.instructions.iter().all(|(_, instruction)| is_legal(function, &instruction.op, instruction.ty, os)) {
        return Ok(false);
    }
    let has_packed_dot = options.target.has_packed_dot_product() && !options.is_webgpu();
    let mut legaliser = Legaliser { rewriter: Rewriter::new(module, function), os, has_packed_dot, error: None };
    legaliser.body();
    let Legaliser { rewriter, error, .. } = legaliser;
    *function = rewriter.builder.into_function()?;
    error.map_or(Ok(true), Err)
}

struct Legaliser<'m> {
    rewriter: Rewriter<'m>,
    os: Os,
    has_packed_dot: bool,
    error: Option<Error>,
}

impl<'m> Rewrite<'m> for Legaliser<'m> {
    fn rewriter(&mut self) -> &mut Rewriter<'m> {
        &mut self.rewriter
    }

    fn instruction(&mut self, old: ValueId) -> Option<ValueId> {
        let function = self.rewriter.old;
        if is_legal(function, function.op(old), function.type_of(old), self.os) {
            return Some(self.copy(old));
        }
        if let Some(sum) = self.packed_dot(old) {
            return Some(sum);
        }
        let op = self.translate(old);
        Some(self.emit(op, function.type_of(old)))
    }
}

impl Legaliser<'_> {
    /// Adds an operation on new values, expanded as far as it needs.
    fn emit(&mut self, op: Op, ty: Type) -> ValueId {
        if is_legal(&self.rewriter.builder.function, &op, ty, self.os) {
            return self.builder().add(op, ty);
        }
        match op {
            _ if self.builder().is_exhausted() => self.builder().undefined(ty),
            _ if self.is_opencl() && is_half_function(&op, ty) => self.in_single_precision(op, ty),
            Op::Select { condition, if_true, if_false } if self.type_of(condition) == Type::BOOL => {
                self.select_aggregate(condition, if_true, if_false)
            }
            Op::Unary(UnaryOperator::Round, operand) if ty.is_native() => self.unfused(|this| this.round(operand)),
            Op::Binary(operator, left, right) if ty.is_float() && ty.is_native() => {
                self.float_remainder(operator, left, right)
            }
            _ if matches!(ty, Type::Vector(..)) => self.lane_by_lane(&op, ty),
            Op::Reduce(operator, vector) => self.reduce(operator, vector, ty),
            Op::Unary(operator, operand) if ty.is_float() => self.unfused(|this| this.float_unary(operator, operand)),
            Op::Unary(operator, operand) => self.integer_unary(operator, operand, ty),
            Op::Binary(operator, left, right) => self.integer_binary(operator, left, right),
            Op::Compare(comparison, left, right) => self.wide_compare(comparison, left, right),
            Op::Convert(operand) if ty.is_float() => self.wide_to_float(operand, ty),
            Op::Convert(operand) if self.type_of(operand).is_float() => self.float_to_wide(operand, ty),
            Op::Convert(operand) | Op::Bitcast(operand) => self.wide_convert(operand, ty),
            _ => unreachable!("{op:?} is legal"),
        }
    }

    /// Builds an expansion that is right only if each of its float operations rounds as written.
    fn unfused(&mut self, expand: impl FnOnce(&mut Self) -> ValueId) -> ValueId {
        let outer = self.builder().float_mode;
        self.builder().float_mode = outer.max(FloatMode::Unfused);
        let result = expand(self);
        self.builder().float_mode = outer;
        result
    }

    fn lane_by_lane(&mut self, op: &Op, ty: Type) -> ValueId {
        let shape = self.builder().module.shape(ty);
        let Some(lanes) = self.builder().indices(0..shape.count()) else { return self.builder().undefined(ty) };
        let lanes = lanes.map(|lane| {
            let mut op = op.clone();
            op.map_operands(|operand| match self.type_of(operand) {
                Type::Vector(..) => self.builder().extract(operand, lane),
                _ => operand,
            });
            self.emit(op, shape.part(lane).0)
        });
        let lanes = lanes.collect();
        self.builder().add(Op::Construct(lanes), ty)
    }

    fn reduce(&mut self, operator: BinaryOperator, vector: ValueId, ty: Type) -> ValueId {
        if let Op::Binary(BinaryOperator::Multiply, left, right) = *self.builder().op(vector)
            && operator == BinaryOperator::Add
            && ty.is_float()
            && self.builder().float_mode.max(self.builder().function.instructions[vector].float_mode)
                <= FloatMode::Fused
            && !(self.is_opencl() && self.width(left) == 16)
        {
            return self.builder().add(Op::Intrinsic(Intrinsic::Dot, smallvec![left, right]), ty);
        }
        let operator = match operator {
            BinaryOperator::Add if !ty.is_float() => BinaryOperator::AddWrap,
            BinaryOperator::Multiply if !ty.is_float() => BinaryOperator::MultiplyWrap,
            _ => operator,
        };
        let Some(lanes) = self.counted_parts(vector) else { return self.builder().undefined(ty) };
        lanes[1..].iter().fold(lanes[0], |total, &lane| self.binary(operator, total, lane))
    }

    fn select_aggregate(&mut self, condition: ValueId, if_true: ValueId, if_false: ValueId) -> ValueId {
        let ty = self.type_of(if_true);
        let layout = self.builder().module.layout(ty);
        if layout.has_opaque || (layout.leaves > MAX_SELECTED && matches!(ty, Type::Defined(_))) {
            let result = self.builder().variable(if_false);
            self.branch(condition, |this, holds| this.builder().store(result, if holds { if_true } else { if_false }));
            return self.builder().load(result, ty);
        }
        let (Some(if_true), Some(if_false)) = (self.counted_parts(if_true), self.counted_parts(if_false)) else {
            return self.builder().undefined(ty);
        };
        let parts = if_true.into_iter().zip(if_false).map(|(a, b)| self.select(condition, a, b)).collect();
        self.builder().add(Op::Construct(parts), ty)
    }

    /// The parts of a value that may have very many. `None` past the limit.
    fn counted_parts(&mut self, whole: ValueId) -> Option<Values> {
        let count = self.builder().module.shape(self.type_of(whole)).count();
        self.builder().indices(0..count)?;
        Some(self.builder().parts(whole))
    }

    fn unsupported(&mut self, what: String, ty: Type) -> ValueId {
        self.error.get_or_insert(Error::unsupported(self.rewriter.builder.span, what));
        self.builder().undefined(ty)
    }

    fn is_opencl(&self) -> bool {
        self.os == Os::OpenCl
    }

    fn type_of(&self, value: ValueId) -> Type {
        self.rewriter.builder.type_of(value)
    }

    fn width(&self, value: ValueId) -> u16 {
        self.type_of(value).lane().map_or(0, Scalar::bits)
    }

    fn unary(&mut self, operator: UnaryOperator, operand: ValueId) -> ValueId {
        self.emit(Op::Unary(operator, operand), self.type_of(operand))
    }

    fn binary(&mut self, operator: BinaryOperator, left: ValueId, right: ValueId) -> ValueId {
        self.emit(Op::Binary(operator, left, right), self.type_of(left))
    }

    fn binary_with(&mut self, operator: BinaryOperator, left: ValueId, right: u64) -> ValueId {
        let is_shift = matches!(operator, BinaryOperator::ShiftLeft | BinaryOperator::ShiftRight);
        let ty = if is_shift { Type::U32 } else { self.type_of(left) };
        let right = self.builder().integer(ty, right);
        self.binary(operator, left, right)
    }

    fn compare(&mut self, comparison: Comparison, left: ValueId, right: ValueId) -> ValueId {
        self.emit(Op::Compare(comparison, left, right), self.type_of(left).with_lane(Scalar::Bool))
    }

    fn compare_with(&mut self, comparison: Comparison, left: ValueId, right: u64) -> ValueId {
        let ty = self.type_of(left);
        let right = self.builder().integer(ty, right);
        self.compare(comparison, left, right)
    }

    fn convert(&mut self, operand: ValueId, ty: Type) -> ValueId {
        if self.type_of(operand) == ty { operand } else { self.emit(Op::Convert(operand), ty) }
    }

    fn select(&mut self, condition: ValueId, if_true: ValueId, if_false: ValueId) -> ValueId {
        self.emit(Op::Select { condition, if_true, if_false }, self.type_of(if_true))
    }
}
