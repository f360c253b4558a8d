//! Finds where each pointer may point.
//!
//! Targets flow from the address of a variable through values, calls and memory, in one direction only. Each pointer
//! of an aggregate, in a register or in memory, has targets of its own, but all the items of an array share theirs.
//! All the calls of one function share them too, which [`specialise`](super::specialise) makes up for.

mod graph;
mod scan;
mod targets;

use smallvec::SmallVec;

pub use self::graph::RootFacts;
use self::graph::{Graph, Node};
pub use self::targets::{Position, Root, Target};
use self::targets::{Step, pointer_offsets};
use super::trace::{Trace, trace};
use crate::ir::{AtomicOperator, Function, FunctionId, GlobalId, Module, Op, Space, Type, ValueId};
use crate::passes::Options;
use crate::passes::scopes::Scopes;
use crate::source::Span;

pub struct Flows {
    graph: Graph,
    pub scopes: Scopes,
}

/// A function with its id. It need not be in the module at the moment.
#[derive(Clone, Copy)]
pub struct Site<'f> {
    pub id: FunctionId,
    pub function: &'f Function,
}

/// Where one access may go.
pub struct Reach {
    pub trace: Trace,
    /// Whether the trace ends at a variable, or at a pointer whose type says that it is physical.
    pub is_direct: bool,
    /// Each root once.
    pub targets: SmallVec<[(Root, Position); 1]>,
    /// Whether it is a write, and every place that it could go to is read-only.
    pub is_forbidden: bool,
}

impl<'f> Site<'f> {
    pub fn of(module: &'f Module, id: FunctionId) -> Self {
        Self { id, function: &module.functions[id] }
    }

    /// The function that a root is the address of, if an indirect call may go there.
    fn callee_at(self, module: &Module, call: ValueId, root: Root) -> Option<FunctionId> {
        let (Root::Global(global), Op::CallIndirect(_, arguments)) = (root, self.function.op(call)) else {
            return None;
        };
        let callee = module.globals[global].function?;
        module.functions[callee].accepts(self.function, arguments, self.function.type_of(call)).then_some(callee)
    }
}

/// The node of a pointer in a value that no address arithmetic computes.
fn origin_node(site: Site, value: ValueId, offset: u64) -> Node {
    match *site.function.op(value) {
        Op::Parameter(index) => Node::Parameter(site.id, index, offset),
        _ => Node::Value(site.id, value, offset),
    }
}

impl Flows {
    /// `functions` include all that have pointers.
    pub fn find(module: &Module, functions: &[FunctionId], options: &Options) -> Self {
        let graph = scan::scan(module, functions, options);
        let is_scoped = |facts: &RootFacts| facts.escape.is_some() && facts.space != Space::Private;
        let needs_scopes = module.has_indirect_calls || graph.roots.values().any(is_scoped);
        Self { graph, scopes: if needs_scopes { Scopes::find(module, options) } else { Scopes::default() } }
    }

    /// Every variable that the functions mention, and each physical space that a generic pointer may be in.
    pub fn roots(&self) -> impl Iterator<Item = (Root, &RootFacts)> {
        self.graph.roots.iter().map(|(&root, facts)| (root, facts))
    }

    pub fn facts(&self, root: Root) -> &RootFacts {
        &self.graph.roots[&root]
    }

    /// Where the address of a root is first used for more than an access.
    pub fn escape(&self, root: Root) -> Option<Span> {
        self.graph.roots.get(&root)?.escape
    }

    /// The functions that an indirect call may go to, each after the global whose address stands for it.
    pub fn callees(
        &self,
        module: &Module,
        site: Site,
        call: ValueId,
        options: &Options,
    ) -> Vec<(GlobalId, FunctionId)> {
        let Op::CallIndirect(pointer, _) = *site.function.op(call) else { return Vec::new() };
        let targets = self.traced_targets(module, site, &trace(module, site.function, pointer), options);
        let callee = |(root, _)| match root {
            Root::Global(global) => Some((global, site.callee_at(module, call, root)?)),
            _ => None,
        };
        self.by_root(site, &targets, |_| true).into_iter().filter_map(callee).collect()
    }

    /// The targets of each pointer in a value.
    pub fn targets_in(&self, module: &Module, site: Site, value: ValueId, options: &Options) -> Vec<Vec<Target>> {
        let ty = site.function.type_of(value);
        let targets = |offset| match ty {
            Type::Pointer(..) => {
                self.traced_targets(module, site, &trace(module, site.function, value), options).to_vec()
            }
            _ => self.graph.targets(origin_node(site, value, offset)).to_vec(),
        };
        pointer_offsets(module, ty, options).into_iter().map(targets).collect()
    }

    /// Where an instruction may find the `ty` that it expects behind a pointer.
    pub fn reach(
        &self,
        module: &Module,
        site: Site,
        access: ValueId,
        (pointer, ty): (ValueId, Type),
        options: &Options,
    ) -> Reach {
        let trace = trace(module, site.function, pointer);
        let declared = site.function.type_of(pointer).space().unwrap_or(Space::Private);
        let is_direct =
            options.is_physical(trace.space) || matches!(site.function.op(trace.origin), Op::Local(_) | Op::Global(_));
        let holds_it = |root| match root {
            Root::Global(id) if module.globals[id].function.is_some() => false,
            Root::Physical(_) => true,
            _ => {
                let (whole, part) = (module.layout(self.facts(root).ty), module.layout(ty));
                whole.has_handle == part.has_handle && whole.size >= part.size
            }
        };
        let mut targets = self.by_root(site, &self.traced_targets(module, site, &trace, options), holds_it);
        if !is_direct {
            targets.retain(|&mut (root, _)| !matches!(root, Root::Global(id) if module.globals[id].function.is_some()));
            self.narrow_to_space(&mut targets, declared, options);
        }
        if targets.is_empty() && self.may_be_from_the_host(site, &trace) {
            targets.extend(options.device_memory().map(|space| (Root::Physical(space), Position::Cast)));
        }
        let writes = match *site.function.op(access) {
            Op::Store { .. } => true,
            Op::Atomic { operator, .. } => operator != AtomicOperator::Load,
            _ => false,
        };
        let is_forbidden = writes && declared == Space::Private && drop_read_only(module, &mut targets);
        Reach { trace, is_direct, targets, is_forbidden }
    }

    /// A pointer whose type names a space is in that one, unless the passes have made its variable private.
    fn narrow_to_space(&self, targets: &mut SmallVec<[(Root, Position); 1]>, space: Space, options: &Options) {
        let is_there = |&(root, _): &(Root, Position)| self.facts(root).space == space;
        if options.is_physical(space) {
            *targets = [(Root::Physical(space), Position::Cast)].into();
        } else if space != Space::Private && targets.iter().any(is_there) {
            targets.retain(|target| is_there(target));
        }
    }

    /// Whether a pointer may have been made from an integer.
    fn may_be_from_the_host(&self, site: Site, trace: &Trace) -> bool {
        self.graph.targets(origin_node(site, trace.origin, 0)).contains(&Target::Exposed)
    }

    fn traced_targets(&self, module: &Module, site: Site, trace: &Trace, options: &Options) -> SmallVec<[Target; 2]> {
        let start = |root| [Target::In(root, Position::At(0))];
        let origins: &[Target] = match *site.function.op(trace.origin) {
            _ if options.is_physical(trace.space) => {
                return [Target::In(Root::Physical(trace.space), Position::Cast)].into_iter().collect();
            }
            Op::Global(id) => &start(Root::Global(id)),
            Op::Local(_) | Op::Spill(_) => &start(Root::Local(site.id, trace.origin)),
            _ => self.graph.targets(origin_node(site, trace.origin, 0)),
        };
        let moved = |&target: &Target| match target {
            Target::In(root, position) => {
                Target::In(root, position.after(Step::of(trace), module, self.facts(root).ty))
            }
            Target::Exposed => target,
        };
        origins.iter().map(moved).collect()
    }

    /// Merges the positions in each root, and spells out the exposed roots that pass a test.
    fn by_root(
        &self,
        site: Site,
        targets: &[Target],
        may_be: impl Fn(Root) -> bool,
    ) -> SmallVec<[(Root, Position); 1]> {
        let mut all = SmallVec::<[_; 1]>::new();
        for &target in targets {
            match target {
                Target::In(root, position) => all.push((root, position)),
                Target::Exposed => all.extend(
                    self.graph.exposed.iter().filter(|&&root| may_be(root)).map(|&root| (root, Position::Cast)),
                ),
            }
        }
        all.retain(|&mut (root, _)| !matches!(root, Root::Global(id) if !self.scopes.allow(site.id, id)));
        all.sort_unstable();
        all.dedup_by(|(root, position), (earlier_root, earlier)| {
            if root == earlier_root {
                *earlier = earlier.or(*position);
            }
            root == earlier_root
        });
        all
    }
}

/// Removes the targets that a write through a generic pointer cannot have. If those are all, it leaves them and returns
/// true.
///
/// A private constant stays if there is nothing else, since Zig lets code that never runs write to one.
fn drop_read_only(module: &Module, targets: &mut SmallVec<[(Root, Position); 1]>) -> bool {
    let read_only_space = |&(root, _): &(Root, Position)| match root {
        Root::Global(id) if module.globals[id].is_constant || module.globals[id].space.row().is_read_only => {
            Some(module.globals[id].space)
        }
        Root::Physical(space) if space.row().is_read_only => Some(space),
        _ => None,
    };
    let best =
        [None, Some(Space::Private)].into_iter().find(|&kind| targets.iter().any(|at| read_only_space(at) == kind));
    if let Some(kind) = best {
        targets.retain(|target| read_only_space(target) == kind);
    }
    best.is_none() && !targets.is_empty()
}
