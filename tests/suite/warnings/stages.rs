//! Stages that disagree, in one file or in several.

use super::assert_each;
use crate::support::{Scratch, glslang, text};

/// An entry point for each line, such as `vertex sky_vert 0:gpu.Vec2 1:f32`, which has those varyings.
fn stages(lines: &str) -> String {
    let stage = |line: &str| {
        let [stage, name, varyings @ ..] = &line.split_whitespace().collect::<Vec<_>>()[..] else { panic!() };
        let statements = varyings.iter().map(|varying| {
            let (location, ty) = varying.split_once(':').unwrap();
            let declaration = format!("({ty}, \"{name}_{location}\", .{{ .location = {location} }}).*");
            match *stage {
                "vertex" => format!("gpu.output{declaration} = @import(\"std\").mem.zeroes({ty});"),
                _ => format!(
                    "gpu.buffer({ty}, \"to_{location}\", .{{ .binding = {location} }})[0] = gpu.input{declaration};"
                ),
            }
        });
        format!("export fn {name}() callconv(gpu.{stage}) void {{ {} }}\n", statements.collect::<String>())
    };
    format!("const gpu = @import(\"shader\");\n{}", lines.split("; ").map(stage).collect::<String>())
}

/// What `zspv check` says of GLSL shaders, each given as its extension and its source.
fn check_glsl(shaders: &[(&str, &str)]) -> Option<String> {
    let (scratch, mut arguments) = (Scratch::new(), ["check", "--format", "short"].map(String::from).to_vec());
    for (stage, source) in shaders {
        let extensions: &[&str] = match *stage {
            "task" | "mesh" => &["mesh_shader"],
            "frag" => &["mesh_shader", "fragment_shader_barycentric"],
            _ => &["ray_tracing"],
        };
        let header: String = extensions.iter().map(|name| format!("#extension GL_EXT_{name} : enable\n")).collect();
        let source = scratch.write(&format!("a.{stage}"), format!("#version 460\n{header}{source}"));
        scratch.write(&format!("{stage}.spv"), glslang(&source, &[])?);
        arguments.push(format!("{stage}.spv"));
    }
    let output = scratch.zspv(&arguments);
    assert!(output.status.success(), "{}", text(&output.stderr));
    Some(text(&output.stderr))
}

/// The shaders must agree, and then give one warning for each change of some text in one of them.
#[track_caller]
fn assert_changes(shaders: &[(&str, &str)], changes: &[(&str, &str, &str, &str)]) {
    let Some(said) = check_glsl(shaders) else { return };
    assert_eq!(said, "");
    for &(stage, old, new, expected) in changes {
        let changed = shaders.iter().find(|shader| shader.0 == stage).unwrap().1.replace(old, new);
        let shaders = shaders.iter().map(|&shader| if shader.0 == stage { (stage, &changed[..]) } else { shader });
        let said = check_glsl(&shaders.collect::<Vec<_>>()).unwrap();
        assert!(said.matches("warning:").count() == 1 && said.contains(expected), "{new}: {said}");
    }
}

#[test]
fn an_input_that_is_not_written_as_declared_is_reported() {
    let missing = ["vertex v 0:f32; fragment f 1:f32", "vertex v 0:f32; fragment f 0:[2]f32"];
    assert_each(&missing, stages, 1, "at location 1, which the vertex shader 'v' does not write");
    let different = [
        "vertex v 0:gpu.Vec2; fragment f 0:gpu.Vec3",
        "vertex v 0:gpu.Vec4; fragment f 0:gpu.Vec2",
        "vertex v 0:u32; fragment f 0:i32",
        "vertex v 0:u32; vertex w 1:u32; fragment f 0:f32",
        "vertex skyVertex 0:u32; fragment skyFragment 0:f32; vertex seaVertex 0:f32; fragment seaFragment 0:f32",
    ];
    assert_each(&different, stages, 1, "at location 0, the fragment shader");
}

#[test]
fn stages_that_agree_or_are_unrelated_are_not() {
    let files = [
        "vertex v 0:f32 1:gpu.Vec3 2:u32; fragment f 1:gpu.Vec3",
        "vertex v 0:[2]gpu.Vec2; fragment f 0:gpu.Vec2 1:gpu.Vec2",
        "vertex a 0:f32; fragment b 0:f32; vertex c 0:u32 1:f32; fragment d 0:u32 1:f32",
        "vertex sky_vs 0:f32; fragment sky_fs 0:f32; vertex sea_vs 0:u32; fragment sea_fs 0:u32; vertex shadow_vs",
        "fragment f 0:f32; fragment g 0:u32",
    ];
    assert_each(&files, stages, 0, "");
}

#[test]
fn the_stages_of_one_file_share_their_bindings() {
    let program = |resource: &str| {
        format!(
            r#"const gpu = @import("shader");
            const camera = gpu.uniform(extern struct {{ at: gpu.Vec4 }}, "camera", .{{ .binding = 0 }});
            const colour = gpu.output(gpu.Vec4, "colour", .{{ .location = 0 }});
            export fn vert() callconv(gpu.vertex) void {{ gpu.position.* = camera.at; }}
            export fn frag() callconv(gpu.fragment) void {{ colour.* = {resource}; }}"#
        )
    };
    let light = r#"gpu.uniform(extern struct { tint: gpu.Vec4 }, "light", .{ .binding = 0 }).tint"#;
    let map = r#"gpu.texture("map", .{ .binding = 0 }).sample(.{ 0, 0 })"#;
    assert_each(&[light, map], program, 1, "and 'camera' in the vertex shader 'vert'");
    assert_each(&["camera.at", &light.replace("binding = 0", "binding = 1")], program, 0, "");
}

#[test]
fn sources_and_modules_are_checked_together() {
    let scratch = Scratch::new();
    scratch.write("sky.vert.zig", stages("vertex main 0:f32"));
    scratch.write("sky.frag.zig", stages("fragment main 0:u32"));
    scratch.write("sea.vert.zig", stages("vertex main 0:u32"));
    assert!(scratch.zspv(&["build", "sky.vert.zig", "-O", "small"]).status.success());
    let check = |files: &str| {
        let output =
            scratch.zspv(&["check", "--format", "short"].into_iter().chain(files.split(' ')).collect::<Vec<_>>());
        (output.status.code().unwrap(), text(&output.stderr))
    };
    let (status, said) = check("sea.vert.zig sky.vert.zig sky.frag.zig");
    assert!(status == 0 && said.starts_with("sky.frag.zig:2:") && said.contains("\nsky.vert.zig:2:"), "{said}");
    let (status, said) = check("sky.frag.zig sky.vert.spv --warnings error");
    assert!(status == 1 && said.contains("'main' of 'sky.vert.spv' writes an output as 'f32'"), "{said}");
    assert_eq!(check("sea.vert.zig sky.frag.zig"), (0, String::new()));
    assert!(check("sky.frag.zig none.spv").1.starts_with("error: cannot read 'none.spv'"));
}

#[test]
fn tessellation_and_geometry_are_followed_through_their_arrays() {
    let shaders = [
        ("vert", "layout(location = 0) out vec3 a; layout(location = 1, component = 2) out vec2 b;
            void main() { a = vec3(0); b = vec2(0); }"),
        ("tesc", "layout(vertices = 3) out; layout(location = 0) in vec3 a[]; layout(location = 1, component = 2) in vec2 b[];
            layout(location = 0) out vec4 c[]; layout(location = 1) patch out float d[2];
            void main() { c[gl_InvocationID] = vec4(a[0], b[0].x); d[0] = 1; }"),
        ("tese", "layout(triangles) in; layout(location = 0) in vec4 c[]; layout(location = 1) patch in float d[2];
            layout(location = 0) out Block { mat2 e; layout(location = 5) dvec3 f; } o;
            void main() { o.e = mat2(c[0].x + d[0]); }"),
        ("geom", "layout(triangles) in; layout(points, max_vertices = 1) out;
            layout(location = 1) in vec2 e[]; layout(location = 5) in dvec3 f[]; layout(location = 3) out float g;
            void main() { g = e[0].x + float(f[0].x); }"),
        ("frag", "layout(location = 3) pervertexEXT in float g[]; layout(location = 9) in vec4 unread;
            layout(location = 0) out float o; void main() { o = g[1]; }"),
    ];
    let changes = [
        ("vert", "component = 2", "component = 0", "reads 'b' at component 2 of location 1, which the vertex"),
        ("tese", "patch in float d[2]", "in float d[]", "as 'f32', but the tessellation control shader"),
        ("tese", "location = 5", "location = 7", "reads 'f' at location 5, which the tessellation evaluation"),
        ("frag", "location = 3", "location = 0", "which the geometry shader 'main' of 'geom.spv' does not write"),
    ];
    assert_changes(&shaders, &changes);
}

#[test]
fn mesh_outputs_have_rates_and_blocks_have_layouts() {
    let shaders = [
        ("task", "layout(binding = 1) uniform sampler2D height;
            void main() { EmitMeshTasksEXT(uint(textureLod(height, vec2(0), 0).x), 1, 1); }"),
        ("mesh", "layout(triangles, max_vertices = 3, max_primitives = 1) out; layout(location = 0) perprimitiveEXT out vec4 a[];
            layout(binding = 0) uniform Scene { mat4 view; vec4 light; } scene; void main() { a[0] = scene.light; }"),
        ("frag", "layout(location = 0) perprimitiveEXT in vec4 a; layout(location = 0) out vec4 o;
            layout(binding = 0) uniform Lit { vec4 padding[4]; vec4 light; } lit; layout(binding = 1) uniform sampler2D map;
            void main() { o = a + lit.light + textureSize(map, 0).x; }"),
    ];
    let changes = [
        ("frag", "perprimitiveEXT", "", "writes 'a' as '@Vector(4, f32)' for each primitive"),
        ("frag", "padding[4]", "padding[3]", "'light' of type '@Vector(4, f32)' at offset 48 where the other"),
        (
            "frag",
            "sampler2D",
            "samplerCube",
            "'height' in the task shader 'main' of 'task.spv', and their types differ",
        ),
    ];
    assert_changes(&shaders, &changes);
}

#[test]
fn ray_stages_share_their_bindings() {
    let shaders = [
        ("rgen", "layout(binding = 0) buffer A { uint a; }; void main() { a = 1; }"),
        (
            "rmiss",
            "layout(location = 0) rayPayloadInEXT uint p; layout(binding = 0) buffer A { uint a; }; void main() { p = a; }",
        ),
    ];
    assert_changes(&shaders, &[("rmiss", "buffer", "uniform", "descriptor differ: uniform buffer and storage buffer")]);
}

#[test]
fn an_output_of_a_mesh_shader_has_an_item_for_each_vertex_or_primitive() {
    let program = |output: &str| {
        format!(
            "const gpu = @import(\"shader\");
            export fn main() callconv(gpu.mesh.shader(.{{ .max_vertices = 4, .max_primitives = 2 }})) void {{
                gpu.mesh.setOutputs(4, 2);
                {output}[0] = @splat(1);
            }}"
        )
    };
    let misfits = [r#"gpu.output([3]gpu.Vec4, "a", .{ .location = 0 })"#, "gpu.outputPositions(5)"];
    assert_each(&misfits, program, 1, "one element for each of the 4 vertices");
    assert_each(&[r#"gpu.output([2]gpu.Vec4, "a", .{ .location = 0 })"#], program, 1, "add '.per_primitive = true'");
    let right =
        [r#"gpu.output([2]gpu.Vec4, "a", .{ .location = 0, .per_primitive = true })"#, "gpu.outputPositions(4)"];
    assert_each(&right, program, 0, "");
}
