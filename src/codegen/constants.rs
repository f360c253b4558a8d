//! Constants, in the types that registers have. What is undefined becomes zero.

use rspirv::spirv::Op;

use super::fragment::{Fragment, MAX_OPERANDS, Words};
use super::types::Form;
use crate::ir::{ConstantId, ConstantKind, Scalar, Shape, Type, blank_image};

impl Fragment<'_> {
    /// The id of a constant `u32`.
    pub fn word(&mut self, word: u32) -> u32 {
        self.bits(Type::U32, word.into())
    }

    /// A scalar or a pointer from its zero-extended bits, or a native vector with them in every lane.
    pub fn bits(&mut self, ty: Type, bits: u64) -> u32 {
        let id = self.register_type(ty);
        let scalar = match ty {
            Type::Vector(lane, _) => {
                let lane = self.bits(Type::Scalar(lane), bits);
                return self.repeated(ty, lane);
            }
            Type::Scalar(Scalar::Bool) => {
                return self.intern(if bits & 1 == 0 { Op::ConstantFalse } else { Op::ConstantTrue }, &[id]);
            }
            Type::Scalar(scalar) => scalar,
            _ => return self.bits(self.context.module.usize(), bits),
        };
        let unused = 64 - scalar.bits();
        let bits = if ty.is_signed() { ((bits << unused) as i64 >> unused) as u64 } else { bits << unused >> unused };
        self.intern(Op::Constant, &[id, bits as u32, (bits >> 32) as u32][..2 + usize::from(scalar.bits() > 32)])
    }

    /// For an opaque type, which has no zero, this is undefined.
    pub fn zero(&mut self, ty: Type) -> u32 {
        if ty.is_native() {
            return self.bits(ty, 0);
        }
        let id = self.register_type(ty);
        self.intern(if self.context.module.layout(ty).has_opaque { Op::Undef } else { Op::ConstantNull }, &[id])
    }

    /// From the ids of constants for all of its parts.
    pub fn composite(&mut self, ty: Type, parts: impl IntoIterator<Item = u32>) -> u32 {
        let operands: Words = [self.register_type(ty)].into_iter().chain(parts).collect();
        self.intern(Op::ConstantComposite, &operands)
    }

    /// A vector or an array whose items are all the constant `part`.
    pub fn repeated(&mut self, ty: Type, part: u32) -> u32 {
        let is_zero = match self.definition(part) {
            Some((Op::Constant, [_, words @ ..])) => words.iter().all(|&word| word == 0),
            definition => matches!(definition, Some((Op::ConstantNull | Op::ConstantFalse, _))),
        };
        if is_zero && !ty.is_native() {
            return self.zero(ty);
        }
        let count = self.context.module.shape(ty).count() as usize;
        self.enforce_limit(count, MAX_OPERANDS - 2, "items in one constant");
        self.composite(ty, std::iter::repeat_n(part, count.min(MAX_OPERANDS)))
    }

    /// Declares a constant of the module on first use.
    pub fn constant(&mut self, id: ConstantId) -> u32 {
        if let Some(&known) = self.constants.get(&id) {
            return known;
        }
        let constant = &self.context.module.constants[id];
        let result = match &constant.kind {
            ConstantKind::Undefined => self.zero(constant.ty),
            ConstantKind::Composite(parts) => {
                let parts: Words = parts.iter().map(|&part| self.constant(part)).collect();
                self.composite(constant.ty, parts)
            }
            &ConstantKind::Repeated(part) => {
                let part = self.constant(part);
                self.repeated(constant.ty, part)
            }
            ConstantKind::Bits(_) | ConstantKind::Union { .. } | ConstantKind::Address { .. } => self.integers(id),
        };
        self.constants.insert(id, result);
        result
    }

    /// The bytes of a constant, or none after an error.
    fn image(&mut self, id: ConstantId) -> Vec<u8> {
        let module = self.context.module;
        if let Err(error) = module.refuse_addresses(id, self.span) {
            self.fail(error);
        }
        match blank_image(module.size_of(module.constants[id].ty), self.span) {
            Ok(mut bytes) => {
                module.write_image(id, &mut bytes);
                bytes
            }
            Err(error) => {
                self.fail(error);
                Vec::new()
            }
        }
    }

    /// A constant that is one number or a sequence of integers, from its bytes.
    fn integers(&mut self, id: ConstantId) -> u32 {
        let (ty, bytes) = (self.context.module.constants[id].ty, self.image(id));
        let number = |bytes: &[u8]| bytes.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte));
        let Shape::Sequence { element, length, stride } = self.context.module.shape(ty) else {
            return self.bits(ty, number(&bytes));
        };
        let parts: Words =
            bytes.chunks(stride as usize).take(length as usize).map(|part| self.bits(element, number(part))).collect();
        self.composite(ty, parts)
    }

    /// A constant as an array of bytes with Zig's layout, and the type of that array.
    pub fn constant_bytes(&mut self, id: ConstantId) -> (u32, u32) {
        let bytes = self.image(id);
        let (byte, ty) = (self.type_id(Type::unsigned(8), Form::Memory), self.bytes_type(bytes.len() as u64));
        let operands: Words = [ty]
            .into_iter()
            .chain(bytes.into_iter().map(|value| self.intern(Op::Constant, &[byte, value.into()])))
            .collect();
        (self.intern(Op::ConstantComposite, &operands), ty)
    }
}
