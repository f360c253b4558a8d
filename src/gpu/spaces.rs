//! Address spaces: those that Zig names, and the kinds of memory that they stand for.

use rspirv::spirv::StorageClass;

use super::Stages;
use crate::named::named_enum;
use crate::target::{Os, Target};

pub struct SpaceRow {
    /// For private memory, the class of its locals.
    pub class: StorageClass,
    /// Whether the host sees it, so that types in it need explicit offsets.
    pub is_buffer: bool,
    /// Whether nothing writes it while an invocation runs.
    pub is_read_only: bool,
    /// Whether the host binds its variables through descriptors.
    pub has_descriptors: bool,
    pub addresses: Addresses,
    /// The stages that can use a variable in it.
    pub stages: Stages,
}

/// Whether the pointers into a space are numbers that the device understands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Addresses {
    Logical,
    PhysicalOnOpenCl,
    Physical,
}

const PRIVATE: SpaceRow = SpaceRow {
    class: StorageClass::Function,
    is_buffer: false,
    is_read_only: false,
    has_descriptors: false,
    addresses: Addresses::Logical,
    stages: Stages::ALL,
};
const BUFFER: SpaceRow = SpaceRow { is_buffer: true, stages: Stages::SHADERS, ..PRIVATE };

named_enum! {
    /// A kind of memory. Its name is that of the address space that usually stands for it.
    pub enum Space: SpaceRow {
        /// Memory of one invocation: locals, container-level variables and constants.
        Private "generic" => PRIVATE,
        Input "input" => SpaceRow { class: StorageClass::Input, is_read_only: true, ..PRIVATE },
        Output "output" => SpaceRow { class: StorageClass::Output, ..PRIVATE },
        Uniform "uniform" => {
            SpaceRow { class: StorageClass::Uniform, is_read_only: true, has_descriptors: true, ..BUFFER }
        },
        PushConstant "push_constant" => SpaceRow { class: StorageClass::PushConstant, is_read_only: true, ..BUFFER },
        StorageBuffer "storage_buffer" => {
            SpaceRow { class: StorageClass::StorageBuffer, has_descriptors: true, ..BUFFER }
        },
        PhysicalStorageBuffer "physical_storage_buffer" => {
            SpaceRow { class: StorageClass::PhysicalStorageBuffer, addresses: Addresses::Physical, ..BUFFER }
        },
        /// Images and samplers, and OpenCL's constant memory.
        Constant "constant" => SpaceRow {
            class: StorageClass::UniformConstant,
            is_read_only: true,
            has_descriptors: true,
            addresses: Addresses::PhysicalOnOpenCl,
            ..PRIVATE
        },
        Workgroup "shared" => SpaceRow {
            class: StorageClass::Workgroup,
            addresses: Addresses::PhysicalOnOpenCl,
            stages: Stages::WORKGROUPS,
            ..PRIVATE
        },
        /// OpenCL's global memory.
        CrossWorkgroup "global" => SpaceRow {
            class: StorageClass::CrossWorkgroup,
            addresses: Addresses::Physical,
            stages: Stages::KERNEL,
            ..PRIVATE
        },
    }
}

impl Space {
    pub fn is_buffer(self) -> bool {
        self.row().is_buffer
    }

    /// Whether pointers into it are addresses that the device understands.
    pub fn is_physical(self, os: Os) -> bool {
        match self.row().addresses {
            Addresses::Logical => false,
            Addresses::PhysicalOnOpenCl => os == Os::OpenCl,
            Addresses::Physical => true,
        }
    }
}

pub struct AddressSpaceRow {
    /// What it stands for in a shader, and in an OpenCL kernel.
    shader: Space,
    kernel: Space,
    exists_on: fn(&Target) -> bool,
}

const fn space(space: Space, exists_on: fn(&Target) -> bool) -> AddressSpaceRow {
    AddressSpaceRow { shader: space, kernel: space, exists_on }
}

named_enum! {
    /// The values of `std.lang.AddressSpace` that mean something on a GPU.
    pub enum AddressSpace: AddressSpaceRow {
        Generic "generic" => space(Space::Private, |_| true),
        Global "global" => AddressSpaceRow { kernel: Space::CrossWorkgroup, ..space(Space::StorageBuffer, |_| true) },
        Constant "constant" => space(Space::Constant, |_| true),
        Shared "shared" => space(Space::Workgroup, |_| true),
        Local "local" => space(Space::Private, |_| true),
        Private "private" => space(Space::Private, |_| true),
        Input "input" => space(Space::Input, |_| true),
        Output "output" => space(Space::Output, |target| target.os != Os::OpenCl),
        Uniform "uniform" => space(Space::Uniform, |target| target.os != Os::OpenCl),
        PushConstant "push_constant" => space(Space::PushConstant, |target| target.os == Os::Vulkan),
        StorageBuffer "storage_buffer" => space(Space::StorageBuffer, |target| target.os != Os::OpenCl),
        PhysicalStorageBuffer "physical_storage_buffer" => {
            space(Space::PhysicalStorageBuffer, |target| target.os == Os::Vulkan && target.pointer_bits == 64)
        },
    }
}

impl AddressSpace {
    pub fn exists_on(self, target: &Target) -> bool {
        (self.row().exists_on)(target)
    }

    /// The memory that it stands for on an API.
    pub fn memory(self, os: Os) -> Space {
        if os == Os::OpenCl { self.row().kernel } else { self.row().shader }
    }
}
