//! `--profile webgpu`: wgpu loads what it gives, and computes what Vulkan does. `tests/errors` has what it refuses.

pub mod wgpu;

use std::path::Path;
use std::sync::Mutex;

use zspv::device::Api;
use zspv::spirv::Module;
use zspv::spirv::reflect::DescriptorType;
use zspv::{FileSystem, Optimize, Options, Profile, Target};

use self::wgpu::Wgpu;
use crate::programs::{dispatch, inputs, read_expected, wrap};
use crate::support::{Random, Scratch, build, files, for_each, path, succeed, to_bytes, to_words, tool};
use crate::workloads::{IDIOMS, KERNELS};

fn options(source: &Path) -> Options {
    let mut options = Options::new(source);
    options.profile = Profile::WebGpu;
    options
}

/// The output of a kernel at binding 1 for its input at binding 0: through wgpu, and from the full profile on Vulkan.
fn both_outputs(wgpu: &mut Wgpu, options: &Options, groups: u32, input: &[u8], words: usize) -> Option<[Vec<u8>; 2]> {
    let mut buffers = [input.to_vec(), vec![0; 4 * words]];
    wgpu.dispatch(&build(options, &FileSystem), groups, &mut buffers).unwrap();
    let [_, actual] = buffers;
    let full = build(&Options::new(&options.root.path), &FileSystem);
    let expected = dispatch(&full, "main", Api::Vulkan, groups, &to_words(input), words)?;
    Some([actual, to_bytes(&expected)])
}

#[test]
fn kernels_and_idioms_give_what_they_do_on_vulkan() {
    let Some(mut wgpu) = Wgpu::start() else { return };
    // Of the benchmark's workgroups, one in `share` is run.
    for (suite, share) in [(KERNELS, 1), (IDIOMS, 8)] {
        for name in suite.names {
            let (options, workload) = (options(&suite.stem(name).with_extension("zig")), (suite.workload)(name));
            let (groups, words) = (workload.groups / share, workload.output_words / share as usize);
            let Some([actual, expected]) = both_outputs(&mut wgpu, &options, groups, &workload.input, words) else {
                return;
            };
            assert_eq!(workload.check(&actual, &expected), Ok(()), "{name}");
        }
    }
}

#[test]
fn what_the_profile_rewrites_gives_what_it_does_on_vulkan() {
    const WORDS: usize = 1024;
    let Some(mut wgpu) = Wgpu::start() else { return };
    let mut random = Random(1);
    let input = to_bytes(&[(); WORDS].map(|()| random.word()));
    for source in files("tests/webgpu/kernels", "zig") {
        for optimize in [Optimize::Fast, Optimize::Debug] {
            let mut options = options(&source);
            options.optimize = optimize;
            let Some([actual, expected]) = both_outputs(&mut wgpu, &options, 1, &input, WORDS) else { return };
            assert!(expected.iter().any(|&byte| byte != 0));
            assert_eq!(to_words(&actual), to_words(&expected), "{} at {optimize:?}", source.display());
        }
    }
}

#[test]
fn programs_agree_with_native_zig() {
    let Some(wgpu) = Wgpu::start().map(Mutex::new) else { return };
    for_each(files("tests/programs", "zig"), |program| {
        let module = wrap(program, Api::Vulkan, |options| options.profile = Profile::WebGpu);
        let mut buffers = [to_bytes(&inputs()), vec![0; 4 * inputs().len()]];
        let outcome = wgpu.lock().unwrap().dispatch(&module, 1, &mut buffers);
        assert_eq!(outcome.map(|()| to_words(&buffers[1])), Ok(read_expected(program)), "{}", program.display());
    });
}

fn bindings(module: &Module) -> Vec<(String, u32, DescriptorType)> {
    let resources = module.reflect().resources.into_iter();
    resources.map(|resource| (resource.variable.name, resource.binding, resource.descriptor_type)).collect()
}

/// Each pixel is the texel that lies opposite, with its red and its green exchanged.
fn assert_draws_its_texture(module: &Module) {
    let Some(mut wgpu) = Wgpu::start() else { return };
    let texels = vec![10, 20, 30, 40, 50, 60, 70, 80, 90, 100, 110, 120, 130, 140, 150, 160];
    let expected = vec![140, 130, 150, 160, 100, 90, 110, 120, 60, 50, 70, 80, 20, 10, 30, 40];
    assert_eq!(wgpu.draw(module, &[Vec::new(), texels]), Ok(expected));
}

#[test]
fn textures_and_varyings_are_divided() {
    let module = build(&options(&path("tests/webgpu/textured.zig")), &FileSystem);
    let pair =
        [("albedo".into(), 1, DescriptorType::SampledImage), ("albedo_sampler".into(), 501, DescriptorType::Sampler)];
    assert_eq!(bindings(&module), pair);
    assert_draws_its_texture(&module);
}

#[test]
fn a_texture_that_assembly_declares_is_divided() {
    let module = build(&options(&path("tests/webgpu/assembly.zig")), &FileSystem);
    let pair = [(String::new(), 1, DescriptorType::SampledImage), (String::new(), 501, DescriptorType::Sampler)];
    assert_eq!(bindings(&module), pair);
    assert_draws_its_texture(&module);
}

#[test]
fn naga_loads_the_shaders_of_renderers() {
    let scenes = ["dual_source"].map(|name| path(&format!("tests/renderer/{name}.zig")));
    let examples = ["image_filter", "particles", "triangle"].map(|name| path(&format!("examples/{name}.zig")));
    for_each([files("tests/twins", "zig"), scenes.into(), examples.into()].concat(), |source| {
        let Some(mut naga) = tool("naga") else { return };
        // This target has device addresses, which the module must not declare.
        let mut options = options(source);
        options.target = Target::parse("spirv64-vulkan", Some("vulkan_v1_2")).unwrap();
        let scratch = Scratch::new();
        succeed(naga.arg(scratch.write("module.spv", build(&options, &FileSystem).encode())));
    });
}
