//! Atomic operations: plain ones on private memory, and a loop for those that SPIR-V lacks.

use super::atoms::Field;
use super::cursor::Cursor;
use super::lower::Lowerer;
use super::transfer::{Location, Transfer};
use crate::ir::{AtomicOperator, AtomicOrder, BinaryOperator, Comparison, Op, Shape, Space, Type, ValueId, Values};
use crate::passes::builder::Rewrite;

#[derive(Clone)]
pub struct Atomic {
    pub operator: AtomicOperator,
    pub order: AtomicOrder,
    pub is_volatile: bool,
    pub operands: Values,
    /// The type in memory.
    pub ty: Type,
}

impl Atomic {
    /// Whether the same operation on the unsigned integer with the same bits does it.
    fn works_on_bits(&self) -> bool {
        use AtomicOperator::*;
        let fills_its_bytes = self.ty.is_atomic() || self.ty.space().is_some();
        match self.operator {
            Load | Store | Exchange => true,
            CompareExchange | Add | Subtract | And | Or | Xor => fills_its_bytes && !self.ty.is_float(),
            Maximum | Minimum => fills_its_bytes && !self.ty.is_float() && !self.ty.is_signed(),
            Nand => false,
        }
    }
}

impl Lowerer<'_> {
    /// Yields the previous contents, unless it is a plain store.
    pub fn atomic(&mut self, location: &Location, atomic: &Atomic) -> Option<ValueId> {
        let previous = if matches!(location, Location::Logical(cursor) if cursor.space == Space::Private) {
            self.unshared_atomic(location, atomic)?
        } else if atomic.ty.is_atomic()
            && let Some(place) = self.place(location, atomic.ty)
        {
            self.atomic_on_place(place, atomic)
        } else if let Some(field) = self.integer_holding(location, self.module.size_of(atomic.ty)) {
            self.atomic_on_bits(&field, atomic)
        } else {
            let what = format!("an atomic '{}' here", self.module.type_name(atomic.ty));
            self.fail(what, "use 32 or 64 bits, in a buffer or in workgroup memory", atomic.ty)?
        };
        (atomic.operator != AtomicOperator::Store).then_some(previous)
    }

    fn unshared_atomic(&mut self, location: &Location, atomic: &Atomic) -> Option<ValueId> {
        let load = Transfer { is_volatile: atomic.is_volatile, ..Transfer::plain(atomic.ty, None) };
        let old = self.transfer(location, load)?;
        if atomic.operator != AtomicOperator::Load {
            let stored = Some(self.new_contents(atomic, old));
            self.transfer(location, Transfer { stored, ..load });
        }
        Some(old)
    }

    /// For a place of the operation's own type. The result of a store has no type.
    fn atomic_on_place(&mut self, pointer: ValueId, atomic: &Atomic) -> ValueId {
        let Atomic { operator, order, is_volatile, operands, ty } = atomic.clone();
        if operator == AtomicOperator::Nand {
            let field = self.whole_field(pointer, ty);
            return self.compare_exchange_loop(&field, atomic);
        }
        let result = if operator == AtomicOperator::Store { Type::Void } else { ty };
        self.builder().add(Op::Atomic { operator, order, is_volatile, pointer, operands }, result)
    }

    /// The `size` aligned bytes at a location, in one of the unsigned integers that placement has provided.
    fn integer_holding(&mut self, location: &Location, size: u64) -> Option<Field> {
        let unsigned = Type::unsigned(8 * size as u16);
        let integers: Cursor = match location {
            Location::Physical { .. } if size < 4 => return None,
            Location::Physical { .. } => {
                return self.place(location, unsigned).map(|place| self.whole_field(place, unsigned));
            }
            Location::Logical(cursor) if cursor.space.is_workgroups() => cursor.clone(),
            Location::Logical(cursor) => self.view(cursor, size.max(4))?,
        };
        let mut cursor = integers.descend(self.builder(), unsigned);
        if let Shape::Sequence { element, stride, .. } = self.module.shape(cursor.ty) {
            cursor.enter_element(self.builder(), element, stride);
        }
        Some(self.field(&cursor, size))
    }

    fn atomic_on_bits(&mut self, field: &Field, atomic: &Atomic) -> ValueId {
        let is_whole = self.module.size_of(field.atom) == self.module.size_of(atomic.ty);
        if atomic.operator != AtomicOperator::Load && !(is_whole && atomic.works_on_bits()) {
            return self.compare_exchange_loop(field, atomic);
        }
        let operands = atomic.operands.iter().map(|&operand| self.builder().encode(operand)).collect();
        let previous = self.atomic_on_place(field.place, &Atomic { operands, ty: field.atom, ..*atomic });
        if atomic.operator == AtomicOperator::Store { previous } else { self.contents(field, previous, atomic.ty) }
    }

    /// The `ty` in a field, from the value of its atom.
    fn contents(&mut self, field: &Field, atom: ValueId, ty: Type) -> ValueId {
        let bits = self.read_field(field, atom);
        self.builder().decode(bits, ty)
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

    /// Does any operation on a field of an integer. The first attempt guesses zero, and so serves as the load.
    fn compare_exchange_loop(&mut self, field: &Field, atomic: &Atomic) -> ValueId {
        let guess = self.builder().bits(field.atom, 0);
        let seen = self.builder().variable(guess);
        let label = self.builder().label();
        let body = self.nested(|this| {
            let expected = this.builder().load(seen, field.atom);
            let old = this.contents(field, expected, atomic.ty);
            let new = this.new_contents(atomic, old);
            let bits = this.builder().encode(new);
            let operands = [expected, this.write_field(field, expected, bits)].into_iter().collect();
            let exchange = Atomic { operator: AtomicOperator::CompareExchange, operands, ty: field.atom, ..*atomic };
            let found = this.atomic_on_place(field.place, &exchange);
            this.builder().store(seen, found);
            let succeeded = this.builder().compare(Comparison::Equal, found, expected);
            this.break_if(succeeded, label);
        });
        self.builder().place_construct(label, Op::Loop(body));
        let found = self.builder().load(seen, field.atom);
        self.contents(field, found, atomic.ty)
    }
}
