//! Sends each instruction to its rules, and has those for control flow.

use rustc_hash::FxHashSet;

use super::operators::{check_binary, check_compare, check_convert, check_reduce, check_select, check_unary};
use super::{Verdict, Verifier, require, require_result};
use crate::ir::{Op, Phase, Scalar, Switch, Type, ValueId, is_legal};

impl Verifier<'_> {
    pub fn check_instruction(&self, value: ValueId) -> Verdict {
        let (op, ty) = (self.function.op(value), self.type_of(value));
        require(self.phase.admits(op), "does not exist in this phase")?;
        self.check_types(op, ty)?;
        if self.phase >= Phase::Lowered {
            self.check_use_of_places(value)?;
        }
        if self.phase == Phase::Final {
            self.check_use_of_combinations(op)?;
        }
        require(self.phase < Phase::Legal || is_legal(self.function, op, ty, self.os), "is not legal on the target")
    }

    #[deny(clippy::wildcard_enum_match_arm)]
    fn check_types(&self, op: &Op, ty: Type) -> Verdict {
        let type_of = |value| self.type_of(value);
        match *op {
            Op::Parameter(index) => self.check_parameter(index, ty),
            Op::Bits(bits) => self.check_bits(bits, ty),
            Op::Constant(id) => require_result(ty, self.module.constants[id].ty),
            Op::Undefined | Op::Phi | Op::Reinterpret(_) => require(ty != Type::Void, "has no type"),
            Op::Copy(original) => require_result(ty, type_of(original)),
            Op::Construct(ref parts) => self.check_construct(parts, ty),
            Op::Splat(part) => self.check_splat(type_of(part), ty),
            Op::Wrap { member, payload } => self.check_wrap(member, type_of(payload), ty),
            Op::Extract(whole, index) => self.check_extract(type_of(whole), index, ty),
            Op::Shuffle(first, second, ref lanes) => self.check_shuffle([first, second], lanes, ty),
            Op::Insert { vector, lane, value } => self.check_insert(type_of(vector), lane, type_of(value), ty),

            Op::Unary(operator, operand) => check_unary(operator, type_of(operand), ty),
            Op::Binary(operator, left, right) => check_binary(operator, type_of(left), type_of(right), ty),
            Op::Compare(comparison, left, right) => check_compare(comparison, type_of(left), type_of(right), ty),
            Op::MultiplyAdd(a, b, c) => {
                require(ty.is_float() && [a, b, c].map(type_of) == [ty; 3], "needs floats of one type")
            }
            Op::MultiplyHigh(left, right) => {
                require([type_of(left), type_of(right), ty] == [Type::U32; 3], "works only on u32")
            }
            Op::Scale(vector, factor) => self.check_scale(type_of(vector), type_of(factor), ty),
            Op::Convert(operand) => check_convert(type_of(operand), ty),
            Op::Bitcast(operand) => self.check_bitcast(type_of(operand), ty),
            Op::Select { condition, if_true, if_false } => {
                check_select(type_of(condition), [if_true, if_false].map(type_of), ty)
            }
            Op::Reduce(operator, vector) => check_reduce(operator, type_of(vector), ty),

            Op::Global(id) => require_result(ty, Type::Pointer(self.module.globals[id].space, None)),
            Op::Local(ref local) => self.check_variable(local.ty, ty),
            Op::Spill(value) => self.check_variable(type_of(value), ty),
            Op::Offset(base, _) | Op::Cast(base) => self.check_displacement(base, None, ty),
            Op::Index { base, index, .. } => self.check_displacement(base, Some(index), ty),
            Op::Distance(end, start) => self.check_distance([end, start], ty),
            Op::Load { pointer, alignment, .. } => self.check_transfer(pointer, ty, alignment),
            Op::Store { pointer, value, alignment, .. } => {
                self.check_transfer(pointer, type_of(value), alignment)?;
                require_result(ty, Type::Void)
            }
            Op::ArrayLength { array, .. } => self.check_array_length(array, ty),
            Op::Atomic { operator, pointer, ref operands, .. } => self.check_atomic(operator, pointer, operands, ty),
            Op::Access(variable, ref indices) => self.check_access(variable, indices, ty),
            Op::Element { base, index, pointee } => self.check_element(base, index, pointee, ty),
            Op::AddressOf(base) => self.check_address_of(base, ty),

            Op::CallIndirect(pointer, _) => require(type_of(pointer).space().is_some(), "needs a pointer"),
            Op::Call(callee, ref arguments) => self.check_call(callee, arguments, ty),
            Op::Intrinsic(intrinsic, ref operands) => self.check_intrinsic(intrinsic, operands, ty),
            Op::Assembly(ref assembly) => self.check_assembly(assembly, ty),

            Op::Block(_) | Op::Loop(_) => self.check_construct_result(ty),
            Op::If { condition, .. } => {
                require(type_of(condition) == Type::BOOL, "has a condition that is no bool")?;
                self.check_construct_result(ty)
            }
            Op::Switch(ref switch) => {
                self.check_cases(switch)?;
                self.check_construct_result(ty)
            }
            Op::Break { target, value } => self.check_handover(value, type_of(target), ty),
            Op::Return(value) => self.check_handover(value, self.function.result, ty),
            Op::Assign { phi, value } => {
                require(*self.function.op(phi) == Op::Phi, "assigns what is no phi")?;
                self.check_handover(Some(value), type_of(phi), ty)
            }
            Op::Continue(_) | Op::Abort | Op::Unreachable => require_result(ty, Type::Void),
        }
    }

    fn check_construct_result(&self, ty: Type) -> Verdict {
        require(ty == Type::Void || self.phase == Phase::Analysed, "has a result, which a phi should carry")
    }

    /// An instruction of the type `ty` that gives `value` to a construct, a caller or a phi.
    fn check_handover(&self, value: Option<ValueId>, expected: Type, ty: Type) -> Verdict {
        let given = value.map_or(Type::Void, |value| self.type_of(value));
        require(given.is_like(expected), "gives a value of the wrong type")?;
        require_result(ty, Type::Void)
    }

    fn check_cases(&self, switch: &Switch) -> Verdict {
        let Type::Scalar(Scalar::Int { bits: bits @ ..=32, .. }) = self.type_of(switch.selector) else {
            return Err("has a selector that is no integer of up to 32 bits");
        };
        let mut seen = FxHashSet::default();
        for &value in switch.cases.iter().flat_map(|case| &case.values) {
            require(u64::from(value) >> bits == 0, "has a case that the selector cannot hold")?;
            require(seen.insert(value), "has a case twice")?;
        }
        Ok(())
    }
}
