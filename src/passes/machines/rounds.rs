//! Lets an invocation fail without leaving the rest of its workgroup at a barrier.
//!
//! One that has failed cannot know which barrier the others reach next, and on a device they must all reach the same.
//! So the function becomes a machine that stops wherever it had a barrier, and only one barrier is left:
//!
//! ```text
//! stop = 0;  barrier
//! for round in 1.. {
//!     run states, up to a former barrier or the end
//!     if aborted { stop = round }
//!     barrier
//!     if stop == round or at the end { return }
//! }
//! ```
//!
//! The others thus end at their next barrier, and never use what the failed invocation did not write.

use rspirv::spirv::{MemorySemantics, Scope};

use super::calls::Calls;
use super::machine::{END, Machine};
use crate::gpu::Intrinsic;
use crate::ir::{AtomicOperator, AtomicOrder, BinaryOperator, Comparison, Function, FunctionId, GlobalId, Module};
use crate::ir::{Op, Space, Type, ValueId, Values};
use crate::passes::globals::define_global;
use crate::passes::pointers::place_spills;

/// The memory scope and the semantics of an instruction that waits for the workgroup.
fn barrier_at(function: &Function, value: ValueId) -> Option<[u32; 2]> {
    let Op::Intrinsic(Intrinsic::ControlBarrier, operands) = function.op(value) else { return None };
    let word = |index: usize| if let Op::Bits(bits) = *function.op(operands[index]) { Some(bits as u32) } else { None };
    (word(0)? == Scope::Workgroup as u32).then_some([word(1)?, word(2)?])
}

/// Whether the function itself waits for its workgroup.
pub fn has_barrier(function: &Function) -> bool {
    function.instructions.ids().any(|value| barrier_at(function, value).is_some())
}

/// No callee of the function has a barrier, and `aborted` is set if it fails. Its phis are not exact afterwards.
pub fn run_in_rounds(module: &mut Module, id: FunctionId, aborted: GlobalId) {
    place_spills(module, &[id]);
    let old = module.functions[id].clone();
    let barrier = covering_barrier(&old);
    let stop = define_global(module, "stop", Type::U32, None, old.span);
    module.globals[stop].space = Space::Workgroup;
    let calls = Calls::around(&old, |value| barrier_at(&old, value).is_some());

    let mut machine = Machine::pausing(module, id, &old, &calls);
    let round = machine.local("round", Type::U32, 4);
    let [zero, one, end] = [0, 1, END].map(|word| machine.constant(Type::U32, word.into()));
    machine.perform(Op::store(round, zero));
    atomic(&mut machine, stop, Some(zero));
    wait(&mut machine, barrier);
    let body = machine.nested(|machine| {
        machine.run_states();
        let last = machine.emit(Op::load(round), Type::U32);
        let this_round = machine.emit(Op::Binary(BinaryOperator::Add, last, one), Type::U32);
        machine.perform(Op::store(round, this_round));
        let flag = machine.function.create(Op::Global(aborted), Type::GENERIC, machine.span);
        let has_failed = machine.emit(Op::load(flag), Type::BOOL);
        machine.guard(has_failed, |machine| _ = atomic(machine, stop, Some(this_round)));
        wait(machine, barrier);
        let (stopped, next) = (atomic(machine, stop, None), machine.next_state());
        let [is_stopped, is_over] = [(stopped, this_round), (next, end)]
            .map(|(left, right)| machine.emit(Op::Compare(Comparison::Equal, left, right), Type::BOOL));
        let is_last = machine.emit(Op::Binary(BinaryOperator::Or, is_stopped, is_over), Type::BOOL);
        machine.guard(is_last, |machine| machine.perform(Op::Return(None)));
    });
    machine.perform(Op::Loop(body));
    machine.perform(Op::Unreachable);
    module.functions[id] = machine.function;
}

/// The operands of a barrier that orders all that any of the function's does, and workgroup memory.
fn covering_barrier(function: &Function) -> [u32; 2] {
    use MemorySemantics as Semantics;
    let one_way = Semantics::ACQUIRE | Semantics::RELEASE | Semantics::SEQUENTIALLY_CONSISTENT;
    let (mut scope, mut semantics) =
        (Scope::Workgroup as u32, Semantics::ACQUIRE_RELEASE | Semantics::WORKGROUP_MEMORY);
    for [own_scope, own] in function.instructions.ids().filter_map(|value| barrier_at(function, value)) {
        if let Some(Scope::CrossDevice | Scope::Device | Scope::QueueFamily) = Scope::from_u32(own_scope) {
            scope = own_scope;
        }
        semantics |= Semantics::from_bits_truncate(own) - one_way;
    }
    [scope, semantics.bits()]
}

fn wait(machine: &mut Machine, [scope, semantics]: [u32; 2]) {
    let operands = [Scope::Workgroup as u32, scope, semantics].map(|word| machine.constant(Type::U32, word.into()));
    machine.perform(Op::Intrinsic(Intrinsic::ControlBarrier, Values::from_slice(&operands)));
}

/// Stores a value, or without one loads.
fn atomic(machine: &mut Machine, variable: GlobalId, value: Option<ValueId>) -> ValueId {
    let pointer = machine.function.create(Op::Global(variable), Type::Pointer(Space::Workgroup, None), machine.span);
    let (operator, ty) =
        if value.is_some() { (AtomicOperator::Store, Type::Void) } else { (AtomicOperator::Load, Type::U32) };
    let operands = value.into_iter().collect();
    machine.emit(Op::Atomic { operator, order: AtomicOrder::Relaxed, is_volatile: false, pointer, operands }, ty)
}
