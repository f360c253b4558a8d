//! Shifts, and the builtins that count or rearrange bits.

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};

use crate::ir::{BinaryOperator, Comparison, UnaryOperator};
use crate::pool::{IntType, Type};
use crate::sema::body::failures::Complaint;
use crate::sema::{Body, Hint, Operand, Outcome};
use crate::syntax::ast::Expr;

impl<'a> Body<'_, 'a> {
    /// The type whose values are the shifts that `ty` allows.
    fn shift_type(&mut self, operand: Operand) -> Outcome<Type> {
        let scalar = self.pool.scalar_of(operand.ty);
        let amount = match self.pool.as_int(scalar) {
            Some(int) => self.pool.unsigned_type_holding(u64::from(int.bits).saturating_sub(1)),
            None if scalar == Type::COMPTIME_INT => scalar,
            None => return self.fail_expected(operand.span, "an integer", operand.ty),
        };
        Ok(self.pool.shaped_like(operand.ty, amount))
    }

    /// Evaluates the right side of a shift, as a type that holds just the shifts that `shifted` allows.
    pub fn shift_amount(&mut self, shifted: Operand, node: Expr<'a>) -> Outcome {
        match self.shift_type(shifted)? {
            Type::COMPTIME_INT => {
                let amount = self.evaluate(node, Hint::Type(Type::COMPTIME_INT))?;
                if amount.value().is_none() {
                    return self.fail("a 'comptime_int' can only be shifted by an amount known at comptime; give it a type with '@as'");
                }
                self.coerce(amount, Type::COMPTIME_INT)
            }
            ty => self.evaluate_as(node, ty),
        }
    }

    /// `<<`, `<<|` and `>>`, with the checks of the amount.
    pub fn shift(&mut self, operator: BinaryOperator, operand: Operand, amount: Operand) -> Outcome {
        self.shift_type(operand)?;
        let scalar = self.pool.scalar_of(amount.ty);
        if !self.pool.is_integer(scalar) || self.pool.lanes(operand.ty) != self.pool.lanes(amount.ty) {
            return self.fail_expected(amount.span, "an integer shift amount for each lane", amount.ty);
        }
        if operator != BinaryOperator::ShiftLeftSaturate
            && operand.value().is_some_and(|value| self.pool.has_undefined(value))
        {
            return self.fail_undefined(operand.span);
        }
        let limit = match operator {
            BinaryOperator::ShiftLeftSaturate => None,
            _ => self.pool.as_int(self.pool.scalar_of(operand.ty)),
        };
        let checked =
            self.fold(amount.ty, [amount], |this, [lane]| this.check_shift(lane, limit, operator).map(|()| lane))?;
        if checked.is_none() && operand.ty == Type::COMPTIME_INT {
            return self.fail(
                "a 'comptime_int' can only be shifted by an amount known at comptime; give it a type with '@as'",
            );
        }
        if checked.is_none() && self.pool.as_int(scalar).is_some_and(|int| int.signed) {
            return self
                .fail_at(amount.span, format!("a shift amount cannot have the signed type {}", self.show(amount.ty)));
        }
        if let Some(int) = limit
            && checked.is_none()
            && self.wants_safety()
            && !int.bits.is_power_of_two()
        {
            let width = self.number(amount.ty, int.bits)?;
            let is_within = self.compare(Comparison::Less, amount, width)?;
            self.check_at_run_time(
                is_within,
                Complaint::with_values("the shift is as wide as its operand", "{}", &[amount]),
            )?;
        }
        let amount = match (operand.value(), self.known_integer(amount)) {
            (None, Some(integer)) => self.integer(Type::U32, integer.min(IBig::from(u16::MAX))),
            _ => amount,
        };
        self.apply(operator, operand, amount)
    }

    fn check_shift(&mut self, amount: Operand, limit: Option<IntType>, operator: BinaryOperator) -> Outcome<()> {
        match self.known_integer(amount) {
            None if operator != BinaryOperator::ShiftLeftSaturate => self.fail_undefined(amount.span),
            Some(integer) if integer < IBig::ZERO => {
                self.fail_at(amount.span, format!("a shift amount cannot be negative, and this is {integer}"))
            }
            Some(integer) if limit.is_some_and(|int| integer >= int.bits.max(1).into()) => {
                self.fail_at(amount.span, format!("a shift by {integer} is as wide as its operand, or wider"))
            }
            _ => Ok(()),
        }
    }

    /// The result of a shift, and whether shifting it back fails to give the operand.
    fn shift_and_loss(
        &mut self,
        operator: BinaryOperator,
        operand: Operand,
        amount: Operand,
    ) -> Outcome<(Operand, Operand)> {
        let reverse =
            if operator == BinaryOperator::ShiftLeft { BinaryOperator::ShiftRight } else { BinaryOperator::ShiftLeft };
        let result = self.shift(operator, operand, amount)?;
        let restored = self.shift(reverse, result, amount)?;
        Ok((result, self.compare(Comparison::NotEqual, restored, operand)?))
    }

    /// `@shlExact` and `@shrExact`
    pub fn shift_exactly(&mut self, operator: BinaryOperator, operand: Expr<'a>, amount: Expr<'a>) -> Outcome {
        let operand = self.evaluate(operand, Hint::None)?;
        let amount = self.shift_amount(operand, amount)?;
        let (result, loses_bits) = self.shift_and_loss(operator, operand, amount)?;
        let is_exact = self.not(loses_bits)?;
        self.check_everywhere(is_exact, "this exact shift loses bits").map(|()| result)
    }

    /// `@shlWithOverflow`
    pub fn shift_with_overflow(&mut self, operand: Expr<'a>, amount: Expr<'a>) -> Outcome {
        let operand = self.evaluate(operand, Hint::None)?;
        let amount = self.shift_amount(operand, amount)?;
        let (result, loses_bits) = self.shift_and_loss(BinaryOperator::ShiftLeft, operand, amount)?;
        self.overflow_tuple(result, loses_bits)
    }

    /// The type of an integer or of a vector's lanes. Anything else is an error.
    pub fn sized_integer(&mut self, operand: Operand) -> Outcome<IntType> {
        match self.pool.as_int(self.pool.scalar_of(operand.ty)) {
            Some(int) => Ok(int),
            None => self.fail_expected(operand.span, "a sized integer or a vector of them", operand.ty),
        }
    }

    /// `@clz`, `@ctz`, `@popCount`, `@byteSwap` and `@bitReverse`
    pub fn bit_builtin(&mut self, operator: UnaryOperator, operand: Operand) -> Outcome {
        let width = usize::from(self.sized_integer(operand)?.bits);
        if operator == UnaryOperator::ByteSwap && width % 8 != 0 {
            return self.fail_at(operand.span, format!("{} is not a whole number of bytes", self.show(operand.ty)));
        }
        let scalar = match operator {
            UnaryOperator::ByteSwap | UnaryOperator::BitReverse => self.pool.scalar_of(operand.ty),
            _ => self.pool.unsigned_type_holding(width as u64),
        };
        let ty = self.pool.shaped_like(operand.ty, scalar);
        self.unary_primitive(operator, operand, ty, |this, item| {
            let bits = item.value().and_then(|value| this.pool.bits_of(value)).unwrap_or_default();
            let bytes = || {
                let mut bytes = bits.to_le_bytes().into_vec();
                bytes.resize(width.div_ceil(8), 0);
                bytes
            };
            let result = match operator {
                UnaryOperator::LeadingZeros => (width - bits.bit_len()).into(),
                UnaryOperator::TrailingZeros => bits.trailing_zeros().unwrap_or(width).into(),
                UnaryOperator::PopCount => bits.count_ones().into(),
                UnaryOperator::ByteSwap => UBig::from_be_bytes(&bytes()),
                _ => {
                    let mirrored: Vec<u8> = bytes().into_iter().map(u8::reverse_bits).collect();
                    UBig::from_be_bytes(&mirrored) >> (8 * mirrored.len() - width)
                }
            };
            this.number(scalar, result)
        })
    }
}
