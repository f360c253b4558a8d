//! Zig's syntax, a file for each feature. [`expressions`] goes from a kind of node to its file.
//!
//! These files extend [`Body`](super::Body). They evaluate expressions, and do the rest with the primitives of
//! `values`, `conversions` and `body`, so that a feature works at comptime and at run time alike.

mod assignments;
mod blocks;
pub mod calls;
pub mod choices;
pub mod conditionals;
mod containers;
mod declarations;
mod defers;
mod destructuring;
pub mod expressions;
mod functions;
mod habits;
mod indexing;
mod indirect_calls;
mod initializers;
mod legacy;
pub mod locations;
mod loops;
mod members;
mod names;
mod operators;
mod recovery;
mod switch;
pub mod switch_items;
mod switch_search;
mod type_expressions;
mod zon;
