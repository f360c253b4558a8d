//! Answers that are computed on first use, while whatever needs them waits.

use crate::budget::Limit;
use crate::sema::body::frame::Frame;
use crate::sema::{Answer, Body, Outcome, Program, Query};
use crate::source::Span;

/// A result that is computed at most once.
#[derive(Clone, Copy, Default)]
pub enum Lazy<T> {
    #[default]
    Pending,
    Working,
    Done(Answer<T>),
}

impl<'a> Query<'_, 'a> {
    /// Computes the result in `slot` unless it is there. `cycle` describes it if it turns out to need itself.
    pub fn lazily<T: Copy>(
        &mut self,
        slot: impl for<'p> Fn(&'p mut Program<'a>) -> &'p mut Lazy<T>,
        cycle: impl FnOnce(&Self) -> String,
        compute: impl FnOnce(&mut Self) -> Answer<T>,
    ) -> Answer<T> {
        match *slot(self.program) {
            Lazy::Done(answer) => answer,
            Lazy::Working => self.fail(format!("{} depends on itself", cycle(self))),
            Lazy::Pending => {
                *slot(self.program) = Lazy::Working;
                let answer = compute(self);
                *slot(self.program) = Lazy::Done(answer);
                answer
            }
        }
    }

    /// Works on the declaration at `span`, which the current point waits for. Errors inside get a note that says so.
    pub fn waiting_for<T>(&mut self, span: Span, work: impl FnOnce(&mut Query<'_, 'a>) -> Answer<T>) -> Answer<T> {
        self.extend_trail("needed here")?;
        let outer = crate::diagnostic::set_current_declaration(span);
        let mut inner = Query { pool: self.pool, program: self.program, here: span, instance: None };
        let answer = work(&mut inner);
        let answer = inner.report_exhaustion().map_or(answer, Err);
        crate::diagnostic::set_current_declaration(outer);
        self.program.reports.trail.pop();
        answer
    }

    /// The same, for work that evaluates source in `frame`.
    pub fn evaluating<T>(
        &mut self,
        frame: Frame<'a>,
        span: Span,
        work: impl FnOnce(&mut Body<'_, 'a>) -> Outcome<T>,
    ) -> Answer<T> {
        self.waiting_for(span, |query| Body::run(query, frame, work))
    }

    /// Adds the current point to the trail of calls and uses. The caller pops it, unless this fails.
    pub fn extend_trail(&mut self, note: &'static str) -> Answer<()> {
        self.pool.budget.watch(Limit::Depth, self.program.reports.trail.len() as u64 + 1);
        self.check_stack()?;
        self.program.reports.trail.push((self.here, note));
        Ok(())
    }

    /// Must come before each step of a recursion that the nesting of the source does not bound.
    pub fn check_stack(&mut self) -> Answer<()> {
        let used = crate::stack::SIZE.saturating_sub(crate::stack::remaining());
        Ok(self.pool.budget.require(Limit::Stack, used as u64)?)
    }
}
