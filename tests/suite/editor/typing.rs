//! Completion, hover and signatures while the code is broken.

use serde_json::{Value, json};

use super::client::Client;
use super::project;
use super::replay::Session;
use crate::support::path;

const START: &str = r#"const std = @import("std");
const gpu = @import("shader");
const shared = @import("shared.zig");
const Mode = enum { fast, exact };
const Failure = error{ TooFar, TooNear };
const Ray = struct {
    /// Where it starts.
    origin: gpu.Vec3,
    mode: Mode = .fast,
    /// The point at a distance.
    fn at(ray: Ray, distance: f32, mode: Mode) gpu.Vec3 {
        return if (mode == .fast) ray.origin else gpu.scale(ray.origin, distance);
    }
    fn make() Ray {
        return .{ .origin = @splat(0) };
    }
};
"#;

/// Asks at the `$` of some text that follows [`START`].
struct Typist {
    client: Client,
    file: std::path::PathBuf,
}

impl Typist {
    fn ask(&mut self, method: &str, marked: &str) -> Value {
        let (before, after) = marked.split_once('$').unwrap();
        self.client.change(&self.file, &format!("{START}{before}{after}"));
        self.client.ask(method, &self.file, &format!("{START}{before}"), json!({}))
    }
}

fn with_typist(work: impl FnOnce(&mut Typist)) {
    let (_scratch, file, _) = project();
    let mut typist = Typist { client: Client::start(json!({})), file };
    typist.client.open(&typist.file, START);
    work(&mut typist);
    typist.client.shut_down();
}

#[test]
fn unfinished_lines_are_completed_after_an_error() {
    // What is typed, a name that must be offered, and one that must not.
    let cases = [
        ("$", "ray", "later"),
        ("for (0..3) |index| _ = in$", "index", "origin"),
        ("{ const inner = 1; }\n    _ = $", "Mode", "inner"),
        ("ray.$", "origin", "make"),
        ("_ = gpu.dot(ray.o$", "at", "fast"),
        ("Ray.$", "make", "origin"),
        ("shared.tw$", "twice", "count"),
        ("std.spirv.$", "workgroupBarrier", "emit"),
        ("if (ray.mode == .$", "exact", "origin"),
        ("_ = ray.at(1, .$)", "exact", "origin"),
        ("switch (ray.mode) {\n        .fast => {},\n        .$", "exact", "origin"),
        ("switch (ray.mode) {\n        .fast => ray = .$", "make", "exact"),
        ("const light: shared.Light = .{ .$", "count", "twice"),
        ("_ = gpu.input(f32, \"a\", .{ .location = 0, .$ });", "component", "binding"),
        ("_ = gpu.swizzle(ray.origin, .$", "zyx", "w"),
        ("_ = @reduce(.$", "Add", "acquire"),
        ("ray = .{\n        .$\n        .mode = .fast,\n    };", "origin", "make"),
        ("return error.$", "TooFar", "Ray"),
        ("return Failure.$", "TooNear", "Ray"),
        ("outer: while (true) break :$", "outer", "ray"),
        ("const typed: Ray = nonsense;\n    typed.$", "origin", "make"),
        ("if (false) ray.$", "origin", "make"),
        ("_ = @$", "@splat", "ray"),
        ("_ = @import(\"$", "shared.zig", "shader.zig"),
    ];
    with_typist(|typist| {
        for (typed, offered, absent) in cases {
            let start = "fn trace(given: Ray) !void {\n    var ray = given;\n    const wrong: u8 = 256;\n    ";
            for end in ["", "\n    const later = ray.origin;\n}\n"] {
                let found = typist.ask("completion", &format!("{start}{typed}{end}"));
                let has = |label| found.as_array().unwrap().iter().any(|item| item["label"] == label);
                assert!(has(offered) && !has(absent), "{typed}{end}: {found}");
            }
        }
        for text in ["// ray.$", "const text = \"gpu.$", "const number = 1$", "fn $"] {
            assert_eq!(typist.ask("completion", text), json!([]), "{text}");
        }
    });
}

/// A question analyses as little as it can, and a long file is parsed in pieces.
#[test]
fn other_functions_count_where_they_give_a_name_its_meaning() {
    let filler = |prefix| (0..200).map(|index| format!("fn {prefix}{index}() void {{}}\n")).collect::<String>();
    let (before, after) = (filler("early"), filler("late"));
    let others = "fn fail() !void {\n    return error.Elsewhere;\n}\n\
        fn call() void {\n    generic(Ray.make());\n}\n";
    let cases = [
        ("fn f() void {\n    _ = @max($\n}\n", &["early0", "early199", "late0", "late199"][..]),
        ("const S = struct {\n    fn f(ray: Ray) void {\n        _ = ray.$\n    }\n};\n", &["origin"]),
        ("fn f() !void {\n    return error.$\n}\n", &["Elsewhere"]),
        ("fn generic(ray: anytype) void {\n    _ = ray.$\n}\n", &["origin"]),
    ];
    with_typist(|typist| {
        for (typed, offered) in cases {
            let found = typist.ask("completion", &format!("{before}{typed}{others}{after}"));
            let has = |&label: &&str| found.as_array().unwrap().iter().any(|item| item["label"] == label);
            assert!(offered.iter().all(has), "{typed}: {found}");
        }
    });
}

#[test]
fn a_completion_has_its_signature_and_its_comment() {
    with_typist(|typist| {
        let found = typist.ask("completion", "const a = gpu.$");
        let mix = found.as_array().unwrap().iter().find(|item| item["label"] == "mix").unwrap();
        assert!(mix["detail"].as_str().unwrap().starts_with("fn mix("), "{mix}");
        assert!(mix["documentation"]["value"].as_str().unwrap().contains("GLSL"), "{mix}");
    });
}

#[test]
fn hover_works_after_errors_and_in_generic_code_that_nothing_calls() {
    let cases = [
        ("fn f(ray: Ray) void {\n    nonsense(;\n    _ = ray.orig$in;\n}\n", "Where it starts."),
        ("fn f(ray: Ray) void {\n    if (true) {\n    const copy$ = ray;\n}\nfn g() void {}\n", "copy: shader.Ray"),
        ("fn f(x: anytype, ray: Ray) void {\n    const y = x.y;\n    _ = ray.at$(y, .fast);\n}\n", "fn at(ray: Ray,"),
        ("fn f(x: anytype) void {\n    const y = x.y;\n    _ = y$;\n}\n", "const y = x.y"),
        (
            "fn L(T: type) type {\n    return struct {\n        item: T,\n        fn get(l: @This()) T {\n            return l.item$;\n        }\n    };\n}\n",
            "item: T",
        ),
    ];
    with_typist(|typist| {
        for (text, expected) in cases {
            let hover = typist.ask("hover", text)["contents"]["value"].to_string();
            assert!(hover.contains(expected), "{text}: {hover}");
            assert!(typist.ask("definition", text)["range"].is_object(), "{text}");
        }
    });
}

#[test]
fn a_signature_shows_the_parameter_that_is_being_typed() {
    let cases = [
        ("ray.at($", "distance: f32"),
        ("Ray.at(ray, @max(1, 2), $", "mode: Mode"),
        ("ray.at(shared.twice(.{ 1, $", "x: u32"),
    ];
    with_typist(|typist| {
        for (typed, expected) in cases {
            let help = typist.ask("signatureHelp", &format!("fn f(ray: Ray) void {{\n    _ = {typed}\n}}\n"));
            let active = help["activeParameter"].as_u64().unwrap() as usize;
            assert_eq!(help["signatures"][0]["parameters"][active]["label"], expected, "{typed}");
        }
        assert_eq!(typist.ask("signatureHelp", "const a = Ray.make();$"), Value::Null);
    });
}

/// `cargo bench --bench editor` does this for every example, and asks after every character.
#[test]
fn examples_are_completed_while_they_are_typed() {
    for (example, asks_always) in [("examples/triangle.zig", true), ("examples/particles.zig", false)] {
        let mut session = Session::open(&path(example), asks_always);
        for score in [session.type_at_the_end(), session.type_in_the_middle()] {
            assert!(score.share() >= 0.95, "{example}: {:#?}", score.misses);
        }
        session.close();
    }
}

#[test]
fn deleting_a_line_leaves_most_names_their_meanings() {
    for (example, uses_hover) in [("triangle", true), ("particles", false), ("sunset", false)] {
        let mut session = Session::open(&path(&format!("examples/{example}.zig")), false);
        for (line, score) in session.delete_each_line(uses_hover) {
            assert!(score.share() >= 0.9, "{example} without {line}: {:#?}", score.misses);
        }
        session.close();
    }
}
