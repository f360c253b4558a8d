//! The branches from which no invocation goes on.
//!
//! A failed check, a panic or a `discard` does not divide the group: those that remain are still together. Strictly a
//! discarded fragment has no derivatives to give, but drivers keep it running for its neighbours, and shaders count on
//! that.

use rspirv::spirv;

use super::{Walker, operations};
use crate::ir::{Assembly, Function, FunctionId, Op, RegionId, ValueId};

/// The function of `std/report` that a test calls as it returns an error, which is how it fails.
const ERROR_RECORDER: &str = "recordError";

impl Walker<'_> {
    /// Whether every invocation that enters a region ends there, or fails its test.
    pub fn is_ending(&mut self, id: FunctionId, region: RegionId) -> bool {
        if let Some(&known) = self.endings.get(&(id, region)) {
            return known;
        }
        // This is what recursion finds.
        self.endings.insert((id, region), false);
        let function = &self.subject.module.functions[id];
        let values = &function.regions[region];
        let end = values.iter().position(|&value| self.ends(function.op(value)));
        let is_ending = end.is_some_and(|end| !self.may_leave(function, &values[..end], &mut Vec::new()));
        self.endings.insert((id, region), is_ending);
        is_ending
    }

    pub fn kills(&self, assembly: &Assembly) -> bool {
        let has = |test: fn(spirv::Op) -> bool| operations::has_instruction(self.subject, assembly, test);
        has(|op| matches!(op, spirv::Op::Kill | spirv::Op::TerminateInvocation))
            && !has(|op| matches!(op, spirv::Op::BranchConditional | spirv::Op::Switch))
    }

    fn ends(&mut self, op: &Op) -> bool {
        let module = self.subject.module;
        let reports = !module.abort_boundaries.is_empty();
        match *op {
            Op::Abort | Op::Unreachable => true,
            Op::Assembly(ref assembly) => self.kills(assembly),
            Op::Call(callee, _) if reports && module.functions[callee].name == ERROR_RECORDER => true,
            Op::Call(callee, _) => module.functions[callee].body.is_some_and(|body| self.is_ending(callee, body)),
            _ => false,
        }
    }

    /// Whether some instructions have a jump to anything but their own constructs and those that are `inside`.
    fn may_leave(&mut self, function: &Function, values: &[ValueId], inside: &mut Vec<ValueId>) -> bool {
        self.steps += values.len();
        values.iter().any(|&value| match *function.op(value) {
            Op::Return(_) => true,
            Op::Break { target, .. } | Op::Continue(target) => !inside.contains(&target),
            ref op => {
                inside.push(value);
                let leaves =
                    op.regions().iter().any(|&inner| self.may_leave(function, &function.regions[inner], inside));
                inside.pop();
                leaves
            }
        })
    }
}
