//! The tree of regions: what is listed where, what each instruction can see, and where jumps lead.

use super::{Verdict, Violation, require};
use crate::gpu::intrinsics::Effect;
use crate::index::Table;
use crate::ir::{Function, Op, Phase, RegionId, Type, ValueId};

/// Returns every instruction that is listed, or that floats and is used.
pub fn check_structure(function: &Function, body: RegionId, phase: Phase) -> Result<Vec<ValueId>, Vec<Violation>> {
    let mut walker = Walker {
        function,
        phase,
        states: vec![State::Unseen; function.instructions.len()].into(),
        is_entered: vec![false; function.regions.len()].into(),
        around: Vec::new(),
        values: Vec::new(),
        violations: Vec::new(),
    };
    walker.walk_region(body);
    if function.result != Type::Void && !function.is_terminated(body) {
        walker.violations.push(Violation { value: None, complaint: "ends without returning its result" });
    }
    if walker.violations.is_empty() { Ok(walker.values) } else { Err(walker.violations) }
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unseen,
    Floating,
    /// A construct whose regions are being checked.
    Open,
    Visible,
    /// Its region has ended.
    Expired,
}

struct Walker<'f> {
    function: &'f Function,
    phase: Phase,
    states: Table<ValueId, State>,
    is_entered: Table<RegionId, bool>,
    /// The open constructs other than `If`, outermost first.
    around: Vec<ValueId>,
    values: Vec<ValueId>,
    violations: Vec<Violation>,
}

impl Walker<'_> {
    fn report(&mut self, value: ValueId, verdict: Verdict) {
        if let Err(complaint) = verdict {
            self.violations.push(Violation { value: Some(value), complaint });
        }
    }

    fn walk_region(&mut self, region: RegionId) {
        self.is_entered[region] = true;
        let function = self.function;
        let values = &function.regions[region];
        for (position, &value) in values.iter().enumerate() {
            if function.op(value).is_leaf() {
                self.report(value, require(!self.phase.is_exact(), "is listed, though it floats"));
            } else if self.states[value] != State::Unseen {
                self.report(value, Err("is listed twice"));
            } else {
                self.report(value, self.check_successor(value, values.get(position + 1).copied()));
                self.walk_instruction(value);
            }
        }
        for &value in values.iter().filter(|&&value| !function.op(value).is_leaf()) {
            self.states[value] = State::Expired;
        }
    }

    fn walk_instruction(&mut self, value: ValueId) {
        let op = self.function.op(value);
        op.for_each_operand(|operand| {
            let verdict = self.check_operand(operand);
            self.report(value, verdict);
        });
        if let Op::Break { target, .. } = *op {
            self.report(value, self.check_break(target));
        } else if let Op::Continue(target) = *op {
            self.report(value, self.check_continue(target));
        } else if op.is_construct() {
            self.walk_construct(value, op);
        }
        self.states[value] = State::Visible;
        self.values.push(value);
    }

    fn walk_construct(&mut self, construct: ValueId, op: &Op) {
        self.states[construct] = State::Open;
        let depth = self.around.len();
        if !matches!(op, Op::If { .. }) {
            self.around.push(construct);
        }
        let needs_breaks = self.function.type_of(construct) != Type::Void && !matches!(op, Op::Loop(_));
        for region in op.regions() {
            if self.is_entered[region] {
                self.report(construct, Err("shares a region"));
                continue;
            }
            if needs_breaks && !self.function.is_terminated(region) {
                self.report(construct, Err("has a region that ends without giving the result"));
            }
            self.walk_region(region);
        }
        self.around.truncate(depth);
    }

    /// `next` is what follows `value` in its region.
    fn check_successor(&self, value: ValueId, next: Option<ValueId>) -> Verdict {
        let op = self.function.op(value);
        if matches!(op, Op::Intrinsic(intrinsic, _) if intrinsic.row().effect == Effect::Ends) {
            let is_followed = next.is_some_and(|next| *self.function.op(next) == Op::Unreachable);
            return require(is_followed, "ends the invocation, but no `unreachable` follows");
        }
        require(!op.is_terminator() || next.is_none(), "is not last in its region")
    }

    fn check_operand(&mut self, operand: ValueId) -> Verdict {
        if self.states[operand] == State::Unseen && self.floats(operand) {
            self.note_floating(operand);
        }
        require(matches!(self.states[operand], State::Visible | State::Floating), "uses a value that is out of scope")?;
        require(self.function.type_of(operand) != Type::Void, "uses an instruction that has no value")
    }

    fn floats(&self, value: ValueId) -> bool {
        self.function.op(value).is_leaf() || self.function.is_constant(value)
    }

    fn note_floating(&mut self, value: ValueId) {
        if self.states[value] == State::Unseen {
            self.states[value] = State::Floating;
            self.values.push(value);
            self.function.op(value).for_each_operand(|part| self.note_floating(part));
        }
    }

    fn check_break(&self, target: ValueId) -> Verdict {
        require(self.states[target] == State::Open, "names no construct around it")?;
        let is_if = matches!(self.function.op(target), Op::If { .. });
        require(!is_if || self.phase == Phase::Analysed, "names an `if`")?;
        require(self.phase < Phase::Flat || self.around.last() == Some(&target), "leaves more than one level")
    }

    fn check_continue(&self, target: ValueId) -> Verdict {
        let is_loop = |&construct: &ValueId| matches!(self.function.op(construct), Op::Loop(_));
        require(self.states[target] == State::Open && is_loop(&target), "names no loop around it")?;
        let innermost = self.around.iter().copied().rfind(is_loop);
        require(self.phase < Phase::Flat || innermost == Some(target), "leaves an inner loop")
    }
}
