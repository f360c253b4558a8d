//! Brings a function from semantic analysis into the smaller form that the other passes work on.
//!
//! Constructs yield nothing and phis carry their values; no `Break` names an `If`; and unions are
//! reinterpreted as a whole, so that `Extract` of one means a part of its [shape](crate::ir::Shape). A small switch
//! becomes branches.

use crate::index::Table;
use crate::ir::{BinaryOperator, Case, Comparison, Definition, Function, Module, Op, RegionId, Type, ValueId};
use crate::source::Span;

/// A switch that lists no more values than this is cheaper as branches. Mesa makes branches of it anyway, but inside a
/// loop, and a jump out of a switch needs a flag.
const MAX_BRANCHED_VALUES: usize = 6;

/// From [`Phase::Analysed`](crate::ir::Phase::Analysed) to the next phase, in place.
pub fn prepare(module: &Module, function: &mut Function) {
    let Some(body) = function.body else { return };
    function.regions.ids().for_each(|region| branch_small_switches(function, region));
    let labels = vec![Label::default(); function.instructions.len()].into();
    Preparer { module, function, labels }.region(body);
}

/// Replaces the small switches that a region lists by chains of `If`. The first of each keeps the id, for jumps to name.
fn branch_small_switches(function: &mut Function, region: RegionId) {
    for index in (0..function.regions[region].len()).rev() {
        let value = function.regions[region][index];
        let Op::Switch(switch) = function.op(value) else { continue };
        if !(1..=MAX_BRANCHED_VALUES).contains(&switch.cases.iter().map(|case| case.values.len()).sum()) {
            continue;
        }
        let (switch, span) = (switch.clone(), function.instructions[value].span);
        let mut otherwise = switch.default;
        for case in switch.cases.iter().rev().filter(|case| !case.values.is_empty()) {
            let mut values = test_case(function, switch.selector, case, span);
            let branch = Op::If { condition: values[values.len() - 1], then: case.body, otherwise };
            values.push(function.create(branch, Type::Void, span));
            otherwise = function.regions.push(values);
        }
        let mut values = std::mem::take(&mut function.regions[otherwise]);
        let first = values.pop().expect("the switch lists a value");
        function.instructions[value].op = std::mem::replace(&mut function.instructions[first].op, Op::Undefined);
        function.regions[region].splice(index..index, values);
    }
}

/// New instructions, of which the last says whether the selector has one of a case's values.
fn test_case(function: &mut Function, selector: ValueId, case: &Case, span: Span) -> Vec<ValueId> {
    let mut values = Vec::new();
    for &bits in &case.values {
        let earlier = values.last().copied();
        let constant = function.create(Op::Bits(bits.into()), function.type_of(selector), span);
        let is_equal = function.create(Op::Compare(Comparison::Equal, selector, constant), Type::BOOL, span);
        values.push(is_equal);
        let either = earlier.map(|earlier| Op::Binary(BinaryOperator::Or, earlier, is_equal));
        values.extend(either.map(|op| function.create(op, Type::BOOL, span)));
    }
    values
}

struct Preparer<'m> {
    module: &'m Module,
    function: &'m mut Function,
    labels: Table<ValueId, Label>,
}

#[derive(Clone, Copy, Default)]
struct Label {
    /// Where a construct went when a phi took its id.
    moved: Option<ValueId>,
    is_target: bool,
}

impl Preparer<'_> {
    fn region(&mut self, region: RegionId) {
        let old = std::mem::take(&mut self.function.regions[region]);
        let mut values = Vec::with_capacity(old.len() + 1);
        for value in old {
            let span = self.function.instructions[value].span;
            let replacement = match *self.function.op(value) {
                Op::Wrap { payload, .. } => Some(Op::Reinterpret(payload)),
                Op::Extract(whole, _) if self.is_union(whole) => Some(Op::Reinterpret(whole)),
                Op::Continue(target) => self.labels[target].moved.map(Op::Continue),
                Op::Break { target, value } => {
                    self.labels[target].is_target = true;
                    values.extend(
                        value.map(|value| self.function.create(Op::Assign { phi: target, value }, Type::Void, span)),
                    );
                    Some(Op::Break { target: self.labels[target].moved.unwrap_or(target), value: None })
                }
                ref op if op.is_construct() => {
                    self.prepare_construct(value);
                    values.extend(self.labels[value].moved);
                    None
                }
                _ => None,
            };
            if let Some(op) = replacement {
                self.function.instructions[value].op = op;
            }
            values.push(value);
        }
        self.function.regions[region] = values;
    }

    fn is_union(&self, value: ValueId) -> bool {
        matches!(self.module.definition(self.function.type_of(value)), Some(Definition::Union { .. }))
    }

    fn prepare_construct(&mut self, value: ValueId) {
        let regions = self.function.op(value).regions();
        if self.function.type_of(value) != Type::Void {
            self.labels[value].moved = Some(self.displace(value, Op::Phi));
        }
        regions.into_iter().for_each(|region| self.region(region));
        let label = self.labels[value].moved.unwrap_or(value);
        if self.labels[value].is_target && matches!(self.function.op(label), Op::If { .. }) {
            let body = self.function.regions.next_id();
            let inner = self.displace(label, Op::Block(body));
            self.function.regions.push(vec![inner]);
        }
    }

    /// Gives the id of a construct to `op`, and returns the construct's new one.
    fn displace(&mut self, value: ValueId, op: Op) -> ValueId {
        let instruction = &mut self.function.instructions[value];
        let (construct, span) = (std::mem::replace(&mut instruction.op, op), instruction.span);
        self.function.create(construct, Type::Void, span)
    }
}
