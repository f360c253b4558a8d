//! The frame of a pass that copies a function and replaces some of its instructions.

use super::Builder;
use crate::index::Table;
use crate::ir::{BinaryOperator, Comparison, Function, Module, Op, RegionId, Type, ValueId};

/// An old function, the new one, and what each old value has become.
pub struct Rewriter<'m> {
    pub old: &'m Function,
    pub builder: Builder<'m>,
    values: Table<ValueId, Option<ValueId>>,
}

impl<'m> Rewriter<'m> {
    pub fn new(module: &'m Module, old: &'m Function) -> Self {
        Self { old, builder: Builder::new(module, old), values: vec![None; old.instructions.len()].into() }
    }

    /// Makes later uses of `old` use `new`.
    pub fn define(&mut self, old: ValueId, new: ValueId) {
        self.values[old] = Some(new);
    }
}

pub trait Rewrite<'m>: Sized {
    fn rewriter(&mut self) -> &mut Rewriter<'m>;

    /// Emits what replaces an old instruction, and returns its value if it has one.
    fn instruction(&mut self, old: ValueId) -> Option<ValueId>;

    fn builder(&mut self) -> &mut Builder<'m> {
        &mut self.rewriter().builder
    }

    /// What to use here for an old value. A pass may know a simpler one than its counterpart.
    fn value(&mut self, old: ValueId) -> ValueId {
        self.counterpart(old)
    }

    /// The new value for an old one. Floating instructions are rewritten on first use.
    fn counterpart(&mut self, old: ValueId) -> ValueId {
        if let Some(new) = self.rewriter().values[old] {
            return new;
        }
        let instruction = &self.rewriter().old.instructions[old];
        let new = match instruction.op {
            Op::Phi => self.builder().create(Op::Phi, instruction.ty),
            _ => self.instruction(old).expect("an operand has a value"),
        };
        // A constant that holds an address needs instructions, which are visible only from here.
        if self.builder().home(new).is_none() {
            self.rewriter().define(old, new);
        }
        new
    }

    /// An old instruction's `Op` with new operands.
    fn translate(&mut self, old: ValueId) -> Op {
        let mut op = self.rewriter().old.op(old).clone();
        op.map_operands(|operand| self.value(operand));
        op
    }

    /// Emits an old instruction unchanged, apart from folding.
    fn copy(&mut self, old: ValueId) -> ValueId {
        let mut op = self.translate(old);
        let ty = self.rewriter().old.type_of(old);
        if let Some(target) = op.target_mut() {
            *target = self.value(*target);
        }
        match op {
            Op::Phi => {
                let phi = self.value(old);
                self.builder().place(phi);
                phi
            }
            _ if op.is_construct() => {
                let label = self.builder().label();
                self.rewriter().define(old, label);
                if matches!(op, Op::Loop(_)) {
                    self.builder().forget_loads();
                }
                op.map_regions(|region| self.nested(|this| this.region(region)));
                self.builder().place_construct(label, op);
                label
            }
            _ => self.builder().add(op, ty),
        }
    }

    /// Rewrites the contents of an old region into the current one, up to the first terminator.
    fn region(&mut self, region: RegionId) {
        let old = self.rewriter().old;
        for &value in &old.regions[region] {
            let instruction = &old.instructions[value];
            if instruction.op.is_leaf() {
                continue;
            }
            self.builder().span = instruction.span;
            self.builder().float_mode = instruction.float_mode;
            if let Some(new) = self.instruction(value) {
                self.rewriter().define(value, new);
            }
            if (instruction.ty == Type::Void && self.builder().is_terminated()) || self.builder().is_exhausted() {
                break;
            }
        }
    }

    /// Rewrites the whole of the old function.
    fn body(&mut self) {
        if let Some(body) = self.rewriter().old.body {
            self.region(body);
        }
    }

    /// Returns a new region, with what the closure emits. No construct holds it yet.
    fn nested(&mut self, build: impl FnOnce(&mut Self)) -> RegionId {
        let outer = self.builder().open();
        build(self);
        self.builder().close(outer)
    }

    /// Emits an `If`. The closure builds each arm, and is told which.
    fn branch(&mut self, condition: ValueId, mut build: impl FnMut(&mut Self, bool)) {
        let label = self.builder().label();
        let [then, otherwise] = [true, false].map(|arm| self.nested(|this| build(this, arm)));
        self.builder().place_construct(label, Op::If { condition, then, otherwise });
    }

    /// Emits an `If` that leaves the construct `target`.
    fn break_if(&mut self, condition: ValueId, target: ValueId) {
        self.branch(condition, |this, holds| {
            if holds {
                this.builder().append(Op::Break { target, value: None }, Type::Void);
            }
        });
    }

    /// Emits a loop that runs `count` times. The closure gets the `u32` number of the iteration.
    fn repeat(&mut self, count: ValueId, build: impl FnOnce(&mut Self, ValueId)) {
        let zero = self.builder().word(0);
        let counter = self.builder().variable(zero);
        let label = self.builder().label();
        let body = self.nested(|this| {
            let index = this.builder().load(counter, Type::U32);
            let is_done = this.builder().compare(Comparison::GreaterEqual, index, count);
            this.break_if(is_done, label);
            build(this, index);
            let next = this.builder().binary_with(BinaryOperator::Add, index, 1);
            this.builder().store(counter, next);
        });
        self.builder().place_construct(label, Op::Loop(body));
    }
}
