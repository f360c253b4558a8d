//! Seeded runs of the fuzzers. `docs/testing.md` has the settings, and the targets that coverage guides.

mod mutate;
pub mod properties;
mod vocabulary;

use std::collections::{BTreeSet, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::random::Random;
use crate::support::{files, keep, path, seeds, tool};
use properties::Setting;

const QUICK_SEEDS: Range<u64> = 0..20;
const EDITS_PER_SEED: usize = 25;

/// Makes a shader or a kernel of a program in `tests/programs`.
const ENTRY_POINT: &str = r#"
const entry_word = @extern(*addrspace(.global) extern struct { value: u32 }, .{ .name = "word", .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } } });
fn entryShader() callconv(.kernel) void {
    entry_word.value = eval(entry_word.value);
}
fn entryKernel(entry_value: *addrspace(.global) u32) callconv(.kernel) void {
    entry_value.* = eval(entry_value.*);
}
comptime {
    @export(if (@import("builtin").os.tag == .opencl) &entryKernel else &entryShader, .{ .name = "run" });
}
"#;

/// Programs by directory, so that the small directories are chosen as often as the large.
fn corpus() -> Vec<Vec<String>> {
    let read = |file: PathBuf| {
        let source = fs::read_to_string(file).unwrap();
        if source.contains("pub fn eval(") { source + ENTRY_POINT } else { source }
    };
    let own = "tests/seeds,tests/accepted,tests/targets,tests/shaders,tests/programs,tests/errors";
    let directories = env::var("ZSPV_CORPUS").unwrap_or(own.into());
    directories.split(',').map(|directory| files(directory, "zig").into_iter().map(read).collect()).collect()
}

#[derive(Default)]
struct Run {
    mutants: usize,
    /// Hashes of the modules that were validated.
    modules: HashSet<u64>,
    /// The first lines of the faults, without their numbers.
    faults: BTreeSet<String>,
}

impl Run {
    /// Edits a program again and again, and keeps each edit that is accepted.
    fn follow(&mut self, seed: u64, corpus: &[Vec<String>]) {
        let mut random = Random(seed);
        let directory = &corpus[random.below(corpus.len())];
        let mut source = directory[random.below(directory.len())].clone();
        let settings = [(); 4].map(|()| Setting(random.word() as usize));
        let suitable = settings.into_iter().find(|&setting| self.accepts(seed, &source, setting));
        let mut setting = suitable.unwrap_or(Setting(0));
        for _ in 0..EDITS_PER_SEED {
            let mutant = mutate::mutate(&source, &mut random);
            let next = if random.below(5) == 0 { Setting(random.word() as usize) } else { setting };
            if self.accepts(seed, &mutant, next) {
                (source, setting) = (mutant, next);
            }
        }
    }

    fn accepts(&mut self, seed: u64, source: &str, setting: Setting) -> bool {
        // If the process crashes or hangs, this file shows on what.
        save("mutant-latest", source, setting);
        self.mutants += 1;
        self.compile_and_validate(source, setting).unwrap_or_else(|fault| {
            let kind = fault.lines().next().unwrap_or_default().replace(|digit: char| digit.is_ascii_digit(), "");
            if self.faults.insert(kind) {
                let file = save(&format!("mutant-{seed}-{}", self.faults.len()), source, setting);
                println!("{}: {fault}", file.display());
            }
            false
        })
    }

    /// Whether the source gives a module. An error is a fault of the compiler.
    fn compile_and_validate(&mut self, source: &str, setting: Setting) -> Result<bool, String> {
        let Some(module) = properties::compile(source.as_bytes(), setting)? else { return Ok(false) };
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(module.encode());
        if !self.modules.contains(&hash) {
            properties::validate(&module, setting)?;
            self.modules.insert(hash);
            if setting.options().target.os() == zspv::Os::Vulkan {
                keep(&module.encode());
            }
        }
        Ok(true)
    }
}

fn save(name: &str, source: &str, setting: Setting) -> PathBuf {
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.zig"));
    fs::write(&file, format!("// flags: {}\n{source}", setting.flags())).unwrap();
    file
}

#[test]
fn mutants_of_programs_give_valid_modules_or_errors() {
    let Some(_) = tool("spirv-val") else { return };
    let (corpus, mut run) = (corpus(), Run::default());
    for seed in seeds(QUICK_SEEDS) {
        run.follow(seed, &corpus);
        if seed % 100 == 99 {
            println!("to seed {seed}: {} mutants, {} valid modules", run.mutants, run.modules.len());
        }
    }
    assert!(run.faults.is_empty(), "{:#?}", run.faults);
    assert!(run.modules.len() * 20 > run.mutants, "too few mutants are accepted to test the back end");
}

/// Overwrites a piece of the text with another piece of it, or with a random byte.
fn splice(text: &mut Vec<u8>, random: &mut Random) {
    let piece = |random: &mut Random| {
        let start = random.below(text.len());
        start..text.len().min(start + random.below(12))
    };
    let (from, to) = (piece(random), piece(random));
    let new = if random.below(8) == 0 { vec![random.word() as u8] } else { text[from].to_vec() };
    text.splice(to, new);
}

#[test]
fn damaged_text_is_parsed_without_a_crash() {
    let mut random = Random(1);
    for file in files("tests/behaviour", "zig").into_iter().chain(files("tests/errors", "zig")) {
        let mut text = fs::read(&file).unwrap();
        for _ in 0..8 {
            splice(&mut text, &mut random);
            assert_eq!(properties::parse(&text), Ok(()), "{}", String::from_utf8_lossy(&text));
        }
    }
}

#[test]
fn damaged_assembly_is_compiled_without_a_crash() {
    let mut random = Random(2);
    for template in fs::read_to_string(path("tests/seeds/templates.spvasm")).unwrap().split("\n\n") {
        let module = properties::compile(properties::with_assembly(template).as_bytes(), Setting(0));
        assert!(matches!(module, Ok(Some(_))), "{template}");
        for _ in 0..40 {
            let mut text = template.as_bytes().to_vec();
            splice(&mut text, &mut random);
            let source = properties::with_assembly(&String::from_utf8_lossy(&text));
            assert_eq!(properties::compile(source.as_bytes(), Setting(0)).err(), None, "{source}");
        }
    }
}
