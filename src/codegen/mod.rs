//! IR to SPIR-V. Runs of functions become fragments, each with its own ids, and the linker merges those.

mod assembly;
mod capabilities;
mod constants;
mod context;
mod debug_info;
mod entry_points;
mod float_modes;
mod fragment;
mod function;
mod globals;
mod memory_model;
mod opengl;
mod scopes;
mod specialization;
mod types;
mod unused;
mod webgpu;

use rspirv::spirv::Op;

use self::context::Context;
use self::fragment::Fragment;
use crate::diagnostic::Error;
use crate::ir::{FunctionId, Module};
use crate::parallel;
use crate::passes::{Options, Program};
use crate::source::{SourceMap, Span};
use crate::spirv::{self, LinkOptions, Section, link_fragments};
use crate::target::Os;

/// A fragment ends after this many instructions, whatever the number of threads.
const FRAGMENT_SIZE: usize = 8000;
const MAX_ID_BOUND: usize = 4_194_303;
const MAX_GLOBALS: usize = 65_535;

/// `program` is what the passes returned for `module` with the same options.
pub fn generate(
    module: Module,
    program: &Program,
    sources: &SourceMap,
    options: &Options,
) -> Result<spirv::Module, Vec<Error>> {
    let context = Context::new(&module, program, sources, options);
    let (fragments, shared_bound) = (emit_fragments(&context)?, context.shared_bound());
    let span = module.entry_points.first().map_or(Span::default(), |entry| entry.span);
    let link = || link_fragments(&fragments, shared_bound, LinkOptions { library: options.library });
    let at_entry_point = |message| vec![Error::new(span, message)];
    let linked = if options.is_webgpu() {
        let linked = link().map_err(|error| at_entry_point(error.message))?;
        webgpu::finish(linked, &module).map_err(|error| vec![error.or_at(span)])?
    } else {
        parallel::while_dropping(options.jobs, module, link).map_err(|error| at_entry_point(error.message))?
    };
    within_limits(linked).map_err(at_entry_point)
}

fn emit_fragments(context: &Context) -> Result<Vec<spirv::Module>, Vec<Error>> {
    let Context { module, program, options, .. } = *context;
    let emit_run = |functions: &[FunctionId]| {
        let (mut fragment, mut strict) = (Fragment::new(context), Vec::new());
        for &id in functions {
            function::emit(&mut fragment, id);
            let widths = float_modes::strict_widths(&module.functions[id]);
            if !widths.is_empty() {
                strict.push((id, widths));
            }
        }
        (fragment, strict)
    };
    let (mut fragments, strict): (Vec<_>, Vec<_>) =
        parallel::map(options.jobs, divide_into_runs(context), emit_run).into_iter().unzip();
    let files: Vec<_> = fragments.iter().flat_map(|fragment| fragment.files.keys().copied()).collect();
    if let Some(last) = fragments.last_mut() {
        last.header(&files);
        if options.debug_info {
            last.debug_header();
        }
        last.float_controls(&strict.into_iter().flatten().collect());
    }
    let errors: Vec<_> = fragments.iter_mut().filter_map(|fragment| fragment.error.take()).collect();
    if !errors.is_empty() {
        return Err(errors.into_iter().map(|error| program.source_calls.trace(module, error)).collect());
    }
    if options.target.os == Os::OpenGl {
        fragments.iter_mut().for_each(|fragment| opengl::respell(&mut fragment.output));
    }
    Ok(fragments.into_iter().map(|fragment| fragment.output).collect())
}

fn within_limits(module: spirv::Module) -> Result<spirv::Module, String> {
    let globals = module.section(Section::Globals).filter(|instruction| instruction.is(Op::Variable));
    let counts = [(module.bound() as usize, MAX_ID_BOUND, "ids"), (globals.count(), MAX_GLOBALS, "global variables")];
    match counts.into_iter().find(|(count, limit, _)| count > limit) {
        Some((count, limit, what)) => Err(format!("the module needs {count} {what}, and SPIR-V's limit is {limit}")),
        None => Ok(module),
    }
}

/// Divides the functions among at least one fragment.
fn divide_into_runs<'a>(&Context { module, program, options, .. }: &Context<'a>) -> Vec<&'a [FunctionId]> {
    let order = &program.calls.order[..];
    // A variable that assembly declares has no shared id, so all its users must be in one fragment. Nor does the
    // linker merge what a debugger is told.
    if order.is_empty() || program.interface.has_assembly_variables || options.debug_info {
        return vec![order];
    }
    let mut size = 0;
    let is_full = |&id: &FunctionId| {
        size += module.functions[id].instructions.len();
        size >= FRAGMENT_SIZE && std::mem::take(&mut size) > 0
    };
    order.split_inclusive(is_full).collect()
}
