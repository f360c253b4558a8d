//! A function that is a loop over states. For a cycle of calls, the loop holds a switch on the next state:
//!
//! ```text
//! parameters[0] = the arguments;  depth = 0;  next = the entry's first state
//! loop { switch next {
//!     a state:    ...;  next = another;  continue
//!     a call:     resumes[depth] = the state after it;  depth += 1;  parameters[depth] = ...;  next = the callee's
//!     a return:   result = ...;  if depth == 0 { return result };  depth -= 1;  next = resumes[depth]
//! } }
//! ```
//!
//! A machine that pauses has no stack, and leaves the loop at each pause. Its loop tests for every state in the order
//! of the source, so that invocations which part at a branch run the state after it together, as a subgroup needs.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::calls::Calls;
use super::states;
use crate::index::{Id, Table, define_id};
use crate::ir::{
    BinaryOperator, Case, Comparison, Function, FunctionId, Local, Module, Op, RegionId, Switch, Type, ValueId, Values,
};
use crate::passes::Options;
use crate::source::Span;

define_id! {
    pub struct StateId;
}

/// The next state of a machine that pauses, once it has returned.
pub const END: u32 = u32::MAX;

/// Room for one value at each depth.
#[derive(Clone, Copy)]
pub struct Slot {
    variable: ValueId,
    ty: Type,
    stride: u64,
}

/// Where a function of the cycle starts.
struct Start {
    state: StateId,
    parameters: Vec<Slot>,
}

/// What a cycle has if any of its calls comes back.
#[derive(Clone, Copy)]
struct Stack {
    limit: u32,
    /// A local that holds a `usize`.
    depth: ValueId,
    resumes: Slot,
    /// The state that leaves a function.
    leave: StateId,
}

pub struct Machine<'m> {
    module: &'m mut Module,
    pub function: Function,
    pub span: Span,
    /// Where the next instruction goes.
    pub region: RegionId,
    pub state: StateId,
    /// The function's body, which has only declarations until the end.
    prologue: RegionId,
    states: Table<StateId, RegionId>,
    starts: FxHashMap<FunctionId, Start>,
    stack: Option<Stack>,
    /// The locals that carry results, by their types.
    results: FxHashMap<Type, ValueId>,
    next: ValueId,
    dispatch: ValueId,
    stack_size: u64,
    /// In a machine that pauses, the block around each state, in the order of the source.
    blocks: Option<IndexMap<StateId, ValueId>>,
}

impl<'m> Machine<'m> {
    /// The new body of `entry`, and the bytes of its stack.
    pub fn build(
        module: &'m mut Module,
        members: &[(FunctionId, Function, Calls)],
        entry: FunctionId,
        options: &Options,
    ) -> (Function, u64) {
        let mut machine = Self::new(module, entry);
        if members.iter().any(|(.., calls)| !calls.returning.is_empty()) {
            machine.add_stack(options.recursion_depth);
        }
        members.iter().for_each(|(id, function, _)| machine.add_start(*id, function));
        for (id, function, calls) in members {
            machine.enter(machine.starts[id].state);
            states::copy_function(&mut machine, *id, function, calls);
        }
        machine.finish(entry)
    }

    /// Makes states of a function without a result, with a pause for each of `calls`. The caller writes the rest of the
    /// body, in which [`run_states`](Self::run_states) goes on to the next pause.
    pub fn pausing(module: &'m mut Module, id: FunctionId, function: &Function, calls: &Calls) -> Self {
        let mut machine = Self { blocks: Some(IndexMap::new()), ..Self::new(module, id) };
        machine.add_start(id, function);
        machine.enter(machine.starts[&id].state);
        states::copy_function(&mut machine, id, function, calls);
        machine.start(id);
        machine
    }

    fn add_start(&mut self, id: FunctionId, function: &Function) {
        let parameters = function.parameters.iter().map(|parameter| self.slot("", parameter.ty, 1)).collect();
        let state = self.new_state();
        self.starts.insert(id, Start { state, parameters });
    }

    fn new(module: &'m mut Module, entry: FunctionId) -> Self {
        let mut function = module.functions[entry].declaration();
        let (span, prologue) = (function.span, function.regions.push(Vec::new()));
        function.body = Some(prologue);
        let dispatch = function.create(Op::Unreachable, Type::Void, span);
        let mut machine = Self {
            module,
            function,
            span,
            region: prologue,
            state: StateId::from_index(0),
            prologue,
            states: Table::default(),
            starts: FxHashMap::default(),
            stack: None,
            results: FxHashMap::default(),
            next: dispatch,
            dispatch,
            stack_size: 0,
            blocks: None,
        };
        machine.next = machine.local("", Type::U32, 4);
        machine
    }

    fn add_stack(&mut self, limit: u32) {
        let depth = self.local("depth", self.module.usize(), 8);
        let (resumes, leave) = (self.array("", Type::U32, 4, limit), self.new_state());
        self.stack = Some(Stack { limit, depth, resumes, leave });
    }

    fn finish(mut self, entry: FunctionId) -> (Function, u64) {
        self.span = self.function.span;
        if let Some(stack) = self.stack {
            self.define_leaving(stack);
        }
        let first = self.start(entry);
        let body = if self.states.len() == 1 { self.states[first] } else { self.switch_on_next() };
        self.place_loop(body);
        self.perform(Op::Unreachable);
        (self.function, self.stack_size)
    }

    /// Goes on with the prologue, which passes the function's arguments. Returns the first state.
    fn start(&mut self, entry: FunctionId) -> StateId {
        (self.region, self.span) = (self.prologue, self.function.span);
        if let Some(stack) = self.stack {
            let zero = self.constant(self.module.usize(), 0);
            self.perform(Op::store(stack.depth, zero));
        }
        let parameters: Vec<_> = (0..).zip(self.function.parameters.iter().map(|parameter| parameter.ty)).collect();
        let arguments = parameters
            .into_iter()
            .map(|(index, ty)| self.function.create(Op::Parameter(index), ty, self.span))
            .collect();
        let first = self.pass(entry, &arguments);
        self.set_next(first);
        first
    }

    fn place_loop(&mut self, body: RegionId) {
        self.function.instructions[self.dispatch].op = Op::Loop(body);
        self.function.regions[self.region].push(self.dispatch);
    }

    /// Emits the loop of a machine that pauses.
    pub fn run_states(&mut self) {
        let blocks = self.blocks.take().unwrap_or_default();
        let body = self.nested(|this| {
            for (state, block) in blocks {
                let (next, number) = (this.next_state(), this.constant(Type::U32, state.index() as u64));
                let is_next = this.emit(Op::Compare(Comparison::Equal, next, number), Type::BOOL);
                this.guard(is_next, |this| this.function.regions[this.region].push(block));
            }
        });
        self.place_loop(body);
    }

    pub fn next_state(&mut self) -> ValueId {
        self.emit(Op::load(self.next), Type::U32)
    }

    /// Ends the current region by leaving the loop, and goes on in the state at which that starts again.
    pub fn pause(&mut self) {
        let resumed = self.new_state();
        self.set_next(resumed);
        self.perform(Op::Break { target: self.dispatch, value: None });
        self.enter(resumed);
    }

    fn switch_on_next(&mut self) -> RegionId {
        let case =
            |(state, &body): (StateId, &RegionId)| Case { values: [state.index() as u32].into_iter().collect(), body };
        let mut cases: Vec<_> = self.states.iter().map(case).collect();
        let default = cases.pop().expect("a machine has a state").body;
        self.nested(|this| {
            let selector = this.next_state();
            this.perform(Op::Switch(Box::new(Switch { selector, cases, default })));
        })
    }

    fn define_leaving(&mut self, stack: Stack) {
        self.enter(stack.leave);
        let (usize, ty) = (self.module.usize(), self.function.result);
        let (depth, zero) = (self.emit(Op::load(stack.depth), usize), self.constant(usize, 0));
        let is_outermost = self.emit(Op::Compare(Comparison::Equal, depth, zero), Type::BOOL);
        self.guard(is_outermost, |this| {
            let result = this.take_result(ty);
            this.perform(Op::Return(result));
        });
        self.change_depth(stack, BinaryOperator::Subtract);
        let resumed = self.load(stack.resumes);
        self.perform(Op::store(self.next, resumed));
        self.perform(Op::Continue(self.dispatch));
    }

    pub fn emit(&mut self, op: Op, ty: Type) -> ValueId {
        let value = self.function.create(op, ty, self.span);
        self.function.regions[self.region].push(value);
        value
    }

    pub fn perform(&mut self, op: Op) {
        self.emit(op, Type::Void);
    }

    pub fn constant(&mut self, ty: Type, bits: u64) -> ValueId {
        self.function.create(Op::Bits(bits), ty, self.span)
    }

    /// Runs `build` with a new region as the current one, and comes back to this region and this state.
    pub fn nested(&mut self, build: impl FnOnce(&mut Self)) -> RegionId {
        let (outer, region) = ((self.region, self.state), self.function.regions.push(Vec::new()));
        self.region = region;
        build(self);
        (self.region, self.state) = outer;
        region
    }

    pub fn guard(&mut self, condition: ValueId, build: impl FnOnce(&mut Self)) {
        let (then, otherwise) = (self.nested(build), self.nested(|_| {}));
        self.perform(Op::If { condition, then, otherwise });
    }

    pub fn is_terminated(&self) -> bool {
        self.function.is_terminated(self.region)
    }

    /// Adds an instruction ahead of the loop.
    pub fn declare(&mut self, op: Op, ty: Type) -> ValueId {
        let value = self.function.create(op, ty, self.span);
        self.function.regions[self.prologue].push(value);
        value
    }

    pub fn local(&mut self, name: &str, ty: Type, alignment: u64) -> ValueId {
        self.declare(Op::Local(Box::new(Local::new(name, ty, alignment))), Type::GENERIC)
    }

    fn array(&mut self, name: &str, ty: Type, alignment: u64, length: u32) -> Slot {
        let stride = self.module.size_of(ty).next_multiple_of(alignment);
        self.stack_size = self.stack_size.saturating_add(stride.saturating_mul(length.into()));
        let array = self.module.define_strided_array(ty, length, stride);
        Slot { variable: self.local(name, array, alignment.max(8)), ty, stride }
    }

    pub fn slot(&mut self, name: &str, ty: Type, alignment: u64) -> Slot {
        match self.stack {
            Some(stack) => self.array(name, ty, alignment, stack.limit),
            None => Slot { variable: self.local(name, ty, alignment), ty, stride: 0 },
        }
    }

    /// The address of a slot at the current depth.
    pub fn address(&mut self, slot: Slot) -> ValueId {
        let Some(stack) = self.stack else { return slot.variable };
        let index = self.emit(Op::load(stack.depth), self.module.usize());
        self.emit(Op::Index { base: slot.variable, index, stride: slot.stride }, Type::GENERIC)
    }

    pub fn load(&mut self, slot: Slot) -> ValueId {
        let address = self.address(slot);
        self.emit(Op::load(address), slot.ty)
    }

    pub fn store(&mut self, slot: Slot, value: ValueId) {
        let address = self.address(slot);
        self.perform(Op::store(address, value));
    }

    pub fn parameter(&mut self, function: FunctionId, index: u32) -> ValueId {
        self.load(self.starts[&function].parameters[index as usize])
    }

    pub fn is_handle(&self, ty: Type) -> bool {
        self.module.layout(ty).has_handle
    }

    pub fn new_state(&mut self) -> StateId {
        self.states.push(self.function.regions.push(Vec::new()))
    }

    /// Makes a state the one that takes the next instructions.
    pub fn enter(&mut self, state: StateId) {
        (self.state, self.region) = (state, self.states[state]);
        if let Some(blocks) = &mut self.blocks {
            blocks.insert(state, self.function.create(Op::Block(self.region), Type::Void, self.span));
        }
    }

    fn set_next(&mut self, state: StateId) {
        let number = self.constant(Type::U32, state.index() as u64);
        self.perform(Op::store(self.next, number));
    }

    /// Goes to a state, unless the current region has ended.
    pub fn jump(&mut self, state: StateId) {
        if !self.is_terminated() {
            self.set_next(state);
            let block = self.blocks.as_ref().map(|blocks| blocks[&self.state]);
            self.perform(block.map_or(Op::Continue(self.dispatch), |target| Op::Break { target, value: None }));
        }
    }

    /// Stores a function's arguments at the current depth, and returns its first state.
    fn pass(&mut self, callee: FunctionId, arguments: &Values) -> StateId {
        for (index, &argument) in arguments.iter().enumerate() {
            self.store(self.starts[&callee].parameters[index], argument);
        }
        self.starts[&callee].state
    }

    pub fn tail_call(&mut self, callee: FunctionId, arguments: &Values) {
        let first = self.pass(callee, arguments);
        self.jump(first);
    }

    /// Ends the current region with a call, and goes on in the state that it comes back to.
    pub fn call(&mut self, callee: FunctionId, arguments: &Values, ty: Type) -> Option<ValueId> {
        let (stack, resumed) = (self.stack.expect("a call that comes back has a stack"), self.new_state());
        let number = self.constant(Type::U32, resumed.index() as u64);
        self.store(stack.resumes, number);
        let (depth, limit) =
            (self.change_depth(stack, BinaryOperator::Add), self.constant(self.module.usize(), stack.limit.into()));
        let is_full = self.emit(Op::Compare(Comparison::GreaterEqual, depth, limit), Type::BOOL);
        self.guard(is_full, |this| {
            if let Some(handler) = this.module.overflow_handler {
                this.perform(Op::Call(handler, Values::new()));
            }
            this.perform(Op::Abort);
        });
        self.tail_call(callee, arguments);
        self.enter(resumed);
        self.take_result(ty)
    }

    /// Returns from a function of the cycle.
    pub fn leave(&mut self, result: Option<ValueId>) {
        if self.blocks.is_some() {
            let end = self.constant(Type::U32, END.into());
            self.perform(Op::store(self.next, end));
            return self.perform(Op::Break { target: self.dispatch, value: None });
        }
        let Some(stack) = self.stack else { return self.perform(Op::Return(result)) };
        if let Some(value) = result {
            let carrier = self.carrier(self.function.type_of(value));
            self.perform(Op::store(carrier, value));
        }
        self.jump(stack.leave);
    }

    fn take_result(&mut self, ty: Type) -> Option<ValueId> {
        (ty != Type::Void).then(|| {
            let carrier = self.carrier(ty);
            self.emit(Op::load(carrier), ty)
        })
    }

    fn carrier(&mut self, ty: Type) -> ValueId {
        // A pointer's type may differ in its pointee between a function and its caller.
        let ty = ty.space().map_or(ty, |space| Type::Pointer(space, None));
        if let Some(&local) = self.results.get(&ty) {
            return local;
        }
        let local = self.local("", ty, 1);
        self.results.insert(ty, local);
        local
    }

    /// Adds or subtracts one, and yields the new depth.
    fn change_depth(&mut self, stack: Stack, operator: BinaryOperator) -> ValueId {
        let usize = self.module.usize();
        let (old, one) = (self.emit(Op::load(stack.depth), usize), self.constant(usize, 1));
        let new = self.emit(Op::Binary(operator, old, one), usize);
        self.perform(Op::store(stack.depth, new));
        new
    }
}
