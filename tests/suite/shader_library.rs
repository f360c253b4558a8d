//! `@import("shader")`, against GLSL and native Zig.
//!
//! Each program in `tests/library` lists cases, with a twin in GLSL as a comment on each. The twins go into the GLSL
//! file of the same name. Both programs then run on the same inputs, and must use the same instructions.

use std::collections::BTreeSet;
use std::fs;

use zspv::FileSystem;
use zspv::device::{Api, Draw, Filter, Geometry, Image, Inputs, Resource, Shader, TexelFormat};
use zspv::spirv::Module;

use crate::support::{
    Random, Scratch, build, device, files, glslang, in_own_process, options, path, text, to_bytes, to_words, tool,
};

/// The cases that each invocation has room for, as in `record.zig`.
const CAPACITY: usize = 128;

const EXTENSIONS: &str = "KHR_shader_subgroup_vote KHR_shader_subgroup_ballot KHR_shader_subgroup_arithmetic \
    KHR_shader_subgroup_shuffle KHR_shader_subgroup_shuffle_relative KHR_shader_subgroup_clustered \
    KHR_shader_subgroup_quad EXT_debug_printf EXT_nonuniform_qualifier EXT_demote_to_helper_invocation \
    EXT_samplerless_texture_functions";

fn read(name: &str) -> String {
    fs::read_to_string(path(&format!("tests/library/{name}"))).unwrap()
}

/// The Zig and the GLSL of each case.
fn cases(name: &str) -> Vec<(String, String)> {
    let source = read(&format!("{name}.zig"));
    let cases = source.lines().filter_map(|line| line.trim().split_once(", // "));
    cases.map(|(zig, glsl)| (zig.into(), glsl.into())).collect()
}

fn ours(name: &str, api: Api) -> Module {
    build(&options(path(&format!("tests/library/{name}.zig")), api), &FileSystem)
}

fn twin(name: &str, stage: &str) -> Option<Module> {
    let extensions: String = EXTENSIONS.split(' ').map(|name| format!("#extension GL_{name} : enable\n")).collect();
    let records: String =
        (0..).zip(cases(name)).map(|(index, case)| format!("RECORD({index}u, {})\n", case.1)).collect();
    let file = format!("{name}.{stage}");
    let source = format!("#version 460\n{extensions}{}{}", read("record.glsl"), read(&file).replace("CASES", &records));
    glslang(&Scratch::new().write(&file, source), &[]).map(|bytes| Module::decode(&bytes).unwrap())
}

/// Inputs whose first resource takes the results.
fn inputs(invocations: usize) -> Inputs {
    let mut inputs = Inputs::default();
    inputs.bind(0, 0, Resource::Buffer(vec![0; invocations * CAPACITY * 16]));
    inputs
}

fn floats(bytes: &[u8]) -> Vec<f32> {
    to_words(bytes).into_iter().map(f32::from_bits).collect()
}

fn float_bytes(floats: impl Iterator<Item = f32>) -> Vec<u8> {
    floats.flat_map(f32::to_le_bytes).collect()
}

fn dispatch(module: &Module, entry_point: &str, mut inputs: Inputs) -> Option<Vec<f32>> {
    let mut device = device(Api::Vulkan)?;
    device.dispatch(Shader { module, entry_point }, [1; 3], &mut inputs).unwrap();
    Some(floats(inputs.bytes(0)))
}

/// Runs a fragment shader on 4 by 4 pixels, and returns the results, the picture and the inputs.
fn draw(fragment: &Module, mut inputs: Inputs) -> Option<(Vec<f32>, Image, Inputs)> {
    let vertex = ours("corners", Api::Vulkan);
    let shaders = [Shader { module: &vertex, entry_point: "main" }, Shader { module: fragment, entry_point: "main" }];
    let draw = Draw { shaders: &shaders, geometry: Geometry::Vertices(6, &[]), tests_depth: false };
    let mut target = Image::blank(4, 4, TexelFormat::Rgba8Unorm);
    device(Api::Vulkan)?.draw(&draw, &mut inputs, &mut target).unwrap();
    Some((floats(inputs.bytes(0)), target, inputs))
}

/// An image of random texels, whose floats are between 0 and 1.
fn noise(random: &mut Random, [width, height]: [u32; 2], format: TexelFormat) -> Resource {
    let words = width as usize * height as usize * format.size() / 4;
    let bytes = match format {
        TexelFormat::Depth32Float | TexelFormat::Rgba32Float => {
            float_bytes((0..words).map(|_| random.below(256) as f32 / 256.0))
        }
        _ => to_bytes(&(0..words).map(|_| random.word()).collect::<Vec<_>>()),
    };
    let filter = match format {
        TexelFormat::Depth32Float => Filter::Compare,
        TexelFormat::Rgba8Unorm => Filter::Linear,
        _ => Filter::Nearest,
    };
    Resource::Image(Image { width, height, format, bytes }, filter)
}

#[track_caller]
fn assert_close(name: &str, actual: &[f32], expected: &[f32], tolerance: f32) {
    assert!(actual.len() == expected.len() && expected.iter().any(|&lane| lane != 0.0));
    let cases = cases(name);
    let is_close = |(a, b): (&f32, &f32)| (a - b).abs() <= tolerance * b.abs().max(1.0);
    let results = actual.chunks(4).zip(expected.chunks(4)).enumerate();
    let wrong: Vec<String> = results
        .filter(|(_, (actual, expected))| !actual.iter().zip(*expected).all(is_close))
        .map(|(slot, (actual, expected))| {
            format!("{} in invocation {}: {actual:?}, not {expected:?}", cases[slot % CAPACITY].0, slot / CAPACITY)
        })
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// The instructions that stand for built-in functions, each with its literal operands.
fn built_in_instructions(module: &Module) -> BTreeSet<String> {
    const FAMILIES: &str = "OpExtInst OpImage OpSampledImage OpGroup OpDPd OpFwidth OpMatrix OpVectorTimesMatrix \
        OpTranspose OpOuterProduct OpDot OpFMod OpIsNan OpIsInf OpKill OpDemote OpControlBarrier \
        OpMemoryBarrier OpSpecConstant";
    let words =
        |line: &str| line.split_whitespace().filter(|word| !word.starts_with(['%', '='])).collect::<Vec<_>>().join(" ");
    // These only repeat the signedness of an image's type.
    let redundant = ["|ZeroExtend", "|SignExtend", " ZeroExtend", " SignExtend"];
    let text = redundant.iter().fold(module.disassemble(), |text, operand| text.replace(operand, ""));
    let is_built_in = |line: &String| FAMILIES.split(' ').any(|family| line.starts_with(family));
    // glslang imports its set whether it uses it or not.
    text.lines().map(words).filter(|line| is_built_in(line) && !line.starts_with("OpExtInstImport")).collect()
}

#[test]
fn each_function_is_the_instruction_that_glslang_uses() {
    for (name, stage) in [("maths", "comp"), ("compute", "comp"), ("fragment", "frag"), ("shapes", "frag")] {
        let Some(twin) = twin(name, stage) else { return };
        let (ours, theirs) = (built_in_instructions(&ours(name, Api::Vulkan)), built_in_instructions(&twin));
        let differences: Vec<_> = ours.symmetric_difference(&theirs).map(|line| (ours.contains(line), line)).collect();
        assert!(theirs.len() > 10 && differences.is_empty(), "{name}: {differences:#?}");
    }
}

/// What native Zig computes for `maths.zig`.
fn native_maths() -> Option<Vec<f32>> {
    let scratch = Scratch::new();
    let mut zig = tool("zig")?;
    zig.args(["run", "--dep", "shader", "-Mroot=tests/library/maths.zig", "-Mshader=std/shader.zig", "--cache-dir"]);
    let output = zig.arg(scratch.path("cache")).current_dir(path("")).output().unwrap();
    assert!(output.status.success(), "{}", text(&output.stderr));
    Some(text(&output.stderr).split_whitespace().map(|number| number.parse().unwrap()).collect())
}

/// Vulkan lets a device's inverse sine be wrong by about this much.
const MATHS_TOLERANCE: f32 = 5e-4;

#[test]
fn maths_agrees_among_glsl_vulkan_comptime_and_native_zig() {
    let module = ours("maths", Api::Vulkan);
    let Some(results) = dispatch(&module, "main", inputs(8)) else { return };
    if let Some(twin) = twin("maths", "comp") {
        assert_close("maths", &results, &dispatch(&twin, "main", inputs(8)).unwrap(), MATHS_TOLERANCE);
    }
    let Some(native) = native_maths() else { return };
    assert_close("maths", &results, &native, MATHS_TOLERANCE);
    assert_close("maths", &dispatch(&module, "folded", inputs(1)).unwrap(), &native[..4 * CAPACITY], 1e-5);
}

#[test]
fn maths_on_opencl_agrees_with_native_zig() {
    in_own_process("shader_library::maths_on_opencl_agrees_with_native_zig", || {
        let module = ours("maths", Api::OpenCl);
        let (Some(mut device), Some(native)) = (device(Api::OpenCl), native_maths()) else { return };
        let mut inputs = inputs(8);
        device.dispatch(Shader { module: &module, entry_point: "kernel" }, [1; 3], &mut inputs).unwrap();
        assert_close("maths", &floats(inputs.bytes(0)), &native, 1e-5);
    });
}

#[test]
fn subgroups_constants_and_buffers_agree_with_glsl() {
    let block = |first: u8| float_bytes((first..first + 16).map(f32::from));
    let mut inputs = inputs(16);
    inputs.bind(0, 1, Resource::Buffer(block(1)));
    inputs.bind(1, 0, Resource::Buffer(block(20)));
    inputs.push_constants = block(40);
    inputs.specialization = vec![(0, to_bytes(&[16])), (3, 2.5_f32.to_le_bytes().into())];
    let Some(twin) = twin("compute", "comp") else { return };
    let Some(results) = dispatch(&ours("compute", Api::Vulkan), "main", inputs.clone()) else { return };
    assert_eq!(results[15 * 4 * CAPACITY..][..3], [16.0, 1.0, 1.0], "the last invocation's workgroup size");
    assert_close("compute", &results, &dispatch(&twin, "main", inputs).unwrap(), 0.0);
}

#[test]
fn textures_derivatives_and_discarding_agree_with_glsl() {
    let (mut inputs, mut random) = (inputs(16), Random(1));
    for binding in [1, 2, 4, 4, 5, 5] {
        inputs.bind(0, binding, noise(&mut random, [5, 6], TexelFormat::Rgba8Unorm));
    }
    inputs.bind(0, 3, Resource::Sampler(Filter::Nearest));
    let canvas = inputs.bind(0, 6, noise(&mut random, [4, 4], TexelFormat::Rgba32Float));
    let Some(twin) = twin("fragment", "frag") else { return };
    let Some((results, picture, after)) = draw(&ours("fragment", Api::Vulkan), inputs.clone()) else { return };
    let (expected, _, twins_after) = draw(&twin, inputs.clone()).unwrap();
    assert_close("fragment", &results, &expected, 1e-6);
    assert!(after.bytes(canvas) == twins_after.bytes(canvas) && after.bytes(canvas) != inputs.bytes(canvas));
    let dropped: Vec<u32> = (0..16).filter(|pixel| picture.texel(pixel % 4, pixel / 4) != [255; 4]).collect();
    assert_eq!(dropped, [5, 10]);
}

#[test]
fn textures_of_every_shape_agree_with_glsl() {
    use TexelFormat::{Depth32Float, R32Sint, Rgba8Unorm, Rgba32Uint};
    let (mut inputs, mut random) = (inputs(16), Random(2));
    let images = [
        ([5, 6], Depth32Float),
        ([7, 1], R32Sint),
        ([8, 40], Rgba8Unorm),
        ([3, 36], Rgba8Unorm),
        ([3, 12], Rgba32Uint),
        ([5, 3], Rgba8Unorm),
        ([3, 18], R32Sint),
    ];
    for (binding, (size, format)) in (1..).zip(images) {
        inputs.bind(0, binding, noise(&mut random, size, format));
    }
    let Some(twin) = twin("shapes", "frag") else { return };
    let Some((results, ..)) = draw(&ours("shapes", Api::Vulkan), inputs.clone()) else { return };
    assert_close("shapes", &results, &draw(&twin, inputs.clone()).unwrap().0, 1e-6);

    // The twins share the device's reading of the inputs, so that needs facts of its own.
    let results_of = |start: &str| {
        let index = cases("shapes").iter().position(|case| case.0.starts_with(start)).unwrap();
        results.chunks(4).skip(index).step_by(CAPACITY).collect::<Vec<_>>()
    };
    assert_eq!(results_of("cubes.size")[0], [3.0, 3.0, 2.0, 0.0]);
    assert_eq!(results_of("multi.samples")[0][0], 4.0);
    assert_eq!(results_of("faces.load")[0][0], to_words(inputs.bytes(7))[5 * 9 + 2 * 3 + 1].cast_signed() as f32);
    assert!([0.0, 1.0].iter().all(|&lit| results_of("shadow.sampleWith").iter().any(|result| result[0] == lit)));
}

#[test]
fn every_name_has_a_case_and_a_place_in_the_manual() {
    let words = |text: &str| text.split(|c: char| !c.is_alphanumeric() && c != '_').map(String::from).collect();
    let sources =
        [files("tests/library", "zig"), files("tests/targets", "zig"), vec![path("tests/suite/checks.rs")]].concat();
    let programs: String = sources.iter().map(|file| fs::read_to_string(file).unwrap()).collect();
    let tested: BTreeSet<String> = words(&programs);
    let documented: BTreeSet<String> = words(&fs::read_to_string(path("docs/shader-library.md")).unwrap());
    let mut missing = Vec::new();
    let parts = "subgroup matrix texture image fetched tessellation primitives mesh ray ray_query cooperative";
    for file in parts.split(' ').map(|part| format!("shader/{part}")).chain(["shader".into()]) {
        let source = fs::read_to_string(path(&format!("std/{file}.zig"))).unwrap();
        let declarations = source.lines().filter_map(|line| line.trim().strip_prefix("pub "));
        let names = declarations.filter_map(|rest| rest.split(['(', ':', '=']).next()?.split_whitespace().last());
        let is_missing = |name: &&str| !tested.contains(*name) || !documented.contains(*name);
        missing.extend(names.filter(|name| name.starts_with(char::is_lowercase)).filter(is_missing).map(String::from));
    }
    assert_eq!(missing, [""; 0]);
}
