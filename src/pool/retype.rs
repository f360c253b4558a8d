//! Moving a value between two types that represent it alike.

use super::{Address, OptionalShape, Pool, Type, TypeKind, Value, ValueKind};

impl Pool<'_> {
    /// Whether memory that holds a `from` can be read as a `to` without regard to its bytes.
    pub fn is_represented_alike(&self, from: Type, to: Type) -> bool {
        if from == to || (self.is_address(from) && self.is_address(to)) {
            return true;
        }
        match (self.kind(from), self.kind(to)) {
            (TypeKind::Int(from), TypeKind::Int(to)) => (from.signed, from.bits) == (to.signed, to.bits),
            (TypeKind::Float { bits: from, .. }, TypeKind::Float { bits: to, .. }) => from == to,
            (TypeKind::Pointer(from), TypeKind::Pointer(to)) => from.is_slice() && to.is_slice(),
            (TypeKind::ErrorSet(_), TypeKind::ErrorSet(_)) | (TypeKind::Function(_), TypeKind::Function(_)) => true,
            (TypeKind::Optional(from), TypeKind::Optional(to))
            | (TypeKind::ErrorUnion { payload: from, .. }, TypeKind::ErrorUnion { payload: to, .. }) => {
                self.is_represented_alike(from, to)
            }
            (TypeKind::Tuple(from), TypeKind::Tuple(to)) => {
                self.budget.spend(from.len() as u64).is_ok()
                    && from.len() == to.len()
                    && from.iter().zip(to).all(|(from, to)| self.is_represented_alike(from.ty, to.ty))
            }
            _ => self.as_sequence(from).zip(self.as_sequence(to)).is_some_and(|(from, to)| {
                from.length == to.length && self.is_represented_alike(from.element, to.element)
            }),
        }
    }

    /// The types must be [represented alike](Self::is_represented_alike).
    pub fn retype(&mut self, value: Value, ty: Type) -> Value {
        if self.type_of(value) == ty {
            return value;
        }
        if let (true, Some(address)) = (self.is_address(ty), self.address(value)) {
            return self.address_value(ty, address);
        }
        match (self.get(value), self.kind(ty)) {
            (ValueKind::Payload(inner), TypeKind::Optional(child) | TypeKind::ErrorUnion { payload: child, .. }) => {
                let inner = self.retype(inner, child);
                self.value(ty, ValueKind::Payload(inner))
            }
            (ValueKind::Payload(_), _) => self.undefined(ty),
            (ValueKind::Slice { pointer, length }, TypeKind::Pointer(slice)) => {
                let many = self.many_pointer_type(slice);
                let pointer = self.retag(pointer, many);
                self.value(ty, ValueKind::Slice { pointer, length })
            }
            (ValueKind::Repeated(item), _) => {
                let item = self.retype(item, self.field_type(ty, 0));
                self.repeated(ty, item)
            }
            (ValueKind::Elements(_), _) if self.have_one_element_type(self.type_of(value), ty) => self.retag(value, ty),
            (ValueKind::Elements(items), _) if self.budget.spend(items.len() as u64).is_err() => self.undefined(ty),
            (ValueKind::Elements(items), _) => {
                let retyped = items.iter().zip(0..).map(|(&item, index)| self.retype(item, self.field_type(ty, index)));
                let items: Vec<_> = retyped.collect();
                self.aggregate(ty, &items)
            }
            _ => self.retag(value, ty),
        }
    }

    fn have_one_element_type(&self, one: Type, other: Type) -> bool {
        self.as_sequence(one).zip(self.as_sequence(other)).is_some_and(|(one, other)| one.element == other.element)
    }

    /// A pointer, or an optional pointer, of the type `ty`.
    pub fn address_value(&mut self, ty: Type, address: Address) -> Value {
        let Some(child) = self.as_optional(ty) else { return self.value(ty, ValueKind::Pointer(address)) };
        let is_null = address == Address::NULL && self.optional_shape(child) == OptionalShape::Niche;
        let pointer = (!is_null).then(|| self.value(child, ValueKind::Pointer(address)));
        self.optional(ty, pointer)
    }
}
