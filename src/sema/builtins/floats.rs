//! The builtins for floats, and `@abs`.

use dashu_int::ops::Abs;

use crate::budget::steps;
use crate::ir::{Op, UnaryOperator};
use crate::pool::{Float, IntType, Rounding, Type, TypeKind};
use crate::sema::{Body, Hint, Operand, Outcome};
use crate::syntax::ast::Expr;

impl<'a> Body<'_, 'a> {
    /// The result type reaches the operand, as in `const x: f32 = @sqrt(@floatFromInt(n))`.
    fn float_operand(&mut self, node: Expr<'a>, hint: Hint<'a>) -> Outcome {
        let wanted = hint
            .ty()
            .map(|ty| self.pool.innermost_payload(ty))
            .filter(|&ty| self.pool.is_float(self.pool.scalar_of(ty)));
        let operand = self.evaluate(node, Hint::of(wanted))?;
        let operand = match wanted {
            Some(ty) => self.coerce(operand, ty)?,
            _ if operand.ty == Type::COMPTIME_INT => self.convert(operand, Type::COMPTIME_FLOAT)?,
            _ => operand,
        };
        if !self.pool.is_float(self.pool.scalar_of(operand.ty)) {
            return self.fail_expected(node.span, "a float or a vector of them", operand.ty);
        }
        Ok(operand)
    }

    /// `@floor`, `@ceil`, `@trunc` and `@round`, which give an integer if that is the result type.
    pub fn rounding_builtin(&mut self, rounding: Rounding, node: Expr<'a>, hint: Hint<'a>) -> Outcome {
        let operand = self.float_operand(node, hint)?;
        match hint
            .ty()
            .map(|ty| self.pool.innermost_payload(ty))
            .filter(|&ty| self.pool.is_integer(self.pool.scalar_of(ty)))
        {
            Some(ty) if rounding == Rounding::Trunc => self.int_from_float(operand, ty),
            Some(ty) => self.round(rounding, operand).and_then(|whole| self.int_from_float(whole.at(node.span), ty)),
            None => self.round(rounding, operand),
        }
    }

    /// `@sqrt`, and the exponential and trigonometric builtins.
    pub fn float_builtin(&mut self, operator: UnaryOperator, node: Expr<'a>, hint: Hint<'a>) -> Outcome {
        let operand = self.float_operand(node, hint)?;
        self.pool.budget.spend(steps::FLOAT_FUNCTION * u64::from(self.pool.lanes(operand.ty).unwrap_or(1)))?;
        self.float_primitive(operator, operand, |float| match operator {
            UnaryOperator::Sin => float.through_double(libm::sin),
            UnaryOperator::Cos => float.through_double(libm::cos),
            UnaryOperator::Tan => float.through_double(libm::tan),
            UnaryOperator::Exp => float.through_double(libm::exp),
            UnaryOperator::Exp2 => float.through_double(libm::exp2),
            UnaryOperator::Log => float.through_double(libm::log),
            UnaryOperator::Log2 => float.through_double(libm::log2),
            UnaryOperator::Log10 => float.through_double(libm::log10),
            _ => float.sqrt(),
        })
    }

    /// `@abs`. That of a signed integer is unsigned.
    pub fn absolute(&mut self, operand: Operand) -> Outcome {
        let scalar = self.pool.scalar_of(operand.ty);
        let result = match self.pool.as_int(scalar) {
            _ if self.pool.is_float(scalar) => return self.float_primitive(UnaryOperator::Abs, operand, Float::abs),
            Some(int) if !int.signed => return Ok(operand),
            Some(int) => {
                // `c_char` has no unsigned twin.
                let alias = if int.bits > 8 { int.alias } else { None };
                self.pool.ty(TypeKind::Int(IntType { signed: false, alias, ..int }))
            }
            None if scalar == Type::COMPTIME_INT => scalar,
            None => return self.fail_expected(operand.span, "a number or a vector of them", operand.ty),
        };
        let ty = self.pool.shaped_like(operand.ty, result);
        self.unary_primitive(UnaryOperator::Abs, operand, ty, |this, item| {
            Ok(this.integer(result, this.known_integer(item).unwrap_or_default().abs()))
        })
    }

    /// `@mulAdd`
    pub fn multiply_add(&mut self, type_node: Expr<'a>, nodes: [Expr<'a>; 3]) -> Outcome {
        let ty = self.evaluate_type(type_node)?;
        if !self.pool.is_float(self.pool.scalar_of(ty)) {
            return self.fail_expected(self.here, "a float type", ty);
        }
        let operands =
            [self.evaluate_as(nodes[0], ty)?, self.evaluate_as(nodes[1], ty)?, self.evaluate_as(nodes[2], ty)?];
        let folded = self.fold(ty, operands, |this, items| match items.map(|item| this.known_float(item)) {
            [Some(first), Some(factor), Some(addend)] => {
                Ok(this.float(items[0].ty, first.multiply_add(factor, addend)))
            }
            _ => this.undefined(items[0].ty),
        })?;
        if let Some(folded) = folded {
            return Ok(folded);
        }
        if self.is_soft_float(ty) {
            return self.soft_multiply_add(operands);
        }
        let [first, factor, addend] = self.arithmetic_operands(operands)?;
        self.compute(Op::MultiplyAdd(first, factor, addend), ty)
    }
}
