//! `-D` and the project file give `@import("options")`; `--project` chooses that file.

use serde_json::json;

use crate::editor::client::Client;
use crate::support::{Scratch, text};

/// What checking a file says, if it holds these claims about `options`.
fn errors(scratch: &Scratch, claims: &[&str], flags: &[&str]) -> String {
    let claims: String = claims.iter().map(|claim| format!("    if (!({claim})) unreachable;\n")).collect();
    let start = "const options = @import(\"options\");\nconst eql = @import(\"std\").mem.eql;\n";
    scratch.write("main.zig", format!("{start}comptime {{\n{claims}}}\n"));
    text(&scratch.zspv(&[&["check", "main.zig", "--format", "short"], flags].concat()).stderr)
}

#[test]
fn a_value_is_a_bool_a_number_an_enum_literal_or_else_text() {
    let cases = [
        ("-Dflag", "options.flag"),
        ("-Doff=false", "!options.off"),
        ("-Dcount=-0x10", "options.count == -16"),
        ("-Dgain=2.5e-1", "options.gain == 0.25"),
        ("-Dmode=.fast", "options.mode == .fast"),
        ("-Dword=fast", r#"eql(u8, options.word, "fast")"#),
        ("-Dquoted=\"12\"", r#"eql(u8, options.quoted, "12")"#),
        ("-Drelease=1.2.3", r#"eql(u8, options.release, "1.2.3")"#),
        ("-Dsum=1+1", r#"eql(u8, options.sum, "1+1")"#),
        ("-Dempty=", "options.empty.len == 0"),
        ("-Dcode=\"; const é\\\n=1", r#"eql(u8, options.code, "\"; const é\\\n=1")"#),
        ("-Du32=1", r#"options.@"u32" == 1"#),
        ("-Dmy \"size\"=2", r#"options.@"my \"size\"" == 2"#),
        ("-Dtwice=1", r#"!@hasDecl(options, "other")"#),
        ("-Dtwice=2", "options.twice == 2"),
    ];
    assert_eq!(errors(&Scratch::new(), &cases.map(|case| case.1), &cases.map(|case| case.0)), "");
}

#[test]
fn every_module_has_the_options_even_if_there_are_none() {
    let scratch = Scratch::new();
    assert_eq!(errors(&scratch, &[r#"!@hasDecl(options, "size")"#], &[]), "");
    scratch.write("noise.zig", "pub const size = @import(\"options\").size;");
    assert_eq!(errors(&scratch, &[r#"@import("noise").size == 3"#], &["-Mnoise=noise.zig", "-D", "size=3"]), "");
    assert!(errors(&scratch, &["options.size == 4"], &["-Dsize=3"]).starts_with("main.zig:4:"));
    assert!(errors(&scratch, &["true"], &["-D", "=3"]).contains("'-Dname=value'"));
}

#[test]
fn a_module_of_that_name_stays_the_programs_own() {
    let scratch = Scratch::new();
    scratch.write("own.zig", "pub const size = 5;");
    assert_eq!(errors(&scratch, &["options.size == 5"], &["-Moptions=own.zig"]), "");
    assert!(errors(&scratch, &["true"], &["-Moptions=own.zig", "-Dsize=3"]).contains("'size' cannot be defined"));
}

#[test]
fn flags_override_the_project_file_and_can_choose_it() {
    let scratch = Scratch::new();
    scratch.write("zspv.json", r#"{ "version": 1, "options": { "size": 4, "on": true, "mode": ".fast" } }"#);
    scratch.write("other é/project.json", "\u{feff}{ \"version\": 1,\r\n\"options\": { \"size\": 6 } }");
    assert_eq!(errors(&scratch, &["options.size == 5", "options.on", "options.mode == .fast"], &["-Dsize=5"]), "");
    assert_eq!(errors(&scratch, &["options.size == 6"], &["--project", "other é/project.json"]), "");
    assert_eq!(errors(&scratch, &[r#"!@hasDecl(options, "size")"#], &["--project", "none"]), "");
    assert!(errors(&scratch, &["true"], &["--project", "absent.json"]).contains("cannot use 'absent.json'"));
    scratch.write("zspv.json", r#"{ "version": 1, "options": { "size": [4] } }"#);
    assert!(errors(&scratch, &["true"], &[]).contains(r#""options.size" must be true, false, a number or a string"#));
}

#[test]
fn the_editor_sees_the_options_of_the_project_file() {
    let (scratch, source) = (Scratch::new(), "const size: u8 = @import(\"options\").size;\n");
    scratch.write("zspv.json", r#"{ "version": 1, "options": { "size": 300 } }"#);
    let file = scratch.write("main.zig", source).canonicalize().unwrap();
    let mut client = Client::start(json!({}));
    client.open(&file, source);
    assert!(client.diagnostics(&file, |found| !found.is_empty())[0]["message"].as_str().unwrap().contains("300"));
    client.shut_down();
}
