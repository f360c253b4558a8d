//! Branches and loops, which cost no code when their conditions are known.

use crate::ir::{BinaryOperator, Comparison, Op};
use crate::pool::{Pointer, Type, Value};
use crate::sema::body::labels::Target;
use crate::sema::{Body, Exit, Hint, Operand, Outcome};

impl<'a> Body<'_, 'a> {
    /// Evaluates one arm if the condition is known, and otherwise both, under a run-time test.
    pub fn branch(
        &mut self,
        condition: Operand,
        hint: Hint<'a>,
        then: impl FnOnce(&mut Self) -> Outcome,
        otherwise: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome {
        self.branch_to_label(condition, hint, then, |this, _| otherwise(this))
    }

    /// As [`branch`](Self::branch), but `otherwise` is told the label at which a run-time result may arrive early.
    pub fn branch_to_label(
        &mut self,
        condition: Operand,
        hint: Hint<'a>,
        then: impl FnOnce(&mut Self) -> Outcome,
        otherwise: impl FnOnce(&mut Self, Option<u32>) -> Outcome,
    ) -> Outcome {
        match self.reject_undefined(condition)? {
            Some(Value::TRUE) => then(self),
            Some(_) => otherwise(self, None),
            None => self.labelled(Target::Anonymous, hint, |this, label| {
                this.fork(
                    condition,
                    |this| then(this).and_then(|result| this.arrive(label, result)),
                    |this| otherwise(this, Some(label)).and_then(|result| this.arrive(label, result)),
                )
            }),
        }
    }

    /// A run-time test whose arms both end in jumps.
    pub fn fork<T>(
        &mut self,
        condition: Operand,
        then: impl FnOnce(&mut Self) -> Outcome<()>,
        otherwise: impl FnOnce(&mut Self) -> Outcome<()>,
    ) -> Outcome<T> {
        if self.frame.is_comptime {
            self.require_known(condition, "a condition in a comptime scope")?;
        }
        let condition = self.runtime(condition)?;
        let then = match self.runtime_region(then) {
            Ok(region) => region,
            Err(exit) => return self.or_check(Err(exit), |this| this.runtime_region(otherwise)),
        };
        let otherwise = self.runtime_region(otherwise)?;
        self.emit_closed(Op::If { condition, then, otherwise })
    }

    /// Runs `escape`, which ends in a jump, unless the condition holds.
    pub fn guard(&mut self, condition: Operand, escape: impl FnOnce(&mut Self) -> Outcome) -> Outcome<()> {
        self.branch(condition, Hint::None, |this| Ok(this.void()), escape).map(drop)
    }

    /// Repeats `iteration` until it jumps out.
    pub fn repeat(&mut self, is_unrolled: bool, mut iteration: impl FnMut(&mut Self) -> Outcome<()>) -> Outcome {
        if !is_unrolled {
            let body = self.runtime_region(iteration)?;
            return self.emit_closed(Op::Loop(body));
        }
        loop {
            iteration(self)?;
            self.count_branch()?;
        }
    }

    /// Runs `body` with each `usize` below `count`, then `leave`, which jumps out.
    pub fn count_up(
        &mut self,
        count: Operand,
        is_unrolled: bool,
        mut body: impl FnMut(&mut Self, Operand) -> Outcome<()>,
        leave: impl Fn(&mut Self) -> Outcome,
    ) -> Outcome {
        if let Some(count) = self.known_u64(count).filter(|&count| is_unrolled || count == 0) {
            self.unroll(count, body)?;
            return leave(self);
        }
        let [zero, one] = [0, 1].map(|integer| self.integer(Type::USIZE, integer));
        let counter = self.initialized_local("", Pointer::to(Type::USIZE), zero)?;
        self.repeat(false, |this| {
            let index = this.load(counter)?;
            let in_range = this.compare(Comparison::Less, index, count)?;
            this.guard(in_range, &leave)?;
            body(this, index)?;
            let next = this.apply(BinaryOperator::Add, index, one)?;
            this.store(counter, next)
        })
    }

    /// For tests, an iteration that fails does not stop the others: a loop over declarations is how tests are reached.
    fn unroll(&mut self, count: u64, mut body: impl FnMut(&mut Self, Operand) -> Outcome<()>) -> Outcome<()> {
        let mut failure = None;
        for index in 0..count {
            let index = self.integer(Type::USIZE, index);
            match body(self, index) {
                Ok(()) => {}
                Err(exit @ Exit::Failed(_)) if self.program.may_recover() => failure = Some(exit),
                Err(exit) => return Err(failure.unwrap_or(exit)),
            }
            self.count_branch()?;
        }
        failure.map_or(Ok(()), Err)
    }
}
