//! Writes files atomically, and diagnostics in the chosen format.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use super::Failure;
use super::arguments::Arguments;
use super::commands::Flag;
use crate::report::{self, Diagnostic};

#[derive(Clone, Copy, Default)]
enum Format {
    #[default]
    Human,
    Short,
    Zig,
    Json,
}

/// Sends diagnostics to standard error.
#[derive(Default)]
pub struct Reporter {
    format: Format,
    /// `None` leaves it to the terminal.
    colour: Option<bool>,
}

impl Reporter {
    pub fn new(arguments: &Arguments) -> Result<Self, Failure> {
        let format = arguments.choice(Flag::Format, |name| match name {
            "human" => Some(Format::Human),
            "short" => Some(Format::Short),
            "zig" => Some(Format::Zig),
            "json" => Some(Format::Json),
            _ => None,
        })?;
        let colour = arguments.choice(Flag::Colour, |name| match name {
            "auto" => Some(None),
            "on" | "always" => Some(Some(true)),
            "off" | "never" => Some(Some(false)),
            _ => None,
        })?;
        Ok(Self { format: format.unwrap_or_default(), colour: colour.flatten() })
    }

    pub fn is_json(&self) -> bool {
        matches!(self.format, Format::Json)
    }

    /// Shows a line of progress on standard error, as `zig` does, unless that is taken by JSON.
    pub fn say(&self, line: &str) {
        let _ = if self.is_json() { writeln!(io::stdout(), "{line}") } else { writeln!(io::stderr(), "{line}") };
    }

    pub fn report(&self, diagnostics: &[Diagnostic]) {
        let text: String = match self.format {
            Format::Json => report::to_json(diagnostics) + "\n",
            _ if diagnostics.is_empty() => return,
            Format::Short => diagnostics.iter().map(|diagnostic| diagnostic.to_string() + "\n").collect(),
            Format::Zig => diagnostics.iter().map(Diagnostic::render_as_zig).collect(),
            Format::Human => {
                let colour = self.colour.unwrap_or_else(terminal_takes_colour);
                diagnostics.iter().map(|diagnostic| diagnostic.render(colour)).collect()
            }
        };
        // There is nowhere left to report a failure to.
        let _ = io::stderr().write_all(text.as_bytes());
    }
}

fn terminal_takes_colour() -> bool {
    let is_refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    io::stderr().is_terminal() && !is_refused && std::env::var_os("TERM").is_none_or(|terminal| terminal != "dumb")
}

/// Writes to standard output. A reader that has stopped reading, such as `head`, is no failure.
pub fn print(bytes: &[u8]) -> Result<(), Failure> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::input(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Replaces the file at `path` whole, or leaves it as it was. `-` is standard output.
///
/// Refuses to replace any of `sources`.
pub fn write(path: &Path, bytes: &[u8], sources: &[PathBuf]) -> Result<(), Failure> {
    if ["-", "/dev/stdout"].iter().any(|name| path == Path::new(name)) {
        return print(bytes);
    }
    let result = follow_links(path).and_then(|target| match fs::metadata(&target) {
        Ok(existing) if existing.is_file() && is_among(&target, &existing, sources) => {
            Err(io::Error::other("it is one of the source files"))
        }
        // A device or a pipe is written to, and so is a file that a shell has opened for this process.
        Ok(existing) if !existing.is_file() || is_descriptor(&target) => {
            File::options().append(true).open(&target)?.write_all(bytes)
        }
        existing => replace(&target, bytes, existing.ok().map(|existing| existing.permissions())),
    });
    result.map_err(|error| Failure::input(format!("cannot write '{}': {error}", path.display())))
}

/// Whether a path names a file that is open in this process, as `/dev/fd/3` does.
fn is_descriptor(path: &Path) -> bool {
    ["/dev/fd", "/proc/self/fd"].iter().any(|directory| path.parent() == Some(Path::new(directory)))
}

/// Where a chain of links ends, which need not exist.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    const MAX_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        if !path.is_symlink() || is_descriptor(&path) {
            return Ok(path);
        }
        path = path.parent().unwrap_or(&path).join(fs::read_link(&path)?);
    }
    Err(io::Error::other("it is a loop of symbolic links"))
}

fn is_among(path: &Path, metadata: &fs::Metadata, sources: &[PathBuf]) -> bool {
    let has_same_length = |source: &&PathBuf| fs::metadata(source).is_ok_and(|other| other.len() == metadata.len());
    sources.iter().filter(has_same_length).any(|source| fs::canonicalize(source).ok() == fs::canonicalize(path).ok())
}

/// `permissions` are those of the file that is there.
fn replace(path: &Path, bytes: &[u8], permissions: Option<fs::Permissions>) -> io::Result<()> {
    #[cfg(unix)]
    let _until_the_temporary_file_is_gone = super::signals::Postponed::start();
    let directory = path.parent().unwrap_or(path);
    // The default would let only the owner read the output.
    let create = |temporary: &Path| File::create_new(temporary);
    let mut temporary = tempfile::Builder::new().prefix(".zspv-").suffix(".tmp").make_in(directory, create)?;
    permissions.map_or(Ok(()), |permissions| temporary.as_file().set_permissions(permissions))?;
    temporary.as_file_mut().write_all(bytes)?;
    Ok(temporary.into_temp_path().persist(path)?)
}
