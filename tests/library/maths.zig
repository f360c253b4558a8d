//! Every function that also works without a GPU. The comment after each case is its twin in GLSL.

const builtin = @import("builtin");
const std = @import("std");
const gpu = @import("shader");
const recording = @import("record.zig");
const Vec4 = gpu.Vec4;
const swizzle = gpu.swizzle;

const invocations = 8;

/// The inputs are exact in binary, so that no rounding falls on different sides of a step.
fn evaluate(results: anytype, invocation: u32) void {
    @setEvalBranchQuota(1_000_000);
    const t = @as(f32, @floatFromInt(invocation)) / 16;
    const a = Vec4{ -0.75, 0.25, -0.125, 0.5 } + gpu.scale(Vec4{ 1, 1, 1, -1 }, t);
    const b = Vec4{ 1.5, 2.25, 1.125, 3 } + gpu.scale(Vec4{ 4, 1, 8, -2 }, t);
    const c = Vec4{ -2.5, 3.5, 0.75, -6 } + gpu.scale(Vec4{ 16, -8, 4, 24 }, t);
    const n: gpu.IVec4 = @trunc(c);
    const u: gpu.UVec4 = @trunc(b);
    const word = 0x3c01_b9f7 + invocation * 0x0123_0031;
    const special: Vec4 = @bitCast(gpu.UVec4{ 0x7fc0_0000, 0x7f80_0000, 0x7f7f_fffc, 0xff80_0000 } + @as(gpu.UVec4, @splat(invocation)));
    const a2, const a3, const b3, const c3 = .{ swizzle(a, .xy), swizzle(a, .xyz), swizzle(b, .xyz), swizzle(c, .xyz) };
    const m2: gpu.Mat2 = .{ .columns = .{ swizzle(b, .xy), a2 } };
    const m3: gpu.Mat3 = .{ .columns = .{ a3, b3, .{ 1, -2, 9 } } };
    const m4: gpu.Mat4 = .{ .columns = .{ a, b, .{ 7, 1, 0, 2 }, .{ 0, -3, 9, 1 } } };
    const wide: gpu.Mat(3, 2) = .{ .columns = .{ a2, swizzle(b, .zw), swizzle(c, .xy) } };
    const double: f64 = b[0];
    const packed3: gpu.PackedVec3 = b3;
    const bytes: @Vector(4, i8) = @bitCast(word);
    var changed = a;
    gpu.set(&changed, .zx, gpu.xz(changed));
    gpu.set(&changed, .yw, t);
    gpu.setLane(&changed, invocation / 2, 9);
    recording.record(results, invocation, .{
        gpu.vec2(t, 1), // vec2(t, 1)
        gpu.vec3(2, t, 1), // vec3(2, t, 1)
        gpu.vec4(3, 2, t, 1), // vec4(3, 2, t, 1)
        gpu.join(a3, 1), // vec4(a3, 1)
        gpu.join(a2, swizzle(b, .ab)), // vec4(a2, b.ab)
        swizzle(a, .wzyx) + swizzle(b, .ggrr) + swizzle(c, .qpts), // a.wzyx + b.ggrr + c.qpts
        gpu.scale(a, t), // a * t
        gpu.join(t, .{ gpu.xy(n), 1 }) + gpu.vec(.{ u[0], a2, n[1] }), // vec4(t, n.xy, 1) + vec4(u.x, a2, n.y)
        gpu.join(.{ 7, n[0] }, gpu.zw(n)), // ivec4(7, n.x, n.zw)
        gpu.float(n) + gpu.float(a > c) + gpu.float(gpu.uint(b)), // vec4(n) + vec4(greaterThan(a, c)) + vec4(uvec4(b))
        gpu.int(c) + gpu.int(u) + gpu.join(gpu.int(t > 0.1), .{ gpu.int(-2.5), 0, 0 }), // ivec4(c) + ivec4(u) + ivec4(t > 0.1, -2, 0, 0)
        gpu.xz(a) + gpu.yx(b) * gpu.yz(c) - gpu.rg(packed3), // a.xz + b.yx * c.yz - b3.rg
        gpu.xyz(a) + gpu.xyw(b) * gpu.yzw(c) - gpu.yzx(b), // a.xyz + b.xyw * c.yzw - b.yzx
        gpu.zxy(a) + gpu.zyx(b) * gpu.rgb(c) - gpu.bgr(c), // a.zxy + b.zyx * c.rgb - c.bgr
        changed, // changed
        gpu.lane(c, invocation % 4), // c[invocation % 4u]
        gpu.div(gpu.add(a, t), gpu.sub(4, b)), // (a + t) / (4.0 - b)
        gpu.mul(2, gpu.sub(packed3, .{ 1, 2, 3 })), // 2.0 * (b3 - vec3(1, 2, 3))
        gpu.div(gpu.mul(n, 3), 2), // n * 3 / 2
        gpu.saturate(c), // clamp(c, 0.0, 1.0)
        gpu.mix(.{ 0, 1, 2 }, .{ 4, t, 0.5 }, t), // mix(vec3(0, 1, 2), vec3(4, t, 0.5), t)
        gpu.normalize(.{ t, 1, 2 }) + gpu.sin(.{ 1, 2, t }), // normalize(vec3(t, 1, 2)) + sin(vec3(1, 2, t))
        gpu.dot(.{ 1, 2, 3 }, packed3) + gpu.length(.{ t, 1 }), // dot(vec3(1, 2, 3), b3) + length(vec2(t, 1))
        gpu.dot(bytes, bytes), // bytes.x * bytes.x + bytes.y * bytes.y + bytes.z * bytes.z + bytes.w * bytes.w
        gpu.Mat3.from(m4).mul(c3), // mat3(m4) * c3
        gpu.Mat4.from(wide).mul(c), // mat4(wide) * c
        gpu.Mat2.from(.{ a2, .{ 3, t } }).mul(a2), // mat2(a2, vec2(3, t)) * a2
        gpu.abs(a), // abs(a)
        gpu.abs(n), // abs(n)
        gpu.sign(a), // sign(a)
        gpu.sign(n), // sign(n)
        gpu.floor(c), // floor(c)
        gpu.ceil(c), // ceil(c)
        gpu.trunc(c), // trunc(c)
        gpu.round(c + @as(Vec4, @splat(0.125))), // round(c + 0.125)
        gpu.roundEven(c), // roundEven(c)
        gpu.fract(c), // fract(c)
        gpu.mod(c, 2), // mod(c, 2.0)
        gpu.mod(b[1], -4), // mod(b.y, -4.0)
        gpu.min(a, c), // min(a, c)
        gpu.min(n, 1), // min(n, 1)
        gpu.min(u, 2), // min(u, 2u)
        gpu.max(0, c), // max(c, 0.0)
        gpu.max(n, -1), // max(n, -1)
        gpu.max(u, 2), // max(u, 2u)
        gpu.clamp(c, a, b), // clamp(c, a, b)
        gpu.clamp(n, -1, 2), // clamp(n, -1, 2)
        gpu.clamp(u, 2, 3), // clamp(u, 2u, 3u)
        gpu.mix(a, c, t), // mix(a, c, t)
        gpu.mix(a2, .{ 1, 2 }, a2), // mix(a2, vec2(1, 2), a2)
        gpu.step(0.25, a), // step(0.25, a)
        gpu.smoothstep(-1, b, c), // smoothstep(vec4(-1), b, c)
        gpu.fma(a, b, c), // fma(a, b, c)
        gpu.isnan(special), // isnan(special)
        gpu.isinf(special), // isinf(special)
        gpu.modf(c).fraction, // modf(c, whole)
        gpu.modf(c).whole, // whole
        gpu.frexp(c).significand, // frexp(c, exponent)
        gpu.frexp(c).exponent, // exponent
        gpu.ldexp(a, n), // ldexp(a, n)
        gpu.pow(b, a), // pow(b, a)
        gpu.exp(a), // exp(a)
        gpu.exp2(a), // exp2(a)
        gpu.log(b), // log(b)
        gpu.log2(b), // log2(b)
        gpu.sqrt(b), // sqrt(b)
        gpu.inversesqrt(b), // inversesqrt(b)
        gpu.radians(c), // radians(c)
        gpu.degrees(c), // degrees(c)
        gpu.sin(c), // sin(c)
        gpu.cos(c), // cos(c)
        gpu.tan(a), // tan(a)
        gpu.asin(a), // asin(a)
        gpu.acos(a), // acos(a)
        gpu.atan(c), // atan(c)
        gpu.atan2(b, c), // atan(b, c)
        gpu.sinh(a), // sinh(a)
        gpu.cosh(a), // cosh(a)
        gpu.tanh(c), // tanh(c)
        gpu.asinh(c), // asinh(c)
        gpu.acosh(b), // acosh(b)
        gpu.atanh(a), // atanh(a)
        gpu.sqrt(double), // float(sqrt(double(b.x)))
        gpu.sin(double), // sin(b.x)
        gpu.dot(a, b), // dot(a, b)
        gpu.dot(t, 3), // t * 3.0
        gpu.cross(a3, c3), // cross(a3, c3)
        gpu.length(c), // length(c)
        gpu.length(c[0]), // length(c.x)
        gpu.distance(a3, b3), // distance(a3, b3)
        gpu.normalize(c3), // normalize(c3)
        gpu.faceforward(b, a, c), // faceforward(b, a, c)
        gpu.reflect(c3, gpu.normalize(b3)), // reflect(c3, normalize(b3))
        gpu.refract(gpu.normalize(c3), gpu.normalize(b3), 1.3), // refract(normalize(c3), normalize(b3), 1.3)
        gpu.packUnorm4x8(a * b), // packUnorm4x8(a * b)
        gpu.packSnorm4x8(a * b), // packSnorm4x8(a * b)
        gpu.packUnorm2x16(a2), // packUnorm2x16(a2)
        gpu.packSnorm2x16(a2), // packSnorm2x16(a2)
        gpu.packHalf2x16(a2), // packHalf2x16(a2)
        gpu.packDouble2x32(.{ 7, 0x4000_0000 + (invocation << 18) }), // float(packDouble2x32(uvec2(7, 0x40000000u + (invocation << 18))))
        gpu.unpackUnorm4x8(word), // unpackUnorm4x8(word)
        gpu.unpackSnorm4x8(word), // unpackSnorm4x8(word)
        gpu.unpackUnorm2x16(word), // unpackUnorm2x16(word)
        gpu.unpackSnorm2x16(word), // unpackSnorm2x16(word)
        gpu.unpackHalf2x16(word), // unpackHalf2x16(word)
        gpu.unpackDouble2x32(double)[1], // unpackDouble2x32(double(b.x)).y
        gpu.vec2(@TypeOf(wide).column_count, @TypeOf(wide).row_count), // vec2(wide.length(), wide[0].length())
        gpu.Mat3.identity.mul(c3), // c3
        m4.mul(c), // m4 * c
        wide.mul(c3), // wide * c3
        wide.mulLeft(a2), // a2 * wide
        wide.mul(m3).columns[2], // (wide * m3)[2]
        m4.mul(m4).columns[1], // (m4 * m4)[1]
        m3.scale(t).columns[1], // (m3 * t)[1]
        m3.add(m3.transpose()).columns[0], // (m3 + transpose(m3))[0]
        m3.compMult(m3.transpose()).columns[2], // matrixCompMult(m3, transpose(m3))[2]
        wide.transpose().columns[1], // transpose(wide)[1]
        gpu.outerProduct(a2, b3).columns[2], // outerProduct(a2, b3)[2]
        gpu.vec3(m2.determinant(), m3.determinant(), m4.determinant()), // vec3(determinant(m2), determinant(m3), determinant(m4))
        m2.inverse().mul(.{ 1, 2 }), // inverse(m2) * vec2(1, 2)
        m3.inverse().mul(c3), // inverse(m3) * c3
        m4.inverse().mul(c), // inverse(m4) * c
        gpu.vec4(@sizeOf(gpu.Mat2), @sizeOf(gpu.Mat3), @sizeOf(gpu.Mat4), @alignOf(gpu.Mat3)), // vec4(16, 48, 64, 16)
    });
}

fn table(comptime count: u32) [count * recording.capacity]Vec4 {
    var results: [count * recording.capacity]Vec4 = @splat(@splat(0));
    for (0..count) |invocation| evaluate(&results, @intCast(invocation));
    return results;
}

comptime {
    if (builtin.os.tag == .vulkan) @export(&shader, .{ .name = "main" });
    if (builtin.os.tag == .vulkan) @export(&folded, .{ .name = "folded" });
    if (builtin.os.tag == .opencl) @export(&kernel, .{ .name = "kernel" });
}

fn shader() callconv(gpu.compute(invocations, 1, 1)) void {
    evaluate(gpu.buffer(Vec4, "results", .{ .binding = 0 }), gpu.global_invocation_id[0]);
}

/// What comptime finds for the first invocation.
fn folded() callconv(.kernel) void {
    for (comptime table(1), 0..) |result, index| gpu.buffer(Vec4, "results", .{ .binding = 0 })[index] = result;
}

fn kernel(results: [*]addrspace(.global) Vec4) callconv(gpu.compute(invocations, 1, 1)) void {
    evaluate(results, gpu.global_invocation_id[0]);
}

pub fn main() void {
    for (table(invocations)) |result| std.debug.print("{} {} {} {}\n", .{ result[0], result[1], result[2], result[3] });
}
