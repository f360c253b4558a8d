//! Puts each fault into words.

use rspirv::spirv::Op;

use super::Machine;
use super::built_ins::Place;
use super::invocation::{Invocation, Taint};
use crate::device::interpreter::findings::{Finding, Key, Remark};
use crate::device::interpreter::order::Channel;
use crate::device::interpreter::races::{Access, Kind};

fn verb(kind: Kind) -> &'static str {
    match kind {
        Kind::Read => "reads",
        Kind::Write => "writes",
        Kind::AtomicRead => "atomically reads",
        Kind::AtomicWrite => "atomically writes",
    }
}

/// Why an instruction can have an undefined result.
fn cause(op: Op) -> &'static str {
    match op {
        Op::UDiv | Op::UMod => "a division by zero",
        Op::SDiv | Op::SRem | Op::SMod => "a division by zero, or of the least integer by -1",
        Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic => "a shift by the whole width or more",
        Op::BitFieldInsert | Op::BitFieldSExtract | Op::BitFieldUExtract => "a field of bits that does not fit",
        Op::ConvertFToS | Op::ConvertFToU => "a conversion of a float that is out of range",
        Op::VectorExtractDynamic | Op::VectorInsertDynamic => "a lane that is out of range",
        Op::AccessChain | Op::InBoundsAccessChain | Op::PtrAccessChain | Op::InBoundsPtrAccessChain => {
            "an index that is out of range"
        }
        Op::Load | Op::CopyMemory => "workgroup memory that nothing has written",
        _ if crate::spirv::grammar::is_atomic(op) => "workgroup memory that nothing has written",
        _ => "an invocation that takes no part in an operation of the subgroup",
    }
}

fn advice(message: &str) -> Remark {
    Remark { message: message.into(), line: None }
}

impl Machine<'_> {
    fn place(&self, number: u32) -> Place {
        Place { number, size: self.program.workgroup_size, groups: self.groups }
    }

    /// By its global id.
    fn name(&self, number: u32) -> String {
        match self.place(number).global() {
            [x, 0, 0] if (1..3).all(|axis| self.groups[axis] * self.program.workgroup_size[axis] == 1) => {
                format!("invocation {x}")
            }
            [x, y, z] => format!("invocation ({x}, {y}, {z})"),
        }
    }

    /// `deed` completes a sentence about the invocation.
    #[cold]
    pub fn report(&mut self, it: &Invocation, deed: impl FnOnce() -> String) {
        if self.findings.wants(Key::Other(it.next)) {
            let fault = self.program.remark(it.next, format!("{} {}", self.name(it.number), deed()));
            self.findings.add(Key::Other(it.next), Finding { fault, notes: Vec::new(), is_race: false });
        }
    }

    /// `effect` completes a sentence about the value.
    #[cold]
    pub fn report_undefined(&mut self, it: &Invocation, taint: Taint, effect: &str) {
        let (source, key) = (taint.step(), Key::Undefined(taint.step()));
        if self.findings.wants(key) {
            let message = format!("an undefined value comes from {}", cause(self.program.origins[source as usize].op));
            let notes = vec![self.program.remark(it.next, format!("it {effect} here, in {}", self.name(it.number)))];
            self.findings.add(key, Finding { fault: self.program.remark(source, message), notes, is_race: false });
        }
    }

    /// `at` is a region and a byte of it.
    #[cold]
    pub fn report_race(&mut self, access: Access, earlier: Access, at: (usize, usize), is_stale: bool) {
        let key = Key::Race(access.step.min(earlier.step), access.step.max(earlier.step));
        if !self.findings.wants(key) {
            return;
        }
        let ((region, byte), name) = ((&self.memory.regions[at.0], at.1), self.name(access.invocation));
        let fault = self
            .program
            .remark(access.step, format!("data race: {name} {} byte {byte} of {}", verb(access.kind), region.name));
        let other =
            format!("{} {} it here, and nothing orders the two", self.name(earlier.invocation), verb(earlier.kind));
        let remedy = advice(match region.channel {
            _ if is_stale => "there is a barrier between them, but the buffer is not coherent",
            _ if !self.order.is_current(earlier.invocation) => {
                "they are in different workgroups, which only atomic operations or separate dispatches can order"
            }
            Some(Channel::Workgroup) => "put a barrier between them, or make both atomic",
            _ => "put a memory barrier for buffers and then a barrier between them, or make both atomic",
        });
        let notes = vec![self.program.remark(earlier.step, other), remedy];
        self.findings.add(key, Finding { fault, notes, is_race: true });
    }

    /// Another invocation is at another barrier, or one has ended.
    #[cold]
    pub fn report_barrier(&mut self, it: &Invocation, elsewhere: Option<&Invocation>, ended: Option<u32>) {
        if !self.findings.wants(Key::Other(it.next)) {
            return;
        }
        let message =
            format!("only some invocations of a workgroup reach this barrier, such as {}", self.name(it.number));
        let parting = |other: &Invocation| {
            other.position().zip(it.position()).find(|(one, other)| one != other).map_or(other.next, |steps| steps.0)
        };
        let elsewhere = elsewhere
            .map(|other| self.program.remark(parting(other), format!("{} waits here", self.name(other.number))));
        let ended = ended.map(|number| advice(&format!("{} has ended", self.name(number))));
        let finding = Finding {
            fault: self.program.remark(it.next, message),
            notes: elsewhere.into_iter().chain(ended).collect(),
            is_race: false,
        };
        self.findings.add(Key::Other(it.next), finding);
    }
}
