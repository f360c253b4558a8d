//! The module to run: compiled from source, or read from any compiler's file.

use std::path::{Path, PathBuf};

use crate::cli::arguments::Arguments;
use crate::cli::commands::Flag;
use crate::cli::{Failure, build, settings};
use crate::declared::Declared;
use crate::device::Api;
use crate::driver;
use crate::options::{Options, Reporting};
use crate::report::Diagnostic;
use crate::source::SourceProvider;
use crate::spirv::report::ReportTable;
use crate::spirv::{Capability, Module};
use crate::target::Optimize;

pub struct Program {
    pub module: Module,
    pub api: Api,
    pub declared: Declared,
    /// Present if the module fills a report.
    pub report: Option<ReportTable>,
    pub makes_checks: bool,
    /// The file that was named, then all that were read.
    pub files: Vec<PathBuf>,
    pub notes: Vec<Diagnostic>,
}

impl Program {
    /// `reporting` has all but what the flags decide.
    pub fn load(arguments: &Arguments, reporting: Reporting, files: &dyn SourceProvider) -> Result<Self, Failure> {
        match arguments.only_operand() {
            Ok(path) if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("spv")) => {
                Self::read(path, files)
                    .map_err(|cause| Failure::input(format!("cannot read '{}': {cause}", path.display())))
            }
            _ => Self::compile(arguments, reporting, files),
        }
    }

    fn read(path: &Path, files: &dyn SourceProvider) -> Result<Self, String> {
        let module =
            Module::decode(&files.read(path).map_err(|error| error.to_string())?).map_err(|error| error.to_string())?;
        let api = if module.capabilities().any(|capability| capability == Capability::Kernel) {
            Api::OpenCl
        } else {
            Api::Vulkan
        };
        let report = ReportTable::read(&module)?;
        let (declared, notes) = Default::default();
        Ok(Self { module, api, declared, makes_checks: report.is_some(), report, files: vec![path.into()], notes })
    }

    fn compile(arguments: &Arguments, reporting: Reporting, files: &dyn SourceProvider) -> Result<Self, Failure> {
        let options = settings::options(arguments)?;
        let makes_checks = matches!(options.optimize, Optimize::Safe | Optimize::Debug) || arguments.has(Flag::Checks);
        let binding = options.reporting.and_then(|given| given.binding);
        let options = Options { reporting: Some(Reporting { binding, makes_checks, ..reporting }), ..options };
        let api = settings::api(&options)?;
        let compilation = build::succeeded(driver::compile(&options, files))?;
        Ok(Self {
            module: compilation.module.expect("a module, as there are no errors"),
            api,
            declared: compilation.declared,
            report: compilation.report,
            makes_checks,
            files: [options.root.path].into_iter().chain(compilation.files).collect(),
            notes: compilation.diagnostics,
        })
    }
}
