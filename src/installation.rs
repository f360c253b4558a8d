//! Which standard library a program uses, and where the user's Zig keeps its own.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use bumpalo::Bump;

use crate::embedded::ZIG_SERIES;
use crate::syntax::{self, ast::NodeKind};

const ADVICE: &str = "'--zig-lib-dir DIR' names a library without running Zig";

#[derive(Clone, Debug, Default)]
pub enum Library {
    #[default]
    Embedded,
    /// That of the `zig` on `PATH`.
    Zig,
    /// The `lib` directory of an installation.
    Directory(PathBuf),
}

impl Library {
    pub fn from_name(name: &str) -> Option<Self> {
        match name {
            "embedded" => Some(Self::Embedded),
            "zig" => Some(Self::Zig),
            _ => None,
        }
    }

    /// The directory that holds `std`; `None` for the embedded library.
    pub fn directory(&self) -> Result<Option<PathBuf>, String> {
        // The language server asks at every keystroke. Only success is kept, so that installing Zig mends a failure.
        static FOUND: OnceLock<PathBuf> = OnceLock::new();
        match (self, FOUND.get()) {
            (Self::Embedded, _) => Ok(None),
            (Self::Directory(directory), _) | (Self::Zig, Some(directory)) => Ok(Some(directory.clone())),
            (Self::Zig, None) => ask_zig().map(|directory| Some(FOUND.get_or_init(|| directory).clone())),
        }
    }
}

fn ask_zig() -> Result<PathBuf, String> {
    let environment = run_zig("env")?;
    // An older Zig answers in JSON.
    let version = match zon_string(&environment, "version") {
        Some(version) => String::from_utf8_lossy(&version).into_owned(),
        None => run_zig("version")?.trim().to_owned(),
    };
    if !version.strip_prefix(ZIG_SERIES).is_some_and(|rest| rest.starts_with('.')) {
        return Err(format!(
            "the 'zig' on PATH is version {version}, and zspv needs the standard library of Zig {ZIG_SERIES}; {ADVICE}"
        ));
    }
    let directory = zon_string(&environment, "lib_dir").and_then(path_from_bytes);
    let directory = directory.ok_or_else(|| format!("'zig env' names no 'lib_dir'; {ADVICE}"))?;
    // Zig gives a relative path if its library is below the working directory.
    Ok(std::path::absolute(&directory).unwrap_or(directory))
}

fn run_zig(command: &str) -> Result<String, String> {
    let failure = |cause: &str| format!("cannot run 'zig {command}' to find Zig's standard library: {cause}; {ADVICE}");
    let output =
        Command::new("zig").arg(command).stdin(Stdio::null()).output().map_err(|cause| match cause.kind() {
            std::io::ErrorKind::NotFound => failure("there is no 'zig' on PATH"),
            _ => failure(&cause.to_string()),
        })?;
    if !output.status.success() {
        return Err(failure(String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or("it failed")));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// The string in a field of a ZON struct.
fn zon_string(text: &str, name: &str) -> Option<Vec<u8>> {
    let arena = Bump::new();
    let NodeKind::StructInit(_, fields) = syntax::parse_zon(&arena, text, 1, &mut Vec::new()).kind else { return None };
    match fields.iter().find(|field| field.name.text == name)?.value.kind {
        NodeKind::String(bytes) => Some(bytes.to_vec()),
        _ => None,
    }
}

fn path_from_bytes(bytes: Vec<u8>) -> Option<PathBuf> {
    #[cfg(unix)]
    let path = <OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes);
    #[cfg(not(unix))]
    let path = OsString::from(String::from_utf8(bytes).ok()?);
    (!path.is_empty()).then(|| path.into())
}
