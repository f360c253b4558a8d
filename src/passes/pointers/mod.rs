//! Turns pointers into integers, and every load and store into an access to a known variable.
//!
//! Each variable gets a range of made-up [addresses]. An access whose pointer can be [traced](trace) to a
//! variable needs none of them. For any other, [`flow`] finds the variables that the pointer may point into, and
//! [`specialise`] copies functions so that there is usually one. The pointer is then an offset into it. Several private
//! variables move into one array of [words], and between the rest a test of the address chooses.

mod addresses;
mod atomics;
mod atoms;
mod copies;
mod cursor;
mod explain;
mod flags;
mod flow;
mod groups;
mod intrinsics;
mod locations;
mod lower;
mod merging;
mod placement;
mod puns;
mod specialise;
mod spills;
mod timeline;
mod trace;
mod transfer;
mod words;

pub use self::addresses::function_address;
pub use self::flow::{Flows, Site};
pub use self::lower::lower;
pub use self::placement::{Memory, place};
pub use self::specialise::specialise;
pub use self::spills::place_spills;
pub use self::trace::trace;
