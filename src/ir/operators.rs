//! The operators of the IR. Each means what it means in Zig.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOperator {
    /// Wraps for integers.
    Negate,
    /// Of a bool, or of every bit of an integer.
    Not,
    /// Of a signed integer, yields the unsigned type of the same width.
    Abs,
    /// The three counts yield any unsigned type that is wide enough.
    LeadingZeros,
    TrailingZeros,
    PopCount,
    ByteSwap,
    BitReverse,
    Sqrt,
    Sin,
    Cos,
    Tan,
    Exp,
    Exp2,
    Log,
    Log2,
    Log10,
    Floor,
    Ceil,
    Trunc,
    /// Halves round away from zero.
    Round,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOperator {
    /// For integers, the program promises that `Add`, `Subtract` and `Multiply` do not overflow.
    Add,
    Subtract,
    Multiply,
    AddWrap,
    SubtractWrap,
    MultiplyWrap,
    AddSaturate,
    SubtractSaturate,
    MultiplySaturate,
    /// The three overflow tests yield a bool.
    AddOverflows,
    SubtractOverflows,
    MultiplyOverflows,
    /// An integer quotient rounds towards zero.
    Divide,
    /// Integers only.
    DivideFloor,
    /// Has the sign of the dividend.
    Remainder,
    /// Has the sign of the divisor.
    Modulo,
    /// If one float is NaN, the result is the other.
    Minimum,
    Maximum,
    /// The three bitwise operators also take bools.
    And,
    Or,
    Xor,
    /// Drops the bits shifted out. The amount is less than the width.
    ShiftLeft,
    /// The amount may be any size.
    ShiftLeftSaturate,
    /// Arithmetic for a signed operand. The amount is less than the width.
    ShiftRight,
}

/// With a NaN, only `NotEqual` holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

/// Each takes one operand, except `Load` and `CompareExchange`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomicOperator {
    Load,
    Store,
    Exchange,
    /// Takes the expected value, then the new one. Never fails spuriously.
    CompareExchange,
    Add,
    Subtract,
    And,
    Nand,
    Or,
    Xor,
    Maximum,
    Minimum,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum AtomicOrder {
    Relaxed,
    Acquire,
    Release,
    AcquireRelease,
    SequentiallyConsistent,
}
