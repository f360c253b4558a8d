//! Gives a loop that is left for two places only one, so that it needs no flag.
//!
//! A search returns from inside its loop, or else something plain after it. That moves to where the loop ends:
//!
//! ```text
//! %b = block {                                       %b = block {
//!     %l = loop {                                        loop {
//!         if done { break(%l) } {}                           if done { assign(%p) none; break(%b) } {}
//!         if found { assign(%p) x; break(%b) } {}  =>        if found { assign(%p) x; break(%b) } {}
//!     }                                                  }
//!     assign(%p) none                                }
//! }
//! ```

use super::edges::edges_of;
use super::{is_small, phis_after};
use crate::ir::{Function, Op, Type, ValueId};

/// Sinks what ends a block into the loop before it, if that loop also breaks from the block. Returns whether it did.
pub fn sink_tail(function: &mut Function, block: ValueId) -> bool {
    let Op::Block(body) = *function.op(block) else { return false };
    let values = &function.regions[body];
    let Some(index) = values.iter().rposition(|&value| function.op(value).is_construct()) else { return false };
    let (repetition, phis) = (values[index], phis_after(function, values, index));
    let mut tail = values[index + 1 + phis.len()..].to_vec();
    if !matches!(function.op(repetition), Op::Loop(_)) || !is_small(function, &tail) {
        return false;
    }
    let (Some(edges), Some(outer)) = (edges_of(function, repetition, phis), edges_of(function, block, &[])) else {
        return false;
    };
    let goes_elsewhere = function.is_terminated(body) && outer.iter().all(|edge| edge.region != body);
    if edges.is_empty() || goes_elsewhere || !outer.iter().any(|edge| edge.is_in_loop) {
        return false;
    }
    let span = function.instructions[repetition].span;
    if !function.is_terminated(body) {
        tail.push(function.create(Op::Break { target: block, value: None }, Type::Void, span));
    }
    edges.iter().for_each(|edge| edge.append_copy(function, &tail));
    let end = function.create(Op::Unreachable, Type::Void, span);
    function.regions[body].splice(index + 1.., [end]);
    true
}
