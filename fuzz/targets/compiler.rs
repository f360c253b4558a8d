//! The whole compiler, on any source. Its length selects the target and the mode.

#![no_main]

use zspv_fuzz::mutate::mutate;
use zspv_fuzz::properties::{self, Setting};
use zspv_fuzz::random::Random;

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    let setting = Setting(source.len());
    let outcome = properties::compile(source, setting).and_then(|module| match module {
        // Not every rule is checked for assembly.
        Some(module) if !source.windows(3).any(|word| word == b"asm") => properties::validate(&module, setting),
        _ => Ok(()),
    });
    outcome.unwrap_or_else(|fault| panic!("{}: {fault}", setting.flags()));
});

// Edits of bytes seldom get past the parser, so most are edits of tokens.
libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], length: usize, limit: usize, seed: u32| {
    let source = str::from_utf8(&buffer[..length]).ok().filter(|_| !seed.is_multiple_of(8));
    match source.map(|source| mutate(source, &mut Random(seed.into()))) {
        Some(mutant) if mutant.len() <= limit => {
            buffer[..mutant.len()].copy_from_slice(mutant.as_bytes());
            mutant.len()
        }
        _ => libfuzzer_sys::fuzzer_mutate(buffer, length, limit),
    }
});
