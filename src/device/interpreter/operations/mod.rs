//! What each instruction computes. A scalar is its bits, with zeros above its width.

mod core;
mod extended;
mod linear;

use rustc_apfloat::ieee::{Double, Half};
use rustc_apfloat::{Float, FloatConvert};

pub use self::core::{atomic, scalar, scan};
pub use self::extended::{glsl, opencl};

/// `None` is an undefined result.
pub type ScalarFunction = fn(&Operands) -> Option<u64>;
pub type LinearFunction = fn(&[linear::Matrix]) -> Vec<f64>;
pub use self::linear::Matrix;

/// How the scalars of an instruction's result come from those of its operands.
#[derive(Clone, Copy)]
pub enum Operation {
    /// Each lane from the same lane of every operand.
    Lanes(ScalarFunction),
    /// The same for each member of a struct of two.
    Pair(ScalarFunction, ScalarFunction),
    /// One scalar from the lanes of one vector.
    Pack(ScalarFunction),
    /// Each lane from one scalar and the number of the lane.
    Unpack(ScalarFunction),
    Linear(LinearFunction),
}

#[derive(Default)]
pub struct Operands {
    pub a: u64,
    pub b: u64,
    pub c: u64,
    pub d: u64,
    /// Of `a`, and of any other operand that is read as a signed integer or a float.
    pub width: u32,
    pub result_width: u32,
}

pub fn mask(width: u32) -> u64 {
    u64::MAX >> (64 - width.clamp(1, 64))
}

pub fn signed(bits: u64, width: u32) -> i64 {
    let unused = 64 - width.clamp(1, 64);
    (bits << unused) as i64 >> unused
}

pub fn to_float(bits: u64, width: u32) -> f64 {
    match width {
        32 => f32::from_bits(bits as u32).into(),
        64 => f64::from_bits(bits),
        _ => {
            let wide: Double = Half::from_bits(bits.into()).convert(&mut false).value;
            f64::from_bits(wide.to_bits() as u64)
        }
    }
}

/// An `f64` has so many more digits that rounding a sum, a product, a quotient or a root twice does no harm.
pub fn from_float(value: f64, width: u32) -> u64 {
    match width {
        32 => (value as f32).to_bits().into(),
        64 => value.to_bits(),
        _ => {
            let narrow: Half = Double::from_bits(value.to_bits().into()).convert(&mut false).value;
            narrow.to_bits() as u64
        }
    }
}

impl Operands {
    fn signed(&self) -> (i64, i64) {
        (signed(self.a, self.width), signed(self.b, self.width))
    }

    fn float(&self, bits: u64) -> f64 {
        to_float(bits, self.width)
    }

    fn floats(&self) -> (f64, f64) {
        (self.float(self.a), self.float(self.b))
    }

    fn sign_bit(&self) -> u64 {
        1 << (self.width - 1)
    }

    fn rounded(&self, value: f64) -> Option<u64> {
        Some(from_float(value, self.result_width))
    }

    fn unary(&self, function: impl Fn(f64) -> f64) -> Option<u64> {
        self.rounded(function(self.float(self.a)))
    }

    fn binary(&self, function: impl Fn(f64, f64) -> f64) -> Option<u64> {
        self.rounded(function(self.float(self.a), self.float(self.b)))
    }

    fn ternary(&self, function: impl Fn(f64, f64, f64) -> f64) -> Option<u64> {
        self.rounded(function(self.float(self.a), self.float(self.b), self.float(self.c)))
    }

    fn compare(&self, holds: impl Fn(f64, f64) -> bool) -> Option<u64> {
        Some(holds(self.float(self.a), self.float(self.b)).into())
    }

    /// The same, but true if either is NaN.
    fn compare_unordered(&self, holds: impl Fn(f64, f64) -> bool) -> Option<u64> {
        self.compare(|a, b| a.is_nan() || b.is_nan() || holds(a, b))
    }

    fn compare_signed(&self, holds: impl Fn(&i64, &i64) -> bool) -> Option<u64> {
        let (a, b) = self.signed();
        Some(holds(&a, &b).into())
    }

    fn signed_minimum(&self) -> Option<u64> {
        Some(self.signed().0.min(self.signed().1) as u64)
    }

    fn signed_maximum(&self) -> Option<u64> {
        Some(self.signed().0.max(self.signed().1) as u64)
    }

    fn signed_high(&self) -> Option<u64> {
        Some(((i128::from(self.signed().0) * i128::from(self.signed().1)) >> self.width) as u64)
    }

    fn unsigned_high(&self) -> Option<u64> {
        Some(((u128::from(self.a) * u128::from(self.b)) >> self.width) as u64)
    }

    fn fused(&self) -> Option<u64> {
        match self.width {
            32 => self.ternary(|a, b, c| libm::fmaf(a as f32, b as f32, c as f32).into()),
            _ => self.ternary(libm::fma),
        }
    }
}
