//! From a word of the indexed file to what it means.

use rustc_hash::FxHashMap;

use super::index::{Index, Scope};
use crate::pool::{DeclarationId, Type, Value, ValueKind};
use crate::resolve::{self, Definition, NameKind};
use crate::sema::values::places::{Intent, Place};
use crate::sema::{Answer, Query};
use crate::source::{SourceMap, Span};
use crate::syntax::ast::{DeclarationKind, Name, NodeKind};
use crate::syntax::{Role, Word};

/// A longer chain of aliases is a loop.
const MAX_ALIASES: usize = 16;

/// Answers questions about the names of one file, after its analysis.
pub struct Inspector<'q, 'a> {
    pub(super) query: Query<'q, 'a>,
    pub(super) index: Box<Index<'a>>,
    /// The file's members, by the offsets at which their names start. Of a generic type, those of its first instance.
    members: FxHashMap<u32, Subject>,
}

/// What a name refers to, as far as that is known.
#[derive(Clone, Copy)]
pub struct Meaning {
    pub kind: NameKind,
    /// The name where it is declared.
    pub definition: Option<Span>,
    pub is_local: bool,
    /// The text that declares it.
    pub(super) source: Option<Span>,
    pub(super) subject: Option<Subject>,
}

#[derive(Clone, Copy)]
pub(super) enum Subject {
    Place(Place),
    Field(Type, usize),
}

impl Meaning {
    /// Of something that the source does not declare.
    pub(super) fn undeclared(kind: NameKind, subject: Option<Subject>) -> Self {
        Self { kind, definition: None, is_local: false, source: None, subject }
    }

    fn declared(definition: &Definition, subject: Option<Subject>) -> Self {
        let Definition { name, kind, source, is_local, .. } = *definition;
        Self { kind, definition: Some(name.span), is_local, source: Some(source), subject }
    }
}

impl<'q, 'a> Inspector<'q, 'a> {
    /// `None` if the file could not be read.
    pub(in crate::sema) fn new(query: Query<'q, 'a>) -> Option<Self> {
        let (index, program) = (query.program.focus.index.take()?, &*query.program);
        let mut members = FxHashMap::default();
        for (_, namespace) in program.namespaces.iter().filter(|found| Some(found.1.file) == program.focus.file) {
            for (position, field) in namespace.syntax.iter().flat_map(|syntax| syntax.fields).enumerate() {
                members.entry(field.span.caret).or_insert(Subject::Field(namespace.ty, position));
            }
        }
        for (id, declaration) in
            program.declarations.iter().filter(|found| program.focus.file == Some(program.file_of(found.0)))
        {
            if let Some(name) = declaration.syntax.name() {
                members.entry(name.span.start).or_insert(Subject::Place(Place::Declaration(id)));
            }
        }
        Some(Self { query, index, members })
    }

    /// The offset of the file's first byte.
    pub fn base(&self) -> u32 {
        self.index.span.start
    }

    /// The part of the file that may be asked about.
    pub fn extent(&self) -> Span {
        self.index.wanted
    }

    pub fn sources(&self) -> &SourceMap {
        self.query.program.sources
    }

    /// A name after a dot may mean something else in each instance of generic code. None is known for some.
    pub fn meanings(&mut self, word: &Word) -> Vec<Meaning> {
        let place = self.index.places.get(&word.span.end).map(|&place| Subject::Place(place));
        let mut meanings = match word.role {
            Role::Plain | Role::Label => Vec::from_iter(self.plain_meaning(word, place)),
            Role::Member => self.member_meanings(word, place),
            Role::Error => vec![self.error_meaning(&word.text, place)],
            Role::Import => Vec::new(),
        };
        meanings.iter_mut().for_each(|meaning| self.refine_kind(meaning));
        meanings
    }

    /// The first meaning. For a member of something unknown, the only member that the file declares under that name.
    pub fn likely_meaning(&mut self, word: &Word) -> Option<Meaning> {
        self.meanings(word).first().copied().or_else(|| {
            let is_namesake = |found: &&Definition| !found.is_local && found.name.text == word.text;
            let mut namesakes = self.index.glossary.definitions.values().filter(is_namesake);
            let only = namesakes.next().filter(|_| word.role == Role::Member && namesakes.next().is_none())?;
            Some(self.own_meaning(only))
        })
    }

    fn plain_meaning(&self, word: &Word, place: Option<Subject>) -> Option<Meaning> {
        let glossary = &self.index.glossary;
        // The parser may have dropped the word.
        let by_name = || glossary.visible_at(word.span.start).find(|found| found.name.text == word.text);
        if let Some(definition) = glossary.definition(word.span.start).or_else(by_name) {
            let meaning = self.own_meaning(definition);
            return Some(Meaning { subject: place.or(meaning.subject), ..meaning });
        }
        let is_known = place.is_some() || resolve::primitive(&word.text).is_some();
        is_known.then(|| Meaning::undeclared(NameKind::Constant, place))
    }

    /// Of a name that the file declares.
    pub(super) fn own_meaning(&self, definition: &Definition) -> Meaning {
        let local = self.index.places.get(&definition.name.span.end).map(|&place| Subject::Place(place));
        Meaning::declared(definition, local.or(self.members.get(&definition.name.span.start).copied()))
    }

    fn member_meanings(&mut self, word: &Word, place: Option<Subject>) -> Vec<Meaning> {
        let scopes = self.index.scopes.get(&word.span.end).cloned().unwrap_or_default();
        let mut meanings: Vec<_> = scopes.into_iter().filter_map(|scope| self.look_up(scope, &word.text)).collect();
        if meanings.is_empty() && place.is_some() {
            meanings.push(Meaning::undeclared(NameKind::Field, place));
        }
        meanings
    }

    /// Errors of one name are one error, so any set that lists it will do.
    fn error_meaning(&self, name: &str, place: Option<Subject>) -> Meaning {
        let mut definitions = self.index.glossary.definitions.values();
        match definitions.find(|found| found.kind == NameKind::Error && found.name.text == name) {
            Some(definition) => Meaning::declared(definition, place),
            None => Meaning::undeclared(NameKind::Error, place),
        }
    }

    fn look_up(&mut self, scope: Scope, name: &str) -> Option<Meaning> {
        let (Scope::Value(ty) | Scope::Members(ty) | Scope::Fields(ty)) = scope else { return None };
        if let Some(id) = self.query.find_declaration(ty, name) {
            return self.declaration_meaning(id);
        }
        self.fields(ty).into_iter().find(|field| field.0 == name).map(|field| field.1)
    }

    pub(super) fn declaration_meaning(&self, id: DeclarationId) -> Option<Meaning> {
        let definition = Definition::of_declaration(self.query.program.declarations[id].syntax)?;
        Some(Meaning::declared(&definition, Some(Subject::Place(Place::Declaration(id)))))
    }

    /// Those that are written have names even if their types have errors.
    pub(super) fn fields(&mut self, ty: Type) -> Vec<(&'a str, Meaning)> {
        let written = self.query.pool.container_id(ty).and_then(|id| self.query.program.namespaces[id].syntax);
        let definitions: Vec<_> = match written {
            Some(syntax) => syntax.fields.iter().filter_map(|field| Definition::of_field(syntax, field)).collect(),
            None => {
                let kind = if self.query.pool.is_enum(ty) { NameKind::Variant } else { NameKind::Field };
                let fields = self.query.fields(ty).unwrap_or_default().iter();
                let name =
                    |text: &'a str, at: Span| Name { text, span: Span::new(at.caret, at.caret + text.len() as u32) };
                fields.map(|field| Definition::new(name(field.name, field.span), kind, field.span)).collect()
            }
        };
        let meaning = |(position, definition): (usize, Definition<'a>)| {
            let subject = Some(Subject::Field(ty, position));
            match definition.source == Span::default() {
                true => (definition.name.text, Meaning::undeclared(definition.kind, subject)),
                false => (definition.name.text, Meaning::declared(&definition, subject)),
            }
        };
        definitions.into_iter().enumerate().map(meaning).collect()
    }

    /// What a constant such as `const mix = numbers.mix;` passes on. Any other meaning is its own original.
    pub fn original(&mut self, meaning: Meaning) -> Meaning {
        let Some(Subject::Place(Place::Declaration(mut id))) = meaning.subject else { return meaning };
        for _ in 0..MAX_ALIASES {
            let DeclarationKind::Variable(variable) = self.query.program.declarations[id].syntax.kind else { break };
            let is_name = |kind| matches!(kind, NodeKind::Identifier { .. } | NodeKind::Field(..));
            let Some(value) = variable.value.filter(|value| variable.is_const && is_name(value.kind)) else { break };
            match self.query.in_declaration(id, |body| body.locate(value, Intent::Read)) {
                Ok(Place::Declaration(target)) if variable.ty.is_none() => id = target,
                _ => break,
            }
        }
        self.declaration_meaning(id).unwrap_or(meaning)
    }

    /// Only evaluation tells which constants are types or functions.
    pub(super) fn refine_kind(&mut self, meaning: &mut Meaning) {
        if let (NameKind::Constant, Some(subject)) = (meaning.kind, meaning.subject)
            && let Ok((ty, _)) = self.type_and_value(subject)
        {
            if ty == Type::TYPE {
                meaning.kind = NameKind::Type;
            } else if self.query.pool.as_function(ty).is_some() {
                meaning.kind = NameKind::Function;
            }
        }
    }

    /// The type of a subject, and its value if that is known.
    pub(super) fn type_and_value(&mut self, subject: Subject) -> Answer<(Type, Option<Value>)> {
        let query = &mut self.query;
        let value = match subject {
            Subject::Field(owner, index) if query.pool.is_enum(owner) => {
                query.fields(owner)?[index].default.unwrap_or(Value::VOID)
            }
            Subject::Field(owner, index) => return Ok((query.fields(owner)?[index].ty, None)),
            Subject::Place(Place::Value(operand)) => return Ok((operand.ty, operand.value())),
            Subject::Place(Place::Memory(pointer)) => {
                return Ok((query.pool.as_pointer(pointer.ty).map_or(pointer.ty, |pointer| pointer.child), None));
            }
            Subject::Place(Place::Declaration(id)) if query.program.declarations[id].is_memory() => {
                return Ok((query.declaration_pointer(id)?.child, None));
            }
            Subject::Place(Place::Declaration(id)) => query.declaration_value(id)?,
        };
        Ok((query.pool.type_of(value), Some(value)))
    }

    /// The function that a name stands for. One that is written out is found even if its prototype has errors.
    pub(super) fn function(&mut self, meaning: Meaning) -> Option<DeclarationId> {
        match self.original(meaning).subject? {
            Subject::Place(Place::Declaration(id)) if self.query.program.prototype(id).is_some() => Some(id),
            subject => {
                let value = self.type_and_value(subject).ok()?.1?;
                if let ValueKind::Function(id) = self.query.pool.get(value) { Some(id) } else { None }
            }
        }
    }
}
