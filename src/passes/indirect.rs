//! Turns each call through a pointer into a switch over the functions that the pointer may lead to.

use super::Options;
use super::pointers::{Flows, Site, function_address};
use crate::ir::{Case, Function, FunctionId, Module, Op, RegionId, Switch, Type, ValueId, Values};

/// `functions` include all that have pointers. Returns those that changed, whose phis are no longer exact.
pub fn resolve_calls(module: &mut Module, functions: &[FunctionId], options: &Options) -> Vec<FunctionId> {
    module.has_indirect_calls = false;
    let is_indirect = |id: FunctionId, value: &ValueId| matches!(module.functions[id].op(*value), Op::CallIndirect(..));
    let calls_in = |&id: &FunctionId| {
        module.functions[id]
            .instructions
            .ids()
            .filter(move |value| is_indirect(id, value))
            .map(move |value| (id, value))
    };
    let calls: Vec<_> = functions.iter().flat_map(calls_in).collect();
    if calls.is_empty() {
        return Vec::new();
    }
    let flows = Flows::find(module, functions, options);
    let callees = |&(id, call): &(FunctionId, ValueId)| {
        let callees = flows.callees(module, Site::of(module, id), call, options);
        callees.into_iter().map(|callee| (callee, module.functions[callee].result)).collect::<Vec<_>>()
    };
    let callees: Vec<_> = calls.iter().map(callees).collect();
    let (usize, mut changed) = (module.usize(), Vec::new());
    for ((id, call), callees) in calls.into_iter().zip(callees) {
        replace_call(&mut module.functions[id], call, &callees, usize);
        changed.push(id);
    }
    changed.dedup();
    changed
}

/// The call's id goes to the phi of its result. Each callee comes with the type of its own.
fn replace_call(function: &mut Function, call: ValueId, callees: &[(FunctionId, Type)], usize: Type) {
    let Op::CallIndirect(pointer, arguments) = function.op(call).clone() else { return };
    let (ty, span) = (function.type_of(call), function.instructions[call].span);
    let mut arms: Vec<_> = callees.iter().map(|&callee| arm(function, call, callee, &arguments)).collect();
    // A pointer that leads to no function is null or undefined.
    let default = arms.pop().unwrap_or_else(|| {
        let abort = function.create(Op::Abort, Type::Void, span);
        function.regions.push(vec![abort])
    });
    let mut values = Vec::new();
    let construct = if arms.is_empty() {
        Op::Block(default)
    } else {
        let address = function.create(Op::Bitcast(pointer), usize, span);
        let selector = function.create(Op::Convert(address), Type::U32, span);
        values.extend([address, selector]);
        let case = |(&(callee, _), body)| Case { values: [function_address(callee)].into_iter().collect(), body };
        Op::Switch(Box::new(Switch { selector, cases: callees.iter().zip(arms).map(case).collect(), default }))
    };
    if ty == Type::Void {
        function.instructions[call].op = construct;
    } else {
        values.push(function.create(construct, Type::Void, span));
        function.instructions[call].op = Op::Phi;
    }
    for region in function.regions.as_mut_slice() {
        if let Some(position) = region.iter().position(|&value| value == call) {
            region.splice(position..position, values);
            return;
        }
    }
}

fn arm(function: &mut Function, call: ValueId, (callee, result): (FunctionId, Type), arguments: &Values) -> RegionId {
    let span = function.instructions[call].span;
    let value = function.create(Op::Call(callee, arguments.clone()), result, span);
    let assign = (result != Type::Void).then(|| function.create(Op::Assign { phi: call, value }, Type::Void, span));
    function.regions.push([value].into_iter().chain(assign).collect())
}
