const gpu = @import("shader");

pub const drag = @import("options").drag;

pub const Particle = extern struct {
    position: gpu.Shared(gpu.Vec3) align(16),
    speed: f32,
    state: enum(u8) { resting, moving },
    is_seen: bool,

    pub fn advance(particle: *Particle, seconds: f32) void {
        if (particle.state == .moving) particle.position[0] += particle.speed * seconds;
        particle.speed *= drag;
        particle.is_seen = true;
    }
};

pub const Node = extern struct { next: gpu.Address(Node), value: u32 };
pub const List = extern struct { head: gpu.Address(Node), turn: gpu.Mat3 };
