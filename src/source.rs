//! Source files, and positions in them.

use std::io;
use std::path::{Path, PathBuf};

/// Where the compiler gets its files. The core of the compiler does no other I/O.
pub trait SourceProvider {
    /// The bytes of the file at `path`.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// A name that is equal for any two paths of one file.
    fn identity(&self, path: &Path) -> io::Result<PathBuf>;
}

/// A range of source text.
///
/// All files of a compilation share one range of offsets, so a span also identifies its file.
/// Offset 0 belongs to no file: the default span means "nowhere".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    /// The offset whose line and column a diagnostic reports: the operator of `a + b`, as in Zig.
    pub caret: u32,
    pub end: u32,
}

impl Span {
    /// A span whose caret is at its start.
    pub fn new(start: u32, end: u32) -> Self {
        Self { start, caret: start, end }
    }
}
