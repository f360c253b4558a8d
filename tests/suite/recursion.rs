//! What recursion costs, and what happens at its limit. `tests/behaviour/recursion.zig` checks the results.

use serde_json::json;
use zspv::Options;

use crate::listing::{Listing, explanations};
use crate::support::{Scratch, run_source, skip, text};

/// It has `n + 1` calls under way.
const DEPTH: &str = "fn depth(n: u32) u32 { return if (n == 0) 0 else 1 + (depth(n - 1) ^ 0); }";

fn shader(functions: &str, result: &str) -> String {
    format!(
        r#"const gpu = @import("shader");
        const words = gpu.buffer(u32, "words", .{{ .binding = 0 }});
        {functions}
        export fn main() callconv(gpu.compute(4, 1, 1)) void {{
            const n = words[gpu.local_invocation_index];
            words[gpu.local_invocation_index] = 1000 + {result};
        }}"#
    )
}

#[test]
fn an_invocation_that_goes_too_deep_ends_and_the_others_go_on() {
    let source = shader(DEPTH, "depth(n)");
    let Some(results) = run_source(&source, "", "--set words=0,255,256,900") else { return };
    assert_eq!(results["words"], json!([1000, 1255, 256, 900]));
    let results = run_source(&source, "--recursion-depth 8", "--set words=8,7,3,9").unwrap();
    assert_eq!(results["words"], json!([8, 1007, 1003, 9]));
}

#[test]
fn going_too_deep_fails_a_test_and_the_project_sets_the_depth() {
    let scratch = Scratch::new();
    scratch
        .write("t.zig", format!("{DEPTH}\ntest {{ var n: u32 = 300; if (depth((&n).*) != 300) return error.Wrong; }}"));
    let printed = text(&scratch.zspv(&["test", "t.zig", "--format", "short"]).stderr);
    if printed.contains("; install") {
        return skip(&printed);
    }
    assert!(printed.contains("--recursion-depth") && printed.contains("1 failed"), "{printed}");
    scratch.write("zspv.json", r#"{ "version": 1, "recursion_depth": 301 }"#);
    assert!(scratch.zspv(&["test", "t.zig"]).status.success());
}

#[test]
fn the_size_of_a_stack_is_explained() {
    let mut options = Options::new("main.zig");
    options.recursion_depth = 100.try_into().unwrap();
    let notes = explanations(&shader(DEPTH, "depth(n)"), options);
    assert!(notes.len() == 1 && notes[0].contains("'depth'") && notes[0].contains(" 800 bytes"), "{notes:?}");
}

#[test]
fn a_tail_call_is_a_loop_with_no_stack() {
    let source = shader("fn gcd(a: u32, b: u32) u32 { return if (b == 0) a else gcd(b, a % b); }", "gcd(n, 12)");
    Listing::of(&source, &Options::new("main.zig")).assert_counts(&[("OpLoopMerge", 1), ("OpTypeArray", 0)]);
    let Some(results) = run_source(&source, "--recursion-depth 1", "--set words=8,7,30,0") else { return };
    assert_eq!(results["words"], json!([1004, 1001, 1006, 1012]));
}

#[test]
fn a_recursive_function_takes_textures() {
    let functions = r#"
        const coarse = gpu.texture("coarse", .{ .binding = 1 });
        const fine = gpu.texture("fine", .{ .binding = 2 });
        fn blend(texture: gpu.Texture(.{}), level: u32) f32 {
            if (level == 0) return 0;
            return blend(texture, level - 1) * texture.fetch(.{ 0, 0 }, @intCast(level))[0];
        }"#;
    let source = shader(functions, "@as(u32, @intFromFloat(blend(coarse, n) + blend(fine, n)))");
    Listing::of(&source, &Options::new("main.zig")).assert_counts(&[("OpImageFetch", 2)]);
}
