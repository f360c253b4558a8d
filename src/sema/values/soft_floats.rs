//! `f80` and `f128` at run time. The IR holds them as integers, and each operation calls `std/soft_float.zig`.

use crate::diagnostic::Error;
use crate::ir::{BinaryOperator, Comparison, UnaryOperator};
use crate::named::Named;
use crate::pool::Type;
use crate::sema::{Body, Operand, Outcome};

impl Body<'_, '_> {
    /// Whether operations on `ty` are calls. Code that is thrown away needs none.
    pub fn is_soft_float(&self, ty: Type) -> bool {
        self.pool.float_bits(self.pool.scalar_of(ty)).is_some_and(|bits| bits > 64) && !self.code.is_hypothetical
    }

    pub(super) fn soft_unary(&mut self, operator: UnaryOperator, operand: Operand) -> Outcome {
        use UnaryOperator::{Abs, Ceil, Floor, Negate, Round, Sqrt, Trunc};
        if !matches!(operator, Negate | Abs | Sqrt | Floor | Ceil | Trunc | Round) {
            self.require_runtime()?;
            let what = format!("'@{}' of {} at run time", operator.name(), self.show(operand.ty));
            return self.raise(Error::unsupported(self.here, what).help("convert it to 'f64' with '@floatCast'"));
        }
        self.soft_operation(operator.name(), None, &[operand], operand.ty)
    }

    pub(super) fn soft_binary(&mut self, operator: BinaryOperator, left: Operand, right: Operand) -> Outcome {
        use BinaryOperator::{Add, Divide, Maximum, Minimum, Modulo, Multiply, Remainder, Subtract};
        if !matches!(operator, Add | Subtract | Multiply | Divide | Remainder | Modulo | Minimum | Maximum) {
            return self.fail_operator(left.ty);
        }
        self.soft_operation(operator.name(), None, &[left, right], left.ty)
    }

    pub(super) fn soft_compare(&mut self, comparison: Comparison, left: Operand, right: Operand) -> Outcome {
        let function = match comparison {
            Comparison::Equal => "equal",
            Comparison::NotEqual => "notEqual",
            Comparison::Less => "less",
            Comparison::LessEqual => "lessEqual",
            Comparison::Greater => "greater",
            Comparison::GreaterEqual => "greaterEqual",
        };
        let ty = self.pool.shaped_like(left.ty, Type::BOOL);
        self.soft_operation(function, None, &[left, right], ty)
    }

    /// Between numbers of which at least one is a soft float.
    pub(super) fn soft_convert(&mut self, operand: Operand, ty: Type) -> Outcome {
        let [from, to] = [operand.ty, ty].map(|ty| self.pool.scalar_of(ty));
        let function = match (self.pool.is_float(from), self.pool.is_float(to)) {
            (true, true) => "floatCast",
            (true, false) => "intFromFloat",
            (false, _) => "floatFromInt",
        };
        let target = self.pool.type_value(to);
        self.soft_operation(function, Some(self.known(target)), &[operand], ty)
    }

    /// `@mulAdd`
    pub fn soft_multiply_add(&mut self, operands: [Operand; 3]) -> Outcome {
        self.soft_operation("multiplyAdd", None, &operands, operands[0].ty)
    }

    /// Calls `function` for each lane of the result, a `ty`. Its arguments are `first` and the operands' lanes.
    fn soft_operation(&mut self, function: &str, first: Option<Operand>, operands: &[Operand], ty: Type) -> Outcome {
        self.require_runtime()?;
        let Some(length) = self.pool.lanes(ty) else {
            let arguments: Vec<_> = first.into_iter().chain(operands.iter().copied()).collect();
            return self.call_embedded("soft_float.zig", function, &arguments);
        };
        self.pool.reserve_items(length.into())?;
        let mut results = Vec::new();
        for lane in 0..length.into() {
            let items = operands.iter().map(|&operand| self.extract(operand, lane)).collect::<Outcome<Vec<_>>>()?;
            results.push(self.soft_operation(function, first, &items, self.pool.scalar_of(ty))?);
        }
        self.construct(ty, &results)
    }
}
