//! The names that GLSL and HLSL have, and what stands for each in Zig or in the shader library.
//!
//! Most are found in the library's text, where they differ only in their prefix, case and underscores.

use crate::embedded;

/// The names that are spelled quite differently. Each spelling is valid code, given such operands as it names.
const SPELLINGS: &[(&str, &str)] = &[
    ("float", "f32"),
    ("double", "f64"),
    ("half float16_t", "f16"),
    ("int", "i32"),
    ("uint", "u32"),
    ("float2", "gpu.Vec2"),
    ("float3", "gpu.Vec3"),
    ("float4", "gpu.Vec4"),
    ("int2", "gpu.IVec2"),
    ("int3", "gpu.IVec3"),
    ("int4", "gpu.IVec4"),
    ("uint2", "gpu.UVec2"),
    ("uint3", "gpu.UVec3"),
    ("uint4", "gpu.UVec4"),
    ("bvec2 bool2", "@Vector(2, bool)"),
    ("bvec3 bool3", "@Vector(3, bool)"),
    ("bvec4 bool4", "@Vector(4, bool)"),
    ("float2x2 mat2x2", "gpu.Mat2"),
    ("float3x3 mat3x3", "gpu.Mat3"),
    ("float4x4 mat4x4", "gpu.Mat4"),
    ("sampler2D Texture2D", "gpu.texture(\"name\", .{ .binding = 0 })"),
    ("lerp", "gpu.mix(v, v, x)"),
    ("frac", "gpu.fract(x)"),
    ("fmod", "@rem(x, y)"),
    ("rsqrt", "gpu.inversesqrt(x)"),
    ("mad", "gpu.fma(x, y, x)"),
    ("ddx dpdx", "gpu.dFdx(x)"),
    ("ddy dpdy", "gpu.dFdy(x)"),
    ("inverse", "matrix.inverse()"),
    ("transpose", "matrix.transpose()"),
    ("determinant", "matrix.determinant()"),
    ("matrixCompMult", "matrix.compMult(matrix)"),
    ("any", "@reduce(.Or, v < v)"),
    ("all", "@reduce(.And, v < v)"),
    ("lessThan", "v < v"),
    ("lessThanEqual", "v <= v"),
    ("greaterThan", "v > v"),
    ("greaterThanEqual", "v >= v"),
    ("equal", "v == v"),
    ("notEqual", "v != v"),
    ("floatBitsToUint asuint", "@as(u32, @bitCast(x))"),
    ("floatBitsToInt asint", "@as(i32, @bitCast(x))"),
    ("uintBitsToFloat intBitsToFloat asfloat", "@as(f32, @bitCast(n))"),
    ("bitCount countbits", "@popCount(n)"),
    ("bitfieldReverse reversebits", "@bitReverse(n)"),
    ("findLSB firstbitlow", "@ctz(n)"),
    ("findMSB firstbithigh", "31 - @clz(n)"),
    ("atomicAdd InterlockedAdd", "@atomicRmw(u32, pointer, .Add, n, .monotonic)"),
    ("atomicMin InterlockedMin", "@atomicRmw(u32, pointer, .Min, n, .monotonic)"),
    ("atomicMax InterlockedMax", "@atomicRmw(u32, pointer, .Max, n, .monotonic)"),
    ("atomicExchange InterlockedExchange", "@atomicRmw(u32, pointer, .Xchg, n, .monotonic)"),
    ("texture texture2D tex2D textureSample", "map.sample(uv)"),
    ("textureLod", "map.sampleWith(uv, .{ .lod = x })"),
    ("textureGrad", "map.sampleWith(uv, .{ .dx = uv, .dy = uv })"),
    ("textureGather", "map.gather(uv, .{ .channel = 0 })"),
    ("texelFetch", "map.fetch(at, 0)"),
    ("textureSize", "map.size(0)"),
    ("imageLoad", "image.load(at)"),
    ("imageStore", "image.store(at, v)"),
    ("imageSize", "image.size()"),
    ("subgroupAdd WaveActiveSum", "gpu.subgroup.reduce(.add, x)"),
    ("subgroupMin WaveActiveMin", "gpu.subgroup.reduce(.min, x)"),
    ("subgroupMax WaveActiveMax", "gpu.subgroup.reduce(.max, x)"),
    ("subgroupInclusiveAdd", "gpu.subgroup.inclusiveScan(.add, x)"),
    ("subgroupExclusiveAdd WavePrefixSum", "gpu.subgroup.exclusiveScan(.add, x)"),
    ("gl_SubgroupInvocationID WaveGetLaneIndex", "gpu.subgroup.invocation()"),
    ("GroupMemoryBarrierWithGroupSync workgroupBarrier", "gpu.barrier()"),
    ("debugPrintfEXT", "gpu.printf(\"%u\", .{n})"),
    ("gl_Position SV_Position", "gpu.position.*"),
    ("gl_FragColor SV_Target", "gpu.output(gpu.Vec4, \"colour\", .{ .location = 0 })"),
    ("gl_VertexID SV_VertexID", "gpu.vertex_index"),
    ("gl_InstanceID SV_InstanceID", "gpu.instance_index"),
    ("SV_IsFrontFace", "gpu.front_facing"),
    ("SV_DispatchThreadID", "gpu.global_invocation_id"),
    ("SV_GroupThreadID", "gpu.local_invocation_id"),
    ("SV_GroupIndex", "gpu.local_invocation_index"),
    ("SV_GroupID", "gpu.workgroup_id"),
];

/// What to tell one who has written a name of a shading language, or one of the library's without `gpu.`.
pub fn advice(name: &str) -> Option<String> {
    if let Some((_, spelling)) = SPELLINGS.iter().find(|(names, _)| names.split(' ').any(|known| known == name)) {
        let namesake =
            if library_has(name) { format!("; the shader library also has 'gpu.{name}'") } else { String::new() };
        return Some(format!("write it as in '{spelling}'{namesake}"));
    }
    let wanted = letters(name.trim_start_matches("gl_").trim_end_matches("EXT").trim_end_matches("KHR"));
    // Only the name of a built-in is telling enough to be looked for without its namespace.
    let is_it = |path: &String| {
        letters(path) == wanted || (name.starts_with("gl_") && path.split('.').any(|own| letters(own) == wanted))
    };
    let found: Vec<_> = library_paths().into_iter().filter(is_it).map(|path| format!("'gpu.{path}'")).collect();
    (!found.is_empty()).then(|| format!("the shader library has {}", found.join(" and ")))
}

/// The candidate that is most like `name`, if any is. One who guesses at a name mostly gets its start right.
pub fn nearest<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    const LEAST_LIKENESS: f64 = 0.8;
    const LONGEST_NAME: usize = 100;
    // A count of lanes is no guess.
    let count = |name: &str| name.chars().last().filter(char::is_ascii_digit);
    let candidates = candidates
        .filter(|candidate| name.len() <= LONGEST_NAME && count(name).is_none_or(|own| count(candidate) == Some(own)));
    let likeness = |candidate| strsim::jaro_winkler(&letters(name), &letters(candidate));
    // Of `vec3` and `Vec3`, the one with the same first letter is meant.
    let scored = candidates.map(|candidate| ((likeness(candidate), candidate.get(..1) == name.get(..1)), candidate));
    let (score, best) = scored.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
    (score.0 >= LEAST_LIKENESS).then_some(best)
}

/// Whether `@import("shader")` has a public declaration of this name.
pub fn library_has(name: &str) -> bool {
    declarations("shader.zig").any(|(own, _)| own == name)
}

/// Such as `mix` and `subgroup.elect`.
fn library_paths() -> Vec<String> {
    let mut paths = Vec::new();
    for (name, rest) in declarations("shader.zig") {
        paths.push(name.into());
        let file = rest.strip_prefix(" = @import(\"").and_then(|rest| rest.strip_suffix("\");"));
        paths.extend(file.into_iter().flat_map(declarations).map(|(inner, _)| format!("{name}.{inner}")));
    }
    paths
}

/// The name of each public declaration at the top of an embedded file, and the rest of its line.
fn declarations(path: &str) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
    let lines = embedded::file(path).unwrap_or_default().lines().filter(|line| line.starts_with("pub "));
    lines.filter_map(|line| {
        let (_, rest) = ["fn ", "const ", "var "]
            .iter()
            .filter_map(|keyword| line.split_once(keyword))
            .min_by_key(|parts| parts.0.len())?;
        Some(rest.split_at(rest.find([' ', ':', '('])?))
    })
}

fn letters(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase()).collect()
}
