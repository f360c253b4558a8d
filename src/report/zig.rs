//! Renders a diagnostic as Zig shows its own, so that those of a shader and of its host read alike in one build.

use std::fmt::Write;

use super::{Diagnostic, Location, escape_controls};

impl Diagnostic {
    /// For the message and for each note: its place and text, its line of source, and marks under that.
    pub(crate) fn render_as_zig(&self) -> String {
        let mut text = String::new();
        for part in std::iter::once(self).chain(&self.notes) {
            if let Some(Location { path, position, .. }) = part.location.as_ref().or(self.location.as_ref()) {
                let _ = write!(
                    text,
                    "{}:{}:{}: ",
                    escape_controls(&path.to_string_lossy()),
                    position.line,
                    position.column
                );
            }
            let _ = writeln!(text, "{}: {}", part.severity.name(), escape_controls(&part.message));
            text.extend(part.location.as_ref().map(marked_line));
        }
        text
    }
}

/// The line of the caret, and below it `~~^~~` as far as the construct reaches in that line.
fn marked_line(Location { excerpt, .. }: &Location) -> String {
    let (source, line) = (excerpt.file.source(), excerpt.caret_line());
    let caret = excerpt.caret.clamp(line.start, line.end);
    let (start, end) = (excerpt.marked.start.clamp(line.start, caret), excerpt.marked.end.clamp(caret, line.end));
    let width = |from: usize, to: usize| source[from..to].chars().count();
    let (indent, before) = (" ".repeat(width(line.start, start)), "~".repeat(width(start, caret)));
    let after = "~".repeat(width(caret, end).saturating_sub(1));
    format!("{}\n{indent}{before}^{after}\n", source[line].replace('\t', " "))
}
