//! The SPIR-V types of IR types.

use rspirv::spirv::{Capability, Decoration, Op, Scope, StorageClass};

use super::fragment::{Annotation, Fragment, Words, annotation, member_annotation};
use crate::diagnostic::Error;
use crate::gpu::{CooperativeMatrix, Image, Opaque, OpaqueArgument, OpaqueKind, Qualifier, SpecializedLength};
use crate::ir::{Definition, Member, Record, Scalar, Shape, Space, Type, UNBOUNDED};
use crate::passes::VaryingBlock;
use crate::spirv::Section;

const MAX_MEMBERS: usize = 16_383;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Form {
    /// For values, and memory that only shaders see. Integers have 32 or 64 bits, and a pointer is a `usize`.
    Register,
    /// With Zig's sizes and offsets, as the host sees it.
    Memory,
    /// The same, for the struct that is the whole of a buffer, or an array of buffers.
    Block,
    /// The same, for a storage buffer on OpenGL, which cannot share its type with a uniform buffer.
    BufferBlock,
    /// As in a register, but an array of vectors is a matrix.
    Matrix,
    /// As in a register, but the small integers that workgroup memory keeps narrow have Zig's sizes.
    Narrow,
}

impl Form {
    /// Whether arrays have strides, and members offsets.
    fn is_laid_out(self) -> bool {
        !matches!(self, Self::Register | Self::Narrow)
    }
}

/// The width of the register that holds an integer.
pub fn register_bits(bits: u16) -> u16 {
    bits.next_multiple_of(32)
}

impl Fragment<'_> {
    /// The id of the type that a value has.
    pub fn register_type(&mut self, ty: Type) -> u32 {
        self.type_id(ty, Form::Register)
    }

    /// Declares a type on first use, with the capabilities that it needs.
    pub fn type_id(&mut self, ty: Type, form: Form) -> u32 {
        if let Some(&id) = self.types.get(&(ty, form)) {
            return id;
        }
        let id = self.declare_type(ty, form);
        self.types.insert((ty, form), id);
        id
    }

    pub fn pointer_type(&mut self, class: StorageClass, pointee: u32) -> u32 {
        self.intern(Op::TypePointer, &[class as u32, pointee])
    }

    fn declare_type(&mut self, ty: Type, form: Form) -> u32 {
        let module = self.context.module;
        match (ty, module.shape(ty)) {
            (Type::Void, _) => self.intern(Op::TypeVoid, &[]),
            (Type::Scalar(scalar), Shape::Atom) => self.scalar_type(scalar, form),
            (Type::Vector(lane, lanes), _) if ty.is_native() => {
                let lane = self.type_id(Type::Scalar(lane), form);
                self.intern(Op::TypeVector, &[lane, lanes])
            }
            (Type::Pointer(space, _), _) if form.is_laid_out() && self.context.options.is_physical(space) => {
                self.physical_pointer(ty, space)
            }
            (Type::Pointer(..), _) => self.register_type(module.usize()),
            (_, Shape::Sequence { element, length, .. }) if form == Form::Matrix => {
                let column = self.register_type(element);
                self.intern(Op::TypeMatrix, &[column, length])
            }
            (_, Shape::Sequence { element, length, stride }) => {
                let length = (length != u32::MAX).then(|| self.word(length));
                self.array_type(element, length, stride, form)
            }
            _ => match module.definition(ty) {
                Some(Definition::Struct(record)) => self.struct_type(ty, record, form, None),
                Some(&Definition::Opaque(opaque)) => self.opaque_type(opaque),
                other => unreachable!("{other:?} has the shape of a sequence"),
            },
        }
    }

    /// Declares a type with the capabilities that it needs.
    fn required_type(&mut self, op: Op, operands: &[u32]) -> u32 {
        self.require_for_type(op, operands);
        self.intern(op, operands)
    }

    fn keeps_narrow(&self, scalar: Scalar) -> bool {
        self.context.options.keeps_narrow(self.context.module, Space::Workgroup, scalar)
    }

    /// Whether a value of this type and form is converted on its way to a register, as one from a buffer is.
    pub fn is_packed(&self, ty: Type, form: Form) -> bool {
        match form {
            Form::Narrow => ty.lane().is_some_and(|lane| self.keeps_narrow(lane)),
            _ => form != Form::Register,
        }
    }

    fn scalar_type(&mut self, scalar: Scalar, form: Form) -> u32 {
        let size = 8 * scalar.size() as u32;
        let sign = u32::from(Type::Scalar(scalar).is_signed() && !self.is_opencl());
        let (op, operands): (_, &[u32]) = match (scalar, form) {
            (_, Form::Narrow) if self.keeps_narrow(scalar) => return self.required_type(Op::TypeInt, &[size, sign]),
            (_, Form::Narrow) => return self.scalar_type(scalar, Form::Register),
            (Scalar::Bool, Form::Register) => (Op::TypeBool, &[]),
            (Scalar::Int { bits, .. }, Form::Register) => (Op::TypeInt, &[register_bits(bits).into(), sign]),
            (Scalar::Float { .. }, _) => (Op::TypeFloat, &[size]),
            _ => (Op::TypeInt, &[size, sign]),
        };
        // A shader may keep small numbers in memory without being able to compute with them.
        let is_only_stored = form != Form::Register && size < 32 && !self.is_opencl();
        if is_only_stored { self.intern(op, operands) } else { self.required_type(op, operands) }
    }

    /// A pointer whose pointee may contain the pointer itself.
    fn physical_pointer(&mut self, ty: Type, space: Space) -> u32 {
        let (module, class) = (self.context.module, space.row().class);
        self.check_webgpu_capability(Capability::PhysicalStorageBufferAddresses);
        match self.open_pointers.get(&ty) {
            Some(&Some(forward)) => return forward,
            Some(None) => return self.declare_forward(ty, class),
            None => self.open_pointers.insert(ty, None),
        };
        let pointee = match ty {
            Type::Pointer(_, Some(pointee)) => module.pointees[pointee],
            _ => Type::Void,
        };
        let pointee = if pointee == Type::Void { Type::U32 } else { pointee };
        self.require_storage(space, pointee);
        let is_hidden = module.layout(pointee).grain < 4 && self.has_pointers_in_constant_blocks();
        if is_hidden {
            self.declare_forward(ty, class);
        }
        let pointee = if is_hidden { self.as_struct(pointee) } else { self.type_id(pointee, Form::Memory) };
        let Some(forward) = self.open_pointers.remove(&ty).flatten() else { return self.pointer_type(class, pointee) };
        self.define(forward, Op::TypePointer, &[class as u32, pointee]);
        forward
    }

    fn declare_forward(&mut self, pointer: Type, class: StorageClass) -> u32 {
        let forward = self.new_id();
        self.push(Section::Globals, Op::TypeForwardPointer, &[forward, class as u32]);
        self.open_pointers.insert(pointer, Some(forward));
        forward
    }

    /// The validator counts the small numbers behind a pointer as a part of the block that holds it, unless the pointer
    /// is declared forward. In these blocks they would need a feature of the device that the program has no use for.
    fn has_pointers_in_constant_blocks(&self) -> bool {
        let module = self.context.module;
        let mut globals = module.globals.iter().map(|(_, global)| global);
        globals
            .any(|global| matches!(global.space, Space::Uniform | Space::PushConstant) && module.has_pointer(global.ty))
    }

    /// Only a pointer to a struct can be declared forward, so any other type becomes the one member of a struct.
    fn as_struct(&mut self, ty: Type) -> u32 {
        let (module, member) = (self.context.module, self.type_id(ty, Form::Memory));
        if let Shape::Record(_) = module.shape(ty) {
            return member;
        }
        let offset = [member_annotation(0, Decoration::Offset, &[0])];
        let (id, is_new) = self.intern_decorated(Op::TypeStruct, &[member], &offset, &[]);
        if is_new {
            self.name(id, &module.type_name(ty));
        }
        id
    }

    /// A runtime array, or a struct that ends in one, in which that array has a length after all. Only a whole variable
    /// has such a type, since no access chain ends at a runtime array.
    pub fn specialized_type(&mut self, ty: Type, form: Form, length: SpecializedLength) -> u32 {
        let module = self.context.module;
        match module.definition(ty) {
            Some(&Definition::RuntimeArray { element, stride }) => {
                let default = self.word(length.default);
                let length = self.specialization(default, length.id, &module.texts[length.name as usize]);
                self.array_type(element, Some(length), stride, form)
            }
            Some(Definition::Struct(record)) => self.struct_type(ty, record, form, Some(length)),
            _ => {
                self.fail(Error::new(
                    self.span,
                    "only a runtime array, or a struct that ends in one, takes a '.length'",
                ));
                self.type_id(ty, form)
            }
        }
    }

    /// `length` is the id of a constant.
    fn array_type(&mut self, element: Type, length: Option<u32>, stride: u64, form: Form) -> u32 {
        let is_descriptors =
            self.context.module.layout(element).has_handle || matches!(form, Form::Block | Form::BufferBlock);
        let has_stride = form.is_laid_out() && !is_descriptors && !self.is_opencl();
        let annotations: Vec<_> =
            has_stride.then(|| annotation(Decoration::ArrayStride, &[stride as u32])).into_iter().collect();
        let element = self.type_id(element, form);
        if let Some(length) = length {
            return self.intern_decorated(Op::TypeArray, &[element, length], &annotations, &[]).0;
        }
        if is_descriptors {
            self.require(Capability::RuntimeDescriptorArray);
        }
        self.intern_decorated(Op::TypeRuntimeArray, &[element], &annotations, &[]).0
    }

    /// `length` is that of the runtime array in the last member.
    fn struct_type(&mut self, ty: Type, record: &Record, form: Form, length: Option<SpecializedLength>) -> u32 {
        self.enforce_limit(record.members.len(), MAX_MEMBERS, "members in one struct");
        if form != Form::Register && self.is_opencl() {
            return self.padded_struct(record);
        }
        let is_unsized = self.context.module.size_of(ty) == UNBOUNDED;
        let is_block = matches!(form, Form::Block | Form::BufferBlock);
        let inner = if is_block { Form::Memory } else { form };
        let mut members: Words = record.members.iter().map(|member| self.type_id(member.ty, inner)).collect();
        if let (Some(length), Some(last), Some(id)) = (length, record.members.last(), members.last_mut()) {
            *id = self.specialized_type(last.ty, inner, length);
        }
        let mut annotations: Vec<Annotation> = Vec::new();
        if form.is_laid_out() {
            let offset =
                |(index, member): (u32, &Member)| member_annotation(index, Decoration::Offset, &[member.offset as u32]);
            annotations.extend((0..).zip(&record.members).map(offset));
            annotations.extend((is_block || is_unsized).then(|| annotation(Decoration::Block, &[])));
        } else if let Some(block) = self.context.program.interface.varying_blocks.get(&ty) {
            annotations = self.interpolation(block);
        }
        let identity: &[u32] = if form == Form::BufferBlock && !is_unsized { &[1] } else { &[] };
        let (id, is_new) = self.intern_decorated(Op::TypeStruct, &members, &annotations, identity);
        if is_new && (!annotations.is_empty() || self.context.sources.is_some()) {
            self.name(id, &record.name);
            (0..)
                .zip(&record.members)
                .for_each(|(index, member)| self.name_with(Op::MemberName, &[id, index], &member.name));
        }
        id
    }

    /// The decorations of a block of varyings.
    fn interpolation(&mut self, block: &VaryingBlock) -> Vec<Annotation> {
        let mut annotations = vec![annotation(Decoration::Block, &[])];
        for (index, &is_flat) in (0..).zip(&block.is_flat) {
            if is_flat {
                annotations.push(member_annotation(index, Decoration::Flat, &[]));
                continue;
            }
            for qualifier in block.qualifiers.iter().map(Qualifier::row) {
                annotations.extend(qualifier.decoration.map(|decoration| member_annotation(index, decoration, &[])));
                qualifier.capability.into_iter().for_each(|capability| self.require(capability));
            }
        }
        annotations
    }

    /// OpenCL has no offsets, so bytes fill the gaps. The type only describes the memory: no access goes through it.
    fn padded_struct(&mut self, record: &Record) -> u32 {
        let module = self.context.module;
        let mut sorted: Vec<_> = record.members.iter().filter(|member| module.size_of(member.ty) < UNBOUNDED).collect();
        sorted.sort_by_key(|member| member.offset);
        let (mut members, mut end) = (Words::new(), 0);
        for member in sorted {
            members.extend((member.offset > end).then(|| self.bytes_type(member.offset - end)));
            members.push(self.type_id(member.ty, Form::Memory));
            let size = module.size_of(member.ty);
            end = member.offset + if member.ty.is_native() { size.next_power_of_two() } else { size };
        }
        members.extend((record.size > end || end == 0).then(|| self.bytes_type((record.size - end).max(1))));
        let (id, is_new) =
            self.intern_decorated(Op::TypeStruct, &members, &[annotation(Decoration::CPacked, &[])], &[]);
        if is_new {
            self.name(id, &record.name);
        }
        id
    }

    /// An array of so many bytes.
    pub fn bytes_type(&mut self, length: u64) -> u32 {
        let length = self.word(length as u32);
        self.array_type(Type::unsigned(8), Some(length), 1, Form::Memory)
    }

    fn opaque_type(&mut self, opaque: Opaque) -> u32 {
        let row = opaque.kind.row();
        let operands = match (row.argument, opaque.image) {
            (OpaqueArgument::ImageOptions, Some(image)) => self.image_operands(image),
            (OpaqueArgument::ImageType, _) => {
                Words::from_slice(&[self.opaque_type(Opaque { kind: OpaqueKind::Image, ..opaque })])
            }
            _ => opaque.matrix.map(|matrix| self.matrix_operands(matrix)).unwrap_or_default(),
        };
        self.required_type(row.opcode, &operands)
    }

    fn matrix_operands(&mut self, matrix: CooperativeMatrix) -> Words {
        let item = Type::Scalar(matrix.item);
        self.require_for_type(if item.is_float() { Op::TypeFloat } else { Op::TypeInt }, &[matrix.item.bits().into()]);
        let numbers = [Scope::Subgroup as u32, matrix.rows.into(), matrix.columns.into(), *matrix.role.row() as u32];
        [self.type_id(item, Form::Memory)].into_iter().chain(numbers.map(|number| self.word(number))).collect()
    }

    fn image_operands(&mut self, image: Image) -> Words {
        let mut operands = Words::from_slice(&[
            self.register_type(image.texel.map_or(Type::Void, Type::Scalar)),
            image.dimensions.row().dim as u32,
            *image.depth.row(),
            image.arrayed.into(),
            image.multisampled.into(),
            *image.usage.row(),
            image.format.row().format as u32,
        ]);
        if self.is_opencl() {
            operands.push(*image.access.row() as u32);
        }
        operands
    }
}
