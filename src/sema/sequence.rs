//! Indexing: arrays, vectors, tuples, slices, many-item pointers and runtime arrays.
//!
//! All of them but values in registers are handled as an *indexable pointer*: a slice, a many-item or C
//! pointer, or a single-item pointer to an array, a vector, a tuple or a runtime array.

use super::place::{Intent, Place};
use super::pointer::alignment_at;
use super::{Operand, Outcome, Sema};
use crate::diagnostic::Error;
use crate::ir::{Comparison, Op};
use crate::pool::{AddressSpace, Pointer, PointerSize, Type, Value, ValueKind};
use crate::syntax::ast::{Expr, NodeKind};

impl<'a> Sema<'a> {
    /// Whether values of `ty` have items of their own, as opposed to pointing to them.
    pub(super) fn has_items(&self, ty: Type) -> bool {
        self.pool.as_sequence(ty).is_some()
            || self.pool.as_tuple(ty).is_some()
            || self.pool.as_runtime_array(ty).is_some()
    }

    pub(super) fn is_indexable_pointer(&self, ty: Type) -> bool {
        self.pool
            .as_pointer(ty)
            .is_some_and(|pointer| pointer.size != PointerSize::One || self.has_items(pointer.child))
    }

    pub(super) fn index_expression(&mut self, object: Expr<'a>, index: Expr<'a>, intent: Intent) -> Outcome<Place> {
        let place = self.locate(object, intent)?;
        let ty = self.place_type(place)?;
        let place =
            if intent == Intent::Read && self.is_private_vector(place) && matches!(index.kind, NodeKind::Integer(_)) {
                // A private vector lives in a register, so reading it whole is less work than addressing a lane.
                Place::Value(self.read(place)?)
            } else if self.has_items(ty) {
                self.settle(place, intent)?
            } else if self.is_indexable_pointer(ty) {
                Place::Memory(self.read(place)?.at(object.span))
            } else {
                return self.fail(format!("{} cannot be indexed", self.show(ty)));
            };
        let index = self.evaluate_as(index, Type::USIZE)?;
        self.item(place, index)
    }

    fn is_private_vector(&self, place: Place) -> bool {
        let Place::Memory(operand) = place else { return false };
        let pointer = self.pointer_of(operand);
        pointer.space == AddressSpace::Generic && self.pool.lanes(pointer.child).is_some_and(|lanes| lanes <= 4)
    }

    /// An item of a value, or of what an indexable pointer points to.
    pub(super) fn item(&mut self, sequence: Place, index: Operand) -> Outcome<Place> {
        if let (Place::Value(whole), Some(at)) = (sequence, self.known_u64(index)) {
            self.check_static_index(whole.ty, index, at)?;
            return self.extract(whole, at).map(Place::Value);
        }
        if let Place::Value(whole) = sequence
            && self.is_comptime_only(whole.ty)?
        {
            self.require_known(index, "an index into comptime-only items")?;
        }
        let pointer = self.address(sequence)?;
        self.item_pointer(pointer, index).map(Place::Memory)
    }

    fn check_static_index(&mut self, ty: Type, index: Operand, at: u64) -> Outcome<()> {
        let limit = self.pool.as_sequence(ty).map_or(self.pool.item_count(ty), |array| array.length_with_sentinel());
        if at >= limit {
            return self.fail_at(
                if limit == 0 && self.pool.as_array(ty).is_some() { self.here } else { index.span },
                format!("index {at} is past the end of {}", self.show(ty)),
            );
        }
        Ok(())
    }

    pub(super) fn item_pointer(&mut self, sequence: Operand, index: Operand) -> Outcome {
        let pointer = self.pointer_of(sequence);
        self.defined(index)?;
        let at = self.known_u64(index);
        if pointer.size == PointerSize::One && self.pool.as_runtime_array(pointer.child).is_none() {
            match at {
                Some(at) => self.check_static_index(pointer.child, index, at)?,
                None => self.check_runtime_index(pointer.child, index)?,
            }
            if let (Some(at), Some(_)) = (at, self.pool.as_tuple(pointer.child)) {
                return self.field_pointer(sequence, at as usize);
            }
        }
        self.check_bounds(sequence, index)?;
        self.unchecked_item_pointer(sequence, index)
    }

    fn check_runtime_index(&mut self, ty: Type, index: Operand) -> Outcome<()> {
        if self.pool.as_tuple(ty).is_some() {
            return self.require_known(index, "the index of a tuple").map(drop);
        }
        if self.pool.lanes(ty).is_some() {
            let error = Error::new(index.span, "the index of a vector must be known at comptime");
            return self.raise(error.help("copy the vector to an array, and index that"));
        }
        if self.pool.as_array(ty).is_some_and(|array| array.length_with_sentinel() == 0) {
            return self.fail(format!("{} has no items to index", self.show(ty)));
        }
        Ok(())
    }

    fn check_bounds(&mut self, sequence: Operand, index: Operand) -> Outcome<()> {
        let is_static = sequence.value().is_some() && index.value().is_some() && self.pointer_of(sequence).is_slice();
        if self.unit.is_hypothetical || (!is_static && !self.wants_safety()) {
            return Ok(());
        }
        self.defined(sequence.at(self.here))?;
        let Some(length) = self.length_of(sequence)? else { return Ok(()) };
        let comparison = if self.sentinel_of(sequence).is_some() { Comparison::LessEqual } else { Comparison::Less };
        let in_bounds = self.compare(comparison, index, length)?;
        match (in_bounds.value(), self.known_u64(index), self.known_u64(length)) {
            (Some(Value::FALSE), Some(at), Some(length)) => {
                self.fail_at(index.span, format!("index {at} is past the end of a slice of length {length}"))
            }
            _ => self.check(in_bounds, "index out of bounds"),
        }
    }

    pub(super) fn unchecked_item_pointer(&mut self, sequence: Operand, index: Operand) -> Outcome {
        let first = self.first_item(sequence)?;
        let many = self.pointer_of(first);
        let item = self.advanced_pointer_type(many, index)?.to_one(many.child);
        self.advance_pointer(first, index, item)
    }

    /// `many`, with the alignment that is left after moving `index` items on.
    pub(super) fn advanced_pointer_type(&mut self, many: Pointer, index: Operand) -> Outcome<Pointer> {
        let offset = self.size_of(many.child)?.wrapping_mul(self.known_u64(index).unwrap_or(1));
        Ok(Pointer { alignment: many.alignment.map(|alignment| alignment_at(alignment, offset)), ..many })
    }

    /// The type of the items of an indexable pointer that is not to a tuple.
    pub(super) fn item_type_of(&self, pointer: Pointer) -> Type {
        let inner = self
            .pool
            .as_sequence(pointer.child)
            .map(|array| array.element)
            .or(self.pool.as_runtime_array(pointer.child));
        inner.filter(|_| pointer.size == PointerSize::One).unwrap_or(pointer.child)
    }

    pub(super) fn sentinel_of(&self, sequence: Operand) -> Option<Value> {
        let pointer = self.pointer_of(sequence);
        if pointer.size == PointerSize::One { self.pool.as_array(pointer.child)?.sentinel } else { pointer.sentinel }
    }

    /// An indexable pointer as a many-item pointer.
    pub(super) fn first_item(&mut self, sequence: Operand) -> Outcome {
        let pointer = self.pointer_of(sequence);
        match pointer.size {
            PointerSize::Slice => self.slice_pointer(sequence),
            PointerSize::Many | PointerSize::C => Ok(sequence),
            PointerSize::One => {
                let (child, sentinel) = (self.item_type_of(pointer), self.sentinel_of(sequence));
                self.offset_pointer(sequence, 0, Pointer { size: PointerSize::Many, child, sentinel, ..pointer })
            }
        }
    }

    /// The number of items behind an indexable pointer, as a `usize`, if it has one.
    pub(super) fn length_of(&mut self, sequence: Operand) -> Outcome<Option<Operand>> {
        let pointer = self.pointer_of(sequence);
        Ok(Some(match (pointer.size, self.pool.as_runtime_array(pointer.child)) {
            (PointerSize::Many | PointerSize::C, _) => return Ok(None),
            (PointerSize::Slice, _) => self.slice_length(sequence)?,
            (PointerSize::One, Some(element)) if self.is_handle(element) => return Ok(None),
            (PointerSize::One, Some(_)) => {
                let length = self.runtime_array_length(sequence)?;
                self.convert(length, Type::USIZE)?
            }
            (PointerSize::One, None) => self.integer(Type::USIZE, self.pool.item_count(pointer.child)),
        }))
    }

    pub(super) fn runtime_array_length(&mut self, array: Operand) -> Outcome {
        if self.is_handle(self.pointer_of(array).child) {
            return self.fail("the length of a bindless array is known only to the host");
        }
        let id = self.runtime(array)?;
        self.compute(Op::ArrayLength(id), Type::U32)
    }

    pub(super) fn slice_pointer(&mut self, slice: Operand) -> Outcome {
        let ty = self.pool.many_pointer_type(self.pointer_of(slice));
        self.slice_part(slice, 0, ty)
    }

    pub(super) fn slice_length(&mut self, slice: Operand) -> Outcome {
        self.slice_part(slice, 1, Type::USIZE)
    }

    fn slice_part(&mut self, slice: Operand, part: usize, ty: Type) -> Outcome {
        let operand = match slice.value().map(|value| self.pool.get(value)) {
            None => self.extract_part(slice, part, ty)?,
            Some(ValueKind::Slice { pointer, length }) => self.known([pointer, length][part]),
            Some(_) => self.undefined(ty)?,
        };
        Ok(operand.at(slice.span))
    }

    /// A slice of the type `slice`, from any pointer to its first item.
    pub(super) fn make_slice(&mut self, slice: Pointer, start: Operand, length: Operand) -> Outcome {
        let ty = self.pool.pointer_type(slice);
        let start = self.offset_pointer(start, 0, Pointer { size: PointerSize::Many, ..slice })?;
        let (Some(pointer), Some(length)) = (start.value(), length.value()) else {
            return self.construct_parts(ty, &[start, length]);
        };
        let value = self.pool.value(ty, ValueKind::Slice { pointer, length });
        Ok(self.known(value))
    }

    /// A slice whose length is known, as a pointer to an array.
    pub(super) fn slice_as_array_pointer(&mut self, slice: Operand) -> Outcome<Option<Operand>> {
        if slice.value().is_none() {
            return Ok(None);
        }
        let (pointer, length) = (self.pointer_of(slice), self.slice_length(slice)?);
        let Some(length) = self.known_u64(length) else { return self.fail_undefined(self.here) };
        let array = self.pool.array_type(length, pointer.child, pointer.sentinel);
        let start = self.slice_pointer(slice)?;
        self.offset_pointer(start, 0, pointer.to_one(array)).map(Some)
    }
}
