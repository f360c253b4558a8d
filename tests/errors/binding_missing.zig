const Words = extern struct { data: [16]u32 };
const out = @extern(*addrspace(.storage_buffer) Words, .{ .name = "out" });

export fn main() callconv(.kernel) void {
    out.data[0] = 1;
}
