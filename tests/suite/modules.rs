//! Decoding, encoding and disassembling modules from several compilers.

use std::fs;
use std::sync::LazyLock;

use zspv::spirv::{ByteOrder, LinkOptions, Module, Op, link};
use zspv::{FileSystem, Optimize, Options};

use crate::fuzzing::properties;
use crate::support::{
    Random, Scratch, assemble, build, glslang, is_installed, path, succeed, to_bytes, to_words, tool, validate,
};

/// Each with its origin.
static CORPUS: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(|| {
    let mut corpus = Vec::new();
    let kernel = path("benches/kernels/raymarch.zig");
    for optimize in [Optimize::Fast, Optimize::Debug] {
        let mut options = Options::new(&kernel);
        options.optimize = optimize;
        corpus.push((format!("zspv {optimize:?}"), build(&options, &FileSystem).encode()));
    }
    for name in ["textured.frag", "nodes.comp", "mesh.mesh"] {
        for flags in [&[][..], &["-g"], &["-gVS"]] {
            corpus.extend(
                glslang(&path("tests/shaders").join(name), flags)
                    .map(|bytes| (format!("glslang {name} {flags:?}"), bytes)),
            );
        }
    }
    let unusual = fs::read_to_string(path("tests/shaders/unusual.spvasm")).unwrap();
    corpus.extend(assemble(&unusual, &["--target-env", "spv1.2"]).map(|bytes| ("spirv-as".into(), bytes)));
    if let Some(mut zig) = tool("zig") {
        let scratch = Scratch::new();
        zig.args([
            "build-obj",
            "-target",
            "spirv32-vulkan",
            "-mcpu",
            "vulkan_v1_2",
            "-fno-llvm",
            "-Ofast",
            "-femit-bin=zig.spv",
        ]);
        succeed(zig.arg(&kernel).current_dir(scratch.path("")));
        corpus.push(("zig".into(), scratch.read("zig.spv")));
    }
    // naga takes minutes to install, so it joins in only where it is already there.
    if is_installed("naga") {
        corpus.push((
            "naga".into(),
            Scratch::new().produce(std::process::Command::new("naga").arg(kernel.with_extension("wgsl"))),
        ));
    }
    corpus
});

/// A module with an instruction, after its capability, whose opcode is not allocated.
fn with_unknown_opcode() -> Vec<u8> {
    let mut words = to_words(&CORPUS[0].1);
    words.splice(7..7, [3 << 16 | 0xfff0, 0xdead_beef, 1]);
    to_bytes(&words)
}

/// The module with its ids renumbered by first appearance, and nothing else changed.
fn canonical(module: &Module) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    let text = module.disassemble();
    let renumber = |word: &str| {
        if !word.starts_with('%') {
            return word.to_owned();
        }
        let position = names.iter().position(|name| name == word).unwrap_or(names.len());
        names.extend((position == names.len()).then(|| word.to_owned()));
        format!("%{position}")
    };
    text.lines().skip(3).flat_map(str::split_whitespace).map(renumber).collect()
}

#[test]
fn decoding_then_encoding_gives_the_same_bytes_in_both_orders() {
    for (origin, bytes) in CORPUS.iter().cloned().chain([("unknown opcode".into(), with_unknown_opcode())]) {
        let swapped: Vec<u8> = bytes.chunks(4).flat_map(|word| word.iter().rev().copied()).collect();
        let (little, big) = (Module::decode(&bytes).unwrap(), Module::decode(&swapped).unwrap());
        assert!(little.encode() == bytes && big.encode() == swapped, "{origin}");
        assert_eq!((little.byte_order, big.byte_order), (ByteOrder::Little, ByteOrder::Big));
        assert!(little.entry_points().eq(big.entry_points()), "{origin}");
    }
}

#[test]
fn functions_and_blocks_cover_their_instructions() {
    for (origin, bytes) in CORPUS.iter() {
        let module = Module::decode(bytes).unwrap();
        let count = |op| module.instructions().filter(|instruction| instruction.is(op)).count();
        assert_eq!(module.functions().count(), count(Op::Function), "{origin}");
        assert_eq!(module.functions().flat_map(|function| function.blocks()).count(), count(Op::Label), "{origin}");
        assert_eq!(
            module.functions().flat_map(|function| function.parameters()).count(),
            count(Op::FunctionParameter),
            "{origin}"
        );
    }
}

#[test]
fn disassembly_assembles_to_an_equivalent_module() {
    for (origin, bytes) in CORPUS.iter() {
        let module = Module::decode(bytes).unwrap();
        let Some(again) = assemble(&module.disassemble(), &["--target-env", &format!("spv{}", module.version)]) else {
            return;
        };
        validate(&again, None);
        assert_eq!(again.len(), bytes.len(), "{origin}");
        assert!(canonical(&Module::decode(&again).unwrap()) == canonical(&module), "{origin}");
    }
}

#[test]
fn disassembly_keeps_an_unknown_instruction() {
    let bytes = with_unknown_opcode();
    let Some(again) = assemble(&Module::decode(&bytes).unwrap().disassemble(), &["--preserve-numeric-ids"]) else {
        return;
    };
    assert!(again[20..] == bytes[20..]);
}

#[test]
fn linking_one_module_keeps_it_valid() {
    for (origin, bytes) in CORPUS.iter() {
        let linked = link(&[Module::decode(bytes).unwrap()], LinkOptions::default())
            .unwrap_or_else(|error| panic!("{origin}: {error}"));
        validate(&linked.encode(), None);
    }
}

#[test]
fn damage_is_reported_with_its_offset() {
    let bytes = &CORPUS[0].1;
    for length in 0..bytes.len() {
        match Module::decode(&bytes[..length]) {
            Ok(module) => assert_eq!(module.entry_points().count(), 0),
            Err(error) => assert!(error.offset <= length),
        }
    }
    let mut words = to_words(bytes);
    words[5] &= 0xffff;
    assert_eq!(
        Module::decode(&to_bytes(&words)).unwrap_err().to_string(),
        "at byte 20: an instruction has a length of zero"
    );
}

#[test]
fn an_enormous_bound_costs_nothing() {
    let mut words = to_words(&CORPUS[0].1);
    words[3] = u32::MAX;
    let linked = |bytes: &[u8]| link(&[Module::decode(bytes).unwrap()], LinkOptions::default()).unwrap();
    assert!(linked(&to_bytes(&words)) == linked(&CORPUS[0].1));
}

/// `ZSPV_CORRUPTIONS=100000` runs the full batch.
#[test]
fn corrupt_modules_cause_no_panic() {
    let count = std::env::var("ZSPV_CORRUPTIONS").map_or(1500, |count| count.parse().unwrap());
    let (mut random, mut decoded) = (Random(6), 0);
    for round in 0..count {
        let original = &CORPUS[round % CORPUS.len()].1;
        let mut words = to_words(original);
        for _ in 0..1 + random.below(3) {
            let (position, other) = (random.below(words.len()), words[random.below(words.len())]);
            words[position] = match random.below(5) {
                0 => random.word(),
                1 => words[position] ^ 1 << random.below(32),
                2 => words[position] & 0xffff_0000 | random.below(400) as u32,
                3 => random.below(64) as u32,
                _ => other,
            };
        }
        properties::decode(&to_bytes(&words));
        decoded += usize::from(Module::decode(&to_bytes(&words)).is_ok());
    }
    assert!(decoded * 10 >= count, "too few modules decode to test what reads them: {decoded}");
}
