//! The device's side of `zspv test`: it runs one test, and fills a report for the host.
//!
//! Drivers inline every call, and a test has a check on most lines. So whatever a check does is kept to a store or
//! two to private variables, which are copied to the report once, at the end.

const is_opencl = @import("builtin").os.tag == .opencl;

const Report = extern struct {
    verdict: Verdict,
    site: u32,
    error_code: u32,
    allocated: u32,
    is_heap_full: u32,
    has_logged_error: u32,
    length: u32,
    /// What `test_output.zig` has printed. The last word takes all that does not fit.
    text: [text_capacity + 1]u32,
};

const text_capacity = 1016;
const Verdict = enum(u32) { unfinished, passed, skipped, failed, panicked, overflowed };

const bound_report = @extern(*addrspace(.storage_buffer) Report, .{
    .name = "report",
    .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } },
});
var passed_report: *addrspace(.global) Report = undefined;

var verdict: Verdict = .unfinished;
var error_code: u32 = 0;
/// Where the latest error came from, and where a check failed, as the compiler numbered them. 0 is nowhere.
var error_site: u32 = 0;
var panic_site: u32 = 0;
/// How many bytes of `testing.allocator` are in use.
var allocated: u32 = 0;
var is_heap_full = false;
var has_logged_error = false;
var text_length: u32 = 0;

inline fn report() if (is_opencl) *addrspace(.global) Report else *addrspace(.storage_buffer) Report {
    return if (is_opencl) passed_report else bound_report;
}

/// The functions for one test: `entry` is its entry point, and a panic unwinds no further than `attempt`.
pub fn Kernel(comptime run: fn () anyerror!void) type {
    return struct {
        pub const entry = if (is_opencl) passed else bound;

        pub noinline fn attempt() void {
            run() catch |err| {
                error_code = @intFromError(err);
                verdict = if (err == error.SkipZigTest) .skipped else .failed;
                return;
            };
            verdict = .passed;
        }

        fn bound() void {
            attempt();
            fillReport();
        }

        fn passed(destination: *addrspace(.global) Report) void {
            passed_report = destination;
            bound();
        }
    };
}

fn fillReport() void {
    report().verdict = if (panic_site != 0) .panicked else verdict;
    report().site = if (panic_site != 0) panic_site else error_site;
    report().error_code = error_code;
    report().allocated = allocated;
    report().is_heap_full = @intFromBool(is_heap_full);
    report().has_logged_error = @intFromBool(has_logged_error);
    report().length = text_length;
}

pub fn recordPanic(site: u32) void {
    panic_site = site;
}

pub fn recordOverflow() void {
    verdict = .overflowed;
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

/// Appends text that is known only at run time.
pub fn print(text: []const u8) void {
    for (text) |byte| put(byte);
}
