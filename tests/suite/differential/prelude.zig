const invocations = groups * lanes;

/// The first step fills the workgroup variables and runs the private code, and the last reads those variables.
const steps = phases + 2;

/// Calls those of a program's functions that belong to a step. A barrier follows.
inline fn step(comptime Program: type, comptime number: u32, id: u32, x: u32) void {
    fuel = nested_calls - 1;
    if (number == 0) Program.eval(x);
    if (number == 0 or number == steps - 1) inline for (.{ "0", "1" }) |variable| {
        const name = (if (number == 0) "fill" else "check") ++ variable;
        if (@hasDecl(Program, name)) @field(Program, name)(id % lanes);
    };
    const phase = "phase" ++ [_]u8{'0' + number};
    if (@hasDecl(Program, phase)) @field(Program, phase)(id, x);
}

/// The result of an invocation so far.
var trace: u32 = 0;

fn note(value: anytype) void {
    trace = (trace ^ trace >> 15) *% 0x2c1b3c6d +% digest(value);
}

/// How many more times recursive functions may go on in this step.
var fuel: u32 = 0;

/// Whether a recursive function must return at once.
fn isSpent(counter: u32) bool {
    if (counter == 0 or fuel == 0) return true;
    fuel -= 1;
    return false;
}

const Failure = error{ A, B, C };

/// Folds everything that a value holds or points to into a word.
fn digest(value: anytype) u32 {
    var sum: u32 = 1;
    switch (@typeInfo(@TypeOf(value))) {
        .bool => return @intFromBool(value),
        .int => |int| {
            const bits: @Int(.unsigned, int.bits) = @bitCast(value);
            inline for (0..(int.bits + 31) / 32) |limb| sum = sum *% 31 +% @as(u32, @truncate(bits >> 32 * limb));
        },
        .float => |float| {
            // Arithmetic may give any NaN.
            const Bits = @Int(.unsigned, float.bits);
            const bits: Bits = @bitCast(value);
            const infinity: Bits = if (float.bits == 32) 0xff << 23 else 0x7ff << 52;
            return if (bits << 1 > infinity << 1) 99 else digest(bits);
        },
        .@"enum" => return digest(@backingInt(value)),
        .vector => |vector| inline for (0..vector.len) |lane| {
            sum = sum *% 31 +% digest(value[lane]);
        },
        .array => for (value) |item| {
            sum = sum *% 31 +% digest(item);
        },
        .pointer => |pointer| {
            // Only a call can tell which function it is.
            if (@typeInfo(pointer.child) == .@"fn") return 5;
            if (pointer.size == .one) return digest(value.*);
            for (value) |item| sum = sum *% 31 +% digest(item);
        },
        .@"struct" => |record| {
            if (@hasField(@TypeOf(value), "vtable")) return value.vtable.digest(value.context);
            inline for (record.field_names) |name| sum = sum *% 31 +% digest(@field(value, name));
        },
        .@"union" => |variants| if (variants.layout == .@"extern") return digest(value.f0) else switch (value) {
            inline else => |payload, tag| return digest(payload) *% 5 +% @backingInt(tag),
        },
        .optional => return digest(value orelse return 77),
        .error_union => return digest(value catch |failure| return code(failure)),
        else => comptime unreachable,
    }
    return sum;
}

/// The entry of a vtable that digests a context.
fn digestOf(comptime Context: type) fn (*anyopaque) u32 {
    return struct {
        fn erased(context: *anyopaque) u32 {
            return digest(@as(*Context, @ptrCast(@alignCast(context))));
        }
    }.erased;
}

fn code(failure: Failure) u32 {
    return switch (failure) {
        error.A => 101,
        error.B => 202,
        error.C => 303,
    };
}

/// A number that anything of its type can be divided by.
fn divisor(value: anytype) @TypeOf(value) {
    return if (value == 0 or (value < 0 and ~value == 0)) 1 else value;
}

fn positive(value: anytype) @TypeOf(value) {
    return @max(1, if (value < 0) ~value else value);
}

/// Makes a zero of a float that is so small that a product of it could be subnormal.
fn tame(value: anytype) @TypeOf(value) {
    @setFloatMode(.strict);
    return if (value != 0 and @abs(value) < 0x1p-40) 0 else value;
}

/// A float that is positive and finite.
fn modulus(value: anytype) @TypeOf(value) {
    @setFloatMode(.strict);
    return if (value != 0 and @abs(value) < 0x1p120) @abs(value) else 3;
}

/// lavapipe leaves the fraction of an `f64` that is beyond 2^24, so such a number loses it here.
fn truncatable(value: anytype) @TypeOf(value) {
    @setFloatMode(.strict);
    return if (@TypeOf(value) == f64 and @abs(value) > 0x1p24) @floor(value) else value;
}

/// The conversion is illegal out of range, so it must not happen ahead of its test.
inline fn whole(comptime T: type, value: anytype, otherwise: T) T {
    @setFloatMode(.strict);
    const int = @typeInfo(T).int;
    const limit: @TypeOf(value) = 1 << int.bits - @intFromBool(int.signedness == .signed);
    return if (value > (if (int.signedness == .signed) -limit else -1) and value < limit) @intFromFloat(value) else otherwise;
}

fn choose(comptime T: type, condition: bool, first: T, second: T) T {
    return if (condition) first else second;
}

// Slices are never empty, so that any number can be made an index.

fn at(comptime T: type, items: []T, index: u32) *T {
    return &items[index % items.len];
}

fn tail(comptime T: type, items: []T, index: u32) []T {
    return items[index % items.len ..];
}

fn head(comptime T: type, items: []T, index: u32) []T {
    return items[0 .. 1 + index % items.len];
}

fn move(comptime T: type, target: []T, source: []T) void {
    const count = @min(target.len, source.len);
    @memmove(target[0..count], source[0..count]);
}
