//! The primitive operations on numbers and bools: computed now if their operands are known, and emitted if not.

use std::cmp::Ordering;

use dashu_int::IBig;
use dashu_int::ops::BitTest;

use crate::index::Id;
use crate::ir::{BinaryOperator, Comparison, Op, ValueId};
use crate::pool::{Float, FloatOperator, IntType, Type, Value, ValueKind};
use crate::sema::{Body, Operand, Outcome};

/// Whether a comparison is true of two operands in this order. Without an order, one is a NaN.
pub fn holds(comparison: Comparison, order: Option<Ordering>) -> bool {
    order.map_or(comparison == Comparison::NotEqual, |order| match comparison {
        Comparison::Equal => order.is_eq(),
        Comparison::NotEqual => order.is_ne(),
        Comparison::Less => order.is_lt(),
        Comparison::LessEqual => order.is_le(),
        Comparison::Greater => order.is_gt(),
        Comparison::GreaterEqual => order.is_ge(),
    })
}

fn is_overflow_test(operator: BinaryOperator) -> bool {
    matches!(
        operator,
        BinaryOperator::AddOverflows | BinaryOperator::SubtractOverflows | BinaryOperator::MultiplyOverflows
    )
}

fn is_division(operator: BinaryOperator) -> bool {
    matches!(
        operator,
        BinaryOperator::Divide | BinaryOperator::DivideFloor | BinaryOperator::Remainder | BinaryOperator::Modulo
    )
}

/// The mathematical result, before it is fitted to a type. A divisor is not zero, and a shift is not huge.
fn exact_result(operator: BinaryOperator, left: &IBig, right: &IBig) -> IBig {
    use BinaryOperator::*;
    let rounds_down = || left % right != IBig::ZERO && (*left < IBig::ZERO) != (*right < IBig::ZERO);
    let shift = || usize::try_from(right).unwrap_or(usize::MAX);
    match operator {
        Add | AddWrap | AddSaturate | AddOverflows => left + right,
        Subtract | SubtractWrap | SubtractSaturate | SubtractOverflows => left - right,
        Multiply | MultiplyWrap | MultiplySaturate | MultiplyOverflows => left * right,
        Divide => left / right,
        DivideFloor => left / right - u8::from(rounds_down()),
        Remainder => left % right,
        Modulo => left % right + right * u8::from(rounds_down()),
        Minimum => left.min(right).clone(),
        Maximum => left.max(right).clone(),
        And => left & right,
        Or => left | right,
        Xor => left ^ right,
        ShiftLeft | ShiftLeftSaturate => left << shift(),
        ShiftRight => left >> shift().min(left.bit_len()),
    }
}

impl Body<'_, '_> {
    /// Computes a scalar, or a vector lane by lane, from known operands. `None` if one is not known.
    pub fn fold<const N: usize>(
        &mut self,
        ty: Type,
        operands: [Operand; N],
        mut lane: impl FnMut(&mut Self, [Operand; N]) -> Outcome,
    ) -> Outcome<Option<Operand>> {
        if operands.iter().any(|operand| operand.value().is_none()) {
            return Ok(None);
        }
        let Some(length) = self.pool.lanes(ty) else { return lane(self, operands).map(Some) };
        self.pool.reserve_items(length.into())?;
        let mut results = Vec::with_capacity(length as usize);
        for index in 0..length.into() {
            let mut items = operands;
            for item in &mut items {
                *item = self.extract(*item, index)?.at(item.span);
            }
            results.push(lane(self, items)?);
        }
        self.construct(ty, &results).map(Some)
    }

    /// A known float, which is in the format of `ty`.
    pub fn float(&mut self, ty: Type, float: Float) -> Operand {
        let value = self.pool.value(ty, ValueKind::Float(float));
        self.known(value)
    }

    /// The float, if it is known and defined.
    pub fn known_float(&self, operand: Operand) -> Option<Float> {
        self.pool.as_float(operand.value()?)
    }

    /// A small whole number as any numeric type, or a vector of one.
    pub fn number(&mut self, ty: Type, integer: impl Into<IBig>) -> Outcome {
        let (scalar, integer) = (self.pool.scalar_of(ty), self.integer(Type::COMPTIME_INT, integer));
        let item = self.convert(integer, scalar)?;
        if scalar == ty { Ok(item) } else { self.splat(ty, item) }
    }

    /// The IR values of the operands of an arithmetic instruction.
    pub fn arithmetic_operands<const N: usize>(&mut self, operands: [Operand; N]) -> Outcome<[ValueId; N]> {
        let mut ids = [ValueId::from_index(0); N];
        for (id, operand) in ids.iter_mut().zip(operands) {
            *id = self.runtime(operand)?;
        }
        Ok(ids)
    }

    /// The operands have one type, except for the amount of a shift.
    pub fn apply(&mut self, operator: BinaryOperator, left: Operand, right: Operand) -> Outcome {
        let ty = if is_overflow_test(operator) { self.pool.shaped_like(left.ty, Type::BOOL) } else { left.ty };
        if let Some(folded) =
            self.fold(ty, [left, right], |this, [left, right]| this.fold_binary(operator, left, right))?
        {
            return Ok(folded);
        }
        if let Some(simpler) = self.without_identity(operator, left, right)? {
            return Ok(simpler);
        }
        if self.is_soft_float(left.ty) {
            return self.soft_binary(operator, left, right);
        }
        let [left, right] = self.arithmetic_operands([left, right])?;
        self.compute(Op::Binary(operator, left, right), ty)
    }

    /// The result, if one operand is known and makes the operation trivial.
    fn without_identity(
        &mut self,
        operator: BinaryOperator,
        left: Operand,
        right: Operand,
    ) -> Outcome<Option<Operand>> {
        use BinaryOperator::*;
        let is_zero = |operand: Operand| {
            operand
                .value()
                .is_some_and(|value| matches!(self.pool.get(value), ValueKind::Int(0) | ValueKind::Bool(false)))
        };
        Ok(match (operator, is_zero(left), is_zero(right)) {
            (Add | AddWrap | Subtract | SubtractWrap | Or | Xor | ShiftLeft | ShiftRight, _, true) => Some(left),
            (Or | Xor, true, _) => Some(right),
            (ShiftLeft | ShiftRight | ShiftLeftSaturate, ..)
                if self.size_of(right.ty)? == 0 || self.size_of(left.ty)? == 0 =>
            {
                Some(left)
            }
            _ => None,
        })
    }

    fn fold_binary(&mut self, operator: BinaryOperator, left: Operand, right: Operand) -> Outcome {
        if let (Some(one), Some(other)) = (self.known_integer(left), self.known_integer(right)) {
            return self.fold_integers(operator, left.ty, one, other, right);
        }
        if let (Some(one), Some(other)) = (self.known_float(left), self.known_float(right)) {
            if other.is_zero() && is_division(operator) && left.ty == Type::COMPTIME_FLOAT {
                return self.fail_at(right.span, "this divides by zero");
            }
            if matches!(operator, BinaryOperator::Remainder | BinaryOperator::Modulo) {
                // The remainder takes a subtraction for each bit of the quotient.
                self.pool.budget.spend(u64::from(one.exponent().abs_diff(other.exponent())) * 2)?;
            }
            return Ok(self.float(left.ty, fold_floats(operator, one, other)));
        }
        if self.is_undefined(left) || self.is_undefined(right) {
            self.check_undefined_operands(operator, left, right)?;
            return self.undefined(if is_overflow_test(operator) { Type::BOOL } else { left.ty });
        }
        let [left, right] = [left, right].map(|operand| operand.value() == Some(Value::TRUE));
        Ok(self.boolean(match operator {
            BinaryOperator::And => left & right,
            BinaryOperator::Or => left | right,
            _ => left ^ right,
        }))
    }

    /// An operation that is illegal for some values is illegal for an undefined one.
    pub fn check_undefined_operands(&mut self, operator: BinaryOperator, left: Operand, right: Operand) -> Outcome<()> {
        let is_integer = self.pool.is_integer(self.pool.scalar_of(left.ty));
        let can_overflow =
            is_integer && matches!(operator, BinaryOperator::Add | BinaryOperator::Subtract | BinaryOperator::Multiply);
        let is_checked = can_overflow || (is_division(operator) && (is_integer || operator != BinaryOperator::Divide));
        for operand in [left, right] {
            if is_checked && operand.value().is_some_and(|value| self.pool.has_undefined(value)) {
                return self.fail_undefined(operand.span);
            }
        }
        Ok(())
    }

    fn fold_integers(
        &mut self,
        operator: BinaryOperator,
        ty: Type,
        left: IBig,
        mut right: IBig,
        right_operand: Operand,
    ) -> Outcome {
        use BinaryOperator::*;
        let int = self.pool.as_int(ty);
        match (operator, int) {
            _ if is_division(operator) && right == IBig::ZERO => {
                return self.fail_at(right_operand.span, "this divides by zero");
            }
            (ShiftLeft | ShiftLeftSaturate, Some(int)) => right = right.min(int.bits.into()),
            (ShiftLeft | ShiftLeftSaturate, None) => {
                let bits = left.bit_len().saturating_add(usize::try_from(&right).unwrap_or(usize::MAX));
                self.at(right_operand.span, |this| this.check_integer_bits(bits))?;
            }
            (Multiply | MultiplyWrap | MultiplySaturate, None) => {
                self.check_integer_bits(left.bit_len() + right.bit_len())?
            }
            _ => {}
        }
        let exact = exact_result(operator, &left, &right);
        let fits = int.is_none_or(|int| int.holds(&exact));
        match (operator, int) {
            _ if is_overflow_test(operator) => Ok(self.boolean(!fits)),
            (AddWrap | SubtractWrap | MultiplyWrap | ShiftLeft, Some(int)) => Ok(self.integer(ty, int.wrap(exact))),
            (AddSaturate | SubtractSaturate | MultiplySaturate | ShiftLeftSaturate, Some(int)) => {
                Ok(self.integer(ty, exact.clamp(int.min(), int.max())))
            }
            _ if fits => Ok(self.integer(ty, exact)),
            _ => self.fail(format!("the result, {exact}, does not fit {}", self.show(ty))),
        }
    }

    /// The order of two known numbers of any types.
    pub fn order(&self, left: Operand, right: Operand) -> Option<Ordering> {
        match ((self.known_integer(left), self.known_float(left)), (self.known_integer(right), self.known_float(right)))
        {
            ((Some(left), _), (Some(right), _)) => Some(left.cmp(&right)),
            ((_, Some(left)), (_, Some(right))) => left.compare(right),
            ((_, Some(left)), (Some(right), _)) => left.compare_to_integer(&right),
            ((Some(left), _), (_, Some(right))) => right.compare_to_integer(&left).map(Ordering::reverse),
            _ => None,
        }
    }

    /// Numbers or bools. Unless both are known, they have one type.
    pub fn compare(&mut self, comparison: Comparison, left: Operand, right: Operand) -> Outcome {
        let ty = self.pool.shaped_like(left.ty, Type::BOOL);
        let folded = self.fold(ty, [left, right], |this, [left, right]| {
            if this.is_undefined(left) || this.is_undefined(right) {
                return this.undefined(Type::BOOL);
            }
            let order =
                if left.ty == Type::BOOL { Some(left.value().cmp(&right.value())) } else { this.order(left, right) };
            Ok(this.boolean(holds(comparison, order)))
        })?;
        if let Some(folded) = folded {
            return Ok(folded);
        }
        if self.is_soft_float(left.ty) {
            return self.soft_compare(comparison, left, right);
        }
        let [left, right] = self.arithmetic_operands([left, right])?;
        self.compute(Op::Compare(comparison, left, right), ty)
    }

    /// Chooses between two values of one type, lane by lane if the condition is a vector.
    pub fn select(&mut self, condition: Operand, if_true: Operand, if_false: Operand) -> Outcome {
        match condition.value() {
            Some(Value::TRUE) => return Ok(if_true),
            Some(Value::FALSE) => return Ok(if_false),
            _ if self.is_undefined(condition) || self.size_of(if_true.ty)? == 0 => return self.undefined(if_true.ty),
            _ => {}
        }
        let ty = if_true.ty;
        if let Some(folded) = self.fold(ty, [condition, if_true, if_false], |this, [condition, one, other]| {
            this.select(condition, one, other)
        })? {
            return Ok(folded);
        }
        let op = Op::Select {
            condition: self.runtime(condition)?,
            if_true: self.runtime(if_true)?,
            if_false: self.runtime(if_false)?,
        };
        self.compute(op, ty)
    }

    /// Converts numbers or bools to a numeric type. Integers wrap, and floats round.
    pub fn convert(&mut self, operand: Operand, ty: Type) -> Outcome {
        if operand.ty == ty {
            return Ok(operand);
        }
        let scalar = self.pool.scalar_of(ty);
        if let Some(folded) = self.fold(ty, [operand], |this, [item]| this.fold_conversion(item, scalar))? {
            return Ok(folded);
        }
        if self.size_of(ty)? == 0 {
            return self.undefined(ty);
        }
        if self.pool.is_represented_alike(operand.ty, ty) {
            return self.relabel(operand, ty);
        }
        if self.is_soft_float(operand.ty) || self.is_soft_float(ty) {
            return self.soft_convert(operand, ty);
        }
        let [id] = self.arithmetic_operands([operand])?;
        self.compute(Op::Convert(id), ty)
    }

    fn fold_conversion(&mut self, operand: Operand, ty: Type) -> Outcome {
        let truth = operand.value().filter(|&value| value == Value::TRUE || value == Value::FALSE);
        let integer = self.known_integer(operand).or(truth.map(|value| (value == Value::TRUE).into()));
        let wrap = |int: Option<IntType>, integer| if let Some(int) = int { int.wrap(integer) } else { integer };
        match (integer, self.known_float(operand), self.pool.float_bits(ty)) {
            (Some(integer), _, None) => Ok(self.integer(ty, wrap(self.pool.as_int(ty), integer))),
            (Some(integer), _, Some(bits)) => Ok(self.float(ty, Float::from_integer(&integer, bits).0)),
            (_, Some(float), Some(bits)) => Ok(self.float(ty, float.convert(bits))),
            (_, Some(float), None) => {
                match float.to_integer().filter(|whole| self.pool.as_int(ty).is_none_or(|int| int.holds(whole))) {
                    Some(whole) => Ok(self.integer(ty, whole)),
                    None => self.fail_at(operand.span, format!("{} cannot hold the value {float}", self.show(ty))),
                }
            }
            (None, None, _) => self.undefined(ty),
        }
    }
}

fn fold_floats(operator: BinaryOperator, left: Float, right: Float) -> Float {
    match operator {
        BinaryOperator::Add => left.apply(FloatOperator::Add, right),
        BinaryOperator::Subtract => left.apply(FloatOperator::Subtract, right),
        BinaryOperator::Multiply => left.apply(FloatOperator::Multiply, right),
        BinaryOperator::Minimum => left.apply(FloatOperator::Minimum, right),
        BinaryOperator::Maximum => left.apply(FloatOperator::Maximum, right),
        BinaryOperator::Remainder => left.apply(FloatOperator::Remainder, right),
        BinaryOperator::Modulo => match left.apply(FloatOperator::Remainder, right) {
            rest if left.is_negative() && !left.is_zero() => {
                rest.apply(FloatOperator::Add, right).apply(FloatOperator::Remainder, right)
            }
            rest => rest,
        },
        _ => left.apply(FloatOperator::Divide, right),
    }
}
