//! Random programs must give on a device what they give under native Zig. `docs/testing.md` has the settings.

mod batch;
mod draft;
mod generate;
mod native;
mod shrink;
mod subject;
mod worker;

use std::ops::Range;
use std::path::Path;
use std::process::Command;
use std::{env, fs, slice};

use zspv::Optimize;
use zspv::device::Api;

use crate::support::{seeds, skip, tool};
use batch::Results;
use draft::Draft;
use native::Backend;
use subject::{Configuration, Fault, Runner};

const TEST: &str = "differential::random_programs_agree_with_native_zig";
const QUICK_SEEDS: Range<u64> = 0..50;
const PROGRAMS_PER_BATCH: usize = 50;
/// Of every 200 seeds, a batch that starts among these has `+variable_pointers`.
const VARIABLE_POINTER_SEEDS: Range<u64> = 150..200;

#[test]
fn random_programs_agree_with_native_zig() {
    if !cfg!(target_os = "linux") {
        return skip("the native side of the differential tester needs Linux");
    }
    if worker::serve().is_some() || tool("zig").is_none() || tool("spirv-val").is_none() {
        return;
    }
    let (seeds, configurations) = (seeds(QUICK_SEEDS).collect::<Vec<_>>(), configurations());
    let mut faults = 0;
    for seeds in seeds.chunks(PROGRAMS_PER_BATCH) {
        let drafts: Vec<Draft> = seeds.iter().map(|&seed| generate::program(seed)).collect();
        let expected =
            native::evaluate(&drafts, Backend::Default).or_else(|_| native::evaluate(&drafts, Backend::Llvm));
        let expected = expected.unwrap_or_else(|error| panic!("Zig fails on one of the seeds {seeds:?}: {error}"));
        let batch = Batch { seeds: seeds.into(), drafts, expected };
        let has_variable_pointers = VARIABLE_POINTER_SEEDS.contains(&(seeds[0] % 200));
        let passes = |&configuration| {
            batch.within(configuration).passes(Configuration { has_variable_pointers, ..configuration })
        };
        faults += usize::from(!configurations.iter().all(passes));
        println!("to seed {}: {faults} batches with faults", seeds[seeds.len() - 1]);
    }
    assert_eq!(faults, 0);
}

fn configurations() -> Vec<Configuration> {
    let filter = env::var("ZSPV_CONFIGURATIONS").unwrap_or_default();
    let runners = [Api::Vulkan, Api::OpenCl].map(|api| [(api, Runner::Driver), (api, Runner::Interpreter)]).concat();
    let in_each_mode = |(api, runner)| {
        [Optimize::Fast, Optimize::Debug].map(|optimize| Configuration {
            api,
            optimize,
            runner,
            has_variable_pointers: false,
        })
    };
    let all = runners.into_iter().chain([(Api::Vulkan, Runner::Wgpu)]).flat_map(in_each_mode);
    let wanted: Vec<_> =
        all.filter(|configuration| filter.split(',').any(|part| configuration.name().contains(part))).collect();
    assert!(!wanted.is_empty(), "no configuration has '{filter}' in its name");
    wanted.into_iter().filter(|configuration| configuration.can_run()).collect()
}

struct Batch {
    seeds: Vec<u64>,
    drafts: Vec<Draft>,
    expected: Vec<Results>,
}

impl Batch {
    /// The programs that a configuration takes.
    fn within(&self, configuration: Configuration) -> Self {
        let taken = (0..self.drafts.len()).filter(|&index| configuration.takes(&self.drafts[index]));
        let (seeds, drafts, expected) =
            taken.map(|index| (self.seeds[index], self.drafts[index].clone(), self.expected[index])).collect();
        Self { seeds, drafts, expected }
    }

    fn passes(&mut self, configuration: Configuration) -> bool {
        let Some(fault) = self.fault(configuration, 0..self.drafts.len()) else { return true };
        let alone =
            (0..self.drafts.len()).find_map(|index| Some((index, self.fault(configuration, index..index + 1)?)));
        let Some((index, fault)) = alone else {
            report(&format!("batch-{}", self.seeds[0]), configuration, &fault, &self.drafts);
            return false;
        };
        let (seed, draft) = (self.seeds[index], &self.drafts[index]);
        report(&format!("seed-{seed}"), configuration, &fault, slice::from_ref(draft));
        if env::var_os("ZSPV_NO_SHRINKING").is_none() {
            let small = shrink::shrink(draft.clone(), configuration, &fault);
            report(&format!("seed-{seed}-shrunk"), configuration, &fault, &[small]);
        }
        false
    }

    /// A difference counts only if Zig's LLVM back end confirms it.
    fn fault(&mut self, configuration: Configuration, range: Range<usize>) -> Option<Fault> {
        let actual = match configuration.evaluate(&self.drafts[range.clone()]) {
            Ok(actual) => actual,
            Err(fault) => return Some(fault),
        };
        for (index, actual) in range.zip(actual) {
            if actual != self.expected[index] {
                let confirmed = native::evaluate(&self.drafts[index..=index], Backend::Llvm);
                self.expected[index] =
                    confirmed.unwrap_or_else(|error| panic!("seed {}: {error}", self.seeds[index]))[0];
            }
            if actual != self.expected[index] {
                return Some(Fault::Mismatch);
            }
        }
        None
    }
}

fn report(name: &str, configuration: Configuration, fault: &Fault, drafts: &[Draft]) {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-{}.zig", configuration.name()));
    fs::write(&path, configuration.source(drafts)).unwrap();
    Command::new("zig").arg("fmt").arg(&path).output().unwrap();
    let lines: usize = drafts.iter().map(|draft| draft.render().lines().count()).sum();
    println!("{fault:?} in {lines} lines: {}", path.display());
}
