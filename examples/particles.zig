//! Advances a fountain of particles by one step. `Particle` is ordinary Zig, which a host can import and test.
//!
//! zspv run examples/particles.zig --set particles=zeros:3 --set step.seconds=0.1

const gpu = @import("shader");
const Vec2 = gpu.Vec2;

const gravity = Vec2{ 0, -9.81 };

pub const Particle = extern struct {
    position: Vec2,
    velocity: Vec2,
    /// The seconds that it has left.
    life: f32,
    colour: u32,

    pub fn launch(seed: u32) Particle {
        const random = gpu.unpackUnorm4x8((seed +% 1) *% 0x9e3779b1);
        const angle = gpu.radians(gpu.mix(60, 120, random[3]));
        return .{
            .position = .{ 0, 0 },
            .velocity = gpu.scale(Vec2{ @cos(angle), @sin(angle) }, 4 + 2 * random[2]),
            .life = 2 + random[1],
            .colour = gpu.packUnorm4x8(.{ 1, random[0], 0, 1 }),
        };
    }

    pub fn advance(particle: *Particle, seconds: f32) void {
        particle.life -= seconds;
        particle.velocity += gpu.scale(gravity, seconds);
        particle.position += gpu.scale(particle.velocity, seconds);
        if (particle.position[1] < 0) {
            particle.position[1] = 0;
            particle.velocity = gpu.scale(gpu.reflect(particle.velocity, .{ 0, 1 }), 0.5);
        }
    }
};

const particles = gpu.buffer(Particle, "particles", .{ .binding = 0 });
const step = gpu.uniform(extern struct { seconds: f32, seed: u32 }, "step", .{ .binding = 1 });

export fn main() callconv(gpu.compute(64, 1, 1)) void {
    const index = gpu.global_invocation_id[0];
    if (index >= particles.len) return;
    if (particles[index].life <= 0) particles[index] = .launch(step.seed +% index);
    particles[index].advance(step.seconds);
}
