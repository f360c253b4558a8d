//! Finds the locations that an access may have, and chooses between them by its address.

use smallvec::SmallVec;

use super::addresses::{HALF_BAND, band};
use super::cursor::{Cursor, Mode, sum};
use super::flow::{Position, Reach, Root, Site};
use super::lower::Lowerer;
use super::trace::{Term, Terms};
use super::transfer::Location;
use crate::ir::{BUFFER_STRIDE, BinaryOperator, Comparison, Space, Type, ValueId, Values};
use crate::passes::builder::Rewrite;

/// A target, with the least generic address that it can have.
type Choice = (u64, Root, Position);

impl Lowerer<'_> {
    /// Emits `access` for each location of an old instruction that has one pointer, and yields its result.
    pub fn for_each_location(
        &mut self,
        old: ValueId,
        mut access: impl FnMut(&mut Self, &Location) -> Option<ValueId>,
    ) -> Option<ValueId> {
        let (pointer, ty) = (self.rewriter.old.accesses(old)[0], self.rewriter.old.type_of(old));
        let (reach, choices) = self.choices(old, pointer);
        let mut visit = |this: &mut Self, (_, root, position): Choice| {
            let location = this.location(&reach, root, position);
            access(this, &location)
        };
        match choices[..] {
            [] => (ty != Type::Void).then(|| self.builder().undefined(ty)),
            [only] => visit(self, only),
            _ => {
                let initial = self.builder().undefined(if ty == Type::Void { Type::BOOL } else { ty });
                let (result, address) =
                    (self.builder().variable(initial), self.address(pointer.0, self.module.usize()));
                let key = self.builder().binary_with(BinaryOperator::AddWrap, address, ordering_bias(&choices));
                self.search(key, ordering_bias(&choices), &choices, &mut |this, choice| {
                    if let Some(value) = visit(this, choice) {
                        this.builder().store(result, value);
                    }
                });
                (ty != Type::Void).then(|| self.builder().load(result, ty))
            }
        }
    }

    /// The location of one of an instruction's pointers, if it can have just one.
    pub fn only_location(&mut self, old: ValueId, pointer: (ValueId, Type)) -> Option<Location> {
        let (reach, choices) = self.choices(old, pointer);
        let [(_, root, position)] = choices[..] else { return None };
        Some(self.location(&reach, root, position))
    }

    /// In the order of their addresses. Private variables that share pointers also share a home, so one stands for all.
    fn choices(&self, old: ValueId, pointer: (ValueId, Type)) -> (Reach, SmallVec<[Choice; 1]>) {
        let site = Site { id: self.id, function: self.rewriter.old };
        let reach = self.memory.flows.reach(self.module, site, old, pointer, self.options);
        let choice = |&(root, position): &(Root, Position)| match root {
            Root::Physical(space) => (band(space, self.options).wrapping_sub(HALF_BAND), root, position),
            _ => (self.memory.variables[&root].address, root, position),
        };
        let mut choices: SmallVec<[Choice; 1]> = reach.targets.iter().map(choice).collect();
        choices.sort_unstable_by_key(|&(start, ..)| start.wrapping_add(HALF_BAND));
        choices.dedup_by(|later, earlier| {
            let are_private = self.memory.is_private(later.1) && self.memory.is_private(earlier.1);
            if are_private {
                earlier.2 = earlier.2.or(later.2);
            }
            are_private
        });
        (reach, choices)
    }

    /// Halves the choices until one is left. `key` is the address plus `bias`.
    fn search(&mut self, key: ValueId, bias: u64, choices: &[Choice], visit: &mut dyn FnMut(&mut Self, Choice)) {
        if let [only] = *choices {
            return visit(self, only);
        }
        let (lower, upper) = choices.split_at(choices.len() / 2);
        let is_lower = self.builder().compare_with(Comparison::Less, key, upper[0].0.wrapping_add(bias));
        self.branch(is_lower, |this, holds| this.search(key, bias, if holds { lower } else { upper }, visit));
    }

    fn location(&mut self, reach: &Reach, root: Root, position: Position) -> Location {
        let (module, trace) = (self.module, &reach.trace);
        let mut terms: Terms = trace.terms.iter().map(|&term| Term { index: self.value(term.index), ..term }).collect();
        if let Root::Physical(space) = root {
            let base = self.bases.get(&trace.origin).copied().unwrap_or_else(|| {
                let address = self.address(trace.origin, module.usize());
                let tag = if trace.space == Space::Private { band(space, self.options) } else { 0 };
                self.builder().binary_with(BinaryOperator::SubtractWrap, address, tag)
            });
            return Location::Physical { base, space, offset: trace.offset, terms };
        }
        for term in &mut terms {
            term.index = self.builder().convert(term.index, Type::U32);
        }
        let variable = &self.memory.variables[&root];
        let (base, ty, start) = match (variable.home, root) {
            (Some((global, start)), _) => (self.global(global), module.globals[global].ty, start),
            (None, Root::Local(_, local)) => (self.bases[&local], variable.ty, 0),
            (None, _) => unreachable!("a global is its own home"),
        };
        let ty = if variable.group.is_some() { variable.ty } else { ty };
        let mode = if ty == variable.ty { variable.mode(module, reach, position) } else { Mode::Raw };
        let (space, offset) = (variable.space, trace.offset + start as i64);
        let mut cursor = Cursor { variable: base, space, path: Values::new(), ty, offset, terms, mode };
        if variable.unsized_buffers(module).is_some() {
            self.enter_buffer(&mut cursor, (!reach.is_direct).then_some((trace.origin, variable.address)));
        } else if let Some(group) = variable.group {
            let first = self.memory.variables[&group.leader].address;
            let item = if reach.is_direct {
                self.builder().word(group.index)
            } else {
                self.divide_address(&mut cursor, trace.origin, first, variable.alignment)
            };
            cursor.path.push(item);
        } else if !reach.is_direct {
            cursor.terms.push(Term { index: self.address(trace.origin, Type::U32), stride: 1 });
            cursor.offset -= i64::from(variable.address as u32);
        }
        Location::Logical(cursor)
    }

    /// Returns which variable of a group an old pointer is in, and adds its offset in that one to a cursor.
    fn divide_address(&mut self, cursor: &mut Cursor, pointer: ValueId, first: u64, stride: u64) -> ValueId {
        let address = self.address(pointer, Type::U32);
        let builder = self.builder();
        cursor.terms.push(Term { index: builder.binary_with(BinaryOperator::And, address, stride - 1), stride: 1 });
        let distance = builder.binary_with(BinaryOperator::SubtractWrap, address, first);
        builder.binary_with(BinaryOperator::ShiftRight, distance, stride.ilog2().into())
    }

    /// Moves a cursor from an array of buffers that end in runtime arrays into one of them. `origin` is an old pointer
    /// that the cursor counts from, with the address of the array.
    fn enter_buffer(&mut self, cursor: &mut Cursor, origin: Option<(ValueId, u64)>) {
        let (mut buffers, mut rest): (Terms, Terms) =
            cursor.terms.iter().copied().partition(|term| term.stride == BUFFER_STRIDE);
        if let Some((pointer, start)) = origin {
            let (address, stride) = (self.address(pointer, self.module.usize()), self.memory.buffer_stride);
            let builder = self.builder();
            let distance = builder.binary_with(BinaryOperator::SubtractWrap, address, start);
            let [buffer, bytes] = [BinaryOperator::Divide, BinaryOperator::Remainder].map(|operator| {
                let part = builder.binary_with(operator, distance, stride);
                builder.convert(part, Type::U32)
            });
            buffers.push(Term { index: buffer, stride: BUFFER_STRIDE });
            rest.push(Term { index: bytes, stride: 1 });
        }
        cursor.path.push(sum(self.builder(), Type::U32, 0, &buffers, BUFFER_STRIDE));
        (cursor.ty, cursor.terms) = (self.module.shape(cursor.ty).part(0).0, rest);
    }
}

/// What to add to addresses so that they compare as unsigned numbers, since those of global memory may be negative.
fn ordering_bias(choices: &[Choice]) -> u64 {
    if choices.iter().any(|(_, root, _)| matches!(root, Root::Physical(_))) { HALF_BAND } else { 0 }
}
