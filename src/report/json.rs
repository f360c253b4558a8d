//! Renders diagnostics for other programs.

use serde_json::{Value, json};

use super::{Diagnostic, Location, Position};

/// Changes only when a field is removed or changes its meaning.
const FORMAT_VERSION: u32 = 1;

/// One JSON object, on one line, that holds all the diagnostics.
pub fn to_json(diagnostics: &[Diagnostic]) -> String {
    json!({ "version": FORMAT_VERSION, "diagnostics": diagnostics.iter().map(diagnostic).collect::<Value>() })
        .to_string()
}

fn diagnostic(diagnostic: &Diagnostic) -> Value {
    let note = |note: &Diagnostic| json!({ "message": note.message, "location": note.location.as_ref().map(location) });
    json!({
        "severity": diagnostic.severity.name(),
        "message": diagnostic.message,
        "location": diagnostic.location.as_ref().map(location),
        "notes": diagnostic.notes.iter().map(note).collect::<Value>(),
    })
}

fn location(location: &Location) -> Value {
    let position = |position: Position| json!({ "line": position.line, "column": position.column });
    json!({
        "path": location.path.to_string_lossy(),
        "line": location.position.line,
        "column": location.position.column,
        "start": position(location.start),
        "end": position(location.end),
    })
}
