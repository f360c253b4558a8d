//! Gives every compute shader in a directory of modules to Mesa's compiler for AMD's GPUs, which needs no GPU.
//!
//! Software drivers forgive what a compiler for real hardware may refuse, or crash on. So the compiling is done in
//! worker processes, each of which answers the path of a module with one line.

mod compiler;

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitCode, Stdio};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;
use std::{env, fs, io, thread};

use zspv::spirv::Module;

use self::compiler::{Compiler, Outcome};

const WORKER: &str = "--worker";
/// Starts an answer, which sets it apart from what the driver prints.
const ANSWER: &str = "answer: ";
const TIMEOUT: Duration = Duration::from_secs(120);

fn main() -> ExitCode {
    let argument = env::args().skip(1).find(|argument| argument == WORKER || !argument.starts_with('-'));
    let argument = argument.expect("the argument is a directory of modules");
    if argument == WORKER {
        serve();
        return ExitCode::SUCCESS;
    }
    let Some(driver) = driver() else {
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

/// The driver's manifest.
fn driver() -> Option<PathBuf> {
    let names = [format!("radeon_icd.{}.json", env::consts::ARCH), "radeon_icd.json".into()];
    names.into_iter().map(|name| Path::new("/usr/share/vulkan/icd.d").join(name)).find(|path| path.exists())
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
    assert_eq!(worker.compile(&whole), "Compiled");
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

struct Worker {
    child: Child,
    answers: Receiver<String>,
}

impl Worker {
    fn start(driver: &Path, errors: Stdio) -> Self {
        let mut command = Command::new(env::current_exe().unwrap());
        command.arg(WORKER).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(errors);
        command.env("VK_DRIVER_FILES", driver).env("VK_ICD_FILENAMES", driver);
        // With a family named, the driver makes up a device of it: here RDNA 2.
        command.env("RADV_FORCE_FAMILY", "navi21").env("MESA_SHADER_CACHE_DISABLE", "true");
        let mut child = command.spawn().unwrap();
        let (lines, (sender, answers)) = (BufReader::new(child.stdout.take().unwrap()).lines(), mpsc::channel());
        let answer = |line: String| Some(line.split_once(ANSWER)?.1.to_owned());
        thread::spawn(move || {
            lines.map_while(Result::ok).filter_map(answer).try_for_each(|answer| sender.send(answer))
        });
        Self { child, answers }
    }

    /// An [`Outcome`], as it prints.
    fn compile(&mut self, module: &Path) -> String {
        // A worker that has died is noticed below.
        let _ = writeln!(self.child.stdin.as_ref().unwrap(), "{}", module.display());
        self.answers.recv_timeout(TIMEOUT).unwrap_or_else(|error| match error {
            RecvTimeoutError::Timeout => format!("Failed: no answer in {TIMEOUT:?}"),
            RecvTimeoutError::Disconnected => "Failed: the driver crashed".into(),
        })
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn serve() {
    let compiler = Compiler::new();
    for path in io::stdin().lines() {
        let outcome: Outcome = compiler.compile(&Module::decode(&fs::read(path.unwrap()).unwrap()).unwrap());
        println!("{ANSWER}{outcome:?}");
    }
}
