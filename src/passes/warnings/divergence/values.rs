//! The facts of what an instruction computes.

use rspirv::spirv::{self, GroupOperation};

use super::control::State;
use super::facts::{Cause, Fact, Facts, Position, Source};
use super::group::Group;
use super::ids::{Id, length_of_range};
use super::{Frame, Walker, operations};
use crate::gpu::Intrinsic;
use crate::gpu::intrinsics::Fold;
use crate::ir::{AtomicOperator, Definition, Instruction, Op, Type, ValueId};
use crate::spirv::grammar;

/// The lanes of a longer vector are not told apart.
const MAX_LANES: u32 = 16;

impl Walker<'_> {
    pub fn facts(&self, frame: &Frame, value: ValueId) -> Facts {
        match *frame.function.op(value) {
            Op::Parameter(index) => {
                frame.invocation.arguments.get(index as usize).map(|(facts, _)| facts.clone()).unwrap_or_default()
            }
            Op::Constant(constant) => self.constant(constant),
            Op::Global(id) => self.address_of(id, 0),
            _ => frame.values[value].clone(),
        }
    }

    /// The bits of a scalar that is a constant, in this call at least.
    pub fn number(&self, frame: &Frame, value: ValueId) -> Option<u64> {
        match *frame.function.op(value) {
            Op::Bits(bits) => Some(bits),
            Op::Parameter(index) => frame.invocation.arguments.get(index as usize)?.1,
            _ => None,
        }
    }

    /// Of an instruction that does not affect control.
    pub fn evaluate(&mut self, frame: &Frame, value: ValueId, state: &mut State) -> Facts {
        let (module, function) = (self.subject.module, frame.function);
        let Instruction { ref op, ty, span, .. } = function.instructions[value];
        let size = module.size_of(ty);
        match *op {
            _ if op.is_leaf() => Facts::default(),
            Op::Local(ref local) => self.declare(local.ty, Facts::default(), state),
            Op::Spill(copied) => self.declare(function.type_of(copied), self.facts(frame, copied), state),
            Op::Load { pointer, .. } | Op::Atomic { pointer, operator: AtomicOperator::Load, .. } => {
                self.load(&self.facts(frame, pointer), size, span, state)
            }
            Op::Store { pointer, value, .. } => {
                let size = module.size_of(function.type_of(value));
                self.store(&self.facts(frame, pointer), &self.facts(frame, value), size, state);
                Facts::default()
            }
            Op::Atomic { .. } => Facts::differing(size, self.own_cause(Source::Atomic, frame, value)),
            Op::Offset(base, bytes) => offset(self.facts(frame, base), bytes),
            Op::Index { base, index, stride } => self.index(frame, base, index, stride, state),
            Op::Cast(same) | Op::Wrap { payload: same, .. } => self.facts(frame, same),
            Op::Bitcast(same) if !matches!(ty, Type::Vector(..)) && !ty.is_float() => self.facts(frame, same),
            Op::Construct(_) | Op::Splat(_) | Op::Extract(..) => self.rearrange(frame, op, ty),
            Op::Select { condition, if_true, if_false } if function.type_of(condition) == Type::BOOL => {
                let mut facts = Facts::differing(size, self.facts(frame, condition).cause());
                facts.include(0, &self.facts(frame, if_true));
                facts.include(0, &self.facts(frame, if_false));
                facts
            }
            Op::Intrinsic(intrinsic, _) if matches!(intrinsic.row().fold, Some(Fold::Lanewise(_))) => {
                self.arithmetic(frame, op, ty)
            }
            Op::Intrinsic(..) | Op::Assembly(_) => Facts::differing(size, self.operation(frame, value, state)),
            _ if let Some(length) = length_of_range(function, op) => {
                Facts::differing(size, self.facts(frame, length).cause())
            }
            _ => self.arithmetic(frame, op, ty),
        }
    }

    fn index(&self, frame: &Frame, base: ValueId, index: ValueId, stride: u64, state: &State) -> Facts {
        if let Some(known) = self.number(frame, index) {
            return offset(self.facts(frame, base), known.wrapping_mul(stride) as i64);
        }
        let (mut facts, size) =
            (self.indexed(self.facts(frame, base), state), self.subject.module.size_of(Type::GENERIC));
        facts.include(0, &Facts::differing(size, self.facts(frame, index).cause()));
        facts
    }

    /// Builds a value of `ty` from parts, or takes it from a larger one.
    fn rearrange(&mut self, frame: &Frame, op: &Op, ty: Type) -> Facts {
        let (module, mut facts) = (self.subject.module, Facts::default());
        match *op {
            Op::Splat(item) => return self.facts(frame, item).spread(module.size_of(ty)),
            Op::Extract(whole, index) => {
                let outer = frame.function.type_of(whole);
                let is_union = matches!(module.definition(outer), Some(Definition::Union { .. }));
                let start = if is_union { 0 } else { module.shape(outer).part(index).1 };
                return self.facts(frame, whole).part(start..start + module.size_of(ty));
            }
            Op::Construct(ref parts) => {
                for (index, &part) in (0..).zip(parts) {
                    self.steps += facts.len();
                    facts.include(module.shape(ty).part(index).1, &self.facts(frame, part));
                }
            }
            _ => {}
        }
        facts
    }

    /// Lane by lane, where the operands have the lanes of the result.
    fn arithmetic(&self, frame: &Frame, op: &Op, ty: Type) -> Facts {
        let (module, mut facts) = (self.subject.module, Facts::default());
        let lanes_of = |ty| if let Type::Vector(_, lanes @ ..=MAX_LANES) = ty { u64::from(lanes) } else { 1 };
        op.for_each_operand(|operand| {
            let (known, operand_type) = (self.facts(frame, operand), frame.function.type_of(operand));
            let lanes = if lanes_of(ty) == lanes_of(operand_type) { lanes_of(ty) } else { 1 };
            let [from, to] = [operand_type, ty].map(|ty| module.size_of(ty) / lanes);
            for lane in 0..lanes {
                let own = known.part(lane * from..(lane + 1) * from);
                let id = |extent| Id { operand, lane, extent };
                let fact = match own.only() {
                    Some(&Fact::Counts(cause, extent)) if self.keeps_the_count(frame, op, ty, id(extent)) => {
                        Some(Fact::Counts(cause, extent))
                    }
                    Some(&Fact::Counts(_, extent)) if self.drops_the_count(frame, op, id(extent)) => None,
                    _ => own.cause().map(Fact::Differs),
                };
                fact.map(|fact| facts.add(lane * to..(lane + 1) * to, fact));
            }
        });
        facts
    }

    /// Why the result of an intrinsic or of assembly may differ.
    fn operation(&mut self, frame: &Frame, value: ValueId, state: &State) -> Option<Cause> {
        let Instruction { ref op, span, .. } = frame.function.instructions[value];
        let mut cause = None;
        op.for_each_operand(|operand| {
            let facts = self.facts(frame, operand);
            cause = cause.or_else(|| self.load(&facts, u64::MAX, span, state).cause());
        });
        let Op::Assembly(assembly) = op else { return self.intrinsic(frame, value, cause) };
        let has = |test: fn(spirv::Op) -> bool| operations::has_instruction(self.subject, assembly, test);
        if has(|op| grammar::is_atomic(op) && op != spirv::Op::AtomicLoad) {
            return self.own_cause(Source::Atomic, frame, value);
        }
        cause.filter(|_| !has(|op| format!("{op:?}").starts_with("Group")))
    }

    /// `cause` is why an operand may differ.
    fn intrinsic(&self, frame: &Frame, value: ValueId, cause: Option<Cause>) -> Option<Cause> {
        use Intrinsic::*;
        let Op::Intrinsic(intrinsic, operands) = frame.function.op(value) else { return cause };
        let is_a = |kind: GroupOperation| self.number(frame, operands[0]) == Some(kind as u64);
        let is_shared = match intrinsic {
            DxCoarse | DyCoarse | WidthCoarse | QuadBroadcast => self.group == Group::Quad,
            All | Any | AllEqual | Ballot | Broadcast | BroadcastFirst => self.group.is_within_subgroup(),
            Shuffle => self.group.is_within_subgroup() && self.facts(frame, operands[1]).cause().is_none(),
            BallotCount | ScanAdd | ScanMul | ScanMin | ScanMax | ScanAnd | ScanOr | ScanXor => {
                if is_a(GroupOperation::InclusiveScan) || is_a(GroupOperation::ExclusiveScan) {
                    return cause.or(self.own_cause(Source::Subgroup, frame, value));
                }
                self.group == Group::Quad || (self.group.is_within_subgroup() && is_a(GroupOperation::Reduce))
            }
            Elect | InverseBallot => return self.own_cause(Source::Subgroup, frame, value),
            _ => false,
        };
        if is_shared { None } else { cause }
    }

    /// For a result that differs whatever the operands are, unless the invocation is alone.
    fn own_cause(&self, source: Source, frame: &Frame, value: ValueId) -> Option<Cause> {
        let is_alone = self.group == Group::Workgroup(Some([1; 3]));
        (!is_alone).then_some(Cause { source, span: frame.function.instructions[value].span })
    }
}

fn offset(pointer: Facts, bytes: i64) -> Facts {
    pointer.moved(|target| match target.position {
        Position::At(offset) => Position::At(offset.wrapping_add_signed(bytes)),
        ref unknown => unknown.clone(),
    })
}
