//! What a program prints. The host does the formatting, so that the device needs little code for it.
//!
//! The output is a run of words, each with a `Kind` in its top byte and a number below that.

const intrinsic = @import("../intrinsic.zig");

const is_test = @import("builtin").is_test;
const sink = if (is_test) @import("tests.zig") else @import("buffer.zig");

/// What a record is.
pub const Role = enum(u32) { print, panic, inputs };

const Kind = enum(u8) {
    byte,
    /// The number of a text that the compiler has kept.
    known,
    /// The width in bits of a value whose words follow, least significant first.
    unsigned,
    signed,
    float,
    /// The number of a text such as `x:>8` or `%.2f`, which says how to show all up to the next of this kind.
    style,
};

/// How much of a value is shown. A type may hold slices of itself.
const max_depth = 3;
const max_items = 1024;

/// Each `{...}` of the format shows an argument: the one that it names, or else the next.
pub fn print(comptime role: Role, comptime format: []const u8, args: anytype) void {
    intrinsic.useReport();
    if (is_test) return putFormatted(format, args);
    while (true) {
        putFormatted(format, args);
        if (!sink.endPass(role)) return;
    }
}

/// A panic's message that is known only at run time.
pub fn printPanic(text: []const u8) void {
    print(.panic, "{s}", .{text});
}

/// `pieces` are text and C's specifiers by turns, and start with text.
pub fn printPieces(comptime pieces: []const []const u8, args: anytype) void {
    intrinsic.useReport();
    while (true) {
        inline for (pieces, 0..) |piece, at| if (at % 2 == 0) putKnown(piece) else putLanes(piece, args[at / 2]);
        if (is_test or !sink.endPass(.print)) return;
    }
}

inline fn header(comptime kind: Kind, comptime number: u32) u32 {
    return @as(u32, @backingInt(kind)) << 24 | number;
}

inline fn known(comptime text: []const u8) u32 {
    return header(.known, intrinsic.textNumber(text));
}

inline fn putKnown(comptime text: []const u8) void {
    if (text.len > 0) sink.put(known(text));
}

inline fn putStyle(comptime style: []const u8) void {
    sink.put(header(.style, intrinsic.textNumber(style)));
}

fn putLanes(comptime specifier: []const u8, value: anytype) void {
    const info = @typeInfo(@TypeOf(value));
    putStyle(specifier);
    if (info != .vector) putValue(value, .{}) else inline for (0..info.vector.len) |lane| {
        if (lane > 0) putKnown(", ");
        putValue(value[lane], .{});
    }
    putStyle("");
}

fn putFormatted(comptime format: []const u8, args: anytype) void {
    const names = @typeInfo(@TypeOf(args)).@"struct".field_names;
    comptime var start = 0;
    comptime var at = 0;
    comptime var next = 0;
    inline while (at + 1 < format.len) : (at += 1) {
        if (format[at] != '{' and format[at] != '}') continue;
        if (format[at + 1] == format[at]) {
            putKnown(format[start .. at + 1]);
            at += 1;
            start = at + 1;
            continue;
        }
        const end = comptime find(format, at, '}');
        const placeholder: Placeholder = comptime .parse(format[at + 1 .. @max(end, at + 1)]);
        if (format[at] == '}' or end == format.len or (placeholder.name == null and next == names.len)) continue;
        putKnown(format[start..at]);
        if (comptime placeholder.hasStyle()) putStyle(placeholder.style);
        putValue(@field(args, placeholder.name orelse names[next]), comptime .{ .is_text = placeholder.isText() });
        if (comptime placeholder.hasStyle()) putStyle("");
        if (placeholder.name == null) next += 1;
        at = end;
        start = end + 1;
    }
    putKnown(format[start..]);
}

/// What stands between braces, as in `[name]d` or `1:>4`.
const Placeholder = struct {
    name: ?[]const u8,
    style: []const u8,

    fn parse(text: []const u8) Placeholder {
        if (text.len > 0 and text[0] == '[') {
            const end = find(text, 0, ']');
            return .{ .name = text[1..end], .style = text[@min(end + 1, text.len)..] };
        }
        var digits: usize = 0;
        while (digits < text.len and text[digits] -% '0' < 10) digits += 1;
        return .{ .name = if (digits == 0) null else text[0..digits], .style = text[digits..] };
    }

    fn letter(self: Placeholder) u8 {
        return for (self.style) |byte| {
            if (byte != '?' and byte != '!') break byte;
        } else ':';
    }

    fn hasStyle(self: Placeholder) bool {
        if (find(self.style, 0, ':') < self.style.len) return true;
        return find(":ads", 0, self.letter()) == 4;
    }

    /// Whether bytes are shown as a string.
    fn isText(self: Placeholder) bool {
        return find("sxX:", 0, self.letter()) < 4;
    }
};

/// The position of `byte` from `start` on, or else the length.
fn find(text: []const u8, start: usize, byte: u8) usize {
    return for (text[start..], start..) |found, at| {
        if (found == byte) break at;
    } else text.len;
}

const Manner = struct { is_text: bool = false, depth: u8 = 0 };

fn putBits(comptime kind: Kind, bits: anytype) void {
    const count = (@bitSizeOf(@TypeOf(bits)) + 31) / 32;
    const signedness = @typeInfo(@TypeOf(bits)).int.signedness;
    const words: [count]u32 = @bitCast(@as(@Int(signedness, 32 * count), bits));
    sink.put(header(kind, @bitSizeOf(@TypeOf(bits))));
    inline for (words) |word| sink.put(word);
}

fn putValue(value: anytype, comptime manner: Manner) void {
    const T = @TypeOf(value);
    switch (@typeInfo(T)) {
        .bool => sink.put(if (value) known("true") else known("false")),
        .int => |int| if (int.bits == 0) putKnown("0") else putBits(if (int.signedness == .signed) .signed else .unsigned, value),
        .comptime_int => putValue(@as(@import("../math.zig").IntFittingRange(@min(value, 0), @max(value, 1)), value), manner),
        .float => |float| putBits(.float, @as(@Int(.unsigned, float.bits), @bitCast(value))),
        .comptime_float => putWords(.float, 64, @bitCast(@as(f64, value))),
        .type => putKnown(@typeName(value)),
        .enum_literal => putKnown("." ++ @tagName(value)),
        .@"enum" => putEnum(value),
        .error_set => putFormatted("error.{s}", .{@errorName(value)}),
        .null => putKnown("null"),
        .optional => if (value) |payload| putValue(payload, manner) else putKnown("null"),
        .error_union => if (value) |payload| putValue(payload, manner) else |err| putValue(err, manner),
        .vector => |vector| putItems(&@as([vector.len]vector.child, value), manner),
        .array => if (intrinsic.isComptimeOnly(T)) putItems(value, manner) else putPointer(&value, manner),
        .pointer => putPointer(value, manner),
        .@"struct" => putStruct(value, manner),
        .@"union" => |info| if (info.tag_type == null) putKnown("(a union)") else switch (value) {
            inline else => |payload, tag| {
                putKnown(".{ ." ++ @tagName(tag) ++ " = ");
                putValue(payload, manner);
                putKnown(" }");
            },
        },
        else => putKnown("(" ++ @typeName(T) ++ ")"),
    }
}

/// A literal is divided at comptime, so that it needs no wide type of the device.
fn putWords(comptime kind: Kind, comptime width: u32, comptime words: [width / 32]u32) void {
    sink.put(header(kind, width));
    inline for (words) |word| sink.put(word);
}

fn putEnum(value: anytype) void {
    const info = @typeInfo(@TypeOf(value)).@"enum";
    var word: u32 = 0;
    inline for (info.field_names) |name| {
        word = if (value == @field(@TypeOf(value), name)) known("." ++ name) else word;
    }
    if (info.mode == .nonexhaustive and word == 0) return putValue(@backingInt(value), .{});
    sink.put(word);
}

fn putPointer(value: anytype, comptime manner: Manner) void {
    const pointer = @typeInfo(@TypeOf(value)).pointer;
    const is_array = pointer.size == .one and @typeInfo(pointer.child) == .array;
    if (pointer.size != .slice and !is_array) return putKnown("(a pointer)");
    const Item = if (is_array) @typeInfo(pointer.child).array.child else pointer.child;
    if (Item == u8 and manner.is_text) {
        for (value, 0..) |byte, at| {
            if (at == max_items) return putKnown("...");
            sink.put(byte);
        }
    } else if (manner.depth == max_depth or intrinsic.isComptimeOnly(Item)) {
        putKnown("{ ... }");
    } else {
        putItems(value, .{ .is_text = manner.is_text, .depth = manner.depth + @intFromBool(!is_array) });
    }
}

fn putStruct(value: anytype, comptime manner: Manner) void {
    const info = @typeInfo(@TypeOf(value)).@"struct";
    putKnown(".{");
    inline for (info.field_names, 0..) |name, at| {
        putKnown((if (at == 0) " " else ", ") ++ (if (info.is_tuple) "" else "." ++ name ++ " = "));
        putValue(@field(value, name), .{ .depth = manner.depth });
    }
    putKnown(" }");
}

fn putItems(items: anytype, comptime manner: Manner) void {
    putKnown("{");
    if (intrinsic.isComptimeOnly(@TypeOf(items))) {
        inline for (items, 0..) |item, at| putItem(item, at, manner);
    } else for (items, 0..) |item, at| {
        if (at == max_items) return putKnown(", ... }");
        putItem(item, at, manner);
    }
    putKnown(" }");
}

fn putItem(item: anytype, at: usize, comptime manner: Manner) void {
    sink.put(if (at == 0) known(" ") else known(", "));
    putValue(item, manner);
}
