// flags: -target spirv64-opencl
// has: OpCapability Sampled1D
const Line = @SpirvType(.{ .image = .{ .usage = .{ .unknown = void }, .format = .unknown, .dim = .@"1d", .depth = .not_depth, .access = .write_only, .arrayed = false, .multisampled = false } });

export fn main(line: Line) callconv(.kernel) void {
    @import("std").spirv.imageWrite(line, i32, 3, @splat(1));
}
