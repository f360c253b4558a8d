// A swizzle made of @shuffle.
const V4 = @Vector(4, f32);
const src = @extern(*addrspace(.input) const V4, .{ .name = "src", .decoration = .{ .location = 0 } });
const dst = @extern(*addrspace(.output) V4, .{ .name = "dst", .decoration = .{ .location = 0 } });
export fn main() callconv(.{ .spirv_fragment = .{} }) void {
    dst.* = @shuffle(f32, src.*, undefined, [4]i32{ 2, 1, 0, 3 });
}
