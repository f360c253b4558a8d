//! Structs, enums, unions and opaque types: the types that have an identity.

use std::ops::Deref;

use rustc_hash::FxHashMap;

use super::{Pool, Type, TypeKind, Value};
use crate::index::define_id;
use crate::named::named_enum;
use crate::source::Span;

define_id! {
    pub struct ContainerId;
}

/// Containers with more fields than this find them by hashing.
const LINEAR_SEARCH_LIMIT: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ContainerKind {
    Struct,
    Enum,
    Union,
    Opaque,
}

named_enum! {
    pub enum Packing {
        Auto "auto",
        Extern "extern",
        Packed "packed",
    }
}

pub struct Container<'a> {
    pub kind: ContainerKind,
    pub packing: Packing,
    pub name: &'a str,
    pub span: Span,
    /// `None` until something needs it.
    members: Option<Members<'a>>,
    by_name: FxHashMap<&'a str, u32>,
    by_value: FxHashMap<Value, u32>,
}

/// What a container's argument and fields evaluate to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Members<'a> {
    /// A tagged union's fields are in the order of its enum's.
    pub fields: &'a [Field<'a>],
    /// The integer type behind an enum or a packed type.
    pub backing: Option<Type>,
    /// Whether the source names the backing type, so that its size is a promise.
    pub backing_is_explicit: bool,
    /// The enum of a tagged union.
    pub tag: Option<Type>,
    /// A non-exhaustive enum.
    pub is_open: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Field<'a> {
    pub name: &'a str,
    pub ty: Type,
    /// An enum field's integer, or a default. The defaults of a declared struct are evaluated on use instead.
    pub default: Option<Value>,
    pub is_comptime: bool,
    pub alignment: Option<u32>,
    pub span: Span,
}

/// A type whose members are known, and those members. It is the only way to them from outside the pool.
#[derive(Clone, Copy)]
pub struct Resolved<'a> {
    pub(super) ty: Type,
    members: Members<'a>,
}

impl<'a> Deref for Resolved<'a> {
    type Target = Members<'a>;

    fn deref(&self) -> &Members<'a> {
        &self.members
    }
}

impl<'a> Field<'a> {
    pub fn new(name: &'a str, ty: Type) -> Self {
        Self { name, ty, default: None, is_comptime: false, alignment: None, span: Span::default() }
    }
}

impl ContainerKind {
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Struct => "struct",
            Self::Enum => "enum",
            Self::Union => "union",
            Self::Opaque => "opaque",
        }
    }
}

impl<'a> Container<'a> {
    pub fn new(kind: ContainerKind, packing: Packing, name: &'a str, span: Span) -> Self {
        Self { kind, packing, name, span, members: None, by_name: FxHashMap::default(), by_value: FxHashMap::default() }
    }

    pub fn define(&mut self, members: Members<'a>) {
        if members.fields.len() > LINEAR_SEARCH_LIMIT {
            self.by_name = members.fields.iter().map(|field| field.name).zip(0..).collect();
            if self.kind == ContainerKind::Enum {
                self.by_value.reserve(members.fields.len());
                self.by_value
                    .extend(members.fields.iter().zip(0..).filter_map(|(field, at)| Some((field.default?, at))));
            }
        }
        self.members = Some(members);
    }
}

impl<'a> Pool<'a> {
    pub fn container_id(&self, ty: Type) -> Option<ContainerId> {
        match self.kind(ty) {
            TypeKind::Container(id) => Some(id),
            _ => None,
        }
    }

    pub fn container(&self, ty: Type) -> Option<&Container<'a>> {
        self.container_id(ty).map(|id| &self.containers[id])
    }

    pub fn container_kind(&self, ty: Type) -> Option<ContainerKind> {
        self.container(ty).map(|container| container.kind)
    }

    /// Whether `ty` is a struct or a tuple.
    pub fn is_struct(&self, ty: Type) -> bool {
        self.container_kind(ty) == Some(ContainerKind::Struct) || self.as_tuple(ty).is_some()
    }

    pub fn is_enum(&self, ty: Type) -> bool {
        self.container_kind(ty) == Some(ContainerKind::Enum)
    }

    pub fn is_union(&self, ty: Type) -> bool {
        self.container_kind(ty) == Some(ContainerKind::Union)
    }

    pub fn is_opaque(&self, ty: Type) -> bool {
        ty == Type::ANYOPAQUE || self.container_kind(ty) == Some(ContainerKind::Opaque)
    }

    pub fn packing(&self, ty: Type) -> Packing {
        self.container(ty).map_or(Packing::Auto, |container| container.packing)
    }

    pub fn is_packed(&self, ty: Type) -> bool {
        self.packing(ty) == Packing::Packed
    }

    /// `None` for a container that is not defined yet. A type that is no container or tuple has no members.
    #[inline]
    pub fn resolved(&self, ty: Type) -> Option<Resolved<'a>> {
        let members = match self.kind(ty) {
            TypeKind::Tuple(fields) => Members { fields, ..Members::default() },
            TypeKind::Container(id) => self.containers[id].members?,
            _ => Members::default(),
        };
        Some(Resolved { ty, members })
    }

    /// Of a type that has a value or a layout, which no container has before it is defined.
    pub(super) fn members(&self, ty: Type) -> Members<'a> {
        self.resolved(ty).expect("a container is defined before it is laid out or has a value").members
    }

    pub(super) fn fields(&self, ty: Type) -> &'a [Field<'a>] {
        self.members(ty).fields
    }

    pub fn field_named(&self, owner: Resolved, name: &str) -> Option<usize> {
        match self.container(owner.ty) {
            Some(container) if !container.by_name.is_empty() => container.by_name.get(name).map(|&at| at as usize),
            _ => owner.fields.iter().position(|field| field.name == name),
        }
    }

    /// The field of its enum that a defined value is. A value of an open enum may be none.
    pub fn enum_field(&mut self, value: Value) -> Option<usize> {
        let ty = self.type_of(value);
        let integer = self.retag(value, self.members(ty).backing?);
        match self.container(ty) {
            Some(container) if !container.by_value.is_empty() => {
                container.by_value.get(&integer).map(|&at| at as usize)
            }
            _ => self.fields(ty).iter().position(|field| field.default == Some(integer)),
        }
    }

    pub fn enum_value(&mut self, owner: Resolved, field: usize) -> Value {
        let integer = owner.fields[field].default.expect("an enum field has a value");
        self.retag(integer, owner.ty)
    }
}
