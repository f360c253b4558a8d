//! Removes the instructions that nothing depends on.

use crate::index::Table;
use crate::ir::{Function, Op, RegionId, Type, ValueId};

/// What is left of a function.
#[derive(Clone, Copy, Default)]
pub struct Census {
    pub instructions: usize,
    pub has_locals: bool,
}

#[derive(Clone, Copy, Default)]
struct Node {
    is_live: bool,
    /// The construct around this instruction.
    parent: Option<ValueId>,
    /// From a phi, through all that assign it.
    next_assign: Option<ValueId>,
}

/// Afterwards an unlisted instruction is either a floating value in use, or `Op::Undefined`.
pub fn sweep(function: &mut Function) -> Census {
    let mut nodes: Table<ValueId, Node> = vec![Node::default(); function.instructions.len()].into();
    let mut pending = Vec::with_capacity(function.instructions.len());
    if let Some(body) = function.body {
        link(function, body, None, &mut nodes, &mut pending);
    }
    let mut census = Census::default();
    while let Some(value) = pending.pop() {
        if std::mem::replace(&mut nodes[value].is_live, true) {
            continue;
        }
        let first = pending.len();
        let mut has_copies = false;
        function.op(value).for_each_operand(|mut operand| {
            while let Op::Copy(original) = *function.op(operand) {
                (operand, has_copies) = (original, true);
            }
            pending.push(operand);
        });
        let op = &mut function.instructions[value].op;
        if has_copies {
            let mut originals = pending[first..].iter();
            op.map_operands(|operand| originals.next().copied().unwrap_or(operand));
        }
        census.instructions += usize::from(!op.is_leaf());
        census.has_locals |= matches!(op, Op::Local(_));
        pending.extend(nodes[value].parent.into_iter().chain(nodes[value].next_assign));
    }
    for region in function.regions.as_mut_slice() {
        region.retain(|&value| nodes[value].is_live);
    }
    for value in function.instructions.ids().filter(|&value| !nodes[value].is_live) {
        (function.instructions[value].op, function.instructions[value].ty) = (Op::Undefined, Type::Void);
    }
    census
}

/// Fills in `nodes`, and collects the instructions that are needed whatever uses them.
fn link(
    function: &Function,
    region: RegionId,
    parent: Option<ValueId>,
    nodes: &mut Table<ValueId, Node>,
    needed: &mut Vec<ValueId>,
) {
    for &value in &function.regions[region] {
        nodes[value].parent = parent;
        let op = function.op(value);
        if let Op::Assign { phi, .. } = *op {
            nodes[value].next_assign = nodes[phi].next_assign.replace(value);
        } else if op.has_effect() || op.is_terminator() || matches!(op, Op::Loop(_)) {
            needed.push(value);
        }
        op.for_each_region(|inner| link(function, inner, Some(value), nodes, needed));
    }
}
