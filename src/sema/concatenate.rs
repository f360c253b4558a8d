//! `++`, on tuples, arrays, and pointers to arrays.

use super::{Operand, Outcome, Sema};
use crate::pool::{PointerSize, Type, Value};

/// One operand of `++`, taken apart.
pub struct Pieces {
    pub items: Vec<Operand>,
    /// `None` for a tuple.
    element: Option<Type>,
    sentinel: Option<Value>,
    is_pointer: bool,
}

impl Sema<'_> {
    pub(super) fn pieces(&mut self, operand: Operand) -> Outcome<Pieces> {
        let pointer = self.pool.as_pointer(operand.ty);
        let whole = self.at(operand.span, |sema| match pointer {
            Some(slice) if slice.is_slice() => {
                sema.require_defined(operand, "a slice that is concatenated")?;
                let array = sema.slice_as_array_pointer(operand)?.unwrap_or(operand);
                sema.load(array)
            }
            Some(single) if single.size == PointerSize::One && sema.has_items(single.child) => sema.load(operand),
            _ => Ok(operand),
        })?;
        if !self.has_items(whole.ty) {
            return self.fail_expected(operand.span, "an array, a tuple, a slice or a pointer to an array", operand.ty);
        }
        let array = self.pool.as_sequence(whole.ty);
        let (element, sentinel) = (array.map(|array| array.element), array.and_then(|array| array.sentinel));
        Ok(Pieces { items: self.unpack(whole.at(operand.span))?, element, sentinel, is_pointer: pointer.is_some() })
    }

    pub(super) fn concatenate(&mut self, left: Operand, right: Operand) -> Outcome {
        let (mut first, second) = (self.pieces(left)?, self.pieces(right)?);
        let element = match (first.element, second.element) {
            (Some(one), Some(other)) => {
                Some(self.peer_type(&[Operand::placeholder(one, left.span), Operand::placeholder(other, right.span)])?)
            }
            (one, other) => one.or(other),
        };
        let sentinel = match (first.sentinel, second.sentinel) {
            (Some(_), Some(_)) => first.sentinel.filter(|_| self.is_same_sentinel(first.sentinel, second.sentinel)),
            (one, other) => one.or(other),
        };
        first.items.extend(second.items);
        self.join(Pieces { items: first.items, element, sentinel, is_pointer: first.is_pointer || second.is_pointer })
    }

    pub(super) fn join(&mut self, pieces: Pieces) -> Outcome {
        let whole = match pieces.element {
            None => self.anonymous_tuple(&pieces.items)?,
            Some(element) => {
                let sentinel = pieces.sentinel.map(|sentinel| self.coerce_value(sentinel, element)).transpose()?;
                let items =
                    pieces.items.into_iter().map(|item| self.coerce(item, element)).collect::<Outcome<Vec<_>>>()?;
                let ty = self.pool.array_type(items.len() as u64, element, sentinel);
                self.construct(ty, &items)?
            }
        };
        if pieces.is_pointer { self.reference(whole) } else { Ok(whole) }
    }
}
