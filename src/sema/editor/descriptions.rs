//! What to say of a name: its type and value, its layout, or its parameters.

use super::index::Scope;
use super::meanings::{Inspector, Meaning, Subject};
use crate::ir::Decoration;
use crate::pool::{Base, ExternId, Type, Value};
use crate::sema::Answer;
use crate::source::Span;
use crate::syntax::Word;

/// A longer value is cut short.
const MAX_VALUE_LETTERS: usize = 300;

pub struct Description {
    /// As Zig source.
    pub summary: String,
    /// Where a doc comment may be, nearest first.
    pub documented: Vec<Span>,
}

pub struct Signature {
    pub prototype: Span,
    pub parameters: Vec<Span>,
    /// Whether the first argument comes before the dot.
    pub has_receiver: bool,
}

impl Inspector<'_, '_> {
    /// Without a type to show, this quotes the declaration.
    pub fn describe(&mut self, name: &str, meaning: Meaning) -> Description {
        let mut documented = Vec::from_iter(meaning.definition.into_iter().chain(self.original(meaning).definition));
        let summary = match self.function(meaning).and_then(|function| self.query.program.prototype(function)) {
            Some(prototype) => {
                documented.push(prototype.span);
                self.sources().text(prototype.span).into()
            }
            None => match meaning.subject.and_then(|subject| self.type_and_value(subject).ok()) {
                Some((ty, value)) => self.typed_summary(name, ty, value),
                None => {
                    let source = meaning.source.and_then(|source| self.sources().text(source).lines().next());
                    source.unwrap_or(name).into()
                }
            },
        };
        Description { summary, documented }
    }

    fn typed_summary(&self, name: &str, ty: Type, value: Option<Value>) -> String {
        let declared = format!("{name}: {}", self.query.pool.type_name(ty));
        match value {
            Some(known) if known != Value::VOID && self.extern_behind(value).is_none() => {
                let shown: String = self.query.pool.value_text(known).chars().take(MAX_VALUE_LETTERS).collect();
                format!("{declared} = {shown}")
            }
            _ => declared,
        }
    }

    /// The variable of `@extern` that a value points to.
    fn extern_behind(&self, value: Option<Value>) -> Option<ExternId> {
        if let Base::Extern(id) = self.query.pool.address(value?)?.base { Some(id) } else { None }
    }

    /// A binding, an offset, and a layout, as far as a name has those. Each is a line of Markdown.
    pub fn details(&mut self, meaning: Meaning) -> Vec<String> {
        meaning.subject.and_then(|subject| self.try_details(subject).ok()).unwrap_or_default()
    }

    fn try_details(&mut self, subject: Subject) -> Answer<Vec<String>> {
        let (ty, value) = self.type_and_value(subject)?;
        let decoration = self.extern_behind(value).and_then(|id| self.query.program.externs.get(id).0.decoration);
        let mut lines = Vec::from_iter(decoration.map(|decoration| match decoration {
            Decoration::Descriptor { set, binding } => format!("set {set}, binding {binding}"),
            Decoration::Location(location) => format!("location {location}"),
            Decoration::Flat(location) => format!("location {location}, flat"),
        }));
        if let Subject::Field(owner, index) = subject
            && self.query.pool.is_struct(owner)
        {
            lines.push(self.offset_text(owner, index)?);
        }
        let pool = &self.query.pool;
        let ty = value.and_then(|value| pool.as_type(value)).unwrap_or(pool.through_single_pointer(ty));
        let (layout, fields) = (self.query.layout(ty)?, self.query.fields(ty)?);
        if fields.is_empty() || layout.is_comptime_only {
            return Ok(lines);
        }
        lines.push(format!("size {}, alignment {}", layout.size, layout.alignment));
        for (index, field) in fields.iter().enumerate() {
            if self.query.pool.is_struct(ty) && !field.is_comptime {
                let offset = self.offset_text(ty, index)?;
                lines.push(format!("{offset}: `{}: {}`", field.name, self.query.pool.type_name(field.ty)));
            }
        }
        Ok(lines)
    }

    fn offset_text(&mut self, owner: Type, index: usize) -> Answer<String> {
        let unit = if self.query.pool.is_packed(owner) { "bit" } else { "offset" };
        Ok(format!("{unit} {}", self.query.layout(owner)?.offsets[index]))
    }

    /// Of the function that a call names with this word.
    pub fn signature(&mut self, callee: &Word, meaning: Meaning) -> Option<Signature> {
        let function = self.function(meaning)?;
        let prototype = self.query.program.prototype(function)?;
        let scopes = self.index.scopes.get(&callee.span.end);
        let is_on_value = scopes.is_some_and(|scopes| matches!(scopes[0], Scope::Value(_)));
        Some(Signature {
            prototype: prototype.span,
            parameters: prototype.parameters.iter().map(|parameter| parameter.span).collect(),
            has_receiver: is_on_value && !matches!(meaning.subject, Some(Subject::Field(..))),
        })
    }
}
