// flags: -mcpu vulkan_v1_2+dot_product
// flags: -mcpu vulkan_v1_2+dot_product --checks 3:0
// has: OpSDot
// has: OpUDot
// has: OpSUDot
const gpu = @import("shader");

const words = gpu.buffer(u32, "words", .{ .binding = 0 });

export fn main() callconv(gpu.compute(1, 1, 1)) void {
    const signed: @Vector(4, i8), const unsigned: @Vector(4, u8) = .{ @bitCast(words[0]), @bitCast(words[1]) };
    words[2] = @bitCast(gpu.dot(signed, @bitCast(words[3])) +% @reduce(.Add, @as(gpu.IVec4, unsigned) * @as(gpu.IVec4, signed)));
    words[3] = gpu.dot(unsigned, @bitCast(words[4]));
}
