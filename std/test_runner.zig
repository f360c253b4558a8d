//! The device's side of `zspv test`: it runs one test, and fills a report for the host.
//!
//! The report's text is a run of words. One below 256 is a byte. `Marker`s introduce numbers, which the host formats.

const is_opencl = @import("builtin").os.tag == .opencl;

const Report = extern struct {
    verdict: Verdict,
    /// Where the test failed, as the compiler numbered it.
    site: u32,
    error_code: u32,
    length: u32,
    text: [1020]u32,
};

const Verdict = enum(u32) { unfinished, passed, skipped, failed, panicked, overflowed };

/// Followed by a width in bits, then the words of the number, least significant first.
const Marker = enum(u32) { unsigned = 256, signed, float };

const bound_report = @extern(*addrspace(.storage_buffer) Report, .{
    .name = "report",
    .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } },
});
var passed_report: *addrspace(.global) Report = undefined;

inline fn report() if (is_opencl) *addrspace(.global) Report else *addrspace(.storage_buffer) Report {
    return if (is_opencl) passed_report else bound_report;
}

/// The entry point for one test.
pub fn kernel(comptime run: fn () anyerror!void) if (is_opencl) fn (*addrspace(.global) Report) void else fn () void {
    const entry = struct {
        fn bound() void {
            run() catch |err| {
                report().error_code = @intFromError(err);
                report().verdict = if (err == error.SkipZigTest) .skipped else .failed;
                return;
            };
            report().verdict = .passed;
        }

        fn passed(destination: *addrspace(.global) Report) void {
            passed_report = destination;
            bound();
        }
    };
    return if (is_opencl) entry.passed else entry.bound;
}

pub fn recordPanic(site: u32) void {
    report().site = site;
    report().verdict = .panicked;
}

pub fn recordOverflow() void {
    report().site = 0;
    report().verdict = .overflowed;
}

/// Keeps the first site of the user's that the latest error passed. Site 0 is in std.
pub fn recordError(site: u32, is_origin: bool) void {
    if (is_origin or report().site == 0) report().site = site;
}

noinline fn put(word: u32) void {
    const length = report().length;
    if (length >= report().text.len) return;
    report().text[length] = word;
    report().length = length +% 1;
}

pub fn print(text: []const u8) void {
    for (text) |byte| put(byte);
}

/// Each `{...}` of the format shows the next argument.
pub fn printFormatted(comptime format: []const u8, args: anytype) void {
    comptime var start = 0;
    comptime var next = 0;
    inline for (format, 0..) |byte, at| {
        if (byte == '{' and next < args.len) print(format[start..at]);
        if (byte == '}' and next < args.len) {
            printValue(args[next]);
            next += 1;
            start = at + 1;
        }
    }
    print(format[start..]);
}

fn printBits(marker: Marker, bits: anytype) void {
    const count = (@bitSizeOf(@TypeOf(bits)) + 31) / 32;
    const signedness = @typeInfo(@TypeOf(bits)).int.signedness;
    const words: [count + 1]u32 = @bitCast(@as(@Int(signedness, 32 * (count + 1)), bits));
    put(@backingInt(marker));
    put(@bitSizeOf(@TypeOf(bits)));
    inline for (words[0..count]) |word| put(word);
}

pub fn printValue(value: anytype) void {
    const T = @TypeOf(value);
    switch (@typeInfo(T)) {
        .bool => print(if (value) "true" else "false"),
        .int => |int| printBits(if (int.signedness == .signed) .signed else .unsigned, value),
        .comptime_int => print(@import("fmt.zig").comptimePrint("{d}", .{value})),
        .float => |float| printBits(.float, @as(@Int(.unsigned, float.bits), @bitCast(value))),
        .comptime_float => printValue(@as(f64, value)),
        .type => print(@typeName(value)),
        .enum_literal => print("." ++ @tagName(value)),
        .@"enum" => |info| {
            inline for (info.field_names) |name| if (value == @field(T, name)) return print("." ++ name);
            printValue(@backingInt(value));
        },
        .error_set => printFormatted("error.{s}", .{@errorName(value)}),
        .null => print("null"),
        .optional => if (value) |payload| printValue(payload) else print("null"),
        .error_union => if (value) |payload| printValue(payload) else |err| printValue(err),
        .vector => |vector| printValue(@as([vector.len]vector.child, value)),
        .array => printItems(&value),
        .pointer => |pointer| {
            const is_array = pointer.size == .one and @typeInfo(pointer.child) == .array;
            if (pointer.size != .slice and !is_array) return print("(a pointer)");
            if (@TypeOf(value[0..0].*) != [0]u8 and @TypeOf(value[0..0].*) != [0:0]u8) return printItems(value);
            for (value) |byte| put(byte);
        },
        .@"struct" => |info| {
            print(".{");
            inline for (info.field_names, 0..) |name, at| {
                print((if (at == 0) " " else ", ") ++ (if (info.is_tuple) "" else "." ++ name ++ " = "));
                printValue(@field(value, name));
            }
            print(" }");
        },
        .@"union" => |info| if (info.tag_type == null) print("(a union)") else switch (value) {
            inline else => |payload, tag| {
                print(".{ ." ++ @tagName(tag) ++ " = ");
                printValue(payload);
                print(" }");
            },
        },
        else => print("(" ++ @typeName(T) ++ ")"),
    }
}

fn printItems(items: anytype) void {
    print("{");
    for (items, 0..) |item, at| {
        print(if (at == 0) " " else ", ");
        printValue(item);
    }
    print(" }");
}
