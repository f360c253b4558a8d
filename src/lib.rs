//! A compiler from Zig to SPIR-V.
//!
//! [`compile`] and [`check`] take [`Options`] and a [`SourceProvider`]. [`spirv`] reads, links and reflects modules
//! from any compiler, and `device` runs them. Without the default features, `device` and `cli`, only the compiler and
//! [`spirv`] are built.
//!
//! ```
//! let compilation = zspv::compile(&zspv::Options::new("examples/triangle.zig"), &zspv::FileSystem);
//! for diagnostic in &compilation.diagnostics {
//!     eprint!("{}", diagnostic.render(false));
//! }
//! let bytes = compilation.module.expect("no errors").encode();
//! assert_eq!(bytes[..4], 0x0723_0203_u32.to_le_bytes());
//! ```

#![warn(missing_docs)]
// The stages have parts that only editors and `zspv test` reach. The default build finds what nothing reaches.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod agreement;
mod budget;
#[cfg(feature = "cli")]
mod c_api;
#[cfg(feature = "cli")]
mod checks;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod codegen;
mod declared;
#[cfg(feature = "device")]
pub mod device;
mod diagnostic;
mod dialects;
mod driver;
#[cfg(feature = "cli")]
mod editor;
mod embedded;
mod gpu;
mod index;
#[cfg(feature = "cli")]
mod installation;
mod ir;
#[cfg(feature = "cli")]
mod lsp;
mod named;
mod options;
mod parallel;
mod passes;
mod pool;
#[cfg(feature = "cli")]
mod project;
mod report;
mod resolve;
mod sema;
mod source;
pub mod spirv;
mod stack;
mod syntax;
mod target;
#[cfg(feature = "cli")]
mod testing;
#[cfg(feature = "cli")]
mod worker;
mod zig_text;

pub use driver::{Compilation, check, compile};
pub use options::{NamedModule, Options, Warnings};
pub use report::{Diagnostic, Location, Position, Severity};
pub use source::{FileSystem, SourceProvider};
pub use target::{BlockLayout, FloatMode, Optimize, Os, Profile, Target, TargetError};
