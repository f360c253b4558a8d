//! Jumps out of nested constructs: first fewer of them, at last only those that SPIR-V has.
//!
//! Neither step moves code across the point where invocations that have diverged meet again.

use smallvec::SmallVec;

use crate::index::Table;
use crate::ir::{Function, Op, RegionId, Type, ValueId};

/// How deep `if (a) break; rest` may be nested as `if (!a) rest`.
const MAX_SUNK: u32 = 12;

/// Removes the breaks that falling out of a region can replace. Phis are no longer exact afterwards.
pub fn shorten(function: &mut Function) {
    let Some(body) = function.body else { return };
    let depths = vec![0; function.instructions.len()].into();
    Shortener { function, depths }.region(body, Position { depth: 0, tail: 0, breakable: None, sunk: 0 });
}

struct Shortener<'f> {
    function: &'f mut Function,
    /// How many constructs lie around each construct.
    depths: Table<ValueId, u32>,
}

#[derive(Clone, Copy)]
struct Position {
    depth: u32,
    /// Falling out of the region leaves every construct around it whose depth is at least this.
    tail: u32,
    /// The innermost construct that can be broken out of, and the `tail` that leaving it has.
    breakable: Option<(ValueId, u32)>,
    sunk: u32,
}

impl Shortener<'_> {
    fn region(&mut self, region: RegionId, position: Position) {
        self.shorten_end(region, position);
        let mut index = 0;
        while let Some(&value) = self.function.regions[region].get(index) {
            index += 1;
            if !self.function.op(value).is_construct() {
                continue;
            }
            let sinks = position.sunk < MAX_SUNK && self.sink_rest(region, index, position);
            let tail = if index == self.function.regions[region].len() { position.tail } else { position.depth };
            let mut inner =
                Position { depth: position.depth + 1, tail, sunk: position.sunk + u32::from(sinks), ..position };
            self.depths[value] = position.depth;
            let op = self.function.op(value);
            if let Op::Loop(_) | Op::Switch(_) = op {
                inner.breakable = Some((value, tail));
            }
            if let Op::Loop(_) = op {
                inner.tail = inner.depth;
            }
            op.regions().into_iter().for_each(|region| self.region(region, inner));
        }
    }

    fn breaks_to(&self, region: RegionId, tail: u32) -> bool {
        let last = self.function.regions[region].last().map(|&last| self.function.op(last));
        matches!(last, Some(&Op::Break { target, .. }) if self.depths[target] >= tail)
    }

    fn shorten_end(&mut self, region: RegionId, position: Position) {
        let function = &*self.function;
        let follows_construct = matches!(function.regions[region][..], [.., construct, last]
            if *function.op(last) == Op::Unreachable && function.op(construct).is_construct());
        if self.breaks_to(region, position.tail) || (follows_construct && position.tail < position.depth) {
            self.function.regions[region].pop();
        } else if let Some((construct, tail)) = position.breakable
            && let Some(&last) = function.regions[region].last()
            && self.breaks_to(region, tail)
            && !self.breaks_to(region, self.depths[construct])
        {
            self.function.instructions[last].op = Op::Break { target: construct, value: None };
        }
    }

    /// If the instruction before `index` is an `If` with an arm that skips the rest, moves that into the other arm.
    fn sink_rest(&mut self, region: RegionId, index: usize, position: Position) -> bool {
        let values = &self.function.regions[region];
        let Op::If { then, otherwise, .. } = *self.function.op(values[index - 1]) else { return false };
        let skips = |arm| self.breaks_to(arm, position.tail);
        let other = match (skips(then), skips(otherwise)) {
            (true, _) => otherwise,
            (_, true) => then,
            _ => return false,
        };
        let rest = self.function.regions[region].split_off(index);
        if !self.function.is_terminated(other) {
            self.function.regions[other].extend(rest);
        }
        true
    }
}

/// Replaces each jump that leaves more than SPIR-V allows by a flag, and a jump that tests it one level out.
///
/// A `Break` may leave only the innermost `Block`, `Switch` or `Loop`, and a `Continue` must name the innermost
/// loop. Returns whether anything changed, in which case phis are no longer exact.
pub fn flatten(function: &mut Function) -> bool {
    let count = function.instructions.len();
    if let Some(body) = function.body {
        Flattener { function, frames: Vec::new() }.region(body);
    }
    function.instructions.len() > count
}

struct Flattener<'f> {
    function: &'f mut Function,
    frames: Vec<Breakable>,
}

struct Breakable {
    construct: ValueId,
    /// The jumps that pass through it, each with the phi that says it was taken.
    passing: SmallVec<[(Op, ValueId); 1]>,
}

impl Flattener<'_> {
    fn region(&mut self, region: RegionId) {
        let mut index = 0;
        while let Some(&value) = self.function.regions[region].get(index) {
            match self.function.op(value) {
                Op::Break { .. } | Op::Continue(_) => return self.jump(region, value),
                &Op::If { then, otherwise, .. } => [then, otherwise].into_iter().for_each(|arm| self.region(arm)),
                op if op.is_construct() => {
                    self.frames.push(Breakable { construct: value, passing: SmallVec::new() });
                    op.regions().into_iter().for_each(|inner| self.region(inner));
                    for (jump, flag) in self.frames.pop().into_iter().flat_map(|frame| frame.passing) {
                        self.resume(region, index, jump, flag);
                        index += 1;
                    }
                }
                _ => {}
            }
            index += 1;
        }
    }

    fn jump(&mut self, region: RegionId, jump: ValueId) {
        let op = self.function.op(jump).clone();
        let mut constructs = self.frames.iter().rev().map(|frame| frame.construct);
        let is_direct = match op {
            Op::Break { target, .. } => constructs.next() == Some(target),
            _ => {
                constructs.find(|&construct| matches!(self.function.op(construct), Op::Loop(_))).map(Op::Continue)
                    == Some(op.clone())
            }
        };
        let Some(frame) = self.frames.last_mut().filter(|_| !is_direct) else { return };
        let span = self.function.instructions[jump].span;
        let flag = frame.passing.iter().find(|(other, _)| *other == op).map(|&(_, flag)| flag).unwrap_or_else(|| {
            frame.passing.push((op, self.function.create(Op::Phi, Type::BOOL, span)));
            frame.passing[frame.passing.len() - 1].1
        });
        self.function.instructions[jump].op = Op::Break { target: frame.construct, value: None };
        let set = self.assign(flag, true);
        let values = &mut self.function.regions[region];
        values.insert(values.len() - 1, set);
    }

    /// Clears `flag` before the construct at `index`, and takes `jump` after it if the flag was set.
    fn resume(&mut self, region: RegionId, index: usize, jump: Op, flag: ValueId) {
        let span = self.function.instructions[flag].span;
        let jump = self.function.create(jump, Type::Void, span);
        let [then, otherwise] = [vec![jump], Vec::new()].map(|arm| self.function.regions.push(arm));
        let test = self.function.create(Op::If { condition: flag, then, otherwise }, Type::Void, span);
        let clear = self.assign(flag, false);
        let values = &mut self.function.regions[region];
        values.splice(index..=index, [clear, values[index], flag, test]);
    }

    fn assign(&mut self, flag: ValueId, is_set: bool) -> ValueId {
        let span = self.function.instructions[flag].span;
        let value = self.function.create(Op::Bits(is_set.into()), Type::BOOL, span);
        self.function.create(Op::Assign { phi: flag, value }, Type::Void, span)
    }
}
