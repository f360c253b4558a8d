//! Which scopes and memory semantics each API allows in barriers, atomic operations and subgroup operations.

use rspirv::spirv::{Capability, MemorySemantics, Op, Scope};

use super::fragment::Fragment;
use crate::target::{Os, Target};

const ACQUIRES: MemorySemantics = MemorySemantics::ACQUIRE.union(MemorySemantics::ACQUIRE_RELEASE);
const RELEASES: MemorySemantics = MemorySemantics::RELEASE.union(MemorySemantics::ACQUIRE_RELEASE);
const ORDERS: MemorySemantics = ACQUIRES.union(RELEASES).union(MemorySemantics::SEQUENTIALLY_CONSISTENT);
const VULKAN_MEMORIES: MemorySemantics = MemorySemantics::UNIFORM_MEMORY
    .union(MemorySemantics::WORKGROUP_MEMORY)
    .union(MemorySemantics::IMAGE_MEMORY)
    .union(MemorySemantics::OUTPUT_MEMORY);
const OF_VULKAN_MEMORY_MODEL: MemorySemantics = MemorySemantics::OUTPUT_MEMORY
    .union(MemorySemantics::MAKE_AVAILABLE)
    .union(MemorySemantics::MAKE_VISIBLE)
    .union(MemorySemantics::VOLATILE);

/// Whether the scope at a position among the operands says who takes part, and not who sees the memory.
fn is_execution_scope(op: Op, position: usize) -> bool {
    position == 0 && !matches!(op, Op::MemoryBarrier | Op::ReadClockKHR)
}

fn scope_objection(op: Op, position: usize, scope: Option<Scope>, target: &Target) -> Option<&'static str> {
    let os = target.os;
    let is_subgroup_operation = (Op::GroupNonUniformElect..=Op::GroupNonUniformQuadSwap).contains(&op);
    Some(match scope {
        None | Some(Scope::ShaderCallKHR) => "the target has no such scope",
        Some(Scope::QueueFamily) if !target.has_vulkan_memory_model() => "this scope needs '+vulkan_memory_model'",
        Some(Scope::Subgroup) => return None,
        Some(Scope::Workgroup) if !is_subgroup_operation || os != Os::Vulkan => return None,
        _ if is_subgroup_operation => "a subgroup operation needs the scope of a subgroup",
        _ if os != Os::Vulkan => return None,
        _ if is_execution_scope(op, position) => "on Vulkan, only a workgroup or a subgroup can wait for one another",
        Some(Scope::CrossDevice) => "on Vulkan, the widest scope is the device",
        _ => return None,
    })
}

fn semantics_objection(
    op: Op,
    semantics: MemorySemantics,
    scope: Option<Scope>,
    target: &Target,
) -> Option<&'static str> {
    let os = target.os;
    let (order, has_memory) = (semantics & ORDERS, semantics.intersects(VULKAN_MEMORIES));
    Some(match op {
        _ if order.bits().count_ones() > 1 => "memory semantics have at most one order; use 'acquire_release' for both",
        _ if semantics.intersects(OF_VULKAN_MEMORY_MODEL) && !target.has_vulkan_memory_model() => {
            "these memory semantics need Vulkan's own memory model; add '+vulkan_memory_model' to '-mcpu'"
        }
        _ if semantics.contains(MemorySemantics::MAKE_AVAILABLE) && !order.intersects(RELEASES) => {
            "'make_available' needs an order that releases"
        }
        _ if semantics.contains(MemorySemantics::MAKE_VISIBLE) && !order.intersects(ACQUIRES) => {
            "'make_visible' needs an order that acquires"
        }
        Op::ControlBarrier | Op::MemoryBarrier if semantics.contains(MemorySemantics::VOLATILE) => {
            "a barrier cannot be volatile"
        }
        _ if os == Os::OpenCl && semantics.contains(MemorySemantics::UNIFORM_MEMORY) => {
            "OpenCL has no 'uniform_memory'; use 'cross_workgroup_memory'"
        }
        Op::AtomicLoad if order.intersects(RELEASES) => "a load cannot release",
        Op::AtomicStore if order.intersects(ACQUIRES) => "a store cannot acquire",
        _ if os != Os::Vulkan => return None,
        _ if order == MemorySemantics::SEQUENTIALLY_CONSISTENT => "Vulkan's strongest order is 'acquire_release'",
        _ if !order.is_empty() && scope == Some(Scope::Invocation) => {
            "on Vulkan, an order needs a scope of more than one invocation"
        }
        _ if order.is_empty() && (has_memory || op == Op::MemoryBarrier) => {
            "on Vulkan, this needs an order, such as 'acquire_release'"
        }
        _ if !order.is_empty() && !has_memory => {
            "on Vulkan, an order needs 'uniform_memory', 'workgroup_memory' or 'image_memory' to apply to"
        }
        _ => return None,
    })
}

/// Checks the constant scopes and semantics of one instruction, from left to right.
pub struct ScopeChecker {
    op: Op,
    latest: Option<Scope>,
}

impl ScopeChecker {
    pub fn new(op: Op) -> Self {
        Self { op, latest: None }
    }

    /// What is wrong with the scope at a position among the operands.
    pub fn scope(&mut self, fragment: &mut Fragment, position: usize, number: u32) -> Option<&'static str> {
        self.latest = Scope::from_u32(number);
        if self.latest == Some(Scope::Subgroup) && !fragment.is_opencl() {
            fragment.require_version(3, || "the scope of a subgroup".into());
        }
        if self.latest == Some(Scope::Device) && fragment.has_vulkan_model() {
            fragment.require(Capability::VulkanMemoryModelDeviceScope);
        }
        scope_objection(self.op, position, self.latest, fragment.context.options.target)
    }

    /// What is wrong with semantics that follow the latest scope.
    pub fn semantics(&self, fragment: &Fragment, bits: u32) -> Option<&'static str> {
        let semantics = MemorySemantics::from_bits_retain(bits);
        semantics_objection(self.op, semantics, self.latest, fragment.context.options.target)
    }
}
