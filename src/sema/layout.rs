//! Laying types out on demand, and the rules for what may be inside what.

use super::{Outcome, Sema};
use crate::diagnostic::Error;
use crate::pool::{ContainerId, ContainerKind, Convention, Field, GpuType, Layout, Packing, Type, TypeKind};

/// Offsets must fit the IR's signed byte counts on every target.
const MAX_SIZE: u64 = u32::MAX as u64;

/// Where a type with a C-compatible layout is needed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ExternPosition {
    Field,
    Parameter,
    Result,
    Variable,
}

impl<'a> Sema<'a> {
    /// Evaluates whatever is needed to lay `ty` out. The pool's own layout queries are safe afterwards.
    #[inline]
    pub(super) fn layout(&mut self, ty: Type) -> Outcome<Layout<'a>> {
        match self.pool.known_layout(ty) {
            Some(layout) => Ok(layout),
            None => self.resolve_layout(ty),
        }
    }

    #[cold]
    fn resolve_layout(&mut self, ty: Type) -> Outcome<Layout<'a>> {
        match self.pool.container_id(ty) {
            Some(container) => self.lazily(
                |sema| &mut sema.namespaces[container].layout,
                |sema| format!("the layout of {}", sema.show(ty)),
                |sema| {
                    sema.body(ty)?;
                    let span = sema.pool.containers[container].span;
                    sema.in_unit(sema.container_frame(container), span, |sema| sema.lay_out_container(container))
                },
            )?,
            None => self.pool.components(ty).into_iter().try_for_each(|component| self.layout(component).map(drop))?,
        }
        Ok(self.pool.layout(ty))
    }

    fn lay_out_container(&mut self, container: ContainerId) -> Outcome<()> {
        let ty = self.namespaces[container].ty;
        let body = self.pool.body(ty);
        for (index, field) in body.fields.iter().enumerate() {
            let is_last = index + 1 == body.fields.len();
            self.at(self.field_type_span(field), |sema| sema.lay_out_field(ty, field, is_last))?;
        }
        body.tag.map(|tag| self.layout(tag)).transpose()?;
        match self.pool.layout(ty).size {
            ..=MAX_SIZE => Ok(()),
            size => self.fail(format!("{} takes {size} bytes, and the limit is {MAX_SIZE}", self.show(ty))),
        }
    }

    fn lay_out_field(&mut self, owner: Type, field: &Field, is_last: bool) -> Outcome<()> {
        self.layout(field.ty)?;
        let is_extern = self.pool.packing(owner) == Packing::Extern;
        if self.ends_in_runtime_array(field.ty) {
            if is_extern && is_last && self.pool.is_struct(owner) {
                return Ok(());
            }
            let owner = self.pool.container(owner).map_or(self.here, |container| container.span);
            let error = Error::new(owner, "a runtime array can only be the last field of an 'extern struct'");
            return self.raise(error.note(field.span, "this field is one"));
        }
        self.check_embeddable(field.ty)?;
        if is_extern {
            self.check_extern_compatible(field.ty, ExternPosition::Field)?;
        }
        Ok(())
    }

    pub(super) fn ends_in_runtime_array(&self, ty: Type) -> bool {
        self.pool.as_runtime_array(ty).is_some()
            || self.pool.fields(ty).last().is_some_and(|last| self.ends_in_runtime_array(last.ty))
    }

    /// Whether `ty` is an image or a sampler, or an array of them.
    pub(super) fn is_handle(&self, ty: Type) -> bool {
        match self.pool.kind(ty) {
            TypeKind::Array(array) => self.is_handle(array.element),
            TypeKind::Gpu(GpuType::RuntimeArray(element)) => self.is_handle(element),
            kind => matches!(kind, TypeKind::Gpu(_)),
        }
    }

    /// A type that is to be a field of a struct, a tuple or a union.
    pub(super) fn check_embeddable(&mut self, ty: Type) -> Outcome<()> {
        if self.pool.is_opaque(ty) || self.is_handle(ty) {
            let error = Error::new(self.here, format!("{} has no size, so it cannot be a field", self.show(ty)));
            return self.raise(self.with_declaration(error, ty).help("use a pointer to it"));
        }
        Ok(())
    }

    /// A type whose values are to be copied whole.
    pub(super) fn check_holdable(&mut self, ty: Type) -> Outcome<()> {
        if self.ends_in_runtime_array(ty) {
            let error = Error::new(self.here, "a runtime array has no size, so it cannot be copied");
            return self.raise(error.help("index it, slice it, or take its address with '&'"));
        }
        Ok(())
    }

    pub(super) fn is_comptime_only(&mut self, ty: Type) -> Outcome<bool> {
        Ok(self.layout(ty)?.is_comptime_only)
    }

    pub(super) fn size_of(&mut self, ty: Type) -> Outcome<u64> {
        Ok(self.layout(ty)?.size)
    }

    /// The width of a type that is to be a field of a packed type.
    pub(super) fn packed_field_bits(&mut self, ty: Type) -> Outcome<u64> {
        let body = self.body(ty)?;
        let help = match self.pool.kind(ty) {
            TypeKind::Void | TypeKind::Bool | TypeKind::Int(_) | TypeKind::Float { .. } => None,
            _ if self.pool.is_packed(ty) => None,
            _ if self.pool.is_enum(ty) && body.backing_is_explicit && body.backing != Some(Type::NORETURN) => None,
            _ if self.pool.is_enum(ty) => Some("give the enum an integer type, as in 'enum(u2)'"),
            _ => Some("use bools, integers, floats, enums with an integer type, and packed types"),
        };
        match (help, self.pool.bit_size(ty)) {
            (None, Some(bits)) => Ok(bits),
            _ => {
                let error =
                    Error::new(self.here, format!("a packed type cannot have a field of type {}", self.show(ty)));
                self.raise(self.with_declaration(error, ty).help(help.unwrap_or_default()))
            }
        }
    }

    pub(super) fn check_extern_compatible(&mut self, ty: Type, position: ExternPosition) -> Outcome<()> {
        let Some(reason) = self.why_not_extern(ty, position)? else { return Ok(()) };
        let role = match position {
            ExternPosition::Field => "a field of an extern type",
            ExternPosition::Parameter => "a parameter with this calling convention",
            ExternPosition::Result => "a result with this calling convention",
            ExternPosition::Variable => "shared with other code",
        };
        let error = Error::new(self.here, format!("{} has no fixed layout, so it cannot be {role}", self.show(ty)));
        self.raise(self.with_declaration(error, ty).help(reason))
    }

    fn why_not_extern(&mut self, ty: Type, position: ExternPosition) -> Outcome<Option<&'static str>> {
        let is_passed = matches!(position, ExternPosition::Parameter | ExternPosition::Result);
        Ok(match self.pool.kind(ty) {
            TypeKind::Bool | TypeKind::Float { .. } | TypeKind::Anyopaque | TypeKind::Gpu(_) => None,
            TypeKind::Void if position != ExternPosition::Parameter => None,
            TypeKind::Noreturn if position == ExternPosition::Result => None,
            TypeKind::Int(int) if matches!(int.bits, 0 | 8 | 16 | 32 | 64 | 128) => None,
            TypeKind::Int(_) => Some("use an integer of 8, 16, 32, 64 or 128 bits"),
            TypeKind::Pointer(pointer) if pointer.is_slice() => Some("pass a many-item pointer and a length"),
            TypeKind::Pointer(pointer) => match self.pool.as_function(pointer.child) {
                Some(_) => self.why_not_extern(pointer.child, ExternPosition::Variable)?,
                None => None,
            },
            TypeKind::Optional(child) if self.pool.is_address(ty) => self.why_not_extern(child, position)?,
            TypeKind::Function(signature) if position == ExternPosition::Variable => {
                matches!(signature.convention, Convention::Auto | Convention::Inline)
                    .then_some("give the function 'callconv(.c)'")
            }
            TypeKind::Array(_) if is_passed => Some("pass a pointer to the array, or wrap it in an 'extern struct'"),
            TypeKind::Array(array) => self.why_not_extern(array.element, ExternPosition::Field)?,
            TypeKind::Vector { .. } => None,
            TypeKind::Container(id) => match (self.pool.containers[id].kind, self.pool.containers[id].packing) {
                (ContainerKind::Opaque, _) | (_, Packing::Extern) => None,
                (ContainerKind::Enum, _) | (_, Packing::Packed) => match self.body(ty)? {
                    body if !body.backing_is_explicit => {
                        Some("name its integer type, as in 'enum(u32)' or 'packed struct(u32)'")
                    }
                    body => self.why_not_extern(body.backing.unwrap_or(Type::VOID), position)?,
                },
                _ => Some("declare it 'extern'"),
            },
            _ => Some("use numbers, bools, vectors, pointers and extern types"),
        })
    }
}
