//! Brings a function from semantic analysis into the smaller form that the other passes work on.
//!
//! Constructs yield nothing and phis carry their values; no `Break` names an `If`; and unions are
//! reinterpreted as a whole, so that `Extract` of one means a part of its [shape](crate::ir::Shape).

use crate::index::Table;
use crate::ir::{Definition, Function, Module, Op, RegionId, Type, ValueId};

/// From [`Phase::Analysed`](crate::ir::Phase::Analysed) to the next phase, in place.
pub fn prepare(module: &Module, function: &mut Function) {
    let Some(body) = function.body else { return };
    let labels = vec![Label::default(); function.instructions.len()].into();
    Preparer { module, function, labels }.region(body);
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
