//! Checks the rules that every pass may rely on:
//!
//! - An instruction is listed once, and nothing follows a terminator.
//! - An operand floats, or precedes its user in the same region or one around it, and has a value.
//! - A jump names a construct around it, and `Continue` a loop.
//! - Operands have the types that their instruction documents.

use super::{BinaryOperator, Definition, Function, Module, Op, RegionId, Scalar, Shape, Type, ValueId};
use crate::index::{Id, Table};

/// Returns a description of each violation. The module must be [measured](Module::measure).
pub fn verify(module: &Module, function: &Function) -> Vec<String> {
    let states = vec![State::Unseen; function.instructions.len()].into();
    let mut verifier = Verifier { module, function, states, violations: Vec::new() };
    if let Some(body) = function.body {
        verifier.region(body);
    }
    verifier.violations
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unseen,
    /// A construct whose regions are being checked.
    Open,
    Visible,
    Expired,
}

struct Verifier<'m> {
    module: &'m Module,
    function: &'m Function,
    states: Table<ValueId, State>,
    violations: Vec<String>,
}

impl Verifier<'_> {
    fn region(&mut self, region: RegionId) {
        let function = self.function;
        let values = &function.regions[region];
        for (position, &value) in values.iter().enumerate() {
            let op = function.op(value);
            self.require(value, self.states[value] == State::Unseen, "is listed twice");
            self.require(value, !op.is_terminator() || position + 1 == values.len(), "is not last in its region");
            op.for_each_operand(|operand| {
                self.require(value, self.is_visible(operand), "uses a value that is out of scope");
                self.require(value, function.type_of(operand) != Type::Void, "uses an instruction with no value");
            });
            if let Op::Break { target, .. } | Op::Continue(target) = *op {
                self.require(value, self.states[target] == State::Open, "names no construct around it");
            }
            self.require(value, self.is_well_typed(value), "has operands of the wrong types");
            self.states[value] = State::Open;
            op.for_each_region(|inner| self.region(inner));
            self.states[value] = State::Visible;
        }
        for &value in values {
            self.states[value] = State::Expired;
        }
    }

    fn require(&mut self, value: ValueId, holds: bool, complaint: &str) {
        if !holds {
            let (name, op) = (&self.function.name, self.function.op(value));
            self.violations.push(format!("in {name}, %{} = {op:?} {complaint}", value.index()));
        }
    }

    fn is_visible(&self, value: ValueId) -> bool {
        self.states[value] == State::Visible
            || match self.function.op(value) {
                Op::Construct(parts) => parts.iter().all(|&part| self.is_visible(part)),
                Op::Splat(part) => self.is_visible(*part),
                op => op.is_leaf(),
            }
    }

    fn is_well_typed(&self, value: ValueId) -> bool {
        use BinaryOperator::*;
        let type_of = |value| self.function.type_of(value);
        let is_pointer = |value| matches!(type_of(value), Type::Pointer(..));
        // Pointers differ freely in their pointees.
        let same = |a: Type, b: Type| a == b || matches!((a, b), (Type::Pointer(..), Type::Pointer(..)));
        let ty = type_of(value);
        let shape = self.module.shape(ty);
        match *self.function.op(value) {
            Op::Binary(ShiftLeft | ShiftLeftSaturate | ShiftRight, a, _) => type_of(a) == ty,
            Op::Binary(AddOverflows | SubtractOverflows | MultiplyOverflows, a, b) | Op::Compare(_, a, b) => {
                same(type_of(a), type_of(b)) && ty == type_of(a).with_lane(Scalar::Bool)
            }
            Op::Binary(_, a, b) => type_of(a) == ty && type_of(b) == ty,
            Op::Select { condition, if_true, if_false } => {
                type_of(condition).lane() == Some(Scalar::Bool)
                    && same(type_of(if_true), ty)
                    && same(type_of(if_false), ty)
            }
            Op::Construct(_) if matches!(ty, Type::Vector(..)) => true,
            Op::Construct(ref parts) => {
                parts.len() == shape.count() as usize
                    && (0..).zip(parts).all(|(index, &part)| same(type_of(part), shape.part(index).0))
            }
            Op::Splat(part) => matches!(shape, Shape::Sequence { element, .. } if same(element, type_of(part))),
            Op::Extract(whole, index) => {
                let shape = self.module.shape(type_of(whole));
                matches!(self.module.definition(type_of(whole)), Some(Definition::Union { .. }))
                    || index < shape.count() && same(shape.part(index).0, ty)
            }
            Op::Index { base, index, .. } => is_pointer(base) && type_of(index) == self.module.usize(),
            Op::Offset(pointer, _) | Op::Load { pointer, .. } | Op::Store { pointer, .. } => is_pointer(pointer),
            Op::If { condition, .. } => type_of(condition) == Type::BOOL,
            Op::Break { target, value } => same(value.map_or(Type::Void, type_of), type_of(target)),
            Op::Continue(target) => matches!(self.function.op(target), Op::Loop(_)),
            Op::Return(result) => same(result.map_or(Type::Void, type_of), self.function.result),
            Op::Assign { phi, value } => *self.function.op(phi) == Op::Phi && same(type_of(phi), type_of(value)),
            _ => true,
        }
    }
}
