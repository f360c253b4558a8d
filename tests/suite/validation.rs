//! Running under the Khronos validation layer.

use std::process::Output;

use crate::support::{Scratch, skip, text, zspv};

fn with_variables(source: &str, arguments: &[&str], variables: &[(&str, &str)]) -> Output {
    let scratch = Scratch::new();
    scratch.write("main.zig", source);
    zspv().args(arguments).envs(variables.iter().copied()).current_dir(scratch.path("")).output().unwrap()
}

fn has_layer() -> bool {
    let output =
        with_variables("export fn main() callconv(.kernel) void {}", &["run", "main.zig"], &[("ZSPV_VALIDATE", "1")]);
    let errors = text(&output.stderr);
    if errors.contains("; install") {
        skip(&errors);
        return false;
    }
    assert!(output.status.success(), "{errors}");
    true
}

/// Reading only a part of a vector needs `maintenance4`, which the device has and no one stage can ask for.
#[test]
fn a_feature_that_reflection_does_not_list_is_off() {
    let source = r#"const gpu = @import("shader");
export fn vertex() callconv(gpu.vertex) void {
    gpu.position.* = @splat(1);
    gpu.output(gpu.Vec4, "whole", .{ .location = 0 }).* = @splat(1);
}
export fn fragment() callconv(gpu.fragment) void {
    gpu.output(gpu.Vec4, "colour", .{ .location = 0 }).* = @splat(gpu.input(gpu.Vec2, "part", .{ .location = 0 })[1]);
}"#;
    if !has_layer() {
        return;
    }
    let run = |setting| with_variables(source, &["run", "main.zig", "--size", "1x1"], &[("ZSPV_VALIDATE", setting)]);
    assert!(run("0").status.success());
    let (status, errors) = (run("1").status, text(&run("1").stderr));
    assert!(
        status.code() == Some(1) && errors.contains("the validation layer objects") && errors.contains("maintenance4"),
        "{errors}"
    );
}

#[test]
fn what_a_layer_prints_does_not_disturb_a_test() {
    if !has_layer() {
        return;
    }
    let talkative = [
        ("ZSPV_VALIDATE", "0"),
        ("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation"),
        ("VK_KHRONOS_VALIDATION_REPORT_FLAGS", "info"),
    ];
    let output = with_variables("test {}", &["test", "main.zig"], &talkative);
    let printed = text(&output.stderr);
    assert!(output.status.success() && printed.contains("Validation Information"), "{printed}");
    assert!(!text(&output.stdout).contains("Validation"));
}
