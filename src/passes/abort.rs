//! Ends an invocation from any depth of calls: a flag is set, and every caller returns when it sees it.

use super::globals::define_global;
use super::summary::Summaries;
use crate::ir::{ConstantKind, Function, FunctionId, GlobalId, Module, Op, Space, Type, ValueId};
use crate::source::Span;

/// Removes every `Abort`, and returns the flag if there was one. `order` has callees first.
pub fn lower_aborts(module: &mut Module, order: &[FunctionId], summaries: &mut Summaries) -> Option<GlobalId> {
    let mut flag = None;
    for &id in order {
        if !summaries[id].has_abort && !summaries[id].calls.iter().any(|call| summaries[call.callee].has_abort) {
            continue;
        }
        let flag = *flag.get_or_insert_with(|| {
            define_global(module, "aborted", Type::BOOL, Some(ConstantKind::Bits(0u8.into())), Span::default())
        });
        let is_boundary = module.abort_boundaries.contains(&id);
        let is_entry_point = module.entry_points.iter().any(|entry| entry.function == id);
        let function = &mut module.functions[id];
        for region in function.regions.ids() {
            let mut values = Vec::new();
            for value in std::mem::take(&mut function.regions[region]) {
                match *function.op(value) {
                    Op::Abort if is_entry_point => values.push(leave(function, value)),
                    Op::Abort => values.extend([set_flag(function, flag, value), leave(function, value)]),
                    Op::Call(callee, _) if summaries[callee].has_abort => {
                        values.push(value);
                        values.extend(leave_if_set(function, flag, value));
                    }
                    _ => values.push(value),
                }
            }
            function.regions[region] = values;
        }
        (summaries[id].has_abort, summaries[id].has_pointers) = (!is_boundary, true);
    }
    flag
}

fn leave(function: &mut Function, at: ValueId) -> ValueId {
    let span = function.instructions[at].span;
    let result = (function.result != Type::Void).then(|| function.create(Op::Undefined, function.result, span));
    function.create(Op::Return(result), Type::Void, span)
}

fn set_flag(function: &mut Function, flag: GlobalId, at: ValueId) -> ValueId {
    let span = function.instructions[at].span;
    let pointer = function.create(Op::Global(flag), Type::Pointer(Space::Private, None), span);
    let value = function.create(Op::Bits(1), Type::BOOL, span);
    function.create(Op::store(pointer, value), Type::Void, span)
}

fn leave_if_set(function: &mut Function, flag: GlobalId, at: ValueId) -> [ValueId; 2] {
    let span = function.instructions[at].span;
    let pointer = function.create(Op::Global(flag), Type::Pointer(Space::Private, None), span);
    let condition = function.create(Op::load(pointer), Type::BOOL, span);
    let [then, otherwise] = [vec![leave(function, at)], Vec::new()].map(|arm| function.regions.push(arm));
    [condition, function.create(Op::If { condition, then, otherwise }, Type::Void, span)]
}
