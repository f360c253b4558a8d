//! Follows branches, loops and calls, and keeps track of where the group is divided and where it meets again.

use super::facts::{Cause, Fact, Facts, Variable};
use super::{Frame, MAX_STEPS, Walker, operations};
use crate::ir::{FunctionId, Op, RegionId, Type, ValueId};
use crate::source::Span;

/// What holds at a point, by whichever way it is reached.
#[derive(Clone, Default)]
pub struct State {
    /// The invocation's own globals, then the locals in scope.
    pub variables: Vec<(Type, Facts)>,
    /// Present if only a part of the group may be here. Of several splits, the one that lasts longest.
    pub split: Option<Split>,
}

#[derive(Clone, Copy)]
pub struct Split {
    pub branch: Span,
    pub cause: Cause,
    /// The position of the label at which the parts meet again.
    pub until: usize,
}

/// The end of a construct, of an iteration or of a call.
#[derive(Default)]
pub struct Label {
    construct: Option<ValueId>,
    /// How many variables outlive it.
    pub height: usize,
    arrivals: Option<State>,
    result: Facts,
    /// The jumps by which a part that was to meet the rest here has gone to a label further out.
    escapes: Vec<Split>,
}

/// A function, and all that it is told.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Invocation {
    pub function: FunctionId,
    /// Each with its value, if that is a constant number. An entry point has none.
    pub arguments: Vec<(Facts, Option<u64>)>,
    pub is_divergent: bool,
}

/// The state after a construct or a call, and its result. `None` if nothing gets there.
type Arrival = Option<(State, Facts)>;

impl State {
    /// Adds what holds on another way here. Returns whether any of it is new.
    fn join(&mut self, other: &Self) -> bool {
        let mut is_new = other.split.is_some_and(|split| self.divide(split));
        for ((_, own), (_, others)) in self.variables.iter_mut().zip(&other.variables) {
            is_new |= own != others && own.include(0, others);
        }
        is_new
    }

    /// Returns whether the group stays apart for longer than was known.
    fn divide(&mut self, split: Split) -> bool {
        let is_longer = self.split.is_none_or(|known| split.until < known.until);
        if is_longer {
            self.split = Some(split);
        }
        is_longer
    }
}

impl Walker<'_> {
    pub fn call(&mut self, invocation: Invocation, span: Span, state: State) -> Arrival {
        if let Some(result) = self.results.get(&invocation) {
            return Some((state, result.clone()?));
        }
        let function = &self.subject.module.functions[invocation.function];
        let is_recursive = self.calls.iter().any(|call| call.0 == invocation.function);
        self.steps += self.calls.len();
        let (Some(body), false) = (function.body, is_recursive) else {
            let cause = invocation.arguments.iter().find_map(|(facts, _)| facts.cause());
            return Some((state, Facts::differing(self.subject.module.size_of(function.result), cause)));
        };
        let (height, faults) = (state.variables.len(), self.faults);
        let callers_lowest = std::mem::replace(&mut self.lowest_slot, height);
        self.calls.push((invocation.function, span));
        let values = vec![Facts::default(); function.instructions.len()].into();
        let mut frame = Frame { function, invocation, values, label: self.open(None, &state) };
        self.run_to_label(&mut frame, body, state);
        let arrival = self.close();
        self.calls.pop();
        if self.lowest_slot >= height && self.faults == faults {
            self.results.insert(frame.invocation, arrival.as_ref().map(|(_, result)| result.clone()));
        }
        self.lowest_slot = self.lowest_slot.min(callers_lowest);
        arrival
    }

    /// Follows a region, whose end leads to the innermost label.
    fn run_to_label(&mut self, frame: &mut Frame, region: RegionId, state: State) {
        let values = &frame.function.regions[region];
        self.steps += values.len() + state.variables.len() / 8;
        if self.steps > MAX_STEPS {
            return;
        }
        if let Some(end) = values.iter().try_fold(state, |state, &value| self.instruction(frame, value, state)) {
            self.jump(frame, self.labels.len() - 1, None, end);
        }
    }

    /// The state after an instruction, unless control does not go on.
    fn instruction(&mut self, frame: &mut Frame, value: ValueId, mut state: State) -> Option<State> {
        let function = frame.function;
        if let (Some(split), true) = (state.split, self.steps <= MAX_STEPS)
            && let Some(need) = operations::need(self.subject, function, value)
        {
            self.report(need, function.instructions[value].span, split);
        }
        let result;
        (state, result) = match *function.op(value) {
            Op::Block(body) => {
                self.open(Some(value), &state);
                self.run_to_label(frame, body, state);
                self.close()?
            }
            Op::If { condition, .. } => self.branch(frame, value, condition, state)?,
            Op::Switch(ref switch) => self.branch(frame, value, switch.selector, state)?,
            Op::Loop(body) => self.repeat(frame, value, body, state)?,
            Op::Call(callee, ref arguments) => {
                let invocation = self.invocation(frame, callee, arguments, &state);
                self.call(invocation, function.instructions[value].span, state)?
            }
            Op::CallIndirect(pointer, ref arguments) => {
                self.call_indirectly(frame, value, pointer, arguments, state)?
            }
            Op::Assembly(ref assembly) if self.kills(assembly) => return None,
            ref op if op.is_terminator() => {
                self.terminate(frame, op, state);
                return None;
            }
            _ => {
                let result = self.evaluate(frame, value, &mut state);
                (state, result)
            }
        };
        self.steps += result.len();
        frame.values[value] = result;
        Some(state)
    }

    fn terminate(&mut self, frame: &Frame, op: &Op, state: State) {
        let position = |target| {
            self.labels.iter().rposition(|label| label.construct == Some(target)).expect("a jump is inside its target")
        };
        match *op {
            Op::Break { target, value } => self.jump(frame, position(target), value, state),
            Op::Continue(target) => self.jump(frame, position(target) + 1, None, state),
            Op::Return(value) => self.jump(frame, frame.label, value, state),
            _ => {}
        }
    }

    /// An `If` or a `Switch`.
    fn branch(&mut self, frame: &mut Frame, value: ValueId, selector: ValueId, mut state: State) -> Arrival {
        let (function, cause) = (frame.function, self.facts(frame, selector).cause());
        let mut arms = function.op(value).regions();
        match (function.op(value), self.number(frame, selector)) {
            (Op::If { .. }, Some(known)) => _ = arms.remove(usize::from(known != 0)),
            (Op::Switch(switch), Some(known)) => {
                let case = switch.cases.iter().find(|case| case.values.contains(&(known as u32)));
                arms.retain(|arm| *arm == case.map_or(switch.default, |case| case.body));
            }
            _ => {}
        }
        let fails = |arm| function.regions[arm].last().is_some_and(|&last| *function.op(last) == Op::Abort);
        arms.retain(|&mut arm| !((cause.is_some() || fails(arm)) && self.is_ending(frame.invocation.function, arm)));
        let until = self.open(Some(value), &state);
        if let (Some(cause), 2..) = (cause, arms.len()) {
            state.divide(Split { branch: function.instructions[value].span, cause, until });
        }
        for (&arm, state) in arms.iter().zip(std::iter::repeat_n(state, arms.len())) {
            self.run_to_label(frame, arm, state);
        }
        self.close()
    }

    /// A loop has two labels: that of its end, and then that of the end of an iteration.
    fn repeat(&mut self, frame: &mut Frame, value: ValueId, body: RegionId, mut start: State) -> Arrival {
        self.open(Some(value), &start);
        loop {
            self.open(None, &start);
            self.run_to_label(frame, body, start.clone());
            if !self.close().is_some_and(|(next, _)| start.join(&next)) {
                return self.close();
            }
        }
    }

    fn call_indirectly(
        &mut self,
        frame: &Frame,
        value: ValueId,
        pointer: ValueId,
        arguments: &[ValueId],
        mut state: State,
    ) -> Arrival {
        let (pointer, span) = (self.facts(frame, pointer), frame.function.instructions[value].span);
        let callees = pointer.targets().filter_map(|target| match target.variable {
            Variable::Global(id) => self.subject.module.globals[id].function,
            Variable::Slot(_) => None,
        });
        let callees: Vec<_> = callees.collect();
        if callees.is_empty() {
            return Some((state, Facts::default()));
        }
        let until = self.open(None, &state);
        if let (Some(cause), 2..) = (pointer.cause(), callees.len()) {
            state.divide(Split { branch: span, cause, until });
        }
        for callee in callees {
            let invocation = self.invocation(frame, callee, arguments, &state);
            if let Some((end, result)) = self.call(invocation, span, state.clone()) {
                self.arrive(until, result, frame.function.type_of(value), end);
            }
        }
        self.close()
    }

    fn invocation(&self, frame: &Frame, function: FunctionId, arguments: &[ValueId], state: &State) -> Invocation {
        let arguments = arguments.iter().map(|&value| (self.facts(frame, value), self.number(frame, value))).collect();
        Invocation { function, arguments, is_divergent: state.split.is_some() }
    }

    /// Returns the position of the new label.
    fn open(&mut self, construct: Option<ValueId>, state: &State) -> usize {
        self.labels.push(Label { construct, height: state.variables.len(), ..Label::default() });
        self.labels.len() - 1
    }

    fn jump(&mut self, frame: &Frame, target: usize, value: Option<ValueId>, state: State) {
        let result = value.map(|value| self.facts(frame, value)).unwrap_or_default();
        self.arrive(target, result, value.map_or(Type::Void, |value| frame.function.type_of(value)), state);
    }

    fn arrive(&mut self, target: usize, mut result: Facts, ty: Type, mut state: State) {
        if let Some(split) = state.split.as_mut().filter(|split| split.until >= target) {
            // The other parts of the group may bring other values.
            result.add(0..self.subject.module.size_of(ty), Fact::Differs(split.cause));
            let meeting = std::mem::replace(&mut split.until, target);
            if meeting > target {
                self.labels[meeting].escapes.push(*split);
            }
        }
        let label = &mut self.labels[target];
        label.result.include(0, &result);
        state.variables.truncate(label.height);
        match &mut label.arrivals {
            Some(earlier) => _ = earlier.join(&state),
            None => label.arrivals = Some(state),
        }
    }

    /// Ends the innermost label. Those that have escaped it are missing until the label that the farthest went to.
    fn close(&mut self) -> Arrival {
        let Label { arrivals, result, escapes, .. } = self.labels.pop().expect("labels nest");
        let farthest = escapes.iter().copied().min_by_key(|escape| escape.until);
        for escape in escapes {
            self.labels[escape.until].escapes.extend(farthest.filter(|farthest| farthest.until < escape.until));
        }
        let mut state = arrivals?;
        state.split.take_if(|split| split.until == self.labels.len());
        if let Some(farthest) = farthest {
            state.divide(farthest);
        }
        Some((state, result))
    }
}
