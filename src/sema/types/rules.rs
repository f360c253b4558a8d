//! Where a type may be used: in a field, a variable, a signature, or code that the host shares.

use crate::diagnostic::Error;
use crate::pool::{ContainerKind, Convention, Packing, Parameter, PointerSize, Signature, Type, TypeKind};
use crate::sema::{Answer, Query};
use crate::syntax::ast;

const MAX_ALIGNMENT: u64 = 1 << 28;

/// Where a type with a C-compatible layout is needed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ExternPosition {
    Field,
    Parameter,
    Result,
    Variable,
}

impl Query<'_, '_> {
    /// A type that is to be a field of a struct, a tuple or a union.
    pub fn check_embeddable(&mut self, ty: Type) -> Answer<()> {
        if self.pool.is_opaque(ty) || self.pool.is_handle(ty) {
            let error = Error::new(self.here, format!("{} has no size, so it cannot be a field", self.show(ty)));
            return self.raise(self.with_declaration(error, ty).help("use a pointer to it"));
        }
        Ok(())
    }

    /// A type whose values are to be copied whole.
    pub fn check_holdable(&mut self, ty: Type) -> Answer<()> {
        if self.layout(ty)?.is_unsized {
            let error = Error::new(self.here, "a runtime array has no size, so it cannot be copied");
            return self.raise(error.help("index it, slice it, or take its address with '&'"));
        }
        Ok(())
    }

    /// The type of a `var` that exists at run time.
    pub fn check_variable_type(&mut self, ty: Type) -> Answer<()> {
        let layout = self.layout(ty)?;
        if layout.is_comptime_only {
            // This is the variable's name, unless the error is at its type or its value.
            let text = self.program.sources.text(self.here);
            let is_name = text.starts_with(char::is_alphabetic)
                && text.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
            let name = if is_name && !text.starts_with("comptime_") { text } else { "x" };
            let help = match ty {
                Type::COMPTIME_FLOAT => format!("give it a sized type, as in 'var {name}: f32 = 0.0;'"),
                Type::COMPTIME_INT => format!("give it a sized type, as in 'var {name}: u32 = 0;'"),
                _ => "make it 'const' or 'comptime var'".into(),
            };
            let error = Error::new(
                self.here,
                format!("{} exists only at comptime, so a run-time variable cannot hold it", self.show(ty)),
            );
            return self.raise(error.help(help));
        }
        if self.pool.is_opaque(ty) {
            return self.fail(format!("a variable cannot have the opaque type {}", self.show(ty)));
        }
        self.check_holdable(ty)
    }

    /// A type that a pointer of this size is to point to.
    pub fn check_pointee(&mut self, size: PointerSize, child: Type) -> Answer<()> {
        if child == Type::NORETURN {
            return self.fail("nothing can point to 'noreturn'");
        }
        if size != PointerSize::One && (self.pool.is_opaque(child) || self.pool.as_function(child).is_some()) {
            let error = Error::new(
                self.here,
                format!("{} has no size, so a pointer to it cannot be indexed", self.show(child)),
            );
            return self.raise(error.help("use a single-item pointer"));
        }
        Ok(())
    }

    /// A sentinel is found by comparing, so `==` must work on it.
    pub fn check_sentinel_type(&mut self, ty: Type) -> Answer<()> {
        let inner = self.pool.as_optional(ty).unwrap_or(ty);
        let is_compound = match self.pool.kind(inner) {
            TypeKind::Pointer(pointer) => pointer.is_slice(),
            TypeKind::Array(_) | TypeKind::Tuple(_) | TypeKind::ErrorUnion { .. } | TypeKind::Vector { .. } => true,
            TypeKind::Container(_) => !self.pool.is_enum(inner) && !self.pool.is_packed(inner),
            _ => false,
        };
        if is_compound {
            self.fail(format!("{} is not a scalar, so it cannot be a sentinel", self.show(ty)))
        } else {
            Ok(())
        }
    }

    /// Checks an alignment in bytes, and gives it back.
    pub fn check_alignment(&mut self, bytes: u64) -> Answer<u32> {
        if !bytes.is_power_of_two() || bytes > MAX_ALIGNMENT {
            return self.fail(format!("an alignment is a power of two from 1 to {MAX_ALIGNMENT}, and {bytes} is not"));
        }
        Ok(bytes as u32)
    }

    /// A function type. The prototype, if there is one, locates the errors.
    pub fn check_signature(&mut self, signature: &Signature, prototype: Option<&ast::Prototype>) -> Answer<()> {
        let is_fixed = !matches!(signature.convention, Convention::Auto | Convention::Inline);
        for (index, parameter) in signature.parameters.iter().enumerate() {
            let span = prototype.map_or(self.here, |prototype| prototype.parameters[index].span);
            self.at(span, |this| this.check_parameter(*parameter, is_fixed))?;
        }
        if signature.is_variadic && signature.convention != Convention::Device {
            return self.fail("only a function with 'callconv(.c)' can be variadic");
        }
        let span = prototype.map_or(self.here, |prototype| prototype.return_type.span);
        match signature.result {
            Some(ty) if self.pool.is_opaque(ty) => {
                self.fail_at(span, format!("a function cannot return the opaque type {}", self.show(ty)))
            }
            Some(ty) if is_fixed => self.at(span, |this| this.check_extern_compatible(ty, ExternPosition::Result)),
            _ => Ok(()),
        }
    }

    fn check_parameter(&mut self, parameter: Parameter, is_fixed: bool) -> Answer<()> {
        if is_fixed && (parameter.is_comptime || parameter.ty.is_none()) {
            return self.fail("a function with this calling convention cannot be generic");
        }
        let Some(ty) = parameter.ty else { return Ok(()) };
        if ty == Type::NORETURN || self.pool.is_opaque(ty) {
            return self.fail(format!("a parameter cannot have the type {}", self.show(ty)));
        }
        if parameter.is_noalias && self.pool.as_maybe_optional_pointer(ty).is_none() {
            return self.fail("only a pointer can be 'noalias'");
        }
        if is_fixed { self.check_extern_compatible(ty, ExternPosition::Parameter) } else { Ok(()) }
    }

    /// A type that other code is to see, and that so needs a layout like C's.
    pub fn check_extern_compatible(&mut self, ty: Type, position: ExternPosition) -> Answer<()> {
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

    fn why_not_extern(&mut self, ty: Type, position: ExternPosition) -> Answer<Option<&'static str>> {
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
                (ContainerKind::Enum, _) | (_, Packing::Packed) => match self.members(ty)? {
                    members if !members.backing_is_explicit => {
                        Some("name its integer type, as in 'enum(u32)' or 'packed struct(u32)'")
                    }
                    members => self.why_not_extern(members.backing.unwrap_or(Type::VOID), position)?,
                },
                _ => Some("declare it 'extern'"),
            },
            _ => Some("use numbers, bools, vectors, pointers and extern types"),
        })
    }
}
