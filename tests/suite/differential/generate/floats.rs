//! Strict floats, with only the operations whose results Vulkan fixes.
//!
//! A device may flush subnormal numbers, so none must arise. Every value is zero or at least 2^-40 in size, which
//! `tame` restores after each expression that can make it smaller. One product and a few sums stay normal.

use super::Generator;
use super::types::{Integer, Type, WORD};

/// The widest integers of which every one is below the largest `f32`.
const CONVERTIBLE_BITS: usize = 127;

impl Generator {
    pub fn float_operation(&mut self, bits: usize, depth: usize) -> String {
        let ty = Type::Float(bits);
        let kind = if depth == 0 && self.one_in(2) { 0 } else { self.random.below(12) };
        let operator = self.pick(&["+", "-", "*"]);
        let mut operand = || self.expression(&ty, depth);
        match kind {
            0 => self.fraction(bits, depth),
            1 | 2 => format!("tame({} {operator} {})", operand(), operand()),
            // These differ if a driver fuses or reorders them.
            3 => format!("tame({} * {} - {})", operand(), operand(), operand()),
            4 => format!("tame({0} + {1} - {0})", operand(), operand()),
            5 => format!("tame({} + {} + {})", operand(), operand(), operand()),
            6 => format!("{1}({0})", operand(), self.pick(&["@abs", "@floor", "@ceil", "-"])),
            7 => format!("@{1}(truncatable({0}))", operand(), self.pick(&["trunc", "round"])),
            // Either of two zeros may be the smaller, and adding zero makes both positive.
            8 => format!("@{2}({0}, {1}) + 0.0", operand(), operand(), self.pick(&["min", "max"])),
            9 => format!("tame(@{2}({0}, modulus({1})))", operand(), operand(), self.pick(&["rem", "mod"])),
            10 => format!("@floatCast({})", self.expression(&Type::Float(96 - bits), depth)),
            _ => {
                let integer = self.convertible_integer();
                format!("@floatFromInt({})", self.integer(integer, depth))
            }
        }
    }

    /// A number of either sign, most often with bits on both sides of the point.
    pub fn fraction(&mut self, bits: usize, depth: usize) -> String {
        let scale = self.pick(&[1, 8, 20, 28, 33]);
        format!("@as(f{bits}, @floatFromInt(@as(i32, @bitCast({})))) * 0x1p-{scale}", self.word(depth))
    }

    fn convertible_integer(&mut self) -> Integer {
        Some(self.any_integer()).filter(|integer| integer.bits <= CONVERTIBLE_BITS).unwrap_or(WORD)
    }

    /// An integer from `float`, which is converted only if it is in range, and that integer's type.
    pub fn guarded_conversion(&mut self, float: &str, depth: usize) -> (String, Integer) {
        let integer = self.convertible_integer();
        (format!("whole({integer}, {float}, {})", self.integer(integer, depth)), integer)
    }

    /// Favours the numbers at which rounding, signs and ranges go wrong.
    pub fn float_constant(&mut self, bits: usize) -> String {
        let magnitude = match self.random.below(12) {
            0 => 0.0,
            1 => self.pick(&[f64::INFINITY, f64::NAN]),
            2 | 3 => self.random.below(8) as f64 + 0.5,
            4 => self.pick(&[0.5 - 2f64.powi(-25), 8388607.5, 8388609.0, 4503599627370497.0]),
            5 => 2f64.powi(self.pick(&[7, 8, 24, 31, 32, 63, 64, 100])),
            _ => (1.0 + f64::from(self.random.word()) / 3e9) * 2f64.powi(self.random.below(50) as i32 - 20),
        };
        let value = if self.one_in(3) { -magnitude } else { magnitude };
        let pattern = if bits == 32 { (value as f32).to_bits().into() } else { value.to_bits() };
        format!("@as(f{bits}, @bitCast(@as(u{bits}, {pattern:#x})))")
    }
}
