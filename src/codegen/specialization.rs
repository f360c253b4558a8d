//! Constants that the host may replace when it makes a pipeline.

use rspirv::spirv::{BuiltIn, Decoration, Op};

use super::fragment::{Fragment, Words, annotation};
use crate::ir::{Scalar, Type};

impl Fragment<'_> {
    /// A scalar whose value is that of the constant `default`, unless the host gives one for `number`.
    pub fn specialization(&mut self, default: u32, number: u32, name: &str) -> u32 {
        let (op, operands) = match self.definition(default) {
            Some((Op::ConstantTrue, operands)) => (Op::SpecConstantTrue, Words::from_slice(operands)),
            Some((Op::ConstantFalse, operands)) => (Op::SpecConstantFalse, Words::from_slice(operands)),
            Some((Op::Constant, operands)) => (Op::SpecConstant, Words::from_slice(operands)),
            other => unreachable!("a default is a constant scalar, not {other:?}"),
        };
        let (id, is_new) = self.intern_decorated(op, &operands, &[annotation(Decoration::SpecId, &[number])], &[]);
        if is_new {
            self.name(id, name);
        }
        id
    }

    /// The size of every workgroup in the module. The host gives it for `first_number` and the two after it.
    pub fn specialized_workgroup_size(&mut self, default: [u32; 3], first_number: u32) -> u32 {
        let mut operands = Words::from_slice(&[self.register_type(Type::Vector(Scalar::U32, 3))]);
        for (extent, step) in default.into_iter().zip(0..) {
            let extent = self.word(extent);
            operands.push(self.specialization(extent, first_number + step, ""));
        }
        let built_in = annotation(Decoration::BuiltIn, &[BuiltIn::WorkgroupSize as u32]);
        self.intern_decorated(Op::SpecConstantComposite, &operands, &[built_in], &[]).0
    }
}
