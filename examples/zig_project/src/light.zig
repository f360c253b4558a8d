//! What the host and the shader both know. It has one layout and one meaning on either side.

const gpu = @import("shader");

pub const ambient = 0.125;

pub const Light = extern struct {
    to_world: gpu.Mat3,
    direction: gpu.Vec3,

    pub fn brightness(light: Light, normal: gpu.Vec3) f32 {
        return ambient + @max(gpu.dot(gpu.normalize(light.to_world.mul(normal)), light.direction), 0);
    }
};
