//! Reads values where they lie, so that passing a struct or looping over an array by value copies nothing.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::timeline::{Timeline, Writers, may_change};
use super::trace::trace;
use super::transfer::MAX_UNROLLED;
use crate::diagnostic::Error;
use crate::gpu::Qualifier;
use crate::index::Table;
use crate::ir::{Function, FunctionId, Global, Module, Op, Space, Type, ValueId};

/// With more writes than this in its lifetime, a copy is made without looking at them.
const MAX_WRITES: usize = 1000;

/// A value that is loaded and then put in memory again: by a `Spill`, or by the only store to a `Local`.
#[derive(Clone, Copy)]
struct Duplicate {
    /// The `Spill` or the `Local`.
    pointer: ValueId,
    /// The `Spill` or the `Store`.
    definition: ValueId,
    load: ValueId,
    /// Where the value is in what was loaded.
    offset: i64,
}

/// Points each duplicate at its source if nothing can change that while it is read, and leaves dead code.
///
/// Returns whether there was one. `notes` gets what `--explain` says of the others.
pub fn read_in_place(module: &mut Module, id: FunctionId, writers: &mut Writers, notes: &mut Vec<Error>) -> bool {
    let function = &module.functions[id];
    let mut duplicates: Vec<_> =
        function.instructions.ids().filter_map(|value| duplicate(module, function, value)).collect();
    if duplicates.is_empty() {
        return false;
    }
    let mut timeline = Timeline::of(module, function);
    // The readers of a later duplicate become those of its source, which may be a duplicate too.
    duplicates.sort_by_key(|duplicate| Reverse(timeline.position(duplicate.definition)));
    let mut changed = false;
    for duplicate in duplicates {
        let function = &module.functions[id];
        let Some(readers) = duplicate.readers(&timeline) else { continue };
        let Op::Load { pointer: source, alignment, .. } = *function.op(duplicate.load) else { continue };
        if let Err(note) = duplicate.check(module, function, &timeline, &readers, writers) {
            notes.extend(note);
            continue;
        }
        timeline.uses.entry(trace(module, function, source).origin).or_default().loads.extend(&readers);
        let instructions = &mut module.functions[id].instructions;
        // The duplicate may have been more aligned than its source is.
        for reader in readers {
            if let Op::Load { alignment: promised, .. } = &mut instructions[reader].op {
                *promised = (*promised).min(alignment_at(alignment, duplicate.offset as u64));
            }
        }
        instructions[duplicate.pointer].op = Op::Copy(duplicate.definition);
        instructions[duplicate.definition].op = Op::Offset(source, duplicate.offset);
        instructions[duplicate.definition].ty = instructions[duplicate.pointer].ty;
        changed = true;
    }
    changed
}

/// The alignment of an address that is `offset` bytes past one with this alignment.
fn alignment_at(alignment: u32, offset: u64) -> u32 {
    1 << (u64::from(alignment) | offset).trailing_zeros()
}

fn duplicate(module: &Module, function: &Function, definition: ValueId) -> Option<Duplicate> {
    let (pointer, value) = match *function.op(definition) {
        Op::Spill(value) => (definition, value),
        Op::Store { pointer, value, .. } => match function.op(pointer) {
            Op::Local(local) if !local.is_watched && local.ty == function.type_of(value) => (pointer, value),
            _ => return None,
        },
        _ => return None,
    };
    let (mut load, mut offset) = (value, 0);
    while let Op::Extract(whole, index) = *function.op(load) {
        (load, offset) = (whole, offset + module.shape(function.type_of(whole)).part(index).1 as i64);
    }
    let Op::Load { alignment, is_volatile: false, .. } = *function.op(load) else { return None };
    // Reading misaligned numbers piece by piece each time would cost more than the copy.
    let is_misaligned = |part| module.is_atom_beyond(part, alignment.into());
    (!module.has_part(function.type_of(load), &is_misaligned)).then_some(Duplicate {
        pointer,
        definition,
        load,
        offset,
    })
}

impl Duplicate {
    /// The loads from it, if nothing else is done with its address.
    fn readers(self, timeline: &Timeline) -> Option<Vec<ValueId>> {
        let uses = timeline.uses.get(&self.pointer).filter(|uses| !uses.escapes)?;
        let is_after = |&user: &ValueId| user == self.definition || timeline.dominates(self.definition, user);
        let is_written_once = uses.stores.iter().all(|&store| store == self.definition);
        (is_written_once && uses.direct.iter().all(is_after)).then(|| uses.loads.clone())
    }

    /// Fails if the source may change before the last of the readers, with a note if a write is the cause.
    fn check(
        self,
        module: &Module,
        function: &Function,
        timeline: &Timeline,
        readers: &[ValueId],
        writers: &mut Writers,
    ) -> Result<(), Option<Error>> {
        let trace = trace(module, function, function.accesses(self.load)[0].0);
        let is_fixed = match *function.op(trace.origin) {
            _ if trace.space != Space::Constant && !function.reads_changing_memory(module, self.load) => true,
            Op::Global(id) => never_changes(module, &module.globals[id]),
            ref op => matches!(op, Op::Spill(_)),
        };
        if is_fixed {
            return Ok(());
        }
        let is_plain = matches!(
            trace.space,
            Space::Private
                | Space::Workgroup
                | Space::StorageBuffer
                | Space::CrossWorkgroup
                | Space::PhysicalStorageBuffer
        );
        let writes = timeline.writes_between(function, self.load, readers);
        if !is_plain || module.layout(function.type_of(self.load)).has_opaque || writes.len() > MAX_WRITES {
            return Err(None);
        }
        let mut others = writes.iter().filter(|&&write| write != self.definition);
        let Some(&write) = others.find(|&&write| may_change(module, function, write, trace.origin, writers)) else {
            return Ok(());
        };
        let span_of = |value| function.instructions[value].span;
        let note = Error::new(span_of(self.load), "this value is copied, and not read where it lies");
        Err(Some(note.note(span_of(write), "this may change the original while the value is in use")))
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

/// Whether an instruction loads so much that it would take a loop.
pub fn is_long_load(module: &Module, function: &Function, value: ValueId) -> bool {
    matches!(function.op(value), Op::Load { is_volatile: false, .. }) && is_long(module, function.type_of(value))
}

fn is_long(module: &Module, ty: Type) -> bool {
    module.layout(ty).leaves > MAX_UNROLLED
}

/// Replaces each long load that is only taken apart by loads of those parts, and leaves dead code. Returns whether
/// there was one.
pub fn narrow_loads(module: &mut Module, id: FunctionId) -> bool {
    let function = &module.functions[id];
    if !function.instructions.ids().any(|value| is_long_load(module, function, value)) {
        return false;
    }
    let mut is_used_whole: Table<ValueId, bool> = vec![false; function.instructions.len()].into();
    function.walk(|_, instruction| match instruction.op {
        Op::Extract(..) => {}
        ref op => op.for_each_operand(|operand| is_used_whole[operand] = true),
    });
    // Each long value that need not exist, with the load that it comes from and its offset in that.
    let mut dissolved = FxHashMap::default();
    let mut parts = Vec::new();
    function.walk(|value, instruction| match instruction.op {
        Op::Extract(whole, index) if let Some(&(load, start)) = dissolved.get(&whole) => {
            let offset = start + module.shape(function.type_of(whole)).part(index).1;
            if is_long(module, instruction.ty) && !is_used_whole[value] {
                dissolved.insert(value, (load, offset));
            } else {
                parts.push((value, load, offset));
            }
        }
        _ if is_long_load(module, function, value) && !is_used_whole[value] => _ = dissolved.insert(value, (value, 0)),
        _ => {}
    });
    load_parts(&mut module.functions[id], &parts);
    !parts.is_empty()
}

/// Loads each value from its offset in a load, at the time of that load.
fn load_parts(function: &mut Function, parts: &[(ValueId, ValueId, u64)]) {
    let mut added: FxHashMap<ValueId, Vec<ValueId>> = FxHashMap::default();
    for &(part, load, offset) in parts {
        let Op::Load { pointer, alignment, .. } = *function.op(load) else { continue };
        let (span, alignment) = (function.instructions[load].span, alignment_at(alignment, offset));
        let pointer = function.create(Op::Offset(pointer, offset as i64), function.type_of(pointer), span);
        let value = function.create(Op::Load { pointer, alignment, is_volatile: false }, function.type_of(part), span);
        function.instructions[part].op = Op::Copy(value);
        added.entry(load).or_default().extend([pointer, value]);
    }
    for region in function.regions.as_mut_slice() {
        let with_parts = |value| [value].into_iter().chain(added.remove(&value).into_iter().flatten());
        *region = std::mem::take(region).into_iter().flat_map(with_parts).collect();
    }
}
