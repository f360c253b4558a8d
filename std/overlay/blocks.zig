//! The memory behind the allocators: a fixed number of units, which each invocation has to itself.
//!
//! Blocks in use carry no header, since whoever frees one gives its length. Everything from `top` on is free, and the
//! holes below it are a list in order of position, in which no two touch.

/// In bytes: the least that is handed out, and the least alignment.
pub const unit = 16;
const capacity = @import("builtin").heap_size / unit;
const none = capacity;

/// The first unit of a hole.
const Hole = extern struct { end: u32 align(unit), next: u32 };

var units: [capacity + 1]Hole = undefined;
var top: u32 = 0;
var first_hole: u32 = none;

/// The first fit, or null if there is none.
pub fn take(length: usize, alignment: usize) ?[*]u8 {
    @setRuntimeSafety(false);
    if (length > capacity * unit or alignment > capacity * unit) return null;
    const count = unitsFor(length);
    // A hole would have to be cut in three for a stricter alignment, which is too rare to be worth the code.
    if (alignment <= unit) {
        var before: u32 = none;
        var hole = first_hole;
        while (hole != none) : (hole = units[hole].next) {
            if (units[hole].end - hole >= count) {
                units[hole].end -= count;
                if (units[hole].end == hole) link(before, units[hole].next);
                return bytesAt(units[hole].end);
            }
            before = hole;
        }
    }
    const padding: u32 = @intCast((0 -% @intFromPtr(bytesAt(top))) & (alignment - 1));
    const gap = top;
    const start = top + padding / unit;
    if (start + count > capacity) return null;
    top = start + count;
    if (start != gap) addHole(gap, start);
    return bytesAt(start);
}

/// Any block can shrink, and the last can grow.
pub fn resize(memory: []u8, length: usize) bool {
    @setRuntimeSafety(false);
    if (length > capacity * unit) return false;
    const start = positionOf(memory);
    const old_end = start + unitsFor(memory.len);
    const new_end = start + unitsFor(length);
    if (new_end < old_end) addHole(new_end, old_end);
    if (new_end <= old_end) return true;
    if (old_end != top or new_end > capacity) return false;
    top = new_end;
    return true;
}

pub fn release(memory: []u8) void {
    @setRuntimeSafety(false);
    const start = positionOf(memory);
    addHole(start, start +% unitsFor(memory.len));
}

/// Frees the units from `start` up to `end`, and joins them with the free ones that they touch.
fn addHole(start: u32, end: u32) void {
    @setRuntimeSafety(false);
    var earlier: u32 = none;
    var before: u32 = none;
    var after = first_hole;
    while (after < start and after != none) : (after = units[after].next) {
        earlier = before;
        before = after;
    }
    const end_before = if (before == none) 0 else units[before].end;
    if (@import("../debug.zig").runtime_safety and (start < end_before or start >= end or end > @min(after, top))) {
        @import("../debug.zig").panic("this memory is already free, or was never allocated", .{});
    }
    var hole = start;
    if (before != none and end_before == start) {
        hole = before;
        before = earlier;
    }
    if (end == top) {
        top = hole;
        return link(before, none);
    }
    units[hole] = if (end == after) units[after] else .{ .end = end, .next = after };
    link(before, hole);
}

/// Makes `hole` follow `before`, or come first if that is `none`.
fn link(before: u32, hole: u32) void {
    @setRuntimeSafety(false);
    if (before == none) first_hole = hole else units[before].next = hole;
}

fn unitsFor(length: usize) u32 {
    return @truncate((length +% (unit - 1)) / unit);
}

fn bytesAt(position: u32) [*]u8 {
    @setRuntimeSafety(false);
    return @ptrCast(@as([*]Hole, &units) + position);
}

fn positionOf(memory: []u8) u32 {
    return @truncate((@intFromPtr(memory.ptr) -% @intFromPtr(&units)) / unit);
}
