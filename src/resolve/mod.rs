//! Binds names to indices, and makes the checks that need no types.

mod containers;
mod control;
mod declarations;
mod expressions;
mod glossary;
mod guesses;
mod primitive;
mod resolution;
mod resolver;
mod scopes;
mod skimmed;
mod statements;

pub use expressions::ungrouped;
pub use glossary::{Definition, Glossary, NameKind};
pub use primitive::{COMMON_NAMES, primitive, usual_import};
pub use resolution::{Binding, Captured, Primitive, Resolution, Slot};
pub use resolver::{resolve, resolve_with_glossary};
pub use skimmed::FileScope;
