//! Remembers the last accesses to each byte of shared memory, and finds those that nothing orders.

use std::ops::Range;

use super::order::{Channel, Order};
use super::program::StepId;

const CELLS_PER_PAGE: usize = 256;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    #[default]
    Read,
    Write,
    AtomicRead,
    AtomicWrite,
}

/// One with the time 0 never happened.
#[derive(Clone, Copy, Default)]
pub struct Access {
    pub invocation: u32,
    pub time: u32,
    pub step: StepId,
    pub kind: Kind,
}

/// Any number of invocations may read at once, or use atomic operations. Two of each stand for them all, so a race
/// with a third may be missed. None is ever made up.
#[derive(Clone, Copy, Default)]
struct Cell {
    write: Access,
    reads: [Access; 2],
    atomic_writes: [Access; 2],
}

/// A cell stands for a word until some access is to less than one, and from then on for a byte.
#[derive(Default)]
pub struct Shadow {
    pages: Vec<Option<Box<[Cell]>>>,
    has_byte_cells: bool,
}

/// What is wrong with an access.
#[derive(Default)]
pub struct Verdict {
    pub race: Option<Access>,
    /// Whether it is ordered after that other access, but the memory is not coherent.
    pub is_stale: bool,
    /// Whether this workgroup has yet to write some of its bytes.
    pub is_unwritten: bool,
}

impl Kind {
    pub fn writes(self) -> bool {
        matches!(self, Self::Write | Self::AtomicWrite)
    }

    fn conflicts_with(self, other: Self) -> bool {
        let is_atomic = |kind| matches!(kind, Self::AtomicRead | Self::AtomicWrite);
        (self.writes() || other.writes()) && !(is_atomic(self) && is_atomic(other))
    }
}

impl Shadow {
    fn cell(&mut self, index: usize) -> &mut Cell {
        let page = index / CELLS_PER_PAGE;
        if page >= self.pages.len() {
            self.pages.resize(page + 1, None);
        }
        &mut self.pages[page].get_or_insert_with(|| vec![Cell::default(); CELLS_PER_PAGE].into())
            [index % CELLS_PER_PAGE]
    }

    fn divide_cells(&mut self) {
        self.has_byte_cells = true;
        for (page, cells) in std::mem::take(&mut self.pages).into_iter().enumerate() {
            for (index, &cell) in (page * CELLS_PER_PAGE..).zip(cells.iter().flatten()) {
                (4 * index..4 * index + 4).for_each(|byte| *self.cell(byte) = cell);
            }
        }
    }

    pub fn record(
        &mut self,
        bytes: Range<usize>,
        access: Access,
        channel: Channel,
        is_incoherent: bool,
        order: &mut Order,
    ) -> Verdict {
        if !self.has_byte_cells && !(bytes.start | bytes.end).is_multiple_of(4) {
            self.divide_cells();
        }
        order.note_access(access.invocation, channel);
        let mut verdict = Verdict::default();
        for index in if self.has_byte_cells { bytes } else { bytes.start / 4..bytes.end / 4 } {
            let cell = self.cell(index);
            cell.judge(access, channel, order, &mut verdict);
            let is_foreign = cell.write.time > 0 && cell.write.invocation != access.invocation;
            if is_incoherent && is_foreign && !matches!(access.kind, Kind::Write) && verdict.race.is_none() {
                (verdict.race, verdict.is_stale) = (Some(cell.write), true);
            }
            cell.remember(access, channel, order);
        }
        verdict
    }
}

/// Each workgroup has workgroup memory of its own.
fn has_happened(access: Access, channel: Channel, order: &Order) -> bool {
    access.time > 0 && (channel == Channel::Buffers || order.is_current(access.invocation))
}

impl Cell {
    fn judge(&self, access: Access, channel: Channel, order: &mut Order, verdict: &mut Verdict) {
        let writes = [self.write, self.atomic_writes[0], self.atomic_writes[1]];
        verdict.is_unwritten |= !writes.iter().any(|&write| has_happened(write, channel, order));
        let reads = if access.kind.writes() { &self.reads[..] } else { &[] };
        for &earlier in writes.iter().chain(reads) {
            if !has_happened(earlier, channel, order) || !earlier.kind.conflicts_with(access.kind) {
                continue;
            }
            let mut is_ordered =
                |channel| order.happens_before(earlier.invocation, earlier.time, access.invocation, channel);
            // A read leaves nothing to publish, so a barrier for any memory is enough to end it.
            if !is_ordered(channel) && (earlier.kind.writes() || !is_ordered(Channel::Workgroup)) {
                verdict.race.get_or_insert(earlier);
            }
        }
    }

    fn remember(&mut self, access: Access, channel: Channel, order: &Order) {
        let pair = match access.kind {
            Kind::Write => return *self = Self { write: access, ..Self::default() },
            Kind::AtomicWrite => &mut self.atomic_writes,
            Kind::Read | Kind::AtomicRead => &mut self.reads,
        };
        let first = pair[0];
        let is_superseded = first.invocation == access.invocation
            || !has_happened(first, channel, order)
            || order.is_before_barrier(first.invocation, first.time, channel);
        pair[usize::from(!is_superseded)] = access;
    }
}
