//! Runs the workgroups in order, and takes turns among the invocations of each.
//!
//! An invocation runs until it ends, waits at a barrier or has had its share of jumps. If the program uses subgroups,
//! it also waits at each of their operations and at the end of each loop, and those that are furthest behind go on
//! first. So invocations that part at a branch meet again after it.

mod accesses;
mod built_ins;
mod invocation;
mod messages;
mod subgroup;

use std::time::{Duration, Instant};

pub use self::built_ins::is_provided;
use self::invocation::{Invocation, State};
use super::findings::Findings;
use super::memory::Memory;
use super::order::Order;
use super::program::{Program, Step};
use super::unsupported;
use crate::device::{DeviceError, Result};

const SUBGROUP_SIZE: usize = 32;
const MAX_WORKGROUP_SIZE: u64 = 1 << 16;

/// All that the invocations share.
struct Machine<'p> {
    program: &'p Program,
    memory: &'p mut Memory,
    order: Order,
    findings: Findings,
    groups: [u32; 3],
    start: Instant,
    timeout: Duration,
    /// How many turns have been taken.
    turns: u64,
    instructions: u64,
    /// The invocations that have ended, whose registers and memory the next can use.
    spare: Vec<Invocation>,
}

/// Returns how many instructions ran. It stops after the first workgroup in which it finds anything.
pub fn run(program: &Program, memory: &mut Memory, groups: [u32; 3], timeout: Duration) -> Result<u64> {
    let product = |counts: [u32; 3]| counts.iter().fold(1, |product: u64, &count| product.saturating_mul(count.into()));
    let (size, count) = (product(program.workgroup_size), product(groups));
    if !(1..=MAX_WORKGROUP_SIZE).contains(&size) || size.saturating_mul(count) > u32::MAX.into() {
        return Err(unsupported(format!("a dispatch of {count} workgroups of {size} invocations")));
    }
    let (order, findings, start) = (Order::new(size as u32), Findings::default(), Instant::now());
    let mut machine = Machine {
        program,
        memory,
        order,
        findings,
        groups,
        start,
        timeout,
        turns: 0,
        instructions: 0,
        spare: Vec::new(),
    };
    for group in 0..count as u32 {
        let outcome = machine.workgroup(group, size as u32);
        if !machine.findings.is_empty() {
            return Err(DeviceError::Findings(machine.findings.into_list()));
        }
        outcome?;
    }
    Ok(machine.instructions)
}

impl Machine<'_> {
    fn workgroup(&mut self, group: u32, size: u32) -> Result<()> {
        self.order.start_workgroup(group);
        let (mut live, mut first_ended) = (Vec::new(), None);
        for number in group * size..(group + 1) * size {
            let mut invocation = self.spare.pop().unwrap_or_else(|| Invocation::new(self.program));
            invocation.restart(number, self.program, self.groups);
            self.turn(&mut invocation)?;
            if invocation.state == State::Ended {
                first_ended.get_or_insert(number);
                self.spare.push(invocation);
            } else {
                live.push(invocation);
            }
        }
        while !live.is_empty() {
            let subgroup = |invocation: &Invocation| (invocation.number % size) as usize / SUBGROUP_SIZE;
            if self.program.uses_subgroups {
                live.chunk_by_mut(|one, other| subgroup(one) == subgroup(other))
                    .for_each(|lanes| self.advance_subgroup(lanes));
            }
            if live.iter().all(|invocation| invocation.state == State::AtBarrier) {
                self.pass_barrier(&mut live, first_ended);
            }
            for invocation in live.iter_mut().filter(|invocation| invocation.state == State::Ready) {
                self.turn(invocation)?;
            }
            for invocation in live.extract_if(.., |invocation| invocation.state == State::Ended) {
                first_ended.get_or_insert(invocation.number);
                self.spare.push(invocation);
            }
        }
        Ok(())
    }

    fn turn(&mut self, invocation: &mut Invocation) -> Result<()> {
        self.turns += 1;
        if self.turns.is_multiple_of(256) && self.start.elapsed() > self.timeout {
            return Err(DeviceError::TimedOut);
        }
        if self.order.is_exhausted() {
            return Err(unsupported("so many acquires and releases in one dispatch"));
        }
        invocation.state = self.execute(invocation);
        Ok(())
    }

    /// All the invocations that have not ended are at a barrier. Unless it is one that all have reached, they end
    /// there, since what they would do next would only seem to race.
    fn pass_barrier(&mut self, live: &mut [Invocation], first_ended: Option<u32>) {
        let elsewhere = live.iter().find(|other| other.position().ne(live[0].position()));
        if first_ended.is_none() && elsewhere.is_none() {
            return self.meet(live.iter_mut().collect());
        }
        self.report_barrier(&live[0], elsewhere, first_ended);
        live.iter_mut().for_each(|invocation| invocation.state = State::Ended);
    }

    /// Lets some invocations go past the barriers that they are at.
    fn meet(&mut self, invocations: Vec<&mut Invocation>) {
        let mut numbers = Vec::with_capacity(invocations.len());
        for invocation in invocations {
            if let Step::Barrier { semantics, .. } = self.program.steps[invocation.next as usize] {
                self.order.fence(invocation.number, semantics);
            }
            numbers.push(invocation.number);
            (invocation.state, invocation.next) = (State::Ready, invocation.next + 1);
        }
        self.order.meet(&numbers);
    }
}
