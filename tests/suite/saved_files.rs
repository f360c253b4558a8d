//! Files as editors and systems save them, and output that cannot be written.

use serde_json::Value;

use crate::support::{Scratch, text};

/// It imports one file by two paths, and relies on their being one type.
const SHADER: &str = r#"//! Größen ≥ 1.
const gpu = @import("shader");
const out = gpu.buffer(u32, "größe", .{ .binding = 0 });
const lines =
    \\one
    \\two
;

export fn main() callconv(.kernel) void {
    const first: @import("形/shared.zig").Pair = .{ .low = lines.len, .high = @import("size.zon") };
    const second: @import("./形/../形/shared.zig").Pair = first;
    out[0] = second.low + second.high;
}
"#;

const FILES: [(&str, &str); 4] = [
    ("é/main.zig", SHADER),
    ("é/形/shared.zig", "/// Two words.\npub const Pair = struct { low: u32, high: u32 };\n"),
    ("é/size.zon", "// A comment.\n40\n"),
    ("zspv.json", "{\n    \"version\": 1\n}\n"),
];

type Style = fn(&str) -> String;

const STYLES: [Style; 5] = [
    |text| format!("\u{feff}{text}"),
    |text| text.replace('\n', "\r\n"),
    |text| text.replace("    ", "\t").replace(" = ", "\t=\t"),
    |text| text.trim_end().into(),
    |text| format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n")),
];

fn project(style: Style) -> Scratch {
    let scratch = Scratch::new();
    for (name, contents) in FILES {
        scratch.write(name, style(contents));
    }
    scratch
}

fn compile(scratch: &Scratch, root: &str) -> Vec<u8> {
    let output = scratch.zspv(&["build", root, "-o", "-"]);
    assert!(output.status.success(), "{}", text(&output.stderr));
    output.stdout
}

#[test]
fn every_style_of_saving_gives_the_same_module() {
    let plain = compile(&project(str::to_owned), "é/main.zig");
    assert!(zspv::spirv::Module::decode(&plain).unwrap().disassemble().contains(" 47\n"));
    for (index, style) in STYLES.into_iter().enumerate() {
        assert!(compile(&project(style), "é/main.zig") == plain, "style {index}");
    }
}

#[test]
fn every_style_of_saving_gives_the_same_columns() {
    let scratch = Scratch::new();
    for style in STYLES {
        scratch.write("é.zig", style("const a = b;\nconst c = \"ü\" ++ d;\n"));
        let json: Value = serde_json::from_slice(&scratch.zspv(&["check", "é.zig", "--format=json"]).stderr).unwrap();
        let place = |index: usize| ["line", "column"].map(|key| json["diagnostics"][index]["location"][key].clone());
        assert_eq!([place(0), place(1)], [[1, 11], [2, 19]]);
        // For people, the caret goes by what is shown.
        let printed = text(&scratch.zspv(&["check", "é.zig"]).stderr);
        let rows: Vec<&str> = printed.lines().skip_while(|row| !row.contains("++")).collect();
        let column = |row: &str, wanted| row.chars().position(|letter| letter == wanted);
        assert_eq!(column(rows[0], 'd'), column(rows[1], '^'), "{printed}");
    }
}

#[test]
fn other_encodings_are_named_in_any_file() {
    let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<u8>>();
    for (name, contents) in FILES {
        let marked = format!("\u{feff}{contents}");
        for (bytes, cause) in [
            (utf16(&marked, u16::to_le_bytes), "UTF-16"),
            (utf16(&marked, u16::to_be_bytes), "UTF-16"),
            (utf16(contents, u16::to_le_bytes), "UTF-16"),
            ([b"\n// caf\xe9\n", contents.as_bytes()].concat(), "not UTF-8: line 2 has the byte 0xe9"),
        ] {
            let scratch = project(str::to_owned);
            scratch.write(name, bytes);
            let output = scratch.zspv(&["check", "é/main.zig", "--format=short"]);
            let (printed, file) = (text(&output.stderr), name.rsplit('/').next().unwrap());
            assert!(output.status.code() == Some(1) && printed.contains(&format!("{file}': the file is")), "{printed}");
            assert!(printed.contains(cause), "{printed}");
        }
    }
}

#[cfg(unix)]
mod unix {
    use std::ffi::OsStr;
    use std::fs;
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::symlink;
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Command, Output};

    use super::{SHADER, compile, project};
    use crate::support::{Scratch, path, succeed, text, zspv};

    #[test]
    fn symbolic_links_change_nothing() {
        let scratch = project(str::to_owned);
        let plain = compile(&scratch, "é/main.zig");
        symlink("é", scratch.path("linked")).unwrap();
        assert!(compile(&scratch, "linked/main.zig") == plain);

        symlink("形/shared.zig", scratch.path("é/alias.zig")).unwrap();
        scratch.write("é/main.zig", SHADER.replace("./形/../形/shared.zig", "alias.zig"));
        symlink("real.spv", scratch.path("main.spv")).unwrap();
        scratch.write("real.spv", "previous");
        assert!(scratch.zspv(&["build", "é/main.zig"]).status.success());
        assert!(scratch.read("real.spv") == plain && scratch.path("main.spv").is_symlink());
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_path_need_not_be_utf8() {
        let scratch = project(str::to_owned);
        let plain = compile(&scratch, "é/main.zig");
        fs::rename(scratch.path("é"), scratch.path("").join(OsStr::from_bytes(b"caf\xe9"))).unwrap();
        let arguments = [&b"build"[..], b"caf\xe9/main.zig", b"-o", b"-"].map(OsStr::from_bytes);
        assert!(scratch.zspv(&arguments).stdout == plain);
    }

    #[test]
    fn an_output_keeps_its_mode_and_its_link_and_a_redirected_file_is_added_to() {
        let scratch = Scratch::new();
        scratch.write("main.zig", "export fn main() callconv(.kernel) void {}");
        let script = r#"echo old > kept.spv; chmod 604 kept.spv; mkdir out; ln -s new.spv out/link.spv; echo first > log
            "$0" build main.zig -o kept.spv && "$0" build main.zig -o out/link.spv && test -L out/link.spv || exit
            "$0" build main.zig --emit asm -o /dev/stdout >> log; "$0" build main.zig --emit asm -o /dev/stderr 2>> log"#;
        let mut shell = Command::new("sh");
        succeed(shell.args(["-c", script, env!("CARGO_BIN_EXE_zspv")]).current_dir(scratch.path("")));
        let mode = std::fs::metadata(scratch.path("kept.spv")).unwrap().permissions();
        assert_eq!(std::os::unix::fs::PermissionsExt::mode(&mode) & 0o777, 0o604);
        assert_eq!(scratch.read("out/new.spv"), scratch.read("kept.spv"));
        let log = text(&scratch.read("log"));
        assert!(log.starts_with("first\n") && log.matches("OpEntryPoint").count() == 2, "{log}");
    }

    #[test]
    fn an_output_has_the_permissions_of_any_new_file() {
        let scratch = project(str::to_owned);
        assert!(scratch.zspv(&["build", "é/main.zig"]).status.success());
        let permissions = |name| fs::metadata(scratch.path(name)).unwrap().permissions();
        assert_eq!(permissions("main.spv"), permissions("é/main.zig"));
    }

    /// Builds over an earlier output after `preparation`, with room for less than the module.
    fn build_without_room(preparation: &str) -> Output {
        let scratch = Scratch::new();
        scratch.write("out.spv", "previous");
        let mut shell = Command::new("sh");
        shell.arg("-c").arg(format!("ulimit -c 0; ulimit -f 1; {preparation} exec \"$0\" build \"$1\" -o out.spv"));
        shell.arg(zspv().get_program()).arg(path("examples/ray_marcher.zig"));
        let output = shell.current_dir(scratch.path("")).output().unwrap();
        assert_eq!(scratch.read("out.spv"), b"previous");
        assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 1);
        output
    }

    #[test]
    fn a_write_that_fails_halfway_leaves_nothing() {
        let output = build_without_room("trap '' XFSZ;");
        assert!(output.status.code() == Some(1) && text(&output.stderr).starts_with("error: cannot write 'out.spv'"));
    }

    /// The limit's signal stands for an interrupt, because it surely comes in the middle of the write.
    #[test]
    fn a_signal_during_the_write_leaves_nothing() {
        assert!(build_without_room("").status.signal().is_some());
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_full_disk_is_named() {
        let full = || fs::File::options().write(true).open("/dev/full").unwrap();
        let mut command = zspv();
        command.arg("build").arg(path("examples/triangle.zig")).args(["-o", "-"]).stdout(full());
        let output = command.output().unwrap();
        assert!(output.status.code() == Some(1) && text(&output.stderr).contains("No space left"));
        assert_eq!(command.stderr(full()).status().unwrap().code(), Some(1));
    }
}
