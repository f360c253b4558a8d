//! Turns functions into a loop over states, for control flow that SPIR-V's structure cannot express.
//!
//! [`recursion`] does so for each cycle of calls, and [`rounds`] for a checked workgroup that has barriers. Both
//! use a [`machine`], into which [`states`] copies a function.

mod calls;
mod machine;
mod recursion;
mod rounds;
mod states;

pub use self::recursion::lower_recursion;
pub use self::rounds::{has_barrier, run_in_rounds};
