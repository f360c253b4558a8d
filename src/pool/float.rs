//! Floats of every width that Zig has, computed in software so that results do not depend on the host.

use std::cmp::Ordering;
use std::fmt;

use dashu_int::ops::{BitTest, SquareRootRem};
use dashu_int::{IBig, UBig};
use rustc_apfloat::ieee::{Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float as _, FloatConvert, Round, Status};

/// A float of 16, 32, 64, 80 or 128 bits. Equality is of the bits; see [`Float::compare`] for the numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Float {
    /// Bytes, so that a value is not padded to the alignment of `u128`.
    bits: [u8; 16],
    width: u16,
}

#[derive(Clone, Copy, Debug)]
pub enum FloatOperator {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// Has the sign of the dividend.
    Remainder,
    Minimum,
    Maximum,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    Floor,
    Ceil,
    Trunc,
    /// Halves round away from zero.
    Nearest,
}

/// Evaluates `$body` with `$format` naming the type that has `$width` bits.
macro_rules! with_format {
    ($width:expr, $format:ident => $body:expr) => {
        match $width {
            16 => with_format!(@ Half, $format => $body),
            32 => with_format!(@ Single, $format => $body),
            64 => with_format!(@ Double, $format => $body),
            80 => with_format!(@ X87DoubleExtended, $format => $body),
            _ => with_format!(@ Quad, $format => $body),
        }
    };
    (@ $type:ty, $format:ident => $body:expr) => {{
        type $format = $type;
        $body
    }};
}

impl Float {
    pub fn from_bits(bits: u128, width: u16) -> Self {
        Self { bits: bits.to_le_bytes(), width }
    }

    pub fn to_bits(self) -> u128 {
        u128::from_le_bytes(self.bits)
    }

    /// The bits of the significand at this width, the implicit one included.
    pub fn precision(width: u16) -> u16 {
        with_format!(width, Format => Format::PRECISION as u16)
    }

    /// Reads a decimal or hexadecimal literal as 128 bits.
    pub fn parse(text: &str) -> Option<Self> {
        let lacks_exponent = text.starts_with("0x") && !text.contains(['p', 'P']);
        let parsed: Quad = if lacks_exponent { format!("{text}p0").parse() } else { text.parse() }.ok()?;
        Some(Self::from_bits(parsed.to_bits(), 128))
    }

    /// The nearest float, and whether it is exact.
    pub fn from_integer(integer: &IBig, width: u16) -> (Self, bool) {
        with_format!(width, Format => {
            let rounded = match i128::try_from(integer) {
                Ok(small) => Format::from_i128(small),
                Err(_) => Format::from_str_r(&format!("{integer:#x}p0"), Round::NearestTiesToEven)
                    .expect("hexadecimal digits are a float"),
            };
            (Self::from_bits(rounded.value.to_bits(), width), rounded.status == Status::OK)
        })
    }

    /// Rounds towards zero. `None` for infinities and NaN.
    pub fn to_integer(self) -> Option<IBig> {
        let (significand, exponent) = self.round(Rounding::Trunc).decompose()?;
        Some(if exponent >= 0 { significand << exponent as usize } else { significand >> -exponent as usize })
    }

    /// A finite number as `significand * 2^exponent`.
    fn decompose(self) -> Option<(IBig, i32)> {
        let quad = self.quad();
        if quad.is_zero() {
            return Some((IBig::ZERO, 0));
        }
        let exponent = quad.is_finite().then(|| quad.ilogb() - (Quad::PRECISION as i32 - 1))?;
        Some((quad.scalbn(-exponent).to_i128(128).value.into(), exponent))
    }

    /// The power of two of the leading bit. Zero for zero, infinities and NaN.
    pub fn exponent(self) -> i32 {
        Some(self.quad()).filter(|quad| quad.is_finite_non_zero()).map_or(0, Quad::ilogb)
    }

    /// Exact, since no format is wider.
    fn quad(self) -> Quad {
        with_format!(self.width, Format => Format::from_bits(self.to_bits()).convert(&mut false).value)
    }

    /// The nearest float of another width.
    pub fn convert(self, width: u16) -> Self {
        if width == self.width {
            return self;
        }
        with_format!(width, Format => {
            let converted: Format = self.quad().convert(&mut false).value;
            Self::from_bits(converted.to_bits(), width)
        })
    }

    pub fn is_nan(self) -> bool {
        self.quad().is_nan()
    }

    pub fn is_zero(self) -> bool {
        self.quad().is_zero()
    }

    pub fn is_negative(self) -> bool {
        self.to_bits() >> (self.width - 1) == 1
    }

    pub fn is_integer(self) -> bool {
        self.quad().is_finite() && self.quad().is_integer()
    }

    pub fn negate(self) -> Self {
        Self::from_bits(self.to_bits() ^ (1 << (self.width - 1)), self.width)
    }

    pub fn abs(self) -> Self {
        if self.is_negative() { self.negate() } else { self }
    }

    /// Compares the numbers, whatever their widths.
    pub fn compare(self, other: Self) -> Option<Ordering> {
        self.quad().partial_cmp(&other.quad())
    }

    /// Compares exactly, although the integer may not fit a float.
    pub fn compare_to_integer(self, integer: &IBig) -> Option<Ordering> {
        let whole = self.round(Rounding::Trunc);
        match whole.to_integer() {
            Some(truncated) => Some(truncated.cmp(integer).then(self.compare(whole)?)),
            None if self.is_nan() => None,
            None => Some(if self.is_negative() { Ordering::Less } else { Ordering::Greater }),
        }
    }

    /// `other` has the same width.
    pub fn apply(self, operator: FloatOperator, other: Self) -> Self {
        with_format!(self.width, Format => {
            let (left, right) = (Format::from_bits(self.to_bits()), Format::from_bits(other.to_bits()));
            let result = match operator {
                FloatOperator::Add => (left + right).value,
                FloatOperator::Subtract => (left - right).value,
                FloatOperator::Multiply => (left * right).value,
                FloatOperator::Divide => (left / right).value,
                FloatOperator::Remainder => left.c_fmod(right).value,
                FloatOperator::Minimum => if left.is_nan() || right < left { right } else { left },
                FloatOperator::Maximum => if left.is_nan() || right > left { right } else { left },
            };
            Self::from_bits(result.to_bits(), self.width)
        })
    }

    /// `self * factor + addend`, rounded once.
    pub fn multiply_add(self, factor: Self, addend: Self) -> Self {
        with_format!(self.width, Format => {
            let [first, factor, addend] = [self, factor, addend].map(|float| Format::from_bits(float.to_bits()));
            Self::from_bits(first.mul_add(factor, addend).value.to_bits(), self.width)
        })
    }

    pub fn round(self, rounding: Rounding) -> Self {
        let mode = match rounding {
            Rounding::Floor => Round::TowardNegative,
            Rounding::Ceil => Round::TowardPositive,
            Rounding::Trunc => Round::TowardZero,
            Rounding::Nearest => Round::NearestTiesToAway,
        };
        Self::from_bits(self.quad().round_to_integral(mode).value.to_bits(), 128).convert(self.width)
    }

    /// Correctly rounded at every width.
    pub fn sqrt(self) -> Self {
        let Some((Ok(significand), exponent)) = self.decompose().map(|(whole, scale)| (UBig::try_from(whole), scale))
        else {
            return self.through_double(f64::sqrt);
        };
        if significand.bit_len() == 0 {
            return self;
        }
        // The root gets more bits than any format has, and a last bit that tells whether it was exact.
        let shift = 128 + exponent.rem_euclid(2);
        let (root, remainder) = (significand << shift as usize).sqrt_rem();
        let sticky = (root << 1) + u8::from(remainder.bit_len() > 0);
        let text = format!("{sticky:#x}p{}", (exponent - shift) / 2 - 1);
        with_format!(self.width, Format => {
            Self::from_bits(text.parse::<Format>().expect("hexadecimal digits are a float").to_bits(), self.width)
        })
    }

    /// Applies a function that exists only for `f64`. Wider floats get that much precision.
    pub fn through_double(self, function: fn(f64) -> f64) -> Self {
        Self::from_bits(function(self.to_double()).to_bits().into(), 64).convert(self.width)
    }

    pub fn to_double(self) -> f64 {
        f64::from_bits(self.convert(64).to_bits() as u64)
    }
}

impl fmt::Display for Float {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.width {
            ..=32 => write!(formatter, "{}", self.to_double() as f32),
            _ => write!(formatter, "{}", self.to_double()),
        }
    }
}
