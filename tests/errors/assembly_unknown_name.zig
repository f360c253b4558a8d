const Words = extern struct { data: [16]u32 };
const out = @extern(*addrspace(.storage_buffer) Words, .{ .name = "out", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });

export fn main() callconv(.kernel) void {
    out.data[0] = asm (
        \\%ret = OpIAdd %word %x %y
        : [ret] "" (-> u32),
        : [word] "t" (u32),
          [x] "" (out.data[1]),
    );
}
