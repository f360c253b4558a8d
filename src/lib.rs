//! A compiler from Zig to SPIR-V.

mod codegen;
pub mod device;
mod diagnostic;
mod embedded;
mod index;
mod ir;
mod parallel;
mod passes;
mod report;
mod resolve;
mod source;
pub mod spirv;
mod syntax;
mod target;
