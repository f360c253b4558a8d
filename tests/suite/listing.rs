//! Checks of what a module says, for rules that a software driver forgives.

use zspv::{Optimize, Options, Target};

use crate::support::{InMemory, build};

/// The disassembly of a valid module.
pub struct Listing(pub String);

impl Listing {
    #[track_caller]
    pub fn of(source: &str, options: &Options) -> Self {
        Self(build(options, &InMemory(source.as_bytes())).disassemble())
    }

    /// Checks how many lines have all the words of each phrase.
    #[track_caller]
    pub fn assert_counts(&self, expected: &[(&str, usize)]) {
        let count = |phrase: &str| {
            let has_all = |line: &&str| phrase.split(' ').all(|word| line.split([' ', '|']).any(|other| other == word));
            self.0.lines().filter(has_all).count()
        };
        let found: Vec<_> = expected.iter().map(|&(phrase, _)| (phrase, count(phrase))).collect();
        assert_eq!(found, expected, "{}", self.0);
    }
}

/// Options for the file in memory, with a triple and a `-mcpu` value.
pub fn for_target(triple: &str, cpu: &str) -> Options {
    let mut options = Options::new("main.zig");
    options.target = Target::parse(triple, Some(cpu)).unwrap();
    options
}

/// What `--explain` says of a program that builds, a note to a string.
#[track_caller]
pub fn explanations(source: &str, mut options: Options) -> Vec<String> {
    options.explain = true;
    let compilation = zspv::compile(&options, &InMemory(source.as_bytes()));
    let notes = compilation.diagnostics.iter().map(|diagnostic| diagnostic.render(false)).collect();
    assert!(compilation.module.is_some(), "{notes:?}");
    notes
}

/// The instructions of a program, without names.
#[track_caller]
pub fn bare_listing(source: &str) -> String {
    let mut options = Options::new("main.zig");
    options.optimize = Optimize::Small;
    Listing::of(source, &options).0
}
