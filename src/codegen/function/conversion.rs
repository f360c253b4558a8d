//! Conversions between types, and between a type's forms in registers and in memory.

use rspirv::spirv::Op;

use super::Emitter;
use crate::codegen::fragment::{MAX_OPERANDS, Words};
use crate::codegen::types::{Form, register_bits};
use crate::ir::{Scalar, Type, ValueId};

const HALF_PAIR: Type = Type::Vector(Scalar::Float { bits: 16 }, 2);

impl Emitter<'_, '_> {
    /// Extends the meaningful bits of a narrow integer through its register.
    pub(super) fn normalise(&mut self, id: u32, ty: Type) -> u32 {
        let Some(Scalar::Int { bits, signed }) = ty.lane().filter(|lane| lane.bits() % 32 != 0) else { return id };
        let register = ty.with_lane(Scalar::Int { bits: register_bits(bits), signed: false });
        if !signed {
            let mask = self.fragment.bits(register, (1 << bits) - 1);
            return self.compute(Op::BitwiseAnd, ty, &[id, mask]);
        }
        let unused = self.fragment.bits(register, (register_bits(bits) - bits).into());
        let raised = self.compute(Op::ShiftLeftLogical, ty, &[id, unused]);
        self.compute(Op::ShiftRightArithmetic, ty, &[raised, unused])
    }

    /// The same bits in the register of another type.
    pub(super) fn retype(&mut self, id: u32, from: Type, to: Type) -> u32 {
        if self.fragment.register_type(from) == self.fragment.register_type(to) {
            id
        } else {
            self.compute(Op::Bitcast, to, &[id])
        }
    }

    /// Between native types. A narrow result is extended through its register.
    pub(super) fn convert(&mut self, operand: ValueId, ty: Type) -> u32 {
        let (id, from) = (self.id(operand), self.function.type_of(operand));
        if !ty.is_float() && from.is_float() {
            // The capability to store halves lets them become only other floats.
            self.fragment.register_type(from);
        }
        let op = match (from.lane(), ty.lane()) {
            (Some(Scalar::Bool), Some(lane)) => {
                let one = match lane {
                    Scalar::Float { bits: 16 } => 0x3c00,
                    Scalar::Float { bits: 32 } => 1f32.to_bits().into(),
                    Scalar::Float { .. } => 1f64.to_bits(),
                    _ => 1,
                };
                let operands = [id, self.fragment.bits(ty, one), self.fragment.bits(ty, 0)];
                return self.compute(Op::Select, ty, &operands);
            }
            (_, Some(Scalar::Bool)) => {
                let zero = self.fragment.bits(from, 0);
                return self.compute(Op::INotEqual, ty, &[id, zero]);
            }
            _ if from.is_float() && ty.is_float() => return self.convert_float(id, ty),
            _ if from.is_float() && ty.is_signed() => Op::ConvertFToS,
            _ if from.is_float() => Op::ConvertFToU,
            _ if ty.is_float() && from.is_signed() => Op::ConvertSToF,
            _ if ty.is_float() => Op::ConvertUToF,
            _ => return self.convert_integer(id, from, ty),
        };
        self.compute(op, ty, &[id])
    }

    fn convert_integer(&mut self, id: u32, from: Type, to: Type) -> u32 {
        let [old, new] = [from, to].map(|ty| ty.lane().or(self.module.usize().lane()).map_or(0, Scalar::bits));
        let result = if register_bits(old) == register_bits(new) {
            self.retype(id, from, to)
        } else {
            // The result has the sign that it is extended by, since naga goes by the types and not by the instruction.
            let signed = if new > old { from.is_signed() } else { to.is_signed() };
            let resized = to.with_lane(Scalar::Int { bits: new, signed });
            let result = self.compute(if signed { Op::SConvert } else { Op::UConvert }, resized, &[id]);
            self.retype(result, resized, to)
        };
        let keeps_value = if from.is_signed() == to.is_signed() { new >= old } else { to.is_signed() && new > old };
        if keeps_value { result } else { self.normalise(result, to) }
    }

    /// Between native types of one width, whose registers may differ.
    pub(super) fn bitcast(&mut self, operand: ValueId, ty: Type) -> u32 {
        let (id, from) = (self.id(operand), self.function.type_of(operand));
        let half = Type::Scalar(Scalar::Float { bits: 16 });
        // A 16-bit integer fills a 32-bit register, as do two halves.
        if from == half {
            let zero = self.fragment.bits(half, 0);
            let pair = self.compute(Op::CompositeConstruct, HALF_PAIR, &[id, zero]);
            let bits = self.compute(Op::Bitcast, ty, &[pair]);
            if ty.is_signed() { self.normalise(bits, ty) } else { bits }
        } else if ty == half {
            let pair = self.compute(Op::Bitcast, HALF_PAIR, &[id]);
            self.compute(Op::CompositeExtract, ty, &[pair, 0])
        } else if from.is_float() || ty.is_float() {
            self.retype(id, from, ty)
        } else {
            self.convert_integer(id, from, ty)
        }
    }

    /// From the form that a value has in the host's memory to a register.
    pub fn unpack(&mut self, id: u32, ty: Type) -> u32 {
        if !ty.is_native() {
            return self.rebuild(id, ty, Form::Memory, Form::Register);
        }
        if ty.is_float() {
            return id;
        }
        let is_resized = self.fragment.type_id(ty, Form::Memory) != self.fragment.register_type(ty);
        let Some(lane) = ty.lane() else {
            return if is_resized { self.compute(Op::ConvertPtrToU, ty, &[id]) } else { id };
        };
        if lane == Scalar::Bool {
            let words = ty.with_lane(Scalar::Int { bits: 32, signed: false });
            let operands = [self.compute(Op::UConvert, words, &[id]), self.fragment.bits(words, 0)];
            return self.compute(Op::INotEqual, ty, &operands);
        }
        let op = if ty.is_signed() { Op::SConvert } else { Op::UConvert };
        let id = if is_resized { self.compute(op, ty, &[id]) } else { id };
        // The host may have left anything in the bits beyond an odd width.
        if u64::from(lane.bits()) == 8 * lane.size() { id } else { self.normalise(id, ty) }
    }

    /// The inverse of [`Self::unpack`].
    pub fn pack(&mut self, id: u32, ty: Type) -> u32 {
        let stored = self.fragment.type_id(ty, Form::Memory);
        match ty.lane() {
            _ if (ty.is_float() && ty.is_native()) || stored == self.fragment.register_type(ty) => id,
            _ if !ty.is_native() => self.rebuild(id, ty, Form::Register, Form::Memory),
            None => self.compute_as(Op::ConvertUToPtr, stored, &[id]),
            Some(Scalar::Bool) => {
                let words = ty.with_lane(Scalar::Int { bits: 32, signed: false });
                let operands = [id, self.fragment.bits(words, 1), self.fragment.bits(words, 0)];
                let word = self.compute(Op::Select, words, &operands);
                self.compute_as(Op::UConvert, stored, &[word])
            }
            Some(_) => self.compute_as(if ty.is_signed() { Op::SConvert } else { Op::UConvert }, stored, &[id]),
        }
    }

    /// A small number may be loaded and converted with no more than the capability to store it, but not extracted.
    fn require_in_composites(&mut self, part: Type) {
        if let Some(lane) = part.lane().filter(|lane| lane.size() < 4) {
            self.fragment
                .require_for_type(if part.is_float() { Op::TypeFloat } else { Op::TypeInt }, &[8 * lane.size() as u32]);
        }
    }

    /// Changes the form of an aggregate part by part.
    fn rebuild(&mut self, id: u32, ty: Type, from: Form, to: Form) -> u32 {
        let shape = self.module.shape(ty);
        if shape.count() == 0 {
            return id;
        }
        let leaves = self.module.layout(ty).leaves as usize;
        if leaves > MAX_OPERANDS {
            self.fragment.enforce_limit(leaves, MAX_OPERANDS, "items in one value");
            return id;
        }
        let parts = (0..shape.count()).map(|index| {
            let part = shape.part(index).0;
            let part_type = self.fragment.type_id(part, from);
            self.require_in_composites(part);
            let value = self.compute_as(Op::CompositeExtract, part_type, &[id, index]);
            if to == Form::Register { self.unpack(value, part) } else { self.pack(value, part) }
        });
        let parts: Words = parts.collect();
        let ty = self.fragment.type_id(ty, to);
        self.compute_as(Op::CompositeConstruct, ty, &parts)
    }
}
