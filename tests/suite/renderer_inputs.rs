//! What `zspv run` makes of the values and flags for a renderer's stages and resources, right or wrong.

use serde_json::{Value, json};

use crate::renderer::link_scene;
use crate::support::{Scratch, glslang, results, run, text, to_bytes, try_run, zspv};

const RAYS: &str = "rays.rgen rays.floor.rchit rays.holes.rahit rays.disc.rchit rays.round.rint";
const QUADS: &str = "corners.vert patches.tesc tessellated_quads.tese tint.frag";

/// `None` after a skip.
fn compile(files: &[(&str, &str)]) -> Option<Scratch> {
    let scratch = Scratch::new();
    let mut link = zspv();
    link.arg("link");
    for &(name, source) in files {
        let module = glslang(&scratch.write(name, format!("#version 460\n{source}")), &[])?;
        link.arg(scratch.write(&format!("{name}.spv"), module));
    }
    scratch.write("scene.spv", scratch.produce(link.arg("-o")));
    Some(scratch)
}

fn check_refusals(files: &str, cases: &[(&str, &str)]) {
    let Some(scratch) = link_scene(files) else { return };
    for (arguments, message) in cases {
        let output =
            zspv().args(["run", "scene.spv"]).args(arguments.split_whitespace()).current_dir(scratch.path("")).output();
        let (status, errors) = output.map(|output| (output.status.code(), text(&output.stderr))).unwrap();
        let has_no_device = errors.contains("; install") || errors.contains("which the device lacks");
        assert!(status == Some(1) && (errors.contains(message) || has_no_device), "{arguments}: {errors}");
    }
}

#[test]
fn a_wrong_acceleration_structure_is_named() {
    check_refusals(
        RAYS,
        &[
            ("", "'scene' needs a value"),
            ("--set scene=1,2,3,4", "in instance 0, each triangle takes 9 numbers, and there are 4"),
            ("--set scene.boxes=0,0,0,1,1,-1", "its least corner"),
            ("--set scene.boxes=0,0,0,1,1,1e99", "must be finite"),
            ("--set scene.triangles=0,0,0 --set scene.indices=0,0,1", "there is no point 1 among the 1"),
            ("--set scene.boxes=0,0,0,1,1,1 --set scene.hit_group=0", "hit group 0 has no intersection shader"),
            ("--set scene.boxes=0,0,0,1,1,1 --set scene.hit_group=2", "there is no hit group 2; the pipeline has 2"),
            ("--set scene.boxes=0,0,0,1,1,1 --set scene.mask=256", "'mask' is from 0 to 255"),
            ("--set scene.boxes=0,0,0,1,1,1 --set scene.transform=1,2", "3 rows of 4"),
            ("--set scene.boxes=0,0,0,1,1,1 --set scene.transform=1,2,3,0,4,5,6,0,7,8,9,0", "has no inverse"),
            ("--set scene.colour=1", "there is no field 'colour'"),
            (
                r#"--set scene.geometries=[{"boxes":[0,0,0,1,1,1]},{"triangles":[0,0,0,1,1,1,2,2,2]}]"#,
                "an instance each",
            ),
            ("--set scene=raw:scene.spv", "it takes JSON"),
            ("--set scene=[] --hit-group floor,disc", "two shaders of one stage"),
            ("--set scene=[] --hit-group main", "'main' is no closest-hit, any-hit or intersection shader"),
            ("--set scene=[] --layers 2", "'--layers' needs a fragment shader"),
            ("--set scene=[] --groups 60000x60000", "rays in a launch"),
            ("--set scene=[] --device interpreter", "unsupported: tracing rays in the interpreter"),
        ],
    );
}

#[test]
fn a_draw_that_cannot_be_done_is_named() {
    check_refusals(
        QUADS,
        &[
            ("--set points=0,0 --set corner=zeros:4 --patch-size 9999", "vertices in a patch, and this needs 9999"),
            ("--set points=0,0 --set corner=zeros:4 --viewports 9999", "viewports, and this needs 9999"),
            ("--set points=0,0 --set corner=zeros:4 --layers 9999", "9999 layers of 360 rows"),
            ("--set points=0,0 --set corner=zeros:4 --hit-group main", "'--hit-group' needs a ray generation shader"),
        ],
    );
    check_refusals("corners.vert patches.tesc tint.frag", &[("", "one fragment shader and the stages before it")]);
    check_refusals("views.vert tint.frag", &[("--size 1x1 --layers 40", "views, and this needs 40")]);
    check_refusals(
        "subpass.frag",
        &[
            (
                "--size 2x2 --set albedo=2x2 --set mask=2x1",
                "subpass input 0 has one layer of 2x1, which does not cover",
            ),
            ("--patch-size 3", "'--patch-size' needs the stages of a tessellation"),
        ],
    );
}

#[test]
fn a_wrong_length_or_element_is_named() {
    check_refusals(
        "lengths.comp",
        &[
            ("--set COUNT=0", "has no items"),
            ("--set COUNT=4000000000", "is too large"),
            ("--set COUNT=3 --set numbers=1,2", "expected a list of 3"),
            ("--set copies[2]=1", "no variable 'copies[2]'; it has 'numbers', 'copies[0]', 'copies[1]'"),
            ("--set COUNT=100000", "bytes of workgroup memory, and this needs 400000"),
        ],
    );
    check_refusals(
        "buffer_arrays.comp",
        &[
            ("--set lists[1]=1", "'lists[0]' needs a value"),
            ("--set lists[4294967295]=1", "at most 4096 elements of 'lists'"),
            ("--set lists=1,1 --set lists[1]=1,1 --device interpreter", "the index is 2, and the length is 2"),
        ],
    );
    check_refusals(
        "texel_buffers.comp",
        &[
            ("--set weights=1", "'--set pairs=zeros:64'"),
            ("--set pairs=[[1,2,3]]", "a list of texels with up to 2 channels"),
        ],
    );
    check_refusals(
        "matrices.comp",
        &[
            ("--set diagonal=0 --set 0=64 --set SIDE=3", "lacks a cooperative matrix of 3x3 f16"),
            ("--set diagonal=0 --set 0=3", "need whole subgroups"),
        ],
    );
}

/// Each format with the first texel that the host gives, and with what the shader must then read from it.
fn storage_formats() -> Vec<(String, Value, Value)> {
    let kinds = [
        (&["16f", "32f"][..], json!([0.5, -2, 3, 4]), json!([0.5, -2.0, 3.0, 4.0])),
        (&["8", "16"], json!([1.0, 0.0, 0.0, 1.0]), json!([1.0, 0.0, 0.0, 1.0])),
        (&["8_snorm", "16_snorm"], json!([-1.0, 1.0, 0.0, -1.0]), json!([-1.0, 1.0, 0.0, -1.0])),
        (&["8ui", "16ui", "32ui"], json!([200, 2, 3, 4]), json!([200.0, 2.0, 3.0, 4.0])),
        (&["8i", "16i", "32i"], json!([-100, 2, 3, 4]), json!([-100.0, 2.0, 3.0, 4.0])),
    ];
    let mut formats = vec![
        ("rgb10_a2".into(), json!([1.0, 0.0, 1.0, 0.0]), json!([1.0, 0.0, 1.0, 0.0])),
        ("rgb10_a2ui".into(), json!([1023, 2, 513, 3]), json!([1023.0, 2.0, 513.0, 3.0])),
        ("r11f_g11f_b10f".into(), json!([0.5, 65, 33]), json!([0.5, 65.0, 33.0])),
        ("r64ui".into(), json!([10_000_000_000_u64]), json!([1e10])),
        ("r64i".into(), json!([-10_000_000_000_i64]), json!([-1e10])),
    ];
    for (channels, count) in [("r", 1), ("rg", 2), ("rgba", 4)] {
        let first = |all: &Value| Value::from(&all.as_array().unwrap()[..count]);
        for (endings, given, seen) in &kinds {
            formats.extend(endings.iter().map(|ending| (format!("{channels}{ending}"), first(given), first(seen))));
        }
    }
    formats
}

#[test]
fn every_storage_format_is_read_and_written() {
    let formats = storage_formats();
    assert_eq!(formats.len(), 41);
    // Some devices have few storage images.
    for group in formats.chunks(7) {
        let (mut declarations, mut body, mut arguments) = (String::new(), String::new(), String::new());
        for (index, (format, given, _)) in group.iter().enumerate() {
            let sign = if format.ends_with("ui") {
                "u"
            } else if format.ends_with('i') {
                "i"
            } else {
                ""
            };
            let width = if format.contains("64") { "64" } else { "" };
            declarations += &format!("layout(binding = {index}, {format}) uniform {sign}{width}image2D {format}_;\n");
            body += &format!(
                "seen[{index}] = vec4(imageLoad({format}_, ivec2(0)));
                imageStore({format}_, ivec2(1, 0), imageLoad({format}_, ivec2(0)));\n"
            );
            let zeros = Value::from(vec![0; given.as_array().unwrap().len()]);
            arguments += &format!(" --set {format}_=[[{given},{zeros}]] --save {format}_={format}.json");
        }
        let source = format!(
            "#extension GL_EXT_shader_image_int64 : require
            #extension GL_EXT_shader_explicit_arithmetic_types : require
            {declarations} layout(binding = 9) buffer Seen {{ vec4 seen[7]; }}; void main() {{ {body} }}"
        );
        let Some(scratch) = compile(&[("formats.comp", &source)]) else { return };
        let Some(printed) = run(&scratch, &format!("scene.spv --groups 1 {arguments}")) else { continue };
        let seen = &results(&printed)["seen"]["seen"];
        for (index, (format, _, expected)) in group.iter().enumerate() {
            let expected = expected.as_array().unwrap();
            assert_eq!(seen[index].as_array().unwrap()[..expected.len()], expected[..], "{format}");
            let saved: Value = serde_json::from_slice(&scratch.read(&format!("{format}.json"))).unwrap();
            assert_eq!(saved["value"][0][0], saved["value"][0][1], "{format}");
            if format.contains("10") {
                let floats: Vec<_> =
                    saved["value"][0][1].as_array().unwrap().iter().map(|channel| json!(channel.as_f64())).collect();
                assert_eq!(floats, *expected, "{format}");
            }
        }
    }
}

#[test]
fn the_push_constants_of_linked_stages_share_their_bytes() {
    let vertex = "layout(push_constant) uniform Near { float reach; } near;
        void main() { gl_Position = vec4(vec2(gl_VertexIndex % 2, gl_VertexIndex / 2) * near.reach - 1, 0, 1); }";
    let fragment = "layout(push_constant) uniform Far { layout(offset = 4) float shade; } far;
        layout(location = 0) out float colour; void main() { colour = far.shade; }";
    let Some(scratch) = compile(&[("push.vert", vertex), ("push.frag", fragment)]) else { return };
    let Some(printed) = run(&scratch, "scene.spv --set near=9 --set far=0.25 --pixel 0,0") else { return };
    assert_eq!(printed, "out colour = 0.25\n");
}

#[test]
fn rays_are_a_step_of_a_sequence() {
    let Some(scratch) = link_scene("ray_groups.rgen ray_groups.numbers.rchit") else { return };
    let steps = "--set hits=zeros:2 --set scene=[0,0,1],[9,0,1],[0,9,1] --dispatch main --groups 2 \
        --dispatch main --set scene.custom_index=7 --repeat 1";
    let Some(ran) = try_run(&scratch, &format!("scene.spv {steps}")) else { return };
    assert_eq!(ran.output, "hits = [[0.0,7.0,0.0,0.0],[0.0,0.0,0.0,0.0]]\n", "{}", ran.errors);
    assert!(ran.errors.contains("all 2 dispatches"), "{}", ran.errors);
}

#[test]
fn a_report_names_the_invocations_of_every_stage_in_order() {
    let scratch = Scratch::new();
    scratch.write("main.zig", r#"export fn main() callconv(.kernel) void { @import("std").debug.print("a", .{}); }"#);
    assert!(scratch.zspv(&["build", "main.zig", "--checks", "0:0"]).status.success());
    let (half, one) = (0.5_f32.to_bits(), 1_f32.to_bits());
    let records = [
        ([1, 0, 2, 0], "control point 2 of patch 0"),
        ([1, 1, 0, 0], "control point 0 of patch 1"),
        ([2, 0, one, half], "point (1, 0.5) of patch 0"),
        ([2, 3, 0, 0], "point (0, 0) of patch 3"),
        ([3, 4, 1, 0], "geometry invocation 1 of primitive 4"),
        ([5313, 7, 0, 0], "launch 7"),
        ([5316, 1, 2, 0], "closest hit of launch (1, 2, 0)"),
    ];
    let mut words = [vec![1], vec![0; 163]].concat();
    words.extend(records.iter().rev().flat_map(|&([stage, x, y, z], _)| [6, stage, x, y, z, b'!'.into()]));
    words.resize(1 << 16, 0);
    scratch.write("report.bin", to_bytes(&words));
    let expected: String = records.iter().map(|(_, name)| format!("[{name}] !\n")).collect();
    assert_eq!(text(&scratch.zspv(&["report", "main.spv", "report.bin"]).stderr), expected);
}
