//! A program past a limit gets an error that names it, within 4 GiB of address space. `docs/limits.md` lists them.

use std::fs::{self, File};
use std::process::Command;

use crate::support::{Scratch, path, text, validate, zspv};

const OUTPUT: &str = r#"const out = @extern(*addrspace(.storage_buffer) extern struct { value: u32 }, .{
    .name = "out", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } },
});"#;

/// A shader that runs `body` on the variable `x`, with the largest quota.
fn shader(declarations: &str, body: &str) -> String {
    format!(
        "{OUTPUT}\n{declarations}\nexport fn main() callconv(.kernel) void {{
            @setEvalBranchQuota(0xffff_ffff);
            var x: u32 = out.value;
            _ = &x;
            {body}
            out.value = x;
        }}"
    )
}

fn at_comptime(declarations: &str, body: &str) -> String {
    shader(declarations, &format!("comptime {{ {body} }}"))
}

/// `pattern` once for each number below `count`, with that number for each `#`.
fn numbered(count: usize, pattern: &str) -> String {
    (0..count).map(|number| pattern.replace('#', &number.to_string())).collect()
}

/// The errors, or nothing if `main.spv` was written.
fn build(scratch: &Scratch, root: &str, source: &str) -> String {
    let mut command = zspv();
    if cfg!(target_os = "linux") {
        command = Command::new("sh");
        command.args(["-c", r#"ulimit -v 4194304 && exec "$0" "$@""#]).arg(zspv().get_program());
    }
    scratch.write(root, source);
    let output = command.args(["build", root, "--format", "short"]).current_dir(scratch.path("")).output().unwrap();
    let errors = text(&output.stderr);
    assert_eq!(output.status.code(), Some(i32::from(!errors.is_empty())), "{errors}");
    errors
}

#[track_caller]
fn assert_refused_in(scratch: &Scratch, source: &str, limit: &str) {
    let errors = build(scratch, "main.zig", source);
    assert!(errors.contains(limit), "expected '{limit}' for {source:.600}\n{errors:.2000}");
    // The page writes a number in groups of three digits.
    let page = fs::read_to_string(path("docs/limits.md")).unwrap().replace(',', "");
    let is_on_page = |number| page.split(|letter: char| !letter.is_ascii_digit()).any(|other| other == number);
    assert!(limit.split(' ').filter(|word| word.parse::<u64>().is_ok()).all(is_on_page), "{limit}");
}

#[track_caller]
fn assert_refused(source: &str, limit: &str) {
    assert_refused_in(&Scratch::new(), source, limit);
}

#[track_caller]
fn assert_accepted(source: &str) {
    let scratch = Scratch::new();
    assert_eq!(build(&scratch, "main.zig", source), "");
    validate(&scratch.read("main.spv"), Some("vulkan1.2"));
}

#[test]
fn files_are_regular_and_inside_their_module() {
    let scratch = Scratch::new();
    let outside = scratch.write("outside.zig", "").display().to_string().replace('\\', "/");
    scratch.write("module/directory.zig/inner.zig", "");
    for (path, cause) in [
        ("../outside.zig", "is outside the directory of its module"),
        ("directory.zig/../../outside.zig", "is outside the directory of its module"),
        (&outside, "is outside the directory of its module"),
        ("directory.zig", "it is a directory"),
    ] {
        for builtin in ["@import", "@embedFile"] {
            let errors = build(&scratch, "module/main.zig", &at_comptime("", &format!("_ = {builtin}(\"{path}\");")));
            assert!(errors.contains(cause), "{builtin} of {path}: {errors}");
        }
    }
}

#[test]
#[cfg(unix)]
fn a_pipe_is_not_opened() {
    let scratch = Scratch::new();
    crate::support::succeed(Command::new("mkfifo").arg(scratch.path("pipe")));
    assert_refused_in(&scratch, &at_comptime("", r#"_ = @embedFile("pipe");"#), "it is not a regular file");
}

#[test]
fn large_files() {
    let scratch = Scratch::new();
    File::create(scratch.path("large")).unwrap().set_len((64 << 20) + 1).unwrap();
    assert_refused_in(&scratch, &at_comptime("", r#"_ = @embedFile("large");"#), "limit of 64 MiB");
    assert_refused(&";".repeat(5_000_001), "limit of 5000000 tokens");
    assert_refused(&numbered(1001, "const a# = b;\n"), "more errors than the limit of 1000");
    assert_refused(
        &at_comptime("", &format!("_ = error{{ {} }};", numbered(65_536, "e#,"))),
        "limit of 65535 error names",
    );
    assert_refused(&shader("", &format!("asm volatile (\"{}\");", "OpNop ".repeat(11_000))), "limit of 64 KiB");
}

#[test]
fn nested_source() {
    assert_refused(&format!("const a = {};", "(".repeat(50_000)), "limit of 2048");
    for expression in ["-".repeat(50_000), "1 + ".repeat(50_000), "?".repeat(50_000), "if (true) 1 else ".repeat(5000)]
    {
        assert_refused(&format!("const a = {expression}1;"), "limit of 4096");
    }
    assert_accepted(&shader("", &format!("x = {}x{};", "(".repeat(2000), " +% x)".repeat(2000))));
}

#[test]
fn a_chain_of_signs_is_not_zon() {
    let scratch = Scratch::new();
    scratch.write("number.zon", "- -1");
    assert_refused_in(&scratch, &shader("", r#"x = @import("number.zon");"#), "ZON has only literals");
}

#[test]
fn endless_recursion() {
    const DEPTH: &str = "limit of 4096 nested comptime calls and declarations";
    assert_refused(&at_comptime("fn f(n: u64) u64 { return f(n + 1); }", "_ = f(0);"), DEPTH);
    assert_refused(&shader("inline fn f(n: u32) u32 { return f(n + 1); }", "x = f(x);"), DEPTH);
    assert_refused(
        &shader("fn T(comptime n: u32) type { return struct { a: T(n + 1) }; }", "x = @sizeOf(T(0));"),
        DEPTH,
    );
    assert_refused(&shader("fn f(comptime n: u32) !void { try f(n + 1); }", "f(0) catch {};"), DEPTH);
    let deep_call = format!("fn f(n: u64) u64 {{ return f(n + 1){}; }}", " + 1".repeat(4000));
    assert_refused(&at_comptime(&deep_call, "_ = f(0);"), "limit of 384 MiB of stack");
    let branches = "inline fn f(n: u32) void { if (n > 1) if (n > 2) if (n > 3) f(n + 1); }";
    assert_refused(&shader(branches, "f(x);"), "limit of 8192 nested blocks");
    assert_refused(&shader("fn f(comptime n: u32) void { f(n + 1); }", "f(0);"), "limit of 200000 function instances");
}

#[test]
fn a_chain_of_imports() {
    let scratch = Scratch::new();
    for number in 0..4100 {
        scratch.write(&format!("{number}.zig"), format!("pub const value = @import(\"{}.zig\").value;", number + 1));
    }
    assert_refused_in(&scratch, &shader("", r#"x = @import("0.zig").value;"#), "limit of 4096 nested");
}

#[test]
fn endless_loops() {
    const STEPS: &str = "limit of 60000000 comptime steps";
    assert_refused("comptime { while (true) {} }", "more than 1000 loop iterations");
    assert_refused(&at_comptime("", "var a = 1 << 1_000_000; while (true) a += 1;"), STEPS);
    assert_refused(&at_comptime("", "while (true) @compileLog(1);"), STEPS);
    let types = format!(
        "fn Next(comptime T: type) type {{ return struct {{ const U = T; {} }}; }}",
        numbered(5000, "const a# = 1;")
    );
    assert_refused(
        &at_comptime(&types, "var T = u8; while (true) T = Next(T);"),
        "limit of 1024 MiB of comptime memory",
    );
}

#[test]
fn large_integers() {
    for body in [
        "_ = 1 << 4_000_000_000;",
        "_ = 1 << (1 << 200);",
        "var a = 3; while (true) a *= a;",
        "const a = 1 << 1_048_575; _ = a + a;",
    ] {
        assert_refused(&at_comptime("", body), "limit of 1048576 bits in an integer");
    }
}

#[test]
fn large_comptime_values() {
    for body in [
        "_ = \"ab\" ** 2_000_000_000;",
        "const a: [1 << 30]u8 = @splat(1); _ = a ++ a;",
        "var a: [1 << 30]u8 = undefined; a[5] = 2;",
        "var a: [1 << 30]u8 = undefined; @memset(a[1..], 1);",
        "const a: [1 << 30]u8 = @splat(1); _ = @as([1 << 30]u16, a);",
        "const a: [1 << 30]u8 = @splat(1); _ = @as([1 << 28]u32, @bitCast(a));",
        "const a: [1 << 28]u32 = @splat(1); _ = @as(*const [1 << 30]u8, @ptrCast(&a)).*;",
        "const a: @Vector(1 << 30, u8) = @splat(1); _ = a + a;",
    ] {
        assert_refused(&at_comptime("", body), "limit of 8388608 items");
    }
}

#[test]
fn appending_costs_only_what_is_added() {
    for (element, step, length) in [
        ("u8", r#""abc""#, 3),
        ("u8", r#""a""#, 1),
        ("u8", ".{index % 251}", 1),
        ("u32", ".{ index, 7 }", 2),
        ("u32", "&[_]u32{index}", 1),
    ] {
        // The second loop meets the values of the first.
        let build = format!("list = &.{{}}; for (0..15_000) |index| {{ _ = &index; list = list ++ {step}; }}");
        let check = format!("if (list.len != 15_000 * {length}) unreachable;");
        assert_accepted(&at_comptime("", &format!("var list: []const {element} = &.{{}}; {build} {build} {check}")));
    }
}

#[test]
fn large_types() {
    const WRAP: &str = "fn Wrap(comptime T: type) type { return struct { inner: T }; }";
    assert_refused(&at_comptime("", "var T = u8; while (true) T = ?T;"), "limit of 250 nested types");
    assert_refused(&at_comptime(WRAP, "var T = u8; while (@sizeOf(T) == 1) T = Wrap(T);"), "limit of 250 nested types");
    assert_refused(&shader("fn f(a: anytype) void { f(.{ a, a }); }", "f(x);"), "limit of 1048576 parts in a type");
    for ty in ["[1 << 31]u32", "[0xffff_ffff]u8", "@Vector(0xffff_ffff, u8)"] {
        assert_refused(&shader(&format!("var a: {ty} = undefined;"), "x = a[1];"), "limit of 4 GiB");
    }
    let deepest = format!("{WRAP} var items: [2]{}u32{} = undefined;", "Wrap(".repeat(249), ")".repeat(249));
    assert_accepted(&shader(&deepest, &format!("x = items[x]{};", ".inner".repeat(249))));
}

#[test]
fn a_value_with_shared_parts_is_shown_in_part() {
    let body = "var p: ?*const Node = null; for (0..200) |_| p = &.{ .left = p, .right = p }; @compileLog(p);";
    let errors = build(
        &Scratch::new(),
        "main.zig",
        &at_comptime("const Node = struct { left: ?*const Node, right: ?*const Node };", body),
    );
    assert!(errors.contains("...") && errors.len() < 50_000, "{errors:.2000}");
}

#[test]
fn large_run_time_values() {
    let product = "const a: @Vector(1 << 28, u32) = @splat(x); x = @reduce(.Add, a * a);";
    assert_refused(&shader("", product), "limit of 8000000 instructions");
    let variables = format!("inline while (true) {{ {} }}", numbered(100, "var a# = x; _ = &a#;"));
    assert_refused(&shader("", &variables), "limit of 250000 variables");
    let union = "var both: extern union { one: u32, many: [1 << 28]u32 } = .{ .one = 1 };";
    assert_refused(&shader(union, "x = both.many[x];"), "limit of 16 MiB");
    assert_refused(&shader("var a: [3 << 30]u8 = undefined;", "x = a[x];"), "limit of 2 GiB");
    assert_refused(&shader("", "switch (x) { inline else => |known| x = known }"), "at most 65536 values");
    assert_accepted(&shader("", "var a: [1 << 28]u32 = @splat(x); a[x] = 2; x = a[7];"));
}

#[test]
fn inlining_stops_before_it_makes_a_program_too_large() {
    let callee = format!("fn square(p: *u32) void {{ {} }}", "p.* *%= p.*;".repeat(500));
    assert_accepted(&shader(&callee, "inline for (0..20_000) |_| square(&x);"));
}

#[test]
fn the_limits_of_spirv() {
    let chain = numbered(1024, "if (x == #) out.value = # else ") + "{}";
    assert_refused(&shader("", &chain), "nested branches and loops, and SPIR-V's limit is 1023");
    let record = format!("var items: [2]struct {{ {} }} = undefined;", numbered(16_384, "f#: u32,"));
    assert_refused(&shader(&record, "x = items[x].f3;"), "members in one struct, and SPIR-V's limit is 16383");
    let switch = format!("switch (x) {{ {} else => {{}} }}", numbered(16_384, "# => out.value = #,"));
    assert_refused(&shader("", &switch), "cases in one switch, and SPIR-V's limit is 16383");
    let function =
        format!("noinline fn f({}) u32 {{ return {} 0; }}", numbered(256, "a#: u32,"), numbered(256, "a# ^ "));
    assert_refused(
        &shader(&function, &format!("x = f({});", "x,".repeat(256))),
        "parameters, and SPIR-V's limit is 255",
    );
    let array = format!("var a = [_]u32{{ {} }}; a[x] = 1; x = a[7];", "x, 1,".repeat(32_767));
    assert_refused(&shader("", &array), "operands in one instruction, and SPIR-V's limit is 65534");
    assert_refused(
        &shader("const a: [65_533]u8 = @splat(1);", "x = a[x];"),
        "items in one constant, and SPIR-V's limit is 65532",
    );
    assert_refused(&format!("export fn {}() callconv(.kernel) void {{}}", "a".repeat(300_000)), "65,535 words");
}
