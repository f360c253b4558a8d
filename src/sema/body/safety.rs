//! Illegal behaviour: errors at comptime, checks in a module that is asked to make them, and nothing otherwise.

use dashu_int::UBig;

use crate::ir::Op;
use crate::pool::Value;
use crate::sema::body::failures::Complaint;
use crate::sema::{Body, Operand, Outcome};

impl Body<'_, '_> {
    /// Whether the code here gets run-time checks.
    pub fn wants_safety(&self) -> bool {
        self.program.makes_checks()
            && self.frame.safety != Some(false)
            && !self.frame.is_comptime
            && !self.code.is_hypothetical
    }

    /// Where checks are made, fails unless a bool, or every lane of a vector of them, is true.
    pub fn check_at_run_time<'c>(&mut self, holds: Operand, complaint: impl Into<Complaint<'c>>) -> Outcome<()> {
        if !self.wants_safety() {
            return Ok(());
        }
        let holds = self.all_lanes(holds)?;
        if holds.value() == Some(Value::TRUE) || self.is_undefined(holds) {
            return Ok(());
        }
        let condition = self.runtime(holds)?;
        let (then, otherwise) =
            (self.runtime_region(|_| Ok(()))?, self.runtime_region(|this| this.fail_at_run_time(complaint.into()))?);
        self.perform(Op::If { condition, then, otherwise })
    }

    /// As [`check_at_run_time`](Self::check_at_run_time), but an error if it is known not to hold.
    pub fn check_everywhere(&mut self, holds: Operand, message: &str) -> Outcome<()> {
        if holds.value().is_some() && self.all_lanes(holds)?.value() == Some(Value::FALSE) {
            return self.fail(message);
        }
        self.check_at_run_time(holds, message)
    }

    /// `unreachable`: an error at comptime, a failure where checks are made, and otherwise a promise.
    pub fn reach_unreachable<T>(&mut self) -> Outcome<T> {
        if self.frame.is_comptime {
            return self.fail("comptime evaluation reached 'unreachable'");
        }
        if self.wants_safety() {
            self.fail_at_run_time("reached unreachable code".into())
        } else {
            self.diverge(Op::Unreachable)
        }
    }

    /// Where safety is on, Zig fills the numbers of an undefined value with the byte `0xaa`, so that uses stand out.
    pub(super) fn poisoned(&mut self, value: Value) -> Outcome<Value> {
        if !self.pool.is_undefined(value) || !self.frame.safety.unwrap_or(self.program.makes_checks()) {
            return Ok(value);
        }
        let ty = self.pool.type_of(value);
        if let Some(bits) = self.layout(ty)?.bit_size
            && self.pool.is_number(ty)
        {
            return Ok(self.pool.with_bits(ty, UBig::from_le_bytes(&vec![0xaa; bits.div_ceil(8) as usize])));
        }
        if let Some(array) = self.pool.as_sequence(ty) {
            let item = self.pool.undefined(array.element);
            let item = self.poisoned(item)?;
            return Ok(self.pool.repeated(ty, item));
        }
        if !self.pool.is_struct(ty) || self.pool.is_packed(ty) {
            return Ok(value);
        }
        let fields =
            self.pool.items(value)?.into_iter().map(|field| self.poisoned(field)).collect::<Outcome<Vec<_>>>()?;
        Ok(self.pool.aggregate(ty, &fields))
    }
}
