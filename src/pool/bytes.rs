//! Values as bits and as bytes, for `@bitCast`, packed types and reinterpreted memory.

use dashu_int::{IBig, UBig};

use super::{AccessError, Address, Base, Float, IntType, Pool, Type, TypeKind, Value, ValueKind};
use crate::budget::Exhausted;

/// A byte of memory; `None` is undefined.
pub(super) type Byte = Option<u8>;

fn low_bits(integer: IBig, count: u64) -> UBig {
    let mask = (IBig::ONE << count as usize) - 1;
    UBig::try_from(integer & mask).expect("a masked integer is not negative")
}

impl Pool<'_> {
    /// The logical bits of a value whose type has a bit size. Item 0 is least significant,
    /// and an undefined item counts as zeros. `None` if all is undefined, or for the address of a variable.
    pub fn bits_of(&mut self, value: Value) -> Option<UBig> {
        let ty = self.type_of(value);
        match self.get(value) {
            ValueKind::Undefined => None,
            ValueKind::Void => Some(UBig::ZERO),
            ValueKind::Bool(truth) => Some(u8::from(truth).into()),
            ValueKind::Int(_) | ValueKind::BigInt(_) => Some(low_bits(self.integer(value)?, self.layout(ty).bit_size?)),
            ValueKind::Float(float) => Some(float.to_bits().into()),
            ValueKind::Error(error) => Some(error.code().into()),
            ValueKind::Elements(_) | ValueKind::Repeated(_) | ValueKind::Bytes(_) => {
                let array = self.as_sequence(ty)?;
                let width = self.layout(array.element).bit_size? as usize;
                self.reserve_bits(array.length, width as u64).ok()?;
                Some((0..array.length_with_sentinel()).rev().fold(UBig::ZERO, |high, index| {
                    let item = self.item(value, index);
                    high << width | self.bits_of(item).unwrap_or_default()
                }))
            }
            _ => self
                .address(value)
                .filter(|address| address.base == Base::Absolute)
                .map(|address| address.offset.into()),
        }
    }

    /// The inverse of [`bits_of`](Self::bits_of). Bits past the type's own are ignored.
    pub fn with_bits(&mut self, ty: Type, bits: UBig) -> Value {
        let width = self.layout(ty).bit_size.expect("a type with a bit size");
        let bits = low_bits(bits.into(), width);
        let small = u128::try_from(&bits).unwrap_or(0);
        match self.kind(ty) {
            TypeKind::Void => Value::VOID,
            TypeKind::Bool => Value::from_bool(small != 0),
            TypeKind::Float { bits, .. } => self.value(ty, ValueKind::Float(Float::from_bits(small, bits))),
            TypeKind::ErrorSet(_) => {
                self.value(ty, self.error_with_code(small as u64).map_or(ValueKind::Undefined, ValueKind::Error))
            }
            TypeKind::Pointer(_) | TypeKind::Optional(_) => {
                self.address_value(ty, Address { base: Base::Absolute, offset: small as u64 })
            }
            TypeKind::Array(_) | TypeKind::Vector { .. } => {
                let element = self.field_type(ty, 0);
                let step = self.layout(element).bit_size.unwrap_or(0);
                if self.reserve_bits(self.field_count(ty), step).is_err() {
                    return self.undefined(ty);
                }
                let items: Vec<_> = (0..self.field_count(ty))
                    .map(|index| self.with_bits(element, &bits >> (index * step) as usize))
                    .collect();
                self.aggregate(ty, &items)
            }
            _ => {
                let int = if self.is_enum(ty) { self.members(ty).backing } else { Some(ty) };
                let signed = int.and_then(|int| self.as_int(int)).is_some_and(|int| int.signed);
                self.int(ty, IntType { signed, bits: width as u16, alias: None }.wrap(bits.into()))
            }
        }
    }

    /// Accounts for joining or splitting the bits of `count` items, which shifts all of them for each.
    fn reserve_bits(&self, count: u64, width: u64) -> Result<(), Exhausted> {
        self.reserve_items(count)?;
        self.budget.spend((count * count).saturating_mul(width) / 2048)
    }

    /// The offset of each item or stored field of an aggregate that is not packed.
    fn item_offsets(&mut self, ty: Type) -> Result<Vec<u64>, Exhausted> {
        Ok(match self.as_sequence(ty) {
            Some(array) => {
                self.reserve_items(array.length)?;
                let stride = self.size_of(array.element);
                (0..array.length_with_sentinel()).map(|index| index * stride).collect()
            }
            None => self.layout(ty).offsets.to_vec(),
        })
    }

    fn is_one_number(&mut self, ty: Type) -> bool {
        self.as_sequence(ty).is_none() && self.layout(ty).bit_size.is_some()
    }

    /// Writes `value` at the start of `bytes`, leaving its padding as it was.
    pub(super) fn write_bytes(&mut self, value: Value, bytes: &mut [Byte]) -> Result<(), AccessError> {
        let ty = self.type_of(value);
        let size = self.size_of(ty) as usize;
        match self.get(value) {
            _ if size == 0 => {}
            ValueKind::Undefined => bytes[..size].fill(None),
            _ if !self.has_defined_layout(ty) => return Err(AccessError::NoLayout(ty)),
            _ if self.is_one_number(ty) => {
                let digits = self.bits_of(value).ok_or(AccessError::AddressAsBytes)?.to_le_bytes();
                for (at, byte) in bytes[..size].iter_mut().enumerate() {
                    *byte = Some(digits.get(at).copied().unwrap_or(0));
                }
            }
            ValueKind::Union { payload, .. } | ValueKind::Overlay(payload) => self.write_bytes(payload, bytes)?,
            _ => {
                for (offset, index) in self.item_offsets(ty)?.into_iter().zip(0..) {
                    let item = self.item(value, index);
                    self.write_bytes(item, &mut bytes[offset as usize..])?;
                }
            }
        }
        Ok(())
    }

    /// Reads a `ty` from the start of `bytes`.
    pub(super) fn read_bytes(&mut self, ty: Type, bytes: &[Byte]) -> Result<Value, AccessError> {
        let bytes = &bytes[..self.size_of(ty) as usize];
        if let Some(sole) = self.layout(ty).sole_value {
            return Ok(sole);
        }
        if bytes.iter().all(Option::is_none) {
            return Ok(self.undefined(ty));
        }
        if !self.has_defined_layout(ty) {
            return Err(AccessError::NoLayout(ty));
        }
        if let (true, Some(width)) = (self.is_one_number(ty), self.layout(ty).bit_size) {
            // A number may be written a byte at a time, so the bytes that are still undefined read as zero.
            let digits: Vec<u8> = bytes[..width.div_ceil(8) as usize].iter().map(|byte| byte.unwrap_or(0)).collect();
            return Ok(self.with_bits(ty, UBig::from_le_bytes(&digits)));
        }
        if self.is_union(ty) {
            let overlay = self.array_type(bytes.len() as u64, Type::U8, None);
            let overlay = self.read_bytes(overlay, bytes)?;
            return Ok(self.value(ty, ValueKind::Overlay(overlay)));
        }
        let offsets = self.item_offsets(ty)?.into_iter().zip(0..self.field_count(ty));
        let items =
            offsets.map(|(offset, index)| self.read_bytes(self.field_type(ty, index), &bytes[offset as usize..]));
        let items = items.collect::<Result<Vec<_>, _>>()?;
        Ok(self.aggregate(ty, &items))
    }
}
