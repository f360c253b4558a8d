//! Values as bits: `@bitCast`, the fields of packed types, and changes of type that need no code.

use crate::diagnostic::Error;
use crate::ir::{self, BinaryOperator, Comparison, Op};
use crate::pool::{Type, TypeKind};
use crate::sema::{Body, Operand, Outcome};

impl Body<'_, '_> {
    /// The same representation under another type.
    pub fn relabel(&mut self, operand: Operand, ty: Type) -> Outcome {
        if let Some(value) = operand.value() {
            let value = self.pool.retype(value, ty);
            return Ok(self.known(value).at(operand.span));
        }
        let (id, from, to) = (self.runtime(operand)?, self.lower_type(operand.ty)?, self.lower_type(ty)?);
        let relabelled = match (from, to) {
            _ if from == to || to == ir::Type::Void => self.operand_from(id, ty),
            (ir::Type::Pointer(..), ir::Type::Pointer(..)) => self.compute(Op::Offset(id, 0), ty),
            _ => {
                let pointer = self.emit(Op::Spill(id), ir::Type::Pointer(ir::Space::Private, None))?;
                let alignment = self.layout(operand.ty)?.alignment;
                self.compute(Op::Load { pointer, alignment, is_volatile: false }, ty)
            }
        };
        Ok(relabelled?.at(operand.span))
    }

    /// The integer behind an enum, an error or a packed type. Anything else is unchanged.
    pub fn as_plain_number(&mut self, operand: Operand) -> Outcome {
        if self.pool.is_error_set(operand.ty) {
            return self.error_code(operand);
        }
        let Some(backing) = self.members(operand.ty)?.backing else { return Ok(operand) };
        let ty = if self.pool.is_packed(operand.ty) { self.storage_integer(operand.ty)? } else { backing };
        self.relabel(operand, ty)
    }

    fn bits_type(&mut self, ty: Type) -> Outcome<Type> {
        match u16::try_from(self.layout(ty)?.bit_size.unwrap_or(0)) {
            Ok(bits) => Ok(self.pool.unsigned_type(bits)),
            Err(_) => self.raise(Error::unsupported(self.here, "a run-time '@bitCast' of more than 65535 bits")),
        }
    }

    /// The `ty` that starts `offset` bits into an unsigned integer.
    pub fn bit_field(&mut self, host: Operand, offset: u64, ty: Type) -> Outcome {
        let bits = self.bits_type(ty)?;
        if self.size_of(bits)? == 0 {
            return self.undefined(ty);
        }
        let offset = self.integer(Type::U32, offset);
        let shifted = self.apply(BinaryOperator::ShiftRight, host, offset)?;
        let field = self.convert(shifted, bits)?;
        self.bit_cast(field, ty)
    }

    /// Sets bits of `host` that are zero to those of `field`.
    pub fn insert_bit_field(&mut self, host: Operand, offset: u64, field: Operand) -> Outcome {
        let bits = self.bits_type(field.ty)?;
        if self.is_undefined(field) || self.size_of(bits)? == 0 {
            return Ok(host);
        }
        let field = self.bit_cast(field, bits)?;
        let (wide, offset) = (self.convert(field, host.ty)?, self.integer(Type::U32, offset));
        let placed = self.apply(BinaryOperator::ShiftLeft, wide, offset)?;
        self.apply(BinaryOperator::Or, host, placed)
    }

    /// The types have the same number of bits.
    pub fn bit_cast(&mut self, operand: Operand, ty: Type) -> Outcome {
        self.layout(ty)?;
        if operand.ty == ty {
            return Ok(operand);
        }
        if let Some(value) = operand.value() {
            let Some(bits) = self.pool.bits_of(value) else { return self.undefined(ty) };
            let value = self.pool.with_bits(ty, bits);
            return Ok(self.known(value));
        }
        let is_scalar =
            |this: &Self, ty| this.pool.is_number(this.pool.scalar_of(ty)) || this.pool.scalar_of(ty) == Type::BOOL;
        if is_scalar(self, operand.ty) && is_scalar(self, ty) && self.pool.lanes(operand.ty) == self.pool.lanes(ty) {
            return self.bit_cast_lanes(operand, ty);
        }
        if self.size_of(ty)? > 0 && self.is_dense(operand.ty)? && self.is_dense(ty)? {
            return self.reread(operand, ty);
        }
        if let (Some(from), Some(to)) = (self.pool.as_sequence(operand.ty), self.pool.as_sequence(ty))
            && (from.length, from.sentinel.is_some()) == (to.length, to.sentinel.is_some())
        {
            let items = self
                .unpack(operand)?
                .into_iter()
                .map(|item| self.bit_cast(item, to.element))
                .collect::<Outcome<Vec<_>>>()?;
            return self.construct(ty, &items);
        }
        let bits = self.bits_type(ty)?;
        let bits = self.gather_bits(operand, bits)?;
        self.scatter_bits(bits, ty)
    }

    /// Whether a type is a number or an array of them whose bits fill its bytes, so that its bits are its memory.
    fn is_dense(&mut self, ty: Type) -> Outcome<bool> {
        match self.pool.as_sequence(ty) {
            Some(array) if self.pool.lanes(ty).is_some() || array.sentinel.is_some() => Ok(false),
            Some(array) => self.is_dense(array.element),
            None if self.pool.is_number(ty) => {
                let layout = self.layout(ty)?;
                Ok(layout.size > 0 && layout.bit_size == Some(8 * layout.size))
            }
            None => Ok(false),
        }
    }

    /// The bytes of a run-time value as another type of the same size.
    fn reread(&mut self, operand: Operand, ty: Type) -> Outcome {
        let id = self.runtime(operand)?;
        let copy = self.emit(Op::Spill(id), ir::Type::GENERIC)?;
        let pointer = self.emit(Op::Cast(copy), ir::Type::GENERIC)?;
        let alignment = self.layout(operand.ty)?.alignment;
        self.compute(Op::Load { pointer, alignment, is_volatile: false }, ty)
    }

    fn gather_bits(&mut self, operand: Operand, bits: Type) -> Outcome {
        if let Some(array) = self.pool.as_sequence(operand.ty) {
            let step = self.layout(array.element)?.bit_size.unwrap_or(0);
            return (0..array.length_with_sentinel()).try_fold(self.integer(bits, 0), |whole, index| {
                let item = self.extract(operand, index)?;
                self.insert_bit_field(whole, index * step, item)
            });
        }
        let number = self.as_plain_number(operand)?;
        self.bit_cast_lanes(number, bits)
    }

    fn scatter_bits(&mut self, bits: Operand, ty: Type) -> Outcome {
        if let Some(array) = self.pool.as_sequence(ty) {
            let step = self.layout(array.element)?.bit_size.unwrap_or(0);
            let items = (0..array.length)
                .map(|index| self.bit_field(bits, index * step, array.element))
                .collect::<Outcome<Vec<_>>>()?;
            return self.construct(ty, &items);
        }
        let Some(backing) = self.members(ty)?.backing else { return self.bit_cast_lanes(bits, ty) };
        let number = if self.pool.is_packed(ty) { self.storage_integer(ty)? } else { backing };
        let number = self.convert(bits, number)?;
        self.relabel(number, ty)
    }

    /// Between bools, integers and floats, or vectors of them with equal lanes.
    fn bit_cast_lanes(&mut self, operand: Operand, ty: Type) -> Outcome {
        let [from, to] = [operand.ty, ty].map(|ty| self.pool.scalar_of(ty));
        let [from_float, to_float] = [from, to].map(|scalar| self.pool.float_bits(scalar));
        if to == Type::BOOL && from != to {
            let zero = self.number(operand.ty, 0)?;
            return self.compare(Comparison::NotEqual, operand, zero);
        }
        match (from_float, to_float) {
            (None, None) | (Some(_), Some(_)) => self.convert(operand, ty),
            // Floats that no device has are kept as unsigned integers.
            (Some(bits @ 65..), _) | (_, Some(bits @ 65..)) => {
                let unsigned = self.pool.unsigned_type(bits);
                let unsigned = self.pool.shaped_like(ty, unsigned);
                let stored = if from_float.is_some() {
                    self.relabel(operand, unsigned)?
                } else {
                    self.convert(operand, unsigned)?
                };
                if to_float.is_some() { self.relabel(stored, ty) } else { self.convert(stored, ty) }
            }
            _ => {
                let id = self.runtime(operand)?;
                self.compute(Op::Bitcast(id), ty)
            }
        }
    }

    /// `@bitCast`
    pub fn bit_cast_builtin(&mut self, operand: Operand, ty: Type) -> Outcome {
        let to = self.castable_bits(ty)?;
        let from = self.at(operand.span, |this| this.castable_bits(operand.ty))?;
        if from != to {
            return self.fail(format!("{} has {from} bits, but {} has {to}", self.show(operand.ty), self.show(ty)));
        }
        match self.members(ty)?.backing {
            Some(backing) if self.pool.is_enum(ty) => {
                self.bit_cast(operand, backing).and_then(|integer| self.checked_enum(integer.at(operand.span), ty))
            }
            _ => self.bit_cast(operand, ty),
        }
    }

    fn castable_bits(&mut self, ty: Type) -> Outcome<u64> {
        match self.layout(ty)?.bit_size {
            Some(bits) if self.has_plain_bits(ty)? => Ok(bits),
            _ => self.raise(self.with_declaration(
                Error::new(self.here, format!("'@bitCast' does not apply to {}", self.show(ty))),
                ty,
            )),
        }
    }

    fn has_plain_bits(&mut self, ty: Type) -> Outcome<bool> {
        Ok(match self.pool.kind(ty) {
            TypeKind::Void | TypeKind::Bool | TypeKind::Int(_) | TypeKind::Float { .. } => true,
            TypeKind::Array(_) | TypeKind::Vector { .. } => self.has_plain_bits(self.pool.item_type(ty, 0))?,
            _ => self.pool.is_packed(ty) || self.members(ty)?.backing_is_explicit,
        })
    }
}
