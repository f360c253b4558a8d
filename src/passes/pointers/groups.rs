//! Makes an array of private variables that have one type, if some access cannot tell them apart.
//!
//! The variables of a group get consecutive addresses that are a power of two apart, so the high bits of a pointer are
//! the index. No memory is spent on the gaps, since private memory has no strides.

use std::collections::{BTreeMap, BTreeSet};

use super::flow::Root;
use super::placement::Variables;
use crate::ir::{Constant, ConstantKind, Module};
use crate::passes::globals::define_global;
use crate::source::Span;

/// Larger variables share the array of words, which can be longer than one constant.
const MAX_SIZE: u64 = 32 << 10;
const MAX_MEMBERS: usize = 256;

/// The private variables that one access may reach, and the first such access.
pub type Choices = BTreeMap<Vec<Root>, Span>;

/// A variable's place in its group.
#[derive(Clone, Copy)]
pub struct Membership {
    /// The first variable of the group.
    pub leader: Root,
    pub index: u32,
}

/// Puts the variables that are linked by choices into a group, or else marks them all for the array of words.
pub fn form_groups(module: &Module, variables: &mut Variables, choices: &Choices) {
    for (members, span) in components(choices) {
        let first = &variables[&members[0]];
        let (ty, layout) = (first.ty, module.layout(first.ty));
        let is_uniform = members.iter().all(|root| variables[root].ty == ty && variables[root].fallback.is_none());
        let fits = !layout.has_opaque && layout.size <= MAX_SIZE && members.len() <= MAX_MEMBERS;
        // A pointer to the end of one must not lead to the next.
        let stride = (layout.size + 1).next_power_of_two().max(4);
        let stride = members.iter().map(|root| variables[root].alignment).fold(stride, u64::max);
        for (index, root) in (0..).zip(&members) {
            let variable = &mut variables[root];
            if is_uniform && fits && stride <= 2 * MAX_SIZE {
                (variable.group, variable.alignment) = (Some(Membership { leader: members[0], index }), stride);
            } else {
                variable.fallback.get_or_insert(variable.escape.unwrap_or(span));
            }
        }
    }
}

/// The sets of variables that choices connect, each in order, with one of its accesses.
fn components(choices: &Choices) -> Vec<(Vec<Root>, Span)> {
    let mut neighbours: BTreeMap<Root, Vec<Root>> = BTreeMap::new();
    for pair in choices.keys().flat_map(|roots| roots.windows(2)) {
        neighbours.entry(pair[0]).or_default().push(pair[1]);
        neighbours.entry(pair[1]).or_default().push(pair[0]);
    }
    let mut components = Vec::new();
    for (roots, &span) in choices {
        let (mut members, mut pending) = (BTreeSet::new(), vec![roots[0]]);
        while let Some(root) = pending.pop() {
            if let Some(others) = neighbours.remove(&root) {
                members.insert(root);
                pending.extend(others);
            }
        }
        components.extend((!members.is_empty()).then(|| (members.into_iter().collect(), span)));
    }
    components
}

/// Makes an array the home of each group.
pub fn define_groups(module: &mut Module, variables: &mut Variables) {
    let mut groups: BTreeMap<Root, BTreeMap<u32, Root>> = BTreeMap::new();
    for (&root, membership) in variables.iter().filter_map(|(root, variable)| Some((root, variable.group?))) {
        groups.entry(membership.leader).or_default().insert(membership.index, root);
    }
    for (leader, members) in groups {
        let (item, span) = (variables[&leader].ty, variables[&leader].span);
        let initial: Vec<_> = members.values().map(|root| variables[root].initial_value(module)).collect();
        let contents = initial.iter().any(Option::is_some).then(|| {
            let undefined = module.constants.push(Constant { ty: item, kind: ConstantKind::Undefined });
            ConstantKind::Composite(initial.iter().map(|value| value.unwrap_or(undefined)).collect())
        });
        let ty = module.define_array(item, members.len() as u32);
        let array = define_global(module, &variables[&leader].name, ty, contents, span);
        members.values().for_each(|root| variables[root].home = Some((array, 0)));
    }
}
