//! Integer operations in terms of wrapping arithmetic, whatever the width.

use super::Legaliser;
use crate::ir::BinaryOperator::{self, *};
use crate::ir::Comparison::{Greater, GreaterEqual, Less, NotEqual};
use crate::ir::{Op, Type, UnaryOperator, ValueId};
use crate::passes::builder::Rewrite;

impl Legaliser<'_> {
    /// An operator that is not legal, on a scalar integer of any width.
    pub(super) fn integer_unary(&mut self, operator: UnaryOperator, operand: ValueId, ty: Type) -> ValueId {
        let result = match operator {
            UnaryOperator::Negate => {
                let zero = self.builder().integer(ty, 0);
                self.binary(SubtractWrap, zero, operand)
            }
            UnaryOperator::Abs => {
                let is_negative = self.is_negative(operand);
                self.negate_if(is_negative, operand)
            }
            _ => self.bit_operation(operator, operand),
        };
        self.convert(result, ty)
    }

    /// An operator that is not legal, on scalar integers of any width.
    pub(super) fn integer_binary(&mut self, operator: BinaryOperator, left: ValueId, right: ValueId) -> ValueId {
        let is_signed = self.type_of(left).is_signed();
        match operator {
            AddOverflows | SubtractOverflows => self.sum_overflows(operator == AddOverflows, left, right),
            MultiplyOverflows if is_signed => self.signed_product_overflows(left, right),
            MultiplyOverflows => self.product_overflows(left, right),
            AddSaturate | SubtractSaturate | MultiplySaturate => self.saturate(operator, left, right),
            ShiftLeftSaturate => self.shift_saturating(left, right),
            Minimum | Maximum => {
                let takes_left = self.compare(if operator == Minimum { Less } else { Greater }, left, right);
                self.select(takes_left, left, right)
            }
            Divide | DivideFloor | Remainder | Modulo if is_signed => self.signed_division(operator, left, right),
            _ => self.wide_binary(operator, left, right),
        }
    }

    pub(super) fn is_negative(&mut self, value: ValueId) -> ValueId {
        match self.type_of(value).is_signed() {
            true => self.compare_with(Less, value, 0),
            false => self.builder().bits(Type::BOOL, 0),
        }
    }

    pub(super) fn negate_if(&mut self, condition: ValueId, value: ValueId) -> ValueId {
        let negated = self.unary(UnaryOperator::Negate, value);
        self.select(condition, negated, value)
    }

    /// The absolute value, in the unsigned type of the same width.
    pub(super) fn magnitude(&mut self, value: ValueId) -> ValueId {
        match self.type_of(value).is_signed() {
            true => self.emit(Op::Unary(UnaryOperator::Abs, value), Type::unsigned(self.width(value))),
            false => value,
        }
    }

    fn signs_differ(&mut self, left: ValueId, right: ValueId) -> ValueId {
        let difference = self.binary(Xor, left, right);
        self.is_negative(difference)
    }

    /// The smallest value of the type of `like` if `is_low` holds, else the largest.
    fn limit(&mut self, like: ValueId, is_low: ValueId) -> ValueId {
        let ty = self.type_of(like);
        let zero = self.rewriter.builder.integer(Type::unsigned(self.width(like)), 0);
        let ones = self.unary(UnaryOperator::Not, zero);
        let largest = match (ty.is_signed(), self.width(like)) {
            (false, _) => ones,
            (true, 1) => zero,
            (true, _) => self.binary_with(ShiftRight, ones, 1),
        };
        let largest = self.convert(largest, ty);
        let smallest = self.unary(UnaryOperator::Not, largest);
        self.select(is_low, smallest, largest)
    }

    fn sum_overflows(&mut self, adds: bool, left: ValueId, right: ValueId) -> ValueId {
        let result = self.binary(if adds { AddWrap } else { SubtractWrap }, left, right);
        // The result is on the side of `left` that the sign of `right` says, unless it wrapped.
        let went_back = self.compare(if adds { Less } else { Greater }, result, left);
        let is_negative = self.is_negative(right);
        self.binary(Xor, went_back, is_negative)
    }

    fn product_overflows(&mut self, left: ValueId, right: ValueId) -> ValueId {
        let bits = self.width(left);
        let Some(double) = bits.checked_mul(2) else {
            return self.unsupported(format!("checking a product of {bits} bits for overflow"), Type::BOOL);
        };
        // Limbs multiply without `Int64`, and 32 bits are as narrow as a register gets.
        let wide = Type::unsigned(if double <= 32 { 32 } else { double.max(65) });
        let [left, right] = [left, right].map(|operand| self.convert(operand, wide));
        let product = self.binary(MultiplyWrap, left, right);
        let excess = self.binary_with(ShiftRight, product, bits.into());
        self.compare_with(NotEqual, excess, 0)
    }

    fn signed_product_overflows(&mut self, left: ValueId, right: ValueId) -> ValueId {
        let is_negative = self.signs_differ(left, right);
        let limit = self.limit(left, is_negative);
        let [left, right, limit] = [left, right, limit].map(|value| self.magnitude(value));
        let product = self.binary(MultiplyWrap, left, right);
        let (wraps, exceeds) = (self.product_overflows(left, right), self.compare(Greater, product, limit));
        self.binary(Or, wraps, exceeds)
    }

    fn saturate(&mut self, operator: BinaryOperator, left: ValueId, right: ValueId) -> ValueId {
        let right_is_negative = self.is_negative(right);
        let (wrap, test, is_low) = match operator {
            AddSaturate => (AddWrap, AddOverflows, right_is_negative),
            SubtractSaturate => (SubtractWrap, SubtractOverflows, self.builder().not(right_is_negative)),
            _ => (MultiplyWrap, MultiplyOverflows, self.signs_differ(left, right)),
        };
        let (result, overflows) = (self.binary(wrap, left, right), self.integer_binary(test, left, right));
        let limit = self.limit(left, is_low);
        self.select(overflows, limit, result)
    }

    fn shift_saturating(&mut self, value: ValueId, amount: ValueId) -> ValueId {
        let bits = u64::from(self.width(value));
        let amount = self.convert(amount, Type::unsigned(self.width(amount).max(32)));
        let is_far = self.compare_with(GreaterEqual, amount, bits);
        let amount = self.binary_with(Minimum, amount, bits - 1);
        let amount = self.convert(amount, Type::U32);
        let shifted = self.binary(ShiftLeft, value, amount);
        let restored = self.binary(ShiftRight, shifted, amount);
        let (loses_bits, has_bits) = (self.compare(NotEqual, restored, value), self.compare_with(NotEqual, value, 0));
        let overflows = self.select(is_far, has_bits, loses_bits);
        let is_low = self.is_negative(value);
        let limit = self.limit(value, is_low);
        self.select(overflows, limit, shifted)
    }

    fn signed_division(&mut self, operator: BinaryOperator, left: ValueId, right: ValueId) -> ValueId {
        let ty = self.type_of(left);
        let signs_differ = self.signs_differ(left, right);
        let quotient = if ty.is_native() {
            self.binary(Divide, left, right)
        } else {
            let [left, right] = [left, right].map(|operand| self.magnitude(operand));
            let quotient = self.binary(Divide, left, right);
            let quotient = self.convert(quotient, ty);
            self.negate_if(signs_differ, quotient)
        };
        let product = self.binary(MultiplyWrap, quotient, right);
        let remainder = self.binary(SubtractWrap, left, product);
        let (truncated, floored) = match operator {
            Divide => return quotient,
            Remainder => return remainder,
            DivideFloor => (quotient, self.binary_with(SubtractWrap, quotient, 1)),
            _ => (remainder, self.binary(AddWrap, remainder, right)),
        };
        let is_inexact = self.compare_with(NotEqual, remainder, 0);
        let rounds_down = self.binary(And, is_inexact, signs_differ);
        self.select(rounds_down, floored, truncated)
    }
}
