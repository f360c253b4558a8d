//! The operators of the IR, with their names in its text. Each means what it means in Zig.

use crate::named::named_enum;

named_enum! {
    pub enum UnaryOperator {
        /// Wraps for integers.
        Negate "negate",
        /// Of a bool, or of every bit of an integer.
        Not "not",
        /// Of a signed integer, yields the unsigned type of the same width.
        Abs "abs",
        /// The three counts yield any unsigned type that is wide enough.
        LeadingZeros "leading_zeros",
        TrailingZeros "trailing_zeros",
        PopCount "pop_count",
        ByteSwap "byte_swap",
        BitReverse "bit_reverse",
        Sqrt "sqrt",
        Sin "sin",
        Cos "cos",
        Tan "tan",
        Exp "exp",
        Exp2 "exp2",
        Log "log",
        Log2 "log2",
        Log10 "log10",
        Floor "floor",
        Ceil "ceil",
        Trunc "trunc",
        /// Halves round away from zero.
        Round "round",
    }
}

named_enum! {
    pub enum BinaryOperator {
        /// For integers, the program promises that `Add`, `Subtract` and `Multiply` do not overflow.
        Add "add",
        Subtract "subtract",
        Multiply "multiply",
        AddWrap "add_wrap",
        SubtractWrap "subtract_wrap",
        MultiplyWrap "multiply_wrap",
        AddSaturate "add_saturate",
        SubtractSaturate "subtract_saturate",
        MultiplySaturate "multiply_saturate",
        /// The three overflow tests yield a bool.
        AddOverflows "add_overflows",
        SubtractOverflows "subtract_overflows",
        MultiplyOverflows "multiply_overflows",
        /// An integer quotient rounds towards zero.
        Divide "divide",
        /// Integers only.
        DivideFloor "divide_floor",
        /// Has the sign of the dividend, and is exact for floats.
        Remainder "remainder",
        /// For integers, has the sign of the divisor. For floats, the `Remainder` if the dividend is not negative, and
        /// otherwise the remainder of that plus the divisor.
        Modulo "modulo",
        /// If one float is NaN, the result is the other.
        Minimum "minimum",
        Maximum "maximum",
        /// The three bitwise operators also take bools.
        And "and",
        Or "or",
        Xor "xor",
        /// Drops the bits shifted out. The amount is less than the width.
        ShiftLeft "shift_left",
        /// The amount may be any size.
        ShiftLeftSaturate "shift_left_saturate",
        /// Arithmetic for a signed operand. The amount is less than the width.
        ShiftRight "shift_right",
    }
}

named_enum! {
    /// With a NaN, only `NotEqual` holds.
    pub enum Comparison {
        Equal "equal",
        NotEqual "not_equal",
        Less "less",
        LessEqual "less_equal",
        Greater "greater",
        GreaterEqual "greater_equal",
    }
}

named_enum! {
    /// Each takes one operand, except `Load` and `CompareExchange`.
    pub enum AtomicOperator {
        Load "load",
        Store "store",
        Exchange "exchange",
        /// Takes the expected value, then the new one. Never fails spuriously.
        CompareExchange "compare_exchange",
        Add "add",
        Subtract "subtract",
        And "and",
        Nand "nand",
        Or "or",
        Xor "xor",
        Maximum "maximum",
        Minimum "minimum",
    }
}

named_enum! {
    pub enum AtomicOrder {
        Relaxed "relaxed",
        Acquire "acquire",
        Release "release",
        AcquireRelease "acquire_release",
        SequentiallyConsistent "sequentially_consistent",
    }
}
