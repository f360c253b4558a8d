//! Operators on native types. A narrow integer is always kept extended to the width of its register.

use rspirv::spirv::{GlslStd450Op as Glsl, Op, OpenclStd100Op as OpenCl};

use super::Emitter;
use crate::codegen::types::register_bits;
use crate::ir::{BinaryOperator, Comparison, Scalar, Type, UnaryOperator, ValueId};

/// Picks by the kind of a type's lanes.
pub(super) fn by_kind<T>(ty: Type, float: T, signed: T, unsigned: T) -> T {
    match ty {
        _ if ty.is_float() => float,
        _ if ty.is_signed() => signed,
        _ => unsigned,
    }
}

impl Emitter<'_, '_> {
    /// Calls the function of the target's standard set.
    fn extended(&mut self, (glsl, opencl): (Glsl, OpenCl), ty: Type, values: &[ValueId]) -> u32 {
        let (set, number) =
            if self.fragment.is_opencl() { ("OpenCL.std", opencl as u32) } else { ("GLSL.std.450", glsl as u32) };
        let mut operands = vec![self.fragment.intern_string(Op::ExtInstImport, set), number];
        operands.extend(values.iter().map(|&value| self.id(value)));
        self.compute(Op::ExtInst, ty, &operands)
    }

    pub(super) fn unary(&mut self, operator: UnaryOperator, operand: ValueId, ty: Type) -> u32 {
        use UnaryOperator::*;
        let function = match operator {
            Negate if ty.is_float() => return self.compute_from_values(Op::FNegate, ty, &[operand], &[]),
            Not if ty.lane() == Some(Scalar::Bool) => {
                return self.compute_from_values(Op::LogicalNot, ty, &[operand], &[]);
            }
            Negate | Not => {
                let result = if operator == Not {
                    self.compute_from_values(Op::Not, ty, &[operand], &[])
                } else {
                    self.negate(operand, ty)
                };
                return self.normalise(result, ty);
            }
            Abs if !ty.is_float() => return self.magnitude(operand, ty),
            PopCount => return self.compute_from_values(Op::BitCount, ty, &[operand], &[]),
            BitReverse => return self.compute_from_values(Op::BitReverse, ty, &[operand], &[]),
            LeadingZeros => (Glsl::FindUMsb, OpenCl::clz),
            Abs => (Glsl::FAbs, OpenCl::fabs),
            Sqrt => (Glsl::Sqrt, OpenCl::sqrt),
            Sin => (Glsl::Sin, OpenCl::sin),
            Cos => (Glsl::Cos, OpenCl::cos),
            Tan => (Glsl::Tan, OpenCl::tan),
            Exp => (Glsl::Exp, OpenCl::exp),
            Exp2 => (Glsl::Exp2, OpenCl::exp2),
            Log => (Glsl::Log, OpenCl::log),
            Log2 => (Glsl::Log2, OpenCl::log2),
            Floor => (Glsl::Floor, OpenCl::floor),
            Ceil => (Glsl::Ceil, OpenCl::ceil),
            Trunc => (Glsl::Trunc, OpenCl::trunc),
            // Only OpenCL gets here with these two.
            Log10 => (Glsl::Log2, OpenCl::log10),
            Round => (Glsl::Round, OpenCl::round),
            TrailingZeros | ByteSwap => unreachable!("legalisation expands {operator:?}"),
        };
        let result = self.extended(function, ty, &[operand]);
        if operator != LeadingZeros || self.fragment.is_opencl() {
            return result;
        }
        // The highest bit of zero is -1.
        let top = self.fragment.bits(ty, 31);
        self.compute(Op::ISub, ty, &[top, result])
    }

    /// Wraps. OpenCL drivers assume that `OpSNegate` does not.
    fn negate(&mut self, operand: ValueId, ty: Type) -> u32 {
        if !self.fragment.is_opencl() {
            return self.compute_from_values(Op::SNegate, ty, &[operand], &[]);
        }
        let operands = [self.fragment.bits(ty, 0), self.id(operand)];
        self.compute(Op::ISub, ty, &operands)
    }

    fn magnitude(&mut self, operand: ValueId, ty: Type) -> u32 {
        let from = self.function.type_of(operand);
        let result = if from.is_signed() && self.fragment.is_opencl() {
            // PoCL takes `s_abs` of the least integer to be undefined.
            let (value, negated) = (self.id(operand), self.negate(operand, from));
            let set = self.fragment.intern_string(Op::ExtInstImport, "OpenCL.std");
            self.compute(Op::ExtInst, from, &[set, OpenCl::s_max as u32, value, negated])
        } else if from.is_signed() {
            self.extended((Glsl::SAbs, OpenCl::s_abs), from, &[operand])
        } else {
            self.id(operand)
        };
        self.retype(result, from, ty)
    }

    pub(super) fn binary(&mut self, operator: BinaryOperator, left: ValueId, right: ValueId, ty: Type) -> u32 {
        use BinaryOperator::*;
        let is_bool = ty.lane() == Some(Scalar::Bool);
        let op = match operator {
            And | Minimum if is_bool => Op::LogicalAnd,
            Or | Maximum if is_bool => Op::LogicalOr,
            Xor if is_bool => Op::LogicalNotEqual,
            Add | AddWrap => by_kind(ty, Op::FAdd, Op::IAdd, Op::IAdd),
            Subtract | SubtractWrap => by_kind(ty, Op::FSub, Op::ISub, Op::ISub),
            Multiply | MultiplyWrap => by_kind(ty, Op::FMul, Op::IMul, Op::IMul),
            Divide | DivideFloor => by_kind(ty, Op::FDiv, Op::SDiv, Op::UDiv),
            // Only OpenCL gets here, and only its library function is sure to be exact.
            Remainder if ty.is_float() => {
                let set = self.fragment.intern_string(Op::ExtInstImport, "OpenCL.std");
                let operands = [set, OpenCl::fmod as u32, self.id(left), self.id(right)];
                return self.compute(Op::ExtInst, ty, &operands);
            }
            Remainder | Modulo => Op::UMod,
            And => Op::BitwiseAnd,
            Or => Op::BitwiseOr,
            Xor => Op::BitwiseXor,
            ShiftLeft => Op::ShiftLeftLogical,
            ShiftRight if ty.is_signed() => Op::ShiftRightArithmetic,
            ShiftRight => Op::ShiftRightLogical,
            Minimum => {
                let function =
                    by_kind(ty, (Glsl::NMin, OpenCl::fmin), (Glsl::SMin, OpenCl::s_min), (Glsl::UMin, OpenCl::u_min));
                return self.extended(function, ty, &[left, right]);
            }
            Maximum => {
                let function =
                    by_kind(ty, (Glsl::NMax, OpenCl::fmax), (Glsl::SMax, OpenCl::s_max), (Glsl::UMax, OpenCl::u_max));
                return self.extended(function, ty, &[left, right]);
            }
            _ => unreachable!("legalisation expands {operator:?}"),
        };
        let mut operands = [self.id(left), self.id(right)];
        let widths = [ty, self.function.type_of(right)].map(|ty| ty.lane().map(|lane| register_bits(lane.bits())));
        if self.fragment.is_opencl() && widths[0] != widths[1] {
            // Drivers built on LLVM want a shift's amount as wide as its operand.
            operands[1] = self.compute(Op::UConvert, ty, &operands[1..]);
        }
        let result = self.compute(op, ty, &operands);
        if matches!(operator, AddWrap | SubtractWrap | MultiplyWrap | ShiftLeft) {
            self.normalise(result, ty)
        } else {
            result
        }
    }

    pub(super) fn compare(&mut self, comparison: Comparison, left: ValueId, right: ValueId, ty: Type) -> u32 {
        let operand = self.function.type_of(left);
        let is_bool = operand.lane() == Some(Scalar::Bool);
        let [float, signed, unsigned] = match comparison {
            Comparison::Equal if is_bool => [Op::LogicalEqual; 3],
            Comparison::NotEqual if is_bool => [Op::LogicalNotEqual; 3],
            Comparison::Equal => [Op::FOrdEqual, Op::IEqual, Op::IEqual],
            Comparison::NotEqual => [Op::FUnordNotEqual, Op::INotEqual, Op::INotEqual],
            Comparison::Less => [Op::FOrdLessThan, Op::SLessThan, Op::ULessThan],
            Comparison::LessEqual => [Op::FOrdLessThanEqual, Op::SLessThanEqual, Op::ULessThanEqual],
            Comparison::Greater => [Op::FOrdGreaterThan, Op::SGreaterThan, Op::UGreaterThan],
            Comparison::GreaterEqual => [Op::FOrdGreaterThanEqual, Op::SGreaterThanEqual, Op::UGreaterThanEqual],
        };
        self.compute_from_values(by_kind(operand, float, signed, unsigned), ty, &[left, right], &[])
    }

    pub(super) fn multiply_add(&mut self, operands: [ValueId; 3], ty: Type) -> u32 {
        self.extended((Glsl::Fma, OpenCl::fma), ty, &operands)
    }

    pub(super) fn multiply_high(&mut self, left: ValueId, right: ValueId) -> u32 {
        let operands = [self.id(left), self.id(right)];
        if self.fragment.is_opencl() {
            let set = self.fragment.intern_string(Op::ExtInstImport, "OpenCL.std");
            return self.compute(Op::ExtInst, Type::U32, &[set, OpenCl::u_mul_hi as u32, operands[0], operands[1]]);
        }
        let word = self.fragment.register_type(Type::U32);
        let pair = self.fragment.intern(Op::TypeStruct, &[word, word]);
        let product = self.compute_as(Op::UMulExtended, pair, &operands);
        self.compute(Op::CompositeExtract, Type::U32, &[product, 1])
    }

    pub(super) fn select(&mut self, condition: ValueId, if_true: ValueId, if_false: ValueId, ty: Type) -> u32 {
        let mut operands = [condition, if_true, if_false].map(|value| self.id(value));
        if let Type::Vector(_, lanes) = ty
            && self.function.type_of(condition) == Type::BOOL
            && self.fragment.version() < 4
        {
            operands[0] =
                self.compute(Op::CompositeConstruct, ty.with_lane(Scalar::Bool), &vec![operands[0]; lanes as usize]);
        }
        self.compute(Op::Select, ty, &operands)
    }
}
