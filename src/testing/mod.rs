//! Running `test` blocks on a device: compiling each to a module, and reading what it reports.

mod report;
mod suite;

pub use report::Verdict;
pub use suite::{Compiled, Suite};
