//! Constants that the host may replace when it makes a pipeline.

use rspirv::spirv::{BuiltIn, Decoration, ExecutionMode, Op};

use super::fragment::{Annotation, Fragment, Words, annotation};
use crate::ir::{Scalar, Type};
use crate::passes::SpecializedSize;
use crate::spirv::Section;

impl Fragment<'_> {
    /// A scalar whose value is that of the constant `default`, unless the host gives one for `number`.
    pub fn specialization(&mut self, default: u32, number: u32, name: &str) -> u32 {
        let (op, operands) = match self.definition(default) {
            Some((Op::ConstantTrue, operands)) => (Op::SpecConstantTrue, Words::from_slice(operands)),
            Some((Op::ConstantFalse, operands)) => (Op::SpecConstantFalse, Words::from_slice(operands)),
            Some((Op::Constant, operands)) => (Op::SpecConstant, Words::from_slice(operands)),
            other => unreachable!("a default is a constant scalar, not {other:?}"),
        };
        self.check_webgpu_specialization(default, number);
        let (id, is_new) = self.intern_decorated(op, &operands, &[annotation(Decoration::SpecId, &[number])], &[]);
        if is_new {
            self.name(id, name);
        }
        id
    }

    /// The size as a vector, which sizes nothing.
    pub fn specialized_size(&mut self, size: SpecializedSize) -> u32 {
        self.size_vector(size, &[])
    }

    /// Gives the size to the workgroups of an entry point, and in older versions to all those of the module.
    pub fn specialize_workgroups(&mut self, function: u32, size: SpecializedSize) {
        let is_local = SpecializedSize::is_per_entry_point(self.context.options);
        let (op, mode, extents) = if is_local {
            (Op::ExecutionModeId, ExecutionMode::LocalSizeId, self.extents(size))
        } else {
            self.size_vector(size, &[annotation(Decoration::BuiltIn, &[BuiltIn::WorkgroupSize as u32])]);
            (Op::ExecutionMode, ExecutionMode::LocalSize, size.default)
        };
        self.output.buffer(Section::ExecutionModes).push_parts(op, &[&[function, mode as u32], &extents]);
    }

    fn size_vector(&mut self, size: SpecializedSize, annotations: &[Annotation]) -> u32 {
        let (ty, [x, y, z]) = (self.register_type(Type::Vector(Scalar::U32, 3)), self.extents(size));
        self.intern_decorated(Op::SpecConstantComposite, &[ty, x, y, z], annotations, &[]).0
    }

    fn extents(&mut self, size: SpecializedSize) -> [u32; 3] {
        [0, 1, 2].map(|axis| {
            let default = self.word(size.default[axis as usize]);
            self.specialization(default, size.first_id + axis, "")
        })
    }
}
