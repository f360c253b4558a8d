//! Which indices into arrays of descriptors are marked as differing between invocations.

use crate::listing::{Listing, for_target};

const PRELUDE: &str = r#"
const gpu = @import("shader");
const textures = gpu.textureArray("textures", 4, .{ .binding = 0 });
const push = gpu.pushConstants(extern struct { index: u32 }, "push");
const table = gpu.buffer(u32, "table", .{ .binding = 1 });
const uv = gpu.input(gpu.Vec2, "uv", .{ .location = 0 });
const own = gpu.input(u32, "own", .{ .location = 1 });
const colour = gpu.output(gpu.Vec4, "colour", .{ .location = 0 });
noinline fn tap(index: u32) void {
    colour.* += textures.at(index).sample(uv.*);
}
noinline fn pick(index: u32) u32 {
    if (index > table[0]) return 3;
    table[1] = 0;
    return 1;
}
"#;

#[track_caller]
fn assert_marked(cpu: &str, body: &str, is_marked: bool) {
    let source = format!("{PRELUDE} export fn main() callconv(gpu.fragment) void {{ {body} }}");
    let count = usize::from(is_marked);
    // The place of the texture, and the texture itself.
    let expected = [("OpDecorate NonUniform", 2 * count), ("SampledImageArrayNonUniformIndexing", count)];
    Listing::of(&source, &for_target("spirv32-vulkan", cpu)).assert_counts(&expected);
}

#[test]
fn an_index_that_may_differ_is_marked() {
    let bodies = [
        "colour.* = (if (own.* == 0) textures.at(0) else textures.at(2)).sample(uv.*);",
        "tap(own.*);",
        "tap(table[own.*]);",
        "tap(pick(own.*));",
        "var index: u32 = 0; if (own.* == 0) { table[0] = 1; index = 1; } tap(index);",
        "var index: u32 = 0; while (table[index] < own.*) index += 1; tap(index);",
        "var index: u32 = 0; for (0..push.index) |_| { tap(index); index = own.*; }",
        "tap(@atomicRmw(u32, &table[0], .Add, 1, .monotonic));",
    ];
    bodies.into_iter().for_each(|body| assert_marked("", body, true));
}

#[test]
fn an_index_that_is_the_same_for_all_needs_no_feature() {
    let bodies = [
        "colour.* = (if (push.index == 0) textures.at(0) else textures.at(2)).sample(uv.*);",
        "tap(table[push.index]);",
        "tap(pick(push.index));",
        "if (own.* == 0) tap(push.index);",
        "for (0..own.*) |index| tap(@intCast(index));",
    ];
    bodies.into_iter().for_each(|body| assert_marked("", body, false));
    assert_marked("-shader_non_uniform", "tap(own.*);", false);
}
