//! An OpenCL kernel whose parameters are an image and a struct.

const Texel = @Vector(4, u32);
const Image = @SpirvType(.{ .image = .{
    .usage = .{ .unknown = void },
    .format = .unknown,
    .dim = .@"2d",
    .depth = .not_depth,
    .access = .read_only,
    .arrayed = false,
    .multisampled = false,
} });
const Request = extern struct { column: u8, scale: u32 };

export fn main(out: *addrspace(.global) Texel, image: Image, request: Request) callconv(.kernel) void {
    const texel = asm ("%ret = OpImageRead %Texel %image %at"
        : [ret] "" (-> Texel),
        : [Texel] "t" (Texel),
          [image] "" (image),
          [at] "" (@Vector(2, u32){ request.column, 0 }),
    );
    out.* = texel * @as(Texel, @splat(request.scale));
}
