//! Unary and binary operators: from their syntax to the arithmetic that they stand for.

use crate::diagnostic::Error;
use crate::ir::{BinaryOperator as Primitive, Comparison};
use crate::pool::Type;
use crate::sema::language::initializers::item_spans;
use crate::sema::values::arithmetic::Division;
use crate::sema::{Body, Hint, Operand, Outcome};
use crate::syntax::ast::{BinaryOperator, Expr, NodeKind, UnaryOperator};

impl<'a> Body<'_, 'a> {
    /// `left operator right`, for the operators that evaluate both sides.
    pub fn binary_expression(&mut self, operator: BinaryOperator, left: Expr<'a>, right: Expr<'a>) -> Outcome {
        if operator == BinaryOperator::MergeErrorSets {
            let (left, right) = (self.evaluate_error_set(left)?, self.evaluate_error_set(right)?);
            let merged = self.query().merge_error_sets(left, right)?;
            return Ok(self.type_operand(merged));
        }
        if operator == BinaryOperator::Concatenate {
            let operands = [self.evaluate(left, Hint::None)?, self.evaluate(right, Hint::None)?];
            return self.concatenate(operands, [&item_spans(left), &item_spans(right)]);
        }
        let left = self.evaluate(left, Hint::None);
        let left = match operator {
            // The amount takes its result type from the left.
            BinaryOperator::ShiftLeft | BinaryOperator::ShiftRight => left?,
            _ => self.or_check(left, |this| this.evaluate(right, Hint::None))?,
        };
        let right = match operator {
            BinaryOperator::ShiftLeft | BinaryOperator::ShiftRight => self.shift_amount(left, right)?,
            BinaryOperator::Repeat => return self.repetition(left, right),
            _ => self.evaluate(right, Hint::None)?,
        };
        self.binary(operator, left, right)
    }

    /// A binary operator on evaluated operands, which it brings to their peer type.
    pub fn binary(&mut self, operator: BinaryOperator, left: Operand, right: Operand) -> Outcome {
        use BinaryOperator::*;
        if left.ty != right.ty || !self.pool.is_number(left.ty) {
            self.refuse_shading_arithmetic(operator, left, right)?;
        }
        let primitive = match operator {
            Add | Subtract if self.pool.as_pointer(left.ty).is_some() => {
                return self.pointer_arithmetic(operator == Add, left, right);
            }
            Add => Primitive::Add,
            AddWrap => Primitive::AddWrap,
            AddSaturate => Primitive::AddSaturate,
            Subtract => Primitive::Subtract,
            SubtractWrap => Primitive::SubtractWrap,
            SubtractSaturate => Primitive::SubtractSaturate,
            Multiply => Primitive::Multiply,
            MultiplyWrap => Primitive::MultiplyWrap,
            MultiplySaturate => Primitive::MultiplySaturate,
            BitAnd => Primitive::And,
            BitOr => Primitive::Or,
            BitXor => Primitive::Xor,
            Divide => return self.divide(Division::Plain, left, right),
            Remainder => return self.divide(Division::PlainRemainder, left, right),
            ShiftLeft => return self.shift(Primitive::ShiftLeft, left, right),
            ShiftLeftSaturate => return self.shift(Primitive::ShiftLeftSaturate, left, right),
            ShiftRight => return self.shift(Primitive::ShiftRight, left, right),
            Equal => return self.comparison(Comparison::Equal, left, right),
            NotEqual => return self.comparison(Comparison::NotEqual, left, right),
            Less => return self.comparison(Comparison::Less, left, right),
            LessEqual => return self.comparison(Comparison::LessEqual, left, right),
            Greater => return self.comparison(Comparison::Greater, left, right),
            GreaterEqual => return self.comparison(Comparison::GreaterEqual, left, right),
            Concatenate | Repeat | MergeErrorSets => return self.fail("this operator has no assignment form"),
        };
        let [left, right] = self.unify([left, right])?;
        let scalar = self.pool.scalar_of(left.ty);
        let is_allowed = match operator {
            Add | Subtract | Multiply => self.pool.is_number(scalar),
            BitAnd | BitOr | BitXor => self.pool.is_integer(scalar) || scalar == Type::BOOL,
            _ => self.pool.is_integer(scalar),
        };
        if !is_allowed {
            return self.fail_operator(left.ty);
        }
        self.apply_checked(primitive, left, right)
    }

    /// `!`, `-`, `-%` and `~`
    pub fn unary(&mut self, operator: UnaryOperator, node: Expr<'a>) -> Outcome {
        let operand = self.evaluate(node, Hint::None)?;
        let scalar = self.pool.scalar_of(operand.ty);
        let int = self.pool.as_int(scalar);
        match operator {
            UnaryOperator::Not | UnaryOperator::Complement if scalar == Type::BOOL => self.not(operand),
            UnaryOperator::Complement if int.is_some() => self.not(operand),
            UnaryOperator::Negate if self.pool.is_float(scalar) => self.negate_float(operand),
            UnaryOperator::Negate if self.pool.is_integer(scalar) && int.is_none_or(|int| int.signed) => {
                if matches!(node.kind, NodeKind::Integer(0)) {
                    return self.raise(
                        Error::new(node.span, "'-0' is ambiguous")
                            .help("write '0' for an integer, or '-0.0' for a float"),
                    );
                }
                let zero = self.number(operand.ty, 0)?;
                self.apply_checked(Primitive::Subtract, zero, operand)
            }
            UnaryOperator::NegateWrap if self.pool.is_integer(scalar) => {
                let zero = self.number(operand.ty, 0)?;
                self.apply(Primitive::SubtractWrap, zero, operand)
            }
            UnaryOperator::Not if operand.ty == Type::UNDEFINED => self.undefined(Type::BOOL),
            UnaryOperator::Not | UnaryOperator::Complement => self.at(node.span, |this| this.fail_operator(operand.ty)),
            _ => {
                let error = Error::new(self.here, format!("this operator does not apply to {}", self.show(operand.ty)));
                self.raise(self.with_dereference_advice(error, operand))
            }
        }
    }
}
