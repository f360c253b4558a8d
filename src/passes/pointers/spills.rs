//! Finds memory for the values whose addresses are taken.

use rustc_hash::{FxHashMap, FxHashSet};

use super::trace::trace;
use crate::gpu::Qualifier;
use crate::ir::{Function, FunctionId, Global, Local, Module, Op, Space, Type, ValueId};
use crate::passes::globals::{define_global, prepend};
use crate::passes::optimise::sweep;

/// Replaces each `Spill` by the read-only memory that its value came from, by a constant global, or by a local
/// that is written where the value is computed.
pub fn place_spills(module: &mut Module, order: &[FunctionId]) {
    let mut tables = FxHashMap::default();
    for &id in order {
        let function = &module.functions[id];
        let spill = |spill| if let Op::Spill(value) = *function.op(spill) { Some((spill, value)) } else { None };
        let spills: Vec<_> = function.instructions.ids().filter_map(spill).collect();
        if spills.is_empty() {
            continue;
        }
        let (escaping, mut copied) = (escaping_origins(module, function), Vec::new());
        for (spill, value) in spills {
            let function = &module.functions[id];
            let (ty, span) = (function.type_of(value), function.instructions[spill].span);
            let (pointer, offset) = if let Op::Constant(constant) = *function.op(value) {
                let global = *tables.entry(constant).or_insert_with(|| define_global(module, "", ty, None, span));
                (module.globals[global].initializer, module.globals[global].is_constant) = (Some(constant), true);
                (module.functions[id].create(Op::Global(global), Type::GENERIC, span), 0)
            } else if !escaping.contains(&spill)
                && let Some(source) = read_only_source(module, function, value)
            {
                source
            } else {
                copied.push((spill, value));
                continue;
            };
            module.functions[id].instructions[spill].op = Op::Offset(pointer, offset);
        }
        copy_to_locals(&mut module.functions[id], &copied);
        sweep(&mut module.functions[id]);
    }
}

/// The origins of the pointers that are used for more than loads.
fn escaping_origins(module: &Module, function: &Function) -> FxHashSet<ValueId> {
    let mut origins = FxHashSet::default();
    for (_, instruction) in function.instructions.iter() {
        if !matches!(instruction.op, Op::Load { .. } | Op::Offset(..) | Op::Index { .. } | Op::Cast(_)) {
            instruction.op.for_each_operand(|operand| {
                if function.type_of(operand).space().is_some() {
                    origins.insert(trace(module, function, operand).origin);
                }
            });
        }
    }
    origins
}

/// Where a value lies in memory that never changes, as a pointer and an offset.
fn read_only_source(module: &Module, function: &Function, value: ValueId) -> Option<(ValueId, i64)> {
    match *function.op(value) {
        Op::Extract(whole, index) => {
            let (pointer, offset) = read_only_source(module, function, whole)?;
            Some((pointer, offset + module.shape(function.type_of(whole)).part(index).1 as i64))
        }
        Op::Load { pointer, alignment, is_volatile: false } => {
            let trace = trace(module, function, pointer);
            let is_fixed = match *function.op(trace.origin) {
                _ if trace.space != Space::Constant && !function.reads_changing_memory(module, value) => true,
                Op::Global(id) => never_changes(module, &module.globals[id]),
                _ => false,
            };
            // The loads from a spill promise the alignment of their own types.
            let is_misaligned = |part| module.is_atom_beyond(part, alignment.into());
            let is_aligned = !module.has_part(function.type_of(value), &is_misaligned);
            (is_fixed && is_aligned).then_some((pointer, 0))
        }
        _ => None,
    }
}

/// A buffer that is `const` still changes if another variable writes its binding, or if it is coherent.
fn never_changes(module: &Module, global: &Global) -> bool {
    if global.space != Space::StorageBuffer {
        return global.is_constant;
    }
    let is_alias = |other: &&Global| other.space == global.space && other.binding() == global.binding();
    let mut aliases = module.globals.as_slice().iter().filter(is_alias);
    aliases.all(|alias| alias.is_constant && !alias.qualifiers.contains(Qualifier::Coherent))
}

fn copy_to_locals(function: &mut Function, spills: &[(ValueId, ValueId)]) {
    let mut copies: FxHashMap<ValueId, [ValueId; 2]> = FxHashMap::default();
    for &(spill, value) in spills {
        let (ty, span) = (function.type_of(value), function.instructions[spill].span);
        let [local, _] = *copies.entry(value).or_insert_with(|| {
            let pointer = function.create(Op::Local(Box::new(Local::new("", ty, 16))), Type::GENERIC, span);
            [pointer, function.create(Op::store(pointer, value), Type::Void, span)]
        });
        function.instructions[spill].op = Op::Offset(local, 0);
    }
    for region in function.regions.as_mut_slice() {
        let with_copy = |value| [value].into_iter().chain(copies.remove(&value).into_iter().flatten());
        *region = std::mem::take(region).into_iter().flat_map(with_copy).collect();
    }
    // The values that are left float.
    prepend(function, spills.iter().filter_map(|(_, value)| copies.remove(value)).flatten().collect());
}
