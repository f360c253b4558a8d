//! Moves data between globals and locals, wherever the other kind serves it better.

use super::optimise::MAX_SLOTS;
use crate::gpu::Qualifiers;
use crate::index::Table;
use crate::ir::{
    Constant, ConstantKind, Function, FunctionId, Global, GlobalId, Local, Module, Op, Space, Type, ValueId,
};
use crate::source::Span;

/// Adds a variable that each invocation has its own copy of.
pub fn define_global(module: &mut Module, name: &str, ty: Type, initial: Option<ConstantKind>, span: Span) -> GlobalId {
    let initializer = initial.map(|kind| module.constants.push(Constant { ty, kind }));
    let (name, space) = (name.to_owned(), Space::Private);
    module.globals.push(Global {
        name,
        ty,
        space,
        is_constant: false,
        is_cast: false,
        initializer,
        decoration: None,
        qualifiers: Qualifiers::default(),
        viewed: None,
        function: None,
        alignment: 4,
        span,
    })
}

/// Makes locals of the small variables that only one entry point's own body uses, so that they can be promoted.
/// Returns the functions that changed.
pub fn localise(module: &mut Module, order: &[FunctionId]) -> Vec<FunctionId> {
    let is_candidate = |global: &Global| {
        global.space == Space::Private && !global.is_constant && module.layout(global.ty).leaves <= MAX_SLOTS
    };
    if !module.globals.iter().any(|(_, global)| is_candidate(global)) {
        return Vec::new();
    }
    let users = count_users(module, order);
    let is_movable: Table<GlobalId, bool> =
        module.globals.iter().map(|(id, global)| users[id] == 1 && is_candidate(global)).collect::<Vec<_>>().into();
    let mut changed = Vec::new();
    for entry in &module.entry_points {
        let function = &mut module.functions[entry.function];
        let mut prologue = Vec::new();
        for pointer in function.instructions.ids() {
            if let Op::Global(id) = *function.op(pointer)
                && is_movable[id]
            {
                replace_by_local(function, pointer, &module.globals[id], &mut prologue);
            }
        }
        if !prologue.is_empty() {
            prepend(function, prologue);
            changed.push(entry.function);
        }
    }
    changed
}

/// How many functions mention each global. A mention in a constant counts as two, since its address must be static.
fn count_users(module: &Module, order: &[FunctionId]) -> Table<GlobalId, u32> {
    let mut users: Table<GlobalId, u32> = vec![0; module.globals.len()].into();
    let mut constants: Vec<_> = module.globals.iter().filter_map(|(_, global)| global.initializer).collect();
    for (_, instruction) in order.iter().flat_map(|&id| module.functions[id].instructions.iter()) {
        match instruction.op {
            Op::Global(global) => users[global] += 1,
            Op::Constant(constant) => constants.push(constant),
            _ => {}
        }
    }
    constants.into_iter().for_each(|constant| module.for_each_address(constant, &mut |global| users[global] += 2));
    users
}

/// Makes `pointer` the address of a local like `global`, and adds the instructions that set it up to `prologue`.
fn replace_by_local(function: &mut Function, pointer: ValueId, global: &Global, prologue: &mut Vec<ValueId>) {
    let &Global { ref name, ty, alignment, initializer, is_cast, span, .. } = global;
    let local = Op::Local(Box::new(Local::new(name, ty, alignment)));
    function.instructions[pointer].span = span;
    let variable = if is_cast {
        // A local has no mark for a cast at compile time, so its users get a `Cast` of it.
        let variable = function.create(local, Type::GENERIC, span);
        function.instructions[pointer].op = Op::Cast(variable);
        prologue.push(variable);
        variable
    } else {
        function.instructions[pointer].op = local;
        pointer
    };
    prologue.push(pointer);
    if let Some(initializer) = initializer {
        let value = function.create(Op::Constant(initializer), ty, span);
        prologue.push(function.create(Op::store(variable, value), Type::Void, span));
    }
}

/// Puts instructions at the start of a function's body.
pub fn prepend(function: &mut Function, prologue: Vec<ValueId>) {
    if let Some(body) = function.body {
        function.regions[body].splice(..0, prologue);
    }
}
