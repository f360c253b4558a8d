//! Reads and writes values as if they lay in memory, with no memory: type puns become bit operations.

use smallvec::SmallVec;

use super::{Builder, mask};
use crate::ir::{BinaryOperator, Comparison, Op, Scalar, Shape, Type, ValueId};

/// A value, and the offset at which it lies.
#[derive(Clone, Copy)]
pub struct Piece {
    pub offset: i64,
    pub value: ValueId,
}

type Pieces = SmallVec<[Piece; 8]>;

impl Builder<'_> {
    /// The value of type `ty` at `offset`. The pieces do not overlap, and bytes that none covers are undefined.
    pub fn read(&mut self, pieces: &[Piece], offset: i64, ty: Type) -> ValueId {
        let size = self.size(ty);
        let shape = self.module.shape(ty);
        let mut inside = Pieces::new();
        for &piece in pieces {
            self.narrow(piece, offset, ty, &mut inside);
        }
        match inside[..] {
            [] => self.undefined(ty),
            [piece] if piece.offset == offset && self.type_of(piece.value).is_like(ty) => piece.value,
            _ if matches!(shape, Shape::Atom) => {
                let mut bits = self.bits(Type::unsigned(8 * size as u16), 0);
                for piece in inside {
                    let more = self.shifted_bits(piece, offset, size);
                    bits = self.binary(BinaryOperator::Or, bits, more);
                }
                self.decode(bits, ty)
            }
            _ => {
                inside.sort_by_key(|piece| piece.offset);
                let Some(indices) = self.indices(0..shape.count()) else { return self.undefined(ty) };
                let parts = indices.map(|index| {
                    let (part, start) = shape.part(index);
                    let start = offset + start as i64;
                    let first = inside.partition_point(|piece| piece.offset <= start).saturating_sub(1);
                    let end = inside.partition_point(|piece| piece.offset < start + self.size(part));
                    self.read(&inside[first.min(end)..end], start, part)
                });
                let parts = parts.collect();
                self.assemble(ty, parts)
            }
        }
    }

    /// What `old` holds after `new` is written over some or all of it.
    pub fn overwrite(&mut self, old: Piece, new: Piece) -> ValueId {
        let ty = self.type_of(old.value);
        let size = self.size(ty);
        let start = (new.offset - old.offset).max(0);
        let end = (new.offset + self.size(self.type_of(new.value)) - old.offset).min(size);
        let shape = self.module.shape(ty);
        if start >= end {
            old.value
        } else if end - start == size {
            self.read(&[new], old.offset, ty)
        } else if let Shape::Atom = shape {
            let written = mask(8 * (end - start) as u16) << (8 * start);
            let kept = self.encode(old.value);
            let kept = self.binary_with(BinaryOperator::And, kept, !written);
            let fresh = self.read(&[new], old.offset, self.type_of(kept));
            let bits = self.binary(BinaryOperator::Or, kept, fresh);
            self.decode(bits, ty)
        } else {
            let Some(indices) = self.indices(0..shape.count()) else { return old.value };
            let parts = indices.map(|index| {
                let value = self.extract(old.value, index);
                self.overwrite(Piece { offset: old.offset + shape.part(index).1 as i64, value }, new)
            });
            let parts = parts.collect();
            self.assemble(ty, parts)
        }
    }

    fn size(&self, ty: Type) -> i64 {
        self.module.size_of(ty) as i64
    }

    /// Collects the parts of `piece` that overlap a `ty` at `offset`, split no further than it needs.
    fn narrow(&mut self, piece: Piece, offset: i64, ty: Type, inside: &mut Pieces) {
        let own = self.type_of(piece.value);
        let (start, own_size, size) = (offset - piece.offset, self.size(own), self.size(ty));
        if start >= own_size || start + size <= 0 || *self.op(piece.value) == Op::Undefined {
            return;
        }
        let shape = self.module.shape(own);
        let is_smaller_part = own_size < size && !matches!(self.module.shape(ty), Shape::Atom);
        let indices = match shape {
            _ if is_smaller_part || (start == 0 && own == ty) => return inside.push(piece),
            Shape::Atom => return inside.push(piece),
            Shape::Record(members) => 0..members.len() as u32,
            Shape::Sequence { length, stride, .. } => {
                let end = ((start + size) as u64).div_ceil(stride).min(length.into());
                self.indices((start.max(0) as u64 / stride) as u32..end as u32).unwrap_or_default()
            }
        };
        for index in indices {
            let (part, part_start) = shape.part(index);
            let part_start = part_start as i64;
            if part_start < start + size && start < part_start + self.size(part) {
                let value = self.extract(piece.value, index);
                self.narrow(Piece { offset: piece.offset + part_start, value }, offset, ty, inside);
            }
        }
    }

    /// The bits that an atom contributes to an integer of `size` bytes at `offset`.
    fn shifted_bits(&mut self, piece: Piece, offset: i64, size: i64) -> ValueId {
        let own_size = self.size(self.type_of(piece.value));
        let bits = self.encode(piece.value);
        let bits = self.binary_with(BinaryOperator::ShiftRight, bits, 8 * (offset - piece.offset).max(0) as u64);
        let mut bits = self.convert(bits, Type::unsigned(8 * size as u16));
        if own_size < size.min(4) {
            // The register of a narrow integer that was never written may have any bits set.
            bits = self.binary_with(BinaryOperator::And, bits, mask(8 * own_size as u16));
        }
        self.binary_with(BinaryOperator::ShiftLeft, bits, 8 * (piece.offset - offset).max(0) as u64)
    }

    /// An atom as the unsigned integer of its size in memory.
    pub fn encode(&mut self, value: ValueId) -> ValueId {
        let ty = self.type_of(value);
        let storage = Type::unsigned(8 * self.size(ty) as u16);
        match ty {
            Type::Scalar(Scalar::Bool | Scalar::Int { .. }) => self.convert(value, storage),
            _ => self.bitcast(value, storage),
        }
    }

    /// The inverse of [`Self::encode`].
    pub fn decode(&mut self, bits: ValueId, ty: Type) -> ValueId {
        match ty {
            Type::Scalar(Scalar::Bool) => {
                let lowest = self.binary_with(BinaryOperator::And, bits, 1);
                self.compare_with(Comparison::NotEqual, lowest, 0)
            }
            Type::Scalar(Scalar::Int { .. }) => self.convert(bits, ty),
            _ => self.bitcast(bits, ty),
        }
    }
}
