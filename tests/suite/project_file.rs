//! What `zspv.json` may hold, and what is said about one that is wrong.

use crate::support::{Scratch, text};

/// The errors of checking a program that needs the module `config`.
fn errors_with(project_file: &str) -> String {
    let scratch = Scratch::new();
    scratch.write(
        "main.zig",
        "comptime {\n    _ = @import(\"config\").size;\n}\nexport fn main() callconv(.kernel) void {}\n",
    );
    scratch.write("mes réglages.zig", "pub const size = 4;\n");
    scratch.write("zspv.json", project_file);
    text(&scratch.zspv(&["check", "main.zig"]).stderr)
}

#[test]
fn null_and_repeated_keys_are_accepted_however_the_file_is_saved() {
    let keys =
        r#""cpu": null, "other": null, "layout": 3, "layout": "scalar", "modules": { "config": "mes réglages.zig" }"#;
    assert_eq!(errors_with(&format!("\u{feff}{{\r\n\t{keys},\r\n\t\"version\": 1\r\n}}")), "");
}

#[test]
fn a_wrong_setting_is_named_with_what_it_should_be() {
    let cases = [
        (r#""version": 2, "new": 1"#, r#"it needs "version": 1"#),
        (r#""version": 1, "target": 3"#, r#""target" must be a string"#),
        (r#""version": 1, "layout": "tight""#, r#""layout" must be standard, std430 or scalar"#),
        (r#""version": 1, "float_mode": "quick""#, r#""float_mode" must be fused, strict or fast"#),
        (r#""version": 1, "modules": ["a.zig"]"#, r#""modules" must be an object of paths"#),
        (r#""version": 1, "modules": { "config": 1 }"#, r#""modules.config" must be a string"#),
        (r#""version": 1, "shaders": "*.zig""#, r#""shaders" must be a list of patterns"#),
        (r#""version": 1, "shaders": ["*.zig", 2]"#, r#""shaders[1]" must be a string"#),
        (r#""version": 1, "trget": "x""#, r#""trget" is not a setting; there are target,"#),
        (r#""version": 1,"#, "line 1 column 17"),
    ];
    for (keys, expected) in cases {
        let errors = errors_with(&format!("{{ {keys} }}"));
        assert!(errors.contains("zspv.json") && errors.contains(expected), "{errors}");
    }
}
