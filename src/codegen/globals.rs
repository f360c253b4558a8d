//! Global variables and their decorations.

use rspirv::spirv::{BuiltIn, Capability, Decoration, Op};

use super::fragment::{Fragment, Words, annotation, member_annotation};
use super::types::Form;
use crate::gpu::{ImageAccess, Qualifier, Stage};
use crate::ir::{self, ConstantKind, Definition, GlobalId, Shape, Space, Type};
use crate::passes::BuiltInVariable;
use crate::target::Os;

impl Fragment<'_> {
    /// The form of the types in a space's variables.
    pub fn form_in(&self, space: Space) -> Form {
        if space.is_buffer() || self.context.options.is_physical(space) { Form::Memory } else { Form::Register }
    }

    /// The form of the struct that is the whole of a buffer.
    pub fn block_form(&self, space: Space) -> Form {
        let is_opengl = self.context.options.target.os == Os::OpenGl;
        if is_opengl && space == Space::StorageBuffer { Form::BufferBlock } else { Form::Block }
    }

    /// Whether a buffer is not a struct, and so is declared as the only member of one.
    pub fn is_wrapped(&self, id: GlobalId) -> bool {
        let global = &self.context.module.globals[id];
        global.space.is_buffer() && !matches!(self.context.module.shape(global.ty), Shape::Record(_))
    }

    /// The id of a global's defined initial value.
    pub fn initializer(&mut self, id: GlobalId) -> Option<u32> {
        let module = self.context.module;
        let initializer = module.globals[id].initializer?;
        (module.constants[initializer].kind != ConstantKind::Undefined || module.globals[id].is_constant)
            .then(|| self.constant(initializer))
    }

    /// Declares a global, unless this fragment has.
    pub fn global(&mut self, id: GlobalId) -> u32 {
        let (global, result) = (&self.context.module.globals[id], self.context.global_id(id));
        if !self.globals.insert(id) {
            return result;
        }
        let class = self.context.class_of(id);
        let (ty, initializer) = self.contents(id);
        let operands: Words = [self.pointer_type(class, ty), class as u32].into_iter().chain(initializer).collect();
        self.define(result, Op::Variable, &operands);
        self.name(result, &global.name);
        self.require_storage(global.space, global.ty);
        if global.space == Space::StorageBuffer {
            self.require_extension("SPV_KHR_storage_buffer_storage_class");
        }
        self.decorate_global(id, result);
        result
    }

    /// The type of a global's variable, and its initial value.
    fn contents(&mut self, id: GlobalId) -> (u32, Option<u32>) {
        let global = &self.context.module.globals[id];
        match (global.space, global.initializer) {
            (Space::Private, _) => (self.register_type(global.ty), self.initializer(id)),
            (Space::Constant | Space::CrossWorkgroup, Some(initializer)) => {
                let (bytes, ty) = self.constant_bytes(initializer);
                (ty, Some(bytes))
            }
            _ if self.is_wrapped(id) => {
                let annotations = [member_annotation(0, Decoration::Offset, &[0]), annotation(Decoration::Block, &[])];
                let member = self.type_id(global.ty, Form::Memory);
                let identity = [self.block_form(global.space) as u32];
                (self.intern_decorated(Op::TypeStruct, &[member], &annotations, &identity).0, None)
            }
            (space, _) if space.is_buffer() => (self.type_id(global.ty, self.block_form(space)), None),
            (space, _) => (self.type_id(global.ty, self.form_in(space)), None),
        }
    }

    fn decorate_global(&mut self, id: GlobalId, target: u32) {
        let (global, interface) = (&self.context.module.globals[id], &self.context.program.interface);
        match (interface.built_ins.get(&id), global.decoration) {
            (Some(variable), _) => self.built_in(id, variable, target),
            (_, Some(ir::Decoration::Location(location) | ir::Decoration::Flat(location))) => {
                self.decorate(target, Decoration::Location, &[location]);
            }
            (_, Some(ir::Decoration::Descriptor { set, binding }))
                if global.space != Space::PushConstant && !self.is_opencl() =>
            {
                self.decorate(target, Decoration::DescriptorSet, &[set]);
                self.decorate(target, Decoration::Binding, &[binding]);
            }
            _ => {}
        }
        let access = if self.is_opencl() { None } else { self.image_access(global.ty) };
        let flags = [
            (Decoration::Flat, interface.flat.contains(&id)),
            (Decoration::PerPrimitiveEXT, interface.per_primitive.contains(&id)),
            (Decoration::NonWritable, access == Some(ImageAccess::ReadOnly)),
            (Decoration::NonReadable, access == Some(ImageAccess::WriteOnly)),
        ];
        flags.into_iter().filter(|&(_, applies)| applies).for_each(|(flag, _)| self.decorate(target, flag, &[]));
        self.decorate_memory(id, target);
        for qualifier in global.qualifiers.iter().map(Qualifier::row) {
            qualifier.decoration.into_iter().for_each(|decoration| self.decorate(target, decoration, &[]));
            qualifier.capability.into_iter().for_each(|capability| self.require(capability));
        }
        if self.context.options.is_physical(global.space) {
            self.decorate(target, Decoration::Alignment, &[global.alignment.max(1) as u32]);
        }
    }

    fn built_in(&mut self, id: GlobalId, variable: &BuiltInVariable, target: u32) {
        self.decorate(target, Decoration::BuiltIn, &[variable.built_in as u32]);
        let is_input = self.context.module.globals[id].space == Space::Input;
        let is_mesh = || self.context.module.entry_points.iter().any(|entry| entry.stage == Stage::Mesh);
        match (variable.built_in, variable.capability) {
            _ if self.is_opencl() => {}
            // The mesh stage's own capability allows these.
            _ if variable.is_per_primitive() && !is_input && is_mesh() => {}
            (BuiltIn::Layer, _) if is_input => self.require(Capability::Geometry),
            (BuiltIn::ViewportIndex, _) if is_input => self.require(Capability::MultiViewport),
            (_, capability) => capability.into_iter().for_each(|capability| self.require(capability)),
        }
    }

    fn image_access(&self, ty: Type) -> Option<ImageAccess> {
        match *self.context.module.definition(ty)? {
            Definition::Opaque(opaque) => Some(opaque.image?.access),
            Definition::Array { element, .. } | Definition::RuntimeArray { element, .. } => self.image_access(element),
            _ => None,
        }
    }
}
