// Assembly declares a matrix type.
const V4 = @Vector(4, f32);
const src = @extern(*addrspace(.input) const V4, .{ .name = "src", .decoration = .{ .location = 0 } });
const dst = @extern(*addrspace(.output) V4, .{ .name = "dst", .decoration = .{ .location = 0 } });
const Blk = extern struct { m: [4]V4 };
const blk = @extern(*addrspace(.uniform) const Blk, .{ .name = "blk", .decoration = .{ .descriptor = .{ .set = 0, .binding = 1 } } });
export fn main() callconv(.{ .spirv_fragment = .{} }) void {
    dst.* = asm ("%M = OpTypeMatrix %V 4\n%m = OpCompositeConstruct %M %a %b %c %d\n%r = OpMatrixTimesVector %V %m %x"
        : [r] "" (-> V4),
        : [V] "t" (V4),
          [a] "" (blk.m[0]),
          [b] "" (blk.m[1]),
          [c] "" (blk.m[2]),
          [d] "" (blk.m[3]),
          [x] "" (src.*),
    );
}
