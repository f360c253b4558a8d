//! What a module must say of shared memory. Software drivers need none of it, so these read the module.

use std::fs;

use zspv::device::Api;

use crate::listing::{Listing, for_target};
use crate::support::{Scratch, options, path, results, run};

const PRELUDE: &str = r#"
const std = @import("std");
const gpu = @import("shader");
const first = gpu.buffer(u32, "first", .{ .binding = 0 });
const second = gpu.buffer(u32, "second", .{ .binding = 1 });
const canvas = gpu.image("canvas", .{ .binding = 2, .format = .r32u });
const push = gpu.pushConstants(extern struct { address: u64 }, "push");
var tile: [4]u32 addrspace(.shared) = undefined;
fn at(comptime Pointer: type) Pointer {
    return @ptrFromInt(push.address);
}
"#;

const VULKAN_MODEL: &str = "+vulkan_memory_model";

#[track_caller]
fn compute(cpu: &str, body: &str) -> Listing {
    let source = format!("{PRELUDE} export fn main() callconv(gpu.compute(4, 1, 1)) void {{ {body} }}");
    Listing::of(&source, &for_target("spirv64-vulkan", cpu))
}

#[test]
fn every_volatile_access_happens_and_is_marked() {
    let twice = "_ = flag.*; _ = flag.*; flag.* = 1; flag.* = undefined;";
    let accesses = [("OpLoad Volatile", 2), ("OpStore Volatile", 2)];
    let pointers = [
        ("const flag: *addrspace(.storage_buffer) volatile u32 = &first[0];", 1),
        ("const flag: *addrspace(.shared) volatile u32 = &tile[1];", 0),
        ("var own: u32 = undefined; const flag: *volatile u32 = &own;", 0),
        ("const flag = at(*addrspace(.physical_storage_buffer) volatile u32);", 1),
    ];
    for (pointer, coherent) in pointers {
        let listing = compute("", &format!("{pointer} {twice}"));
        listing.assert_counts(&accesses);
        listing.assert_counts(&[("Coherent", coherent)]);
    }
    let kernel = format!("export fn main(flag: *addrspace(.global) volatile u32) callconv(.kernel) void {{ {twice} }}");
    Listing::of(&kernel, &options("main.zig", Api::OpenCl)).assert_counts(&accesses);
}

#[test]
fn a_divided_access_and_an_atomic_one_stay_volatile() {
    let pair = "const pair: *addrspace(.storage_buffer) volatile [2]u32 = first[0..2]; _ = pair.*;";
    compute("", pair).assert_counts(&[("OpLoad Volatile", 2)]);
    let atomic =
        "const flag: *addrspace(.storage_buffer) volatile u32 = &first[0]; _ = @atomicLoad(u32, flag, .monotonic);";
    compute("", atomic).assert_counts(&[("OpDecorate %first Volatile", 1)]);
    compute(VULKAN_MODEL, atomic).assert_counts(&[("Volatile", 0), ("OpAtomicLoad %u32_32768", 1)]);
}

#[test]
fn a_program_without_orderings_pays_for_none() {
    let body = "first[1] += second[0]; tile[0] = @atomicRmw(u32, &first[0], .Add, 1, .monotonic); gpu.barrier();";
    let expected = [("Coherent", 0), ("Aliased", 0), ("OpControlBarrier %u32_264", 1), ("NonWritable", 1)];
    compute("", body).assert_counts(&expected);
    compute("", body).assert_counts(&[("OpDecorate %second NonWritable", 1)]);
}

#[test]
fn an_ordering_covers_every_kind_of_memory_that_the_program_shares() {
    let body =
        "second[0] += 1; canvas.store(.{ 0, 0 }, canvas.load(.{ 1, 1 })); @atomicStore(u32, &tile[0], 1, .release);";
    // Release, with the bits of buffers, workgroup memory and images.
    let release = format!("OpAtomicStore %u32_{}", 0x4 | 0x40 | 0x100 | 0x800);
    compute("", body).assert_counts(&[(&release, 1), ("%second Coherent", 1), ("%canvas Coherent", 1)]);
    compute(VULKAN_MODEL, body).assert_counts(&[
        (&release, 1),
        ("Coherent", 0),
        ("OpLoad MakePointerVisible NonPrivatePointer", 1),
        ("OpStore MakePointerAvailable NonPrivatePointer", 1),
        ("OpImageRead MakeTexelVisible NonPrivateTexel", 1),
        ("OpImageWrite MakeTexelAvailable NonPrivateTexel", 1),
    ]);
}

#[test]
fn memory_behind_device_addresses_is_published_too() {
    let body = "at(*addrspace(.physical_storage_buffer) u32).* = 1; @atomicStore(u32, &first[0], 1, .release);";
    compute("", body).assert_counts(&[("OpMemberDecorate Coherent", 1)]);
    compute(VULKAN_MODEL, body).assert_counts(&[("OpStore Aligned MakePointerAvailable", 1)]);
}

#[test]
fn a_kernel_orders_global_and_local_memory_together() {
    let kernel = r#"const gpu = @import("shader");
        var flag: u32 addrspace(.shared) = undefined;
        export fn main(data: *addrspace(.global) u32) callconv(.kernel) void {
            data.* = 1;
            @atomicStore(u32, &flag, 1, .release);
            gpu.memoryBarrierBuffer();
        }"#;
    let listing = Listing::of(kernel, &options("main.zig", Api::OpenCl));
    listing.assert_counts(&[("OpAtomicStore %u32_772", 1), ("OpMemoryBarrier %u32_776", 1)]);
}

#[test]
fn a_kernel_needs_no_block_to_publish_through_a_chosen_pointer() {
    let kernel = "export fn main(one: *addrspace(.global) u32, other: *addrspace(.global) u32) callconv(.kernel) void {
            const flag = if (one.* == 0) one else other;
            @atomicStore(u32, flag, 1, .release);
        }";
    Listing::of(kernel, &options("main.zig", Api::OpenCl)).assert_counts(&[("Block", 0), ("OpConvertUToPtr", 1)]);
}

#[test]
fn a_sequentially_consistent_load_waits_for_earlier_stores() {
    let body = "@atomicStore(u32, &first[0], 1, .seq_cst); first[2] = @atomicLoad(u32, &first[1], .seq_cst);";
    compute("", body).assert_counts(&[("OpMemoryBarrier", 1)]);
}

#[test]
fn the_library_declares_coherence_and_orders_memory() {
    let declared = r#"gpu.buffer(u32, "own", .{ .binding = 3, .coherent = true })[0] = first[0];
        gpu.image("picture", .{ .binding = 4, .format = .r32u, .coherent = true }).store(.{ 0, 0 }, @splat(1));"#;
    compute("", declared).assert_counts(&[("Coherent", 2), ("%own Coherent", 1), ("%picture Coherent", 1)]);
    compute(VULKAN_MODEL, declared).assert_counts(&[("MakePointerAvailable", 1), ("MakePointerVisible", 0)]);
    let barriers = [
        ("memoryBarrier", "%u32_1 %u32_2376", 1),
        ("groupMemoryBarrier", "%u32_2 %u32_2376", 1),
        ("memoryBarrierBuffer", "%u32_1 %u32_72", 1),
        ("memoryBarrierShared", "%u32_2 %u32_264", 0),
        ("memoryBarrierImage", "%u32_1 %u32_2056", 0),
    ];
    for (name, operands, coherent) in barriers {
        let body = format!("first[0] += 1; gpu.{name}();");
        compute("", &body).assert_counts(&[(&format!("OpMemoryBarrier {operands}"), 1), ("Coherent", coherent)]);
        compute("generic+vulkan_memory_model", &body).assert_counts(&[("MakePointerVisible", coherent)]);
    }
}

#[test]
fn the_last_workgroup_sums_the_parts_in_both_models() {
    let source = fs::read_to_string(path("tests/shaders/last_workgroup.zig")).unwrap();
    // The barriers carry what one invocation acquires to the others.
    let expected = [("%parts Coherent", 1), ("%input Coherent", 0), ("OpControlBarrier %u32_328", 2)];
    Listing::of(&source, &for_target("spirv32-vulkan", "")).assert_counts(&expected);
    let scratch = Scratch::new();
    scratch.write("main.zig", source);
    let input: Vec<_> = (0..128).map(|number: u32| number.to_string()).collect();
    for cpu in ["vulkan_v1_2", VULKAN_MODEL] {
        let arguments =
            format!("main.zig -mcpu {cpu} --groups 8 --set parts=zeros:128 --set input={}", input.join(","));
        let Some(printed) = run(&scratch, &arguments) else { return };
        assert_eq!(results(&printed)["state"]["total"], 127 * 128);
    }
}

/// PoCL runs workgroups on several threads at once.
#[test]
fn each_workgroup_has_its_own_variables() {
    let source = r#"
        const gpu = @import("shader");
        const intruders = gpu.buffer(u32, "intruders", .{ .binding = 0 });
        var owner: [4]u32 addrspace(.shared) = undefined;
        INLINING fn read(lane: u32) u32 {
            return owner[lane];
        }
        fn claim(lane: u32, group: u32) bool {
            owner[lane] = group;
            gpu.barrier();
            defer gpu.barrier();
            return read(3 - lane) == group;
        }
        export fn main() callconv(gpu.compute(4, 1, 1)) void {
            for (0..20_000) |_| {
                if (!claim(gpu.local_invocation_id[0], gpu.workgroup_id[0])) _ = @atomicRmw(u32, &intruders[0], .Add, 1, .monotonic);
            }
        }"#;
    for (inlining, mode) in [("inline", "fast"), ("noinline", "fast"), ("", "debug")] {
        let (scratch, source) = (Scratch::new(), source.replace("INLINING", inlining));
        Listing::of(&source, &options("main.zig", Api::OpenCl)).assert_counts(&[("OpSource Unknown", 1)]);
        scratch.write("main.zig", source);
        let arguments = format!("main.zig -target spirv64-opencl -O {mode} --groups 64 --set intruders=0");
        let Some(printed) = run(&scratch, &arguments) else { return };
        assert_eq!(results(&printed)["intruders"][0], 0, "{inlining} {mode}");
    }
}

#[test]
fn an_export_takes_no_pointer_to_its_workgroup_variable() {
    let source =
        "var tile: [4]u32 addrspace(.shared) = undefined; export fn read(lane: u32) u32 { return tile[lane]; }";
    let mut library = options("main.zig", Api::OpenCl);
    library.library = true;
    Listing::of(source, &library).assert_counts(&[("OpFunctionParameter", 1)]);
}

#[test]
fn variables_alias_if_one_entry_point_has_them_at_one_binding() {
    let view = r#"const view = gpu.buffer([4]u32, "view", .{ .binding = 0, .read_only = true });"#;
    // The copy must not be read in place after the store.
    let together = format!("{view} const copy = view[0]; first[0] = 1; first[1] = copy[first[2]];");
    compute("", &together).assert_counts(&[("Aliased", 2), ("NonWritable", 0), ("OpVariable Function", 1)]);

    let apart = format!(
        "{PRELUDE} {view}
        export fn update() callconv(.kernel) void {{ first[0] = 1; }}
        export fn draw() callconv(gpu.vertex) void {{ gpu.position.* = @bitCast(view[0]); }}"
    );
    Listing::of(&apart, &for_target("spirv64-vulkan", "")).assert_counts(&[("Aliased", 0), ("%view NonWritable", 1)]);
}

#[test]
fn run_shows_a_writable_buffer_that_nothing_writes() {
    let scratch = Scratch::new();
    scratch.write("main.zig", format!("{PRELUDE} export fn main() callconv(.kernel) void {{ second[0] = first[0]; }}"));
    let Some(printed) = run(&scratch, "main.zig --set first=4 --set second=0") else { return };
    assert_eq!(printed, "first = [4]\nsecond = [4]\n");
}

#[test]
fn an_access_promises_no_more_alignment_than_its_pointer() {
    let load = |alignment: u32, ty: &str| {
        let pointer = format!("*align({alignment}) addrspace(.physical_storage_buffer) {ty}");
        compute("", &format!("const p = at({pointer}); p.* += p.*;"))
    };
    load(4, "u64").assert_counts(&[("Aligned", 4), ("OpLoad %u32 Aligned 4", 2), ("OpStore Aligned 4", 2)]);
    load(2, "f32").assert_counts(&[("Aligned", 4), ("OpLoad Aligned 2", 2)]);
    load(4, "@Vector(2, f32)").assert_counts(&[("Aligned", 2), ("OpLoad Aligned 4", 1)]);
    load(1, "@Vector(2, u16)").assert_counts(&[("Aligned", 8), ("OpLoad Aligned 1", 4)]);
}

#[test]
fn a_fragment_sees_that_it_has_been_demoted() {
    let source = format!(
        "{PRELUDE} export fn main() callconv(gpu.fragment) void {{
            const was_helper = std.spirv.helper_invocation;
            gpu.demote();
            first[0] = @intFromBool(was_helper == std.spirv.helper_invocation);
        }}"
    );
    Listing::of(&source, &for_target("spirv32-vulkan", "")).assert_counts(&[("OpIsHelperInvocationEXT", 2)]);
    let mut options = for_target("spirv32-vulkan", "+v1_6");
    options.library = true;
    Listing::of(&source, &options).assert_counts(&[("OpLoad Volatile", 2), ("OpDecorate Volatile", 1)]);
}
