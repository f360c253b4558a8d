//! Renders diagnostics for other programs.

use std::borrow::Cow;

use serde::Serialize;

use crate::report;

/// Changes only when a field is removed or changes its meaning.
const FORMAT_VERSION: u32 = 1;

/// One JSON object, on one line, that holds all the diagnostics.
pub fn to_json(diagnostics: &[report::Diagnostic]) -> String {
    let document = Document { version: FORMAT_VERSION, diagnostics: diagnostics.iter().map(Diagnostic::new).collect() };
    serde_json::to_string(&document).expect("every key is a string")
}

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    diagnostics: Vec<Diagnostic<'a>>,
}

#[derive(Serialize)]
struct Diagnostic<'a> {
    severity: &'static str,
    #[serde(flatten)]
    message: Message<'a>,
    notes: Vec<Message<'a>>,
}

#[derive(Serialize)]
struct Message<'a> {
    message: &'a str,
    location: Option<Location<'a>>,
}

#[derive(Serialize)]
struct Location<'a> {
    path: Cow<'a, str>,
    #[serde(flatten)]
    position: Position,
    start: Position,
    end: Position,
}

#[derive(Serialize)]
struct Position {
    line: u32,
    column: u32,
}

impl<'a> Diagnostic<'a> {
    fn new(diagnostic: &'a report::Diagnostic) -> Self {
        let notes = diagnostic.notes.iter().map(Message::new).collect();
        Self { severity: diagnostic.severity.name(), message: Message::new(diagnostic), notes }
    }
}

impl<'a> Message<'a> {
    fn new(diagnostic: &'a report::Diagnostic) -> Self {
        Self { message: &diagnostic.message, location: diagnostic.location.as_ref().map(Location::new) }
    }
}

impl<'a> Location<'a> {
    fn new(location: &'a report::Location) -> Self {
        let [position, start, end] = [location.position, location.start, location.end]
            .map(|report::Position { line, column }| Position { line, column });
        Self { path: location.path.to_string_lossy(), position, start, end }
    }
}
