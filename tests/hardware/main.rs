//! Gives every compute shader in a directory of modules to Mesa's compiler for AMD's GPUs, which needs no GPU.
//!
//! Software drivers forgive what a compiler for real hardware may refuse, or crash on. So the compiling is done in
//! worker processes.

mod driver;

use std::path::{Path, PathBuf};
use std::process::{ExitCode, Stdio};
use std::sync::Mutex;
use std::{env, fs, thread};

use self::driver::Worker;

fn main() -> ExitCode {
    if driver::serve_if_worker() {
        return ExitCode::SUCCESS;
    }
    let argument = env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let argument = argument.expect("the argument is a directory of modules");
    let Some(driver) = driver::manifest() else {
        eprintln!("skipped: Mesa's Vulkan driver for AMD is not installed");
        return ExitCode::from(u8::from(env::var_os("ZSPV_REQUIRE_TOOLS").is_some()));
    };
    check_that_it_can_fail(&driver);
    let modules = fs::read_dir(argument).unwrap().map(|entry| entry.unwrap().path()).collect();
    let answers = compile_all(&driver, modules);
    let count = |wanted: &str| answers.iter().filter(|(_, answer)| answer.starts_with(wanted)).count();
    let (compiled, unsupported, other) = (count("Compiled"), count("Unsupported"), count("NotCompute"));
    for (module, answer) in answers.iter().filter(|(_, answer)| answer.starts_with("Failed")) {
        eprintln!("{}: {answer}", module.display());
    }
    let failed = answers.len() - compiled - unsupported - other;
    println!("AMD's compiler: {compiled} modules compiled; {unsupported} need what it lacks; {failed} failed");
    ExitCode::from(u8::from(failed > 0))
}

/// A kernel must compile, and must fail once its function is cut out.
fn check_that_it_can_fail(driver: &Path) {
    let scratch = tempfile::tempdir().unwrap();
    let [source, whole, cut] = ["main.zig", "whole.spv", "cut.spv"].map(|name| scratch.path().join(name));
    fs::write(&source, "export fn main() callconv(.kernel) void {}").unwrap();
    let module = zspv::compile(&zspv::Options::new(source), &zspv::FileSystem).module.unwrap();
    let code: usize = module.section(zspv::spirv::Section::Functions).map(|code| size_of_val(code.words())).sum();
    let bytes = module.encode();
    fs::write(&whole, &bytes).unwrap();
    fs::write(&cut, &bytes[..bytes.len() - code]).unwrap();
    let mut worker = Worker::start(driver, Stdio::null());
    assert!(worker.compile(&whole).starts_with("Compiled"));
    assert!(worker.compile(&cut).starts_with("Failed"));
}

fn compile_all(driver: &Path, modules: Vec<PathBuf>) -> Vec<(PathBuf, String)> {
    let (pending, answers) = (Mutex::new(modules), Mutex::new(Vec::new()));
    let next = || pending.lock().unwrap().pop();
    let work = || {
        let mut worker = Worker::start(driver, Stdio::inherit());
        while let Some(module) = next() {
            let answer = worker.compile(&module);
            if answer.starts_with("Failed") {
                worker = Worker::start(driver, Stdio::inherit());
            }
            answers.lock().unwrap().push((module, answer));
        }
    };
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(work);
        }
    });
    answers.into_inner().unwrap()
}
