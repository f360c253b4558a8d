//! Text to a tree, always, plus errors. Knows nothing of names or types.

pub mod ast;
mod builtin;

pub use builtin::Builtin;
