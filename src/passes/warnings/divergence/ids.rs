//! Arithmetic on the id of an invocation, some of which gives the same for a whole workgroup.
//!
//! The ids of a workgroup start at a multiple of its extent and stay below the next, so `id / 64` and `id < 1024` agree
//! in a workgroup of 64. A program that counts on that is right.

use super::facts::Fact;
use super::{Frame, Walker};
use crate::ir::{BinaryOperator, Comparison, ConstantId, ConstantKind, Function, Op, Scalar, Type, ValueId};

/// How many operations are searched for a factor.
const MAX_DEPTH: u32 = 4;

/// One lane of an operand that [counts](Fact::Counts).
#[derive(Clone, Copy)]
pub struct Id {
    pub operand: ValueId,
    pub lane: u64,
    pub extent: u32,
}

impl Walker<'_> {
    /// Whether the result of an operation on an id, which is a `ty`, counts in the same way.
    pub fn keeps_the_count(&self, frame: &Frame, op: &Op, ty: Type, id: Id) -> bool {
        use BinaryOperator::{Add, AddWrap, Subtract, SubtractWrap};
        match *op {
            Op::Convert(_) => matches!(ty.lane(), Some(Scalar::Int { .. })),
            Op::Binary(Add | AddWrap | Subtract | SubtractWrap, left, right) if left == id.operand => {
                self.is_multiple(frame, right, id, MAX_DEPTH)
            }
            Op::Binary(Add | AddWrap, left, _) => self.is_multiple(frame, left, id, MAX_DEPTH),
            _ => false,
        }
    }

    /// Whether the id makes no difference to the result of an operation.
    pub fn drops_the_count(&self, frame: &Frame, op: &Op, id: Id) -> bool {
        use BinaryOperator::{And, Divide, DivideFloor, ShiftRight, Subtract, SubtractWrap};
        use Comparison::{Greater, GreaterEqual, Less, LessEqual};
        let (Op::Binary(_, left, right) | Op::Compare(_, left, right)) = *op else { return false };
        let is_first = left == id.operand;
        let other = if is_first { right } else { left };
        let is_multiple = || self.is_multiple(frame, other, id, MAX_DEPTH);
        let gives_multiple = |function: fn(u64) -> Option<u64>| {
            self.lane(frame, other, id.lane).and_then(function).is_some_and(|number| number % u64::from(id.extent) == 0)
        };
        match (op, is_first) {
            (Op::Binary(Divide | DivideFloor, ..), true) => is_multiple(),
            (Op::Binary(ShiftRight, ..), true) => gives_multiple(|bits| 1_u64.checked_shl(bits as u32)),
            (Op::Binary(And, ..), _) => id.extent.is_power_of_two() && is_multiple(),
            (Op::Binary(Subtract | SubtractWrap, ..), _) => self.counts_alike(frame, other, id),
            (Op::Compare(Less | GreaterEqual, ..), true) | (Op::Compare(Greater | LessEqual, ..), false) => {
                is_multiple()
            }
            (Op::Compare(Less | GreaterEqual | Greater | LessEqual, ..), _) => {
                gives_multiple(|last| last.checked_add(1))
            }
            _ => false,
        }
    }

    fn counts_alike(&self, frame: &Frame, value: ValueId, id: Id) -> bool {
        let size = frame.function.type_of(value).lane().map_or(0, Scalar::size);
        let facts = self.facts(frame, value).part(id.lane * size..(id.lane + 1) * size);
        matches!(facts.only(), Some(&Fact::Counts(_, extent)) if extent == id.extent)
    }

    fn is_multiple(&self, frame: &Frame, value: ValueId, id: Id, depth: u32) -> bool {
        let has_factor = |factor| depth > 0 && self.is_multiple(frame, factor, id, depth - 1);
        match *frame.function.op(value) {
            Op::Binary(BinaryOperator::Multiply | BinaryOperator::MultiplyWrap, left, right) => {
                has_factor(left) || has_factor(right)
            }
            Op::Convert(narrower) => !frame.function.type_of(narrower).is_float() && has_factor(narrower),
            _ => self.lane(frame, value, id.lane).is_some_and(|number| number % u64::from(id.extent) == 0),
        }
    }

    /// The bits of a constant number, or of one lane of a constant vector.
    fn lane(&self, frame: &Frame, value: ValueId, lane: u64) -> Option<u64> {
        let kind = |constant: ConstantId| &self.subject.module.constants[constant].kind;
        let item = match *frame.function.op(value) {
            Op::Constant(constant) => match kind(constant) {
                ConstantKind::Composite(items) => *items.get(lane as usize)?,
                ConstantKind::Repeated(item) => *item,
                _ => constant,
            },
            _ => return self.number(frame, value),
        };
        if let ConstantKind::Bits(bits) = kind(item) { bits.try_into().ok() } else { None }
    }
}

/// The `length` in `(start + length) - start`, which is how a loop over a range counts its iterations.
pub fn length_of_range(function: &Function, op: &Op) -> Option<ValueId> {
    use BinaryOperator::{Add, AddWrap, Subtract, SubtractWrap};
    let plain = |value| if let Op::Convert(narrower) = *function.op(value) { narrower } else { value };
    let Op::Binary(Subtract | SubtractWrap, end, start) = *op else { return None };
    let Op::Binary(Add | AddWrap, left, length) = *function.op(plain(end)) else { return None };
    (plain(left) == plain(start)).then_some(length)
}
