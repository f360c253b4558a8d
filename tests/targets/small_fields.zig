// flags:
// flags: -mcpu generic
// has: StoragePushConstant8
// has: UniformAndStorageBuffer16BitAccess
// has: StorageBuffer8BitAccess
// lacks: OpCapability Int8
// lacks: OpCapability Int16
const Small = extern struct { on: bool, tilt: i8, count: u16 };
const pushed = @extern(*addrspace(.push_constant) const Small, .{ .name = "pushed" });
const uniform = @extern(*addrspace(.uniform) const Small, .{ .name = "uniform", .decoration = .{ .descriptor = .{ .set = 0, .binding = 1 } } });
const out = @extern(*addrspace(.storage_buffer) Small, .{ .name = "out", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });

export fn main() callconv(.kernel) void {
    out.* = if (pushed.on) pushed.* else uniform.*;
}
