//! Interned Zig types and comptime values, and their layouts. Knows nothing of syntax or SPIR-V.
//!
//! Two types or two values are equal exactly when their handles are.

mod accounts;
mod appending;
mod bytes;
mod container;
mod display;
mod float;
mod interning;
mod layout;
mod memory;
mod questions;
mod retype;
mod types;
mod values;

use bumpalo::Bump;
use dashu_int::IBig;
use rustc_hash::FxBuildHasher;

pub use container::*;
pub use float::{Float, FloatOperator, Rounding};
pub use layout::{Layout, OptionalShape};
pub use memory::{AccessError, Cell};
pub use types::*;
pub use values::*;

use crate::budget::{Budget, Limit};
use crate::index::{Id, Table};
use accounts::Extent;
use appending::Buffers;
use interning::Entry;

type IndexSet<T> = indexmap::IndexSet<T, FxBuildHasher>;

pub struct Pool<'a> {
    arena: &'a Bump,
    types: IndexSet<TypeKind<'a>>,
    layouts: Table<Type, Option<&'a Layout<'a>>>,
    written_extents: Table<Type, Extent>,
    /// Known once a type is laid out.
    held_extents: Table<Type, Extent>,
    values: IndexSet<Entry<'a>>,
    /// Whether a comptime variable can be reached from each of those.
    reaches_variable: Table<Value, bool>,
    item_buffers: Buffers<'a, Value>,
    byte_buffers: Buffers<'a, u8>,
    big_integers: IndexSet<IBig>,
    error_names: IndexSet<&'a str>,
    pub containers: Table<ContainerId, Container<'a>>,
    pointer_bits: u16,
    pub budget: Budget,
    /// Memory outside the arena. Like the arena's, it never counts as freed.
    held_bytes: usize,
}

impl<'a> Pool<'a> {
    pub fn new(arena: &'a Bump, pointer_bits: u16) -> Self {
        let mut pool = Self {
            arena,
            types: IndexSet::with_capacity_and_hasher(128, FxBuildHasher),
            layouts: Table::default(),
            written_extents: Table::default(),
            held_extents: Table::default(),
            values: IndexSet::with_capacity_and_hasher(256, FxBuildHasher),
            reaches_variable: Table::default(),
            item_buffers: Buffers::default(),
            byte_buffers: Buffers::default(),
            big_integers: IndexSet::default(),
            error_names: IndexSet::default(),
            containers: Table::default(),
            pointer_bits,
            budget: Budget::default(),
            held_bytes: 0,
        };
        pool.intern_well_known_types();
        pool.intern_well_known_values();
        pool
    }

    pub fn error(&mut self, name: &'a str) -> ErrorId {
        let index = self.error_names.insert_full(name).0;
        self.budget.watch(Limit::ErrorNames, self.error_names.len() as u64);
        ErrorId::from_index(index)
    }

    pub fn error_name(&self, error: ErrorId) -> &'a str {
        self.error_names[error.index()]
    }

    /// The error whose integer is `code`, if the program has mentioned that many.
    pub fn error_with_code(&self, code: u64) -> Option<ErrorId> {
        (1..=self.error_names.len() as u64).contains(&code).then(|| ErrorId::from_index(code as usize - 1))
    }

    /// Every error mentioned so far, from code 1 up.
    pub fn error_names(&self) -> impl Iterator<Item = &'a str> {
        self.error_names.iter().copied()
    }
}
