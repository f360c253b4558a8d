//! Invocations that share a word, and atomic operations through casts.

use serde_json::json;
use zspv::device::{Api, Inputs, Resource, Shader};
use zspv::{Optimize, Options};

use crate::listing::Listing;
use crate::support::{InMemory, Scratch, build, device, results, run, to_bytes};

const BYTES: usize = 64;

/// Runs `body` on as many invocations as there are bytes. `memory` points to those, and is declared as an array of
/// `item`: first in a buffer, then in workgroup memory. Returns the bytes that each leaves.
fn run_on(item: &str, body: &str) -> Option<[Vec<u8>; 2]> {
    let source = format!(
        r#"const gpu = @import("shader");
        const Memory = [{BYTES} / @sizeOf({item})]{item};
        const buffer = gpu.storage(extern struct {{ items: Memory }}, "buffer", .{{ .binding = 0 }});
        const copy = gpu.storage(extern struct {{ items: Memory }}, "copy", .{{ .binding = 1 }});
        var tile: Memory addrspace(.shared) = undefined;
        fn View(comptime Pointer: type, comptime T: type) type {{
            return *addrspace(@typeInfo(Pointer).pointer.attrs.@"addrspace".?) [{BYTES} / @sizeOf(T)]T;
        }}
        inline fn view(comptime T: type, memory: anytype) View(@TypeOf(memory), T) {{
            return @ptrCast(@alignCast(memory));
        }}
        fn work(memory: anytype, index: u32) void {{ {body} }}
        export fn main() callconv(gpu.compute({BYTES}, 1, 1)) void {{
            const index = gpu.local_invocation_index;
            if (index == 0) tile = copy.items;
            gpu.barrier();
            work(&buffer.items, index);
            work(&tile, index);
            gpu.barrier();
            if (index == 0) copy.items = tile;
        }}"#
    );
    let module = build(&Options::new("main.zig"), &InMemory(source.as_bytes()));
    let mut inputs = Inputs::default();
    let buffers = [0, 1].map(|binding| inputs.bind(0, binding, Resource::Buffer(vec![0; BYTES])));
    device(Api::Vulkan)?.dispatch(Shader { module: &module, entry_point: "main" }, [1; 3], &mut inputs).unwrap();
    Some(buffers.map(|buffer| inputs.bytes(buffer).to_vec()))
}

#[track_caller]
fn assert_leaves(items: &[&str], body: &str, expected: &[u8]) {
    for item in items {
        let Some([buffer, workgroup]) = run_on(item, body) else { return };
        assert_eq!(buffer, expected, "a buffer of {item}");
        assert_eq!(workgroup, expected, "workgroup memory of {item}");
    }
}

const RECORD: &str = "extern struct { small: u16, other: i16, number: f32, wide: u64 }";

#[test]
fn no_invocation_loses_its_byte() {
    let items = ["u32", "i32", "f32", "u16", "f16", "u64", "f64", "@Vector(4, f32)", "@Vector(2, u16)", RECORD];
    let expected: Vec<u8> = (1..=BYTES as u8).collect();
    assert_leaves(&items, "view(u8, memory)[index] = @intCast(index + 1);", &expected);
    let union = "extern union { half: u16, bytes: [2]u8 }";
    assert_leaves(&[union], "memory[index / 2].bytes[index % 2] = @intCast(index + 1);", &expected);
}

#[test]
fn no_invocation_loses_its_half_or_its_word() {
    let halves: Vec<u8> = (0..32).flat_map(|index: u16| (0x3100 + index).to_le_bytes()).collect();
    let body = "if (index < 32) view(u16, memory)[index] += @intCast(0x3100 + index);";
    assert_leaves(&["i32", "f32", "i64", RECORD], body, &halves);
    let words: Vec<u32> = (0..16).map(|index| (index as f32).to_bits()).collect();
    let body = "if (index < 16) view(f32, memory)[index] += @floatFromInt(index);";
    assert_leaves(&["u64", "f64", RECORD], body, &to_bytes(&words));
}

#[test]
fn atomic_operations_reach_any_aligned_word() {
    let body = "
        _ = @atomicRmw(u32, &view(u32, memory)[index % 2], .Add, index, .monotonic);
        _ = @atomicRmw(i32, &view(i32, memory)[2], .Min, -@as(i32, @intCast(index)), .monotonic);
        _ = @atomicRmw(f32, &view(f32, memory)[3], .Add, 0.5, .monotonic);
        const bits = &view(u32, memory)[4];
        var old = @atomicLoad(u32, bits, .monotonic);
        while (@cmpxchgWeak(u32, bits, old, old + 2, .monotonic, .monotonic)) |seen| old = seen;
        @atomicStore(f32, &view(f32, memory)[5], 3, .monotonic);";
    let mut words = vec![31 * 32, 32 * 32, -63i32 as u32, 32f32.to_bits(), 128, 3f32.to_bits()];
    words.resize(BYTES / 4, 0);
    assert_leaves(&["f32", "u32", "u64", "u8", RECORD], body, &to_bytes(&words));

    let body = format!("{body} _ = @atomicRmw(u64, &view(u64, memory)[3], .Add, 0x8000_0001, .monotonic);");
    (words[6], words[7]) = (64, 32);
    assert_leaves(&["u32", "f64"], &body, &to_bytes(&words));
}

#[test]
fn an_atomic_field_may_be_chosen_at_run_time() {
    let body = "_ = @atomicRmw(u32, if (index % 4 == 0) &memory[1].few else &memory[1].many, .Add, 1, .monotonic);";
    let mut words = vec![0; BYTES / 4];
    (words[5], words[7]) = (16, 48);
    assert_leaves(&["extern struct { a: f32, few: u32, b: f32, many: u32 }"], body, &to_bytes(&words));
}

#[test]
fn a_view_is_no_resource_of_its_own() {
    let source = r#"const gpu = @import("shader");
        const wide = gpu.buffer(u64, "wide", .{ .binding = 3 });
        export fn main() callconv(.kernel) void {
            @as(*addrspace(.storage_buffer) [2]u32, @ptrCast(&wide[0]))[1] = 1;
        }"#;
    let mut options = Options::new("main.zig");
    options.optimize = Optimize::Small;
    Listing::of(source, &options).assert_counts(&[("Binding 3", 2), ("Aliased", 2)]);
    assert_eq!(build(&options, &InMemory(source.as_bytes())).reflect().resources.len(), 1);
    let scratch = Scratch::new();
    scratch.write("main.zig", source);
    let Some(printed) = run(&scratch, "main.zig --set wide=5") else { return };
    assert_eq!(results(&printed), json!({ "wide": [(1u64 << 32) + 5] }));
}
