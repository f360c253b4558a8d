//! Illegal behaviour: errors at comptime, checks in tests, and nothing otherwise.
//!
//! A shader has nowhere to report a failed check, so only `zspv test` makes them.

use super::{Exit, Hint, Operand, Outcome, Sema};
use crate::ir::Op;
use crate::pool::{Type, Value};
use crate::syntax::ast::Expr;

impl<'a> Sema<'a> {
    pub(super) fn wants_safety(&self) -> bool {
        self.is_testing() && self.frame.wants_safety && !self.frame.is_comptime && !self.unit.is_hypothetical
    }

    /// Fails the running test unless a bool, or every lane of a vector of them, is true.
    pub(super) fn check(&mut self, holds: Operand, message: &str) -> Outcome<()> {
        if !self.wants_safety() {
            return Ok(());
        }
        let holds = self.all_lanes(holds)?;
        if holds.value() == Some(Value::TRUE) || self.is_undefined(holds) {
            return Ok(());
        }
        let condition = self.runtime(holds)?;
        let (then, otherwise) =
            (self.runtime_region(|_| Ok(()))?, self.runtime_region(|sema| sema.fail_test(message, None))?);
        self.perform(Op::If { condition, then, otherwise })
    }

    /// As [`check`](Self::check), but an error if it is known not to hold.
    pub(super) fn require(&mut self, holds: Operand, message: &str) -> Outcome<()> {
        if holds.value().is_some() && self.all_lanes(holds)?.value() == Some(Value::FALSE) {
            return self.fail(message);
        }
        self.check(holds, message)
    }

    pub(super) fn reach_unreachable<T>(&mut self) -> Outcome<T> {
        if self.frame.is_comptime {
            return self.fail("comptime evaluation reached 'unreachable'");
        }
        if self.wants_safety() {
            self.fail_test("reached unreachable code", None)
        } else {
            self.diverge(Op::Unreachable)
        }
    }

    /// `@panic` ends the invocation.
    pub(super) fn panic_builtin(&mut self, node: Expr<'a>) -> Outcome {
        let message =
            self.evaluate(node, Hint::Type(Type::STRING)).and_then(|message| self.coerce(message, Type::STRING))?;
        if self.frame.is_comptime {
            let text = self.text(message.value().ok_or(Exit::Failed)?)?;
            return self.fail(format!("comptime evaluation panicked: {text}"));
        }
        if self.is_testing() && !self.unit.is_hypothetical {
            self.fail_test("panic", Some(message))
        } else {
            self.diverge(Op::Abort)
        }
    }
}
