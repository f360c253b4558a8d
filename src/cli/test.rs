//! `zspv test`.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use super::arguments::Arguments;
use super::commands::Flag;
use super::output::Reporter;
use super::{Failure, Outcome, settings};
use crate::device::Api;
use crate::report::{Diagnostic, escape_controls};
use crate::source::FileSystem;
use crate::testing::worker::Worker;
use crate::testing::{Suite, Verdict};

struct Runner<'a> {
    api: Api,
    selector: Option<&'a str>,
    timeout: Duration,
    worker: Option<Worker>,
    reporter: &'a Reporter,
    /// What JSON output holds back, since it is one document.
    held: Vec<Diagnostic>,
}

pub fn run(arguments: &Arguments, reporter: &Reporter) -> Outcome {
    let options = settings::options(arguments)?;
    let (api, timeout) = (settings::api(&options)?, settings::timeout(arguments)?);
    let filters = arguments.texts(Flag::TestFilter)?.into_iter().map(String::from).collect();
    let selector = arguments.text(Flag::Device)?;
    let mut runner = Runner { api, selector, timeout, worker: None, reporter, held: Vec::new() };
    Suite::analyze(&options, &FileSystem, filters, |suite| runner.run_all(suite)).map_err(Failure::Input)?
}

impl Runner<'_> {
    fn run_all(&mut self, suite: &Suite) -> Outcome {
        let errors = suite.errors();
        let has_errors = !errors.is_empty();
        self.show(errors);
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
        if failed > 0 || has_errors { Err(Failure::Input(std::mem::take(&mut self.held))) } else { Ok(Vec::new()) }
    }

    /// There is no verdict for a test that does not compile.
    fn run_one(&mut self, suite: &Suite, test: usize) -> Result<(Option<Verdict>, Vec<Diagnostic>), Failure> {
        let module = match suite.compile(test) {
            Ok(module) => module,
            Err(diagnostics) => return Ok((None, diagnostics)),
        };
        let mut worker = match self.worker.take() {
            Some(worker) => worker,
            None => Worker::start(self.api, self.selector).map_err(Failure::input)?,
        };
        Ok(match worker.run(&module, self.timeout) {
            Ok(report) => {
                self.worker = Some(worker);
                let (verdict, diagnostic) = suite.read_report(test, &report);
                (Some(verdict), Vec::from_iter(diagnostic))
            }
            Err(cause) => (
                Some(Verdict::Unfinished),
                vec![suite.error_at_test(test, format!("{cause} on {}", worker.device_name))],
            ),
        })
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
