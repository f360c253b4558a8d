//! Diagnostics as users see them: with paths, lines and columns in place of spans.

mod excerpt;
mod human;
#[cfg(feature = "cli")]
mod json;
mod zig;

use std::fmt;
use std::path::{Path, PathBuf};

#[cfg(feature = "cli")]
pub use json::to_json;
use rustc_hash::FxHashSet;

use self::excerpt::Excerpt;
use crate::diagnostic::{Error, Fix, Note};
use crate::source::{Provenance, SourceMap, Span, Text};

const MAX_ERRORS: usize = 1000;

/// A message about a program.
///
/// Its [`Display`](fmt::Display) form is `path:line:column: error: message`, and such a line for each note.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How bad it is.
    pub severity: Severity,
    /// One line.
    pub message: String,
    /// `None` if it is about no place in the source.
    pub location: Option<Location>,
    /// What explains it, in order. A note has no notes.
    pub notes: Vec<Diagnostic>,
    /// For a note whose advice is one edit: the text to replace, and what to put there.
    pub(crate) fix: Option<Box<(Location, String)>>,
}

/// The kind of a [`Diagnostic`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// Information that stops nothing.
    Note,
    /// A mistake in the input.
    Error,
    /// A mistake in the compiler.
    Bug,
    /// What is valid, but probably a mistake. It stops nothing.
    Warning,
}

/// A range of a source file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// As the file was named or imported.
    pub path: PathBuf,
    /// The place that Zig would report, such as the operator of an expression.
    pub position: Position,
    /// The first byte.
    pub start: Position,
    /// Just past the last byte.
    pub end: Position,
    excerpt: Excerpt,
}

/// A line and a column, both from 1. Columns count bytes, as Zig's do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// The line.
    pub line: u32,
    /// The column.
    pub column: u32,
}

impl Severity {
    /// The word before the message.
    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
            Self::Bug => "bug",
        }
    }
}

impl Diagnostic {
    /// Whether it makes a command fail.
    pub(crate) fn is_error(&self) -> bool {
        matches!(self.severity, Severity::Error | Severity::Bug)
    }

    /// An error about no place in the source.
    pub(crate) fn general(message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, message: message.into(), location: None, notes: Vec::new(), fix: None }
    }

    /// A note about no place in the source.
    pub(crate) fn note(message: impl Into<String>) -> Self {
        Self { severity: Severity::Note, ..Self::general(message) }
    }

    /// A message about a line and a column of a file, which is quoted if `text` still has that place.
    pub(crate) fn at(severity: Severity, message: String, path: &Path, position: Position, text: &str) -> Self {
        /// Beyond this, a place is not worth making up a file for.
        const FARTHEST: usize = 1 << 22;
        let [line, column] = [position.line, position.column].map(|number| (number as usize).clamp(1, FARTHEST) - 1);
        let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
        let is_there = text[start..].lines().next().is_some_and(|line| column < line.len());
        let (text, offset) = match is_there {
            true => (text.to_owned(), start + column),
            false => ("\n".repeat(line) + &" ".repeat(column + 1), line + column),
        };
        let mut sources = SourceMap::default();
        let offset = sources.add(path.into(), Text::Shared(text.into()), Provenance::User) + offset as u32;
        let location = Location::new(Span::new(offset, offset + 1), severity, &sources);
        Self { severity, location, ..Self::general(message) }
    }

    /// An error inside a standard library is shown at the user's code that led there.
    pub(crate) fn new(severity: Severity, mut error: Error, sources: &SourceMap) -> Self {
        let is_users = |note: &Note| note.span != Span::default() && !sources.is_library(note.span);
        if sources.is_library(error.span)
            && let Some(first) = error.notes.iter().position(is_users)
        {
            let origin = std::mem::replace(&mut error.span, error.notes.remove(first).span);
            let (advice, rest) = error
                .notes
                .into_iter()
                .filter(|note| !sources.is_library(note.span))
                .partition(|note| note.span == Span::default());
            error.notes = [advice, rest, vec![Note::new(origin, "the library reports it here")]].concat();
        }
        let one = |severity, span, message| Self {
            severity,
            location: Location::new(span, severity, sources),
            ..Self::general(message)
        };
        let note = |note: Note| Self {
            fix: note.fix.and_then(|fix| locate_fix(*fix, sources)),
            ..one(Severity::Note, note.span, note.message)
        };
        let notes = error.notes.into_iter().map(note).collect();
        Self { notes, ..one(severity, error.span, error.message) }
    }

    /// Errors in source order and without repeats. Files come in the order in which they were loaded.
    pub(crate) fn from_errors(errors: Vec<Error>, sources: &SourceMap) -> Vec<Self> {
        Self::sorted(Severity::Error, errors, sources)
    }

    /// The same for warnings.
    pub(crate) fn from_warnings(mut warnings: Vec<Error>, sources: &SourceMap) -> Vec<Self> {
        // How a test comes to be called explains nothing.
        let is_in_harness = |span: Span| {
            sources.is_embedded(span)
                && sources.file(span.caret).is_some_and(|file| file.path.starts_with("std/report"))
        };
        warnings.iter_mut().for_each(|warning| warning.notes.retain(|note| !is_in_harness(note.span)));
        Self::sorted(Severity::Warning, warnings, sources)
    }

    fn sorted(severity: Severity, mut errors: Vec<Error>, sources: &SourceMap) -> Vec<Self> {
        let shown_at = |error: &Error| {
            let mut spans = std::iter::once(error.span)
                .chain(error.notes.iter().map(|note| note.span).filter(|span| span.caret != 0));
            spans.find(|&span| !sources.is_library(span)).unwrap_or(error.span).caret
        };
        errors.sort_by_cached_key(shown_at);
        let mut seen = FxHashSet::default();
        errors.retain(|error| seen.insert((shown_at(error), error.message.clone())));
        let is_cut = errors.len() > MAX_ERRORS;
        let shown = errors.into_iter().take(MAX_ERRORS).map(|error| Self::new(severity, error, sources));
        let mut diagnostics: Vec<Self> = shown.collect();
        if is_cut {
            let message = format!("there are more {}s than the limit of {MAX_ERRORS}", severity.name());
            diagnostics.push(Self { severity, ..Self::general(message) });
        }
        diagnostics
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, part) in std::iter::once(self).chain(&self.notes).enumerate() {
            if index > 0 {
                formatter.write_str("\n")?;
            }
            if let Some(Location { path, position, .. }) = part.location.as_ref().or(self.location.as_ref()) {
                write!(formatter, "{}:{}:{}: ", path.display(), position.line, position.column)?;
            }
            write!(formatter, "{}: {}", part.severity.name(), escape_controls(&part.message))?;
        }
        Ok(())
    }
}

impl Location {
    fn new(span: Span, severity: Severity, sources: &SourceMap) -> Option<Self> {
        let file = sources.file(span.caret)?;
        let position = |offset| {
            let (line, column) = sources.line_column(offset);
            Position { line, column }
        };
        // Most notes name a declaration, whose body would bury the error.
        let max_lines = if severity == Severity::Note { 1 } else { excerpt::MAX_LINES };
        Some(Self {
            path: file.path.clone(),
            position: position(span.caret),
            start: position(span.start),
            end: position(span.end),
            excerpt: Excerpt::new(file, span, max_lines),
        })
    }
}

fn locate_fix(Fix { end, old, new }: Fix, sources: &SourceMap) -> Option<Box<(Location, String)>> {
    let span = Span::new(end.checked_sub(old.len() as u32)?, end);
    if sources.is_library(span) || sources.text(span) != old {
        return None;
    }
    Some(Box::new((Location::new(span, Severity::Note, sources)?, new)))
}

/// Keeps a message that quotes the user's text on one line, and harmless to a terminal.
pub(crate) fn escape_controls(message: &str) -> String {
    let mut escaped = String::with_capacity(message.len());
    for letter in message.chars() {
        if letter.is_control() { escaped.extend(letter.escape_default()) } else { escaped.push(letter) }
    }
    escaped
}
