//! `--depfile`: the files that a build read, as a rule.
//!
//! make, ninja and Zig's build system each undo different escapes. A path that its reader would take for another is
//! refused, since the build would otherwise go stale in silence.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    Make,
    Ninja,
    Zig,
}

impl Reader {
    pub fn from_name(name: &str) -> Option<Self> {
        [Self::Make, Self::Ninja, Self::Zig].into_iter().find(|reader| reader.name() == name)
    }

    /// The likely reader of a depfile at this path. ninja also reads nearly all that is written for make.
    pub fn of(depfile: &Path) -> Self {
        if depfile.iter().any(|part| part == ".zig-cache") { Self::Zig } else { Self::Make }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Make => "make",
            Self::Ninja => "ninja",
            Self::Zig => "zig",
        }
    }

    /// The bytes for which it has no escape.
    fn unreadable(self) -> &'static [u8] {
        match self {
            Self::Make => b"\n\r\t;|",
            Self::Ninja => b"\n\r\t;|*<>^`",
            Self::Zig => b"\n\r\t",
        }
    }

    fn refuse(self, path: &Path, byte: u8) -> String {
        format!("a depfile for {} cannot name {path:?}, because of its {:?}", self.name(), char::from(byte))
    }

    fn spell(self, path: &Path) -> Result<Vec<u8>, String> {
        let bytes = path.as_os_str().as_encoded_bytes();
        let spelling = match bytes.iter().find(|byte| self.unreadable().contains(byte)) {
            Some(&byte) => Err(byte),
            None if self == Self::Zig => spell_for_zig(bytes),
            None => spell_for_make(bytes),
        };
        spelling.map_err(|byte| self.refuse(path, byte))
    }
}

/// The text of a depfile which says that `target` is made from `files`.
pub fn text(reader: Reader, target: &Path, files: &[PathBuf]) -> Result<Vec<u8>, String> {
    let files: IndexSet<&Path> = files.iter().map(PathBuf::as_path).collect();
    let spellings = files.iter().map(|file| reader.spell(file)).collect::<Result<Vec<_>, _>>()?;
    // Zig ignores the target, but stumbles over some spellings of it.
    let mut text = reader.spell(if reader == Reader::Zig { Path::new("module") } else { target })?;
    text.extend(b": ");
    text.extend(spellings.join(&b' '));
    text.push(b'\n');
    if reader == Reader::Make {
        // In these two places make sees an assignment.
        let mut leading = [target].into_iter().chain(files.first().copied());
        if let Some(path) = leading.find(|path| path.as_os_str().as_encoded_bytes().contains(&b'=')) {
            return Err(reader.refuse(path, b'='));
        }
        text.extend(spellings.iter().filter_map(|spelling| empty_rule(spelling)).flatten());
    }
    Ok(text)
}

/// With this, a file that has gone makes its target stale. Without, it stops make.
///
/// `None` where the rule would be a pattern or an assignment.
fn empty_rule(spelling: &[u8]) -> Option<Vec<u8>> {
    let is_plain = !spelling.contains(&b'%') && !spelling.contains(&b'=');
    is_plain.then(|| [spelling, b":\n"].concat())
}

/// ninja knows the same escapes. The error is the byte at fault.
fn spell_for_make(path: &[u8]) -> Result<Vec<u8>, u8> {
    let mut spelling = Vec::new();
    for (position, &byte) in path.iter().enumerate() {
        match byte {
            b':' if cfg!(windows) && position == 1 => spelling.push(byte),
            b'\\' if matches!(path.get(position + 1), None | Some(b' ' | b'#' | b':')) => return Err(byte),
            b' ' | b'#' | b':' => spelling.extend([b'\\', byte]),
            b'$' => spelling.extend(b"$$"),
            _ => spelling.push(byte),
        }
    }
    Ok(spelling)
}

/// Zig takes everything between quotes as it is. Outside them it undoes only the escape of a space.
fn spell_for_zig(path: &[u8]) -> Result<Vec<u8>, u8> {
    if !path.contains(&b'"') {
        return Ok([b"\"", path, b"\""].concat());
    }
    if path.starts_with(b"\"") || path.contains(&b'\\') {
        return Err(b'"');
    }
    Ok(path.split(|&byte| byte == b' ').collect::<Vec<_>>().join(&b"\\ "[..]))
}
