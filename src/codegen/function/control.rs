//! Structured control flow: constructs become headers and merge blocks, and exact phis become `OpPhi`.

use rspirv::spirv::{self as spec, LoopControl};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Emitter;
use crate::codegen::fragment::Words;
use crate::diagnostic::Error;
use crate::ir::{Op, RegionId, Switch, Type, ValueId};

const MAX_NESTING: usize = 1023;
const MAX_CASES: usize = 16_383;

pub struct Flow {
    /// The label of the block that is being filled; `None` after a terminator.
    block: Option<u32>,
    constructs: Vec<Construct>,
    /// The assignments for the next edge.
    pending: SmallVec<[(ValueId, u32); 4]>,
    /// For each phi that is yet to be emitted, pairs of a value and the block that it comes from.
    incoming: FxHashMap<ValueId, Words>,
    /// Set while the current block is a loop's header, which can still take the loop's first test.
    /// It has the operands of `OpLoopMerge`.
    header: Option<[u32; 3]>,
    unrolled: FxHashSet<ValueId>,
}

struct Construct {
    value: ValueId,
    merge: u32,
    is_left: bool,
    /// For a loop, its continue target, and its phis with the positions of their values from there.
    repetition: Option<(u32, Vec<(ValueId, usize)>)>,
}

impl Flow {
    /// `unrolled` are the loops that the driver is asked to unroll.
    pub fn new(entry_block: u32, unrolled: FxHashSet<ValueId>) -> Self {
        Self {
            block: Some(entry_block),
            constructs: Vec::new(),
            pending: SmallVec::new(),
            incoming: FxHashMap::default(),
            header: None,
            unrolled,
        }
    }

    /// Whether the current block still lacks its terminator.
    pub fn is_open(&self) -> bool {
        self.block.is_some()
    }

    /// Notes that an edge leaves the current block with the pending assignments.
    fn take_edge(&mut self) {
        for (phi, value) in self.pending.drain(..) {
            self.incoming.entry(phi).or_default().extend([value].into_iter().chain(self.block));
        }
    }

    fn construct(&mut self, value: ValueId) -> &mut Construct {
        self.constructs.iter_mut().rfind(|construct| construct.value == value).expect("the target is around the jump")
    }

    /// Takes an edge out of a construct, or to its next iteration, and returns the label that it leads to.
    fn edge_to(&mut self, target: ValueId, repeats: bool) -> u32 {
        self.take_edge();
        let construct = self.construct(target);
        construct.is_left |= !repeats;
        match construct.repetition {
            Some((next, _)) if repeats => next,
            _ => construct.merge,
        }
    }
}

impl Emitter<'_, '_> {
    /// The block before it must have been terminated.
    pub fn start_block(&mut self, label: u32) {
        self.code.push(spec::Op::Label, &[label]);
        self.flow.block = Some(label);
        self.whereabouts.start_block();
    }

    /// Ends the current block. Nothing may be emitted until another starts.
    pub fn terminate(&mut self, op: spec::Op, operands: &[u32]) {
        self.code.push(op, operands);
        self.flow.block = None;
    }

    /// Makes sure that the current block can end in any way.
    pub fn leave_header(&mut self) {
        if let Some(operands) = self.flow.header.take() {
            let body = self.fragment.new_id();
            self.code.push(spec::Op::LoopMerge, &operands);
            self.terminate(spec::Op::Branch, &[body]);
            self.start_block(body);
        }
    }

    /// Emits a construct or a jump, or notes an `Assign` for the next edge.
    pub(super) fn control(&mut self, value: ValueId, op: &Op) {
        match *op {
            Op::Assign { phi, value } => {
                let id = self.id(value);
                return self.flow.pending.push((phi, id));
            }
            Op::If { condition, then, otherwise } if self.try_loop_guard(condition, [then, otherwise]) => return,
            _ => self.leave_header(),
        }
        match *op {
            Op::Block(body) => {
                let selector = self.fragment.word(0);
                self.switch(value, selector, &[], body);
            }
            Op::If { condition, then, otherwise } => self.conditional(value, condition, [then, otherwise]),
            Op::Switch(ref switch) => self.cases(value, switch),
            Op::Loop(body) => self.repetition(value, body),
            Op::Break { target, .. } => self.jump(target, false),
            Op::Continue(target) => self.jump(target, true),
            Op::Return(None) => self.terminate(spec::Op::Return, &[]),
            Op::Return(Some(result)) => {
                let result = self.id(result);
                self.terminate(spec::Op::ReturnValue, &[result]);
            }
            Op::Unreachable if self.flow.is_open() => self.terminate(spec::Op::Unreachable, &[]),
            Op::Unreachable => {}
            _ => unreachable!("the passes remove {op:?}"),
        }
    }

    fn jump(&mut self, target: ValueId, repeats: bool) {
        let label = self.flow.edge_to(target, repeats);
        self.terminate(spec::Op::Branch, &[label]);
    }

    fn enter(&mut self, value: ValueId) -> u32 {
        let merge = self.fragment.new_id();
        self.flow.constructs.push(Construct { value, merge, is_left: false, repetition: None });
        self.fragment.enforce_limit(self.flow.constructs.len(), MAX_NESTING, "nested branches and loops");
        merge
    }

    fn leave(&mut self) {
        let Some(construct) = self.flow.constructs.pop() else { return };
        self.start_block(construct.merge);
        if !construct.is_left {
            self.terminate(spec::Op::Unreachable, &[]);
        }
    }

    fn arm(&mut self, construct: ValueId, label: u32, region: RegionId) {
        self.start_block(label);
        self.region(region);
        if self.flow.is_open() {
            self.jump(construct, false);
        }
    }

    /// Emits the assignments among `values` if they are all that there is.
    fn try_assignments_only(&mut self, values: &[ValueId]) -> bool {
        let function = self.function;
        let holds = values.iter().all(|&value| matches!(function.op(value), Op::Assign { .. }));
        if holds {
            values.iter().for_each(|&value| self.control(value, function.op(value)));
        }
        holds
    }

    /// An `If` that does nothing but leave a loop needs no construct of its own. Emits it, if it is one.
    fn try_loop_guard(&mut self, condition: ValueId, arms: [RegionId; 2]) -> bool {
        let (exit, values) = match arms.map(|arm| &self.function.regions[arm][..]) {
            [values, []] => (0, values),
            [[], values] => (1, values),
            _ => return false,
        };
        let Some((&last, assignments)) = values.split_last() else { return false };
        let Op::Break { target, .. } = *self.function.op(last) else { return false };
        let innermost = self.flow.constructs.last().filter(|construct| construct.repetition.is_some());
        if innermost.is_none_or(|construct| construct.value != target) || !self.try_assignments_only(assignments) {
            return false;
        }
        let (condition, next) = (self.id(condition), self.fragment.new_id());
        let mut labels = [next; 2];
        labels[exit] = self.flow.edge_to(target, false);
        if let Some(operands) = self.flow.header.take() {
            self.code.push(spec::Op::LoopMerge, &operands);
        }
        self.terminate(spec::Op::BranchConditional, &[condition, labels[0], labels[1]]);
        self.start_block(next);
        true
    }

    fn conditional(&mut self, value: ValueId, condition: ValueId, arms: [RegionId; 2]) {
        let (condition, merge) = (self.id(condition), self.enter(value));
        // One arm may be just the edge from the header to the merge block.
        let direct = [1, 0].into_iter().find(|&arm| self.try_assignments_only(&self.function.regions[arms[arm]]));
        let labels = [0, 1]
            .map(|arm| if direct == Some(arm) { self.flow.edge_to(value, false) } else { self.fragment.new_id() });
        self.perform(spec::Op::SelectionMerge, &[merge, 0]);
        self.terminate(spec::Op::BranchConditional, &[condition, labels[0], labels[1]]);
        for (label, arm) in labels.into_iter().zip(arms).filter(|&(label, _)| label != merge) {
            self.arm(value, label, arm);
        }
        self.leave();
    }

    fn cases(&mut self, value: ValueId, switch: &Switch) {
        let ty = self.function.type_of(switch.selector);
        let unused = if ty.is_signed() { 32 - ty.lane().map_or(32, |scalar| scalar.bits()) } else { 0 };
        let extend = |&bits: &u32| ((bits << unused) as i32 >> unused) as u32;
        let cases = switch.cases.iter().filter(|case| !case.values.is_empty());
        let cases: Vec<_> = cases.map(|case| (case.values.iter().map(extend).collect(), case.body)).collect();
        let selector = self.id(switch.selector);
        self.switch(value, selector, &cases, switch.default);
    }

    fn switch(&mut self, value: ValueId, selector: u32, cases: &[(Words, RegionId)], default: RegionId) {
        let merge = self.enter(value);
        let mut arms = vec![(self.fragment.new_id(), default)];
        let mut operands = vec![selector, arms[0].0];
        for (literals, body) in cases {
            let label = self.fragment.new_id();
            arms.insert(arms.len() - 1, (label, *body));
            operands.extend(literals.iter().flat_map(|&literal| [literal, label]));
        }
        self.fragment.enforce_limit(operands.len() / 2 - 1, MAX_CASES, "cases in one switch");
        self.perform(spec::Op::SelectionMerge, &[merge, 0]);
        self.terminate(spec::Op::Switch, &operands);
        arms.into_iter().for_each(|(label, body)| self.arm(value, label, body));
        self.leave();
    }

    fn repetition(&mut self, value: ValueId, body: RegionId) {
        let (header, merge, next) = (self.fragment.new_id(), self.enter(value), self.fragment.new_id());
        self.flow.take_edge();
        self.terminate(spec::Op::Branch, &[header]);
        self.start_block(header);
        self.flow.construct(value).repetition = Some((next, Vec::new()));
        let control = if self.flow.unrolled.contains(&value) { LoopControl::UNROLL } else { LoopControl::NONE };
        self.flow.header = Some([merge, next, control.bits()]);
        self.region(body);
        if self.flow.is_open() {
            self.leave_header();
            self.jump(value, true);
        }
        self.start_block(next);
        for (phi, position) in self.flow.construct(value).repetition.take().into_iter().flat_map(|(_, phis)| phis) {
            let id = self.phi(phi, self.function.type_of(phi));
            self.code.patch(position, id);
        }
        self.terminate(spec::Op::Branch, &[header]);
        self.leave();
    }

    /// Emits a phi from the edges that have been taken to it. In a loop's header, the value of the edge back is
    /// patched in when the loop ends.
    pub(super) fn phi(&mut self, phi: ValueId, ty: Type) -> u32 {
        if self.module.layout(ty).has_handle {
            let error = Error::unsupported(self.fragment.span, "choosing an image or a sampler at run time");
            self.fragment.fail(error.help("put them in one array and choose an index"));
        }
        let mut incoming = self.flow.incoming.remove(&phi).unwrap_or_default();
        match (self.flow.header, &incoming[..]) {
            (Some([_, next, _]), _) => incoming.extend([0, next]),
            (None, &[value, _]) => return value,
            (None, _) => {}
        }
        let (ty, id) = (self.fragment.register_type(ty), self.fragment.new_id());
        self.code.push_parts(spec::Op::Phi, &[&[ty, id], &incoming]);
        if self.flow.header.is_some()
            && let Some(Construct { repetition: Some((_, phis)), .. }) = self.flow.constructs.last_mut()
        {
            phis.push((phi, self.code.last_position() - 1));
        }
        id
    }
}
