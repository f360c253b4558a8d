//! Which operations need the whole group, be they intrinsics or assembly.

use rspirv::spirv::{self, Scope};

use crate::gpu::Intrinsic;
use crate::gpu::intrinsics::{Convergence, Rule};
use crate::ir::{Assembly, AssemblyInput, Function, Op, ValueId};
use crate::passes::warnings::Subject;
use crate::spirv::assemble::{Piece, Statement};

#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    Barrier,
    Derivative,
    LevelOfDetail,
}

impl Need {
    /// What is wrong if a part of the group is missing, and what to do.
    pub fn complaint(self) -> (&'static str, &'static str) {
        match self {
            Self::Barrier => (
                "some invocations of a workgroup may not reach this barrier",
                "that is undefined, and can hang a GPU; put the condition around the work, and not around the barrier",
            ),
            Self::Derivative => (
                "this derivative needs neighbouring fragments, which may not reach it",
                "its result is then undefined; take it before the branch",
            ),
            Self::LevelOfDetail => (
                "this level of detail comes from neighbouring fragments, which may not reach it",
                "it is then undefined; sample before the branch, or give a level or gradients",
            ),
        }
    }
}

pub fn need(subject: Subject, function: &Function, value: ValueId) -> Option<Need> {
    match function.op(value) {
        Op::Intrinsic(Intrinsic::ControlBarrier, operands) => barrier(word(function, operands[0])?),
        Op::Intrinsic(intrinsic, _) if intrinsic.row().convergence == Convergence::Quad => {
            let samples = intrinsic.row().signature.operands.contains(&Rule::SampledImage);
            Some(if samples { Need::LevelOfDetail } else { Need::Derivative })
        }
        Op::Assembly(assembly) => {
            let statements = &subject.templates.get(assembly.template).statements;
            statements.iter().find_map(|statement| match statement.op {
                spirv::Op::ControlBarrier => barrier(scope(function, assembly, statements, statement)?),
                op => need_of_instruction(op),
            })
        }
        _ => None,
    }
}

/// Whether some instruction of the assembly passes a test.
pub fn has_instruction(subject: Subject, assembly: &Assembly, test: impl Fn(spirv::Op) -> bool) -> bool {
    subject.templates.get(assembly.template).statements.iter().any(|statement| test(statement.op))
}

/// A subgroup's barrier concerns only the invocations that reach it.
fn barrier(scope: u32) -> Option<Need> {
    (scope != Scope::Subgroup as u32).then_some(Need::Barrier)
}

fn need_of_instruction(op: spirv::Op) -> Option<Need> {
    use spirv::Op::*;
    match op {
        DPdx | DPdy | Fwidth | DPdxFine | DPdyFine | FwidthFine | DPdxCoarse | DPdyCoarse | FwidthCoarse => {
            Some(Need::Derivative)
        }
        ImageSampleImplicitLod | ImageSampleDrefImplicitLod | ImageQueryLod => Some(Need::LevelOfDetail),
        ImageSampleProjImplicitLod | ImageSampleProjDrefImplicitLod => Some(Need::LevelOfDetail),
        ImageSparseSampleImplicitLod | ImageSparseSampleDrefImplicitLod => Some(Need::LevelOfDetail),
        _ => None,
    }
}

/// The first operand of a barrier in assembly, if it is a constant.
fn scope(function: &Function, assembly: &Assembly, all: &[Statement], barrier: &Statement) -> Option<u32> {
    let Piece::Id(name) = barrier.operands.first()? else { return None };
    if let Some(&AssemblyInput::Value(value)) = assembly.input(name.text) {
        return word(function, value);
    }
    let definition = all.iter().find(|statement| statement.result.is_some_and(|result| result.text == name.text))?;
    if let [Piece::Number(number)] = definition.operands[..] { number.word().ok() } else { None }
}

fn word(function: &Function, value: ValueId) -> Option<u32> {
    if let Op::Bits(bits) = *function.op(value) { bits.try_into().ok() } else { None }
}
