//! Zig's types.

use dashu_int::IBig;

use super::{ContainerId, Extent, Field, Layout, Pool, Value};
use crate::budget::{Exhausted, steps};
pub use crate::gpu::AddressSpace;
use crate::gpu::Opaque;
use crate::index::{Id, define_id};
use crate::named::named_enum;

define_id! {
    pub struct Type;
}

define_id! {
    /// An error name. Its integer is [`ErrorId::code`].
    pub struct ErrorId;
}

define_id! {
    /// The error set of a function whose return type begins with a bare `!`.
    pub struct InferredSetId;
}

impl ErrorId {
    pub fn code(self) -> u64 {
        self.index() as u64 + 1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind<'a> {
    Void,
    Bool,
    Noreturn,
    Type,
    ComptimeInt,
    ComptimeFloat,
    Undefined,
    Null,
    EnumLiteral,
    Anyopaque,
    Int(IntType),
    Float { bits: u16, is_long_double: bool },
    Pointer(Pointer),
    Array(Array),
    Vector { length: u32, element: Type },
    Optional(Type),
    ErrorUnion { set: Type, payload: Type },
    ErrorSet(ErrorSet<'a>),
    Function(&'a Signature<'a>),
    Tuple(&'a [Field<'a>]),
    Container(ContainerId),
    Gpu(GpuType),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct IntType {
    pub signed: bool,
    pub bits: u16,
    /// Keeps `usize` and the C types distinct from the sized types that they resemble.
    pub alias: Option<IntAlias>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IntAlias {
    Size,
    Char,
    Short,
    Int,
    Long,
    LongLong,
}

impl IntType {
    pub fn min(self) -> IBig {
        if self.signed && self.bits > 0 { -(IBig::ONE << usize::from(self.bits - 1)) } else { IBig::ZERO }
    }

    pub fn max(self) -> IBig {
        (IBig::ONE << usize::from(self.magnitude_bits())) - 1
    }

    /// The bits that are not the sign.
    pub fn magnitude_bits(self) -> u16 {
        self.bits.saturating_sub(u16::from(self.signed))
    }

    pub fn holds(self, integer: &IBig) -> bool {
        i64::try_from(integer)
            .map_or_else(|_| self.min() <= *integer && *integer <= self.max(), |small| self.holds_small(small))
    }

    pub fn holds_small(self, integer: i64) -> bool {
        (self.signed || integer >= 0) && matches!(integer >> self.magnitude_bits().min(63), 0 | -1)
    }

    /// Whether every value of `other` is also one of this type.
    pub fn includes(self, other: Self) -> bool {
        (self.signed || !other.signed) && self.magnitude_bits() >= other.magnitude_bits()
    }

    /// The value of this type that has the same low bits as `integer`.
    pub fn wrap(self, integer: IBig) -> IBig {
        if self.holds(&integer) {
            return integer;
        }
        let modulus = IBig::ONE << usize::from(self.bits);
        let low = integer & (&modulus - 1);
        if low > self.max() { low - modulus } else { low }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pointer {
    pub size: PointerSize,
    pub child: Type,
    pub is_const: bool,
    pub is_volatile: bool,
    pub allows_zero: bool,
    /// `None` means the child's natural alignment.
    pub alignment: Option<u32>,
    pub space: AddressSpace,
    pub sentinel: Option<Value>,
    pub bit_range: Option<BitRange>,
}

impl Pointer {
    /// `*child`
    pub fn to(child: Type) -> Self {
        Self {
            size: PointerSize::One,
            child,
            is_const: false,
            is_volatile: false,
            allows_zero: false,
            alignment: None,
            space: AddressSpace::Generic,
            sentinel: None,
            bit_range: None,
        }
    }

    /// `*const child`
    pub fn to_const(child: Type) -> Self {
        Self { is_const: true, ..Self::to(child) }
    }

    /// A pointer with the same qualifiers to one `child`.
    pub fn to_one(self, child: Type) -> Self {
        let allows_zero = self.allows_zero && self.size != PointerSize::C;
        Self { size: PointerSize::One, child, sentinel: None, allows_zero, ..self }
    }

    pub fn is_slice(self) -> bool {
        self.size == PointerSize::Slice
    }
}

named_enum! {
    pub enum PointerSize {
        One "one",
        Many "many",
        Slice "slice",
        C "c",
    }
}

/// Where a field of a packed type lies in the integer that the pointer addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BitRange {
    pub offset: u16,
    pub host_bytes: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    /// Without the sentinel.
    pub length: u64,
    pub element: Type,
    pub sentinel: Option<Value>,
}

impl Array {
    pub fn length_with_sentinel(self) -> u64 {
        self.length + u64::from(self.sentinel.is_some())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ErrorSet<'a> {
    Any,
    /// Sorted, without duplicates.
    Listed(&'a [ErrorId]),
    /// With the name of its function.
    Inferred(InferredSetId, &'a str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Signature<'a> {
    pub parameters: &'a [Parameter],
    /// `None` if it depends on the arguments.
    pub result: Option<Type>,
    pub convention: Convention,
    pub is_variadic: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Parameter {
    /// `None` for `anytype`, or if it depends on earlier arguments.
    pub ty: Option<Type>,
    pub is_comptime: bool,
    pub is_noalias: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Convention {
    Auto,
    Inline,
    Naked,
    /// `.spirv_device`, which is also `.c`.
    Device,
    /// A shader stage or a kernel, as a `std.lang.CallingConvention`.
    Entry(Value),
}

/// A result of `@SpirvType`. Images keep their options as a `std.lang.Type.Spirv.Image`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GpuType {
    /// With what made it: the payload of its field of `std.lang.Type.Spirv`, unless only the library can make it.
    Opaque(Opaque, Option<Value>),
    RuntimeArray(Type),
}

macro_rules! well_known_types {
    ($pointer_bits:ident; $($index:literal $name:ident = $kind:expr;)*) => {
        impl Type {
            $(pub const $name: Self = Self::at($index);)*
        }

        impl Pool<'_> {
            pub(super) fn intern_well_known_types(&mut self) {
                let $pointer_bits = self.pointer_bits;
                $(
                    let ty = self.ty($kind);
                    debug_assert_eq!(ty, Type::$name);
                )*
            }
        }
    };
}

const fn unsigned(bits: u16) -> TypeKind<'static> {
    TypeKind::Int(IntType { signed: false, bits, alias: None })
}

well_known_types! {
    bits;
    0 VOID = TypeKind::Void;
    1 BOOL = TypeKind::Bool;
    2 NORETURN = TypeKind::Noreturn;
    3 TYPE = TypeKind::Type;
    4 COMPTIME_INT = TypeKind::ComptimeInt;
    5 COMPTIME_FLOAT = TypeKind::ComptimeFloat;
    6 UNDEFINED = TypeKind::Undefined;
    7 NULL = TypeKind::Null;
    8 ENUM_LITERAL = TypeKind::EnumLiteral;
    9 ANYOPAQUE = TypeKind::Anyopaque;
    10 ANYERROR = TypeKind::ErrorSet(ErrorSet::Any);
    11 USIZE = TypeKind::Int(IntType { signed: false, bits, alias: Some(IntAlias::Size) });
    12 U1 = unsigned(1);
    13 U8 = unsigned(8);
    14 U16 = unsigned(16);
    15 U32 = unsigned(32);
    16 U64 = unsigned(64);
    17 EMPTY_TUPLE = TypeKind::Tuple(&[]);
    18 STRING = TypeKind::Pointer(Pointer { size: PointerSize::Slice, ..Pointer::to_const(Type::U8) });
}

impl<'a> Pool<'a> {
    pub fn ty(&mut self, kind: TypeKind<'a>) -> Type {
        let (index, is_new) = self.types.insert_full(kind);
        if is_new {
            self.layouts.push(None);
            self.held_extents.push(Extent::default());
            self.written_extents.push(self.written_extent(kind));
            self.hold(2 * size_of::<(TypeKind, Layout)>());
        }
        Type::from_index(index)
    }

    pub fn kind(&self, ty: Type) -> TypeKind<'a> {
        self.types[ty.index()]
    }

    pub fn int_type(&mut self, signed: bool, bits: u16) -> Type {
        self.ty(TypeKind::Int(IntType { signed, bits, alias: None }))
    }

    pub fn unsigned_type(&mut self, bits: u16) -> Type {
        self.int_type(false, bits)
    }

    /// The narrowest unsigned type that holds `largest`.
    pub fn unsigned_type_holding(&mut self, largest: u64) -> Type {
        self.unsigned_type((u64::BITS - largest.leading_zeros()) as u16)
    }

    pub fn pointer_type(&mut self, pointer: Pointer) -> Type {
        let allows_zero = pointer.allows_zero || pointer.size == PointerSize::C;
        self.ty(TypeKind::Pointer(Pointer { allows_zero, ..pointer }))
    }

    /// The type of a slice's `ptr` field.
    pub fn many_pointer_type(&mut self, slice: Pointer) -> Type {
        self.pointer_type(Pointer { size: PointerSize::Many, ..slice })
    }

    pub fn array_type(&mut self, length: u64, element: Type, sentinel: Option<Value>) -> Type {
        self.ty(TypeKind::Array(Array { length, element, sentinel }))
    }

    pub fn optional_type(&mut self, child: Type) -> Type {
        self.ty(TypeKind::Optional(child))
    }

    pub fn error_union_type(&mut self, set: Type, payload: Type) -> Type {
        self.ty(TypeKind::ErrorUnion { set, payload })
    }

    pub fn error_set_type(&mut self, mut errors: Vec<ErrorId>) -> Type {
        self.budget.charge(errors.len() as u64);
        errors.sort_unstable();
        errors.dedup();
        self.ty(TypeKind::ErrorSet(ErrorSet::Listed(self.arena.alloc_slice_copy(&errors))))
    }

    pub fn function_type(&mut self, signature: Signature<'a>) -> Type {
        self.ty(TypeKind::Function(self.arena.alloc(signature)))
    }

    /// A tuple of these types. A field with a value is a comptime field.
    pub fn tuple_type(&mut self, items: &[(Type, Option<Value>)]) -> Result<Type, Exhausted> {
        self.reserve_items(items.len() as u64 * steps::TUPLE_FIELD)?;
        let fields = self.arena.alloc_slice_fill_iter(items.iter().enumerate().map(|(index, &(ty, default))| {
            let name = bumpalo::format!(in self.arena, "{}", index).into_bump_str();
            Field { default, is_comptime: default.is_some(), ..Field::new(name, ty) }
        }));
        Ok(self.ty(TypeKind::Tuple(fields)))
    }

    /// `scalar`, or a vector of it if `shape` is a vector.
    pub fn shaped_like(&mut self, shape: Type, scalar: Type) -> Type {
        match self.kind(shape) {
            TypeKind::Vector { length, .. } => self.ty(TypeKind::Vector { length, element: scalar }),
            _ => scalar,
        }
    }
}
