//! The capabilities that a statement needs for the types of its operands, which the grammar does not tell.

use rspirv::spirv::{Capability, Dim, Op, StorageClass};

use super::signatures::Class;
use super::typing::Numbers;
use super::{Template, layout, roles};
use crate::ir::{Scalar, Space, Type};
use crate::spirv::InstructionBuffer;
use crate::spirv::assemble::{Piece, Statement};
use crate::spirv::grammar::{self, ExtendedSet};

impl Template<'_, '_, '_> {
    /// Declares the capabilities that a statement needs. `operands` include the result.
    pub(super) fn require_capabilities(&mut self, statement: &Statement, operands: &[u32]) {
        // These come first, as they settle which of the grammar's choices applies.
        for capability in self.capabilities_by_type(statement, operands) {
            self.emitter.fragment.require(capability);
        }
        if statement.op == Op::TypePointer {
            self.require_narrow_storage(statement);
        }
        let mut buffer = InstructionBuffer::default();
        buffer.push(statement.op, operands);
        buffer.iter().for_each(|instruction| self.emitter.fragment.require_for(instruction));
    }

    fn capabilities_by_type(&self, statement: &Statement, operands: &[u32]) -> Vec<Capability> {
        use Op::{SDot, SDotAccSat, SUDot, SUDotAccSat, UDot, UDotAccSat};
        let first = self.type_of_first_operand(statement);
        Vec::from_iter(match (statement.op, operands) {
            (Op::ImageRead | Op::ImageSparseRead, _) if self.lacks_format(first) => {
                Some(Capability::StorageImageReadWithoutFormat)
            }
            (Op::ImageWrite, _) if self.lacks_format(first) => Some(Capability::StorageImageWriteWithoutFormat),
            (Op::ExtInst, &[_, _, _, number, ..]) if self.extended_set(statement) == Some(ExtendedSet::Glsl) => {
                return ExtendedSet::Glsl.by_number(number).map_or(Vec::new(), |syntax| syntax.capabilities.to_vec());
            }
            (SDot | UDot | SUDot | SDotAccSat | UDotAccSat | SUDotAccSat, _) => {
                first.and_then(|ty| self.numbers(ty)).map(dot_product_capability)
            }
            (op, _) if grammar::is_atomic(op) => {
                let stored = roles::names(statement).last().and_then(|name| self.names[name.text].ty);
                let ty = if op == Op::AtomicStore { stored } else { operands.first().copied() };
                ty.and_then(|ty| self.numbers(ty)).and_then(|numbers| atomic_capability(op, numbers))
            }
            _ => None,
        })
    }

    fn lacks_format(&self, image: Option<u32>) -> bool {
        let fragment = &*self.emitter.fragment;
        match image.and_then(|ty| fragment.definition(ty)) {
            Some((Op::TypeImage, &[_, dimensions, _, _, _, 2, 0])) => {
                !fragment.is_opencl() && dimensions != Dim::DimSubpassData as u32
            }
            _ => false,
        }
    }

    /// Declares what it takes to keep the template's own 8-bit and 16-bit numbers where a pointer points.
    fn require_narrow_storage(&mut self, pointer: &Statement) {
        let Piece::Word(class) = pointer.operands[0] else { return };
        let space = match StorageClass::from_u32(class) {
            Some(StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer) => Space::StorageBuffer,
            Some(StorageClass::Uniform) => Space::Uniform,
            Some(StorageClass::PushConstant) => Space::PushConstant,
            _ => return,
        };
        for name in layout::reached_names(self.statements, |statement| statement.offset == pointer.offset) {
            if let Some(numbers) = self.names.get(name).and_then(|binding| self.numbers(binding.id))
                && matches!(numbers.bits, 8 | 16)
            {
                let scalar = Scalar::Int { signed: false, bits: numbers.bits as u16 };
                self.emitter.fragment.require_storage(space, Type::Scalar(scalar));
            }
        }
    }
}

fn dot_product_capability(factor: Numbers) -> Capability {
    match (factor.lanes, factor.bits) {
        (1, _) => Capability::DotProductInput4x8BitPacked,
        (4, 8) => Capability::DotProductInput4x8Bit,
        _ => Capability::DotProductInputAll,
    }
}

fn atomic_capability(op: Op, numbers: Numbers) -> Option<Capability> {
    use Capability::*;
    Some(match (op, numbers.bits) {
        _ if numbers.class == Class::Float && numbers.lanes > 1 => AtomicFloat16VectorNV,
        (Op::AtomicFAddEXT, 16) => AtomicFloat16AddEXT,
        (Op::AtomicFAddEXT, 32) => AtomicFloat32AddEXT,
        (Op::AtomicFAddEXT, 64) => AtomicFloat64AddEXT,
        (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, 16) => AtomicFloat16MinMaxEXT,
        (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, 32) => AtomicFloat32MinMaxEXT,
        (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, 64) => AtomicFloat64MinMaxEXT,
        (_, 64) if numbers.class == Class::Integer => Int64Atomics,
        _ => return None,
    })
}
