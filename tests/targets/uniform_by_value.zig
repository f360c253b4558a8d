// flags:
// lacks: OpTypePointer Function
const V4 = @Vector(4, f32);
const Lights = extern struct {
    items: [100]V4,

    fn get(self: Lights, at: u32) V4 {
        return self.items[at];
    }
};
const lights = @extern(*addrspace(.uniform) const Lights, .{ .name = "lights", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });
const index = @extern(*addrspace(.input) const u32, .{ .name = "index", .decoration = .{ .location = 0 } });
const colour = @extern(*addrspace(.output) V4, .{ .name = "colour", .decoration = .{ .location = 0 } });

export fn main() callconv(.{ .spirv_fragment = .{} }) void {
    colour.* = lights.get(index.*);
}
