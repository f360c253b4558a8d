//! The types that builtins take come from whichever module is `std`, and a name that zspv does not know is an error.

use std::fs;

use crate::support::{Scratch, files_below, path, text, validate};

/// Fails to compile unless the `lang` that builtins use is the one of the `std` that is imported.
const SHADER: &str = r#"
const std = @import("std");
comptime {
    if (@TypeOf(@typeInfo(u8)) != std.lang.Type) @compileError("another 'lang'");
}
export fn main() callconv(.kernel) void {}
"#;

/// A copy of the embedded library in `std/`, with one piece of one file replaced.
fn edited_library(file: &str, old: &str, new: &str) -> Scratch {
    let scratch = Scratch::new();
    for source in files_below(&path("std"), "zig") {
        scratch.write(source.strip_prefix(path("")).unwrap().to_str().unwrap(), fs::read(&source).unwrap());
    }
    let contents = text(&scratch.read(file));
    assert!(contents.contains(old), "{file} lacks {old}");
    scratch.write(file, contents.replacen(old, new, 1));
    scratch
}

/// The errors of a shader whose `std` is in `std/`. If there are none, its module is valid.
fn errors_of(scratch: &Scratch, shader: &str) -> String {
    scratch.write("main.zig", shader);
    let output = scratch.zspv(&["build", "--dep", "std", "-Mroot=main.zig", "-Mstd=std/std.zig", "-o", "main.spv"]);
    if output.status.success() {
        validate(&scratch.read("main.spv"), Some("vulkan1.2"));
    }
    text(&output.stderr)
}

#[test]
fn builtins_use_the_lang_of_a_provided_std() {
    let reordered = edited_library("std/lang.zig", "{ signed, unsigned }", "{ unsigned, signed }");
    let check = "comptime { if (@intFromEnum(@typeInfo(i8).int.signedness) != 1) unreachable; }";
    assert_eq!(errors_of(&reordered, &format!("{SHADER}{check}")), "");
}

#[test]
fn a_provided_std_may_lack_lang_or_pass_the_embedded_one_on() {
    let scratch = Scratch::new();
    scratch.write("std/std.zig", "pub const answer = 42;");
    assert_eq!(errors_of(&scratch, "export fn main() callconv(.kernel) void { _ = @import(\"std\").answer; }"), "");
    scratch.write("std/std.zig", "pub const lang = @import(\"std\").lang;");
    assert_eq!(errors_of(&scratch, SHADER), "");
}

#[test]
fn a_name_that_the_table_lacks_is_an_error() {
    let image = "comptime { _ = @SpirvType(.{ .image = .{ .usage = .{ .sampled = f32 }, .format = .unknown, \
        .dim = .torus, .depth = .unknown, .access = .unknown, .arrayed = false, .multisampled = false } }); }";
    let cases = [
        ("interface", "    naked,", "naked, torus,", "export fn main() callconv(.torus) void {}"),
        ("spirv_type", "(u2)) {\n    sampler,", "(u3)) { sampler, torus,", "comptime { _ = @SpirvType(.torus); }"),
        ("spirv_type", "enum(u2) { @\"1d\",", "enum { torus, @\"1d\",", image),
    ];
    for (file, old, new, shader) in cases {
        let errors = errors_of(&edited_library(&format!("std/lang/{file}.zig"), old, new), shader);
        assert!(errors.contains("'.torus'") && errors.contains("spirv32-vulkan"), "{shader}\n{errors}");
    }
}

#[test]
fn a_type_or_a_field_that_the_library_lacks_is_an_error() {
    let without_type = edited_library("std/lang.zig", "pub const SourceLocation", "pub const Place");
    let errors = errors_of(&without_type, "export fn main() callconv(.kernel) void { _ = @src(); }");
    assert!(errors.contains("needs the type 'std.lang.SourceLocation'"), "{errors}");

    let without_field = edited_library("std/lang.zig", "fn_name:", "function:");
    let errors = errors_of(&without_field, "export fn main() callconv(.kernel) void { _ = @src(); }");
    assert!(errors.contains("needs the field 'fn_name' of 'std.lang.SourceLocation'"), "{errors}");
}
