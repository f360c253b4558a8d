//! What evaluation has found out about the names of one file. Unless an editor asks for it, there is none.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::index::Table;
use crate::pool::Type;
use crate::resolve::Glossary;
use crate::sema::values::places::Place;
use crate::sema::{Body, Coverage};
use crate::source::Span;
use crate::syntax::ast::{Container, DeclarationKind, Modifier, Name, NodeId, NodeKind, Tree};

/// Names are found by the offsets at which they end, since the span of `.name` may have the dot.
pub struct Index<'a> {
    /// The whole file.
    pub span: Span,
    /// The part whose names are wanted: that, or one function.
    pub(super) wanted: Span,
    pub(super) glossary: Glossary<'a>,
    /// The nodes that evaluation has reached.
    pub(super) visited: Table<NodeId, bool>,
    /// What each name stood for the first time.
    pub(super) places: FxHashMap<u32, Place>,
    /// Where each name after a dot was looked up. In generic code that may be several types.
    pub(super) scopes: FxHashMap<u32, SmallVec<[Scope; 1]>>,
}

/// Where a name after a dot is looked up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// `value.name`
    Value(Type),
    /// `Type.name`, or `.name` with that result type.
    Members(Type),
    /// `.{ .name = ... }`
    Fields(Type),
    /// The letters of a swizzle, for a vector of so many lanes.
    Lanes(u32),
}

impl<'a> Index<'a> {
    pub fn new(tree: &Tree, glossary: Glossary<'a>, coverage: Coverage) -> Self {
        let (span, visited) = (tree.root.span, vec![false; tree.id_count].into());
        let wanted = match coverage {
            Coverage::Whole => span,
            Coverage::Around(offset) => independent_function(tree.root, span.start + offset as u32).unwrap_or(span),
        };
        Self { span, wanted, glossary, visited, places: FxHashMap::default(), scopes: FxHashMap::default() }
    }

    fn holds(&self, span: Span) -> bool {
        self.span.start <= span.start && span.end <= self.span.end
    }
}

/// The function around an offset, if its names mean the same whatever calls it.
fn independent_function(container: &Container, offset: u32) -> Option<Span> {
    let declaration =
        container.declarations.iter().find(|found| (found.span.start..found.span.end).contains(&offset))?;
    match declaration.kind {
        DeclarationKind::Function { prototype, .. } => {
            let is_generic =
                prototype.parameters.iter().any(|parameter| parameter.is_comptime || parameter.ty.is_none());
            let makes_type = matches!(prototype.return_type.kind, NodeKind::Identifier { name: "type", .. });
            (!is_generic && !makes_type && declaration.modifier != Modifier::Inline).then_some(declaration.span)
        }
        DeclarationKind::Test { .. } => Some(declaration.span),
        DeclarationKind::Variable(variable) => match variable.value?.kind {
            NodeKind::Container(inner) => independent_function(inner, offset),
            _ => None,
        },
        _ => None,
    }
}

impl<'a> Body<'_, 'a> {
    /// Records what a name stands for.
    #[inline]
    pub fn index_place(&mut self, name: Span, place: Place) {
        if let Some(index) = self.index_of(name) {
            index.places.entry(name.end).or_insert(place);
        }
    }

    /// Records where a name is looked up, whether or not it will be found.
    #[inline]
    pub fn index_scope(&mut self, name: Name, scope: Scope) {
        if let Some(index) = self.index_of(name.span) {
            let scopes = index.scopes.entry(name.span.end).or_default();
            if !scopes.contains(&scope) && scopes.len() < MAX_SCOPES {
                scopes.push(scope);
            }
        }
    }

    /// A literal may be coerced in another file than its own, so the frame does not say whether this is wanted.
    #[inline]
    fn index_of(&mut self, span: Span) -> Option<&mut Index<'a>> {
        self.program.focus.index.as_deref_mut().filter(|index| index.holds(span))
    }
}

/// Of one name. Further instances seldom tell anything new.
const MAX_SCOPES: usize = 16;
