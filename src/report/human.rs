//! Renders a diagnostic with excerpts of the source.

use std::ops::Range;

use codespan_reporting::diagnostic::{self as codespan, Label, LabelStyle};
use codespan_reporting::files::{self, Files};
use codespan_reporting::term::{self, termcolor::Buffer};

use super::{Diagnostic, Location, Severity, escape_controls, excerpt};

impl Diagnostic {
    /// The diagnostic for a person to read, ending in a blank line. `colour` adds ANSI escape sequences.
    pub fn render(&self, colour: bool) -> String {
        let mut buffer = if colour { Buffer::ansi() } else { Buffer::no_color() };
        let config = term::Config { start_context_lines: excerpt::MAX_LINES, ..term::Config::default() };
        let parts: Vec<&Self> = std::iter::once(self).chain(&self.notes).collect();
        // Advice that points nowhere goes under the excerpt before it.
        for group in parts.chunk_by(|_, next| next.location.is_none()) {
            let diagnostic = to_codespan(group[0], &group[1..]);
            if term::emit_to_write_style(&mut buffer, &config, &Excerpts, &diagnostic).is_err() {
                return format!("{self}\n\n");
            }
        }
        String::from_utf8_lossy(buffer.as_slice()).into_owned()
    }
}

fn to_codespan<'a>(part: &'a Diagnostic, advice: &[&Diagnostic]) -> codespan::Diagnostic<&'a Location> {
    let (severity, style) = match part.severity {
        Severity::Note => (codespan::Severity::Note, LabelStyle::Secondary),
        Severity::Warning => (codespan::Severity::Warning, LabelStyle::Primary),
        Severity::Error => (codespan::Severity::Error, LabelStyle::Primary),
        Severity::Bug => (codespan::Severity::Bug, LabelStyle::Primary),
    };
    let labels = part.location.iter().map(|location| Label::new(style, location, location.excerpt.marked.clone()));
    codespan::Diagnostic::new(severity)
        .with_message(part.message.lines().map(escape_controls).collect::<Vec<_>>().join("\n"))
        .with_labels_iter(labels)
        .with_notes_iter(advice.iter().map(|note| escape_controls(&note.message)))
}

/// Gives codespan the file of each location, with its long lines cut.
struct Excerpts;

impl<'a> Files<'a> for Excerpts {
    type FileId = &'a Location;
    type Name = String;
    type Source = &'a str;

    fn name(&'a self, location: &'a Location) -> Result<String, files::Error> {
        Ok(escape_controls(&location.path.to_string_lossy()))
    }

    fn source(&'a self, location: &'a Location) -> Result<&'a str, files::Error> {
        Ok(location.excerpt.file.as_ref().source())
    }

    fn line_index(&'a self, location: &'a Location, offset: usize) -> Result<usize, files::Error> {
        location.excerpt.file.line_index((), offset)
    }

    fn line_range(&'a self, location: &'a Location, line: usize) -> Result<Range<usize>, files::Error> {
        let (whole, shown) = (location.excerpt.file.line_range((), line)?, &location.excerpt.shown);
        Ok(whole.start.max(shown.start)..whole.end.min(shown.end))
    }

    /// The heading names the place that Zig would, and not the start of the underline.
    fn location(&'a self, Location { position, .. }: &'a Location, _: usize) -> Result<files::Location, files::Error> {
        Ok(files::Location { line_number: position.line as usize, column_number: position.column as usize })
    }
}
