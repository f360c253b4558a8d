//! The remainders of floats, which are exact however large the quotient.

use super::Legaliser;
use super::float::format;
use crate::ir::BinaryOperator::{self, *};
use crate::ir::Comparison::{Equal, Greater, GreaterEqual, Less};
use crate::ir::{FloatMode, Op, Scalar, Type, UnaryOperator, ValueId};
use crate::passes::builder::{Rewrite, mask};

/// A finite magnitude as `significand * 2^exponent`, times the smallest subnormal number.
struct Parts {
    significand: ValueId,
    /// A `u32`.
    exponent: ValueId,
}

impl Legaliser<'_> {
    /// A `Remainder` or a `Modulo` of a native type.
    pub(super) fn float_remainder(&mut self, operator: BinaryOperator, left: ValueId, right: ValueId) -> ValueId {
        let ty = self.type_of(left);
        if operator == Modulo {
            return self.float_modulo(left, right);
        }
        if self.builder().float_mode == FloatMode::Fast {
            return self.through_quotient(left, right);
        }
        match ty {
            Type::Vector(..) => self.lane_by_lane(&Op::Binary(Remainder, left, right), ty),
            Type::Scalar(Scalar::Float { bits: 16 }) => {
                self.in_single_precision(Op::Binary(Remainder, left, right), ty)
            }
            _ if self.is_whole_power_of_two(right) => self.unfused(|this| this.by_power_of_two(left, right)),
            _ => self.by_long_division(left, right),
        }
    }

    /// The sum of a remainder and its divisor has the divisor's sign and at most twice its size, so subtraction
    /// reduces it. Only a negative divisor can need the second step.
    fn float_modulo(&mut self, left: ValueId, right: ValueId) -> ValueId {
        let remainder = self.binary(Remainder, left, right);
        self.unfused(|this| {
            let raised = this.binary(Add, remainder, right);
            let [mut size, period] = [raised, right].map(|value| this.unary(UnaryOperator::Abs, value));
            let is_reversed = this.compare_with(Less, right, 0);
            let steps = if this.builder().uniform_bits(is_reversed) == Some(0) { 1 } else { 2 };
            for _ in 0..steps {
                let (is_over, reduced) =
                    (this.compare(GreaterEqual, size, period), this.binary(Subtract, size, period));
                size = this.select(is_over, reduced, size);
            }
            let (is_negative, wrapped) = (this.compare_with(Less, left, 0), this.negate_if(is_reversed, size));
            this.select(is_negative, wrapped, remainder)
        })
    }

    /// Exact only if the quotient and the product are.
    fn through_quotient(&mut self, left: ValueId, right: ValueId) -> ValueId {
        let quotient = self.binary(Divide, left, right);
        self.less_multiple(left, quotient, right)
    }

    fn less_multiple(&mut self, left: ValueId, quotient: ValueId, right: ValueId) -> ValueId {
        let whole = self.unary(UnaryOperator::Trunc, quotient);
        let multiple = self.binary(Multiply, whole, right);
        self.binary(Subtract, left, multiple)
    }

    /// Whether this is a constant 1, 2, 4 and so on, whose reciprocal is a normal number.
    fn is_whole_power_of_two(&mut self, value: ValueId) -> bool {
        let (fraction_bits, bias) = format(self.width(value));
        let Some(bits) = self.builder().as_bits(value) else { return false };
        bits & mask(fraction_bits as u16) == 0 && (bias..2 * bias).contains(&(bits >> fraction_bits))
    }

    /// Scaling by a power of two is exact. A device's division need not be, so this multiplies.
    fn by_power_of_two(&mut self, left: ValueId, right: ValueId) -> ValueId {
        let (size, one) = (self.unary(UnaryOperator::Abs, left), self.float(left, 1.0));
        let reciprocal = self.binary(Divide, one, right);
        let quotient = self.binary(Multiply, size, reciprocal);
        let rest = self.less_multiple(size, quotient, right);
        let rest = self.magnitude_bits(rest);
        self.with_sign_of(rest, left)
    }

    /// Works on the bits alone, so no liberty that a driver takes with floats can change it or keep it from ending.
    fn by_long_division(&mut self, left: ValueId, right: ValueId) -> ValueId {
        let (fraction_bits, bias) = format(self.width(left));
        let [dividend, divisor] = [left, right].map(|value| self.magnitude_bits(value));
        let [high, low] = [dividend, divisor].map(|bits| self.split(bits));
        let larger = self.binary(Maximum, high.exponent, low.exponent);
        let distance = self.binary(Subtract, larger, low.exponent);
        let modulus = self.binary_with(Maximum, low.significand, 1);
        let significand = self.shifted_remainder(high.significand, distance, modulus);
        let reduced = self.join(&Parts { significand, ..low });
        let is_smaller = self.compare(Less, dividend, divisor);
        let mut rest = self.select(is_smaller, dividend, reduced);

        let infinity = (2 * bias + 1) << fraction_bits;
        let ty = self.type_of(rest);
        let nan = self.builder().bits(ty, infinity | 1 << (fraction_bits - 1));
        for (operand, comparison, bound) in
            [(dividend, GreaterEqual, infinity), (divisor, Greater, infinity), (divisor, Equal, 0)]
        {
            let is_invalid = self.compare_with(comparison, operand, bound);
            rest = self.select(is_invalid, nan, rest);
        }
        self.with_sign_of(rest, left)
    }

    /// `significand * 2^distance % modulus`, by as many bits at a time as fit above a significand.
    fn shifted_remainder(&mut self, significand: ValueId, distance: ValueId, modulus: ValueId) -> ValueId {
        let (ty, width) = (self.type_of(significand), self.width(significand));
        let room = u64::from(width) - 1 - format(width).0;
        let [rest, remaining] = [significand, distance].map(|value| self.builder().variable(value));
        let label = self.builder().label();
        let body = self.nested(|this| {
            let (value, distance) = (this.builder().load(rest, ty), this.builder().load(remaining, Type::U32));
            let step = this.binary_with(Minimum, distance, room);
            let raised = this.binary(ShiftLeft, value, step);
            let (value, distance) = (this.binary(Remainder, raised, modulus), this.binary(Subtract, distance, step));
            this.builder().store(rest, value);
            this.builder().store(remaining, distance);
            let is_done = this.compare_with(Equal, distance, 0);
            this.break_if(is_done, label);
        });
        self.builder().place_construct(label, Op::Loop(body));
        self.builder().load(rest, ty)
    }

    /// Taking one from the exponent field leaves the implicit bit in its place. A subnormal number has neither.
    fn split(&mut self, bits: ValueId) -> Parts {
        let (fraction_bits, _) = format(self.width(bits));
        let field = self.binary_with(ShiftRight, bits, fraction_bits);
        let field = self.binary_with(Maximum, field, 1);
        let exponent = self.binary_with(Subtract, field, 1);
        let above = self.binary_with(ShiftLeft, exponent, fraction_bits);
        Parts { significand: self.binary(Subtract, bits, above), exponent: self.convert(exponent, Type::U32) }
    }

    /// The inverse of [`Self::split`], for a significand that may have lost its leading bits.
    fn join(&mut self, parts: &Parts) -> ValueId {
        let (ty, width) = (self.type_of(parts.significand), self.width(parts.significand));
        let (fraction_bits, _) = format(width);
        let zeros = self.bit_operation(UnaryOperator::LeadingZeros, parts.significand);
        let lost = self.binary_with(Subtract, zeros, u64::from(width) - 1 - fraction_bits);
        let shift = self.binary(Minimum, lost, parts.exponent);
        let (significand, exponent) =
            (self.binary(ShiftLeft, parts.significand, shift), self.binary(Subtract, parts.exponent, shift));
        let exponent = self.convert(exponent, ty);
        let above = self.binary_with(ShiftLeft, exponent, fraction_bits);
        let (bits, is_zero) = (self.binary(Add, above, significand), self.compare_with(Equal, significand, 0));
        self.select(is_zero, significand, bits)
    }

    /// The bits of a float without its sign.
    fn magnitude_bits(&mut self, value: ValueId) -> ValueId {
        let width = self.width(value);
        let bits = self.builder().bitcast(value, Type::unsigned(width));
        self.binary_with(And, bits, mask(width - 1))
    }

    /// The float whose other bits are `magnitude`.
    fn with_sign_of(&mut self, magnitude: ValueId, signed: ValueId) -> ValueId {
        let (ty, width) = (self.type_of(signed), self.width(signed));
        let bits = self.builder().bitcast(signed, Type::unsigned(width));
        let sign = self.binary_with(And, bits, 1 << (width - 1));
        let bits = self.binary(Or, magnitude, sign);
        self.builder().bitcast(bits, ty)
    }
}
