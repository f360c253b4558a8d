//! Publishing diagnostics. Several shaders may find errors in one file, so each file shows what they all found.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use lsp_server::Notification;
use serde_json::{Value, json};

use super::positions::Lines;
use super::workspace::identity;
use super::{Server, send};
use crate::report::{Diagnostic, Location, Severity};

/// For each file that was checked: what that found, and in which file.
pub type Published = BTreeMap<PathBuf, Vec<(PathBuf, Value)>>;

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
            let mut shown: Vec<&Value> = Vec::new();
            for (_, diagnostic) in self.published.values().flatten().filter(|found| found.0 == file) {
                if !shown
                    .iter()
                    .any(|other| other["range"] == diagnostic["range"] && other["message"] == diagnostic["message"])
                {
                    shown.push(diagnostic);
                }
            }
            let mut params = json!({ "uri": self.workspace.uri(&file), "diagnostics": shown });
            if let version @ Value::Number(_) = self.workspace.version(&file) {
                params["version"] = version;
            }
            send(Notification::new("textDocument/publishDiagnostics".into(), params));
        }
    }

    /// The file, and the range in it. `None` for a file of the embedded library.
    fn place(&self, location: &Location) -> Option<(PathBuf, Value)> {
        let file = identity(&location.path);
        let text = self.workspace.text(&file).filter(|_| location.path.is_absolute())?;
        let lines = Lines::new(&text, self.encoding);
        // Underlining all of a long construct would hide the errors inside it.
        let is_short = location.start.line == location.end.line;
        let [start, caret, end] =
            [location.start, location.position, location.end].map(|at| lines.offset_of(at.line, at.column));
        let line_end = text.get(caret..).map_or(caret, |rest| caret + rest.lines().next().map_or(0, str::len));
        let range = lines.range(&if is_short { start..end } else { caret..line_end });
        Some((file, range))
    }

    /// One without a place of its own goes at the top of the checked file.
    fn translate(&self, diagnostic: &Diagnostic, checked: &Path) -> (PathBuf, Value) {
        let top = || (checked.into(), Lines::new("", self.encoding).range(&(0..0)));
        let (file, range) = diagnostic.location.as_ref().and_then(|location| self.place(location)).unwrap_or_else(top);
        let (mut message, mut related) = (diagnostic.message.clone(), Vec::new());
        for note in &diagnostic.notes {
            match note.location.as_ref().map(|location| self.place(location)) {
                Some(Some((file, range))) => related.push(json!({ "location": { "uri": self.workspace.uri(&file), "range": range }, "message": note.message })),
                Some(None) => {}
                None => message = format!("{message}\n{}", note.message),
            }
        }
        let severity = if diagnostic.severity == Severity::Note { 3 } else { 1 };
        (
            file,
            json!({ "range": range, "severity": severity, "source": "zspv", "message": message, "relatedInformation": related }),
        )
    }
}
