//! Laid over Zig's `testing.zig`. The expectations are the embedded ones, which leave formatting to the host.

const std = @import("std");
const embedded = @import("../testing.zig");
const is_test = @import("builtin").is_test;

pub const expectApproxEqAbs = embedded.expectApproxEqAbs;
pub const expectApproxEqRel = embedded.expectApproxEqRel;
pub const expectEqual = embedded.expectEqual;
pub const expectEqualDeep = embedded.expectEqualDeep;
pub const expectEqualSentinel = embedded.expectEqualSentinel;
pub const expectEqualSlices = embedded.expectEqualSlices;
pub const expectEqualStrings = embedded.expectEqualStrings;
pub const expectError = embedded.expectError;
pub const expectStringEndsWith = embedded.expectStringEndsWith;
pub const expectStringStartsWith = embedded.expectStringStartsWith;

pub const allocator = if (is_test) @import("allocator.zig").counted else @compileError("only tests have this allocator");

/// A device has no files, clock, network or threads, and this is Zig's description of such a system.
pub const io = if (is_test) std.Io.failing else @compileError("only tests have this 'Io'");

/// As in a run of `zig test` without `--fuzz`: each input of the corpus, then an empty one.
pub inline fn fuzz(
    context: anytype,
    comptime testOne: fn (@TypeOf(context), *std.testing.Smith) anyerror!void,
    options: std.testing.FuzzInputOptions,
) anyerror!void {
    for (0..options.corpus.len + 1) |index| {
        var smith: std.testing.Smith = .{ .in = if (index < options.corpus.len) options.corpus[index] else "" };
        try testOne(context, &smith);
    }
}
