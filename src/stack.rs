//! A deep stack for the stages, which recurse over source text. Stack that is never touched costs only address space.

use std::cell::Cell;

use corosensei::stack::{DefaultStack, Stack};

pub const SIZE: usize = 512 << 20;

thread_local! {
    /// The lowest address of the stack in use, if it is one of ours.
    static LIMIT: Cell<usize> = const { Cell::new(usize::MAX) };
}

/// Restores [`LIMIT`], after a panic too.
struct OuterLimit(usize);

impl Drop for OuterLimit {
    fn drop(&mut self) {
        LIMIT.set(self.0);
    }
}

/// Runs `work` on a new stack of [`SIZE`] bytes.
pub fn on_new<T>(work: impl FnOnce() -> T) -> T {
    let stack = DefaultStack::new(SIZE).expect("address space for a stack");
    let _outer = OuterLimit(LIMIT.replace(stack.limit().get()));
    corosensei::on_stack(stack, work)
}

/// The unused bytes of the stack that [`on_new`] made, and zero outside it.
pub fn remaining() -> usize {
    let local = 0_u8;
    (&raw const local).addr().saturating_sub(LIMIT.get())
}
