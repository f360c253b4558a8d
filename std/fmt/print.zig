//! Formats values at comptime.

const digitToChar = @import("parse.zig").digitToChar;

/// The placeholders are Zig's: `{[argument][specifier]:[fill][alignment][width].[precision]}`.
pub inline fn comptimePrint(comptime fmt: []const u8, args: anytype) *const [count(fmt, args):0]u8 {
    comptime {
        const text = print(fmt, args);
        return text[0..text.len] ++ "";
    }
}

/// The length of the text. The arguments must be known at comptime.
pub fn count(comptime fmt: []const u8, comptime args: anytype) usize {
    return comptime print(fmt, args).len;
}

const Placeholder = struct {
    argument: ?[]const u8 = null,
    specifier: []const u8 = "",
    fill: u8 = ' ',
    alignment: u8 = '>',
    width: usize = 0,
    precision: ?usize = null,
};

fn print(comptime fmt: []const u8, comptime args: anytype) []const u8 {
    @setEvalBranchQuota(100_000 + 100 * fmt.len);
    const names = @typeInfo(@TypeOf(args)).@"struct".field_names;
    var text: []const u8 = "";
    var rest = fmt;
    var next = 0;
    var is_in_order = true;
    while (true) {
        text = text ++ takeUntil(&rest, "{}");
        if (rest.len == 0) break;
        if (rest.len > 1 and rest[1] == rest[0]) {
            text = text ++ rest[0..1];
            rest = rest[2..];
            continue;
        }
        const placeholder = parsePlaceholder(&rest);
        if (placeholder.argument == null and next == names.len) @compileError("the format has more placeholders than arguments");
        text = text ++ pad(value(@field(args, placeholder.argument orelse names[next]), placeholder), placeholder);
        if (placeholder.argument == null) next += 1 else is_in_order = false;
    }
    if (is_in_order and next != names.len) @compileError("the format has fewer placeholders than arguments");
    return text;
}

fn takeUntil(rest: *[]const u8, stops: []const u8) []const u8 {
    const length = @import("../mem/search.zig").findAny(u8, rest.*, stops) orelse rest.len;
    defer rest.* = rest.*[length..];
    return rest.*[0..length];
}

fn takeDigits(rest: *[]const u8) ?[]const u8 {
    const length = @import("../mem/search.zig").findNone(u8, rest.*, "0123456789") orelse rest.len;
    defer rest.* = rest.*[length..];
    return if (length == 0) null else rest.*[0..length];
}

fn takeNumber(rest: *[]const u8) ?usize {
    return @import("parse.zig").parseInt(usize, takeDigits(rest) orelse return null, 10) catch unreachable;
}

fn skip(rest: *[]const u8, c: u8) bool {
    if (rest.len == 0 or rest.*[0] != c) return false;
    rest.* = rest.*[1..];
    return true;
}

fn parsePlaceholder(rest: *[]const u8) Placeholder {
    if (!skip(rest, '{')) @compileError("a '}' in a format is written '}}'");
    var result: Placeholder = .{ .argument = if (skip(rest, '[')) takeUntil(rest, "]") else takeDigits(rest) };
    _ = skip(rest, ']');
    result.specifier = takeUntil(rest, ":}");
    if (skip(rest, ':')) {
        if (rest.len > 1 and (rest.*[0] == '0' or rest.*[1] == '<' or rest.*[1] == '^' or rest.*[1] == '>')) {
            result.fill = rest.*[0];
            rest.* = rest.*[1..];
        }
        for ("<^>") |alignment| {
            if (skip(rest, alignment)) result.alignment = alignment;
        }
        result.width = takeNumber(rest) orelse 0;
        if (skip(rest, '.')) result.precision = takeNumber(rest);
    }
    if (!skip(rest, '}')) @compileError("a placeholder in the format is not closed");
    return result;
}

fn pad(comptime text: []const u8, comptime placeholder: Placeholder) []const u8 {
    const fill: [placeholder.width -| text.len]u8 = @splat(placeholder.fill);
    const before = if (placeholder.alignment == '<') 0 else if (placeholder.alignment == '^') fill.len / 2 else fill.len;
    return fill[0..before] ++ text ++ fill[before..];
}

fn value(comptime x: anytype, comptime placeholder: Placeholder) []const u8 {
    const T = @TypeOf(x);
    const letter = if (placeholder.specifier.len == 1) placeholder.specifier[0] else 0;
    if (letter == 's') return x[0..];
    if (letter == 'c') return &.{x};
    switch (@typeInfo(T)) {
        .int, .comptime_int => {
            const has_plus = placeholder.width != 0 and T != comptime_int and @typeInfo(T).int.signedness == .signed and x >= 0;
            return (if (has_plus) "+" else "") ++ integer(x, letter);
        },
        .float, .comptime_float => return @import("float.zig").print(x, letter == 'e', placeholder.precision),
        .bool => return if (x) "true" else "false",
        .void => return "void",
        .null => return "null",
        .type => return @typeName(x),
        .@"enum", .enum_literal => return if (letter == 't') @tagName(x) else if (letter == 0) "." ++ @tagName(x) else integer(@backingInt(x), letter),
        .error_set => return (if (letter == 't') "" else "error.") ++ @errorName(x),
        .optional => return if (x) |payload| value(payload, inner(placeholder)) else "null",
        .error_union => return if (x) |payload| value(payload, inner(placeholder)) else |failure| value(failure, .{}),
        .@"union" => return if (letter == 't') @tagName(x) else ".{ ." ++ @tagName(x) ++ " = " ++ value(@field(x, @tagName(x)), .{}) ++ " }",
        .@"struct" => |info| {
            var text: []const u8 = ".{";
            for (info.field_names, 0..) |name, index| {
                text = text ++ (if (index == 0) " " else ", ") ++ (if (info.is_tuple) "" else "." ++ name ++ " = ") ++ value(@field(x, name), .{});
            }
            return text ++ " }";
        },
        .vector => |info| return value(@as([info.len]info.child, x), placeholder),
        .pointer => |info| return value(if (info.size == .slice) x[0..x.len].* else x.*, placeholder),
        .array => {
            var text: []const u8 = "{ ";
            for (x, 0..) |item, index| text = text ++ (if (index == 0) "" else ", ") ++ value(item, placeholder);
            return text ++ " }";
        },
        else => @compileError("a value of type '" ++ @typeName(T) ++ "' cannot be formatted"),
    }
}

/// The placeholder for the payload of `{?...}` or `{!...}`.
fn inner(comptime placeholder: Placeholder) Placeholder {
    var result = placeholder;
    _ = skip(&result.specifier, '?') or skip(&result.specifier, '!');
    return result;
}

pub fn integer(comptime x: comptime_int, comptime letter: u8) []const u8 {
    const base = switch (letter) {
        'b' => 2,
        'o' => 8,
        'x', 'X' => 16,
        else => 10,
    };
    var text: []const u8 = "";
    var rest = @abs(x);
    while (rest != 0 or text.len == 0) : (rest /= base) text = [1]u8{digitToChar(rest % base, if (letter == 'X') .upper else .lower)} ++ text;
    return (if (x < 0) "-" else "") ++ text;
}
