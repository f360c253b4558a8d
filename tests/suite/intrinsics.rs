//! What the optimiser may and may not do to the operations of the GPU.

use std::fs;

use zspv::device::Api;

use crate::listing::Listing;
use crate::support::{files_below, options, path, text};

const PRELUDE: &str = r#"
const gpu = @import("shader");
const data = gpu.buffer(f32, "data", .{ .binding = 0 });
const texture = gpu.texture("texture", .{ .binding = 1 });
const canvas = gpu.image("canvas", .{ .binding = 2, .format = .rgba32f });
"#;

/// Checks how many lines of the module have each word. The body is a fragment shader's, with a run-time `x`.
#[track_caller]
fn assert_counts(body: &str, expected: &[(&str, usize)]) {
    let source = format!("{PRELUDE} export fn main() callconv(gpu.fragment) void {{ const x = data[0]; {body} }}");
    Listing::of(&source, &options("main.zig", Api::Vulkan)).assert_counts(expected);
}

#[test]
fn equal_calls_are_shared_and_constant_ones_folded() {
    assert_counts("data[1] = gpu.sqrt(x) + gpu.sqrt(x) + gpu.sqrt(4);", &[("Sqrt", 1)]);
    assert_counts("data[1] = gpu.sin(x) + gpu.sin(x) + gpu.sin(1);", &[("Sin", 1)]);
    assert_counts(
        "data[1] = gpu.mix(x, 2, 0.5) + gpu.mix(x, 2, 0.5) + gpu.mix(1, 3, 0.75);",
        &[("FMix", 1), ("2.5", 1)],
    );
    assert_counts("data[1] = x + gpu.length(gpu.vec2(3, 4));", &[("Length", 0), ("5.0", 1)]);
    let sample = "texture.sample(.{ x, x })";
    assert_counts(&format!("data[1] = {sample}[0] + {sample}[1];"), &[("OpImageSampleImplicitLod", 1)]);
}

#[test]
fn an_unused_result_is_not_computed() {
    assert_counts("_ = gpu.pow(x, x); _ = texture.sample(.{ x, x });", &[("Pow", 0), ("OpImageSampleImplicitLod", 0)]);
}

#[test]
fn only_what_writes_memory_makes_a_load_stale() {
    assert_counts("data[1] = gpu.fract(x) + data[0];", &[("OpLoad", 1)]);
    assert_counts(
        "@import(\"std\").spirv.memoryBarrier(.device, .{ .acquire_release = true, .uniform_memory = true }); data[1] = x + data[0];",
        &[("OpLoad", 2)],
    );
    let read = "canvas.load(.{ 0, 0 })[0]";
    assert_counts(&format!("data[1] = x + {read} + {read};"), &[("OpImageRead", 1)]);
    assert_counts(
        &format!("const old = {read}; canvas.store(.{{ 0, 0 }}, @splat(x)); data[1] = old + {read};"),
        &[("OpImageRead", 2)],
    );
}

#[test]
fn a_subgroup_operation_in_a_branch_is_not_the_one_before_it() {
    let sum = "gpu.subgroup.reduce(.add, x)";
    assert_counts(&format!("data[1] = {sum}; if (x > 1) data[2] = {sum};"), &[("OpGroupNonUniformFAdd", 2)]);
}

#[test]
fn the_result_of_a_call_is_not_known_at_comptime() {
    assert_counts("if (x > 1) data[1] = @floatFromInt(@as(u8, @intFromFloat(gpu.floor(-3))));", &[("Floor", 0)]);
}

#[test]
fn only_the_module_for_older_zig_has_assembly() {
    let has_assembly = |file: &std::path::PathBuf| {
        let source = text(&fs::read(file).unwrap());
        source.contains("asm (") || source.contains("asm volatile")
    };
    let found: Vec<_> = files_below(&path("std"), "zig").into_iter().filter(has_assembly).collect();
    assert_eq!(found, [path("std/gpu.zig")]);
}
