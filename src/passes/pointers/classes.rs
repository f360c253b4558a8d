//! Groups pointers and variables, so that a pointer can point only into the variables of its class.
//!
//! This is unification in one pass over the program. An aggregate is in the class of all its pointers, and
//! every pointer that is stored in memory or becomes an integer is in the one *exposed* class.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::trace::trace;
use crate::diagnostic::Error;
use crate::ir::{ConstantId, Function, FunctionId, Global, GlobalId, Module, Op, Space, ValueId};
use crate::named::Named;
use crate::source::Span;

/// A variable that pointers can point into.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Root {
    Global(GlobalId),
    Local(FunctionId, ValueId),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Node {
    Exposed,
    Root(Root),
    Value(FunctionId, ValueId),
    Parameter(FunctionId, u32),
    Result(FunctionId),
}

impl Node {
    /// The node of a value that no address arithmetic computes.
    pub fn of(id: FunctionId, function: &Function, origin: ValueId) -> Self {
        match *function.op(origin) {
            Op::Global(global) => Self::Root(Root::Global(global)),
            Op::Local(_) => Self::Root(Root::Local(id, origin)),
            Op::Parameter(index) => Self::Parameter(id, index),
            _ => Self::Value(id, origin),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ClassId(usize);

#[derive(Clone, Copy, Default)]
pub struct Traits {
    /// Whether a pointer of the class may have been cast.
    pub is_cast: bool,
    /// Where the program chooses or stores a pointer of the class that is not private.
    pub choice: Option<Span>,
}

struct Entry {
    parent: usize,
    size: u32,
    /// Holds for the whole class in its representative.
    traits: Traits,
    /// Where this node first joined another.
    escape: Option<Span>,
}

#[derive(Default)]
pub struct Classes {
    entries: IndexMap<Node, Entry, FxBuildHasher>,
}

impl Classes {
    /// Fails if a pointer is kept in a type of another address space.
    pub fn find(module: &Module, order: &[FunctionId]) -> Result<Self, Error> {
        let mut classes = Self::default();
        for &id in order {
            let function = &module.functions[id];
            let mut scanner = Scanner { module, id, function, classes: &mut classes, span: function.span };
            function.instructions.ids().try_for_each(|value| scanner.instruction(value))?;
        }
        let mut next = 0;
        while let Some((&node, _)) = classes.entries.get_index(next) {
            if let Node::Root(Root::Global(id)) = node
                && let Some(initializer) = module.globals[id].initializer
            {
                classes.expose_addresses(module, initializer, module.globals[id].span);
            }
            next += 1;
        }
        Ok(classes)
    }

    /// `None` for a value that holds no pointer into any variable.
    pub fn class_of(&self, node: Node) -> Option<ClassId> {
        self.entries.get_index_of(&node).map(|index| ClassId(self.representative(index)))
    }

    pub fn traits(&self, class: ClassId) -> Traits {
        self.entries[class.0].traits
    }

    /// Every variable that the program mentions, its class, and where its address first escapes.
    pub fn roots(&self) -> impl Iterator<Item = (Root, ClassId, Option<Span>)> {
        self.entries.iter().enumerate().filter_map(|(index, (node, entry))| match *node {
            Node::Root(root) => Some((root, ClassId(self.representative(index)), entry.escape)),
            _ => None,
        })
    }

    /// Union by size keeps this path logarithmic.
    fn representative(&self, mut index: usize) -> usize {
        while self.entries[index].parent != index {
            index = self.entries[index].parent;
        }
        index
    }

    fn insert(&mut self, node: Node) -> usize {
        let parent = self.entries.len();
        let entry = self.entries.entry(node);
        let index = entry.index();
        entry.or_insert(Entry { parent, size: 1, traits: Traits::default(), escape: None });
        index
    }

    fn join(&mut self, nodes: [Node; 2], span: Span, traits: Traits) {
        let mut classes = nodes.map(|node| {
            let index = self.insert(node);
            self.entries[index].escape.get_or_insert(span);
            self.representative(index)
        });
        classes.sort_by_key(|&class| self.entries[class].size);
        let [small, large] = classes;
        if small != large {
            self.entries[small].parent = large;
            self.entries[large].size += self.entries[small].size;
        }
        for more in [self.entries[small].traits, traits] {
            let traits = &mut self.entries[large].traits;
            *traits = Traits { is_cast: traits.is_cast || more.is_cast, choice: traits.choice.or(more.choice) };
        }
    }

    fn expose_addresses(&mut self, module: &Module, constant: ConstantId, span: Span) {
        module.for_each_address(constant, &mut |global| {
            let Global { space, is_cast, .. } = module.globals[global];
            let choice = (space != Space::Private).then_some(span);
            self.join([Node::Root(Root::Global(global)), Node::Exposed], span, Traits { is_cast, choice });
        });
    }
}

struct Scanner<'m> {
    module: &'m Module,
    id: FunctionId,
    function: &'m Function,
    classes: &'m mut Classes,
    span: Span,
}

impl Scanner<'_> {
    fn instruction(&mut self, value: ValueId) -> Result<(), Error> {
        let function = self.function;
        self.span = function.instructions[value].span;
        let own = Node::of(self.id, function, value);
        match *function.op(value) {
            Op::Local(_) | Op::Global(_) => _ = self.classes.insert(own),
            Op::Offset(..) | Op::Index { .. } | Op::Cast(_) | Op::Undefined | Op::Bits(_) | Op::Assembly(_) => {}
            Op::Load { .. } => self.flow(value, Node::Exposed, false)?,
            Op::Store { value, .. } => self.flow(value, Node::Exposed, true)?,
            Op::Assign { phi, value } => self.flow(value, Node::Value(self.id, phi), true)?,
            Op::Return(Some(result)) => self.flow(result, Node::Result(self.id), false)?,
            Op::Atomic { ref operands, .. } => {
                operands.iter().chain([&value]).try_for_each(|&value| self.flow(value, Node::Exposed, true))?;
            }
            Op::Constant(constant) => {
                self.classes.expose_addresses(self.module, constant, self.span);
                self.flow(value, Node::Exposed, false)?;
            }
            Op::Bitcast(operand) => {
                if let Some(pointer) = [operand, value].into_iter().find(|&value| self.has_pointer(value)) {
                    let traits = Traits { is_cast: true, choice: None };
                    self.classes.join([self.node(pointer), Node::Exposed], self.span, traits);
                }
            }
            // Only private variables have distinct addresses whatever their classes.
            Op::Compare(_, left, right) if self.is_shared_pointer(left) => {
                self.classes.join([self.node(left), self.node(right)], self.span, Traits::default());
            }
            Op::Call(callee, ref arguments) => {
                for (index, &argument) in (0..).zip(arguments) {
                    self.flow(argument, Node::Parameter(callee, index), false)?;
                }
                self.flow(value, Node::Result(callee), false)?;
            }
            ref op if self.has_pointer(value) => {
                let mut result = Ok(());
                let is_choice = matches!(op, Op::Select { .. });
                op.for_each_operand(|operand| result = result.clone().and(self.flow(operand, own, is_choice)));
                result?;
            }
            _ => {}
        }
        Ok(())
    }

    fn has_pointer(&self, value: ValueId) -> bool {
        self.module.has_pointer(self.function.type_of(value))
    }

    fn is_shared_pointer(&self, value: ValueId) -> bool {
        self.function.type_of(value).space().is_some_and(|space| space != Space::Private)
    }

    fn node(&self, value: ValueId) -> Node {
        Node::of(self.id, self.function, trace(self.module, self.function, value).origin)
    }

    /// Notes that the pointers in `value` end up in `destination`.
    fn flow(&mut self, value: ValueId, destination: Node, is_choice: bool) -> Result<(), Error> {
        if !self.has_pointer(value) {
            return Ok(());
        }
        let trace = trace(self.module, self.function, value);
        if matches!(self.function.op(trace.origin), Op::Bits(_) | Op::Undefined) {
            return Ok(());
        }
        if let Some(space) = self.function.type_of(value).space().filter(|&space| space != trace.space) {
            let (from, to) = (trace.space.name(), space.name());
            let error = Error::unsupported(self.span, format!("a '{from}' pointer that is kept as a '{to}' pointer"));
            return Err(
                error.help(format!("declare the pointer with 'addrspace(.{from})', or copy the data to a local"))
            );
        }
        let choice = (is_choice && self.is_shared_pointer(value)).then_some(self.span);
        let source = Node::of(self.id, self.function, trace.origin);
        self.classes.join([source, destination], self.span, Traits { is_cast: trace.is_cast, choice });
        Ok(())
    }
}
