//! The operations that GPUs have and Zig has no builtin for.
//!
//! [`table`] has a row for each. This file says what the columns mean.

mod fold;
mod rows;
mod signature;
mod table;

use rspirv::spirv::{Capability, GlslStd450Op, Op, OpenclStd100Op};

pub use self::fold::{Fold, Lanes};
pub use self::signature::*;
pub use self::table::Intrinsic;
use super::{Scalar, Stages};
use crate::target::Os;

#[derive(Clone, Copy)]
pub struct Row {
    pub signature: Signature,
    pub effect: Effect,
    pub convergence: Convergence,
    /// Whether it is cheap, and harmless for any operands, so that it may run where the program would not run it.
    pub is_speculatable: bool,
    pub stages: Stages,
    /// How to compute it from constants.
    pub fold: Option<Fold>,
    /// The instructions that do it in a shader, and in an OpenCL kernel. The first that takes the subject is used.
    pub shader: &'static [Form],
    pub kernel: &'static [Form],
    /// What the instruction needs in a shader; and in a kernel too, for an operation among a subgroup.
    pub capability: Option<Capability>,
}

/// What an operation does besides computing a result from its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    None,
    /// It reads memory that the program can write.
    Reads,
    /// It matters even if its result is unused, but it changes nothing that the invocation can read.
    Signals,
    /// It writes memory, or makes the writes of other invocations visible.
    Writes,
    /// It ends the invocation, and `Unreachable` follows it.
    Ends,
}

/// Which other invocations an operation depends on. One that depends on any is *convergent*.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Convergence {
    None,
    /// The neighbouring fragments. It cannot move into a branch, but code in a branch may use its earlier result.
    Quad,
    /// Exactly those that run it together, so no two executions give the same.
    Active,
}

/// One instruction that does an operation.
#[derive(Clone, Copy)]
pub struct Form {
    /// The lanes that the signature's subject may have. Without a subject, it is ignored.
    pub takes: LaneTypes,
    pub opcode: Opcode,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opcode {
    Core(Op),
    /// A core instruction whose first operand is the scope of a subgroup, which the signature leaves out.
    Subgroup(Op),
    /// An atomic instruction on the texel that the first two operands select.
    TexelAtomic(Op),
    /// A `Load` or a `Store` of one item of a cooperative matrix, by way of a variable.
    MatrixItem(Op),
    Glsl(GlslStd450Op),
    OpenCl(OpenclStd100Op),
    /// The instruction of `NonSemantic.DebugPrintf`.
    Print,
    /// A constant that the host may replace.
    Specialization,
    /// Three of those, as the size of the workgroup.
    WorkgroupSize,
    /// A decoration of the operand, which is also the result.
    NonUniform,
    /// No instruction.
    Mark,
}

impl Opcode {
    /// The name in SPIR-V's assembly language.
    pub fn spelling(self) -> String {
        match self {
            Self::Core(op) | Self::Subgroup(op) | Self::TexelAtomic(op) | Self::MatrixItem(op) => format!("Op{op:?}"),
            Self::Glsl(op) => format!("{op:?}"),
            Self::OpenCl(op) => format!("{op:?}"),
            Self::Print | Self::Specialization | Self::WorkgroupSize | Self::NonUniform | Self::Mark => {
                format!("{self:?}")
            }
        }
    }
}

/// A set of the scalar types that instructions take.
#[derive(Clone, Copy)]
pub struct LaneTypes(u16);

impl LaneTypes {
    const BOOL: Self = Self(1);
    const I32: Self = Self(2);
    const U32: Self = Self(4);
    const I64: Self = Self(8);
    const U64: Self = Self(16);
    const F16: Self = Self(32);
    const F32: Self = Self(64);
    const F64: Self = Self(128);
    const BYTES: Self = Self(256);

    const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn contains(self, scalar: Scalar) -> bool {
        let only = match scalar {
            Scalar::Bool => Self::BOOL,
            Scalar::Int { bits: 8, .. } => Self::BYTES,
            Scalar::Int { bits: 32, signed: true } => Self::I32,
            Scalar::Int { bits: 32, signed: false } => Self::U32,
            Scalar::Int { bits: 64, signed: true } => Self::I64,
            Scalar::Int { bits: 64, signed: false } => Self::U64,
            Scalar::Float { bits: 16 } => Self::F16,
            Scalar::Float { bits: 32 } => Self::F32,
            Scalar::Float { bits: 64 } => Self::F64,
            Scalar::Int { .. } | Scalar::Float { .. } => return false,
        };
        self.0 & only.0 != 0
    }
}

impl Intrinsic {
    /// The instruction that does this on an API. `subject` is the type of the subject's lanes, if there is a subject.
    pub fn opcode(self, os: Os, subject: Option<Scalar>) -> Option<Opcode> {
        let forms = if os == Os::OpenCl { self.row().kernel } else { self.row().shader };
        let form = forms.iter().find(|form| subject.is_none_or(|lane| form.takes.contains(lane)))?;
        Some(form.opcode)
    }
}
