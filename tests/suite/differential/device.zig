// What the platforms of both APIs have.

const spirv = @import("std").spirv;

const group_space = .shared;

fn Lanes(comptime length: usize, comptime T: type) type {
    return @Vector(length, T);
}

/// Replaces the input in `word` by the result. All programs share the barriers, so that none is in a branch.
inline fn runInvocation(word: anytype) void {
    const x = word.*;
    const id: u32 = @intCast(spirv.global_invocation_id[0]);
    inline for (0..steps) |number| {
        if (number > 0) spirv.controlBarrier(.workgroup, .workgroup, published);
        inline for (programs, 0..) |Program, position| {
            if (id / invocations == position) step(Program, number, id % invocations, x);
        }
    }
    word.* = trace;
}
