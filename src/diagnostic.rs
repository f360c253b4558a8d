//! Errors, with the notes that explain them.

use crate::source::Span;

/// An error as the stages report it: positions are still spans.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub span: Span,
    pub message: String,
    pub notes: Vec<Note>,
}

/// More about an [`Error`]. A note with the default span is advice that points nowhere.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub span: Span,
    pub message: String,
}

impl Error {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), notes: Vec::new() }
    }

    /// An error for valid Zig that this compiler cannot translate.
    pub fn unsupported(span: Span, what: impl std::fmt::Display) -> Self {
        Self::new(span, format!("unsupported: {what}"))
    }

    /// Adds a note that points at other source text.
    #[must_use]
    pub fn note(mut self, span: Span, message: impl Into<String>) -> Self {
        self.notes.push(Note { span, message: message.into() });
        self
    }

    /// Adds a note that says what to do.
    #[must_use]
    pub fn help(self, message: impl Into<String>) -> Self {
        self.note(Span::default(), message)
    }
}
