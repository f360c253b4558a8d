//! Arithmetic: its type rules, and its safety checks.

use dashu_int::IBig;

use crate::diagnostic::Error;
use crate::ir::{self, BinaryOperator as Primitive, Comparison, Op};
use crate::pool::{Float, Rounding, Type, Value};
use crate::sema::body::failures::Complaint;
use crate::sema::{Body, Operand, Outcome};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Division {
    /// The operator `/`.
    Plain,
    Truncated,
    Floored,
    Ceiled,
    Exact,
    /// The operator `%`.
    PlainRemainder,
    Remainder,
    Modulo,
}

impl Body<'_, '_> {
    /// Reports that the operator being evaluated does not take a `ty`.
    pub fn fail_operator<T>(&mut self, ty: Type) -> Outcome<T> {
        self.fail(format!("this operator does not apply to {}", self.show(ty)))
    }

    /// Coerces operands to their peer type.
    pub fn unify<const N: usize>(&mut self, mut operands: [Operand; N]) -> Outcome<[Operand; N]> {
        let ty = self.peer_type(&operands)?;
        for operand in &mut operands {
            *operand = self.coerce(*operand, ty)?;
        }
        Ok(operands)
    }

    /// As `apply`, with the checks that make overflow an error.
    pub fn apply_checked(&mut self, operator: Primitive, left: Operand, right: Operand) -> Outcome {
        self.check_undefined_operands(operator, left, right)?;
        let test = match operator {
            Primitive::Add => Some((Primitive::AddOverflows, "{} + {}")),
            Primitive::Subtract => Some((Primitive::SubtractOverflows, "{} - {}")),
            Primitive::Multiply => Some((Primitive::MultiplyOverflows, "{} * {}")),
            _ => None,
        };
        let is_runtime = left.value().is_none() || right.value().is_none();
        if let Some((test, details)) = test
            && is_runtime
            && self.wants_safety()
            && self.pool.is_integer(self.pool.scalar_of(left.ty))
        {
            let overflows = self.apply(test, left, right)?;
            let fits = self.not(overflows)?;
            self.check_at_run_time(fits, Complaint::with_values("integer overflow", details, &[left, right]))?;
        }
        self.apply(operator, left, right)
    }

    /// `@addWithOverflow` and its like.
    pub fn with_overflow(&mut self, wrapping: Primitive, test: Primitive, left: Operand, right: Operand) -> Outcome {
        let [left, right] = self.unify([left, right])?;
        if !self.pool.is_integer(self.pool.scalar_of(left.ty)) {
            return self.fail_expected(left.span, "an integer or a vector of them", left.ty);
        }
        let (result, overflows) = (self.apply(wrapping, left, right)?, self.apply(test, left, right)?);
        self.overflow_tuple(result, overflows)
    }

    /// What `@addWithOverflow` and its like return. `overflows` is a bool, or a vector of them.
    pub fn overflow_tuple(&mut self, result: Operand, overflows: Operand) -> Outcome {
        let bit = self.pool.shaped_like(result.ty, Type::U1);
        let bit = self.convert(overflows, bit)?;
        self.tuple(&[result, bit])
    }

    /// Of bools, or of each bit of sized integers.
    pub fn not(&mut self, operand: Operand) -> Outcome {
        self.unary_primitive(ir::UnaryOperator::Not, operand, operand.ty, |this, item| match this.known_integer(item) {
            Some(integer) => this.number(item.ty, !integer),
            None => Ok(this.boolean(item.value() == Some(Value::FALSE))),
        })
    }

    /// `lane` computes the result for a scalar that is known and defined.
    pub fn unary_primitive(
        &mut self,
        operator: ir::UnaryOperator,
        operand: Operand,
        ty: Type,
        mut lane: impl FnMut(&mut Self, Operand) -> Outcome,
    ) -> Outcome {
        let scalar = self.pool.scalar_of(ty);
        if let Some(folded) =
            self.fold(
                ty,
                [operand],
                |this, [item]| if this.is_undefined(item) { this.undefined(scalar) } else { lane(this, item) },
            )?
        {
            return Ok(folded);
        }
        if self.is_soft_float(operand.ty) {
            return self.soft_unary(operator, operand);
        }
        let [id] = self.arithmetic_operands([operand])?;
        self.compute(Op::Unary(operator, id), ty)
    }

    /// Any division or remainder. It brings the operands to their peer type, and checks the divisor.
    pub fn divide(&mut self, division: Division, dividend: Operand, divisor: Operand) -> Outcome {
        let [left, right] = self.unify([dividend, divisor])?;
        let scalar = self.pool.scalar_of(left.ty);
        if !self.pool.is_number(scalar) {
            return self.fail_operator(left.ty);
        }
        if matches!(division, Division::Plain | Division::PlainRemainder) {
            self.check_plain_division(division, [dividend, divisor], [left, right])?;
        }
        let is_float = self.pool.is_float(scalar);
        if !is_float || division != Division::Plain {
            self.check_divisor(left, right)?;
        }
        match division {
            Division::Remainder | Division::PlainRemainder => self.apply(Primitive::Remainder, left, right),
            Division::Modulo => self.apply(Primitive::Modulo, left, right),
            Division::Exact => self.divide_exactly(left, right),
            Division::Plain => self.apply(Primitive::Divide, left, right),
            Division::Truncated if !is_float => self.apply(Primitive::Divide, left, right),
            Division::Floored if !is_float => self.apply(Primitive::DivideFloor, left, right),
            Division::Ceiled if !is_float => self.divide_up(left, right),
            Division::Truncated => self.rounded_quotient(Rounding::Trunc, left, right),
            Division::Floored => self.rounded_quotient(Rounding::Floor, left, right),
            Division::Ceiled => self.rounded_quotient(Rounding::Ceil, left, right),
        }
    }

    /// `/` and `%` are allowed only where the ways of rounding agree.
    fn check_plain_division(
        &mut self,
        division: Division,
        written: [Operand; 2],
        [left, right]: [Operand; 2],
    ) -> Outcome<()> {
        let scalar = self.pool.scalar_of(left.ty);
        let both_known = left.value().is_some() && right.value().is_some();
        let is_mixed = written.iter().any(|operand| operand.ty == Type::COMPTIME_INT) && scalar == Type::COMPTIME_FLOAT;
        let is_signed = self.pool.as_int(scalar).map_or(division == Division::PlainRemainder, |int| int.signed);
        let is_ambiguous = match division {
            Division::Plain if is_mixed => self
                .apply(Primitive::Remainder, left, right)
                .map(|rest| self.known_float(rest).is_some_and(|rest| !rest.is_zero()))?,
            Division::Plain => is_signed && !both_known,
            _ if !is_signed => false,
            _ if both_known => {
                self.apply(Primitive::Remainder, left, right)?.value()
                    != self.apply(Primitive::Modulo, left, right)?.value()
            }
            _ => true,
        };
        if !is_ambiguous {
            return Ok(());
        }
        let (symbol, help) = match division {
            Division::Plain if is_mixed => ("/", "write both operands as floats, or both as integers"),
            Division::Plain => ("/", "use '@divTrunc', '@divFloor', '@divCeil' or '@divExact'"),
            _ => ("%", "use '@rem' or '@mod'"),
        };
        let span = if division == Division::Plain { self.here } else { written[0].span };
        let [left, right] = written.map(|operand| self.show(operand.ty));
        self.raise(Error::new(span, format!("'{symbol}' does not say how to round for {left} and {right}")).help(help))
    }

    fn check_divisor(&mut self, dividend: Operand, divisor: Operand) -> Outcome<()> {
        self.check_undefined_operands(Primitive::Remainder, dividend, divisor)?;
        if self.pool.is_float(self.pool.scalar_of(divisor.ty)) || (divisor.value().is_none() && !self.wants_safety()) {
            return Ok(());
        }
        let zero = self.number(divisor.ty, 0)?;
        let is_nonzero = self.compare(Comparison::NotEqual, divisor, zero)?;
        if self.all_lanes(is_nonzero)?.value() == Some(Value::FALSE) {
            return self.fail_at(divisor.span, "this divides by zero");
        }
        self.check_at_run_time(is_nonzero, Complaint::with_values("division by zero", "{} / 0", &[dividend]))
    }

    fn rounded_quotient(&mut self, rounding: Rounding, left: Operand, right: Operand) -> Outcome {
        let quotient = self.apply(Primitive::Divide, left, right)?;
        self.round(rounding, quotient)
    }

    fn divide_up(&mut self, left: Operand, right: Operand) -> Outcome {
        let (quotient, rest) =
            (self.apply(Primitive::DivideFloor, left, right)?, self.apply(Primitive::Remainder, left, right)?);
        let zero = self.number(left.ty, 0)?;
        let is_inexact = self.compare(Comparison::NotEqual, rest, zero)?;
        let step = self.convert(is_inexact, left.ty)?;
        self.apply(Primitive::AddWrap, quotient, step)
    }

    fn divide_exactly(&mut self, left: Operand, right: Operand) -> Outcome {
        if self.wants_safety() || (left.value().is_some() && right.value().is_some()) {
            let (rest, zero) = (self.apply(Primitive::Remainder, left, right)?, self.number(left.ty, 0)?);
            let is_exact = self.compare(Comparison::Equal, rest, zero)?;
            self.check_everywhere(is_exact, "this exact division leaves a remainder")?;
        }
        self.apply(Primitive::Divide, left, right)
    }

    /// `@min` and `@max`. An integer result gets the narrowest type that holds whatever it can be.
    pub fn extremum(&mut self, operator: Primitive, operands: &[Operand]) -> Outcome {
        if operands.len() < 2 {
            return self.fail("this builtin takes at least two arguments");
        }
        for operand in operands {
            if !self.pool.is_number(self.pool.scalar_of(operand.ty)) {
                return self.fail_expected(operand.span, "a number", operand.ty);
            }
            if self.pool.lanes(operand.ty) != self.pool.lanes(operands[0].ty) {
                return self.fail(format!(
                    "{} and {} do not have the same number of lanes",
                    self.show(operands[0].ty),
                    self.show(operand.ty)
                ));
            }
        }
        let ranges =
            operands.iter().map(|&operand| self.integer_range(operand)).collect::<Outcome<Option<Vec<_>>>>()?;
        let is_sized = operands.iter().any(|operand| operand.ty != Type::COMPTIME_INT);
        let (wide, narrow) = match ranges {
            Some(ranges) if is_sized => self.extremum_types(operator, operands[0].ty, ranges)?,
            _ => self.peer_type(operands).map(|ty| (ty, ty))?,
        };
        let mut result = self.coerce(operands[0], wide)?;
        for &operand in &operands[1..] {
            let operand = self.coerce(operand, wide)?;
            result = self.apply(operator, result, operand)?;
        }
        self.convert(result, narrow)
    }

    /// The least and the greatest value that any lane of an operand can have, if it is an integer.
    fn integer_range(&mut self, operand: Operand) -> Outcome<Option<(IBig, IBig)>> {
        let lanes = match operand.value() {
            Some(value) if self.pool.lanes(operand.ty).is_some() => self.pool.items(value)?,
            value => Vec::from_iter(value),
        };
        if let Some(known) = lanes.into_iter().map(|lane| self.pool.integer(lane)).collect::<Option<Vec<_>>>()
            && let (Some(least), Some(greatest)) = (known.iter().min(), known.iter().max())
        {
            return Ok(Some((least.clone(), greatest.clone())));
        }
        Ok(self.pool.as_int(self.pool.scalar_of(operand.ty)).map(|int| (int.min(), int.max())))
    }

    /// A type that holds every operand, and one that holds the result.
    fn extremum_types(&mut self, operator: Primitive, shape: Type, ranges: Vec<(IBig, IBig)>) -> Outcome<(Type, Type)> {
        let (mut lows, mut highs): (Vec<_>, Vec<_>) = ranges.into_iter().unzip();
        lows.sort();
        highs.sort();
        let chosen = if operator == Primitive::Minimum { 0 } else { lows.len() - 1 };
        let wide = self.fitting_type(&lows[0], &highs[highs.len() - 1])?;
        let narrow = self.fitting_type(&lows[chosen], &highs[chosen])?;
        Ok((self.pool.shaped_like(shape, wide), self.pool.shaped_like(shape, narrow)))
    }

    /// A function of a float or of each lane. `function` computes it at comptime.
    pub fn float_primitive(
        &mut self,
        operator: ir::UnaryOperator,
        operand: Operand,
        function: impl Fn(Float) -> Float,
    ) -> Outcome {
        self.unary_primitive(operator, operand, operand.ty, |this, item| {
            let float = this.known_float(item).expect("a lane is a defined float");
            Ok(this.float(item.ty, function(float)))
        })
    }

    /// Flips the sign of a float or of each lane, that of zero too.
    pub fn negate_float(&mut self, operand: Operand) -> Outcome {
        self.float_primitive(ir::UnaryOperator::Negate, operand, Float::negate)
    }

    /// Rounds a float or each lane to a whole float.
    pub fn round(&mut self, rounding: Rounding, operand: Operand) -> Outcome {
        let operator = match rounding {
            Rounding::Floor => ir::UnaryOperator::Floor,
            Rounding::Ceil => ir::UnaryOperator::Ceil,
            Rounding::Trunc => ir::UnaryOperator::Trunc,
            Rounding::Nearest => ir::UnaryOperator::Round,
        };
        self.float_primitive(operator, operand, |float| float.round(rounding))
    }

    /// Combines the lanes of a vector, which has at least one, from the first on.
    pub fn reduce(&mut self, operator: Primitive, vector: Operand) -> Outcome {
        if vector.value().is_some() || self.is_soft_float(vector.ty) {
            let lanes = self.unpack(vector)?;
            return lanes[1..].iter().try_fold(lanes[0], |all, &lane| self.apply(operator, all, lane));
        }
        let [id] = self.arithmetic_operands([vector])?;
        self.compute(Op::Reduce(operator, id), self.pool.scalar_of(vector.ty))
    }

    /// Whether a bool, or every lane of a vector of them, is true.
    pub fn all_lanes(&mut self, truths: Operand) -> Outcome {
        match self.pool.lanes(truths.ty) {
            None => Ok(truths),
            Some(0) => Ok(self.boolean(true)),
            Some(_) => self.reduce(Primitive::And, truths),
        }
    }
}
