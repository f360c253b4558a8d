//! Keeps a long run of early exits from becoming a deep nest in the driver.
//!
//! Mesa puts all that follows `if (c) return;` into the branch's other arm, and does the same for a break from a block.
//! lavapipe then silently miscompiles what is nested more than 80 deep, which a few dozen checks reach. So a region with
//! many exits is divided into blocks that have few. Flattening leaves one test of a flag after each, and if those are
//! many too, they are divided in turn.
//!
//! ```text
//! a; if x { break(%out) }             block { a; if x { break(%out) }; b; if y { break(%out) }; assign(%p) a }
//! b; if y { break(%out) }     =>      %p = phi
//! use(a)                              use(%p)
//! ```

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Function, Instruction, Module, Op, RegionId, Type, ValueId};

/// How many exits a region may keep, and how many go into one block otherwise. Those of its callers add to the depth.
const MAX_EXITS: usize = 12;
const EXITS_PER_BLOCK: usize = 6;

/// Returns whether anything changed, in which case phis are no longer exact.
pub fn limit_depth(module: &Module, function: &mut Function) -> bool {
    let ends_in_jump = |&region: &RegionId| function.is_terminated(region);
    let (Some(body), Some(_)) = (function.body, function.regions.ids().filter(ends_in_jump).nth(MAX_EXITS)) else {
        return false;
    };
    let count = function.instructions.len();
    gather_returns(function, body);
    Divider { module, function }.region(body);
    function.instructions.len() > count
}

/// If there are many returns, makes them breaks from a block around the body. A return would pass through any block.
fn gather_returns(function: &mut Function, body: RegionId) {
    let last_return = |function: &Function, region: RegionId| {
        let last = *function.regions[region].last()?;
        if let Op::Return(value) = *function.op(last) { Some((last, value)) } else { None }
    };
    if function.regions.ids().filter_map(|region| last_return(function, region)).nth(MAX_EXITS).is_none() {
        return;
    }
    let span = function.span;
    let statements = std::mem::take(&mut function.regions[body]);
    let inner = function.regions.push(statements);
    let block = function.create(Op::Block(inner), Type::Void, span);
    let result = (function.result != Type::Void).then(|| function.create(Op::Phi, function.result, span));
    for region in function.regions.ids() {
        let Some((last, value)) = last_return(function, region) else { continue };
        function.instructions[last].op = Op::Break { target: block, value: None };
        if let Some((phi, value)) = result.zip(value) {
            let assign = function.create(Op::Assign { phi, value }, Type::Void, function.instructions[last].span);
            let values = &mut function.regions[region];
            values.insert(values.len() - 1, assign);
        }
    }
    let leave = function.create(Op::Return(result), Type::Void, span);
    function.regions[body] = [block].into_iter().chain(result).chain([leave]).collect();
}

struct Divider<'f> {
    module: &'f Module,
    function: &'f mut Function,
}

impl Divider<'_> {
    /// Returns the constructs that jumps in the region name, and that are around it.
    fn region(&mut self, region: RegionId) -> FxHashSet<ValueId> {
        let (mut targets, mut exits) = (FxHashSet::default(), Vec::new());
        for value in self.function.regions[region].clone() {
            let op = self.function.op(value);
            if let Op::Break { target, .. } | Op::Continue(target) = *op {
                targets.insert(target);
            }
            let inner: Vec<_> = op
                .regions()
                .into_iter()
                .flat_map(|inner| self.region(inner))
                .filter(|&target| target != value)
                .collect();
            exits.extend((!inner.is_empty()).then_some(value));
            targets.extend(inner);
        }
        while exits.len() > MAX_EXITS {
            exits = self.divide(region, &exits);
        }
        targets
    }

    /// Puts the statements up to every few of `exits` into a block. Returns the exits that the region has then.
    fn divide(&mut self, region: RegionId, exits: &[ValueId]) -> Vec<ValueId> {
        let statements = std::mem::take(&mut self.function.regions[region]);
        let mut last_uses = FxHashMap::default();
        for (position, &statement) in statements.iter().enumerate() {
            self.map_uses(statement, &mut |used| {
                last_uses.insert(used, position);
                used
            });
        }
        let (groups, rest) = exits.as_chunks::<EXITS_PER_BLOCK>();
        let (mut renamed, mut blocks, mut start) = (FxHashMap::default(), Vec::new(), 0);
        let mut is_full = false;
        for (position, &statement) in statements.iter().enumerate() {
            self.map_uses(statement, &mut |used| renamed.get(&used).copied().unwrap_or(used));
            is_full |= groups.get(blocks.len()).is_some_and(|group| group.last() == Some(&statement));
            // The phis of a construct stay with it.
            let is_before_phi = statements.get(position + 1).is_some_and(|&next| *self.function.op(next) == Op::Phi);
            if !is_before_phi && std::mem::take(&mut is_full) {
                let outlives = |value: &ValueId| last_uses.get(value).is_some_and(|&last| last > position);
                blocks.push(self.enclose(region, &statements[start..=position], outlives, &mut renamed));
                start = position + 1;
            }
        }
        self.function.regions[region].extend(&statements[start..]);
        [&blocks[..], rest].concat()
    }

    /// Appends a block with these statements to the region, and after it what stands for each value that outlives it.
    fn enclose(
        &mut self,
        region: RegionId,
        statements: &[ValueId],
        outlives: impl Fn(&ValueId) -> bool,
        renamed: &mut FxHashMap<ValueId, ValueId>,
    ) -> ValueId {
        let is_local = |&value: &ValueId| matches!(self.function.op(value), Op::Local(_));
        let (mut before, mut inner): (Vec<_>, Vec<_>) = statements.iter().copied().partition(is_local);
        let mut needed: FxHashSet<_> = inner.iter().copied().filter(outlives).collect();
        for &value in inner.iter().rev() {
            if needed.contains(&value) && self.must_be_repeated(value) {
                self.function.op(value).for_each_operand(|operand| _ = needed.insert(operand));
            }
        }
        let mut after = Vec::new();
        for value in inner.clone().into_iter().filter(|value| needed.contains(value)) {
            let Instruction { mut op, ty, span, .. } = self.function.instructions[value].clone();
            let stand_in = if self.must_be_repeated(value) {
                op.map_operands(|operand| renamed.get(&operand).copied().unwrap_or(operand));
                self.function.create(op, ty, span)
            } else {
                let [phi, undefined] = [Op::Phi, Op::Undefined].map(|op| self.function.create(op, ty, span));
                before.push(self.function.create(Op::Assign { phi, value: undefined }, Type::Void, span));
                inner.push(self.function.create(Op::Assign { phi, value }, Type::Void, span));
                phi
            };
            renamed.insert(value, stand_in);
            after.push(stand_in);
        }
        after.sort_by_key(|&value| *self.function.op(value) != Op::Phi);
        let body = self.function.regions.push(inner);
        let block = self.function.create(Op::Block(body), Type::Void, self.function.span);
        self.function.regions[region].extend(before.into_iter().chain([block]).chain(after));
        block
    }

    /// Whether no phi can carry a value: a place, an image or a sampler.
    fn must_be_repeated(&self, value: ValueId) -> bool {
        matches!(self.function.op(value), Op::Access(..) | Op::Element { .. })
            || self.module.layout(self.function.type_of(value)).has_handle
    }

    /// Replaces the values that a statement reads, at any depth.
    fn map_uses(&mut self, statement: ValueId, replace: &mut impl FnMut(ValueId) -> ValueId) {
        self.function.instructions[statement].op.map_operands(&mut *replace);
        for region in self.function.op(statement).regions() {
            self.function.regions[region].clone().into_iter().for_each(|inner| self.map_uses(inner, replace));
        }
    }
}
