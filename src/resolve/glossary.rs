//! Where each name of a file is defined, visible and used. Only an editor asks for this.

use std::ops::RangeInclusive;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::resolver::Resolver;
use crate::source::Span;
use crate::syntax::ast::{Container, ContainerKind, Declaration, DeclarationKind, Field, Name, NodeKind};

/// The keys are the offsets at which names start.
#[derive(Default)]
pub struct Glossary<'a> {
    pub definitions: IndexMap<u32, Definition<'a>, FxBuildHasher>,
    /// The definition of each identifier and label that has one.
    uses: FxHashMap<u32, u32>,
}

#[derive(Clone)]
pub struct Definition<'a> {
    pub name: Name<'a>,
    pub kind: NameKind,
    /// The text that says most about it.
    pub source: Span,
    /// Whether it holds a value whose type is not written.
    pub is_inferred: bool,
    /// Whether it is a parameter, a capture, or a constant or a variable of a block.
    pub is_local: bool,
    /// The offsets at which the name alone means this. A field has none.
    visible: Option<RangeInclusive<u32>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    Type,
    Function,
    Constant,
    Variable,
    Parameter,
    Field,
    Variant,
    Error,
    Label,
}

impl<'a> Glossary<'a> {
    /// What the name that starts at `offset` refers to, or defines.
    pub fn definition(&self, offset: u32) -> Option<&Definition<'a>> {
        self.definitions.get(self.uses.get(&offset).unwrap_or(&offset))
    }

    /// What is in scope at an offset, in no particular order.
    pub fn visible_at(&self, offset: u32) -> impl Iterator<Item = &Definition<'a>> {
        self.definitions.values().filter(move |found| found.visible.as_ref().is_some_and(|at| at.contains(&offset)))
    }
}

impl<'a> Definition<'a> {
    /// One that is visible nowhere.
    pub fn new(name: Name<'a>, kind: NameKind, source: Span) -> Self {
        Self { name, kind, source, is_inferred: false, is_local: false, visible: None }
    }

    pub fn of_field(container: &Container, field: &Field<'a>) -> Option<Self> {
        let kind = if container.kind == ContainerKind::Enum { NameKind::Variant } else { NameKind::Field };
        Some(Self::new(field.name?, kind, field.span))
    }

    pub fn of_declaration(declaration: &Declaration<'a>) -> Option<Self> {
        let plain = Self::new(declaration.name()?, NameKind::Constant, declaration.span);
        Some(match declaration.kind {
            DeclarationKind::Function { prototype, .. } => Self::new(plain.name, NameKind::Function, prototype.span),
            DeclarationKind::Variable(variable) => {
                let kind = match variable.value.map(|value| value.kind) {
                    _ if !variable.is_const => NameKind::Variable,
                    Some(NodeKind::Container(_) | NodeKind::ErrorSetType(_)) => NameKind::Type,
                    _ => NameKind::Constant,
                };
                Self { kind, is_inferred: variable.ty.is_none(), ..plain }
            }
            _ => plain,
        })
    }

    /// Says whether its type is left out.
    pub fn inferred(self, is_inferred: bool) -> Self {
        Self { is_inferred, ..self }
    }

    /// Says from where to where it is in scope.
    pub fn within(self, span: Span) -> Self {
        Self { visible: Some(span.start..=span.end), ..self }
    }
}

impl<'a> Resolver<'a> {
    #[inline]
    pub(super) fn note_definitions<Found: IntoIterator<Item = Definition<'a>>>(
        &mut self,
        find: impl FnOnce() -> Found,
    ) {
        if let Some(glossary) = &mut self.glossary {
            let named = find().into_iter().filter(|found| !found.name.text.is_empty());
            glossary.definitions.extend(named.map(|found| (found.name.span.start, found)));
        }
    }

    /// A local is in scope from the end of all that has been resolved.
    #[inline]
    pub(super) fn note_local(&mut self, local: Definition<'a>) {
        let start = self.position.max(local.name.span.end);
        self.note_definitions(|| [Definition { is_local: true, ..local.within(Span::new(start, start)) }]);
    }

    #[inline]
    pub(super) fn note_end_of_scope(&mut self, local: Name) {
        if let Some(glossary) = &mut self.glossary
            && let Some(Definition { visible: Some(visible), .. }) = glossary.definitions.get_mut(&local.span.start)
        {
            *visible = *visible.start()..=self.position;
        }
    }

    #[inline]
    pub(super) fn note_use(&mut self, name: Span, definition: Span) {
        if let Some(glossary) = &mut self.glossary {
            glossary.uses.insert(name.start, definition.start);
        }
    }
}
