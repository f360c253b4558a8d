//! The C API as `libzspv.a` and `libzspv.so`: `cargo build --release --example zspv`.
//!
//! The functions are in `src/c_api`. As an example this target only links the library that cargo has already compiled,
//! and no build of the library itself pays for an archive.

extern crate zspv;
