//! The grammar's actions. They allocate the tree, and reject what the grammar is too lenient about.

mod containers;
mod control;
mod declarations;
mod expressions;
mod leaves;
mod operators;
mod types;

use bumpalo::Bump;
pub use containers::{ContainerHead, Member, WrittenField};
pub use control::{Head, Jump, ProngCase};
pub use declarations::{PrototypeHead, VariableHead, WrittenParameter};
pub use expressions::{AssemblySections, InitItems, InitList};
pub use operators::{Chain, Infix};
use typed_arena::Arena;
pub use types::{PointerModifier, Shape, TypePrefix};

use super::ast::{Expr, Node, NodeId, NodeKind};
use super::token::Token;
use crate::diagnostic::Error;
use crate::index::Id;
use crate::source::Span;

/// The size of each arena of a large file. Allocators reuse blocks below 512 KiB more readily than larger ones.
const ARENA_BYTES: usize = 500 << 10;
/// With less room than this, an arena might fill up before the next block ends.
const ARENA_MARGIN: usize = 16 << 10;

/// What the grammar's entry rule yields.
pub enum Parsed<'a> {
    Members(Links<'a, Member<'a>>),
    Value(Expr<'a>),
}

impl<'a> Parsed<'a> {
    pub fn members(self) -> Vec<Member<'a>> {
        match self {
            Self::Members(members) => members.to_vec(),
            Self::Value(_) => Vec::new(),
        }
    }
}

/// A list under construction, last item first. It is one word on the parser's stack, and needs no destructor.
#[derive(Clone, Copy)]
pub struct Links<'a, T>(Option<&'a Link<'a, T>>);

struct Link<'a, T> {
    item: T,
    earlier: Links<'a, T>,
}

impl<'a, T: Copy> Links<'a, T> {
    pub const EMPTY: Self = Self(None);

    fn reversed(self) -> impl Iterator<Item = T> + Clone {
        std::iter::successors(self.0, |link| link.earlier.0).map(|link| link.item)
    }

    fn to_vec(self) -> Vec<T> {
        let mut items: Vec<T> = self.reversed().collect();
        items.reverse();
        items
    }
}

pub struct Builder<'a> {
    arena: &'a Bump,
    /// Where to put more arenas, for a large file.
    pub spare_arenas: Option<&'a Arena<Bump>>,
    pub text: &'a str,
    pub base: u32,
    pub errors: Vec<Error>,
    /// The next id, which is above all that have been given out.
    pub id_count: usize,
    /// Builders that share a file take ids in turn.
    pub id_step: usize,
    /// Whether the functions of nested containers are left for later.
    pub defers_functions: bool,
    /// Whether the file has a syntax error.
    pub is_recovering: bool,
}

impl<'a> Builder<'a> {
    pub fn new(arena: &'a Bump, text: &'a str, base: u32) -> Self {
        Self {
            arena,
            spare_arenas: None,
            text,
            base,
            errors: Vec::new(),
            id_count: 0,
            id_step: 1,
            defers_functions: false,
            is_recovering: false,
        }
    }

    #[inline]
    pub fn alloc<T>(&self, value: T) -> &'a mut T {
        self.arena.alloc(value)
    }

    pub fn alloc_slice<T: Copy>(&self, items: &[T]) -> &'a [T] {
        self.arena.alloc_slice_copy(items)
    }

    #[inline]
    pub fn node(&mut self, span: Span, kind: NodeKind<'a>) -> Expr<'a> {
        let id = self.id();
        self.alloc(Node { id, span, kind })
    }

    /// Goes on in a new arena if this one is nearly full. Otherwise it would double, and most of that might stay empty.
    fn renew_arena(&mut self) {
        if let Some(spare) = self.spare_arenas
            && self.arena.chunk_capacity() < ARENA_MARGIN
        {
            self.arena = spare.alloc(Bump::with_capacity(ARENA_BYTES));
        }
    }

    pub fn single<T: Copy>(&self, item: T) -> Links<'a, T> {
        self.push(Links::EMPTY, item)
    }

    pub fn push<T>(&self, earlier: Links<'a, T>, item: T) -> Links<'a, T> {
        Links(Some(self.alloc(Link { item, earlier })))
    }

    /// The items that a list refers to, in order.
    pub fn copies<T: Copy>(&self, links: Links<'a, &'a T>) -> &'a [T] {
        self.collect(links.reversed().copied())
    }

    fn items<T: Copy>(&self, links: Links<'a, T>) -> &'a [T] {
        self.collect(links.reversed())
    }

    fn collect<T: Copy>(&self, reversed: impl Iterator<Item = T> + Clone) -> &'a [T] {
        let Some(last) = reversed.clone().next() else { return &[] };
        let slots = self.arena.alloc_slice_fill_copy(reversed.clone().count(), last);
        slots.iter_mut().rev().zip(reversed).for_each(|(slot, item)| *slot = item);
        slots
    }

    fn id(&mut self) -> NodeId {
        self.id_count += self.id_step;
        NodeId::from_index(self.id_count - self.id_step)
    }

    #[inline]
    fn source(&self, token: Token) -> &'a str {
        &self.text[(token.start - self.base) as usize..(token.end - self.base) as usize]
    }

    #[cold]
    fn report(&mut self, span: Span, message: impl Into<String>) {
        self.errors.push(Error::new(span, message));
    }

    /// Reports an error, and gives the node that stands for the text in question.
    #[cold]
    fn invalid(&mut self, span: Span, message: impl Into<String>) -> Expr<'a> {
        self.report(span, message);
        self.node(span, NodeKind::Invalid)
    }
}
