//! `zspv run` with NumPy's files and with tables, for buffers, images and render targets.

use serde_json::{Value, json};

use crate::examples::decode_png;
use crate::support::{Scratch, results, run, text, to_bytes, try_run};

const KERNEL: &str = r#"const gpu = @import("shader");
const Particle = extern struct { position: gpu.Vec2, id: i32, mass: f32 };
const numbers = gpu.buffer(i32, "numbers", .{ .binding = 0 });
const points = gpu.buffer(gpu.Vec3, "points", .{ .binding = 1 });
const particles = gpu.buffer(Particle, "particles", .{ .binding = 2 });
export fn negate() callconv(.kernel) void { numbers[0] = -numbers[0]; }
export fn lift() callconv(.kernel) void { points[0][2] += 1; }
export fn move() callconv(.kernel) void { particles[0].position[0] += 1; }
"#;

/// A file as NumPy writes it.
fn npy(description: &str, is_fortran: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if is_fortran { "True" } else { "False" };
    let header = format!("{{'descr': {description}, 'fortran_order': {order}, 'shape': {shape}, }}");
    let header = format!("{header:<181}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat()
}

/// The header without spaces, and the data.
fn split_npy(file: &[u8]) -> (String, &[u8]) {
    let (header, data) = file[10..].split_at(u16::from_le_bytes([file[8], file[9]]).into());
    (text(header).split_whitespace().collect(), data)
}

fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// What the interpreter prints for a buffer that is read from a file, or else its error.
fn through(entry: &str, buffer: &str, name: &str, file: &[u8]) -> Result<Value, String> {
    let scratch = Scratch::new();
    scratch.write("main.zig", KERNEL);
    scratch.write(name, file);
    let ran =
        try_run(&scratch, &format!("main.zig --device interpreter --entry {entry} --set {buffer}=@{name}")).unwrap();
    if ran.status == 0 { Ok(results(&ran.output)[buffer].take()) } else { Err(ran.errors) }
}

#[test]
fn numbers_are_read_by_value_from_any_type_and_order() {
    let numbers = |name, file: &[u8]| through("negate", "numbers", name, file);
    let wide = [3_i64, -4].map(i64::to_le_bytes).concat();
    assert_eq!(numbers("a.npy", &npy("'<i8'", false, "(2,)", &wide)), Ok(json!([-3, -4])));
    assert_eq!(numbers("a.NPY", &npy("'>u2'", false, "(2,)", &[0, 3, 1, 0])), Ok(json!([-3, 256])));
    assert_eq!(numbers("a.npy", &npy("'|u1'", true, "(2, 3)", &[1, 4, 2, 5, 3, 6])), Ok(json!([-1, 2, 3, 4, 5, 6])));
    assert_eq!(numbers("a.json", b"[3.0, 1e2, -0.0]"), Ok(json!([-3, 100, 0])));
    assert_eq!(numbers("é.csv", "\u{feff}count\r\n 3\t\r\n\"4\"".as_bytes()), Ok(json!([-3, 4])));
    assert_eq!(numbers("a.tsv", b"3\t4.0\n5\t6"), Ok(json!([-3, 4, 5, 6])));
    assert_eq!(numbers("a.weights", &to_bytes(&[3])), Ok(json!([-3])));

    let points = npy("'<f4'", false, "(2, 3)", &floats(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]));
    assert_eq!(through("lift", "points", "a.npy", &points), Ok(json!([[1.0, 2.0, 4.0], [4.0, 5.0, 6.0]])));
    let particles =
        through("move", "particles", "a.csv", b"# from a sheet\nID,Mass,position.0,position.1,\n-7,0.5,1,2,\n,,,,\n  ");
    assert_eq!(particles, Ok(json!([{ "position": [2.0, 2.0], "id": -7, "mass": 0.5 }])));
}

#[test]
fn a_file_that_does_not_fit_is_refused_with_the_cause() {
    let pairs = npy("'<f4'", false, "(3, 2)", &[0; 24]);
    for (entry, buffer, name, file, expected) in [
        (
            "negate",
            "numbers",
            "a.npy",
            &npy("'<f4'", false, "(1,)", &floats(&[1.5]))[..],
            "in item 0, expected an integer",
        ),
        ("negate", "numbers", "a.npy", &npy("'<i4'", false, "(99999999999,)", &[0; 4]), "fewer than its header says"),
        ("negate", "numbers", "a.npy", &npy("'<c8'", false, "(1,)", &[0; 8]), "is no integer or float"),
        ("negate", "numbers", "a.npy", b"1,2", "not a NumPy array"),
        ("negate", "numbers", "a.csv", b"1\nfour\n", "'four' on line 2 is not a number"),
        ("negate", "numbers", "a.csv", b"1;2\n", "cells have commas between them"),
        ("negate", "numbers", "a.csv", b"n/a\n2\n", "'n/a' on line 1 is not a number"),
        ("negate", "numbers", "a.csv", b"1,2\n3\n", "line 2 has 1 cells"),
        ("negate", "numbers", "a.txt", b"1 2 ", "no '.txt' format"),
        ("negate", "numbers", "a.jsonl", b"[1]\n", "'raw:a.jsonl' takes its bytes"),
        ("lift", "points", "a.npy", &pairs, "items of 3 numbers each, and the file has the shape [3, 2]"),
        ("move", "particles", "a.csv", b"id,mass,x,y\n1,2,3,4", "no column 'position.0'"),
    ] {
        let errors = through(entry, buffer, name, file).unwrap_err();
        assert!(errors.contains(expected), "{errors}");
    }
}

#[test]
fn results_are_saved_by_their_types_and_read_back() {
    let scratch = Scratch::new();
    scratch.write("main.zig", KERNEL);
    let interpret = |arguments: &str| try_run(&scratch, &format!("main.zig --device interpreter {arguments}")).unwrap();
    interpret("--entry lift --set points=[1,2,3],[4,5,6] --save points=p.npy --save points=p.csv");
    let file = scratch.read("p.npy");
    let (header, data) = split_npy(&file);
    assert!(header.contains("'descr':'<f4'") && header.contains("'shape':(2,3"), "{header}");
    assert_eq!(data, floats(&[1.0, 2.0, 4.0, 4.0, 5.0, 6.0]));
    assert_eq!(text(&scratch.read("p.csv")), "1.0,2.0,4.0\n4.0,5.0,6.0\n");

    for name in ["q.npy", "q.csv"] {
        interpret(&format!("--entry move --set particles=[[[1,0.1],-7,\"inf\"]] -o {name}"));
        let again = results(&interpret(&format!("--entry move --set particles=@{name}")).output);
        assert_eq!(again["particles"], json!([{ "position": [3.0, 0.1], "id": -7, "mass": "inf" }]));
    }
    for name in ["n.yaml", "n.npz", "n.jpg", "n.png"] {
        assert!(
            interpret(&format!("--entry negate --set numbers=1 -o {name}")).status == 1 && !scratch.path(name).exists()
        );
    }
    scratch.write("n.txt", "1234");
    assert_eq!(interpret("--entry negate --set numbers=raw:n.txt").output, format!("numbers = [-{}]\n", 0x3433_3231));
}

const TEXTURES: &str = r#"const gpu = @import("shader");
const counts = gpu.texture("counts", .{ .binding = 0, .channel = i32 });
const heights = gpu.texture("heights", .{ .binding = 1 });
const shadow = gpu.texture("shadow", .{ .binding = 2, .depth = true });
const halves = gpu.image("halves", .{ .binding = 3, .format = .rgba16f });
const out = gpu.buffer(f32, "out", .{ .binding = 4 });
export fn main() callconv(.kernel) void {
    out[0] = @floatFromInt(counts.fetch(.{ 1, 0 }, 0)[0]);
    out[1] = heights.sampleWith(.{ 0.5, 0.5 }, .{ .lod = 0 })[0];
    out[2] = shadow.sampleWith(.{ 0.25, 0.5 }, .{ .lod = 0, .compare = 0.5 });
    out[3] = shadow.sampleWith(.{ 0.75, 0.5 }, .{ .lod = 0, .compare = 0.5 });
    halves.store(.{ 0, 0 }, halves.load(.{ 0, 0 }) * gpu.vec4(2, 2, 2, 2));
}"#;

#[test]
fn textures_hold_integers_floats_and_depths() {
    let scratch = Scratch::new();
    scratch.write("main.zig", TEXTURES);
    scratch.write("heights.npy", npy("'<f4'", false, "(1, 2)", &floats(&[-10.0, 1000.0])));
    scratch.write("shadow.csv", "0.25,0.75");
    let values =
        "--set counts=[[5,-70000]] --set heights=@heights.npy --set shadow=@shadow.csv --set halves=[[[1.5,-2,300]]]";
    let Some(printed) = run(&scratch, &format!("main.zig {values} --set out=zeros:4 --save halves=h.csv")) else {
        return;
    };
    assert_eq!(results(&printed)["out"], json!([-70000.0, 495.0, 0.0, 1.0]));
    assert_eq!(text(&scratch.read("h.csv")), "3,-4,600,2\n");
}

const TARGETS: &str = r#"const gpu = @import("shader");
const turn = gpu.input(gpu.Mat2, "turn", .{ .location = 0 });
const corner = gpu.input(gpu.IVec2, "corner", .{ .location = 3 });
const colour = gpu.output(gpu.Vec4, "colour", .{ .location = 0 });
const normal = gpu.output(gpu.Vec2, "normal", .{ .location = 1 });
const id = gpu.output(u32, "id", .{ .location = 3 });
export fn place() callconv(gpu.vertex) void {
    gpu.position.* = gpu.join(turn.*.mul(@as(gpu.Vec2, @floatFromInt(corner.*))), gpu.vec2(0.25, 1));
}
export fn paint() callconv(gpu.fragment) void {
    colour.* = .{ 1, 0, 0, 1 };
    normal.* = .{ -3, 1 };
    id.* = 70000;
}"#;

#[test]
fn integers_and_matrices_reach_vertices_and_every_target_is_saved() {
    let scratch = Scratch::new();
    scratch.write("main.zig", TARGETS);
    let mirror = "[[-1,0],[0,1]]";
    let arguments =
        format!("main.zig --size 2x1 --set corner=[0,-9],[9,0],[0,9] --set turn={mirror},{mirror},{mirror}");
    let Some(_) = run(&scratch, &arguments) else { return };
    assert_eq!(decode_png(&scratch.read("main.png")).1, [255, 0, 0, 255, 0, 0, 0, 255]);
    assert_eq!(decode_png(&scratch.read("main.normal.png")).1, [0, 255, 0, 255, 0, 0, 0, 255]);
    assert_eq!(split_npy(&scratch.read("main.id.npy")).1, to_bytes(&[70000, 0]));

    run(&scratch, &format!("{arguments} -o exact.npy --save depth=depth.csv"));
    assert_eq!(split_npy(&scratch.read("exact.normal.npy")).1, floats(&[-3.0, 1.0, 0.0, 0.0]));
    assert_eq!(text(&scratch.read("depth.csv")), "0.25,1.0\n");
    assert!(try_run(&scratch, &format!("{arguments} -o photo.jpg")).unwrap().errors.contains("no '.jpg' format"));
}
