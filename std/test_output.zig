//! What a test prints. The host does the formatting, so that the device needs little code for it.
//!
//! The output is a run of words, each with a `Kind` in its top byte and a number below that.

const intrinsic = @import("intrinsic.zig");
const runner = @import("test_runner.zig");

const Kind = enum(u8) {
    byte,
    /// The number of a text that the compiler has kept.
    known,
    /// The width in bits of a value whose words follow, least significant first.
    unsigned,
    signed,
    float,
};

/// How many slices deep a value is shown. A type may hold slices of itself.
const max_depth = 3;

inline fn header(comptime kind: Kind, comptime number: u32) u32 {
    return @as(u32, @backingInt(kind)) << 24 | number;
}

inline fn known(comptime text: []const u8) u32 {
    return header(.known, intrinsic.textNumber(text));
}

inline fn print(comptime text: []const u8) void {
    if (text.len > 0) runner.put(known(text));
}

/// Each `{...}` of the format shows an argument: the one that it names, or else the next. Its options are ignored.
pub fn printFormatted(comptime format: []const u8, args: anytype) void {
    const names = @typeInfo(@TypeOf(args)).@"struct".field_names;
    comptime var start = 0;
    comptime var at = 0;
    comptime var next = 0;
    inline while (at + 1 < format.len) : (at += 1) {
        if (format[at] != '{' and format[at] != '}') continue;
        if (format[at + 1] == format[at]) {
            print(format[start .. at + 1]);
            at += 1;
            start = at + 1;
            continue;
        }
        const end = comptime find(format, at, '}');
        const named = comptime argumentName(format[at + 1 .. @max(end, at + 1)]);
        if (format[at] == '}' or end == format.len or (named == null and next == names.len)) continue;
        print(format[start..at]);
        printValue(@field(args, named orelse names[next]), 0);
        if (named == null) next += 1;
        at = end;
        start = end + 1;
    }
    print(format[start..]);
}

/// The position of `byte` from `start` on, or else the length.
fn find(text: []const u8, start: usize, byte: u8) usize {
    return for (text[start..], start..) |found, at| {
        if (found == byte) break at;
    } else text.len;
}

/// The field that a placeholder such as `[name]d` or `1:4` names.
fn argumentName(placeholder: []const u8) ?[]const u8 {
    if (placeholder.len > 0 and placeholder[0] == '[') return placeholder[1..find(placeholder, 0, ']')];
    var digits: usize = 0;
    while (digits < placeholder.len and placeholder[digits] -% '0' < 10) digits += 1;
    return if (digits == 0) null else placeholder[0..digits];
}

fn printBits(comptime kind: Kind, bits: anytype) void {
    const count = (@bitSizeOf(@TypeOf(bits)) + 31) / 32;
    const signedness = @typeInfo(@TypeOf(bits)).int.signedness;
    const words: [count + 1]u32 = @bitCast(@as(@Int(signedness, 32 * (count + 1)), bits));
    runner.put(header(kind, @bitSizeOf(@TypeOf(bits))));
    inline for (words[0..count]) |word| runner.put(word);
}

fn printValue(value: anytype, comptime depth: u8) void {
    const T = @TypeOf(value);
    switch (@typeInfo(T)) {
        .bool => runner.put(if (value) known("true") else known("false")),
        .int => |int| printBits(if (int.signedness == .signed) .signed else .unsigned, value),
        .comptime_int => print(@import("fmt.zig").comptimePrint("{d}", .{value})),
        .float => |float| printBits(.float, @as(@Int(.unsigned, float.bits), @bitCast(value))),
        .comptime_float => printValue(@as(f64, value), depth),
        .type => print(@typeName(value)),
        .enum_literal => print("." ++ @tagName(value)),
        .@"enum" => printEnum(value),
        .error_set => printFormatted("error.{s}", .{@errorName(value)}),
        .null => print("null"),
        .optional => if (value) |payload| printValue(payload, depth) else print("null"),
        .error_union => if (value) |payload| printValue(payload, depth) else |err| printValue(err, depth),
        .vector => |vector| printValue(@as([vector.len]vector.child, value), depth),
        .array => printItems(if (intrinsic.isComptimeOnly(T)) value else &value, depth),
        .pointer => printPointer(value, depth),
        .@"struct" => printStruct(value, depth),
        .@"union" => |info| if (info.tag_type == null) print("(a union)") else switch (value) {
            inline else => |payload, tag| {
                print(".{ ." ++ @tagName(tag) ++ " = ");
                printValue(payload, depth);
                print(" }");
            },
        },
        else => print("(" ++ @typeName(T) ++ ")"),
    }
}

fn printEnum(value: anytype) void {
    const info = @typeInfo(@TypeOf(value)).@"enum";
    var word: u32 = 0;
    inline for (info.field_names) |name| {
        word = if (value == @field(@TypeOf(value), name)) known("." ++ name) else word;
    }
    if (info.mode == .nonexhaustive and word == 0) return printValue(@backingInt(value), 0);
    runner.put(word);
}

fn printPointer(value: anytype, comptime depth: u8) void {
    const pointer = @typeInfo(@TypeOf(value)).pointer;
    const is_array = pointer.size == .one and @typeInfo(pointer.child) == .array;
    if (pointer.size != .slice and !is_array) return print("(a pointer)");
    const Item = if (is_array) @typeInfo(pointer.child).array.child else pointer.child;
    if (Item == u8) {
        for (value) |byte| runner.put(byte);
    } else if (depth == max_depth or intrinsic.isComptimeOnly(Item)) {
        print("{ ... }");
    } else {
        printItems(value, depth + 1);
    }
}

fn printStruct(value: anytype, comptime depth: u8) void {
    const info = @typeInfo(@TypeOf(value)).@"struct";
    print(".{");
    inline for (info.field_names, 0..) |name, at| {
        print((if (at == 0) " " else ", ") ++ (if (info.is_tuple) "" else "." ++ name ++ " = "));
        printValue(@field(value, name), depth);
    }
    print(" }");
}

fn printItems(items: anytype, comptime depth: u8) void {
    print("{");
    if (intrinsic.isComptimeOnly(@TypeOf(items))) {
        inline for (items, 0..) |item, at| printItem(item, at, depth);
    } else {
        for (items, 0..) |item, at| printItem(item, at, depth);
    }
    print(" }");
}

fn printItem(item: anytype, at: usize, comptime depth: u8) void {
    runner.put(if (at == 0) known(" ") else known(", "));
    printValue(item, depth);
}
