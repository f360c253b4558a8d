//! What modules contain for each target, version and mode.
//!
//! A program in `tests/targets` is built once for each of its `// flags:` lines. Every module must be valid, and
//! its disassembly must contain the text of each `// has:` line and of no `// lacks:` line.

use std::fs;

use zspv::spirv::Module;

use crate::support::{Scratch, files, for_each, succeed, validate, zspv};

/// The oldest environment that takes a module, as its rules are the strictest.
fn environment(flags: &str, module: &Module) -> Option<&'static str> {
    const VULKAN: [&str; 7] =
        ["vulkan1.0", "vulkan1.1", "vulkan1.1", "vulkan1.1", "vulkan1.1spv1.4", "vulkan1.2", "vulkan1.3"];
    match flags {
        _ if flags.contains("-opencl") => Some("opencl2.2"),
        _ if flags.contains("--lib") || flags.contains("--layout") => None,
        _ if flags.contains("-opengl") => Some("opengl4.5"),
        _ => Some(VULKAN[usize::from(module.version.minor())]),
    }
}

#[test]
fn each_triple_has_its_models_and_its_version() {
    for (flags, models, minor) in [
        ("-target spirv32-vulkan", "Logical GLSL450", 5),
        ("-target spirv64-vulkan", "PhysicalStorageBuffer64 GLSL450", 5),
        ("-target spirv32-opengl", "Logical GLSL450", 0),
        ("-target spirv32-opencl", "Physical32 OpenCL", 2),
        ("-target spirv64-opencl", "Physical64 OpenCL", 2),
        ("-mcpu baseline", "Logical GLSL450", 0),
        ("-mcpu opencl_v2", "Logical GLSL450", 2),
    ] {
        let scratch = Scratch::new();
        let source = scratch.write("main.zig", "export fn main() callconv(.kernel) void {}");
        let bytes = scratch.produce(zspv().arg("build").arg(source).args(flags.split(' ')).arg("-o"));
        let module = Module::decode(&bytes).unwrap();
        validate(&bytes, environment(flags, &module));
        assert_eq!(module.version.minor(), minor, "{flags}");
        assert!(module.disassemble().contains(&format!("OpMemoryModel {models}")), "{flags}");
    }
}

#[test]
fn modules_declare_what_their_targets_need() {
    for_each(files("tests/targets", "zig"), |source| {
        let program = fs::read_to_string(source).unwrap();
        let directives = |name| program.lines().filter_map(move |line| Some(line.strip_prefix(name)?.trim()));
        assert!(directives("// flags:").next().is_some());
        for flags in directives("// flags:") {
            let scratch = Scratch::new();
            succeed(
                zspv().arg("build").arg(source).args(flags.split_whitespace()).arg("-o").arg(scratch.path("out.spv")),
            );
            let module = Module::decode(&scratch.read("out.spv")).unwrap();
            validate(&module.encode(), environment(flags, &module));
            // At `-O debug` the module holds the source, with these directives.
            let text: String =
                module.disassemble().split_inclusive('\n').filter(|line| !line.starts_with("// ")).collect();
            directives("// has:")
                .for_each(|wanted| assert!(text.contains(wanted), "'{flags}' lacks {wanted}:\n{text}"));
            directives("// lacks:")
                .for_each(|unwanted| assert!(!text.contains(unwanted), "'{flags}' has {unwanted}:\n{text}"));
        }
    });
}
