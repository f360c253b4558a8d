//! `zspv run`: how values reach a shader, and how its results come back.

use serde_json::{Value, json};

use crate::examples::decode_png;
use crate::support::{Scratch, glslang, results, run, run_tests, text, to_bytes, try_run, zspv};

const KERNEL: &str = r#"const gpu = @import("shader");
const Mixed = extern struct { half: f16, small: i8, wide: u64, direction: gpu.Vec3, pair: [2]f64 };
const mixed = gpu.storage(Mixed, "mixed", .{ .set = 1, .binding = 0 });
const numbers = gpu.buffer(i32, "numbers", .{ .binding = 0 });
const pushed = gpu.pushConstants(extern struct { factor: i32, offset: i32 }, "pushed");
const negate = gpu.specConstant(bool, "negate", .{ .id = 0, .default = false });

export fn scale() callconv(.kernel) void {
    const number = &numbers[gpu.global_invocation_id[0]];
    number.* = number.* * pushed.factor + pushed.offset;
    if (negate.get()) number.* = -number.*;
}

export fn double() callconv(.kernel) void {
    mixed.half *= 2;
    mixed.small *= 2;
    mixed.wide *= 2;
    mixed.direction += mixed.direction;
    mixed.pair[1] /= mixed.pair[0];
}
"#;

const PICTURE: &str = r#"const gpu = @import("shader");
const frame = gpu.uniform(extern struct { resolution: gpu.Vec2 }, "frame", .{ .binding = 0 });
const corner = gpu.input(gpu.Vec2, "corner", .{ .location = 0 });
const colour = gpu.output(gpu.Vec4, "colour", .{ .location = 0 });

export fn place() callconv(gpu.vertex) void {
    gpu.position.* = gpu.join(corner.*, gpu.vec2(0, 1));
}

export fn paint() callconv(gpu.fragment) void {
    colour.* = gpu.join(gpu.scale(frame.resolution, 1.0 / 255.0), gpu.vec2(@floor(gpu.frag_coord[0]) / 255, 1));
}
"#;

fn scratch() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("kernel.zig", KERNEL);
    scratch.write("picture.zig", PICTURE);
    scratch
}

#[test]
fn results_are_printed_by_their_types() {
    let values = "--set mixed=[1.5,-3,4611686018427387905,[1,2,0.1],[0,1]] --set mixed.small=-4";
    let Some(printed) = run(&scratch(), &format!("kernel.zig --entry double {values}")) else { return };
    let mixed = r#"{"half":3,"small":-8,"wide":9223372036854775810,"direction":[2.0,4.0,0.2],"pair":[0.0,"inf"]}"#;
    assert_eq!(printed, format!("mixed = {mixed}\n"));
}

#[test]
fn a_saved_result_is_the_next_runs_input() {
    let scratch = scratch();
    let scale = |more| run(&scratch, &format!("kernel.zig --entry scale --groups 3 --set pushed=2,1 {more}"));
    scratch.write("saved.json", "\u{feff}[1,\r\n2, -3]\r\n");
    let Some(printed) = scale("--set numbers=@saved.json --save numbers=first.json") else { return };
    assert_eq!(printed, "");
    let saved: Value = serde_json::from_slice(&scratch.read("first.json")).unwrap();
    assert_eq!(saved, json!({ "version": 1, "value": [3, 5, -5] }));
    scale("--set numbers=@first.json --set negate=true -o second.bin");
    assert_eq!(scratch.read("second.bin"), to_bytes(&[-7, -11, 9].map(i32::cast_unsigned)));
    assert_eq!(results(&scale("--set numbers=@second.bin").unwrap()), json!({ "numbers": [-13, -21, 19] }));
}

#[test]
fn a_picture_is_drawn_with_or_without_a_vertex_shader() {
    let scratch = scratch();
    let Some(_) = run(&scratch, "picture.zig --entry paint --size 2x1") else { return };
    assert_eq!(decode_png(&scratch.read("picture.png")), ((2, 1), vec![2, 1, 0, 255, 2, 1, 1, 255]));
    run(&scratch, "picture.zig --size 2x1 --set corner=[0,-9],[9,0],[0,9] -o right.png");
    assert_eq!(decode_png(&scratch.read("right.png")).1, [0, 0, 0, 255, 2, 1, 1, 255]);
}

#[test]
fn wrong_values_are_named_before_a_device_is_opened() {
    let scratch = scratch();
    scratch.write("odd.bin", [0; 7]);
    scratch.write("later.json", r#"{ "version": 2, "value": [1] }"#);
    for (arguments, status, message) in [
        ("kernel.zig", 1, "with '--entry NAME'"),
        ("kernel.zig --entry triple", 1, "there is no entry point 'triple'"),
        ("kernel.zig --entry scale", 1, "'numbers' needs a value"),
        ("kernel.zig --entry scale --set number=1", 1, "no variable 'number'; it has 'numbers'"),
        ("kernel.zig --entry scale --set numbers=1.5", 1, "expected an integer of 32 bits, and found 1.5"),
        ("kernel.zig --entry scale --set numbers=zeros:9999999999", 1, "more than 2 GiB"),
        ("kernel.zig --entry scale --set numbers=@absent.json", 1, "cannot read 'absent.json'"),
        ("kernel.zig --entry scale --set numbers=@odd.bin", 1, "7 bytes are not a whole number of items"),
        ("kernel.zig --entry scale --set numbers=@later.json", 1, "version 2"),
        ("kernel.zig --entry double --set mixed.small=128", 1, "in 'small', expected an integer of 8 bits"),
        ("kernel.zig --entry double --set mixed.direction=1,2", 1, "expected a list of 3"),
        ("kernel.zig --entry double --set mixed.large=1", 1, "there is no field 'large'"),
        ("kernel.zig --entry scale --set numbers", 2, "lacks a name and '='"),
        ("kernel.zig --entry scale --dispatch scale", 2, "'--entry' has no use"),
        ("kernel.zig --entry double --pixel 0,0", 1, "needs a fragment shader"),
        ("picture.zig", 1, "'corner' needs a value"),
        ("picture.zig --size 0x4", 2, "'--size' takes WIDTHxHEIGHT"),
        ("picture.zig -target spirv32-opengl", 2, "run on Vulkan or OpenCL"),
    ] {
        let mut command = zspv();
        command.arg("run").args(arguments.split(' ')).env("ZSPV_VULKAN_LIBRARY", scratch.path("absent"));
        let output = command.current_dir(scratch.path("")).output().unwrap();
        let printed = text(&output.stderr);
        assert!(output.status.code() == Some(status) && printed.contains(message), "{arguments}: {printed}");
    }
}

#[test]
fn dispatches_share_their_buffers_and_timing_them_changes_no_result() {
    let steps = "--set numbers=1,1,1 --set pushed=2,0 --groups 3 --dispatch scale \
        --dispatch scale --groups 1 --set pushed.offset=5 --dispatch scale --groups 2";
    let Some(ran) = try_run(&scratch(), &format!("kernel.zig {steps} --repeat 3")) else { return };
    assert_eq!(ran.output, "numbers = [23,9,2]\n");
    let lines: Vec<_> = ran.errors.lines().collect();
    assert!(lines[1].starts_with("dispatch 2 'scale': ") && lines[1].contains("median of 3 runs"), "{lines:?}");
    assert!(
        lines.len() == 4 && lines[3].starts_with("all 3 dispatches: ") && !lines[3].contains(" 0.000 ms"),
        "{lines:?}"
    );
}

const OPENCL: &str = r#"const Item = extern struct { flag: bool, offset: i32 };
export fn fill(items: [*]addrspace(.global) Item, steps: [*]addrspace(.global) const i8, by: @Vector(3, i32)) callconv(.kernel) void {
    items[0] = .{ .flag = true, .offset = items[0].offset + steps[0] + by[2] };
}
export fn double(count: u32, items: [*]addrspace(.global) Item) callconv(.kernel) void {
    for (items[0..count]) |*item| item.offset *= 2;
}
export fn stray(items: [*]addrspace(.global) Item, far: usize) callconv(.kernel) void {
    items[far].offset = 1;
}
export fn spin(items: [*]addrspace(.global) volatile Item) callconv(.kernel) void {
    while (items[0].offset == 0) {}
}
"#;

fn on_opencl(scratch: &Scratch, arguments: &str) -> Option<crate::support::Ran> {
    scratch.write("main.zig", OPENCL);
    try_run(scratch, &format!("main.zig -target spirv64-opencl {arguments}"))
}

#[test]
fn kernels_keep_their_zig_types_and_share_parameters_by_name() {
    let (scratch, values) = (Scratch::new(), "--set steps=-3 --set by=0,0,-1 --set count=1");
    let Some(ran) =
        on_opencl(&scratch, &format!("--set items=zeros:1 {values} --dispatch fill --dispatch double --time"))
    else {
        return;
    };
    assert_eq!(ran.output, "items = [{\"flag\":true,\"offset\":-8}]\n");

    // With the module's own types: numbered fields, padding, and no signs.
    scratch.write("saved.json", r#"{"version":1,"value":[{"0":1,"1":[0,0,0],"2":4294967295}]}"#);
    let ran = on_opencl(&scratch, "--entry double --set count=1 --set items=@saved.json").unwrap();
    assert_eq!(ran.output, "items = [{\"flag\":true,\"offset\":-2}]\n");
}

#[test]
fn one_command_line_gives_buffers_and_push_constants_to_both_apis() {
    let source = r#"const gpu = @import("shader");
        const numbers = gpu.buffer(i32, "numbers", .{ .binding = 0 });
        const List = extern struct { len: u32, items: @SpirvType(.{ .runtime_array = [3]u32 }) };
        const list = gpu.storage(List, "list", .{ .binding = 1 });
        const total = gpu.storage(extern struct { sum: i64, calls: u32 }, "total", .{ .binding = 2 });
        const frame = gpu.uniform(extern struct { scale: i32, bias: i32 }, "frame", .{ .binding = 3 });
        const pushed = gpu.pushConstants(extern struct { step: i32 }, "pushed");
        export fn main() callconv(.kernel) void {
            numbers[numbers.len - 1] *= frame.scale;
            list.items[list.items.len - 1][2] = list.items.len + list.len;
            total.sum += pushed.step + frame.bias;
            total.calls += 1;
        }
        export fn count() callconv(.kernel) void { numbers[0] = @intCast(numbers.len); }
        test { try @import("std").testing.expect(numbers.len == 1024 and list.items.len == 1024); }"#;
    let scratch = Scratch::new();
    scratch.write("main.zig", source);
    let values =
        "--set numbers=1,2,3 --set list.items=zeros:2 --set list.len=10 --set frame.scale=-2 --set pushed.step=-5";
    let expected = json!({
        "numbers": [3, 2, -6],
        "list": { "len": 10, "items": [[0, 0, 0], [0, 0, 12]] },
        "total": { "sum": -5, "calls": 1 },
    });
    for flags in ["", "-target spirv64-opencl", "-target spirv64-opencl -fstrip -O safe --device interpreter"] {
        let Some(printed) = run(&scratch, &format!("main.zig {flags} {values} --dispatch main --dispatch count"))
        else {
            continue;
        };
        assert_eq!(results(&printed), expected, "{flags}");
    }
    let tested = run_tests(&scratch, "main.zig -target spirv64-opencl --device interpreter").unwrap();
    assert!(tested.starts_with("All 1 tests passed"), "{tested}");
    assert!(scratch.zspv(&["build", "main.zig", "-target", "spirv64-opencl"]).status.success());
    for (length, expected) in [("", "numbers = [2,0]\n"), ("--set numbers.len=1", "numbers = [1,0]\n")] {
        let arguments = format!("main.spv --entry count --set numbers=zeros:2 {length} --device interpreter");
        assert_eq!(run(&scratch, &arguments).unwrap(), expected);
    }
}

#[test]
fn a_crash_and_each_kind_of_timeout_are_named() {
    let scratch = Scratch::new();
    for (arguments, expected) in [
        ("--entry stray --set far=4000000000000", "the driver crashed"),
        ("--entry spin --timeout 0.001", "did not finish compiling"),
        ("--entry spin --timeout 8", "still running after 8 s"),
    ] {
        let Some(ran) = on_opencl(&scratch, &format!("{arguments} --set items=zeros:1")) else { return };
        assert!(ran.status == 1 && ran.errors.contains(expected), "{arguments}: {}", ran.errors);
    }
}

#[test]
fn a_buffer_has_the_length_that_is_given() {
    let source = r#"const gpu = @import("shader");
        const bytes = gpu.buffer(u8, "bytes", .{ .binding = 0 });
        const halves = gpu.buffer(u16, "halves", .{ .binding = 1 });
        export fn main() callconv(.kernel) void {
            bytes[bytes.len - 1] += @intCast(bytes.len);
            @as([*]addrspace(.storage_buffer) u8, @ptrCast(&halves[0]))[bytes[0]] = 1;
        }"#;
    let scratch = Scratch::new();
    scratch.write("main.zig", source);
    for device in ["--device interpreter", ""] {
        let Some(printed) = run(&scratch, &format!("main.zig --set bytes=5,0,0,0,10 --set halves=0,0,2 {device}"))
        else {
            return;
        };
        assert_eq!(printed, "bytes = [5,0,0,0,15]\nhalves = [0,0,258]\n");
    }
}

#[test]
fn a_module_of_another_compiler_runs_by_the_names_that_it_has() {
    let scratch = Scratch::new();
    let source = "#version 450
        layout(binding = 0) buffer Points { vec2 points[]; };
        layout(binding = 1) uniform Frame { layout(row_major) mat2 turn; float lift; };
        void main() { points[0] = turn * points[0] + lift; }";
    let Some(module) = glslang(&scratch.write("turn.comp", source), &[]) else { return };
    scratch.write("turn.spv", module);
    for (points, device) in [("points", "--device interpreter"), ("Points", ""), ("0:0", "")] {
        let arguments = format!("turn.spv --set {points}=[[1,0]] --set turn=[1,2],[3,4] --set Frame.lift=10 {device}");
        let Some(printed) = run(&scratch, &arguments) else { return };
        assert_eq!(printed, "points = [[11.0,12.0]]\n");
    }
}

#[test]
fn too_much_workgroup_memory_is_refused_before_the_driver_sees_it() {
    let source = "var tile: [1 << 26]u32 addrspace(.shared) = undefined;
        export fn main() callconv(.kernel) void { tile[@workItemId(0)] = 1; }";
    let scratch = Scratch::new();
    scratch.write("main.zig", source);
    for target in ["spirv32-vulkan", "spirv64-opencl"] {
        let Some(ran) = try_run(&scratch, &format!("main.zig -target {target}")) else { continue };
        assert!(ran.errors.contains("bytes of workgroup memory, and this needs 268435456"), "{}", ran.errors);
    }
}
