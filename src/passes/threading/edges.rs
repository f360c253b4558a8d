//! The exits of a construct, and copying code into them.

use rustc_hash::FxHashMap;

use crate::ir::{Function, Instruction, Op, RegionId, ValueId};

/// One way out of a construct, at the end of a region.
pub struct Edge {
    pub region: RegionId,
    /// How many constructs lie around the region, from that construct inwards.
    pub depth: usize,
    /// Whether one of those is a loop.
    pub is_in_loop: bool,
    /// Whether one is a switch, whose invocations need run a case together only if their selectors are equal.
    pub is_in_switch: bool,
    /// Each phi of the construct, with what it gets here.
    pub values: Vec<(ValueId, ValueId)>,
}

/// `None` if the construct's phis are not exact.
pub fn edges_of(function: &Function, construct: ValueId, phis: &[ValueId]) -> Option<Vec<Edge>> {
    let (mut edges, is_loop) = (Vec::new(), matches!(function.op(construct), Op::Loop(_)));
    let is_in_switch = matches!(function.op(construct), Op::Switch(_));
    for region in function.op(construct).regions() {
        let edge = || Edge { region, depth: 1, is_in_loop: is_loop, is_in_switch, values: Vec::new() };
        if !is_loop && !function.is_terminated(region) {
            edges.push(edge());
        }
        if !matches!(function.op(construct), Op::If { .. }) {
            find_breaks(function, construct, edge(), &mut edges);
        }
    }
    for edge in &mut edges {
        let (_, assignments) = split_assignments(function, edge.region);
        let assigned = |phi| {
            assignments.iter().rev().find_map(|&assignment| match *function.op(assignment) {
                Op::Assign { phi: target, value } if target == phi => Some((phi, value)),
                _ => None,
            })
        };
        edge.values = phis.iter().copied().map(assigned).collect::<Option<_>>()?;
    }
    Some(edges)
}

/// Adds the breaks from `construct` that are in the region of `place`, at any depth.
fn find_breaks(function: &Function, construct: ValueId, place: Edge, edges: &mut Vec<Edge>) {
    for &value in &function.regions[place.region] {
        let op = function.op(value);
        if matches!(*op, Op::Break { target, .. } if target == construct) {
            return edges.push(place);
        }
        let (depth, is_in_loop) = (place.depth + 1, place.is_in_loop || matches!(op, Op::Loop(_)));
        let is_in_switch = place.is_in_switch || matches!(op, Op::Switch(_));
        op.for_each_region(|region| {
            find_breaks(
                function,
                construct,
                Edge { region, depth, is_in_loop, is_in_switch, values: Vec::new() },
                edges,
            );
        });
    }
}

/// A region without its jump, as the code and the assignments that end it.
pub fn split_assignments(function: &Function, region: RegionId) -> (&[ValueId], &[ValueId]) {
    let values = &function.regions[region];
    let values = &values[..values.len() - usize::from(function.is_terminated(region))];
    let count = values.iter().rev().take_while(|&&value| matches!(function.op(value), Op::Assign { .. })).count();
    values.split_at(values.len() - count)
}

impl Edge {
    /// What a value that follows the construct is when control has come this way.
    pub fn resolve(&self, value: ValueId) -> ValueId {
        self.values.iter().find(|&&(phi, _)| phi == value).map_or(value, |&(_, assigned)| assigned)
    }

    /// Makes this edge run a copy of instructions that follow the construct. If they end in a jump, it goes there.
    pub fn append_copy(&self, function: &mut Function, values: &[ValueId]) {
        let mut renamed = self.values.iter().copied().collect();
        duplicate(function, values, &mut renamed);
        let copies = rewire(function, values, &renamed);
        let jump = if function.is_terminated(self.region) { function.regions[self.region].pop() } else { None };
        function.regions[self.region].extend(copies);
        if !function.is_terminated(self.region) {
            function.regions[self.region].extend(jump);
        }
    }
}

/// Makes a twin of each instruction, at any depth. All must exist before any is rewired, as a phi follows its `Assign`.
fn duplicate(function: &mut Function, values: &[ValueId], renamed: &mut FxHashMap<ValueId, ValueId>) {
    for &value in values {
        renamed.insert(value, function.instructions.push(function.instructions[value].clone()));
        for region in function.op(value).regions() {
            duplicate(function, &function.regions[region].clone(), renamed);
        }
    }
}

/// Makes the twins of some instructions refer to one another, and returns them.
fn rewire(function: &mut Function, values: &[ValueId], renamed: &FxHashMap<ValueId, ValueId>) -> Vec<ValueId> {
    let rename = |value| renamed.get(&value).copied().unwrap_or(value);
    for &value in values {
        let Instruction { mut op, .. } = function.instructions[value].clone();
        op.map_operands(rename);
        if let Some(target) = op.target_mut() {
            *target = rename(*target);
        }
        op.map_regions(|region| {
            let twins = rewire(function, &function.regions[region].clone(), renamed);
            function.regions.push(twins)
        });
        function.instructions[rename(value)].op = op;
    }
    values.iter().copied().map(rename).collect()
}
