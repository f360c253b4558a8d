//! Runs independent jobs on several threads, with results that do not depend on how many.

use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::{iter, panic, thread};

/// Passes recurse over nested regions, whose depth analysis bounds. Untouched stack costs only address space.
const STACK_SIZE: usize = 64 << 20;

/// The threads that were asked for, or else one for each processor. Counting those reads several files, which a small
/// program should not pay for.
pub fn threads(requested: Option<NonZeroUsize>) -> usize {
    requested.or_else(|| thread::available_parallelism().ok()).map_or(1, usize::from)
}

/// Applies `work` to every item on up to `jobs` threads, the caller's included, and keeps the order.
pub fn map<Item: Send, Output: Send>(
    jobs: usize,
    items: Vec<Item>,
    work: impl Fn(Item) -> Output + Sync,
) -> Vec<Output> {
    let helpers = jobs.min(items.len()).saturating_sub(1);
    if helpers == 0 {
        return items.into_iter().map(work).collect();
    }
    let queue = Mutex::new(items.into_iter().enumerate());
    let drain =
        || -> Vec<_> { iter::from_fn(|| queue.lock().ok()?.next()).map(|(index, item)| (index, work(item))).collect() };
    let mut results = thread::scope(|scope| {
        // A thread that cannot start leaves its share to the others.
        let spawn = |_| thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, drain).ok();
        let threads: Vec<_> = (0..helpers).filter_map(spawn).collect();
        let mut results = drain();
        for thread in threads {
            results.extend(thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload)));
        }
        results
    });
    results.sort_unstable_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, output)| output).collect()
}

/// Runs `work`, while another thread frees `garbage` if `jobs` allows one.
pub fn while_dropping<Output>(jobs: usize, garbage: impl Send, work: impl FnOnce() -> Output) -> Output {
    thread::scope(|scope| {
        if jobs > 1 {
            drop(thread::Builder::new().spawn_scoped(scope, || drop(garbage)));
        } else {
            drop(garbage);
        }
        work()
    })
}
