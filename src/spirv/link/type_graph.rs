//! Identifies types that may refer to themselves, which cannot be compared bottom-up.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::spirv::operands::OperandReader;
use crate::spirv::{Instruction, Module, Section};

/// Words that are equal exactly for definitions that can stand for one another.
pub type Key = SmallVec<[u32; 6]>;

/// The decorations of each id, sorted so that equal sets are equal lists.
pub struct Decorations<'a>(FxHashMap<u32, Vec<Instruction<'a>>>);

impl<'a> Decorations<'a> {
    pub fn new(module: &'a Module) -> Self {
        let mut lists: FxHashMap<u32, Vec<Instruction<'a>>> = FxHashMap::default();
        for annotation in module.section(Section::Annotations) {
            lists.entry(annotation.operands()[0]).or_default().push(annotation);
        }
        for list in lists.values_mut() {
            list.sort_by_key(|annotation| annotation.words());
            list.dedup();
        }
        Self(lists)
    }

    pub fn of(&self, id: u32) -> &[Instruction<'a>] {
        self.0.get(&id).map_or(&[], Vec::as_slice)
    }

    /// Appends the decorations of `id` to a key, without the id.
    pub fn describe(&self, id: u32, key: &mut Key) {
        for annotation in self.of(id) {
            key.push(annotation.words()[0]);
            key.extend_from_slice(&annotation.operands()[1..]);
        }
    }
}

/// The types and constants of one module, by id.
pub struct TypeGraph<'a>(FxHashMap<u32, Instruction<'a>>);

impl<'a> TypeGraph<'a> {
    pub fn new(module: &'a Module) -> Self {
        Self(module.section(Section::Globals).filter_map(|global| Some((global.result()?, global))).collect())
    }

    /// Everything that `root` reaches, with ids replaced by the order of discovery. Graphs of the same shape
    /// have the same key, wherever their forward pointers are.
    pub fn key(&self, root: u32, reader: &OperandReader, decorations: &Decorations<'_>) -> Key {
        // No instruction starts with this word, so the key differs from every bottom-up one.
        let mut key = Key::from_slice(&[0]);
        let mut discovered = IndexSet::from([root]);
        let mut next = 0;
        while let Some(&id) = discovered.get_index(next) {
            next += 1;
            let Some(&definition) = self.0.get(&id) else { continue };
            let start = key.len();
            key.extend_from_slice(definition.words());
            // A malformed definition is reported when it is copied.
            let _ = reader
                .walk_ids(definition, |index| key[start + index] = discovered.insert_full(key[start + index]).0 as u32);
            decorations.describe(id, &mut key);
        }
        key
    }
}
