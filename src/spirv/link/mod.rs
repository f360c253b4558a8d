//! Merges modules into one, without duplicates and without what nothing reaches.
//!
//! `merge` copies every input into a [`program::Program`] under one set of ids, and `emit` writes out its live
//! part. Only `merge` consults the grammar: it records which words are ids.

mod emit;
mod foreign;
mod merge;
mod program;
mod symbols;
mod type_graph;

use std::fmt;

use super::Module;

/// How to link.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LinkOptions {
    /// Keep the exports, and allow imports that nothing defines, so that the result can be linked again.
    pub library: bool,
}

/// Why modules cannot be linked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LinkError {
    /// The positions of the modules involved.
    pub modules: Vec<usize>,
    /// What is wrong.
    pub message: String,
}

impl LinkError {
    fn new(modules: &[usize], message: impl Into<String>) -> Self {
        let mut modules = modules.to_vec();
        modules.dedup();
        Self { modules, message: message.into() }
    }
}

impl fmt::Display for LinkError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for LinkError {}

/// Links modules from any compiler. Imports are resolved against exports by name.
pub fn link(modules: &[Module], options: LinkOptions) -> Result<Module, LinkError> {
    link_fragments(&foreign::prepare(modules)?, 0, options)
}

/// Links the fragments of one compilation. The result depends only on the fragments and their order.
///
/// An id below `shared_bound` names the same function or variable in every fragment. A fragment may use one
/// without declaring it, and if several define it, the first definition counts. Every other id is private to
/// its fragment. Any fragment may hold any section; an entry point need list no interface.
pub(crate) fn link_fragments(
    fragments: &[Module],
    shared_bound: u32,
    options: LinkOptions,
) -> Result<Module, LinkError> {
    let too_long = |op| LinkError::new(&[], format!("an Op{op:?} is longer than the 65,535 words that SPIR-V allows"));
    if let Some(op) = fragments.iter().find_map(Module::overflow) {
        return Err(too_long(op));
    }
    let module = emit::emit(&merge::merge(fragments, shared_bound, options)?)?;
    module.overflow().map_or(Ok(module), |op| Err(too_long(op)))
}
