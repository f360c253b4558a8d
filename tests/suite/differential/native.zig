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
                stepWithOwn(Program, 0, number, id, x);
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

/// Takes a step with this invocation's values in the program's private variables, from number `declaration` on.
fn stepWithOwn(comptime Program: type, comptime declaration: usize, number: u32, id: u32, x: u32) void {
    const name = @typeInfo(Program).@"struct".decl_names[declaration];
    if (@typeInfo(@TypeOf(@field(Program, name))) == .@"fn") {
        inline for (0..steps) |known| if (number == known) step(Program, known, id, x);
        return;
    }
    const Kept = struct {
        var values: [invocations]@TypeOf(@field(Program, name)) = undefined;
    };
    const first = @field(Program, name);
    if (number > 0) @field(Program, name) = Kept.values[id];
    stepWithOwn(Program, declaration + 1, number, id, x);
    Kept.values[id] = @field(Program, name);
    @field(Program, name) = first;
}
