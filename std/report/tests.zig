//! The device's side of `zspv test`: each invocation runs one test, and fills a report of its own for the host.

const failure = @import("failure.zig");
const spirv = @import("../spirv.zig");

const is_opencl = @import("builtin").os.tag == .opencl;

const Report = extern struct {
    verdict: Verdict,
    site: u32,
    values: [4]u32,
    error_code: u32,
    allocated: u32,
    is_heap_full: u32,
    has_logged_error: u32,
    length: u32,
    /// What `printing.zig` has printed. The last word takes all that does not fit.
    text: [text_capacity + 1]u32,
};

const text_capacity = 1012;
const Verdict = enum(u32) { unfinished, passed, skipped, failed, panicked };

/// The compiler replaces this binding.
const bound_reports = @extern(*addrspace(.storage_buffer) extern struct { items: @SpirvType(.{ .runtime_array = Report }) }, .{
    .name = "zspv.report",
    .decoration = .{ .descriptor = .{ .set = 0, .binding = 0xffff_ffff } },
});
var passed_reports: [*]addrspace(.global) Report = undefined;

var verdict: Verdict = .unfinished;
var error_code: u32 = 0;
/// Where the latest error came from, as the compiler numbered it. 0 is nowhere.
var error_site: u32 = 0;
/// How many bytes of `testing.allocator` are in use.
var allocated: u32 = 0;
var is_heap_full = false;
var has_logged_error = false;
var text_length: u32 = 0;

inline fn report() if (is_opencl) *addrspace(.global) Report else *addrspace(.storage_buffer) Report {
    @setRuntimeSafety(false);
    return if (is_opencl) &passed_reports[spirv.local_invocation_index] else &bound_reports.items[spirv.local_invocation_index];
}

/// The entry point of one test.
pub fn entryPoint(comptime run: fn () anyerror!void) fn () void {
    return struct {
        fn attempt() void {
            run() catch |err| {
                error_code = @intFromError(err);
                verdict = if (err == error.SkipZigTest) .skipped else .failed;
                // This frees the rest of the workgroup from any barrier.
                @trap();
            };
            verdict = .passed;
        }
    }.attempt;
}

pub fn enterWorkgroup(_: u32) void {}

pub fn enterKernel(_: u32, destination: [*]addrspace(.global) Report) void {
    passed_reports = destination;
}

pub fn leave() void {
    report().verdict = if (failure.site != 0) .panicked else verdict;
    report().site = if (failure.site != 0) failure.site else error_site;
    report().values = failure.values;
    report().error_code = error_code;
    report().allocated = allocated;
    report().is_heap_full = @intFromBool(is_heap_full);
    report().has_logged_error = @intFromBool(has_logged_error);
    report().length = text_length;
}

/// Keeps the first site of the user's that the latest error passed. Site 0 is in std.
pub fn recordError(site: u32, comptime is_origin: bool) void {
    error_site = if (is_origin or error_site == 0) site else error_site;
}

/// Notes that a block of `testing.allocator` has changed its length. One that does not exist has the length 0.
pub fn recordAllocation(old_length: usize, new_length: usize) void {
    allocated +%= @truncate(new_length -% old_length);
}

pub fn recordHeapFull() void {
    is_heap_full = true;
}

pub fn recordLoggedError() void {
    has_logged_error = true;
}

/// Appends to the report's text.
pub noinline fn put(word: u32) void {
    @setRuntimeSafety(false);
    report().text[text_length] = word;
    text_length = @min(text_length + 1, text_capacity);
}
