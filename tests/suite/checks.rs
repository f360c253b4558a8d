//! Prints and safety checks on a device: under `zspv run`, in tests, and for a host of the user's own.

use serde_json::json;
use zspv::device::{Api, Inputs, Resource, Shader};
use zspv::spirv::Module;

use crate::support::{Ran, Scratch, device, results, run_tests, text, tool, try_run, validate, zspv};

const PRELUDE: &str = r#"const std = @import("std");
const gpu = @import("shader");
"#;

/// One kernel for both APIs, whose body starts on line 4 and sees `data` and its own index `i`.
fn kernel(size: u32, declarations: &str, body: &str) -> String {
    format!(
        r#"{PRELUDE}fn body(data: []u32, i: u32) void {{ _ = .{{ data, i }};
        {body}
        }}
        {declarations}
        const bound = gpu.buffer(u32, "data", .{{ .binding = 0 }});
        fn shader() callconv(gpu.compute({size}, 1, 1)) void {{ body(bound[0..bound.len], gpu.global_invocation_id[0]); }}
        fn kernel(data: [*]addrspace(.global) u32) callconv(gpu.compute({size}, 1, 1)) void {{
            body(data[0..8], gpu.global_invocation_id[0]);
        }}
        comptime {{ @export(if (@import("builtin").os.tag == .opencl) &kernel else &shader, .{{ .name = "main" }}); }}"#
    )
}

const DEVICES: [&str; 3] = ["", "-target spirv64-opencl", "--device interpreter"];

fn on_each_device(source: &str, arguments: &str, check: impl Fn(Ran)) {
    let scratch = Scratch::new();
    scratch.write("main.zig", source);
    for device in DEVICES {
        println!("{device}");
        try_run(&scratch, &format!("main.zig {device} {arguments}")).map(&check);
    }
}

#[test]
fn prints_come_in_the_order_of_their_invocations() {
    let body = r#"std.debug.print("has {d}", .{data[i]}); std.debug.print("!\n", .{});
        if (i == 1) gpu.printf("%5.2f %v2u %x%%", .{ @as(f32, 0.5), @Vector(2, u32){ i, 9 }, data[0] });"#;
    on_each_device(&kernel(2, "", body), "--set data=26,7,0,0,0,0,0,0", |ran| {
        assert_eq!(ran.errors, "[invocation 0] has 26!\n[invocation 1] has 7!\n[invocation 1]  0.50 1, 9 1a%\n");
        assert_eq!(ran.status, 0);
    });
}

#[test]
fn prints_are_formatted_as_native_zig_formats_them() {
    let show = r#"fn show(n: u32) void {
        const x: f32 = @as(f32, @floatFromInt(n)) / 8;
        const tag: enum { low, high } = if (n > 9) .high else .low;
        const bytes = [3]u8{ 'a', @intCast(n + 88), 'c' };
        const point: struct { x: i8, on: bool, maybe: ?u64 } = .{ .x = -@as(i8, @intCast(n)), .on = n > 1, .maybe = n };
        std.debug.print("{} {d:.3} {e} {d:>7.1} {{}} {d}\n", .{ x, x, x, -x, 1 << 40 });
        std.debug.print("{x} {X:0>4} {b} {o} {c} {d:*<4}|{d:^6}|\n", .{ n, n, n, n, bytes[1], n, n });
        std.debug.print("{s} {x} {any} {s:>5} {} {t}\n", .{ bytes, bytes, bytes, bytes[0 .. n - 8], tag, tag });
        std.debug.print("{[point]any} {[lanes]}\n", .{ .point = point, .lanes = @Vector(2, f32){ x, 2 } });
    }"#;
    let (Some(mut zig), scratch) = (tool("zig"), Scratch::new()) else { return };
    let host =
        scratch.write("host.zig", format!("const std = @import(\"std\"); {show} pub fn main() void {{ show(10); }}"));
    let native = text(&zig.arg("run").arg(host).arg("--cache-dir").arg(scratch.path("cache")).output().unwrap().stderr);
    on_each_device(&kernel(1, show, "show(data[0]);"), "--set data=10,0,0,0,0,0,0,0", |ran| {
        assert_eq!(ran.errors.replace("[invocation 0] ", ""), native);
    });
}

#[test]
fn too_much_output_is_cut_between_prints() {
    let source = kernel(64, "", r#"for (0..10) |_| std.debug.print("from {d}\n", .{i + data[0]});"#);
    on_each_device(&source, "--groups 32 --set data=zeros:8", |ran| {
        let (prints, last) = ran.errors.trim_end().rsplit_once('\n').unwrap();
        let is_whole =
            |line: &str| line.split_once("] from ").is_some_and(|(who, number)| who == format!("[invocation {number}"));
        assert!(prints.lines().all(is_whole));
        assert_eq!(
            last,
            format!("note: the output is cut: {} more prints found no room", 20480 - prints.lines().count())
        );
    });
}

#[test]
fn a_failed_check_gives_its_line_its_values_and_who_failed() {
    let cases = [
        ("data[i + 5] = 1;", "index out of bounds: index 8, length 8", "1 invocation failed here: invocation 3"),
        (
            "data[i] = data[i] -| 1 - (i & 1);",
            "integer overflow: 0 - 1",
            "2 invocations failed here, such as invocation ",
        ),
        ("if (i == 2) data[0] = @as(u8, @intCast(i * 150));", "does not fit its new type: 300", "invocation 2"),
        ("if (i == 0) data[0] = @intFromFloat(@as(f32, @floatFromInt(i)) - 1.5);", "integer type: -1.5", "1 inv"),
        (r#"if (i == 1) @panic("déjà \"vu\"");"#, "panic: déjà \"vu\"", "invocation 1"),
        (r#"if (i == 1) std.debug.panic("item {d}", .{i});"#, "panic: item 1", "invocation 1"),
        ("if (i == 1) @trap();", "reached '@trap'", "invocation 1"),
    ];
    for (body, message, who) in cases {
        on_each_device(&kernel(4, "", body), "-O safe --set data=zeros:8", |ran| {
            let (error, note) = ran.errors.split_once('\n').unwrap();
            assert!(
                error.starts_with("main.zig:4:") && error.ends_with(message) && note.contains(who),
                "{}",
                ran.errors
            );
            assert_eq!((ran.status, &*ran.output), (1, ""));
        });
    }
}

#[test]
fn without_checks_a_panic_only_ends_its_invocation() {
    on_each_device(&kernel(2, "", r#"if (i == 1) @panic("no"); data[i] = 5;"#), "--set data=zeros:8", |ran| {
        assert!(ran.status == 0 && ran.errors.contains("note: panic: no"), "{}", ran.errors);
        assert_eq!(results(&ran.output)["data"], json!([5, 0, 0, 0, 0, 0, 0, 0]));
    });
}

/// Sums a workgroup's items as a tree. An item of 1000 fails in a helper, between two barriers of a loop.
const TREE: &str = r#"var tile: [8]u32 addrspace(.shared) = undefined;
    noinline fn merge(i: u32, stride: u32) void {
        const sum = if (i < stride) tile[i] + tile[i + stride] else 0;
        std.debug.assert(sum < 1000 or stride != 2);
        gpu.barrier();
        tile[i] = sum;
        gpu.barrier();
    }"#;
const TREE_BODY: &str = r#"tile[i] = data[i];
    gpu.barrier();
    var stride: u32 = 4;
    while (stride > 0) : (stride /= 2) merge(i, stride);
    std.debug.print("done\n", .{});
    if (i == 0) data[0] = tile[0];"#;

#[test]
fn a_workgroup_with_barriers_runs_checked_and_stops_together() {
    let source = kernel(8, TREE, TREE_BODY);
    for mode in ["safe", "debug"] {
        on_each_device(&source, &format!("-O {mode} --set data=1,2,3,4,5,6,7,8"), |ran| {
            assert_eq!((results(&ran.output)["data"][0].as_u64(), ran.errors.lines().count()), (Some(36), 8));
        });
        on_each_device(&source, &format!("-O {mode} --set data=1,1000,3,4,5,6,7,8"), |ran| {
            assert!(ran.errors.contains("1 invocation failed here: invocation 1"), "{}", ran.errors);
            assert_eq!((ran.status, ran.errors.matches("error:").count()), (1, 1));
        });
    }
}

/// The interpreter finds any barrier that only some reach, so it judges the module that a device would get.
#[test]
fn a_failure_leaves_no_one_at_a_barrier() {
    let scratch = Scratch::new();
    scratch.write("main.zig", kernel(8, TREE, TREE_BODY));
    let module = Module::decode(&scratch.produce(zspv().args(["build", "main.zig", "--checks", "0:1", "-o"]))).unwrap();
    let mut inputs = Inputs::default();
    inputs.bind(0, 0, Resource::Buffer([1000_u32; 8].map(u32::to_le_bytes).concat()));
    inputs.bind(0, 1, Resource::Buffer(vec![0; 256 << 10]));
    let mut interpreter = zspv::device::Device::open(Api::Vulkan, Some("interpreter")).unwrap();
    interpreter.dispatch(Shader { module: &module, entry_point: "main" }, [1; 3], &mut inputs).unwrap();
    // The version, two failures, and no prints.
    assert_eq!(inputs.bytes(1)[..16], [1_u32, 2, 0, 0].map(u32::to_le_bytes).concat());
}

#[test]
fn another_host_runs_a_checked_module_and_has_its_report_read() {
    let scratch = Scratch::new();
    scratch.write("main.zig", kernel(2, "", r#"std.debug.print("at {d}\n", .{i}); data[i] = 9;"#));
    let build = |flags: &[&str]| scratch.produce(zspv().args(["build", "main.zig"]).args(flags).arg("-o"));
    assert!(!text(&build(&["-O", "safe"])).contains("zspv"));
    let clash = text(&scratch.zspv(&["build", "main.zig", "--checks", "0:0"]).stderr);
    assert!(clash.contains("'data' has binding 0 of set 0"), "{clash}");
    let bytes = build(&["--checks", "1:5", "-fstrip"]);
    validate(&bytes, Some("vulkan1.2"));

    let Some(mut device) = device(Api::Vulkan) else { return };
    let (module, mut inputs) = (Module::decode(&bytes).unwrap(), Inputs::default());
    inputs.bind(0, 0, Resource::Buffer(vec![0; 4]));
    let report = inputs.bind(1, 5, Resource::Buffer(vec![0; 256 << 10]));
    device.dispatch(Shader { module: &module, entry_point: "main" }, [1; 3], &mut inputs).unwrap();
    scratch.write("report.bin", inputs.bytes(report));
    // The module says all that is needed.
    std::fs::remove_file(scratch.path("main.zig")).unwrap();
    let shown = scratch.zspv(&["report", "produced.spv", "report.bin", "--format", "short"]);
    let expected =
        "[invocation 0] at 0\n[invocation 1] at 1\nmain.zig:4:48: error: index out of bounds: index 1, length 1\n";
    assert!(shown.status.code() == Some(1) && text(&shown.stderr).starts_with(expected), "{}", text(&shown.stderr));

    scratch.write("report.bin", vec![2; 256 << 10]);
    assert!(
        text(&scratch.zspv(&["report", "produced.spv", "report.bin"]).stderr).contains("not a report of version 1")
    );
}

const DRAWING: &str = r#"
const shade = gpu.output(gpu.Vec2, "shade", .{ .location = 0 });
const label = gpu.output(i32, "label", .{ .location = 1 });
const shade_in = gpu.input(gpu.Vec2, "shade", .{ .location = 0 });
const label_in = gpu.input(i32, "label", .{ .location = 1 });
const colour = gpu.output(gpu.Vec3, "colour", .{ .location = 0 });
const id = gpu.output(i32, "id", .{ .location = 2 });
export fn place() callconv(gpu.vertex) void {
    const corners = [3]gpu.Vec2{ .{ -1, -1 }, .{ 1, -1 }, .{ -1, 1 } };
    std.debug.print("corner\n", .{});
    shade.* = corners[gpu.vertex_index];
    label.* = -7;
    gpu.position.* = gpu.join(shade.*, gpu.vec2(0, 1));
}
export fn paint() callconv(gpu.fragment) void {
    std.debug.print("x {d}\n", .{gpu.frag_coord[0]});
    if (gpu.frag_coord[0] < 1) gpu.discard();
    colour.* = gpu.join(shade_in.*, 300);
    id.* = label_in.*;
}"#;

#[test]
fn every_stage_prints_and_one_pixel_shows_only_its_own() {
    let scratch = Scratch::new();
    scratch.write("main.zig", [PRELUDE, DRAWING].concat());
    let Some(pixel) = try_run(&scratch, "main.zig --size 4x4 --pixel 1,0") else { return };
    assert_eq!(pixel.errors, "[pixel (1, 0)] x 1.5\n");
    let expected = "in  frag_coord = { 1.5, 0.5, 0, 1 }\nin  shade = { -0.25, -0.75 }\nin  label = -7\n\
        out colour = [-0.25,-0.75,300.0]\nout id = -7\n";
    assert_eq!(pixel.output, expected);
    assert!(!scratch.path("main.png").exists());

    let errors = |arguments| try_run(&scratch, &format!("main.zig --size 4x4 {arguments}")).unwrap().errors;
    assert!(errors("--pixel 0,0").contains("discarded") && errors("--pixel 3,3").contains("nothing is drawn"));
    assert!(errors("--pixel 4,0").contains("outside the picture"));
    let all = errors("");
    assert!(
        all.starts_with("[vertex 0] corner\n[vertex 1] corner\n[vertex 2] corner\n[pixel (0, 0)] x 0.5\n"),
        "{all}"
    );
}

#[test]
fn a_mesh_shader_prints_and_fails() {
    let scratch = Scratch::new();
    let example = std::fs::read_to_string(crate::support::path("examples/mesh_shader.zig")).unwrap();
    let (before, after) = example.split_once("    spirv.setMeshOutputs").unwrap();
    let added = r#"gpu.printf("here", .{}); if (gpu.workgroup_id[0] == 1) @panic("second");"#;
    scratch.write("main.zig", format!("{before}{added} spirv.setMeshOutputs{after}"));
    let Some(ran) = try_run(&scratch, "main.zig -O safe --groups 2 --size 8x8") else { return };
    assert!(
        ran.errors.starts_with("[mesh invocation 0] here\n") && ran.errors.contains("panic: second"),
        "{}",
        ran.errors
    );
}

const TESTS: &str = r#"
const data = gpu.buffer(u32, "data", .{ .binding = 0 });
const pushed = gpu.pushConstants(extern struct { count: u32 }, "pushed");
var tile: [16]u32 addrspace(.shared) = undefined;
test "resources" {
    if (@import("builtin").os.tag == .opencl) return;
    data[3] += 2;
    try std.testing.expectEqual(2, data[3] + pushed.count);
}
test "a workgroup" {
    try gpu.testWorkgroup(16, 1, 1);
    const i = gpu.local_invocation_index;
    tile[i] = i;
    gpu.barrier();
    try std.testing.expectEqual(15 - i, tile[15 - i]);
}
test "some of a workgroup" {
    try gpu.testWorkgroup(4, 4, 1);
    try std.testing.expect(gpu.local_invocation_index < 13);
    gpu.barrier();
}
noinline fn step(x: u32) u32 { return (x + 1) % 1000; }
test "hundreds of checks in a row" {
    var values: [2]u32 = .{ 0, 0 };
    const first = &values[step(999)];
    inline for (0..300) |_| first.* = step(first.*);
    try std.testing.expectEqual(300, first.*);
}"#;

#[test]
fn a_test_has_resources_a_workgroup_and_any_number_of_checks() {
    let scratch = Scratch::new();
    scratch.write("t.zig", [PRELUDE, TESTS].concat());
    for device in DEVICES {
        let Some(printed) = run_tests(&scratch, &format!("t.zig {device} --timeout 200")) else { continue };
        let expected = [
            "t.zig:21:5: error: error.TestUnexpectedResult",
            "invocation 13; 3 of 16 failed",
            "3 passed; 0 skipped; 1 failed",
        ];
        assert!(expected.iter().all(|part| printed.contains(part)), "{device}: {printed}");
    }
}
