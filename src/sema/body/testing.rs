//! The code through which a test reports, all of which calls `std/test_runner.zig`.

use crate::gpu::Stage;
use crate::ir::{self, Op};
use crate::pool::{Type, Value};
use crate::sema::program::tests::Site;
use crate::sema::values::places::Place;
use crate::sema::{Body, Operand, Outcome};
use crate::source::Span;
use crate::target::Os;

const RUNNER: &str = "test_runner.zig";

impl Body<'_, '_> {
    /// Adds the entry point that runs the function of a test, and gives its position.
    pub fn test_entry_point(&mut self, test: Value) -> Outcome<usize> {
        let kernel = self.call_runner("Kernel", &[self.known(test)])?;
        let kernel = self.read_type(Place::Value(kernel))?;
        let (function, attempt) = (self.function_named(kernel, "entry")?, self.function_named(kernel, "attempt")?);
        self.program.module.abort_boundaries.push(attempt);
        let runner = self.query().import_embedded(RUNNER.as_ref())?;
        self.program.module.overflow_handler = Some(self.function_named(runner, "recordOverflow")?);
        let stage = if self.program.target.os == Os::OpenCl { Stage::Kernel } else { Stage::Compute };
        let modes = ir::Modes { workgroup: Some([1; 3]), ..ir::Modes::default() };
        let entry_points = &mut self.program.module.entry_points;
        entry_points.push(ir::EntryPoint { name: "run_test".into(), function, stage, modes, span: self.here });
        Ok(entry_points.len() - 1)
    }

    /// The function of the IR for a declaration of the runner, or of one of its types.
    fn function_named(&mut self, owner: Type, name: &str) -> Outcome<ir::FunctionId> {
        let declaration = self.query().find_declaration(owner, name).expect("a declaration of the runner");
        let function = self.declaration_value(declaration).and_then(|value| self.callee(self.known(value)))?;
        Ok(self.query().plain_function(function)?)
    }

    fn call_runner(&mut self, name: &str, arguments: &[Operand]) -> Outcome {
        self.call_embedded(RUNNER, name, arguments)
    }

    /// The number of a new site, at the innermost line that is on disk.
    fn site(&mut self, message: &str) -> Operand {
        let query = self.query();
        let span = query.innermost_line(|span| span != Span::default() && !query.program.sources.is_embedded(span));
        self.program.tests.sites.push(Site { span, message: message.into() });
        self.integer(Type::U32, self.program.tests.sites.len())
    }

    /// Ends the running test with a panic. `text` is a message that the program gave.
    pub fn fail_test<T>(&mut self, message: &str, text: Option<Operand>) -> Outcome<T> {
        if let Some(text) = text {
            self.call_runner("print", &[text])?;
        }
        let site = self.site(message);
        self.call_runner("recordPanic", &[site])?;
        self.diverge(Op::Abort)
    }

    /// Notes that an error starts here or passes through here, so that a failed test can show where.
    pub fn trace_error(&mut self, is_origin: bool) -> Outcome<()> {
        if !self.program.is_testing() || self.frame.is_comptime || self.code.is_hypothetical {
            return Ok(());
        }
        let site = match (self.program.is_users(self.here), is_origin) {
            (true, _) => self.site(""),
            (false, true) => self.integer(Type::U32, 0),
            (false, false) => return Ok(()),
        };
        self.call_runner("recordError", &[site, self.boolean(is_origin)]).map(drop)
    }
}
