//! Runs the stages in order, on a stack that is deep enough for them.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use crate::agreement::{self, Origins, Unit};
use crate::declared::Declared;
use crate::diagnostic::{self, Error};
use crate::options::{DEFAULT_HEAP_SIZE, NamedModule, Options, Warnings};
use crate::report::{Diagnostic, Severity};
use crate::source::{SourceMap, SourceProvider, Span};
use crate::spirv::report::{ReportTable, Site};
use crate::target::{BlockLayout, Os, Profile};
use crate::{codegen, ir, parallel, passes, sema, spirv, stack, zig_text};

/// What came of compiling or checking a program.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Compilation {
    /// Present exactly when [`compile`] finds no error.
    pub module: Option<spirv::Module>,
    /// In source order. There are no warnings until there are no errors.
    pub diagnostics: Vec<Diagnostic>,
    /// Every file that was read.
    pub files: Vec<PathBuf>,
    /// The optimised intermediate form, if [`Options::keep_ir`] asks for it. Its format may change.
    pub ir: Option<String>,
    pub(crate) declared: Declared,
    pub(crate) origins: Origins,
    /// Present if the module fills a report.
    pub(crate) report: Option<ReportTable>,
}

impl Compilation {
    /// Whether any diagnostic is worse than a warning.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Adds what the stages of the module disagree on.
    pub(crate) fn check_stages(&mut self, options: &Options, sources: &SourceMap) {
        if let (Some(unit), false) = (self.unit(&options.root.path, sources), options.warnings == Warnings::Off) {
            let warnings = agreement::check(&[unit]);
            self.warn(warnings, options.warnings);
        }
    }

    fn unit<'a>(&'a self, path: &'a Path, sources: &'a SourceMap) -> Option<Unit<'a>> {
        Some(Unit { path, module: self.module.as_ref()?, source: Some((&self.origins, sources)) })
    }

    pub(crate) fn warn(&mut self, warnings: Vec<Diagnostic>, policy: Warnings) {
        let is_added = !warnings.is_empty();
        for warning in warnings.into_iter().filter(|_| policy != Warnings::Off) {
            let warning = if policy == Warnings::Error { as_error(warning) } else { warning };
            if !self.diagnostics.contains(&warning) {
                self.diagnostics.push(warning);
            }
        }
        if is_added {
            self.sort_by_place();
        }
    }

    /// Keeps the files in the order in which they first appear.
    fn sort_by_place(&mut self) {
        let mut paths = IndexSet::new();
        self.diagnostics.sort_by_cached_key(|diagnostic| {
            let location = diagnostic.location.as_ref();
            (paths.insert_full(location.map(|at| at.path.clone())).0, location.map(|at| at.position))
        });
    }
}

fn as_error(mut warning: Diagnostic) -> Diagnostic {
    warning.notes.push(Diagnostic::note("this is a warning, which the setting 'warnings' makes an error"));
    Diagnostic { severity: Severity::Error, ..warning }
}

/// Compiles a program to a module.
pub fn compile(options: &Options, provider: &dyn SourceProvider) -> Compilation {
    let compilation = run_alone(options, provider, true);
    if compilation.has_errors() { Compilation { module: None, ..compilation } } else { compilation }
}

/// Finds every error and warning that [`compile`] would, except that a program needs no entry point.
pub fn check(options: &Options, provider: &dyn SourceProvider) -> Compilation {
    Compilation { module: None, ..run_alone(options, provider, false) }
}

/// A file with some of the stages of a pipeline.
pub(crate) enum Part {
    Source(Box<Options>),
    Module(PathBuf, Box<spirv::Module>),
}

/// Checks each part, and then whether their stages agree. `policy` is for the warnings about that.
pub(crate) fn check_together(parts: &[Part], policy: Warnings, provider: &dyn SourceProvider) -> Compilation {
    let (mut whole, mut compiled) = (Compilation::default(), Vec::new());
    for part in parts {
        let (mut compilation, sources) = match part {
            Part::Source(options) => run(options, provider, false),
            Part::Module(..) => Default::default(),
        };
        // Two parts may import one file.
        compilation.diagnostics.retain(|diagnostic| !whole.diagnostics.contains(diagnostic));
        whole.diagnostics.append(&mut compilation.diagnostics);
        compiled.push((compilation, sources));
    }
    let units = parts.iter().zip(&compiled).map(|(part, (compilation, sources))| match part {
        Part::Source(options) => compilation.unit(&options.root.path, sources),
        Part::Module(path, module) => Some(Unit { path, module, source: None }),
    });
    if let Some(units) = units.collect::<Option<Vec<_>>>() {
        whole.warn(agreement::check(&units), policy);
    }
    whole
}

fn run_alone(options: &Options, provider: &dyn SourceProvider, needs_output: bool) -> Compilation {
    let (mut compilation, sources) = run(options, provider, needs_output);
    compilation.check_stages(options, &sources);
    compilation
}

fn run(options: &Options, provider: &dyn SourceProvider, needs_output: bool) -> (Compilation, SourceMap) {
    let (mut compilation, mut sources) = (Compilation::default(), SourceMap::default());
    let modules = match objection(options).map_or_else(|| module_specs(options), |message| Err(message.into())) {
        Ok(modules) => modules,
        Err(message) => {
            return (Compilation { diagnostics: vec![Diagnostic::general(message)], ..compilation }, sources);
        }
    };
    let request = request(options, &modules, provider, sema::Goal::Exports);
    let outcome = guarded(|| {
        let analysis = sema::analyze(&mut sources, &request);
        compilation.files = analysis.files;
        if !analysis.errors.is_empty() {
            return Err(analysis.errors);
        }
        back_end(analysis.module, &sources, options, needs_output, &mut compilation)?;
        compilation.warn(Diagnostic::from_warnings(analysis.warnings, &sources), options.warnings);
        embed_report_table(&mut compilation, analysis.sites, &sources);
        Ok(())
    });
    match outcome {
        Ok(Ok(())) => {}
        Ok(Err(errors)) => compilation.diagnostics = Diagnostic::from_errors(errors, &sources),
        Err(bug) => compilation.diagnostics = vec![Diagnostic::new(Severity::Bug, bug, &sources)],
    }
    (compilation, sources)
}

pub(crate) fn request<'a>(
    options: &'a Options,
    modules: &'a [sema::ModuleSpec],
    provider: &'a dyn SourceProvider,
    goal: sema::Goal,
) -> sema::Request<'a> {
    sema::Request {
        provider,
        modules,
        zig_lib_dir: options.zig_lib_dir.as_deref(),
        heap_size: options.heap_size.unwrap_or(DEFAULT_HEAP_SIZE).get(),
        target: &options.target,
        optimize: options.optimize,
        float_mode: options.float_mode,
        strip: options.strip,
        debug_info: options.debug_info,
        keep_unused: options.keep_unused,
        reporting: options.reporting,
        jobs: options.jobs,
        goal,
        cancel: None,
    }
}

pub(crate) fn back_end(
    mut module: ir::Module,
    sources: &SourceMap,
    options: &Options,
    needs_output: bool,
    compilation: &mut Compilation,
) -> Result<(), Vec<Error>> {
    if needs_output && module.entry_points.is_empty() && !options.library {
        return Err(vec![no_entry_point(&module, options)]);
    }
    let upgraded = module.has_cooperative_matrix().then(|| options.target.with_vulkan_memory_model());
    let settings = passes::Options {
        target: upgraded.as_ref().unwrap_or(&options.target),
        profile: options.profile,
        optimize: options.optimize,
        layout: options.layout,
        strip: options.strip,
        debug_info: options.debug_info,
        reporting: options.reporting,
        library: options.library,
        keep_unused: options.keep_unused,
        recursion_depth: options.recursion_depth.get(),
        explain: options.explain,
        warns: options.warnings != Warnings::Off,
        jobs: if is_small(&module) { 1 } else { parallel::threads(options.jobs) },
    };
    let (templates, has_report) = (module.templates.clone(), module.reporter.is_some());
    let program = passes::run(&mut module, &templates, &settings)?;
    compilation.ir = options.keep_ir.then(|| ir::print(&module));
    compilation.declared = Declared::of(&module);
    compilation.origins = Origins::of(&module, &program.interface);
    compilation.report = has_report.then(|| ReportTable {
        binding: program.report_binding,
        texts: module.texts.clone(),
        sites: Vec::new(),
    });
    compilation.module = Some(codegen::generate(module, &program, sources, &settings)?);
    compilation.warn(Diagnostic::from_warnings(program.warnings, sources), options.warnings);
    if options.explain {
        let notes = program.explanations.into_iter().map(|note| Diagnostic::new(Severity::Note, note, sources));
        // The copies of a function would each say the same.
        for note in notes {
            if !compilation.diagnostics.contains(&note) {
                compilation.diagnostics.push(note);
            }
        }
    }
    Ok(())
}

/// Completes the table of a module's report with the sites, and writes it into the module.
fn embed_report_table(compilation: &mut Compilation, sites: Vec<sema::Site>, sources: &SourceMap) {
    let (Some(table), Some(module)) = (&mut compilation.report, &mut compilation.module) else { return };
    let (first, mut texts) = (table.texts.len(), IndexSet::new());
    for sema::Site { span, message, details } in sites {
        let path = sources.file(span.caret).map(|file| file.path.to_string_lossy().into_owned()).unwrap_or_default();
        let [path, message, details] = [path, message, details].map(|text| (first + texts.insert_full(text).0) as u32);
        let (line, column) = sources.line_column(span.caret);
        table.sites.push(Site { line, column, path, message, details });
    }
    table.texts.extend(texts);
    table.write(module);
}

/// Why the settings do not go together.
fn objection(options: &Options) -> Option<&'static str> {
    match options {
        Options { debug_info: true, strip: true, .. } => {
            Some("'-g' adds the names and lines that '-fstrip' leaves out")
        }
        Options { debug_info: true, target, .. } if target.os != Os::Vulkan => {
            Some("only Vulkan takes the information that '-g' adds; '-O debug' gives names and lines")
        }
        Options { profile: Profile::WebGpu, .. } => webgpu_objection(options),
        _ => None,
    }
}

fn webgpu_objection(options: &Options) -> Option<&'static str> {
    if options.target.os != Os::Vulkan {
        Some("the profile 'webgpu' is a part of Vulkan; choose such a '-target'")
    } else if options.layout != BlockLayout::Standard {
        Some("WebGPU has only the layout 'standard'")
    } else if options.library {
        Some("the profile 'webgpu' needs the whole program, so it cannot go with '--lib'")
    } else if options.debug_info {
        Some("WebGPU does not take the information that '-g' adds; '-O debug' gives names and lines")
    } else {
        None
    }
}

fn is_small(module: &ir::Module) -> bool {
    const FEW_INSTRUCTIONS: usize = 2000;
    module.functions.iter().map(|(_, function)| function.instructions.len()).sum::<usize>() < FEW_INSTRUCTIONS
}

/// Runs `work` on a deep stack, and turns a panic into an error about the declaration that was being compiled.
pub(crate) fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, Error> {
    diagnostic::set_current_declaration(Span::default());
    panic::catch_unwind(AssertUnwindSafe(|| stack::on_new(work))).map_err(|payload| {
        let error =
            Error::new(diagnostic::current_declaration(), format!("internal error: {}", panic_message(&*payload)));
        error.help("this is a bug in the compiler, not in your code; please report it with this source")
    })
}

fn panic_message(payload: &(dyn Any + Send)) -> &str {
    payload
        .downcast_ref::<String>()
        .map(String::as_str)
        .or(payload.downcast_ref::<&str>().copied())
        .unwrap_or("a panic")
}

pub(crate) fn module_specs(options: &Options) -> Result<Vec<sema::ModuleSpec>, String> {
    let modules = || std::iter::once(&options.root).chain(&options.modules);
    let position = |name: &str| modules().position(|module| module.name == name);
    let spec = |(index, module): (usize, &NamedModule)| {
        if position(&module.name) != Some(index) {
            return Err(format!("two modules are named '{}'", module.name));
        }
        let dependency = |(import, name): &(String, String)| {
            let missing = || format!("the module '{}' depends on '{name}', but no module has that name", module.name);
            position(name).map(|index| (import.clone(), index)).ok_or_else(missing)
        };
        let dependencies = module.imports.iter().map(dependency).collect::<Result<_, _>>()?;
        Ok(sema::ModuleSpec { name: module.name.clone(), path: module.path.clone(), text: None, dependencies })
    };
    with_options_module(modules().enumerate().map(spec).collect::<Result<_, String>>()?, &options.definitions)
}

/// Lets every module import the definitions, even if there are none, unless the program has its own `options`.
fn with_options_module(
    mut modules: Vec<sema::ModuleSpec>,
    definitions: &[(String, String)],
) -> Result<Vec<sema::ModuleSpec>, String> {
    const NAME: &str = "options";
    if modules.iter().any(|module| module.name == NAME) {
        let Some((defined, _)) = definitions.first() else { return Ok(modules) };
        return Err(format!("'{defined}' cannot be defined in '{NAME}', since another module has that name"));
    }
    let position = modules.len();
    modules.iter_mut().for_each(|module| module.dependencies.push((NAME.into(), position)));
    let text = Some(zig_text::options_module(definitions));
    modules.push(sema::ModuleSpec { name: NAME.into(), path: "(options).zig".into(), text, dependencies: Vec::new() });
    Ok(modules)
}

fn no_entry_point(module: &ir::Module, options: &Options) -> Error {
    let error = Error::new(Span::default(), format!("'{}' has no entry point", options.root.path.display()))
        .help("export a function with a stage's calling convention, as in 'export fn main() callconv(.kernel) void'");
    match module.exports.first() {
        Some(export) => error.note(export.span, "this export is an ordinary function; '--lib' keeps it for linking"),
        None => error,
    }
}
