//! Removes a test whose outcome each exit of the construct before it knows.

use super::edges::{Edge, edges_of, split_assignments};
use super::{is_small, phis_after};
use crate::gpu::intrinsics::Convergence;
use crate::ir::{Function, Op, RegionId, ValueId};
use crate::passes::builder::{evaluate, mask};

/// How many instructions may compute the test from the phis.
const MAX_BETWEEN: usize = 6;
const MAX_EDGES: usize = 64;
/// An arm moves only if it is then nested no deeper than this, since drivers have their limits.
const MAX_DEPTH: usize = 16;

/// An `If` or a `Switch`, and the instructions between it and the phis of a construct.
struct Test {
    branch: ValueId,
    between: Vec<ValueId>,
}

/// An edge, and the arm of the test that it leads to.
type Outcome = (Edge, RegionId);

/// Threads the exits of the construct at `index` of a region, if a test follows. Returns whether it did.
pub fn thread_test(function: &mut Function, region: RegionId, index: usize, depth: usize) -> bool {
    let Some((position, test, outcomes)) = find_outcomes(function, &function.regions[region], index) else {
        return false;
    };
    let is_large = |arm: RegionId| !is_small(function, &function.regions[arm]);
    let leaves = |arm| function.is_terminated(arm);
    // If all the other arms jump away, one can stay where it is, with no test before it.
    let mut arms = outcomes.iter().map(|&(_, arm)| arm).filter(|&arm| is_large(arm));
    let staying = arms.find(|&arm| outcomes.iter().all(|&(_, other)| other == arm || leaves(other)));
    let can_move = |(edge, arm): &Outcome| {
        let is_only_way = outcomes.iter().filter(|(_, other)| other == arm).count() == 1;
        let stays_together = !edge.is_in_switch || !may_notice_others(function, *arm);
        is_only_way && stays_together && depth + edge.depth + height(function, *arm) <= MAX_DEPTH
    };
    let moving: Vec<_> = outcomes.iter().filter(|(_, arm)| Some(*arm) != staying).collect();
    if !moving.iter().all(|outcome| !is_large(outcome.1) || can_move(outcome)) {
        return false;
    }
    for (edge, arm) in moving {
        edge.append_copy(function, &[&test.between[..], &function.regions[*arm]].concat());
    }
    let kept = staying.map(|arm| std::mem::take(&mut function.regions[arm])).unwrap_or_default();
    let is_end = kept.last().is_some_and(|&last| function.op(last).is_terminator());
    let end = if is_end { function.regions[region].len() } else { position + 1 };
    function.regions[region].splice(position..end, kept);
    true
}

/// The position of the test after the construct at `index`, the test, and where each exit leads, if all are known.
fn find_outcomes(function: &Function, values: &[ValueId], index: usize) -> Option<(usize, Test, Vec<Outcome>)> {
    let phis = phis_after(function, values, index);
    let start = index + 1 + phis.len();
    let count = values[start..].iter().take(MAX_BETWEEN).take_while(|&&value| function.is_speculatable(value)).count();
    let (position, branch) = (start + count, *values.get(start + count)?);
    if phis.is_empty() || !matches!(function.op(branch), Op::If { .. } | Op::Switch(_)) {
        return None;
    }
    // A break from the test would have nothing to name.
    if edges_of(function, branch, &[])?.iter().any(|edge| function.is_terminated(edge.region)) {
        return None;
    }
    let (test, mut outcomes) = (Test { branch, between: values[start..position].into() }, Vec::new());
    let mut pending = edges_of(function, values[index], phis)?;
    while let Some(edge) = pending.pop() {
        // Out of a loop, a jump would need a flag, which is no better than the test.
        if edge.is_in_loop || outcomes.len() + pending.len() >= MAX_EDGES {
            return None;
        }
        match test.arm_after(function, &edge) {
            Some(arm) => outcomes.push((edge, arm)),
            None => pending.extend(inner_edges(function, &edge)?),
        }
    }
    Some((position, test, outcomes))
}

/// If an edge only passes on the phis of an inner construct, the exits of that.
fn inner_edges(function: &Function, outer: &Edge) -> Option<Vec<Edge>> {
    let (code, _) = split_assignments(function, outer.region);
    let index = code.iter().rposition(|&value| *function.op(value) != Op::Phi)?;
    function.op(code[index]).is_construct().then_some(())?;
    let mut edges = edges_of(function, code[index], &code[index + 1..])?;
    for edge in &mut edges {
        edge.values = outer.values.iter().map(|&(phi, value)| (phi, edge.resolve(value))).collect();
        edge.depth += outer.depth;
        edge.is_in_switch |= outer.is_in_switch;
    }
    Some(edges)
}

/// Whether a region may do otherwise if other invocations do not run it at the same time.
fn may_notice_others(function: &Function, region: RegionId) -> bool {
    function.regions[region].iter().any(|&value| match function.op(value) {
        Op::Intrinsic(intrinsic, _) => intrinsic.row().convergence != Convergence::None,
        Op::Call(..) | Op::CallIndirect(..) | Op::Assembly(_) => true,
        op => op.regions().into_iter().any(|inner| may_notice_others(function, inner)),
    })
}

/// How deep the constructs in a region are nested.
fn height(function: &Function, region: RegionId) -> usize {
    let inner = function.regions[region].iter().flat_map(|&value| function.op(value).regions());
    inner.map(|region| 1 + height(function, region)).max().unwrap_or(0)
}

impl Test {
    fn arm_after(&self, function: &Function, edge: &Edge) -> Option<RegionId> {
        match *function.op(self.branch) {
            Op::If { condition, then, otherwise } => {
                Some(if self.constant(function, edge, condition)? == 0 { otherwise } else { then })
            }
            Op::Switch(ref switch) => {
                let bits = self.constant(function, edge, switch.selector)? as u32;
                let case = switch.cases.iter().find(|case| case.values.contains(&bits));
                Some(case.map_or(switch.default, |case| case.body))
            }
            _ => None,
        }
    }

    /// The bits that a scalar has when control has come by an edge, if they are known. Undefined ones count as zero.
    fn constant(&self, function: &Function, edge: &Edge, value: ValueId) -> Option<u64> {
        let scalar = |value| function.type_of(value).lane().filter(|scalar| scalar.bits() <= 64);
        let operand = |value| self.constant(function, edge, value);
        let bits = match *function.op(edge.resolve(value)) {
            Op::Bits(bits) => bits,
            Op::Undefined => 0,
            _ if !self.between.contains(&value) => return None,
            Op::Unary(operator, inner) => evaluate::unary(operator, scalar(inner)?, operand(inner)?)?,
            Op::Binary(operator, left, right) => {
                evaluate::binary(operator, scalar(left)?, operand(left)?, operand(right)?)?
            }
            Op::Compare(comparison, left, right) => {
                evaluate::compare(comparison, scalar(left)?, operand(left)?, operand(right)?)?.into()
            }
            Op::Convert(inner) => evaluate::convert(scalar(inner)?, scalar(value)?, operand(inner)?)?,
            _ => return None,
        };
        Some(bits & mask(scalar(value)?.bits()))
    }
}
