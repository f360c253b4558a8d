//! The instructions on cooperative matrices that take more than their operands.

use rspirv::spirv::{self as spec, MemoryAccess, StorageClass};

use super::Emitter;
use crate::codegen::fragment::Words;
use crate::gpu::intrinsics::Effect;
use crate::ir::{Type, ValueId};

impl Emitter<'_, '_> {
    /// The memory operands of a load or a store of a matrix whose first item is at a place.
    pub(super) fn matrix_access(&mut self, first: ValueId, effect: Effect) -> Words {
        let place = self.place(first);
        let coherence = match effect {
            Effect::Reads => MemoryAccess::MAKE_POINTER_VISIBLE,
            _ => MemoryAccess::MAKE_POINTER_AVAILABLE,
        };
        self.memory_operands(place, self.module.size_of(place.ty) as u32, false, coherence)
    }

    /// Loads an item of a matrix, or stores one in a copy of it. `words` are the matrix, the index and what is stored.
    pub(super) fn matrix_item(&mut self, op: spec::Op, [matrix, item]: [Type; 2], words: &[u32]) -> u32 {
        let (variable, pointee) = (self.variable("", matrix, None), self.fragment.register_type(item));
        self.perform(spec::Op::Store, &[variable, words[0]]);
        let pointer = self.fragment.pointer_type(StorageClass::Function, pointee);
        let pointer = self.compute_as(spec::Op::AccessChain, pointer, &[variable, words[1]]);
        if op == spec::Op::Load {
            return self.compute(op, item, &[pointer]);
        }
        self.perform(op, &[pointer, words[2]]);
        self.compute(spec::Op::Load, matrix, &[variable])
    }
}
