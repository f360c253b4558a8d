//! Checks the scopes and the memory semantics of barriers, atomic operations and subgroup operations.

use rspirv::spirv::{MemorySemantics, Op, Scope};

use super::signatures::{Class, Rule};
use super::typing::Typed;
use super::{Result, Template, roles};
use crate::spirv::assemble::{Statement, Token};
use crate::spirv::grammar::{self, OperandKind};
use crate::target::Os;

const ORDERS: MemorySemantics = MemorySemantics::ACQUIRE
    .union(MemorySemantics::RELEASE)
    .union(MemorySemantics::ACQUIRE_RELEASE)
    .union(MemorySemantics::SEQUENTIALLY_CONSISTENT);
const VULKAN_MEMORIES: MemorySemantics =
    MemorySemantics::UNIFORM_MEMORY.union(MemorySemantics::WORKGROUP_MEMORY).union(MemorySemantics::IMAGE_MEMORY);
const OF_VULKAN_MEMORY_MODEL: MemorySemantics = MemorySemantics::OUTPUT_MEMORY
    .union(MemorySemantics::MAKE_AVAILABLE)
    .union(MemorySemantics::MAKE_VISIBLE)
    .union(MemorySemantics::VOLATILE);

/// Whether the scope at a position among the operands says who takes part, and not who sees the memory.
fn is_execution_scope(op: Op, position: usize) -> bool {
    position == 0 && !matches!(op, Op::MemoryBarrier | Op::ReadClockKHR)
}

fn scope_objection(op: Op, position: usize, scope: Option<Scope>, os: Os) -> Option<&'static str> {
    let is_subgroup_operation = (Op::GroupNonUniformElect..=Op::GroupNonUniformQuadSwap).contains(&op);
    Some(match scope {
        None | Some(Scope::QueueFamily | Scope::ShaderCallKHR) => "the target has no such scope",
        Some(Scope::Subgroup) => return None,
        Some(Scope::Workgroup) if !is_subgroup_operation || os != Os::Vulkan => return None,
        _ if is_subgroup_operation => "a subgroup operation needs the scope of a subgroup",
        _ if os != Os::Vulkan => return None,
        _ if is_execution_scope(op, position) => "on Vulkan, only a workgroup or a subgroup can wait for one another",
        Some(Scope::CrossDevice) => "on Vulkan, the widest scope is the device",
        _ => return None,
    })
}

fn semantics_objection(op: Op, semantics: MemorySemantics, scope: Option<Scope>, os: Os) -> Option<&'static str> {
    let (order, has_memory) = (semantics & ORDERS, semantics.intersects(VULKAN_MEMORIES));
    Some(match op {
        _ if order.bits().count_ones() > 1 => "memory semantics have at most one order; use 'acquire_release' for both",
        _ if semantics.intersects(OF_VULKAN_MEMORY_MODEL) => "these memory semantics need Vulkan's own memory model",
        _ if os == Os::OpenCl && semantics.contains(MemorySemantics::UNIFORM_MEMORY) => {
            "OpenCL has no 'uniform_memory'; use 'cross_workgroup_memory'"
        }
        Op::AtomicLoad if order.intersects(MemorySemantics::RELEASE | MemorySemantics::ACQUIRE_RELEASE) => {
            "a load cannot release"
        }
        Op::AtomicStore if order.intersects(MemorySemantics::ACQUIRE | MemorySemantics::ACQUIRE_RELEASE) => {
            "a store cannot acquire"
        }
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

impl<'t> Template<'t, '_, '_> {
    /// Every name of the statement has been resolved.
    pub(super) fn check_scopes(&mut self, statement: &Statement<'t>) -> Result<()> {
        let Some(syntax) = grammar::by_opcode(statement.op as u32) else { return Ok(()) };
        let kinds = syntax.operands.iter().map(|operand| operand.kind);
        // Scopes and semantics come before any operand that may be absent or repeated.
        let kinds = kinds
            .filter(|&kind| grammar::is_id(kind) && !matches!(kind, OperandKind::IdResult | OperandKind::IdResultType));
        let (op, os, mut scope) = (statement.op, self.emitter.fragment.context.options.target.os, None);
        for (position, (kind, name)) in kinds.zip(roles::names(statement)).enumerate() {
            let objection = match kind {
                OperandKind::IdScope if let Some(number) = self.constant_operand(name)? => {
                    scope = Scope::from_u32(number);
                    if scope == Some(Scope::Subgroup) && os != Os::OpenCl {
                        self.emitter.fragment.require_version(3, || "the scope of a subgroup".into());
                    }
                    scope_objection(op, position, scope, os)
                }
                OperandKind::IdMemorySemantics if let Some(bits) = self.constant_operand(name)? => {
                    semantics_objection(op, MemorySemantics::from_bits_retain(bits), scope, os)
                }
                _ => None,
            };
            objection.map_or(Ok(()), |objection| Err(name.error(objection)))?;
        }
        Ok(())
    }

    /// A 32-bit integer, which only OpenCL lets be unknown.
    fn constant_operand(&self, name: Token<'t>) -> Result<Option<u32>> {
        if let Some(ty) = self.names[name.text].ty {
            let operand = Typed { name, ty };
            self.check_rule(Rule::Words(Class::Integer, 1), operand, operand, None)?;
        }
        match self.constant(name) {
            None if !self.emitter.fragment.is_opencl() => {
                Err(name.error(format!("'%{}' must be known at comptime", name.text)))
            }
            number => Ok(number),
        }
    }
}
