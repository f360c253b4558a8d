//! The bridge to `std.lang`: the types that builtins take and return.
//!
//! [`items`] is the only place that knows their paths and the names of their fields. The other files read and build
//! their values, as a [`Body`](super::Body), and fail on whatever the table does not describe.

mod build;
pub mod items;
mod lookup;
pub mod options;
mod read;

pub use self::items::Item;
pub use self::lookup::Lang;
