//! A way out of code that cannot fail, for when a program is past a limit.
//!
//! Interning a value or adding an instruction has no result to check, yet that is where a program that would
//! exhaust the machine shows itself. [`exceed`] unwinds from there to the stage's [`catch`].

use std::panic::{self, AssertUnwindSafe};

use crate::diagnostic::Error;
use crate::source::Span;

struct Exceeded(Error);

/// `limit` is a number and what it counts.
pub fn error(span: Span, limit: &str) -> Error {
    Error::new(span, format!("the program is past this compiler's limit of {limit}"))
}

/// Abandons the work of the nearest [`catch`]. This is no panic: it runs no hook and prints nothing.
#[cold]
pub fn exceed(span: Span, limit: &str) -> ! {
    panic::resume_unwind(Box::new(Exceeded(error(span, limit))))
}

/// After an error, whatever `work` was changing is unfinished.
pub fn catch<T>(work: impl FnOnce() -> T) -> Result<T, Error> {
    panic::catch_unwind(AssertUnwindSafe(work))
        .map_err(|payload| payload.downcast::<Exceeded>().unwrap_or_else(|other| panic::resume_unwind(other)).0)
}
