//! What a type is, as far as that can be told without evaluating anything.

use super::{Array, Field, Float, GpuType, IntType, Pointer, PointerSize, Pool, Signature, Type, TypeKind};

impl<'a> Pool<'a> {
    /// The element of a vector, or any other type itself.
    pub fn scalar_of(&self, ty: Type) -> Type {
        match self.kind(ty) {
            TypeKind::Vector { element, .. } => element,
            _ => ty,
        }
    }

    pub fn lanes(&self, ty: Type) -> Option<u32> {
        match self.kind(ty) {
            TypeKind::Vector { length, .. } => Some(length),
            _ => None,
        }
    }

    pub fn as_int(&self, ty: Type) -> Option<IntType> {
        match self.kind(ty) {
            TypeKind::Int(int) => Some(int),
            _ => None,
        }
    }

    pub fn as_pointer(&self, ty: Type) -> Option<Pointer> {
        match self.kind(ty) {
            TypeKind::Pointer(pointer) => Some(pointer),
            _ => None,
        }
    }

    /// A pointer type, or the pointer type in an optional.
    pub fn as_maybe_optional_pointer(&self, ty: Type) -> Option<Pointer> {
        self.as_pointer(self.as_optional(ty).unwrap_or(ty))
    }

    /// An array, or a vector seen as one.
    pub fn as_sequence(&self, ty: Type) -> Option<Array> {
        match self.kind(ty) {
            TypeKind::Array(array) => Some(array),
            TypeKind::Vector { length, element } => Some(Array { length: length.into(), element, sentinel: None }),
            _ => None,
        }
    }

    pub fn as_array(&self, ty: Type) -> Option<Array> {
        match self.kind(ty) {
            TypeKind::Array(array) => Some(array),
            _ => None,
        }
    }

    pub fn as_optional(&self, ty: Type) -> Option<Type> {
        match self.kind(ty) {
            TypeKind::Optional(child) => Some(child),
            _ => None,
        }
    }

    /// The error set and the payload.
    pub fn as_error_union(&self, ty: Type) -> Option<(Type, Type)> {
        match self.kind(ty) {
            TypeKind::ErrorUnion { set, payload } => Some((set, payload)),
            _ => None,
        }
    }

    pub fn as_function(&self, ty: Type) -> Option<&'a Signature<'a>> {
        match self.kind(ty) {
            TypeKind::Function(signature) => Some(signature),
            _ => None,
        }
    }

    pub fn as_tuple(&self, ty: Type) -> Option<&'a [Field<'a>]> {
        match self.kind(ty) {
            TypeKind::Tuple(fields) => Some(fields),
            _ => None,
        }
    }

    /// The element of a `@SpirvType` runtime array.
    pub fn as_runtime_array(&self, ty: Type) -> Option<Type> {
        match self.kind(ty) {
            TypeKind::Gpu(GpuType::RuntimeArray(element)) => Some(element),
            _ => None,
        }
    }

    /// The width of a float type; `comptime_float` has 128 bits.
    pub fn float_bits(&self, ty: Type) -> Option<u16> {
        match self.kind(ty) {
            TypeKind::Float { bits, .. } => Some(bits),
            TypeKind::ComptimeFloat => Some(128),
            _ => None,
        }
    }

    pub fn is_integer(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::Int(_) | TypeKind::ComptimeInt)
    }

    pub fn is_float(&self, ty: Type) -> bool {
        self.float_bits(ty).is_some()
    }

    pub fn is_number(&self, ty: Type) -> bool {
        self.is_integer(ty) || self.is_float(ty)
    }

    pub fn is_error_set(&self, ty: Type) -> bool {
        matches!(self.kind(ty), TypeKind::ErrorSet(_))
    }

    /// What is left of `ty` without the error unions and optionals around it.
    pub fn innermost_payload(&self, ty: Type) -> Type {
        match self.kind(ty) {
            TypeKind::Optional(payload) | TypeKind::ErrorUnion { payload, .. } => self.innermost_payload(payload),
            _ => ty,
        }
    }

    /// What a single-item pointer points to, or any other type itself.
    pub fn through_single_pointer(&self, ty: Type) -> Type {
        match self.kind(ty) {
            TypeKind::Pointer(Pointer { size: PointerSize::One, child, .. }) => child,
            _ => ty,
        }
    }

    pub fn is_c_pointer(&self, ty: Type) -> bool {
        self.as_pointer(ty).is_some_and(|pointer| pointer.size == PointerSize::C)
    }

    /// Whether values of `ty` have items of their own, as opposed to pointing to them.
    pub fn has_items(&self, ty: Type) -> bool {
        self.as_sequence(ty).is_some() || self.as_tuple(ty).is_some() || self.as_runtime_array(ty).is_some()
    }

    /// How many items an array, a vector or a tuple has, without a sentinel. Any other type has none.
    pub fn item_count(&self, ty: Type) -> u64 {
        match self.as_sequence(ty) {
            Some(array) => array.length,
            None => self.as_tuple(ty).map_or(0, |fields| fields.len() as u64),
        }
    }

    /// The type of an item of an array, a vector or a tuple.
    pub fn item_type(&self, ty: Type, index: u64) -> Type {
        match self.as_sequence(ty) {
            Some(array) => array.element,
            None => self.as_tuple(ty).expect("a type with items")[index as usize].ty,
        }
    }

    /// Whether `ty` is a slice, a many-item or C pointer, or a single-item pointer to something with items.
    pub fn is_indexable_pointer(&self, ty: Type) -> bool {
        self.as_pointer(ty).is_some_and(|pointer| pointer.size != PointerSize::One || self.has_items(pointer.child))
    }

    /// The type of the items of an indexable pointer that is not to a tuple.
    pub fn item_type_of(&self, pointer: Pointer) -> Type {
        if pointer.size != PointerSize::One {
            return pointer.child;
        }
        let element = self.as_sequence(pointer.child).map(|array| array.element);
        element.or(self.as_runtime_array(pointer.child)).unwrap_or(pointer.child)
    }

    /// Whether `ty` is an image, a sampler or an acceleration structure, or an array of them.
    pub fn is_handle(&self, ty: Type) -> bool {
        match self.kind(ty) {
            TypeKind::Array(array) => self.is_handle(array.element),
            TypeKind::Gpu(GpuType::RuntimeArray(element)) => self.is_handle(element),
            kind => matches!(kind, TypeKind::Gpu(GpuType::Opaque(opaque, _)) if opaque.kind.row().is_handle),
        }
    }

    /// Whether every value of one sized number type is a value of another.
    pub fn widens(&self, from: Type, to: Type) -> bool {
        match (self.kind(from), self.kind(to)) {
            (TypeKind::Int(from), TypeKind::Int(to)) => to.includes(from),
            (TypeKind::Int(from), TypeKind::Float { bits, .. }) => from.magnitude_bits() <= Float::precision(bits),
            (TypeKind::Float { bits: from, .. }, TypeKind::Float { bits: to, .. }) => from <= to,
            _ => false,
        }
    }
}
