//! `zspv reflect --zig`. Native Zig judges what it writes, by the tests in `tests/host/bindings`.

use std::fs;

use crate::support::{Scratch, assemble, files, glslang, path, succeed, text, tool, zspv};

#[test]
fn zig_finds_the_interface_of_any_compilers_module() {
    let (scratch, shader) = (Scratch::new(), path("tests/host/bindings/layouts.vert"));
    let names = fs::read_to_string(path("tests/host/bindings/names.spvasm")).unwrap().replace("\r\n", "\n");
    let modules = [
        ("layouts", glslang(&shader, &[])),
        ("stripped", glslang(&shader, &["-g0"])),
        ("names", assemble(&names, &["--target-env", "vulkan1.0"])),
    ];
    for (name, module) in modules {
        let Some(module) = module else { return };
        let module = scratch.write(&format!("{name}.spv"), module);
        scratch.write(&format!("{name}.zig"), succeed(zspv().args(["reflect", "--zig"]).arg(module)));
    }
    let mut imports = String::new();
    for example in files("examples", "zig") {
        let name = example.file_name().unwrap().to_str().unwrap();
        let target = if name.contains("opencl") { "spirv64-opencl" } else { "spirv32-vulkan" };
        let bindings = succeed(zspv().args(["reflect", "--zig", "-target", target]).arg(&example));
        scratch.write(&format!("examples/{name}"), bindings);
        imports += &format!("@import(\"examples/{name}\"),");
    }
    scratch.write("examples.zig", format!("pub const all = .{{ {imports} }};"));
    scratch.copy("tests/host/bindings", &["zig"]);
    let Some(mut zig) = tool("zig") else { return };
    succeed(zig.args(["test", "check.zig"]).current_dir(scratch.path("")));
    succeed(tool("zig").unwrap().args(["fmt", "--check", "layouts.zig", "examples"]).current_dir(scratch.path("")));

    // The assertions are what would catch a target that lays a struct out otherwise.
    let moved = text(&scratch.read("layouts.zig")).replace("power: f32,", "power: f32 align(16),");
    scratch.write("layouts.zig", moved);
    let output = tool("zig").unwrap().args(["test", "-fno-emit-bin"]).arg(scratch.path("check.zig")).output().unwrap();
    assert!(text(&output.stderr).contains("puts 'power' elsewhere than the module does"));
}
