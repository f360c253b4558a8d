//! Keeps a program to what WebGPU has, where the IR is the place for that.
//!
//! [`pointers`](super::pointers) turns buffers into words, and code generation does the rest.

mod interface;
mod operations;

pub use self::interface::check_interface;
pub use self::operations::replace_operations;
use crate::ir::{Function, Module};

/// Whether a function takes or returns an image or a sampler, which WebGPU must be able to trace to its variable.
pub fn must_inline(module: &Module, function: &Function) -> bool {
    function.body.is_some() && !function.is_noinline && function.passes_handle(module)
}
