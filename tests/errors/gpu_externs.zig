const Words = @SpirvType(.{ .runtime_array = u32 });
const Sampler = @SpirvType(.sampler);
const words = @extern(*addrspace(.storage_buffer) extern struct { all: Words }, .{ .name = "w" });
extern var plain: u32;
export fn fault1() void {
    _ = plain;
}
export fn fault2() void {
    _ = @extern(*addrspace(.uniform) u32, .{ .name = "u" });
}
export fn fault3() void {
    _ = @extern(*addrspace(.push_constant) extern struct { a: u32 }, .{ .name = "p", .decoration = .{ .flat = 0 } });
}
export fn fault4() void {
    _ = @extern(*addrspace(.uniform) extern struct { on: @Vector(4, bool) }, .{ .name = "v" });
}
export fn fault5() void {
    _ = @extern(*addrspace(.input) Sampler, .{ .name = "s" });
}
export fn fault6() void {
    _ = @sizeOf(extern struct { all: Words, after: u32 });
}
export fn fault7() void {
    _ = @sizeOf(struct { all: Words });
}
export fn fault8() void {
    _ = @sizeOf(extern union { all: Words });
}
export fn fault9() void {
    _ = @sizeOf(struct { sampler: Sampler });
}
export fn fault10() void {
    _ = @bitSizeOf(Sampler);
}
export fn fault11() void {
    const copy = words.all;
    _ = copy;
}
export fn fault12() void {
    _ = @SpirvType(.{ .runtime_array = void });
}
export fn fault13() void {
    _ = @SpirvType(.{ .runtime_array = Words });
}
export fn fault14() void {
    _ = @SpirvType(.{ .runtime_array = undefined });
}
export fn fault15() void {
    _ = @SpirvType(.{ .sampled_image = Sampler });
}
