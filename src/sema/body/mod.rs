//! What lasts while one declaration or function is evaluated: its frames, its code so far, and its labels.
//!
//! This folder holds that state and the ways to change it: emitting, branching, looping and jumping. The features
//! in the other folders are written with them. A body reaches the program's lazy answers through [`queries`].

mod advice;
mod branches;
mod code;
mod debugging;
pub mod failures;
pub mod frame;
pub mod gaps;
pub mod labels;
mod operand;
pub mod overwrites;
mod queries;
mod safety;

pub use self::code::Code;
use self::frame::Frame;
pub use self::operand::{Exit, Hint, Operand, Outcome, Recipient, Source};
use super::program::instances::InstanceId;
use super::{Answer, Program, Query};
use crate::budget::Limit;
use crate::diagnostic::Error;
use crate::pool::Pool;
use crate::source::Span;

/// Zig's default for `@setEvalBranchQuota`.
const DEFAULT_BRANCH_QUOTA: u64 = 1000;

/// The evaluation of one declaration or function, with the comptime and inline calls that it makes.
///
/// It only borrows. A call gets a `Body` with another frame, and `@TypeOf` one with other code.
pub struct Body<'b, 'a> {
    pub pool: &'b mut Pool<'a>,
    pub program: &'b mut Program<'a>,
    pub frame: &'b mut Frame<'a>,
    pub code: &'b mut Code,
    pub quota: &'b mut Quota,
    /// The function that the code is for.
    pub instance: Option<InstanceId>,
    /// The construct being evaluated. Errors and instructions are located here unless told otherwise.
    pub here: Span,
}

/// The comptime loop iterations and calls of a body.
#[derive(Default)]
pub struct Quota {
    used: u64,
    /// The largest argument of `@setEvalBranchQuota` so far.
    pub limit: u64,
}

impl<'a> Body<'_, 'a> {
    /// Starts a body in `frame`, at the place of the query that needs it.
    pub fn run<T>(
        query: &mut Query<'_, 'a>,
        mut frame: Frame<'a>,
        work: impl FnOnce(&mut Body<'_, 'a>) -> Outcome<T>,
    ) -> Answer<T> {
        let outcome = work(&mut Body {
            pool: query.pool,
            program: query.program,
            frame: &mut frame,
            code: &mut Code::default(),
            quota: &mut Quota::default(),
            instance: None,
            here: query.here,
        });
        match outcome {
            Ok(result) => Ok(result),
            Err(Exit::Failed(reported)) => Err(reported),
            Err(Exit::Generic) => query.fail("a calling convention cannot depend on a parameter"),
            Err(Exit::Diverged | Exit::Jump(_)) => query.fail("control cannot leave this declaration"),
        }
    }

    /// The same body, for as long as `self` is borrowed.
    fn reborrow(&mut self) -> Body<'_, 'a> {
        let (instance, here) = (self.instance, self.here);
        Body {
            pool: self.pool,
            program: self.program,
            frame: self.frame,
            code: self.code,
            quota: self.quota,
            instance,
            here,
        }
    }

    /// This body in the frame of a function that it calls.
    pub fn in_frame<'f>(&'f mut self, frame: &'f mut Frame<'a>) -> Body<'f, 'a> {
        Body { frame, ..self.reborrow() }
    }

    /// Runs `work` as run-time code, even in a comptime scope, with its instructions going to `code`.
    pub fn emitting_to<T>(&mut self, code: &mut Code, work: impl FnOnce(&mut Body<'_, 'a>) -> T) -> T {
        let was_comptime = std::mem::replace(&mut self.frame.is_comptime, false);
        let result = work(&mut Body { code, ..self.reborrow() });
        self.frame.is_comptime = was_comptime;
        result
    }

    /// Runs `work` as run-time code whose instructions and jumps are thrown away.
    pub fn hypothetically<T>(&mut self, work: impl FnOnce(&mut Body<'_, 'a>) -> T) -> T {
        let marks = self.mark_labels();
        let result = self.emitting_to(&mut self.code.hypothetical(), work);
        self.forget_arrivals_since(marks);
        result
    }

    /// Runs `work` so that it changes nothing of this body: not its locals, its comptime variables or its quota.
    pub fn in_isolation(&mut self, work: impl FnOnce(&mut Body<'_, 'a>)) {
        let (mut frame, mut code) = (self.frame.isolated(self.program), self.code.hypothetical());
        code.runtime_depth += 1;
        work(&mut Body { frame: &mut frame, code: &mut code, quota: &mut Quota::default(), ..self.reborrow() });
    }

    /// Runs `work` with errors and instructions located at `span`.
    pub fn at<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.here, span);
        let result = work(self);
        self.here = outer;
        result
    }

    /// Runs `work` in a comptime scope if `is_comptime`, and otherwise in the current one.
    pub fn comptime_if<T>(&mut self, is_comptime: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.frame.is_comptime;
        self.frame.is_comptime |= is_comptime;
        let result = work(self);
        self.frame.is_comptime = outer;
        result
    }

    /// Runs a call that the current point waits for. Errors inside get `note`, pointing here.
    pub fn nested<T>(&mut self, note: &'static str, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.query().extend_trail(note)?;
        let result = work(self);
        self.program.reports.trail.pop();
        result
    }

    /// Accounts for a comptime loop iteration, or a comptime or inline call.
    pub fn count_branch(&mut self) -> Outcome<()> {
        // Users cannot know how many branches std takes here, so only theirs count.
        if !self.program.files.is_library(self.frame.file) {
            self.quota.used += 1;
        }
        let quota = self.quota.limit.max(DEFAULT_BRANCH_QUOTA);
        if self.quota.used > quota {
            let error =
                Error::new(self.here, format!("comptime evaluation took more than {quota} loop iterations and calls"));
            return self.raise(error.help("raise the limit with '@setEvalBranchQuota'"));
        }
        self.pool.budget.charge(1);
        Ok(self.query().poll_budget()?)
    }

    /// Checks the size of a comptime integer before it is computed.
    pub fn check_integer_bits(&mut self, bits: usize) -> Outcome<()> {
        if !Limit::IntegerBits.admits(bits) {
            return self.raise(Limit::IntegerBits.error(self.here));
        }
        Ok(self.pool.budget.spend(bits as u64 / 64)?)
    }
}
