const Words = extern struct { data: [16]u32 };
const out = @extern(*addrspace(.storage_buffer) Words, .{ .name = "out", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });

export fn main() callconv(.kernel) void {
    out.data[0] = asm ("%ret = OpConstant %float 1"
        : [ret] "" (-> u32),
        : [float] "t" (f32),
    );
}
