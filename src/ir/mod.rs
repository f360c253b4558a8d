//! Typed, structured functions: what semantic analysis produces, passes rewrite and code generation consumes.
//!
//! The IR knows neither Zig nor SPIR-V. Optionals, slices, enums, error unions and packed structs have
//! become structs and integers, nothing in it has size zero, and every layout is explicit.

mod function;
mod module;
mod operators;
mod types;

pub use function::*;
pub use module::*;
pub use operators::*;
pub use types::*;
