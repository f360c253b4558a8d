//! Binds names to indices, and makes the checks that need no types.

mod containers;
mod control;
mod declarations;
mod expressions;
mod primitive;
mod resolution;
mod resolver;
mod scopes;
mod skimmed;
mod statements;

pub use expressions::ungrouped;
pub use resolution::{Binding, Captured, Primitive, Resolution, Slot};
pub use resolver::resolve;
pub use skimmed::FileScope;
