//! `++`, on tuples, arrays, and pointers to arrays.

use crate::pool::{PointerSize, Type, Value};
use crate::sema::{Body, Operand, Outcome};
use crate::source::Span;

/// One operand of `++`, taken apart.
pub struct Pieces {
    pub items: Vec<Operand>,
    /// `None` for a tuple.
    element: Option<Type>,
    sentinel: Option<Value>,
    is_pointer: bool,
}

impl Body<'_, '_> {
    /// Takes an operand of `**` apart.
    pub fn pieces(&mut self, operand: Operand) -> Outcome<Pieces> {
        let whole = self.concatenated(operand)?;
        let items = self.unpack(whole)?;
        Ok(self.pieces_of(whole, items, self.pool.as_pointer(operand.ty).is_some()))
    }

    /// The array or the tuple that an operand is or points to.
    fn concatenated(&mut self, operand: Operand) -> Outcome {
        let pointer = self.pool.as_pointer(operand.ty);
        let whole = self.at(operand.span, |this| match pointer {
            Some(slice) if slice.is_slice() => {
                this.require_defined(operand, "a slice that is concatenated")?;
                let array = this.slice_as_array_pointer(operand)?.unwrap_or(operand);
                this.load(array)
            }
            Some(single) if single.size == PointerSize::One && this.pool.has_items(single.child) => this.load(operand),
            _ => Ok(operand),
        })?;
        if !self.pool.has_items(whole.ty) {
            return self.fail_expected(operand.span, "an array, a tuple, a slice or a pointer to an array", operand.ty);
        }
        Ok(whole.at(operand.span))
    }

    fn pieces_of(&self, whole: Operand, items: Vec<Operand>, is_pointer: bool) -> Pieces {
        let array = self.pool.as_sequence(whole.ty);
        let (element, sentinel) = (array.map(|array| array.element), array.and_then(|array| array.sentinel));
        Pieces { items, element, sentinel, is_pointer }
    }

    /// `left ++ right`, which is a pointer if either is. The spans are those of the items that each side lists.
    pub fn concatenate(&mut self, [left, right]: [Operand; 2], item_spans: [&[Span]; 2]) -> Outcome {
        let wholes = [self.concatenated(left)?, self.concatenated(right)?];
        let is_pointer = [left, right].iter().any(|operand| self.pool.as_pointer(operand.ty).is_some());
        if let Some(array) = self.append_known(wholes, item_spans[1])? {
            return if is_pointer { self.reference(array) } else { Ok(array) };
        }
        let mut take_apart = |side: usize| -> Outcome<Pieces> {
            let items = self.unpack_at(wholes[side], item_spans[side])?;
            Ok(self.pieces_of(wholes[side], items, is_pointer))
        };
        let (mut first, second) = (take_apart(0)?, take_apart(1)?);
        let element = match (first.element, second.element) {
            (Some(one), Some(other)) => {
                Some(self.peer_type(&[Operand::placeholder(one, left.span), Operand::placeholder(other, right.span)])?)
            }
            (one, other) => one.or(other),
        };
        let sentinel = self.joined_sentinel(first.sentinel, second.sentinel);
        first.items.extend(second.items);
        self.join(Pieces { items: first.items, element, sentinel, is_pointer })
    }

    /// Comptime code joins strings and lists in loops. So a known array is not taken apart if what follows is known too,
    /// and takes its element type.
    fn append_known(&mut self, [left, right]: [Operand; 2], item_spans: &[Span]) -> Outcome<Option<Operand>> {
        let (Some(start), Some(first), Some(_)) = (left.value(), self.pool.as_array(left.ty), right.value()) else {
            return Ok(None);
        };
        let right = match self.pool.as_sequence(right.ty) {
            Some(_) => right,
            None => {
                let items = self.unpack_at(right, item_spans)?;
                self.join(Pieces { items, element: Some(first.element), sentinel: None, is_pointer: false })?
            }
        };
        let (Some(end), Some(second)) = (right.value(), self.pool.as_array(right.ty)) else { return Ok(None) };
        if first.element != second.element {
            return Ok(None);
        }
        let sentinel = self.joined_sentinel(first.sentinel, second.sentinel);
        let ty = self.pool.array_type(first.length.saturating_add(second.length), first.element, sentinel);
        self.layout(ty)?;
        let array = self.pool.append(ty, start, end)?;
        Ok(Some(self.known(array)))
    }

    fn joined_sentinel(&mut self, first: Option<Value>, second: Option<Value>) -> Option<Value> {
        match (first, second) {
            (Some(_), Some(_)) if !self.pool.is_same_sentinel(first, second) => None,
            _ => first.or(second),
        }
    }

    /// The array or the tuple of some pieces, or a pointer to it.
    pub fn join(&mut self, pieces: Pieces) -> Outcome {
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
