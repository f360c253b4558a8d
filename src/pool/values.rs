//! Values that are known at compile time.

use dashu_int::IBig;
use dashu_int::ops::BitTest;

use super::interning::BYTES_PER_STEP;
use super::{ErrorId, Float, Pointer, PointerSize, Pool, Type, TypeKind};
use crate::budget::{Exhausted, Limit};
use crate::index::define_id;

define_id! {
    pub struct Value;
}

define_id! {
    /// A declaration of one particular container type.
    pub struct DeclarationId;
}

define_id! {
    /// The memory of a comptime variable.
    pub struct AllocationId;
}

define_id! {
    /// A variable that `@extern` names.
    pub struct ExternId;
}

/// Each value has one form only; the constructors in [`Pool`] choose it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ValueKind<'a> {
    Undefined,
    Void,
    Null,
    Bool(bool),
    /// An integer, an enum's integer, or the bits of a packed type, which are never negative.
    Int(i64),
    /// The same past 64 bits, by position among the pool's big integers.
    BigInt(u32),
    Float(Float),
    Type(Type),
    EnumLiteral(&'a str),
    /// Of an error set or an error union.
    Error(ErrorId),
    /// An optional that is not null, or an error union that is not an error.
    Payload(Value),
    Function(DeclarationId),
    Pointer(Address),
    Slice {
        pointer: Value,
        length: Value,
    },
    /// The fields of a struct, or the items of an array or a vector without the sentinel.
    Elements(&'a [Value]),
    /// Two or more equal items.
    Repeated(Value),
    /// Other items of type `u8`, all defined.
    Bytes(&'a [u8]),
    Union {
        field: u32,
        payload: Value,
    },
    /// An extern union that was written through another field than it holds, as an array of bytes.
    Overlay(Value),
}

/// A place in memory, as bytes from the start of something.
///
/// Types that exist only at comptime are given a nominal size, so offsets work for them too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub base: Base,
    pub offset: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Base {
    /// The offset is the address itself.
    Absolute,
    /// An unnamed constant.
    Constant(Value),
    Declaration(DeclarationId),
    Allocation(AllocationId),
    Extern(ExternId),
}

impl Address {
    pub const NULL: Self = Self::of(Base::Absolute);

    pub const fn of(base: Base) -> Self {
        Self { base, offset: 0 }
    }
}

impl Value {
    pub const VOID: Self = Self::at(0);
    pub const FALSE: Self = Self::at(1);
    pub const TRUE: Self = Self::at(2);
    pub const NULL: Self = Self::at(3);
    pub const UNDEFINED: Self = Self::at(4);

    pub fn from_bool(truth: bool) -> Self {
        if truth { Self::TRUE } else { Self::FALSE }
    }
}

impl<'a> Pool<'a> {
    pub(super) fn intern_well_known_values(&mut self) {
        self.value(Type::VOID, ValueKind::Void);
        self.value(Type::BOOL, ValueKind::Bool(false));
        self.value(Type::BOOL, ValueKind::Bool(true));
        self.value(Type::NULL, ValueKind::Null);
        self.value(Type::UNDEFINED, ValueKind::Undefined);
    }

    pub fn undefined(&mut self, ty: Type) -> Value {
        self.value(ty, ValueKind::Undefined)
    }

    pub fn is_undefined(&self, value: Value) -> bool {
        matches!(self.get(value), ValueKind::Undefined)
    }

    pub fn type_value(&mut self, ty: Type) -> Value {
        self.value(Type::TYPE, ValueKind::Type(ty))
    }

    pub fn as_type(&self, value: Value) -> Option<Type> {
        match self.get(value) {
            ValueKind::Type(ty) => Some(ty),
            _ => None,
        }
    }

    pub fn int(&mut self, ty: Type, integer: impl Into<IBig>) -> Value {
        let integer = integer.into();
        let kind = match i64::try_from(&integer) {
            Ok(small) => ValueKind::Int(small),
            Err(_) => ValueKind::BigInt(self.intern_big_integer(integer)),
        };
        self.value(ty, kind)
    }

    fn intern_big_integer(&mut self, integer: IBig) -> u32 {
        let bits = integer.bit_len();
        self.budget.watch(Limit::IntegerBits, bits as u64);
        self.budget.charge(4 + bits as u64 / 256);
        let (index, is_new) = self.big_integers.insert_full(integer);
        self.hold(if is_new { 2 * size_of::<IBig>() + bits / 8 } else { 0 });
        index as u32
    }

    /// The reader pays for the slowest that it might do with the integer, which is to multiply or divide.
    fn big_integer(&self, index: u32) -> IBig {
        let integer = &self.big_integers[index as usize];
        let words = integer.bit_len() as u64 / 64;
        self.budget.charge(1 + words * words.isqrt() / 8);
        integer.clone()
    }

    pub fn integer(&self, value: Value) -> Option<IBig> {
        match self.get(value) {
            ValueKind::Int(small) => Some(small.into()),
            ValueKind::BigInt(index) => Some(self.big_integer(index)),
            _ => None,
        }
    }

    pub fn as_u64(&self, value: Value) -> Option<u64> {
        match self.get(value) {
            ValueKind::Int(small) => small.try_into().ok(),
            _ => self.integer(value)?.try_into().ok(),
        }
    }

    pub fn as_float(&self, value: Value) -> Option<Float> {
        match self.get(value) {
            ValueKind::Float(float) => Some(float),
            _ => None,
        }
    }

    /// Where a pointer or a slice points, optional or not. Null is address 0.
    pub fn address(&self, value: Value) -> Option<Address> {
        match self.get(value) {
            ValueKind::Pointer(address) => Some(address),
            ValueKind::Slice { pointer: inner, .. } | ValueKind::Payload(inner) => self.address(inner),
            ValueKind::Null => Some(Address::NULL),
            _ => None,
        }
    }

    /// The payload of an optional or an error union that has one.
    pub fn payload(&self, value: Value) -> Option<Value> {
        match self.get(value) {
            ValueKind::Payload(payload) => Some(payload),
            _ => None,
        }
    }

    pub fn optional(&mut self, ty: Type, payload: Option<Value>) -> Value {
        self.value(ty, payload.map_or(ValueKind::Null, ValueKind::Payload))
    }

    /// A `*const` to an unnamed copy of `value`.
    pub fn pointer_to(&mut self, value: Value) -> Value {
        let ty = self.pointer_type(Pointer::to_const(self.type_of(value)));
        self.value(ty, ValueKind::Pointer(Address::of(Base::Constant(value))))
    }

    /// A slice of the type `ty`.
    pub fn slice(&mut self, ty: Type, start: Address, length: u64) -> Value {
        let many = self.many_pointer_type(self.as_pointer(ty).expect("a slice type"));
        let pointer = self.value(many, ValueKind::Pointer(start));
        let length = self.int(Type::USIZE, length);
        self.value(ty, ValueKind::Slice { pointer, length })
    }

    /// A string literal: a `*const [n:0]u8`.
    pub fn string(&mut self, bytes: &'a [u8]) -> Value {
        let zero = self.int(Type::U8, 0);
        let ty = self.array_type(bytes.len() as u64, Type::U8, Some(zero));
        let array = self.byte_array(ty, bytes);
        self.pointer_to(array)
    }

    /// `[:0]const u8`
    pub fn terminated_string_type(&mut self) -> Type {
        let sentinel = Some(self.int(Type::U8, 0));
        self.pointer_type(Pointer { size: PointerSize::Slice, sentinel, ..Pointer::to_const(Type::U8) })
    }

    /// A `[:0]const u8`.
    pub fn terminated_string(&mut self, text: &'a str) -> Value {
        let (ty, literal) = (self.terminated_string_type(), self.string(text.as_bytes()));
        self.slice(ty, self.address(literal).expect("a literal is a pointer"), text.len() as u64)
    }

    pub fn enum_literal(&mut self, name: &'a str) -> Value {
        self.value(Type::ENUM_LITERAL, ValueKind::EnumLiteral(name))
    }

    /// A pointer to an array of these values, which coerces to a slice.
    pub fn constant_list(&mut self, element: Type, items: &[Value]) -> Value {
        let ty = self.array_type(items.len() as u64, element, None);
        let array = self.aggregate(ty, items);
        self.pointer_to(array)
    }

    /// Whether two sentinels, or their absences, are the same, although their types may differ.
    pub fn is_same_sentinel(&self, one: Option<Value>, other: Option<Value>) -> bool {
        one.map(|value| self.get(value)) == other.map(|value| self.get(value))
    }

    /// An array of `u8`.
    pub fn byte_array(&mut self, ty: Type, bytes: &'a [u8]) -> Value {
        self.budget.charge(bytes.len() as u64 / BYTES_PER_STEP);
        match bytes {
            [] => self.value(ty, ValueKind::Elements(&[])),
            [first, rest @ ..] if !rest.is_empty() && rest.iter().all(|byte| byte == first) => {
                let item = self.int(Type::U8, *first);
                self.repeated(ty, item)
            }
            _ => self.value(ty, ValueKind::Bytes(bytes)),
        }
    }

    /// The items of an array of `u8`, unless some are undefined or they are all alike.
    pub fn as_bytes(&self, value: Value) -> Option<&'a [u8]> {
        match self.get(value) {
            ValueKind::Bytes(bytes) => Some(bytes),
            ValueKind::Elements([]) if self.as_array(self.type_of(value))?.element == Type::U8 => Some(&[]),
            _ => None,
        }
    }

    /// A struct, a tuple, an array or a vector, from items of the right types.
    pub fn aggregate(&mut self, ty: Type, items: &[Value]) -> Value {
        self.budget.charge(items.len() as u64 / 4);
        self.hold(0);
        if !items.is_empty() && items.iter().all(|&item| self.is_undefined(item)) {
            return self.undefined(ty);
        }
        if let (Some(array), [first, rest @ ..]) = (self.as_sequence(ty), items) {
            if !rest.is_empty() && rest.iter().all(|item| item == first) {
                return self.value(ty, ValueKind::Repeated(*first));
            }
            if array.element == Type::U8
                && let Some(bytes) = self.bytes_of(items)
            {
                return self.value(ty, ValueKind::Bytes(self.arena.alloc_slice_copy(&bytes)));
            }
        }
        self.value(ty, ValueKind::Elements(self.arena.alloc_slice_copy(items)))
    }

    /// Values of type `u8`, unless one is undefined.
    pub(super) fn bytes_of(&self, items: &[Value]) -> Option<Vec<u8>> {
        items.iter().map(|&item| Some(self.as_u64(item)? as u8)).collect()
    }

    /// An array or a vector whose items are all `item`.
    pub fn repeated(&mut self, ty: Type, item: Value) -> Value {
        match self.field_count(ty) {
            0 => self.aggregate(ty, &[]),
            1 => self.aggregate(ty, &[item]),
            _ if self.is_undefined(item) => self.undefined(ty),
            _ => self.value(ty, ValueKind::Repeated(item)),
        }
    }

    /// How many fields or items an aggregate type has, without a sentinel.
    pub(super) fn field_count(&self, ty: Type) -> u64 {
        self.as_sequence(ty).map_or_else(|| self.fields(ty).len() as u64, |array| array.length)
    }

    pub(super) fn field_type(&self, ty: Type, index: u64) -> Type {
        self.as_sequence(ty).map_or_else(|| self.fields(ty)[index as usize].ty, |array| array.element)
    }

    /// A field or an item of an aggregate, which may be undefined. The item after the last is the sentinel.
    pub fn item(&mut self, aggregate: Value, index: u64) -> Value {
        let ty = self.type_of(aggregate);
        if let TypeKind::Array(array) = self.kind(ty)
            && let (true, Some(sentinel)) = (index == array.length, array.sentinel)
        {
            return sentinel;
        }
        match self.get(aggregate) {
            ValueKind::Elements(items) => items[index as usize],
            ValueKind::Repeated(item) => item,
            ValueKind::Bytes(bytes) => self.value(Type::U8, ValueKind::Int(bytes[index as usize].into())),
            _ => self.undefined(self.field_type(ty, index)),
        }
    }

    /// Every field or item, without the sentinel.
    pub fn items(&mut self, aggregate: Value) -> Result<Vec<Value>, Exhausted> {
        let count = self.field_count(self.type_of(aggregate));
        self.reserve_items(count)?;
        Ok((0..count).map(|index| self.item(aggregate, index)).collect())
    }

    /// Whether any part of `value` is undefined. Pointers are not followed.
    pub fn has_undefined(&self, value: Value) -> bool {
        match self.get(value) {
            _ if self.budget.spend(1).is_err() => true,
            ValueKind::Undefined => true,
            ValueKind::Payload(inner) | ValueKind::Repeated(inner) | ValueKind::Union { payload: inner, .. } => {
                self.has_undefined(inner)
            }
            ValueKind::Slice { pointer, length } => self.has_undefined(pointer) || self.has_undefined(length),
            ValueKind::Elements(items) => items.iter().any(|&item| self.has_undefined(item)),
            _ => false,
        }
    }
}
