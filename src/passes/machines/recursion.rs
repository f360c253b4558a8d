//! Turns each cycle of calls into a loop with a stack of its own.
//!
//! The functions of a cycle become the states of one machine, which has an array for each value that a call must keep.
//! A call in tail position needs no stack, so a cycle with only those is a plain loop. No other function changes.

use super::calls::Calls;
use super::machine::Machine;
use crate::diagnostic::Error;
use crate::gpu::intrinsics::Convergence;
use crate::ir::{Function, FunctionId, Module, Op};
use crate::passes::pointers::place_spills;
use crate::passes::{CallGraph, Options};
use crate::source::Span;

/// Gives a machine to each function through which a cycle is entered. Returns those, whose phis are not exact.
/// `roots` are entered from outside the program.
pub fn lower_recursion(
    module: &mut Module,
    graph: &CallGraph,
    roots: &[FunctionId],
    explanations: &mut Vec<Error>,
    options: &Options,
) -> Result<Vec<FunctionId>, Error> {
    let cycles = graph.cycles();
    cycles.iter().try_for_each(|cycle| refuse_convergence(module, graph, cycle))?;
    let mut changed = Vec::new();
    for cycle in cycles {
        place_spills(module, &cycle);
        let take = |&id: &FunctionId| {
            let (calls, declaration) = (Calls::find(module, id, &cycle), module.functions[id].declaration());
            (id, std::mem::replace(&mut module.functions[id], declaration), calls)
        };
        let members: Vec<(FunctionId, Function, Calls)> = cycle.iter().map(take).collect();
        let outside = graph.order.iter().filter(|id| !cycle.contains(id)).flat_map(|&id| &graph.calls[id]);
        let entered: Vec<_> = outside.map(|call| call.callee).chain(roots.iter().copied()).collect();
        for &entry in cycle.iter().filter(|id| entered.contains(id)) {
            let (function, size) = Machine::build(module, &members, entry, options);
            if size > 0 {
                explanations.push(explain_stack(&function, size, options));
            }
            module.functions[entry] = function;
            changed.push(entry);
        }
    }
    Ok(changed)
}

fn explain_stack(function: &Function, size: u64, options: &Options) -> Error {
    let (name, depth) = (&function.name, options.recursion_depth);
    Error::new(function.span, format!("'{name}' is recursive, so each invocation has a stack of {size} bytes for it"))
        .help(format!("that is for {depth} nested calls; '--recursion-depth' changes it"))
}

/// The invocations that run one state of a machine together may be at any depths, and others may be in other states.
fn refuse_convergence(module: &Module, graph: &CallGraph, cycle: &[FunctionId]) -> Result<(), Error> {
    let Some(span) =
        graph.reached_from(cycle[0]).into_iter().find_map(|id| convergent_instruction(&module.functions[id]))
    else {
        return Ok(());
    };
    let recursive = &module.functions[cycle[0]];
    let error =
        Error::new(span, "this needs other invocations to be at the same point, which recursion does not allow");
    Err(error
        .note(recursive.span, format!("'{}' is recursive, and leads there", recursive.name))
        .help("keep barriers, derivatives and subgroup operations outside the recursion, and give a sample its level"))
}

fn convergent_instruction(function: &Function) -> Option<Span> {
    let is_convergent =
        |op: &Op| matches!(op, Op::Intrinsic(intrinsic, _) if intrinsic.row().convergence != Convergence::None);
    function
        .instructions
        .as_slice()
        .iter()
        .find(|instruction| is_convergent(&instruction.op))
        .map(|instruction| instruction.span)
}
