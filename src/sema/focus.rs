//! What an editor needs besides errors: analysis of a whole file, and what is under the cursor.

use super::files::FileId;
use super::place::Place;
use super::{Goal, Operand, Outcome, Sema};
use crate::index::Id;
use crate::ir::Decoration;
use crate::pool::{Base, ContainerId, DeclarationId, Type, ValueKind};
use crate::source::Span;
use crate::syntax::ast::{Declaration, DeclarationKind, Name};

/// A longer value is cut short.
const MAX_VALUE_LETTERS: usize = 300;

#[derive(Default)]
pub struct Focus<'a> {
    pub file: Option<FileId>,
    /// Among the offsets of the whole compilation. 0 is nowhere.
    pub cursor: u32,
    subject: Option<(Name<'a>, Subject)>,
    scope: Option<Scope>,
    /// The locals that are declared before the cursor.
    binders: Vec<Name<'a>>,
}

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

/// What is under the cursor.
#[derive(Default)]
pub struct Insight {
    /// The name, and what it is as Zig source.
    pub description: Option<(Span, String)>,
    /// Further facts, one a line.
    pub details: Vec<String>,
    pub definition: Option<Span>,
    /// The names that could stand there, after a dot.
    pub candidates: Vec<Candidate>,
}

pub struct Candidate {
    pub name: String,
    pub kind: MemberKind,
    /// Where it is declared.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemberKind {
    Field,
    Variant,
    Function,
    Constant,
    Variable,
}

impl<'a> Sema<'a> {
    fn is_at_cursor(&self, span: Span) -> bool {
        self.focus.cursor != 0 && (span.start..=span.end).contains(&self.focus.cursor)
    }

    /// The first thing noticed at the cursor counts.
    pub(super) fn notice(&mut self, name: Name<'a>, subject: Subject) {
        if self.is_at_cursor(name.span) {
            self.focus.subject.get_or_insert((name, subject));
        }
    }

    pub(super) fn notice_scope(&mut self, name: Name, scope: Scope) {
        if self.is_at_cursor(name.span) {
            self.focus.scope.get_or_insert(scope);
        }
    }

    pub(super) fn notice_binder(&mut self, name: Name<'a>, place: Place) {
        if name.span.start <= self.focus.cursor {
            self.focus.binders.push(name);
            self.notice(name, Subject::Place(place));
        }
    }

    /// Analyses all that the edited file declares and that needs no arguments, although nothing uses it.
    pub(super) fn analyze_focus(&mut self) {
        let mut next = 0;
        while next < self.namespaces.len() && matches!(self.request.goal, Goal::Edit { .. }) {
            let container = ContainerId::from_index(next);
            next += 1;
            if Some(self.namespaces[container].file) == self.focus.file && self.namespaces[container].syntax.is_some() {
                self.analyze_container(container);
                self.drain_queue();
            }
        }
    }

    fn analyze_container(&mut self, container: ContainerId) {
        let ty = self.namespaces[container].ty;
        if self.layout(ty).is_ok() {
            for (index, field) in self.pool.fields(ty).iter().enumerate() {
                let span = Span::new(field.span.caret, field.span.caret + field.name.len() as u32);
                self.notice(Name { text: field.name, span }, Subject::Field(ty, index));
                let _ = self.pool.is_struct(ty).then(|| self.field_default(ty, index));
            }
        }
        for (syntax, index) in self.declarations_of(ty).iter().zip(0..) {
            let declaration = self.nth_declaration(container, index);
            if let Some(name) = syntax.name() {
                self.notice(name, Subject::Place(Place::Declaration(declaration)));
                let _ = self.declaration_address(declaration);
            } else if matches!(syntax.kind, DeclarationKind::Test { .. }) {
                let _ = self.declaration_value(declaration).and_then(|test| self.queue_function(test));
            }
        }
    }

    pub(super) fn insight(&mut self) -> Insight {
        let mut insight = Insight {
            candidates: self.focus.scope.map(|scope| self.candidates(scope)).unwrap_or_default(),
            ..Insight::default()
        };
        let Some((name, subject)) = self.focus.subject else { return insight };
        insight.definition = self.definition(name, subject).filter(|&span| span != Span::default());
        if let Ok((text, operand)) = self.describe(name, subject) {
            insight.description = Some((name.span, text));
            insight.details = self.details(subject, operand).unwrap_or_default();
        }
        insight
    }

    fn definition(&mut self, name: Name, subject: Subject) -> Option<Span> {
        match subject {
            Subject::Field(owner, index) => {
                Some(self.pool.fields(owner)[index].span).map(|span| Span::new(span.caret, span.end))
            }
            Subject::Place(Place::Declaration(id)) => {
                let id = self.through_alias(id);
                Some(self.declarations[id].syntax.name()?.span)
            }
            // Zig has no shadowing, so the closest local of that name is the one.
            Subject::Place(_) => self
                .focus
                .binders
                .iter()
                .filter(|binder| binder.text == name.text)
                .map(|binder| binder.span)
                .max_by_key(|span| span.start),
        }
    }

    /// The function that a constant of std merely passes on, or else the declaration itself.
    fn through_alias(&mut self, id: DeclarationId) -> DeclarationId {
        let is_alias = !self.is_users(self.declarations[id].syntax.span) && !self.declarations[id].is_memory();
        match is_alias.then(|| self.declaration_value(id).map(|value| self.pool.get(value))) {
            Some(Ok(ValueKind::Function(function))) => function,
            _ => id,
        }
    }

    fn describe(&mut self, name: Name, subject: Subject) -> Outcome<(String, Operand)> {
        let operand = match subject {
            Subject::Field(owner, index) if self.pool.is_enum(owner) => {
                self.pool.fields(owner)[index].default.map_or(self.void(), |value| self.known(value))
            }
            Subject::Field(owner, index) => Operand::placeholder(self.pool.fields(owner)[index].ty, name.span),
            Subject::Place(Place::Value(operand)) => operand,
            Subject::Place(place @ Place::Declaration(id)) if !self.declarations[id].is_memory() => self.read(place)?,
            Subject::Place(place) => Operand::placeholder(self.place_type(place)?, name.span),
        };
        let value = operand.value().map(|value| (value, self.pool.get(value)));
        let text = match value {
            Some((_, ValueKind::Function(function))) if let Some(prototype) = self.prototype(function) => {
                self.sources.text(prototype.span).into()
            }
            Some((value, kind))
                if !matches!(self.pool.address(value).map(|address| address.base), Some(Base::Extern(_)))
                    && kind != ValueKind::Void =>
            {
                let shown: String = self.pool.value_text(value).chars().take(MAX_VALUE_LETTERS).collect();
                format!("{}: {} = {shown}", name.text, self.pool.type_name(operand.ty))
            }
            _ => format!("{}: {}", name.text, self.pool.type_name(operand.ty)),
        };
        Ok((text, operand))
    }

    fn details(&mut self, subject: Subject, operand: Operand) -> Outcome<Vec<String>> {
        let mut lines = Vec::new();
        if let Some(Base::Extern(id)) = self.known_address(operand).map(|address| address.base) {
            lines.extend(self.extern_global(id)?.decoration.map(|decoration| match decoration {
                Decoration::Descriptor { set, binding } => format!("set {set}, binding {binding}"),
                Decoration::Location(location) => format!("location {location}"),
                Decoration::Flat(location) => format!("location {location}, flat"),
            }));
        }
        if let Subject::Field(owner, index) = subject
            && self.pool.is_struct(owner)
        {
            lines.push(self.offset_text(owner, index)?);
        }
        let ty = operand
            .value()
            .and_then(|value| self.pool.as_type(value))
            .unwrap_or(self.through_single_pointer(operand.ty));
        let layout = self.layout(ty)?;
        if self.pool.fields(ty).is_empty() || layout.is_comptime_only {
            return Ok(lines);
        }
        lines.push(format!("size {}, alignment {}", layout.size, layout.alignment));
        for (index, field) in self.pool.fields(ty).iter().enumerate() {
            if self.pool.is_struct(ty) && !field.is_comptime {
                lines.push(format!(
                    "{}: `{}: {}`",
                    self.offset_text(ty, index)?,
                    field.name,
                    self.pool.type_name(field.ty)
                ));
            }
        }
        Ok(lines)
    }

    fn offset_text(&mut self, owner: Type, index: usize) -> Outcome<String> {
        let unit = if self.pool.is_packed(owner) { "bit" } else { "offset" };
        Ok(format!("{unit} {}", self.layout(owner)?.offsets[index]))
    }

    fn candidates(&mut self, scope: Scope) -> Vec<Candidate> {
        let (Scope::Value(ty) | Scope::Members(ty) | Scope::Fields(ty)) = scope;
        let is_tagged = self.enum_of(ty).is_ok_and(|tag| tag.is_some());
        let field_kind = match scope {
            Scope::Members(_) => is_tagged.then_some(MemberKind::Variant),
            _ => (!self.pool.is_enum(ty)).then_some(MemberKind::Field),
        };
        let candidate = |name: &str, kind, span| Candidate { name: name.into(), kind, span };
        let mut found: Vec<_> = self
            .fields(ty)
            .unwrap_or_default()
            .iter()
            .filter_map(|field| Some(candidate(field.name, field_kind?, field.span)))
            .collect();
        let is_slice = self.pool.as_pointer(ty).is_some_and(|pointer| pointer.is_slice());
        if matches!(scope, Scope::Value(_)) && (is_slice || (self.has_items(ty) && self.pool.lanes(ty).is_none())) {
            found.extend(
                ["len", "ptr"]
                    .into_iter()
                    .take(1 + usize::from(is_slice))
                    .map(|name| candidate(name, MemberKind::Field, Span::default())),
            );
        }
        let is_own = self.pool.container_id(ty).map(|container| self.namespaces[container].file) == self.focus.file;
        let names = self
            .declarations_of(ty)
            .iter()
            .filter(|declaration| declaration.is_public || is_own)
            .filter_map(Declaration::name);
        for name in names {
            let Some(id) = self.find_declaration(ty, name.text) else { continue };
            let declaration = self.declarations[id].syntax;
            let kind = match (declaration.kind, scope) {
                (DeclarationKind::Function { prototype, .. }, Scope::Value(_)) if !prototype.parameters.is_empty() => {
                    MemberKind::Function
                }
                (DeclarationKind::Function { .. }, Scope::Members(_)) => MemberKind::Function,
                (DeclarationKind::Variable(variable), Scope::Members(_)) if variable.is_const => MemberKind::Constant,
                (DeclarationKind::Variable(_), Scope::Members(_)) => MemberKind::Variable,
                _ => continue,
            };
            found.push(candidate(name.text, kind, name.span));
        }
        found
    }
}
