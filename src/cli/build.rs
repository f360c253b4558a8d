//! `zspv build` and `zspv check`.

use std::path::{Path, PathBuf};

use super::arguments::Arguments;
use super::commands::Flag;
use super::depfile::{self, Reader};
use super::{Failure, Outcome, output, settings};
use crate::driver::{self, Compilation, Part};
use crate::options::Options;
use crate::source::SourceProvider;
use crate::spirv::Module;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Emit {
    Binary,
    Assembly,
    Ir,
}

pub fn check(arguments: &Arguments, files: &dyn SourceProvider) -> Outcome {
    let paths: Vec<_> = arguments.operands().collect();
    if paths.len() <= 1 && !paths.iter().any(|path| is_module(path)) {
        return check_source(arguments, files);
    }
    let part = |(position, &path): (usize, &&Path)| {
        if !is_module(path) {
            return Ok(Part::Source(settings::options(&arguments.with_operand(position))?.into()));
        }
        let bytes = files.read(path).map_err(|error| error.to_string());
        let module = bytes.and_then(|bytes| Module::decode(&bytes).map_err(|error| error.to_string()));
        let module = module.map_err(|cause| Failure::input(format!("cannot read '{}': {cause}", path.display())))?;
        Ok(Part::Module(path.into(), module.into()))
    };
    let parts = paths.iter().enumerate().map(part).collect::<Result<Vec<_>, Failure>>()?;
    let policy = settings::warnings(arguments, &settings::project(arguments, paths[0])?)?;
    succeeded(driver::check_together(&parts, policy, files)).map(|compilation| compilation.diagnostics)
}

fn check_source(arguments: &Arguments, files: &dyn SourceProvider) -> Outcome {
    succeeded(driver::check(&settings::options(arguments)?, files)).map(|compilation| compilation.diagnostics)
}

fn is_module(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("spv"))
}

pub fn build(arguments: &Arguments, files: &dyn SourceProvider) -> Outcome {
    if arguments.has(Flag::NoOutput) {
        return check_source(arguments, files);
    }
    let emit = arguments.choice(Flag::Emit, emit)?.unwrap_or(Emit::Binary);
    let options = Options { keep_ir: emit == Emit::Ir, ..settings::options(arguments)? };
    let destination = match arguments.path(Flag::Output) {
        Some(path) => path.to_owned(),
        None if emit == Emit::Binary => default_output(&options.root.path),
        None => PathBuf::from("-"),
    };
    let compilation = succeeded(driver::compile(&options, files))?;
    let bytes = match (emit, &compilation.module) {
        (Emit::Binary, Some(module)) => module.encode(),
        (Emit::Assembly, Some(module)) => module.disassemble().into_bytes(),
        _ => compilation.ir.unwrap_or_default().into_bytes(),
    };
    if let Some(path) = arguments.path(Flag::Depfile) {
        let reader = arguments.choice(Flag::DepfileFormat, Reader::from_name)?.unwrap_or(Reader::of(path));
        let project_file = settings::project_file(arguments, &options.root.path);
        let files: Vec<PathBuf> = compilation.files.iter().cloned().chain(project_file).collect();
        output::write(path, &depfile::text(reader, &destination, &files).map_err(Failure::input)?, &files)?;
    }
    output::write(&destination, &bytes, &compilation.files)?;
    Ok(compilation.diagnostics)
}

pub fn succeeded(compilation: Compilation) -> Result<Compilation, Failure> {
    if compilation.has_errors() { Err(Failure::Input(compilation.diagnostics)) } else { Ok(compilation) }
}

fn emit(name: &str) -> Option<Emit> {
    match name {
        "spv" => Some(Emit::Binary),
        "asm" => Some(Emit::Assembly),
        "ir" => Some(Emit::Ir),
        _ => None,
    }
}

/// `shaders/sky.frag.zig` gives `sky.frag.spv`.
pub fn default_output(root: &Path) -> PathBuf {
    Path::new(root.file_name().unwrap_or_default()).with_extension("spv")
}
