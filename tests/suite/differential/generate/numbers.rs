//! The operators and builtins on integers and their vectors.

use super::Generator;
use super::types::{Container, Integer, Type, WORD};

/// Keeps the low bits, or extends them.
fn convert(text: &str, from: Integer, to: Integer) -> String {
    let resized = Integer { signed: from.signed, bits: to.bits };
    let text = if to.bits < from.bits { format!("@truncate({text})") } else { text.into() };
    if resized == to { format!("@as({to}, {text})") } else { format!("@as({to}, @bitCast(@as({resized}, {text})))") }
}

/// Makes an integer from a word, such that the high bits of a wide one vary too.
pub fn spread(word: &str, to: Integer) -> String {
    let converted = convert(word, WORD, to);
    if to.bits <= 32 {
        return converted;
    }
    format!("({converted} *% 0x{})", &"9e3779b97f4a7c15".repeat(to.bits.div_ceil(64))[..(to.bits - 1) / 4])
}

/// The type of a shift count.
fn count_type(integer: Integer) -> Integer {
    Integer { signed: false, bits: integer.bits.next_power_of_two().ilog2() as usize }
}

impl Generator {
    pub fn integer_operation(&mut self, integer: Integer, depth: usize) -> String {
        let ty = Type::Integer(integer);
        match self.random.below(14) {
            0..=2 => self.extraction(integer, depth),
            3 | 4 => self.division(integer, depth),
            5 | 6 => self.shift(integer, depth),
            7 => self.overflow(integer, depth),
            8 => self.measure(integer, depth),
            9 => self.widened(integer, depth),
            _ => self.lanewise(&ty, integer, depth),
        }
    }

    pub fn vector_operation(&mut self, length: usize, lane: Integer, depth: usize) -> String {
        let ty = Type::Vector(length, lane);
        if depth == 0 && self.one_in(2) {
            return format!("@splat({})", self.integer(lane, 0));
        }
        let mut operand = || self.expression(&ty, depth);
        let (left, right) = (operand(), operand());
        match self.random.below(10) {
            0 => format!("@select({lane}, {left} < {right}, {right}, {})", self.expression(&ty, depth)),
            1 => {
                let index = |_| (self.random.below(2 * length) as isize - length as isize).to_string();
                let mask: Vec<String> = (0..length).map(index).collect();
                format!("@shuffle({lane}, {left}, {right}, [_]i32{{ {} }})", mask.join(", "))
            }
            2 => format!("{left} {} @splat({})", self.pick(&["<<", ">>"]), self.count(lane, depth)),
            3 => format!("@{}WithOverflow({left}, {right})[0]", self.pick(&["add", "sub", "mul"])),
            4 => {
                let builtin = self.pick(&["divTrunc", "divFloor", "rem", "mod"]);
                format!("@{builtin}({left}, @as({ty}, @splat(positive({}))))", self.integer(lane, depth))
            }
            5 if lane.bits > 4 => format!("@{}({left})", self.pick(&["clz", "ctz", "popCount"])),
            6 => self.resized_lanes(length, lane, depth),
            _ => self.lanewise(&ty, lane, depth),
        }
    }

    fn resized_lanes(&mut self, length: usize, lane: Integer, depth: usize) -> String {
        let source = Integer { signed: lane.signed, bits: self.any_integer().bits.max(2) };
        let builtin = if source.bits > lane.bits { "truncate" } else { "intCast" };
        format!("@{builtin}({})", self.expression(&Type::Vector(length, source), depth))
    }

    /// The operations that are defined for all operands, and are written alike for integers and vectors.
    fn lanewise(&mut self, ty: &Type, lane: Integer, depth: usize) -> String {
        let left = self.expression(ty, depth);
        match self.random.below(12) {
            0 => format!("{}{left}", self.pick(&["~", "-%"])),
            1 if lane.bits.is_multiple_of(8) => format!("@byteSwap({left})"),
            2 => format!("@bitReverse({left})"),
            3 if lane.signed => format!("@bitCast(@abs({left}))"),
            4 => format!("@{}({left}, {})", self.pick(&["min", "max"]), self.expression(ty, depth)),
            _ => format!("{left} {} {}", self.total_operator(), self.expression(ty, depth)),
        }
    }

    pub fn total_operator(&mut self) -> &'static str {
        self.pick(&["+%", "-%", "*%", "+|", "-|", "*|", "&", "|", "^"])
    }

    fn division(&mut self, integer: Integer, depth: usize) -> String {
        let [left, right] = [(); 2].map(|()| self.integer(integer, depth));
        match self.random.below(5) {
            0 if !integer.signed => format!("{left} {} divisor({right})", self.pick(&["/", "%"])),
            1 if integer.bits > 3 => format!("@divExact({left} & ~@as({integer}, 3), 4)"),
            2 => format!("@{}({left}, positive({right}))", self.pick(&["rem", "mod"])),
            _ => format!("@{}({left}, divisor({right}))", self.pick(&["divTrunc", "divFloor", "divCeil"])),
        }
    }

    fn count(&mut self, shifted: Integer, depth: usize) -> String {
        format!("@as({}, @intCast({} % {}))", count_type(shifted), self.word(depth), shifted.bits)
    }

    fn shift(&mut self, integer: Integer, depth: usize) -> String {
        let (left, count) = (self.integer(integer, depth), self.count(integer, depth));
        match self.random.below(8) {
            0 => format!("{left} <<| ({} % {})", self.word(depth), 2 * integer.bits),
            1 if integer.bits > 2 => format!("@shlExact({left} >> 2, 2)"),
            2 if integer.bits > 2 => format!("@shrExact({left} << 2, 1)"),
            _ => format!("{left} {} {count}", self.pick(&["<<", ">>"])),
        }
    }

    fn overflow(&mut self, integer: Integer, depth: usize) -> String {
        let (operation, left) = (self.pick(&["add", "sub", "mul", "shl"]), self.integer(integer, depth));
        let right = if operation == "shl" { self.count(integer, depth) } else { self.integer(integer, depth) };
        format!("@{operation}WithOverflow({left}, {right})[{}]", self.random.below(2))
    }

    fn measure(&mut self, integer: Integer, depth: usize) -> String {
        let (builtin, source) = (self.pick(&["clz", "ctz", "popCount"]), self.any_integer());
        convert(&format!("@as(u32, @{builtin}({}))", self.integer(source, depth)), WORD, integer)
    }

    /// The operators that must not overflow, in a type that has room.
    fn widened(&mut self, integer: Integer, depth: usize) -> String {
        let operator = if integer.bits <= 64 { self.pick(&["+", "-", "*"]) } else { self.pick(&["+", "-"]) };
        let bits = if operator == "*" { 2 * integer.bits } else { integer.bits + 1 };
        let wide = Integer { signed: integer.signed || operator == "-", bits };
        let [left, right] = [(); 2].map(|()| self.integer(integer, depth));
        let shift = self.pick(&[0, bits - integer.bits]);
        convert(&format!("(@as({wide}, {left}) {operator} {right}) >> {shift}"), wide, integer)
    }

    /// An integer from a value of another type.
    fn extraction(&mut self, integer: Integer, depth: usize) -> String {
        let ty = self.any_type();
        let value = self.expression(&ty, depth);
        let (text, from) = match &ty {
            Type::Bool => (format!("@intFromBool({value})"), Integer { signed: false, bits: 1 }),
            Type::Integer(from) => (value, *from),
            Type::Float(_) => self.guarded_conversion(&value, depth),
            Type::Enum(_, backing, _) => (format!("@backingInt({value})"), *backing),
            Type::Vector(_, lane) => {
                (format!("@reduce(.{}, {value})", self.pick(&["Add", "Mul", "Min", "Max", "And", "Or", "Xor"])), *lane)
            }
            Type::Container(Container::Packed, ..) => {
                let backing = Integer { signed: false, bits: ty.packed_bits() };
                (format!("@as({backing}, @bitCast({value}))"), backing)
            }
            Type::Slice(_) => (format!("@as(u32, @intCast({value}.len))"), WORD),
            _ => (format!("digest({value})"), WORD),
        };
        convert(&text, from, integer)
    }
}
