//! Moves neighbouring bytes of a buffer as whole words, where they are known to be aligned.

use super::cursor::{Cursor, Mode};
use super::lower::Lowerer;
use super::trace::Term;
use super::transfer::{Location, MAX_UNROLLED, Transfer};
use crate::ir::{BinaryOperator, Module, Op, Scalar, Shape, Space, Type};
use crate::passes::builder::Rewrite;

/// Whether an access of a `ty`, in a variable that it may reach in this mode, is of whole words that would otherwise
/// move in smaller pieces.
pub fn is_mergeable(module: &Module, variable: Type, mode: Mode, ty: Type) -> bool {
    let size = module.size_of(ty);
    let is_in_pieces = match module.shape(ty) {
        Shape::Sequence { element: Type::Scalar(Scalar::Int { bits: 8 | 16, .. }), .. } => !ty.is_native(),
        Shape::Atom => mode == Mode::Raw && module.layout(variable).grain < 4,
        _ => false,
    };
    is_in_pieces && size.is_multiple_of(4) && size / 4 <= MAX_UNROLLED
}

impl Lowerer<'_> {
    /// The same address in its buffer's view as words, if a transfer there is mergeable and aligned.
    pub fn aligned_words(&mut self, cursor: &Cursor, transfer: Transfer) -> Option<Location> {
        let (Space::StorageBuffer, &Op::Global(id)) = (cursor.space, self.rewriter.builder.op(cursor.variable)) else {
            return None;
        };
        if transfer.is_volatile || !is_mergeable(self.module, self.module.globals[id].ty, cursor.mode, transfer.ty) {
            return None;
        }
        let mut words = self.view(cursor, 4)?;
        let builder = self.builder();
        let bytes = words.bytes(builder);
        if transfer.alignment < 4 && builder.possible_bits(bytes) & 3 != 0 {
            return None;
        }
        let index = builder.binary_with(BinaryOperator::ShiftRight, bytes, 2);
        (words.offset, words.terms) = (0, [Term { index, stride: 4 }].into_iter().collect());
        Some(Location::Logical(words))
    }
}
