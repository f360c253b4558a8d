//! Gives the bindings and varyings that no entry point mentions to those that they were most likely declared for.

use super::Interface;
use super::entry::EntryChecker;
use crate::index::Table;
use crate::ir::{Global, GlobalId, Module};
use crate::target::Os;

/// Adds them to [`Interface::globals`]. One that fits no entry point is left out.
pub fn adopt(module: &Module, originals: &Table<GlobalId, GlobalId>, interface: &mut Interface, os: Os) {
    let mentioned = interface.globals.clone();
    for id in module.declared.iter().map(|&id| originals[id]) {
        if module.globals[id].decoration.is_none() || interface.globals.iter().any(|own| own.contains(&id)) {
            continue;
        }
        let fits = |&entry: &usize| has_room(module, entry, &interface.globals[entry], id, os);
        let candidates: Vec<_> = (0..module.entry_points.len()).filter(fits).collect();
        for entry in owners(module, &mentioned, &candidates, &module.globals[id]) {
            let mut checker = EntryChecker::new(module, &module.entry_points[entry]);
            if checker.global(id, module.globals[id].span, interface).is_ok() {
                interface.globals[entry].push(id);
            }
        }
    }
}

/// Whether the stage of an entry point can have a variable beside its `own`.
fn has_room(module: &Module, entry: usize, own: &[GlobalId], id: GlobalId, os: Os) -> bool {
    let global = &module.globals[id];
    // In OpenGL each kind of resource has binding numbers of its own.
    let clashes =
        |other: &Global| other.binding() == global.binding() && (os != Os::OpenGl || other.space == global.space);
    if global.binding().is_some() && own.iter().any(|&other| clashes(&module.globals[other])) {
        return false;
    }
    let (mut checker, mut scratch) = (EntryChecker::new(module, &module.entry_points[entry]), Interface::default());
    for &other in own.iter().filter(|&&other| module.globals[other].decoration.is_some()) {
        let _ = checker.global(other, global.span, &mut scratch);
    }
    checker.global(id, global.span, &mut scratch).is_ok()
}

/// Of some entry points, by their positions. `mentioned` has the globals that the source of each uses.
fn owners(module: &Module, mentioned: &[Vec<GlobalId>], candidates: &[usize], global: &Global) -> Vec<usize> {
    let globals_of = |entry: usize| mentioned[entry].iter().map(|&id| &module.globals[id]);
    let set = |global: &Global| global.binding().map(|(set, _)| set);
    let mut sharers = candidates.to_vec();
    sharers.retain(|&entry| set(global).is_some() && globals_of(entry).any(|other| set(other) == set(global)));
    if !sharers.is_empty() {
        return sharers;
    }
    let start = global.span.start;
    let distance = |&entry: &usize| {
        let is_sibling =
            |other: &&Global| set(other).is_none() && other.space == global.space && other.decoration.is_some();
        let siblings = globals_of(entry).filter(is_sibling).map(|other| other.span.start.abs_diff(start));
        // A variable is declared before the function that it is for.
        let own = module.entry_points[entry].span.start;
        siblings.chain([own.checked_sub(start).unwrap_or(u32::MAX - own)]).min()
    };
    Vec::from_iter(candidates.iter().copied().min_by_key(distance))
}
