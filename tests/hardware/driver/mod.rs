//! Mesa's compiler for AMD's GPUs, in worker processes that each answer the path of a module with one line.
//!
//! `benches/compile` uses this too.

mod compiler;

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;
use std::{env, fs, io, thread};

use zspv::spirv::Module;

use self::compiler::{Compiler, Outcome};

const WORKER: &str = "--worker";
/// Starts an answer, which sets it apart from what the driver prints.
const ANSWER: &str = "answer: ";
const TIMEOUT: Duration = Duration::from_secs(120);

/// Instructions, estimated cycles, vector registers, and the bytes of scratch memory that a wave needs.
pub type Statistics = [u64; 4];

/// The driver's manifest.
pub fn manifest() -> Option<PathBuf> {
    let names = [format!("radeon_icd.{}.json", env::consts::ARCH), "radeon_icd.json".into()];
    names.into_iter().map(|name| Path::new("/usr/share/vulkan/icd.d").join(name)).find(|path| path.exists())
}

pub struct Worker {
    child: Child,
    answers: Receiver<String>,
}

impl Worker {
    pub fn start(driver: &Path, errors: Stdio) -> Self {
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
    pub fn compile(&mut self, module: &Path) -> String {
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

/// A worker is this executable again, so its `main` must begin with this, and end if it returns true.
pub fn serve_if_worker() -> bool {
    if env::args().all(|argument| argument != WORKER) {
        return false;
    }
    let compiler = Compiler::new();
    for path in io::stdin().lines() {
        let outcome: Outcome = compiler.compile(&Module::decode(&fs::read(path.unwrap()).unwrap()).unwrap());
        println!("{ANSWER}{outcome:?}");
    }
    true
}
