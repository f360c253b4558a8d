//! What semantic analysis is asked, and what it answers.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use super::{Site, Test};
use crate::diagnostic::Error;
use crate::ir;
use crate::options::Reporting;
use crate::source::SourceProvider;
use crate::target::{FloatMode, Optimize, Target};

pub struct Request<'a> {
    pub provider: &'a dyn SourceProvider,
    /// The root module is first.
    pub modules: &'a [ModuleSpec],
    /// Its `std` takes the place of the embedded one.
    pub zig_lib_dir: Option<&'a Path>,
    /// The bytes behind that library's allocators.
    pub heap_size: u32,
    pub target: &'a Target,
    pub optimize: Optimize,
    pub float_mode: FloatMode,
    pub strip: bool,
    pub debug_info: bool,
    /// List the variables that the root file declares in [`ir::Module::declared`].
    pub keep_unused: bool,
    pub reporting: Option<Reporting>,
    /// The most threads that parse and resolve a file.
    pub jobs: Option<NonZeroUsize>,
    pub goal: Goal,
    /// Once it is set, analysis ends as soon as it can.
    pub cancel: Option<&'a AtomicBool>,
}

/// A tree of files that other modules import by name.
pub struct ModuleSpec {
    pub name: String,
    pub path: PathBuf,
    /// The source of a module that is in no file. Only messages then use `path`.
    pub text: Option<String>,
    /// The names that this module may import, each with the position of its module.
    pub dependencies: Vec<(String, usize)>,
}

/// Where analysis starts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Exports and `comptime` blocks.
    Exports,
    /// Also the root module's tests whose names contain a filter, or all without one.
    Tests { filters: Vec<String> },
    /// Also the rest of the file with this identity, of whose names an index may be made. Then errors mean nothing.
    Edit { file: PathBuf, index: Option<Coverage> },
}

/// Which names of a file an index must know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    Whole,
    /// Those around this byte of the file.
    Around(usize),
}

pub struct Analysis {
    /// If there are errors, the functions that have them lack their bodies.
    pub module: ir::Module,
    pub errors: Vec<Error>,
    /// Those in the part of an edited file that nothing uses.
    pub unused_errors: Vec<Error>,
    pub warnings: Vec<Error>,
    /// Every file that was read.
    pub files: Vec<PathBuf>,
    pub tests: Vec<Test>,
    /// The size of workgroup that a function asks its test to have.
    pub test_workgroups: Vec<(ir::FunctionId, [u32; 3])>,
    /// The places at which the program can fail, by the number that it reports less one.
    pub sites: Vec<Site>,
}
