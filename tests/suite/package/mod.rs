//! The repository as a Zig package: the README's project, the wrapper's types, and finding the compiler.

#![cfg(unix)]

mod git_server;

use std::ffi::OsString;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::process::{Command, Output};
use std::{env, fs};

use zspv::spirv::Module;

use crate::manual::{read, zig_blocks};
use crate::support::{Scratch, c_libraries, has_vulkan, path, succeed, text, tool, zspv};

/// Lays zspv out under `prefix` as `zig build --prefix` does, and gives a `PATH` that starts with it.
fn install(scratch: &Scratch) -> OsString {
    let files = [("bin/zspv", PathBuf::from(zspv().get_program())), ("lib/libzspv.a", c_libraries().join("libzspv.a"))];
    for (name, file) in files {
        let link = scratch.path("prefix").join(name);
        fs::create_dir_all(link.parent().unwrap()).unwrap();
        symlink(file, link).unwrap();
    }
    let rest = env::var_os("PATH").unwrap();
    env::join_paths([scratch.path("prefix/bin")].into_iter().chain(env::split_paths(&rest))).unwrap()
}

fn script(scratch: &Scratch, name: &str, body: &str) {
    let file = scratch.write(name, format!("#!/bin/sh\nset -e\n{body}\n"));
    fs::set_permissions(file, fs::Permissions::from_mode(0o755)).unwrap();
}

/// `zig build` in `tests/host/project`, with all that it writes in `scratch`. `None` after a skip.
fn build_project(scratch: &Scratch) -> Option<Command> {
    let zig = tool("zig")?.get_program().to_owned();
    // Some tests replace the `PATH`.
    let zig = env::split_paths(&env::var_os("PATH")?).map(|directory| directory.join(&zig)).find(|zig| zig.is_file());
    let mut command = Command::new(zig?);
    command.args(["build", "--cache-dir"]).arg(scratch.path("cache")).arg("--prefix").arg(scratch.path("out"));
    command.current_dir(path("tests/host/project"));
    Some(command)
}

#[track_caller]
fn printed(output: Output, succeeds: bool) -> String {
    let printed = text(&output.stderr);
    assert_eq!(output.status.success(), succeeds, "{printed}");
    printed
}

fn workgroup_size(scratch: &Scratch) -> [u32; 3] {
    Module::decode(&scratch.read("out/two_options.spv")).unwrap().reflect().entry_points[0].workgroup_size.unwrap()
}

#[test]
fn the_package_has_the_version_of_the_compiler() {
    assert!(read(&path("build.zig.zon")).contains(&format!(".version = {:?},", env!("CARGO_PKG_VERSION"))));
}

#[test]
fn a_project_from_the_readme_runs_its_kernel_and_rebuilds_only_after_a_change() {
    if tool("zig").is_none() || tool("git").is_none() || !has_vulkan() {
        return;
    }
    let (scratch, readme) = (Scratch::new(), read(&path("README.md")));
    let (search_path, url) = (install(&scratch), git_server::serve_checkout(scratch.path("origin")));
    let file = |name: &str| format!("my prøjects/digits/{name}");
    scratch.write(&file("src/kernel.zig"), "");
    let shell = |line: &str| {
        let mut shell = Command::new("sh");
        for name in ["http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"] {
            shell.env_remove(name);
        }
        shell.args(["-c", line]).env("PATH", &search_path).current_dir(scratch.path(&file(""))).output().unwrap()
    };
    let commands = readme.split("```sh\n").nth(1).unwrap().split("```").next().unwrap().replace("URL", &url);
    let (setup, run) = commands.trim_end().rsplit_once('\n').unwrap();
    printed(shell(&format!("set -e\n{setup}")), true);
    for block in zig_blocks(&readme) {
        scratch.write(&file(block["// ".len()..].split([':', '\n']).next().unwrap()), block);
    }
    assert!(printed(shell(run), true).starts_with("3141592 gives 1123459 on "));

    let compiles = |answer: &str| {
        let summary = printed(shell("zig build run --summary all"), true);
        assert!(summary.starts_with(&format!("3141592 gives {answer} on ")), "{summary}");
        let outcome = summary.split("compile shader src/kernel.zig ").nth(1).unwrap();
        !outcome.starts_with("cached")
    };
    let edit = |name, from, to| scratch.write(&file(name), text(&scratch.read(&file(name))).replace(from, to));
    scratch.write(&file("src/unused.zig"), "");
    assert!(!compiles("1123459"));
    let odd = "a #$:;.zig";
    fs::rename(scratch.path(&file("src/digits.zig")), scratch.path(&file(&format!("src/{odd}")))).unwrap();
    scratch.write(&file("src/digits.zig"), format!("pub const sort = @import(\"{odd}\").sort;"));
    assert!(compiles("1123459"));
    edit("src/a #$:;.zig", "digits, 10", "digits[1..], 10");
    assert!(compiles("123459"));
    assert!(!compiles("123459"));

    edit("src/kernel.zig", "[0];", "[0] + true;");
    let error = "src/kernel.zig:6:47: error: ";
    let errors = printed(shell("zig build run"), false);
    let shown: Vec<&str> = errors.lines().skip_while(|line| !line.contains(error)).skip(1).take(2).collect();
    let line = "    const index = gpu.global_invocation_id[0] + true;";
    assert_eq!(shown, [line, "                  ~~~~~~~~~~~~~~~~~~~~~~~~~~~~^~~~~~"], "{errors}");

    // The package leaves out most of the repository, and cargo must not miss that.
    let fetched = fs::read_dir(scratch.path(&file("zig-pkg"))).unwrap().next().unwrap().unwrap().path();
    assert!(!fetched.join("tests/suite/main.rs").exists());
    succeed(Command::new(env!("CARGO")).args(["metadata", "--locked", "--offline", "--no-deps"]).current_dir(fetched));
}

#[test]
fn a_project_with_modules_and_options_passes_only_the_right_types() {
    let scratch = Scratch::new();
    let build = |arguments: &[&str]| {
        let mut zig = build_project(&scratch)?;
        zig.arg(format!("-Dcompiler={}", zspv().get_program().display()));
        zig.arg(format!("-Dlibrary={}", c_libraries().join("libzspv.a").display())).args(arguments).output().ok()
    };
    let Some(output) = build(&["wrong"]) else { return };
    let (errors, source) = (printed(output, false), read(&path("tests/host/project/wrong.zig")));
    let names = source.lines().filter_map(|line| line.strip_prefix("test \"")?.strip_suffix("\" {"));
    let missing: Vec<&str> = names.filter(|name| !errors.contains(&format!("error: {name}"))).collect();
    assert!(missing.is_empty(), "{missing:#?}\n{errors}");

    printed(build(&["install", "-Ddrag=0.25"]).unwrap(), true);
    assert_eq!(workgroup_size(&scratch), [7, 2, 1]);
    if has_vulkan() {
        assert!(printed(build(&["right", "--summary", "all"]).unwrap(), true).contains("3/3 tests passed"));
    }
}

/// cargo is a script here, since the real one would take minutes.
#[test]
fn a_compiler_of_another_version_is_passed_over_for_cargo_or_for_advice() {
    let scratch = Scratch::new();
    script(&scratch, "bin/zspv", "echo zspv 0.0.1");
    let build =
        |arguments: &[&str]| build_project(&scratch)?.args(arguments).env("PATH", scratch.path("bin")).output().ok();
    let Some(output) = build(&[]) else { return };
    assert!(printed(output, false).contains("there is no cargo on the PATH to build zspv"));
    assert!(printed(build(&["-Dcompiler=zspv"]).unwrap(), false).contains("names 'zspv', which is not zspv"));

    let steps = [
        r#"[ -f Cargo.toml ] && [ "$1 $4 $5" = "build --bin zspv" ]"#,
        "for last; do :; done",
        r#"/bin/mkdir -p "$last/release""#,
        &format!(r#"/bin/ln -sf '{}' "$last/release/zspv""#, zspv().get_program().display()),
    ];
    script(&scratch, "bin/cargo", &steps.join("\n"));
    printed(build(&[]).unwrap(), true);
    assert_eq!(workgroup_size(&scratch), [7, 4, 1]);
    assert!(printed(build(&["--summary", "all"]).unwrap(), true).contains("compile shader two_options.zig cached"));
}
