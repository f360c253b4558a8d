//! Writes the result for each input of the program whose position is the argument.

const std = @import("std");
const batch = @import("batch.zig");

const linux = std.os.linux;

// Stack traces would take longer to compile than the programs.
pub const panic = std.debug.no_panic;

pub fn main(init: std.process.Init.Minimal) u8 {
    const wanted = std.fmt.parseInt(usize, std.mem.span(init.args.vector[1]), 10) catch return 2;
    inline for (batch.programs, 0..) |Program, position| if (position == wanted) {
        for (batch.inputs) |x| if (!evaluateInChild(Program.eval, x)) return 1;
    };
    return 0;
}

/// A process of its own has fresh global variables, as an invocation on a device does. False if it fails.
fn evaluateInChild(eval: *const fn (u32) u32, x: u32) bool {
    const child = linux.fork();
    if (child == 0) {
        const result = eval(x);
        _ = linux.write(1, @ptrCast(&result), @sizeOf(u32));
        linux.exit(0);
    }
    var status: i32 = -1;
    _ = linux.waitpid(@intCast(child), &status, 0);
    return status == 0;
}
