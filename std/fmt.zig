//! Text from values at comptime, and integers from text.

pub const Case = @import("fmt/parse.zig").Case;
pub const ParseIntError = @import("fmt/parse.zig").ParseIntError;
pub const parseInt = @import("fmt/parse.zig").parseInt;
pub const parseUnsigned = @import("fmt/parse.zig").parseUnsigned;
pub const charToDigit = @import("fmt/parse.zig").charToDigit;
pub const digitToChar = @import("fmt/parse.zig").digitToChar;

pub const comptimePrint = @import("fmt/print.zig").comptimePrint;
pub const count = @import("fmt/print.zig").count;
