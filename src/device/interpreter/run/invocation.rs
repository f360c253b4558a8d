//! One invocation, and the loop that takes its steps.

use std::num::NonZeroU32;

use rustc_hash::FxHashMap;

use super::Machine;
use super::built_ins::Place;
use crate::device::interpreter::memory::write_scalar;
use crate::device::interpreter::operations::{Matrix, Operands, from_float, mask, to_float};
use crate::device::interpreter::program::{Edge, Linear, Program, Register, Step, StepId};

/// After so many jumps and calls, the others get a turn.
const JUMPS_PER_TURN: u32 = 4096;
/// An invocation's memory is restored for the next one in pieces of this size.
const PAGE: usize = 256;

/// The step that made an undefined value.
#[derive(Clone, Copy, PartialEq)]
pub struct Taint(NonZeroU32);

impl Taint {
    pub fn at(step: StepId) -> Option<Self> {
        NonZeroU32::new(step + 1).map(Self)
    }

    pub fn step(self) -> StepId {
        self.0.get() - 1
    }
}

#[derive(Clone, Copy, Default)]
pub struct Scalar {
    pub bits: u64,
    /// `None` if the value is defined.
    pub taint: Option<Taint>,
}

impl From<u64> for Scalar {
    fn from(bits: u64) -> Self {
        Self { bits, taint: None }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Ready,
    /// Its next step is a barrier of the workgroup.
    AtBarrier,
    /// Its next step is an operation or a barrier of the subgroup.
    AtSubgroup,
    /// It has jumped back from this step, and waits for the rest of its subgroup to finish the iteration.
    AtLoopEnd(StepId),
    Ended,
}

pub struct Invocation {
    /// Counted through all the workgroups.
    pub number: u32,
    pub state: State,
    pub next: StepId,
    /// The step of each call that is under way.
    calls: Vec<StepId>,
    registers: Vec<Scalar>,
    pub private: Vec<u8>,
    /// The undefined scalars in that memory, by their offsets.
    pub taints: FxHashMap<usize, Taint>,
    is_dirty: Vec<bool>,
    dirty_pages: Vec<usize>,
    /// What the phis of an edge are about to take.
    moving: Vec<Scalar>,
}

impl std::ops::Index<Register> for Invocation {
    type Output = Scalar;

    fn index(&self, register: Register) -> &Scalar {
        &self.registers[register as usize]
    }
}

impl std::ops::IndexMut<Register> for Invocation {
    fn index_mut(&mut self, register: Register) -> &mut Scalar {
        &mut self.registers[register as usize]
    }
}

impl Invocation {
    pub fn new(program: &Program) -> Self {
        Self {
            number: 0,
            state: State::Ended,
            next: 0,
            calls: Vec::new(),
            registers: program.registers.iter().map(|&bits| bits.into()).collect(),
            private: program.private.clone(),
            taints: FxHashMap::default(),
            is_dirty: vec![false; program.private.len() / PAGE + 2],
            dirty_pages: Vec::new(),
            moving: Vec::new(),
        }
    }

    /// The registers need no restoring, since nothing writes a constant's, and all the others are written before they
    /// are read.
    pub fn restart(&mut self, number: u32, program: &Program, groups: [u32; 3]) {
        (self.number, self.state, self.next) = (number, State::Ready, 0);
        self.calls.clear();
        self.taints.clear();
        for page in self.dirty_pages.drain(..) {
            let bytes = page * PAGE..program.private.len().min((page + 1) * PAGE);
            self.private[bytes.clone()].copy_from_slice(&program.private[bytes]);
            self.is_dirty[page] = false;
        }
        let place = Place { number, size: program.workgroup_size, groups };
        for (built_in, start, leaves) in &program.built_ins {
            let lanes = place.value(*built_in).into_iter().flatten().chain([0]);
            for (leaf, lane) in leaves.iter().zip(lanes) {
                write_scalar(
                    &mut self.private[*start as usize + leaf.offset as usize..][..leaf.bytes.into()],
                    lane.into(),
                );
            }
        }
    }

    /// The bytes are inside its memory.
    pub fn write_private(&mut self, offset: usize, length: usize, value: Scalar) {
        write_scalar(&mut self.private[offset..][..length], value.bits);
        for page in [offset / PAGE, (offset + length - 1) / PAGE] {
            if !std::mem::replace(&mut self.is_dirty[page], true) {
                self.dirty_pages.push(page);
            }
        }
        match value.taint {
            Some(taint) => _ = self.taints.insert(offset, taint),
            None if self.taints.is_empty() => {}
            None => _ = self.taints.remove(&offset),
        }
    }

    /// Where it waits. Of two in the same iteration of every loop, the one that is behind compares as less.
    pub fn position(&self) -> impl Iterator<Item = StepId> {
        let step = if let State::AtLoopEnd(step) = self.state { step } else { self.next };
        self.calls.iter().copied().chain([step])
    }

    fn follow(&mut self, edge: &Edge) {
        self.next = edge.target;
        match *edge.moves {
            [] => {}
            [(to, from)] => self[to] = self[from],
            _ => {
                self.moving.extend(edge.moves.iter().map(|&(_, from)| self.registers[from as usize]));
                for (&(to, _), scalar) in edge.moves.iter().zip(self.moving.drain(..)) {
                    self.registers[to as usize] = scalar;
                }
            }
        }
    }

    fn linear(&mut self, linear: &Linear) {
        let mut taint = None;
        let mut operands = Vec::new();
        for &(registers, rows) in &linear.operands {
            let scalars = &self.registers[registers.range()];
            taint = taint.or(scalars.iter().find_map(|scalar| scalar.taint));
            operands.push(Matrix {
                items: scalars.iter().map(|scalar| to_float(scalar.bits, linear.width)).collect(),
                rows,
            });
        }
        for (scalar, item) in self.registers[linear.result.range()].iter_mut().zip((linear.function)(&operands)) {
            *scalar = Scalar { bits: from_float(item, linear.width), taint };
        }
    }
}

impl Machine<'_> {
    /// Gives an invocation one turn, and returns how it ends.
    pub fn execute(&mut self, it: &mut Invocation) -> State {
        let (program, mut jumps) = (self.program, JUMPS_PER_TURN);
        while jumps > 0 {
            let first = it.next;
            while self.perform(it, &program.steps[it.next as usize]) {
                it.next += 1;
            }
            let step = it.next;
            self.instructions +=
                u64::from(program.origins[step as usize].ordinal - program.origins[first as usize].ordinal) + 1;
            let edge = match &program.steps[step as usize] {
                Step::Jump(edge) => edge,
                Step::Branch { condition, edges } => &edges[usize::from(self.deciding(it, *condition) != 0)],
                Step::Switch { selector, values, edges } => {
                    &edges[values.binary_search(&self.deciding(it, *selector)).unwrap_or(values.len())]
                }
                &Step::Call(start) => {
                    if it.calls.len() > program.steps.len() {
                        self.report(it, || "calls a function from itself, which SPIR-V does not allow".into());
                        return State::Ended;
                    }
                    it.calls.push(step);
                    (it.next, jumps) = (start, jumps - 1);
                    continue;
                }
                Step::Return => {
                    let Some(call) = it.calls.pop() else { return State::Ended };
                    it.next = call + 1;
                    continue;
                }
                Step::Unreachable => {
                    self.report(it, || "reaches code that the module says is unreachable".into());
                    return State::Ended;
                }
                Step::Barrier { is_whole: true, .. } => return State::AtBarrier,
                _ => return State::AtSubgroup,
            };
            it.follow(edge);
            if program.uses_subgroups && edge.target <= step {
                return State::AtLoopEnd(step);
            }
            jumps -= 1;
        }
        State::Ready
    }

    fn deciding(&mut self, it: &Invocation, register: Register) -> u64 {
        if let Some(taint) = it[register].taint {
            self.report_undefined(it, taint, "decides a branch");
        }
        it[register].bits
    }

    /// Takes a step that goes on to the next. False for one that jumps or waits.
    #[inline(always)]
    fn perform(&mut self, it: &mut Invocation, step: &Step) -> bool {
        match *step {
            Step::Compute { function, result, operands: [a, b, c, d], width, result_width } => {
                let (a, b, c, d, width, result_width) = (it[a], it[b], it[c], it[d], width.into(), result_width.into());
                let taint = a.taint.or(b.taint).or(c.taint).or(d.taint);
                it[result] =
                    match function(&Operands { a: a.bits, b: b.bits, c: c.bits, d: d.bits, width, result_width }) {
                        Some(bits) => Scalar { bits: bits & mask(result_width), taint },
                        None => Scalar { bits: 0, taint: taint.or(Taint::at(it.next)) },
                    };
            }
            Step::Copy { to, from } if from.count == 1 => it[to] = it[from.first],
            Step::Copy { to, from } => it.registers.copy_within(from.range(), to as usize),
            Step::Select { result, condition, if_true, if_false } => {
                let chosen = it[if it[condition].bits != 0 { if_true } else { if_false }];
                it[result] = Scalar { taint: it[condition].taint.or(chosen.taint), ..chosen };
            }
            Step::Linear(ref linear) => it.linear(linear),
            Step::Chain(ref chain) => it[chain.result] = self.follow_chain(it, chain),
            Step::ArrayLength { result, pointer, offset, stride } => {
                it[result] = self.memory.items_from(it[pointer].bits.wrapping_add(offset), stride).into();
            }
            Step::Load(ref transfer) => self.load(it, transfer),
            Step::Store(ref transfer) => self.store(it, transfer),
            Step::Atomic(ref atomic) => self.atomic(it, atomic),
            Step::Fence(semantics) => self.order.fence(it.number, semantics),
            _ => return false,
        }
        true
    }
}
