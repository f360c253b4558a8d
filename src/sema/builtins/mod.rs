//! The `@builtins`, a file for each family. [`dispatch`] goes from a builtin to its file.
//!
//! These files extend [`Body`](super::Body). They evaluate their arguments, and do the rest with the primitives of
//! `values`, `conversions` and `body`. The builtins of the GPU's interface are in `gpu`.

mod atomics;
mod bits;
mod directives;
mod dispatch;
mod floats;
mod imports;
mod memory;
mod pointer_casts;
mod reflect;
mod reify;
mod type_info;
mod vectors;
