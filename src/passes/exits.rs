//! Jumps out of nested constructs: first fewer of them, at last only those that SPIR-V has.
//!
//! Invocations that diverge in a construct meet again at its end, and derivatives and subgroup operations can tell
//! whether they have. So both steps keep one invariant: each instruction is run together by the same invocations as
//! before.
//!
//! # Shortening
//!
//! A region is in the *tail* of a construct if falling out of the region leaves the construct with nothing run on the
//! way. A `Break` that ends such a region does what falling does, and is dropped. To put more of them there, the code
//! that a `Break` skips moves into the other arm of its `If`. Only the invocations that took that arm ran it anyway.
//!
//! ```text
//! %b = block {                    block {
//!     if c { break(%b) } {}   =>      if c {} { rest }
//!     rest                        }
//! }
//! ```
//!
//! Falling out of a loop's body repeats it, so the body is in no tail. But if the loop itself is in the tail of a
//! jump's target, the jump can name the loop, which spares it the flag below.
//!
//! # Flattening
//!
//! A jump that passes through a `Block`, a `Switch` or a `Loop` sets a flag and leaves only that. The flag is cleared
//! just before the construct, so none is stale in a later iteration, and tested just after it, ahead of all other code.
//! The test holds the old jump, which is flattened in its turn if it still passes through something.
//!
//! ```text
//! %outer = loop {                 %outer = loop {
//!     loop {                          assign(%flag) false
//!         break(%outer)       =>      %inner = loop { assign(%flag) true; break(%inner) }
//!     }                               if %flag { break(%outer) } {}
//! }                               }
//! ```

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

/// Where a region lies among the constructs around it.
#[derive(Clone, Copy)]
struct Position {
    /// How many there are. The outermost has the depth 0.
    depth: u32,
    /// Falling out of the region leaves every construct around it whose depth is at least this. In a loop's body it
    /// equals `depth`, which none of them has.
    tail: u32,
    /// The innermost `Loop` or `Switch`, and the `tail` that leaving it has.
    breakable: Option<(ValueId, u32)>,
    /// How many of the arms around it have taken in the code after their `If`.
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

    /// Whether a region ends in a `Break` whose target has at least the depth `tail`.
    fn breaks_within(&self, region: RegionId, tail: u32) -> bool {
        let last = self.function.regions[region].last().map(|&last| self.function.op(last));
        matches!(last, Some(&Op::Break { target, .. }) if self.depths[target] >= tail)
    }

    /// Drops the jump that ends a region, or gives it a nearer target, if control gets to the same place.
    ///
    /// An `Unreachable` after a construct goes too, since that puts the construct in the tail.
    fn shorten_end(&mut self, region: RegionId, position: Position) {
        let function = &*self.function;
        let follows_construct = matches!(function.regions[region][..], [.., construct, last]
            if *function.op(last) == Op::Unreachable && function.op(construct).is_construct());
        if self.breaks_within(region, position.tail) || (follows_construct && position.tail < position.depth) {
            self.function.regions[region].pop();
        } else if let Some((construct, tail)) = position.breakable
            && let Some(&last) = function.regions[region].last()
            && self.breaks_within(region, tail)
            && !self.breaks_within(region, self.depths[construct])
        {
            self.function.instructions[last].op = Op::Break { target: construct, value: None };
        }
    }

    /// If the instruction before `index` is an `If` with an arm that skips the rest, moves that into the other arm.
    fn sink_rest(&mut self, region: RegionId, index: usize, position: Position) -> bool {
        let values = &self.function.regions[region];
        let Op::If { then, otherwise, .. } = *self.function.op(values[index - 1]) else { return false };
        let skips = |arm| self.breaks_within(arm, position.tail);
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
                Op::Break { .. } | Op::Continue(_) => return self.flatten_jump(region, value),
                &Op::If { then, otherwise, .. } => [then, otherwise].into_iter().for_each(|arm| self.region(arm)),
                op if op.is_construct() => {
                    self.frames.push(Breakable { construct: value, passing: SmallVec::new() });
                    op.regions().into_iter().for_each(|inner| self.region(inner));
                    for (jump, flag) in self.frames.pop().into_iter().flat_map(|frame| frame.passing) {
                        self.test_flag_after(region, index, jump, flag);
                        // This follows the construct, so the walk goes on into the tests, and flattens their jumps.
                        index += 1;
                    }
                }
                _ => {}
            }
            index += 1;
        }
    }

    /// Whether SPIR-V has this jump from the current region.
    fn is_direct(&self, jump: &Op) -> bool {
        let mut constructs = self.frames.iter().rev().map(|frame| frame.construct);
        if let Op::Break { target, .. } = *jump {
            return constructs.next() == Some(target);
        }
        let innermost_loop = constructs.find(|&construct| matches!(self.function.op(construct), Op::Loop(_)));
        innermost_loop.is_some_and(|target| *jump == Op::Continue(target))
    }

    /// Unless the jump that ends `region` is direct, makes it set a flag and leave the innermost construct.
    fn flatten_jump(&mut self, region: RegionId, jump: ValueId) {
        let op = self.function.op(jump).clone();
        if self.is_direct(&op) {
            return;
        }
        let frame = self.frames.last_mut().expect("the target is around the jump");
        let flag = match frame.passing.iter().find(|(other, _)| *other == op) {
            Some(&(_, flag)) => flag,
            None => {
                let flag = self.function.create(Op::Phi, Type::BOOL, self.function.instructions[jump].span);
                frame.passing.push((op, flag));
                flag
            }
        };
        self.function.instructions[jump].op = Op::Break { target: frame.construct, value: None };
        let set = self.assign(flag, true);
        let values = &mut self.function.regions[region];
        values.insert(values.len() - 1, set);
    }

    /// Clears `flag` before the construct at `index`, and takes `jump` after it if the flag was set.
    fn test_flag_after(&mut self, region: RegionId, index: usize, jump: Op, flag: ValueId) {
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
