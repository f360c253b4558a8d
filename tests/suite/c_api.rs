//! The C API, as the program `tests/host/api.c` uses it under LeakSanitizer.

#![cfg(target_os = "linux")]

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::{Scratch, c_libraries, has_vulkan, path, succeed, tool};

fn run_with(library: &Path, arguments: &[&str]) {
    let (scratch, Some(mut compiler)) = (Scratch::new(), tool("cc")) else { return };
    compiler.args(["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", "-fsanitize=leak", "-pthread", "-Ihost/c"]);
    compiler.arg(format!("-DRELEASE={:?}", env!("CARGO_PKG_VERSION"))).arg("tests/host/api.c").arg(library);
    succeed(compiler.args(["-lm", "-ldl", "-o"]).arg(scratch.path("api")).current_dir(path("")));
    // lavapipe's LLVM leaks, and so does a driver's own state once the driver is unloaded.
    let suppressions = format!("suppressions='{}'", scratch.write("leaks", "leak:libLLVM\n").display());
    let mut program = Command::new(scratch.path("api"));
    program.env("LSAN_OPTIONS", suppressions).env("VK_LOADER_DISABLE_DYNAMIC_LIBRARY_UNLOADING", "1");
    succeed(program.args(arguments).current_dir(path("")));
}

#[test]
fn a_program_links_the_static_library() {
    run_with(&c_libraries().join("libzspv.a"), &[]);
}

#[test]
fn a_program_links_the_shared_library_and_runs_on_a_driver() {
    if has_vulkan() {
        run_with(&c_libraries().join("libzspv.so"), &["vulkan"]);
    }
}

#[test]
fn the_header_the_library_and_the_zig_declarations_have_the_same_functions() {
    let functions = |files: &[&str]| -> BTreeSet<String> {
        let text: String = files.iter().map(|file| fs::read_to_string(path(file)).unwrap()).collect();
        let words = text.split(|letter: char| !letter.is_alphanumeric() && !"_(".contains(letter));
        words.filter_map(|word| Some(word.strip_prefix("zspv_")?.split_once('(')?.0.to_owned())).collect()
    };
    let header = functions(&["host/c/zspv.h"]);
    assert!(header.contains("compile"));
    assert_eq!(header, functions(&["src/c_api/mod.rs", "src/c_api/compiler.rs", "src/c_api/device.rs"]));
    assert_eq!(header, functions(&["host/zig/c.zig"]));
}
