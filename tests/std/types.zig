//! Questions about types, for each kind of type that has an answer.

const ours = @import("ours");
const std = @import("std");

const expectSameText = @import("expect.zig").expectSameText;
const sameAtComptime = @import("expect.zig").sameAtComptime;

const Record = extern struct {
    id: u8,
    identity: f32,

    pub const constant = 1;
    pub fn method(_: Record) void {}
    fn hidden() void {}
};
const Flags = packed struct(u3) { low: u1, id: u2 };
const Level = enum(i8) { high = 9, id = -1 };
const Tagged = union(enum) { none, id: u8 };
const Renumbered = union(Level) { high: u8, id };
const Overlaid = packed union(u8) { id: u8, signed: i8 };
const Bare = union { id: u8, other: f32 };
const Handle = opaque {
    pub fn method() void {}
};

fn sameForEach(comptime name: []const u8, comptime types: anytype, comptime more_arguments: anytype) !void {
    @setEvalBranchQuota(1_000_000);
    inline for (types) |T| try sameAtComptime("meta", name, .{T} ++ more_arguments);
}

test "sequences and pointers" {
    const terminated = .{ [2]u8, [2:7]u8, *const [2]u8, *[2:7]u16, []u8, [:7]const u8, [*]u8, [*:null]?*u8 };
    try sameForEach("sentinel", terminated, .{});
    try sameForEach("Child", terminated ++ .{ @Vector(2, f32), ?u8, *u8, [*c]u8 }, .{});
    try sameForEach("Elem", terminated ++ .{ @Vector(2, f32), *@Vector(2, f32), ?[*]u8, ?*[2]u8, [*c]u8 }, .{});
    try sameForEach("alignment", .{ u8, ?u32, *u64, *align(2) u64, ?*align(16) u8, ??*u8, []align(4) u8, Record }, .{});
}

test "fields" {
    const with_types = .{ Record, Flags, Tagged, Overlaid, Bare, struct { u8, bool }, struct {} };
    inline for (.{ "containerLayout", "fieldTypes" }) |name| try sameForEach(name, with_types, .{});
    try sameForEach("fieldNames", with_types ++ .{ Level, error{Only} }, .{});
    inline for (.{ "id", "identity", "i", "" }) |name| try sameForEach("fieldIndex", .{ Record, Flags, Level, Tagged, struct {} }, .{name});
}

test "declarations" {
    try sameForEach("declarations", .{ Record, Level, Tagged, Handle }, .{});
    inline for (.{ "hasFn", "hasMethod" }) |question| inline for (.{ "method", "constant", "hidden", "id" }) |name| {
        try sameForEach(question, .{ Record, *Record, *const Record, **Record, []Record, ?Record, *Handle, Level, u8, void }, .{name});
    };
}

test "tags and backing integers" {
    try sameForEach("Tag", .{ Level, Tagged, Renumbered }, .{});
    try sameForEach("BackingInt", .{ Level, Tagged, Renumbered, Flags, Overlaid }, .{});
}

fn expectSameEnum(comptime Expected: type, comptime Actual: type) !void {
    const expected, const actual = .{ @typeInfo(Expected).@"enum", @typeInfo(Actual).@"enum" };
    try std.testing.expect(expected.tag_type == actual.tag_type);
    try expectSameText(expected.field_names, actual.field_names);
    inline for (expected.field_values, actual.field_values) |left, right| try std.testing.expect(left == right);
}

test "types made from types" {
    inline for (.{ Record, Level, Renumbered, Bare, struct { only: u8 }, struct {}, error{Only} }) |T| {
        try expectSameEnum(std.meta.FieldEnum(T), ours.meta.FieldEnum(T));
    }
    try sameForEach("FieldEnum", .{Tagged}, .{});
    inline for (.{ Record, Handle, Level }) |T| try expectSameEnum(std.meta.DeclEnum(T), ours.meta.DeclEnum(T));
    try sameForEach("ArgsTuple", .{ fn () void, fn (u8, Record, []const u8) u8 }, .{});
    try sameForEach("Float", .{ 16, 32, 64, 80, 128 }, .{});
}
