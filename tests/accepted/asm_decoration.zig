// Assembly gives a variable its location.
const V4 = @Vector(4, f32);
extern var paint: V4 addrspace(.output);
export fn main() callconv(.{ .spirv_fragment = .{} }) void {
    asm volatile ("OpDecorate %v Location 0"
        :
        : [v] "" (&paint),
    );
    paint = @splat(1);
}
