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
    /// Whether an entry point may use only one variable in it.
    pub is_single: bool,
    pub addresses: Addresses,
    /// The stages that can use a variable in it, and those of them that cannot write it.
    pub stages: Stages,
    pub read_only_in: Stages,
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
    is_single: false,
    addresses: Addresses::Logical,
    stages: Stages::ALL,
    read_only_in: Stages::NONE,
};
const BUFFER: SpaceRow = SpaceRow { is_buffer: true, stages: Stages::SHADERS, ..PRIVATE };

/// What one stage hands to another, and that one's entry point finds without a location.
const fn handed(class: StorageClass, stages: Stages) -> SpaceRow {
    SpaceRow { class, is_single: true, stages, ..PRIVATE }
}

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
        PushConstant "push_constant" => SpaceRow {
            is_buffer: true,
            is_read_only: true,
            ..handed(StorageClass::PushConstant, Stages::ALL)
        },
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
        TaskPayload "task_payload" => SpaceRow {
            read_only_in: Stages::MESH,
            ..handed(StorageClass::TaskPayloadWorkgroupEXT, Stages::TASK.and(Stages::MESH))
        },
        RayPayload "ray_payload" => SpaceRow { class: StorageClass::RayPayloadKHR, stages: Stages::TRACERS, ..PRIVATE },
        IncomingRayPayload "incoming_ray_payload" => {
            handed(StorageClass::IncomingRayPayloadKHR, Stages::HITS.and(Stages::MISS))
        },
        HitAttribute "hit_attribute" => SpaceRow {
            read_only_in: Stages::HITS,
            ..handed(StorageClass::HitAttributeKHR, Stages::HITS.and(Stages::INTERSECTION))
        },
        CallableData "callable_data" => {
            SpaceRow { class: StorageClass::CallableDataKHR, stages: Stages::TRACERS.and(Stages::CALLABLE), ..PRIVATE }
        },
        IncomingCallableData "incoming_callable_data" => {
            handed(StorageClass::IncomingCallableDataKHR, Stages::CALLABLE)
        },
        ShaderRecord "shader_record" => SpaceRow {
            is_buffer: true,
            is_read_only: true,
            ..handed(StorageClass::ShaderRecordBufferKHR, Stages::RAYS)
        },
    }
}

impl Space {
    pub fn is_buffer(self) -> bool {
        self.row().is_buffer
    }

    /// Whether it is memory of one workgroup.
    pub fn is_workgroups(self) -> bool {
        matches!(self, Self::Workgroup | Self::TaskPayload)
    }

    /// Whether it is neither private nor the host's, so that another stage reads or writes it as it is.
    pub fn is_between_stages(self) -> bool {
        let row = self.row();
        !row.is_buffer && row.stages != Stages::ALL && row.addresses == Addresses::Logical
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

/// A kernel is given its buffers as pointers to global memory.
const fn bound(shader: Space) -> AddressSpaceRow {
    AddressSpaceRow { shader, kernel: Space::CrossWorkgroup, exists_on: |_| true }
}

const fn vulkans(memory: Space) -> AddressSpaceRow {
    space(memory, |target| target.os == Os::Vulkan)
}

named_enum! {
    /// The values of `std.lang.AddressSpace` that mean something on a GPU.
    pub enum AddressSpace: AddressSpaceRow {
        Generic "generic" => space(Space::Private, |_| true),
        Global "global" => bound(Space::StorageBuffer),
        Constant "constant" => space(Space::Constant, |_| true),
        Shared "shared" => space(Space::Workgroup, |_| true),
        Local "local" => space(Space::Private, |_| true),
        Private "private" => space(Space::Private, |_| true),
        Input "input" => space(Space::Input, |_| true),
        Output "output" => space(Space::Output, |target| target.os != Os::OpenCl),
        Uniform "uniform" => bound(Space::Uniform),
        PushConstant "push_constant" => space(Space::PushConstant, |target| target.os != Os::OpenGl),
        StorageBuffer "storage_buffer" => bound(Space::StorageBuffer),
        PhysicalStorageBuffer "physical_storage_buffer" => {
            space(Space::PhysicalStorageBuffer, |target| target.os == Os::Vulkan && target.pointer_bits == 64)
        },
        TaskPayload "task_payload" => vulkans(Space::TaskPayload),
        RayPayload "ray_payload" => vulkans(Space::RayPayload),
        IncomingRayPayload "incoming_ray_payload" => vulkans(Space::IncomingRayPayload),
        HitAttribute "hit_attribute" => vulkans(Space::HitAttribute),
        CallableData "callable_data" => vulkans(Space::CallableData),
        IncomingCallableData "incoming_callable_data" => vulkans(Space::IncomingCallableData),
        ShaderRecord "shader_record" => vulkans(Space::ShaderRecord),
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
