// The oracle's platform. It takes each step for one invocation after another, and prints each program's memory.

const std = @import("std");

// Stack traces and the standard start-up code would take longer to compile than the programs.
pub const panic = std.debug.no_panic;

const buffer_space = .generic;
const group_space = .generic;

/// On a CPU, Zig keeps vectors out of extern structs.
fn Lanes(comptime length: usize, comptime T: type) type {
    return [length]T;
}

var memory: [initial.len]u32 align(16) = undefined;

fn buffer(comptime T: type, comptime _: u32, comptime number: u32) *align(16) T {
    return @ptrCast(@alignCast(&memory[invocations + number * buffer_words]));
}

pub export fn _start() callconv(.withStackAlign(.c, 1)) noreturn {
    inline for (programs) |Program| {
        memory = initial;
        runGroups(struct {
            fn take(number: u32, id: u32, x: u32) void {
                if (number == 0) return firstStep(Program, 0, id, x);
                inline for (1..steps) |known| if (number == known) step(Program, known, id, x);
            }
        }.take);
        _ = std.os.linux.write(1, @ptrCast(&memory), @sizeOf(@TypeOf(memory)));
    }
    std.os.linux.exit(0);
}

/// A workgroup ends before the next starts, so one copy of the workgroup variables serves all.
fn runGroups(take: *const fn (number: u32, id: u32, x: u32) void) void {
    for (0..groups) |group| for (0..steps) |number| for (group * lanes..(group + 1) * lanes) |id| {
        trace = if (number == 0) 0 else memory[id];
        take(@intCast(number), @intCast(id), initial[id]);
        memory[id] = trace;
    };
}

/// Restores the program's private variables afterwards, as each invocation on a device starts with its own.
fn firstStep(comptime Program: type, comptime declaration: usize, id: u32, x: u32) void {
    const name = @typeInfo(Program).@"struct".decl_names[declaration];
    if (@typeInfo(@TypeOf(@field(Program, name))) == .@"fn") return step(Program, 0, id, x);
    const saved = @field(Program, name);
    defer @field(Program, name) = saved;
    firstStep(Program, declaration + 1, id, x);
}
