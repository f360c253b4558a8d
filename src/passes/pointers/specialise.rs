//! Copies a function for each set of places that its pointer arguments lead to.
//!
//! An access then has one variable, and needs neither a test nor the array of words. Each round tells apart the calls of
//! one more level. Most copies only make the program faster, so those have an allowance. An image has no other way to
//! be reached, so for those there is none.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::flow::{Flows, Position, Reach, Root, Site, Target};
use crate::budget::Limit;
use crate::diagnostic::Error;
use crate::ir::{FunctionId, Module, Op, Space, ValueId};
use crate::passes::Options;
use crate::passes::schedule::instruction_count;

/// The copies may have this many instructions, and as many more as the program has.
const BASE_ALLOWANCE: usize = 20_000;
const MAX_OPTIONAL_ROUNDS: usize = 16;

/// The targets that matter, for each pointer among the arguments of a call.
type Key = Vec<Vec<Target>>;
type Calls = Vec<(FunctionId, ValueId)>;

/// `functions` are those that have pointers, with callees first. The copies join them, and all stay so ordered.
/// Returns the flows of the result, and the functions whose calls have changed, the copies among them.
pub fn specialise(
    module: &mut Module,
    functions: &mut Vec<FunctionId>,
    options: &Options,
) -> Result<(Flows, Vec<FunctionId>), Error> {
    let mut allowance = BASE_ALLOWANCE + instruction_count(module, functions);
    let mut changed = Vec::new();
    for round in 0.. {
        let flows = Flows::find(module, functions, options);
        let ambiguous = ambiguous_roots(module, functions, &flows, options);
        if round == MAX_OPTIONAL_ROUNDS {
            allowance = 0;
        }
        let mut copier = Copier { flows: &flows, options, ambiguous, allowance: &mut allowance, changed: Vec::new() };
        if !copier.ambiguous.is_empty() {
            copier.round(module, functions);
        }
        if copier.changed.is_empty() {
            copier.changed = separate_entry_points(module, functions, &flows, options);
        }
        if copier.changed.is_empty() {
            return Ok((flows, changed));
        }
        changed.append(&mut copier.changed);
        if !Limit::Instructions.admits(instruction_count(module, functions)) {
            break;
        }
    }
    Err(Limit::Instructions.error(module.functions[changed[changed.len() - 1]].span))
}

/// Visits each access whose pointer cannot be traced to its variable.
fn for_each_untraced(
    module: &Module,
    functions: &[FunctionId],
    flows: &Flows,
    options: &Options,
    mut visit: impl FnMut(Site, Reach),
) {
    if flows.roots().all(|(_, facts)| facts.escape.is_none()) {
        return;
    }
    for site in functions.iter().map(|&id| Site::of(module, id)) {
        for value in site.function.instructions.ids() {
            for access in site.function.accesses(value) {
                let reach = flows.reach(module, site, value, access, options);
                if !reach.is_direct {
                    visit(site, reach);
                }
            }
        }
    }
}

/// The roots that some access cannot tell from others, or in which it does not know its member.
fn ambiguous_roots(module: &Module, functions: &[FunctionId], flows: &Flows, options: &Options) -> FxHashSet<Root> {
    let mut roots = FxHashSet::default();
    for_each_untraced(module, functions, flows, options, |_, reach| {
        if !matches!(reach.targets[..], [(_, Position::At(_) | Position::Cast)]) {
            roots.extend(reach.targets.iter().map(|&(root, _)| root));
        }
    });
    roots
}

/// Copies the functions in which one entry point would otherwise use another's interface. Returns all that changed.
fn separate_entry_points(
    module: &mut Module,
    functions: &mut Vec<FunctionId>,
    flows: &Flows,
    options: &Options,
) -> Vec<FunctionId> {
    let mut disputed = Vec::new();
    if !flows.scopes.0.is_empty() {
        for_each_untraced(module, functions, flows, options, |site, reach| {
            let is_disputed = |&(root, _): &(Root, Position)| match root {
                Root::Global(id) => module.globals[id].space != Space::Private && flows.scopes.dispute(site.id, id),
                _ => false,
            };
            if reach.targets.iter().any(is_disputed) {
                disputed.push(site.id);
            }
        });
    }
    if disputed.is_empty() {
        return disputed;
    }
    let versions = flows.scopes.clone().separate(module, &disputed);
    let copies_of = |id| versions.iter().filter(move |&&(original, version)| original == id && version != id);
    *functions = functions.iter().flat_map(|&id| copies_of(id).map(|&(_, copy)| copy).chain([id])).collect();
    versions.into_iter().map(|(_, version)| version).collect()
}

struct Copier<'a> {
    flows: &'a Flows,
    options: &'a Options<'a>,
    ambiguous: FxHashSet<Root>,
    allowance: &'a mut usize,
    changed: Vec<FunctionId>,
}

impl Copier<'_> {
    /// Goes from callers to callees. The flows below a function that has just been copied are stale, so it stops there.
    fn round(&mut self, module: &mut Module, functions: &mut Vec<FunctionId>) {
        let (mut calls, mut stale) = (FxHashMap::<FunctionId, Calls>::default(), FxHashSet::default());
        let mut order = Vec::new();
        for &id in functions.iter().rev() {
            order.push(id);
            let count = order.len();
            if !stale.contains(&id) {
                self.divide(module, id, &calls.remove(&id).unwrap_or_default(), &mut order);
            }
            let is_stale = order.len() > count || stale.contains(&id);
            for (value, instruction) in module.functions[id].instructions.iter() {
                match instruction.op {
                    Op::Call(callee, _) if is_stale => _ = stale.insert(callee),
                    Op::Call(callee, _) => calls.entry(callee).or_default().push((id, value)),
                    _ => {}
                }
            }
        }
        order.reverse();
        *functions = order;
    }

    /// Leaves a function to the first group of its calls, and adds a copy to `order` for each other group.
    fn divide(&mut self, module: &mut Module, id: FunctionId, calls: &Calls, order: &mut Vec<FunctionId>) {
        if calls.len() < 2 || module.functions[id].body.is_none() {
            return;
        }
        let mut groups = self.group(module, calls, |root| self.ambiguous.contains(&root));
        match self.allowance.checked_sub((groups.len() - 1) * module.functions[id].instructions.len()) {
            Some(rest) => *self.allowance = rest,
            None => {
                groups =
                    self.group(module, calls, |root| self.ambiguous.contains(&root) && self.must_be_known(module, root))
            }
        }
        for group in groups.into_iter().skip(1) {
            let copy = module.functions.push(module.functions[id].clone());
            order.push(copy);
            self.changed.push(copy);
            for (caller, call) in group {
                if let Op::Call(callee, _) = &mut module.functions[caller].instructions[call].op {
                    *callee = copy;
                }
                self.changed.push(caller);
            }
        }
    }

    /// Whether no test at run time can choose this root.
    fn must_be_known(&self, module: &Module, root: Root) -> bool {
        match root {
            Root::Physical(_) => self.options.target.pointer_bits < 64,
            _ => module.layout(self.flows.facts(root).ty).has_handle,
        }
    }

    fn group(&self, module: &Module, calls: &Calls, matters: impl Fn(Root) -> bool) -> Vec<Calls> {
        let mut groups = IndexMap::<Key, Calls, FxBuildHasher>::default();
        for &(caller, call) in calls {
            let (site, mut key) = (Site::of(module, caller), Key::new());
            site.function.op(call).for_each_operand(|argument| {
                key.extend(self.flows.targets_in(module, site, argument, self.options));
            });
            for targets in &mut key {
                targets.retain(|&target| !matches!(target, Target::In(root, _) if !matters(root)));
                targets.sort_unstable();
            }
            groups.entry(key).or_default().push((caller, call));
        }
        groups.into_values().collect()
    }
}
