//! What an editor needs: analysis of all of one file, an index of its names, and answers from that index.
//!
//! [`index`] is what bodies record, and [`exploring`] takes them to the code that evaluation passes over. The other
//! files run afterwards, as a [`Query`](super::Query). They may evaluate declarations, and their errors are dropped.

mod candidates;
mod descriptions;
mod exploring;
mod focus;
mod hints;
pub mod index;
mod meanings;

pub use self::focus::Focus;
pub use self::hints::{Hint, HintKind};
pub use self::meanings::{Inspector, Meaning};
