//! Copies one function into the states of its machine.
//!
//! A call that comes back, or a pause, ends a state, and each construct around one becomes jumps between states. All other
//! constructs keep their structure. A value that is used in another state than its own goes through a slot.

use rustc_hash::FxHashMap;

use super::calls::Calls;
use super::machine::{Machine, Slot, StateId};
use crate::ir::{Function, FunctionId, Instruction, Op, RegionId, Type, ValueId, Values};

/// What a construct has become.
#[derive(Clone, Copy)]
enum Label {
    Kept(ValueId),
    /// The states at its top and after it.
    Dissolved {
        head: Option<StateId>,
        exit: StateId,
    },
}

/// Starts in the machine's current state.
pub fn copy_function(machine: &mut Machine, id: FunctionId, old: &Function, calls: &Calls) {
    let (values, labels, slots, phis) = Default::default();
    let mut copier = Copier { old, id, calls, values, labels, slots, phis, saved: Vec::new() };
    copier.region(machine, old.body.expect("a function that calls has a body"));
    if !machine.is_terminated() {
        if old.result == Type::Void { machine.leave(None) } else { machine.perform(Op::Unreachable) }
    }
    copier.save_values(machine);
}

/// The copy of an instruction.
#[derive(Clone, Copy)]
struct Copied {
    value: ValueId,
    state: StateId,
    region: RegionId,
}

struct Copier<'f> {
    old: &'f Function,
    id: FunctionId,
    calls: &'f Calls,
    values: FxHashMap<ValueId, Copied>,
    labels: FxHashMap<ValueId, Label>,
    /// For the locals, and for the values that other states use.
    slots: FxHashMap<ValueId, Slot>,
    saved: Vec<(Copied, Slot)>,
    /// Each new phi, with its state for as long as only one mentions it.
    phis: FxHashMap<ValueId, (ValueId, Option<StateId>)>,
}

impl Copier<'_> {
    /// May leave the machine in another state.
    fn region(&mut self, machine: &mut Machine, region: RegionId) {
        for &old in &self.old.regions[region] {
            machine.span = self.old.instructions[old].span;
            if let Some(value) = self.instruction(machine, old) {
                self.values.insert(old, Copied { value, state: machine.state, region: machine.region });
            }
            if machine.is_terminated() {
                break;
            }
        }
    }

    fn instruction(&mut self, machine: &mut Machine, old: ValueId) -> Option<ValueId> {
        let is_returning = self.calls.returning.contains(&old);
        match *self.old.op(old) {
            Op::Call(callee, ref arguments) if is_returning || self.calls.tail.contains(&old) => {
                let arguments: Values = arguments.iter().map(|&argument| self.value(machine, argument)).collect();
                if is_returning {
                    return machine.call(callee, &arguments, self.old.type_of(old));
                }
                machine.tail_call(callee, &arguments);
            }
            Op::Intrinsic(..) if is_returning => machine.pause(),
            Op::Local(ref local) => _ = self.slots.insert(old, machine.slot(&local.name, local.ty, local.alignment)),
            Op::Return(result) => {
                let result = result.map(|result| self.value(machine, result));
                machine.leave(result);
            }
            Op::Break { target, .. } => match self.labels[&target] {
                Label::Kept(target) => machine.perform(Op::Break { target, value: None }),
                Label::Dissolved { exit, .. } => machine.jump(exit),
            },
            Op::Continue(target) => match self.labels[&target] {
                Label::Kept(target) => machine.perform(Op::Continue(target)),
                Label::Dissolved { head, .. } => machine.jump(head.expect("only a loop is continued")),
            },
            Op::Phi => {
                let phi = self.phi(machine, old);
                machine.function.regions[machine.region].push(phi);
                return Some(phi);
            }
            Op::Assign { phi, value } => {
                let (phi, value) = (self.phi(machine, phi), self.value(machine, value));
                machine.perform(Op::Assign { phi, value });
            }
            ref op if op.is_construct() && is_returning => self.dissolve(machine, old),
            ref op if op.is_construct() => {
                let label = machine.function.create(Op::Unreachable, Type::Void, machine.span);
                self.labels.insert(old, Label::Kept(label));
                machine.function.instructions[label].op = self.with_arms(machine, old, None);
                machine.function.regions[machine.region].push(label);
            }
            _ => return Some(self.copy(machine, old)),
        }
        None
    }

    fn dissolve(&mut self, machine: &mut Machine, old: ValueId) {
        let exit = machine.new_state();
        let head = matches!(self.old.op(old), Op::Loop(_)).then(|| machine.new_state());
        self.labels.insert(old, Label::Dissolved { head, exit });
        if let Op::Block(body) | Op::Loop(body) = *self.old.op(old) {
            if let Some(head) = head {
                machine.jump(head);
                machine.enter(head);
            }
            self.region(machine, body);
            machine.jump(head.unwrap_or(exit));
        } else {
            let choice = self.with_arms(machine, old, Some(exit));
            machine.perform(choice);
            machine.perform(Op::Unreachable);
        }
        machine.enter(exit);
    }

    /// A construct with copies of its regions, each of which ends by going to `exit` if there is one.
    fn with_arms(&mut self, machine: &mut Machine, old: ValueId, exit: Option<StateId>) -> Op {
        let mut op = self.old.op(old).clone();
        op.map_operands(|operand| self.value(machine, operand));
        op.map_regions(|region| {
            machine.nested(|machine| {
                self.region(machine, region);
                exit.into_iter().for_each(|exit| machine.jump(exit));
            })
        });
        op
    }

    fn copy(&mut self, machine: &mut Machine, old: ValueId) -> ValueId {
        let mut op = self.old.op(old).clone();
        op.map_operands(|operand| self.value(machine, operand));
        let value = machine.function.instructions.push(Instruction { op, ..self.old.instructions[old] });
        if !self.old.op(old).is_leaf() && !self.old.is_constant(old) {
            machine.function.regions[machine.region].push(value);
        }
        value
    }

    /// A phi that several states mention lives across the machine's loop, so it is first assigned ahead of that.
    fn phi(&mut self, machine: &mut Machine, old: ValueId) -> ValueId {
        let ty = self.old.type_of(old);
        let declare = || (machine.function.create(Op::Phi, ty, machine.span), Some(machine.state));
        let (phi, only_state) = self.phis.entry(old).or_insert_with(declare);
        if only_state.take_if(|state| *state != machine.state).is_some() {
            let value = machine.function.create(Op::Undefined, ty, machine.span);
            machine.declare(Op::Assign { phi: *phi, value }, Type::Void);
        }
        *phi
    }

    /// An old value, in the current state.
    fn value(&mut self, machine: &mut Machine, old: ValueId) -> ValueId {
        let ty = self.old.type_of(old);
        match (self.old.op(old), self.values.get(&old)) {
            (&Op::Parameter(index), _) => machine.parameter(self.id, index),
            (Op::Local(_), _) => machine.address(self.slots[&old]),
            (_, Some(copied)) if copied.state == machine.state => copied.value,
            // Computing an address again keeps it traceable, and a handle cannot be stored.
            (Op::Offset(..) | Op::Index { .. } | Op::Cast(_), _) | (_, None) => self.copy(machine, old),
            (Op::Load { .. } | Op::Intrinsic(..), _) if machine.is_handle(ty) => self.copy(machine, old),
            (_, Some(&copied)) => {
                let slot = *self.slots.entry(old).or_insert_with(|| {
                    let slot = machine.slot("", ty, 1);
                    self.saved.push((copied, slot));
                    slot
                });
                machine.load(slot)
            }
        }
    }

    /// Stores each value that has a slot, just after it is computed.
    fn save_values(self, machine: &mut Machine) {
        for (Copied { value, region, .. }, slot) in self.saved {
            let store = machine.nested(|machine| machine.store(slot, value));
            let store = std::mem::take(&mut machine.function.regions[store]);
            let values = &mut machine.function.regions[region];
            let position = 1 + values.iter().position(|&other| other == value).expect("a saved value is listed");
            values.splice(position..position, store);
        }
    }
}
