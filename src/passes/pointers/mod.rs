//! Turns pointers into integers, and every load and store into an access to a known variable.
//!
//! Each variable gets a range of made-up addresses. An access whose pointer can be [traced](trace) to a
//! variable needs none of them. For any other, [`classes`] finds the variables that the pointer may point into.
//! If there is one, the pointer is an offset into it; if there are several, [`placement`] moves them into one
//! array of words.

mod atomics;
mod atoms;
mod classes;
mod cursor;
mod lower;
mod placement;
mod puns;
mod spills;
mod trace;
mod transfer;

pub use self::lower::lower;
pub use self::placement::{Fallback, Memory, place};
pub use self::spills::place_spills;
