//! Indexing: arrays, vectors, tuples, slices, many-item pointers and runtime arrays.
//!
//! All of them but values in registers are handled as an *indexable pointer*: a slice, a many-item or C
//! pointer, or a single-item pointer to an array, a vector, a tuple or a runtime array.

use crate::diagnostic::Error;
use crate::ir::{Comparison, Op};
use crate::pool::{Pointer, PointerSize, Type, Value, ValueKind};
use crate::sema::body::failures::Complaint;
use crate::sema::values::places::Place;
use crate::sema::values::pointers::alignment_at;
use crate::sema::{Body, Operand, Outcome};

impl Body<'_, '_> {
    /// An item of a value, or of what an indexable pointer points to.
    pub fn item(&mut self, sequence: Place, index: Operand) -> Outcome<Place> {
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

    /// A pointer to an item behind an indexable pointer, with its bounds checked. `index` is a `usize`.
    pub fn item_pointer(&mut self, sequence: Operand, index: Operand) -> Outcome {
        let pointer = self.pointer_of(sequence);
        self.reject_undefined(index)?;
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
        if self.code.is_hypothetical || (!is_static && !self.wants_safety()) {
            return Ok(());
        }
        self.reject_undefined(sequence.at(self.here))?;
        let Some(length) = self.length_of(sequence)? else { return Ok(()) };
        let comparison = if self.sentinel_of(sequence).is_some() { Comparison::LessEqual } else { Comparison::Less };
        let in_bounds = self.compare(comparison, index, length)?;
        match (in_bounds.value(), self.known_u64(index), self.known_u64(length)) {
            (Some(Value::FALSE), Some(at), Some(length)) => {
                self.fail_at(index.span, format!("index {at} is past the end of a slice of length {length}"))
            }
            _ => self.check_at_run_time(
                in_bounds,
                Complaint::with_values("index out of bounds", "index {}, length {}", &[index, length]),
            ),
        }
    }

    /// The same without the check, and not for a tuple.
    pub fn unchecked_item_pointer(&mut self, sequence: Operand, index: Operand) -> Outcome {
        let first = self.first_item(sequence)?;
        let many = self.pointer_of(first);
        let item = self.advanced_pointer_type(many, index)?.to_one(many.child);
        self.advance_pointer(first, index, item)
    }

    /// `many`, with the alignment that is left after moving `index` items on.
    pub fn advanced_pointer_type(&mut self, many: Pointer, index: Operand) -> Outcome<Pointer> {
        let offset = self.size_of(many.child)?.wrapping_mul(self.known_u64(index).unwrap_or(1));
        Ok(Pointer { alignment: many.alignment.map(|alignment| alignment_at(alignment, offset)), ..many })
    }

    /// The sentinel of what an indexable pointer points to.
    pub fn sentinel_of(&self, sequence: Operand) -> Option<Value> {
        let pointer = self.pointer_of(sequence);
        if pointer.size == PointerSize::One { self.pool.as_array(pointer.child)?.sentinel } else { pointer.sentinel }
    }

    /// An indexable pointer as a many-item pointer.
    pub fn first_item(&mut self, sequence: Operand) -> Outcome {
        let pointer = self.pointer_of(sequence);
        match pointer.size {
            PointerSize::Slice => self.slice_pointer(sequence),
            PointerSize::Many | PointerSize::C => Ok(sequence),
            PointerSize::One => {
                let (child, sentinel) = (self.pool.item_type_of(pointer), self.sentinel_of(sequence));
                self.offset_pointer(sequence, 0, Pointer { size: PointerSize::Many, child, sentinel, ..pointer })
            }
        }
    }

    /// The number of items behind an indexable pointer, as a `usize`, if it has one.
    pub fn length_of(&mut self, sequence: Operand) -> Outcome<Option<Operand>> {
        let pointer = self.pointer_of(sequence);
        Ok(Some(match (pointer.size, self.pool.as_runtime_array(pointer.child)) {
            (PointerSize::Many | PointerSize::C, _) => return Ok(None),
            (PointerSize::Slice, _) => self.slice_length(sequence)?,
            (PointerSize::One, Some(_)) if self.is_bindless(sequence) => return Ok(None),
            (PointerSize::One, Some(_)) => {
                let length = self.runtime_array_length(sequence)?;
                self.convert(length, Type::USIZE)?
            }
            (PointerSize::One, None) => self.integer(Type::USIZE, self.pool.item_count(pointer.child)),
        }))
    }

    /// The length of the runtime array that `array` points to, as a `u32`.
    pub fn runtime_array_length(&mut self, array: Operand) -> Outcome {
        if self.is_bindless(array) {
            return self.fail("the length of a bindless array is known only to the host");
        }
        let element = self.pool.as_runtime_array(self.pointer_of(array).child).expect("the caller has checked");
        let stride = self.query().stride_of(element)?;
        let array = self.runtime(array)?;
        self.compute(Op::ArrayLength { array, stride }, Type::U32)
    }

    /// `slice.ptr`
    pub fn slice_pointer(&mut self, slice: Operand) -> Outcome {
        let ty = self.pool.many_pointer_type(self.pointer_of(slice));
        self.slice_part(slice, 0, ty)
    }

    /// `slice.len`
    pub fn slice_length(&mut self, slice: Operand) -> Outcome {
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
    pub fn make_slice(&mut self, slice: Pointer, start: Operand, length: Operand) -> Outcome {
        let ty = self.pool.pointer_type(slice);
        let start = self.offset_pointer(start, 0, Pointer { size: PointerSize::Many, ..slice })?;
        let (Some(pointer), Some(length)) = (start.value(), length.value()) else {
            return self.construct_parts(ty, &[start, length]);
        };
        let value = self.pool.value(ty, ValueKind::Slice { pointer, length });
        Ok(self.known(value))
    }

    /// A slice whose length is known, as a pointer to an array.
    pub fn slice_as_array_pointer(&mut self, slice: Operand) -> Outcome<Option<Operand>> {
        if slice.value().is_none() {
            return Ok(None);
        }
        let (pointer, length) = (self.pointer_of(slice), self.slice_length(slice)?);
        let Some(length) = self.known_u64(length) else { return self.fail_undefined(self.here) };
        let array = self.pool.array_type(length, pointer.child, pointer.sentinel);
        let start = self.slice_pointer(slice)?;
        self.offset_pointer(start, 0, pointer.to_one(array)).map(Some)
    }

    /// Of two lengths that must be equal, the one that is better known.
    pub fn common_length(&mut self, first: Operand, second: Operand, what: &str) -> Outcome {
        match (self.known_u64(first), self.known_u64(second)) {
            (Some(one), Some(other)) if one != other => {
                self.fail(format!("the {what} differ in length: {one} and {other}"))
            }
            (_, known) => {
                if self.wants_safety() {
                    let are_equal = self.compare(Comparison::Equal, first, second)?;
                    self.check_at_run_time(
                        are_equal,
                        Complaint::with_values("the lengths differ", "{} and {}", &[first, second]),
                    )?;
                }
                Ok(if known.is_some() { second } else { first })
            }
        }
    }
}
