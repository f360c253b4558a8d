//! IR to IR: checks the whole program, then optimises it and brings it into the form that code generation takes.
//!
//! In that form phis are exact and jumps leave one level; every operation works on native types; a pointer is
//! an integer; and memory is reached only through places, which are never passed, chosen or stored.

mod abort;
mod builder;
mod call_graph;
mod exits;
mod globals;
mod idioms;
mod inline;
mod interface;
mod legalise;
mod optimise;
mod pointers;
mod prepare;
mod summary;
mod templates;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

pub use self::call_graph::CallGraph;
pub use self::interface::{BuiltInVariable, Interface, mode_family};
use self::optimise::optimise;
pub use self::pointers::Fallback;
use self::summary::{Summaries, Summary};
pub use self::templates::{ParsedTemplate, Templates};
use crate::budget::{self, Limit};
use crate::diagnostic::Error;
use crate::index::Table;
use crate::ir::{self, Function, FunctionId, Module, Space, Template, TemplateId};
use crate::parallel;
use crate::source::Span;
use crate::target::{BlockLayout, Optimize, Os, Target};

/// Starting a thread takes about as long as optimising this many instructions.
const INSTRUCTIONS_PER_THREAD: usize = 4000;
/// A program with no more instructions than this is quick to optimise as one function.
const SMALL_PROGRAM: usize = 8000;
/// How many instructions inlining may copy in a whole program.
const INLINING_ALLOWANCE: usize = 2_000_000;

/// What the passes and code generation need to know of a compilation.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub target: &'a Target,
    pub optimize: Optimize,
    pub layout: BlockLayout,
    /// Leave out names, lines and error names.
    pub strip: bool,
    /// Keep the exports that are not entry points, and allow imports.
    pub library: bool,
    /// The most threads to use.
    pub jobs: usize,
}

impl Options<'_> {
    pub fn is_opencl(&self) -> bool {
        self.target.os == Os::OpenCl
    }

    /// Whether pointers into a space are addresses that the device understands.
    pub fn is_physical(&self, space: Space) -> bool {
        space.is_physical(self.target.os)
    }
}

/// What the passes have found out about a module.
pub struct Program<'t> {
    /// The calls as the source makes them, to explain errors.
    pub source_calls: CallGraph,
    /// The functions to emit, and the calls that remain.
    pub calls: CallGraph,
    pub interface: Interface,
    pub templates: Templates<'t>,
    /// The variables that had to move to private memory.
    pub fallbacks: Vec<Fallback>,
}

/// Functions that nothing reaches any more lose their bodies.
///
/// `texts` is a copy of the module's templates, which outlives the module for the sake of their statements.
pub fn run<'t>(
    module: &mut Module,
    texts: &'t Table<TemplateId, Template>,
    options: &Options,
) -> Result<Program<'t>, Vec<Error>> {
    module.measure(options.target.pointer_bits);
    let mut summaries = Summaries::default();
    summarise_new_functions(module, &mut summaries, options);
    let source_calls = CallGraph::new(module, roots(module, true), &summaries).map_err(|error| vec![error])?;
    let mut templates = Templates::new(texts);
    let interface = interface::check(module, &source_calls, &summaries, &mut templates, options)?;
    interface::separate_entry_points(module, &source_calls);
    summarise_new_functions(module, &mut summaries, options);
    let interface = interface::adapt_built_ins(module, interface, options);
    match lower(module, &mut summaries, options) {
        Ok((calls, fallbacks)) => Ok(Program { source_calls, calls, interface, templates, fallbacks }),
        Err(errors) => Err(errors.into_iter().map(|error| source_calls.trace(module, error)).collect()),
    }
}

fn roots(module: &Module, with_exports: bool) -> Vec<FunctionId> {
    let exports = module.exports.iter().filter(|_| with_exports).map(|export| export.function);
    module
        .entry_points
        .iter()
        .map(|entry| entry.function)
        .chain(exports)
        .chain(module.module_assembly.clone())
        .collect()
}

fn summarise_new_functions(module: &Module, summaries: &mut Summaries, options: &Options) {
    let ids: Vec<_> = module.functions.ids().skip(summaries.len()).collect();
    for summary in
        parallel::map(jobs_for(module, &ids, options), ids, |id| Summary::of(module, id, &module.functions[id]))
    {
        summaries.push(summary);
    }
}

fn lower(
    module: &mut Module,
    summaries: &mut Summaries,
    options: &Options,
) -> Result<(CallGraph, Vec<Fallback>), Vec<Error>> {
    let reachable = |module: &Module, summaries: &Summaries| {
        CallGraph::new(module, roots(module, options.library), summaries).map_err(|error| vec![error])
    };
    let before = reachable(module, summaries)?;
    simplify(module, &before, summaries, options)?;
    let calls = reachable(module, summaries)?;
    discard_inlined(module, &before, &calls);
    abort::lower_aborts(module, &calls.order, summaries);
    let with_pointers: Vec<_> = calls.order.iter().copied().filter(|&id| summaries[id].has_pointers).collect();
    let localised = globals::localise(module, &with_pointers);
    transform(module, &localised, options, |module, _, function| optimise(module, function))?;
    pointers::place_spills(module, &with_pointers);
    let memory = pointers::place(module, &with_pointers, options)?;
    transform(module, &calls.order, options, |module, id, function| finish(module, &memory, id, function, options))?;
    // A branch that has just been folded away may have held a call.
    for &id in calls.order.iter().filter(|&&id| !calls.calls[id].is_empty()) {
        summaries[id] = Summary::of(module, id, &module.functions[id]);
    }
    Ok((reachable(module, summaries)?, memory.fallbacks))
}

/// Inlines and optimises, callees first.
fn simplify(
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
            check(module, function, "analysis");
            prepare::prepare(module, function);
            if !calls.calls[id].is_empty() {
                inline::inline_calls(function, |callee| is_inlined[callee].then(|| &module.functions[callee]));
            }
            exits::shorten(function);
            Ok((optimise(module, function)?, Summary::of(module, id, function)))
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

fn discard_inlined(module: &mut Module, before: &CallGraph, after: &CallGraph) {
    for &id in before.order.iter().filter(|&&id| !after.reaches(id)) {
        module.functions[id] = module.functions[id].declaration();
    }
}

/// The steps that follow the placement of variables, each skipped by a function that has no use for it.
fn finish(
    module: &Module,
    memory: &pointers::Memory,
    id: FunctionId,
    function: &mut Function,
    options: &Options,
) -> Result<(), Error> {
    let lowered = pointers::lower(module, memory, id, function, options)?;
    check(module, function, "lowering pointers");
    let legalised = legalise::legalise(module, function, options)?;
    check(module, function, "legalising");
    if exits::flatten(function) || lowered || legalised {
        optimise(module, function)?;
    }
    if idioms::combine(function, options) {
        optimise::sweep(function);
    }
    Ok(())
}

fn instruction_count(module: &Module, functions: &[FunctionId]) -> usize {
    functions.iter().map(|&id| module.functions[id].instructions.len()).sum()
}

fn jobs_for(module: &Module, functions: &[FunctionId], options: &Options) -> usize {
    options.jobs.min(1 + instruction_count(module, functions) / INSTRUCTIONS_PER_THREAD)
}

/// Runs a pass on each of some functions, which see one another as declarations meanwhile.
///
/// A function that is past a limit stops the rest, and is the only error.
fn transform<Output: Send>(
    module: &mut Module,
    ids: &[FunctionId],
    options: &Options,
    pass: impl Fn(&Module, FunctionId, &mut Function) -> Result<Output, Error> + Sync,
) -> Result<Vec<Output>, Vec<Error>> {
    let jobs = jobs_for(module, ids, options);
    let take = |&id: &FunctionId| {
        let declaration = module.functions[id].declaration();
        (id, std::mem::replace(&mut module.functions[id], declaration))
    };
    let mut functions: Vec<_> = ids.iter().map(take).collect();
    let (total, past_limit) = (AtomicUsize::new(0), OnceLock::new());
    let outcomes = parallel::map(jobs, functions.iter_mut().collect(), |(id, function)| {
        if let Some(error) = past_limit.get() {
            return Err(Error::clone(error));
        }
        let outcome = pass(module, *id, function).and_then(|output| {
            check(module, function, "optimising");
            let size = function.instructions.len();
            let is_within = Limit::Instructions.admits(total.fetch_add(size, Ordering::Relaxed) + size);
            if is_within { Ok(output) } else { Err(Limit::Instructions.error(Span::default())) }
        });
        if let Err(error) = &outcome
            && budget::is_past_a_limit(error)
        {
            past_limit.get_or_init(|| error.clone());
        }
        outcome
    });
    functions.into_iter().for_each(|(id, function)| module.functions[id] = function);
    if let Some(error) = past_limit.into_inner() {
        return Err(vec![error.or_at(module.entry_points.first().map_or(Span::default(), |entry| entry.span))]);
    }
    let errors: Vec<_> = outcomes.iter().filter_map(|outcome| outcome.as_ref().err()).cloned().collect();
    if errors.is_empty() { Ok(outcomes.into_iter().flatten().collect()) } else { Err(errors) }
}

fn check(module: &Module, function: &Function, after: &str) {
    if cfg!(debug_assertions) {
        let violations = ir::verify(module, function);
        assert!(violations.is_empty(), "invalid IR after {after}:\n{}", violations.join("\n"));
    }
}
