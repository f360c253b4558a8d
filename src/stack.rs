//! Deep stacks for the stages, which recurse over source text. Stack that is never touched costs only address space.

use std::cell::Cell;

use corosensei::stack::{DefaultStack, Stack};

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

/// Runs `work` on a new stack of `size` bytes.
pub fn on_new<T>(size: usize, work: impl FnOnce() -> T) -> T {
    let stack = DefaultStack::new(size).expect("address space for a stack");
    let _outer = OuterLimit(LIMIT.replace(stack.limit().get()));
    corosensei::on_stack(stack, work)
}

/// Runs `work` with at least `margin` bytes of stack, on a new one of `size` bytes if need be.
pub fn with_margin<T>(margin: usize, size: usize, work: impl FnOnce() -> T) -> T {
    let local = 0_u8;
    let remaining = (&raw const local).addr().saturating_sub(LIMIT.get());
    if remaining >= margin { work() } else { on_new(size, work) }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_recursion_goes_deeper_than_any_one_stack() {
        fn depth(left: usize) -> usize {
            let frame = std::hint::black_box([1_u8; 4096]);
            if left == 0 {
                0
            } else {
                super::with_margin(64 << 10, 256 << 10, || depth(left - 1)) + usize::from(frame[7])
            }
        }
        assert_eq!(depth(5000), 5000);
    }
}
