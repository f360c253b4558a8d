//! The types of single numbers and bools.

use std::fmt::{self, Formatter};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Bool,
    /// Any width from 1 bit up.
    Int {
        bits: u16,
        signed: bool,
    },
    /// 16, 32 or 64 bits.
    Float {
        bits: u16,
    },
}

impl Scalar {
    pub const F32: Self = Self::Float { bits: 32 };
    pub const I32: Self = Self::Int { bits: 32, signed: true };
    pub const U32: Self = Self::Int { bits: 32, signed: false };
    pub const I64: Self = Self::Int { bits: 64, signed: true };
    pub const U64: Self = Self::Int { bits: 64, signed: false };

    pub fn bits(self) -> u16 {
        match self {
            Self::Bool => 1,
            Self::Int { bits, .. } | Self::Float { bits } => bits,
        }
    }

    /// The bytes that one of these takes in memory, alone or as a lane of a vector.
    pub fn size(self) -> u64 {
        match self {
            Self::Bool => 1,
            Self::Int { bits, .. } | Self::Float { bits } => {
                let bytes = u64::from(bits).div_ceil(8);
                if bytes <= 16 { bytes.next_power_of_two() } else { bytes.next_multiple_of(16) }
            }
        }
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match *self {
            Self::Bool => write!(out, "bool"),
            Self::Int { bits, signed } => write!(out, "{}{bits}", if signed { 'i' } else { 'u' }),
            Self::Float { bits } => write!(out, "f{bits}"),
        }
    }
}
