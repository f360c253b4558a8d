//! The file that is being edited, all of which is analysed although little may be used.

use super::index::Index;
use crate::index::Id;
use crate::pool::ContainerId;
use crate::sema::program::files::FileId;
use crate::sema::{Goal, Program, Query};
use crate::source::Span;
use crate::syntax::ast::{Declaration, DeclarationKind};

#[derive(Default)]
pub struct Focus<'a> {
    pub file: Option<FileId>,
    pub index: Option<Box<Index<'a>>>,
}

impl Program<'_> {
    /// Whether what the names of a file mean is being recorded.
    pub fn is_indexed(&self, file: FileId) -> bool {
        self.focus.index.is_some() && self.focus.file == Some(file)
    }

    /// Whether an index wants the names of one function only, and this is another or a test.
    pub fn is_unwanted(&self, declaration: &Declaration) -> bool {
        let has_body = matches!(declaration.kind, DeclarationKind::Function { .. } | DeclarationKind::Test { .. });
        let is_apart = |wanted: Span| declaration.span.end <= wanted.start || wanted.end <= declaration.span.start;
        has_body && self.focus.index.as_ref().is_some_and(|index| index.wanted != index.span && is_apart(index.wanted))
    }
}

impl Query<'_, '_> {
    /// Analyses all that the edited file declares and that needs no arguments. For an index, also explores the rest.
    pub fn analyze_focus(&mut self) {
        if let (Goal::Edit { file, index: Some(_) }, None) = (&self.program.request.goal, self.program.focus.file) {
            // An error has kept the root from importing it.
            let _ = self.import_provided(file.clone(), 0);
        }
        // Exploring knows less than analysis, so it waits for that. Each may make more containers.
        let (mut analysed, mut explored) = (0, 0);
        while self.program.focus.file.is_some() && self.pool.budget.check().is_ok() {
            if let Some(container) = self.next_in_focus(&mut analysed) {
                self.analyze_container(container);
            } else if self.program.focus.index.is_some()
                && let Some(container) = self.next_in_focus(&mut explored)
            {
                self.explore_container(container);
            } else {
                return;
            }
            let _ = self.drain_queue();
        }
    }

    /// The first container from number `next` on that the edited file declares. Moves `next` past it.
    fn next_in_focus(&self, next: &mut usize) -> Option<ContainerId> {
        let namespaces = &self.program.namespaces;
        while *next < namespaces.len() {
            let container = ContainerId::from_index(*next);
            *next += 1;
            if Some(namespaces[container].file) == self.program.focus.file && namespaces[container].syntax.is_some() {
                return Some(container);
            }
        }
        None
    }

    /// Each part that fails has reported why, and does not stop the others.
    fn analyze_container(&mut self, container: ContainerId) {
        let ty = self.program.namespaces[container].ty;
        let fields = self.layout(ty).and_then(|_| self.fields(ty)).unwrap_or_default();
        if self.pool.is_struct(ty) {
            (0..fields.len()).for_each(|index| _ = self.field_default(ty, index));
        }
        for (syntax, index) in self.declarations_of(ty).iter().zip(0..) {
            if self.program.is_unwanted(syntax) {
                continue;
            }
            let declaration = self.nth_declaration(container, index);
            if syntax.name().is_some() {
                let _ = self.take_address(declaration);
            } else if matches!(syntax.kind, DeclarationKind::Test { .. }) {
                let _ = self.declaration_value(declaration).and_then(|test| self.queue_function(test));
            }
        }
    }
}
