//! Finds the variables that can live in registers, and which of them each construct writes.

use std::ops::Range;

use crate::index::{Id, Table, define_id};
use crate::ir::{Function, Module, Op, RegionId, Type, ValueId};

/// A variable with more leaves than this is never split.
pub const MAX_SLOTS: u64 = 128;
/// A variable with no more leaves than this is split even if it is only ever copied whole.
const EAGER_SLOTS: u64 = 8;

define_id! {
    /// One register of a variable.
    pub struct SlotId;
}

define_id! {
    struct VariableId;
}

#[derive(Clone, Copy)]
pub struct Slot {
    pub offset: i64,
    pub ty: Type,
    /// How many constructs lie around the variable's scope.
    depth: u32,
}

/// A `Local` or a `Phi`.
struct Variable {
    ty: Type,
    depth: u32,
    is_phi: bool,
    escapes: bool,
    has_partial_access: bool,
    slots: Range<usize>,
}

#[derive(Clone, Copy)]
struct Place {
    variable: VariableId,
    offset: i64,
}

pub struct Variables<'m> {
    module: &'m Module,
    function: &'m Function,
    /// Where each phi is, and where each pointer with a constant offset into a local points.
    places: Table<ValueId, Option<Place>>,
    variables: Table<VariableId, Variable>,
    pub slots: Table<SlotId, Slot>,
    /// By the first region of each construct, the slots from outside that it writes.
    written: Table<RegionId, Vec<SlotId>>,
}

impl<'m> Variables<'m> {
    /// Splits each phi into slots, and each local whose address is only accessed at constant offsets.
    pub fn find(module: &'m Module, function: &'m Function, body: RegionId) -> Self {
        let mut this = Self {
            module,
            function,
            places: vec![None; function.instructions.len()].into(),
            variables: Table::default(),
            slots: Table::default(),
            written: vec![Vec::new(); function.regions.len()].into(),
        };
        this.scan(body, 0);
        this.variables.ids().for_each(|variable| this.split(variable));
        let mut last_writes = vec![0; this.slots.len()].into();
        this.note_writes(body, &mut Vec::new(), &mut last_writes, &mut 0);
        this
    }

    /// Whether a round of the optimiser would take any local out of memory.
    pub fn promotes_a_local(&self) -> bool {
        self.variables.iter().any(|(_, variable)| !variable.is_phi && !variable.escapes)
    }

    /// Whether this is a pointer into a variable that lives in registers.
    pub fn is_promoted(&self, pointer: ValueId) -> bool {
        self.pointee(pointer).is_some_and(|place| !self.variables[place.variable].escapes)
    }

    /// The offset of a promoted pointer or a phi, and the slots that an access of type `ty` there touches.
    pub fn touched(&self, place: ValueId, ty: Type) -> (i64, impl Iterator<Item = SlotId> + use<>) {
        let Place { variable, offset } = self.places[place].expect("the place is promoted");
        let all = self.variables[variable].slots.clone();
        let slots = &self.slots.as_slice()[all.clone()];
        let (first, end) = match slots {
            [only] if only.offset == offset && only.ty == ty => (0, 1),
            _ => (
                slots.partition_point(|slot| slot.offset + self.module.size_of(slot.ty) as i64 <= offset),
                slots.partition_point(|slot| slot.offset < offset + self.module.size_of(ty) as i64),
            ),
        };
        (offset, (all.start + first..all.start + end).map(SlotId::from_index))
    }

    /// Hands over the slots from outside that a construct writes.
    pub fn take_written(&mut self, construct: &Op) -> Vec<SlotId> {
        std::mem::take(&mut self.written[construct.regions()[0]])
    }

    fn pointee(&self, pointer: ValueId) -> Option<Place> {
        self.places[pointer].filter(|place| !self.variables[place.variable].is_phi)
    }

    fn declare(&mut self, value: ValueId, ty: Type, depth: u32, is_phi: bool) {
        if let Some(place) = self.places[value] {
            let variable = &mut self.variables[place.variable];
            variable.depth = variable.depth.min(depth);
        } else {
            let variable = Variable { ty, depth, is_phi, escapes: false, has_partial_access: false, slots: 0..0 };
            self.places[value] = Some(Place { variable: self.variables.push(variable), offset: 0 });
        }
    }

    fn scan(&mut self, region: RegionId, depth: u32) {
        let function = self.function;
        for &value in &function.regions[region] {
            match *function.op(value) {
                Op::Local(ref local) => {
                    self.declare(value, local.ty, depth, false);
                    self.access(value, local.ty, local.is_watched);
                }
                Op::Phi => self.declare(value, function.type_of(value), depth, true),
                Op::Assign { phi, value } => {
                    self.declare(phi, function.type_of(phi), depth, true);
                    self.escape(value);
                }
                Op::Cast(base) => self.places[value] = self.pointee(base),
                Op::Offset(base, bytes) => {
                    let moved = |place: Place| Place { offset: place.offset.wrapping_add(bytes), ..place };
                    self.places[value] = self.pointee(base).map(moved);
                }
                Op::Load { pointer, is_volatile, .. } => self.access(pointer, function.type_of(value), is_volatile),
                Op::Store { pointer, value, is_volatile, .. } => {
                    self.access(pointer, function.type_of(value), is_volatile);
                    self.escape(value);
                }
                ref op => {
                    op.for_each_operand(|operand| self.escape(operand));
                    op.for_each_region(|inner| self.scan(inner, depth + 1));
                }
            }
        }
    }

    fn escape(&mut self, value: ValueId) {
        if let Some(place) = self.pointee(value) {
            self.variables[place.variable].escapes = true;
        }
    }

    fn access(&mut self, pointer: ValueId, ty: Type, is_volatile: bool) {
        let Some(place) = self.pointee(pointer) else { return };
        let variable = &mut self.variables[place.variable];
        if is_volatile {
            // Nothing can watch an invocation's own memory, and some pointers and handles exist only in registers.
            let layout = self.module.layout(variable.ty);
            variable.escapes |= !layout.has_pointer && !layout.has_handle;
        }
        if place.offset != 0 || ty != variable.ty {
            variable.has_partial_access = true;
            variable.escapes |=
                self.module.layout(variable.ty).leaves > MAX_SLOTS || i32::try_from(place.offset).is_err();
        }
    }

    fn split(&mut self, id: VariableId) {
        let Variable { ty, depth, escapes, has_partial_access, .. } = self.variables[id];
        if escapes {
            return;
        }
        let layout = self.module.layout(ty);
        let limit = if has_partial_access || layout.has_pointer { MAX_SLOTS } else { EAGER_SLOTS };
        let first = self.slots.len();
        let whole = Slot { offset: 0, ty, depth };
        if layout.leaves <= limit {
            self.push_leaves(whole);
            self.slots.as_mut_slice()[first..].sort_by_key(|slot| slot.offset);
        } else {
            self.slots.push(whole);
        }
        self.variables[id].slots = first..self.slots.len();
    }

    fn push_leaves(&mut self, slot: Slot) {
        let shape = self.module.shape(slot.ty);
        if slot.ty.is_native() || shape.count() == 0 {
            self.slots.push(slot);
            return;
        }
        for (ty, offset) in (0..shape.count()).map(|index| shape.part(index)) {
            self.push_leaves(Slot { offset: slot.offset + offset as i64, ty, ..slot });
        }
    }

    /// `around` has the first region and the start time of each enclosing construct. A construct that
    /// started before a slot's last write already lists the slot, and so do those around it.
    fn note_writes(
        &mut self,
        region: RegionId,
        around: &mut Vec<(RegionId, u32)>,
        last_writes: &mut Table<SlotId, u32>,
        time: &mut u32,
    ) {
        let function = self.function;
        for &value in &function.regions[region] {
            let (place, value) = match *function.op(value) {
                Op::Store { pointer, value, .. } if self.is_promoted(pointer) => (pointer, value),
                Op::Assign { phi, value } => (phi, value),
                ref op if op.is_construct() => {
                    *time += 1;
                    around.push((op.regions()[0], *time));
                    op.for_each_region(|inner| self.note_writes(inner, around, last_writes, time));
                    around.pop();
                    continue;
                }
                _ => continue,
            };
            for slot in self.touched(place, function.type_of(value)).1 {
                let constructs = around.iter().skip(self.slots[slot].depth as usize).rev();
                for &(construct, _) in constructs.take_while(|&&(_, start)| start > last_writes[slot]) {
                    self.written[construct].push(slot);
                }
                last_writes[slot] = *time;
            }
        }
    }
}
