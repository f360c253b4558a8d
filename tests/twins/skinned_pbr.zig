//! Four joints move each vertex. The surface has metal, roughness and a normal map, under point lights.

const gpu = @import("shader");
const Vec3 = gpu.Vec3;
const Vec4 = gpu.Vec4;
const mul = gpu.mul;
const normalize = gpu.normalize;
const xyz = gpu.xyz;

const Light = extern struct { place: gpu.PackedVec3, radius: f32, tint: gpu.PackedVec3, power: f32 };
const Camera = extern struct { to_clip: gpu.Mat4, eye: gpu.PackedVec3, exposure: f32 };
const camera = gpu.uniform(Camera, "camera", .{ .binding = 0 });
const joints = gpu.buffer(gpu.Mat4, "joints", .{ .binding = 1, .read_only = true });
const lights = gpu.buffer(Light, "lights", .{ .binding = 2, .read_only = true });
const albedo_map = gpu.texture("albedo_map", .{ .binding = 3 });
const normal_map = gpu.texture("normal_map", .{ .binding = 4 });
const material_map = gpu.texture("material_map", .{ .binding = 5 });
const colour = gpu.output(Vec4, "colour", .{ .location = 0 });

const Varyings = struct { place: Vec3, normal: Vec3, tangent: Vec4, uv: gpu.Vec2 };

export fn vertex() callconv(gpu.vertex) void {
    const in = gpu.inputs(struct { position: Vec3, normal: Vec3, tangent: Vec4, uv: gpu.Vec2, bones: gpu.UVec4, weights: Vec4 });
    var skin = joints[in.bones[0]].scale(in.weights[0]);
    inline for (1..4) |index| skin = skin.add(joints[in.bones[index]].scale(in.weights[index]));
    const place = skin.mul(gpu.join(in.position, 1));
    const turn = gpu.Mat3.from(skin);
    gpu.position.* = camera.to_clip.mul(place);
    gpu.outputs(Varyings, .{
        .place = xyz(place),
        .normal = turn.inverse().transpose().mul(in.normal),
        .tangent = gpu.join(turn.mul(xyz(in.tangent)), in.tangent[3]),
        .uv = in.uv,
    });
}

const pi = 3.14159265;

fn distribution(facing: f32, roughness: f32) f32 {
    const square = gpu.pow(roughness, 4);
    const base = facing * facing * (square - 1) + 1;
    return square / (pi * base * base);
}

fn masking(facing: f32, roughness: f32) f32 {
    const k = (roughness + 1) * (roughness + 1) / 8;
    return facing / gpu.mix(facing, 1, k);
}

fn fresnel(facing: f32, head_on: Vec3) Vec3 {
    return gpu.mix(head_on, 1, gpu.pow(1 - facing, 5));
}

fn cosine(a: Vec3, b: Vec3) f32 {
    return gpu.saturate(gpu.dot(a, b));
}

export fn fragment() callconv(gpu.fragment) void {
    const in = gpu.inputs(Varyings);
    const albedo = gpu.pow(xyz(albedo_map.sample(in.uv)), 2.2);
    const occlusion, const roughness, const metal, _ = material_map.sample(in.uv);

    const up = normalize(in.normal);
    const along = normalize(xyz(in.tangent));
    const basis = gpu.Mat3.from(.{ along, mul(gpu.cross(up, along), in.tangent[3]), up });
    const n = normalize(basis.mul(gpu.fma(xyz(normal_map.sample(in.uv)), 2, -1)));
    const v = normalize(camera.eye - in.place);
    const head_on = gpu.mix(0.04, albedo, metal);

    var sum = mul(0.03 * occlusion, albedo);
    for (lights) |light| {
        const offset = light.place - in.place;
        const l = normalize(offset);
        const h = normalize(l + v);
        const nl = cosine(n, l);
        const nv = cosine(n, v);
        const falloff = gpu.saturate(1 - gpu.length(offset) / light.radius) / gpu.dot(offset, offset);
        const f = fresnel(cosine(h, v), head_on);
        const gloss = distribution(cosine(n, h), roughness) * masking(nl, roughness) * masking(nv, roughness) / (4 * nl * nv + 0.001);
        const diffuse = gpu.sub(1, f) * mul(albedo, (1 - metal) / pi);
        sum += (diffuse + mul(f, gloss)) * mul(light.tint, light.power * falloff * nl);
    }
    colour.* = gpu.join(gpu.pow(gpu.sub(1, @exp(mul(-sum, camera.exposure))), 1.0 / 2.2), 1);
}
