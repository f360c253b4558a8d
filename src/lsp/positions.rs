//! Between the protocol's URIs and positions, and paths and byte offsets.

use std::ops::Range;
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, json};

const ESCAPED_IN_PATHS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~').remove(b':');

/// What a column counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf16,
}

pub fn path_of(uri: &Value) -> Option<PathBuf> {
    let path = percent_decode_str(uri.as_str()?.strip_prefix("file://")?).decode_utf8().ok()?;
    Some(if cfg!(windows) { path.trim_start_matches('/') } else { &path }.into())
}

pub fn uri_of(path: &Path) -> String {
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    format!("file:///{}", utf8_percent_encode(path.trim_start_matches("//?").trim_start_matches('/'), ESCAPED_IN_PATHS))
}

/// A text, with the start of each of its lines.
pub struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
    encoding: Encoding,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str, encoding: Encoding) -> Self {
        let starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self { text, starts, encoding }
    }

    fn width(&self, letter: char) -> usize {
        if self.encoding == Encoding::Utf8 { letter.len_utf8() } else { letter.len_utf16() }
    }

    /// The offset of a line and a column in bytes, both from 1.
    pub fn offset_of(&self, line: u32, column: u32) -> usize {
        self.starts.get(line as usize - 1).map_or(self.text.len(), |start| start + column as usize - 1)
    }

    /// A position past the end of its line means that end.
    pub fn offset(&self, position: &Value) -> Option<usize> {
        let start = *self.starts.get(position["line"].as_u64()? as usize)?;
        let line = self.text[start..].lines().next().unwrap_or_default();
        let mut remaining = position["character"].as_u64()? as usize;
        let passed = line.chars().take_while(|&letter| {
            remaining.checked_sub(self.width(letter)).inspect(|&rest| remaining = rest).is_some()
        });
        Some(start + passed.map(char::len_utf8).sum::<usize>())
    }

    fn position(&self, offset: usize) -> Value {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        json!({ "line": line, "character": self.text[self.starts[line]..offset].chars().map(|letter| self.width(letter)).sum::<usize>() })
    }

    pub fn range(&self, range: &Range<usize>) -> Value {
        json!({ "start": self.position(range.start), "end": self.position(range.end) })
    }
}
