//! The primitives of the evaluator, by kind of value. Each folds if its operands are known, and emits if not.
//!
//! These files extend [`Body`](super::Body). They take operands and give operands: none evaluates an expression.

mod aggregates;
pub mod arithmetic;
mod comparison;
pub mod concatenation;
mod enums;
mod errors;
mod fields;
pub mod fold;
mod optionals;
pub mod places;
pub mod pointers;
mod sequences;
mod soft_floats;
mod strings;
mod unions;
