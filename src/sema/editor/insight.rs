//! Describing what is under the cursor, and listing what could be.

use crate::ir::Decoration;
use crate::pool::{Base, DeclarationId, ExternId, Type, Value, ValueKind};
use crate::sema::editor::focus::{Scope, Subject};
use crate::sema::values::places::Place;
use crate::sema::{Answer, Query};
use crate::source::Span;
use crate::syntax::ast::{Declaration, DeclarationKind, Name};

/// A longer value is cut short.
const MAX_VALUE_LETTERS: usize = 300;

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

impl Query<'_, '_> {
    /// What analysis has found at the cursor. Whatever has an error is left out.
    pub fn insight(&mut self) -> Insight {
        let mut insight = Insight::default();
        if let Some(scope) = self.program.focus.scope {
            insight.candidates = self.field_candidates(scope);
            insight.candidates.extend(self.declaration_candidates(scope));
        }
        let Some((name, subject)) = self.program.focus.subject else { return insight };
        insight.definition = self.definition(name, subject).filter(|&span| span != Span::default());
        if let Ok((ty, value)) = self.type_and_value(subject) {
            insight.description = Some((name.span, self.describe(name, ty, value)));
            insight.details = self.details(subject, ty, value).unwrap_or_default();
        }
        insight
    }

    fn definition(&mut self, name: Name, subject: Subject) -> Option<Span> {
        match subject {
            Subject::Field(owner, index) => {
                let span = self.fields(owner).ok()?[index].span;
                Some(Span::new(span.caret, span.end))
            }
            Subject::Place(Place::Declaration(id)) => {
                let id = self.through_alias(id);
                Some(self.program.declarations[id].syntax.name()?.span)
            }
            // Zig has no shadowing, so the closest local of that name is the one.
            Subject::Place(_) => {
                let namesakes = self.program.focus.binders.iter().filter(|binder| binder.text == name.text);
                namesakes.map(|binder| binder.span).max_by_key(|span| span.start)
            }
        }
    }

    /// The function that a constant of std merely passes on, or else the declaration itself.
    fn through_alias(&mut self, id: DeclarationId) -> DeclarationId {
        let is_alias = !self.program.is_users(self.program.declarations[id].syntax.span)
            && !self.program.declarations[id].is_memory();
        match is_alias.then(|| self.declaration_value(id).map(|value| self.pool.get(value))) {
            Some(Ok(ValueKind::Function(function))) => function,
            _ => id,
        }
    }

    /// The type of a subject, and its value if that is known.
    fn type_and_value(&mut self, subject: Subject) -> Answer<(Type, Option<Value>)> {
        let value = match subject {
            Subject::Field(owner, index) if self.pool.is_enum(owner) => {
                self.fields(owner)?[index].default.unwrap_or(Value::VOID)
            }
            Subject::Field(owner, index) => return Ok((self.fields(owner)?[index].ty, None)),
            Subject::Place(Place::Value(operand)) => return Ok((operand.ty, operand.value())),
            Subject::Place(Place::Memory(pointer)) => {
                return Ok((self.pool.as_pointer(pointer.ty).map_or(pointer.ty, |pointer| pointer.child), None));
            }
            Subject::Place(Place::Declaration(id)) if self.program.declarations[id].is_memory() => {
                return Ok((self.declaration_pointer(id)?.child, None));
            }
            Subject::Place(Place::Declaration(id)) => self.declaration_value(id)?,
        };
        Ok((self.pool.type_of(value), Some(value)))
    }

    /// The variable of `@extern` that a value points to.
    fn extern_behind(&self, value: Option<Value>) -> Option<ExternId> {
        if let Base::Extern(id) = self.pool.address(value?)?.base { Some(id) } else { None }
    }

    fn describe(&self, name: Name, ty: Type, value: Option<Value>) -> String {
        if let Some(ValueKind::Function(function)) = value.map(|value| self.pool.get(value))
            && let Some(prototype) = self.program.prototype(function)
        {
            return self.program.sources.text(prototype.span).into();
        }
        let declared = format!("{}: {}", name.text, self.pool.type_name(ty));
        match value {
            Some(known) if known != Value::VOID && self.extern_behind(value).is_none() => {
                let shown: String = self.pool.value_text(known).chars().take(MAX_VALUE_LETTERS).collect();
                format!("{declared} = {shown}")
            }
            _ => declared,
        }
    }

    fn details(&mut self, subject: Subject, ty: Type, value: Option<Value>) -> Answer<Vec<String>> {
        let decoration = self.extern_behind(value).and_then(|id| self.program.externs.get(id).0.decoration);
        let mut lines = Vec::from_iter(decoration.map(|decoration| match decoration {
            Decoration::Descriptor { set, binding } => format!("set {set}, binding {binding}"),
            Decoration::Location(location) => format!("location {location}"),
            Decoration::Flat(location) => format!("location {location}, flat"),
        }));
        if let Subject::Field(owner, index) = subject
            && self.pool.is_struct(owner)
        {
            lines.push(self.offset_text(owner, index)?);
        }
        let ty = value.and_then(|value| self.pool.as_type(value)).unwrap_or(self.pool.through_single_pointer(ty));
        let (layout, fields) = (self.layout(ty)?, self.fields(ty)?);
        if fields.is_empty() || layout.is_comptime_only {
            return Ok(lines);
        }
        lines.push(format!("size {}, alignment {}", layout.size, layout.alignment));
        for (index, field) in fields.iter().enumerate() {
            if self.pool.is_struct(ty) && !field.is_comptime {
                let offset = self.offset_text(ty, index)?;
                lines.push(format!("{offset}: `{}: {}`", field.name, self.pool.type_name(field.ty)));
            }
        }
        Ok(lines)
    }

    fn offset_text(&mut self, owner: Type, index: usize) -> Answer<String> {
        let unit = if self.pool.is_packed(owner) { "bit" } else { "offset" };
        Ok(format!("{unit} {}", self.layout(owner)?.offsets[index]))
    }

    fn field_candidates(&mut self, scope: Scope) -> Vec<Candidate> {
        let (Scope::Value(ty) | Scope::Members(ty) | Scope::Fields(ty)) = scope;
        let (kind, has_fields) = match scope {
            Scope::Members(_) => (MemberKind::Variant, self.enum_of(ty).is_ok_and(|tag| tag.is_some())),
            _ => (MemberKind::Field, !self.pool.is_enum(ty)),
        };
        let fields = if has_fields { self.fields(ty).unwrap_or_default() } else { &[] };
        let built_in: &[_] = match scope {
            Scope::Value(_) if self.pool.as_pointer(ty).is_some_and(|pointer| pointer.is_slice()) => &["len", "ptr"],
            Scope::Value(_) if self.pool.has_items(ty) && self.pool.lanes(ty).is_none() => &["len"],
            _ => &[],
        };
        let declared = fields.iter().map(|field| (field.name, field.span));
        let all = declared.chain(built_in.iter().map(|&name| (name, Span::default())));
        all.map(|(name, span)| Candidate { name: name.into(), kind, span }).collect()
    }

    fn declaration_candidates(&mut self, scope: Scope) -> Vec<Candidate> {
        let (Scope::Value(ty) | Scope::Members(ty) | Scope::Fields(ty)) = scope;
        let file = self.pool.container_id(ty).map(|container| self.program.namespaces[container].file);
        let is_own = file == self.program.focus.file;
        let visible = self.declarations_of(ty).iter().filter(|declaration| declaration.is_public || is_own);
        let mut found = Vec::new();
        for name in visible.filter_map(Declaration::name) {
            let Some(id) = self.find_declaration(ty, name.text) else { continue };
            let kind = match (self.program.declarations[id].syntax.kind, scope) {
                (DeclarationKind::Function { prototype, .. }, Scope::Value(_)) if !prototype.parameters.is_empty() => {
                    MemberKind::Function
                }
                (DeclarationKind::Function { .. }, Scope::Members(_)) => MemberKind::Function,
                (DeclarationKind::Variable(variable), Scope::Members(_)) if variable.is_const => MemberKind::Constant,
                (DeclarationKind::Variable(_), Scope::Members(_)) => MemberKind::Variable,
                _ => continue,
            };
            found.push(Candidate { name: name.text.into(), kind, span: name.span });
        }
        found
    }
}
