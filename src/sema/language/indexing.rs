//! `object[index]` and `object[start..end :sentinel]`.

use crate::diagnostic::Error;
use crate::ir::{BinaryOperator, Comparison};
use crate::pool::{Address, AddressSpace, Base, Pointer, PointerSize, Type, Value};
use crate::sema::body::failures::Complaint;
use crate::sema::values::places::{Intent, Place};
use crate::sema::{Body, Operand, Outcome};
use crate::syntax::Builtin;
use crate::syntax::ast::{self, Expr, NodeKind};

/// The bounds as they are written.
#[derive(Clone, Copy)]
struct Range {
    start: Operand,
    end: Option<Operand>,
}

struct Bounds {
    start: Operand,
    /// `None` for an open slice of a many-item pointer.
    end: Option<Operand>,
    sentinel: Option<Value>,
}

/// False if `node` surely changes no variable.
fn may_write(node: Expr) -> bool {
    use NodeKind::*;
    match node.kind {
        Integer(_) | Identifier { .. } => false,
        Grouped(inner) | Unary(_, inner) | Field(inner, _) | Dereference(inner) | Unwrap(inner) => may_write(inner),
        Binary(_, left, right) | Index(left, right) => may_write(left) || may_write(right),
        BuiltinCall(builtin, arguments) => {
            use Builtin::{As, BackingInt, IntCast, IntFromBool, IntFromEnum, IntFromFloat, Max, Min, Truncate};
            !matches!(
                builtin,
                As | BackingInt | IntCast | IntFromBool | IntFromEnum | IntFromFloat | Max | Min | Truncate
            ) || arguments.iter().copied().any(may_write)
        }
        _ => true,
    }
}

impl<'a> Body<'_, 'a> {
    /// `object[index]`. The object is found before the index is evaluated, and read after.
    pub fn index_expression(&mut self, object: Expr<'a>, index: Expr<'a>, intent: Intent) -> Outcome<Place> {
        let place = self.locate_whole(
            object,
            if intent == Intent::Read && may_write(index) { Intent::ReadLater } else { intent },
        )?;
        let ty = self.place_type(place)?;
        if !self.pool.has_items(ty) && !self.pool.is_indexable_pointer(ty) {
            let error = Error::new(self.here, format!("{} cannot be indexed", self.show(ty)));
            return self.raise(self.with_indexing_advice(error, object.span, ty));
        }
        let is_literal = matches!(index.kind, NodeKind::Integer(_));
        let index = self.evaluate_as(index, Type::USIZE)?;
        let place = if intent == Intent::Read && is_literal && self.is_private_vector(place)? {
            // A private vector lives in a register, so reading it whole is less work than addressing a lane.
            Place::Value(self.read(place)?)
        } else if self.pool.has_items(ty) {
            self.value_or_memory(place, intent)?
        } else {
            Place::Memory(self.read(place)?.at(object.span))
        };
        self.item(place, index)
    }

    fn is_private_vector(&mut self, place: Place) -> Outcome<bool> {
        let Place::Memory(operand) = place else { return Ok(false) };
        let pointer = self.pointer_of(operand);
        let is_small = self.pool.lanes(pointer.child).is_some_and(|lanes| lanes <= 4);
        Ok(is_small && pointer.space == AddressSpace::Generic && self.is_own_memory(operand)?)
    }

    /// `object[start..end :sentinel]`. The object is found before the bounds are evaluated, and read after.
    pub fn slice_expression(&mut self, syntax: &ast::Slice<'a>) -> Outcome {
        if let (NodeKind::Slice(inner), NodeKind::Integer(0)) = (syntax.object.kind, syntax.start.kind)
            && let (None, None, Some(length)) = (inner.end, inner.sentinel, syntax.end)
        {
            // `object[start..][0..length]` is one operation.
            let span = syntax.object.span;
            let place = self.at(span, |this| this.sliced_place(inner, may_write(inner.start) || may_write(length)))?;
            let (first, range) = (self.range(inner)?, self.range(syntax)?);
            let rest = self.at(span, |this| this.slice(inner, place, first))?;
            return self.slice(syntax, Place::Value(rest.at(span)), range);
        }
        let place = self.sliced_place(syntax, may_write(syntax.start) || syntax.end.is_some_and(may_write))?;
        let range = self.range(syntax)?;
        self.slice(syntax, place, range)
    }

    fn sliced_place(&mut self, syntax: &ast::Slice<'a>, may_change: bool) -> Outcome<Place> {
        let is_temporary =
            !matches!(syntax.object.kind, NodeKind::Identifier { .. } | NodeKind::Field(..) | NodeKind::Index(..));
        let object = self.object(syntax.object, if is_temporary { Intent::Receive } else { Intent::Address })?;
        let ty = self.place_type(object.place)?;
        if may_change || self.pool.as_pointer(ty).is_none() { self.object_place(&object) } else { Ok(object.place) }
    }

    fn range(&mut self, syntax: &ast::Slice<'a>) -> Outcome<Range> {
        let start = self.evaluate_as(syntax.start, Type::USIZE)?;
        Ok(Range { start, end: syntax.end.map(|node| self.evaluate_as(node, Type::USIZE)).transpose()? })
    }

    /// With a known length it gives a pointer to an array.
    fn slice(&mut self, syntax: &ast::Slice<'a>, place: Place, range: Range) -> Outcome {
        let (sequence, Range { start, end }) = (self.sliced_sequence(place, range)?, range);
        let item = self.pool.item_type_of(self.pointer_of(sequence));
        let written = syntax.sentinel.map(|node| self.evaluate_sentinel(node, item)).transpose()?;
        for bound in [Some(start), end].into_iter().flatten() {
            self.reject_undefined(bound)?;
        }
        let length = self.length_of(sequence)?;
        let reaches_end = end.is_none_or(|end| end.value().is_some() && end.value() == length.and_then(Operand::value));
        let inherited = if reaches_end { self.sentinel_of(sequence) } else { None };
        if let (None, None, Some(node)) = (end, length, syntax.sentinel)
            && written != inherited
        {
            return self
                .fail_at(node.span, "without an end, a slice of a many-item pointer keeps the pointer's own sentinel");
        }
        let bounds =
            Bounds { start, end: end.or(length.map(|length| length.at(self.here))), sentinel: written.or(inherited) };
        self.check_slice_bounds(sequence, length, &bounds)?;
        if written.is_some() {
            self.check_sentinel(sequence, &bounds)?;
        }
        self.subsequence(sequence, &bounds)
    }

    /// The object of a slice expression, as an indexable pointer.
    fn sliced_sequence(&mut self, place: Place, range: Range) -> Outcome {
        let ty = self.place_type(place)?;
        let is_array = |this: &Self, ty| this.pool.as_array(ty).is_some() || this.pool.as_runtime_array(ty).is_some();
        match self.pool.as_pointer(ty) {
            None if is_array(self, ty) => self.address(place),
            None => self.fail(format!("{} cannot be sliced", self.show(ty))),
            Some(pointer) if pointer.size != PointerSize::One || is_array(self, pointer.child) => {
                let sequence = self.read(place)?;
                if self.is_undefined(sequence) && pointer.is_slice() {
                    return self.fail_undefined(self.here);
                }
                if pointer.size == PointerSize::C && self.known_address(sequence) == Some(Address::NULL) {
                    return self.fail("a null pointer cannot be sliced");
                }
                Ok(sequence)
            }
            Some(pointer) => {
                let Some(end) = range.end else { return self.fail("a slice of a single item needs an end") };
                for bound in [range.start, end] {
                    self.require_defined(bound, "this expression")?;
                    if self.known_u64(bound) > Some(1) {
                        return self
                            .fail_at(bound.span, "a single item can only be sliced as '[0..0]', '[0..1]' or '[1..1]'");
                    }
                }
                let (single, array) = (self.read(place)?, self.pool.array_type(1, pointer.child, None));
                self.offset_pointer(single, 0, pointer.to_one(array))
            }
        }
    }

    fn check_slice_bounds(&mut self, sequence: Operand, length: Option<Operand>, bounds: &Bounds) -> Outcome<()> {
        let Some(end) = bounds.end else { return Ok(()) };
        let spare = u64::from(self.sentinel_of(sequence).is_some());
        let needed = u64::from(bounds.sentinel.is_some());
        if let (Some(last), Some(length)) = (self.known_u64(end), length.and_then(|length| self.known_u64(length))) {
            if last > length + spare {
                return self.fail_at(end.span, format!("the end, {last}, is past the length, {length}"));
            }
            if last + needed > length + spare && !self.is_comptime_memory(sequence) {
                return self.fail_at(end.span, format!("the sentinel at {last} would be past the length, {length}"));
            }
        } else if let Some(length) = length
            && self.wants_safety()
        {
            let slack = self.integer(Type::USIZE, spare.saturating_sub(needed));
            let limit = self.apply(BinaryOperator::AddWrap, length, slack)?;
            let in_bounds =
                self.compare(if needed > spare { Comparison::Less } else { Comparison::LessEqual }, end, limit)?;
            self.check_at_run_time(
                in_bounds,
                Complaint::with_values("slice end out of bounds", "end {}, length {}", &[end, length]),
            )?;
        }
        match (self.known_u64(bounds.start), self.known_u64(end)) {
            (Some(first), Some(last)) if first > last => {
                self.fail_at(bounds.start.span, format!("the start, {first}, is past the end, {last}"))
            }
            (Some(first), Some(last)) if first < last && self.is_undefined(sequence) => {
                self.fail("an undefined pointer can only give an empty slice")
            }
            _ if self.wants_safety() => {
                let is_ordered = self.compare(Comparison::LessEqual, bounds.start, end)?;
                self.check_at_run_time(
                    is_ordered,
                    Complaint::with_values("slice start past its end", "start {}, end {}", &[bounds.start, end]),
                )
            }
            _ => Ok(()),
        }
    }

    /// The memory after a slice with a written sentinel must hold it.
    fn check_sentinel(&mut self, sequence: Operand, bounds: &Bounds) -> Outcome<()> {
        let (Some(end), Some(sentinel)) = (bounds.end, bounds.sentinel) else { return Ok(()) };
        let is_static = self.is_comptime_memory(sequence) && end.value().is_some();
        let is_absolute = self.known_address(sequence).is_some_and(|address| address.base == Base::Absolute);
        if !is_static && (!self.wants_safety() || is_absolute) {
            return Ok(());
        }
        let slot = self.unchecked_item_pointer(sequence, end)?;
        let found = self.at(end.span, |this| this.load(slot))?;
        match found.value() {
            Some(found) if found == sentinel => Ok(()),
            Some(found) => {
                let (found, sentinel) = (self.pool.value_text(found), self.pool.value_text(sentinel));
                self.fail(format!("the item after this slice is {found}, not the sentinel {sentinel}"))
            }
            None => {
                let is_there = self.comparison(Comparison::Equal, found, self.known(sentinel))?;
                self.check_at_run_time(is_there, "the sentinel is not there")
            }
        }
    }

    fn subsequence(&mut self, sequence: Operand, bounds: &Bounds) -> Outcome {
        let first = self.first_item(sequence)?;
        let source = self.pointer_of(first);
        let many = Pointer {
            size: PointerSize::Many,
            sentinel: bounds.sentinel,
            allows_zero: source.allows_zero && source.size != PointerSize::C,
            ..self.advanced_pointer_type(source, bounds.start)?
        };
        let start = self.advance_pointer(first, bounds.start, many)?;
        let Some(end) = bounds.end else { return Ok(start) };
        let length = self.apply(BinaryOperator::SubtractWrap, end, bounds.start)?;
        match self.known_u64(length) {
            Some(length) => {
                let array = self.pool.array_type(length, many.child, many.sentinel);
                self.offset_pointer(start, 0, many.to_one(array))
            }
            None => self.make_slice(Pointer { size: PointerSize::Slice, ..many }, start, length),
        }
    }
}
