//! Linking separately compiled modules.

use zspv::device::Api;
use zspv::spirv::{LinkOptions, Module, Op, link};

use crate::programs::{evaluate, inputs, wrap};
use crate::support::{InMemory, Scratch, build, glslang, in_own_process, options, path, validate};

const CALLER: &str = "extern fn mix(a: u32, b: u32) u32;\npub fn eval(x: u32) u32 { return mix(x, 7) +% 1; }";
const CALLEE: &str =
    "export fn mix(a: u32, b: u32) u32 { return a *% 31 ^ b; }\nexport fn unused(a: f32) f32 { return a; }";

fn caller(api: Api) -> Module {
    wrap(&Scratch::new().write("caller.zig", CALLER), api, |options| options.library = true)
}

fn library(source: &str, api: Api) -> Module {
    let mut options = options("main.zig", api);
    options.library = true;
    build(&options, &InMemory(source.as_bytes()))
}

fn count(module: &Module, op: Op) -> usize {
    module.instructions().filter(|instruction| instruction.is(op)).count()
}

#[test]
fn two_zig_files_link_and_run_on_vulkan() {
    link_and_run(Api::Vulkan);
}

#[test]
fn two_zig_files_link_and_run_on_opencl() {
    in_own_process("linking::two_zig_files_link_and_run_on_opencl", || link_and_run(Api::OpenCl));
}

fn link_and_run(api: Api) {
    let linked = link(&[caller(api), library(CALLEE, api)], LinkOptions::default()).unwrap();
    validate(&linked.encode(), (api == Api::Vulkan).then_some("vulkan1.2"));
    assert_eq!(count(&linked, Op::TypeFloat), 0, "the unused export is pruned");
    if let Some(actual) = evaluate(&linked, api) {
        assert_eq!(actual, inputs().iter().map(|x| (x.wrapping_mul(31) ^ 7).wrapping_add(1)).collect::<Vec<_>>());
    }
}

#[test]
fn a_glslang_module_links_beside_ours() {
    let Some(theirs) = glslang(&path("benches/kernels/scan.comp"), &[]) else { return };
    let modules = [Module::decode(&theirs).unwrap(), caller(Api::Vulkan), library(CALLEE, Api::Vulkan)];
    let linked = link(&modules, LinkOptions::default()).unwrap();
    validate(&linked.encode(), Some("vulkan1.2"));
    let sizes: Vec<_> =
        linked.reflect().entry_points.into_iter().map(|stage| (stage.name, stage.workgroup_size.unwrap()[0])).collect();
    assert_eq!(sizes, [("main".into(), 256), ("run".into(), 64)]);
    assert!(evaluate(&linked, Api::Vulkan).is_none_or(|results| results[0] == 8));
}

#[test]
fn recursive_types_are_merged() {
    let compile = |name| glslang(&path("tests/shaders/nodes.comp"), &["-e", name, "--source-entrypoint", "main"]);
    let (Some(first), Some(second)) = (compile("first"), compile("second")) else { return };
    let modules = [first, second].map(|bytes| Module::decode(&bytes).unwrap());
    let (single, both) =
        (link(&modules[..1], LinkOptions::default()).unwrap(), link(&modules, LinkOptions::default()).unwrap());
    validate(&both.encode(), Some("vulkan1.2"));
    assert_eq!((count(&both, Op::TypeForwardPointer), count(&both, Op::EntryPoint)), (1, 2));
    for op in [Op::TypeStruct, Op::TypePointer, Op::TypeFunction] {
        assert_eq!(count(&both, op), count(&single, op), "{op:?}");
    }
}

#[test]
fn conflicts_are_named() {
    let (caller, callee) = (caller(Api::Vulkan), library(CALLEE, Api::Vulkan));
    let cases = [
        (vec![caller.clone()], "'mix' is used, but nothing defines it"),
        (vec![caller.clone(), callee.clone(), callee.clone()], "'mix' is defined twice"),
        (
            vec![caller.clone(), library("export fn mix(a: u32) u32 { return a; }", Api::Vulkan)],
            "'mix' is declared with two different types",
        ),
        (vec![caller.clone(), caller.clone(), callee], "two entry points of one stage are named 'run'"),
        (
            vec![caller, library(CALLEE, Api::OpenCl)],
            "the targets are incompatible: Logical GLSL450 and Physical64 OpenCL",
        ),
    ];
    for (modules, message) in cases {
        assert_eq!(link(&modules, LinkOptions::default()).unwrap_err().message, message);
    }
}
