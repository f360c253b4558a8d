//! Zig's own standard library, read from the user's installation.

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use crate::support::{Scratch, path, run_source, run_tests, succeed, text, tool, zspv};

const KERNEL: &str = r#"const std = @import("std");
const gpu = @import("shader");
const words = gpu.buffer(u32, "words", .{ .binding = 0 });
export fn main() callconv(.kernel) void {
    var queue: std.PriorityQueue(u32, void, order) = .empty;
    for (0..words.len) |index| queue.push(std.heap.page_allocator, words[index]) catch return;
    for (0..words.len) |index| words[index] = queue.pop().?;
}
fn order(_: void, a: u32, b: u32) std.math.Order {
    return std.math.order(a, b);
}
"#;

/// `None` after a skip.
fn lib_dir() -> Option<PathBuf> {
    let environment = text(&succeed(tool("zig")?.arg("env")));
    let (_, rest) = environment.split_once(".lib_dir = \"").unwrap();
    Some(std::path::absolute(rest.split('"').next().unwrap()).unwrap())
}

fn errors_of(scratch: &Scratch, flags: &[&str]) -> String {
    scratch.write("main.zig", KERNEL);
    text(&scratch.zspv(&[&["check", "main.zig"], flags].concat()).stderr)
}

#[test]
fn its_tests_pass_under_native_zig_and_on_both_apis() {
    let (Some(mut zig), scratch) = (tool("zig"), Scratch::new()) else { return };
    succeed(zig.arg("test").arg(path("tests/installed/library.zig")).arg("--cache-dir").arg(scratch.path("cache")));
    scratch.write("t.zig", fs::read(path("tests/installed/library.zig")).unwrap());
    for target in ["spirv32-vulkan", "spirv64-opencl"] {
        let printed = run_tests(&scratch, &format!("t.zig --std zig -target {target} --timeout 200"));
        assert!(printed.as_ref().is_none_or(|printed| printed == "All 7 tests passed.\n"), "{printed:?}");
    }
}

#[test]
fn a_kernel_allocates_from_a_bounded_heap() {
    let Some(_) = lib_dir() else { return };
    let Some(results) = run_source(KERNEL, "--std zig --heap-size 1024", "--set words=5,3,9,1") else { return };
    assert_eq!(results["words"], json!([1, 3, 5, 9]));
    let results = run_source(KERNEL, "--std zig --heap-size 16", "--set words=5,3,9,1,0").unwrap();
    assert_eq!(results["words"], json!([5, 3, 9, 1, 0]));
}

#[test]
fn a_test_fails_for_a_leak_a_double_free_a_full_heap_or_a_logged_error() {
    let (Some(_), scratch) = (lib_dir(), Scratch::new()) else { return };
    let source = r#"const std = @import("std");
        const allocator = std.testing.allocator;
        test { _ = try allocator.alloc(u8, 24); }
        test { const word = try allocator.create(u32); allocator.destroy(word); allocator.destroy(word); }
        test { allocator.free(try allocator.alloc(u8, 5000)); }
        test { std.log.err("code {d}", .{7}); }"#;
    scratch.write("t.zig", source);
    let Some(printed) = run_tests(&scratch, "t.zig --std zig --heap-size 4096") else { return };
    let expected = ["leaks 24 bytes", "already free", "the heap of 4096 bytes ran out", "code 7", "4 failed"];
    assert!(expected.iter().all(|part| printed.contains(part)), "{printed}");
}

#[test]
fn the_project_file_chooses_the_library_and_flags_override_it() {
    let (Some(lib_dir), scratch) = (lib_dir(), Scratch::new()) else { return };
    assert!(errors_of(&scratch, &[]).contains("'--std zig'"));
    assert_eq!(errors_of(&scratch, &["--zig-lib-dir", lib_dir.to_str().unwrap()]), "");
    for setting in [json!({ "version": 1, "std": "zig" }), json!({ "version": 1, "zig_lib_dir": lib_dir })] {
        scratch.write("zspv.json", setting.to_string());
        assert_eq!(errors_of(&scratch, &[]), "");
        assert!(errors_of(&scratch, &["--std", "embedded"]).contains("'PriorityQueue'"));
    }
}

#[test]
fn a_library_that_is_absent_or_of_another_version_is_named() {
    let scratch = Scratch::new();
    assert!(errors_of(&scratch, &["--zig-lib-dir", "mon zig"]).contains("there is no 'std/std.zig' in 'mon zig'"));
    scratch.write("mon zig/std/std.zig", "pub const builtin = struct {};");
    assert!(errors_of(&scratch, &["--zig-lib-dir", "mon zig"]).contains("is of another version of Zig"));
    scratch.write("mon zig/std/lang.zig", "pub const Type = union(enum) { Int, Float };");
    assert!(errors_of(&scratch, &["--zig-lib-dir", "mon zig"]).contains("'std.lang.Type' is missing or different"));

    let mut without_zig = zspv();
    without_zig.args(["check", "main.zig", "--std", "zig"]).env("PATH", "").current_dir(scratch.path(""));
    assert!(text(&without_zig.output().unwrap().stderr).contains("there is no 'zig' on PATH"));
}
