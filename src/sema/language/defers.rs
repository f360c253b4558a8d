//! Runs what `defer` and `errdefer` have put off, in code whose size is linear in that of the source.
//!
//! The first returns through a deferred statement each get a copy of it. The others jump, with their result, to a
//! label that ends where the statement's block does. One more copy follows that label, and then the return goes on.

use crate::sema::body::labels::Target;
use crate::sema::{Body, Hint, Outcome};
use crate::syntax::ast::Expr;

/// How many returns get a copy of their own.
const OWN_COPIES: u32 = 2;
/// A statement that is shared nests the rest of its block, and the passes recurse over that.
const MAX_SHARED: usize = 1000;

impl<'a> Body<'_, 'a> {
    /// Runs the `defer` statements that have been met since there were `count` entries, last first.
    pub(super) fn run_deferred(&mut self, count: usize) -> Outcome<()> {
        for index in (count..self.frame.deferred.len()).rev() {
            let deferred = self.frame.deferred[index];
            if !deferred.is_on_error {
                self.statement(deferred.body)?;
            }
        }
        Ok(())
    }

    /// Runs what a return must, last first. If it meets a statement that is shared, it gives the label before that.
    pub(super) fn run_deferred_until_shared(&mut self, is_error: bool) -> Outcome<Option<u32>> {
        for index in (0..self.frame.deferred.len()).rev() {
            let deferred = &mut self.frame.deferred[index];
            if deferred.is_on_error && !is_error {
                continue;
            }
            let label = deferred.labels[usize::from(is_error)];
            if label.is_some() && deferred.copies >= OWN_COPIES && !self.frame.is_comptime {
                return Ok(label);
            }
            deferred.copies += 1;
            let body = deferred.body;
            self.statement(body)?;
        }
        Ok(None)
    }

    /// Whether one copy of the latest deferred statement can stand for several.
    ///
    /// With a comptime variable in reach, each might differ. And the `continue` of an inline loop cannot pass a label
    /// at which something has arrived.
    pub(super) fn can_share_deferred(&self) -> bool {
        let frame = &self.frame;
        !frame.is_comptime
            && frame.deferred.len() <= MAX_SHARED
            && !frame.known_locals().any(|value| self.pool.reaches_variable(value))
            && !frame.labels.iter().any(|label| matches!(label.target, Target::InlineContinue(_)))
    }

    /// Evaluates the statements after the latest deferred one, with labels for the returns that share it.
    pub(super) fn sharing_deferred(&mut self, rest: &[Expr<'a>]) -> Outcome<()> {
        let index = self.frame.deferred.len() - 1;
        let finish = |this: &mut Self, end| {
            this.rest_of_block(rest)?;
            this.arrive(end, this.void())
        };
        self.labelled(Target::Anonymous, Hint::None, |this, end| {
            this.gather_returns(index, true, |this| this.gather_returns(index, false, |this| finish(this, end)))
        })
        .map(drop)
    }

    /// Evaluates `inside`, which ends in a jump, and then goes on with the returns that have stopped at a statement.
    fn gather_returns(&mut self, index: usize, is_error: bool, inside: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let result = self.labelled(Target::Anonymous, Hint::None, |this, label| {
            this.frame.deferred[index].labels[usize::from(is_error)] = Some(label);
            inside(this)
        });
        self.frame.deferred[index].labels[usize::from(is_error)] = None;
        self.leave(result?, is_error)
    }
}
