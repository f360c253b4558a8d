//! The contract that scripts rely on.

use std::process::{Output, Stdio};

use serde_json::Value;

use crate::support::{Scratch, path, text, validate, zspv};

const SHADER: &str = "export fn main() callconv(.kernel) void {}\n";

#[track_caller]
fn expect(output: &Output, status: i32, message: &str) {
    assert!(
        output.status.code() == Some(status) && text(&output.stderr).contains(message),
        "{:?}: {}",
        output.status,
        text(&output.stderr)
    );
}

#[test]
fn build_writes_a_module_named_after_the_source() {
    let scratch = Scratch::new();
    scratch.write("my shaders/größe.comp.zig", SHADER);
    expect(&scratch.zspv(&["build", "my shaders/größe.comp.zig"]), 0, "");
    validate(&scratch.read("größe.comp.spv"), Some("vulkan1.2"));
}

#[test]
fn a_zig_command_line_carries_over() {
    let scratch = Scratch::new();
    scratch.write("root.zig", format!("comptime {{ if (@import(\"renamed\").value != 3) unreachable; }}\n{SHADER}"));
    scratch.write("a $b/middle.zig", "pub const value = @import(\"leaf\").value + 1;");
    scratch.write("leaf.zig", "pub const value = 2;");
    let flags = "build-obj -target spirv32-vulkan -mcpu=generic+v1_3 -OReleaseSmall -fno-llvm -fno-lld -ofmt=spirv -fstrip -j2 \
        -femit-bin=out.spv --depfile out.d --dep renamed=middle -Mroot=root.zig --dep leaf";
    let arguments: Vec<&str> =
        flags.split_whitespace().chain(["-Mmiddle=a $b/middle.zig", "-Mleaf=leaf.zig"]).collect();
    expect(&scratch.zspv(&arguments), 0, "");
    validate(&scratch.read("out.spv"), Some("vulkan1.1"));
    assert!(text(&scratch.read("out.d")).starts_with("out.spv: root.zig a\\ $$b/middle.zig leaf.zig\n"));
}

#[test]
fn a_failed_build_leaves_the_previous_output() {
    let scratch = Scratch::new();
    scratch.write("shader.spv", "previous");
    scratch.write("shader.zig", "const a = b;");
    expect(
        &scratch.zspv(&["build", "shader.zig", "--format", "short"]),
        1,
        "shader.zig:1:11: error: 'b' is not declared\n",
    );
    assert_eq!(scratch.read("shader.spv"), b"previous");
    assert_eq!(std::fs::read_dir(scratch.path("")).unwrap().count(), 2);
}

#[test]
fn bad_input_is_named_with_status_1() {
    let scratch = Scratch::new();
    scratch.write("shader.zig", SHADER);
    scratch.write("latin.zig", b"\n// caf\xe9");
    scratch.write("wide.zig", b"\xff\xfec\0o\0");
    scratch.write("empty.zig", "");
    for (arguments, message) in [
        ("build absent.zig", "absent.zig"),
        ("build latin.zig", "not UTF-8: line 2"),
        ("build wide.zig", "UTF-16"),
        ("build empty.zig", "has no entry point"),
        ("build shader.zig -o absent/out.spv", "cannot write 'absent/out.spv'"),
        ("build shader.zig -o shader.zig", "it is one of the source files"),
        ("dis shader.zig", "at byte 0: not a SPIR-V module"),
    ] {
        expect(&scratch.zspv(&arguments.split(' ').collect::<Vec<_>>()), 1, message);
    }
    expect(&scratch.zspv(&["check", "empty.zig"]), 0, "");
}

#[test]
fn a_wrong_command_line_is_named_with_status_2() {
    for (arguments, message) in [
        ("biuld a.zig", "did you mean 'build'?"),
        ("build", "'zspv build FILE'"),
        ("build a.zig --emti asm", "did you mean '--emit'?"),
        ("build a.zig -O quick", "'-O' takes debug|safe|fast|small, not 'quick'"),
        ("build a.zig -j0", "'-j' takes a number from 1 up"),
        ("build a.zig -o", "'-o' needs a value"),
        ("build a.zig -target x86_64-linux", "'x86_64-linux' is not a target"),
        ("build a.zig -mcpu generic+flaot64", "did you mean 'float64'?"),
        ("link a.spv", "-o OUT"),
    ] {
        expect(&zspv().args(arguments.split(' ')).output().unwrap(), 2, message);
    }
}

#[test]
fn json_diagnostics_keep_the_users_text() {
    let scratch = Scratch::new();
    scratch.write("é.zig", "const a = @\"quote\\\" and \\n\";");
    let json: Value = serde_json::from_slice(&scratch.zspv(&["check", "é.zig", "--format=json"]).stderr).unwrap();
    let diagnostic = &json["diagnostics"][0];
    assert_eq!((&json["version"], &diagnostic["message"]), (&1.into(), &"'quote\" and \n' is not declared".into()));
    assert_eq!((&diagnostic["location"]["path"], &diagnostic["location"]["column"]), (&"é.zig".into(), &11.into()));
}

#[test]
fn text_goes_to_standard_output() {
    let scratch = Scratch::new();
    scratch.write("shader.zig", SHADER);
    scratch.zspv(&["build", "shader.zig"]);
    let assembly = scratch.zspv(&["build", "shader.zig", "--emit", "asm"]).stdout;
    assert!(text(&assembly).contains("OpEntryPoint GLCompute %main \"main\""));
    assert_eq!(assembly, scratch.zspv(&["dis", "shader.spv"]).stdout);
    assert!(text(&scratch.zspv(&["build", "shader.zig", "--emit", "ir"]).stdout).contains("main"));
    for (arguments, expected) in
        [(&["--help"][..], "zspv build shader.zig"), (&["link", "-h"], "--lib"), (&["completions", "bash"], "-mcpu")]
    {
        assert!(text(&scratch.zspv(arguments).stdout).contains(expected));
    }
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = zspv();
    command.args(["build", "--emit", "asm"]).arg(path("benches/kernels/sha256.zig")).stdout(Stdio::from(writer));
    expect(&command.output().unwrap(), 0, "");
}
