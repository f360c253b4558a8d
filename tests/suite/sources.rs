//! The parser and the embedded library, against Zig's own.

use std::fs;
use std::path::PathBuf;

use zspv::device::Api;
use zspv::{Options, Severity};

use crate::support::{InMemory, Scratch, files, files_below, for_each, options, path, seeds, succeed, text, tool};

/// Fails if one is a bug of the compiler.
fn diagnostics_of(source: &str) -> Vec<String> {
    let diagnostics = zspv::check(&Options::new("main.zig"), &InMemory(source.as_bytes())).diagnostics;
    assert!(diagnostics.iter().all(|diagnostic| diagnostic.severity != Severity::Bug), "{diagnostics:?}\n{source}");
    diagnostics.iter().map(ToString::to_string).collect()
}

/// Inside a declaration that nothing uses, a file is parsed and resolved but not analysed.
fn assert_parsed_and_resolved(files: Vec<PathBuf>) {
    for file in files {
        let errors =
            diagnostics_of(&format!("const @\"the file\" = struct {{\n{}\n}};", fs::read_to_string(&file).unwrap()));
        assert!(errors.is_empty(), "{}: {errors:#?}", file.display());
    }
}

#[test]
fn every_file_of_zigs_library_parses_and_resolves() {
    let Some(mut zig) = tool("zig") else { return };
    let environment = text(&succeed(zig.arg("env").current_dir(std::env::temp_dir())));
    let directory = environment.lines().find_map(|line| line.trim().strip_prefix(".std_dir = ")).unwrap();
    let files = files_below(&std::env::temp_dir().join(directory.trim_matches(['"', ','])), "zig");
    assert!(files.len() > 500);
    assert_parsed_and_resolved(files);
}

#[test]
fn every_embedded_file_parses_and_resolves() {
    let mut files = files_below(&path("std"), "zig");
    // The compiler completes this one for each target.
    files.retain(|file| !file.ends_with("builtin_module.zig"));
    assert_parsed_and_resolved(files);
}

#[test]
fn the_embedded_library_agrees_with_zigs_on_the_cpu() {
    let Some(mut zig) = tool("zig") else { return };
    let scratch = Scratch::new();
    zig.args(["test", "--dep", "ours", "-Mroot=tests/std/compare.zig", "-Mours=std/std.zig", "--cache-dir"]);
    succeed(zig.arg(scratch.path("cache")).current_dir(path("")));
}

#[test]
fn operators_bind_as_in_zig() {
    let facts = [
        "2 + 3 * 4 == 14",
        "10 - 3 - 2 == 5",
        "1 << 2 + 1 == 8",
        "6 & 3 | 8 == 10",
        "(true or false and false)",
        "-2 + 3 == 1",
        "(@as(?u8, 5) orelse 1 + 1) == 5",
        "(if (true) 1 else 2 + 3) == 1",
        "**const u8 == *(*const u8)",
        "([_]u8{1} ** 3 ++ [_]u8{2}).len == 4",
        r#""\x41\u{e9}\n".len == 4 and '\u{1f600}' == 0x1_f600"#,
    ];
    for fact in facts {
        assert_eq!(diagnostics_of(&format!("comptime {{ if (!({fact})) unreachable; }}")), [""; 0], "{fact}");
    }
}

#[test]
fn every_prefix_of_a_file_is_checked_without_a_crash() {
    let source = fs::read_to_string(path("tests/programs/error_unions.zig")).unwrap();
    let failures = source.char_indices().filter(|&(end, _)| !diagnostics_of(&source[..end]).is_empty()).count();
    assert!(failures > source.len() / 2);
}

/// Each seed takes other prefixes, so that `ZSPV_SEEDS=0..32` takes them all.
#[test]
fn no_prefix_of_an_example_is_a_compiler_bug() {
    const STRIDE: usize = 32;
    for_each([files("examples", "zig"), files("benches/kernels", "zig")].concat(), |file| {
        let whole = fs::read(file).unwrap();
        let api = if file.ends_with("opencl_kernel.zig") { Api::OpenCl } else { Api::Vulkan };
        let options = options(file.with_file_name("main.zig"), api);
        let check_prefix = |length| zspv::check(&options, &InMemory(&whole[..length])).diagnostics;
        assert_eq!(check_prefix(whole.len()), []);
        for length in seeds(0..1).flat_map(|seed| (seed as usize..whole.len()).step_by(STRIDE)) {
            let bug = check_prefix(length).into_iter().find(|diagnostic| diagnostic.severity == Severity::Bug);
            assert_eq!(bug, None, "the first {length} bytes of {}", file.display());
        }
    });
}

#[test]
fn a_large_file_reads_the_same_on_any_number_of_threads() {
    let filler =
        |stem: &str| (0..1500).map(|n| format!("fn {stem}{n}(x: u32) u32 {{\n    return x +% {n};\n}}\n")).collect();
    let [early, late]: [String; 2] = ["early", "late"].map(filler);
    let uses = "comptime { @compileLog(early7(1), late1499(1)); }\n";
    let sources = [
        format!("{early}{late}{uses}"),
        format!("const Unindented = struct {{\n{early}}};\nconst early7 = late7;\n{late}{uses}"),
        format!("{early}a: struct {{}}\n{late}{uses}"),
        format!("a: u8,\n{early}{late}b: u8,\n{uses}"),
        format!("{early}const a = 1 +1;\n{late}const b = '\\q';\n{uses}"),
        format!("{early}{late}fn broken( {{}}\n{uses}"),
    ];
    for source in sources {
        let [serial, two, three] = [1, 2, 3].map(|jobs| {
            let mut options = Options::new("main.zig");
            options.jobs = std::num::NonZeroUsize::new(jobs);
            let diagnostics = zspv::check(&options, &InMemory(source.as_bytes())).diagnostics;
            diagnostics.iter().map(ToString::to_string).collect::<Vec<_>>()
        });
        assert!(!serial.is_empty() && serial == two && serial == three, "{serial:?}\n{two:?}\n{three:?}");
    }
}

#[test]
fn deep_nesting_is_refused_by_name() {
    for source in [
        format!("const a = {};", "(".repeat(100_000)),
        format!("const a = {}1;", "-".repeat(100_000)),
        format!("const a = 1{};", " + 1".repeat(100_000)),
    ] {
        let errors = diagnostics_of(&source);
        assert!(errors.len() == 1 && errors[0].contains("deeper than the limit"), "{errors:?}");
    }
}
