//! Runs beside what `zspv reflect --zig` wrote. The numbers are worked out from GLSL's and Vulkan's specifications.

const std = @import("std");
const layouts = @import("layouts.zig");
const names = @import("names.zig");
const stripped = @import("stripped.zig");
const expect = std.testing.expect;
const expectEqual = std.testing.expectEqual;

test "the words are the module's" {
    try std.testing.expectEqualSlices(u8, @embedFile("layouts.spv"), std.mem.asBytes(&layouts.words));
}

test "std140" {
    const Scene = layouts.buffers.Scene;
    try expectEqual([3][3:0]f32, @FieldType(Scene, "turn"));
    try expectEqual([4]layouts.Padded([2]f32, 16), @FieldType(Scene, "rows"));
    try expectEqual([2]layouts.Padded(f32, 16), @FieldType(Scene, "taps"));
    try expectEqual([2]layouts.types.Light, @FieldType(Scene, "lights"));
    try expectEqual(32, @sizeOf(layouts.types.Light));
    try expectEqual(12, @offsetOf(layouts.types.Light, "power"));
    try expectEqual(208, @offsetOf(Scene, "is_lit"));
    try expectEqual(u32, @FieldType(Scene, "is_lit"));
}

test "the scalar layout, a runtime array and device addresses" {
    const Packed = layouts.buffers.packed_points;
    try expectEqual([3]f32, layouts.Item(Packed));
    try expectEqual(@offsetOf(Packed, "points"), @sizeOf(Packed));
    try expectEqual(@sizeOf(layouts.types.Tight), @offsetOf(Packed, "after"));
    try expectEqual(16, @offsetOf(layouts.push_constants.push, "head"));
    try expectEqual(u64, @FieldType(layouts.types.Node, "next"));
}

test "resources, constants and requirements" {
    const scene: layouts.Resource = .{ .set = 1, .binding = 2, .descriptor_type = .uniform_buffer, .count = 1, .read_only = true };
    try expectEqual(scene, layouts.resources.Scene);
    try expectEqual(3, layouts.resources.heights.count);
    try expectEqual(.combined_image_sampler, layouts.resources.heights.descriptor_type);
    const constants = layouts.specialization_constants;
    try expect(constants.gain.id == 4 and constants.gain.default == @as(f32, 1e30));
    try expect(constants.is_on.default and constants.shift.default == -3);
    try std.testing.expectEqualDeep(&[_][:0]const u8{ "bufferDeviceAddress", "scalarBlockLayout", "shaderFloat64" }, layouts.device_features[0..3]);
}

test "vertex attributes" {
    const entry = layouts.entry_points.main;
    try expect(entry.stage == .vertex and entry.workgroup_size == null and entry.resources.len == 3);
    try std.testing.expectEqualDeep(&[_]layouts.Attribute{
        .{ .name = "corner", .location = 0, .format = 106, .size = 12 },
        .{ .name = "twist", .location = 1, .format = 103, .size = 8 },
        .{ .name = "twist", .location = 2, .format = 103, .size = 8 },
        .{ .name = "wide", .location = 3, .format = 121, .size = 32 },
        .{ .name = "wide", .location = 5, .format = 121, .size = 32 },
        .{ .name = "cell", .location = 7, .format = 102, .size = 8 },
    }, entry.attributes);
}

test "names stay text" {
    const name = "\"); @compileError(\"\n// é\\";
    try std.testing.expectEqualStrings(name, @field(names.entry_points, name).name);
    try expectEqual([3]u32{ 1, 1, 1 }, names.entry_points.@"fn".workgroup_size);
    try expect(names.resources.words.binding == 0 and names.resources.words_2.binding == 1);
    const Outer = names.buffers.words;
    try expectEqual(names.types.types_2, Outer);
    try expect(@offsetOf(Outer, "padding") == 32 and @offsetOf(Outer, "padding_2") == 4 and @offsetOf(Outer, "member_2") == 8);
    try expectEqual(names.types.u32, @FieldType(Outer, "}; //"));
    try expectEqual(f32, @FieldType(names.types.u32, "_"));
    try expect(@typeInfo(names.buffers.@"0") == .@"opaque");
    try expect(std.math.isPositiveInf(names.specialization_constants.@"error".default));
    try expect(std.math.isNegativeZero(names.specialization_constants.constant_2.default));
}

test "a module without names goes by numbers" {
    try expectEqual(208, @offsetOf(stripped.buffers.binding_1_2, "member_4"));
    try expectEqual(-3, stripped.specialization_constants.constant_6.default);
}

test "every example's declarations compile, with their assertions" {
    inline for (@import("examples.zig").all) |module| {
        std.testing.refAllDecls(module);
        inline for (@typeInfo(module.types).@"struct".decl_names) |name| _ = @sizeOf(@field(module.types, name));
    }
}
