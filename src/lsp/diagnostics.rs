//! Publishing diagnostics. Several shaders may find errors in one file, so each file shows what they all found.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use lsp_types::notification::PublishDiagnostics;
use lsp_types::{DiagnosticRelatedInformation, DiagnosticSeverity, PublishDiagnosticsParams, Range, TextEdit};

use super::Server;
use super::positions::Lines;
use super::transport::notify;
use super::workspace::identity;
use crate::report::{Diagnostic, Location, Severity};

/// For each file that was checked: what that found, and in which file.
pub type Published = BTreeMap<PathBuf, Vec<(PathBuf, lsp_types::Diagnostic)>>;

pub struct Finding {
    pub diagnostic: lsp_types::Diagnostic,
    /// Each has the advice as its title.
    pub fixes: Vec<(String, TextEdit)>,
}

/// A file with more errors than this is beyond reading them.
const MAX_PER_CHECK: usize = 200;

impl Server {
    /// Replaces what checking `checked` found before.
    pub(super) fn publish(&mut self, checked: &Path, diagnostics: Vec<Diagnostic>) {
        let checked = identity(checked);
        let found: Vec<_> =
            diagnostics.iter().take(MAX_PER_CHECK).map(|diagnostic| self.translate(diagnostic, &checked)).collect();
        let mut files: BTreeSet<_> = found.iter().map(|found| found.0.clone()).chain([checked.clone()]).collect();
        let before =
            if found.is_empty() { self.published.remove(&checked) } else { self.published.insert(checked, found) };
        files.extend(before.into_iter().flatten().map(|found| found.0));
        for file in files {
            let Some(uri) = self.workspace.uri(&file) else { continue };
            let (diagnostics, version) = (self.found_in(&file), self.workspace.version(&file));
            notify::<PublishDiagnostics>(PublishDiagnosticsParams { uri, diagnostics, version });
        }
    }

    /// What all the checks found in a file, without repeats.
    fn found_in(&self, file: &Path) -> Vec<lsp_types::Diagnostic> {
        let mut shown: Vec<lsp_types::Diagnostic> = Vec::new();
        for (_, diagnostic) in self.published.values().flatten().filter(|found| found.0 == file) {
            if !shown.iter().any(|other| other.range == diagnostic.range && other.message == diagnostic.message) {
                shown.push(diagnostic.clone());
            }
        }
        shown
    }

    /// What is wrong in a file as it is now, with the edits that would follow its advice.
    pub(super) fn current_findings(&self, file: &Path) -> Vec<Finding> {
        let diagnostics = self.ask(file, |view| Some(view.check().diagnostics)).unwrap_or_default();
        let fix = |note: &Diagnostic| {
            let (location, text) = note.fix.as_deref()?;
            let (_, range) = self.place(location).filter(|place| place.0 == file)?;
            Some((note.message.clone(), TextEdit::new(range, text.clone())))
        };
        let findings = diagnostics.iter().take(MAX_PER_CHECK).filter_map(|found| {
            let (place, diagnostic) = self.translate(found, file);
            (place == file).then(|| Finding { diagnostic, fixes: found.notes.iter().filter_map(fix).collect() })
        });
        findings.collect()
    }

    /// The file, and the range in it. `None` for a file of the embedded library.
    fn place(&self, location: &Location) -> Option<(PathBuf, Range)> {
        if !location.path.is_absolute() {
            return None;
        }
        let file = identity(&location.path);
        let text = self.workspace.text(&file)?;
        let lines = Lines::new(&text, self.encoding);
        // Underlining all of a long construct would hide the errors inside it.
        let is_short = location.start.line == location.end.line;
        let [start, caret, end] =
            [location.start, location.position, location.end].map(|at| lines.offset_of(at.line, at.column));
        let line_end = text.get(caret..).map_or(caret, |rest| caret + rest.lines().next().map_or(0, str::len));
        let range = lines.range(&if is_short { start..end } else { caret..line_end });
        Some((file, range))
    }

    fn related(&self, note: &Diagnostic) -> Option<DiagnosticRelatedInformation> {
        let (file, range) = self.place(note.location.as_ref()?)?;
        let location = lsp_types::Location { uri: self.workspace.uri(&file)?, range };
        Some(DiagnosticRelatedInformation { location, message: note.message.clone() })
    }

    /// One without a place of its own goes at the top of the checked file.
    fn translate(&self, diagnostic: &Diagnostic, checked: &Path) -> (PathBuf, lsp_types::Diagnostic) {
        let place = diagnostic.location.as_ref().and_then(|location| self.place(location));
        let (file, range) = place.unwrap_or_else(|| (checked.into(), Range::default()));
        let advice = diagnostic.notes.iter().filter(|note| note.location.is_none());
        let lines: Vec<&str> = std::iter::once(diagnostic).chain(advice).map(|part| part.message.as_str()).collect();
        let severity = match diagnostic.severity {
            Severity::Note => DiagnosticSeverity::INFORMATION,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Error | Severity::Bug => DiagnosticSeverity::ERROR,
        };
        let translated = lsp_types::Diagnostic {
            range,
            severity: Some(severity),
            source: Some("zspv".into()),
            message: lines.join("\n"),
            related_information: Some(diagnostic.notes.iter().filter_map(|note| self.related(note)).collect()),
            ..Default::default()
        };
        (file, translated)
    }
}
