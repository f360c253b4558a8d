//! `test` blocks: each becomes an entry point that reports through `std/test_runner.zig`.

use super::{Goal, Operand, Outcome, Sema};
use crate::gpu::Stage;
use crate::ir::{self, Op};
use crate::pool::{Convention, DeclarationId, Signature, Type};
use crate::source::Span;
use crate::syntax::ast::DeclarationKind;
use crate::target::Os;

const RUNNER: &str = "test_runner.zig";

#[derive(Default)]
pub struct Tests {
    pub found: Vec<Test>,
    pub sites: Vec<Site>,
}

pub struct Test {
    pub name: String,
    pub span: Span,
    /// Its position among the module's entry points, unless its declaration has an error.
    pub entry_point: Option<usize>,
}

/// A place at which a test can fail.
pub struct Site {
    pub span: Span,
    /// Empty where an error is returned.
    pub message: String,
}

impl Sema<'_> {
    pub(super) fn is_testing(&self) -> bool {
        matches!(self.request.goal, Goal::Tests { .. })
    }

    pub(super) fn wants_test(&self, test: DeclarationId) -> bool {
        let Goal::Tests { filters } = &self.request.goal else { return false };
        let declaration = &self.declarations[test];
        // An unnamed test is there to reach other files' tests, so no filter removes it.
        let is_unnamed = matches!(declaration.syntax.kind, DeclarationKind::Test { name: None, .. });
        self.files.is_in_root_module(self.namespaces[declaration.container].file)
            && (filters.is_empty()
                || is_unnamed
                || filters.iter().any(|filter| self.qualified_name(test).contains(filter)))
    }

    /// `fn () anyerror!void`
    pub(super) fn test_type(&mut self) -> Type {
        let result = Some(self.pool.error_union_type(Type::ANYERROR, Type::VOID));
        self.pool.function_type(Signature { parameters: &[], result, convention: Convention::Auto, is_variadic: false })
    }

    pub(super) fn add_test(&mut self, test: DeclarationId) -> Outcome<()> {
        let span = self.declarations[test].syntax.span;
        let entry_point = self
            .declaration_value(test)
            .and_then(|function| self.in_declaration(test, |sema| sema.test_entry_point(sema.known(function))));
        self.tests.found.push(Test { name: self.qualified_name(test), span, entry_point: entry_point.ok() });
        Ok(())
    }

    fn test_entry_point(&mut self, test: Operand) -> Outcome<usize> {
        let kernel = self.call_std(RUNNER, "kernel", &[test])?;
        let kernel = self.callee(kernel)?;
        let instance = self.plain_instance(kernel)?;
        let function = self.ir_function(instance)?;
        let stage = if self.request.target.os == Os::OpenCl { Stage::Kernel } else { Stage::Compute };
        let modes = ir::Modes { workgroup: Some([1; 3]), ..ir::Modes::default() };
        let entry_point = ir::EntryPoint { name: "run_test".into(), function, stage, modes, span: self.here };
        self.module.entry_points.push(entry_point);
        Ok(self.module.entry_points.len() - 1)
    }

    /// The number of a new site, at the user's innermost line.
    fn site(&mut self, message: &str) -> Operand {
        let calls = self.reports.trail.iter().map(|link| link.0);
        let mut outwards = calls.chain([self.here]).rev().chain(self.instantiation_chain().map(|link| link.0));
        let span = outwards.find(|&span| self.is_users(span)).unwrap_or(self.here);
        drop(outwards);
        self.tests.sites.push(Site { span, message: message.into() });
        self.integer(Type::U32, self.tests.sites.len())
    }

    pub(super) fn fail_test<T>(&mut self, message: &str, text: Option<Operand>) -> Outcome<T> {
        if let Some(text) = text {
            self.call_std(RUNNER, "print", &[text])?;
        }
        let site = self.site(message);
        self.call_std(RUNNER, "recordPanic", &[site])?;
        self.diverge(Op::Abort)
    }

    /// Notes that an error starts here or passes through here, so that a failed test can show where.
    pub(super) fn trace_error(&mut self, is_origin: bool) -> Outcome<()> {
        if !self.is_testing() || self.frame.is_comptime || self.unit.is_hypothetical {
            return Ok(());
        }
        let site = if self.is_users(self.here) { self.site("") } else { self.integer(Type::U32, 0) };
        self.call_std(RUNNER, "recordError", &[site, self.boolean(is_origin)]).map(drop)
    }
}
