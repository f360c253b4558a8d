//! What the passes over the whole program want to know of each function.
//!
//! Those passes run on one thread, and most have no business with most functions. So the thread that has just worked
//! on a function sums it up, and they read only the functions that concern them.

use super::call_graph::Call;
use crate::ir::{Function, FunctionId, Module, Op};

#[derive(Clone, Default)]
pub struct Summary {
    pub calls: Vec<Call>,
    pub has_abort: bool,
    pub has_pointers: bool,
}

impl Summary {
    /// `function` must have been swept, so that it lists every call that it holds.
    pub fn of(module: &Module, caller: FunctionId, function: &Function) -> Self {
        let mut summary = Self::default();
        for (_, instruction) in function.instructions.iter() {
            summary.has_pointers |= module.has_pointer(instruction.ty);
            match instruction.op {
                Op::Call(callee, _) => summary.calls.push(Call { caller, callee, span: instruction.span }),
                Op::Abort => summary.has_abort = true,
                _ => {}
            }
        }
        summary
    }
}
