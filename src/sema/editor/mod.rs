//! What an editor needs besides errors: analysis of a whole file, and what is under the cursor.
//!
//! Bodies tell the [`Focus`] of each name that they meet. These files run after them, as a [`Query`](super::Query).

pub mod focus;
mod insight;

pub use self::focus::Focus;
pub use self::insight::{Insight, MemberKind};
