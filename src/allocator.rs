//! The command's allocator.
//!
//! A small compilation spends more on starting an allocator, and on page faults, than on allocating. So the first
//! blocks come from a static nursery, which needs no start-up. When that is spent mimalloc takes over, whose huge pages
//! suit a large compilation.

use std::alloc::{GlobalAlloc, Layout};
use std::cell::UnsafeCell;
use std::ptr;
use std::sync::atomic::{AtomicBool, Ordering};

use mimalloc::MiMalloc;

const PAGE_SIZE: usize = 4096;
const NURSERY_SIZE: usize = 2 << 20;
/// The size of the smallest block, and the alignment of all.
const GRAIN: usize = 16;
/// Mapping this much in one call is cheaper than a fault for each page.
const PREFAULT_STEP: usize = 16 * PAGE_SIZE;

#[repr(C, align(4096))]
struct Memory([u8; NURSERY_SIZE]);

pub struct Allocator {
    memory: UnsafeCell<Memory>,
    /// Guards `nursery`. Nobody waits for it, and it stays taken once the nursery is spent.
    is_taken: AtomicBool,
    nursery: UnsafeCell<Nursery>,
}

// SAFETY: `is_taken` gives one thread at a time the bookkeeping, and blocks do not overlap.
unsafe impl Sync for Allocator {}

/// Blocks have a power of two as their size.
struct Nursery {
    used: usize,
    /// By the logarithm of the size. A free block starts with the address of the next.
    free: [*mut u8; usize::BITS as usize],
}

fn block_size(size: usize) -> usize {
    size.max(GRAIN).next_power_of_two()
}

impl Allocator {
    pub const fn new() -> Self {
        Self {
            memory: UnsafeCell::new(Memory([0; NURSERY_SIZE])),
            is_taken: AtomicBool::new(false),
            nursery: UnsafeCell::new(Nursery { used: 0, free: [ptr::null_mut(); _] }),
        }
    }

    fn owns(&self, block: *mut u8) -> bool {
        block.addr().wrapping_sub(self.memory.get().addr()) < NURSERY_SIZE
    }

    /// Runs `work` unless the nursery is spent or in use. `work` returns `None` to say that it is spent.
    fn with_nursery<T>(&self, work: impl FnOnce(&mut Nursery) -> Option<T>) -> Option<T> {
        if self.is_taken.load(Ordering::Relaxed) || self.is_taken.swap(true, Ordering::Acquire) {
            return None;
        }
        // SAFETY: this thread has just set `is_taken`.
        let result = work(unsafe { &mut *self.nursery.get() })?;
        self.is_taken.store(false, Ordering::Release);
        Some(result)
    }

    fn take(&self, nursery: &mut Nursery, size: usize) -> Option<*mut u8> {
        let list = &mut nursery.free[size.ilog2() as usize];
        if !list.is_null() {
            // SAFETY: `dealloc` wrote the link.
            return Some(std::mem::replace(list, unsafe { list.cast::<*mut u8>().read() }));
        }
        let (base, start) = (self.memory.get().cast::<u8>(), nursery.used);
        nursery.used = start.checked_add(size).filter(|&end| end <= NURSERY_SIZE)?;
        let mapped = start.next_multiple_of(PREFAULT_STEP);
        if nursery.used > mapped {
            prefault(base.wrapping_add(mapped), PREFAULT_STEP);
        }
        Some(base.wrapping_add(start))
    }
}

// SAFETY: a block of the nursery is aligned to `GRAIN`, is at least as large as asked, and is given out once.
unsafe impl GlobalAlloc for Allocator {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let take = |nursery: &mut Nursery| self.take(nursery, block_size(layout.size()));
        let block = if layout.align() <= GRAIN { self.with_nursery(take) } else { None };
        // SAFETY: the caller's layout is not empty.
        block.unwrap_or_else(|| unsafe { MiMalloc.alloc(layout) })
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if !self.owns(block) {
            // SAFETY: a block outside the nursery came from mimalloc, with this layout.
            return unsafe { MiMalloc.dealloc(block, layout) };
        }
        // Without the nursery the block is lost, which its size bounds.
        self.with_nursery(|nursery| {
            let next = std::mem::replace(&mut nursery.free[block_size(layout.size()).ilog2() as usize], block);
            // SAFETY: the block is free, and has the size and the alignment of a pointer at least.
            unsafe { block.cast::<*mut u8>().write(next) };
            Some(())
        });
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        if !self.owns(block) {
            // SAFETY: a block outside the nursery came from mimalloc, and the caller vouches for the new size.
            return unsafe { MiMalloc.realloc(block, layout, new_size) };
        }
        if new_size <= block_size(layout.size()) {
            return block;
        }
        // SAFETY: the caller vouches for the new size, which is the larger, and the new block is another one.
        unsafe {
            let moved = self.alloc(Layout::from_size_align_unchecked(new_size, layout.align()));
            if !moved.is_null() {
                ptr::copy_nonoverlapping(block, moved, layout.size());
                self.dealloc(block, layout);
            }
            moved
        }
    }
}

#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
fn prefault(start: *mut u8, length: usize) {
    // SAFETY: this changes no contents. If it fails, the pages are mapped when they are touched.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::madvise(start.cast(), length, libc::MADV_POPULATE_WRITE);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_keep_their_contents_while_threads_grow_them_past_the_nursery() {
        static ALLOCATOR: Allocator = Allocator::new();
        let layout = |size| Layout::from_size_align(size, 8).unwrap();
        // SAFETY: each block is used within its size, and is freed once with its layout.
        let churn = |mark: u8| unsafe {
            let mut blocks = Vec::new();
            for size in 1..3000 {
                let block = ALLOCATOR.alloc(layout(size));
                block.write_bytes(mark ^ size as u8, size);
                blocks.push((ALLOCATOR.realloc(block, layout(size), size + size % 700), size));
            }
            assert!(blocks.iter().any(|&(block, _)| !ALLOCATOR.owns(block)));
            for (block, size) in blocks {
                assert!(std::slice::from_raw_parts(block, size).iter().all(|&byte| byte == mark ^ size as u8));
                ALLOCATOR.dealloc(block, layout(size + size % 700));
            }
        };
        std::thread::scope(|scope| [0, 85, 170].map(|mark| _ = scope.spawn(move || churn(mark))));
    }
}
