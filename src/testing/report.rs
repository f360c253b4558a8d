//! Reads the reports that `std/report/tests.zig` writes, one for each invocation.

use crate::checks::{self, text};

pub const REPORT_BYTES: usize = 4096;

/// Of several, a test has the last in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Passed,
    /// The invocation ended before its test did.
    Unfinished,
    Skipped,
    Failed,
    Panicked,
}

pub struct Report {
    pub verdict: Verdict,
    pub site: u32,
    pub values: [u32; 4],
    pub error_code: usize,
    /// The bytes of `testing.allocator` that the test did not free.
    pub leaked: u32,
    /// Whether an allocation failed.
    pub is_heap_full: bool,
    pub has_logged_error: bool,
    pub text: String,
}

/// `texts` are those that the compiler has kept.
pub fn read(bytes: &[u8], texts: &[String]) -> Report {
    let words = checks::to_words(bytes);
    let (&[verdict, site, values @ .., error_code, leaked, is_heap_full, has_logged_error, length], text) =
        words.split_first_chunk::<11>().unwrap_or((&[0; 11], &[]));
    let verdicts = [Verdict::Unfinished, Verdict::Passed, Verdict::Skipped, Verdict::Failed, Verdict::Panicked];
    Report {
        verdict: verdicts.get(verdict as usize).copied().unwrap_or(Verdict::Unfinished),
        site,
        values,
        error_code: error_code as usize,
        leaked,
        is_heap_full: is_heap_full != 0,
        has_logged_error: has_logged_error != 0,
        text: text::decode(&text[..text.len().min(length as usize)], texts),
    }
}
