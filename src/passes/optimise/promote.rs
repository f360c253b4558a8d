//! One round of the optimiser: rebuilds a function with its variables in SSA form and its phis exact.
//!
//! The builder folds and numbers the values. This walk drops the branches that cannot be taken, dissolves
//! constructs that have one way out, and turns small branches into selections.

use smallvec::SmallVec;

use super::facts::Facts;
use super::variables::{SlotId, Variables};
use crate::diagnostic::Error;
use crate::index::Table;
use crate::ir::{Function, Module, Op, RegionId, Switch, Type, UnaryOperator, ValueId, Values};
use crate::passes::builder::{Piece, Rewrite, Rewriter};

/// Both arms of an `If` are computed and selected from if neither has more instructions than this.
const MAX_SPECULATED: usize = 3;

/// Returns the new function, and whether another round would find more.
pub fn promote<'m>(
    module: &'m Module,
    function: &'m Function,
    variables: Variables<'m>,
) -> Result<(Function, bool), Error> {
    let current = vec![None; variables.slots.len()].into();
    let last_reads = vec![None; variables.slots.len()].into();
    let (rewriter, facts, frames) = (Rewriter::new(module, function), Facts::default(), Vec::new());
    let mut promoter = Promoter { rewriter, variables, current, last_reads, facts, frames, found_more: false };
    promoter.body();
    Ok((promoter.rewriter.builder.into_function()?, promoter.found_more))
}

struct Promoter<'m> {
    rewriter: Rewriter<'m>,
    variables: Variables<'m>,
    /// What each slot holds here; `None` if nothing was written to it.
    current: Table<SlotId, Option<ValueId>>,
    /// For each slot, the id that the next instruction had when the slot was last read.
    last_reads: Table<SlotId, Option<ValueId>>,
    facts: Facts,
    frames: Vec<Frame>,
    found_more: bool,
}

/// A construct that is being rebuilt.
struct Frame {
    old: ValueId,
    label: ValueId,
    /// The slots from outside that it writes. Each `Values` below has one value for each.
    slots: Vec<SlotId>,
    on_entry: Values,
    exits: SmallVec<[Edge; 2]>,
    repeats: SmallVec<[Edge; 1]>,
}

struct Edge {
    source: Source,
    values: Values,
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    EndOf(RegionId),
    Jump(ValueId),
}

impl<'m> Rewrite<'m> for Promoter<'m> {
    fn rewriter(&mut self) -> &mut Rewriter<'m> {
        &mut self.rewriter
    }

    fn value(&mut self, old: ValueId) -> ValueId {
        let value = self.counterpart(old);
        self.facts.refine(&mut self.rewriter.builder, value)
    }

    fn instruction(&mut self, old: ValueId) -> Option<ValueId> {
        let function = self.rewriter.old;
        match *function.op(old) {
            Op::Local(_) | Op::Offset(..) | Op::Cast(_) if self.variables.is_promoted(old) => {}
            Op::Load { pointer, .. } if self.variables.is_promoted(pointer) => {
                return Some(self.read(pointer, function.type_of(old)));
            }
            Op::Store { pointer, value, .. } if self.variables.is_promoted(pointer) => self.write(pointer, value),
            Op::Phi => return Some(self.read(old, function.type_of(old))),
            Op::Assign { phi, value } => self.write(phi, value),
            Op::Block(body) => self.block(old, body),
            Op::If { condition, then, otherwise } => self.conditional(old, condition, [then, otherwise]),
            Op::Switch(ref switch) => self.switch(old, switch),
            Op::Loop(body) => self.repetition(old, body),
            Op::Break { target, .. } => self.jump(target, false),
            Op::Continue(target) => self.jump(target, true),
            _ => return Some(self.copy(old)),
        }
        None
    }
}

impl Promoter<'_> {
    fn slot_value(&mut self, slot: SlotId) -> ValueId {
        self.current[slot].unwrap_or_else(|| self.rewriter.builder.undefined(self.variables.slots[slot].ty))
    }

    fn piece(&mut self, slot: SlotId) -> Piece {
        self.last_reads[slot] = Some(self.rewriter.builder.function.instructions.next_id());
        Piece { offset: self.variables.slots[slot].offset, value: self.slot_value(slot) }
    }

    fn read(&mut self, place: ValueId, ty: Type) -> ValueId {
        let (offset, slots) = self.variables.touched(place, ty);
        let pieces: SmallVec<[Piece; 4]> = slots.map(|slot| self.piece(slot)).collect();
        match pieces[..] {
            [piece] if piece.offset == offset && self.builder().type_of(piece.value) == ty => piece.value,
            _ => self.builder().read(&pieces, offset, ty),
        }
    }

    fn write(&mut self, place: ValueId, old_value: ValueId) {
        let value = self.value(old_value);
        let ty = self.builder().type_of(value);
        let (offset, slots) = self.variables.touched(place, ty);
        for slot in slots {
            let is_exact = self.variables.slots[slot].offset == offset && self.variables.slots[slot].ty == ty;
            self.current[slot] = Some(if is_exact {
                value
            } else {
                let old = self.piece(slot);
                self.builder().overwrite(old, Piece { offset, value })
            });
        }
    }

    /// Starts the frame of a construct, and returns its label.
    fn enter(&mut self, old: ValueId) -> ValueId {
        let slots = self.variables.take_written(self.rewriter.old.op(old));
        let on_entry = slots.iter().map(|&slot| self.slot_value(slot)).collect();
        let label = self.builder().label();
        self.frames.push(Frame { old, label, slots, on_entry, exits: SmallVec::new(), repeats: SmallVec::new() });
        label
    }

    fn leave(&mut self) -> Frame {
        self.frames.pop().expect("a construct was entered")
    }

    /// Records what the slots hold on an edge that leaves or repeats the construct at `depth`.
    fn add_edge(&mut self, depth: usize, source: Source, repeats: bool) {
        let values = (0..self.frames[depth].slots.len()).map(|index| self.slot_value(self.frames[depth].slots[index]));
        let edge = Edge { source, values: values.collect() };
        let frame = &mut self.frames[depth];
        if repeats { frame.repeats.push(edge) } else { frame.exits.push(edge) }
    }

    fn jump(&mut self, old_target: ValueId, repeats: bool) {
        let depth =
            self.frames.iter().rposition(|frame| frame.old == old_target).expect("the target is around the jump");
        let target = self.frames[depth].label;
        let op = if repeats { Op::Continue(target) } else { Op::Break { target, value: None } };
        let jump = self.builder().append(op, Type::Void);
        self.add_edge(depth, Source::Jump(jump), repeats);
    }

    /// Rebuilds one region of the innermost construct, starting from the state on entry. `known` is a condition with
    /// the value that it has there.
    fn arm(&mut self, old: RegionId, known: Option<(ValueId, bool)>) -> RegionId {
        let depth = self.frames.len() - 1;
        for (&slot, &value) in self.frames[depth].slots.iter().zip(&self.frames[depth].on_entry) {
            self.current[slot] = Some(value);
        }
        let region = self.nested(|this| {
            if let Some((condition, holds)) = known {
                this.facts.assume(&this.rewriter.builder, condition, holds);
            }
            this.region(old);
        });
        if !self.builder().function.is_terminated(region) {
            self.add_edge(depth, Source::EndOf(region), false);
        }
        region
    }

    fn region_of(&self, edge: &Edge) -> RegionId {
        match edge.source {
            Source::EndOf(region) => region,
            Source::Jump(jump) => self.rewriter.builder.home(jump).expect("a jump is listed"),
        }
    }

    fn block(&mut self, old: ValueId, old_body: RegionId) {
        self.enter(old);
        let body = self.arm(old_body, None);
        let frame = self.leave();
        self.merge_or_dissolve(&frame, body);
    }

    /// Emits `body` as a `Block`, or without one if its only exit is at its end.
    fn merge_or_dissolve(&mut self, frame: &Frame, body: RegionId) {
        match &frame.exits[..] {
            [] => self.builder().splice(body),
            [exit] if self.region_of(exit) == body => {
                if let Source::Jump(_) = exit.source {
                    self.builder().function.regions[body].pop();
                }
                self.continue_from(frame, exit, body);
            }
            _ => self.merge(frame, Op::Block(body)),
        }
    }

    /// Moves the region that holds a construct's only exit out of it.
    fn continue_from(&mut self, frame: &Frame, exit: &Edge, region: RegionId) {
        self.builder().splice(region);
        for (&slot, &value) in frame.slots.iter().zip(&exit.values) {
            self.current[slot] = Some(self.skip_copies(value));
        }
    }

    fn conditional(&mut self, old: ValueId, old_condition: ValueId, mut old_arms: [RegionId; 2]) {
        let mut condition = self.value(old_condition);
        if let Op::Unary(UnaryOperator::Not, inverse) = *self.builder().op(condition) {
            condition = inverse;
            old_arms.reverse();
        }
        if let Some(bits) = self.builder().as_bits(condition) {
            return self.region(old_arms[usize::from(bits == 0)]);
        }
        let label = self.enter(old);
        let arms = [0, 1].map(|arm| self.arm(old_arms[arm], Some((condition, arm == 0))));
        let frame = self.leave();
        if frame.exits.len() == 2 {
            if !self.try_selections(&frame, condition, arms) {
                self.merge(&frame, Op::If { condition, then: arms[0], otherwise: arms[1] });
            }
            return;
        }
        // An arm that leaves some other way stays as a guard, and the other follows the `If`.
        let builder = &self.rewriter.builder;
        let is_impossible =
            |arm| matches!(builder.function.regions[arm][..], [only] if *builder.op(only) == Op::Unreachable);
        let weight =
            |arm| (!builder.function.is_terminated(arm), !is_impossible(arm), builder.function.regions[arm].len());
        let guard = usize::from(weight(arms[1]) < weight(arms[0]));
        if !is_impossible(arms[guard]) {
            let mut kept = [self.nested(|_| {}); 2];
            kept[guard] = arms[guard];
            self.builder().place_construct(label, Op::If { condition, then: kept[0], otherwise: kept[1] });
        }
        self.facts.assume(&self.rewriter.builder, condition, guard == 1);
        match frame.exits.first() {
            Some(exit) => self.continue_from(&frame, exit, arms[1 - guard]),
            None => self.builder().splice(arms[1 - guard]),
        }
    }

    /// Replaces an `If` by selections if its arms are cheap and harmless.
    fn try_selections(&mut self, frame: &Frame, condition: ValueId, arms: [RegionId; 2]) -> bool {
        let function = &self.rewriter.builder.function;
        let is_cheap = |arm: RegionId| {
            let values = &function.regions[arm];
            let is_harmless = |&value: &ValueId| function.type_of(value).is_native() && function.is_speculatable(value);
            values.len() <= MAX_SPECULATED && values.iter().all(is_harmless)
        };
        let pairs = || frame.exits[0].values.iter().copied().zip(frame.exits[1].values.iter().copied());
        if !arms.into_iter().all(is_cheap) || !pairs().all(|(a, b)| a == b || function.type_of(a).is_native()) {
            return false;
        }
        arms.into_iter().for_each(|arm| self.builder().splice(arm));
        for (&slot, (if_true, if_false)) in frame.slots.iter().zip(pairs()) {
            self.current[slot] = Some(self.builder().select(condition, if_true, if_false));
        }
        true
    }

    fn switch(&mut self, old: ValueId, switch: &Switch) {
        let selector = self.value(switch.selector);
        if let Some(bits) = self.builder().as_bits(selector) {
            let case = switch.cases.iter().find(|case| case.values.contains(&(bits as u32)));
            return self.block(old, case.map_or(switch.default, |case| case.body));
        }
        self.enter(old);
        let mut op = Op::Switch(Box::new(Switch { selector, ..switch.clone() }));
        op.map_regions(|region| self.arm(region, None));
        let frame = self.leave();
        self.merge(&frame, op);
    }

    /// Opens the loop with a phi for each slot that it writes. One that no iteration changes becomes a `Copy`.
    fn repetition(&mut self, old: ValueId, old_body: RegionId) {
        self.enter(old);
        self.builder().forget_loads();
        let depth = self.frames.len() - 1;
        let mut phis = Values::new();
        let body = self.nested(|this| {
            for &slot in &this.frames[depth].slots {
                let phi = this.rewriter.builder.append(Op::Phi, this.variables.slots[slot].ty);
                this.current[slot] = Some(phi);
                phis.push(phi);
            }
            this.region(old_body);
        });
        if !self.builder().function.is_terminated(body) {
            self.add_edge(depth, Source::EndOf(body), true);
        }
        let frame = self.leave();
        for (index, (&phi, &initial)) in phis.iter().zip(&frame.on_entry).enumerate() {
            if frame.repeats.iter().all(|edge| [phi, initial].contains(&self.skip_copies(edge.values[index]))) {
                self.builder().function.instructions[phi].op = Op::Copy(initial);
                // The loop has used a pointer without knowing where it leads. One that only its exits write gets a phi
                // in every round, and must not ask for another.
                let was_read = self.last_reads[frame.slots[index]] > Some(phi);
                self.found_more |= was_read && matches!(self.builder().type_of(phi), Type::Pointer(..));
            } else {
                self.builder().append(Op::Assign { phi, value: initial }, Type::Void);
                self.assign_on(&frame.repeats, index, phi);
            }
        }
        if frame.repeats.is_empty() {
            self.found_more = true;
            self.merge_or_dissolve(&frame, body);
        } else {
            self.merge(&frame, Op::Loop(body));
        }
    }

    /// Sees through the phis of loops that turned out not to change them.
    fn skip_copies(&self, mut value: ValueId) -> ValueId {
        while let Op::Copy(original) = *self.rewriter.builder.op(value) {
            value = original;
        }
        value
    }

    fn assign_on(&mut self, edges: &[Edge], index: usize, phi: ValueId) {
        for edge in edges {
            let region = self.region_of(edge);
            self.builder().assign_in(region, phi, edge.values[index]);
        }
    }

    /// Emits a construct, and a phi for each slot that its exits disagree on.
    fn merge(&mut self, frame: &Frame, construct: Op) {
        self.builder().place_construct(frame.label, construct);
        if frame.exits.is_empty() {
            self.builder().append(Op::Unreachable, Type::Void);
            return;
        }
        for (index, &slot) in frame.slots.iter().enumerate() {
            let builder = &self.rewriter.builder;
            let values = frame.exits.iter().map(|exit| self.skip_copies(exit.values[index]));
            let mut defined = values.filter(|&value| *builder.op(value) != Op::Undefined);
            let is_in_scope = |value| value < frame.label || builder.home(value).is_none();
            self.current[slot] = match defined.next() {
                None => None,
                Some(first) if is_in_scope(first) && defined.all(|value| value == first) => Some(first),
                Some(_) => {
                    let phi = self.rewriter.builder.append(Op::Phi, self.variables.slots[slot].ty);
                    self.assign_on(&frame.exits, index, phi);
                    Some(phi)
                }
            };
        }
    }
}
