//! The explicit conversions between numbers.

use crate::ir::Comparison;
use crate::pool::{Rounding, Type};
use crate::sema::body::failures::Complaint;
use crate::sema::{Body, Operand, Outcome};

#[derive(Clone, Copy)]
enum Class {
    Integer,
    Float,
}

impl Body<'_, '_> {
    fn check_class(&mut self, ty: Type, class: Class) -> Outcome<()> {
        let scalar = self.pool.scalar_of(ty);
        match class {
            Class::Integer if !self.pool.is_integer(scalar) => self.fail_expected(self.here, "an integer type", ty),
            Class::Float if !self.pool.is_float(scalar) => self.fail_expected(self.here, "a float type", ty),
            _ => Ok(()),
        }
    }

    fn check_cast(&mut self, operand: Operand, from: Class, ty: Type, to: Class) -> Outcome<()> {
        self.check_class(ty, to)?;
        self.at(operand.span, |this| this.check_class(operand.ty, from))?;
        if self.pool.lanes(operand.ty) != self.pool.lanes(ty) {
            return self.fail(format!(
                "{} and {} do not have the same number of lanes",
                self.show(operand.ty),
                self.show(ty)
            ));
        }
        if self.is_comptime_only(ty)? {
            self.require_known(operand, "the operand of a cast to a comptime type")?;
        }
        Ok(())
    }

    /// `@intCast`
    pub fn int_cast(&mut self, operand: Operand, ty: Type) -> Outcome {
        self.check_cast(operand, Class::Integer, ty, Class::Integer)?;
        if operand.value().is_some() {
            return self.coerce(operand, ty);
        }
        let result = self.convert(operand, ty)?;
        if self.wants_safety() {
            let fits = self.comparison(Comparison::Equal, operand, result)?;
            self.check_at_run_time(
                fits,
                Complaint::with_values("the integer does not fit its new type", "{}", &[operand]),
            )?;
        }
        Ok(result)
    }

    /// `@truncate`
    pub fn truncate(&mut self, operand: Operand, ty: Type) -> Outcome {
        self.check_cast(operand, Class::Integer, ty, Class::Integer)?;
        let [from, to] = [operand.ty, ty].map(|ty| self.pool.as_int(self.pool.scalar_of(ty)));
        match from.zip(to).filter(|(from, to)| from.bits > 0 && to.bits > 0) {
            Some((from, to)) if from.signed != to.signed => self.fail_at(
                operand.span,
                format!("'@truncate' cannot change the sign, from {} to {}", self.show(operand.ty), self.show(ty)),
            ),
            _ => self.convert(operand, ty),
        }
    }

    /// `@floatCast`
    pub fn float_cast(&mut self, operand: Operand, ty: Type) -> Outcome {
        let from = if operand.ty == Type::COMPTIME_INT { Class::Integer } else { Class::Float };
        self.check_cast(operand, from, ty, Class::Float)?;
        self.convert(operand, ty)
    }

    /// `@floatFromInt`
    pub fn float_from_int(&mut self, operand: Operand, ty: Type) -> Outcome {
        self.check_cast(operand, Class::Integer, ty, Class::Float)?;
        self.convert(operand, ty)
    }

    /// `@intFromFloat`
    pub fn int_from_float(&mut self, operand: Operand, ty: Type) -> Outcome {
        let operand = match operand.ty {
            Type::COMPTIME_INT => self.convert(operand, Type::COMPTIME_FLOAT)?.at(operand.span),
            _ => operand,
        };
        self.check_cast(operand, Class::Float, ty, Class::Integer)?;
        self.reject_undefined(operand)?;
        if self.wants_safety()
            && operand.value().is_none()
            && let Some(int) = self.pool.as_int(self.pool.scalar_of(ty))
        {
            let (lowest, past_highest) = (self.number(operand.ty, int.min())?, self.number(operand.ty, int.max() + 1)?);
            let whole = self.round(Rounding::Trunc, operand)?;
            for (comparison, bound) in [(Comparison::GreaterEqual, lowest), (Comparison::Less, past_highest)] {
                let fits = self.compare(comparison, whole, bound)?;
                self.check_at_run_time(
                    fits,
                    Complaint::with_values("the float does not fit the integer type", "{}", &[operand]),
                )?;
            }
        }
        self.convert(operand, ty)
    }

    /// `@intFromBool`
    pub fn int_from_bool(&mut self, operand: Operand) -> Outcome {
        if self.pool.scalar_of(operand.ty) != Type::BOOL {
            return self.fail_expected(operand.span, "a bool", operand.ty);
        }
        let ty = self.pool.shaped_like(operand.ty, Type::U1);
        self.convert(operand, ty)
    }
}
