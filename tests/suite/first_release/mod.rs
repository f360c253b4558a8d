//! What was written against version 0.1.0 still works.
//!
//! These tests pass on that version, and its `zspv` wrote the files in `tests/first_release/expected`. So a failure here
//! is a break for its users: mend the compiler, and leave the tests and the files as they are.

mod api;

use serde_json::{Value, json};
use zspv::spirv::Module;

use crate::support::{Scratch, has_vulkan, path, text, tool, validate, zspv};

fn project() -> Scratch {
    let scratch = Scratch::new();
    scratch.copy("tests/first_release", &["zig", "json"]);
    scratch
}

#[track_caller]
fn run(scratch: &Scratch, line: &str, status: i32) -> std::process::Output {
    let output = scratch.zspv(&line.split_whitespace().collect::<Vec<_>>());
    assert_eq!(output.status.code(), Some(status), "{line}: {}", text(&output.stderr));
    output
}

fn parse(bytes: &[u8]) -> Value {
    serde_json::from_slice(bytes).unwrap()
}

/// A format may gain fields, and the wording of a message may change.
#[track_caller]
fn assert_keeps(old: &Value, new: &Value, place: &str) {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            for (key, value) in old {
                assert_keeps(value, new.get(key).unwrap_or(&json!("nothing")), &format!("{place}.{key}"));
            }
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter().zip(new).for_each(|(old, new)| assert_keeps(old, new, place));
        }
        (Value::String(_), Value::String(_)) if place.ends_with(".message") => {}
        _ => assert_eq!(old, new, "{place}"),
    }
}

/// The numbers of types mean nothing outside one document, so each gives way to its type.
fn with_types_in_place(value: &Value, types: &Value) -> Value {
    let field = |(key, value): (&String, &Value)| {
        let is_reference = (key == "type" || key == "element") && value.is_number();
        (key.clone(), with_types_in_place(if is_reference { &types[value.to_string()] } else { value }, types))
    };
    match value {
        Value::Object(fields) => fields.iter().filter(|(key, _)| *key != "types").map(field).collect(),
        Value::Array(items) => items.iter().map(|item| with_types_in_place(item, types)).collect(),
        _ => value.clone(),
    }
}

#[test]
fn its_commands_and_flags_are_accepted() {
    let scratch = project();
    let lines = [
        ("build scale.zig --depfile scale.d --explain --color off -j1", "scale.spv"),
        ("build-obj -target spirv32-vulkan -mcpu=generic+v1_3 -OReleaseSmall -femit-bin=a.spv scale.zig", "a.spv"),
        ("build-exe --target spirv64-vulkan -O debug -fstrip -fno-strip --layout scalar -o b.spv scale.zig", "b.spv"),
        ("build -fno-llvm -fno-lld -ofmt=spirv --dep config=c -Mroot=scale.zig -Mc=config.zig -o c.spv", "c.spv"),
        ("build draw.zig --emit spv --format short", "draw.spv"),
        ("build library.zig --lib", "library.spv"),
        ("link draw.spv scale.spv -o linked.spv", "linked.spv"),
        ("link library.spv --lib -o again.spv", "again.spv"),
    ];
    for (line, output) in lines {
        run(&scratch, line, 0);
        validate(&scratch.read(output), None);
    }
    assert!(text(&scratch.read("scale.d")).starts_with("scale.spv: scale.zig "));
    for line in ["build scale.zig --emit asm", "dis scale.spv"] {
        assert!(text(&run(&scratch, line, 0).stdout).contains("LocalSize 4 1 1"));
    }
    for line in ["build scale.zig --emit ir", "reflect scale.spv", "completions bash", "--version", "run --help"] {
        assert!(!run(&scratch, line, 0).stdout.is_empty());
    }
    run(&scratch, "check scale.zig", 0);
    run(&scratch, "build wrong.zig -fno-emit-bin", 1);
    run(&scratch, "build --no-such-flag", 2);
}

#[test]
fn its_diagnostics_and_reflection_keep_their_fields() {
    let scratch = project();
    let errors = parse(&run(&scratch, "check wrong.zig --format json", 1).stderr);
    assert_keeps(&parse(&scratch.read("expected/wrong.json")), &errors, "");
    for name in ["scale", "draw"] {
        let new = run(&scratch, &format!("reflect {name}.zig --json"), 0).stdout;
        let documents = [parse(&scratch.read(&format!("expected/{name}.json"))), parse(&new)];
        let [old, new] = documents.map(|document| with_types_in_place(&document, &document["types"]));
        assert_keeps(&old, &new, name);
    }
}

#[test]
fn its_runs_read_and_save_the_same_files() {
    if !has_vulkan() {
        return;
    }
    let scratch = project();
    let inputs = "--set points=@points.json --set settings.offset=10,20 --set settings.gain=3 --set first_id=7";
    run(&scratch, &format!("run scale.zig {inputs} --groups 1 --device 0 --timeout 60 --save points=saved.json"), 0);
    assert_eq!(parse(&scratch.read("saved.json")), parse(&scratch.read("expected/saved.json")));
    let inputs = "--set corner=[[-1,-1],[3,-1],[-1,3]] --set tint.rgba=1,0,0,1 --vertices 3";
    run(&scratch, &format!("run draw.zig {inputs} --entry vertex --entry fragment --size 2x2 -o red.png"), 0);
    assert!(scratch.read("red.png").starts_with(b"\x89PNG"));
    run(&scratch, "test library.zig --lib --test-filter doubles", 0);
}

#[test]
fn its_example_project_compiles_the_shader_again_when_an_import_changes() {
    let scratch = Scratch::new();
    scratch.copy("tests/first_release/zig_project", &["zig"]);
    let build = || {
        let mut zig = tool("zig")?;
        zig.args(["build", "install", "run"]).arg(format!("-Dzspv={}", zspv().get_program().display()));
        zig.arg(format!("-Dlibrary={}", path("std/shader.zig").display()));
        let output = zig.current_dir(scratch.path("")).output().unwrap();
        assert!(output.status.success(), "{}", text(&output.stderr));
        let bytes = scratch.read("zig-out/lighting.spv");
        validate(&bytes, Some("vulkan1.2"));
        Some((text(&output.stderr), Module::decode(&bytes).unwrap()))
    };
    let Some((printed, module)) = build() else { return };
    let reflection = module.reflect();
    let sizes = format!("The shader has {} bytes, and its uniform 64.\n", module.encode().len());
    assert_eq!(printed, sizes + "A floor's brightness is 1.125.\n");
    assert_eq!(reflection[reflection.resources[0].variable.ty].size.next_multiple_of(16), 64);
    assert!(module.disassemble().contains(" 0.125\n"));

    scratch.write("src/light.zig", text(&scratch.read("src/light.zig")).replace("0.125", "0.375"));
    let (printed, module) = build().unwrap();
    assert!(printed.ends_with("1.375.\n") && module.disassemble().contains(" 0.375\n"), "{printed}");
}
