//! Plain pointers and slices into buffers, workgroup memory and the device's memory, and functions that take textures.

use serde_json::json;
use zspv::Options;

use crate::listing::{Listing, bare_listing, explanations};
use crate::support::run_source;

const DECLARATIONS: &str = r#"const std = @import("std");
    const gpu = @import("shader");
    const left = gpu.buffer(u32, "left", .{ .binding = 0 });
    const right = gpu.buffer(u32, "right", .{ .binding = 1 });
    const Pair = extern struct { low: u32, high: u32 };
    const pair = gpu.uniform(Pair, "pair", .{ .binding = 2 });
    var tile: [4]u32 addrspace(.shared) = undefined;
    noinline fn fill(items: []u32, first: u32) void {
        for (items, first..) |*item, value| item.* = @intCast(value);
    }
    noinline fn sum(items: []const u32) u32 {
        var total: u32 = 0;
        for (items) |item| total += item;
        return total;
    }"#;

fn shader(body: &str) -> String {
    format!("{DECLARATIONS}\nexport fn main() callconv(gpu.compute(1, 1, 1)) void {{ {body} }}")
}

#[track_caller]
fn assert_leaves(body: &str, inputs: &str, left: &[u32], right: &[u32]) {
    for flags in ["", "-O debug", "-target spirv64-vulkan"] {
        let Some(results) = run_source(&shader(body), flags, inputs) else { return };
        assert_eq!((&results["left"], &results["right"]), (&json!(left), &json!(right)), "{flags}");
    }
}

#[test]
fn one_function_serves_every_kind_of_memory_with_no_test_and_no_copy() {
    let body = "
        var own: [3]u32 = undefined;
        fill(left[1..left.len], 10);
        fill(&tile, 20);
        fill(&own, 30);
        right[0] = sum(left[0..left.len]);
        right[1] = sum(&tile);
        right[2] = sum(&own);
        right[3] = sum((&pair.high)[0..1]);";
    assert_leaves(body, "--set left=5,0,0 --set right=zeros:4 --set pair=1,2", &[5, 10, 11], &[26, 86, 93, 2]);
    assert_eq!(explanations(&shader(body), Options::new("main.zig")), [""; 0]);
}

#[test]
fn the_slices_in_a_struct_are_told_apart() {
    let body = "
        const Copy = struct {
            from: []const u32,
            to: []u32,
            noinline fn run(copy: *const @This()) void {
                for (copy.from, copy.to) |from, *to| to.* = from + 1;
            }
        };
        var there: Copy = .{ .from = left[0..2], .to = right[0..2] };
        var back: Copy = .{ .from = right[0..2], .to = left[0..2] };
        there.run();
        back.run();";
    assert_leaves(body, "--set left=1,5 --set right=0,0", &[3, 7], &[2, 6]);
    assert_eq!(explanations(&shader(body), Options::new("main.zig")), [""; 0]);
}

const CHOSEN: &str = "
    var own: [4]u32 = @splat(0);
    tile = own;
    const places = [_][]u32{ left[1..left.len], right[0..right.len], &tile, &own };
    for (0..4) |turn| fill(places[(left[0] + turn) % 4][1..3], @intCast(10 * turn));
    left[0] = 100 * sum(&tile) + sum(&own);";

#[test]
fn memory_may_be_chosen_at_run_time() {
    assert_leaves(CHOSEN, "--set left=1,7,7,7 --set right=8,8,8,8", &[2141, 7, 30, 31], &[8, 0, 1, 8]);
}

#[test]
fn a_choice_is_explained_and_needs_no_capability() {
    let notes = explanations(&shader(CHOSEN), Options::new("main.zig"));
    assert!(notes.len() == 1 && notes[0].contains("tests its address") && notes[0].contains("'tile'"), "{notes:?}");
    Listing::of(&shader(CHOSEN), &Options::new("main.zig")).assert_counts(&[("OpCapability", 1)]);
}

#[test]
fn addresses_in_buffers_compare_subtract_and_come_back() {
    let body = "
        const first: *u32 = &left[0];
        const chosen: *u32 = if (left[0] == 0) &left[2] else &right[2];
        right[0] = @intFromBool(chosen == &left[2]) + 2 * @as(u32, @intFromBool(chosen == &right[2]));
        right[1] = @intCast(@intFromPtr(chosen) - @intFromPtr(first));
        @as(*u32, @ptrFromInt(@intFromPtr(chosen) - 4)).* = 9;
        const back: *addrspace(.storage_buffer) u32 = @addrSpaceCast(chosen);
        back.* = 4;";
    assert_leaves(body, "--set left=0,0,0 --set right=0,0,0", &[0, 9, 4], &[1, 8, 0]);
}

#[test]
fn atomic_operations_go_through_plain_pointers() {
    let source = format!(
        "{DECLARATIONS}
        noinline fn count(counter: *u32) void {{ _ = @atomicRmw(u32, counter, .Add, 1, .monotonic); }}
        export fn main() callconv(gpu.compute(64, 1, 1)) void {{
            const index = gpu.local_invocation_index;
            if (index == 0) tile[0] = 0;
            gpu.barrier();
            count(if (index % 4 == 0) &left[0] else &tile[0]);
            gpu.barrier();
            if (index == 0) right[0] = tile[0];
        }}"
    );
    let Some(results) = run_source(&source, "", "--set left=0 --set right=0") else { return };
    assert_eq!(results, json!({ "left": [16], "right": [48] }));
}

#[test]
fn a_plain_slice_gives_the_code_that_a_slice_of_a_buffer_does() {
    let with = |space: &str| {
        let reader = format!(
            "var reader: struct {{
                rest: []{space} const u32,
                fn next(reader: *@This()) ?u32 {{
                    if (reader.rest.len == 0) return null;
                    defer reader.rest = reader.rest[1..];
                    return reader.rest[0];
                }}
            }} = .{{ .rest = left[1..left[0]] }};
            while (reader.next()) |word| right[0] +%= word;"
        );
        bare_listing(&shader(&reader))
    };
    assert_eq!(with(""), with("addrspace(.storage_buffer)"));
}

#[test]
fn a_kernel_chooses_between_the_device_and_its_own_memory() {
    let source = "
        var tile: [2]u32 addrspace(.shared) = undefined;
        const table: [2]u32 addrspace(.constant) = .{ 500, 600 };
        noinline fn add(to: *u32, from: *const u32) void { to.* += from.*; }
        export fn main(words: [*]addrspace(.global) u32) callconv(.kernel) void {
            var own = [2]u32{ 1, 2 };
            tile = .{ 30, 40 };
            const targets = [_][*]u32{ words + 1, &own, &tile };
            const sources = [_][*]const u32{ &own, &tile, &table };
            for (0..3) |turn| add(&targets[(words[0] + turn) % 3][1], &sources[turn][1]);
            words[0] = own[1];
            words[1] = tile[1];
        }";
    for mode in ["fast", "debug"] {
        let flags = format!("-target spirv64-opencl -O {mode}");
        let Some(results) = run_source(source, &flags, "--set words=1,0,7") else { return };
        assert_eq!(results["words"], json!([4, 80, 607]));
    }
}

#[test]
fn a_function_of_any_size_takes_textures() {
    let source = r#"const gpu = @import("shader");
        const day = gpu.texture("day", .{ .binding = 0 });
        const night = gpu.texture("night", .{ .set = 1, .binding = 0 });
        const seasons = gpu.textureArray("seasons", 4, .{ .binding = 1 });
        const near = gpu.image("near", .{ .binding = 2, .format = .rgba32f });
        const far = gpu.image("far", .{ .binding = 3, .format = .rgba32f, .coherent = true });
        const Layer = struct { texture: gpu.Texture(.{}), target: gpu.Image(.{ .format = .rgba32f }) };
        noinline fn blur(layer: Layer) void {
            @setEvalBranchQuota(10_000);
            var total: gpu.Vec4 = @splat(0);
            inline for (0..400) |x| total += layer.texture.fetch(.{ x, 0 }, 0);
            layer.target.store(.{ 0, 0 }, total);
        }
        noinline fn forward(layer: *const Layer) void { blur(layer.*); }
        noinline fn first(all: gpu.TextureArray(4, .{})) @TypeOf(day) { return all.at(0); }
        export fn main() callconv(gpu.compute(1, 1, 1)) void {
            forward(&.{ .texture = day, .target = near });
            forward(&.{ .texture = night, .target = far });
            blur(.{ .texture = first(seasons), .target = far });
        }"#;
    Listing::of(source, &Options::new("main.zig")).assert_counts(&[("OpImageFetch", 1200), ("OpImageWrite", 3)]);
}

#[test]
fn an_entry_point_never_reaches_the_memory_or_the_functions_of_another() {
    let source = format!(
        r#"{DECLARATIONS}
        const shade = gpu.output(u32, "shade", .{{ .location = 0 }});
        var current: *u32 = undefined;
        noinline fn put(value: u32) void {{ current.* = value; }}
        noinline fn twice(step: *const fn () void) void {{ step(); step(); }}
        noinline fn forward(step: *const fn () void) void {{ twice(step); }}
        fn slope() void {{ put(@intFromFloat(gpu.dFdx(gpu.frag_coord[0]))); }}
        fn wait() void {{ gpu.barrier(); put(current.* + 3); }}
        fn clear() void {{ put(0); }}
        export fn paint() callconv(gpu.fragment) void {{
            current = shade;
            forward(if (right[0] == 0) slope else clear);
        }}
        export fn main() callconv(gpu.compute(1, 1, 1)) void {{
            tile[0] = 1;
            current = if (left[0] == 0) &tile[0] else &left[1];
            forward(if (left[0] == 1) wait else clear);
            left[0] = tile[0];
        }}"#
    );
    let Some(results) = run_source(&source, "", "--entry main --set left=1,10") else { return };
    assert_eq!(results, json!({ "left": [1, 16] }));
}
