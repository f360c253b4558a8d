//! Programs whose results on a device are known: from Zig on the CPU, or from a twin in GLSL.
//!
//! Each file in `tests/programs` has `pub fn eval(x: u32) u32`, and its `.expected` file has what native Zig gives
//! for [`inputs`]. `ZSPV_BLESS=1` writes those files.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use zspv::device::{Api, Inputs, Resource, Shader};
use zspv::spirv::Module;
use zspv::{FileSystem, Optimize, Options};

use crate::support::{
    InMemory, Scratch, build, device, files, for_each, glslang, in_own_process, options, skip, succeed, to_bytes,
    to_words, tool,
};
use crate::workloads::{IDIOMS, KERNELS, Suite};

const VULKAN_ROOT: &str = r#"
const Words = extern struct { data: @SpirvType(.{ .runtime_array = u32 }) };
const input = @extern(*addrspace(.storage_buffer) const Words, .{ .name = "input", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });
const output = @extern(*addrspace(.storage_buffer) Words, .{ .name = "output", .decoration = .{ .descriptor = .{ .set = 0, .binding = 1 } } });

export fn run() callconv(.{ .spirv_kernel = .{ .x = 64, .y = 1, .z = 1 } }) void {
    const i = @import("std").spirv.global_invocation_id[0];
    output.data[i] = @import("program").eval(input.data[i]);
}
"#;

const OPENCL_ROOT: &str = r#"
export fn run(input: [*]addrspace(.global) const u32, output: [*]addrspace(.global) u32) callconv(.kernel) void {
    const i = @import("std").spirv.global_invocation_id[0];
    output[i] = @import("program").eval(input[i]);
}
"#;

/// Edge cases, then scattered values: 64 in all.
pub fn inputs() -> Vec<u32> {
    let edges = [
        0,
        1,
        2,
        3,
        4,
        5,
        7,
        8,
        15,
        16,
        31,
        32,
        33,
        63,
        64,
        100,
        0x7f,
        0x80,
        0xff,
        0x100,
        0x7fff,
        0x8000,
        0xffff,
        0x1_0000,
        0xff_ffff,
        0x100_0000,
        0x7fff_ffff,
        0x8000_0000,
        0x8000_0001,
        0xffff_fffe,
        0xffff_ffff,
        0x5555_5555,
        0xaaaa_aaaa,
        0x8080_8080,
        0xffff_0000,
        0x1234_5678,
    ];
    let powers = std::iter::successors(Some(0x9e37_79b1_u64), |power| Some(power * 0x9e37_79b1 % 0xffff_fffb));
    edges.into_iter().chain(powers.map(|power| power as u32)).take(64).collect()
}

/// A module whose entry point `run` applies the program's `eval` to each word of a buffer.
pub fn wrap(program: &Path, api: Api, configure: impl FnOnce(&mut Options)) -> Module {
    let mut options = options("main.zig", api);
    options.add_import("program", program);
    configure(&mut options);
    build(&options, &InMemory(if api == Api::Vulkan { VULKAN_ROOT } else { OPENCL_ROOT }.as_bytes()))
}

/// Runs a module from [`wrap`] on [`inputs`].
pub fn evaluate(module: &Module, api: Api) -> Option<Vec<u32>> {
    let groups = if api == Api::Vulkan { 1 } else { 64 };
    dispatch(module, "run", api, groups, &inputs(), 64)
}

/// With the input at binding 0, and the output at binding 1.
pub fn dispatch(
    module: &Module,
    entry_point: &str,
    api: Api,
    groups: u32,
    input: &[u32],
    output_words: usize,
) -> Option<Vec<u32>> {
    let mut inputs = Inputs::default();
    inputs.bind(0, 0, Resource::Buffer(to_bytes(input)));
    let output = inputs.bind(0, 1, Resource::Buffer(vec![0; 4 * output_words]));
    device(api)?.dispatch(Shader { module, entry_point }, [groups, 1, 1], &mut inputs).unwrap();
    Some(to_words(inputs.bytes(output)))
}

pub fn read_expected(program: &Path) -> Vec<u32> {
    let words = fs::read_to_string(program.with_extension("expected")).expect("a file that ZSPV_BLESS=1 writes");
    words.split_whitespace().map(|word| u32::from_str_radix(word, 16).unwrap()).collect()
}

fn write_expected(program: &Path, results: &[u32]) {
    let words: Vec<String> = results.iter().map(|word| format!("{word:08x}")).collect();
    fs::write(program.with_extension("expected"), words.join(" ") + "\n").unwrap();
}

/// Has Zig build `native_programs.zig` around the programs, and returns the executable. `None` after a skip.
fn build_natively(programs: &[PathBuf], scratch: &Scratch) -> Option<PathBuf> {
    let mut imports = String::new();
    for program in programs {
        let name = format!("programs/{}", program.file_name().unwrap().display());
        scratch.write(&name, fs::read(program).unwrap());
        imports += &format!("@import(\"{name}\"),\n");
    }
    let inputs = inputs().iter().map(u32::to_string).collect::<Vec<_>>().join(", ");
    scratch.write(
        "batch.zig",
        format!("pub const programs = .{{\n{imports}}};\npub const inputs = [_]u32{{ {inputs} }};\n"),
    );
    scratch.write("native.zig", include_str!("native_programs.zig"));
    let mut zig = tool("zig")?;
    zig.args(["build-exe", "native.zig", "-ODebug", "-fstrip", "-fsingle-threaded", "--cache-dir", "cache"]);
    succeed(zig.current_dir(scratch.path("")));
    Some(scratch.path("native"))
}

#[test]
fn the_expected_results_are_those_of_native_zig() {
    if !cfg!(target_os = "linux") {
        return skip("the native side of the programs needs Linux");
    }
    let (programs, scratch) = (files("tests/programs", "zig"), Scratch::new());
    let Some(executable) = build_natively(&programs, &scratch) else { return };
    for_each(programs.clone(), |program| {
        let position = programs.iter().position(|other| other == program).unwrap();
        let results = to_words(&succeed(Command::new(&executable).arg(position.to_string())));
        assert_eq!(results.len(), inputs().len());
        if env::var_os("ZSPV_BLESS").is_some() {
            write_expected(program, &results);
        }
        assert_eq!(read_expected(program), results, "{}", program.display());
    });
}

fn assert_programs_give_expected_results(api: Api, optimize: Optimize) {
    for_each(files("tests/programs", "zig"), |program| {
        let expected = read_expected(program);
        if let Some(actual) = evaluate(&wrap(program, api, |options| options.optimize = optimize), api) {
            assert_eq!(actual, expected, "{}", program.display());
        }
    });
}

#[test]
fn programs_agree_with_native_zig_on_vulkan() {
    assert_programs_give_expected_results(Api::Vulkan, Optimize::Fast);
}

#[test]
fn programs_agree_with_native_zig_on_vulkan_without_optimisation() {
    assert_programs_give_expected_results(Api::Vulkan, Optimize::Debug);
}

#[test]
fn programs_agree_with_native_zig_on_opencl() {
    in_own_process("programs::programs_agree_with_native_zig_on_opencl", || {
        assert_programs_give_expected_results(Api::OpenCl, Optimize::Fast)
    });
}

#[test]
fn programs_agree_with_native_zig_on_opencl_without_optimisation() {
    in_own_process("programs::programs_agree_with_native_zig_on_opencl_without_optimisation", || {
        assert_programs_give_expected_results(Api::OpenCl, Optimize::Debug)
    });
}

#[test]
fn kernels_agree_with_their_glsl_twins() {
    agree_with_their_glsl_twins(&KERNELS, 1);
}

#[test]
fn idioms_agree_with_their_glsl_twins() {
    agree_with_their_glsl_twins(&IDIOMS, 8);
}

/// Of the benchmark's workgroups, one in `share` is run.
fn agree_with_their_glsl_twins(suite: &Suite, share: u32) {
    for (name, stem) in suite.names.into_iter().zip(suite.stems()) {
        let ours = build(&Options::new(stem.with_extension("zig")), &FileSystem);
        let Some(twin) = glslang(&stem.with_extension("comp"), &[]) else { continue };
        let workload = (suite.workload)(name);
        let (groups, output_words) = (workload.groups / share, workload.output_words / share as usize);
        let input = to_words(&workload.input);
        let run = |module: &Module| {
            let output = dispatch(module, "main", Api::Vulkan, groups, &input, output_words)?;
            Some(to_bytes(&output))
        };
        let (Some(actual), Some(expected)) = (run(&ours), run(&Module::decode(&twin).unwrap())) else { continue };
        assert_eq!(workload.check(&actual, &expected), Ok(()), "{name}");
    }
}
