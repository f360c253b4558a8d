const out = @extern(*addrspace(.output) u32, .{ .name = "out", .decoration = .{ .location = 0 } });
var total: u32 addrspace(.shared) = undefined;

export fn main() callconv(.{ .spirv_fragment = .{} }) void {
    out.* = total;
}
