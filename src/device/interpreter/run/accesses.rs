//! Loads, stores and atomic operations, each of which is checked. One that is out of range does nothing.

use rspirv::spirv::Op;

use super::Machine;
use super::invocation::{Invocation, Scalar, Taint};
use crate::device::interpreter::memory::{PRIVATE, read_scalar, write_scalar};
use crate::device::interpreter::operations::{Operands, mask, signed};
use crate::device::interpreter::order::Channel;
use crate::device::interpreter::program::{Atomic, Bound, Chain, Register, Step, Transfer};
use crate::device::interpreter::races::{Access, Kind};
use crate::device::interpreter::types::Leaf;

/// A region, and an offset from which all the leaves of an access are inside it.
#[derive(Clone, Copy)]
struct Target {
    region: usize,
    offset: usize,
}

impl Machine<'_> {
    /// An index out of range is no fault until the pointer is used. Until then the pointer holds the index in its low
    /// half, and the length in its high half.
    pub fn follow_chain(&self, it: &Invocation, chain: &Chain) -> Scalar {
        let Scalar { bits: mut address, taint: None } = it[chain.base] else { return it[chain.base] };
        for term in &chain.terms {
            let Scalar { bits, taint: None } = it[term.index] else { return it[term.index] };
            let index = signed(bits, term.width) as u64;
            let length = match term.bound {
                Bound::Length(length) => Some(length),
                Bound::Rest(offset) => Some(self.memory.items_from(address.wrapping_add(offset), term.stride)),
                Bound::None => None,
            };
            if let Some(length) = length
                && index >= length
            {
                return Scalar { bits: length << 32 | bits.min(u32::MAX.into()), taint: Taint::at(it.next) };
            }
            address = address.wrapping_add(index.wrapping_mul(term.stride));
        }
        (address.wrapping_add(chain.offset) & mask(self.memory.pointer_bits)).into()
    }

    /// Reports what is wrong with a pointer.
    fn target(
        &mut self,
        it: &Invocation,
        pointer: Register,
        leaves: &[Leaf],
        alignment: u32,
        kind: Kind,
    ) -> Option<Target> {
        let Scalar { bits: address, taint } = it[pointer];
        let verb = if kind.writes() { "writes" } else { "reads" };
        if let Some(taint) = taint {
            if matches!(self.program.steps[taint.step() as usize], Step::Chain(_)) {
                self.report(it, || {
                    format!("{verb} out of range: the index is {}, and the length is {}", address as u32, address >> 32)
                });
            } else {
                self.report_undefined(it, taint, "is part of an address");
            }
            return None;
        }
        let (region, offset) = self.memory.locate(address);
        let (name, length, is_writable) = match self.memory.regions.get(region) {
            _ if region == PRIVATE => ("its own memory", it.private.len(), true),
            Some(found) if region != 0 => (found.name.as_str(), found.bytes.len(), found.channel.is_some()),
            _ => {
                self.report(it, || format!("{verb} at the address {address:#x}, which is in no buffer"));
                return None;
            }
        };
        let size = leaves.iter().map(|leaf| leaf.offset as usize + usize::from(leaf.bytes)).max().unwrap_or(0);
        let problem = match usize::try_from(offset) {
            Ok(offset) if offset + size > length => None,
            Ok(_) if address % u64::from(alignment) != 0 => {
                Some(format!("at byte {offset} of {name}, which is not aligned to {alignment} bytes"))
            }
            Ok(_) if kind.writes() && !is_writable => Some(format!("to {name}, which is read-only")),
            Ok(offset) => return Some(Target { region, offset }),
            Err(_) => None,
        };
        let problem = problem
            .unwrap_or_else(|| format!("out of range: {size} bytes at byte {offset} of {name}, which has {length}"));
        self.report(it, || format!("{verb} {problem}"));
        None
    }

    /// Looks for a race. Returns whether the bytes are workgroup memory that nothing has written.
    fn watch(&mut self, it: &Invocation, Target { region, offset }: Target, leaf: Leaf, kind: Kind) -> bool {
        let (start, found) = (offset + leaf.offset as usize, &mut self.memory.regions[region]);
        let Some(channel) = found.channel else { return false };
        let access = Access { invocation: it.number, time: self.order.now, step: it.next, kind };
        let verdict = found.shadow.record(
            start..start + usize::from(leaf.bytes),
            access,
            channel,
            found.is_incoherent,
            &mut self.order,
        );
        if let Some(earlier) = verdict.race {
            self.report_race(access, earlier, (region, start), verdict.is_stale);
        }
        channel == Channel::Workgroup && verdict.is_unwritten
    }

    fn read(&self, it: &Invocation, target: Target, leaf: Leaf) -> Scalar {
        let (start, is_private) = (target.offset + leaf.offset as usize, target.region == PRIVATE);
        let bytes = if is_private { &it.private } else { &self.memory.regions[target.region].bytes };
        let taint = if is_private && !it.taints.is_empty() { it.taints.get(&start).copied() } else { None };
        Scalar { bits: read_scalar(&bytes[start..][..leaf.bytes.into()]) & mask(leaf.bits.into()), taint }
    }

    /// An undefined value may wait in an invocation's own memory, but in no other.
    fn write(&mut self, it: &mut Invocation, target: Target, leaf: Leaf, value: Scalar) {
        let start = target.offset + leaf.offset as usize;
        if target.region == PRIVATE {
            return it.write_private(start, leaf.bytes.into(), value);
        }
        if let Some(taint) = value.taint {
            self.report_undefined(it, taint, "is stored");
        }
        write_scalar(&mut self.memory.regions[target.region].bytes[start..][..leaf.bytes.into()], value.bits);
    }

    pub fn load(&mut self, it: &mut Invocation, transfer: &Transfer) {
        let target = self.target(it, transfer.pointer, &transfer.leaves, transfer.alignment, Kind::Read);
        for (register, &leaf) in (transfer.value..).zip(&transfer.leaves) {
            it[register] = match target {
                Some(target) if self.watch(it, target, leaf, Kind::Read) => {
                    Scalar { bits: 0, taint: Taint::at(it.next) }
                }
                Some(target) => self.read(it, target, leaf),
                None => Scalar::default(),
            };
        }
    }

    pub fn store(&mut self, it: &mut Invocation, transfer: &Transfer) {
        let Some(target) = self.target(it, transfer.pointer, &transfer.leaves, transfer.alignment, Kind::Write) else {
            return;
        };
        for (register, &leaf) in (transfer.value..).zip(&transfer.leaves) {
            self.watch(it, target, leaf, Kind::Write);
            self.write(it, target, leaf, it[register]);
        }
    }

    pub fn atomic(&mut self, it: &mut Invocation, atomic: &Atomic) {
        let (leaf, address, reads) = (atomic.leaf, it[atomic.pointer].bits, atomic.result.is_some());
        let kind = if atomic.update.is_some() { Kind::AtomicWrite } else { Kind::AtomicRead };
        let Some(target) = self.target(it, atomic.pointer, &[leaf], leaf.bytes.into(), kind) else {
            return atomic.result.into_iter().for_each(|result| it[result] = Scalar::default());
        };
        let mut old = self.read(it, target, leaf);
        let (update, semantics) = match atomic.expected {
            Some((expected, otherwise)) if it[expected].bits != old.bits => (None, otherwise),
            _ => (atomic.update, atomic.semantics),
        };
        if reads {
            self.order.atomic_read(it.number, address, semantics);
        }
        if self.watch(it, target, leaf, if update.is_some() { Kind::AtomicWrite } else { Kind::AtomicRead }) {
            old.taint = Taint::at(it.next);
        }
        if let Some(update) = update {
            let (value, width) = (it[atomic.value], leaf.bits.into());
            let bits =
                update(&Operands { a: old.bits, b: value.bits, width, result_width: width, ..Operands::default() });
            // A store to part of a word starts by clearing that part, whatever the rest holds.
            let op = self.program.origins[it.next as usize].op;
            let uses_old = !matches!(op, Op::AtomicStore | Op::AtomicExchange | Op::AtomicAnd);
            let taint = value.taint.or(if uses_old { old.taint } else { None });
            self.write(it, target, leaf, Scalar { bits: bits.unwrap_or(0), taint });
            self.order.atomic_write(it.number, address, semantics, reads);
        }
        if let Some(result) = atomic.result {
            it[result] = old;
        }
    }
}
