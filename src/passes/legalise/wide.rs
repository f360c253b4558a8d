//! Integers of more than 64 bits, as 32-bit limbs.

use super::Legaliser;
use crate::ir::BinaryOperator::{self, *};
use crate::ir::Comparison::{self, *};
use crate::ir::{Op, Scalar, Type, UnaryOperator, ValueId, Values};
use crate::passes::builder::Rewrite;

/// A product that multiplies more pairs of limbs than this is a loop over its rows, so that its code stays linear in the
/// width. Limbs that are known to be zero do not count.
const MAX_UNROLLED_PAIRS: usize = 64;

impl Legaliser<'_> {
    /// The lowest `count` limbs of any integer or bool, extended by its own sign.
    pub(super) fn limbs(&mut self, value: ValueId, count: u16) -> Values {
        let (ty, bits) = (self.type_of(value), self.width(value));
        let mut limbs = match bits {
            ..=32 => [self.convert(value, Type::U32)].into_iter().collect(),
            33..=64 => [value, self.binary_with(ShiftRight, value, 32)]
                .map(|half| self.convert(half, Type::U32))
                .into_iter()
                .collect(),
            _ => self.builder().parts(value),
        };
        let mut fill = self.builder().word(0);
        if let (true, Some(top)) = (ty.is_signed(), limbs.last_mut()) {
            let signed = |bits| Type::Scalar(Scalar::Int { bits, signed: true });
            let own = self.convert(*top, signed((bits - 1) % 32 + 1));
            let extended = self.convert(own, signed(32));
            let sign = self.binary_with(ShiftRight, extended, 31);
            (*top, fill) = (self.convert(extended, Type::U32), self.convert(sign, Type::U32));
        }
        limbs.resize(count.into(), fill);
        limbs
    }

    /// An integer of any type from as many limbs as it has. Bits beyond its width are dropped.
    pub(super) fn join_limbs(&mut self, limbs: Values, ty: Type) -> ValueId {
        match limbs[..] {
            [only] => self.convert(only, ty),
            [low, high] => {
                let [low, high] = [low, high].map(|limb| self.convert(limb, Type::unsigned(64)));
                let high = self.binary_with(ShiftLeft, high, 32);
                let whole = self.binary(Or, low, high);
                self.convert(whole, ty)
            }
            _ => self.builder().assemble(ty, limbs),
        }
    }

    /// Between integers of which at least one has limbs.
    pub(super) fn wide_convert(&mut self, operand: ValueId, ty: Type) -> ValueId {
        let limbs = self.limbs(operand, ty.lane().map_or(1, |scalar| scalar.bits().div_ceil(32)));
        self.join_limbs(limbs, ty)
    }

    /// Compares two integers that have limbs.
    pub(super) fn wide_compare(&mut self, comparison: Comparison, left: ValueId, right: ValueId) -> ValueId {
        let sign_bit = u64::from(self.type_of(left).is_signed()) << ((self.width(left) - 1) % 32);
        let [left, right] = [left, right].map(|operand| {
            // Flipping the signs makes the unsigned order the signed one.
            let mut limbs = self.builder().parts(operand);
            let top = limbs.len() - 1;
            limbs[top] = self.binary_with(Xor, limbs[top], sign_bit);
            limbs
        });
        let lowest = self.compare(comparison, left[0], right[0]);
        left.into_iter().zip(right).skip(1).fold(lowest, |below, (left, right)| {
            let (are_equal, own) = (self.compare(Equal, left, right), self.compare(comparison, left, right));
            match comparison {
                Equal => self.binary(And, below, own),
                NotEqual => self.binary(Or, below, own),
                _ => self.select(are_equal, below, own),
            }
        })
    }

    /// Wrapping and bitwise operators, shifts, and unsigned division.
    pub(super) fn wide_binary(&mut self, operator: BinaryOperator, left: ValueId, right: ValueId) -> ValueId {
        let limbs = match operator {
            ShiftLeft | ShiftRight => self.shift(operator, left, right),
            Divide | DivideFloor => return self.divide(left, right).0,
            Remainder | Modulo => return self.divide(left, right).1,
            _ => {
                let (left, right) = (self.builder().parts(left), self.builder().parts(right));
                match operator {
                    Add | AddWrap => self.carry_chain(AddWrap, &left, &right),
                    Subtract | SubtractWrap => self.carry_chain(SubtractWrap, &left, &right),
                    Multiply | MultiplyWrap => self.multiply(&left, &right),
                    _ => left.into_iter().zip(right).map(|(left, right)| self.binary(operator, left, right)).collect(),
                }
            }
        };
        self.join_limbs(limbs, self.type_of(left))
    }

    /// The sum or difference of two limbs, and its carry or borrow as 0 or 1.
    fn with_carry(&mut self, operator: BinaryOperator, left: ValueId, right: ValueId) -> (ValueId, ValueId) {
        let result = self.binary(operator, left, right);
        let carries = match operator {
            _ if result == left || (operator == AddWrap && result == right) => return (result, self.builder().word(0)),
            AddWrap => self.compare(Less, result, left),
            _ => self.compare(Less, left, right),
        };
        (result, self.convert(carries, Type::U32))
    }

    fn carry_chain(&mut self, operator: BinaryOperator, left: &[ValueId], right: &[ValueId]) -> Values {
        let mut carry = self.builder().word(0);
        let limbs = left.iter().zip(right).map(|(&left, &right)| {
            let (partial, first) = self.with_carry(operator, left, right);
            let (limb, second) = self.with_carry(operator, partial, carry);
            carry = self.binary(Or, first, second);
            limb
        });
        limbs.collect()
    }

    /// Adds `row * factor` to `total`, as far as that reaches.
    fn add_row(&mut self, total: &mut [ValueId], row: &[ValueId], factor: ValueId) {
        let mut carry = self.builder().word(0);
        for (total, &limb) in total.iter_mut().zip(row) {
            let (low, high) = (
                self.binary(MultiplyWrap, limb, factor),
                self.builder().add(Op::MultiplyHigh(limb, factor), Type::U32),
            );
            let (partial, first) = self.with_carry(AddWrap, low, *total);
            let (sum, second) = self.with_carry(AddWrap, partial, carry);
            let carries = self.binary(AddWrap, first, second);
            (*total, carry) = (sum, self.binary(AddWrap, high, carries));
        }
    }

    fn multiply(&mut self, left: &[ValueId], right: &[ValueId]) -> Values {
        let zero = self.builder().word(0);
        let mut total = Values::from_elem(zero, left.len());
        let used = |limbs: &[ValueId]| limbs.iter().rposition(|&limb| limb != zero).map_or(0, |top| top + 1);
        let (left, right) = if used(left) < used(right) { (right, left) } else { (left, right) };
        let right = &right[..used(right)];
        if right.len() <= 1 || used(left) * right.len() <= MAX_UNROLLED_PAIRS {
            right.iter().enumerate().for_each(|(row, &factor)| self.add_row(&mut total[row..], left, factor));
            return total;
        }
        // Horner's rule, from the top limb of `right` down.
        let [total, factors] = [&total[..], right]
            .map(|limbs| limbs.iter().map(|&limb| self.builder().variable(limb)).collect::<Values>());
        let count = self.builder().word(right.len() as u32);
        self.repeat(count, |this, _| {
            let [mut sum, mut rest] = [&total, &factors].map(|variables| this.load_all(variables));
            let factor = rest[rest.len() - 1];
            sum.insert(0, zero);
            rest.insert(0, zero);
            this.add_row(&mut sum, left, factor);
            for (&variable, limb) in total.iter().zip(sum).chain(factors.iter().zip(rest)) {
                this.builder().store(variable, limb);
            }
        });
        self.load_all(&total)
    }

    fn load_all(&mut self, variables: &[ValueId]) -> Values {
        variables.iter().map(|&variable| self.builder().load(variable, Type::U32)).collect()
    }

    /// Moves whole limbs by each bit of the amount in turn, then shifts across neighbours.
    fn shift(&mut self, operator: BinaryOperator, value: ValueId, amount: ValueId) -> Values {
        let count = self.width(value).div_ceil(32);
        let amount = self.convert(amount, Type::U32);
        // The limbs are ordered so that bits move towards the first, and the last is what gets shifted in.
        let mut limbs = self.limbs(value, count + 1);
        let count = usize::from(count);
        if operator == ShiftLeft {
            limbs[..count].reverse();
            limbs[count] = self.builder().word(0);
        }
        for step in (0..).map(|bit| 1 << bit).take_while(|&step| step < count) {
            let bit = self.binary_with(And, amount, 32 * step as u64);
            let moves = self.compare_with(NotEqual, bit, 0);
            limbs = (0..=count).map(|index| self.select(moves, limbs[count.min(index + step)], limbs[index])).collect();
        }
        let opposite = if operator == ShiftLeft { ShiftRight } else { ShiftLeft };
        let near = self.binary_with(And, amount, 31);
        let far = self.binary_with(Xor, near, 31);
        let shifted = limbs.windows(2).map(|pair| {
            // Two steps, because a shift by 32 is undefined.
            let incoming = self.binary_with(opposite, pair[1], 1);
            let (own, incoming) = (self.binary(operator, pair[0], near), self.binary(opposite, incoming, far));
            self.binary(Or, own, incoming)
        });
        let mut shifted: Values = shifted.collect();
        if operator == ShiftLeft {
            shifted.reverse();
        }
        shifted
    }

    /// The quotient and the remainder, by one subtraction for each bit that the quotient can have.
    fn divide(&mut self, dividend: ValueId, divisor: ValueId) -> (ValueId, ValueId) {
        let ty = self.type_of(dividend);
        let [high, low] = [dividend, divisor].map(|operand| self.bit_operation(UnaryOperator::LeadingZeros, operand));
        let high = self.binary(Minimum, high, low);
        let distance = self.binary(Subtract, low, high);
        let (zero, aligned) = (self.builder().integer(ty, 0), self.binary(ShiftLeft, divisor, distance));
        let variables = [zero, dividend, aligned].map(|value| self.builder().variable(value));
        let count = self.binary_with(Add, distance, 1);
        self.repeat(count, |this, _| {
            let [quotient, remainder, step] = variables.map(|variable| this.builder().load(variable, ty));
            let fits = this.compare(GreaterEqual, remainder, step);
            let (doubled, bit) = (this.binary_with(ShiftLeft, quotient, 1), this.convert(fits, ty));
            let reduced = this.binary(SubtractWrap, remainder, step);
            let next = [
                this.binary(Or, doubled, bit),
                this.select(fits, reduced, remainder),
                this.binary_with(ShiftRight, step, 1),
            ];
            variables.into_iter().zip(next).for_each(|(variable, value)| this.builder().store(variable, value));
        });
        (self.builder().load(variables[0], ty), self.builder().load(variables[1], ty))
    }
}
