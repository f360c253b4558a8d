//! Float operations that GLSL lacks or defines otherwise, and conversions to and from wide integers.

use rustc_apfloat::ieee::{Double, Half};
use rustc_apfloat::{Float, FloatConvert};

use super::Legaliser;
use crate::ir::BinaryOperator::*;
use crate::ir::Comparison::{GreaterEqual, Less, NotEqual};
use crate::ir::{Op, Scalar, Type, UnaryOperator, ValueId};
use crate::passes::builder::{Rewrite, mask};

const F32: Type = Type::Scalar(Scalar::Float { bits: 32 });

/// The bits of the fraction, and the bias of the exponent, of an `f32` or an `f64`.
pub(super) fn format(bits: u16) -> (u64, u64) {
    if bits == 32 { (23, 127) } else { (52, 1023) }
}

impl Legaliser<'_> {
    /// A constant in the type of `like`.
    pub(super) fn float(&mut self, like: ValueId, number: f64) -> ValueId {
        let bits = match self.width(like) {
            16 => FloatConvert::<Half>::convert(Double::from_bits(number.to_bits().into()), &mut false).value.to_bits()
                as u64,
            32 => (number as f32).to_bits().into(),
            _ => number.to_bits(),
        };
        self.rewriter.builder.integer(self.type_of(like), bits)
    }

    /// Does an operation on `f16` in `f32`, and rounds the result.
    pub(super) fn in_single_precision(&mut self, mut op: Op, ty: Type) -> ValueId {
        let single = ty.with_lane(Scalar::Float { bits: 32 });
        op.map_operands(|operand| self.convert(operand, single));
        let result = self.emit(op, single);
        self.convert(result, ty)
    }

    /// A function of one scalar float that is not legal.
    pub(super) fn float_unary(&mut self, operator: UnaryOperator, operand: ValueId) -> ValueId {
        if self.width(operand) == 64 {
            return self.double_function(operator, operand);
        }
        debug_assert_eq!(operator, UnaryOperator::Log10);
        let (logarithm, scale) =
            (self.unary(UnaryOperator::Log2, operand), self.float(operand, std::f64::consts::LOG10_2));
        self.binary(Multiply, logarithm, scale)
    }

    /// GLSL's `Round` may send halves either way. Twice the fraction is exact, and truncates to the step.
    pub(super) fn round(&mut self, operand: ValueId) -> ValueId {
        let whole = self.unary(UnaryOperator::Trunc, operand);
        let fraction = self.binary(Subtract, operand, whole);
        let (size, half) = (self.unary(UnaryOperator::Abs, fraction), self.float(operand, 0.5));
        let doubled = self.binary(Add, fraction, fraction);
        let step = self.unary(UnaryOperator::Trunc, doubled);
        let (moves, moved) = (self.compare(GreaterEqual, size, half), self.binary(Add, whole, step));
        self.select(moves, moved, whole)
    }

    /// Converts the leading bits, with the lowest set if any below it is, so that they round as the whole would.
    pub(super) fn wide_to_float(&mut self, operand: ValueId, ty: Type) -> ValueId {
        let bits = ty.lane().map_or(0, Scalar::bits);
        if bits == 16 {
            let single = self.wide_to_float(operand, F32);
            return self.convert(single, ty);
        }
        let (word, (fraction_bits, bias)) = (Type::unsigned(bits), format(bits));
        let magnitude = self.magnitude(operand);
        let zeros = self.bit_operation(UnaryOperator::LeadingZeros, magnitude);
        let surplus = self.rewriter.builder.word((self.width(operand) - bits).into());
        let zeros = self.binary(Minimum, zeros, surplus);
        let dropped = self.binary(Subtract, surplus, zeros);
        let leading = self.binary(ShiftRight, magnitude, dropped);
        let restored = self.binary(ShiftLeft, leading, dropped);
        let is_inexact = self.compare(NotEqual, restored, magnitude);
        let [leading, sticky] = [leading, is_inexact].map(|value| self.convert(value, word));
        let leading = self.binary(Or, leading, sticky);
        let exponent = self.binary_with(Minimum, dropped, bias);
        let exponent = self.binary_with(Add, exponent, bias);
        let exponent = self.convert(exponent, word);
        let scale = self.binary_with(ShiftLeft, exponent, fraction_bits);
        let (leading, scale) = (self.convert(leading, ty), self.builder().bitcast(scale, ty));
        let (result, is_negative) = (self.binary(Multiply, leading, scale), self.is_negative(operand));
        self.negate_if(is_negative, result)
    }

    /// Shifts the significand into place.
    pub(super) fn float_to_wide(&mut self, operand: ValueId, ty: Type) -> ValueId {
        let operand = if self.width(operand) == 16 { self.convert(operand, F32) } else { operand };
        let width = self.width(operand);
        let (fraction_bits, bias) = format(width);
        let bits = self.builder().bitcast(operand, Type::unsigned(width));
        let fraction = self.binary_with(And, bits, mask(fraction_bits as u16));
        let significand = self.binary_with(Or, fraction, 1 << fraction_bits);
        let exponent = self.binary_with(ShiftRight, bits, fraction_bits);
        let exponent = self.convert(exponent, Type::U32);
        let exponent = self.binary_with(And, exponent, 2 * bias + 1);
        let unit = self.builder().word((bias + fraction_bits) as u32);
        let larger = self.binary(Maximum, exponent, unit);
        let (down, up) = (self.binary(Subtract, larger, exponent), self.binary(Subtract, larger, unit));
        let down = self.binary_with(Minimum, down, fraction_bits + 1);
        let whole = self.binary(ShiftRight, significand, down);
        let whole = self.convert(whole, ty);
        let (magnitude, is_negative) = (self.binary(ShiftLeft, whole, up), self.compare_with(Less, operand, 0));
        self.negate_if(is_negative, magnitude)
    }
}
