//! Loads and stores any type at any offset, with only the accesses that SPIR-V has.

use super::cursor::{Cursor, Mode, sum};
use super::lower::Lowerer;
use super::trace::{Term, Terms};
use crate::ir::{BinaryOperator, Comparison, Op, Scalar, Shape, Space, Type, ValueId, Values};
use crate::passes::builder::{Piece, Rewrite};

/// An array with more leaves than this is copied by a loop.
pub const MAX_UNROLLED: u64 = 64;

/// Where a pointer points.
#[derive(Clone)]
pub enum Location {
    Logical(Cursor),
    /// `base` is as for [`Op::Element`], and the terms are `usize`.
    Physical {
        base: ValueId,
        space: Space,
        offset: i64,
        terms: Terms,
    },
}

impl Location {
    fn moved(&self, bytes: u64, term: Option<Term>) -> Self {
        let mut moved = self.clone();
        let (Self::Logical(Cursor { offset, terms, .. }) | Self::Physical { offset, terms, .. }) = &mut moved;
        *offset += bytes as i64;
        terms.extend(term);
        if let Self::Logical(Cursor { mode: Mode::Guided(guide), .. }) = &mut moved {
            *guide += bytes;
        }
        moved
    }
}

/// A load, or the store of a value.
#[derive(Clone, Copy)]
pub struct Transfer {
    pub ty: Type,
    pub alignment: u64,
    pub is_volatile: bool,
    pub stored: Option<ValueId>,
}

impl Transfer {
    /// One that promises and asks nothing.
    pub fn plain(ty: Type, stored: Option<ValueId>) -> Self {
        Self { ty, alignment: 1, is_volatile: false, stored }
    }

    fn part(self, ty: Type, offset: u64, stored: Option<ValueId>) -> Self {
        Self { ty, alignment: 1 << (self.alignment | offset).trailing_zeros(), stored, ..self }
    }
}

/// The lane that a load reads of an input such as `global_invocation_id`. One load of the whole serves all its lanes, and
/// needs no type of pointer to them.
fn lane_of_id(cursor: &Cursor, load: Transfer) -> Option<u32> {
    let is_id = cursor.space == Space::Input
        && cursor.path.is_empty()
        && cursor.ty == Type::Vector(Scalar::Int { bits: 32, signed: false }, 3);
    let is_lane = load.ty == Type::U32 && matches!(cursor.offset, 0 | 4 | 8) && cursor.terms.is_empty();
    (is_id && is_lane && !load.is_volatile).then_some(cursor.offset as u32 / 4)
}

impl Lowerer<'_> {
    /// Yields the value for a load.
    pub fn transfer(&mut self, location: &Location, transfer: Transfer) -> Option<ValueId> {
        let Transfer { ty, stored, .. } = transfer;
        let is_atom = matches!(self.module.shape(ty), Shape::Atom);
        let Location::Logical(cursor) = location else { return self.transfer_physical(location, transfer) };
        if let Some(words) = self.aligned_words(cursor, transfer) {
            return self
                .split_into_units(transfer, 4, |this, offset, word| this.transfer(&words.moved(offset, None), word));
        }
        if let Some(lane) = lane_of_id(cursor, transfer) {
            let whole = self.access(cursor.variable, Transfer::plain(cursor.ty, None))?;
            return Some(self.builder().extract(whole, lane));
        }
        let cursor = cursor.descend(self.builder(), ty);
        let is_indivisible = is_atom || ty.is_native();
        let is_converted = cursor.space.is_buffer() || self.options.has_narrow_part(self.module, cursor.space, ty);
        if cursor.is_at(ty) && (is_indivisible || !(is_converted || self.is_long_fill(stored))) {
            let place = cursor.place(self.builder());
            self.access(place, transfer)
        } else if let Some(members) = cursor.rival_members(self.module, ty) {
            self.transfer_among(&cursor, &members, transfer)
        } else if is_atom {
            self.transfer_units(Cursor { mode: Mode::Raw, ..cursor }, transfer)
        } else {
            self.transfer_parts(&Location::Logical(cursor), transfer)
        }
    }

    /// Branches to the one of some members, in the order of their offsets, that a cursor is in.
    fn transfer_among(&mut self, cursor: &Cursor, members: &[u32], transfer: Transfer) -> Option<ValueId> {
        if let [only] = *members {
            let mut inner = cursor.clone();
            inner.enter_member(self.builder(), only);
            return self.transfer(&Location::Logical(inner), transfer);
        }
        let (lower, upper) = members.split_at(members.len() / 2);
        let (bytes, boundary) = (cursor.bytes(self.builder()), self.module.shape(cursor.ty).part(upper[0]).1);
        let is_lower = self.builder().compare_with(Comparison::Less, bytes, boundary);
        let initial = self.builder().undefined(transfer.ty);
        let result = self.builder().variable(initial);
        self.branch(is_lower, |this, holds| {
            if let Some(value) = this.transfer_among(cursor, if holds { lower } else { upper }, transfer) {
                this.builder().store(result, value);
            }
        });
        transfer.stored.is_none().then(|| self.builder().load(result, transfer.ty))
    }

    /// Vulkan takes no address that is less aligned than the scalars at it, so those move in smaller pieces.
    fn transfer_physical(&mut self, location: &Location, transfer: Transfer) -> Option<ValueId> {
        let Transfer { ty, alignment, .. } = transfer;
        let is_aligned = self.options.is_opencl() || alignment >= self.module.layout(ty).grain;
        let is_atom = matches!(self.module.shape(ty), Shape::Atom);
        if is_aligned && (is_atom || ty.is_native()) {
            let place = self.place(location, ty)?;
            self.access(place, transfer)
        } else if is_atom {
            self.split_into_units(transfer, alignment, |this, offset, unit| {
                this.transfer(&location.moved(offset, None), unit)
            })
        } else {
            self.transfer_parts(location, transfer)
        }
    }

    /// A place that is exactly a `ty` at this location, if there is one.
    pub fn place(&mut self, location: &Location, ty: Type) -> Option<ValueId> {
        let (builder, usize) = (&mut self.rewriter.builder, self.module.usize());
        let (mut base, space, offset, terms) = match *location {
            Location::Physical { base, space, offset, ref terms } => (base, space, offset, terms),
            Location::Logical(ref cursor) => {
                let cursor = cursor.descend(builder, ty);
                return cursor.is_at(ty).then(|| cursor.place(builder));
            }
        };
        let size = self.module.size_of(ty).next_power_of_two();
        let is_pointer = builder.type_of(base) != usize;
        let is_indexable =
            ty.is_native() && offset % size as i64 == 0 && terms.iter().all(|term| term.stride % size == 0);
        let index = if is_pointer && is_indexable {
            sum(builder, usize, offset / size as i64, terms, size)
        } else {
            if is_pointer {
                base = builder.add(Op::AddressOf(base), usize);
            }
            let bytes = sum(builder, usize, offset, terms, 1);
            base = builder.binary(BinaryOperator::AddWrap, base, bytes);
            builder.bits(usize, 0)
        };
        Some(builder.add(Op::Element { base, index, pointee: ty }, Type::Pointer(space, None)))
    }

    /// Loads or stores a place of the transfer's own type.
    pub fn access(&mut self, pointer: ValueId, transfer: Transfer) -> Option<ValueId> {
        let (alignment, is_volatile) = (transfer.alignment.min(16) as u32, transfer.is_volatile);
        let Some(value) = transfer.stored else {
            return Some(self.builder().add(Op::Load { pointer, alignment, is_volatile }, transfer.ty));
        };
        self.builder().add(Op::Store { pointer, value, alignment, is_volatile }, Type::Void);
        None
    }

    /// Whether a store repeats one item so often that a loop is shorter than the constant.
    fn is_long_fill(&self, stored: Option<ValueId>) -> bool {
        let builder = &self.rewriter.builder;
        stored.is_some_and(|value| {
            matches!(*builder.op(value), Op::Splat(item) if builder.as_bits(item) != Some(0))
                && self.module.layout(builder.type_of(value)).leaves > MAX_UNROLLED
        })
    }

    fn transfer_parts(&mut self, location: &Location, transfer: Transfer) -> Option<ValueId> {
        let shape = self.module.shape(transfer.ty);
        if let (Shape::Sequence { element, length: length @ 2.., stride }, Type::Defined(_)) = (shape, transfer.ty)
            && self.module.layout(transfer.ty).leaves > MAX_UNROLLED
        {
            return self.transfer_in_loop(location, transfer, element, length, stride);
        }
        let mut parts = Values::new();
        let Some(indices) = self.builder().indices(0..shape.count()) else {
            return transfer.stored.is_none().then(|| self.builder().undefined(transfer.ty));
        };
        for index in indices {
            let (ty, offset) = shape.part(index);
            let stored = transfer.stored.map(|value| self.builder().extract(value, index));
            if stored.is_none_or(|value| *self.builder().op(value) != Op::Undefined) {
                parts.extend(self.transfer(&location.moved(offset, None), transfer.part(ty, offset, stored)));
            }
        }
        transfer.stored.is_none().then(|| self.builder().assemble(transfer.ty, parts))
    }

    fn transfer_in_loop(
        &mut self,
        location: &Location,
        transfer: Transfer,
        element: Type,
        length: u32,
        stride: u64,
    ) -> Option<ValueId> {
        let contents = transfer.stored.unwrap_or_else(|| self.builder().undefined(transfer.ty));
        let repeated = if let Op::Splat(item) = *self.builder().op(contents) { Some(item) } else { None };
        let copy = repeated.is_none().then(|| self.builder().variable(contents));
        let count = self.builder().word(length);
        let index_type = if let Location::Logical(_) = location { Type::U32 } else { self.module.usize() };
        self.repeat(count, |this, index| {
            let builder = this.builder();
            let item =
                copy.map(|copy| builder.add(Op::Access(copy, [index].into_iter().collect()), builder.type_of(copy)));
            let stored = transfer.stored.and(repeated.or_else(|| Some(builder.load(item?, element))));
            let term = Term { index: builder.convert(index, index_type), stride };
            if let (Some(loaded), Some(item)) =
                (this.transfer(&location.moved(0, Some(term)), transfer.part(element, stride, stored)), item)
            {
                this.builder().store(item, loaded);
            }
        });
        if transfer.stored.is_some() {
            return None;
        }
        copy.map(|copy| self.builder().load(copy, transfer.ty))
    }

    /// Moves an atom as integers so small and so aligned that each lies within one atom of the variable.
    fn transfer_units(&mut self, cursor: Cursor, transfer: Transfer) -> Option<ValueId> {
        let size = self.module.size_of(transfer.ty);
        let steps = cursor.terms.iter().fold(cursor.offset as u64 | 8, |steps, term| steps | term.stride);
        let alignment = if cursor.terms.is_empty() { 1 } else { transfer.alignment }.max(1 << steps.trailing_zeros());
        let unit_size = size.min(alignment).min(self.module.layout(cursor.ty).grain);
        self.split_into_units(transfer, unit_size, |this, offset, unit| {
            this.transfer_unit(&Cursor { offset: cursor.offset + offset as i64, ..cursor.clone() }, unit)
        })
    }

    /// Has `transfer_unit` move each unsigned integer of `unit_size` bytes that makes up a value, given its offset.
    fn split_into_units(
        &mut self,
        transfer: Transfer,
        unit_size: u64,
        mut transfer_unit: impl FnMut(&mut Self, u64, Transfer) -> Option<ValueId>,
    ) -> Option<ValueId> {
        let (unit, mut pieces) = (Type::unsigned(8 * unit_size as u16), Vec::new());
        for offset in (0..self.module.size_of(transfer.ty)).step_by(unit_size as usize) {
            let stored =
                transfer.stored.map(|value| self.builder().read(&[Piece { offset: 0, value }], offset as i64, unit));
            let loaded = transfer_unit(self, offset, transfer.part(unit, offset, stored));
            pieces.extend(loaded.map(|value| Piece { offset: offset as i64, value }));
        }
        transfer.stored.is_none().then(|| self.builder().read(&pieces, 0, transfer.ty))
    }

    /// Moves an unsigned integer that lies within one atom, or in padding.
    pub fn transfer_unit(&mut self, cursor: &Cursor, unit: Transfer) -> Option<ValueId> {
        let mut cursor = Cursor { mode: Mode::Raw, ..cursor.descend(self.builder(), unit.ty) };
        let parts: Vec<Cursor> = match self.module.shape(cursor.ty) {
            Shape::Atom => return self.transfer_within_atom(&cursor, unit),
            // A constant offset that leads to no part is in padding.
            _ if cursor.terms.is_empty() => Vec::new(),
            Shape::Sequence { element, stride, .. } => {
                cursor.enter_element(self.builder(), element, stride);
                if self.module.size_of(element) == stride {
                    return self.transfer_unit(&cursor, unit);
                }
                vec![cursor]
            }
            Shape::Record(members) => (0..members.len() as u32)
                .map(|index| {
                    let mut member = cursor.clone();
                    member.enter_member(self.builder(), index);
                    member
                })
                .collect(),
        };
        let zero = self.builder().bits(unit.ty, 0);
        let result = self.builder().variable(zero);
        for part in parts {
            let (bytes, size) = (part.bytes(self.builder()), self.module.size_of(part.ty).min(i32::MAX as u64));
            let is_inside = self.builder().compare_with(Comparison::Less, bytes, size);
            self.store_if(is_inside, result, |this| this.transfer_unit(&part, unit));
        }
        unit.stored.is_none().then(|| self.builder().load(result, unit.ty))
    }

    /// Emits code that runs only if `condition` holds, and stores what it yields in `result`.
    pub fn store_if(
        &mut self,
        condition: ValueId,
        result: ValueId,
        mut build: impl FnMut(&mut Self) -> Option<ValueId>,
    ) {
        self.branch(condition, |this, holds| {
            if holds && let Some(value) = build(this) {
                this.builder().store(result, value);
            }
        });
    }
}
