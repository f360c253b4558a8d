//! The order of the passes that rewrite functions, and the phase that each promises.

use super::optimise::{optimise, sweep};
use super::pointers::{self, Fallback, Memory};
use super::schedule::{instruction_count, transform};
use super::summary::{Summaries, Summary};
use super::verification::{verify_function, verify_functions};
use super::{CallGraph, Options, abort, exits, globals, idioms, inline, legalise, prepare, roots};
use crate::diagnostic::Error;
use crate::index::Table;
use crate::ir::{Function, FunctionId, Module, Phase};
use crate::target::Optimize;

/// A program with no more instructions than this is quick to optimise as one function.
const SMALL_PROGRAM: usize = 8000;
/// How many instructions inlining may copy in a whole program.
const INLINING_ALLOWANCE: usize = 2_000_000;

/// Takes the functions that the program reaches from [`Phase::Analysed`] to [`Phase::Final`]. Returns the calls that
/// remain, and the variables that had to move to private memory.
pub fn rewrite_program(
    module: &mut Module,
    summaries: &mut Summaries,
    options: &Options,
) -> Result<(CallGraph, Vec<Fallback>), Vec<Error>> {
    let reachable = |module: &Module, summaries: &Summaries| {
        CallGraph::new(module, roots(module, options.library), summaries).map_err(|error| vec![error])
    };
    let before = reachable(module, summaries)?;
    verify_functions(module, &before.order, options, Phase::Analysed, "adapting the interface");
    inline_and_optimise(module, &before, summaries, options)?;
    let calls = reachable(module, summaries)?;
    discard_inlined(module, &before, &calls);
    abort::lower_aborts(module, &calls.order, summaries);
    verify_functions(module, &calls.order, options, Phase::Returning, "lowering aborts");
    let with_pointers: Vec<_> = calls.order.iter().copied().filter(|&id| summaries[id].has_pointers).collect();
    let memory = place_variables(module, &with_pointers, options)?;
    transform(module, &calls.order, options, |module, id, function| {
        lower_function(module, &memory, id, function, options)
    })?;
    // A branch that has just been folded away may have held a call.
    for &id in calls.order.iter().filter(|&&id| !calls.calls[id].is_empty()) {
        summaries[id] = Summary::of(module, id, &module.functions[id]);
    }
    Ok((reachable(module, summaries)?, memory.fallbacks))
}

/// Works on callees first, so that the size of each is known before its callers choose whether to copy it.
fn inline_and_optimise(
    module: &mut Module,
    calls: &CallGraph,
    summaries: &mut Summaries,
    options: &Options,
) -> Result<(), Vec<Error>> {
    let mut call_counts: Table<FunctionId, u32> = vec![0; module.functions.len()].into();
    calls.order.iter().flat_map(|&id| &calls.calls[id]).for_each(|call| call_counts[call.callee] += 1);
    let is_debug = options.optimize == Optimize::Debug;
    let is_eager = !is_debug && instruction_count(module, &calls.order) <= SMALL_PROGRAM;
    let mut is_inlined: Table<FunctionId, bool> = vec![false; module.functions.len()].into();
    let mut allowance = INLINING_ALLOWANCE;
    for level in calls.levels() {
        let results = transform(module, &level, options, |module, id, function| {
            let has_calls = !calls.calls[id].is_empty();
            let size = optimise_function(module, function, has_calls.then_some(&is_inlined), options)?;
            Ok((size, Summary::of(module, id, function)))
        })?;
        for (id, (size, summary)) in level.into_iter().zip(results) {
            let candidate = inline::Candidate { size, is_called_once: call_counts[id] == 1, is_eager, is_debug };
            let copies = size * call_counts[id] as usize;
            is_inlined[id] = copies <= allowance && inline::is_worthwhile(module, &module.functions[id], &candidate);
            allowance -= if is_inlined[id] { copies } else { 0 };
            summaries[id] = summary;
        }
    }
    Ok(())
}

/// From [`Phase::Analysed`] to [`Phase::Optimised`]. Returns how many instructions remain.
///
/// `is_inlined` says which callees to copy, and is `None` for a function without calls.
fn optimise_function(
    module: &Module,
    function: &mut Function,
    is_inlined: Option<&Table<FunctionId, bool>>,
    options: &Options,
) -> Result<usize, Error> {
    prepare::prepare(module, function);
    verify_function(module, function, options, Phase::Prepared, "preparing");
    if let Some(is_inlined) = is_inlined {
        inline::inline_calls(function, |callee| is_inlined[callee].then(|| &module.functions[callee]));
        verify_function(module, function, options, Phase::Prepared, "inlining");
    }
    exits::shorten(function);
    verify_function(module, function, options, Phase::Prepared, "shortening exits");
    let size = optimise(module, function)?;
    verify_function(module, function, options, Phase::Optimised, "optimising");
    Ok(size)
}

fn discard_inlined(module: &mut Module, before: &CallGraph, after: &CallGraph) {
    for &id in before.order.iter().filter(|&&id| !after.reaches(id)) {
        module.functions[id] = module.functions[id].declaration();
    }
}

/// From [`Phase::Returning`] to [`Phase::Placed`], for all the functions that have pointers.
fn place_variables(module: &mut Module, functions: &[FunctionId], options: &Options) -> Result<Memory, Vec<Error>> {
    let localised = globals::localise(module, functions);
    verify_functions(module, &localised, options, Phase::Returning, "localising globals");
    transform(module, &localised, options, |module, _, function| optimise(module, function))?;
    verify_functions(module, &localised, options, Phase::Returning, "optimising localised globals");
    pointers::place_spills(module, functions);
    verify_functions(module, functions, options, Phase::Placed, "placing spills");
    let memory = pointers::place(module, functions, options)?;
    verify_functions(module, functions, options, Phase::Placed, "placing variables");
    Ok(memory)
}

/// From [`Phase::Placed`] to [`Phase::Final`]. A function that no step changes is still exact, and is not optimised
/// again.
fn lower_function(
    module: &Module,
    memory: &Memory,
    id: FunctionId,
    function: &mut Function,
    options: &Options,
) -> Result<(), Error> {
    let lowered = pointers::lower(module, memory, id, function, options)?;
    verify_function(module, function, options, Phase::Lowered, "lowering pointers");
    let legalised = legalise::legalise(module, function, options)?;
    verify_function(module, function, options, Phase::Legal, "legalising");
    let flattened = exits::flatten(function);
    verify_function(module, function, options, Phase::Flat, "flattening exits");
    if lowered || legalised || flattened {
        optimise(module, function)?;
    }
    verify_function(module, function, options, Phase::Final, "optimising again");
    if idioms::combine(function, options) {
        sweep(function);
        verify_function(module, function, options, Phase::Final, "combining idioms");
    }
    Ok(())
}
