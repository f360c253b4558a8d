//! IR to IR: checks the whole program, then optimises it and brings it into the form that code generation takes.
//!
//! [`pipeline`] has the order of the passes, and [`Phase`] says what holds between them.

mod abort;
mod builder;
mod call_graph;
mod exits;
mod globals;
mod idioms;
mod indirect;
mod inline;
mod interface;
mod legalise;
mod machines;
mod nesting;
mod optimise;
mod pipeline;
mod pointers;
mod prepare;
mod reporting;
mod schedule;
mod scopes;
mod sharing;
mod summary;
mod templates;
#[cfg(test)]
mod tests;
mod threading;
mod uniformity;
mod unrolling;
mod verification;
mod warnings;
mod webgpu;

pub use self::call_graph::CallGraph;
pub use self::interface::{
    BuiltInVariable, Interface, Kind as BuiltInKind, SpecializedSize, VaryingBlock, mode_family,
};
use self::schedule::jobs_for;
pub use self::sharing::{Sharing, Traits, memory_semantics};
use self::summary::{Summaries, Summary};
pub use self::templates::{ParsedTemplate, Templates};
use self::uniformity::NonUniform;
pub use self::unrolling::loops_to_unroll;
use self::verification::verify_functions;
use self::warnings::Subject;
pub use self::warnings::is_named_as_view;
use crate::diagnostic::Error;
use crate::index::Table;
use crate::ir::{FunctionId, Module, Phase, Scalar, Space, Template, TemplateId, Type};
use crate::options::Reporting;
use crate::parallel;
use crate::source::Span;
use crate::target::{BlockLayout, Optimize, Os, Profile, Target};

/// What the passes and code generation need to know of a compilation.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub target: &'a Target,
    pub profile: Profile,
    pub optimize: Optimize,
    pub layout: BlockLayout,
    /// Leave out names, lines and error names.
    pub strip: bool,
    /// Describe locals, scopes and inlined calls to a debugger.
    pub debug_info: bool,
    pub reporting: Option<Reporting>,
    /// Keep the exports that are not entry points, and allow imports.
    pub library: bool,
    /// Keep each binding and varying that an entry point has in [`Interface::globals`].
    pub keep_unused: bool,
    /// How many calls of one cycle may be under way.
    pub recursion_depth: u32,
    /// Say what the general ways of doing things cost.
    pub explain: bool,
    /// Look for what is valid, but probably wrong.
    pub warns: bool,
    /// The most threads to use.
    pub jobs: usize,
}

impl Options<'_> {
    /// Whether a small integer keeps its size in a space whose other values are as in registers. That needs a feature
    /// which a host enables only if it is told to, so the target must name it. Assembly expects the types of registers.
    pub fn keeps_narrow(&self, module: &Module, space: Space, scalar: Scalar) -> bool {
        let feature = match (scalar, scalar.size()) {
            (Scalar::Int { .. }, 1) => "int8",
            (Scalar::Int { .. }, 2) => "int16",
            _ => return false,
        };
        let is_offered = self.target.offers(feature) && !self.is_webgpu();
        space == Space::Workgroup && is_offered && module.templates.as_slice().is_empty()
    }

    /// Whether a type has a part that [keeps its size](Self::keeps_narrow).
    pub fn has_narrow_part(&self, module: &Module, space: Space, ty: Type) -> bool {
        let is_narrow = |part: Type| part.lane().is_some_and(|lane| self.keeps_narrow(module, space, lane));
        space == Space::Workgroup && module.layout(ty).grain < 4 && module.has_part(ty, &is_narrow)
    }

    pub fn is_opencl(&self) -> bool {
        self.target.os == Os::OpenCl
    }

    pub fn is_webgpu(&self) -> bool {
        self.profile == Profile::WebGpu
    }

    pub fn is_interpreted(&self) -> bool {
        self.reporting.is_some_and(|reporting| reporting.is_interpreted)
    }

    /// Whether pointers into a space are addresses that the device understands.
    pub fn is_physical(&self, space: Space) -> bool {
        space.is_physical(self.target.os)
    }

    /// The space of the addresses that a host can give the device, if the target has any.
    pub fn device_memory(&self) -> Option<Space> {
        match self.target.os {
            Os::OpenCl => Some(Space::CrossWorkgroup),
            Os::Vulkan if self.target.pointer_bits == 64 => Some(Space::PhysicalStorageBuffer),
            Os::Vulkan | Os::OpenGl => None,
        }
    }
}

/// What the passes have found out about a module.
pub struct Program<'t> {
    /// The calls as the source makes them, to explain errors.
    pub source_calls: CallGraph,
    /// The functions to emit, and the calls that remain.
    pub calls: CallGraph,
    pub interface: Interface,
    pub sharing: Sharing,
    pub non_uniform: NonUniform,
    pub templates: Templates<'t>,
    /// The set and the binding of the report, if it is a buffer of the module.
    pub report_binding: Option<(u32, u32)>,
    /// Notes on what is slower than it may look.
    pub explanations: Vec<Error>,
    pub warnings: Vec<Error>,
}

/// Checks a module, and brings the functions that it needs to [`Phase::Final`]. Those that were inlined everywhere
/// lose their bodies.
///
/// `texts` is a copy of the module's templates, which outlives the module for the sake of their statements.
pub fn run<'t>(
    module: &mut Module,
    texts: &'t Table<TemplateId, Template>,
    options: &Options,
) -> Result<Program<'t>, Vec<Error>> {
    module.measure(options.target.pointer_bits);
    reporting::wrap_entry_points(module);
    let mut summaries = Summaries::default();
    summarise_new_functions(module, &mut summaries, options);
    let source_calls = CallGraph::new(module, roots(module, true), &summaries);
    verify_functions(module, &source_calls.order, options, Phase::Analysed, "analysis");
    let mut templates = Templates::new(texts);
    let interface = interface::check_interface(module, &source_calls, &summaries, &mut templates, options)?;
    let report_binding = reporting::bind_report(module, &interface.globals, options).map_err(|error| vec![error])?;
    if options.is_webgpu() {
        webgpu::check_interface(module, &interface)?;
    }
    let subject =
        Subject { module, calls: &source_calls, summaries: &summaries, interface: &interface, templates: &templates };
    let warnings = if options.warns { warnings::find(subject) } else { Vec::new() };
    interface::separate_entry_points(module, &source_calls);
    summarise_new_functions(module, &mut summaries, options);
    let interface = interface::adapt_built_ins(module, interface, options);
    let (calls, explanations) = pipeline::rewrite_program(module, &mut summaries, options).map_err(|errors| {
        // One that points elsewhere too may be about another call of its function than a trace would show.
        let has_one_place = |error: &Error| error.notes.iter().all(|note| note.span == Span::default());
        let trace = |error| if has_one_place(&error) { source_calls.trace(module, error) } else { error };
        errors.into_iter().map(trace).collect::<Vec<_>>()
    })?;
    let is_concerned = |&id: &FunctionId| summaries[id].has_pointers || summaries[id].touches_interface;
    let concerned: Vec<_> = calls.order.iter().copied().filter(is_concerned).collect();
    let sharing = Sharing::find(module, &concerned, &interface, options);
    let non_uniform = uniformity::non_uniform_handles(module, &calls.order, &interface, options);
    Ok(Program {
        source_calls,
        calls,
        interface,
        sharing,
        non_uniform,
        templates,
        report_binding,
        explanations,
        warnings,
    })
}

/// The functions that are needed whether or not anything calls them.
fn roots(module: &Module, with_exports: bool) -> Vec<FunctionId> {
    let mut roots: Vec<_> = module.entry_points.iter().map(|entry| entry.function).collect();
    if with_exports {
        roots.extend(module.exports.iter().map(|export| export.function));
    }
    roots.extend(module.module_assembly.iter().chain(&module.overflow_handler));
    roots
}

fn summarise_new_functions(module: &Module, summaries: &mut Summaries, options: &Options) {
    let ids: Vec<_> = module.functions.ids().skip(summaries.len()).collect();
    let jobs = jobs_for(module, &ids, options);
    for summary in parallel::map(jobs, ids, |id| Summary::of(module, id, &module.functions[id])) {
        summaries.push(summary);
    }
}
