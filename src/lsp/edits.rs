//! Edits of one file that the server offers: quick fixes, and formatting.

use std::collections::HashMap;
use std::io::Write;
use std::process::{Command, Stdio};

use lsp_types::{CodeAction, CodeActionKind, TextEdit, WorkspaceEdit};

use super::Server;
use super::requests::{Document, Refusal};
use crate::editor;

impl Server {
    /// For the diagnostics on the lines that the request is about.
    pub(super) fn quick_fixes(&self, document: &Document) -> Vec<CodeAction> {
        let Some(wanted) = document.question.range else { return Vec::new() };
        let uri = &document.question.text_document.uri;
        let mut actions = Vec::new();
        for finding in self.current_findings(document.file) {
            let range = finding.diagnostic.range;
            if range.start.line > wanted.end.line || range.end.line < wanted.start.line {
                continue;
            }
            for (title, edit) in finding.fixes.into_iter().filter(|(_, edit)| keeps_the_syntax(document, edit)) {
                actions.push(CodeAction {
                    title,
                    kind: Some(CodeActionKind::QUICKFIX),
                    diagnostics: Some(vec![finding.diagnostic.clone()]),
                    edit: Some(WorkspaceEdit::new(HashMap::from([(uri.clone(), vec![edit])]))),
                    ..Default::default()
                });
            }
        }
        actions
    }
}

/// The stage that gives the advice may not see the source, as when a field that needs `align` has a default value.
fn keeps_the_syntax(document: &Document, edit: &TextEdit) -> bool {
    let mut edited = document.text.to_owned();
    edited
        .replace_range(document.lines.offset(edit.range.start)..document.lines.offset(edit.range.end), &edit.new_text);
    editor::count_syntax_errors(&edited) <= editor::count_syntax_errors(document.text)
}

/// What `zig fmt` makes of a file, as one edit or none.
pub fn format(document: &Document) -> Result<Vec<TextEdit>, Refusal> {
    let cannot_run = |cause| Refusal::failed(format!("formatting needs 'zig' on the PATH: {cause}"));
    let mut command = Command::new("zig");
    command.args(["fmt", "--stdin"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut zig = command.spawn().map_err(cannot_run)?;
    // It reads all of its input before it writes. If it ends early, its status says so.
    let _ = zig.stdin.take().map(|mut input| input.write_all(document.text.as_bytes()));
    let output = zig.wait_with_output().map_err(cannot_run)?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        return Err(Refusal::failed(format!("'zig fmt' fails: {}", complaint.lines().next().unwrap_or_default())));
    }
    let formatted = String::from_utf8_lossy(&output.stdout);
    let whole = document.lines.range(&(0..document.text.len()));
    Ok(Vec::from_iter((formatted != document.text).then(|| TextEdit::new(whole, formatted.into()))))
}
