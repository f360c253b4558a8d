//! `zspv dis`, `zspv link` and `zspv reflect`.

use std::io::{self, Read};
use std::path::Path;

use super::arguments::Arguments;
use super::commands::Flag;
use super::{Failure, Outcome, build, output, reflection, settings};
use crate::driver;
use crate::source::FileSystem;
use crate::spirv::{self, LinkOptions, Module};

/// The largest module that is read, in bytes.
const MODULE_SIZE_LIMIT: u64 = 512 << 20;

pub fn disassemble(arguments: &Arguments) -> Outcome {
    let path = arguments.only_operand()?;
    write_text(arguments, &read(path)?.disassemble())
}

pub fn link(arguments: &Arguments) -> Outcome {
    let paths: Vec<&Path> = arguments.operands().collect();
    if paths.is_empty() {
        return Err(arguments.wrong_operands());
    }
    let destination = arguments.path(Flag::Output).ok_or_else(|| arguments.wrong_operands())?;
    let modules: Vec<Module> = paths.iter().map(|path| read(path)).collect::<Result<_, _>>()?;
    let options = LinkOptions { library: arguments.has(Flag::Library) };
    let linked = spirv::link(&modules, options).map_err(|error| {
        let names: Vec<String> = error.modules.iter().map(|&index| format!(" '{}'", paths[index].display())).collect();
        Failure::input(format!("cannot link{}: {error}", names.join(" and")))
    })?;
    if !options.library && linked.entry_points().next().is_none() {
        return Err(Failure::input("no module has an entry point; '--lib' keeps the exports for linking again"));
    }
    output::write(destination, &linked.encode(), &[]).map(|()| Vec::new())
}

pub fn reflect(arguments: &Arguments) -> Outcome {
    let render = match (arguments.has(Flag::Json), arguments.has(Flag::Zig)) {
        (true, true) => return Err(Failure::Usage("choose one of '--json' and '--zig'".into())),
        (true, false) => reflection::json,
        (false, true) => reflection::zig,
        (false, false) => reflection::tables,
    };
    let is_source = |path: &Path| path.extension().is_some_and(|extension| extension == "zig");
    let (module, warnings) = if arguments.has(Flag::Module) || arguments.operands().any(is_source) {
        let compilation = build::succeeded(driver::compile(&settings::options(arguments)?, &FileSystem))?;
        (compilation.module, compilation.diagnostics)
    } else {
        (Some(read(arguments.only_operand()?)?), Vec::new())
    };
    write_text(arguments, &module.as_ref().map(render).unwrap_or_default()).map(|_| warnings)
}

fn write_text(arguments: &Arguments, text: &str) -> Outcome {
    let inputs: Vec<_> = arguments.operands().map(Path::to_owned).collect();
    output::write(arguments.path(Flag::Output).unwrap_or(Path::new("-")), text.as_bytes(), &inputs).map(|()| Vec::new())
}

/// `-` is standard input.
pub fn read(path: &Path) -> Result<Module, Failure> {
    let failure = |cause: &dyn std::fmt::Display| Failure::input(format!("cannot read '{}': {cause}", path.display()));
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        Box::new(std::fs::File::open(path).map_err(|error| failure(&error))?)
    };
    let mut bytes = Vec::new();
    if source.take(MODULE_SIZE_LIMIT + 1).read_to_end(&mut bytes).map_err(|error| failure(&error))? as u64
        > MODULE_SIZE_LIMIT
    {
        return Err(failure(&format_args!("it is larger than the limit of {} MiB", MODULE_SIZE_LIMIT >> 20)));
    }
    Module::decode(&bytes).map_err(|error| failure(&error))
}
