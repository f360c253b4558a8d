//! The memory model, and what it needs to be told of each variable.

use rspirv::spirv::{AddressingModel, Capability, Decoration, MemoryModel, Op};

use super::fragment::Fragment;
use crate::ir::{GlobalId, Space};
use crate::spirv::Section;

impl Fragment<'_> {
    pub fn memory_model(&mut self) {
        let is_wide = self.context.options.target.pointer_bits == 64;
        let (addressing, memory, capabilities): (_, _, &[_]) = match (self.is_opencl(), is_wide) {
            (true, true) => {
                (AddressingModel::Physical64, MemoryModel::OpenCL, &[Capability::Kernel, Capability::Addresses])
            }
            (true, false) => {
                (AddressingModel::Physical32, MemoryModel::OpenCL, &[Capability::Kernel, Capability::Addresses])
            }
            (false, true) => (
                AddressingModel::PhysicalStorageBuffer64,
                MemoryModel::GLSL450,
                &[Capability::Shader, Capability::PhysicalStorageBufferAddresses],
            ),
            (false, false) => (AddressingModel::Logical, MemoryModel::GLSL450, &[Capability::Shader]),
        };
        capabilities.iter().for_each(|&capability| self.require(capability));
        self.push(Section::MemoryModel, Op::MemoryModel, &[addressing as u32, memory as u32]);
    }

    /// Says who may read and write a global. `target` is its variable.
    pub fn decorate_memory(&mut self, id: GlobalId, target: u32) {
        let global = &self.context.module.globals[id];
        if global.space == Space::StorageBuffer && global.is_constant {
            self.decorate(target, Decoration::NonWritable, &[]);
        }
    }
}
