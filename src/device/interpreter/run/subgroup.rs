//! The operations among the invocations of a subgroup.

use rspirv::spirv::{GroupOperation, Op};

use super::invocation::{Invocation, Scalar, State, Taint};
use super::{Machine, SUBGROUP_SIZE};
use crate::device::interpreter::operations::{self, Operands, mask};
use crate::device::interpreter::program::{Step, Subgroup};

/// The invocations that take part, each with its lane.
type Active<'i> = [(u32, &'i mut Invocation)];

impl Machine<'_> {
    /// Once none of a subgroup's invocations can go on alone, those that are furthest behind go on together.
    pub fn advance_subgroup(&mut self, lanes: &mut [Invocation]) {
        let is_waiting = |it: &Invocation| matches!(it.state, State::AtSubgroup | State::AtLoopEnd(_));
        let behind = lanes.iter().filter(|it| is_waiting(it)).min_by(|one, other| one.position().cmp(other.position()));
        let Some(behind) = behind.filter(|_| lanes.iter().all(|it| it.state != State::Ready)) else { return };
        let (state, step, position) = (behind.state, behind.next, behind.position().collect::<Vec<_>>());
        let active = lanes.iter_mut().filter(|it| is_waiting(it) && it.position().eq(position.iter().copied()));
        match &self.program.steps[step as usize] {
            _ if state != State::AtSubgroup => active.for_each(|it| it.state = State::Ready),
            Step::Subgroup(operation) => {
                let size = self.program.workgroup_size.iter().product::<u32>();
                operate(
                    operation,
                    &mut active.map(|it| (it.number % size % SUBGROUP_SIZE as u32, it)).collect::<Vec<_>>(),
                );
            }
            _ => self.meet(active.collect()),
        }
    }
}

fn operate(operation: &Subgroup, active: &mut Active) {
    for component in 0..operation.result.count {
        let results: Vec<_> = (0..active.len()).map(|own| result(operation, active, own, component)).collect();
        for ((_, it), result) in active.iter_mut().zip(results) {
            it[operation.result.first + component] = result.unwrap_or(Scalar { bits: 0, taint: Taint::at(it.next) });
        }
    }
    active.iter_mut().for_each(|(_, it)| (it.state, it.next) = (State::Ready, it.next + 1));
}

/// One component of the result for the invocation at a position among the active. `None` if it is undefined.
fn result(operation: &Subgroup, active: &Active, own: usize, component: u32) -> Option<Scalar> {
    let (lane, it) = (u64::from(active[own].0), &active[own].1);
    let (ballot, other) = (it[operation.value.first].bits & mask(SUBGROUP_SIZE as u32), it[operation.other].bits);
    let value = operation.value.first + component.min(operation.value.count.saturating_sub(1));
    let from = |source: u64| active.iter().find(|&&(lane, _)| u64::from(lane) == source).map(|(_, it)| it[value]);
    let bits: u64 = match operation.op {
        Op::GroupNonUniformElect => (own == 0).into(),
        Op::GroupNonUniformAllEqual => {
            let is_same =
                |other: &Invocation| operation.value.range().all(|at| other[at as u32].bits == it[at as u32].bits);
            active.iter().all(|(_, other)| is_same(other)).into()
        }
        Op::GroupNonUniformBallot if component > 0 => 0,
        Op::GroupNonUniformBallot => active.iter().map(|(lane, it)| it[value].bits << lane).sum(),
        Op::GroupNonUniformInverseBallot => ballot >> lane & 1,
        Op::GroupNonUniformBallotBitExtract => ballot.checked_shr(other as u32)? & 1,
        Op::GroupNonUniformBallotFindLSB => (ballot & ballot.wrapping_neg()).checked_ilog2()?.into(),
        Op::GroupNonUniformBallotFindMSB => ballot.checked_ilog2()?.into(),
        Op::GroupNonUniformBallotBitCount => (0..SUBGROUP_SIZE as u64)
            .filter(|&bit| is_included(operation, bit, lane, other))
            .map(|bit| ballot >> bit & 1)
            .sum(),
        Op::GroupNonUniformBroadcastFirst => return from(active[0].0.into()),
        Op::GroupNonUniformBroadcast | Op::GroupNonUniformShuffle => return from(other),
        Op::GroupNonUniformShuffleXor => return from(lane ^ other),
        Op::GroupNonUniformShuffleUp => return from(lane.checked_sub(other)?),
        Op::GroupNonUniformShuffleDown => return from(lane.checked_add(other)?),
        Op::GroupNonUniformQuadBroadcast => return from(lane & !3 | other),
        Op::GroupNonUniformQuadSwap => return from(lane ^ (other + 1)),
        op => {
            let ((combine, identity), width) = (operations::scan(op, operation.width)?, operation.width);
            let mut total = Scalar::from(identity);
            for (_, it) in active.iter().filter(|&&(source, _)| is_included(operation, source.into(), lane, other)) {
                let bits = combine(&Operands {
                    a: total.bits,
                    b: it[value].bits,
                    width,
                    result_width: width,
                    ..Operands::default()
                })?;
                total = Scalar { bits: bits & mask(width), taint: total.taint.or(it[value].taint) };
            }
            return Some(total);
        }
    };
    Some(bits.into())
}

/// Whether the value of `source` counts towards the result of `lane`.
fn is_included(operation: &Subgroup, source: u64, lane: u64, cluster: u64) -> bool {
    match operation.operation {
        Some(GroupOperation::InclusiveScan) => source <= lane,
        Some(GroupOperation::ExclusiveScan) => source < lane,
        Some(GroupOperation::ClusteredReduce) => source.checked_div(cluster) == lane.checked_div(cluster),
        _ => true,
    }
}
