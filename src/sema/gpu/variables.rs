//! Address spaces, and the variables that the host or another stage provides.

use indexmap::IndexMap;

use crate::diagnostic::Error;
use crate::gpu::{Qualifier, Qualifiers};
use crate::index::Id;
use crate::ir::{self, Decoration, Space};
use crate::named::Named;
use crate::pool::{Address, AddressSpace, Base, ExternId, Pointer, PointerSize, Type, TypeKind, Value};
use crate::sema::layout::ExternPosition;
use crate::sema::{Operand, Outcome, Sema};
use crate::source::Span;
use crate::syntax::ast::Expr;
use crate::target::Os;

/// Each distinct `@extern`, with the place where it first appears.
pub type Externs<'a> = IndexMap<Extern<'a>, Span, rustc_hash::FxBuildHasher>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Extern<'a> {
    name: &'a str,
    pointer: Pointer,
    decoration: Option<Decoration>,
    qualifiers: Qualifiers,
}

impl<'a> Sema<'a> {
    pub(in crate::sema) fn evaluate_address_space(&mut self, node: Expr<'a>) -> Outcome<AddressSpace> {
        let value = self.evaluate_lang(node, "AddressSpace")?;
        self.at(node.span, |sema| sema.address_space(value))
    }

    pub(in crate::sema) fn address_space(&mut self, value: Value) -> Outcome<AddressSpace> {
        let (name, target) = (self.variant(value).0, self.request.target);
        let space = AddressSpace::from_name(name);
        if let Some(space) = space
            && space.exists_on(target)
        {
            return Ok(space);
        }
        let error = Error::new(self.here, format!("{} has no address space '.{name}'", target.triple()));
        let is_physical = space == Some(AddressSpace::PhysicalStorageBuffer);
        self.raise(if is_physical { error.help("build for 'spirv64-vulkan'") } else { error })
    }

    /// The address space of a container-level variable that has an initialiser.
    pub(in crate::sema) fn check_initialized_space(&mut self, space: AddressSpace) -> Outcome<()> {
        let is_opencl = self.request.target.os == Os::OpenCl;
        match self.lower_space(space) {
            Space::Private | Space::Workgroup => Ok(()),
            Space::CrossWorkgroup | Space::Constant if is_opencl => Ok(()),
            _ => self.raise(
                Error::new(self.here, format!("the shader cannot initialise '.{}' memory", space.name()))
                    .help("declare it 'extern', without a value"),
            ),
        }
    }

    /// The type of an `extern` variable, or of what an `@extern` points to.
    pub(in crate::sema) fn check_extern_variable(&mut self, pointer: Pointer) -> Outcome<()> {
        let (space, ty) = (self.lower_space(pointer.space), pointer.child);
        let layout = self.layout(ty)?;
        let is_block = matches!(space, Space::Uniform | Space::StorageBuffer | Space::PushConstant);
        let error = if space == Space::Private {
            Error::new(self.here, "an external variable needs an address space")
                .help("add one, such as 'addrspace(.input)' or 'addrspace(.storage_buffer)'")
        } else if is_block && (pointer.size != PointerSize::One || !self.pool.is_struct(ty) || self.pool.is_packed(ty))
        {
            let message = format!("a '.{}' variable must be a single struct", pointer.space.name());
            Error::new(self.here, message)
                .help("wrap it in an 'extern struct', whose last field may be a runtime array")
        } else if self.is_handle(ty) != (space == Space::Constant) && self.request.target.os != Os::OpenCl {
            Error::new(self.here, "images and samplers, and nothing else, are in 'addrspace(.constant)'")
        } else if space == Space::PhysicalStorageBuffer {
            Error::new(self.here, "no variable is in '.physical_storage_buffer'")
                .help("pass its address in a buffer or a push constant")
        } else if layout.is_comptime_only || pointer.is_slice() || (layout.size == 0 && !self.ends_in_runtime_array(ty))
        {
            Error::new(self.here, format!("{} cannot be the type of an external variable", self.show(ty)))
        } else if self.ends_in_runtime_array(ty) && !self.is_handle(ty) && space != Space::StorageBuffer {
            Error::new(self.here, "only a storage buffer can end in a runtime array")
        } else if let Some(vector) = self.packed_vector_in(ty).filter(|_| is_block) {
            Error::new(
                self.here,
                format!("the host packs the bits of a {}, so it cannot be in a buffer", self.show(vector)),
            )
            .help("use an array, an integer, or lanes of 8, 16, 32 or 64 bits")
        } else if is_block || space == Space::Workgroup {
            // Offsets are Zig's for any struct, and the host is built by Zig too.
            return Ok(());
        } else {
            return self.check_extern_compatible(ty, ExternPosition::Variable);
        };
        self.raise(error)
    }

    /// A vector within a laid-out type whose lanes do not fill their bytes.
    fn packed_vector_in(&mut self, ty: Type) -> Option<Type> {
        match self.pool.kind(ty) {
            TypeKind::Vector { element, .. } => {
                (self.pool.bit_size(element) != Some(8 * self.pool.size_of(element))).then_some(ty)
            }
            _ => self.pool.components(ty).into_iter().find_map(|component| self.packed_vector_in(component)),
        }
    }

    /// `@extern`
    pub(in crate::sema) fn extern_builtin(&mut self, type_node: Expr<'a>, options_node: Expr<'a>) -> Outcome {
        let ty = self.evaluate_type(type_node)?;
        let Some(pointer) = self.pool.as_maybe_optional_pointer(ty) else {
            return self.fail_expected(type_node.span, "a pointer type", ty);
        };
        let options = self.evaluate_lang(options_node, "ExternOptions")?;
        let name = self.option(options, "name");
        let name = self.at(options_node.span, |sema| sema.text(name))?;
        let decoration = self.optional_option(options, "decoration").map(|decoration| self.decoration(decoration));
        let is_varying = matches!(pointer.space, AddressSpace::Input | AddressSpace::Output);
        let is_bound = self.lower_space(pointer.space).row().has_descriptors;
        match decoration {
            _ if name.is_empty() => return self.fail_at(options_node.span, "an external variable needs a name"),
            Some(Decoration::Location(_) | Decoration::Flat(_)) if !is_varying => {
                return self.fail_at(options_node.span, "only an '.input' or an '.output' has a location");
            }
            Some(Decoration::Descriptor { .. }) if !is_bound => {
                return self.fail_at(options_node.span, "only a buffer, an image or a sampler has a descriptor");
            }
            _ => self.at(type_node.span, |sema| sema.check_extern_variable(pointer))?,
        }
        let address = self.extern_address(Extern { name, pointer, decoration, qualifiers: Qualifiers::default() });
        let value = self.pool.address_value(ty, address);
        Ok(self.known(value))
    }

    /// A pointer to the variable that is like the one at `pointer`, but also has the qualifier.
    pub(super) fn qualified(&mut self, pointer: Operand, qualifier: Qualifier) -> Outcome {
        let value = self.require_defined(pointer, "a pointer to an external variable")?;
        let Some(Address { base: Base::Extern(id), offset: 0 }) = self.pool.address(value) else {
            return self.fail_at(pointer.span, "only a whole external variable can be qualified");
        };
        let (&variable, _) = self.externs.get_index(id.index()).expect("a declared extern");
        let qualifiers = variable.qualifiers.and(Qualifiers::only(qualifier));
        let address = self.extern_address(Extern { qualifiers, ..variable });
        let value = self.pool.address_value(pointer.ty, address);
        Ok(self.known(value))
    }

    fn decoration(&mut self, value: Value) -> Decoration {
        let (name, payload) = self.variant(value);
        let location = self.pool.as_u64(payload).unwrap_or(0) as u32;
        match name {
            "location" => Decoration::Location(location),
            "flat" => Decoration::Flat(location),
            _ => Decoration::Descriptor {
                set: self.option_number(payload, "set"),
                binding: self.option_number(payload, "binding"),
            },
        }
    }

    fn extern_address(&mut self, variable: Extern<'a>) -> Address {
        let entry = self.externs.entry(variable);
        let id = ExternId::from_index(entry.index());
        entry.or_insert(self.here);
        Address::of(Base::Extern(id))
    }

    pub(in crate::sema) fn extern_global(&mut self, id: ExternId) -> Outcome<ir::Global> {
        let (&Extern { name, pointer, decoration, qualifiers }, &span) =
            self.externs.get_index(id.index()).expect("a declared extern");
        let global = self.constant_global(name, pointer.child)?;
        Ok(ir::Global {
            space: self.lower_space(pointer.space),
            is_constant: pointer.is_const,
            decoration,
            qualifiers,
            span,
            ..global
        })
    }

    /// `@workItemId`, `@workGroupId` and `@workGroupSize`: one lane of a built-in variable.
    pub(in crate::sema) fn work_item_builtin(&mut self, name: &'static str, dimension: Expr<'a>) -> Outcome {
        let lane = self.evaluate_unsigned(dimension, Type::U32)?;
        if lane > 2 {
            return self.fail_at(dimension.span, "a workgroup has the dimensions 0, 1 and 2");
        }
        let vector = self.pool.ty(TypeKind::Vector { length: 3, element: Type::U32 });
        let pointer = Pointer { space: AddressSpace::Input, ..Pointer::to_const(vector) };
        let address =
            self.extern_address(Extern { name, pointer, decoration: None, qualifiers: Qualifiers::default() });
        let variable = self.pointer_at(pointer, address);
        let lanes = self.load(variable)?;
        self.extract(lanes, lane)
    }
}
