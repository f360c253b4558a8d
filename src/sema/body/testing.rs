//! The code through which a test reports, all of which calls `std/test_runner.zig`.

use crate::gpu::Stage;
use crate::ir::{self, Op};
use crate::pool::{Type, Value};
use crate::sema::program::tests::Site;
use crate::sema::{Body, Operand, Outcome};
use crate::target::Os;

const RUNNER: &str = "test_runner.zig";

impl Body<'_, '_> {
    /// Adds the entry point that runs the function of a test, and gives its position.
    pub fn test_entry_point(&mut self, test: Value) -> Outcome<usize> {
        let kernel = self.call_runner("kernel", &[self.known(test)])?;
        let kernel = self.callee(kernel)?;
        let function = self.query().plain_function(kernel)?;
        let handler = self.embedded_function(RUNNER, "recordOverflow").and_then(|handler| self.callee(handler))?;
        self.program.module.overflow_handler = Some(self.query().plain_function(handler)?);
        let stage = if self.program.target.os == Os::OpenCl { Stage::Kernel } else { Stage::Compute };
        let modes = ir::Modes { workgroup: Some([1; 3]), ..ir::Modes::default() };
        let entry_points = &mut self.program.module.entry_points;
        entry_points.push(ir::EntryPoint { name: "run_test".into(), function, stage, modes, span: self.here });
        Ok(entry_points.len() - 1)
    }

    fn call_runner(&mut self, name: &str, arguments: &[Operand]) -> Outcome {
        self.call_embedded(RUNNER, name, arguments)
    }

    /// The number of a new site, at the user's innermost line.
    fn site(&mut self, message: &str) -> Operand {
        let span = self.query().users_line();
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
        let site = if self.program.is_users(self.here) { self.site("") } else { self.integer(Type::U32, 0) };
        self.call_runner("recordError", &[site, self.boolean(is_origin)]).map(drop)
    }
}
