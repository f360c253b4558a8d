//! Moves the code after a construct into its exits, and joins exits, where that spares a test or a flag.
//!
//! Zig returns an error, a null or a union's tag as a value, which the caller tests at once. After inlining, each exit
//! of the callee assigns a constant, and so knows which way the test will go:
//!
//! ```text
//! if c { assign(%error) 1 } { work; assign(%error) 0 }          if c { handle(1); break(%out) } { work }
//! %error = phi                                            =>
//! if %error != 0 { handle(%error); break(%out) } {}
//! ```
//!
//! Each instruction is still run together by the same invocations, as [`exits`](super::exits) requires: only code that
//! cannot tell is copied, or is moved into a loop.

mod edges;
mod guards;
mod outcomes;
mod tails;

pub use self::guards::join_guards;
use crate::ir::{Function, Op, RegionId, ValueId};

/// Code that is copied has at most so many instructions, besides assignments and a jump.
const MAX_COPIED: usize = 4;

/// Takes a function whose phis are exact. Returns whether anything changed, in which case they no longer are.
pub fn thread_jumps(function: &mut Function) -> bool {
    function.body.is_some_and(|body| thread_region(function, body, 0))
}

/// `depth` constructs lie around the region.
fn thread_region(function: &mut Function, region: RegionId, depth: usize) -> bool {
    let (mut changed, mut index) = (false, 0);
    while let Some(&value) = function.regions[region].get(index) {
        if function.op(value).is_construct() {
            for inner in function.op(value).regions() {
                changed |= thread_region(function, inner, depth + 1);
            }
            changed |= !matches!(function.op(value), Op::Loop(_))
                && (tails::sink_tail(function, value) || outcomes::thread_test(function, region, index, depth));
        }
        index += 1;
    }
    changed
}

/// Whether instructions are few and harmless enough to be copied.
fn is_small(function: &Function, values: &[ValueId]) -> bool {
    let is_free =
        |value: ValueId| matches!(function.op(value), Op::Assign { .. }) || function.op(value).is_terminator();
    let is_harmless = |value| function.is_speculatable(value) || matches!(function.op(value), Op::Construct(_));
    let mut work = values.iter().copied().filter(|&value| !is_free(value));
    work.by_ref().take(MAX_COPIED).all(is_harmless) && work.next().is_none()
}

/// The phis that follow the construct at `index` of a list.
fn phis_after<'v>(function: &Function, values: &'v [ValueId], index: usize) -> &'v [ValueId] {
    let rest = &values[index + 1..];
    &rest[..rest.iter().take_while(|&&value| *function.op(value) == Op::Phi).count()]
}
