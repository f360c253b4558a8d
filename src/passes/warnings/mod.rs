//! Finds what is valid, and yet probably a mistake. It changes nothing.
//!
//! These checks read functions as analysis gives them, so that optimisation does not decide what is said. A warning
//! that is wrong costs more than one that is missing: whatever a check cannot follow counts as right.

mod bindings;
mod divergence;
mod specialization;

pub use self::bindings::is_named_as_view;
use super::summary::Summaries;
use super::{CallGraph, Interface, Templates};
use crate::diagnostic::Error;
use crate::ir::Module;

/// A program whose interface has passed its checks.
#[derive(Clone, Copy)]
pub struct Subject<'p> {
    pub module: &'p Module,
    pub calls: &'p CallGraph,
    pub summaries: &'p Summaries,
    pub interface: &'p Interface,
    pub templates: &'p Templates<'p>,
}

pub fn find(subject: Subject) -> Vec<Error> {
    let Subject { module, calls, summaries, interface, .. } = subject;
    let mut warnings = interface.warnings.clone();
    for (index, entry) in module.entry_points.iter().enumerate() {
        let mut functions = calls.reached_from(entry.function);
        functions.retain(|&id| summaries[id].may_converge || summaries[id].has_specialization);
        warnings.extend(bindings::shared_bindings(module, &interface.globals[index]));
        warnings.extend(specialization::reused_ids(subject, &functions));
        warnings.extend(divergence::divergent_operations(subject, index, &functions));
    }
    warnings
}
