//! Zig's types and values in the terms of the IR: the module's definitions, constants and globals.
//!
//! These files extend [`Query`](super::Query). They read no syntax, know no operands and emit no instructions.

mod constants;
mod globals;
mod types;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir;
use crate::pool::{Base, Type, Value};

/// What has been lowered so far.
#[derive(Default)]
pub struct Lowered<'a> {
    /// By the index of the Zig type.
    types: Vec<Option<Shape<'a>>>,
    variants: FxHashMap<Type, Shape<'a>>,
    definitions: FxHashMap<ir::Definition, ir::DefinitionId>,
    pointees: FxHashMap<Type, ir::PointeeId>,
    values: FxHashMap<Value, ir::ConstantId>,
    constants: FxHashMap<ir::Constant, ir::ConstantId>,
    globals: FxHashMap<Base, ir::GlobalId>,
    templates: FxHashMap<ir::Template, ir::TemplateId>,
    /// The position of each among the module's texts.
    texts: FxHashMap<&'a str, u32>,
    cast_bases: FxHashSet<Base>,
    /// The table behind `@errorName`, which is filled once every error is known.
    error_names: Option<ir::GlobalId>,
}

#[derive(Clone, Copy)]
pub struct Shape<'a> {
    pub ty: ir::Type,
    /// For what becomes a struct or a union: the member that each part becomes, unless it needs no storage.
    ///
    /// The parts of a struct are its fields, and those of a slice its pointer and length. An optional, an
    /// error union and a union have their payload, then their flag, error or tag.
    pub members: &'a [Option<u32>],
}
