//! Keeps a module to what wgpu loads.
//!
//! [`support`] refuses what cannot be done while it is emitted, and so at its source. The other steps rewrite the
//! finished words, so that they also serve what assembly declares.

mod access;
mod constants;
mod samplers;
mod support;

use rspirv::spirv::Op;

use crate::diagnostic::Error;
use crate::ir;
use crate::source::Span;
use crate::spirv::{LinkOptions, Module, Section, link_fragments};

/// `linked` is the module that `source` has become. An error has no span unless it is about a variable of that.
pub fn finish(mut linked: Module, source: &ir::Module) -> Result<Module, Error> {
    samplers::split(&mut linked, source)?;
    access::narrow_storage_images(&mut linked);
    constants::compute_at_run_time(&mut linked);
    // The steps declare types again and leave the old ones behind. Linking mends both, and each entry point's interface.
    link_fragments(&[linked], 0, LinkOptions::default()).map_err(|error| Error::new(Span::default(), error.message))
}

/// Adds a type to the end of the globals.
fn declare_type(module: &mut Module, op: Op, operands: &[u32]) -> u32 {
    let id = module.new_id();
    module.buffer(Section::Globals).push_parts(op, &[&[id], operands]);
    id
}

/// Adds an instruction that has a result of the type `ty` to the end of a section.
fn add_value(module: &mut Module, section: Section, op: Op, ty: u32, operands: &[u32]) -> u32 {
    let id = module.new_id();
    module.buffer(section).push_parts(op, &[&[ty, id], operands]);
    id
}
