//! Source files, and positions in them.

use std::fs::{self, File};
use std::io::{self, Read};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use codespan_reporting::files::SimpleFile;

/// The largest file that [`FileSystem`] reads, in bytes.
const FILE_SIZE_LIMIT: u64 = 64 << 20;

/// Where the compiler gets its files. The core of the compiler does no other I/O.
pub trait SourceProvider {
    /// The bytes of the file at `path`.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// A name that is equal for any two paths of one file.
    fn identity(&self, path: &Path) -> io::Result<PathBuf>;
}

/// Provides the regular files of this machine.
#[derive(Clone, Copy, Debug, Default)]
pub struct FileSystem;

impl SourceProvider for FileSystem {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        // Opening a pipe would wait for a writer, so look first.
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            let cause = if metadata.is_dir() { "it is a directory" } else { "it is not a regular file" };
            return Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
        }
        if metadata.len() > FILE_SIZE_LIMIT {
            let cause = format!("it is larger than the limit of {} MiB", FILE_SIZE_LIMIT >> 20);
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
        }
        let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
        File::open(path)?.take(FILE_SIZE_LIMIT).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn identity(&self, path: &Path) -> io::Result<PathBuf> {
        fs::canonicalize(path)
    }
}

/// The text of a source file, without a byte order mark; or why it is not text.
pub fn decode(bytes: &[u8]) -> Result<&str, String> {
    if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..0x80, 0, 1..0x80, 0, ..] | [0, 1..0x80, 0, 1..0x80, ..] = bytes {
        return Err("the file is encoded as UTF-16; save it as UTF-8".into());
    }
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    str::from_utf8(bytes).map_err(|error| {
        let (valid, rest) = bytes.split_at(error.valid_up_to());
        let line = valid.iter().filter(|&&byte| byte == b'\n').count() + 1;
        format!("the file is not UTF-8: line {line} has the byte {:#04x}", rest[0])
    })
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

    /// The same range with the caret at `caret`.
    #[must_use]
    pub fn at(self, caret: u32) -> Self {
        Self { caret, ..self }
    }
}

/// The files of one compilation, each at its own range of offsets.
#[derive(Debug, Default)]
pub struct SourceMap {
    files: Vec<SourceFile>,
}

/// Whose a file is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provenance {
    User,
    /// Part of the compiler, and not on disk.
    Embedded,
    /// In the standard library of the user's Zig.
    Installed,
}

/// The text of a file, which its tree shares.
#[derive(Clone, Debug)]
pub enum Text {
    Static(&'static str),
    Shared(Arc<str>),
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        match self {
            Self::Static(text) => text,
            Self::Shared(text) => text,
        }
    }
}

#[derive(Debug)]
pub struct SourceFile {
    pub path: PathBuf,
    pub text: Text,
    /// The offset of the first byte.
    pub base: u32,
    pub provenance: Provenance,
    /// Computed on first use, since most compilations never ask for a line.
    line_starts: OnceLock<Vec<u32>>,
    printable: OnceLock<Arc<SimpleFile<&'static str, String>>>,
}

impl SourceFile {
    /// The text that diagnostics quote, which they share. It has the same offsets, and is harmless to a terminal.
    pub fn printable(&self) -> &Arc<SimpleFile<&'static str, String>> {
        self.printable.get_or_init(|| Arc::new(SimpleFile::new("", mask_controls(&self.text))))
    }
}

/// Puts a `?` for each byte of each control character, other than tabs and line ends.
fn mask_controls(text: &str) -> String {
    let mut masked = text.to_owned();
    for (offset, control) in text.match_indices(|letter: char| letter.is_control() && !matches!(letter, '\t' | '\n')) {
        if !text[offset..].starts_with("\r\n") {
            masked.replace_range(offset..offset + control.len(), &"?".repeat(control.len()));
        }
    }
    masked
}

impl SourceMap {
    /// Adds a file, and returns the offset of its first byte.
    pub fn add(&mut self, path: PathBuf, text: Text, provenance: Provenance) -> u32 {
        // One offset is left between files, for the position at the end of each.
        let base = self.files.last().map_or(1, |last| last.base + last.text.len() as u32 + 1);
        self.files.push(SourceFile {
            path,
            text,
            base,
            provenance,
            line_starts: OnceLock::new(),
            printable: OnceLock::new(),
        });
        base
    }

    /// The file that holds `offset`. `None` for the offset that means "nowhere".
    pub fn file(&self, offset: u32) -> Option<&SourceFile> {
        self.files[..self.files.partition_point(|file| file.base <= offset)].last()
    }

    pub fn is_embedded(&self, span: Span) -> bool {
        self.file(span.caret).is_some_and(|file| file.provenance == Provenance::Embedded)
    }

    /// Whether a span is in std, be that the embedded one or Zig's, or in the shader library.
    pub fn is_library(&self, span: Span) -> bool {
        self.file(span.caret).is_some_and(|file| file.provenance != Provenance::User)
    }

    pub fn text(&self, span: Span) -> &str {
        let Some(file) = self.file(span.start) else { return "" };
        file.text
            .get((span.start - file.base) as usize..span.end.saturating_sub(file.base) as usize)
            .unwrap_or_default()
    }

    /// Both count from 1, and the column counts bytes, as Zig does. `(0, 0)` for "nowhere".
    pub fn line_column(&self, offset: u32) -> (u32, u32) {
        let Some(file) = self.file(offset) else { return (0, 0) };
        let starts = file.line_starts.get_or_init(|| {
            let breaks = memchr::memchr_iter(b'\n', file.text.as_bytes()).map(|index| file.base + index as u32 + 1);
            std::iter::once(file.base).chain(breaks).collect()
        });
        let line = starts.partition_point(|&start| start <= offset);
        (line as u32, offset - starts[line - 1] + 1)
    }
}
