//! Compiles, validates and runs, for the other modules.

use std::ffi::OsStr;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::{env, fs};

use serde_json::Value;
use zspv::device::{Api, Device, DeviceError};
use zspv::spirv::Module;
use zspv::{FileSystem, Options, Os, SourceProvider, Target};

pub use crate::random::Random;

/// A path in the repository.
pub fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

/// The files with an extension in a directory of the repository, sorted.
pub fn files(directory: &str, extension: &str) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> = fs::read_dir(path(directory)).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|found| found == extension));
    files.sort();
    assert!(!files.is_empty(), "{directory} has no .{extension} files");
    files
}

/// The files with an extension at any depth below a directory.
pub fn files_below(directory: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path());
    let below = |entry: PathBuf| if entry.is_dir() { files_below(&entry, extension) } else { vec![entry] };
    entries.flat_map(below).filter(|file| file.extension().is_some_and(|found| found == extension)).collect()
}

/// Checks every file, and fails at the end with all that went wrong.
pub fn for_each(files: Vec<PathBuf>, check: impl Fn(&Path)) {
    let fails = |file: &PathBuf| std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| check(file))).is_err();
    let failed: Vec<PathBuf> = files.into_iter().filter(fails).collect();
    assert!(failed.is_empty(), "these failed: {failed:#?}");
}

/// The range in `ZSPV_SEEDS`, for a long run.
pub fn seeds(default: Range<u64>) -> Range<u64> {
    let parse = |text: String| {
        let (start, end) = text.split_once("..").expect("ZSPV_SEEDS is a range, such as 0..5000");
        start.parse().unwrap()..end.parse().unwrap()
    };
    env::var("ZSPV_SEEDS").map_or(default, parse)
}

pub fn skip(reason: &str) {
    assert!(env::var_os("ZSPV_REQUIRE_TOOLS").is_none(), "{reason}");
    // Written directly, because the test harness hides what a passing test prints.
    let _ = writeln!(io::stderr(), "skipped: {reason}");
}

pub fn is_installed(program: &str) -> bool {
    let name = format!("{program}{}", env::consts::EXE_SUFFIX);
    env::var_os("PATH").is_some_and(|paths| env::split_paths(&paths).any(|directory| directory.join(&name).is_file()))
}

/// `None` after a skip.
pub fn tool(program: &str) -> Option<Command> {
    if !is_installed(program) {
        skip(&format!("{program} is not installed"));
        return None;
    }
    Some(Command::new(program))
}

#[track_caller]
pub fn succeed(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}:\n{}{}", text(&output.stdout), text(&output.stderr));
    output.stdout
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// A directory to run commands in.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }

    /// Copies the files at any depth of a directory of the repository that have these extensions.
    pub fn copy(&self, directory: &str, extensions: &[&str]) {
        for file in extensions.iter().flat_map(|extension| files_below(&path(directory), extension)) {
            self.write(file.strip_prefix(path(directory)).unwrap().to_str().unwrap(), fs::read(&file).unwrap());
        }
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn zspv(&self, arguments: &[impl AsRef<OsStr>]) -> Output {
        zspv().args(arguments).current_dir(self.0.path()).output().unwrap()
    }

    /// Runs a command that takes the path of its output last.
    pub fn produce(&self, command: &mut Command) -> Vec<u8> {
        succeed(command.arg(self.path("produced.spv")).current_dir(self.0.path()));
        self.read("produced.spv")
    }
}

pub fn zspv() -> Command {
    Command::new(env!("CARGO_BIN_EXE_zspv"))
}

/// How `zspv run` ended, with short diagnostics.
pub struct Ran {
    pub status: i32,
    pub output: String,
    pub errors: String,
}

/// `None` after a skip, if the machine has no device for it.
pub fn try_run(scratch: &Scratch, arguments: &str) -> Option<Ran> {
    let arguments: Vec<_> = ["run", "--format", "short"].into_iter().chain(arguments.split_whitespace()).collect();
    let output = scratch.zspv(&arguments);
    let errors = text(&output.stderr);
    if errors.contains("; install") || errors.contains("the device lacks") {
        skip(&errors);
        return None;
    }
    Some(Ran { status: output.status.code().unwrap(), output: text(&output.stdout), errors })
}

/// What a `zspv run` that must succeed prints. `None` after a skip.
#[track_caller]
pub fn run(scratch: &Scratch, arguments: &str) -> Option<String> {
    let ran = try_run(scratch, arguments)?;
    assert!(ran.status == 0, "{arguments}: {}", ran.errors);
    Some(ran.output)
}

/// What `zspv test` prints, with short diagnostics. `None` after a skip.
pub fn run_tests(scratch: &Scratch, arguments: &str) -> Option<String> {
    let arguments: Vec<_> = ["test", "--format", "short"].into_iter().chain(arguments.split_whitespace()).collect();
    let printed = text(&scratch.zspv(&arguments).stderr);
    if printed.contains("; install") {
        skip(&printed);
        return None;
    }
    Some(printed)
}

/// The lines `NAME = VALUE` that `zspv run` printed, as an object.
pub fn results(printed: &str) -> Value {
    let pairs = printed.lines().map(|line| line.split_once(" = ").unwrap());
    pairs.map(|(name, value)| (name, value.parse::<Value>().unwrap())).collect()
}

/// One file in memory, named `main.zig`, in front of the file system.
pub struct InMemory<'a>(pub &'a [u8]);

impl SourceProvider for InMemory<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if path.ends_with("main.zig") { Ok(self.0.to_vec()) } else { FileSystem.read(path) }
    }

    fn identity(&self, path: &Path) -> io::Result<PathBuf> {
        std::path::absolute(path)
    }
}

pub fn options(root: impl Into<PathBuf>, api: Api) -> Options {
    let mut options = Options::new(root);
    if api == Api::OpenCl {
        options.target = Target::parse("spirv64-opencl", None).unwrap();
    }
    options
}

/// Compiles a program that must have no errors, and validates the result.
#[track_caller]
pub fn build(options: &Options, provider: &dyn SourceProvider) -> Module {
    let compilation = zspv::compile(options, provider);
    let rendered: String = compilation.diagnostics.iter().map(|diagnostic| diagnostic.render(false)).collect();
    let module = compilation.module.unwrap_or_else(|| panic!("{rendered}"));
    validate(&module.encode(), (options.target.os() == Os::Vulkan && !options.library).then_some("vulkan1.2"));
    module
}

/// Without an environment, only the rules of SPIR-V itself apply.
#[track_caller]
pub fn validate(bytes: &[u8], environment: Option<&str>) {
    if let Some(mut validator) = tool("spirv-val") {
        let scratch = Scratch::new();
        succeed(
            validator
                .args(environment.into_iter().flat_map(|name| ["--target-env", name]))
                .arg(scratch.write("module.spv", bytes)),
        );
    }
    if environment.is_some_and(|name| name.starts_with("vulkan")) {
        keep(bytes);
    }
}

/// Adds a valid module for Vulkan to those that `tests/hardware` compiles. A device adds those that it runs.
pub fn keep(bytes: &[u8]) {
    let Some(directory) = env::var_os("ZSPV_KEEP_MODULES") else { return };
    let mut hasher = DefaultHasher::new();
    bytes.hash(&mut hasher);
    fs::write(Path::new(&directory).join(format!("{:016x}.spv", hasher.finish())), bytes).unwrap();
}

pub fn glslang(source: &Path, flags: &[&str]) -> Option<Vec<u8>> {
    Some(
        Scratch::new().produce(
            tool("glslangValidator")?.args(["-V", "--target-env", "vulkan1.2"]).args(flags).arg(source).arg("-o"),
        ),
    )
}

pub fn assemble(source: &str, flags: &[&str]) -> Option<Vec<u8>> {
    let scratch = Scratch::new();
    Some(scratch.produce(tool("spirv-as")?.args(flags).arg(scratch.write("module.spvasm", source)).arg("-o")))
}

/// Runs the test with this name in a process of its own, as every test that uses OpenCL must.
///
/// PoCL and lavapipe may bring different versions of LLVM, which crash when they share a process.
pub fn in_own_process(name: &str, test: impl FnOnce()) {
    const MARKER: &str = "ZSPV_OWN_PROCESS";
    if env::var_os(MARKER).is_some() {
        return test();
    }
    let mut command = Command::new(env::current_exe().unwrap());
    let report = succeed(command.args(["--exact", name]).env(MARKER, "1").stderr(Stdio::inherit()));
    assert!(text(&report).contains(" 1 passed"), "no test is named {name}");
}

/// The device that all tests share. `None` after a skip.
pub fn device(api: Api) -> Option<MutexGuard<'static, Device>> {
    type Shared = LazyLock<Result<Mutex<Device>, DeviceError>>;
    static VULKAN: Shared = LazyLock::new(|| Device::open(Api::Vulkan, None).map(Mutex::new));
    static OPENCL: Shared = LazyLock::new(|| Device::open(Api::OpenCl, None).map(Mutex::new));
    let opened = if api == Api::Vulkan { &*VULKAN } else { &*OPENCL };
    let device = opened.as_ref().inspect_err(|error| skip(&error.to_string())).ok()?;
    Some(device.lock().unwrap_or_else(PoisonError::into_inner))
}

pub fn to_bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

pub fn to_words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

/// The results of `zspv run` on one file, which is validated first. `None` after a skip.
#[track_caller]
pub fn run_source(source: &str, flags: &str, inputs: &str) -> Option<Value> {
    let scratch = Scratch::new();
    scratch.write("main.zig", source);
    let built = scratch.produce(zspv().args(["build", "main.zig"]).args(flags.split_whitespace()).arg("-o"));
    validate(&built, (!flags.contains("opencl")).then_some("vulkan1.2"));
    run(&scratch, &format!("main.zig {flags} {inputs}")).map(|printed| results(&printed))
}

/// The directory with `libzspv.a` and the shared library, which `cargo test` leaves out when it is given a filter.
pub fn c_libraries() -> &'static Path {
    static DIRECTORY: LazyLock<PathBuf> = LazyLock::new(|| {
        let output = Path::new(env!("CARGO_BIN_EXE_zspv")).parent().unwrap();
        let profile = if output.ends_with("debug") { "dev".as_ref() } else { output.file_name().unwrap() };
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--locked", "--example", "zspv", "--profile"]).arg(profile).current_dir(path(""));
        succeed(cargo.arg("--target-dir").arg(output.parent().unwrap()));
        output.join("examples")
    });
    &DIRECTORY
}

/// Whether a test that runs a program of its own on Vulkan can go on. If not, that is a skip.
pub fn has_vulkan() -> bool {
    Device::list(Api::Vulkan).inspect_err(|error| skip(&error.to_string())).is_ok()
}
