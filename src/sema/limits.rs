//! Bounds on comptime evaluation, so that no program can hang the compiler or exhaust its memory.

use std::sync::atomic::Ordering;

use super::{Outcome, Sema};
use crate::diagnostic::Error;

/// Zig's default for `@setEvalBranchQuota`.
const DEFAULT_BRANCH_QUOTA: u64 = 1000;
/// Expressions evaluated, and items copied, in a whole compilation.
const MAX_STEPS: u64 = 60_000_000;
/// Comptime calls, inline calls and declarations that wait for one another.
const MAX_DEPTH: usize = 4096;
const MAX_VALUES: usize = 8_000_000;
const MAX_ARENA_BYTES: usize = 1 << 30;
const MAX_INSTRUCTIONS: usize = 4_000_000;
pub const MAX_INSTANCES: usize = 200_000;
const MAX_INTEGER_BITS: usize = 1 << 20;

/// Evaluating one call or declaration may take this much stack; syntax bounds how deep an expression nests.
const STACK_MARGIN: usize = 2 << 20;
const STACK_SEGMENT: usize = 32 << 20;

#[derive(Default)]
pub struct Effort {
    pub steps: u64,
    /// Once a limit on the whole compilation is reported, all that remains fails silently.
    is_exhausted: bool,
}

impl Sema<'_> {
    /// Accounts for a comptime loop iteration, or a comptime or inline call.
    pub(super) fn count_branch(&mut self) -> Outcome<()> {
        // Users cannot know how many branches our std takes, so only theirs count.
        if !self.files.is_embedded(self.frame.file) {
            self.unit.branches += 1;
        }
        let quota = self.unit.branch_quota.max(DEFAULT_BRANCH_QUOTA);
        if self.unit.branches > quota {
            let error =
                Error::new(self.here, format!("comptime evaluation took more than {quota} loop iterations and calls"));
            return self.raise(error.help("raise the limit with '@setEvalBranchQuota'"));
        }
        self.count_steps(1)
    }

    /// Accounts for work before it is done.
    pub(super) fn count_steps(&mut self, steps: u64) -> Outcome<()> {
        self.effort.steps = self.effort.steps.saturating_add(steps);
        if self.request.cancel.is_some_and(|cancel| cancel.load(Ordering::Relaxed)) {
            self.exhaust("time".into())
        } else if self.effort.steps > MAX_STEPS {
            self.exhaust(format!("{MAX_STEPS} comptime steps"))
        } else if self.pool.value_count() > MAX_VALUES {
            self.exhaust(format!("{MAX_VALUES} comptime values"))
        } else if self.arena.allocated_bytes() > MAX_ARENA_BYTES {
            self.exhaust(format!("{} MiB of comptime memory", MAX_ARENA_BYTES >> 20))
        } else if self.unit.builder.instructions.len() > MAX_INSTRUCTIONS {
            self.exhaust(format!("{MAX_INSTRUCTIONS} instructions in a function"))
        } else {
            Ok(())
        }
    }

    /// Reports that the program is past a limit, and abandons the compilation.
    pub(super) fn exhaust<T>(&mut self, limit: String) -> Outcome<T> {
        self.queue.clear();
        self.effort.steps = u64::MAX;
        if std::mem::replace(&mut self.effort.is_exhausted, true) {
            return Err(super::Exit::Failed);
        }
        self.fail(format!("the program is past this compiler's limit of {limit}"))
    }

    /// Runs a call or a declaration that the current point waits for. Errors inside get `note`, pointing here.
    pub(super) fn nested<T>(&mut self, note: &'static str, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        if self.reports.trail.len() >= MAX_DEPTH {
            return self.exhaust(format!("{MAX_DEPTH} nested comptime calls and declarations"));
        }
        self.reports.trail.push((self.here, note));
        let result = self.with_stack(work);
        self.reports.trail.pop();
        result
    }

    /// Runs a step of a recursion that the nesting of the source does not bound.
    pub(super) fn with_stack<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        crate::stack::with_margin(STACK_MARGIN, STACK_SEGMENT, || work(self))
    }

    /// Checks the size of a comptime integer before it is computed.
    pub(super) fn check_integer_bits(&mut self, bits: usize) -> Outcome<()> {
        if bits > MAX_INTEGER_BITS {
            return self.fail(format!("this integer is past this compiler's limit of {MAX_INTEGER_BITS} bits"));
        }
        self.count_steps(bits as u64 / 64)
    }
}
