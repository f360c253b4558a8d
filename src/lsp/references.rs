//! The uses of a name in all files, and renaming them.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use lsp_types::notification::ShowMessage;
use lsp_types::{Location, MessageType, ShowMessageParams, TextEdit, WorkspaceEdit};

use super::Server;
use super::positions::Lines;
use super::requests::{Document, Refusal};
use super::transport::notify;
use crate::editor::{Edited, Target, Uses, View};
use crate::report::Diagnostic;
use crate::source::Provenance;
use crate::zig_text;

/// The uses in one file.
struct Found {
    file: PathBuf,
    text: String,
    uses: Uses,
}

impl Server {
    pub(super) fn references(&self, document: &Document) -> Result<Vec<Location>, Refusal> {
        let cursor = document.cursor()?;
        let Some(target) = self.ask(document.file, |view| view.target(cursor)) else { return Ok(Vec::new()) };
        let mut locations = Vec::new();
        if document.question.includes_declaration() {
            locations.extend(self.location(&target.place));
        }
        for Found { file, text, uses } in self.find_uses(&target, document.file) {
            let Some(uri) = self.workspace.uri(&file) else { continue };
            let lines = Lines::new(&text, self.encoding);
            let others = uses.found.iter().filter(|&range| file != target.place.path || *range != target.place.range);
            locations.extend(others.map(|range| Location::new(uri.clone(), lines.range(range))));
        }
        Ok(locations)
    }

    /// Analyses each file that has the target's name in its text.
    fn find_uses(&self, target: &Target, asking: &Path) -> Vec<Found> {
        let mut files = if target.is_local { BTreeSet::new() } else { self.workspace.zig_files(Some(asking)) };
        files.insert(asking.into());
        let texts = files.into_iter().filter_map(|file| Some((self.workspace.text(&file)?, file)));
        let mentioning = texts.filter(|(text, _)| text.contains(&target.name));
        mentioning.map(|(text, file)| Found { uses: self.uses_in(&file, target), file, text }).collect()
    }

    /// Generic code may be understood only through a program that calls it, so all are tried while there is doubt.
    fn uses_in(&self, file: &Path, target: &Target) -> Uses {
        let mut all: Option<Uses> = None;
        self.ask(file, |view| {
            let uses = view.uses(target);
            let all = match &mut all {
                Some(all) => {
                    all.doubtful.retain(|range| uses.doubtful.contains(range));
                    all.found.extend(uses.found);
                    all
                }
                None => all.insert(uses),
            };
            all.doubtful.is_empty().then_some(())
        });
        let mut all = all.unwrap_or_default();
        all.found.sort_by_key(|range| range.start);
        all.found.dedup();
        all
    }

    fn renamable(&self, document: &Document) -> Result<Target, Refusal> {
        let cursor = document.cursor()?;
        match self.ask(document.file, |view| view.target(cursor)) {
            None => Err(Refusal::failed("there is no name here whose declaration is known")),
            Some(target) if target.place.provenance != Provenance::User => {
                Err(Refusal::failed(format!("'{}' is declared in a library", target.name)))
            }
            Some(target) => Ok(target),
        }
    }

    pub(super) fn prepare_rename(&self, document: &Document) -> Result<lsp_types::Range, Refusal> {
        Ok(document.lines.range(&self.renamable(document)?.range))
    }

    /// Refuses a name that gives any file an error more than it has.
    pub(super) fn rename(&self, document: &Document) -> Result<WorkspaceEdit, Refusal> {
        let name = document.question.new_name.as_deref().ok_or_else(|| Refusal::invalid("there is no new name"))?;
        if zig_text::identifier(name) != name {
            return Err(Refusal::failed(format!("'{name}' is not an identifier")));
        }
        let target = self.renamable(document)?;
        let found = self.find_uses(&target, document.file);
        let changed = || found.iter().filter(|found| !found.uses.found.is_empty());
        let renamed = |found: &Found| (found.file.clone(), replaced(&found.text, &found.uses.found, name));
        let texts: Vec<_> = changed().map(renamed).collect();
        // A clash is where the name is declared, and what other files say follows from it.
        let mut files = [&target.place.path].into_iter().chain(found.iter().map(|found| &found.file));
        if let Some(error) = files.find_map(|file| self.new_error(file, &texts)) {
            return Err(Refusal::failed(format!("'{}' cannot be renamed to '{name}': {}", target.name, error.message)));
        }
        self.warn_of_doubts(&found, &target);
        let changes = changed().filter_map(|found| {
            let lines = Lines::new(&found.text, self.encoding);
            let edits = found.uses.found.iter().map(|range| TextEdit::new(lines.range(range), name.into()));
            Some((self.workspace.uri(&found.file)?, edits.collect()))
        });
        Ok(WorkspaceEdit::new(changes.collect()))
    }

    /// An error that other texts for some files bring to a program with this file.
    fn new_error(&self, file: &Path, texts: &[(PathBuf, String)]) -> Option<Diagnostic> {
        let errors = |view: View| view.check().diagnostics.into_iter().filter(Diagnostic::is_error).collect::<Vec<_>>();
        self.ask(file, |view| {
            let (before, after) =
                (errors(view), errors(View { provider: &Edited { provider: view.provider, texts }, ..view }));
            // A message may have the name in it, but no line moves.
            let line = |error: &Diagnostic| error.location.as_ref().map(|at| (at.path.clone(), at.position.line));
            let count = |errors: &[Diagnostic], error| errors.iter().filter(|other| line(other) == line(error)).count();
            after.iter().find(|&error| count(&after, error) > count(&before, error)).cloned()
        })
    }

    /// Tells the user of the places that may mean the target, which no check has reached.
    fn warn_of_doubts(&self, found: &[Found], target: &Target) {
        let mut places = Vec::new();
        for Found { file, text, uses } in found {
            let (name, lines) = (file.file_name().unwrap_or_default().display(), Lines::new(text, self.encoding));
            places.extend(uses.doubtful.iter().map(|range| format!("{name}:{}", lines.position(range.start).line + 1)));
        }
        if !places.is_empty() {
            let message = format!("check what '.{}' means at {}", target.name, places.join(", "));
            notify::<ShowMessage>(ShowMessageParams { typ: MessageType::WARNING, message });
        }
    }
}

/// The ranges are in order.
fn replaced(text: &str, ranges: &[Range<usize>], name: &str) -> String {
    let mut text = text.to_owned();
    ranges.iter().rev().for_each(|range| text.replace_range(range.clone(), name));
    text
}
