//! What an editor shows all through a file: the kind of each name, and hints between the words.

use std::ops::Range;

use super::{HintKind, NameKind, View};
use crate::options::{Options, Warnings};
use crate::report::{Diagnostic, Severity};
use crate::sema::Coverage;

pub struct Hint {
    /// It follows the text that ends here.
    pub offset: usize,
    pub kind: HintKind,
    pub text: String,
    pub explanation: Option<String>,
}

pub struct Highlight {
    pub range: Range<usize>,
    pub kind: NameKind,
    pub is_declaration: bool,
}

impl View<'_> {
    /// Each name whose meaning is known, in order.
    pub fn highlights(&self) -> Vec<Highlight> {
        let highlights = self.inspect(Coverage::Whole, |file| {
            let highlights = file.words.iter().filter_map(|word| {
                let meaning = file.inspector.likely_meaning(word)?;
                let is_declaration = meaning.definition.is_some_and(|span| span.start == word.span.start);
                Some(Highlight { range: file.range(word.span), kind: meaning.kind, is_declaration })
            });
            Some(highlights.collect())
        });
        highlights.unwrap_or_default()
    }

    /// Types and offsets, and once the program has no errors, what `--explain` says. `text` is that of the file.
    pub fn hints(&self, text: &str) -> Vec<Hint> {
        let hints = self.inspect(Coverage::Whole, |file| {
            let (base, found) = (file.base, file.inspector.hints().into_iter());
            let hint = |found: crate::sema::InlayHint| Hint {
                offset: (found.offset - base) as usize,
                kind: found.kind,
                text: found.text,
                explanation: None,
            };
            Some(found.map(hint).collect())
        });
        let mut hints: Vec<_> = hints.unwrap_or_default();
        let options = &Options { explain: true, warnings: Warnings::Off, ..self.options.clone() };
        hints.extend(View { options, ..*self }.check().diagnostics.iter().filter_map(|note| self.cost(note, text)));
        hints.sort_by_key(|hint| hint.offset);
        hints
    }

    /// The first clause of a note, at the end of its line.
    fn cost(&self, note: &Diagnostic, text: &str) -> Option<Hint> {
        let location = note.location.as_ref().filter(|_| note.severity == Severity::Note)?;
        if self.provider.identity(&location.path).ok()? != self.file {
            return None;
        }
        let lines = text.split_inclusive('\n').take(location.position.line as usize);
        let offset = text[..lines.map(str::len).sum()].trim_end().len();
        let clause = note.message.split(", ").next()?;
        Some(Hint { offset, kind: HintKind::Remark, text: clause.into(), explanation: Some(note.to_string()) })
    }
}
