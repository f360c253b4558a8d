//! Sorts the calls within a cycle into those that come back and those in tail position.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::gpu::Intrinsic;
use crate::ir::{Function, FunctionId, Module, Op, RegionId, Type, ValueId};
use crate::passes::pointers::trace;

/// Of one function.
#[derive(Default)]
pub struct Calls {
    pub tail: FxHashSet<ValueId>,
    /// The calls that come back, and the constructs around those.
    pub returning: FxHashSet<ValueId>,
}

/// What a function does from some point on.
#[derive(Clone, Copy, PartialEq)]
enum Rest {
    /// Nothing but return this.
    Return(Option<ValueId>),
    Work,
}

impl Calls {
    /// The function is exact.
    pub fn find(module: &Module, id: FunctionId, cycle: &[FunctionId]) -> Self {
        let function = &module.functions[id];
        let keeps_frame = has_escaping_local(module, function);
        let mut finder = Finder { function, cycle, keeps_frame, after: FxHashMap::default(), calls: Self::default() };
        if let Some(body) = function.body {
            finder.region(body, Rest::Return(None));
        }
        finder.calls
    }

    /// Takes the instructions that pass a test for calls that come back.
    pub fn around(function: &Function, pauses: impl Fn(ValueId) -> bool) -> Self {
        let mut calls = Self::default();
        function.body.into_iter().for_each(|body| _ = calls.add_pauses(function, body, &pauses));
        calls
    }

    /// Returns whether the region has any.
    fn add_pauses(&mut self, function: &Function, region: RegionId, pauses: &impl Fn(ValueId) -> bool) -> bool {
        let known = self.returning.len();
        for &value in &function.regions[region] {
            let mut holds_one = pauses(value);
            function.op(value).for_each_region(|inner| holds_one |= self.add_pauses(function, inner, pauses));
            if holds_one {
                self.returning.insert(value);
            }
        }
        self.returning.len() > known
    }
}

/// Whether a callee might use a local of this function, which a tail call would end.
fn has_escaping_local(module: &Module, function: &Function) -> bool {
    let is_local = |value| {
        function.type_of(value).space().is_some()
            && matches!(function.op(trace(module, function, value).origin), Op::Local(_))
    };
    function.instructions.as_slice().iter().any(|instruction| match instruction.op {
        Op::Load { .. } | Op::Offset(..) | Op::Index { .. } | Op::Cast(_) => false,
        Op::Store { value, .. } => is_local(value),
        ref op => {
            let mut escapes = false;
            op.for_each_operand(|operand| escapes |= is_local(operand));
            escapes
        }
    })
}

struct Finder<'f> {
    function: &'f Function,
    cycle: &'f [FunctionId],
    keeps_frame: bool,
    /// What follows each construct.
    after: FxHashMap<ValueId, Rest>,
    calls: Calls,
}

impl Finder<'_> {
    /// Goes backwards from what follows the region. Returns whether it has a call that comes back.
    fn region(&mut self, region: RegionId, mut rest: Rest) -> bool {
        let known = self.calls.returning.len();
        for &value in self.function.regions[region].iter().rev() {
            rest = match *self.function.op(value) {
                Op::Return(result) => Rest::Return(result),
                // A callee that never returns leaves its caller nothing to do.
                Op::Unreachable => Rest::Return(None),
                Op::Break { target, .. } => self.after[&target],
                Op::Assign { phi, value } if rest == Rest::Return(Some(phi)) => Rest::Return(Some(value)),
                Op::Assign { .. } | Op::Phi | Op::Intrinsic(Intrinsic::LeaveCall, _) => rest,
                Op::Call(callee, _) if self.cycle.contains(&callee) => {
                    let result = (self.function.type_of(value) != Type::Void).then_some(value);
                    let is_tail = rest == Rest::Return(result) && !self.keeps_frame;
                    if is_tail { &mut self.calls.tail } else { &mut self.calls.returning }.insert(value);
                    Rest::Work
                }
                ref op if op.is_construct() => self.construct(value, op, rest),
                _ => Rest::Work,
            };
        }
        self.calls.returning.len() > known
    }

    fn construct(&mut self, construct: ValueId, op: &Op, rest: Rest) -> Rest {
        self.after.insert(construct, rest);
        let end = if matches!(op, Op::Loop(_)) { Rest::Work } else { rest };
        for region in op.regions() {
            if self.region(region, end) {
                self.calls.returning.insert(construct);
            }
        }
        Rest::Work
    }
}
