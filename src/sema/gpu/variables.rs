//! Address spaces, and the variables that the host or another stage provides.

use crate::diagnostic::Error;
use crate::gpu::{Qualifier, Qualifiers, SpecializedLength};
use crate::ir::{Decoration, Space};
use crate::named::Named;
use crate::pool::{Address, AddressSpace, Base, Pointer, PointerSize, Type, TypeKind, Value};
use crate::sema::lang::Item;
use crate::sema::lang::options::DecorationKind;
use crate::sema::program::externs::Extern;
use crate::sema::types::rules::ExternPosition;
use crate::sema::{Body, Operand, Outcome};
use crate::syntax::ast::Expr;
use crate::target::Os;

impl<'a> Body<'_, 'a> {
    /// The operand of `addrspace`.
    pub fn evaluate_address_space(&mut self, node: Expr<'a>) -> Outcome<AddressSpace> {
        let space = self.evaluate_variant(node, Item::AddressSpace)?;
        self.at(node.span, |this| this.check_address_space(space))
    }

    /// An address space, which the target must have.
    pub fn check_address_space(&mut self, space: AddressSpace) -> Outcome<AddressSpace> {
        let target = self.program.target;
        if space.exists_on(target) {
            return Ok(space);
        }
        let error = Error::new(self.here, format!("{} has no address space '.{}'", target.triple(), space.name()));
        self.raise(if space == AddressSpace::PhysicalStorageBuffer {
            error.help("build for 'spirv64-vulkan'")
        } else {
            error
        })
    }

    /// The address space of a container-level variable that has an initialiser.
    pub fn check_initialized_space(&mut self, space: AddressSpace) -> Outcome<()> {
        let is_opencl = self.program.target.os == Os::OpenCl;
        match self.memory_of(space) {
            Space::Private | Space::Workgroup => Ok(()),
            Space::CrossWorkgroup | Space::Constant if is_opencl => Ok(()),
            _ => self.raise(
                Error::new(self.here, format!("the shader cannot initialise '.{}' memory", space.name()))
                    .help("declare it 'extern', without a value"),
            ),
        }
    }

    /// The type of an `extern` variable, or of what an `@extern` points to.
    pub fn check_extern_variable(&mut self, pointer: Pointer) -> Outcome<()> {
        self.check_variable(pointer, self.memory_of(pointer.space), Qualifiers::default())
    }

    fn check_variable(&mut self, pointer: Pointer, space: Space, qualifiers: Qualifiers) -> Outcome<()> {
        let is_block = space.is_buffer() && space != Space::PhysicalStorageBuffer;
        let item =
            self.pool.as_array(pointer.child).map(|array| array.element).or(self.pool.as_runtime_array(pointer.child));
        // An array of buffers is checked as one of them.
        let item = item.filter(|_| is_block && space.row().has_descriptors && self.program.target.os != Os::OpenCl);
        let (ty, is_sized) = (item.unwrap_or(pointer.child), item.is_none() && qualifiers.length.is_some());
        let (layout, is_empty) =
            (self.layout(ty)?, self.pool.as_array(pointer.child).is_some_and(|array| array.length == 0));
        let error = if space == Space::Private {
            Error::new(self.here, "an external variable needs an address space")
                .help("add one, such as 'addrspace(.input)' or 'addrspace(.storage_buffer)'")
        } else if is_block && (pointer.size != PointerSize::One || !self.pool.is_struct(ty) || self.pool.is_packed(ty))
        {
            let message = format!("a '.{}' variable must be a single struct", pointer.space.name());
            Error::new(self.here, message)
                .help("wrap it in an 'extern struct', whose last field may be a runtime array")
        } else if self.pool.is_handle(ty) != (space == Space::Constant) && self.program.target.os != Os::OpenCl {
            Error::new(self.here, "images and samplers, and nothing else, are in 'addrspace(.constant)'")
        } else if space == Space::PhysicalStorageBuffer {
            Error::new(self.here, "no variable is in '.physical_storage_buffer'")
                .help("pass its address in a buffer or a push constant")
        } else if layout.is_comptime_only || pointer.is_slice() || is_empty || (layout.size == 0 && !layout.is_unsized)
        {
            Error::new(self.here, format!("{} cannot be the type of an external variable", self.show(pointer.child)))
        } else if layout.is_unsized && !is_sized && !self.pool.is_handle(ty) && space != Space::StorageBuffer {
            Error::new(self.here, "only a storage buffer can end in a runtime array")
        } else if is_block && let Some(vector) = self.packed_vector_in(ty)? {
            Error::new(
                self.here,
                format!("the host packs the bits of a {}, so it cannot be in a buffer", self.show(vector)),
            )
            .help("use an array, an integer, or lanes of 8, 16, 32 or 64 bits")
        } else if is_block || space == Space::Workgroup || space.is_between_stages() {
            // Offsets are Zig's for any struct, and the host is built by Zig too.
            return Ok(());
        } else {
            return Ok(self.query().check_extern_compatible(ty, ExternPosition::Variable)?);
        };
        self.raise(error)
    }

    /// A vector within a type whose lanes do not fill their bytes.
    fn packed_vector_in(&mut self, ty: Type) -> Outcome<Option<Type>> {
        if let TypeKind::Vector { element, .. } = self.pool.kind(ty) {
            let lane = self.layout(element)?;
            return Ok(if lane.bit_size == Some(8 * lane.size) { None } else { Some(ty) });
        }
        let whole = self.members(ty)?;
        for component in self.pool.components(whole) {
            if let Some(vector) = self.packed_vector_in(component)? {
                return Ok(Some(vector));
            }
        }
        Ok(None)
    }

    /// `@extern`
    pub fn extern_builtin(&mut self, type_node: Expr<'a>, options_node: Expr<'a>) -> Outcome {
        self.external_variable(type_node, options_node, Qualifiers::default())
    }

    /// The same, with what only the library can say of a variable.
    pub fn external_variable(
        &mut self,
        type_node: Expr<'a>,
        options_node: Expr<'a>,
        qualifiers: Qualifiers,
    ) -> Outcome {
        let ty = self.evaluate_type(type_node)?;
        let Some(pointer) = self.pool.as_maybe_optional_pointer(ty) else {
            return self.fail_expected(type_node.span, "a pointer type", ty);
        };
        let options = self.evaluate_lang(options_node, Item::ExternOptions)?;
        let [name, decoration] = self.read_fields(options, Item::ExternOptions)?;
        let name = self.at(options_node.span, |this| this.read_string(name))?;
        let decoration = self.pool.payload(decoration).map(|decoration| self.decoration(decoration)).transpose()?;
        let is_varying = matches!(pointer.space, AddressSpace::Input | AddressSpace::Output);
        // A buffer that becomes a parameter of a kernel obeys the rules for a shader's.
        let space = if decoration.is_some() { pointer.space.memory(Os::Vulkan) } else { self.memory_of(pointer.space) };
        let is_bound = space.row().has_descriptors;
        match decoration {
            _ if name.is_empty() => return self.fail_at(options_node.span, "an external variable needs a name"),
            Some(Decoration::Location(_) | Decoration::Flat(_)) if !is_varying => {
                return self.fail_at(options_node.span, "only an '.input' or an '.output' has a location");
            }
            Some(Decoration::Descriptor { .. }) if !is_bound => {
                return self.fail_at(options_node.span, "only a buffer, an image or a sampler has a descriptor");
            }
            _ => self.at(type_node.span, |this| this.check_variable(pointer, space, qualifiers))?,
        }
        let address = self.declare_extern(Extern { name, pointer, decoration, qualifiers });
        let value = self.pool.address_value(ty, address);
        Ok(self.known(value))
    }

    /// What the library declares for the user counts as declared at the user's call.
    fn declare_extern(&mut self, variable: Extern<'a>) -> Address {
        let span = self.query().users_line();
        self.program.externs.address(variable, span)
    }

    /// The qualifiers that the fields of a struct name, or that their values do. Other fields mean nothing here.
    pub fn read_qualifiers(&mut self, options: Value) -> Outcome<Qualifiers> {
        let mut qualifiers = Qualifiers::default();
        for (index, field) in (0..).zip(self.fields(self.pool.type_of(options))?) {
            let value = self.pool.item(options, index);
            let value = if self.pool.as_optional(field.ty).is_some() { self.pool.payload(value) } else { Some(value) };
            let Some(value) = value.filter(|&value| value != Value::FALSE) else { continue };
            let name = if self.pool.is_enum(field.ty) { self.variant(value)?.0 } else { field.name };
            match Qualifier::from_name(name) {
                Some(qualifier) if qualifier.has_number() => qualifiers.insert(qualifier, self.read_number(value)?),
                Some(qualifier) => qualifiers.insert(qualifier, 0),
                None if name == "length" => qualifiers.length = Some(self.specialized_length(value)?),
                None => {}
            }
        }
        Ok(qualifiers)
    }

    fn specialized_length(&mut self, length: Value) -> Outcome<SpecializedLength> {
        let [id, default, name] = [0, 1, 2].map(|index| self.pool.item(length, index));
        let name = self.read_string(name)?;
        let name = self.query().intern_text(name);
        Ok(SpecializedLength { id: self.read_number(id)?, default: self.read_number(default)?, name })
    }

    /// Whether a pointer is to an array of descriptors whose length only the host knows.
    pub fn is_bindless(&self, array: Operand) -> bool {
        let ty = self.pointer_of(array).child;
        let is_whole_variable = match array.value().and_then(|value| self.pool.address(value)) {
            Some(Address { base: Base::Extern(id), .. }) => {
                let (variable, _) = self.program.externs.get(id);
                variable.pointer.child == ty && variable.qualifiers.length.is_none()
            }
            _ => false,
        };
        is_whole_variable || self.pool.is_handle(ty)
    }

    fn decoration(&mut self, value: Value) -> Outcome<Decoration> {
        let (_, payload) = self.variant(value)?;
        Ok(match self.decode(value)? {
            DecorationKind::Location => Decoration::Location(self.read_number(payload)?),
            DecorationKind::Flat => Decoration::Flat(self.read_number(payload)?),
            DecorationKind::Descriptor => {
                let [set, binding] = self.read_fields(payload, Item::Descriptor)?;
                Decoration::Descriptor { set: self.read_number(set)?, binding: self.read_number(binding)? }
            }
        })
    }

    /// `@workItemId`, `@workGroupId` and `@workGroupSize`: one lane of a built-in variable.
    pub fn work_item_builtin(&mut self, name: &'static str, dimension: Expr<'a>) -> Outcome {
        let lane = self.evaluate_unsigned(dimension, Type::U32)?;
        if lane > 2 {
            return self.fail_at(dimension.span, "a workgroup has the dimensions 0, 1 and 2");
        }
        let vector = self.pool.ty(TypeKind::Vector { length: 3, element: Type::U32 });
        let pointer = Pointer { space: AddressSpace::Input, ..Pointer::to_const(vector) };
        let address =
            self.declare_extern(Extern { name, pointer, decoration: None, qualifiers: Qualifiers::default() });
        let variable = self.pointer_at(pointer, address);
        let lanes = self.load(variable)?;
        self.extract(lanes, lane)
    }
}
