//! Between the protocol's URIs and positions, and paths and byte offsets.

use std::ops::Range;
use std::path::PathBuf;

use lsp_types::{Position, Url};

/// What a column counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf16,
}

/// `None` for what is not a file, such as a buffer that has never been saved.
pub fn path_of(uri: &Url) -> Option<PathBuf> {
    if uri.scheme() != "file" {
        return None;
    }
    // Only on Windows does `url` take a host. Elsewhere a share is spelt `//host/path`.
    uri.to_file_path().ok().or_else(|| {
        let path = Url::parse(&format!("file://{}", uri.path())).ok()?.to_file_path().ok()?;
        Some(format!("//{}{}", uri.host_str()?, path.to_str()?).into())
    })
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

    /// A position past the end of its line means that end, and one past the last line the end of the text.
    pub fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.starts.get(position.line as usize) else { return self.text.len() };
        let line = self.text[start..].lines().next().unwrap_or_default();
        let mut column = 0;
        for (offset, letter) in line.char_indices() {
            column += self.width(letter);
            if column > position.character as usize {
                return start + offset;
            }
        }
        start + line.len()
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let character: usize = self.text[self.starts[line]..offset].chars().map(|letter| self.width(letter)).sum();
        Position::new(line as u32, character as u32)
    }

    pub fn range(&self, range: &Range<usize>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(range.start), self.position(range.end))
    }
}
