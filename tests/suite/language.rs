//! The behaviour tests in `tests/behaviour`, and `zspv test` itself.

use std::fs;
use std::process::Output;

use crate::support::{Scratch, files, for_each, path, run_tests, skip, succeed, text, tool, zspv};

const TARGETS: [&str; 2] = ["spirv32-vulkan", "spirv64-opencl"];

/// What `zspv test` printed, unless the machine has no such device.
fn printed(output: &Output) -> Option<String> {
    let printed = text(&output.stderr);
    if printed.contains("; install") {
        skip(&printed);
        return None;
    }
    Some(printed)
}

#[test]
fn behaviour_tests_pass_under_native_zig_and_on_both_apis() {
    let all = path("tests/behaviour/all.zig");
    if let Some(mut zig) = tool("zig") {
        succeed(zig.arg("test").arg(&all).arg("--cache-dir").arg(Scratch::new().path("cache")));
    }
    for (target, mode) in TARGETS.into_iter().flat_map(|target| [(target, "fast"), (target, "debug")]) {
        // Some of them show what a literal that reads its own target does.
        let flags = ["-target", target, "-O", mode, "--warnings", "off"];
        let output = zspv().arg("test").arg(&all).args(flags).output().unwrap();
        let Some(printed) = printed(&output) else { continue };
        let count: usize =
            printed.strip_prefix("All ").and_then(|rest| rest.split(' ').next()?.parse().ok()).unwrap_or(0);
        assert!(output.status.success() && count > 40, "{target} {mode}:\n{printed}");
    }
}

/// A file that `all.zig` leaves out would never fail.
#[test]
fn every_file_of_behaviour_tests_is_run() {
    let all = fs::read_to_string(path("tests/behaviour/all.zig")).unwrap();
    for_each(files("tests/behaviour", "zig"), |file| {
        let has_tests = fs::read_to_string(file).unwrap().contains("\ntest \"");
        assert!(!has_tests || all.contains(&format!("_ = @import(\"{}\");", file.file_name().unwrap().display())));
    });
}

const FAILING: &str = r#"const std = @import("std");
test "passes" { try std.testing.expect(true); }
test "unequal" { var x: i32 = -5; try std.testing.expectEqual(7, (&x).*); }
test "overflows" { var x: u8 = 255; x += 1; }
test "out of bounds" { var a = [_]u8{ 1, 2 }; a[a[1]] = 0; }
test "panics" { @panic("déjà vu"); }
test "unreachable" { var on = false; std.debug.assert((&on).*); }
test "does not compile" { const x: u8 = 300; _ = x; }
test "never ends" { while (true) std.debug.print("x", .{}); }
test "is skipped" { return error.SkipZigTest; }
test "passes after all that" {}
"#;

#[test]
fn each_failure_names_its_line_and_stops_no_other_test() {
    let scratch = Scratch::new();
    scratch.write("t.zig", FAILING);
    for target in TARGETS {
        let output = scratch.zspv(&["test", "t.zig", "-target", target, "--format", "short", "--timeout", "10"]);
        let Some(printed) = printed(&output) else { continue };
        let expected = [
            "t.zig:3:35: error: error.TestExpectedEqual: expected 7, found -5",
            "t.zig:4:39: error: integer overflow",
            "t.zig:5:48: error: index out of bounds",
            "t.zig:6:17: error: panic: déjà vu",
            "t.zig:7:54: error: reached unreachable code",
            "t.zig:8:41: error: 'u8' cannot hold",
            "t.zig:9:1: error: the test ",
            "2 passed; 1 skipped; 7 failed.",
        ];
        assert!(expected.iter().all(|line| printed.contains(line)), "{printed}");
        assert_eq!(output.status.code(), Some(1));
    }
}

#[test]
fn a_test_that_does_not_compile_hides_none_that_it_would_reach() {
    let scratch = Scratch::new();
    let root = r#"const named = @import("named.zig");
        fn helper() void { _ = @import("called.zig"); }
        test { const wrong: u8 = 300; _ = wrong; _ = @import("imported.zig"); _ = named; helper(); }
        test { inline for (.{ "absent", "inner" }) |name| _ = @field(@import("outer.zig"), name); }"#;
    scratch.write("t.zig", root);
    scratch.write("outer.zig", "pub const inner = @import(\"inner.zig\");");
    for name in ["named", "called", "imported", "inner", "unmentioned"] {
        scratch.write(&format!("{name}.zig"), "test {}");
    }
    let Some(printed) = run_tests(&scratch, "t.zig") else { return };
    assert!(printed.ends_with("4 passed; 0 skipped; 2 failed.\n"), "{printed}");
}

#[test]
fn filters_select_tests() {
    let scratch = Scratch::new();
    scratch.write("t.zig", FAILING);
    let output = scratch.zspv(&["test", "t.zig", "--test-filter", "passes"]);
    assert!(printed(&output).is_none_or(|printed| printed == "All 2 tests passed.\n" && output.status.success()));
}
