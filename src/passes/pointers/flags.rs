//! Keeps long arrays of bools from becoming a register each.
//!
//! Mesa turns a small private array into registers, and on AMD a bool is a mask of lanes in the few scalar ones. With
//! more masks than those at the top of a loop, the compiler of Mesa 22 never finishes. The stacks of recursion get there
//! quickly. In the array of words, a bool is a byte.

use super::placement::{Variable, Variables};
use crate::ir::{Module, Scalar, Shape, Type};

const MAX_FLAGS: u64 = 32;

/// Marks the indexed variables that hold bools for the array of words, if they hold too many between them.
pub fn pack_flags(module: &Module, variables: &mut Variables) {
    let flags = |variable: &Variable| {
        let is_constant = variable.home.is_some_and(|(id, _)| module.globals[id].is_constant);
        let is_movable = variable.indexed.is_some() && !is_constant && !module.layout(variable.ty).has_opaque;
        if is_movable && variable.fallback.is_none() { count_bools(module, variable.ty) } else { 0 }
    };
    if variables.values().map(flags).fold(0, u64::saturating_add) > MAX_FLAGS {
        for variable in variables.values_mut().filter(|variable| flags(variable) > 1) {
            (variable.fallback, variable.has_many_flags) = (variable.indexed, true);
        }
    }
}

fn count_bools(module: &Module, ty: Type) -> u64 {
    match module.shape(ty) {
        _ if module.layout(ty).grain > 1 => 0,
        Shape::Atom => u64::from(ty == Type::Scalar(Scalar::Bool)),
        Shape::Sequence { element, length, .. } => count_bools(module, element).saturating_mul(length.into()),
        Shape::Record(members) => {
            members.iter().map(|member| count_bools(module, member.ty)).fold(0, u64::saturating_add)
        }
    }
}
