//! What a program needs to tell its host of prints and failures: the sites, and the functions of `std/report`.

use crate::gpu::Stage;
use crate::ir::{self, FunctionId};
use crate::sema::{Answer, Program, Query};
use crate::source::Span;

pub const FAILURE_FILE: &str = "report/failure.zig";
pub const TESTS_FILE: &str = "report/tests.zig";
const BUFFER_FILE: &str = "report/buffer.zig";

#[derive(Default)]
pub struct Sites {
    pub list: Vec<Site>,
    /// Whether anything prints.
    pub has_prints: bool,
}

/// A place at which a program can fail.
pub struct Site {
    pub span: Span,
    /// Empty where an error is returned.
    pub message: String,
    /// How to show the values that go with it, as in `index {u32}, length {u32}`. Empty if there are none.
    pub details: String,
}

impl Program<'_> {
    /// Whether there is a host to tell of prints and panics.
    pub fn has_report(&self) -> bool {
        self.request.reporting.is_some()
    }

    /// Whether Zig's safety checks are made at run time.
    pub fn makes_checks(&self) -> bool {
        self.request.reporting.is_some_and(|reporting| reporting.makes_checks)
    }
}

impl Query<'_, '_> {
    /// Gives the module the functions that go around its entry points, unless it has nothing to report.
    pub(super) fn add_reporter(&mut self) -> Answer<()> {
        let Some(reporting) = self.program.request.reporting else { return Ok(()) };
        let Sites { list, has_prints } = &self.program.sites;
        if !reporting.makes_checks && !reporting.shows_inputs && !has_prints && list.is_empty() {
            return Ok(());
        }
        let file = if self.program.is_testing() { TESTS_FILE } else { BUFFER_FILE };
        let mut reporter = ir::Reporter::default();
        for stage in self.program.module.entry_points.iter().map(|entry| entry.stage).collect::<Vec<_>>() {
            let [enter, leave] = hook_names(stage).map(|name| self.embedded_plain_function(file, name));
            reporter.hooks.insert(stage, ir::Hooks { enter: enter?, leave: leave? });
        }
        if reporting.shows_inputs {
            let [put, end_pass] = ["put", "endInputsPass"].map(|name| self.embedded_plain_function(file, name));
            reporter.inputs = Some(ir::Printer { put: put?, end_pass: end_pass? });
        }
        if reporting.makes_checks {
            self.program.module.overflow_handler = Some(self.embedded_plain_function(FAILURE_FILE, "recordOverflow")?);
        }
        self.program.module.reporter = Some(reporter);
        self.drain_queue()
    }

    fn embedded_plain_function(&mut self, file: &str, name: &str) -> Answer<FunctionId> {
        let root = self.import_embedded(file.as_ref())?;
        let declaration = self.find_declaration(root, name).expect("a function of the embedded library");
        self.plain_function(declaration)
    }
}

fn hook_names(stage: Stage) -> [&'static str; 2] {
    [stage.row().report_hook, if stage == Stage::Task { "leaveTask" } else { "leave" }]
}
