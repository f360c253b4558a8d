//! The transcendental functions of `f64`, which GLSL lacks: a range reduction, then a Taylor series.
//!
//! Results are within a few units in the last place. The trigonometric functions keep that for arguments up
//! to about a million.

use std::f64::consts::{FRAC_2_PI, LN_2, LOG2_E, LOG10_2, LOG10_E, SQRT_2};

use super::Legaliser;
use crate::ir::BinaryOperator::{self, *};
use crate::ir::Comparison::{self, *};
use crate::ir::{Scalar, Type, UnaryOperator, ValueId};
use crate::passes::builder::{Rewrite, mask};

const F64: Type = Type::Scalar(Scalar::Float { bits: 64 });
const I32: Type = Type::Scalar(Scalar::Int { bits: 32, signed: true });
const U64: Type = Type::unsigned(64);

/// Sums whose leading terms are so short that their products with small integers are exact.
const LN_2_TERMS: [f64; 2] = [0.693_147_180_369_123_8, 1.908_214_929_270_587_7e-10];
const HALF_PI_TERMS: [f64; 3] = [1.570_796_326_734_125_6, 6.077_100_506_303_966e-11, 2.022_266_248_795_950_6e-21];

fn inverse_factorial(n: u32) -> f64 {
    1.0 / (1..=n).map(f64::from).product::<f64>()
}

impl Legaliser<'_> {
    /// A transcendental function of an `f64`, which GLSL has only for narrower floats.
    pub(super) fn double_function(&mut self, operator: UnaryOperator, x: ValueId) -> ValueId {
        let result = match operator {
            UnaryOperator::Exp | UnaryOperator::Exp2 => self.exponential(x, operator == UnaryOperator::Exp2),
            UnaryOperator::Log => self.logarithm(x, LN_2, 1.0),
            UnaryOperator::Log2 => self.logarithm(x, 1.0, LOG2_E),
            UnaryOperator::Log10 => self.logarithm(x, LOG10_2, LOG10_E),
            UnaryOperator::Sin => self.sine(x, 0),
            UnaryOperator::Cos => self.sine(x, 1),
            _ => {
                let (sine, cosine) = (self.sine(x, 0), self.sine(x, 1));
                self.binary(Divide, sine, cosine)
            }
        };
        let is_nan = self.compare(NotEqual, x, x);
        self.select(is_nan, x, result)
    }

    fn with(&mut self, operator: BinaryOperator, x: ValueId, constant: f64) -> ValueId {
        self.binary_with(operator, x, constant.to_bits())
    }

    /// `result`, unless `x` compares so with `bound`.
    fn except(&mut self, x: ValueId, comparison: Comparison, bound: f64, exception: f64, result: ValueId) -> ValueId {
        let (applies, exception) = (self.compare_with(comparison, x, bound.to_bits()), self.float(x, exception));
        self.select(applies, exception, result)
    }

    /// Horner's rule, from the coefficient of each power.
    fn polynomial(&mut self, x: ValueId, degree: u32, coefficient: impl Fn(u32) -> f64) -> ValueId {
        let leading = self.float(x, coefficient(degree));
        (0..degree).rev().fold(leading, |total, power| {
            let raised = self.binary(Multiply, total, x);
            self.with(Add, raised, coefficient(power))
        })
    }

    /// The nearest multiple of a period, and what remains of `x` without it.
    fn reduce_range(&mut self, x: ValueId, inverse_period: f64, period: &[f64]) -> (ValueId, ValueId) {
        let scaled = self.with(Multiply, x, inverse_period);
        let scaled = self.with(Add, scaled, 0.5);
        let multiple = self.unary(UnaryOperator::Floor, scaled);
        let rest = period.iter().fold(x, |rest, &term| {
            let step = self.with(Multiply, multiple, term);
            self.binary(Subtract, rest, step)
        });
        (multiple, rest)
    }

    fn exponential(&mut self, x: ValueId, is_binary: bool) -> ValueId {
        let x = self.with(Maximum, x, -1100.0);
        let x = self.with(Minimum, x, 1100.0);
        let (power, rest) =
            if is_binary { self.reduce_range(x, 1.0, &[1.0]) } else { self.reduce_range(x, LOG2_E, &LN_2_TERMS) };
        let rest = self.with(Multiply, rest, if is_binary { LN_2 } else { 1.0 });
        let series = self.polynomial(rest, 13, inverse_factorial);
        // Each half of the power is a normal number, even where the whole overflows.
        let power = self.convert(power, I32);
        let first = self.binary_with(ShiftRight, power, 1);
        [first, self.binary(Subtract, power, first)].into_iter().fold(series, |total, power| {
            let exponent = self.binary_with(Add, power, 1023);
            let exponent = self.convert(exponent, U64);
            let bits = self.binary_with(ShiftLeft, exponent, 52);
            let scale = self.builder().bitcast(bits, F64);
            self.binary(Multiply, total, scale)
        })
    }

    /// The logarithm in a base where that of 2 is `of_two` and that of e is `of_e`.
    fn logarithm(&mut self, x: ValueId, of_two: f64, of_e: f64) -> ValueId {
        let (is_subnormal, raised) =
            (self.compare_with(Less, x, f64::MIN_POSITIVE.to_bits()), self.with(Multiply, x, 2f64.powi(54)));
        let normal = self.select(is_subnormal, raised, x);
        // This offset carries into the exponent from √2 up, which leaves a significand around 1.
        let lowest = (SQRT_2 / 2.0).to_bits();
        let bits = self.builder().bitcast(normal, U64);
        let bits = self.binary_with(AddWrap, bits, 1f64.to_bits() - lowest);
        let (exponent, fraction) = (self.binary_with(ShiftRight, bits, 52), self.binary_with(And, bits, mask(52)));
        let [lower, usual] = [1023.0 + 54.0, 1023.0].map(|bias| self.float(x, bias));
        let (exponent, bias) = (self.convert(exponent, F64), self.select(is_subnormal, lower, usual));
        let exponent = self.binary(Subtract, exponent, bias);
        let significand = self.binary_with(AddWrap, fraction, lowest);
        let significand = self.builder().bitcast(significand, F64);
        let (below, above) = (self.with(Subtract, significand, 1.0), self.with(Add, significand, 1.0));
        let ratio = self.binary(Divide, below, above);
        let square = self.binary(Multiply, ratio, ratio);
        let series = self.polynomial(square, 11, |power| 2.0 * of_e / f64::from(2 * power + 1));
        let (whole, part) = (self.with(Multiply, exponent, of_two), self.binary(Multiply, series, ratio));
        let result = self.binary(Add, whole, part);
        let result = self.except(x, Equal, f64::INFINITY, f64::INFINITY, result);
        let result = self.except(x, Equal, 0.0, f64::NEG_INFINITY, result);
        self.except(x, Less, 0.0, f64::NAN, result)
    }

    /// The sine of `x` plus some quarter turns.
    fn sine(&mut self, x: ValueId, quarters: u64) -> ValueId {
        let (multiple, rest) = self.reduce_range(x, FRAC_2_PI, &HALF_PI_TERMS);
        // Converting a NaN, or a number out of range, would be undefined.
        let (size, zero) = (self.unary(UnaryOperator::Abs, multiple), self.float(x, 0.0));
        let fits = self.compare_with(LessEqual, size, f64::from(i32::MAX).to_bits());
        let multiple = self.select(fits, multiple, zero);
        let quadrant = self.convert(multiple, I32);
        let quadrant = self.binary_with(AddWrap, quadrant, quarters);
        let square = self.binary(Multiply, rest, rest);
        let [cosine, sine] = [0, 1].map(|first| {
            self.polynomial(square, 8, |power| {
                inverse_factorial(2 * power + first) * if power % 2 == 0 { 1.0 } else { -1.0 }
            })
        });
        let sine = self.binary(Multiply, sine, rest);
        let [is_odd, is_negative] = [1, 2].map(|bit| {
            let bit = self.binary_with(And, quadrant, bit);
            self.compare_with(NotEqual, bit, 0)
        });
        let magnitude = self.select(is_odd, cosine, sine);
        self.negate_if(is_negative, magnitude)
    }
}
