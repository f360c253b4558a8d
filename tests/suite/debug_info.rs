//! `-g`: what a debugger is told, and that telling it changes no result.

use serde_json::json;
use zspv::{FileSystem, Optimize, Options};

use crate::support::{InMemory, Scratch, build, files, for_each, run_source, text};

const SOURCE: &str = r#"const gpu = @import("shader");
const data = gpu.buffer(u32, "data", .{ .binding = 0 });
const Pair = struct { low: u32, high: f32 };
inline fn twice(number: u32) u32 {
    const doubled = number * 2;
    return doubled;
}
fn once(seed: u32) u32 {
    const pair: Pair = .{ .low = twice(seed), .high = 1 };
    return pair.low;
}
export fn main() callconv(.kernel) void {
    var total: u32 = 0;
    for (0..3) |step| {
        total += once(data[step]);
    }
    data[0] = total;
}"#;

/// The instructions of the debugger's set, each as its name and its operands. A string or a number stands for its id.
struct Described(Vec<(String, Vec<String>)>);

impl Described {
    fn new(listing: &str) -> Self {
        let lines: Vec<Vec<&str>> = listing.lines().map(|line| line.split_whitespace().collect()).collect();
        let literal = |id: &str| match lines.iter().find(|words| words.first() == Some(&id)).map(|words| &words[2..]) {
            Some(&["OpString", value] | &["OpConstant", _, value]) => value.trim_matches('"').to_owned(),
            _ => id.to_owned(),
        };
        let extended = lines.iter().filter(|words| words.get(2) == Some(&"OpExtInst"));
        Self(extended.map(|words| (words[0].into(), words[5..].iter().map(|word| literal(word)).collect())).collect())
    }

    fn get(&self, id: &str) -> &[String] {
        &self.0.iter().find(|(own, _)| own == id).unwrap().1
    }

    /// The lines of the blocks from a scope outwards, and the name of their function.
    fn scope(&self, id: &str) -> String {
        match self.get(id) {
            [op, _, line, _, parent] if op == "DebugLexicalBlock" => format!("{line} {}", self.scope(parent)),
            function => function[1].clone(),
        }
    }

    /// The scope of a `DebugScope` or a `DebugInlinedAt`, then each call that it is inlined at.
    fn stack(&self, operands: &[String]) -> String {
        let Some(call) = operands.get(1).map(|call| self.get(call)) else { return self.scope(&operands[0]) };
        format!("{}, at line {} in {}", self.scope(&operands[0]), call[1], self.stack(&call[2..]))
    }

    /// Each variable that is declared, with its line, its type and the scope at that point.
    fn locals(&self) -> Vec<String> {
        let (mut scope, mut locals) = (String::new(), Vec::new());
        for (_, operands) in &self.0 {
            match &*operands[0] {
                "DebugScope" => scope = self.stack(&operands[1..]),
                "DebugDeclare" => {
                    let variable = self.get(&operands[1]);
                    locals.push(format!(
                        "{}: {} on line {} in {scope}",
                        variable[1],
                        self.get(&variable[2])[1],
                        variable[4]
                    ));
                }
                _ => {}
            }
        }
        locals
    }
}

#[test]
fn locals_have_their_types_scopes_and_inlined_calls() {
    let mut options = Options::new("main.zig");
    options.debug_info = true;
    let listing = build(&options, &InMemory(SOURCE.as_bytes())).disassemble();
    let in_once = "once, at line 15 in 14 12 main";
    let expected = [
        "total: u32 on line 13 in 12 main".to_owned(),
        "step: u32 on line 14 in 12 main".into(),
        format!("seed: u32 on line 8 in {in_once}"),
        format!("number: u32 on line 4 in twice, at line 9 in 8 {in_once}"),
        format!("doubled: u32 on line 5 in 4 twice, at line 9 in 8 {in_once}"),
        format!("pair: main.Pair on line 9 in 8 {in_once}"),
    ];
    assert_eq!(Described::new(&listing).locals(), expected);
    for op in ["DebugCompilationUnit", "DebugEntryPoint", "DebugFunctionDefinition", "DebugGlobalVariable", "DebugLine"]
    {
        assert!(listing.contains(op), "{op}");
    }
    let Some(results) = run_source(SOURCE, "-g", "--set data=1,2,3") else { return };
    assert_eq!(results["data"], json!([12, 2, 3]));
}

#[test]
fn every_kind_of_program_stays_valid() {
    let mut sources =
        [crate::examples::shaders(), files("tests/accepted", "zig"), files("benches/kernels", "zig")].concat();
    sources.retain(|source| !std::fs::read_to_string(source).unwrap().contains("// flags:"));
    for_each(sources, |source| {
        for optimize in [Optimize::Fast, Optimize::Debug] {
            let mut options = Options::new(source);
            (options.debug_info, options.optimize) = (true, optimize);
            build(&options, &FileSystem);
        }
    });
}

#[test]
fn what_cannot_be_honoured_is_refused() {
    let scratch = Scratch::new();
    scratch.write("main.zig", "export fn main() callconv(.kernel) void {}");
    for (flag, expected) in [("-fstrip", "that '-fstrip' leaves out"), ("-target=spirv64-opencl", "only Vulkan")] {
        assert!(text(&scratch.zspv(&["build", "main.zig", "-g", flag]).stderr).contains(expected));
    }
}
