//! Writes the result of each program for each input to standard output.

const std = @import("std");
const batch = @import("batch.zig");

// Stack traces and the standard start-up code would take longer to compile than the programs.
pub const panic = std.debug.no_panic;

pub export fn _start() callconv(.withStackAlign(.c, 1)) noreturn {
    inline for (batch.programs) |Program| {
        var results: [batch.inputs.len]u32 = undefined;
        for (&results, batch.inputs) |*result, x| result.* = evaluate(Program, 0, x);
        _ = std.os.linux.write(1, @ptrCast(&results), @sizeOf(@TypeOf(results)));
    }
    std.os.linux.exit(0);
}

/// Restores the program's variables afterwards, as each invocation on a device starts with its own.
fn evaluate(comptime Program: type, comptime position: usize, x: u32) u32 {
    const name = @typeInfo(Program).@"struct".decl_names[position];
    if (@typeInfo(@TypeOf(@field(Program, name))) == .@"fn") return Program.eval(x);
    const initial = @field(Program, name);
    defer @field(Program, name) = initial;
    return evaluate(Program, position + 1, x);
}
