//! Atomic operations: plain ones on private memory, and a loop for those that SPIR-V lacks.

use super::lower::Lowerer;
use super::transfer::{Location, Transfer};
use crate::ir::{AtomicOperator, AtomicOrder, BinaryOperator, Comparison, Op, Space, Type, ValueId, Values};
use crate::passes::builder::Rewrite;

pub struct Atomic {
    pub operator: AtomicOperator,
    pub order: AtomicOrder,
    pub operands: Values,
    /// The type in memory.
    pub ty: Type,
}

impl Lowerer<'_> {
    /// Yields the previous contents, unless it is a plain store.
    pub fn atomic(&mut self, location: &Location, atomic: &Atomic) -> Option<ValueId> {
        let &Atomic { operator, order, ref operands, ty } = atomic;
        let yields = operator != AtomicOperator::Store;
        if matches!(location, Location::Logical(cursor) if cursor.space == Space::Private) {
            let load = Transfer { ty, alignment: 1, stored: None };
            let old = self.transfer(location, load)?;
            if operator != AtomicOperator::Load {
                let stored = Some(self.new_contents(atomic, old));
                self.transfer(location, Transfer { stored, ..load });
            }
            return yields.then_some(old);
        }
        let place = if ty.is_atomic() { self.place(location, ty) } else { None };
        let Some(pointer) = place else {
            let name = self.module.type_name(ty);
            return self.fail(
                format!("an atomic '{name}' here"),
                "declare the memory as a number of 32 or 64 bits",
                ty,
            );
        };
        if operator == AtomicOperator::Nand {
            return Some(self.compare_exchange_loop(pointer, atomic));
        }
        let op = Op::Atomic { operator, order, pointer, operands: operands.clone() };
        let previous = self.builder().add(op, if yields { ty } else { Type::Void });
        yields.then_some(previous)
    }

    /// What an operation other than a load leaves in memory that held `old`.
    fn new_contents(&mut self, atomic: &Atomic, old: ValueId) -> ValueId {
        let (builder, operand) = (self.builder(), atomic.operands[0]);
        let operator = match atomic.operator {
            AtomicOperator::Load | AtomicOperator::Store | AtomicOperator::Exchange => return operand,
            AtomicOperator::CompareExchange => {
                let is_expected = builder.compare(Comparison::Equal, old, operand);
                return builder.select(is_expected, atomic.operands[1], old);
            }
            AtomicOperator::Nand => {
                let both = builder.binary(BinaryOperator::And, old, operand);
                return builder.not(both);
            }
            AtomicOperator::Add if atomic.ty.is_float() => BinaryOperator::Add,
            AtomicOperator::Subtract if atomic.ty.is_float() => BinaryOperator::Subtract,
            AtomicOperator::Add => BinaryOperator::AddWrap,
            AtomicOperator::Subtract => BinaryOperator::SubtractWrap,
            AtomicOperator::And => BinaryOperator::And,
            AtomicOperator::Or => BinaryOperator::Or,
            AtomicOperator::Xor => BinaryOperator::Xor,
            AtomicOperator::Maximum => BinaryOperator::Maximum,
            AtomicOperator::Minimum => BinaryOperator::Minimum,
        };
        builder.binary(operator, old, operand)
    }

    fn compare_exchange_loop(&mut self, pointer: ValueId, atomic: &Atomic) -> ValueId {
        let guess = self.builder().bits(atomic.ty, 0);
        let seen = self.builder().variable(guess);
        let label = self.builder().label();
        let body = self.nested(|this| {
            let expected = this.builder().load(seen, atomic.ty);
            let operands = [expected, this.new_contents(atomic, expected)].into_iter().collect();
            let exchange =
                Op::Atomic { operator: AtomicOperator::CompareExchange, order: atomic.order, pointer, operands };
            let found = this.builder().add(exchange, atomic.ty);
            this.builder().store(seen, found);
            let succeeded = this.builder().compare(Comparison::Equal, found, expected);
            this.break_if(succeeded, label);
        });
        self.builder().place_construct(label, Op::Loop(body));
        self.builder().load(seen, atomic.ty)
    }
}
