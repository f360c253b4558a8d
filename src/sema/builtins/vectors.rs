//! `@splat`, `@reduce`, `@select` and `@shuffle`.

use crate::ir::BinaryOperator;
use crate::named::Named;
use crate::pool::{Type, TypeKind};
use crate::sema::lang::Item;
use crate::sema::lang::options::Reduction;
use crate::sema::{Body, Hint, Outcome};
use crate::syntax::Builtin;
use crate::syntax::ast::Expr;

impl<'a> Body<'_, 'a> {
    /// `@splat`
    pub fn splat_builtin(&mut self, node: Expr<'a>, hint: Hint<'a>) -> Outcome {
        let ty = self.result_type(hint, Builtin::Splat)?;
        let Some(array) = self.pool.as_sequence(ty) else {
            return self.fail_expected(self.here, "an array or a vector type", ty);
        };
        let item = self.evaluate_as(node, array.element)?;
        self.splat(ty, item)
    }

    /// `@reduce`
    pub fn reduce_builtin(&mut self, operation: Expr<'a>, node: Expr<'a>) -> Outcome {
        let (reduction, vector) =
            (self.evaluate_variant(operation, Item::Reduction)?, self.evaluate(node, Hint::None)?);
        let TypeKind::Vector { length: 1.., element } = self.pool.kind(vector.ty) else {
            return self.fail_expected(node.span, "a vector with lanes", vector.ty);
        };
        let (is_float, is_number) = (self.pool.is_float(element), self.pool.is_number(element));
        let operator = match reduction {
            Reduction::And if !is_float => BinaryOperator::And,
            Reduction::Or if !is_float => BinaryOperator::Or,
            Reduction::Xor if !is_float => BinaryOperator::Xor,
            Reduction::Minimum if is_number => BinaryOperator::Minimum,
            Reduction::Maximum if is_number => BinaryOperator::Maximum,
            Reduction::Add if is_float => BinaryOperator::Add,
            Reduction::Add if is_number => BinaryOperator::AddWrap,
            Reduction::Multiply if is_float => BinaryOperator::Multiply,
            Reduction::Multiply if is_number => BinaryOperator::MultiplyWrap,
            _ => {
                let message = format!("'.{}' does not apply to {}", reduction.name(), self.show(vector.ty));
                return self.fail_at(node.span, message);
            }
        };
        self.reduce(operator, vector)
    }

    /// A vector of `element` with as many lanes as `node` has items. `undefined` has none.
    fn evaluate_vector(&mut self, node: Expr<'a>, element: Type) -> Outcome {
        let operand = self.evaluate(node, Hint::None)?;
        if !self.pool.has_items(operand.ty) && operand.ty != Type::UNDEFINED {
            return self.fail_expected(node.span, "a vector or an array", operand.ty);
        }
        let length = self.pool.item_count(operand.ty);
        let ty = self.pool.ty(TypeKind::Vector { length: length as u32, element });
        self.coerce(operand, ty)
    }

    /// `@select`
    pub fn select_builtin(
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

    /// `@shuffle`
    pub fn shuffle(&mut self, element: Expr<'a>, first: Expr<'a>, second: Expr<'a>, mask: Expr<'a>) -> Outcome {
        let element = self.evaluate_lane_type(element)?;
        let sources = [self.evaluate_vector(first, element)?, self.evaluate_vector(second, element)?];
        let index_type = self.pool.int_type(true, 32);
        let indices = self.comptime_if(true, |this| this.evaluate_vector(mask, index_type))?;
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
