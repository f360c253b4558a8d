//! Laying types out on demand.

use crate::diagnostic::Error;
use crate::pool::{ContainerId, Field, Layout, OptionalShape, Packing, Pointer, Resolved, Type, TypeKind};
use crate::sema::types::rules::ExternPosition;
use crate::sema::{Answer, Query};

/// Offsets must fit the IR's signed byte counts on every target.
const MAX_SIZE: u64 = u32::MAX as u64;

impl<'a> Query<'_, 'a> {
    /// Evaluates whatever is needed to lay `ty` out.
    #[inline]
    pub fn layout(&mut self, ty: Type) -> Answer<&'a Layout<'a>> {
        match self.pool.known_layout(ty) {
            Some(layout) => Ok(layout),
            None => self.resolve_layout(ty),
        }
    }

    #[cold]
    fn resolve_layout(&mut self, ty: Type) -> Answer<&'a Layout<'a>> {
        let Some(container) = self.pool.container_id(ty) else {
            let whole = self.members(ty)?;
            for component in self.pool.components(whole) {
                self.layout(component)?;
            }
            return Ok(self.pool.lay_out(whole));
        };
        self.lazily(
            |program| &mut program.namespaces[container].layout,
            |query| format!("the layout of {}", query.show(ty)),
            |query| {
                let members = query.members(ty)?;
                query.waiting_for(query.pool.containers[container].span, |query| {
                    query.lay_out_container(container, members)
                })
            },
        )
    }

    fn lay_out_container(&mut self, container: ContainerId, members: Resolved<'a>) -> Answer<&'a Layout<'a>> {
        let ty = self.program.namespaces[container].ty;
        for (index, field) in members.fields.iter().enumerate() {
            let is_last = index + 1 == members.fields.len();
            self.at(self.field_type_span(container, field), |this| this.lay_out_field(ty, field, is_last))?;
        }
        if let Some(tag) = members.tag {
            self.layout(tag)?;
        }
        let layout = self.pool.lay_out(members);
        if layout.size > MAX_SIZE {
            return self.fail(format!("{} takes {} bytes, and the limit is {MAX_SIZE}", self.show(ty), layout.size));
        }
        Ok(layout)
    }

    fn lay_out_field(&mut self, owner: Type, field: &Field, is_last: bool) -> Answer<()> {
        let layout = self.layout(field.ty)?;
        let is_extern = self.pool.packing(owner) == Packing::Extern;
        if layout.is_unsized {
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

    /// Whether values of `ty` cannot exist at run time.
    pub fn is_comptime_only(&mut self, ty: Type) -> Answer<bool> {
        Ok(self.layout(ty)?.is_comptime_only)
    }

    /// In bytes. A type of size zero has no run-time values.
    pub fn size_of(&mut self, ty: Type) -> Answer<u64> {
        Ok(self.layout(ty)?.size)
    }

    /// How an optional of `child` tells null from a payload.
    pub fn optional_shape(&mut self, child: Type) -> Answer<OptionalShape> {
        self.layout(child)?;
        Ok(self.pool.optional_shape(child))
    }

    /// The written alignment of a pointer, or else that of what it points to.
    pub fn pointer_alignment(&mut self, pointer: Pointer) -> Answer<u32> {
        match pointer.alignment {
            Some(alignment) => Ok(alignment),
            None => Ok(self.layout(pointer.child)?.alignment),
        }
    }

    /// The integer in which a packed type is kept: whole bytes, like the host of a pointer to its field.
    pub fn storage_integer(&mut self, packed: Type) -> Answer<Type> {
        let bits = self.layout(packed)?.bit_size.unwrap_or(0).next_multiple_of(8);
        Ok(self.pool.unsigned_type(bits.min(u16::MAX.into()) as u16))
    }

    /// The width of a type that is to be a field of a packed type.
    pub fn packed_field_bits(&mut self, ty: Type) -> Answer<u64> {
        let members = self.members(ty)?;
        let has_integer_type = members.backing_is_explicit && members.backing != Some(Type::NORETURN);
        let help = match self.pool.kind(ty) {
            TypeKind::Void | TypeKind::Bool | TypeKind::Int(_) | TypeKind::Float { .. } => None,
            _ if self.pool.is_packed(ty) || (self.pool.is_enum(ty) && has_integer_type) => None,
            _ if self.pool.is_enum(ty) => Some("give the enum an integer type, as in 'enum(u2)'"),
            _ => Some("use bools, integers, floats, enums with an integer type, and packed types"),
        };
        let Some(help) = help else { return Ok(self.layout(ty)?.bit_size.expect("these types have one")) };
        let error = Error::new(self.here, format!("a packed type cannot have a field of type {}", self.show(ty)));
        self.raise(self.with_declaration(error, ty).help(help))
    }
}
