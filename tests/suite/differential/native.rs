//! The oracle: Zig, compiling for this processor with its safety checks on.

use std::process::Command;

use super::batch::{self, Results};
use super::draft::Draft;
use crate::support::{Scratch, text};

#[derive(Clone, Copy)]
pub enum Backend {
    /// Many times faster, but it has faults of its own with unusual types.
    Default,
    Llvm,
}

/// An error is what Zig said, or how the executable ended.
pub fn evaluate(drafts: &[Draft], backend: Backend) -> Result<Vec<Results>, String> {
    let scratch = Scratch::new();
    let initial = batch::initial().map(|word| word.to_string()).join(", ");
    let platform = format!("{}\nconst initial = [_]u32{{ {initial} }};\n", include_str!("native.zig"));
    scratch.write("native.zig", batch::source(drafts, &platform));
    let mut zig = Command::new("zig");
    zig.args(["build-exe", "native.zig", "-ODebug", "-fstrip", "-fsingle-threaded", "-j1", "--cache-dir", "cache"]);
    if matches!(backend, Backend::Llvm) {
        zig.arg("-fllvm");
    }
    output(zig.current_dir(scratch.path("")))?;
    output(&mut Command::new(scratch.path("native"))).map(|bytes| batch::results(&bytes))
}

fn output(command: &mut Command) -> Result<Vec<u8>, String> {
    let output = command.output().unwrap();
    if output.status.success() {
        Ok(output.stdout)
    } else {
        Err(format!("{}\n{}", output.status, text(&output.stderr)))
    }
}
