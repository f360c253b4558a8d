//! Finds instructions in the grammar tables, by opcode and by name.

use std::sync::LazyLock;

use rspirv::grammar::{GLSL_STD_450_INSTRUCTION_TABLE, INSTRUCTION_TABLE, OPENCL_STD_100_INSTRUCTION_TABLE};
pub use rspirv::grammar::{LogicalOperand, OperandKind, OperandQuantifier};
use rspirv::spirv::Op;

/// The name, operands and requirements of a core instruction.
pub type Syntax = rspirv::grammar::Instruction<'static>;

/// The same for an instruction of an extended set.
pub type ExtendedSyntax = rspirv::grammar::ExtendedInstruction<'static>;

/// Opcodes below this are allocated densely; vendors' opcodes lie far above it.
pub const DENSE_OPCODES: usize = 512;

struct Index {
    dense: [Option<&'static Syntax>; DENSE_OPCODES],
    /// Sorted by opcode.
    sparse: Vec<&'static Syntax>,
}

static INDEX: LazyLock<Index> = LazyLock::new(|| {
    let mut index = Index { dense: [None; DENSE_OPCODES], sparse: Vec::new() };
    for syntax in INSTRUCTION_TABLE.iter() {
        match index.dense.get_mut(syntax.opcode as usize) {
            Some(entry) => *entry = Some(syntax),
            None => index.sparse.push(syntax),
        }
    }
    index.sparse.sort_by_key(|syntax| syntax.opcode);
    index
});

/// The core instruction with this opcode.
pub fn by_opcode(opcode: u32) -> Option<&'static Syntax> {
    let index = &*INDEX;
    index.dense.get(opcode as usize).copied().unwrap_or_else(|| {
        let position = index.sparse.binary_search_by_key(&opcode, |syntax| syntax.opcode as u32);
        position.ok().map(|position| index.sparse[position])
    })
}

/// The core instruction with this name, given without `Op`.
///
/// The tables hold one name for each instruction, so a vendor suffix that was dropped or changed on promotion
/// (`SDotKHR`) is ignored.
pub fn by_name(name: &str) -> Option<&'static Syntax> {
    let stem = |name: &'_ str| name.trim_end_matches(|letter: char| letter.is_ascii_uppercase()).len();
    let is_alias = |other: &str| name.len() > stem(name) + 1 && name[..stem(name)] == other[..stem(other)];
    (all().find(|syntax| syntax.opname == name)).or_else(|| all().find(|syntax| is_alias(syntax.opname)))
}

/// Every core instruction.
pub fn all() -> impl Iterator<Item = &'static Syntax> {
    INSTRUCTION_TABLE.iter()
}

/// Whether the operands begin with a result type, and whether a result follows.
pub fn result_shape(syntax: &Syntax) -> (bool, bool) {
    match syntax.operands.first().map(|operand| operand.kind) {
        Some(OperandKind::IdResultType) => (true, true),
        Some(OperandKind::IdResult) => (false, true),
        _ => (false, false),
    }
}

/// Whether an instruction ends its block.
pub fn is_terminator(op: Op) -> bool {
    rspirv::grammar::reflect::is_block_terminator(op)
}

/// Whether an instruction is an atomic operation. Its first operands are then a pointer and a scope.
pub fn is_atomic(op: Op) -> bool {
    by_opcode(op as u32).is_some_and(|syntax| syntax.opname.starts_with("Atomic"))
}

/// Whether an operand of this kind is an id.
pub fn is_id(kind: OperandKind) -> bool {
    use OperandKind::{IdMemorySemantics, IdRef, IdResult, IdResultType, IdScope};
    matches!(kind, IdResultType | IdResult | IdRef | IdScope | IdMemorySemantics)
}

/// A set of instructions that `OpExtInstImport` names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExtendedSet {
    Glsl,
    OpenCl,
    /// Debug information that mixes literals with ids.
    OpenClDebugInfo,
    /// Any other set. All its operands are ids.
    Other,
}

impl ExtendedSet {
    pub fn from_name(name: &str) -> Self {
        match name {
            "GLSL.std.450" => Self::Glsl,
            "OpenCL.std" => Self::OpenCl,
            "OpenCL.DebugInfo.100" => Self::OpenClDebugInfo,
            _ => Self::Other,
        }
    }

    pub fn by_number(self, number: u32) -> Option<&'static ExtendedSyntax> {
        self.find(|syntax| u32::from(syntax.opcode) == number)
    }

    pub fn by_name(self, name: &str) -> Option<&'static ExtendedSyntax> {
        self.find(|syntax| syntax.opname == name)
    }

    fn find(self, matches: impl Fn(&&'static ExtendedSyntax) -> bool) -> Option<&'static ExtendedSyntax> {
        match self {
            Self::Glsl => GLSL_STD_450_INSTRUCTION_TABLE.iter().find(matches),
            Self::OpenCl => OPENCL_STD_100_INSTRUCTION_TABLE.iter().find(matches),
            Self::OpenClDebugInfo => rspirv::grammar::OPENCL_DEBUGINFO_100_INSTRUCTION_TABLE.iter().find(matches),
            Self::Other => None,
        }
    }
}
