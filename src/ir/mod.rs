//! Typed, structured functions: what semantic analysis produces, passes rewrite and code generation consumes.
//!
//! The IR knows neither Zig nor SPIR-V. Optionals, slices, enums, error unions and packed structs have
//! become structs and integers, nothing in it has size zero, and every layout is explicit.

mod effects;
mod floats;
mod function;
mod image;
mod layout;
mod legality;
mod module;
mod operands;
mod operators;
#[cfg(test)]
mod parse;
mod phase;
mod print;
mod signature;
mod types;
mod verify;

pub use floats::FloatMode;
pub use function::*;
pub use image::blank_image;
pub use layout::*;
pub use legality::{is_half_function, is_legal};
pub use module::*;
pub use operators::*;
#[cfg(test)]
pub use parse::parse;
pub use phase::Phase;
pub use print::print;
pub use signature::{Argument, Mismatch, match_signature};
pub use types::*;
pub use verify::verify;
