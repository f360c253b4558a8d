//! The interface to the GPU and its host, with the rules of each target.

mod assembly;
mod convention;
mod export;
mod intrinsics;
mod symbols;
mod types;
mod variables;

pub use symbols::Symbols;
pub use variables::Externs;
