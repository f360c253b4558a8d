//! What the passes promise besides results: reconvergence, host layouts, cheap pointers and bounded work.

use std::fmt::Write;
use std::num::NonZeroUsize;

use zspv::FileSystem;
use zspv::device::{Api, Filter, Image, Inputs, Resource, Shader, TexelFormat};

use crate::programs::wrap;
use crate::support::{
    InMemory, Scratch, build, device, files, in_own_process, options, path, succeed, to_bytes, to_words, tool,
};

/// Runs one workgroup of a shader's `main`. `None` after a skip.
fn run(name: &str, api: Api, inputs: &mut Inputs) -> Option<()> {
    let module = build(&options(path(&format!("tests/shaders/{name}.zig")), api), &FileSystem);
    device(api)?.dispatch(Shader { module: &module, entry_point: "main" }, [1; 3], inputs).unwrap();
    Some(())
}

#[test]
fn invocations_meet_at_a_barrier_after_leaving_nested_loops() {
    let mut inputs = Inputs::default();
    let out = inputs.bind(0, 0, Resource::Buffer(vec![0; 4 * 64]));
    let Some(()) = run("divergent_exit", Api::Vulkan, &mut inputs) else { return };
    let factors = |lane: u32| (2..9).flat_map(|a| (2..9).map(move |b| (a, b))).find(|(a, b)| a * b == lane);
    let expected: Vec<u32> = (0..64).rev().map(|lane| factors(lane).map_or(0, |(a, b)| 10 * a + b)).collect();
    assert_eq!(to_words(inputs.bytes(out)), expected);
}

#[test]
fn a_buffer_has_the_offsets_that_the_host_expects() {
    let mut bytes = vec![0xee; 64];
    (bytes[0], bytes[1]) = (1, 0xfb);
    let mut inputs = Inputs::default();
    let record = inputs.bind(0, 0, Resource::Buffer(bytes.clone()));
    let Some(()) = run("host_layout", Api::Vulkan, &mut inputs) else { return };
    let fields: [(&str, usize, &[u8]); 7] = [
        ("on", 0, &[0]),
        ("scaled", 2, &(-1500i16).to_le_bytes()),
        ("bytes", 4, &[1, 2, 3]),
        ("long", 8, &(-5i64 << 33).to_le_bytes()),
        ("colour", 16, &to_bytes(&[1f32, 2.0, 3.0, 4.0].map(f32::to_bits))),
        ("wide", 32, &(0xfb_u128 << 100 | 7).to_le_bytes()),
        // One byte of it is written, through a cast.
        ("word", 48, &[0xee, 0x42]),
    ];
    fields.iter().for_each(|&(_, offset, field)| bytes[offset..][..field.len()].copy_from_slice(field));
    assert_eq!(inputs.bytes(record), bytes);
    confirm_offsets(&fields.map(|(name, offset, _)| (name, offset)));
}

/// Has native Zig confirm where the fields of that shader's `Record` are.
fn confirm_offsets(offsets: &[(&str, usize)]) {
    let Some(mut zig) = tool("zig") else { return };
    let shader = std::fs::read_to_string(path("tests/shaders/host_layout.zig")).unwrap();
    // On a CPU, Zig keeps vectors out of extern structs, so a host declares an array that is aligned like one.
    let mut source = shader.split_inclusive("};").next().unwrap().replace("@Vector(4, f32)", "[4]f32 align(16)");
    for (name, offset) in offsets {
        writeln!(source, "comptime {{ if (@offsetOf(Record, \"{name}\") != {offset}) unreachable; }}").unwrap();
    }
    let scratch = Scratch::new();
    zig.args(["build-obj", "-fno-emit-bin", "--cache-dir", "cache"]).arg(scratch.write("host.zig", source));
    succeed(zig.current_dir(scratch.path("")));
}

#[test]
fn a_kernel_reads_an_image_and_a_struct_passed_by_value() {
    in_own_process("lowering::a_kernel_reads_an_image_and_a_struct_passed_by_value", read_image_in_kernel);
}

fn read_image_in_kernel() {
    let mut inputs = Inputs::default();
    let out = inputs.push(Resource::Buffer(vec![0; 16]));
    let texels = to_bytes(&[1, 2, 3, 4, 5, 6, 7, 8]);
    inputs.push(Resource::Image(
        Image { width: 2, height: 1, format: TexelFormat::Rgba32Uint, bytes: texels },
        Filter::Nearest,
    ));
    inputs.push(Resource::Value(to_bytes(&[0xeeee_ee01, 10])));
    let Some(()) = run("kernel_image", Api::OpenCl, &mut inputs) else { return };
    assert_eq!(to_words(inputs.bytes(out)), [50, 60, 70, 80]);
}

#[test]
fn only_pointers_that_cannot_be_followed_fall_back() {
    let fallbacks = |source| {
        let mut options = options(source, Api::Vulkan);
        options.explain = true;
        let compilation = zspv::compile(&options, &FileSystem);
        assert!(compilation.module.is_some());
        compilation.diagnostics.iter().map(|diagnostic| diagnostic.render(false)).collect::<Vec<_>>()
    };
    for source in files("benches/kernels", "zig").into_iter().chain([path("tests/shaders/cheap_pointers.zig")]) {
        assert_eq!(fallbacks(source), [""; 0]);
    }
    let notes = fallbacks(path("tests/shaders/chosen_local.zig"));
    assert!(notes.len() == 2 && notes.iter().all(|note| note.contains("chosen_local.zig:")), "{notes:?}");
    assert!(notes.iter().any(|note| note.contains("'odd'") && note.contains("&even else &odd")), "{notes:?}");
}

#[test]
fn a_chain_of_doubled_calls_is_not_inlined_exponentially() {
    let mut source = String::from("fn step0(p: *u32) void { p.* = p.* *% 3 +% 1; }\n");
    (1..=40).for_each(|n| writeln!(source, "fn step{n}(p: *u32) void {{ step{0}(p); step{0}(p); }}", n - 1).unwrap());
    source += "pub fn eval(x: u32) u32 { var y = x; step40(&y); return y; }";
    let module = wrap(&Scratch::new().write("chain.zig", source), Api::Vulkan, |_| {});
    assert!(module.instructions().count() < 10_000);
}

#[test]
fn deferred_code_is_not_copied_for_every_exit() {
    let size = |count: usize| {
        let steps = (0..count).map(|index| format!("x = try step(x); errdefer sum +%= x ^ {index};\n"));
        let source = format!(
            "fn step(x: u32) !u32 {{ return if (x == 77) error.Stop else x *% 3 +% 1; }}
            var sum: u32 = 0;
            fn all(start: u32) !u32 {{ var x = start; {} return x; }}
            pub fn eval(x: u32) u32 {{ return all(x) catch sum; }}",
            steps.collect::<String>()
        );
        wrap(&Scratch::new().write("chain.zig", source), Api::Vulkan, |_| {}).instructions().count()
    };
    assert!(size(80) < 5 * size(20));
}

#[test]
fn the_number_of_threads_does_not_change_the_bytes() {
    let mut source = String::from("var state: u32 = 1;\nexport fn main() callconv(.kernel) void {\n");
    (0..1500).for_each(|n| writeln!(source, "step{n}();").unwrap());
    source += "}\n";
    for n in 0..1500 {
        writeln!(
            source,
            "fn step{n}() void {{ while (state % 7 != {}) state = state *% {n} +% (state >> 3); }}",
            n % 7
        )
        .unwrap();
    }
    let [serial, parallel] = [1, 3].map(|jobs| {
        let mut options = options("main.zig", Api::Vulkan);
        options.jobs = NonZeroUsize::new(jobs);
        build(&options, &InMemory(source.as_bytes())).encode()
    });
    assert!(serial == parallel);
}
