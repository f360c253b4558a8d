//! The order of a function's instructions: when memory is last read through a pointer, and what may write before then.

use rustc_hash::FxHashMap;

use super::trace::trace;
use crate::index::Table;
use crate::ir::{Function, FunctionId, GlobalId, Module, Op, RegionId, ValueId};

/// Whether each function may write anything but its own locals, as far as anyone has asked.
pub type Writers = FxHashMap<FunctionId, bool>;

#[derive(Clone, Copy, Default)]
struct Moment {
    start: u32,
    /// For a construct, that of its last instruction.
    end: u32,
    /// The innermost construct around it.
    parent: Option<(ValueId, RegionId)>,
}

/// What is done with the pointers that trace back to one origin.
#[derive(Clone, Default)]
pub struct Uses {
    pub loads: Vec<ValueId>,
    pub stores: Vec<ValueId>,
    /// The instructions that have the origin itself as an operand.
    pub direct: Vec<ValueId>,
    /// Whether one is used for anything else, or as `volatile`.
    pub escapes: bool,
}

pub struct Timeline {
    moments: Table<ValueId, Moment>,
    /// The instructions that may write memory, in order.
    writes: Vec<ValueId>,
    pub uses: FxHashMap<ValueId, Uses>,
}

impl Timeline {
    pub fn of(module: &Module, function: &Function) -> Self {
        let moments = vec![Moment::default(); function.instructions.len()].into();
        let mut timeline = Self { moments, writes: Vec::new(), uses: FxHashMap::default() };
        if let Some(body) = function.body {
            timeline.number(function, body, None, &mut 0);
        }
        function.walk(|value, _| timeline.note_uses(module, function, value));
        timeline
    }

    fn number(&mut self, function: &Function, region: RegionId, construct: Option<ValueId>, clock: &mut u32) {
        for &value in &function.regions[region] {
            *clock += 1;
            let start = *clock;
            self.writes.extend(function.op(value).may_write().then_some(value));
            function.op(value).for_each_region(|inner| self.number(function, inner, Some(value), clock));
            self.moments[value] = Moment { start, end: *clock, parent: construct.map(|construct| (construct, region)) };
        }
    }

    fn note_uses(&mut self, module: &Module, function: &Function, user: ValueId) {
        let op = function.op(user);
        op.for_each_operand(|operand| {
            if function.type_of(operand).space().is_none() {
                return;
            }
            let origin = trace(module, function, operand).origin;
            let uses = self.uses.entry(origin).or_default();
            uses.direct.extend((origin == operand).then_some(user));
            match *op {
                Op::Offset(..) | Op::Index { .. } | Op::Cast(_) => {}
                Op::Load { is_volatile: false, .. } => uses.loads.push(user),
                Op::Store { value, is_volatile: false, .. } if value != operand => uses.stores.push(user),
                _ => uses.escapes = true,
            }
        });
    }

    pub fn position(&self, value: ValueId) -> u32 {
        self.moments[value].start
    }

    /// The constructs around an instruction, from the inside out, each with its region.
    fn around(&self, value: ValueId) -> impl Iterator<Item = (ValueId, RegionId)> {
        std::iter::successors(self.moments[value].parent, |&(construct, _)| self.moments[construct].parent)
    }

    /// Whether every way to `later` passes `earlier`.
    pub fn dominates(&self, earlier: ValueId, later: ValueId) -> bool {
        let is_inside = |parent| self.around(later).any(|other| other == parent);
        self.position(earlier) < self.position(later) && self.moments[earlier].parent.is_none_or(is_inside)
    }

    /// The instructions that may write between `first` and the last of `readers`, which it dominates.
    pub fn writes_between(&self, function: &Function, first: ValueId, readers: &[ValueId]) -> &[ValueId] {
        let start = self.position(first);
        // A reader in a later loop runs again after all of that loop.
        let end_of = |&reader: &ValueId| {
            let later = self.around(reader).take_while(|&(construct, _)| self.position(construct) > start);
            let outermost = later.filter(|&(construct, _)| matches!(function.op(construct), Op::Loop(_))).last();
            self.moments[outermost.map_or(reader, |(construct, _)| construct)].end
        };
        let end = readers.iter().map(end_of).max().unwrap_or(start).max(start);
        let [from, to] = [start, end].map(|time| self.writes.partition_point(|&write| self.position(write) <= time));
        &self.writes[from..to]
    }
}

/// Whether an instruction that may write could change what is read through the pointers from `origin`. Anything that
/// synchronises could, since other invocations may write then.
pub fn may_change(
    module: &Module,
    function: &Function,
    write: ValueId,
    origin: ValueId,
    writers: &mut Writers,
) -> bool {
    let is_alias = |one: GlobalId, other: GlobalId| {
        let binding = module.globals[one].binding();
        one == other || (binding.is_some() && binding == module.globals[other].binding())
    };
    match *function.op(write) {
        Op::Store { pointer, .. } => {
            let target = trace(module, function, pointer).origin;
            match (function.op(target), function.op(origin)) {
                (&Op::Global(one), &Op::Global(other)) => is_alias(one, other),
                (Op::Local(_) | Op::Global(_), Op::Local(_) | Op::Global(_)) => target == origin,
                // What a function is given cannot point into its own locals.
                (Op::Local(_), Op::Parameter(_)) => false,
                _ => true,
            }
        }
        Op::Call(callee, _) => may_write_outside(module, callee, writers),
        _ => true,
    }
}

/// Whether a function may write anything but its own locals. There is no recursion by now.
fn may_write_outside(module: &Module, id: FunctionId, writers: &mut Writers) -> bool {
    if let Some(&answer) = writers.get(&id) {
        return answer;
    }
    let function = &module.functions[id];
    let mut answer = function.body.is_none();
    function.walk(|_, instruction| {
        answer = answer
            || match instruction.op {
                Op::Store { pointer, .. } => {
                    !matches!(function.op(trace(module, function, pointer).origin), Op::Local(_))
                }
                Op::Call(callee, _) => may_write_outside(module, callee, writers),
                ref op => op.may_write(),
            };
    });
    writers.insert(id, answer);
    answer
}
