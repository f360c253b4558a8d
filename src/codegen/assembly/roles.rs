//! Checks that each name in a statement is the sort of thing that its place asks for: a type, a value or a label.

use rspirv::spirv::Op;

use super::{Result, Template, section};
use crate::ir::AssemblyInput;
use crate::spirv::assemble::{Piece, Statement, Token};

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Type,
    Value,
    Label,
    Import,
    EntryPoint,
    Other,
}

impl Role {
    fn describe(self) -> &'static str {
        match self {
            Self::Type => "a type",
            Self::Value => "a value",
            Self::Label => "a label",
            Self::Import => "an imported instruction set",
            Self::EntryPoint => "an entry point",
            Self::Other => "something else",
        }
    }

    fn of_result(statement: &Statement) -> Self {
        match statement.op {
            Op::Label => Self::Label,
            Op::ExtInstImport => Self::Import,
            op if op.is_type() => Self::Type,
            _ if statement.result_type.is_some() => Self::Value,
            _ => Self::Other,
        }
    }

    /// What the name at a position among an instruction's names must be. `None` where several sorts may do.
    fn of_operand(op: Op, position: usize, is_mathematics: bool) -> Option<Self> {
        Some(match (op, position) {
            (Op::TypeArray, 1) | (Op::BranchConditional | Op::Switch, 0) => Self::Value,
            (Op::TypeVector | Op::TypeMatrix | Op::TypeArray | Op::TypeRuntimeArray | Op::TypeStruct, _) => Self::Type,
            (Op::TypeImage | Op::TypeSampledImage | Op::TypePointer | Op::TypeFunction, _) => Self::Type,
            (Op::Branch | Op::BranchConditional | Op::Switch | Op::SelectionMerge | Op::LoopMerge, _) => Self::Label,
            (Op::Phi, _) if position % 2 == 1 => Self::Label,
            (Op::ExtInst, 0) => Self::Import,
            (Op::ExecutionMode | Op::ExecutionModeId, 0) => Self::EntryPoint,
            (Op::ExtInst, _) if is_mathematics => Self::Value,
            // The sets without semantics take strings and types.
            (Op::ExtInst | Op::Line | Op::FunctionCall, _) => return None,
            (Op::CooperativeMatrixLengthKHR | Op::CooperativeMatrixLengthNV, _) => Self::Type,
            _ if op.is_type() || op.is_annotation() || op.is_debug() || takes_a_data_type(op) => return None,
            _ => Self::Value,
        })
    }
}

fn takes_a_data_type(op: Op) -> bool {
    use Op::*;
    matches!(
        op,
        UntypedVariableKHR
            | UntypedAccessChainKHR
            | UntypedInBoundsAccessChainKHR
            | UntypedPtrAccessChainKHR
            | UntypedInBoundsPtrAccessChainKHR
            | UntypedArrayLengthKHR
    )
}

pub fn names<'s, 't>(statement: &'s Statement<'t>) -> impl Iterator<Item = Token<'t>> + 's {
    statement.operands.iter().filter_map(|piece| if let Piece::Id(name) = *piece { Some(name) } else { None })
}

impl Template<'_, '_, '_> {
    /// Every name of the statement has been resolved.
    pub(super) fn check_roles(&self, statement: &Statement) -> Result<()> {
        let is_mathematics = self.extended_set(statement).is_some();
        for (position, name) in names(statement).enumerate() {
            let Some(wanted) = Role::of_operand(statement.op, position, is_mathematics) else { continue };
            let definition = self.statements.iter().find(|other| other.result.is_some_and(|own| own.text == name.text));
            let found = match self.assembly.input(name.text) {
                Some(AssemblyInput::Type(_)) => Role::Type,
                Some(AssemblyInput::Value(_) | AssemblyInput::Pointer(..)) => Role::Value,
                Some(AssemblyInput::Function(_)) => Role::EntryPoint,
                _ => definition.map_or(Role::Other, Role::of_result),
            };
            if found != wanted {
                let (wanted, found) = (wanted.describe(), found.describe());
                return Err(
                    name.error(format!("Op{:?} needs {wanted} here, but '%{}' is {found}", statement.op, name.text))
                );
            }
            let is_later = definition.is_some_and(|other| other.offset >= statement.offset && section(other).is_none());
            if is_later && wanted == Role::Value && statement.op != Op::Phi {
                return Err(name.error(format!("'%{}' is used before it is defined", name.text)));
            }
        }
        Ok(())
    }
}
