//! The [exact form](crate::ir::Phase::is_exact) of a function whose structure is sound.

use super::Violation;
use crate::index::Table;
use crate::ir::{Function, Op, RegionId, Type, ValueId};

/// `values` are the instructions that are listed, or that float and are used.
pub fn check_exact_form(function: &Function, body: RegionId, values: &[ValueId]) -> Vec<Violation> {
    let is_accounted_for = vec![false; function.instructions.len()].into();
    let mut checker = EdgeChecker { function, joins: Vec::new(), is_accounted_for, violations: Vec::new() };
    checker.walk_region(body);
    let mut is_reached: Table<ValueId, bool> = vec![false; function.instructions.len()].into();
    for &value in values {
        is_reached[value] = true;
    }
    for (value, instruction) in function.instructions.iter() {
        if !is_reached[value] {
            let floats = instruction.op.is_leaf() || function.is_constant(value);
            checker.require(value, floats || instruction.ty == Type::Void, "is left over in the table");
        } else if instruction.op == Op::Phi {
            checker.require(value, checker.is_accounted_for[value], "neither follows a construct nor opens a loop");
        } else if let Op::Assign { .. } = instruction.op {
            checker.require(value, checker.is_accounted_for[value], "is on no edge to its phi");
        }
    }
    checker.violations
}

/// The two points of a construct at which edges meet.
struct Join<'f> {
    construct: ValueId,
    /// The phis that follow it.
    after: &'f [ValueId],
    /// The phis that open it, if it is a loop.
    header: &'f [ValueId],
    is_left: bool,
}

struct EdgeChecker<'f> {
    function: &'f Function,
    /// For the constructs around the current region.
    joins: Vec<Join<'f>>,
    /// The phis that stand at a join, and the assignments that stand on an edge to it.
    is_accounted_for: Table<ValueId, bool>,
    violations: Vec<Violation>,
}

impl<'f> EdgeChecker<'f> {
    fn require(&mut self, value: ValueId, holds: bool, complaint: &'static str) {
        if !holds {
            self.violations.push(Violation { value: Some(value), complaint });
        }
    }

    fn walk_region(&mut self, region: RegionId) {
        let function = self.function;
        let values = &function.regions[region][..];
        for (position, &value) in values.iter().enumerate() {
            let (op, before, after) = (function.op(value), &values[..position], &values[position + 1..]);
            if let Op::Break { target, .. } | Op::Continue(target) = *op {
                self.check_edge_to(target, matches!(op, Op::Continue(_)), value, before);
            } else if op.is_construct() {
                self.walk_construct(value, before, after);
            }
        }
    }

    /// `before` and `after` are the other instructions of the construct's region.
    fn walk_construct(&mut self, construct: ValueId, before: &[ValueId], after: &'f [ValueId]) {
        let function = self.function;
        let op = function.op(construct);
        let mut join = Join { construct, after: self.take_leading_phis(after), header: &[], is_left: false };
        if let Op::Loop(body) = *op {
            join.header = self.take_leading_phis(&function.regions[body]);
            self.check_edge(construct, before, join.header);
        }
        self.joins.push(join);
        for region in op.regions() {
            self.walk_region(region);
            if !function.is_terminated(region) {
                self.check_edge_to(construct, matches!(op, Op::Loop(_)), construct, &function.regions[region]);
            }
        }
        let is_left = self.joins.pop().is_some_and(|join| join.is_left);
        let is_sealed = after.first().is_some_and(|&next| *function.op(next) == Op::Unreachable);
        self.require(construct, is_left || is_sealed, "is never left, but no `unreachable` follows");
    }

    fn take_leading_phis(&mut self, values: &'f [ValueId]) -> &'f [ValueId] {
        let count = values.iter().take_while(|&&value| *self.function.op(value) == Op::Phi).count();
        for &phi in &values[..count] {
            self.is_accounted_for[phi] = true;
        }
        &values[..count]
    }

    /// An edge that leaves or repeats a construct around it.
    fn check_edge_to(&mut self, target: ValueId, repeats: bool, culprit: ValueId, before: &[ValueId]) {
        let join = self.joins.iter_mut().rfind(|join| join.construct == target).expect("the structure is sound");
        join.is_left |= !repeats;
        let phis = if repeats { join.header } else { join.after };
        self.check_edge(culprit, before, phis);
    }

    /// The assignments that end `before` must set each of `phis` once. If they do not, `culprit` is blamed.
    fn check_edge(&mut self, culprit: ValueId, before: &[ValueId], phis: &[ValueId]) {
        let mut expected = phis.to_vec();
        expected.sort_unstable();
        let mut assigned = Vec::new();
        for &value in before.iter().rev() {
            let Op::Assign { phi, .. } = *self.function.op(value) else { break };
            if expected.binary_search(&phi).is_ok() {
                self.is_accounted_for[value] = true;
                assigned.push(phi);
            }
        }
        assigned.sort_unstable();
        self.require(culprit, assigned == expected, "has an edge that does not assign each phi once");
    }
}
