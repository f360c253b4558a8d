//! Atomic operations, with their scopes and memory semantics.

use rspirv::spirv::{self as spec, MemorySemantics};

use super::Emitter;
use super::arithmetic::by_kind;
use crate::codegen::fragment::Words;
use crate::diagnostic::Error;
use crate::ir::{AtomicOperator, AtomicOrder, Scalar, Space, Type, ValueId};
use crate::passes::memory_semantics;

/// How an atomic operation relates to other accesses.
#[derive(Clone, Copy)]
pub struct Ordering {
    pub order: AtomicOrder,
    pub is_volatile: bool,
}

impl Emitter<'_, '_> {
    /// Returns the previous contents, unless it is a plain store.
    pub(super) fn atomic(
        &mut self,
        operator: AtomicOperator,
        ordering: Ordering,
        pointer: ValueId,
        values: &[ValueId],
    ) -> Option<u32> {
        let place = self.place(pointer);
        if memory_semantics(place.space).is_empty() {
            let error =
                Error::new(self.fragment.span, "an atomic operation needs a storage buffer or workgroup memory");
            self.fragment.fail(error.help("no other invocation writes this variable, so access it directly"));
        }
        let scope = self.fragment.word(self.fragment.widest_scope(place.space) as u32);
        let (reads, writes) = (operator != AtomicOperator::Store, operator != AtomicOperator::Load);
        if !writes && ordering.order == AtomicOrder::SequentiallyConsistent && !self.fragment.is_opencl() {
            // Acquire and release alone would let this load pass an earlier store.
            let fence = self.semantics(place.space, Ordering { is_volatile: false, ..ordering }, true, true);
            self.perform(spec::Op::MemoryBarrier, &[scope, fence]);
        }
        let mut operands = Words::from_slice(&[place.id, scope, self.semantics(place.space, ordering, reads, writes)]);
        if operator == AtomicOperator::CompareExchange {
            operands.push(self.semantics(place.space, ordering, true, false));
        }
        operands.extend(values.iter().rev().map(|&value| self.id(value)));
        if operator == AtomicOperator::Subtract && place.ty.is_float() {
            operands[3] = self.compute(spec::Op::FNegate, place.ty, &operands[3..]);
        }
        let op = atomic_opcode(operator, place.ty);
        self.require_for_atomic(op, place.ty);
        self.check_writer(place.space);
        if !reads {
            self.perform(op, &operands);
        }
        reads.then(|| self.compute(op, place.ty, &operands))
    }

    pub(super) fn require_for_atomic(&mut self, op: spec::Op, ty: Type) {
        use {spec::Capability::*, spec::Op::*};
        let is_double = ty.lane().map(Scalar::bits) == Some(64);
        self.fragment.require(match op {
            AtomicFAddEXT if is_double => AtomicFloat64AddEXT,
            AtomicFAddEXT => AtomicFloat32AddEXT,
            AtomicFMinEXT | AtomicFMaxEXT if is_double => AtomicFloat64MinMaxEXT,
            AtomicFMinEXT | AtomicFMaxEXT => AtomicFloat32MinMaxEXT,
            _ if is_double && !ty.is_float() => Int64Atomics,
            _ => return,
        });
    }

    /// Vulkan has no order stronger than acquire and release.
    fn semantics(&mut self, space: Space, Ordering { order, is_volatile }: Ordering, reads: bool, writes: bool) -> u32 {
        let acquires = reads && !matches!(order, AtomicOrder::Relaxed | AtomicOrder::Release);
        let releases = writes && !matches!(order, AtomicOrder::Relaxed | AtomicOrder::Acquire);
        let mut semantics = match (acquires, releases) {
            _ if order == AtomicOrder::SequentiallyConsistent && self.fragment.is_opencl() => {
                MemorySemantics::SEQUENTIALLY_CONSISTENT
            }
            (true, true) => MemorySemantics::ACQUIRE_RELEASE,
            (true, false) => MemorySemantics::ACQUIRE,
            (false, true) => MemorySemantics::RELEASE,
            (false, false) => MemorySemantics::empty(),
        };
        if !semantics.is_empty() {
            semantics |= memory_semantics(space) | self.fragment.context.program.sharing.ordered;
        }
        semantics.set(MemorySemantics::VOLATILE, is_volatile && self.fragment.has_vulkan_model());
        self.fragment.word(semantics.bits())
    }
}

fn atomic_opcode(operator: AtomicOperator, ty: Type) -> spec::Op {
    use spec::Op::*;
    match operator {
        AtomicOperator::Load => AtomicLoad,
        AtomicOperator::Store => AtomicStore,
        AtomicOperator::Exchange => AtomicExchange,
        AtomicOperator::CompareExchange => AtomicCompareExchange,
        AtomicOperator::Add | AtomicOperator::Subtract if ty.is_float() => AtomicFAddEXT,
        AtomicOperator::Add => AtomicIAdd,
        AtomicOperator::Subtract => AtomicISub,
        AtomicOperator::And => AtomicAnd,
        AtomicOperator::Or => AtomicOr,
        AtomicOperator::Xor => AtomicXor,
        AtomicOperator::Maximum => by_kind(ty, AtomicFMaxEXT, AtomicSMax, AtomicUMax),
        AtomicOperator::Minimum => by_kind(ty, AtomicFMinEXT, AtomicSMin, AtomicUMin),
        AtomicOperator::Nand => unreachable!("the passes make a loop of `Nand`"),
    }
}
