//! The `test` blocks that are wanted, each of which becomes an entry point.

use crate::ir::FunctionId;
use crate::pool::DeclarationId;
use crate::sema::program::skipped::Skipped;
use crate::sema::{Answer, Goal, Program, Query};
use crate::source::Span;
use crate::syntax::ast::DeclarationKind;

#[derive(Default)]
pub struct Tests {
    pub found: Vec<Test>,
    pub workgroups: Vec<(FunctionId, [u32; 3])>,
    pub(super) skipped: Skipped,
}

pub struct Test {
    pub name: String,
    pub span: Span,
    /// Its position among the module's entry points, unless its declaration has an error.
    pub entry_point: Option<usize>,
}

impl Program<'_> {
    /// Whether the goal is tests.
    pub fn is_testing(&self) -> bool {
        matches!(self.request.goal, Goal::Tests { .. })
    }

    /// Whether a `test` block is in the root module and passes the filters.
    pub fn wants_test(&self, test: DeclarationId) -> bool {
        let Goal::Tests { filters } = &self.request.goal else { return false };
        let declaration = &self.declarations[test];
        // An unnamed test is there to reach other files' tests, so no filter removes it.
        let is_unnamed = matches!(declaration.syntax.kind, DeclarationKind::Test { name: None, .. });
        self.files.is_in_root_module(self.file_of(test))
            && (filters.is_empty()
                || is_unnamed
                || filters.iter().any(|filter| self.qualified_name(test).contains(filter)))
    }
}

impl Query<'_, '_> {
    /// Lists a test, with its entry point unless its declaration has an error.
    pub(super) fn add_test(&mut self, test: DeclarationId) -> Answer<()> {
        let entry_point = self
            .declaration_value(test)
            .and_then(|function| self.in_declaration(test, |body| body.test_entry_point(function)));
        let (name, span) = (self.program.qualified_name(test), self.program.declarations[test].syntax.span);
        self.program.tests.found.push(Test { name, span, entry_point: entry_point.ok() });
        entry_point.map(drop)
    }
}
