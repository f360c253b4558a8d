//! The file that is being edited, and what analysis has met at its cursor.

use crate::index::Id;
use crate::pool::{ContainerId, Type};
use crate::sema::Query;
use crate::sema::program::files::FileId;
use crate::sema::values::places::Place;
use crate::source::Span;
use crate::syntax::ast::{DeclarationKind, Name};

#[derive(Default)]
pub struct Focus<'a> {
    pub file: Option<FileId>,
    /// Among the offsets of the whole compilation. 0 is nowhere.
    pub cursor: u32,
    pub(super) subject: Option<(Name<'a>, Subject)>,
    pub(super) scope: Option<Scope>,
    /// The locals that are declared before the cursor.
    pub(super) binders: Vec<Name<'a>>,
}

/// What a name refers to.
#[derive(Clone, Copy)]
pub enum Subject {
    Place(Place),
    Field(Type, usize),
}

/// Where the name under the cursor is looked up.
#[derive(Clone, Copy)]
pub enum Scope {
    /// `value.name`
    Value(Type),
    /// `Type.name`, or `.name` with that result type.
    Members(Type),
    /// `.{ .name = ... }`
    Fields(Type),
}

impl<'a> Focus<'a> {
    /// Whether the cursor is in a span, or at its end.
    pub fn is_at_cursor(&self, span: Span) -> bool {
        self.cursor != 0 && (span.start..=span.end).contains(&self.cursor)
    }

    /// Tells what a name refers to. The first thing noticed at the cursor counts.
    pub fn notice(&mut self, name: Name<'a>, subject: Subject) {
        if self.is_at_cursor(name.span) {
            self.subject.get_or_insert((name, subject));
        }
    }

    /// Tells where a name is looked up.
    pub fn notice_scope(&mut self, name: Name, scope: Scope) {
        if self.is_at_cursor(name.span) {
            self.scope.get_or_insert(scope);
        }
    }

    /// Tells that a local is declared.
    pub fn notice_binder(&mut self, name: Name<'a>, place: Place) {
        if name.span.start <= self.cursor {
            self.binders.push(name);
            self.notice(name, Subject::Place(place));
        }
    }
}

impl Query<'_, '_> {
    /// Analyses all that the edited file declares and that needs no arguments, although nothing uses it.
    pub fn analyze_focus(&mut self) {
        let Some(file) = self.program.focus.file else { return };
        let mut next = 0;
        while next < self.program.namespaces.len() && self.pool.budget.check().is_ok() {
            let container = ContainerId::from_index(next);
            next += 1;
            let namespace = &self.program.namespaces[container];
            if namespace.file == file && namespace.syntax.is_some() {
                self.analyze_container(container);
                let _ = self.drain_queue();
            }
        }
    }

    /// Each part that fails has reported why, and does not stop the others.
    fn analyze_container(&mut self, container: ContainerId) {
        let ty = self.program.namespaces[container].ty;
        let fields = self.layout(ty).and_then(|_| self.fields(ty)).unwrap_or_default();
        for (index, field) in fields.iter().enumerate() {
            let span = Span::new(field.span.caret, field.span.caret + field.name.len() as u32);
            self.program.focus.notice(Name { text: field.name, span }, Subject::Field(ty, index));
            if self.pool.is_struct(ty) {
                let _ = self.field_default(ty, index);
            }
        }
        for (syntax, index) in self.declarations_of(ty).iter().zip(0..) {
            let declaration = self.nth_declaration(container, index);
            if let Some(name) = syntax.name() {
                self.program.focus.notice(name, Subject::Place(Place::Declaration(declaration)));
                let _ = self.take_address(declaration);
            } else if matches!(syntax.kind, DeclarationKind::Test { .. }) {
                let _ = self.declaration_value(declaration).and_then(|test| self.queue_function(test));
            }
        }
    }
}
