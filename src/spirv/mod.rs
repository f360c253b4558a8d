//! SPIR-V modules as words: decode, encode, assemble, disassemble, link and reflect. Knows nothing of Zig.

pub(crate) mod assemble;
mod binary;
mod disassemble;
pub(crate) mod enumerants;
pub(crate) mod grammar;
mod instruction;
mod link;
mod module;
pub(crate) mod operands;
pub mod reflect;
pub(crate) mod report;
mod structure;

pub use binary::{ByteOrder, DecodeError};
pub use instruction::{Instruction, Instructions};
pub(crate) use instruction::{InstructionBuffer, string_words};
pub(crate) use link::link_fragments;
pub use link::{LinkError, LinkOptions, link};
pub use module::{Module, Section, Version};
pub use rspirv::spirv::{Capability, ExecutionMode, ExecutionModel, Op, StorageClass};
pub use structure::{Block, EntryPoint, Function};

/// The name of a variable that zspv adds to reach a buffer as integers. It is no resource of its own, so reflection
/// leaves it out, and even a stripped module keeps this name.
pub(crate) const VIEW_NAME: &str = "zspv.view";

/// The name of the buffer, or of a kernel's last parameter, through which a module reports prints and failures.
pub(crate) const REPORT_NAME: &str = "zspv.report";
