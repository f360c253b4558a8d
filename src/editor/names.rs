//! What a name is, where it is declared, and where else it is used.

use std::ops::Range;
use std::path::PathBuf;

use super::{Indexed, NameKind, View};
use crate::sema::Coverage;
use crate::sema::Meaning;
use crate::source::{Provenance, Span};
use crate::syntax::Role;

/// Where a name is declared.
pub struct Place {
    /// For a file that is on disk, its identity.
    pub path: PathBuf,
    pub provenance: Provenance,
    /// Of the whole file.
    pub text: String,
    pub range: Range<usize>,
}

/// A name of the edited file, and the declaration that it means.
pub struct Target {
    pub name: String,
    kind: NameKind,
    /// Whether only its own function can name it.
    pub is_local: bool,
    pub range: Range<usize>,
    pub place: Place,
}

/// The words of one file that are spelt as a target is.
#[derive(Default)]
pub struct Uses {
    /// Those that mean it, among which its declaration may be.
    pub found: Vec<Range<usize>>,
    /// Those after a dot of which analysis knows nothing, or that mean something else as well.
    pub doubtful: Vec<Range<usize>>,
}

impl View<'_> {
    /// The bytes of the name at an offset, and Markdown about it.
    pub fn hover(&self, offset: usize) -> Option<(Range<usize>, String)> {
        self.inspect(Coverage::Around(offset), |file| {
            let word = file.word_at(offset)?;
            let meaning = file.inspector.likely_meaning(word)?;
            let description = file.inspector.describe(&word.text, meaning);
            let documentation = file.documentation(&description.documented);
            let details: String = file.inspector.details(meaning).iter().map(|line| format!("- {line}\n")).collect();
            let text = format!("```zig\n{}\n```\n\n{documentation}\n\n{details}", description.summary);
            Some((file.range(word.span), text.trim_end().into()))
        })
    }

    /// A name that a library merely passes on leads to the original.
    pub fn definition(&self, offset: usize) -> Option<Place> {
        self.inspect(Coverage::Around(offset), |file| {
            let mut meaning = file.inspector.likely_meaning(file.word_at(offset)?)?;
            if file.inspector.sources().is_library(meaning.definition?) {
                meaning = file.inspector.original(meaning);
            }
            self.place(file, meaning.definition?)
        })
    }

    pub fn target(&self, offset: usize) -> Option<Target> {
        self.inspect(Coverage::Around(offset), |file| {
            let word = file.word_at(offset)?;
            let meaning = *file.inspector.meanings(word).first()?;
            let (place, kind, is_local) = (self.place(file, meaning.definition?)?, meaning.kind, meaning.is_local);
            Some(Target { name: word.text.to_string(), kind, is_local, range: file.range(word.span), place })
        })
    }

    /// The target may have been found in another file, and through another program.
    pub fn uses(&self, target: &Target) -> Uses {
        let uses = self.inspect(Coverage::Whole, |file| {
            let mut uses = Uses::default();
            for word in file.words.iter().filter(|word| word.text == target.name) {
                let meanings = file.inspector.meanings(word);
                let agreeing = meanings.iter().filter(|meaning| self.is_target(file, meaning, target)).count();
                if agreeing > 0 {
                    uses.found.push(file.range(word.span));
                }
                let is_uncertain = meanings.is_empty() || (1..meanings.len()).contains(&agreeing);
                if word.role == Role::Member && is_uncertain && !target.is_local {
                    uses.doubtful.push(file.range(word.span));
                }
            }
            Some(uses)
        });
        uses.unwrap_or_default()
    }

    fn is_target(&self, file: &Indexed, meaning: &Meaning, target: &Target) -> bool {
        // Errors of one name are one error, wherever they are listed.
        if target.kind == NameKind::Error {
            return meaning.kind == NameKind::Error;
        }
        let place = meaning.definition.and_then(|span| self.locate(file, span));
        place.is_some_and(|(path, range)| path == target.place.path && range == target.place.range)
    }

    fn locate(&self, file: &Indexed, span: Span) -> Option<(PathBuf, Range<usize>)> {
        let source = file.inspector.sources().file(span.start)?;
        let path = match source.provenance {
            Provenance::Embedded => source.path.clone(),
            Provenance::User | Provenance::Installed => self.provider.identity(&source.path).ok()?,
        };
        Some((path, (span.start - source.base) as usize..(span.end - source.base) as usize))
    }

    fn place(&self, file: &Indexed, span: Span) -> Option<Place> {
        let (source, (path, range)) = (file.inspector.sources().file(span.start)?, self.locate(file, span)?);
        Some(Place { path, provenance: source.provenance, text: source.text.to_string(), range })
    }
}
