//! What name resolution tells semantic analysis about one file.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::index::{Table, define_id};
use crate::syntax::ast::{Else, Expr, NodeId, NodeKind};

define_id! {
    /// A local's place in its frame.
    ///
    /// Each declaration has a frame, and each container has one for its argument and fields. A frame's
    /// slots count up from 0 and are never reused, because a `defer` body runs amid later locals.
    pub struct Slot;
}

/// What an identifier, a binder, a `break` or a `continue` refers to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Binding {
    #[default]
    None,
    /// `_`
    Discard,
    Primitive(Primitive),
    Local(Slot),
    /// A local of a function around the innermost container, by position in that container's captures.
    Captured(u32),
    /// `declarations[index]` of the container `depth` levels out from the innermost one.
    Declaration {
        depth: u16,
        index: u32,
    },
    /// The block, loop or switch node that a `break` or `continue` leaves or repeats.
    Target(NodeId),
}

/// Something that a container, or one nested in it, uses from outside. These make up the type's identity.
///
/// Each is described from the place where the container expression stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Captured {
    /// A local of the frame that evaluates the container expression.
    Local(Slot),
    /// One of the captures of the enclosing container.
    Outer(u32),
    /// The container, `depth` levels out from the enclosing one, whose declarations are used.
    Container { depth: u16 },
}

/// A name that the language itself defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    Int { signed: bool, bits: u16 },
    Float { bits: u16 },
    Usize,
    Isize,
    CChar,
    CShort,
    CUshort,
    CInt,
    CUint,
    CLong,
    CUlong,
    CLonglong,
    CUlonglong,
    CLongdouble,
    Bool,
    Void,
    Noreturn,
    Type,
    Anyerror,
    Anyopaque,
    ComptimeInt,
    ComptimeFloat,
    True,
    False,
    Null,
    Undefined,
}

#[derive(Debug, Default)]
pub struct Resolution {
    pub(super) bindings: Table<NodeId, Binding>,
    pub(super) captures: FxHashMap<NodeId, Vec<Captured>>,
    pub(super) broken: FxHashSet<NodeId>,
    pub(super) guessed: FxHashSet<NodeId>,
    pub(super) continued: FxHashSet<NodeId>,
    /// The blocks and loops that a `break` gives a `.{ ... }`.
    pub(super) given_literals: FxHashSet<NodeId>,
}

impl Resolution {
    /// Adds what was found in other parts of the same file.
    pub(super) fn join(mut self, other: Self) -> Self {
        for (binding, &found) in self.bindings.as_mut_slice().iter_mut().zip(other.bindings.as_slice()) {
            if !matches!(found, Binding::None) {
                *binding = found;
            }
        }
        self.captures.extend(other.captures);
        self.broken.extend(other.broken);
        self.guessed.extend(other.guessed);
        self.continued.extend(other.continued);
        self.given_literals.extend(other.given_literals);
        self
    }

    pub fn binding(&self, node: NodeId) -> Binding {
        self.bindings[node]
    }

    /// What the container with this id uses from outside itself.
    pub fn captures(&self, container: NodeId) -> &[Captured] {
        self.captures.get(&container).map_or(&[], Vec::as_slice)
    }

    /// Whether some `continue` repeats this loop or switch.
    pub fn is_continued(&self, target: NodeId) -> bool {
        self.continued.contains(&target)
    }

    /// Whether `node` is a `.{ ... }`, or has a branch that is. Only then does Zig give it a result location.
    pub fn ends_in_literal(&self, node: Expr) -> bool {
        let is_given_one = || self.given_literals.contains(&node.id);
        let in_else = |otherwise: Option<Else>| otherwise.is_some_and(|otherwise| self.ends_in_literal(otherwise.body));
        match node.kind {
            NodeKind::StructInit(ty, _) | NodeKind::ArrayInit(ty, _) => ty.is_none(),
            NodeKind::Grouped(inner) | NodeKind::Nosuspend(inner) | NodeKind::Orelse(_, inner) => {
                self.ends_in_literal(inner)
            }
            NodeKind::Catch(catch) => self.ends_in_literal(catch.handler),
            NodeKind::If(syntax) => self.ends_in_literal(syntax.body) || in_else(syntax.otherwise),
            NodeKind::Switch(syntax) => syntax.prongs.iter().any(|prong| self.ends_in_literal(prong.body)),
            NodeKind::Block(_) => is_given_one(),
            NodeKind::While(syntax) => is_given_one() || in_else(syntax.otherwise),
            NodeKind::For(syntax) => is_given_one() || in_else(syntax.otherwise),
            _ => false,
        }
    }

    /// Whether an expression, a declaration, or the argument and fields of a container, are ill formed.
    ///
    /// In whatever is not, builtin calls have the right number of arguments, jumps have targets and loops have a
    /// capture for each input. What is ill formed breaks all around it up to the innermost statement of a block, or
    /// member of a container. An undeclared name is merely unbound, and an unused local breaks nothing.
    pub fn is_broken(&self, node: NodeId) -> bool {
        self.broken.contains(&node)
    }

    /// Whether a statement or such a member has a syntax error of its own, so that its meaning is the parser's guess.
    pub fn is_guessed(&self, unit: NodeId) -> bool {
        self.guessed.contains(&unit)
    }
}
