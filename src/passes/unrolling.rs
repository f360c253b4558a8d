//! Finds the loops that a driver should unroll, because their counters index an invocation's own arrays.
//!
//! Such an array can live in registers only once every index is a constant. The loops stay in the module, which keeps it
//! small, and are marked.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Options;
use crate::ir::{BinaryOperator, Comparison, Function, Op, RegionId, Space, ValueId};
use crate::target::Optimize;

const MAX_ITERATIONS: u64 = 32;
/// How many instructions a loop may have when it is unrolled, with the loops in it.
const MAX_SIZE: u64 = 5000;

/// The function is in its final phase. OpenCL's drivers are built on LLVM, which makes this choice itself.
pub fn loops_to_unroll(function: &Function, options: &Options) -> FxHashSet<ValueId> {
    if options.is_opencl() || matches!(options.optimize, Optimize::Debug | Optimize::Small) {
        return FxHashSet::default();
    }
    let indexing = indexing_phis(function);
    let mut finder = Finder { function, indexing, assigned: FxHashMap::default(), marked: FxHashSet::default() };
    if let (Some(body), false) = (function.body, finder.indexing.is_empty()) {
        function.walk(|_, instruction| {
            if let Op::Assign { phi, value } = instruction.op {
                finder.assigned.entry(phi).or_default().push(value);
            }
        });
        finder.region(body);
    }
    finder.marked
}

/// The phis from which arithmetic alone computes an index into private memory.
fn indexing_phis(function: &Function) -> FxHashSet<ValueId> {
    let mut pending = Vec::new();
    for (_, instruction) in function.instructions.iter() {
        if let (Op::Access(_, indices), Some(Space::Private)) = (&instruction.op, instruction.ty.space()) {
            pending.extend(indices.iter().copied().filter(|&index| !function.is_constant(index)));
        }
    }
    let mut seen = FxHashSet::default();
    while let Some(value) = pending.pop() {
        if seen.insert(value) && matches!(function.op(value), Op::Binary(..) | Op::Convert(_) | Op::Bitcast(_)) {
            function.op(value).for_each_operand(|operand| pending.push(operand));
        }
    }
    seen.retain(|&value| *function.op(value) == Op::Phi);
    seen
}

struct Finder<'f> {
    function: &'f Function,
    indexing: FxHashSet<ValueId>,
    /// The values that each phi is given, in order.
    assigned: FxHashMap<ValueId, Vec<ValueId>>,
    marked: FxHashSet<ValueId>,
}

impl Finder<'_> {
    /// Returns the size of a region once its marked loops are unrolled.
    fn region(&mut self, region: RegionId) -> u64 {
        let function = self.function;
        let size = |&value: &ValueId| match *function.op(value) {
            Op::Phi | Op::Assign { .. } | Op::Access(..) => 0,
            Op::Loop(body) => self.repetition(value, body),
            ref op => 1 + op.regions().into_iter().map(|inner| self.region(inner)).sum::<u64>(),
        };
        function.regions[region].iter().map(size).sum()
    }

    /// A loop around a marked one is marked too, since it would move all those registers in each iteration.
    fn repetition(&mut self, value: ValueId, body: RegionId) -> u64 {
        let marked_before = self.marked.len();
        let size = self.region(body);
        let Some((counter, iterations)) = self.count(body) else { return size };
        let is_useful = self.indexing.contains(&counter) || self.marked.len() > marked_before;
        if !is_useful || iterations > MAX_ITERATIONS || iterations * size > MAX_SIZE {
            return size;
        }
        self.marked.insert(value);
        iterations * size
    }

    /// The counter of a loop that starts by comparing it with a constant, and how often the loop runs.
    fn count(&self, body: RegionId) -> Option<(ValueId, u64)> {
        let function = self.function;
        let bits = |value| if let Op::Bits(bits) = *function.op(value) { Some(bits) } else { None };
        let first = function.regions[body].iter().map(|&value| function.op(value)).find(|op| **op != Op::Phi)?;
        let Op::Compare(Comparison::Less | Comparison::GreaterEqual, counter, end) = *first else { return None };
        let &[start, next] = &self.assigned.get(&counter)?[..] else { return None };
        let Op::Binary(BinaryOperator::Add | BinaryOperator::AddWrap, last, step) = *function.op(next) else {
            return None;
        };
        let step = bits(step).filter(|&step| step > 0 && last == counter)?;
        Some((counter, bits(end)?.checked_sub(bits(start)?)?.div_ceil(step)))
    }
}
