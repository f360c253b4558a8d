//! The code through which a program reports a failure, all of which calls the files of `std/report`.

use crate::gpu::Stage;
use crate::ir::{self, Op};
use crate::pool::{Type, Value};
use crate::sema::program::reporting::{FAILURE_FILE, Site, TESTS_FILE};
use crate::sema::{Body, Operand, Outcome};
use crate::source::Span;
use crate::target::Os;

/// What a failed check says.
#[derive(Clone, Copy)]
pub struct Complaint<'c> {
    message: &'c str,
    /// Has `{}` for each of the values, of which there are at most two.
    details: &'c str,
    values: &'c [Operand],
}

impl<'c> Complaint<'c> {
    pub fn with_values(message: &'c str, details: &'c str, values: &'c [Operand]) -> Self {
        Self { message, details, values }
    }
}

impl<'c> From<&'c str> for Complaint<'c> {
    fn from(message: &'c str) -> Self {
        Self::with_values(message, "", &[])
    }
}

impl Body<'_, '_> {
    /// Adds the entry point that runs the function of a test, and gives its position.
    pub fn test_entry_point(&mut self, test: Value) -> Outcome<usize> {
        let attempt = self.call_embedded(TESTS_FILE, "entryPoint", &[self.known(test)])?;
        let attempt = self.callee(attempt)?;
        let function = self.query().plain_function(attempt)?;
        let stage = if self.program.target.os == Os::OpenCl { Stage::Kernel } else { Stage::Compute };
        let modes = ir::Modes { workgroup: Some([1; 3]), ..ir::Modes::default() };
        let entry_points = &mut self.program.module.entry_points;
        entry_points.push(ir::EntryPoint { name: "run_test".into(), function, stage, modes, span: self.here });
        Ok(entry_points.len() - 1)
    }

    /// The number of a new site, at the innermost line that is on disk.
    fn site(&mut self, message: &str, details: String) -> Operand {
        let query = self.query();
        let span = query.innermost_line(|span| span != Span::default() && !query.program.sources.is_embedded(span));
        self.program.sites.list.push(Site { span, message: message.into(), details });
        self.integer(Type::U32, self.program.sites.list.len())
    }

    /// Ends the invocation, and tells the host why if there is a report.
    pub fn fail_at_run_time<T>(&mut self, complaint: Complaint) -> Outcome<T> {
        if self.program.has_report() && !self.code.is_hypothetical {
            let details = self.record_values(complaint)?;
            let site = self.site(complaint.message, details);
            self.call_embedded(FAILURE_FILE, "record", &[site])?;
        }
        self.diverge(Op::Abort)
    }

    /// Returns the details with the type of each value. Values cost code, so a check inside a library has none.
    fn record_values(&mut self, complaint: Complaint) -> Outcome<String> {
        let fits = |ty| matches!(self.pool.as_int(ty).map(|int| int.bits).or(self.pool.float_bits(ty)), Some(1..=64));
        if !self.program.is_users(self.here) || !complaint.values.iter().all(|value| fits(value.ty)) {
            return Ok(String::new());
        }
        let mut details = complaint.details.to_owned();
        for (position, &value) in complaint.values.iter().enumerate() {
            let ty = self.lower_type(value.ty)?;
            details = details.replacen("{}", &format!("{{{}}}", self.program.module.type_name(ty)), 1);
            let position = self.integer(Type::U32, position);
            self.call_embedded(FAILURE_FILE, "recordValue", &[position, value])?;
        }
        Ok(details)
    }

    /// `@panic`, at run time.
    pub fn panic<T>(&mut self, text: Operand) -> Outcome<T> {
        if !self.program.has_report() || self.code.is_hypothetical {
            return self.diverge(Op::Abort);
        }
        let message = match text.value().and_then(|text| self.literal_bytes(text)) {
            Some([]) => "panic".into(),
            Some(text) => format!("panic: {}", String::from_utf8_lossy(text)),
            None => self.call_embedded("report/printing.zig", "printPanic", &[text]).map(|_| "panic".to_owned())?,
        };
        self.fail_at_run_time(message.as_str().into())
    }

    /// `@trap`, at run time. The embedded library uses it to end an invocation that has made its report.
    pub fn trap<T>(&mut self) -> Outcome<T> {
        if self.program.makes_checks() && self.program.files.embedded_path(self.frame.file).is_none() {
            self.fail_at_run_time("reached '@trap'".into())
        } else {
            self.diverge(Op::Abort)
        }
    }

    /// Notes that an error starts here or passes through here, so that a failed test can show where.
    pub fn trace_error(&mut self, is_origin: bool) -> Outcome<()> {
        if !self.program.is_testing() || self.frame.is_comptime || self.code.is_hypothetical {
            return Ok(());
        }
        let site = match (self.program.is_users(self.here), is_origin) {
            (true, _) => self.site("", String::new()),
            (false, true) => self.integer(Type::U32, 0),
            (false, false) => return Ok(()),
        };
        self.call_embedded(TESTS_FILE, "recordError", &[site, self.boolean(is_origin)]).map(drop)
    }
}
