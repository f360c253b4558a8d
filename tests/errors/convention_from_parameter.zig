const std = @import("std");

fn helper(comptime convention: std.lang.CallingConvention) callconv(convention) void {}

export fn main() callconv(.kernel) void {
    helper(.auto);
}
