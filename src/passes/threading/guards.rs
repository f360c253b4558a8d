//! Joins two tests in a row that jump to the same place, since each exit from a loop costs a GPU some bookkeeping.
//!
//! ```text
//! if a { assign(%p) x; break(%l) } {}      =>      if a or b { assign(%p) select a, x, y; break(%l) } {}
//! if b { assign(%p) y; break(%l) } {}
//! ```

use super::MAX_COPIED;
use super::edges::split_assignments;
use crate::ir::{BinaryOperator, Function, Op, RegionId, Type, UnaryOperator, ValueId};

/// More selections than this cost more than the second exit.
const MAX_SELECTIONS: usize = 2;

/// An `If` that does nothing but assign phis and leave a loop.
struct Guard {
    branch: ValueId,
    condition: ValueId,
    /// Whether it jumps if the condition holds.
    is_positive: bool,
    arm: RegionId,
    target: ValueId,
    /// Each `Assign`, with its phi and its value.
    assignments: Vec<[ValueId; 3]>,
}

/// Returns whether anything changed. The phis stay exact, but the function is worth optimising again.
///
/// This comes after all threading, which could no longer tell the two exits apart.
pub fn join_guards(function: &mut Function) -> bool {
    let mut changed = false;
    for region in function.regions.ids() {
        let mut index = 0;
        while index < function.regions[region].len() {
            let is_joined = join_to_next(function, region, index);
            changed |= is_joined;
            index += usize::from(!is_joined);
        }
    }
    changed
}

/// Joins the guard at `index` of a region to the next one, which stays. Returns whether it did.
fn join_to_next(function: &mut Function, region: RegionId, index: usize) -> bool {
    let values = &function.regions[region];
    let Some(first) = Guard::of(function, values[index]) else { return false };
    let between = values[index + 1..].iter().take(MAX_COPIED).take_while(|&&value| function.is_speculatable(value));
    let position = index + 1 + between.count();
    let Some(second) = values.get(position).and_then(|&value| Guard::of(function, value)) else { return false };
    let pairs = || first.assignments.iter().zip(&second.assignments);
    let is_alike = first.target == second.target
        && first.assignments.len() == second.assignments.len()
        && pairs().all(|(one, other)| one[1] == other[1] && function.type_of(one[1]).is_native());
    let is_defined = |value| *function.op(value) != Op::Undefined;
    let differ = |one, other| one != other && is_defined(one) && is_defined(other);
    if !is_alike || pairs().filter(|(one, other)| differ(one[2], other[2])).count() > MAX_SELECTIONS {
        return false;
    }
    let (mut tests, span) = (Vec::new(), function.instructions[second.branch].span);
    let [first_jumps, second_jumps] = [&first, &second].map(|guard| guard.jump_condition(function, &mut tests));
    let condition = function.create(Op::Binary(BinaryOperator::Or, first_jumps, second_jumps), Type::BOOL, span);
    for (&[_, phi, if_true], &[assignment, _, if_false]) in pairs() {
        let selection = Op::Select { condition: first_jumps, if_true, if_false };
        let value = function.create(selection, function.type_of(phi), span);
        function.regions[second.arm].insert(0, value);
        function.instructions[assignment].op = Op::Assign { phi, value };
    }
    let otherwise = function.regions.push(Vec::new());
    function.instructions[second.branch].op = Op::If { condition, then: second.arm, otherwise };
    function.regions[region].splice(position..position, tests.into_iter().chain([condition]));
    function.regions[region].remove(index);
    true
}

impl Guard {
    fn of(function: &Function, branch: ValueId) -> Option<Self> {
        let Op::If { condition, then, otherwise } = *function.op(branch) else { return None };
        let is_positive = function.regions[otherwise].is_empty();
        let (arm, other) = if is_positive { (then, otherwise) } else { (otherwise, then) };
        let Op::Break { target, .. } = *function.op(*function.regions[arm].last()?) else { return None };
        let (code, assignments) = split_assignments(function, arm);
        let parts = |&assignment: &ValueId| match *function.op(assignment) {
            Op::Assign { phi, value } => Some([assignment, phi, value]),
            _ => None,
        };
        let is_guard =
            code.is_empty() && function.regions[other].is_empty() && matches!(function.op(target), Op::Loop(_));
        let assignments = is_guard.then(|| assignments.iter().filter_map(parts).collect())?;
        Some(Self { branch, condition, is_positive, arm, target, assignments })
    }

    /// The condition under which it jumps. `added` gets any new instruction.
    fn jump_condition(&self, function: &mut Function, added: &mut Vec<ValueId>) -> ValueId {
        if self.is_positive {
            return self.condition;
        }
        let span = function.instructions[self.branch].span;
        added.push(function.create(Op::Unary(UnaryOperator::Not, self.condition), Type::BOOL, span));
        added[added.len() - 1]
    }
}
