//! Finds memory for the values whose addresses are taken.

use rustc_hash::{FxHashMap, FxHashSet};

use super::copies::{is_long_load, narrow_loads, read_in_place};
use super::timeline::Writers;
use crate::diagnostic::Error;
use crate::ir::{ConstantId, Function, FunctionId, GlobalId, Local, Module, Op, Type, ValueId};
use crate::passes::globals::{define_global, prepend};
use crate::passes::optimise::sweep;

/// Replaces each `Spill` by the memory that its value came from, by a constant global, or by a local that is written
/// where the value is computed. Returns what `--explain` says of the copies that remain.
pub fn place_spills(module: &mut Module, order: &[FunctionId]) -> Vec<Error> {
    let (mut tables, mut writers, mut notes) = (FxHashMap::default(), Writers::default(), Vec::new());
    for &id in order {
        if read_in_place(module, id, &mut writers, &mut notes) {
            sweep(&mut module.functions[id]);
        }
        let placed = place_rest(module, id, &mut tables);
        if narrow_loads(module, id) || placed {
            sweep(&mut module.functions[id]);
        }
        notes.extend(long_loads(module, &module.functions[id]));
    }
    // Of two notes on one copy, the first has the reason.
    let mut spans = FxHashSet::default();
    notes.retain(|note| spans.insert(note.span.start));
    notes
}

/// Returns whether the function had a `Spill`. `tables` has the global for each constant that some function spills.
fn place_rest(module: &mut Module, id: FunctionId, tables: &mut FxHashMap<ConstantId, GlobalId>) -> bool {
    let function = &module.functions[id];
    let spill = |spill| if let Op::Spill(value) = *function.op(spill) { Some((spill, value)) } else { None };
    let spills: Vec<_> = function.instructions.ids().filter_map(spill).collect();
    let mut copied = Vec::new();
    for &(spill, value) in &spills {
        let function = &module.functions[id];
        let (ty, span) = (function.type_of(value), function.instructions[spill].span);
        let Op::Constant(constant) = *function.op(value) else {
            copied.push((spill, value));
            continue;
        };
        let global = *tables.entry(constant).or_insert_with(|| define_global(module, "", ty, None, span));
        (module.globals[global].initializer, module.globals[global].is_constant) = (Some(constant), true);
        let pointer = module.functions[id].create(Op::Global(global), Type::GENERIC, span);
        module.functions[id].instructions[spill].op = Op::Offset(pointer, 0);
    }
    if !copied.is_empty() {
        copy_to_locals(&mut module.functions[id], &copied);
    }
    !spills.is_empty()
}

/// A note for each long value that is loaded whole.
fn long_loads(module: &Module, function: &Function) -> impl Iterator<Item = Error> {
    let loads = function.instructions.iter().filter(|&(value, _)| is_long_load(module, function, value));
    loads.map(|(_, load)| Error::new(load.span, format!("this copies {} bytes", module.size_of(load.ty))))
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
