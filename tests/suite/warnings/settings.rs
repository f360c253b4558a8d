//! What each command does with a warning.

use serde_json::{Value, json};

use crate::editor::client::Client;
use crate::support::{Scratch, run_tests, text, try_run};

const PROGRAM: &str = r#"const gpu = @import("shader");
const data = gpu.buffer(u32, "data", .{ .binding = 0 });
export fn main() callconv(gpu.compute(4, 1, 1)) void {
    if (data[gpu.local_invocation_index] == 0) gpu.barrier();
}
"#;
const WARNING: &str = "main.zig:4:59: warning: some invocations of a workgroup may not reach this barrier";

fn project() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("main.zig", PROGRAM);
    scratch
}

/// The status, and the short diagnostics.
fn said(scratch: &Scratch, command: &str) -> (i32, String) {
    let output = scratch.zspv(&command.split(' ').chain(["--format", "short"]).collect::<Vec<_>>());
    (output.status.code().unwrap(), text(&output.stderr))
}

#[test]
fn every_command_shows_it_and_succeeds() {
    let scratch = project();
    for command in ["build", "check", "reflect"] {
        let (status, errors) = said(&scratch, &format!("{command} main.zig"));
        assert!(status == 0 && errors.starts_with(WARNING), "{command}: {errors}");
    }
    assert!(text(&scratch.zspv(&["check", "main.zig"]).stderr).starts_with("warning: some invocations"));
    let document: Value =
        serde_json::from_slice(&scratch.zspv(&["check", "main.zig", "--format=json"]).stderr).unwrap();
    assert_eq!(document["diagnostics"][0]["severity"], "warning");
    let Some(ran) = try_run(&scratch, "main.zig -O safe --set data=0,0,0,0") else { return };
    assert!(ran.status == 0 && ran.errors.starts_with(WARNING), "{}", ran.errors);
}

#[test]
fn the_flag_and_the_project_file_make_it_an_error_or_hide_it() {
    let scratch = project();
    let (status, errors) = said(&scratch, "build main.zig --warnings error");
    assert!(status == 1 && errors.starts_with(&WARNING.replace("warning", "error")), "{errors}");
    assert!(!scratch.path("main.spv").exists());
    assert_eq!(said(&scratch, "build main.zig --warnings off -o quiet.spv"), (0, String::new()));
    scratch.write("zspv.json", r#"{ "version": 1, "warnings": "error" }"#);
    assert_eq!(said(&scratch, "check main.zig").0, 1);
    assert_eq!(said(&scratch, "build main.zig --warnings show").0, 0);
    assert_eq!(scratch.read("main.spv"), scratch.read("quiet.spv"));
    assert_eq!(said(&scratch, "check main.zig --warnings loud").0, 2);
}

#[test]
fn tests_show_each_once_and_a_failure_is_no_divergence() {
    let scratch = Scratch::new();
    let program = r#"const gpu = @import("shader");
        fn wait() void { if (gpu.local_invocation_index < 9) gpu.barrier(); }
        test "one" { try gpu.testWorkgroup(4, 1, 1); wait(); }
        test "two" { try gpu.testWorkgroup(4, 1, 1); wait(); }
        test "expects" {
            try gpu.testWorkgroup(4, 1, 1);
            try @import("std").testing.expect(gpu.local_invocation_index < 9);
            gpu.barrier();
        }
        test "swaps" { var pair = [2]u32{ 1, 2 }; pair = .{ pair[1], pair[0] }; }"#;
    scratch.write("main.zig", program);
    let Some(printed) = run_tests(&scratch, "main.zig") else { return };
    let lines: Vec<_> = printed.lines().filter(|line| line.contains("warning:")).map(|line| &line[..11]).collect();
    assert!(lines == ["main.zig:10", "main.zig:2:"] && printed.contains("All 4 tests passed"), "{printed}");
    let printed = run_tests(&scratch, "main.zig --warnings error").unwrap();
    assert!(printed.contains("2 passed; 0 skipped; 2 failed"), "{printed}");
}

#[test]
fn an_editor_gets_it_as_a_warning() {
    let scratch = project();
    let (file, mut client) = (scratch.path("main.zig").canonicalize().unwrap(), Client::start(json!({})));
    client.open(&file, PROGRAM);
    let found = client.diagnostics(&file, |_| true);
    assert_eq!((&found[0]["severity"], &found[0]["range"]["start"]["line"]), (&json!(2), &json!(3)));
    client.shut_down();
}
