//! A camera for a picture of 16 by 9, in a world whose y is up.

const gpu = @import("shader");
const Vec3 = gpu.Vec3;

/// The distance to a screen whose height is 2.
const zoom = 2.4;
const aspect = 16.0 / 9.0;
const near = 0.1;

/// The screen's right, its down, and ahead.
fn axes(eye: Vec3, target: Vec3) gpu.Mat3 {
    const ahead = gpu.normalize(target - eye);
    const right = gpu.normalize(gpu.cross(ahead, .{ 0, 1, 0 }));
    return .from(.{ right, gpu.cross(ahead, right), ahead });
}

/// Depths go from 0 nearby to 1 at infinity.
pub fn toClip(eye: Vec3, target: Vec3) gpu.Mat4 {
    const turn = axes(eye, target).transpose();
    var view: gpu.Mat4 = .from(turn);
    view.columns[3] = gpu.join(-turn.mul(eye), 1);
    return gpu.Mat4.from(.{ .{ zoom / aspect, 0, 0, 0 }, .{ 0, zoom, 0, 0 }, .{ 0, 0, 1, 1 }, .{ 0, 0, -near, 0 } }).mul(view);
}

/// The direction through a point of the picture, whose coordinates go from 0 to 1.
pub fn direction(eye: Vec3, target: Vec3, point: gpu.Vec2) Vec3 {
    return gpu.normalize(axes(eye, target).mul(gpu.join(gpu.mul(gpu.fma(point, 2, -1), .{ aspect, 1 }), zoom)));
}
