//! Illegal behaviour: errors at comptime, checks in tests, and nothing otherwise.
//!
//! A shader has nowhere to report a failed check, so only `zspv test` makes them.

use dashu_int::UBig;

use super::{Exit, Hint, Operand, Outcome, Sema};
use crate::ir::Op;
use crate::pool::{Type, Value};
use crate::syntax::ast::Expr;

impl<'a> Sema<'a> {
    pub(super) fn wants_safety(&self) -> bool {
        self.is_testing() && self.frame.safety != Some(false) && !self.frame.is_comptime && !self.unit.is_hypothetical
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

    /// Where safety is on, Zig fills the numbers of an undefined value with the byte `0xaa`, so that uses stand out.
    pub(super) fn poisoned(&mut self, value: Value) -> Value {
        let ty = self.pool.type_of(value);
        if !self.pool.is_undefined(value) || !self.frame.safety.unwrap_or(self.is_testing()) {
            return value;
        }
        if let (true, Some(bits)) = (self.pool.is_number(ty), self.pool.bit_size(ty)) {
            return self.pool.with_bits(ty, UBig::from_le_bytes(&vec![0xaa; bits.div_ceil(8) as usize]));
        }
        if let Some(array) = self.pool.as_sequence(ty) {
            let item = self.pool.undefined(array.element);
            let item = self.poisoned(item);
            return self.pool.repeated(ty, item);
        }
        if !self.pool.is_struct(ty) || self.pool.is_packed(ty) {
            return value;
        }
        let fields: Vec<_> = self.pool.items(value).into_iter().map(|field| self.poisoned(field)).collect();
        self.pool.aggregate(ty, &fields)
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
