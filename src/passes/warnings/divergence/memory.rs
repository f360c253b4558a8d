//! Loads, stores and addresses.
//!
//! Only an invocation's own variables have contents to follow. All that read one address of any other memory get the
//! same, or else the program has a race.

use super::Walker;
use super::control::State;
use super::facts::{Cause, Fact, Facts, Position, Target, Variable};
use super::group::Group;
use crate::ir::{ConstantId, ConstantKind, GlobalId, Shape, Space, Type};
use crate::source::Span;

/// A table with more pointers than this is not worth following.
const MAX_POINTERS: usize = 256;

impl Walker<'_> {
    /// Gives a slot to each global that the entry point at position `entry` has for each invocation.
    pub fn initial_state(&mut self, entry: usize) -> State {
        let (module, mut state) = (self.subject.module, State::default());
        let is_own = |id: &&GlobalId| match module.globals[**id].space {
            Space::Private => !module.globals[**id].is_constant,
            space => space == Space::Output && self.group == Group::Quad,
        };
        let own: Vec<_> = self.subject.interface.globals[entry].iter().filter(is_own).copied().collect();
        self.slots = own.iter().copied().zip(0..).collect();
        state.variables.extend(own.into_iter().map(|id| (module.globals[id].ty, self.initial_contents(id))));
        state
    }

    /// The address of a new variable.
    pub fn declare(&self, ty: Type, contents: Facts, state: &mut State) -> Facts {
        state.variables.push((ty, contents));
        self.pointer_to(Variable::Slot(state.variables.len() - 1), 0)
    }

    pub fn address_of(&self, id: GlobalId, offset: u64) -> Facts {
        self.pointer_to(self.slots.get(&id).map_or(Variable::Global(id), |&slot| Variable::Slot(slot)), offset)
    }

    /// Where the pointers in a constant lead.
    pub fn constant(&self, id: ConstantId) -> Facts {
        let (module, constant) = (self.subject.module, &self.subject.module.constants[id]);
        let mut facts = Facts::default();
        match constant.kind {
            ConstantKind::Address { global, offset } => return self.address_of(global, offset),
            _ if !module.has_pointer(constant.ty) => {}
            ConstantKind::Repeated(item) => return self.constant(item).spread(module.size_of(constant.ty)),
            ConstantKind::Union { payload, .. } => return self.constant(payload),
            ConstantKind::Composite(ref parts) => {
                for (index, &part) in (0..).zip(parts).take(MAX_POINTERS) {
                    if facts.len() < MAX_POINTERS {
                        facts.include(module.shape(constant.ty).part(index).1, &self.constant(part));
                    }
                }
            }
            ConstantKind::Undefined | ConstantKind::Bits(_) => {}
        }
        facts
    }

    /// A pointer after it has moved by an unknown number of items, which keeps it within its array.
    pub fn indexed(&self, pointer: Facts, state: &State) -> Facts {
        let module = self.subject.module;
        pointer.moved(|target| {
            let ty = match target.variable {
                Variable::Slot(slot) => state.variables.get(slot).map(|variable| variable.0),
                Variable::Global(id) => Some(module.globals[id].ty),
            };
            let (&Position::At(offset), Some(mut ty)) = (&target.position, ty) else { return target.position.clone() };
            let mut start = 0;
            while let Shape::Record(members) = module.shape(ty)
                && let before = members.iter().filter(|member| start + member.offset <= offset)
                && let Some(member) = before.max_by_key(|member| member.offset)
            {
                (ty, start) = (member.ty, start + member.offset);
            }
            Position::Within(start..start + module.size_of(ty))
        })
    }

    /// Reads `size` bytes at `span`.
    pub fn load(&mut self, pointer: &Facts, size: u64, span: Span, state: &State) -> Facts {
        let mut result = Facts::differing(size, pointer.cause());
        for Target { variable, position } in pointer.targets() {
            let global;
            let contents = match *variable {
                Variable::Slot(slot) => {
                    self.lowest_slot = self.lowest_slot.min(slot);
                    let Some((_, contents)) = state.variables.get(slot) else { continue };
                    contents
                }
                Variable::Global(id) => {
                    let is_input = self.subject.module.globals[id].space == Space::Input;
                    global =
                        if is_input { self.group.input(self.subject, id, span) } else { self.initial_contents(id) };
                    &global
                }
            };
            self.steps += contents.len();
            let read = match position {
                Position::At(offset) => contents.part(*offset..offset.saturating_add(size)),
                Position::Within(bytes) => contents.part(bytes.clone()).spread(size),
            };
            result.include(0, &read);
        }
        result
    }

    /// Writes `size` bytes.
    pub fn store(&mut self, pointer: &Facts, value: &Facts, size: u64, state: &mut State) {
        let is_certain = pointer.targets().count() == 1;
        for target in pointer.targets() {
            let Variable::Slot(slot) = target.variable else { continue };
            self.lowest_slot = self.lowest_slot.min(slot);
            let cause = pointer.cause().or(self.cause_of_partial_store(slot, state));
            let Some((_, contents)) = state.variables.get_mut(slot) else { continue };
            self.steps += contents.len();
            let bytes = match target.position {
                Position::At(offset) => {
                    let bytes = offset..offset.saturating_add(size);
                    if is_certain {
                        contents.clear(bytes.clone());
                    }
                    contents.include(offset, value);
                    bytes
                }
                Position::Within(ref bytes) => {
                    contents.include(bytes.start, &value.spread(bytes.end - bytes.start));
                    bytes.clone()
                }
            };
            if let Some(cause) = cause {
                contents.add(bytes, Fact::Differs(cause));
            }
        }
    }

    /// What a part of the group stores differs once the parts meet again, if the variable lasts that long.
    fn cause_of_partial_store(&self, slot: usize, state: &State) -> Option<Cause> {
        let split = state.split?;
        (slot < self.labels[split.until].height).then_some(split.cause)
    }

    fn initial_contents(&self, id: GlobalId) -> Facts {
        self.subject.module.globals[id].initializer.map(|constant| self.constant(constant)).unwrap_or_default()
    }

    fn pointer_to(&self, variable: Variable, offset: u64) -> Facts {
        let target = Target { variable, position: Position::At(offset) };
        Facts::of(0..self.subject.module.size_of(Type::GENERIC), Fact::PointsTo(target))
    }
}
