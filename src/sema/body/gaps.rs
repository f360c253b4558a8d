//! Gaps: points in the code that can be filled once it is known what follows them.

use rustc_hash::FxHashSet;

use crate::index::Id;
use crate::ir::{self, Instruction, Op, ValueId};
use crate::pool::Pointer;
use crate::sema::body::overwrites::EarlyStore;
use crate::sema::program::accesses::{Access, Extent, add_accesses, extent};
use crate::sema::{Body, Operand, Outcome};

/// An unused constant keeps the place, since the code around it moves when labels close.
#[derive(Clone, Copy)]
pub struct Gap(ValueId);

impl Body<'_, '_> {
    /// Leaves a gap here. One that is never filled costs no code.
    pub fn leave_gap(&mut self) -> Gap {
        let ty = ir::Type::Scalar(ir::Scalar::U32);
        let id = self.code.instructions.push(Instruction {
            op: Op::Bits(0),
            ty,
            span: self.here,
            float_mode: self.frame.float_mode,
        });
        self.code.append(id);
        Gap(id)
    }

    /// Puts the code of `work` in a gap. It may use the values from before the gap, and must not jump.
    pub fn fill_gap(&mut self, Gap(id): Gap, work: impl FnOnce(&mut Self) -> Outcome<()>) -> Outcome<()> {
        let span = self.code.instructions[id].span;
        let region = self.at(span, |this| this.runtime_region(work))?;
        let instruction = &mut self.code.instructions[id];
        (instruction.op, instruction.ty) = (Op::Block(region), ir::Type::Void);
        Ok(())
    }

    /// Those of some gaps that the code from here on cannot be reached without.
    pub fn gaps_in_this_region(&mut self, gaps: &[Gap]) -> Vec<Gap> {
        let region = self.code.region();
        let first = gaps.first().map(|gap| gap.0);
        let recent = self.code.regions[region].iter().rev().take_while(|&&value| Some(value) >= first);
        let listed: FxHashSet<_> = recent.collect();
        gaps.iter().copied().filter(|gap| listed.contains(&gap.0)).collect()
    }

    /// The plain store that fills a gap, if one does, with the instructions from the gap up to number `end`.
    pub fn store_in_gap(&self, Gap(id): Gap, end: usize) -> Option<EarlyStore> {
        let Op::Block(region) = self.code.instructions[id].op else { return None };
        let (&store, before) = self.code.regions[region].split_last()?;
        // A field of a packed struct is stored by loading the others, and storing them all.
        let loads = before.iter().any(|&value| matches!(self.code.instructions[value].op, Op::Load { .. }));
        (!loads).then_some(EarlyStore { store, later: id.index()..end })
    }

    /// Declares a variable in a gap, so that later gaps can use it too. Its type must have a size.
    pub fn local_in_gap(&mut self, Gap(id): Gap, pointer: Pointer) -> Outcome {
        // The current region may have ended, so the instruction is made in one that nothing uses.
        let unused = self.code.regions.push(ir::new_region());
        let address = self.in_region(unused, |this| this.runtime_local("", pointer))?;
        let declared = self.runtime(address)?;
        self.code.instructions.as_mut_slice().swap(id.index(), declared.index());
        self.operand_from(id, address.ty)
    }

    /// Has `work` compute a run-time value anew, in the place of the instruction that did. It must not jump.
    pub fn recompute(&mut self, old: Operand, work: impl FnOnce(&mut Self) -> Outcome) -> Outcome<()> {
        let target = self.runtime(old)?;
        let region = self.runtime_region(|this| {
            let value = work(this).and_then(|new| this.runtime(new))?;
            this.perform(Op::Break { target, value: Some(value) })
        })?;
        self.code.instructions[target].op = Op::Block(region);
        Ok(())
    }

    /// Whether the code since a gap may return, or read or write what the run-time `address` points to.
    pub fn may_notice(&mut self, gap: Gap, address: Operand) -> Outcome<bool> {
        let since = &self.code.instructions.as_slice()[gap.0.index()..];
        if since.iter().any(|instruction| matches!(instruction.op, Op::Return(_))) {
            return Ok(true);
        }
        let accesses = self.accesses_since(gap);
        let memory = if accesses.is_empty() { None } else { self.memory_at(address)? };
        Ok(memory.is_some_and(|memory| accesses.into_iter().any(|access| self.query().may_reach(access, memory))))
    }

    /// Whether the code since a gap may change some memory that is not private.
    pub fn may_change(&mut self, gap: Gap, memory: Extent) -> bool {
        self.accesses_since(gap).into_iter().any(|access| self.query().may_change(access, memory))
    }

    /// What a run-time address points to, unless nothing can change that.
    pub fn memory_at(&mut self, address: Operand) -> Outcome<Option<Extent>> {
        let (pointer, ty) = (self.runtime(address)?, self.lower_type(self.pointer_of(address).child)?);
        let module = &self.program.module;
        Ok(extent(module, &self.code.instructions, pointer).map(|memory| memory.holding(module, ty)))
    }

    /// Whether a pointer plainly leads into memory that no other invocation can reach.
    pub fn is_own_memory(&mut self, pointer: Operand) -> Outcome<bool> {
        if self.frame.is_comptime || self.code.is_hypothetical || self.is_comptime_memory(pointer) {
            return Ok(true);
        }
        let pointer = self.runtime(pointer)?;
        Ok(extent(&self.program.module, &self.code.instructions, pointer).is_none_or(Extent::is_own))
    }

    fn accesses_since(&self, Gap(gap): Gap) -> Vec<Access> {
        let mut accesses = Vec::new();
        for id in (gap.index()..self.code.instructions.len()).map(ValueId::from_index) {
            add_accesses(&self.program.module, &self.code.instructions, id, &mut accesses);
        }
        accesses
    }
}
