//! The order of the passes that rewrite functions, and the phase that each promises.

use rustc_hash::FxHashSet;

use super::optimise::{optimise, sweep};
use super::pointers::{self, Memory};
use super::schedule::{instruction_count, transform};
use super::summary::{Summaries, Summary};
use super::verification::{verify_function, verify_functions};
use super::{
    CallGraph, Options, abort, exits, globals, idioms, indirect, inline, legalise, machines, nesting, prepare, roots,
    threading, webgpu,
};
use crate::diagnostic::Error;
use crate::index::Table;
use crate::ir::{Function, FunctionId, GlobalId, Module, Phase};
use crate::target::Optimize;

/// A program with no more instructions than this is quick to optimise as one function.
const SMALL_PROGRAM: usize = 8000;
/// How many instructions inlining may copy in a whole program.
const INLINING_ALLOWANCE: usize = 2_000_000;
/// How many levels of calls through pointers one function may see through.
const MAX_INLINING_ROUNDS: usize = 4;
/// Threading one test may show the outcome of the next.
const MAX_THREADING_ROUNDS: usize = 3;

/// Takes the functions that the program reaches from [`Phase::Analysed`] to [`Phase::Final`]. Returns the calls that
/// remain, and what `--explain` says.
pub fn rewrite_program(
    module: &mut Module,
    summaries: &mut Summaries,
    options: &Options,
) -> Result<(CallGraph, Vec<Error>), Vec<Error>> {
    let before = reachable(module, summaries, options);
    verify_functions(module, &before.order, options, Phase::Analysed, "adapting the interface");
    inline_and_optimise(module, &before, summaries, options)?;
    let mut explanations = Vec::new();
    let mut calls = make_calls_direct(module, summaries, &mut explanations, options)?;
    discard_inlined(module, &before, &calls);
    let aborted = abort::lower_aborts(module, &calls.order, summaries);
    verify_functions(module, &calls.order, options, Phase::Returning, "lowering aborts");
    if !module.abort_boundaries.is_empty() {
        calls = dissolve_boundaries(module, &calls, summaries, aborted, options)?;
    }
    let mut memory = place_variables(module, &mut calls, summaries, options)?;
    explanations.append(&mut memory.explanations);
    transform(module, &calls.order, options, |module, id, function| {
        lower_function(module, &memory, id, function, options)
    })?;
    // A branch that has just been folded away may have held a call.
    let callers: Vec<_> = calls.order.iter().copied().filter(|&id| !calls.calls[id].is_empty()).collect();
    summarise(module, &callers, summaries);
    Ok((reachable(module, summaries, options), explanations))
}

fn reachable(module: &Module, summaries: &Summaries, options: &Options) -> CallGraph {
    CallGraph::new(module, roots(module, options.library), summaries)
}

fn with_pointers(calls: &CallGraph, summaries: &Summaries) -> Vec<FunctionId> {
    calls.order.iter().copied().filter(|&id| summaries[id].has_pointers).collect()
}

/// Brings the summaries of some functions up to date. They may be new.
fn summarise(module: &Module, functions: &[FunctionId], summaries: &mut Summaries) {
    while summaries.len() < module.functions.len() {
        summaries.push(Summary::default());
    }
    for &id in functions {
        summaries[id] = Summary::of(module, id, &module.functions[id]);
    }
}

/// Removes the calls through pointers that inlining has left, and then recursion. Returns the calls that remain.
fn make_calls_direct(
    module: &mut Module,
    summaries: &mut Summaries,
    explanations: &mut Vec<Error>,
    options: &Options,
) -> Result<CallGraph, Vec<Error>> {
    let mut calls = reachable(module, summaries, options);
    if module.has_indirect_calls {
        let functions = with_pointers(&calls, summaries);
        let changed = indirect::resolve_calls(module, &functions, options);
        restore_exact_form(module, &changed, options, "resolving indirect calls")?;
        summarise(module, &[functions, changed].concat(), summaries);
        calls = reachable(module, summaries, options);
    }
    let machines = machines::lower_recursion(module, &calls, &roots(module, options.library), explanations, options);
    let machines = machines.map_err(|error| vec![error])?;
    restore_exact_form(module, &machines, options, "lowering recursion")?;
    summarise(module, &machines, summaries);
    if module.overflow_handler.take().is_some() || !machines.is_empty() {
        calls = reachable(module, summaries, options);
    }
    Ok(calls)
}

/// Puts the body of each entry point that reports back into it, as one with barriers once that runs in rounds. Returns
/// the calls that remain. `aborted` is set by an invocation that fails, if any can.
fn dissolve_boundaries(
    module: &mut Module,
    calls: &CallGraph,
    summaries: &mut Summaries,
    aborted: Option<GlobalId>,
    options: &Options,
) -> Result<CallGraph, Vec<Error>> {
    let boundaries: FxHashSet<_> = std::mem::take(&mut module.abort_boundaries).into_iter().collect();
    let aborted = aborted.filter(|_| !options.is_interpreted());
    // The functions that their callers must take in.
    let mut dissolved = FxHashSet::default();
    for &id in &calls.order {
        if calls.calls[id].iter().any(|call| dissolved.contains(&call.callee)) {
            transform(module, &[id], options, |module, _, function| {
                inline::inline_calls(function, options, |id| dissolved.contains(&id).then(|| &module.functions[id]));
                exits::shorten(function);
                optimise(module, function)
            })?;
        }
        let waits = aborted.filter(|_| machines::has_barrier(&module.functions[id]));
        if let (Some(aborted), true) = (waits, boundaries.contains(&id) && is_for_workgroups(module, calls, id)) {
            machines::run_in_rounds(module, id, aborted);
            restore_exact_form(module, &[id], options, "running in rounds")?;
        }
        if waits.is_some() || boundaries.contains(&id) {
            dissolved.insert(id);
        }
    }
    verify_functions(module, &calls.order, options, Phase::Returning, "dissolving boundaries");
    summarise(module, &calls.order, summaries);
    let remaining = reachable(module, summaries, options);
    discard_inlined(module, calls, &remaining);
    Ok(remaining)
}

/// Whether the entry point that calls a body has workgroup memory, which a tessellation control shader lacks.
fn is_for_workgroups(module: &Module, calls: &CallGraph, body: FunctionId) -> bool {
    let mut entries = module.entry_points.iter().filter(|entry| entry.modes.workgroup.is_some());
    entries.any(|entry| calls.calls[entry.function].iter().any(|call| call.callee == body))
}

/// `pass` has left the functions [`Phase::Prepared`].
fn restore_exact_form(
    module: &mut Module,
    functions: &[FunctionId],
    options: &Options,
    pass: &str,
) -> Result<(), Vec<Error>> {
    verify_functions(module, functions, options, Phase::Prepared, pass);
    transform(module, functions, options, |module, _, function| optimise(module, function))?;
    verify_functions(module, functions, options, Phase::Optimised, "optimising");
    Ok(())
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
            let is_recursive = summary.calls.iter().any(|call| call.callee == id);
            let is_needed = options.is_webgpu() && webgpu::must_inline(module, &module.functions[id]);
            let is_wanted = copies <= allowance && inline::is_worthwhile(module, &module.functions[id], &candidate);
            is_inlined[id] = !is_recursive && (is_needed || is_wanted);
            allowance = allowance.saturating_sub(if is_inlined[id] { copies } else { 0 });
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
    let inline = |function: &mut Function| {
        let callee = |id| is_inlined.is_some_and(|is_inlined| is_inlined[id]).then(|| &module.functions[id]);
        is_inlined.is_some() && inline::inline_calls(function, options, callee)
    };
    inline(function);
    let mut rounds = if module.has_indirect_calls { MAX_INLINING_ROUNDS } else { 1 };
    loop {
        verify_function(module, function, options, Phase::Prepared, "inlining");
        exits::shorten(function);
        verify_function(module, function, options, Phase::Prepared, "shortening exits");
        let size = optimise(module, function)?;
        verify_function(module, function, options, Phase::Optimised, "optimising");
        rounds -= 1;
        // Optimising may have found what a pointer calls.
        if rounds == 0 || !inline(function) {
            return thread_jumps(module, function, size, options);
        }
    }
}

/// Keeps a function [`Phase::Optimised`]. Takes and returns how many instructions it has.
fn thread_jumps(module: &Module, function: &mut Function, mut size: usize, options: &Options) -> Result<usize, Error> {
    for _ in 0..MAX_THREADING_ROUNDS {
        if keeps_source_order(options) || !threading::thread_jumps(function) {
            break;
        }
        verify_function(module, function, options, Phase::Prepared, "threading jumps");
        exits::shorten(function);
        size = optimise(module, function)?;
        verify_function(module, function, options, Phase::Optimised, "optimising threaded jumps");
    }
    Ok(size)
}

/// Whether a debugger may step through the code.
fn keeps_source_order(options: &Options) -> bool {
    options.optimize == Optimize::Debug || options.debug_info
}

fn discard_inlined(module: &mut Module, before: &CallGraph, after: &CallGraph) {
    for &id in before.order.iter().filter(|&&id| !after.reaches(id)) {
        module.functions[id] = module.functions[id].declaration();
    }
}

/// From [`Phase::Returning`] to [`Phase::Placed`], for all the functions that have pointers. It may add some.
fn place_variables(
    module: &mut Module,
    calls: &mut CallGraph,
    summaries: &mut Summaries,
    options: &Options,
) -> Result<Memory, Vec<Error>> {
    let mut functions = with_pointers(calls, summaries);
    let localised = globals::localise(module, &functions);
    verify_functions(module, &localised, options, Phase::Returning, "localising globals");
    transform(module, &localised, options, |module, _, function| optimise(module, function))?;
    verify_functions(module, &localised, options, Phase::Returning, "optimising localised globals");
    let copies = pointers::place_spills(module, &functions);
    verify_functions(module, &functions, options, Phase::Placed, "placing spills");
    let (flows, changed) = pointers::specialise(module, &mut functions, options).map_err(|error| vec![error])?;
    if !changed.is_empty() {
        summarise(module, &changed, summaries);
        *calls = reachable(module, summaries, options);
    }
    let mut memory = pointers::place(module, &functions, flows, options).map_err(|error| vec![error])?;
    memory.explanations.extend(copies);
    verify_functions(module, &functions, options, Phase::Placed, "placing variables");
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
    let replaced = options.is_webgpu() && webgpu::replace_operations(module, function)?;
    verify_function(module, function, options, Phase::Legal, "replacing what WebGPU lacks");
    let joined = !keeps_source_order(options) && threading::join_guards(function);
    verify_function(module, function, options, Phase::Legal, "joining guards");
    let divided = !options.is_opencl() && nesting::limit_depth(module, function);
    verify_function(module, function, options, Phase::Legal, "limiting the depth");
    let flattened = exits::flatten(function);
    verify_function(module, function, options, Phase::Flat, "flattening exits");
    if lowered || legalised || replaced || joined || divided || flattened {
        optimise(module, function)?;
    }
    verify_function(module, function, options, Phase::Final, "optimising again");
    if idioms::combine(function, options) {
        sweep(function);
        verify_function(module, function, options, Phase::Final, "combining idioms");
    }
    Ok(())
}
