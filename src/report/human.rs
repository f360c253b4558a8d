//! Renders a diagnostic with excerpts of the source.

use std::ops::Range;

use codespan_reporting::diagnostic::{self as codespan, Label, LabelStyle};
use codespan_reporting::files::{self, Files};
use codespan_reporting::term::{self, termcolor::Buffer};

use super::{Diagnostic, Location, Severity, escape_controls};

impl Diagnostic {
    /// The diagnostic for a person to read, ending in a blank line. `colour` adds ANSI escape sequences.
    pub fn render(&self, colour: bool) -> String {
        let mut buffer = if colour { Buffer::ansi() } else { Buffer::no_color() };
        let parts: Vec<&Self> = std::iter::once(self).chain(&self.notes).collect();
        // Advice that points nowhere goes under the excerpt before it.
        for group in parts.chunk_by(|_, next| next.location.is_none()) {
            let (part, advice) = (group[0], &group[1..]);
            let (severity, style) = match part.severity {
                Severity::Note => (codespan::Severity::Note, LabelStyle::Secondary),
                Severity::Error => (codespan::Severity::Error, LabelStyle::Primary),
                Severity::Bug => (codespan::Severity::Bug, LabelStyle::Primary),
            };
            let diagnostic = codespan::Diagnostic::new(severity)
                .with_message(part.message.lines().map(escape_controls).collect::<Vec<_>>().join("\n"))
                .with_labels_iter(
                    part.location.iter().map(|location| Label::new(style, (), location.excerpt.marked.clone())),
                )
                .with_notes_iter(advice.iter().map(|note| escape_controls(&note.message)));
            if term::emit_to_write_style(
                &mut buffer,
                &term::Config::default(),
                &OneLine(part.location.as_ref()),
                &diagnostic,
            )
            .is_err()
            {
                return format!("{self}\n\n");
            }
        }
        String::from_utf8_lossy(buffer.as_slice()).into_owned()
    }
}

/// Presents an excerpt as a file, with the line and column of its location.
struct OneLine<'a>(Option<&'a Location>);

impl OneLine<'_> {
    fn location(&self) -> Result<&Location, files::Error> {
        self.0.ok_or(files::Error::FileMissing)
    }
}

impl<'a> Files<'a> for OneLine<'a> {
    type FileId = ();
    type Name = String;
    type Source = &'a str;

    fn name(&'a self, (): ()) -> Result<String, files::Error> {
        Ok(escape_controls(&self.location()?.path.to_string_lossy()))
    }

    fn source(&'a self, (): ()) -> Result<&'a str, files::Error> {
        Ok(&self.location()?.excerpt.text)
    }

    fn line_index(&'a self, (): (), _: usize) -> Result<usize, files::Error> {
        Ok(0)
    }

    fn line_number(&'a self, (): (), _: usize) -> Result<usize, files::Error> {
        Ok(self.location()?.position.line as usize)
    }

    fn column_number(&'a self, (): (), _: usize, _: usize) -> Result<usize, files::Error> {
        Ok(self.location()?.position.column as usize)
    }

    fn line_range(&'a self, (): (), _: usize) -> Result<Range<usize>, files::Error> {
        Ok(0..self.location()?.excerpt.text.len())
    }
}
