//! Reads and writes every part of a variable, whatever its type and address space.
const Part = u32;
const Record = extern struct { first: f32, part: Part, last: u32 };
const options: @import("std").lang.ExternOptions = .{ .name = "record", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } };
const record = @extern(*addrspace(.storage_buffer) Record, options);
const fixed = @extern(*addrspace(.uniform) const Record, .{ .name = "fixed", .decoration = .{ .descriptor = .{ .set = 0, .binding = 1 } } });
var spare: Part addrspace(.shared) = undefined;

export fn main() callconv(.{ .spirv_kernel = .{ .x = 2, .y = 1, .z = 1 } }) void {
    spare = fixed.part;
    record.* = fixed.*;
    touch(&record.part, record.last);
    touch(&spare, fixed.last);
    var copy = spare;
    touch(&copy, record.last);
    record.part = copy;
}

fn touch(pointer: anytype, index: u32) void {
    switch (@typeInfo(@TypeOf(pointer.*))) {
        .int => pointer.* +%= @intCast(index),
        .float => pointer.* *= @floatFromInt(index),
        .bool => pointer.* = !pointer.*,
        .array => |array| if (array.len > 0) touch(&pointer[index], index),
        .vector => |vector| if (vector.len > 0) touch(&pointer[0], index),
        .optional => if (pointer.*) |*payload| touch(payload, index),
        .pointer => |info| if (info.size == .one) touch(pointer.*, index),
        .@"struct", .@"union" => if (@hasField(@TypeOf(pointer.*), "a")) touch(&pointer.a, index),
        else => {},
    }
}
