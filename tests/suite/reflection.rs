//! `zspv reflect`, against spirv-cross.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};
use zspv::spirv::Module;
use zspv::{BlockLayout, FileSystem, Options, Target};

use crate::examples;
use crate::support::{InMemory, Scratch, build, files, for_each, glslang, path, succeed, text, tool, zspv};

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// The offset and the stride of each member of a struct.
fn layout(members: &Value, stride: impl Fn(&Value) -> Option<u64>) -> String {
    items(members).map(|member| format!(" {}/{:?}", member["offset"], stride(member))).collect()
}

fn our_facts(module: &Path) -> BTreeSet<String> {
    let json: Value = serde_json::from_slice(&succeed(zspv().args(["reflect", "--json"]).arg(module))).unwrap();
    let ty = |owner: &Value| &json["types"][owner["type"].to_string()];
    let members = |owner| {
        layout(&ty(owner)["members"], |member| ty(member)["stride"].as_u64().or(member["matrix_stride"].as_u64()))
    };
    let stage = &json["entry_points"][0];
    let mut facts = BTreeSet::from([format!("entry {} {}", stage["name"], stage["workgroup_size"])]);
    for side in ["inputs", "outputs"] {
        facts.extend(items(&stage[side]).map(|varying| format!("{side} {} {}", varying["location"], varying["name"])));
    }
    for resource in items(&json["resources"]) {
        let kind = resource["descriptor_type"].as_str().unwrap();
        facts.insert(format!(
            "{kind} {} {} x{} {}{}",
            resource["set"],
            resource["binding"],
            resource["count"],
            ty(resource)["size"],
            members(resource)
        ));
    }
    facts.extend(items(&json["push_constants"]).map(|block| format!("push{}", members(block))));
    facts.extend(
        items(&json["specialization_constants"])
            .map(|constant| format!("constant {} {}", constant["id"], constant["default"])),
    );
    facts
}

fn their_facts(module: &Path) -> Option<BTreeSet<String>> {
    let json: Value = serde_json::from_slice(&succeed(tool("spirv-cross")?.arg(module).arg("--reflect"))).unwrap();
    let stride = |member: &Value| member["array_stride"].as_u64().or(member["matrix_stride"].as_u64());
    let members = |owner: &Value| layout(&json["types"][owner["type"].as_str().unwrap()]["members"], stride);
    let stage = &json["entryPoints"][0];
    let mut facts = BTreeSet::from([format!("entry {} {}", stage["name"], stage["workgroup_size"])]);
    for side in ["inputs", "outputs"] {
        facts.extend(items(&json[side]).map(|varying| format!("{side} {} {}", varying["location"], varying["name"])));
    }
    let kinds = [
        ("ubos", "uniform_buffer"),
        ("ssbos", "storage_buffer"),
        ("textures", "combined_image_sampler"),
        ("separate_images", "sampled_image"),
        ("separate_samplers", "sampler"),
        ("images", "storage_image"),
    ];
    for (list, kind) in kinds {
        for resource in items(&json[list]) {
            let (count, size) =
                (resource["array"][0].as_u64().unwrap_or(1), resource["block_size"].as_u64().unwrap_or(0));
            facts.insert(format!(
                "{kind} {} {} x{count} {size}{}",
                resource["set"],
                resource["binding"],
                members(resource)
            ));
        }
    }
    facts.extend(items(&json["push_constants"]).map(|block| format!("push{}", members(block))));
    facts.extend(
        items(&json["specialization_constants"])
            .map(|constant| format!("constant {} {}", constant["id"], constant["default_value"])),
    );
    Some(facts)
}

fn compare(bytes: &[u8]) {
    let scratch = Scratch::new();
    let module = scratch.write("module.spv", bytes);
    if let Some(theirs) = their_facts(&module) {
        assert_eq!(our_facts(&module), theirs);
    }
}

#[test]
fn reflection_of_glsl_agrees_with_spirv_cross() {
    let sources = [files("benches/kernels", "comp"), files("tests/shaders", "frag")].concat();
    for_each(sources, |source| glslang(source, &[]).iter().for_each(|bytes| compare(bytes)));
}

#[test]
fn reflection_of_zig_agrees_with_spirv_cross() {
    let sources = [
        files("benches/kernels", "zig"),
        examples::shaders(),
        vec![path("tests/shaders/storage_image.zig"), path("tests/accepted/opaque_types.zig")],
    ];
    for_each(sources.concat(), |source| {
        let module = build(&Options::new(source), &FileSystem);
        let ours = module.reflect();
        // spirv-cross reports only the resources of the first entry point, and does not take a mesh shader for it.
        let may_hide_resources = ours.entry_points.len() > 1 && !ours.resources.is_empty();
        // Debian's is also too old for cooperative matrices.
        let is_beyond =
            ["mesh_shader.zig", "meshlets.zig", "cooperative_multiply.zig"].map(|name| source.ends_with(name));
        if !may_hide_resources && !is_beyond.contains(&true) {
            compare(&module.encode());
        }
    });
}

#[test]
fn tables_show_the_interface_and_the_requirements() {
    let tables = text(&succeed(
        zspv().args(["reflect", "-target", "spirv64-vulkan"]).arg(path("tests/shaders/linked_list.zig")),
    ));
    for expected in
        ["Entry point 'main': compute, workgroup 8 x 1 x 1", "storage_buffer", "Push constants", "bufferDeviceAddress"]
    {
        assert!(tables.contains(expected), "{tables}");
    }
}

/// The features, the extensions and the properties that a program needs.
fn requirements(options: &Options, stage: &str, body: &str) -> String {
    let source = format!(
        r#"const gpu = @import("shader");
const Numbers = extern struct {{ wide: u64, ratio: f32, word: u32 }};
const stored = gpu.storage(Numbers, "stored", .{{ .binding = 0 }});
var shared: Numbers addrspace(.shared) = undefined;
export fn main() callconv({stage}) void {{ {body} }}"#
    );
    let module = zspv::compile(options, &InMemory(source.as_bytes())).module.unwrap_or_else(|| panic!("{source}"));
    let mut reflection = module.reflect();
    reflection.device_features.retain(|&feature| feature != "shaderInt64");
    [reflection.device_features, reflection.device_extensions, reflection.device_properties].concat().join(" ")
}

#[test]
fn requirements_follow_what_a_module_does() {
    let layer = r#"@extern(*addrspace(.output) u32, .{ .name = "layer" }).* = 1;"#;
    let mode = r#"asm volatile ("OpExecutionMode %main DenormPreserve 32" :: [main] "" (main));"#;
    for (version, stage, body, expected) in [
        (5, ".kernel", "stored.word = 1;", ""),
        (5, ".kernel", "_ = @atomicRmw(u64, &shared.wide, .Add, 1, .monotonic);", "shaderSharedInt64Atomics"),
        (5, ".kernel", "_ = @atomicRmw(u64, &stored.wide, .Add, 1, .monotonic);", "shaderBufferInt64Atomics"),
        (
            5,
            ".kernel",
            "_ = @atomicRmw(f32, &shared.ratio, .Max, 1, .monotonic);",
            "shaderSharedFloat32AtomicMinMax VK_EXT_shader_atomic_float VK_EXT_shader_atomic_float2",
        ),
        (
            5,
            ".kernel",
            "@atomicStore(f32, &stored.ratio, 1, .monotonic);",
            "shaderBufferFloat32Atomics VK_EXT_shader_atomic_float",
        ),
        (
            5,
            ".kernel",
            "stored.wide = gpu.subgroup.broadcastFirst(stored.wide);",
            "shaderSubgroupExtendedTypes VK_SUBGROUP_FEATURE_BALLOT_BIT",
        ),
        (6, ".kernel", "_ = gpu.specWorkgroupSize(0, .{ 1, 1, 1 });", "maintenance4"),
        (5, ".kernel", mode, "shaderDenormPreserveFloat32"),
        (3, "gpu.vertex", "stored.word = 1;", "vertexPipelineStoresAndAtomics"),
        (5, "gpu.fragment", "stored.word = 1;", "fragmentStoresAndAtomics"),
        (5, "gpu.vertex", layer, "shaderOutputLayer"),
        (3, "gpu.vertex", layer, "shaderOutputLayer shaderOutputViewportIndex VK_EXT_shader_viewport_index_layer"),
        (
            5,
            ".{ .spirv_task = .{ .x = 1, .y = 1, .z = 1 } }",
            "@import(\"std\").spirv.emitMeshTasks(1, 1, 1);",
            "meshShader taskShader VK_EXT_mesh_shader",
        ),
    ] {
        let mut options = Options::new("main.zig");
        options.target = Target::parse("spirv32-vulkan", Some(&format!("generic+v1_{version}"))).unwrap();
        assert_eq!(requirements(&options, stage, body), expected, "{body}");
    }
}

#[test]
fn a_layout_needs_a_feature_only_where_the_offsets_do() {
    let mut options = Options::new("main.zig");
    options.layout = BlockLayout::Scalar;
    for (fields, expected) in [
        ("first: u32, rest: [2]gpu.Vec4", ""),
        ("first: u32, rest: gpu.Vec2 align(4)", ""),
        ("first: u32, rest: [2]u32", "uniformBufferStandardLayout"),
        ("first: u32, rest: gpu.Vec4 align(4)", "scalarBlockLayout"),
        ("first: u32, rest: [2]gpu.Vec2 align(4)", "scalarBlockLayout"),
    ] {
        let body =
            format!(r#"stored.word = gpu.uniform(extern struct {{ {fields} }}, "block", .{{ .binding = 1 }}).first;"#);
        assert_eq!(requirements(&options, ".kernel", &body), expected, "{fields}");
    }
}

#[test]
fn lengths_pointers_and_components_are_followed() {
    let scratch = Scratch::new();
    let source = "#version 460
        #extension GL_EXT_buffer_reference : require
        layout(constant_id = 0) const int COUNT = 3;
        layout(buffer_reference) buffer Link;
        layout(buffer_reference) buffer Link { Link next[2]; float weight; };
        layout(binding = 0) uniform Block { Link head; vec4 items[COUNT > 2 ? COUNT * 4 - 1 : 1]; };
        layout(location = 0, component = 2) in float depth;
        layout(location = 0, index = 1) out vec4 second;
        void main() { second = items[1] * head.next[1].weight * depth; }";
    let Some(bytes) = glslang(&scratch.write("blend.frag", source), &[]) else { return };
    let reflection = Module::decode(&bytes).unwrap().reflect();
    let names: Vec<&str> = reflection.types.iter().map(|ty| ty.name.as_str()).collect();
    assert!(names.contains(&"[11]@Vector(4, f32)") && names.contains(&"[2]*Link"), "{names:?}");
    assert!(!names.contains(&"*anyopaque"));
    let stage = &reflection.entry_points[0];
    assert_eq!((stage.inputs[0].component, stage.outputs[0].index), (2, 1));
    assert_eq!(reflection.device_features, ["bufferDeviceAddress", "dualSrcBlend"]);
}

/// The tables, with single spaces, and the JSON of a shader in GLSL. `None` after a skip.
fn reflect_glsl(stage: &str, extensions: &str, body: &str) -> Option<(String, Value)> {
    let scratch = Scratch::new();
    let lines: String = extensions.split_whitespace().map(|name| format!("#extension GL_{name} : require\n")).collect();
    let source = scratch.write(&format!("shader.{stage}"), format!("#version 460\n{lines}{body}"));
    let module = scratch.write("shader.spv", glslang(&source, &[])?);
    let tables = text(&succeed(zspv().arg("reflect").arg(&module)));
    let json = serde_json::from_slice(&succeed(zspv().args(["reflect", "--json"]).arg(&module))).unwrap();
    Some((tables.split_whitespace().collect::<Vec<_>>().join(" "), json))
}

/// A stage, its extensions, its source, parts of its tables, and places in its JSON with what they hold.
type Case =
    (&'static str, &'static str, &'static str, &'static [&'static str], &'static [(&'static str, &'static str)]);

const RENDERER_CASES: &[Case] = &[
    (
        "tesc",
        "",
        "layout(vertices = 4) out; patch out Whole { layout(location = 3) float bias; } whole;
        out Each { layout(location = 1) vec2 uv; } each[];
        void main() { whole.bias = 1; each[gl_InvocationID].uv = vec2(0); }",
        &["tessellationcontrol modes: OutputVertices 4", "1 each [4]Each 3, patch whole", "tessellationShader"],
        &[("/entry_points/0/modes", r#"[{"name":"OutputVertices","operands":[4]}]"#), ("/entry_points/0/outputs/1/patch", "true")],
    ),
    (
        "geom",
        "EXT_multiview",
        "layout(lines, invocations = 2) in; layout(line_strip, max_vertices = 5) out;
        layout(location = 0) invariant out float view; invariant gl_Position;
        void main() { view = gl_ViewIndex; gl_Position = vec4(1); EmitVertex(); }",
        &["InputLines, Invocations 2, OutputLineStrip, OutputVertices 5, invariant position", "0, invariant view", "multiviewGeometryShader"],
        &[("/entry_points/0/invariant_position", "true"), ("/entry_points/0/outputs/0/invariant", "true")],
    ),
    (
        "mesh",
        "EXT_mesh_shader EXT_fragment_shading_rate",
        "layout(triangles, max_vertices = 3, max_primitives = 2) out; taskPayloadSharedEXT uint chosen;
        layout(location = 0) perprimitiveEXT out float shade[];
        void main() { shade[0] = chosen; gl_MeshPrimitivesEXT[0].gl_PrimitiveShadingRateEXT = 1; }",
        &["OutputPrimitivesEXT 2", "0, per primitive shade", "task_payload chosen u32", "primitiveFragmentShadingRate, primitiveFragmentShadingRateMeshShader"],
        &[("/entry_points/0/outputs/0/per_primitive", "true")],
    ),
    (
        "frag",
        "EXT_fragment_shader_barycentric",
        "layout(early_fragment_tests) in; layout(location = 0) pervertexEXT in float corners[];
        layout(binding = 0, input_attachment_index = 2) uniform subpassInput earlier;
        layout(location = 0) out vec4 colour;
        void main() { colour = subpassLoad(earlier) * corners[1] * gl_BaryCoordEXT.x; }",
        &["EarlyFragmentTests", "0, per vertex corners", "input_attachment 2 1 read earlier", "fragmentShaderBarycentric"],
        &[("/entry_points/0/inputs/0/per_vertex", "true"), ("/resources/0/input_attachment_index", "2")],
    ),
    (
        "rchit",
        "EXT_ray_tracing EXT_ray_tracing_position_fetch",
        "layout(location = 0) rayPayloadInEXT vec3 seen; layout(location = 1) callableDataEXT float asked;
        hitAttributeEXT vec2 weights; layout(shaderRecordEXT) buffer Record { float scale; } record;
        void main() { executeCallableEXT(0, 1); seen = gl_HitTriangleVertexPositionsEXT[0] * weights.x * record.scale; }",
        &[
            "incoming_ray_payload seen",
            "callable_data asked f32",
            "hit_attribute weights",
            "shader_record record Record",
            "Record: 4 bytes",
            "accelerationStructure, bufferDeviceAddress, rayTracingPipeline, rayTracingPositionFetch",
            "VK_KHR_acceleration_structure, VK_KHR_deferred_host_operations, VK_KHR_ray_tracing_pipeline, VK_KHR_ray_tracing_position_fetch",
        ],
        &[("/entry_points/0/stage", r#""closesthit""#)],
    ),
    (
        "comp",
        "",
        "layout(constant_id = 3) const int ROWS = 2; layout(constant_id = 5) const int COLUMNS = 4;
        shared float tile[ROWS * COLUMNS]; layout(binding = 0) buffer Part { float sum; } parts[ROWS];
        layout(binding = 1, rg16f) uniform imageBuffer texels;
        void main() { parts[gl_WorkGroupID.x].sum = tile[1] + imageLoad(texels, 0).x; }",
        &["workgroup tile [8]f32 (by constants 3, 5)", "2 (by constant 3)", "storage_texel_buffer", "Rg16f", "shaderStorageBufferArrayDynamicIndexing"],
        &[("/resources/0/count_ids", "[3]"), ("/entry_points/0/memory/0/kind", r#""workgroup""#)],
    ),
];

#[test]
fn the_stages_and_resources_of_a_renderer_are_shown() {
    for &(stage, extensions, body, parts, places) in RENDERER_CASES {
        let Some((tables, json)) = reflect_glsl(stage, extensions, body) else { return };
        for part in parts {
            assert!(tables.contains(part), "{stage} lacks '{part}': {tables}");
        }
        for (place, expected) in places {
            assert_eq!(json.pointer(place), Some(&expected.parse().unwrap()), "{stage}: {place}");
        }
    }
}

#[test]
fn lengths_follow_the_constants_that_a_host_sets() {
    let source = "#version 460
        layout(constant_id = 1) const int COUNT = 2; layout(constant_id = 4) const bool IS_DOUBLED = false;
        layout(binding = 0) buffer Part { float items[IS_DOUBLED ? 2 * COUNT : COUNT]; } parts[COUNT];
        void main() { parts[0].items[0] = 1; }";
    let scratch = Scratch::new();
    let Some(bytes) = glslang(&scratch.write("lengths.comp", source), &[]) else { return };
    let facts = |constants: &[(u32, Vec<u8>)]| {
        let reflection = Module::decode(&bytes).unwrap().reflect_specialized(constants);
        let parts = &reflection.resources[0];
        json!([parts.count, reflection[parts.variable.ty].size, reflection.device_features])
    };
    assert_eq!(facts(&[]), json!([2, 8, []]));
    assert_eq!(facts(&[(1, vec![5, 0, 0, 0]), (4, vec![0, 1, 0, 0])]), json!([5, 40, []]));
}
