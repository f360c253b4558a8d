// flags:
// flags: -O debug
// flags: --checks 3:0
// flags: -g
// flags: -mcpu vulkan_v1_2+vulkan_memory_model
// flags: -target spirv64-vulkan
// has: OpTraceRayKHR
// has: OpExecuteCallableKHR
// has: OpReportIntersectionKHR
// has: OpIgnoreIntersectionKHR
// has: OpTerminateRayKHR
// has: ShaderRecordBufferKHR
// has: BuiltIn WorldToObjectKHR
// has: BuiltIn HitTriangleVertexPositionsKHR
// has: Volatile
const gpu = @import("shader");
const ray = gpu.ray;

const scene = ray.scene("scene", .{ .binding = 0 });
const picture = gpu.image("picture", .{ .binding = 1, .format = .rgba8unorm });
const Path = struct { colour: gpu.Vec3 = @splat(0), depth: u8 = 0, last: ?u32 = null };
const path = ray.payload(Path);
const material = ray.record(extern struct { tint: gpu.Vec4 }, "material");

export fn generate() callconv(ray.generation) void {
    var own: Path = .{};
    scene.trace(.{ .origin = gpu.float(ray.launch_id) / gpu.float(ray.launch_size), .direction = .{ 0, 0, 1 } }, &own);
    ray.call(gpu.subgroup.size(), &own.colour);
    picture.store(gpu.int(gpu.xy(ray.launch_id)), gpu.join(own.colour, 1));
}

export fn hit() callconv(ray.closest_hit) void {
    const weights = ray.attributes(gpu.Vec2);
    const point = ray.objectToWorld().mul(gpu.join(ray.hit_triangle_vertex_positions[1], 1));
    path.depth += 1;
    path.last = gpu.primitive_id + ray.instance_id + ray.instance_custom_index + ray.ray_geometry_index + ray.hit_kind;
    if (path.depth < 3) scene.trace(.{ .origin = point, .direction = ray.world_ray_direction, .min = weights[0] }, path);
    path.colour *= gpu.rgb(material.tint) + ray.worldToObject().columns[path.depth % 4];
}

export fn cutOut() callconv(ray.any_hit) void {
    if (ray.attributes(gpu.Vec2)[0] < ray.ray_tmin) ray.ignore();
    if (ray.incoming_ray_flags.terminate_on_first_hit) ray.terminate();
}

export fn sphere() callconv(ray.intersection) void {
    const before = ray.ray_tmax;
    _ = ray.report(before / 2, 1, ray.object_ray_origin);
    _ = ray.report(ray.ray_tmax - before, 2, ray.object_ray_direction);
}

export fn sky() callconv(ray.miss) void {
    path.colour = ray.world_ray_origin;
}

export fn brighten() callconv(ray.callable) void {
    ray.callableData(gpu.Vec3).* *= gpu.rgb(material.tint);
}
