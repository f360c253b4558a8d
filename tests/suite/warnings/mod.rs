//! Programs that are valid and probably wrong, and right ones that look much like them.

mod divergence;
mod mistakes;
mod settings;
mod stages;

use zspv::{Diagnostic, Optimize, Options, Severity};

use crate::support::{InMemory, files, for_each, path};

/// The warnings of a program that compiles. They must not depend on the optimiser.
#[track_caller]
fn warnings(source: &str) -> Vec<Diagnostic> {
    let [fast, debug] = [Optimize::Fast, Optimize::Debug].map(|optimize| {
        let mut options = Options::new("main.zig");
        options.optimize = optimize;
        let compilation = zspv::compile(&options, &InMemory(source.as_bytes()));
        let said: Vec<_> = compilation.diagnostics.iter().map(Diagnostic::to_string).collect();
        assert!(compilation.module.is_some() && !compilation.has_errors(), "{source}\n{said:#?}");
        compilation.diagnostics
    });
    assert_eq!(fast, debug);
    assert!(fast.iter().all(|found| found.severity == Severity::Warning));
    fast
}

/// Fails with all the cases that do not give `count` warnings, each of which must have `expected` in it.
#[track_caller]
fn assert_each(cases: &[&str], program: impl Fn(&str) -> String, count: usize, expected: &str) {
    let fault = |case: &&str| {
        let found: Vec<_> = warnings(&program(case)).iter().map(Diagnostic::to_string).collect();
        let is_right = found.len() == count && found.iter().all(|warning| warning.contains(expected));
        (!is_right).then(|| format!("{case}\n{}\n\n", found.join("\n")))
    };
    let faults: String = cases.iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn the_examples_and_the_benchmarks_give_none() {
    let mut sources = [files("examples", "zig"), files("benches/kernels", "zig")].concat();
    sources.retain(|file| *file != path("examples/opencl_kernel.zig"));
    for_each(sources, |file| {
        let mut found = zspv::check(&Options::new(file), &zspv::FileSystem).diagnostics;
        found.retain(|diagnostic| diagnostic.severity == Severity::Warning);
        assert_eq!(found, []);
    });
}
