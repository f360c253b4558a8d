//! Finds the sums of products of widened bytes, four of which a device may do in one instruction.

use super::Legaliser;
use crate::gpu::Intrinsic;
use crate::ir::{BinaryOperator, Op, Scalar, Type, ValueId};
use crate::passes::builder::{Piece, Rewrite};

/// The operand that says that a word holds four bytes.
const FOUR_BYTES: u32 = 0;

/// A vector of bytes, whose length is a multiple of four.
#[derive(Clone, Copy)]
struct Bytes {
    vector: ValueId,
    lanes: u32,
    is_signed: bool,
}

impl Legaliser<'_> {
    /// `None` unless the target has such instructions, and they do what this old instruction does.
    pub(super) fn packed_dot(&mut self, old: ValueId) -> Option<ValueId> {
        use BinaryOperator::{Add, AddWrap, Multiply, MultiplyWrap};
        let (function, ty) = (self.rewriter.old, self.rewriter.old.type_of(old));
        let Op::Reduce(Add | AddWrap, products) = *function.op(old) else { return None };
        let Op::Binary(Multiply | MultiplyWrap, left, right) = *function.op(products) else { return None };
        if !self.has_packed_dot || ty.is_float() {
            return None;
        }
        let mut factors = [self.widened_bytes(left)?, self.widened_bytes(right)?];
        factors.sort_by_key(|factor| !factor.is_signed);
        let (intrinsic, exact) = match factors.map(|factor| factor.is_signed) {
            [true, true] => (Intrinsic::SignedDot, Type::Scalar(Scalar::I32)),
            [true, false] => (Intrinsic::MixedDot, Type::Scalar(Scalar::I32)),
            _ => (Intrinsic::UnsignedDot, Type::U32),
        };
        let mut total = self.builder().integer(ty, 0);
        for group in self.builder().indices(0..factors[0].lanes / 4)? {
            let [left, right] = factors.map(|factor| self.word_of(factor.vector, group));
            let operands = [left, right, self.builder().word(FOUR_BYTES)].into_iter().collect();
            let sum = self.builder().add(Op::Intrinsic(intrinsic, operands), exact);
            let sum = self.convert(sum, ty);
            total = self.binary(AddWrap, total, sum);
        }
        Some(total)
    }

    /// The new value of the bytes that an old value is a conversion of.
    fn widened_bytes(&mut self, old: ValueId) -> Option<Bytes> {
        let Op::Convert(narrow) = *self.rewriter.old.op(old) else { return None };
        let Type::Vector(Scalar::Int { bits: 8, signed }, lanes) = self.rewriter.old.type_of(narrow) else {
            return None;
        };
        lanes.is_multiple_of(4).then(|| Bytes { vector: self.value(narrow), lanes, is_signed: signed })
    }

    /// Four lanes as a word, which is the one that they were taken from if there is one.
    fn word_of(&mut self, vector: ValueId, group: u32) -> ValueId {
        let lanes = [0, 1, 2, 3].map(|lane| self.builder().extract(vector, 4 * group + lane));
        let sources = lanes.map(|lane| self.source_of_byte(lane));
        match sources[0] {
            Some((word, _)) if (0..).zip(sources).all(|(lane, source)| source == Some((word, 8 * lane))) => word,
            _ => self.builder().read(&[Piece { offset: 0, value: vector }], 4 * i64::from(group), Type::U32),
        }
    }

    /// The `u32` that a byte is a part of, and how many of its bits are below that.
    fn source_of_byte(&self, byte: ValueId) -> Option<(ValueId, u64)> {
        let builder = &self.rewriter.builder;
        let (Op::Convert(wider) | Op::Bitcast(wider)) = *builder.op(byte) else { return None };
        match *builder.op(wider) {
            _ if self.width(wider) == 8 => self.source_of_byte(wider),
            _ if self.type_of(wider) != Type::U32 => None,
            Op::Binary(BinaryOperator::ShiftRight, word, amount) if let Some(bits) = builder.as_bits(amount) => {
                Some((word, bits))
            }
            _ => Some((wider, 0)),
        }
    }
}
