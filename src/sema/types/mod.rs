//! What types are made of, and the rules for them: members, layouts, and what may be inside or passed to what.
//!
//! These files extend [`Query`](super::Query). They know no operands and emit nothing. They are the only way to a
//! container's members and to a layout, so neither can be read before it is resolved.

mod definitions;
mod layout;
mod members;
pub mod rules;
