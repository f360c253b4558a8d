//! Turns each call through a pointer into a switch over the functions that the pointer may lead to.

use super::Options;
use super::pointers::{Flows, Site, function_address};
use super::scopes::Scope;
use crate::ir::{Case, Function, FunctionId, GlobalId, Module, Op, RegionId, Switch, Type, ValueId, Values};

struct IndirectCall {
    caller: FunctionId,
    value: ValueId,
    callees: Vec<(GlobalId, FunctionId)>,
}

/// One case of a switch.
#[derive(Clone, Copy)]
struct Callee {
    address: u32,
    function: FunctionId,
    result: Type,
}

/// `functions` include all that have pointers. Returns those that changed or are new, whose phis are no longer exact.
pub fn resolve_calls(module: &mut Module, functions: &[FunctionId], options: &Options) -> Vec<FunctionId> {
    let mut calls = Vec::new();
    for &caller in functions {
        let instructions = module.functions[caller].instructions.iter();
        let indirect = instructions.filter(|(_, instruction)| matches!(instruction.op, Op::CallIndirect(..)));
        calls.extend(indirect.map(|(value, _)| IndirectCall { caller, value, callees: Vec::new() }));
    }
    let mut changed: Vec<_> = calls.iter().map(|call| call.caller).collect();
    if !calls.is_empty() {
        let flows = Flows::find(module, functions, options);
        for call in &mut calls {
            call.callees = flows.callees(module, Site::of(module, call.caller), call.value, options);
        }
        let mut scopes = flows.scopes;
        let is_disputed = |call: &IndirectCall| call.callees.iter().any(|&(at, _)| scopes.dispute(call.caller, at));
        if calls.iter().any(is_disputed) {
            changed = scopes.separate(module, &changed).into_iter().map(|(_, version)| version).collect();
            scopes.0.iter().for_each(|scope| replace_calls(module, &calls, scope));
        } else {
            replace_calls(module, &calls, &Scope::default());
        }
    }
    module.has_indirect_calls = false;
    changed.dedup();
    changed
}

fn replace_calls(module: &mut Module, calls: &[IndirectCall], scope: &Scope) {
    let usize = module.usize();
    for call in calls {
        let Some(caller) = scope.version(call.caller) else { continue };
        let callee = |&(global, original): &(GlobalId, FunctionId)| {
            let function = scope.version(original)?;
            let callee =
                Callee { address: function_address(original), function, result: module.functions[function].result };
            scope.mentions(global).then_some(callee)
        };
        let callees: Vec<_> = call.callees.iter().filter_map(callee).collect();
        replace_call(&mut module.functions[caller], call.value, &callees, usize);
    }
}

/// The call's id goes to the phi of its result.
fn replace_call(function: &mut Function, call: ValueId, callees: &[Callee], usize: Type) {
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
        let case = |(callee, body): (&Callee, _)| Case { values: [callee.address].into_iter().collect(), body };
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

fn arm(function: &mut Function, call: ValueId, callee: Callee, arguments: &Values) -> RegionId {
    let span = function.instructions[call].span;
    let value = function.create(Op::Call(callee.function, arguments.clone()), callee.result, span);
    let assign =
        (callee.result != Type::Void).then(|| function.create(Op::Assign { phi: call, value }, Type::Void, span));
    function.regions.push([value].into_iter().chain(assign).collect())
}
