//! From one type to another: coercion, peer types, and the casts of numbers and bits.
//!
//! These files extend [`Body`](super::Body). They take operands and give operands: none evaluates an expression.

mod bits;
mod coerce;
mod coerce_pointer;
mod compatible;
mod generic;
mod numbers;
mod peer;
