//! Barriers and derivatives that some invocations may skip.

use super::{assert_each, warnings};
use crate::support::{Scratch, text};

const COMPUTE: &str = r#"const gpu = @import("shader");
const data = gpu.buffer(u32, "data", .{ .binding = 0 });
const push = gpu.pushConstants(extern struct { count: u32 }, "push");
var tile: [64]u32 addrspace(.shared) = undefined;
var remembered: u32 = 0;
const Cursor = struct {
    at: u32,
    end: u32,
    seen: [4]u32 = @splat(0),
    noinline fn next(self: *Cursor) ?u32 {
        if (self.at >= self.end) return null;
        self.at += 1;
        return self.at;
    }
};
fn own() u32 { return gpu.local_invocation_index; }
noinline fn half(x: u32) u32 { return x / 2; }
noinline fn pick(x: u32) u32 { if (x > 3) return 1; return 2; }
noinline fn set(target: *u32, x: u32) void { target.* = x; }
noinline fn remember(x: u32) void { remembered = x; }
noinline fn wait() void { gpu.barrier(); }
noinline fn waitIf(is_wanted: bool) void { if (is_wanted) gpu.barrier(); }
noinline fn work() void { if (own() > 3) return; data[own()] = 1; }
fn depth(x: u32) u32 { return if (x == 0) 0 else depth(x - 1) + 1; }
fn waitInAssembly() void {
    asm volatile ("OpControlBarrier %scope %scope %order" :: [scope] "" (@as(u32, 2)), [order] "" (@as(u32, 0x108)));
}
const actions = [_]*const fn () void{ work, wait };
"#;

const FRAGMENT: &str = r#"const gpu = @import("shader");
const map = gpu.texture("map", .{ .binding = 0 });
const push = gpu.pushConstants(extern struct { mode: u32 }, "push");
const uv = gpu.input(gpu.Vec2, "uv", .{ .location = 0 });
const material = gpu.input(u32, "material", .{ .location = 1 });
const weight = gpu.input(f32, "weight", .{ .location = 2, .interpolation = .flat });
const mixed = gpu.input(extern struct { fade: f32, kind: u32 }, "mixed", .{ .location = 3 });
const colour = gpu.output(gpu.Vec4, "colour", .{ .location = 0 });
noinline fn tap() void { colour.* += map.sample(uv.*); }
noinline fn drop() void { gpu.discard(); }
noinline fn shade() f32 { if (push.mode == 0) { if (uv[0] > 0.5) return 1; return 2; } tap(); return 3; }
fn slope(x: f32) f32 { return asm ("%ret = OpDPdx %float %x" : [ret] "" (-> f32) : [float] "t" (f32), [x] "" (x)); }
"#;

fn compute(body: &str) -> String {
    format!("{COMPUTE}export fn main() callconv(gpu.compute(64, 1, 1)) void {{\n{body}\n}}")
}

fn fragment(body: &str) -> String {
    format!("{FRAGMENT}export fn main() callconv(gpu.fragment) void {{\n{body}\n}}")
}

#[test]
fn a_barrier_that_some_may_skip_is_reported() {
    let bodies = [
        "if (own() < 32) gpu.barrier();",
        "if (gpu.global_invocation_id[0] >= data.len) return; gpu.barrier(); gpu.barrier();",
        "if (gpu.global_invocation_id[0] >= 1000) return; wait();",
        "var x = own(); while (x < 256) : (x += 48) gpu.barrier();",
        "var x = own(); while (x < push.count) : (x += 64) gpu.barrier();",
        "if (64 < gpu.global_invocation_id[0]) return; gpu.barrier();",
        "for (push.count..push.count + own()) |_| gpu.barrier();",
        "switch (own()) { 0, 1 => gpu.barrier(), else => {} }",
        "for (0..own()) |_| gpu.barrier();",
        "while (true) { gpu.barrier(); if (data[own()] == 0) break; }",
        "for (0..push.count) |_| { gpu.barrier(); if (data[own()] == 0) return; }",
        "for (0..push.count) |_| { if (own() == 0) continue; gpu.barrier(); }",
        "for (0..push.count) |_| { if (own() == 0) return; } gpu.barrier();",
        "outer: for (0..4) |_| { for (0..4) |_| { if (own() == 0) continue :outer; } gpu.barrier(); }",
        "inner: { if (own() == 0) break :inner else return; } gpu.barrier();",
        "var x: u32 = 0; if (own() == 0) x = 1; if (x == 0) gpu.barrier();",
        "var x: u32 = 0; while (x < own()) x += 1; if (x == 0) gpu.barrier();",
        "var x: u32 = 0; for (0..4) |_| { if (x == 0) gpu.barrier(); x = own(); }",
        "var x: u32 = 0; set(&x, own()); if (x == 0) gpu.barrier();",
        "var x: [4]u32 = @splat(0); x[own() % 4] = 1; if (x[0] == 0) gpu.barrier();",
        "remember(own()); if (remembered == 0) gpu.barrier();",
        "if (pick(own()) == 1) gpu.barrier();",
        "if (depth(own()) == 1) gpu.barrier();",
        "waitIf(own() == 0);",
        "if (push.count > 1 and own() == 0) gpu.barrier();",
        "var cursor: Cursor = .{ .at = own(), .end = 9 }; while (cursor.next()) |_| gpu.barrier();",
        "for (data[own()..push.count]) |_| gpu.barrier();",
        "if (tile[own()] == 0) gpu.barrier();",
        "if (@atomicRmw(u32, &data[0], .Add, 1, .monotonic) == 0) gpu.barrier();",
        "if (gpu.subgroup.elect()) gpu.barrier();",
        "if (gpu.subgroup.any(own() == 0)) gpu.barrier();",
        "if (own() == 0) waitInAssembly();",
        "actions[own() % 2]();",
    ];
    assert_each(&bodies, compute, 1, "may not reach this barrier");
}

#[test]
fn a_barrier_that_all_reach_is_not() {
    let bodies = [
        "if (gpu.workgroup_id[0] >= push.count or data.len == 0) return; gpu.barrier();",
        "if (own() == 0) tile[0] = data[0]; gpu.barrier(); for (0..tile[0]) |_| gpu.barrier();",
        "for (0..data[gpu.workgroup_id[0]]) |_| gpu.barrier();",
        "for (0..push.count) |_| { gpu.barrier(); if (own() == 0) continue; data[own()] += 1; }",
        "var x = own(); while (x < 256) : (x += 64) data[x] = 0; x = 0; while (x < 4) : (x += 1) gpu.barrier();",
        "for (0..own()) |x| { if (data[x] == 0) break; } gpu.barrier();",
        "work(); gpu.barrier();",
        "data[half(own())] = 0; if (half(push.count) == 0) gpu.barrier();",
        "if (own() == 0) waitIf(false);",
        "var cursor: Cursor = .{ .at = 0, .end = push.count };
         while (cursor.next()) |at| { cursor.seen[at % 4] = own(); gpu.barrier(); }",
        "const pair = .{ own(), push.count }; if (pair[1] == 0) gpu.barrier();",
        "for (data[0..push.count]) |_| gpu.barrier();",
        "if (gpu.global_invocation_id[1] >= push.count) return; gpu.barrier();",
        "if ((gpu.global_invocation_id + gpu.num_workgroups)[2] == 1) gpu.barrier();",
        "if (gpu.global_invocation_id[0] / 64 >= push.count) return; gpu.barrier();",
        "if (gpu.global_invocation_id[0] >= 1024 or own() > 63) return; gpu.barrier();",
        "var x = own(); while (x < 256) : (x += 64) gpu.barrier();",
        "if (gpu.workgroup_id[0] * 64 + own() >= push.count * 128 or 64 <= own()) return; gpu.barrier();",
        "const id = gpu.global_invocation_id[0]; if (id - own() > push.count or id & 0xffc0 == 0) return; gpu.barrier();",
        "if ((gpu.global_invocation_id / gpu.UVec3{ 64, 1, 1 })[0] > push.count) return; gpu.barrier();",
        "if (gpu.min(gpu.global_invocation_id, gpu.num_workgroups)[1] > 0) return; gpu.barrier();",
        "const first = own() * 4; for (first..first + push.count) |_| gpu.barrier();",
        "if (data[own()] == 7) @panic(\"seven\"); if (data[own()] == 8) unreachable; gpu.barrier();",
        "if (own() == 0) { gpu.subgroup.barrier(); gpu.memoryBarrier(); }",
        "if (gpu.subgroup.count() > 1) gpu.barrier();",
        "actions[push.count % 2]();",
    ];
    assert_each(&bodies, compute, 0, "");
}

#[test]
fn a_derivative_that_neighbours_may_skip_is_reported() {
    let bodies = [
        "if (uv[0] > 0.5) colour.* = map.sample(uv.*);",
        "if (gpu.frag_coord[0] < 8) return; tap();",
        "if (map.sample(uv.*)[3] > 0) colour[0] = gpu.fwidth(uv[0]);",
        "var x = uv[0]; while (x < 1) x += gpu.dFdx(x);",
        "if (mixed.fade > 0) tap();",
        "colour[0] = uv[0]; if (colour[0] > 0) colour[1] = slope(uv[1]);",
    ];
    assert_each(&bodies, fragment, 1, "neighbouring fragments");
}

#[test]
fn a_derivative_that_a_whole_quad_takes_is_not() {
    let bodies = [
        "if (uv[0] > 0.5) gpu.discard(); tap();",
        "if (uv[0] > 0.5) tap() else gpu.discard();",
        "if (uv[0] > 0.5) { drop(); return; } tap();",
        "for (0..4) |_| { if (map.sample(uv.*)[3] == 0) gpu.discard(); }",
        "if (uv[0] > 0.5) gpu.demote(); tap();",
        "if (material.* == 1 or weight.* > 0 or mixed.kind == 2 or gpu.front_facing or push.mode == 3) tap();",
        "if (uv[0] > 0.5) colour.* = map.sampleWith(uv.*, .{ .lod = 0 }) + map.fetch(.{ 0, 0 }, 0);",
        "if (gpu.subgroup.any(uv[0] > 0.5)) tap();",
        "colour[0] = shade(); tap();",
    ];
    assert_each(&bodies, fragment, 0, "");
}

#[test]
fn the_notes_lead_from_the_barrier_to_the_value() {
    let found = warnings(&compute("const mine = own();\nif (mine < 5) return;\nwait();"));
    let parts = found.iter().chain(&found[0].notes);
    let places: Vec<_> =
        parts.filter_map(|part| Some((part.location.as_ref()?.position.line, &part.message[..]))).collect();
    let expected = [
        (21, "some invocations of a workgroup may not reach this barrier"),
        (32, "'wait' is called from 'main' here"),
        (31, "they may take different ways here"),
        (16, "that depends on 'local_invocation_index', which differs between them"),
    ];
    assert_eq!(places, expected);
}

#[test]
fn safety_checks_neither_cause_a_warning_nor_hide_one() {
    let scratch = Scratch::new();
    let said = |body| {
        scratch.write("main.zig", compute(body));
        text(&scratch.zspv(&["check", "main.zig", "--checks", "1:0", "--format", "short"]).stderr)
    };
    assert_eq!(said("data[own() + 1] = half(own()) / own(); gpu.printf(\"%u\", .{own()}); gpu.barrier();"), "");
    assert!(said("if (data[own() + 1] == 0) return; gpu.barrier();").contains(":30:46: warning: some invocations"));
}

#[test]
fn calls_that_double_at_every_level_are_followed_to_the_end() {
    let level = |n: u32| format!("noinline fn g{n}(x: u32) u32 {{ return g{0}(x) +% g{0}(x +% 1); }}\n", n - 1);
    let levels: String = (1..=40).map(level).collect();
    let program = compute("if (g40(own()) == 0) gpu.barrier();") + "fn g0(x: u32) u32 { return x; }" + &levels;
    assert_eq!(warnings(&program).len(), 1);
}
