//! Short ways to add the common instructions.

use super::{Builder, mask};
use crate::ir::{BinaryOperator, Comparison, Local, Op, Scalar, Space, Type, UnaryOperator, ValueId, Values};

impl Builder<'_> {
    /// A constant of a type that has no parts, from its bits.
    pub fn bits(&mut self, ty: Type, bits: u64) -> ValueId {
        let width = ty.lane().or(self.module.usize().lane()).map_or(64, Scalar::bits);
        self.add_unfolded(Op::Bits(bits & mask(width)), ty)
    }

    /// A constant integer of any width, or a vector of them.
    pub fn integer(&mut self, ty: Type, number: u64) -> ValueId {
        match (ty, self.module.shape(ty).count()) {
            (_, 0) => self.bits(ty, number),
            (Type::Vector(lane, _), _) => {
                let lane = self.integer(Type::Scalar(lane), number);
                self.add(Op::Splat(lane), ty)
            }
            (_, limbs) => {
                let limbs =
                    (0..limbs).map(|limb| self.word(number.checked_shr(32 * limb).unwrap_or(0) as u32)).collect();
                self.add(Op::Construct(limbs), ty)
            }
        }
    }

    /// A constant `u32`.
    pub fn word(&mut self, word: u32) -> ValueId {
        self.bits(Type::U32, word.into())
    }

    pub fn undefined(&mut self, ty: Type) -> ValueId {
        self.add_unfolded(Op::Undefined, ty)
    }

    /// The bits of a constant that has no parts.
    pub fn as_bits(&self, value: ValueId) -> Option<u64> {
        match *self.op(value) {
            Op::Bits(bits) => Some(bits),
            _ => None,
        }
    }

    pub fn not(&mut self, value: ValueId) -> ValueId {
        self.add(Op::Unary(UnaryOperator::Not, value), self.type_of(value))
    }

    /// An operation whose result has the type of its left operand.
    pub fn binary(&mut self, operator: BinaryOperator, left: ValueId, right: ValueId) -> ValueId {
        self.add(Op::Binary(operator, left, right), self.type_of(left))
    }

    /// The same with a constant on the right.
    pub fn binary_with(&mut self, operator: BinaryOperator, left: ValueId, right: u64) -> ValueId {
        let ty = self.type_of(left);
        let is_shift = matches!(operator, BinaryOperator::ShiftLeft | BinaryOperator::ShiftRight);
        let right = self.integer(if is_shift { Type::U32 } else { ty }, right);
        self.binary(operator, left, right)
    }

    pub fn compare(&mut self, comparison: Comparison, left: ValueId, right: ValueId) -> ValueId {
        self.add(Op::Compare(comparison, left, right), self.type_of(left).with_lane(Scalar::Bool))
    }

    /// A comparison with a constant on the right.
    pub fn compare_with(&mut self, comparison: Comparison, left: ValueId, right: u64) -> ValueId {
        let right = self.integer(self.type_of(left), right);
        self.compare(comparison, left, right)
    }

    pub fn convert(&mut self, value: ValueId, ty: Type) -> ValueId {
        self.add(Op::Convert(value), ty)
    }

    pub fn bitcast(&mut self, value: ValueId, ty: Type) -> ValueId {
        self.add(Op::Bitcast(value), ty)
    }

    pub fn select(&mut self, condition: ValueId, if_true: ValueId, if_false: ValueId) -> ValueId {
        self.add(Op::Select { condition, if_true, if_false }, self.type_of(if_true))
    }

    /// One part of the value's [shape](crate::ir::Shape).
    pub fn extract(&mut self, whole: ValueId, index: u32) -> ValueId {
        self.add(Op::Extract(whole, index), self.module.shape(self.type_of(whole)).part(index).0)
    }

    /// The parts of a value that has few, or whose [indices](Self::indices) have been counted.
    pub fn parts(&mut self, whole: ValueId) -> Values {
        (0..self.module.shape(self.type_of(whole)).count()).map(|index| self.extract(whole, index)).collect()
    }

    /// Builds a value from its parts. The last limb of a wide integer may have stray bits.
    pub fn assemble(&mut self, ty: Type, mut parts: Values) -> ValueId {
        if let (Type::Scalar(Scalar::Int { bits, .. }), Some(last)) = (ty, parts.last_mut())
            && bits % 32 != 0
        {
            *last = self.binary_with(BinaryOperator::And, *last, mask(bits % 32));
        }
        self.add(Op::Construct(parts), ty)
    }

    /// A new variable that holds `value`.
    pub fn variable(&mut self, value: ValueId) -> ValueId {
        let local = Local::new("", self.type_of(value), 1);
        let variable = self.append(Op::Local(Box::new(local)), Type::Pointer(Space::Private, None));
        self.store(variable, value);
        variable
    }

    pub fn load(&mut self, pointer: ValueId, ty: Type) -> ValueId {
        self.add(Op::load(pointer), ty)
    }

    pub fn store(&mut self, pointer: ValueId, value: ValueId) {
        self.add(Op::store(pointer, value), Type::Void);
    }
}
