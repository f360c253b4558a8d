//! Which bits of an unsigned integer can be set, and the masks and shifts that this makes needless.

use super::{Builder, mask};
use crate::ir::BinaryOperator::{self, *};
use crate::ir::{Op, Scalar, Space, Type, ValueId};

/// How many instructions back a question is followed.
const MAX_DEPTH: u32 = 5;

/// The width of an unsigned scalar that fits a register.
fn width(ty: Type) -> Option<u16> {
    if let Type::Scalar(Scalar::Int { bits: bits @ ..=64, signed: false }) = ty { Some(bits) } else { None }
}

/// Every bit up to the highest that is set.
fn filled(bits: u64) -> u64 {
    mask(64 - bits.leading_zeros() as u16)
}

impl Builder<'_> {
    /// The bits that a value may have, and so a bound of it. For anything but an unsigned scalar, that is all 64.
    ///
    /// A narrow type alone says nothing, since the register of one that was never written may have any bits set.
    pub fn possible_bits(&self, value: ValueId) -> u64 {
        self.bits_within(value, MAX_DEPTH)
    }

    fn bits_within(&self, value: ValueId, depth: u32) -> u64 {
        let Some(bits) = width(self.type_of(value)) else { return u64::MAX };
        let register = mask(bits.next_multiple_of(32));
        let of = |operand| if depth == 0 { register } else { self.bits_within(operand, depth - 1) & register };
        match *self.op(value) {
            Op::Bits(constant) => constant,
            Op::Convert(operand) if self.type_of(operand) == Type::BOOL => 1,
            Op::Convert(operand) => match width(self.type_of(operand)) {
                Some(from) if from > bits => of(operand) & mask(bits),
                Some(_) => of(operand),
                None => register,
            },
            Op::Load { pointer, .. } if self.type_of(pointer).space().is_some_and(Space::is_buffer) => {
                mask(8 * self.module.size_of(self.type_of(value)) as u16)
            }
            Op::Select { if_true, if_false, .. } => of(if_true) | of(if_false),
            Op::Binary(And, left, right) => of(left) & of(right),
            Op::Binary(Or | Xor, left, right) => of(left) | of(right),
            // Of sums and products, only the low bits are known.
            Op::Binary(Add | AddWrap | Subtract | SubtractWrap, left, right) => {
                register.unbounded_shl((of(left) | of(right)).trailing_zeros()) & register
            }
            Op::Binary(Multiply | MultiplyWrap, left, right) => {
                register.unbounded_shl(of(left).trailing_zeros() + of(right).trailing_zeros()) & register
            }
            Op::Binary(Minimum, left, right) => filled(of(left).min(of(right))),
            Op::Binary(operator, left, right) => match (operator, self.as_bits(right)) {
                (ShiftLeft, Some(amount @ ..64)) => (of(left) << amount) & register,
                (ShiftRight, Some(amount @ ..64)) => of(left) >> amount,
                (Remainder | Modulo, Some(divisor @ 1..)) => filled(divisor - 1),
                _ => register,
            },
            _ => register,
        }
    }

    /// Folds an operation on an unsigned scalar and a constant.
    pub(super) fn fold_by_bits(&mut self, operator: BinaryOperator, left: ValueId, constant: u64) -> Option<ValueId> {
        let ty = self.type_of(left);
        let bits = width(ty)?;
        match operator {
            And => match self.possible_bits(left) {
                possible if possible & constant == 0 => Some(self.bits(ty, 0)),
                possible => (possible & !constant == 0).then_some(left),
            },
            ShiftRight if constant < 64 && self.possible_bits(left) >> constant == 0 => Some(self.bits(ty, 0)),
            Remainder | Modulo if self.possible_bits(left) < constant => Some(left),
            // A field that goes back to where it came from.
            ShiftLeft if constant < bits.into() => {
                let (shifted, kept) = self.as_masked(left);
                let &Op::Binary(ShiftRight, whole, amount) = self.op(shifted) else { return None };
                (self.as_bits(amount)? == constant).then(|| self.binary_with(And, whole, kept << constant))
            }
            _ => None,
        }
    }

    /// If a value is another with just its low bits cleared, that other and the least number that keeps a bit.
    pub(super) fn as_high_bits(&self, value: ValueId) -> Option<(ValueId, u64)> {
        let (whole, kept) = self.as_masked(value);
        let low = mask(kept.trailing_zeros() as u16);
        let keeps_the_rest = whole != value && kept != 0 && self.possible_bits(whole) & !(kept | low) == 0;
        keeps_the_rest.then(|| (whole, low + 1)).filter(|_| width(self.type_of(value)).is_some())
    }

    /// Joins two fields of one unsigned value.
    pub(super) fn fold_union_of_fields(&mut self, left: ValueId, right: ValueId) -> Option<ValueId> {
        width(self.type_of(left))?;
        let ((whole, first), (other, second)) = (self.as_masked(left), self.as_masked(right));
        (whole == other).then(|| self.binary_with(And, whole, first | second))
    }

    /// An unsigned value as another of its type and a mask of that.
    fn as_masked(&self, value: ValueId) -> (ValueId, u64) {
        match *self.op(value) {
            Op::Binary(And, whole, kept) if let Some(kept) = self.as_bits(kept) => (whole, kept),
            _ => (value, u64::MAX),
        }
    }

    /// Folds the widening of an unsigned value that was truncated from the same type.
    pub(super) fn fold_round_trip(&mut self, narrow: ValueId, whole: ValueId, ty: Type) -> Option<ValueId> {
        let bits = width(self.type_of(narrow)).filter(|_| self.type_of(whole) == ty && width(ty).is_some())?;
        Some(self.binary_with(And, whole, mask(bits)))
    }
}
