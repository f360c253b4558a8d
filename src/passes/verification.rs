//! Holds each pass to the phase that it promises. Only builds with debug assertions do this.

use super::Options;
use crate::ir::{self, Function, FunctionId, Module, Phase};
use crate::named::Named;

/// Panics unless `function` is in `phase`. `pass` is what has just run, for the message.
pub fn verify_function(module: &Module, function: &Function, options: &Options, phase: Phase, pass: &str) {
    if cfg!(debug_assertions) {
        let violations = ir::verify(module, function, phase, options.target.os);
        let lines: Vec<_> = violations.iter().map(|violation| violation.describe(module, function)).collect();
        assert!(lines.is_empty(), "the IR is not {} after {pass}:\n{}", phase.name(), lines.join("\n"));
    }
}

/// The same for some functions of the module.
pub fn verify_functions(module: &Module, ids: &[FunctionId], options: &Options, phase: Phase, pass: &str) {
    if cfg!(debug_assertions) {
        for &id in ids {
            verify_function(module, &module.functions[id], options, phase, pass);
        }
    }
}
