//! The made-up addresses of variables, and how a generic pointer tells them from the device's own.
//!
//! No two variables whose addresses escape share any. With 32 bits, private memory comes first, then the variables of
//! known size, and the buffers that end in a runtime array share the rest equally. With 64 bits, each variable that is
//! not private has 4 GiB. Each buffer of an array counts as a variable, and only 64 bits have room for a bindless array.
//!
//! A generic pointer that may be physical needs 64 bits, which are divided into bands. A device's address is taken to be
//! a signed number of 61 bits, so global memory has the band around zero and needs no conversion.

use super::placement::{Variable, Variables};
use crate::diagnostic::Error;
use crate::index::Id;
use crate::ir::{BUFFER_STRIDE, FUNCTION_ALIGNMENT, FunctionId, Module, Space, Type};
use crate::passes::Options;

/// Addresses below this stay unused, so that no pointer is null. Every range starts as aligned as this.
pub const FIRST_ADDRESS: u64 = 1 << 16;
const FIRST_FUNCTION: u32 = 3 << 29;
/// Adding this to a generic address makes each band a range of unsigned numbers.
pub const HALF_BAND: u64 = 1 << 60;
const LOGICAL_BAND: u64 = 1 << 62;
/// More buffers than a device lets one binding have.
const MAX_BINDLESS: u64 = 1 << 24;

pub fn function_address(function: FunctionId) -> u32 {
    FIRST_FUNCTION.wrapping_add(FUNCTION_ALIGNMENT.wrapping_mul(function.index() as u32))
}

/// What a pointer in a space gains on becoming generic, unless it is null.
pub fn band(space: Space, options: &Options) -> u64 {
    match space {
        _ if !options.is_physical(space) || options.target.pointer_bits < 64 => 0,
        Space::Workgroup => 2 << 62,
        Space::Constant => 3 << 62,
        _ => 0,
    }
}

/// Gives each variable its address. Those in the array of words come first, and of them those with initial values.
/// Returns how far apart those of an array's buffers are, if they end in runtime arrays.
pub fn assign(variables: &mut Variables, module: &Module, has_physical: bool) -> Result<u64, Error> {
    let is_wide = module.usize() != Type::U32;
    let base = if is_wide && has_physical { LOGICAL_BAND } else { 0 };
    let mut private: Vec<_> = variables.values_mut().filter(|variable| variable.space == Space::Private).collect();
    private.sort_by_key(|variable| {
        let group = variable.group.map(|group| (group.leader, group.index));
        (variable.fallback.is_none(), group, variable.initial_value(module).is_none())
    });
    let mut next = FIRST_ADDRESS;
    for variable in private {
        let start = next.next_multiple_of(variable.alignment.max(4));
        (variable.address, next) = (base + start, start.saturating_add(module.size_of(variable.ty)));
        if next > i32::MAX as u64 {
            let message = "the variables of one invocation take more than the limit of 2 GiB";
            return Err(Error::new(variable.span, message));
        }
    }
    let escapes = |variable: &&mut Variable| variable.space != Space::Private && variable.escape.is_some();
    let mut shared: Vec<_> = variables.values_mut().filter(escapes).collect();
    shared.sort_by_key(|variable| module.size_of(variable.ty));
    let bindless = if is_wide { MAX_BINDLESS } else { 1 };
    let weight = |variable: &Variable| match variable.unsized_buffers(module) {
        Some(u32::MAX) => bindless,
        count => count.unwrap_or(1).into(),
    };
    let total: u64 = shared.iter().map(|variable| weight(variable)).sum();
    let room = (1u64 << 32).saturating_sub(next + 2 * FIRST_ADDRESS * (shared.len() as u64 + 1));
    let stride = if is_wide { BUFFER_STRIDE } else { 1 << (room / total.max(1)).max(1).ilog2() };
    let mut placed = 0;
    for variable in shared {
        next = (next + 1).next_multiple_of(FIRST_ADDRESS);
        variable.address = if is_wide { base + ((placed + 1) << 32) } else { next };
        let share = (1u64 << 32).saturating_sub(next + FIRST_ADDRESS) / (total - placed);
        next += match variable.unsized_buffers(module) {
            Some(_) => weight(variable) * stride,
            None => module.size_of(variable.ty).min(share),
        };
        placed += weight(variable);
    }
    Ok(stride)
}
