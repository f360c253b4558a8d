//! What passes between a shader, the host and the other stages, as seen from a run.

use serde_json::json;
use zspv::device::{Address, Api, Inputs, Resource, Shader};
use zspv::{Options, Target};

use crate::examples::decode_png;
use crate::support::{InMemory, Scratch, build, device, results, run, text, to_words, validate};

/// Each fragment shows the float that it got, which runs from 0 on the left to 1 on the right, and the integer.
const VARYINGS: &str = r#"const gpu = @import("shader");
const Pair = extern struct { id: u32, shade: f32 };
const Mixed = TYPE;
const corners = [3]gpu.Vec4{ .{ -1, -1, 0, 1 }, .{ 3, -1, 0, 1 }, .{ -1, 3, 0, 1 } };
const sent = gpu.output(Mixed, "sent", .{ .location = 1 });
const many = gpu.output([3]Mixed, "many", .{ .location = 1 });
const got = gpu.input(Mixed, "got", .{ .location = 1, .interpolation = .no_perspective });
const which = gpu.pushConstants(extern struct { index: u32 }, "which");
const colour = gpu.output(gpu.Vec4, "colour", .{ .location = 0 });

fn pair(corner: usize) Pair {
    return .{ .id = 7, .shade = corners[corner][0] / 2 + 0.5 };
}

export fn vertex() callconv(gpu.vertex) void {
    gpu.position.* = corners[gpu.vertex_index];
    sent.*PART = pair(gpu.vertex_index);
}

export fn mesh() callconv(.{ .spirv_mesh = .{ .x = 3 } }) void {
    const spirv = @import("std").spirv;
    const corner = gpu.local_invocation_index;
    spirv.setMeshOutputs(3, 1);
    spirv.meshPositions(3)[corner] = corners[corner];
    spirv.meshTriangleIndices(1)[0] = .{ 0, 1, 2 };
    many[corner]PART = pair(corner);
}

export fn fragment() callconv(gpu.fragment) void {
    const own = got.*PART;
    colour.* = .{ own.shade, @as(f32, @floatFromInt(own.id)) / 255, 0, 1 };
}
"#;

#[test]
fn only_the_integers_of_a_varying_are_flat() {
    for (ty, part) in [
        ("Pair", ""),
        ("extern struct { before: gpu.Vec2, inner: extern struct { pair: Pair } }", ".inner.pair"),
        ("[2]Pair", "[1]"),
        ("extern struct { before: u32, pairs: [2]Pair }", ".pairs[which.index]"),
    ] {
        let (scratch, source) = (Scratch::new(), VARYINGS.replace("TYPE", ty).replace("PART", part));
        build(&Options::new("main.zig"), &InMemory(source.as_bytes()));
        scratch.write("main.zig", source);
        let index = if part.contains("which") { "--set which.index=1" } else { "" };
        for first in ["vertex", "mesh"] {
            let arguments = format!("main.zig --entry {first} --entry fragment --size 2x1 {index}");
            let Some(_) = run(&scratch, &arguments) else { continue };
            assert_eq!(decode_png(&scratch.read("main.png")).1, [64, 7, 0, 255, 191, 7, 0, 255], "{ty} from {first}");
        }
    }
}

const SIZES: &str = r#"const gpu = @import("shader");
const sizes = gpu.buffer(u32, "sizes", .{ .binding = 0 });
extern const workgroup_size: @Vector(3, i32) addrspace(.input);

fn record() void {
    sizes[gpu.local_invocation_index] = @intCast(workgroup_size[0]);
}

export fn chosen() callconv(gpu.compute(1, 1, 1)) void {
    _ = gpu.specWorkgroupSize(5, .{ 3, 1, 1 });
    record();
}
"#;

#[test]
fn the_host_chooses_the_size_of_one_entry_points_workgroups() {
    let scratch = Scratch::new();
    scratch.write("one.zig", SIZES);
    scratch.write("two.zig", format!("{SIZES} export fn fixed() callconv(gpu.compute(2, 1, 1)) void {{ record(); }}"));
    let both = scratch.zspv(&["build", "two.zig", "-mcpu", "generic+v1_6", "-o", "two.spv"]);
    assert!(both.status.success());
    validate(&scratch.read("two.spv"), Some("vulkan1.3"));
    for (arguments, sizes) in [
        ("one.zig", [3, 3, 3, 0]),
        ("one.zig --set 5=4", [4; 4]),
        ("two.zig -mcpu generic+v1_6 --entry chosen", [3, 3, 3, 0]),
        ("two.zig -mcpu generic+v1_6 --entry chosen --set 5=4", [4; 4]),
        ("two.zig -mcpu generic+v1_6 --entry fixed", [2, 2, 0, 0]),
    ] {
        let Some(printed) = run(&scratch, &format!("{arguments} --set sizes=zeros:4")) else { return };
        assert_eq!(results(&printed), json!({ "sizes": sizes }), "{arguments}");
    }
    let output = scratch.zspv(&["run", "one.zig", "--set", "5=1000000", "--set", "sizes=zeros:4"]);
    assert!(text(&output.stderr).contains("[1000000, 1, 1] is too large"));
}

#[test]
fn the_host_chooses_the_size_of_a_kernels_workgroups() {
    let scratch = Scratch::new();
    scratch.write(
        "main.zig",
        r#"const gpu = @import("shader");
export fn main(sizes: [*]addrspace(.global) u32) callconv(.kernel) void {
    _ = gpu.specWorkgroupSize(0, .{ 2, 1, 1 });
    sizes[gpu.local_invocation_id[0]] = @workGroupSize(0);
}"#,
    );
    for (setting, sizes) in [("", [2, 2, 0]), ("--set 0=3", [3; 3])] {
        let arguments = format!("main.zig -target spirv64-opencl --set sizes=zeros:3 {setting}");
        let Some(printed) = run(&scratch, &arguments) else { return };
        assert_eq!(results(&printed), json!({ "sizes": sizes }));
    }
}

#[test]
fn assembly_takes_pointer_types() {
    let source = r#"const gpu = @import("shader");
const data = gpu.storage(extern struct { items: [2]u32, out: [3]u32 }, "data", .{ .binding = 0 });
var kept: [200]u32 = @splat(5);

inline fn second(comptime Pointer: type, array: anytype) u32 {
    return asm volatile ("%item = OpInBoundsAccessChain %Pointer %array %one  %read = OpLoad %u32 %item"
        : [read] "" (-> u32),
        : [Pointer] "t" (Pointer), [u32] "t" (u32), [array] "" (array), [one] "i" (1),
    );
}

export fn main() callconv(.kernel) void {
    var local = [2]u32{ 0, data.items[0] };
    kept[data.items[0]] = 9;
    data.out = .{ second(*addrspace(.storage_buffer) u32, &data.items), second(*u32, &local), second(*u32, &kept) };
}"#;
    build(&Options::new("main.zig"), &InMemory(source.as_bytes()));
    let scratch = Scratch::new();
    scratch.write("main.zig", source);
    let Some(printed) = run(&scratch, "main.zig --set data.items=1,4") else { return };
    assert_eq!(results(&printed)["data"]["out"], json!([4, 1, 9]));
}

#[test]
fn push_constants_point_to_small_numbers_without_holding_any() {
    let source = r#"const gpu = @import("shader");
const Halves = extern struct { low: u16, high: u16 };
const to = gpu.pushConstants(extern struct {
    bytes: [*]addrspace(.physical_storage_buffer) u8,
    halves: *addrspace(.physical_storage_buffer) Halves,
}, "to");

export fn main() callconv(.kernel) void {
    to.bytes[1] = 0x12;
    to.halves.high = 0x3456;
}"#;
    let mut options = Options::new("main.zig");
    options.target = Target::parse("spirv64-vulkan", None).unwrap();
    let module = build(&options, &InMemory(source.as_bytes()));
    assert!(!module.reflect().device_features.iter().any(|feature| feature.contains("PushConstant")));
    let mut inputs = Inputs::default();
    let buffer = inputs.push(Resource::Buffer(vec![0; 4]));
    inputs.push_constants = vec![0; 16];
    inputs.addresses = [0, 8].map(|offset| Address { holder: None, offset, buffer, target_offset: 0 }).into();
    let Some(mut device) = device(Api::Vulkan) else { return };
    device.dispatch(Shader { module: &module, entry_point: "main" }, [1; 3], &mut inputs).unwrap();
    assert_eq!(to_words(inputs.bytes(buffer)), [0x3456_1200]);
}

#[test]
fn variables_at_one_binding_are_one_buffer() {
    let scratch = Scratch::new();
    scratch.write(
        "main.zig",
        r#"const gpu = @import("shader");
const header = gpu.storage(extern struct { step: u32 }, "header", .{ .binding = 0, .read_only = true });
const words = gpu.buffer(u32, "words", .{ .binding = 0 });
const pair = gpu.storage(extern struct { first: u32, second: f32 }, "pair", .{ .binding = 0 });

export fn main() callconv(.kernel) void {
    words[2] += header.step;
    pair.second = 2;
}"#,
    );
    for (arguments, first) in [("--set words=1,0,10", 1), ("--set words=1,0,10 --set header.step=5", 5)] {
        let Some(printed) = run(&scratch, &format!("main.zig {arguments}")) else { return };
        let expected = json!({ "header": { "step": first }, "words": [first, 0x4000_0000, 10 + first], "pair": { "first": first, "second": 2.0 } });
        assert_eq!(results(&printed), expected);
    }
}
