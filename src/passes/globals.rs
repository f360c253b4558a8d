//! Moves data between globals and locals, wherever the other kind serves it better.

use rustc_hash::FxHashMap;

use super::optimise::MAX_SLOTS;
use crate::index::Table;
use crate::ir::{
    Constant, ConstantKind, Function, FunctionId, Global, GlobalId, Local, Module, Op, Space, Type, ValueId,
};
use crate::source::Span;

const PRIVATE: Type = Type::Pointer(Space::Private, None);

/// Adds a variable that each invocation has its own copy of.
pub fn define_global(module: &mut Module, name: &str, ty: Type, initial: Option<ConstantKind>, span: Span) -> GlobalId {
    let initializer = initial.map(|kind| module.constants.push(Constant { ty, kind }));
    let (name, space) = (name.to_owned(), Space::Private);
    module.globals.push(Global {
        name,
        ty,
        space,
        is_constant: false,
        initializer,
        decoration: None,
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
    // A mention in a constant counts as two users, since its address must then be static.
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
    let is_movable: Table<GlobalId, bool> =
        module.globals.iter().map(|(id, global)| users[id] == 1 && is_candidate(global)).collect::<Vec<_>>().into();
    let mut changed = Vec::new();
    for entry in &module.entry_points {
        let function = &mut module.functions[entry.function];
        let mut prologue = Vec::new();
        for pointer in function.instructions.ids() {
            let Op::Global(id) = *function.op(pointer) else { continue };
            if !is_movable[id] {
                continue;
            }
            let Global { ref name, ty, alignment, initializer, span, .. } = module.globals[id];
            function.instructions[pointer].op = Op::Local(Box::new(Local { name: name.clone(), ty, alignment }));
            function.instructions[pointer].span = span;
            prologue.push(pointer);
            if let Some(initializer) = initializer {
                let value = function.create(Op::Constant(initializer), ty, span);
                prologue.push(function.create(Op::Store { pointer, value, alignment: 1 }, Type::Void, span));
            }
        }
        if !prologue.is_empty() {
            prepend(function, prologue);
            changed.push(entry.function);
        }
    }
    changed
}

pub fn prepend(function: &mut Function, prologue: Vec<ValueId>) {
    if let Some(body) = function.body {
        function.regions[body].splice(..0, prologue);
    }
}

/// Gives each `Spill` memory: a constant global, or a local that is written where the value is computed.
pub fn place_spills(module: &mut Module, order: &[FunctionId]) {
    let mut tables = FxHashMap::default();
    for &id in order {
        let mut locals: FxHashMap<ValueId, [ValueId; 2]> = FxHashMap::default();
        let mut spilled = Vec::new();
        for spill in module.functions[id].instructions.ids() {
            let function = &mut module.functions[id];
            let Op::Spill(value) = *function.op(spill) else { continue };
            let (ty, span) = (function.type_of(value), function.instructions[spill].span);
            let pointer = if let Op::Constant(constant) = *function.op(value) {
                let global = *tables.entry(constant).or_insert_with(|| define_global(module, "", ty, None, span));
                module.globals[global].initializer = Some(constant);
                module.globals[global].is_constant = true;
                module.functions[id].create(Op::Global(global), PRIVATE, span)
            } else {
                locals.entry(value).or_insert_with(|| {
                    spilled.push(value);
                    let local = Local { name: String::new(), ty, alignment: 16 };
                    let pointer = function.create(Op::Local(Box::new(local)), PRIVATE, span);
                    [pointer, function.create(Op::Store { pointer, value, alignment: 1 }, Type::Void, span)]
                })[0]
            };
            module.functions[id].instructions[spill].op = Op::Offset(pointer, 0);
        }
        if spilled.is_empty() {
            continue;
        }
        let function = &mut module.functions[id];
        for region in function.regions.as_mut_slice() {
            let with_copy = |value| [value].into_iter().chain(locals.remove(&value).into_iter().flatten());
            *region = std::mem::take(region).into_iter().flat_map(with_copy).collect();
        }
        // What is left floats.
        prepend(function, spilled.iter().filter_map(|value| locals.remove(value)).flatten().collect());
    }
}
