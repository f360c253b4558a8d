//! Carries targets along the flows between pointers until nothing changes.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::targets::{Position, Root, Step, Target};
use crate::index::{Table, define_id};
use crate::ir::{FunctionId, Module, Space, Type, ValueId};
use crate::source::Span;

/// A pointer with more targets than this takes the rest as exposed, which bounds the work for each flow.
const MAX_TARGETS: usize = 48;

define_id! {
    pub struct NodeId;
}

/// Something that holds a pointer. The last number of each is the pointer's offset in it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Node {
    /// What flows in is exposed, and [`Target::Exposed`] flows out.
    Exposed,
    /// The address of a root.
    Start(Root),
    Value(FunctionId, ValueId, u64),
    /// A value that is stored, after the address arithmetic that leads to it.
    Stored(FunctionId, ValueId, u64),
    Parameter(FunctionId, u32, u64),
    Result(FunctionId, u64),
    Cell(Root, u64),
    /// What a load from an unknown cell of a root gives, and what stores to one put there.
    AnyLoad(Root),
    AnyStore(Root),
}

/// What is done with each target of a node.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Use {
    Flow {
        step: Step,
        to: NodeId,
    },
    Load {
        step: Step,
        to: NodeId,
    },
    Store {
        step: Step,
        from: NodeId,
    },
    /// An access through a cast.
    Cast,
    /// The instruction is a `CallIndirect`.
    Call(FunctionId, ValueId),
}

#[derive(Default)]
struct Entry {
    targets: SmallVec<[Target; 2]>,
    uses: SmallVec<[Use; 2]>,
}

pub struct RootFacts {
    pub ty: Type,
    pub space: Space,
    /// Where its address is first used for more than an access.
    pub escape: Option<Span>,
    pub is_exposed: bool,
    /// Whether the pointers in it may be read or written as integers.
    has_exposed_contents: bool,
}

#[derive(Default)]
pub struct Graph {
    ids: FxHashMap<Node, NodeId>,
    entries: Table<NodeId, Entry>,
    uses: FxHashSet<(NodeId, Use)>,
    /// Each use, with a target that it has yet to see.
    pending: Vec<(Use, Target)>,
    pub roots: IndexMap<Root, RootFacts, FxBuildHasher>,
    pub exposed: Vec<Root>,
    /// The indirect calls that have met a target since this was last emptied.
    pub new_callees: Vec<(FunctionId, ValueId, Target)>,
}

impl Graph {
    /// Returns whether the root is new.
    pub fn add_root(&mut self, root: Root, ty: Type, space: Space) -> bool {
        let count = self.roots.len();
        let facts = RootFacts { ty, space, escape: None, is_exposed: false, has_exposed_contents: false };
        self.roots.entry(root).or_insert(facts);
        self.roots.len() > count
    }

    pub fn targets(&self, node: Node) -> &[Target] {
        self.ids.get(&node).map_or(&[], |&id| &self.entries[id].targets)
    }

    pub fn node(&mut self, node: Node) -> NodeId {
        if let Some(&id) = self.ids.get(&node) {
            return id;
        }
        let id = self.entries.push(Entry::default());
        self.ids.insert(node, id);
        match node {
            Node::Exposed => self.entries[id].targets.push(Target::Exposed),
            Node::Start(root @ Root::Physical(_)) => self.add_target(id, Target::In(root, Position::Cast)),
            Node::Start(root) => self.add_target(id, Target::In(root, Position::At(0))),
            Node::Cell(root, _) => {
                self.flow(Node::AnyStore(root), node);
                self.flow(node, Node::AnyLoad(root));
            }
            Node::AnyLoad(root) => self.flow(Node::AnyStore(root), node),
            Node::Value(..) | Node::Stored(..) | Node::Parameter(..) | Node::Result(..) | Node::AnyStore(_) => {}
        }
        id
    }

    pub fn flow(&mut self, from: Node, to: Node) {
        let (from, to) = (self.node(from), self.node(to));
        self.add_use(from, Use::Flow { step: Step::NONE, to });
    }

    pub fn add_use(&mut self, node: NodeId, used: Use) {
        if self.uses.insert((node, used)) {
            self.entries[node].uses.push(used);
            self.pending.extend(self.entries[node].targets.iter().map(|&target| (used, target)));
        }
    }

    fn add_target(&mut self, node: NodeId, mut target: Target) {
        let targets = &self.entries[node].targets;
        if targets.contains(&target) {
            return;
        }
        if let Target::In(root, _) = target
            && (targets.len() >= MAX_TARGETS || self.ids.get(&Node::Exposed) == Some(&node))
        {
            self.expose(root);
            target = Target::Exposed;
        }
        let entry = &mut self.entries[node];
        if !entry.targets.contains(&target) {
            entry.targets.push(target);
            self.pending.extend(entry.uses.iter().map(|&used| (used, target)));
        }
    }

    fn expose(&mut self, root: Root) {
        if !std::mem::replace(&mut self.roots[&root].is_exposed, true) {
            self.exposed.push(root);
            self.expose_contents(root);
        }
    }

    pub fn expose_contents(&mut self, root: Root) {
        if !std::mem::replace(&mut self.roots[&root].has_exposed_contents, true) {
            self.flow(Node::AnyLoad(root), Node::Exposed);
            self.flow(Node::Exposed, Node::AnyStore(root));
        }
    }

    /// Where a target is after a step. A cast lets the program treat the pointers in its root as bytes.
    fn moved(&mut self, module: &Module, target: Target, step: Step) -> Target {
        let Target::In(root, position) = target else { return target };
        let position = position.after(step, module, self.roots[&root].ty);
        if position == Position::Cast {
            self.expose_contents(root);
        }
        Target::In(root, position)
    }

    /// The node for the memory at a target. `unknown` gives it for a position that is no one cell.
    fn cell(&mut self, target: Target, unknown: fn(Root) -> Node) -> NodeId {
        self.node(match target {
            Target::In(root, Position::At(offset)) => Node::Cell(root, offset),
            Target::In(root, _) => unknown(root),
            Target::Exposed => Node::Exposed,
        })
    }

    /// Runs until every use has seen every target of its node.
    pub fn settle(&mut self, module: &Module) {
        while let Some((used, target)) = self.pending.pop() {
            match used {
                Use::Flow { step, to } => {
                    let target = self.moved(module, target, step);
                    self.add_target(to, target);
                }
                Use::Load { step, to } => {
                    let target = self.moved(module, target, step);
                    let cell = self.cell(target, Node::AnyLoad);
                    self.add_use(cell, Use::Flow { step: Step::NONE, to });
                }
                Use::Store { step, from } => {
                    let target = self.moved(module, target, step);
                    let to = self.cell(target, Node::AnyStore);
                    self.add_use(from, Use::Flow { step: Step::NONE, to });
                }
                Use::Cast => _ = self.moved(module, target, Step::Cast),
                Use::Call(function, call) => self.new_callees.push((function, call, target)),
            }
        }
    }
}
