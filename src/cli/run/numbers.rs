//! Converts between numbers and the bytes of a scalar.

use std::fmt;

use rustc_apfloat::ieee::{Double, Half};
use rustc_apfloat::{Float, FloatConvert};
use serde_json::Value;

use crate::spirv::reflect::ScalarKind;

/// Up to here, a float that is whole was written as exactly that integer.
const LARGEST_EXACT: f64 = (1_u64 << 53) as f64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Integer(i128),
    Float(f64),
}

/// The type of a number in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scalar {
    pub kind: ScalarKind,
    pub size: usize,
}

impl Number {
    pub fn parse(text: &str) -> Option<Self> {
        let integer = text.parse::<bool>().map(i128::from).or_else(|_| text.parse());
        // Only a float keeps the sign of a zero.
        let integer = integer.ok().filter(|&integer| integer != 0 || !text.starts_with('-'));
        integer.map(Self::Integer).or_else(|| text.parse().ok().map(Self::Float))
    }

    /// A number may also be a string, as infinities and NaN must be.
    pub fn from_json(value: &Value) -> Option<Self> {
        value.as_str().map_or_else(|| Self::parse(&value.to_string()), Self::parse)
    }

    pub fn to_float(self) -> f64 {
        match self {
            Self::Integer(integer) => integer as f64,
            Self::Float(float) => float,
        }
    }

    fn to_integer(self) -> Option<i128> {
        match self {
            Self::Integer(integer) => Some(integer),
            Self::Float(float) => (float.fract() == 0.0 && float.abs() < LARGEST_EXACT).then_some(float as i128),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(integer) => integer.fmt(formatter),
            Self::Float(float) => write!(formatter, "{float:?}"),
        }
    }
}

impl Scalar {
    /// A module for OpenCL has only unsigned integers, so those take the values of both signs.
    pub fn write(self, number: Number, bytes: &mut [u8]) -> Result<(), String> {
        let (float, bits) = (number.to_float(), 8 * self.size as u32);
        let range = match self.kind {
            ScalarKind::Bool => 0..2,
            ScalarKind::Signed => -(1 << (bits - 1))..1 << (bits - 1),
            _ => -(1 << (bits - 1))..1_i128 << bits,
        };
        let word = match (self.kind, self.size) {
            (ScalarKind::Float, 2) => {
                FloatConvert::<Half>::convert(Double::from_bits(float.to_bits().into()), &mut false).value.to_bits()
                    as u64
            }
            (ScalarKind::Float, 4) => (float as f32).to_bits().into(),
            (ScalarKind::Float, _) => float.to_bits(),
            _ => number.to_integer().filter(|integer| range.contains(integer)).ok_or_else(|| self.refusal(&number))?
                as u64,
        };
        bytes[..self.size].copy_from_slice(&word.to_le_bytes()[..self.size]);
        Ok(())
    }

    pub fn refusal(self, found: &dyn fmt::Display) -> String {
        match self.kind {
            ScalarKind::Bool => format!("expected true or false, and found {found}"),
            ScalarKind::Float => format!("expected a number, and found {found}"),
            _ => format!("expected an integer of {} bits, and found {found}", 8 * self.size),
        }
    }

    fn bits(self, bytes: &[u8]) -> u64 {
        bytes[..self.size].iter().rfold(0, |high, &byte| high << 8 | u64::from(byte))
    }

    pub fn read(self, bytes: &[u8]) -> Number {
        let (bits, unused) = (self.bits(bytes), 64 - 8 * self.size);
        match (self.kind, self.size) {
            (ScalarKind::Bool, _) => Number::Integer((bits != 0).into()),
            (ScalarKind::Unsigned, _) => Number::Integer(bits.into()),
            (ScalarKind::Signed, _) => Number::Integer(((bits << unused) as i64 >> unused).into()),
            (ScalarKind::Float, 2) => {
                let double = FloatConvert::<Double>::convert(Half::from_bits(bits.into()), &mut false).value;
                Number::Float(f64::from_bits(double.to_bits() as u64))
            }
            (ScalarKind::Float, 4) => Number::Float(f32::from_bits(bits as u32).into()),
            (ScalarKind::Float, _) => Number::Float(f64::from_bits(bits)),
        }
    }

    /// A float has the fewest digits that give it back.
    pub fn text(self, bytes: &[u8]) -> String {
        let bits = self.bits(bytes);
        match (self.kind, self.size) {
            (ScalarKind::Bool, _) => (bits != 0).to_string(),
            (ScalarKind::Float, 2) => Half::from_bits(bits.into()).to_string(),
            (ScalarKind::Float, 4) => format!("{:?}", f32::from_bits(bits as u32)),
            _ => self.read(bytes).to_string(),
        }
    }

    /// JSON has no infinity and no NaN, so those become strings.
    pub fn json(self, bytes: &[u8]) -> Value {
        let text = self.text(bytes);
        text.parse().unwrap_or(Value::String(text))
    }
}
