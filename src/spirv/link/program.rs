//! The inputs after merging: one set of ids, and units that are kept or dropped whole.

use std::ops::Range;

use crate::index::{Table, define_id};
use crate::spirv::{Section, Version};

define_id! {
    pub struct UnitId;
}

/// When a unit is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    Always,
    /// If something that is kept uses an id that it defines.
    IfUsed,
    /// If this id is kept: the rule for names, decorations and forward pointers.
    With(u32),
}

/// A function, or one instruction outside functions.
#[derive(Clone, Debug)]
pub struct Unit {
    pub section: Section,
    pub words: Range<usize>,
    pub keep: Keep,
}

/// An import that no input defines.
#[derive(Clone, Debug)]
pub struct Unresolved {
    pub id: u32,
    pub name: String,
    pub module: usize,
}

#[derive(Debug)]
pub struct Program {
    pub version: Version,
    pub generator: u32,
    pub words: Vec<u32>,
    /// Whether each of `words` is an id.
    pub is_id: Vec<bool>,
    pub units: Table<UnitId, Unit>,
    /// For each id, the unit that defines it.
    pub owners: Vec<Option<UnitId>>,
    /// Ids to keep besides those that entry points reach.
    pub roots: Vec<u32>,
    /// Each is an error if it is kept.
    pub unresolved: Vec<Unresolved>,
}

impl Program {
    pub fn new_id(&mut self) -> u32 {
        self.owners.push(None);
        self.owners.len() as u32 - 1
    }

    /// The ids in a unit, in order.
    pub fn ids(&self, unit: UnitId) -> impl Iterator<Item = u32> {
        let range = self.units[unit].words.clone();
        self.words[range.clone()].iter().zip(&self.is_id[range]).filter(|(_, is_id)| **is_id).map(|(id, _)| *id)
    }
}
