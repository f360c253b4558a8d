//! Sorts 32-bit keys in four passes of three dispatches, a byte at a time. A workgroup takes 256 keys, so for N of
//! them `--groups` is N / 256 rounded up, `spare` has N items, and `offsets` has 256 for each workgroup.
//!
//! zspv run examples/radix_sort.zig --set keys=70000,3,4000000000,512,3,99 --set spare=zeros:6 --set offsets=zeros:256 \
//!     --groups 1 --save spare=/dev/null --save offsets=/dev/null \
//!     --dispatch count --set pass=0 --dispatch scan --groups 1 --dispatch scatter \
//!     --dispatch count --set pass=1 --dispatch scan --groups 1 --dispatch scatter \
//!     --dispatch count --set pass=2 --dispatch scan --groups 1 --dispatch scatter \
//!     --dispatch count --set pass=3 --dispatch scan --groups 1 --dispatch scatter

const gpu = @import("shader");

const keys = gpu.buffer(u32, "keys", .{ .binding = 0 });
const spare = gpu.buffer(u32, "spare", .{ .binding = 1 });
/// A row for each digit and a column for each workgroup: first how many keys those have, then where they go.
const offsets = gpu.buffer(u32, "offsets", .{ .binding = 2 });
const pass = gpu.pushConstants(extern struct { byte: u32 }, "pass");

/// The digits, and the invocations of a workgroup.
const radix = 256;
var tile: [radix]u32 addrspace(.shared) = undefined;

/// The passes go from `keys` to `spare` and back.
fn keyAt(index: u32) u32 {
    return if (pass.byte % 2 == 0) keys[index] else spare[index];
}

fn digitOf(key: u32) u32 {
    return (key >> @intCast(8 * pass.byte)) % radix;
}

fn columns() u32 {
    return offsets.len / radix;
}

export fn count() callconv(gpu.compute(radix, 1, 1)) void {
    const lane = gpu.local_invocation_index;
    const index = gpu.global_invocation_id[0];
    tile[lane] = 0;
    gpu.barrier();
    if (index < keys.len) _ = @atomicRmw(u32, &tile[digitOf(keyAt(index))], .Add, 1, .monotonic);
    gpu.barrier();
    offsets[lane * columns() + gpu.workgroup_id[0]] = tile[lane];
}

export fn scan() callconv(gpu.compute(radix, 1, 1)) void {
    const digit = gpu.local_invocation_index;
    const row = offsets[digit * columns() ..][0..columns()];
    tile[digit] = 0;
    for (row) |found| tile[digit] += found;
    gpu.barrier();

    var next: u32 = 0;
    for (tile[0..digit]) |smaller| next += smaller;
    for (row) |*offset| {
        const found = offset.*;
        offset.* = next;
        next += found;
    }
}

export fn scatter() callconv(gpu.compute(radix, 1, 1)) void {
    const lane = gpu.local_invocation_index;
    const index = gpu.global_invocation_id[0];
    if (index < keys.len) tile[lane] = digitOf(keyAt(index));
    gpu.barrier();
    if (index >= keys.len) return;

    // Keys with one digit stay in order, which keeps what the earlier passes have sorted.
    var destination = offsets[tile[lane] * columns() + gpu.workgroup_id[0]];
    for (tile[0..lane]) |earlier| destination += @intFromBool(earlier == tile[lane]);
    if (pass.byte % 2 == 0) spare[destination] = keys[index] else keys[destination] = spare[index];
}
