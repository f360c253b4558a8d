//! The tests of a program. They are analysed together, and each goes through the back end alone.

use std::collections::BTreeSet;

use super::report::{self, REPORT_BYTES, Report, Verdict};
use crate::checks::TOO_DEEP;
use crate::checks::text::with_details;
use crate::declared::Declared;
use crate::diagnostic::Error;
use crate::driver::{self, Compilation};
use crate::ir::{self, FunctionId, Op};
use crate::options::{DEFAULT_HEAP_SIZE, Options, Reporting};
use crate::report::{Diagnostic, Severity};
use crate::sema::{self, Analysis, Site};
use crate::source::{SourceMap, SourceProvider};
use crate::spirv;

/// One test, ready to run.
pub struct Compiled {
    pub module: spirv::Module,
    /// Where its reports go, unless it is a kernel.
    pub report_binding: Option<(u32, u32)>,
    pub report_bytes: usize,
    pub declared: Declared,
    pub warnings: Vec<Diagnostic>,
}

pub struct Suite<'a> {
    options: &'a Options,
    sources: SourceMap,
    analysis: Analysis,
}

impl Suite<'_> {
    /// Analyses the tests whose names contain a filter, and gives them to `run`.
    pub fn analyze<T>(
        options: &Options,
        provider: &dyn SourceProvider,
        filters: Vec<String>,
        run: impl FnOnce(&Suite) -> T,
    ) -> Result<T, Vec<Diagnostic>> {
        let reporting = Some(Reporting { makes_checks: true, ..Reporting::default() });
        let options = &Options { reporting, ..options.clone() };
        let modules = driver::module_specs(options).map_err(|message| vec![Diagnostic::general(message)])?;
        let request = driver::request(options, &modules, provider, sema::Goal::Tests { filters });
        let mut sources = SourceMap::default();
        let analysis = driver::guarded(|| sema::analyze(&mut sources, &request));
        let mut analysis = analysis.map_err(|bug| vec![Diagnostic::new(Severity::Bug, bug, &sources)])?;
        analysis.module.measure(options.target.pointer_bits);
        analysis.tests.sort_by_key(|test| test.span.start);
        Ok(run(&Suite { options, sources, analysis }))
    }

    /// What analysis found wrong, in tests or elsewhere.
    pub fn errors(&self) -> Vec<Diagnostic> {
        Diagnostic::from_errors(self.analysis.errors.clone(), &self.sources)
    }

    /// The warnings of analysis. Those of the back end come with each test.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let (mut compilation, warnings) = (Compilation::default(), self.analysis.warnings.clone());
        compilation.warn(Diagnostic::from_warnings(warnings, &self.sources), self.options.warnings);
        compilation.diagnostics
    }

    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.analysis.tests.iter().map(|test| test.name.as_str())
    }

    /// The module for one test. There are no diagnostics if its errors are among [`errors`](Self::errors).
    pub fn compile(&self, test: usize, is_interpreted: bool) -> Result<Compiled, Vec<Diagnostic>> {
        let module =
            self.analysis.tests[test].entry_point.and_then(|entry| self.isolate(entry)).ok_or_else(Vec::new)?;
        let invocations: u32 = module.entry_points[0].modes.workgroup.into_iter().flatten().product();
        let reporting = self.options.reporting.map(|reporting| Reporting { is_interpreted, ..reporting });
        let (options, mut compilation) = (Options { reporting, ..self.options.clone() }, Compilation::default());
        match driver::guarded(|| driver::back_end(module, &self.sources, &options, true, &mut compilation)) {
            Ok(Ok(())) if compilation.has_errors() => Err(compilation.diagnostics),
            Ok(Ok(())) => Ok(Compiled {
                module: compilation.module.ok_or_else(Vec::new)?,
                report_binding: compilation.report.and_then(|table| table.binding),
                report_bytes: invocations as usize * REPORT_BYTES,
                declared: compilation.declared,
                warnings: compilation
                    .diagnostics
                    .into_iter()
                    .filter(|found| found.severity == Severity::Warning)
                    .collect(),
            }),
            Ok(Err(errors)) => Err(Diagnostic::from_errors(errors, &self.sources)),
            Err(bug) => Err(vec![Diagnostic::new(Severity::Bug, bug, &self.sources)]),
        }
    }

    /// The program with one entry point. `None` if that reaches a function that failed analysis.
    fn isolate(&self, entry: usize) -> Option<ir::Module> {
        let whole = &self.analysis.module;
        let mut entry = whole.entry_points[entry].clone();
        let hooks = whole.reporter.as_ref()?.hooks[&entry.stage];
        let roots = whole.module_assembly.iter().copied().chain([entry.function, hooks.enter, hooks.leave]);
        let reached = reached_functions(whole, roots.chain(whole.overflow_handler));
        if let Some(&(_, size)) = self.analysis.test_workgroups.iter().find(|(function, _)| reached.contains(function))
        {
            entry.modes.workgroup = Some(size);
        }
        if !self.analysis.errors.is_empty() && reached.iter().any(|&function| whole.functions[function].body.is_none())
        {
            return None;
        }
        let functions = whole
            .functions
            .iter()
            .map(|(id, function)| if reached.contains(&id) { function.clone() } else { function.declaration() });
        Some(ir::Module {
            definitions: whole.definitions.clone(),
            pointees: whole.pointees.clone(),
            constants: whole.constants.clone(),
            globals: whole.globals.clone(),
            functions: functions.collect::<Vec<_>>().into(),
            entry_points: vec![entry],
            module_assembly: whole.module_assembly.clone(),
            has_indirect_calls: whole.has_indirect_calls,
            reporter: whole.reporter.clone(),
            scopes: whole.scopes.clone(),
            overflow_handler: whole.overflow_handler,
            templates: whole.templates.clone(),
            texts: whole.texts.clone(),
            ..ir::Module::default()
        })
    }

    /// Reads the buffer that a test filled. A failure comes with its place and its values.
    pub fn read_reports(&self, test: usize, bytes: &[u8]) -> (Verdict, Option<Diagnostic>) {
        let reports = bytes.chunks(REPORT_BYTES).map(|bytes| report::read(bytes, &self.analysis.module.texts));
        let outcomes: Vec<_> = reports.map(|report| self.outcome(test, &report)).collect();
        let verdict = outcomes.iter().map(|outcome| outcome.0).max().unwrap_or(Verdict::Unfinished);
        let first = outcomes.iter().position(|outcome| outcome.0 == verdict).unwrap_or_default();
        let error = outcomes[first].1.clone().map(|error| match outcomes.len() {
            1 => error,
            total => {
                let count = outcomes.iter().filter(|outcome| outcome.0 >= Verdict::Failed).count();
                error.help(format!("this is invocation {first}; {count} of {total} failed"))
            }
        });
        (verdict, error.map(|error| Diagnostic::new(Severity::Error, error, &self.sources)))
    }

    /// Of one invocation.
    fn outcome(&self, test: usize, report: &Report) -> (Verdict, Option<Error>) {
        let site = (report.site as usize).checked_sub(1).and_then(|index| self.analysis.sites.get(index));
        let Some(message) = self.complaint(report, site) else { return (report.verdict, None) };
        let mut lines: Vec<_> = report.text.lines().collect();
        let message = lines.pop().map_or(message.clone(), |last| format!("{message}: {last}"));
        let span =
            site.filter(|_| report.verdict >= Verdict::Failed).map_or(self.analysis.tests[test].span, |site| site.span);
        let mut error = lines
            .into_iter()
            .fold(Error::new(span, message), |error, line| error.help(format!("printed earlier: {line}")));
        if report.is_heap_full {
            let size = self.options.heap_size.unwrap_or(DEFAULT_HEAP_SIZE);
            error = error.help(format!("the heap of {size} bytes ran out; '--heap-size' allows more"));
        }
        (if report.verdict == Verdict::Passed { Verdict::Failed } else { report.verdict }, Some(error))
    }

    fn complaint(&self, report: &Report, site: Option<&Site>) -> Option<String> {
        Some(match report.verdict {
            Verdict::Passed if report.leaked > 0 => {
                format!("the test leaks {} bytes of 'std.testing.allocator'", report.leaked)
            }
            Verdict::Passed if report.has_logged_error => "the test logged an error".into(),
            Verdict::Passed | Verdict::Skipped => return None,
            Verdict::Unfinished => "the test ended early, at a limit of the device".into(),
            Verdict::Panicked if report.site == TOO_DEEP => {
                let depth = self.options.recursion_depth;
                format!("a recursion is more than {depth} calls deep; '--recursion-depth' allows more")
            }
            Verdict::Panicked => {
                site.map_or("panic".into(), |site| with_details(&site.message, &site.details, &report.values))
            }
            Verdict::Failed => {
                let name =
                    report.error_code.checked_sub(1).and_then(|index| self.analysis.module.error_names.get(index));
                format!("error.{}", name.map_or("(unknown)", String::as_str))
            }
        })
    }

    /// An error at a test's declaration.
    pub fn error_at_test(&self, test: usize, message: String) -> Diagnostic {
        Diagnostic::new(Severity::Error, Error::new(self.analysis.tests[test].span, message), &self.sources)
    }
}

fn reached_functions(module: &ir::Module, roots: impl Iterator<Item = FunctionId>) -> BTreeSet<FunctionId> {
    let (mut reached, mut pending) = (BTreeSet::new(), Vec::from_iter(roots));
    while let Some(function) = pending.pop() {
        if reached.insert(function) {
            pending.extend(module.mentioned_functions(&module.functions[function]).into_iter().map(|(id, _)| id));
            let instructions = module.functions[function].instructions.iter();
            pending.extend(instructions.filter_map(|(_, instruction)| {
                if let Op::Call(callee, _) = instruction.op { Some(callee) } else { None }
            }));
        }
    }
    reached
}
