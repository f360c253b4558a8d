// Assembly discards a fragment.
const V4 = @Vector(4, f32);
const src = @extern(*addrspace(.input) const V4, .{ .name = "src", .decoration = .{ .location = 0 } });
const dst = @extern(*addrspace(.output) V4, .{ .name = "dst", .decoration = .{ .location = 0 } });
export fn main() callconv(.{ .spirv_fragment = .{} }) void {
    if (src.*[3] < 0.5) asm volatile ("OpKill");
    dst.* = src.*;
}
