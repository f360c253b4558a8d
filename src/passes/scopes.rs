//! Keeps the entry points of one module apart.
//!
//! The flows of pointers are found for the whole module, so through a function or a variable that two entry points
//! share, one may seem to reach the other's buffers and functions. Its stage may not allow those, and its host does not
//! bind them. But a pointer can only lead to what its own entry point mentions.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Options;
use crate::ir::{FunctionId, GlobalId, Module, Op};

/// One for each entry point. There are none if it is alone, or if other modules may call into this one.
#[derive(Clone, Default)]
pub struct Scopes(pub Vec<Scope>);

/// What only other entry points use. The default excludes nothing.
#[derive(Clone, Default)]
pub struct Scope {
    foreign: FxHashSet<Item>,
    copies: FxHashMap<FunctionId, FunctionId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Item {
    Function(FunctionId),
    Global(GlobalId),
}

impl Scope {
    /// The function that stands for one that existed before [`Scopes::separate`], if the entry point can call that.
    pub fn version(&self, function: FunctionId) -> Option<FunctionId> {
        self.calls(function).then(|| self.copies.get(&function).copied().unwrap_or(function))
    }

    pub fn mentions(&self, global: GlobalId) -> bool {
        !self.foreign.contains(&Item::Global(global))
    }

    fn calls(&self, function: FunctionId) -> bool {
        !self.foreign.contains(&Item::Function(function))
    }
}

impl Scopes {
    pub fn find(module: &Module, options: &Options) -> Self {
        if module.entry_points.len() < 2 || (options.library && !module.exports.is_empty()) {
            return Self::default();
        }
        let used: Vec<_> = module.entry_points.iter().map(|entry| used_by(module, entry.function)).collect();
        let all: FxHashSet<Item> = used.iter().flatten().copied().collect();
        Self(used.iter().map(|own| Scope { foreign: &all - own, copies: FxHashMap::default() }).collect())
    }

    /// Whether a pointer in a function can lead to a global.
    pub fn allow(&self, function: FunctionId, global: GlobalId) -> bool {
        self.0.is_empty() || self.0.iter().any(|scope| scope.calls(function) && scope.mentions(global))
    }

    /// Whether some entry point that calls a function must not find a global there.
    pub fn dispute(&self, function: FunctionId, global: GlobalId) -> bool {
        self.0.iter().any(|scope| scope.calls(function) && !scope.mentions(global))
    }

    /// Gives each entry point its own version of some functions, and of all that lead to them. The first to use a
    /// function keeps it. Returns each original with each of its versions.
    pub fn separate(&mut self, module: &mut Module, functions: &[FunctionId]) -> Vec<(FunctionId, FunctionId)> {
        let leading = with_callers(module, functions);
        for &original in &leading {
            for scope in self.0.iter_mut().filter(|scope| scope.calls(original)).skip(1) {
                scope.copies.insert(original, module.functions.push(module.functions[original].clone()));
            }
        }
        let mut versions = Vec::new();
        for scope in &self.0 {
            for &original in &leading {
                let Some(version) = scope.version(original) else { continue };
                for instruction in module.functions[version].instructions.as_mut_slice() {
                    if let Op::Call(callee, _) = &mut instruction.op {
                        *callee = scope.version(*callee).unwrap_or(*callee);
                    }
                }
                versions.push((original, version));
            }
        }
        versions
    }
}

fn used_by(module: &Module, entry: FunctionId) -> FxHashSet<Item> {
    let (mut used, mut pending) = (FxHashSet::default(), vec![Item::Function(entry)]);
    while let Some(item) = pending.pop() {
        let mut constants = Vec::new();
        match item {
            _ if !used.insert(item) => {}
            Item::Global(id) => {
                constants.extend(module.globals[id].initializer);
                pending.extend(module.globals[id].function.filter(|_| module.has_indirect_calls).map(Item::Function));
            }
            Item::Function(id) => {
                for instruction in module.functions[id].instructions.as_slice() {
                    match instruction.op {
                        Op::Call(callee, _) => pending.push(Item::Function(callee)),
                        Op::Global(global) => pending.push(Item::Global(global)),
                        Op::Constant(constant) => constants.push(constant),
                        _ => {}
                    }
                }
            }
        }
        for constant in constants {
            module.for_each_address(constant, &mut |global| pending.push(Item::Global(global)));
        }
    }
    used
}

/// Some functions and all that call them however indirectly, in the order of their ids.
fn with_callers(module: &Module, functions: &[FunctionId]) -> Vec<FunctionId> {
    let mut callers = FxHashMap::<FunctionId, Vec<FunctionId>>::default();
    for (caller, function) in module.functions.iter() {
        for instruction in function.instructions.as_slice() {
            if let Op::Call(callee, _) = instruction.op {
                callers.entry(callee).or_default().push(caller);
            }
        }
    }
    let (mut found, mut pending) = (Vec::new(), functions.to_vec());
    while let Some(function) = pending.pop() {
        found.push(function);
        pending.extend(callers.remove(&function).unwrap_or_default());
    }
    found.sort_unstable();
    found.dedup();
    found
}
