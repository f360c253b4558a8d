//! Running `test` blocks on a device: compiling each to a module, and reading what it reports.

mod channel;
mod report;
mod suite;
pub mod worker;

pub use report::{REPORT_BYTES, Verdict};
pub use suite::Suite;
