//! A module: a header, and one buffer of words for each section.

use std::fmt;

use rspirv::spirv::Op;

use super::{ByteOrder, Instruction, InstructionBuffer, Instructions};

/// A version of SPIR-V.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub(super) u32);

impl Version {
    /// SPIR-V 1.`minor`.
    pub const fn v1(minor: u8) -> Self {
        Self(1 << 16 | (minor as u32) << 8)
    }

    /// The number before the dot.
    pub fn major(self) -> u8 {
        (self.0 >> 16) as u8
    }

    /// The number after the dot.
    pub fn minor(self) -> u8 {
        (self.0 >> 8) as u8
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{}", self.major(), self.minor())
    }
}

/// The parts of a module, in the order that the specification gives them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    /// `OpCapability`
    Capabilities,
    /// `OpExtension`
    Extensions,
    /// `OpExtInstImport`
    Imports,
    /// `OpMemoryModel`
    MemoryModel,
    /// `OpEntryPoint`
    EntryPoints,
    /// `OpExecutionMode` and `OpExecutionModeId`
    ExecutionModes,
    /// `OpString`, `OpSource` and their like
    Sources,
    /// `OpName` and `OpMemberName`
    Names,
    /// `OpModuleProcessed`
    Processes,
    /// Decorations
    Annotations,
    /// Types, constants and global variables
    Globals,
    /// Functions, with or without bodies
    Functions,
}

impl Section {
    /// Every section, in order.
    pub const ALL: [Self; 12] = [
        Self::Capabilities,
        Self::Extensions,
        Self::Imports,
        Self::MemoryModel,
        Self::EntryPoints,
        Self::ExecutionModes,
        Self::Sources,
        Self::Names,
        Self::Processes,
        Self::Annotations,
        Self::Globals,
        Self::Functions,
    ];

    /// The only section that may hold `op`. `None` for what may stand in a function, `OpVariable` included.
    pub(crate) fn of(op: Op) -> Option<Self> {
        Some(match op {
            Op::Capability => Self::Capabilities,
            Op::Extension => Self::Extensions,
            Op::ExtInstImport => Self::Imports,
            Op::MemoryModel => Self::MemoryModel,
            Op::EntryPoint => Self::EntryPoints,
            Op::ExecutionMode | Op::ExecutionModeId => Self::ExecutionModes,
            Op::String | Op::Source | Op::SourceContinued | Op::SourceExtension => Self::Sources,
            Op::Name | Op::MemberName => Self::Names,
            Op::ModuleProcessed => Self::Processes,
            Op::Function => Self::Functions,
            Op::TypeForwardPointer => Self::Globals,
            _ if op.is_annotation() => Self::Annotations,
            _ if op.is_type() || op.is_constant() => Self::Globals,
            _ => return None,
        })
    }
}

/// A SPIR-V module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Module {
    /// The version in the header.
    pub version: Version,
    /// The tool that wrote the module, and its version.
    pub generator: u32,
    /// The order in which [`encode`](Self::encode) writes the bytes of a word.
    pub byte_order: ByteOrder,
    pub(crate) bound: u32,
    pub(super) schema: u32,
    sections: [InstructionBuffer; Section::ALL.len()],
}

impl Module {
    /// An empty module whose first id is 1.
    pub(crate) fn new(version: Version) -> Self {
        Self { version, generator: 0, byte_order: ByteOrder::Little, bound: 1, schema: 0, sections: Default::default() }
    }

    /// A number above every id.
    pub fn bound(&self) -> u32 {
        self.bound
    }

    /// The instructions of one section.
    pub fn section(&self, section: Section) -> Instructions<'_> {
        self.sections[section as usize].iter()
    }

    /// Every instruction, in order.
    pub fn instructions(&self) -> impl Iterator<Item = Instruction<'_>> {
        self.sections.iter().flat_map(InstructionBuffer::iter)
    }

    pub(crate) fn new_id(&mut self) -> u32 {
        self.bound += 1;
        self.bound - 1
    }

    pub(crate) fn buffer(&mut self, section: Section) -> &mut InstructionBuffer {
        &mut self.sections[section as usize]
    }

    /// The opcode of an instruction that was left out because it exceeded 65,535 words.
    pub(crate) fn overflow(&self) -> Option<Op> {
        self.sections.iter().find_map(InstructionBuffer::overflow)
    }

    /// The number of words, without the header.
    pub(crate) fn word_count(&self) -> usize {
        self.sections.iter().map(|section| section.words.len()).sum()
    }
}
