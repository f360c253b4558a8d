//! The types of cooperative matrices, of which a device has only a few.

use rspirv::spirv::{CooperativeMatrixUse, Op};

use super::interface::Reader;
use super::types::{ScalarKind, TypeKind};
use crate::spirv::{Instruction, Section};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CooperativeMatrix {
    /// The sign of an integer belongs to each operation, and not to the type.
    pub is_float: bool,
    pub bits: u32,
    pub rows: u32,
    pub columns: u32,
    pub usage: CooperativeMatrixUse,
}

impl Reader<'_> {
    pub fn cooperative_matrices(&self) -> Vec<CooperativeMatrix> {
        let matrix = |definition: Instruction<'_>| {
            let &[_, item, _scope, rows, columns, usage] = definition.operands() else { return None };
            let TypeKind::Scalar { kind, bits } = self.types.get(self.types.index(item)?).kind else { return None };
            Some(CooperativeMatrix {
                is_float: kind == ScalarKind::Float,
                bits,
                rows: self.annotations.integer(rows)?,
                columns: self.annotations.integer(columns)?,
                usage: CooperativeMatrixUse::from_u32(self.annotations.integer(usage)?)?,
            })
        };
        self.module.all(Section::Globals, Op::TypeCooperativeMatrixKHR).filter_map(matrix).collect()
    }
}
