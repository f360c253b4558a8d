//! Programs that must be rejected with given diagnostics, and programs that must give valid modules.
//!
//! A line `// flags: ...` in a program adds to its command line.

use std::fs;
use std::path::Path;
use std::process::Output;

use crate::support::{Scratch, files, for_each, text, validate, zspv};

fn build(source: &Path, scratch: &Scratch) -> (Output, String) {
    let program = fs::read_to_string(source).unwrap();
    let flags = program.lines().find_map(|line| line.strip_prefix("// flags:")).unwrap_or_default();
    let mut command = zspv();
    command
        .arg("build")
        .arg(source.file_name().unwrap())
        .args(flags.split_whitespace())
        .arg("-o")
        .arg(scratch.path("out.spv"));
    (command.current_dir(source.parent().unwrap()).output().unwrap(), flags.to_owned())
}

#[test]
fn rejected_programs_give_their_diagnostics() {
    for_each(files("tests/errors", "zig"), |source| {
        let scratch = Scratch::new();
        let (output, _) = build(source, &scratch);
        let (actual, snapshot) = (text(&output.stderr), source.with_extension("stderr"));
        assert_eq!(output.status.code(), Some(1), "{}:\n{actual}", source.display());
        assert!(!scratch.path("out.spv").exists());
        if std::env::var_os("ZSPV_BLESS").is_some() {
            fs::write(&snapshot, &actual).unwrap();
        }
        let expected = fs::read_to_string(&snapshot).unwrap_or_default().replace("\r\n", "\n");
        assert!(
            actual == expected,
            "expected:\n{expected}\nfound:\n{actual}\nZSPV_BLESS=1 accepts this as {}",
            snapshot.display()
        );
    });
}

#[test]
fn accepted_programs_give_valid_modules() {
    for_each(files("tests/accepted", "zig"), |source| {
        let scratch = Scratch::new();
        let (output, flags) = build(source, &scratch);
        assert!(output.status.success(), "{}", text(&output.stderr));
        let environment = match flags {
            _ if flags.contains("-opencl") || flags.contains("--lib") => None,
            _ if flags.contains("-opengl") => Some("opengl4.5"),
            _ => Some(if flags.contains("v1_6") { "vulkan1.3" } else { "vulkan1.2" }),
        };
        validate(&scratch.read("out.spv"), environment);
    });
}
