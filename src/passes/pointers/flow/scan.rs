//! Reads the flows between pointers from the instructions.

use rustc_hash::FxHashSet;

use super::graph::{Graph, Node, NodeId, Use};
use super::targets::{Root, Step, Target, part_offset, pointer_offsets};
use super::{Site, origin_node};
use crate::ir::{ConstantId, ConstantKind, FunctionId, GlobalId, Module, Op, Space, Type, ValueId};
use crate::passes::Options;
use crate::passes::pointers::trace::trace;
use crate::source::Span;

struct Scanner<'m> {
    module: &'m Module,
    options: &'m Options<'m>,
    graph: Graph,
    /// The globals whose initial values have yet to be read.
    new_globals: Vec<GlobalId>,
    span: Span,
}

/// The settled graph of some functions, which include all that can be called through their pointers.
pub fn scan(module: &Module, functions: &[FunctionId], options: &Options) -> Graph {
    let mut scanner =
        Scanner { module, options, graph: Graph::default(), new_globals: Vec::new(), span: Span::default() };
    for &id in functions {
        let site = Site::of(module, id);
        site.function.instructions.ids().for_each(|value| scanner.instruction(site, value));
    }
    while let Some(id) = scanner.new_globals.pop() {
        if let Some(initializer) = module.globals[id].initializer {
            scanner.span = module.globals[id].span;
            scanner.constant(initializer, 0, &|offset| Node::Cell(Root::Global(id), offset));
        }
    }
    scanner.settle();
    scanner.graph
}

impl Scanner<'_> {
    /// An indirect call has the flows of a direct one to each function that its pointer turns out to reach.
    fn settle(&mut self) {
        let (mut connected, mut blind_calls) = (FxHashSet::default(), Vec::new());
        loop {
            self.graph.settle(self.module);
            let mut candidates = Vec::new();
            for (id, call, target) in std::mem::take(&mut self.graph.new_callees) {
                match target {
                    Target::In(root, _) => candidates.push((id, call, root)),
                    Target::Exposed => blind_calls.push((id, call)),
                }
            }
            for &(id, call) in &blind_calls {
                candidates.extend(self.graph.exposed.iter().map(|&root| (id, call, root)));
            }
            let known = connected.len();
            for (id, call, root) in candidates {
                let site = Site::of(self.module, id);
                if let Some(callee) = site.callee_at(self.module, call, root)
                    && connected.insert((id, call, callee))
                {
                    self.call(site, call, callee);
                }
            }
            if connected.len() == known {
                return;
            }
        }
    }

    fn instruction(&mut self, site: Site, value: ValueId) {
        let (function, id) = (site.function, site.id);
        let (op, ty) = (function.op(value), function.type_of(value));
        self.span = function.instructions[value].span;
        let own = |offset| Node::Value(id, value, offset);
        match *op {
            Op::Local(_) | Op::Global(_) => _ = self.root(site, value),
            Op::Spill(copied) => {
                let root = self.root(site, value);
                self.flow(site, copied, |offset| Node::Cell(root, offset));
            }
            Op::Load { pointer, .. } => self.access(site, pointer, Some(value), &[]),
            Op::Store { pointer, value, .. } => self.access(site, pointer, None, &[value]),
            Op::Atomic { pointer, ref operands, .. } => self.access(site, pointer, Some(value), operands),
            Op::Assign { phi, value } => self.flow(site, value, |offset| Node::Value(id, phi, offset)),
            Op::Return(Some(result)) => self.flow(site, result, |offset| Node::Result(id, offset)),
            Op::Call(callee, _) => self.call(site, value, callee),
            Op::CallIndirect(pointer, _) => {
                if let Some((node, _)) = self.source(site, pointer, 0) {
                    self.graph.add_use(node, Use::Call(id, value));
                }
            }
            Op::Bitcast(operand) if ty.space().is_none() => self.flow(site, operand, |_| Node::Exposed),
            // Their variables need addresses of their own.
            Op::Compare(_, left, right) | Op::Distance(left, right) if function.type_of(left).space().is_some() => {
                _ = (self.source(site, left, 0), self.source(site, right, 0));
            }
            _ if !self.module.has_pointer(ty) => {}
            Op::Bitcast(_) | Op::Assembly(_) => self.fill(ty, |_| Node::Exposed, own),
            Op::Constant(constant) => self.constant(constant, 0, &own),
            Op::Select { if_true, if_false, .. } => {
                [if_true, if_false].into_iter().for_each(|arm| self.flow(site, arm, own))
            }
            Op::Splat(part) => self.flow(site, part, own),
            Op::Construct(ref parts) => {
                for (index, &part) in (0..).zip(parts) {
                    let start = part_offset(self.module, ty, index);
                    self.flow(site, part, |offset| own(start + offset));
                }
            }
            Op::Extract(whole, index) => {
                let start = part_offset(self.module, function.type_of(whole), index);
                self.fill(ty, |offset| origin_node(site, whole, start + offset), own);
            }
            _ => {}
        }
    }

    /// The root that a `Local`, a `Spill` or a `Global` is the address of.
    fn root(&mut self, site: Site, value: ValueId) -> Root {
        let ty = match *site.function.op(value) {
            Op::Global(id) => return self.global(id),
            Op::Local(ref local) => local.ty,
            Op::Spill(copied) => site.function.type_of(copied),
            ref op => unreachable!("{op:?} is no variable"),
        };
        self.add_root(Root::Local(site.id, value), ty, Space::Private);
        Root::Local(site.id, value)
    }

    fn global(&mut self, id: GlobalId) -> Root {
        let global = &self.module.globals[id];
        if !self.options.is_physical(global.space) && self.add_root(Root::Global(id), global.ty, global.space) {
            self.new_globals.push(id);
        }
        Root::Global(id)
    }

    fn add_root(&mut self, root: Root, ty: Type, space: Space) -> bool {
        let (is_new, layout) = (self.graph.add_root(root, ty, space), self.module.layout(ty));
        if is_new && layout.has_union && layout.has_pointer {
            self.graph.expose_contents(root);
        }
        is_new
    }

    /// The node for the address of a root, which escapes here.
    fn start(&mut self, root: Root) -> NodeId {
        if let Root::Physical(space) = root {
            self.graph.add_root(root, Type::Void, space);
        }
        self.graph.roots[&root].escape.get_or_insert(self.span);
        self.graph.node(Node::Start(root))
    }

    /// Where the pointer at an offset in a value comes from, unless it points nowhere.
    fn source(&mut self, site: Site, value: ValueId, offset: u64) -> Option<(NodeId, Step)> {
        let Some(space) = site.function.type_of(value).space() else {
            return Some((self.graph.node(origin_node(site, value, offset)), Step::NONE));
        };
        let trace = trace(self.module, site.function, value);
        let node = match site.function.op(trace.origin) {
            Op::Undefined => return None,
            _ if self.options.is_physical(space) => return None,
            _ if self.options.is_physical(trace.space) => self.start(Root::Physical(trace.space)),
            Op::Bits(_) => return None,
            Op::Local(_) | Op::Spill(_) | Op::Global(_) => {
                let root = self.root(site, trace.origin);
                self.start(root)
            }
            _ => self.graph.node(origin_node(site, trace.origin, 0)),
        };
        Some((node, Step::of(&trace)))
    }

    /// Notes that each pointer in a value goes to the node for its offset.
    fn flow(&mut self, site: Site, value: ValueId, destination: impl Fn(u64) -> Node) {
        for offset in pointer_offsets(self.module, site.function.type_of(value), self.options) {
            if let Some((node, step)) = self.source(site, value, offset) {
                let to = self.graph.node(destination(offset));
                self.graph.add_use(node, Use::Flow { step, to });
            }
        }
    }

    /// The same between nodes, for each pointer of a type.
    fn fill(&mut self, ty: Type, from: impl Fn(u64) -> Node, to: impl Fn(u64) -> Node) {
        for offset in pointer_offsets(self.module, ty, self.options) {
            self.graph.flow(from(offset), to(offset));
        }
    }

    fn call(&mut self, site: Site, call: ValueId, callee: FunctionId) {
        let (Op::Call(_, arguments) | Op::CallIndirect(_, arguments)) = site.function.op(call) else { return };
        self.span = site.function.instructions[call].span;
        for (index, &argument) in (0..).zip(arguments) {
            self.flow(site, argument, |offset| Node::Parameter(callee, index, offset));
        }
        let ty = site.function.type_of(call);
        self.fill(ty, |offset| Node::Result(callee, offset), |offset| Node::Value(site.id, call, offset));
    }

    fn access(&mut self, site: Site, pointer: ValueId, loaded: Option<ValueId>, stored: &[ValueId]) {
        let has_pointer = |&value: &ValueId| self.module.has_pointer(site.function.type_of(value));
        let moves_pointers = loaded.iter().chain(stored).any(has_pointer);
        let trace = trace(self.module, site.function, pointer);
        if !moves_pointers && !trace.is_cast {
            return;
        }
        let node = match site.function.op(trace.origin) {
            _ if self.options.is_physical(trace.space) => Node::Exposed,
            Op::Local(_) | Op::Spill(_) | Op::Global(_) => Node::Start(self.root(site, trace.origin)),
            _ => origin_node(site, trace.origin, 0),
        };
        let (node, step) = (self.graph.node(node), Step::of(&trace));
        if trace.is_cast {
            // Whatever it moves may be the bytes of a pointer.
            self.graph.add_use(node, Use::Cast);
        }
        if let Some(value) = loaded {
            for offset in pointer_offsets(self.module, site.function.type_of(value), self.options) {
                let to = self.graph.node(Node::Value(site.id, value, offset));
                self.graph.add_use(node, Use::Load { step: step.and(offset), to });
            }
        }
        for &value in stored {
            let gathered = |offset| Node::Stored(site.id, value, offset);
            self.flow(site, value, gathered);
            for offset in pointer_offsets(self.module, site.function.type_of(value), self.options) {
                let from = self.graph.node(gathered(offset));
                self.graph.add_use(node, Use::Store { step: step.and(offset), from });
            }
        }
    }

    /// Notes that each address in a constant goes to the node for its offset, counted from `start`.
    fn constant(&mut self, id: ConstantId, start: u64, destination: &dyn Fn(u64) -> Node) {
        let (module, constant) = (self.module, &self.module.constants[id]);
        match constant.kind {
            _ if !module.has_pointer(constant.ty) => {}
            ConstantKind::Address { .. }
                if constant.ty.space().is_some_and(|space| self.options.is_physical(space)) => {}
            ConstantKind::Address { global, offset } => {
                let (space, root) = (module.globals[global].space, self.global(global));
                let node = self.start(if self.options.is_physical(space) { Root::Physical(space) } else { root });
                let step = if module.globals[global].is_cast { Step::Cast } else { Step::Forwards(offset) };
                let to = self.graph.node(destination(start));
                self.graph.add_use(node, Use::Flow { step, to });
            }
            ConstantKind::Composite(ref parts) => {
                for (index, &part) in (0..).zip(parts) {
                    self.constant(part, start + part_offset(module, constant.ty, index), destination);
                }
            }
            ConstantKind::Repeated(part) => self.constant(part, start, destination),
            ConstantKind::Union { payload, .. } => self.constant(payload, 0, &|_| Node::Exposed),
            ConstantKind::Undefined | ConstantKind::Bits(_) => {}
        }
    }
}
