//! make and ninja read from a depfile the paths that zspv read. `package` has Zig's build system do so.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use crate::support::{Scratch, path, succeed, text, tool, zspv};

fn write_shader(scratch: &Scratch, import: &str) {
    scratch.write(import, "pub const width = 2;");
    let convention = format!("@import(\"shader\").compute(@import(\"{import}\").width, 1, 1)");
    scratch.write("sky.zig", format!("export fn main() callconv({convention}) void {{}}\n"));
}

/// Whether make or ninja runs zspv. `None` after a skip.
fn builds(scratch: &Scratch, program: &str) -> Option<bool> {
    let directory = std::path::Path::new(zspv().get_program()).parent().unwrap().to_owned();
    let paths = std::iter::once(directory).chain(std::env::split_paths(&std::env::var_os("PATH")?).collect::<Vec<_>>());
    let mut command = tool(program)?;
    command.arg("sky.spv").env("PATH", std::env::join_paths(paths).unwrap()).current_dir(scratch.path(""));
    Some(text(&succeed(&mut command)).contains("zspv build"))
}

fn with_the_manuals_makefile() -> Scratch {
    let (scratch, manual) = (Scratch::new(), fs::read_to_string(path("docs/command-line.md")).unwrap());
    scratch.write("Makefile", manual.split("```make").nth(1).unwrap().split("```").next().unwrap());
    scratch
}

#[test]
fn make_goes_on_when_an_import_is_renamed() {
    let scratch = with_the_manuals_makefile();
    write_shader(&scratch, "old name#1.zig");
    let Some(builds_at_first) = builds(&scratch, "make") else { return };
    assert!(builds_at_first);
    fs::remove_file(scratch.path("old name#1.zig")).unwrap();
    write_shader(&scratch, "new.zig");
    assert_eq!([builds(&scratch, "make"), builds(&scratch, "make")], [Some(true), Some(false)]);
}

#[test]
fn make_and_ninja_follow_paths_with_their_special_characters() {
    for (program, flags) in [("make", ""), ("ninja", "--depfile-format ninja"), ("ninja", "")] {
        let (scratch, import) = (with_the_manuals_makefile(), "a #b $c d:e/größe $(f).zig");
        let other = "100%=all.zig";
        let rule = format!("rule zspv\n  command = zspv build $in --depfile sky.d {flags}\n  depfile = sky.d\n");
        scratch.write("build.ninja", rule + "build sky.spv: zspv sky.zig\n");
        write_shader(&scratch, import);
        scratch.write(import, format!("pub const width = @import(\"../{other}\").width;"));
        scratch.write(other, "pub const width = 2;");
        let Some(builds_at_first) = builds(&scratch, program) else { continue };
        assert!(builds_at_first);
        for file in [import, other] {
            assert_eq!(builds(&scratch, program), Some(false), "{program} {flags}");
            let touch = |time| File::options().write(true).open(scratch.path(file))?.set_modified(time);
            touch(SystemTime::now() + Duration::from_secs(60)).unwrap();
            assert_eq!(builds(&scratch, program), Some(true), "{program} {flags}: {file}");
            touch(SystemTime::UNIX_EPOCH + Duration::from_secs(60)).unwrap();
        }
    }
}

#[test]
fn a_path_that_the_reader_would_mistake_is_refused() {
    let cases = [
        ("a;b.zig", "sky.spv", "make", "';'"),
        ("a;b.zig", "sky.spv", "ninja", "';'"),
        ("a|b.zig", "sky.spv", "make", "'|'"),
        ("a*b.zig", "sky.spv", "ninja", "'*'"),
        ("a.zig", "a=b.spv", "make", "'='"),
    ];
    for (import, output, reader, fault) in cases {
        let scratch = Scratch::new();
        write_shader(&scratch, import);
        let ran = scratch.zspv(&["build", "sky.zig", "-o", output, "--depfile", "sky.d", "--depfile-format", reader]);
        let errors = text(&ran.stderr);
        assert!(errors.contains(&format!("a depfile for {reader} cannot name")) && errors.contains(fault), "{errors}");
        assert!(ran.status.code() == Some(1) && !scratch.path(output).exists());
    }
}

#[test]
fn a_depfile_in_zigs_cache_is_written_for_zig() {
    let scratch = Scratch::new();
    write_shader(&scratch, "a #$:;.zig");
    scratch.write(".zig-cache/sky.d", "");
    assert!(scratch.zspv(&["build", "sky.zig", "--depfile", ".zig-cache/sky.d"]).status.success());
    assert_eq!(text(&scratch.read(".zig-cache/sky.d")), "\"module\": \"sky.zig\" \"a #$:;.zig\"\n");
}
