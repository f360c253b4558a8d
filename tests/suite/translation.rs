//! Modules must reach WebGPU, Metal and Direct3D through the usual translators.

use std::path::{Path, PathBuf};

use zspv::spirv::ExecutionModel;
use zspv::{FileSystem, Options};

use crate::examples;
use crate::support::{Scratch, build, files, for_each, succeed, text, tool};

/// The kernels and the examples, but for those with stages or types that WebGPU lacks.
fn sources() -> Vec<PathBuf> {
    let mut sources = [files("benches/kernels", "zig"), examples::shaders()].concat();
    let beyond = ["mesh_shader.zig", "meshlets.zig", "terrain.zig", "shadows.zig", "cooperative_multiply.zig"];
    sources.retain(|source| !beyond.iter().any(|name| source.ends_with(name)));
    sources
}

/// The module's path, and each entry point's name and stage.
fn compile(source: &Path, scratch: &Scratch) -> (PathBuf, Vec<(String, Option<ExecutionModel>)>) {
    let module = build(&Options::new(source), &FileSystem);
    let stages = module.reflect().entry_points.into_iter().map(|stage| (stage.name, stage.model)).collect();
    (scratch.write("module.spv", module.encode()), stages)
}

#[test]
fn naga_translates_to_wgsl_that_it_accepts() {
    for_each(sources(), |source| {
        let Some(mut naga) = tool("naga") else { return };
        let scratch = Scratch::new();
        let (module, stages) = compile(source, &scratch);
        succeed(naga.arg(module).arg(scratch.path("module.wgsl")));
        succeed(tool("naga").unwrap().arg(scratch.path("module.wgsl")));
        let wgsl = text(&scratch.read("module.wgsl"));
        let translated = ["@vertex", "@fragment", "@compute"].map(|stage| wgsl.matches(stage).count());
        assert_eq!(translated.iter().sum::<usize>(), stages.len(), "{wgsl}");
    });
}

#[test]
fn spirv_cross_translates_to_msl_and_hlsl() {
    for_each(sources(), |source| {
        let scratch = Scratch::new();
        let (module, stages) = compile(source, &scratch);
        for (name, model) in stages {
            let keyword = match model {
                Some(ExecutionModel::Vertex) => "\nvertex ",
                Some(ExecutionModel::Fragment) => "\nfragment ",
                _ => "\nkernel ",
            };
            for (language, expected) in [("--msl --msl-version 20200", keyword), ("--hlsl --shader-model 60", " main(")]
            {
                let Some(mut translator) = tool("spirv-cross") else { return };
                let code = text(&succeed(translator.arg(&module).args(["--entry", &name]).args(language.split(' '))));
                assert!(code.contains(expected), "{code}");
            }
        }
    });
}
