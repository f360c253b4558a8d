//! `@splat`, `@reduce`, `@select` and `@shuffle`.

use super::{Hint, Operand, Outcome, Sema};
use crate::ir::{BinaryOperator, Op};
use crate::pool::{Type, TypeKind};
use crate::syntax::Builtin;
use crate::syntax::ast::Expr;

impl<'a> Sema<'a> {
    pub(super) fn splat_builtin(&mut self, node: Expr<'a>, hint: Hint<'a>) -> Outcome {
        let ty = self.result_type(hint, Builtin::Splat)?;
        let Some(array) = self.pool.as_sequence(ty) else {
            return self.fail_expected(self.here, "an array or a vector type", ty);
        };
        let item = self.evaluate_as(node, array.element)?;
        self.splat(ty, item)
    }

    pub(super) fn reduce_builtin(&mut self, operation: Expr<'a>, node: Expr<'a>) -> Outcome {
        let (name, vector) = (self.evaluate_option(operation, "ReduceOp")?, self.evaluate(node, Hint::None)?);
        let TypeKind::Vector { length: 1.., element } = self.pool.kind(vector.ty) else {
            return self.fail_expected(node.span, "a vector with lanes", vector.ty);
        };
        let is_float = self.pool.is_float(element);
        let operator = match name {
            "And" | "Or" | "Xor" if is_float => None,
            "And" => Some(BinaryOperator::And),
            "Or" => Some(BinaryOperator::Or),
            "Xor" => Some(BinaryOperator::Xor),
            _ if !self.pool.is_number(element) => None,
            "Min" => Some(BinaryOperator::Minimum),
            "Max" => Some(BinaryOperator::Maximum),
            "Add" => Some(if is_float { BinaryOperator::Add } else { BinaryOperator::AddWrap }),
            _ => Some(if is_float { BinaryOperator::Multiply } else { BinaryOperator::MultiplyWrap }),
        };
        match operator {
            Some(operator) => self.reduce(operator, vector),
            None => self.fail_at(node.span, format!("'.{name}' does not apply to {}", self.show(vector.ty))),
        }
    }

    fn reduce(&mut self, operator: BinaryOperator, vector: Operand) -> Outcome {
        if vector.value().is_some() {
            let lanes = self.unpack(vector)?;
            return lanes[1..].iter().try_fold(lanes[0], |all, &lane| self.apply(operator, all, lane));
        }
        let [id] = self.arithmetic_operands([vector])?;
        self.compute(Op::Reduce(operator, id), self.pool.scalar_of(vector.ty))
    }

    /// Whether a bool, or every lane of a vector of them, is true.
    pub(super) fn all_lanes(&mut self, truths: Operand) -> Outcome {
        match self.pool.lanes(truths.ty) {
            None => Ok(truths),
            Some(0) => Ok(self.boolean(true)),
            Some(_) => self.reduce(BinaryOperator::And, truths),
        }
    }

    /// A vector of `element` with as many lanes as `node` has items. `undefined` has none.
    fn evaluate_vector(&mut self, node: Expr<'a>, element: Type) -> Outcome {
        let operand = self.evaluate(node, Hint::None)?;
        if !self.has_items(operand.ty) && operand.ty != Type::UNDEFINED {
            return self.fail_expected(node.span, "a vector or an array", operand.ty);
        }
        let length = self.pool.item_count(operand.ty);
        let ty = self.pool.ty(TypeKind::Vector { length: length as u32, element });
        self.coerce(operand, ty)
    }

    pub(super) fn select_builtin(
        &mut self,
        element: Expr<'a>,
        condition: Expr<'a>,
        if_true: Expr<'a>,
        if_false: Expr<'a>,
    ) -> Outcome {
        let element = self.evaluate_lane_type(element)?;
        let condition = self.evaluate_vector(condition, Type::BOOL)?;
        let ty = self.pool.shaped_like(condition.ty, element);
        let (if_true, if_false) = (self.evaluate_as(if_true, ty)?, self.evaluate_as(if_false, ty)?);
        self.select(condition, if_true, if_false)
    }

    pub(super) fn shuffle(&mut self, element: Expr<'a>, first: Expr<'a>, second: Expr<'a>, mask: Expr<'a>) -> Outcome {
        let element = self.evaluate_lane_type(element)?;
        let sources = [self.evaluate_vector(first, element)?, self.evaluate_vector(second, element)?];
        let index_type = self.pool.int_type(true, 32);
        let indices = self.comptime_if(true, |sema| sema.evaluate_vector(mask, index_type))?;
        self.require_known(indices, "the mask of a shuffle")?;
        let lanes = self.unpack(indices)?.into_iter().map(|index| {
            let Some(index) = self.known_integer(index).and_then(|index| i64::try_from(index).ok()) else {
                return self.undefined(element);
            };
            let (source, lane) = if index >= 0 { (sources[0], index as u64) } else { (sources[1], !index as u64) };
            if lane >= self.pool.item_count(source.ty) {
                return self.fail_at(
                    mask.span,
                    format!("the mask's {index} selects a lane that {} lacks", self.show(source.ty)),
                );
            }
            self.extract(source, lane)
        });
        let lanes = lanes.collect::<Outcome<Vec<_>>>()?;
        let ty = self.pool.shaped_like(indices.ty, element);
        self.construct(ty, &lanes)
    }
}
