//! A compiler from Zig to SPIR-V.

#[doc(hidden)]
pub mod cli;
mod codegen;
pub mod device;
mod diagnostic;
mod driver;
mod editor;
mod embedded;
mod index;
mod ir;
mod lsp;
mod options;
mod parallel;
mod passes;
mod pool;
mod project;
mod report;
mod resolve;
mod sema;
mod source;
pub mod spirv;
mod stack;
mod syntax;
mod target;
mod testing;

pub use driver::{Compilation, check, compile};
pub use options::{NamedModule, Options};
pub use report::{Diagnostic, Location, Position, Severity};
pub use source::{FileSystem, SourceProvider};
pub use target::{BlockLayout, Optimize, Os, Target, TargetError};
