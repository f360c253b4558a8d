//! The compute shaders that have twins in GLSL, and the work to give them. `tests/suite` uses these too.

mod idioms;
mod kernels;

use std::path::{Path, PathBuf};

use crate::random::Random;

/// Written alike in Zig, GLSL, WGSL and Slang.
pub const KERNELS: Suite = Suite {
    directory: "benches/kernels",
    names: ["mandelbrot", "matmul", "reduce", "scan", "nbody", "sha256", "raymarch", "bitonic"],
    workload: kernels::workload,
};

/// Written in natural Zig, and in GLSL that is tuned for a GPU.
pub const IDIOMS: Suite = Suite {
    directory: "benches/idioms",
    names: ["blake3", "bvh", "clip", "emitter", "knn", "modmul", "radix", "varint"],
    workload: idioms::workload,
};

pub struct Suite {
    directory: &'static str,
    pub names: [&'static str; 8],
    pub workload: fn(&str) -> Workload,
}

impl Suite {
    /// A source's path without the extension of any one language.
    pub fn stem(&self, name: &str) -> PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join(self.directory).join(name)
    }

    pub fn stems(&self) -> Vec<PathBuf> {
        self.names.map(|name| self.stem(name)).into()
    }
}

/// One dispatch, with its input at binding 0 and its output at binding 1.
pub struct Workload {
    pub groups: u32,
    pub input: Vec<u8>,
    pub output_words: usize,
    /// The relative error that is allowed, if the output is floats.
    tolerance: Option<f32>,
    /// How many words in a thousand may differ, because a branch amplifies rounding.
    outliers: usize,
}

impl Workload {
    fn new(groups: u32, input: Vec<u8>, output_words: usize) -> Self {
        Self { groups, input, output_words, tolerance: None, outliers: 0 }
    }

    fn within(self, tolerance: f32) -> Self {
        Self { tolerance: Some(tolerance), ..self }
    }

    fn with_outliers(self, outliers: usize) -> Self {
        Self { outliers, ..self }
    }

    /// Whether two outputs agree, and are varied enough for that to mean something.
    pub fn check(&self, actual: &[u8], expected: &[u8]) -> Result<(), String> {
        let (actual, expected) = (actual.as_chunks::<4>().0, expected.as_chunks::<4>().0);
        let changes = expected.windows(2).filter(|pair| pair[0] != pair[1]).count();
        if changes * 100 <= expected.len() {
            return Err("the twin's output is too plain to show a difference".into());
        }
        let agreeing = actual.iter().zip(expected).filter(|&(&actual, &expected)| self.agree(actual, expected));
        let misses = expected.len() - agreeing.count();
        if misses * 1000 > self.outliers * expected.len() {
            return Err(format!("{misses} of {} words differ from the twin's", expected.len()));
        }
        Ok(())
    }

    fn agree(&self, actual: [u8; 4], expected: [u8; 4]) -> bool {
        let (left, right) = (f32::from_le_bytes(actual), f32::from_le_bytes(expected));
        let is_close = |tolerance: f32| (left - right).abs() <= tolerance * right.abs().max(1.0);
        actual == expected || self.tolerance.is_some_and(is_close)
    }
}

fn floats(values: impl IntoIterator<Item = f32>) -> Vec<u8> {
    words(values.into_iter().map(f32::to_bits))
}

fn words(values: impl IntoIterator<Item = u32>) -> Vec<u8> {
    values.into_iter().flat_map(u32::to_le_bytes).collect()
}

/// From 0 up to 1.
fn fraction(random: &mut Random) -> f32 {
    (random.word() >> 8) as f32 / (1 << 24) as f32
}

fn fractions(random: &mut Random, count: usize) -> Vec<u8> {
    floats((0..count).map(|_| fraction(random)))
}

fn noise(random: &mut Random, word_count: usize) -> Vec<u8> {
    words((0..word_count).map(|_| random.word()))
}
