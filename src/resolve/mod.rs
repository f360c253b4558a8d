//! Binds names to indices, and makes the checks that need no types.

mod resolution;

pub use resolution::{Binding, Captured, Primitive, Resolution, Slot};
