//! `@atomicLoad`, `@atomicStore`, `@atomicRmw` and `@cmpxchg*`.

use crate::diagnostic::Error;
use crate::ir::{AtomicOperator, AtomicOrder, BinaryOperator, Comparison, Op, Space, Values};
use crate::named::Named;
use crate::pool::{Type, TypeKind};
use crate::sema::lang::Item;
use crate::sema::lang::options::{AtomicOperation, AtomicOrder as Order};
use crate::sema::{Body, Hint, Operand, Outcome};
use crate::syntax::Builtin;
use crate::syntax::ast::Expr;

impl<'a> Body<'_, 'a> {
    /// Any atomic builtin. Resolving has checked the number of arguments.
    pub fn atomic(&mut self, builtin: Builtin, arguments: &[Expr<'a>]) -> Outcome {
        let [type_node, pointer, ref rest @ ..] = *arguments else { return self.fail_as_broken() };
        let ty = self.evaluate_type(type_node)?;
        self.at(type_node.span, |this| this.check_atomic_type(ty))?;
        let pointer = self.evaluate(pointer, Hint::None)?;
        if self.pool.as_pointer(pointer.ty).is_none_or(|pointer| pointer.child != ty || pointer.is_slice()) {
            return self.fail_expected(pointer.span, &format!("a pointer to {}", self.show(ty)), pointer.ty);
        }
        self.check_atomic_alignment(pointer)?;
        match (builtin, rest) {
            (Builtin::AtomicLoad, [order]) => {
                let order = self.atomic_order(order, &[Order::Release, Order::AcquireRelease])?;
                self.atomic_access(AtomicOperator::Load, order, pointer, &[])
            }
            (Builtin::AtomicStore, [value, order]) => {
                let (value, order) =
                    (self.evaluate_as(value, ty)?, self.atomic_order(order, &[Order::Acquire, Order::AcquireRelease])?);
                self.atomic_access(AtomicOperator::Store, order, pointer, &[value])
            }
            (Builtin::AtomicRmw, [operation, value, order]) => {
                let operator = self.atomic_operator(operation, ty)?;
                let (value, order) = (self.evaluate_as(value, ty)?, self.atomic_order(order, &[Order::Unordered])?);
                self.atomic_access(operator, order, pointer, &[value])
            }
            (_, [..]) if self.pool.is_float(ty) => {
                self.fail_at(type_node.span, "floats cannot be compared and exchanged; use their bits")
            }
            (_, &[expected, new, success, failure]) => {
                self.compare_exchange(pointer, ty, [expected, new, success, failure])
            }
            _ => self.fail_as_broken(),
        }
    }

    fn check_atomic_alignment(&mut self, operand: Operand) -> Outcome<()> {
        let pointer = self.pointer_of(operand);
        let (given, needed) = (self.pointer_alignment(pointer)?, self.layout(pointer.child)?.alignment);
        if given >= needed {
            return Ok(());
        }
        let message = format!("an atomic operation needs an address that is aligned to {needed} bytes, not {given}");
        self.raise(Error::new(operand.span, message).help("if it always is, say so with '@alignCast'"))
    }

    fn check_atomic_type(&mut self, ty: Type) -> Outcome<()> {
        let is_scalar = !matches!(self.pool.kind(ty), TypeKind::Array(_) | TypeKind::Vector { .. } | TypeKind::Void);
        match self.layout(ty)?.bit_size {
            Some(..=64) if is_scalar => Ok(()),
            _ => self.fail_expected(self.here, "a bool, number, enum, packed or pointer type of at most 64 bits", ty),
        }
    }

    fn atomic_order(&mut self, node: Expr<'a>, forbidden: &[Order]) -> Outcome<AtomicOrder> {
        let order: Order = self.evaluate_variant(node, Item::AtomicOrder)?;
        if forbidden.contains(&order) {
            return self.fail_at(node.span, format!("this operation cannot be '.{}'", order.name()));
        }
        Ok(*order.row())
    }

    fn atomic_operator(&mut self, node: Expr<'a>, ty: Type) -> Outcome<AtomicOperator> {
        use AtomicOperation::{Add, And, Exchange, Maximum, Minimum, Nand, Or, Subtract, Xor};
        let operation = self.evaluate_variant(node, Item::AtomicOperation)?;
        let applies = match operation {
            Exchange => true,
            Add | Subtract | Maximum | Minimum => self.pool.is_number(ty),
            And | Nand | Or | Xor => self.pool.is_integer(ty),
        };
        if !applies {
            return self.fail_at(node.span, format!("'.{}' does not apply to {}", operation.name(), self.show(ty)));
        }
        Ok(*operation.row())
    }

    fn compare_exchange(
        &mut self,
        pointer: Operand,
        ty: Type,
        [expected, new, success, failure]: [Expr<'a>; 4],
    ) -> Outcome {
        let (expected, new) = (self.evaluate_as(expected, ty)?, self.evaluate_as(new, ty)?);
        let order = self.atomic_order(success, &[Order::Unordered])?;
        if self.atomic_order(failure, &[Order::Unordered, Order::Release, Order::AcquireRelease])? > order {
            return self.fail_at(failure.span, "the order on failure cannot be stricter than the order on success");
        }
        let old = self.atomic_access(AtomicOperator::CompareExchange, order, pointer, &[expected, new])?;
        let (is_swapped, result) = (self.comparison(Comparison::Equal, old, expected)?, self.pool.optional_type(ty));
        self.branch(is_swapped, Hint::Type(result), |this| Ok(this.null(result)), |this| this.some(result, old))
    }

    fn atomic_access(
        &mut self,
        operator: AtomicOperator,
        order: AtomicOrder,
        pointer: Operand,
        operands: &[Operand],
    ) -> Outcome {
        let target = self.pointer_of(pointer);
        if operator != AtomicOperator::Load {
            self.check_writable(pointer)?;
        }
        let size = self.size_of(target.child)?;
        if size == 0 || self.is_own_memory(pointer)? {
            return self.unshared_access(operator, pointer, operands);
        }
        // A generic pointer may yet turn out to be private.
        if !matches!(size, 4 | 8) && self.memory_of(target.space) != Space::Private {
            return self.raise(
                Error::new(self.here, format!("a GPU has no atomic operations on {}", self.show(target.child)))
                    .help("use 32 or 64 bits"),
            );
        }
        let operands = operands.iter().map(|&operand| self.runtime(operand)).collect::<Outcome<Values>>()?;
        let op =
            Op::Atomic { operator, order, is_volatile: target.is_volatile, pointer: self.runtime(pointer)?, operands };
        self.compute(op, if operator == AtomicOperator::Store { Type::VOID } else { target.child })
    }

    /// No other invocation can see private memory, so plain loads and stores are atomic there.
    fn unshared_access(&mut self, operator: AtomicOperator, pointer: Operand, operands: &[Operand]) -> Outcome {
        let old = self.load(pointer)?;
        let is_float = self.pool.is_float(old.ty);
        let new = match (operator, operands) {
            (AtomicOperator::Store, &[value]) => return self.store(pointer, value).map(|()| self.void()),
            (AtomicOperator::Exchange, &[value]) => value,
            (AtomicOperator::CompareExchange, &[expected, new]) => {
                self.comparison(Comparison::Equal, old, expected).and_then(|matches| self.select(matches, new, old))?
            }
            (AtomicOperator::Add, &[value]) => {
                self.apply(if is_float { BinaryOperator::Add } else { BinaryOperator::AddWrap }, old, value)?
            }
            (AtomicOperator::Subtract, &[value]) => {
                self.apply(if is_float { BinaryOperator::Subtract } else { BinaryOperator::SubtractWrap }, old, value)?
            }
            (AtomicOperator::And, &[value]) => self.apply(BinaryOperator::And, old, value)?,
            (AtomicOperator::Nand, &[value]) => {
                self.apply(BinaryOperator::And, old, value).and_then(|both| self.not(both))?
            }
            (AtomicOperator::Or, &[value]) => self.apply(BinaryOperator::Or, old, value)?,
            (AtomicOperator::Xor, &[value]) => self.apply(BinaryOperator::Xor, old, value)?,
            (AtomicOperator::Maximum, &[value]) => self.apply(BinaryOperator::Maximum, old, value)?,
            (AtomicOperator::Minimum, &[value]) => self.apply(BinaryOperator::Minimum, old, value)?,
            _ => return Ok(old),
        };
        self.store(pointer, new).map(|()| old)
    }
}
