//! Local simplifications, applied to each instruction as it is built.

use super::{Builder, Piece, evaluate, mask};
use crate::ir::{
    BUFFER_STRIDE, BinaryOperator, Comparison, ConstantId, ConstantKind, Op, Scalar, Type, UnaryOperator, ValueId,
    Values,
};

const MAX_REGROUPED: u64 = 128;

impl Builder<'_> {
    /// A simpler way to the value of `op`, if there is one.
    pub(super) fn fold(&mut self, op: &Op, ty: Type) -> Option<ValueId> {
        match *op {
            Op::Constant(id) => self.fold_constant(id),
            Op::Bits(bits) => Some(self.integer(ty, bits)),
            Op::Copy(value) => Some(value),
            Op::Unary(operator, operand) => self.fold_unary(operator, operand, ty),
            Op::Binary(operator, left, right) => self.fold_binary(operator, left, right, ty),
            Op::Compare(comparison, left, right) => self.fold_compare(comparison, left, right),
            Op::Convert(operand) => self.fold_convert(operand, ty),
            Op::Bitcast(operand) => self.fold_bitcast(operand, ty),
            Op::Select { condition, if_true, if_false } => self.fold_select(condition, if_true, if_false),
            Op::Construct(ref parts) => self.fold_construct(parts, ty),
            Op::Splat(part) if *self.op(part) == Op::Undefined => Some(self.undefined(ty)),
            Op::Extract(whole, index) => self.fold_extract(whole, index, ty),
            Op::Reinterpret(value) => Some(self.read(&[Piece { offset: 0, value }], 0, ty)),
            Op::Offset(base, bytes) => self.fold_offset(base, bytes, ty),
            Op::Index { base, index, stride } if stride != BUFFER_STRIDE => {
                let bytes = self.signed_address(self.as_bits(index)?.wrapping_mul(stride));
                Some(self.add(Op::Offset(base, bytes), ty))
            }
            Op::Distance(end, start) => {
                let ((end, high), (start, low)) = (self.split_offset(end), self.split_offset(start));
                (end == start).then(|| self.bits(ty, high.wrapping_sub(low) as u64))
            }
            Op::Intrinsic(intrinsic, ref operands) => self.fold_intrinsic(intrinsic, operands, ty),
            Op::CallIndirect(pointer, ref arguments) => self.fold_call(pointer, arguments, ty),
            Op::Load { pointer, is_volatile: false, .. } => self.fold_load(pointer, ty),
            Op::Store { value, is_volatile: false, .. } => (*self.op(value) == Op::Undefined).then_some(value),
            Op::MultiplyHigh(left, right) => match (self.as_bits(left), self.as_bits(right)) {
                (Some(left), Some(right)) => Some(self.bits(ty, (left * right) >> 32)),
                (Some(0 | 1), _) | (_, Some(0 | 1)) => Some(self.bits(ty, 0)),
                _ => None,
            },
            _ => None,
        }
    }

    /// Leaves only arrays and structs as `Op::Constant`, so that other constants have one form.
    fn fold_constant(&mut self, id: ConstantId) -> Option<ValueId> {
        let module = self.module;
        let ty = module.constants[id].ty;
        Some(match module.constants[id].kind {
            ConstantKind::Undefined => self.undefined(ty),
            ConstantKind::Bits(ref bits) => {
                let bytes = bits.to_le_bytes();
                let limb = |index: usize| {
                    bytes.iter().skip(4 * index).take(4).rfold(0, |limb, &byte| limb << 8 | u32::from(byte))
                };
                match module.shape(ty).count() as usize {
                    0 => self.bits(ty, u64::from(limb(1)) << 32 | u64::from(limb(0))),
                    count => {
                        let limbs = (0..count).map(|index| self.word(limb(index))).collect();
                        self.add(Op::Construct(limbs), ty)
                    }
                }
            }
            ConstantKind::Address { global, offset } => {
                let pointer = Type::Pointer(module.globals[global].space, None);
                let base = self.add(Op::Global(global), pointer);
                self.add(Op::Offset(base, offset as i64), ty)
            }
            ConstantKind::Union { payload, .. } => {
                let payload = self.constant(payload);
                self.add(Op::Reinterpret(payload), ty)
            }
            ConstantKind::Repeated(part) => {
                let part = self.constant(part);
                self.add(Op::Splat(part), ty)
            }
            ConstantKind::Composite(ref parts) if matches!(ty, Type::Vector(..)) => {
                let lanes = parts.iter().map(|&part| self.constant(part)).collect();
                self.add(Op::Construct(lanes), ty)
            }
            ConstantKind::Composite(_) => return None,
        })
    }

    /// A constant of the module. One that is an address may add an instruction to the current region.
    pub fn constant(&mut self, id: ConstantId) -> ValueId {
        self.add(Op::Constant(id), self.module.constants[id].ty)
    }

    /// The bits of a constant scalar, or of every lane of a vector. An undefined value counts as zero.
    pub fn uniform_bits(&self, value: ValueId) -> Option<u64> {
        match *self.op(value) {
            Op::Bits(bits) => Some(bits),
            Op::Undefined if self.type_of(value).is_native() => Some(0),
            Op::Splat(lane) if matches!(self.type_of(value), Type::Vector(..)) => self.as_bits(lane),
            _ => None,
        }
    }

    /// A constant of a native type with these bits in every lane.
    fn uniform(&mut self, ty: Type, bits: u64) -> Option<ValueId> {
        (ty.lane()?.bits() <= 64).then(|| self.integer(ty, bits))
    }

    fn fold_unary(&mut self, operator: UnaryOperator, operand: ValueId, ty: Type) -> Option<ValueId> {
        if let Some(bits) = self.uniform_bits(operand) {
            return self.uniform(ty, evaluate::unary(operator, self.type_of(operand).lane()?, bits)?);
        }
        match (operator, self.op(operand)) {
            (UnaryOperator::Not, &Op::Unary(UnaryOperator::Not, inner)) => Some(inner),
            (UnaryOperator::Not, &Op::Compare(comparison, left, right)) if !self.type_of(left).is_float() => {
                Some(self.compare(negation(comparison), left, right))
            }
            _ => None,
        }
    }

    fn fold_binary(&mut self, operator: BinaryOperator, left: ValueId, right: ValueId, ty: Type) -> Option<ValueId> {
        use BinaryOperator::*;
        let scalar = self.type_of(left).lane().filter(|scalar| scalar.bits() <= 64)?;
        let constant = match (self.uniform_bits(left), self.uniform_bits(right)) {
            (Some(left), Some(right)) => return self.uniform(ty, evaluate::binary(operator, scalar, left, right)?),
            (Some(_), None) if matches!(operator, Add | AddWrap | Multiply | MultiplyWrap | And | Or | Xor) => {
                return Some(self.binary(operator, right, left));
            }
            (_, None) if operator == Or => return self.fold_union_of_fields(left, right),
            (_, constant) => constant?,
        };
        if ty.is_float() {
            let is_one = evaluate::convert(Scalar::Bool, scalar, 1) == Some(constant);
            return (is_one && matches!(operator, Multiply | Divide)).then_some(left);
        }
        let is_full = constant == mask(scalar.bits());
        let is_signed_power = ty.is_signed() && constant.is_power_of_two() && constant <= mask(scalar.bits() - 1);
        match (operator, constant) {
            (Add | AddWrap | Subtract | SubtractWrap | Or | Xor | ShiftLeft | ShiftRight, 0) => Some(left),
            (Multiply | MultiplyWrap | And, 0) => self.uniform(ty, 0),
            (Multiply | MultiplyWrap | Divide, 1) if scalar.bits() > 1 => Some(left),
            (And, _) if is_full => Some(left),
            (Or, _) if is_full => Some(right),
            // Rounding down is what two's complement does.
            (Modulo, _) if is_signed_power => Some(self.binary_with(And, left, constant - 1)),
            (DivideFloor, _) if is_signed_power && matches!(ty, Type::Scalar(_)) => {
                Some(self.binary_with(ShiftRight, left, constant.ilog2().into()))
            }
            _ => self.fold_by_bits(operator, left, constant).or_else(|| self.fold_chain(operator, left, constant)),
        }
    }

    /// Combines the constants of two operations in a row.
    fn fold_chain(&mut self, operator: BinaryOperator, left: ValueId, constant: u64) -> Option<ValueId> {
        use BinaryOperator::{AddWrap, And, MultiplyWrap, Or, Xor};
        let &Op::Binary(inner @ (AddWrap | And | Or | Xor | MultiplyWrap), operand, first) = self.op(left) else {
            return None;
        };
        let (ty, first) = (self.type_of(left), self.uniform_bits(first).filter(|_| inner == operator)?);
        let combined = self.uniform(ty, evaluate::binary(operator, ty.lane()?, first, constant)?)?;
        Some(self.binary(operator, operand, combined))
    }

    fn fold_compare(&mut self, comparison: Comparison, left: ValueId, right: ValueId) -> Option<ValueId> {
        let ty = self.type_of(left);
        let scalar = ty.lane().or(self.module.usize().lane())?;
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        let holds = match (self.uniform_bits(left), self.uniform_bits(right)) {
            (Some(left), Some(right)) => evaluate::compare(comparison, scalar, left, right)?,
            _ if left == right && !ty.is_float() => evaluate::compare(comparison, Scalar::Bool, 0, 0)?,
            (Some(_), None) if is_equality => return Some(self.compare(comparison, right, left)),
            (None, Some(0)) if is_equality && self.points_into_variable(left) => comparison == Comparison::NotEqual,
            (None, Some(0)) if comparison == Comparison::Less && !ty.is_signed() && !ty.is_float() => false,
            (None, Some(bits)) if self.possible_bits(left) < bits => evaluate::compare(comparison, Scalar::Bool, 0, 1)?,
            (None, Some(0)) if is_equality && let Some((whole, least)) = self.as_high_bits(left) => {
                let is_below = self.compare_with(Comparison::Less, whole, least);
                return Some(if comparison == Comparison::Equal { is_below } else { self.not(is_below) });
            }
            (None, Some(bits)) if is_equality => return self.fold_equality(comparison, left, bits),
            _ => return None,
        };
        self.uniform(ty.with_lane(Scalar::Bool), holds.into())
    }

    /// Sees through a bool that was widened or that chose between constants, only to be tested again.
    fn fold_equality(&mut self, comparison: Comparison, value: ValueId, bits: u64) -> Option<ValueId> {
        let (condition, if_true, if_false) = match *self.op(value) {
            _ if self.type_of(value) == Type::BOOL => (value, 1, 0),
            _ if self.type_of(value).is_float() => return None,
            Op::Convert(condition) => (condition, 1, 0),
            Op::Select { condition, if_true, if_false } => (condition, self.as_bits(if_true)?, self.as_bits(if_false)?),
            _ => return None,
        };
        if self.type_of(condition) != Type::BOOL {
            return None;
        }
        let outcome = |arm: u64| u64::from((arm == bits) == (comparison == Comparison::Equal));
        let [if_true, if_false] = [if_true, if_false].map(|arm| self.bits(Type::BOOL, outcome(arm)));
        Some(self.select(condition, if_true, if_false))
    }

    fn points_into_variable(&self, mut pointer: ValueId) -> bool {
        while let Op::Offset(base, _) | Op::Index { base, .. } | Op::Cast(base) = *self.op(pointer) {
            pointer = base;
        }
        matches!(self.op(pointer), Op::Local(_) | Op::Global(_) | Op::Spill(_))
    }

    fn fold_convert(&mut self, operand: ValueId, ty: Type) -> Option<ValueId> {
        let (from, to) = (self.type_of(operand).lane()?, ty.lane()?);
        if from == to {
            return Some(operand);
        }
        if let Some(bits) = self.uniform_bits(operand) {
            return self.uniform(ty, evaluate::convert(from, to, bits)?);
        }
        let &Op::Convert(inner) = self.op(operand) else { return None };
        let (
            Scalar::Int { bits: first, signed: was_signed },
            Scalar::Int { bits: middle, signed },
            Scalar::Int { bits: last, .. },
        ) = (self.type_of(inner).lane()?, from, to)
        else {
            return None;
        };
        let kept_value = if signed == was_signed { middle >= first } else { signed && middle > first };
        if kept_value || last <= middle {
            Some(self.convert(inner, ty))
        } else {
            self.fold_round_trip(operand, inner, ty)
        }
    }

    fn fold_bitcast(&mut self, operand: ValueId, ty: Type) -> Option<ValueId> {
        match *self.op(operand) {
            _ if self.type_of(operand) == ty => Some(operand),
            Op::Bits(bits) => Some(self.bits(ty, bits)),
            Op::Undefined => Some(self.undefined(ty)),
            Op::Bitcast(inner) if self.type_of(inner) == ty => Some(inner),
            _ => None,
        }
    }

    fn fold_select(&mut self, condition: ValueId, if_true: ValueId, if_false: ValueId) -> Option<ValueId> {
        if let Some(bits) = self.uniform_bits(condition) {
            return Some(if bits == 0 { if_false } else { if_true });
        }
        if let Op::Unary(UnaryOperator::Not, inverse) = *self.op(condition) {
            return Some(self.select(inverse, if_false, if_true));
        }
        match (self.op(if_true), self.op(if_false)) {
            _ if if_true == if_false => Some(if_true),
            (_, Op::Undefined) => Some(if_true),
            (Op::Undefined, _) => Some(if_false),
            _ if self.type_of(if_true) != Type::BOOL => None,
            (_, Op::Bits(0)) => Some(self.binary(BinaryOperator::And, condition, if_true)),
            (Op::Bits(1), _) => Some(self.binary(BinaryOperator::Or, condition, if_false)),
            (Op::Bits(0), Op::Bits(1)) => Some(self.not(condition)),
            _ => None,
        }
    }

    fn fold_construct(&mut self, parts: &Values, ty: Type) -> Option<ValueId> {
        let first = *parts.first()?;
        if parts.iter().all(|&part| *self.op(part) == Op::Undefined) {
            return Some(self.undefined(ty));
        }
        if let Op::Extract(whole, 0) = *self.op(first)
            && self.type_of(whole) == ty
            && (0..).zip(parts).all(|(index, &part)| *self.op(part) == Op::Extract(whole, index))
        {
            return Some(whole);
        }
        (matches!(ty, Type::Vector(..)) && parts.iter().all(|&part| part == first))
            .then(|| self.add(Op::Splat(first), ty))
    }

    fn fold_extract(&mut self, whole: ValueId, index: u32, ty: Type) -> Option<ValueId> {
        match *self.op(whole) {
            Op::Construct(ref parts) => Some(parts[index as usize]),
            Op::Splat(part) => Some(part),
            Op::Undefined => Some(self.undefined(ty)),
            Op::Constant(id) => match &self.module.constants[id].kind {
                ConstantKind::Composite(parts) => Some(self.constant(parts[index as usize])),
                _ => None,
            },
            _ => None,
        }
    }

    fn fold_offset(&mut self, base: ValueId, bytes: i64, ty: Type) -> Option<ValueId> {
        match *self.op(base) {
            _ if bytes == 0 && self.type_of(base).is_like(ty) => Some(base),
            Op::Offset(inner, first) => Some(self.add(Op::Offset(inner, first.wrapping_add(bytes)), ty)),
            Op::Bits(address) => Some(self.bits(ty, address.wrapping_add_signed(bytes))),
            _ => None,
        }
    }

    fn signed_address(&self, bytes: u64) -> i64 {
        if self.module.usize() == Type::U32 { (bytes as i32).into() } else { bytes as i64 }
    }

    /// A pointer as another one plus a constant.
    fn split_offset(&self, pointer: ValueId) -> (ValueId, i64) {
        match *self.op(pointer) {
            Op::Offset(base, bytes) => {
                let (base, rest) = self.split_offset(base);
                (base, rest.wrapping_add(bytes))
            }
            Op::Cast(base) => self.split_offset(base),
            _ => (pointer, 0),
        }
    }

    fn is_cast(&self, pointer: ValueId) -> bool {
        match *self.op(pointer) {
            Op::Offset(base, _) => self.is_cast(base),
            ref op => matches!(op, Op::Cast(_)),
        }
    }

    fn fold_call(&mut self, pointer: ValueId, arguments: &Values, ty: Type) -> Option<ValueId> {
        let Op::Global(global) = *self.op(self.split_offset(pointer).0) else { return None };
        let id = self.module.globals[global].function?;
        let callee = &self.module.functions[id];
        if !callee.accepts(&self.function, arguments, ty) {
            return None;
        }
        let result = self.append(Op::Call(id, arguments.clone()), callee.result);
        Some(if callee.result.is_like(ty) { result } else { self.undefined(ty) })
    }

    fn fold_load(&mut self, pointer: ValueId, ty: Type) -> Option<ValueId> {
        let (base, offset) = self.split_offset(pointer);
        let value = match *self.op(base) {
            // Regrouping a long value takes an instruction for each part, and a load from memory only a loop.
            Op::Spill(_) if self.is_cast(pointer) && self.module.layout(ty).leaves > MAX_REGROUPED => {
                return None;
            }
            Op::Spill(value) => value,
            Op::Global(id) if self.module.globals[id].is_constant => {
                self.constant(self.module.globals[id].initializer?)
            }
            _ => return None,
        };
        Some(self.read(&[Piece { offset: 0, value }], offset, ty))
    }
}

/// The comparison of integers that holds exactly when this one does not.
fn negation(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Equal => Comparison::NotEqual,
        Comparison::NotEqual => Comparison::Equal,
        Comparison::Less => Comparison::GreaterEqual,
        Comparison::LessEqual => Comparison::Greater,
        Comparison::Greater => Comparison::LessEqual,
        Comparison::GreaterEqual => Comparison::Less,
    }
}
