//! A compiler from Zig to SPIR-V.

mod diagnostic;
mod index;
mod ir;
mod resolve;
mod source;
mod syntax;
mod target;
