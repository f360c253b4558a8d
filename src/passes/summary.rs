//! What the passes over the whole program want to know of each function.
//!
//! Those passes run on one thread, and most have no business with most functions. So functions are summed up in
//! parallel, and a pass reads only those that concern it.

use std::ops::Range;

use crate::gpu::Intrinsic;
use crate::gpu::intrinsics::Convergence;
use crate::index::Table;
use crate::ir::{Function, FunctionId, Module, Op};
use crate::source::Span;

pub type Summaries = Table<FunctionId, Summary>;

#[derive(Clone, Copy)]
pub struct Call {
    pub caller: FunctionId,
    pub callee: FunctionId,
    pub span: Span,
}

/// All but `calls` may also count instructions that no region lists.
#[derive(Clone, Default)]
pub struct Summary {
    /// In program order. Then come the functions whose addresses it takes, while those may still be called.
    pub calls: Vec<Call>,
    pub has_abort: bool,
    /// Whether it has assembly, an intrinsic, or a constant that may hold the address of a global.
    pub touches_interface: bool,
    pub has_pointers: bool,
    /// Whether it has assembly, or an intrinsic that depends on other invocations.
    pub may_converge: bool,
    pub has_specialization: bool,
    /// The source offsets that the instructions span.
    pub extent: Range<u32>,
}

impl Summary {
    /// `caller` is the id of `function`, which need not be in the module at the moment.
    pub fn of(module: &Module, caller: FunctionId, function: &Function) -> Self {
        let mut summary = Self::default();
        let (mut has_calls, mut first, mut last) = (false, u32::MAX, 0);
        for (_, instruction) in function.instructions.iter() {
            let has_pointer = module.has_pointer(instruction.ty);
            summary.has_pointers |= has_pointer;
            match instruction.op {
                Op::Call(..) => has_calls = true,
                Op::Abort => summary.has_abort = true,
                Op::Assembly(_) => (summary.touches_interface, summary.may_converge) = (true, true),
                Op::Intrinsic(intrinsic, _) => {
                    summary.touches_interface = true;
                    summary.may_converge |= intrinsic.row().convergence != Convergence::None;
                    summary.has_specialization |=
                        matches!(intrinsic, Intrinsic::Specialization | Intrinsic::WorkgroupSize);
                }
                Op::Constant(_) => summary.touches_interface |= has_pointer,
                _ => {}
            }
            if instruction.span.start != Span::default().start {
                (first, last) = (first.min(instruction.span.start), last.max(instruction.span.end));
            }
        }
        summary.extent = first..last + 1;
        if has_calls {
            function.walk(|_, instruction| {
                if let Op::Call(callee, _) = instruction.op {
                    summary.calls.push(Call { caller, callee, span: instruction.span });
                }
            });
        }
        if summary.has_pointers {
            let mentioned = module.mentioned_functions(function).into_iter();
            summary.calls.extend(mentioned.map(|(callee, span)| Call { caller, callee, span }));
        }
        summary
    }
}
