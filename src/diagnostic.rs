//! Errors, with the notes that explain them.

use std::cell::Cell;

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
    /// What following the advice comes to, if that is one edit.
    pub fix: Option<Box<Fix>>,
}

/// An edit of source text. It is only offered if the text before `end` really is `old`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub end: u32,
    pub old: String,
    pub new: String,
}

impl Note {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), fix: None }
    }

    pub fn advice(message: impl Into<String>) -> Self {
        Self::new(Span::default(), message)
    }

    /// For a name that ends at the offset `end`.
    pub fn misspelling(end: u32, written: &str, meant: &str) -> Self {
        Self::advice(format!("did you mean '{meant}'?")).replacing(end, written, meant)
    }

    /// Says that the advice is to put `new` for the text `old`, which ends at the offset `end`.
    #[must_use]
    pub fn replacing(self, end: u32, old: &str, new: &str) -> Self {
        Self { fix: Some(Box::new(Fix { end, old: old.into(), new: new.into() })), ..self }
    }
}

impl Error {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), notes: Vec::new() }
    }

    /// An error for valid Zig that this compiler cannot translate.
    pub fn unsupported(span: Span, what: impl std::fmt::Display) -> Self {
        Self::new(span, format!("unsupported: {what}"))
    }

    pub fn is_unsupported(&self) -> bool {
        self.message.starts_with("unsupported: ")
    }

    /// Locates the error at `span`, unless it has a place already.
    #[must_use]
    pub fn or_at(self, span: Span) -> Self {
        if self.span == Span::default() { Self { span, ..self } } else { self }
    }

    /// Adds a note that points at other source text.
    #[must_use]
    pub fn note(self, span: Span, message: impl Into<String>) -> Self {
        self.with([Note::new(span, message)])
    }

    #[must_use]
    pub fn with(mut self, notes: impl IntoIterator<Item = Note>) -> Self {
        self.notes.extend(notes);
        self
    }

    /// Adds a note that says what to do.
    #[must_use]
    pub fn help(self, message: impl Into<String>) -> Self {
        self.note(Span::default(), message)
    }
}

/// Looking for the [`closest`] name is slow, so a stage stops after this many errors in a file.
pub const ERRORS_WITH_SUGGESTIONS: usize = 100;

/// The candidate that `name` is most likely a misspelling of.
pub fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // The distance takes time in proportion to the product of the lengths.
    const LONGEST_NAME: usize = 100;
    let limit = (name.len() <= LONGEST_NAME).then_some(name.len() / 3)?;
    let lowercase = name.to_lowercase();
    let plausible =
        candidates.into_iter().filter(|candidate| *candidate != name && candidate.len().abs_diff(name.len()) <= limit);
    let distances = plausible.map(|candidate| (strsim::osa_distance(&lowercase, &candidate.to_lowercase()), candidate));
    distances.min().filter(|&(distance, _)| distance <= limit).map(|(_, candidate)| candidate)
}

thread_local! {
    static CURRENT_DECLARATION: Cell<Span> = const { Cell::new(Span { start: 0, caret: 0, end: 0 }) };
}

/// Records what this thread is compiling, for the report of an internal error. Returns what it was before.
pub fn set_current_declaration(span: Span) -> Span {
    CURRENT_DECLARATION.replace(span)
}

pub fn current_declaration() -> Span {
    CURRENT_DECLARATION.get()
}
