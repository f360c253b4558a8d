//! `@atomicLoad`, `@atomicStore`, `@atomicRmw` and `@cmpxchg*`.

use super::{Exit, Hint, Operand, Outcome, Sema};
use crate::diagnostic::Error;
use crate::ir::{AtomicOperator, AtomicOrder, BinaryOperator, Comparison, Op, Space, Values};
use crate::pool::{Type, TypeKind};
use crate::syntax::Builtin;
use crate::syntax::ast::Expr;

impl<'a> Sema<'a> {
    pub(super) fn atomic(&mut self, builtin: Builtin, arguments: &[Expr<'a>]) -> Outcome {
        let [type_node, pointer, ref rest @ ..] = *arguments else { return Err(Exit::Failed) };
        let ty = self.evaluate_type(type_node)?;
        self.at(type_node.span, |sema| sema.check_atomic_type(ty))?;
        let pointer = self.evaluate(pointer, Hint::None)?;
        if self.pool.as_pointer(pointer.ty).is_none_or(|pointer| pointer.child != ty || pointer.is_slice()) {
            return self.fail_expected(pointer.span, &format!("a pointer to {}", self.show(ty)), pointer.ty);
        }
        match (builtin, rest) {
            (Builtin::AtomicLoad, [order]) => {
                let order = self.atomic_order(order, &["release", "acq_rel"])?;
                self.atomic_access(AtomicOperator::Load, order, pointer, &[])
            }
            (Builtin::AtomicStore, [value, order]) => {
                let (value, order) = (self.evaluate_as(value, ty)?, self.atomic_order(order, &["acquire", "acq_rel"])?);
                self.atomic_access(AtomicOperator::Store, order, pointer, &[value])
            }
            (Builtin::AtomicRmw, [operation, value, order]) => {
                let operator = self.atomic_operator(operation, ty)?;
                let (value, order) = (self.evaluate_as(value, ty)?, self.atomic_order(order, &["unordered"])?);
                self.atomic_access(operator, order, pointer, &[value])
            }
            (_, [..]) if self.pool.is_float(ty) => {
                self.fail_at(type_node.span, "floats cannot be compared and exchanged; use their bits")
            }
            (_, &[expected, new, success, failure]) => {
                self.compare_exchange(pointer, ty, [expected, new, success, failure])
            }
            _ => Err(Exit::Failed),
        }
    }

    fn check_atomic_type(&mut self, ty: Type) -> Outcome<()> {
        self.layout(ty)?;
        let is_scalar = !matches!(self.pool.kind(ty), TypeKind::Array(_) | TypeKind::Vector { .. } | TypeKind::Void);
        match self.pool.bit_size(ty).filter(|_| is_scalar) {
            Some(..=64) => Ok(()),
            _ => self.fail_expected(self.here, "a bool, number, enum, packed or pointer type of at most 64 bits", ty),
        }
    }

    fn atomic_order(&mut self, node: Expr<'a>, forbidden: &[&str]) -> Outcome<AtomicOrder> {
        Ok(match self.evaluate_option(node, "AtomicOrder")? {
            name if forbidden.contains(&name) => {
                return self.fail_at(node.span, format!("this operation cannot be '.{name}'"));
            }
            "acquire" => AtomicOrder::Acquire,
            "release" => AtomicOrder::Release,
            "acq_rel" => AtomicOrder::AcquireRelease,
            "seq_cst" => AtomicOrder::SequentiallyConsistent,
            _ => AtomicOrder::Relaxed,
        })
    }

    fn atomic_operator(&mut self, node: Expr<'a>, ty: Type) -> Outcome<AtomicOperator> {
        let (is_number, is_integer) = (self.pool.is_number(ty), self.pool.is_integer(ty));
        Ok(match self.evaluate_option(node, "AtomicRmwOp")? {
            "Xchg" => AtomicOperator::Exchange,
            "Add" if is_number => AtomicOperator::Add,
            "Sub" if is_number => AtomicOperator::Subtract,
            "Max" if is_number => AtomicOperator::Maximum,
            "Min" if is_number => AtomicOperator::Minimum,
            "And" if is_integer => AtomicOperator::And,
            "Nand" if is_integer => AtomicOperator::Nand,
            "Or" if is_integer => AtomicOperator::Or,
            "Xor" if is_integer => AtomicOperator::Xor,
            name => return self.fail_at(node.span, format!("'.{name}' does not apply to {}", self.show(ty))),
        })
    }

    fn compare_exchange(
        &mut self,
        pointer: Operand,
        ty: Type,
        [expected, new, success, failure]: [Expr<'a>; 4],
    ) -> Outcome {
        let (expected, new) = (self.evaluate_as(expected, ty)?, self.evaluate_as(new, ty)?);
        let order = self.atomic_order(success, &["unordered"])?;
        if self.atomic_order(failure, &["unordered", "release", "acq_rel"])? > order {
            return self.fail_at(failure.span, "the order on failure cannot be stricter than the order on success");
        }
        let old = self.atomic_access(AtomicOperator::CompareExchange, order, pointer, &[expected, new])?;
        let (is_swapped, result) = (self.comparison(Comparison::Equal, old, expected)?, self.pool.optional_type(ty));
        self.branch(is_swapped, Hint::Type(result), |sema| Ok(sema.null(result)), |sema| sema.some(result, old))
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
        if self.lower_space(target.space) == Space::Private {
            return self.unshared_access(operator, pointer, operands);
        }
        if !matches!(self.size_of(target.child)?, 4 | 8) {
            return self.raise(
                Error::new(self.here, format!("a GPU has no atomic operations on {}", self.show(target.child)))
                    .help("use 32 or 64 bits"),
            );
        }
        let operands = operands.iter().map(|&operand| self.runtime(operand)).collect::<Outcome<Values>>()?;
        let op = Op::Atomic { operator, order, pointer: self.runtime(pointer)?, operands };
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
