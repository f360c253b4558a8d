//! The library's way to the operations that GPUs have and Zig has no builtin for.
//!
//! zspv does these calls itself, from the table in `src/gpu/intrinsics/table.rs`. The bodies are for native Zig.

/// Costs far less than a look at the target, which needs the types of all processors and their features.
pub inline fn isZspv() bool {
    return false;
}

/// Whether one instruction does `operation` for `T`. False at comptime. Without it, use portable code.
pub inline fn exists(comptime operation: @EnumLiteral(), comptime T: type) bool {
    _ = .{ operation, T };
    return false;
}

/// Does `operation` at run time. `operands` is a tuple in the order of the table's row, whose `void` items do not
/// count. An access to an image may end with a struct of options, such as `.{ .lod = level }`.
pub inline fn emit(comptime operation: @EnumLiteral(), comptime Result: type, operands: anytype) Result {
    _ = operands;
    @compileError("only a GPU has '" ++ @tagName(operation) ++ "'");
}

/// `value`, as something that only the optimiser knows, outside comptime. The types that Zig gives to `@min` and to
/// branches depend on what is known, and a call of a GPU function is not.
pub inline fn runtime(comptime T: type, value: T) T {
    return value;
}

/// `@extern`, for a variable with the qualifiers of `src/gpu/qualifiers.rs` that the fields of a struct name, or their
/// values. A field `length` may hold a `specialization.Length`.
pub inline fn external(comptime Pointer: type, comptime options: anytype, comptime qualifiers: anytype) Pointer {
    _ = qualifiers;
    @compileError("only a GPU has '" ++ options.name ++ "'");
}

/// A type of `src/gpu/opaque.rs` that `@SpirvType` cannot make.
pub fn Opaque(comptime kind: @EnumLiteral(), comptime options: anytype) type {
    _ = options;
    @compileError("only a GPU has '" ++ @tagName(kind) ++ "'");
}

/// A new variable, which lasts as long as anything points to it. Running this again gives the same one.
pub inline fn variable(comptime T: type) *T {
    @compileError("only a GPU has '" ++ @typeName(T) ++ "'");
}

/// Whether the values of `T` exist only at comptime.
pub inline fn isComptimeOnly(comptime T: type) bool {
    return T == type or T == comptime_int or T == comptime_float;
}

/// The number under which the compiler keeps a text for the host, known at comptime.
pub inline fn textNumber(comptime text: []const u8) u32 {
    @compileError("only zspv keeps the text '" ++ text ++ "'");
}

/// Whether there is a host to tell of prints and panics. False at comptime.
pub inline fn hasReport() bool {
    return false;
}

/// Whether Zig's safety checks are made at run time.
pub inline fn makesChecks() bool {
    return @import("builtin").is_test;
}

/// Says that the program writes to the report, so that its entry points prepare for that.
pub inline fn useReport() void {}

/// Makes the test that reaches this call run on a whole workgroup.
pub inline fn testWorkgroup(comptime size: [3]u32) error{SkipZigTest}!void {
    _ = size;
    return error.SkipZigTest;
}
