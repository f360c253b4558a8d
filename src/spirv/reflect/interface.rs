//! The variables and constants through which a host reaches a module.

use rspirv::spirv::{Decoration, Op, StorageClass};

use super::annotations::Annotations;
use super::types::{TypeIndex, TypeKind, Types};
use crate::spirv::assemble::NumberType;
use crate::spirv::disassemble::number;
use crate::spirv::{Instruction, Module, Section};

/// A name and a type.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variable {
    /// Empty without a debug name.
    pub name: String,
    /// The type of the value.
    pub ty: TypeIndex,
}

/// A constant that the host may set when it makes a pipeline.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SpecializationConstant {
    /// The name and the type.
    pub variable: Variable,
    /// The `constantID`.
    pub id: u32,
    /// The value if the host gives none, as the disassembler writes it.
    pub default: String,
    /// The bits of that value, if it is a number.
    pub(crate) default_bits: u64,
}

/// A global `OpVariable`.
pub(super) struct Global {
    pub id: u32,
    pub class: StorageClass,
    /// The id of the type that it holds.
    pub pointee: u32,
    pub variable: Variable,
}

pub(super) struct Reader<'a> {
    pub module: &'a Module,
    pub annotations: &'a Annotations<'a>,
    pub types: &'a Types,
}

impl Reader<'_> {
    pub fn push_constants(&self) -> Vec<Variable> {
        self.globals()
            .filter(|global| global.class == StorageClass::PushConstant)
            .map(|global| global.variable)
            .collect()
    }

    pub fn specialization_constants(&self) -> Vec<SpecializationConstant> {
        let constant = |global: Instruction<'_>| {
            let id = self.annotations.get((global.result()?, None), Decoration::SpecId)?;
            let variable = self.variable(global.result()?, global.result_type()?)?;
            let default = match (global.op()?, &self.types.get(variable.ty).kind) {
                (Op::SpecConstantTrue, _) => "true".into(),
                (Op::SpecConstantFalse, _) => "false".into(),
                (_, &TypeKind::Scalar { kind: super::ScalarKind::Float, bits }) => {
                    number(NumberType::Float { bits }, &global.operands()[2..])?
                }
                (_, &TypeKind::Scalar { kind, bits }) => number(
                    NumberType::Integer { bits, signed: kind == super::ScalarKind::Signed },
                    &global.operands()[2..],
                )?,
                _ => return None,
            };
            let default_bits = global.operands()[2..].iter().rfold(0, |high, &word| high << 32 | u64::from(word));
            Some(SpecializationConstant { variable, id, default, default_bits })
        };
        let mut constants: Vec<_> = self.module.section(Section::Globals).filter_map(constant).collect();
        constants.sort_by_key(|constant| constant.id);
        constants
    }

    pub fn variable(&self, id: u32, ty: u32) -> Option<Variable> {
        Some(Variable { name: self.annotations.name((id, None)), ty: self.types.index(ty)? })
    }

    pub fn globals(&self) -> impl Iterator<Item = Global> {
        self.module.section(Section::Globals).filter_map(|definition| self.global(definition))
    }

    pub fn global(&self, definition: Instruction<'_>) -> Option<Global> {
        let (true, &[pointer, id, class, ..]) = (definition.is(Op::Variable), definition.operands()) else {
            return None;
        };
        let pointee = *self.annotations.definition(pointer)?.operands().get(2)?;
        Some(Global { id, class: StorageClass::from_u32(class)?, pointee, variable: self.variable(id, pointee)? })
    }

    /// The id of a type, or for an array that of its items.
    pub fn innermost_element(&self, mut ty: u32) -> u32 {
        // An item's type has a lower index than its array, so even in a damaged module this ends.
        let mut index = self.types.index(ty);
        while let Some(&TypeKind::Array { element, .. }) = index.map(|index| &self.types.get(index).kind)
            && let Some(&item) = self.annotations.definition(ty).and_then(|array| array.operands().get(1))
        {
            (ty, index) = (item, Some(element));
        }
        ty
    }
}
