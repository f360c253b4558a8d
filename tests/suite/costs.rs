//! Natural Zig on buffers and workgroup memory: what its module must be spared, and that the results stay right.

use serde_json::json;

use crate::listing::{Listing, explanations, for_target};
use crate::support::run_source;

fn shader(declarations: &str, body: &str) -> String {
    format!(
        "const std = @import(\"std\");
        const gpu = @import(\"shader\");
        const out = gpu.buffer(u32, \"out\", .{{ .binding = 0 }});
        {declarations}
        export fn main() callconv(gpu.compute(1, 1, 1)) void {{ {body} }}"
    )
}

fn listing(source: &str) -> Listing {
    Listing::of(source, &for_target("spirv32-vulkan", "vulkan_v1_2"))
}

fn notes(source: &str) -> String {
    explanations(source, for_target("spirv32-vulkan", "vulkan_v1_2")).join("\n")
}

#[track_caller]
fn assert_out(source: &str, flags: &str, inputs: &str, expected: &[u32]) {
    for device in ["", "--device interpreter"] {
        let Some(results) = run_source(source, flags, &format!("{inputs} {device}")) else { continue };
        assert_eq!(results["out"], json!(expected), "{device}");
    }
}

const TABLE: &str = r#"
    const Table = extern struct { bias: u32, items: [100]u32 };
    const table = gpu.storage(Table, "table", .{ .binding = 1 });
    fn look(copy: Table, index: u32) u32 { return copy.items[index] + copy.bias; }"#;

#[test]
fn a_struct_from_a_buffer_is_read_in_place() {
    let source =
        shader(TABLE, "table.items[7] = 30; out[0] = look(table.*, out[0]) + look(table.*, out[1]); table.bias = 0;");
    listing(&source).assert_counts(&[("OpLoopMerge", 0), ("OpTypePointer Function", 0)]);
    assert_eq!(notes(&source), "");
    assert_out(&source, "", "--set out=7,8 --set table.bias=5", &[40, 8]);
}

#[test]
fn a_copy_that_must_stay_is_explained() {
    let source = shader(TABLE, "const old = table.*; table.items[out[1]] = 30; out[0] = look(old, out[0]);");
    assert!(notes(&source).contains("this value is copied"), "{}", notes(&source));
    assert_out(&source, "", "--set out=7,7 --set table.bias=5", &[5, 7]);
}

#[test]
fn aligned_bytes_move_as_words() {
    let bytes = r#"const bytes = gpu.buffer(u8, "bytes", .{ .binding = 1 });"#;
    let read = |at: &str| format!("out[0] = std.mem.readInt(u32, bytes[{at}..][0..4], .little);");
    let inputs = "--set out=1 --set bytes=0,1,2,3,4,5,6,7";
    let aligned = shader(bytes, &read("4 * out[0]"));
    listing(&aligned).assert_counts(&[("OpLoad", 2), ("OpBitwiseOr", 0)]);
    assert_out(&aligned, "", inputs, &[0x07060504]);
    assert_out(&shader(bytes, &read("2 * out[0]")), "", inputs, &[0x05040302]);
    let written = shader(bytes, "bytes[4 * out[0] ..][0..4].* = .{ 9, 8, 7, 6 }; out[0] = bytes[3] + bytes[5];");
    assert_out(&written, "", inputs, &[11]);
}

#[test]
fn a_slice_of_one_of_two_fields_is_no_search_through_bytes() {
    let declarations = r#"
        const Item = extern struct { id: u32, tag: u8, weight: u16 };
        const scene = gpu.storage(extern struct { front: [2]Item, gap: f32, back: [3]Item }, "scene", .{ .binding = 1 });"#;
    let body = "
        scene.front[1] = .{ .id = 1, .tag = 2, .weight = 3 };
        scene.back[1] = .{ .id = 10, .tag = 20, .weight = 30 };
        const list: []Item = if (out[0] == 1) &scene.back else &scene.front;
        list[0] = list[out[1]];
        out[0] = scene.front[0].weight;
        out[1] = scene.back[0].id + scene.back[0].tag;";
    let source = shader(declarations, body);
    listing(&source).assert_counts(&[("OpAtomicOr", 0), ("OpSelectionMerge", 2)]);
    assert_out(&source, "", "--set out=0,1", &[3, 0]);
    assert_out(&source, "", "--set out=1,1", &[0, 30]);
}

#[test]
fn small_integers_keep_their_size_in_workgroup_memory_if_the_target_says_so() {
    let declarations =
        "var tile: [4]struct { count: u8, step: i16, is_set: bool, total: u32 } addrspace(.shared) = undefined;";
    let body = "
        tile[out[0]] = .{ .count = 200, .step = -300, .is_set = true, .total = 1000 };
        gpu.barrier();
        const copy = tile[out[1]];
        if (copy.is_set) out[0] = @intCast(@as(i32, @intCast(copy.total + copy.count)) + copy.step);";
    let source = shader(declarations, body);
    listing(&source).assert_counts(&[("OpCapability Int8", 0), ("OpCapability Int16", 0)]);
    assert!(notes(&source).contains("takes 32 bits"), "{}", notes(&source));
    let narrow = Listing::of(&source, &for_target("spirv32-vulkan", "vulkan_v1_2+int8+int16"));
    narrow.assert_counts(&[("OpTypeInt 8", 1), ("OpTypeInt 16", 1)]);
    for cpu in ["vulkan_v1_2+int8+int16", "vulkan_v1_2+int16"] {
        assert_out(&source, &format!("-mcpu {cpu}"), "--set out=2,2", &[900, 2]);
    }
}

#[test]
fn only_short_constant_loops_that_index_locals_are_marked_for_unrolling() {
    let marks = |length: u32, end: &str| {
        let body = format!(
            "var items: [{length}]u32 = undefined; for (0..{end}) |at| items[at] = out[at]; out[0] = items[out[1]];"
        );
        listing(&shader("", &body))
    };
    marks(8, "8").assert_counts(&[("Unroll", 1)]);
    marks(8, "out[2]").assert_counts(&[("Unroll", 0)]);
    marks(500, "500").assert_counts(&[("Unroll", 0)]);
    listing(&shader("", "for (0..8) |at| out[at] += 1;")).assert_counts(&[("Unroll", 0)]);
}

#[test]
fn a_switch_of_thousands_of_ranges_is_shallow() {
    let prongs: String =
        (0..2000).map(|index| format!("{}...{} => {},", 100 * index, 100 * index + 49, index % 7)).collect();
    let source = shader("", &format!("for (out[0..4]) |*key| key.* = switch (key.*) {{ {prongs} else => 99 }};"));
    assert_out(&source, "", "--set out=149,150,199949,199950", &[1, 99, 4, 99]);
}

#[test]
fn a_cast_of_a_long_array_visits_no_item() {
    let body = "var words: [2000]u32 = @splat(out[0]); words[out[1]] = 0x300;
        const bytes: [8000]u8 = @bitCast(words); out[0] = bytes[out[2]];";
    let source = shader("", body);
    listing(&source).assert_counts(&[("OpCompositeExtract", 0), ("OpLoopMerge", 1)]);
    assert_out(&source, "", "--set out=0,1999,7997", &[3, 1999, 7997]);
}

#[test]
fn an_aligned_copy_of_unaligned_bytes_promises_nothing_of_its_source() {
    let body = "const copy: [8]u8 align(4) = bytes[out[0]..][0..8].*;
        out[0] = @as(*const [2]u32, @ptrCast(&copy))[out[1]];";
    let source = shader(r#"const bytes = gpu.buffer(u8, "bytes", .{ .binding = 1 });"#, body);
    assert_out(&source, "", "--set out=1,1 --set bytes=0,1,2,3,4,5,6,7,8,9,10,11", &[0x08070605, 1]);
}

#[test]
fn many_indexed_bools_are_kept_as_bytes() {
    let sieve = |length: u32| {
        let body = format!(
            "var seen: [{length}]bool = @splat(false);
            for (out[0..out.len]) |*item| {{
                const index = item.*;
                item.* = @intFromBool(seen[index]);
                seen[index] = true;
            }}"
        );
        shader("", &body)
    };
    assert_eq!(notes(&sieve(8)), "");
    assert!(notes(&sieve(100)).contains("more bools"), "{}", notes(&sieve(100)));
    assert_out(&sieve(100), "", "--set out=5,6,5,99,99,4", &[0, 0, 1, 0, 1, 0]);
}
