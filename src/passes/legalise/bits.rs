//! Counting and reordering the bits of an integer of any width, a 32-bit limb at a time.

use super::Legaliser;
use crate::ir::BinaryOperator::{Add, AddWrap, And, Minimum, Or, ShiftLeft, ShiftRight, Subtract};
use crate::ir::{Comparison, Type, UnaryOperator, ValueId, Values};
use crate::passes::builder::Rewrite;

impl Legaliser<'_> {
    /// The result is of some unsigned type that holds it.
    pub(super) fn bit_operation(&mut self, operator: UnaryOperator, operand: ValueId) -> ValueId {
        let bits = self.width(operand);
        let unsigned = self.convert(operand, Type::unsigned(bits));
        let limbs = self.limbs(unsigned, bits.div_ceil(32));
        let padding = u64::from(bits.wrapping_neg() % 32);
        let mut results: Values = limbs.iter().map(|&limb| self.on_word(operator, limb)).collect();
        match operator {
            UnaryOperator::Not => self.join_limbs(results, Type::unsigned(bits)),
            UnaryOperator::PopCount => {
                results[1..].iter().fold(results[0], |total, &count| self.binary(Add, total, count))
            }
            UnaryOperator::LeadingZeros => {
                let count = self.count_zeros(limbs.into_iter().zip(results));
                self.binary_with(Subtract, count, padding)
            }
            UnaryOperator::TrailingZeros => {
                let count = self.count_zeros(limbs.into_iter().zip(results).rev());
                if padding == 0 { count } else { self.binary_with(Minimum, count, bits.into()) }
            }
            _ => {
                results.reverse();
                let padded = self.join_limbs(results, Type::unsigned(bits.saturating_add(padding as u16)));
                self.binary_with(ShiftRight, padded, padding)
            }
        }
    }

    /// Takes each limb with its own count, starting from the far end.
    fn count_zeros(&mut self, mut limbs: impl Iterator<Item = (ValueId, ValueId)>) -> ValueId {
        let (_, farthest) = limbs.next().expect("an integer has a limb");
        limbs.fold(farthest, |beyond, (limb, count)| {
            let (is_zero, more) = (self.compare_with(Comparison::Equal, limb, 0), self.binary_with(Add, beyond, 32));
            self.select(is_zero, more, count)
        })
    }

    fn on_word(&mut self, operator: UnaryOperator, word: ValueId) -> ValueId {
        const SWAPS: [(u64, u64); 5] =
            [(16, 0x0000_ffff), (8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)];
        let swaps = match operator {
            UnaryOperator::TrailingZeros => {
                let (less, inverse) = (self.binary_with(AddWrap, word, u32::MAX.into()), self.builder().not(word));
                let below = self.binary(And, less, inverse);
                return self.unary(UnaryOperator::PopCount, below);
            }
            UnaryOperator::ByteSwap => &SWAPS[..2],
            UnaryOperator::BitReverse if self.is_opencl() => &SWAPS[..],
            _ => return self.unary(operator, word),
        };
        swaps.iter().fold(word, |word, &(distance, lower)| {
            let (down, up) = (self.binary_with(ShiftRight, word, distance), self.binary_with(And, word, lower));
            let (down, up) = (self.binary_with(And, down, lower), self.binary_with(ShiftLeft, up, distance));
            self.binary(Or, down, up)
        })
    }
}
