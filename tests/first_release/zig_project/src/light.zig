//! What the host and the shader both know. It has one layout and one meaning on either side.

const gpu = @import("shader");

pub const ambient = 0.125;

pub const Light = extern struct {
    to_world: gpu.Mat3,
    direction: gpu.Shared(gpu.Vec3) align(16),

    pub fn brightness(light: Light, normal: gpu.Vec3) f32 {
        const direction: gpu.Vec3 = light.direction;
        return ambient + @max(gpu.dot(gpu.normalize(light.to_world.mul(normal)), direction), 0);
    }
};
