//! Turns a byte offset into a variable into the indices of an access chain.
//!
//! A [`Cursor`] stands for one address, which is always
//!
//! ```text
//! the start of the part that `path` selects  +  offset  +  the sum of index * stride over the terms
//! ```
//!
//! modulo 2^32. It starts at the whole variable. Each step inwards adds an index to the path, and takes from the offset
//! and the terms just the bytes that the index accounts for. A cursor that has arrived has neither left, and its path
//! is the access chain. For `grid.cells[y][x]`, where `cells` is a `[3][5]u32` at offset 4:
//!
//! | Path | Part | Offset | Terms |
//! | --- | --- | --- | --- |
//! | | `Grid` | 4 | `y * 20`, `x * 4` |
//! | 1 | `[3][5]u32` | 0 | `y * 20`, `x * 4` |
//! | 1, `y` | `[5]u32` | 0 | `x * 4` |
//! | 1, `y`, `x` | `u32` | 0 | |
//!
//! A step must also enter the part that holds the address for *every* value of the terms, since an index beyond its
//! array is undefined in SPIR-V even inside the variable. The step into row `y` above is right only because `x < 5`.
//! The [`Mode`] says which such promises the program has made. Where they do not settle the next step, the cursor
//! stops early, and [`transfer`](super::transfer) divides the offset or branches on it.

use super::trace::{Term, Terms};
use crate::ir::{BinaryOperator, Definition, Module, Op, Shape, Space, Type, ValueId, Values};
use crate::passes::builder::Builder;

/// How many members of its type an access may choose between. With more, it moves bytes.
const MAX_PLACES: usize = 8;

/// What is known about an offset besides its value.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// The constant selects the members, and each term stays within the array whose stride it has. This holds
    /// of a pointer that leads back to its variable with no cast, so it needs no division.
    Typed,
    /// This is the offset that it would have with every index zero, as of a pointer that was passed but always to the
    /// same member. So that picks the member, and dividing the offset picks the element.
    Guided(u64),
    /// It is the offset of some part that has the accessed type, as of a pointer that was never cast. So
    /// the type picks the member, if only one has it, and dividing the offset picks the element.
    Searched,
    /// Nothing: after a cast, or in a union. A step is taken only if it is right for any values of the terms.
    Raw,
}

/// A part of a variable, and an offset into that part. The terms are `u32`.
#[derive(Clone)]
pub struct Cursor {
    /// The `Local` or the `Global`, in the new function.
    pub variable: ValueId,
    pub space: Space,
    /// The `u32` indices that lead from the variable to the part.
    pub path: Values,
    /// The type of the part.
    pub ty: Type,
    pub offset: i64,
    pub terms: Terms,
    pub mode: Mode,
}

/// In how many places of `whole` a `part` lies, counting all the elements of an array as one.
fn occurrences(module: &Module, whole: Type, part: Type) -> usize {
    match module.shape(whole) {
        _ if whole.is_like(part) => 1,
        _ if module.size_of(whole) < module.size_of(part) => 0,
        Shape::Atom => 0,
        Shape::Sequence { element, .. } => occurrences(module, element, part),
        Shape::Record(members) => members.iter().map(|member| occurrences(module, member.ty, part)).sum(),
    }
}

/// Whether a pointer to a `ty` must point at a part of just that type. One to an array may point into a longer
/// array, and an aggregate with pointers may be declared with other qualifiers on them.
pub fn is_searchable(module: &Module, ty: Type) -> bool {
    match module.shape(ty) {
        Shape::Sequence { .. } => ty.lane().is_some(),
        Shape::Record(_) => !module.has_pointer(ty),
        Shape::Atom => true,
    }
}

/// Whether a search of `whole` finds each searchable part of `part` in exactly one place.
pub fn is_unambiguous(module: &Module, whole: Type, part: Type) -> bool {
    is_found_within(module, whole, part, 1)
}

/// Whether it finds each in so few places that a load or a store can have a branch for each.
pub fn is_in_few_places(module: &Module, whole: Type, part: Type) -> bool {
    is_found_within(module, whole, part, MAX_PLACES)
}

fn is_found_within(module: &Module, whole: Type, part: Type, most: usize) -> bool {
    match module.shape(part) {
        _ if is_searchable(module, part) => (1..=most).contains(&occurrences(module, whole, part)),
        Shape::Record(members) => members.iter().all(|member| is_found_within(module, whole, member.ty, most)),
        shape => is_found_within(module, whole, shape.part(0).0, most),
    }
}

/// `constant` plus the terms divided by `unit`, in the type `ty`.
pub fn sum(builder: &mut Builder, ty: Type, constant: i64, terms: &[Term], unit: u64) -> ValueId {
    let mut total = builder.bits(ty, 0);
    for term in terms {
        let scaled = builder.binary_with(BinaryOperator::MultiplyWrap, term.index, term.stride / unit);
        total = builder.binary(BinaryOperator::AddWrap, total, scaled);
    }
    builder.binary_with(BinaryOperator::AddWrap, total, constant as u64)
}

impl Cursor {
    /// Whether this is exactly a part of type `ty`.
    pub fn is_at(&self, ty: Type) -> bool {
        self.ty.is_like(ty) && self.offset == 0 && self.terms.is_empty()
    }

    /// The place of the part, whatever offset is left.
    pub fn place(&self, builder: &mut Builder) -> ValueId {
        if self.path.is_empty() {
            return self.variable;
        }
        builder.add(Op::Access(self.variable, self.path.clone()), Type::Pointer(self.space, None))
    }

    /// The offset into the part, as one `u32`.
    pub fn bytes(&self, builder: &mut Builder) -> ValueId {
        sum(builder, Type::U32, self.offset, &self.terms, 1)
    }

    /// The same address, from the start of the part that so many of the indices select, which has the type `whole`.
    pub fn rewound(&self, builder: &Builder, kept: usize, whole: Type) -> Self {
        let mut cursor =
            Self { path: Values::from_slice(&self.path[..kept]), ty: whole, mode: Mode::Raw, ..self.clone() };
        let mut ty = whole;
        for &index in &self.path[kept..] {
            let (shape, constant) = (builder.module.shape(ty), builder.as_bits(index));
            let (part, offset) = shape.part(constant.unwrap_or(0) as u32);
            if let (Shape::Sequence { stride, .. }, None) = (shape, constant) {
                cursor.terms.push(Term { index, stride });
            }
            (ty, cursor.offset) = (part, cursor.offset + offset as i64);
        }
        cursor
    }

    /// Moves to the smallest part that is known, without a branch, to hold the `ty` at this offset.
    ///
    /// A `Typed` cursor that stops short of a `ty` becomes `Raw`, since the access is then a pun.
    pub fn descend(&self, builder: &mut Builder, ty: Type) -> Self {
        let mut cursor = self.clone();
        if self.mode == Mode::Searched && !is_searchable(builder.module, ty) {
            return cursor;
        }
        let has_arrived = |cursor: &Self| {
            cursor.is_at(ty) || (matches!(cursor.mode, Mode::Searched | Mode::Guided(0)) && cursor.ty.is_like(ty))
        };
        while !has_arrived(&cursor) && cursor.step_inwards(builder, ty) {}
        if has_arrived(&cursor) {
            (cursor.offset, cursor.terms) = (0, Terms::new());
            cursor.mode = Mode::Typed;
        } else if cursor.mode == Mode::Typed {
            let stays_inside = match builder.module.shape(cursor.ty) {
                Shape::Sequence { stride, .. } => cursor.terms.iter().all(|term| term.stride % stride == 0),
                _ => cursor.terms.is_empty(),
            };
            // Terms that fit no array come from a cast at compile time, and nothing so far can be trusted.
            if !stays_inside {
                return Self { mode: Mode::Raw, ..self.clone() }.descend(builder, ty);
            }
            cursor.mode = Mode::Raw;
        }
        cursor
    }

    /// Enters the element or the member that must hold the `ty` at this offset. Returns false if there is none.
    fn step_inwards(&mut self, builder: &mut Builder, ty: Type) -> bool {
        let module = builder.module;
        let holds = |part, offset: i64| offset >= 0 && offset as u64 + module.size_of(ty) <= module.size_of(part);
        if matches!(module.definition(self.ty), Some(Definition::Union { .. })) {
            self.mode = Mode::Raw;
        }
        match (module.shape(self.ty), self.mode) {
            (Shape::Atom, _) => return false,
            (Shape::Sequence { element, stride, .. }, Mode::Searched) if occurrences(module, element, ty) > 0 => {
                self.enter_element(builder, element, stride);
            }
            (Shape::Sequence { element, stride, .. }, Mode::Guided(guide))
                if holds(element, (guide % stride) as i64) =>
            {
                self.enter_element_ahead(builder, element, stride);
                self.mode = Mode::Guided(guide % stride);
            }
            (Shape::Sequence { element, stride, length }, Mode::Typed | Mode::Raw) => {
                let (index, offset) = (self.offset.div_euclid(stride as i64), self.offset.rem_euclid(stride as i64));
                let (own, rest): (Terms, Terms) =
                    self.terms.iter().copied().partition(|term| term.stride % stride == 0);
                let is_inside = !own.is_empty() || (0..i64::from(length)).contains(&index);
                if !holds(element, offset) || !is_inside || (self.mode == Mode::Raw && !rest.is_empty()) {
                    return false;
                }
                self.path.push(sum(builder, Type::U32, index, &own, stride));
                (self.ty, self.offset, self.terms) = (element, offset, rest);
            }
            (Shape::Sequence { .. }, _) => return false,
            (Shape::Record(members), mode) => {
                let mut candidates = (0..).zip(members).filter(|(_, member)| match mode {
                    Mode::Searched => occurrences(module, member.ty, ty) > 0,
                    Mode::Guided(guide) => holds(member.ty, guide as i64 - member.offset as i64),
                    Mode::Raw if !self.terms.is_empty() => members.len() == 1 && member.offset == 0,
                    _ => holds(member.ty, self.offset - member.offset as i64),
                });
                let (Some((index, _)), None) = (candidates.next(), candidates.next()) else { return false };
                self.enter_member(builder, index);
                if let Mode::Guided(guide) = mode {
                    self.mode = Mode::Guided(guide - members[index as usize].offset);
                }
            }
        }
        true
    }

    /// If a search has stopped at a struct that has a `ty` in a few members, those in the order of their offsets.
    pub fn rival_members(&self, module: &Module, ty: Type) -> Option<Vec<u32>> {
        let (Mode::Searched, Shape::Record(members)) = (self.mode, module.shape(self.ty)) else { return None };
        if !is_searchable(module, ty) || !is_in_few_places(module, self.ty, ty) {
            return None;
        }
        let holds_it = |&index: &u32| occurrences(module, members[index as usize].ty, ty) > 0;
        let mut rivals: Vec<_> = (0..members.len() as u32).filter(holds_it).collect();
        rivals.sort_by_key(|&index| members[index as usize].offset);
        Some(rivals)
    }

    /// Enters a member whether or not it holds the address. If it does not, the offset is outside the new part.
    pub fn enter_member(&mut self, builder: &mut Builder, index: u32) {
        let (ty, offset) = builder.module.shape(self.ty).part(index);
        self.path.push(builder.word(index));
        (self.ty, self.offset) = (ty, self.offset - offset as i64);
    }

    /// Enters an element by dividing the whole offset.
    pub fn enter_element(&mut self, builder: &mut Builder, element: Type, stride: u64) {
        self.enter_element_after(builder, element, stride, &[]);
    }

    /// The same if no part of the offset leads backwards. Then the terms that count whole elements need no division.
    fn enter_element_ahead(&mut self, builder: &mut Builder, element: Type, stride: u64) {
        let (own, rest): (Terms, Terms) =
            self.terms.iter().copied().partition(|term| stride > 1 && term.stride % stride == 0);
        self.terms = rest;
        self.enter_element_after(builder, element, stride, &own);
    }

    /// Divides the offset, and goes on by `steps`, whose strides are multiples of the element's.
    fn enter_element_after(&mut self, builder: &mut Builder, element: Type, stride: u64, steps: &[Term]) {
        let (bytes, steps) = (self.bytes(builder), sum(builder, Type::U32, 0, steps, stride));
        let start = builder.binary_with(BinaryOperator::Divide, bytes, stride);
        self.path.push(builder.binary(BinaryOperator::AddWrap, start, steps));
        let index = builder.binary_with(BinaryOperator::Remainder, bytes, stride);
        (self.ty, self.offset) = (element, 0);
        self.terms = [Term { index, stride: 1 }].into_iter().collect();
    }
}
