//! `zspv build` and `zspv check`.

use std::path::{Path, PathBuf};

use super::arguments::Arguments;
use super::commands::Flag;
use super::{Failure, Outcome, output, settings};
use crate::driver::{self, Compilation, Part};
use crate::options::Options;
use crate::project::Project;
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
    let policy = settings::warnings(arguments, &Project::find(paths[0]).map_err(Failure::input)?)?;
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
    if let Some(depfile) = arguments.path(Flag::Depfile) {
        let files: Vec<PathBuf> = compilation.files.iter().cloned().chain(settings::project_file(arguments)).collect();
        output::write(depfile, &make_rule(&destination, &files)?, &files)?;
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

/// A rule that make, ninja and Zig's build system all read.
fn make_rule(target: &Path, files: &[PathBuf]) -> Result<Vec<u8>, Failure> {
    let mut rule = Vec::new();
    escape_for_make(target, &mut rule)?;
    rule.push(b':');
    for file in files {
        rule.push(b' ');
        escape_for_make(file, &mut rule)?;
    }
    rule.push(b'\n');
    Ok(rule)
}

fn escape_for_make(path: &Path, rule: &mut Vec<u8>) -> Result<(), Failure> {
    for &byte in path.as_os_str().as_encoded_bytes() {
        match byte {
            b'\n' | b'\r' | b'\t' => return Err(Failure::input(format!("a depfile cannot name the path {path:?}"))),
            b' ' | b'#' => rule.extend([b'\\', byte]),
            b'$' => rule.extend(b"$$"),
            _ => rule.push(byte),
        }
    }
    Ok(())
}
