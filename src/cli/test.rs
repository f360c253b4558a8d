//! `zspv test`.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use super::arguments::Arguments;
use super::commands::Flag;
use super::connection::Connection;
use super::output::Reporter;
use super::run::inputs_of_test;
use super::{Failure, Outcome, messages, settings};
use crate::device::{Api, DeviceError, Inputs};
use crate::report::{Diagnostic, escape_controls};
use crate::source::FileSystem;
use crate::testing::{Compiled, Suite, Verdict};
use crate::worker::{Breakdown, Job, Purpose, Work};

type Judgement = (Verdict, Vec<Diagnostic>);

struct Runner<'a> {
    api: Api,
    timeout: Duration,
    connection: Connection<'a>,
    reporter: &'a Reporter,
    /// What JSON output holds back, since it is one document.
    held: Vec<Diagnostic>,
    /// Those that have been shown, since tests share functions.
    warnings: Vec<Diagnostic>,
}

pub fn run(arguments: &Arguments, reporter: &Reporter) -> Outcome {
    let options = settings::options(arguments)?;
    let (api, timeout) = (settings::api(&options)?, settings::timeout(arguments)?);
    let filters = arguments.texts(Flag::TestFilter)?.into_iter().map(String::from).collect();
    let connection = Connection::new(arguments, reporter)?;
    let mut runner = Runner { api, timeout, connection, reporter, held: Vec::new(), warnings: Vec::new() };
    Suite::analyze(&options, &FileSystem, filters, |suite| runner.run_all(suite)).map_err(Failure::Input)?
}

impl Runner<'_> {
    fn run_all(&mut self, suite: &Suite) -> Outcome {
        let diagnostics = [suite.errors(), suite.warnings()].concat();
        let has_errors = diagnostics.iter().any(Diagnostic::is_error);
        self.show(diagnostics);
        let total = suite.names().len();
        let (mut passed, mut skipped) = (0, 0);
        for (index, name) in suite.names().enumerate() {
            let heading = format!("{}/{total} {}...", index + 1, escape_controls(name));
            self.progress(&heading);
            let (verdict, diagnostics) = self.run_one(suite, index)?;
            self.progress("");
            match verdict {
                Some(Verdict::Passed) => passed += 1,
                Some(Verdict::Skipped) => skipped += 1,
                Some(_) => self.reporter.say(&format!("{heading}FAIL")),
                None => self.reporter.say(&format!("{heading}FAIL (does not compile)")),
            }
            self.show(diagnostics);
        }
        let failed = total - passed - skipped;
        match (skipped, failed) {
            _ if total == 0 && has_errors => {}
            (0, 0) => self.reporter.say(&format!("All {passed} tests passed.")),
            _ => self.reporter.say(&format!("{passed} passed; {skipped} skipped; {failed} failed.")),
        }
        let held = std::mem::take(&mut self.held);
        if failed > 0 || has_errors { Err(Failure::Input(held)) } else { Ok(held) }
    }

    /// There is no verdict for a test that does not compile.
    fn run_one(&mut self, suite: &Suite, test: usize) -> Result<(Option<Verdict>, Vec<Diagnostic>), Failure> {
        self.connection.open(self.api, Purpose::Testing, true)?;
        Ok(match suite.compile(test, self.connection.is_interpreted()) {
            Ok(compiled) => match self.run_compiled(suite, test, &compiled)? {
                Ok((verdict, diagnostics)) => (Some(verdict), diagnostics),
                Err(cause) => {
                    let error = suite.error_at_test(test, format!("{cause} on {}", self.connection.device_name));
                    (Some(Verdict::Unfinished), vec![error])
                }
            },
            Err(diagnostics) => (None, diagnostics),
        })
    }

    /// The inner error says why the test has no report.
    fn run_compiled(
        &mut self,
        suite: &Suite,
        test: usize,
        compiled: &Compiled,
    ) -> Result<Result<Judgement, String>, Failure> {
        let mut warnings = compiled.warnings.clone();
        warnings.retain(|warning| self.warnings.iter().all(|shown| shown.location != warning.location));
        self.warnings.extend_from_slice(&warnings);
        if !warnings.is_empty() {
            self.progress("");
            self.show(warnings);
        }
        let inputs = match inputs_of_test(compiled) {
            Ok(inputs) => Inputs { timeout: self.timeout, ..inputs },
            Err(cause) => return Ok(Err(cause)),
        };
        let job = Job {
            shaders: vec![(compiled.module.encode(), "run_test".into())],
            work: Work::Dispatch([1; 3]),
            inputs,
            repeats: 0,
        };
        let done = match self.connection.run(&job)? {
            Ok(done) => done,
            Err(Breakdown::RunningTimedOut(limit)) => {
                return Ok(Err(format!("the test did not end within {} s", limit.as_secs_f32())));
            }
            Err(breakdown) => return Ok(Err(breakdown.to_string())),
        };
        let (verdict, error) = suite.read_reports(test, done.inputs.bytes(done.inputs.resources.len() - 1));
        let has_ended_early = verdict >= Verdict::Skipped;
        let findings = match &done.outcome {
            Ok(()) => Vec::new(),
            Err(DeviceError::Findings(findings)) => messages::of_findings(findings, has_ended_early, &FileSystem),
            Err(error) => return Ok(Err(error.to_string())),
        };
        Ok(Ok(match findings.is_empty() {
            true => (verdict, Vec::from_iter(error)),
            false => (Verdict::Failed, error.into_iter().filter(|_| has_ended_early).chain(findings).collect()),
        }))
    }

    fn show(&mut self, diagnostics: Vec<Diagnostic>) {
        if self.reporter.is_json() { self.held.extend(diagnostics) } else { self.reporter.report(&diagnostics) }
    }

    /// Replaces the terminal's last line.
    fn progress(&self, text: &str) {
        if io::stderr().is_terminal() && !self.reporter.is_json() {
            let _ = write!(io::stderr(), "\r\x1b[K{}", text.chars().take(78).collect::<String>());
        }
    }
}
