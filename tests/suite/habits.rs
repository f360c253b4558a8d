//! What is said to one who writes as in GLSL or HLSL. Every suggestion must compile.

use std::fs;

use zspv::{Diagnostic, Options};

use crate::support::{InMemory, path};

const PRELUDE: &str = r#"const gpu = @import("shader");
const normal = gpu.input(gpu.Vec3, "normal", .{ .location = 0 });
const time = gpu.input(f32, "time", .{ .location = 1 });
const colour = gpu.output(gpu.Vec4, "colour", .{ .location = 0 });
const map = gpu.texture("map", .{ .binding = 0 });
const image = gpu.image("image", .{ .binding = 1, .format = .rgba8unorm, .access = .read_write });
const counts = gpu.buffer(u32, "counts", .{ .binding = 2 });
const camera = gpu.uniform(extern struct { view: gpu.Mat4 }, "camera", .{ .binding = 3 });
export fn main() callconv(gpu.fragment) void {
    var v = gpu.frag_coord;
    const x, const y, const n, const pointer, const matrix = .{ v[0], v[1], counts[0], &counts[1], camera.view };
    const uv: gpu.Vec2, const at: gpu.IVec2, const value: gpu.Vec2 = .{ @splat(x), @splat(0), @splat(y) };
    _ = .{ &v, n, pointer, matrix, uv, at, value };
"#;

fn diagnostics(statement: &str) -> Vec<Diagnostic> {
    zspv::check(&Options::new("main.zig"), &InMemory(format!("{PRELUDE}{statement};\n}}").as_bytes())).diagnostics
}

/// The code that is quoted in the advice on the only error of a statement.
#[track_caller]
fn suggestions(statement: &str) -> Vec<String> {
    let [error] = &diagnostics(statement)[..] else { panic!("{statement}: {:#?}", diagnostics(statement)) };
    let advice = error.notes.iter().filter(|note| note.location.is_none());
    advice.flat_map(|note| note.message.split('\'').skip(1).step_by(2)).map(String::from).collect()
}

/// Each case is a wrong statement, the part of it that the first suggestion replaces, and a part of that suggestion.
#[track_caller]
fn assert_mended(cases: &[(&str, &str, &str)]) {
    let fault = |&(statement, wrong, expected): &(&str, &str, &str)| {
        let found = suggestions(statement);
        let Some(first) = found.first().filter(|first| first.contains(expected)) else {
            return Some(format!("{statement}: {found:?}\n"));
        };
        let mended = statement.replacen(wrong, first, 1);
        diagnostics(&mended).first().map(|error| format!("{mended}: {error}\n"))
    };
    let faults: String = cases.iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn an_operator_on_a_matrix_names_the_method() {
    let cases = [
        ("camera.view * v", "camera.view.mul(v)"),
        ("matrix * matrix.inverse()", "matrix.mul(matrix.inverse())"),
        ("v * matrix", "matrix.mulLeft(v)"),
        ("2.0 * matrix", "matrix.scale(2.0)"),
        ("matrix / 2", "matrix.scale("),
        ("matrix + matrix", "matrix.add(matrix)"),
        ("matrix - matrix", "matrix.add("),
        ("matrix * colour", "matrix.mul(colour.*)"),
        ("matrix[0]", "matrix.columns[0]"),
    ];
    cases.iter().for_each(|&(wrong, expected)| assert_mended(&[(&format!("_ = {wrong}"), wrong, expected)]));
}

#[test]
fn a_vector_with_a_number_gets_a_call_or_a_typed_splat() {
    for (wrong, number) in
        [("v * 2.0", "2.0"), ("x * v", "x"), ("v * n", "n"), ("1 - v", "1"), ("v / x", "x"), ("v < 0.5", "0.5")]
    {
        let found = suggestions(&format!("_ = {wrong}"));
        assert!(!found.is_empty() && found[0].starts_with("gpu.scale(v, ") == wrong.contains('*'), "{found:?}");
        for suggestion in found {
            let mended = if suggestion.starts_with("gpu.") { suggestion } else { wrong.replace(number, &suggestion) };
            assert_eq!(diagnostics(&format!("_ = {mended}")), [], "{mended}");
        }
    }
    assert_mended(&[("v *= 2.0", "2.0", "@splat(2.0)"), ("v = x", "x", "@splat(x)")]);
}

#[test]
fn a_swizzle_names_a_lane_or_a_function() {
    assert_mended(&[
        ("_ = v.y", "v.y", "v[1]"),
        ("colour.a = 1", "colour.a", "colour[3]"),
        ("_ = v.xyz", "v.xyz", "gpu.xyz(v)"),
        ("_ = (v + v).wzyx", "(v + v).wzyx", "gpu.swizzle((v + v), .wzyx)"),
        ("_ = normal.xy", "normal.xy", "(normal.*"),
        ("_ = uv.z", "uv.z", "uv[0]"),
        ("v.yz = value", "v.yz = value", "gpu.set(&v, .yz, value)"),
        ("colour.rg = value", "colour.rg = value", "gpu.set(colour, "),
    ]);
}

#[test]
fn a_variable_that_starts_as_a_float_is_given_a_float_type() {
    assert_mended(&[("var s = 0.0; _ = &s", "var s = 0.0;", "s: f32"), ("var s = 0; _ = &s", "var s = 0;", "s: u32")]);
}

#[test]
fn a_varying_is_read_and_written_through_its_pointer() {
    assert_mended(&[
        ("colour = v", "colour", "colour.*"),
        ("colour = .{ 1, 0, 0, 1 }", "colour", "colour.*"),
        ("colour += v", "colour", "colour.*"),
        ("_ = time * 2.0", "time", "time.*"),
        ("_ = time + x", "time", "time.*"),
        ("_ = x - time", "time", "time.*"),
        ("_ = time < 1", "time", "time.*"),
        ("_ = -time", "time", "time.*"),
        ("_ = @sin(time)", "time", "time.*"),
        ("v[0] = time", "time", "time.*"),
        ("_ = gpu.mix(x, y, time)", "time", "time.*"),
    ]);
    assert!(suggestions("_ = gpu.length(normal)").last().is_some_and(|advice| advice.ends_with(".*")));
}

#[test]
fn an_unknown_name_gets_the_nearest_or_its_counterpart() {
    assert_mended(&[
        ("_ = gpu.normalise(v)", "normalise", "normalize"),
        ("_ = gpu.lerp(v, v, x)", "gpu.lerp(v, v, x)", "gpu.mix("),
        ("_ = gpu.cros(normal.*, normal.*)", "cros", "cross"),
        ("_ = @as(gpu.Vector4, v)", "Vector4", "Vec4"),
        ("_ = gpu.subgroup.add(x)", "gpu.subgroup.add(x)", "reduce(.add, x)"),
        ("_ = gpu.texture(map, uv)", "gpu.texture(map, uv)", "map.sample(uv)"),
        ("_ = frac(x)", "frac(x)", "gpu.fract("),
        ("_ = smoothstep(0, 1, x)", "smoothstep", "gpu.smoothstep"),
        ("_ = gl_FragCoord", "gl_FragCoord", "gpu.frag_coord"),
        ("_ = gpu.gl_FrontFacing", "gpu.gl_FrontFacing", "gpu.front_facing"),
        ("_ = gpu.fragCoord", "gpu.fragCoord", "gpu.frag_coord"),
        ("_ = subgroupElect()", "subgroupElect", "gpu.subgroup.elect"),
        ("const k: float = 1; _ = k", "float", "f32"),
        ("const k: gpu.ivec2 = at; _ = k", "gpu.ivec2", "gpu.IVec2"),
    ]);
    assert_eq!(suggestions("gl_Position = v"), ["gpu.position.*"]);
    assert_eq!(suggestions("gpu.position = v"), ["gpu.position.*"]);
    assert_eq!(suggestions("_ = gl_WorkGroupID"), ["gpu.workgroup_id"]);
}

/// Analysis alone finds a wrong spelling. Which stage may use it is no matter here.
#[test]
fn every_spelling_in_the_table_compiles() {
    let table = fs::read_to_string(path("src/dialects.rs")).unwrap();
    let rows =
        table.lines().filter_map(|line| line.strip_prefix("    (\"")?.strip_suffix("\"),")?.split_once("\", \""));
    let statements: Vec<_> = rows.map(|(_, spelling)| format!("_ = {}", spelling.replace("\\\"", "\""))).collect();
    let mut found = diagnostics(&statements.join(";\n"));
    found.retain(|error| !error.message.contains("in a fragment shader"));
    assert!(statements.len() > 70 && found.is_empty(), "{found:#?}");
}
