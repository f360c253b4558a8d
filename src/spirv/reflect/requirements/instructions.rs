//! The features that instructions need for their operands.

use rspirv::spirv::{ImageOperands, Op, Scope};
use rustc_hash::FxHashMap;

use super::{Finder, tables};
use crate::spirv::grammar::{self, OperandKind};
use crate::spirv::operands::OperandReader;
use crate::spirv::reflect::interface::Reader;
use crate::spirv::reflect::{ScalarKind, TypeKind};
use crate::spirv::{Instruction, Section};

/// The type of each value.
pub type ValueTypes = FxHashMap<u32, u32>;

/// The pointer that an atomic operation works on.
pub fn atomic_pointer(instruction: Instruction<'_>) -> Option<u32> {
    let position = if instruction.result().is_some() { 2 } else { 0 };
    if grammar::is_atomic(instruction.op()?) { instruction.operands().get(position).copied() } else { None }
}

impl Finder<'_> {
    pub(super) fn value_types(&self) -> ValueTypes {
        self.module.instructions().filter_map(|value| Some((value.result()?, value.result_type()?))).collect()
    }

    pub(super) fn instructions(&mut self, types: &ValueTypes) {
        for instruction in self.module.section(Section::Functions) {
            let Some(syntax) = instruction.syntax() else { continue };
            let (op, operands) = (syntax.opcode, instruction.operands());
            if syntax.opname.starts_with("GroupNonUniform") {
                self.subgroup_operation(op, operands, types);
            } else if let Some(pointer) = atomic_pointer(instruction) {
                self.needs.features.extend(types.get(&pointer).and_then(|&ty| self.atomic_feature(op, ty)));
            } else if syntax.opname.starts_with("Image") && !syntax.opname.ends_with("Gather") {
                self.needs.features.extend(has_variable_offset(instruction).then_some("maintenance8"));
            }
            match (op, operands) {
                (Op::TerminateInvocation, _) => self.need("shaderTerminateInvocation"),
                (Op::ReadClockKHR, &[_, _, scope]) if self.annotations.integer(scope) == Some(Scope::Device as u32) => {
                    self.need("shaderDeviceClock");
                }
                (Op::ReadClockKHR, _) => self.need("shaderSubgroupClock"),
                _ => {}
            }
        }
    }

    /// Compilers seldom declare the capabilities for indexing an array of descriptors at run time.
    pub(super) fn descriptor_indices(&mut self, reader: &Reader<'_>) {
        for instruction in self.module.section(Section::Functions) {
            if let (Some(Op::AccessChain | Op::InBoundsAccessChain), &[_, _, base, index, ..]) =
                (instruction.op(), instruction.operands())
                && self.annotations.definition(index).is_none()
                && let Some(resource) = reader.resource_of(base)
            {
                self.needs.features.extend(tables::dynamic_indexing(resource.descriptor_type));
            }
        }
    }

    fn subgroup_operation(&mut self, op: Op, operands: &[u32], types: &ValueTypes) {
        let subject = match (op, operands) {
            (Op::GroupNonUniformAllEqual, &[_, _, _, value]) => types.get(&value),
            _ => operands.first(),
        };
        if subject.is_some_and(|&ty| self.is_extended_type(ty)) {
            self.need("shaderSubgroupExtendedTypes");
        }
        match (op, operands) {
            (Op::GroupNonUniformBroadcast | Op::GroupNonUniformQuadBroadcast, &[_, _, _, _, lane])
                if self.annotations.definition(lane).is_none() =>
            {
                self.need("subgroupBroadcastDynamicId");
            }
            (Op::GroupNonUniformRotateKHR, [_, _, _, _, _, _cluster]) => self.need("shaderSubgroupRotateClustered"),
            _ => {}
        }
    }

    /// Whether subgroup operations take a type only with a feature.
    fn is_extended_type(&self, ty: u32) -> bool {
        let lane = match self.kind(ty) {
            Some(&TypeKind::Vector { element, .. }) => Some(&self.types.get(element).kind),
            other => other,
        };
        match lane {
            Some(&TypeKind::Scalar { kind: ScalarKind::Float, bits }) => bits == 16,
            Some(&TypeKind::Scalar { bits, .. }) => bits != 32,
            _ => false,
        }
    }
}

fn has_variable_offset(instruction: Instruction<'_>) -> bool {
    let mut mask = 0;
    // A damaged instruction has no options.
    let _ = OperandReader::default().walk(instruction, |operand| {
        if operand.kind == Some(OperandKind::ImageOperands) {
            mask = instruction.words()[operand.start];
        }
    });
    mask & ImageOperands::OFFSET.bits() != 0
}
