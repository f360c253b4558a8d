//! Buffers that GLSL has no twin for: those of a kernel, and those that plain pointers lead into.

use serde_json::{Value, json};

use crate::support::{Scratch, results, run};

/// Runs a program at each level of optimisation with each set of flags, and compares the results.
#[track_caller]
fn assert_results(source: &str, arguments: &str, targets: &[&str], expected: &Value) {
    let scratch = Scratch::new();
    scratch.write("main.zig", format!("const gpu = @import(\"shader\");\n{source}"));
    for (target, mode) in targets.iter().flat_map(|target| ["fast", "debug"].map(|mode| (target, mode))) {
        let Some(printed) = run(&scratch, &format!("main.zig {arguments} {target} -O {mode}")) else { continue };
        assert_eq!(&results(&printed), expected, "{target} -O {mode}");
    }
}

#[test]
fn one_kernel_serves_both_apis() {
    let source = r#"
        const Totals = extern struct { sum: f32, items: gpu.Items(u32) };
        const totals = gpu.storage(Totals, "totals", .{ .set = 1, .binding = 0 });
        const samples = gpu.buffer(f32, "samples", .{ .binding = 3 });
        const pairs = gpu.buffer([2]u32, "samples_pairs", .{ .binding = 3 });
        const bias = gpu.uniform(extern struct { by: gpu.PackedVec3 align(16), times: f32 }, "bias", .{ .binding = 1 });
        const push = gpu.pushConstants(extern struct { gain: f32, steps: [2]i32 }, "push");
        const both = .{ .numbers = samples, .sum = &totals.sum };

        noinline fn lengthOf(items: anytype) u32 {
            return items.len;
        }
        noinline fn scale(item: *f32, factor: *const f32) void {
            item.* *= factor.*;
        }
        export fn main() callconv(gpu.compute(4, 1, 1)) void {
            const index = gpu.global_invocation_id[0];
            if (index >= samples.len) return;
            scale(&both.numbers[index], &push.gain);
            samples[index] += bias.by[index] * bias.times + gpu.float(push.steps[index % 2]);
            if (index > 0) return;
            both.sum.* = gpu.float(pairs.len);
            totals.items[0..2].* = .{ lengthOf(samples), lengthOf(&totals.items) };
        }"#;
    let arguments = "--set samples=1,2,3 --set bias.by=1,2,3 --set bias.times=10 --set push.gain=2 \
        --set push.steps=-100,200 --set totals.items=9,9,9,9";
    let expected = json!({ "samples": [-88.0, 224.0, -64.0], "totals": { "sum": 1.0, "items": [3, 4, 9, 9] } });
    let on_opencl = ["-target spirv64-opencl", "-target spirv64-opencl --device interpreter"];
    assert_results(source, arguments, &on_opencl, &expected);
}

#[test]
fn a_pointer_keeps_its_buffer_of_an_array() {
    let source = |count: &str| {
        format!(
            r#"const lists = gpu.bufferArray(f32, "lists", {count}, .{{ .binding = 0 }});
            const pairs = gpu.storageArray(extern struct {{ first: f32, second: f32 }}, "pairs", {count}, .{{ .binding = 1 }});

            noinline fn swap(one: *f32, other: *f32) void {{
                const kept = one.*;
                one.* = other.*;
                other.* = kept;
            }}
            noinline fn negate(items: []f32) void {{
                for (items) |*item| @as(*[4]u8, @ptrCast(item))[3] ^= 0x80;
            }}
            export fn main() callconv(gpu.compute(1, 1, 1)) void {{
                const one = gpu.num_workgroups[0];
                swap(&lists[0].items[one], &lists[2 * one].items[0]);
                swap(&pairs[one].second, &lists[1].items[2]);
                negate(lists[one].items[1..]);
                negate((&pairs[2 * one].first)[0..1]);
            }}"#
        )
    };
    let arguments = "--set lists=1,2 --set lists[1]=3,4,5,6 --set lists[2]=7 --set pairs=8,9 --set pairs[2]=10,11";
    let pair = |first: f32, second: f32| json!({ "first": first, "second": second });
    let expected = json!({
        "lists[0]": [1.0, 7.0], "lists[1]": [3.0, -4.0, -9.0, -6.0], "lists[2]": [2.0],
        "pairs[0]": pair(8.0, 9.0), "pairs[1]": pair(8.0, 5.0), "pairs[2]": pair(-10.0, 11.0),
    });
    assert_results(&source("3"), arguments, &["", "--device interpreter", "-target spirv64-vulkan"], &expected);
    assert_results(&source("null"), arguments, &["-target spirv64-vulkan"], &expected);
}

#[test]
fn halves_are_stored_without_computing_with_them() {
    let source = r#"
        const halves = gpu.buffer(f16, "halves", .{ .binding = 0 });
        export fn main() callconv(gpu.compute(1, 1, 1)) void {
            halves[0] = @floatCast(@as(f32, halves[0]) * halves[1]);
            halves[1..5].* = .{ -1.25, 65504, 0, halves[0] };
        }"#;
    let expected = json!({ "halves": [7.5, -1.25, 65504, 0, 7.5] });
    assert_results(source, "--set halves=3,2.5,9,9,9", &["-mcpu vulkan_v1_2-float16"], &expected);
}
