//! Global variables and their decorations.

use rspirv::spirv::{Decoration, Op};

use super::fragment::{Fragment, Words, annotation, member_annotation};
use super::types::Form;
use crate::gpu::{ImageAccess, Stage, Stages};
use crate::ir::{self, ConstantKind, GlobalId, Shape, Space, Type};
use crate::passes::{BuiltInKind, BuiltInVariable};
use crate::target::Os;

impl Fragment<'_> {
    /// The form of the types in a space's variables.
    pub fn form_in(&self, space: Space) -> Form {
        if space.is_buffer() || self.context.options.is_physical(space) { Form::Memory } else { Form::Register }
    }

    /// The form of a global's parts.
    pub fn form_of(&self, id: GlobalId) -> Form {
        let (module, global) = (self.context.module, &self.context.module.globals[id]);
        match self.context.program.interface.built_ins.get(&id) {
            Some(variable) if variable.kind == BuiltInKind::Transform => Form::Matrix,
            _ if self.context.options.has_narrow_part(module, global.space, global.ty) => Form::Narrow,
            _ => self.form_in(global.space),
        }
    }

    /// The form of the struct that is the whole of a buffer.
    pub fn block_form(&self, space: Space) -> Form {
        let is_opengl = self.context.options.target.os == Os::OpenGl;
        if is_opengl && space == Space::StorageBuffer { Form::BufferBlock } else { Form::Block }
    }

    /// Whether a buffer is not a struct, and so is declared as the only member of one.
    pub fn is_wrapped(&self, id: GlobalId) -> bool {
        let (module, global) = (self.context.module, &self.context.module.globals[id]);
        global.space.is_buffer()
            && !matches!(module.shape(global.ty), Shape::Record(_))
            && module.buffer_array(global).is_none()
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

    /// The type of a pointer to a global's variable.
    pub fn pointer_to_global(&mut self, id: GlobalId) -> u32 {
        let (ty, _) = self.contents(id);
        self.pointer_type(self.context.class_of(id), ty)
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
            (space, _) => {
                let form = if space.is_buffer() { self.block_form(space) } else { self.form_of(id) };
                match global.qualifiers.length {
                    Some(length) => (self.specialized_type(global.ty, form, length), None),
                    None => (self.type_id(global.ty, form), None),
                }
            }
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
            (Decoration::NonWritable, access == Some(ImageAccess::ReadOnly)),
            (Decoration::NonReadable, access == Some(ImageAccess::WriteOnly)),
        ];
        flags.into_iter().filter(|&(_, applies)| applies).for_each(|(flag, _)| self.decorate(target, flag, &[]));
        self.decorate_memory(id, target);
        for qualifier in global.qualifiers.iter() {
            let (row, number) = (qualifier.row(), global.qualifiers.number(qualifier));
            row.decoration.into_iter().for_each(|decoration| self.decorate(target, decoration, number.as_slice()));
            row.capability.into_iter().for_each(|capability| self.require(capability));
        }
        if self.context.options.is_physical(global.space) {
            self.decorate(target, Decoration::Alignment, &[global.alignment.max(1) as u32]);
        }
    }

    fn built_in(&mut self, id: GlobalId, variable: &BuiltInVariable, target: u32) {
        self.decorate(target, Decoration::BuiltIn, &[variable.built_in as u32]);
        let users = self.context.program.interface.users.get(&id).copied();
        if variable.is_per_primitive() && users.is_some_and(|users| users.contains(Stage::Mesh)) {
            self.decorate(target, Decoration::PerPrimitiveEXT, &[]);
        }
        if let BuiltInKind::Levels(_) = variable.kind {
            self.decorate(target, Decoration::Patch, &[]);
        }
        // Only a library's exports use one that no entry point does.
        let is_input = self.context.module.globals[id].space == Space::Input;
        let users = users.unwrap_or(if is_input { Stages::FRAGMENT } else { Stages::VERTEX });
        for capability in users.iter().filter_map(|stage| variable.capability_in(stage)) {
            if !self.is_opencl() {
                self.require(capability);
            }
        }
    }

    fn image_access(&self, ty: Type) -> Option<ImageAccess> {
        let module = self.context.module;
        Some(module.opaque(module.innermost_element(ty))?.image?.access)
    }
}
