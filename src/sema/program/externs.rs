//! The variables that `@extern` names.

use indexmap::IndexMap;

use crate::gpu::Qualifiers;
use crate::index::Id;
use crate::ir::Decoration;
use crate::pool::{Address, Base, ExternId, Pointer};
use crate::source::Span;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Extern<'a> {
    pub name: &'a str,
    pub pointer: Pointer,
    pub decoration: Option<Decoration>,
    pub qualifiers: Qualifiers,
}

/// Each distinct `@extern`, with the place where it first appears.
#[derive(Default)]
pub struct Externs<'a>(IndexMap<Extern<'a>, Span, rustc_hash::FxBuildHasher>);

impl<'a> Externs<'a> {
    /// The address of a variable, which is declared at `span` if it is new.
    pub fn address(&mut self, variable: Extern<'a>, span: Span) -> Address {
        let entry = self.0.entry(variable);
        let id = ExternId::from_index(entry.index());
        entry.or_insert(span);
        Address::of(Base::Extern(id))
    }

    /// A variable, and where it is declared.
    pub fn get(&self, id: ExternId) -> (Extern<'a>, Span) {
        let (&variable, &span) = self.0.get_index(id.index()).expect("a declared extern");
        (variable, span)
    }
}
