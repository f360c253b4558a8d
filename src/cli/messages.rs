//! Shows what a run has reported, and what the interpreter has found. `zspv report` does so for another host's run.

use std::path::Path;

use super::arguments::Arguments;
use super::output::Reporter;
use super::{Failure, Outcome, modules};
use crate::checks::Report;
use crate::device::{Finding, Remark};
use crate::embedded;
use crate::report::{Diagnostic, Position, Severity, escape_controls};
use crate::source::{self, FileSystem, SourceProvider};
use crate::spirv::report::ReportTable;

/// `zspv report`
pub fn report(arguments: &Arguments, reporter: &Reporter) -> Outcome {
    let [module, buffer] = arguments.operands().collect::<Vec<_>>()[..] else { return Err(arguments.wrong_operands()) };
    let unreadable = |path: &Path, cause: String| Failure::input(format!("cannot read '{}': {cause}", path.display()));
    let table = ReportTable::read(&modules::read(module)?)
        .and_then(|table| table.ok_or("it was not built with '--checks'".into()));
    let table = table.map_err(|cause| unreadable(module, cause))?;
    let report =
        FileSystem.read(buffer).map_err(|error| error.to_string()).and_then(|bytes| Report::read(&bytes, &table));
    let report = report.map_err(|cause| unreadable(buffer, cause))?;
    show_prints(&report, "", reporter);
    let errors = of_failures(&report, &table, Severity::Error, &FileSystem);
    if errors.is_empty() { Ok(errors) } else { Err(Failure::Input(errors)) }
}

/// Each line starts with `context` and with who printed it.
pub fn show_prints(report: &Report, context: &str, reporter: &Reporter) {
    let mut lines = Vec::new();
    for (invocation, text) in &report.prints {
        for line in text.lines() {
            let line: Vec<_> = line.split('\t').map(escape_controls).collect();
            lines.push(format!("[{context}{invocation}] {}", line.join("\t")));
        }
    }
    if report.dropped > 0 {
        lines.push(format!("note: the output is cut: {} more prints found no room", report.dropped));
    }
    if !lines.is_empty() {
        reporter.say(&lines.join("\n"));
    }
}

pub fn of_failures(
    report: &Report,
    table: &ReportTable,
    severity: Severity,
    files: &dyn SourceProvider,
) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for failure in &report.failures {
        let place = failure.site.map(|site| (table.text(site.path), Position { line: site.line, column: site.column }));
        let who = match failure.count {
            1 => format!("1 invocation failed here: {}", failure.invocation),
            count => format!("{count} invocations failed here, such as {}", failure.invocation),
        };
        diagnostics.push(Diagnostic {
            notes: vec![Diagnostic::note(who)],
            ..located(severity, &failure.message, place, files)
        });
    }
    if report.unlisted > 0 {
        diagnostics.push(located(
            severity,
            &format!("{} more invocations failed at other places", report.unlisted),
            None,
            files,
        ));
    }
    diagnostics
}

/// After a failed check only races are shown. The rest follows from the invocation that has ended.
pub fn of_findings(findings: &[Finding], has_failed: bool, files: &dyn SourceProvider) -> Vec<Diagnostic> {
    let part = |severity, remark: &Remark| {
        let place =
            remark.line.as_ref().map(|line| (line.path.as_str(), Position { line: line.line, column: line.column }));
        located(severity, &remark.message, place, files)
    };
    let whole = |finding: &Finding| Diagnostic {
        notes: finding.notes.iter().map(|note| part(Severity::Note, note)).collect(),
        ..part(Severity::Error, &finding.fault)
    };
    findings.iter().filter(|finding| finding.is_race || !has_failed).map(whole).collect()
}

fn located(
    severity: Severity,
    message: &str,
    place: Option<(&str, Position)>,
    files: &dyn SourceProvider,
) -> Diagnostic {
    let Some((path, position)) = place.filter(|(path, _)| !path.is_empty()) else {
        return Diagnostic { severity, ..Diagnostic::general(message) };
    };
    let bytes = files.read(Path::new(path)).ok();
    let text = match &bytes {
        Some(bytes) => source::decode(bytes).ok(),
        None => path.strip_prefix("std/").and_then(embedded::file),
    };
    Diagnostic::at(severity, message.into(), Path::new(path), position, text.unwrap_or_default())
}
