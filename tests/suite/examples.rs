//! Runs every example by the command in its own header, and checks the pixels or the results.

use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use zspv::FileSystem;
use zspv::device::Api;
use zspv::spirv::Module;

use crate::support::{Random, Scratch, build, files, for_each, options, path, results, run, succeed, text, tool};

/// The examples with results, which have a test each. Every other one must have a picture.
const KERNELS: [&str; 7] =
    ["cooperative_multiply", "matrix_multiply", "medians", "opencl_kernel", "particles", "prefix_sum", "radix_sort"];
const LIBRARY: &str = "examples/library/statistics.zig";

fn name(source: &Path) -> &str {
    source.file_stem().unwrap().to_str().unwrap()
}

/// The examples for Vulkan.
pub fn shaders() -> Vec<PathBuf> {
    files("examples", "zig").into_iter().filter(|source| name(source) != "opencl_kernel").collect()
}

fn compile(source: &Path) -> Module {
    build(&options(source, if name(source) == "opencl_kernel" { Api::OpenCl } else { Api::Vulkan }), &FileSystem)
}

/// A copy of what an example's command reads, and that command's arguments.
fn prepare(name: &str) -> (Scratch, String) {
    let (scratch, file) = (Scratch::new(), format!("examples/{name}.zig"));
    for file in [&*file, "docs/images/sunset.png", "examples/shadows.json", "examples/library/camera.zig", LIBRARY] {
        scratch.write(file, fs::read(path(file)).unwrap());
    }
    let source = fs::read_to_string(path(&file)).unwrap().replace("\r\n", "\n").replace("\\\n//!", "");
    (scratch, source.lines().find_map(|line| line.strip_prefix("//! zspv run ")).unwrap().into())
}

/// The results of the example's command, with more arguments that override its own. The interpreter must find no fault.
fn run_example(name: &str, more: &str) -> Option<Value> {
    let (scratch, arguments) = prepare(name);
    run(&scratch, &format!("{arguments} {more} --device interpreter"));
    run(&scratch, &format!("{arguments} {more}")).map(|printed| results(&printed))
}

/// The width, the height and the RGBA bytes.
pub fn decode_png(file: &[u8]) -> ((u32, u32), Vec<u8>) {
    let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    (reader.info().size(), pixels)
}

#[test]
fn every_example_is_valid_and_has_no_assembly() {
    for_each(files("examples", "zig"), |source| {
        assert!(compile(source).entry_points().next().is_some());
        assert!(!fs::read_to_string(source).unwrap().contains("asm"));
    });
}

#[test]
fn every_picture_is_the_one_in_the_manual() {
    let mut sources = files("examples", "zig");
    sources.retain(|source| !KERNELS.contains(&name(source)));
    for_each(sources, |source| {
        let ((scratch, arguments), picture) = (prepare(name(source)), format!("{}.png", name(source)));
        let Some(_) = run(&scratch, &arguments) else { return };
        let (size, actual) = decode_png(&scratch.read(&picture));
        let (expected_size, expected) = decode_png(&fs::read(path("docs/images").join(picture)).unwrap());
        assert_eq!(size, expected_size);
        // Devices round differently, and disagree about a few pixels on edges.
        let wrong = actual.iter().zip(&expected).filter(|(actual, expected)| actual.abs_diff(**expected) > 3).count();
        assert!(wrong < expected.len() / 1000, "{wrong} of {} channels differ", expected.len());
    });
}

fn random_numbers(count: usize, limit: usize) -> Vec<usize> {
    let mut random = Random(count as u64);
    (0..count).map(|_| random.below(limit)).collect()
}

#[test]
fn matrices_are_multiplied_across_tiles() {
    let Some(small) = run_example("matrix_multiply", "") else { return };
    assert_eq!(small, json!({ "product": [58.0, 64.0, 139.0, 154.0] }));

    let (rows, inner, columns) = (19, 37, 33);
    let (left, right) = (random_numbers(rows * inner, 10), random_numbers(inner * columns, 10));
    let (size, product) = ([rows, inner, columns], json!(product([rows, inner, columns], &left, &right)));
    for api in ["", "-target spirv64-opencl"] {
        let found = run_example("matrix_multiply", &format!("--groups 3x2 {} {api}", factors(size, &left, &right)));
        assert!(found.is_none_or(|found| found["product"] == product), "{api}");
    }
}

/// The arguments that set two matrices, and make room for their product.
fn factors([rows, inner, columns]: [usize; 3], left: &[usize], right: &[usize]) -> String {
    let (left, right, room) = (json!(left), json!(right), rows * columns);
    format!("--set size={rows},{inner},{columns} --set left={left} --set right={right} --set product=zeros:{room}")
}

fn product([rows, inner, columns]: [usize; 3], left: &[usize], right: &[usize]) -> Vec<f64> {
    let term = |at: usize, step: usize| left[at / columns * inner + step] * right[step * columns + at % columns];
    (0..rows * columns).map(|at| (0..inner).map(|step| term(at, step) as f64).sum()).collect()
}

#[test]
fn matrix_units_multiply_across_tiles() {
    let (rows, inner, columns) = (16, 24, 40);
    let (left, right) = (random_numbers(rows * inner, 10), random_numbers(inner * columns, 10));
    let (scratch, arguments) = prepare("cooperative_multiply");
    let Some(printed) = run(&scratch, &format!("{arguments} {}", factors([rows, inner, columns], &left, &right)))
    else {
        return;
    };
    assert_eq!(results(&printed)["product"], json!(product([rows, inner, columns], &left, &right)));
}

#[test]
fn prefix_sums_carry_across_subgroups_and_rounds() {
    let Some(small) = run_example("prefix_sum", "") else { return };
    assert_eq!(small, json!({ "numbers": [3, 4, 8, 9, 14, 23, 25, 31] }));

    let numbers = random_numbers(300, 1000);
    let sums: Vec<usize> = (0..numbers.len()).map(|last| numbers[..=last].iter().sum()).collect();
    assert_eq!(
        run_example("prefix_sum", &format!("--set numbers={}", json!(numbers))).unwrap()["numbers"],
        json!(sums)
    );
}

#[test]
fn twelve_dispatches_sort_keys_across_workgroups() {
    let Some(small) = run_example("radix_sort", "") else { return };
    assert_eq!(small, json!({ "keys": [3, 3, 99, 512, 70000, 4_000_000_000_u32] }));

    let (mut keys, (scratch, arguments)) = (random_numbers(700, 1 << 32), prepare("radix_sort"));
    let larger =
        format!("--set keys={} --set spare=zeros:700 --set offsets=zeros:768 --groups 3 --dispatch", json!(keys));
    let arguments = arguments.replacen("--dispatch", &larger, 1);
    keys.sort_unstable();
    for mode in ["fast", "safe"] {
        assert_eq!(results(&run(&scratch, &format!("{arguments} -O {mode}")).unwrap())["keys"], json!(keys));
    }
}

#[test]
fn particles_launch_fall_and_bounce() {
    let Some(launched) = run_example("particles", "") else { return };
    let number = |value: &Value| value.as_f64().unwrap();
    for seed in 1_u32..=3 {
        let particle = &launched["particles"][seed as usize - 1];
        let bytes = seed.wrapping_mul(0x9e37_79b1).to_le_bytes();
        let [_, life, speed, angle] = bytes.map(|byte| f64::from(byte) / 255.0);
        let (sine, cosine) = (60.0 + 60.0 * angle).to_radians().sin_cos();
        let velocity = [cosine * (4.0 + 2.0 * speed), sine * (4.0 + 2.0 * speed) - 0.981];
        for (axis, velocity) in velocity.into_iter().enumerate() {
            assert!((number(&particle["velocity"][axis]) - velocity).abs() < 0.01, "{particle}");
            assert!((number(&particle["position"][axis]) - 0.1 * velocity).abs() < 0.001, "{particle}");
        }
        assert!((number(&particle["life"]) - 1.9 - life).abs() < 1e-5, "{particle}");
        assert_eq!(particle["colour"], u32::from_le_bytes([255, bytes[0], 0, 255]));
    }

    let falling = r#"--set step.seconds=1 --set particles={"position":[1,1],"velocity":[2,-0.19],"life":3,"colour":7}"#;
    let bounced = json!([{ "position": [3.0, 0.0], "velocity": [1.0, 5.0], "life": 2.0, "colour": 7 }]);
    assert_eq!(run_example("particles", falling).unwrap()["particles"], bounced);
}

#[test]
fn the_opencl_kernel_measures_distances() {
    let Some(results) = run_example("opencl_kernel", "") else { return };
    assert_eq!(results["distances"], json!([5.0, 13.0]));
}

#[test]
fn a_library_gives_the_same_medians_on_the_cpu_and_on_a_buffer() {
    let samples: Vec<i32> = random_numbers(7 * 15, 200).into_iter().map(|number| number as i32 - 100).collect();
    let list = samples.iter().map(i32::to_string).collect::<Vec<_>>().join(",");
    let Some(results) = run_example("medians", &format!("--set samples={list} --set summaries=zeros:7")) else {
        return;
    };
    let Some(mut zig) = tool("zig") else { return };
    let (scratch, _) = prepare("medians");
    let host = format!(
        r#"const std = @import("std");
        const statistics = @import("{LIBRARY}");
        pub fn main() void {{
            var samples = [_]i32{{ {list} }};
            var summaries: [7]statistics.Summary = undefined;
            for (&summaries, 0..) |*summary, row| summary.measure(samples[15 * row ..][0..15], statistics.byMagnitude);
            std.debug.print("{{f}}", .{{std.json.fmt(.{{ .samples = samples, .summaries = summaries }}, .{{}})}});
        }}"#
    );
    let cache = ["--cache-dir".into(), scratch.path("cache")];
    let output = zig.arg("run").arg(scratch.write("host.zig", host)).args(&cache).output().unwrap();
    assert_eq!(results, text(&output.stderr).parse::<Value>().unwrap());
    succeed(tool("zig").unwrap().arg("test").arg(path(LIBRARY)).args(&cache));
}
