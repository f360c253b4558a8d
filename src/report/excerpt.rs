//! The part of a source file that a diagnostic shows.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use codespan_reporting::files::SimpleFile;

use crate::source::{SourceFile, Span};

/// Of a long line, only this many bytes are shown on each side of the place that a diagnostic points at.
const RADIUS: usize = 160;
/// The most lines that any excerpt has.
pub const MAX_LINES: usize = 8;

/// A whole file, and the bytes of it to show and to underline.
#[derive(Clone)]
pub struct Excerpt {
    pub file: Arc<SimpleFile<&'static str, String>>,
    pub shown: Range<usize>,
    /// Within `shown`.
    pub marked: Range<usize>,
    /// The byte that the diagnostic points at.
    pub caret: usize,
}

impl Excerpt {
    /// Of a construct with more than `max_lines`, or with a long line, only the line of the caret is shown.
    pub fn new(source: &SourceFile, span: Span, max_lines: usize) -> Self {
        let file = Arc::clone(source.printable());
        let text = file.source();
        let local = |offset: u32| text.floor_char_boundary(offset.saturating_sub(source.base) as usize);
        let caret = local(span.caret);
        let (start, end) = (local(span.start).min(caret), local(span.end).max(caret));
        let whole = line_around(text, start).start..line_around(text, end).end;
        if is_compact(&text[whole.clone()], max_lines) {
            return Self { file, shown: whole, marked: start..end, caret };
        }
        let shown = line_around(text, caret);
        let start = if shown.contains(&start) { start } else { caret };
        let marked = start..end.min(shown.end);
        Self { file, shown, marked, caret }
    }

    pub fn caret_line(&self) -> Range<usize> {
        line_around(self.file.source(), self.caret)
    }

    fn shown_text(&self) -> &str {
        &self.file.source()[self.shown.clone()]
    }
}

/// The line that holds `offset`, without its end, as far as [`RADIUS`] reaches.
fn line_around(text: &str, offset: usize) -> Range<usize> {
    let low = text.floor_char_boundary(offset.saturating_sub(RADIUS));
    let high = text.floor_char_boundary(offset + RADIUS);
    let start = text[low..offset].rfind('\n').map_or(low, |found| low + found + 1);
    let end = text[offset..high].find(['\r', '\n']).map_or(high, |found| offset + found);
    start..end
}

fn is_compact(text: &str, max_lines: usize) -> bool {
    let longest_line = 2 * RADIUS;
    text.len() <= max_lines * longest_line
        && text.lines().count() <= max_lines
        && text.lines().all(|line| line.len() <= longest_line)
}

/// The rest of the file makes no difference to a diagnostic.
impl PartialEq for Excerpt {
    fn eq(&self, other: &Self) -> bool {
        self.shown_text() == other.shown_text()
    }
}

impl Eq for Excerpt {}

impl fmt::Debug for Excerpt {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.shown_text().fmt(formatter)
    }
}
