//! The memory model, and how each is told what [`Sharing`](crate::passes::Sharing) has found.
//!
//! GLSL's model takes coherence as a decoration of a variable. Vulkan's own takes it on each access.

use rspirv::spirv::{AddressingModel, BuiltIn, Capability, Decoration, MemoryModel, Op, Scope};

use super::fragment::{Fragment, annotation, member_annotation};
use crate::gpu::Stages;
use crate::ir::{GlobalId, Space};
use crate::passes::Traits;
use crate::spirv::{Section, VIEW_NAME};

impl Fragment<'_> {
    pub fn memory_model(&mut self) {
        // WebGPU has no device addresses, and each use of one has been refused.
        let is_wide = self.context.options.target.pointer_bits == 64 && !self.context.options.is_webgpu();
        let (addressing, capabilities): (_, &[_]) = match (self.is_opencl(), is_wide) {
            (true, true) => (AddressingModel::Physical64, &[Capability::Kernel, Capability::Addresses]),
            (true, false) => (AddressingModel::Physical32, &[Capability::Kernel, Capability::Addresses]),
            (false, true) => (
                AddressingModel::PhysicalStorageBuffer64,
                &[Capability::Shader, Capability::PhysicalStorageBufferAddresses],
            ),
            (false, false) => (AddressingModel::Logical, &[Capability::Shader]),
        };
        capabilities.iter().for_each(|&capability| self.require(capability));
        let memory = if self.is_opencl() {
            MemoryModel::OpenCL
        } else if self.has_vulkan_model() {
            self.require(Capability::VulkanMemoryModel);
            MemoryModel::Vulkan
        } else {
            MemoryModel::GLSL450
        };
        self.push(Section::MemoryModel, Op::MemoryModel, &[addressing as u32, memory as u32]);
    }

    pub fn has_vulkan_model(&self) -> bool {
        self.context.options.target.has_vulkan_memory_model()
    }

    /// The invocations that can share memory in a space. Vulkan's model needs a feature for a scope of the device.
    pub fn widest_scope(&self, space: Space) -> Scope {
        match space {
            _ if space.is_workgroups() => Scope::Workgroup,
            _ if self.has_vulkan_model() => Scope::QueueFamily,
            _ => Scope::Device,
        }
    }

    /// Whether each access to a global must make its effect available, or that of others visible.
    pub fn has_coherent_accesses(&self, id: GlobalId) -> bool {
        let is_coherent = self.context.program.sharing.variables.get(&id).is_some_and(|traits| traits.is_coherent);
        match self.context.module.globals[id].space {
            _ if !self.has_vulkan_model() => false,
            Space::Workgroup => true,
            space => space == Space::StorageBuffer && is_coherent,
        }
    }

    /// Whether a global is `helper_invocation`, which demotion changes.
    pub fn is_helper_flag(&self, id: GlobalId) -> bool {
        let built_in = self.context.program.interface.built_ins.get(&id);
        built_in.is_some_and(|variable| variable.built_in == BuiltIn::HelperInvocation)
    }

    /// Whether a global is a built-in that changes in one of the ray stages that use it.
    pub fn is_volatile_input(&self, id: GlobalId) -> bool {
        let interface = &self.context.program.interface;
        let (Some(variable), Some(users)) = (interface.built_ins.get(&id), interface.users.get(&id)) else {
            return false;
        };
        users.overlaps(Stages::RAYS) && users.iter().any(|stage| variable.is_volatile_in(stage))
    }

    /// Says who may read and write a global. `target` is its variable.
    pub fn decorate_memory(&mut self, id: GlobalId, target: u32) {
        if (self.is_volatile_input(id) || (self.is_helper_flag(id) && self.version() >= 6)) && !self.has_vulkan_model()
        {
            self.decorate(target, Decoration::Volatile, &[]);
        }
        let Some(&traits) = self.context.program.sharing.variables.get(&id) else { return };
        let flags = [(Decoration::NonWritable, traits.is_read_only), (Decoration::Aliased, traits.is_aliased)];
        let flags = flags.into_iter().filter(|&(_, applies)| applies).map(|(flag, _)| flag);
        flags.chain(self.coherence_decorations(traits)).for_each(|flag| self.decorate(target, flag, &[]));
        if self.context.module.globals[id].viewed.is_some() {
            self.output.buffer(Section::Names).push_with_string(Op::Name, &[target], VIEW_NAME, &[]);
        }
    }

    fn coherence_decorations(&self, traits: Traits) -> Vec<Decoration> {
        let flags = [(Decoration::Coherent, traits.is_coherent), (Decoration::Volatile, traits.has_volatile_atomic)];
        flags.into_iter().filter(|&(_, applies)| applies && !self.has_vulkan_model()).map(|(flag, _)| flag).collect()
    }

    /// A device address has no variable to decorate. So if such memory is coherent, each access goes to the only
    /// member of this block. A kernel's memory always is, and it has no blocks.
    pub fn coherent_block(&mut self, member: u32) -> Option<u32> {
        let flags = self.coherence_decorations(self.context.program.sharing.physical);
        if flags.is_empty() || self.is_opencl() {
            return None;
        }
        let mut annotations = vec![annotation(Decoration::Block, &[]), member_annotation(0, Decoration::Offset, &[0])];
        annotations.extend(flags.into_iter().map(|flag| member_annotation(0, flag, &[])));
        Some(self.intern_decorated(Op::TypeStruct, &[member], &annotations, &[]).0)
    }
}
