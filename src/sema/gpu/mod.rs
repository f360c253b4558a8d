//! The interface to the GPU and its host, with the rules of each target.
//!
//! These files extend [`Body`](super::Body). What a stage, an address space, an opaque type or an intrinsic is, they
//! read from the tables of [`crate::gpu`]; they name none that a row could describe.

mod assembly;
mod barriers;
mod conventions;
mod exports;
mod intrinsics;
mod types;
mod variables;
