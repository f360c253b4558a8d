//! Bounds on comptime evaluation, so that no program can hang the compiler or exhaust its memory.
//!
//! The pool bounds the work and the memory of single operations.

use std::sync::atomic::Ordering;

use super::{Exit, Outcome, Sema};
use crate::budget::Limit;
use crate::diagnostic::Error;
use crate::pool::{MAX_INTEGER_BITS, MAX_STEPS};
use crate::{limit, stack};

/// Zig's default for `@setEvalBranchQuota`.
const DEFAULT_BRANCH_QUOTA: u64 = 1000;
/// Comptime calls, inline calls and declarations that wait for one another.
const MAX_DEPTH: usize = 4096;
pub const MAX_INSTANCES: usize = 200_000;
/// Of a function's regions before optimisation, which removes many. It bounds the stack that passes need.
pub const MAX_NESTING: u32 = 8192;
/// Of a function before optimisation. It is below SPIR-V's limit, so that a refusal need not wait for the passes.
pub const MAX_VARIABLES: usize = 250_000;
/// What slow operations count as. Each takes about as long as evaluating this many expressions.
pub const CALL_STEPS: u64 = 16;
pub const TYPE_STEPS: u64 = 64;
pub const FLOAT_FUNCTION_STEPS: u64 = 64;
pub const FILE_STEPS: u64 = 300;
pub const ERROR_STEPS: u64 = 2000;
/// Checking every limit at every step would slow the evaluator.
const STEPS_BETWEEN_AUDITS: u64 = 1024;
/// Evaluating one call or declaration may take this much stack; syntax bounds how deep an expression nests.
const STACK_MARGIN: usize = stack::SIZE / 4;

#[derive(Default)]
pub struct Effort {
    /// Besides those of the pool.
    pub steps: u64,
    /// Of the functions that are finished.
    pub instructions: usize,
    next_audit: u64,
    /// Once a limit on the whole compilation is reported, all that remains fails silently.
    is_exhausted: bool,
}

impl Sema<'_> {
    /// Runs `work` unless a limit has been reached, and reports the limit of the pool's that it reaches, if any.
    pub(super) fn within_limits<T>(&mut self, work: impl FnOnce(&mut Self) -> T) {
        if !self.effort.is_exhausted
            && let Err(error) = limit::catch(|| work(self))
        {
            // Unwinding restores neither the place nor the chain of calls, so they are those of the culprit.
            let _: Outcome<()> = self.abandon(error.or_at(self.here));
        }
    }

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
    #[inline]
    pub(super) fn count_steps(&mut self, steps: u64) -> Outcome<()> {
        self.effort.steps += steps;
        if self.effort.steps < self.effort.next_audit { Ok(()) } else { self.audit() }
    }

    #[cold]
    fn audit(&mut self) -> Outcome<()> {
        if self.effort.is_exhausted || self.request.cancel.is_some_and(|cancel| cancel.load(Ordering::Relaxed)) {
            self.exhaust("time".into())
        } else if self.effort.steps + self.pool.steps() > MAX_STEPS {
            self.exhaust(format!("{MAX_STEPS} comptime steps"))
        } else if !Limit::Instructions.admits(self.effort.instructions + self.unit.builder.instructions.len()) {
            self.abandon(Limit::Instructions.error(self.here))
        } else {
            self.pool.hold(0);
            self.effort.next_audit = self.effort.steps + STEPS_BETWEEN_AUDITS;
            Ok(())
        }
    }

    /// Reports that the program is past a limit, and abandons the compilation.
    pub(super) fn exhaust<T>(&mut self, limit: String) -> Outcome<T> {
        self.abandon(limit::error(self.here, &limit))
    }

    fn abandon<T>(&mut self, error: Error) -> Outcome<T> {
        self.queue.clear();
        self.effort.next_audit = 0;
        if std::mem::replace(&mut self.effort.is_exhausted, true) { Err(Exit::Failed) } else { self.raise(error) }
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
    pub(super) fn with_stack<T>(&mut self, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        if stack::remaining() < STACK_MARGIN {
            return self.exhaust(format!("{} MiB of stack", (stack::SIZE - STACK_MARGIN) >> 20));
        }
        work(self)
    }

    /// Checks the size of a comptime integer before it is computed.
    pub(super) fn check_integer_bits(&mut self, bits: usize) -> Outcome<()> {
        if bits > MAX_INTEGER_BITS {
            return self.raise(limit::error(self.here, &format!("{MAX_INTEGER_BITS} bits in an integer")));
        }
        self.count_steps(bits as u64 / 64)
    }

    /// Accounts for reading the digits of a number, which takes time in proportion to their square.
    pub(super) fn count_digits(&mut self, digits: usize) -> Outcome<()> {
        self.count_steps((digits as u64).pow(2) / 4096 + digits as u64)
    }
}
