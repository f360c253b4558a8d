//! Places, and the loads and stores of them.

use rspirv::spirv::{self as spec, MemoryAccess, StorageClass};
use rustc_hash::FxHashSet;

use super::Emitter;
use crate::codegen::fragment::Words;
use crate::codegen::types::Form;
use crate::diagnostic::Error;
use crate::ir::{Function, GlobalId, Instruction, Op, Space, Type, ValueId};

/// A real SPIR-V pointer, and what it points to.
#[derive(Clone, Copy)]
pub struct Place {
    pub id: u32,
    pub space: Space,
    pub class: StorageClass,
    pub ty: Type,
    pub form: Form,
    /// Whether accesses must state their alignment.
    is_physical: bool,
    /// Whether accesses must state that other invocations see them.
    is_coherent: bool,
}

/// The variables that a function has volatile loads from.
pub(super) fn volatile_variables(function: &Function) -> FxHashSet<ValueId> {
    let variable = |(_, instruction): (ValueId, &Instruction)| match instruction.op {
        Op::Load { pointer, is_volatile: true, .. } => Some(variable_of(function, pointer)),
        _ => None,
    };
    function.instructions.iter().filter_map(variable).collect()
}

fn variable_of(function: &Function, place: ValueId) -> ValueId {
    if let Op::Access(variable, _) = *function.op(place) { variable } else { place }
}

impl Emitter<'_, '_> {
    /// Declares a variable in the function's first block, and returns its pointer.
    pub fn variable(&mut self, name: &str, ty: Type, initializer: Option<u32>) -> u32 {
        let pointee = self.fragment.register_type(ty);
        let (pointer, id) = (self.fragment.pointer_type(StorageClass::Function, pointee), self.fragment.new_id());
        self.variables
            .push_parts(spec::Op::Variable, &[&[pointer, id, StorageClass::Function as u32], initializer.as_slice()]);
        self.fragment.name(id, name);
        id
    }

    /// The place that a `Global` is, or that an emitted `Local`, `Access` or `Element` made.
    pub fn place(&mut self, value: ValueId) -> Place {
        let Op::Global(id) = *self.function.op(value) else {
            self.declare_for_debugger(value);
            return self.places[&value];
        };
        let (global, class) = (&self.module.globals[id], self.fragment.context.class_of(id));
        let mut place = Place {
            id: self.id(value),
            space: global.space,
            class,
            ty: global.ty,
            form: self.fragment.form_of(id),
            is_physical: false,
            is_coherent: self.fragment.has_coherent_accesses(id),
        };
        if let Some(buffer) = global.viewed {
            self.mention(buffer);
        }
        if self.fragment.is_wrapped(id) {
            let (ty, first) = (self.type_of_place(place), self.fragment.word(0));
            place.id = self.compute_as(spec::Op::AccessChain, ty, &[place.id, first]);
        }
        place
    }

    /// Keeps a buffer in the module and in its entry point's interface, though only its views are accessed.
    fn mention(&mut self, buffer: GlobalId) {
        if !self.mentioned.contains(&buffer) {
            self.mentioned.push(buffer);
            let variable = self.fragment.global(buffer);
            let Some((_, &[pointer, ..])) = self.fragment.definition(variable) else { return };
            self.compute_as(spec::Op::AccessChain, pointer, &[variable]);
        }
    }

    fn type_of_place(&mut self, place: Place) -> u32 {
        let pointee = self.fragment.type_id(place.ty, place.form);
        self.fragment.pointer_type(place.class, pointee)
    }

    /// Emits a `Local`, an `Access` or an `Element`.
    pub(super) fn new_place(&mut self, value: ValueId) -> Place {
        let (op, space) = (self.function.op(value), self.function.type_of(value).space().unwrap_or(Space::Private));
        match *op {
            Op::Local(ref local) => {
                if self.module.layout(local.ty).has_handle && !self.fragment.is_opencl() {
                    let error = Error::unsupported(self.fragment.span, "a copy of an image or a sampler in memory");
                    self.fragment.fail(error.help("pass the '*addrspace(.constant)' pointer, and not its value"));
                }
                // PoCL crashes on a volatile load of a variable that nothing has written.
                let initializer = self.volatile_locals.contains(&value).then(|| self.fragment.zero(local.ty));
                let id = self.variable(&local.name, local.ty, initializer);
                let (class, form) = (StorageClass::Function, Form::Register);
                Place { id, space, class, ty: local.ty, form, is_physical: false, is_coherent: false }
            }
            Op::Access(variable, ref indices) => self.access_chain(variable, indices, self.is_non_uniform(value)),
            Op::Element { base, index, pointee } => self.element(base, index, pointee, space),
            _ => unreachable!("{op:?} is not a place"),
        }
    }

    fn access_chain(&mut self, variable: ValueId, indices: &[ValueId], is_non_uniform: bool) -> Place {
        let mut place = self.place(variable);
        let mut operands = Words::from_slice(&[place.id]);
        let mut is_dynamic = false;
        for &index in indices {
            let constant = if let Op::Bits(index) = *self.function.op(index) { Some(index as u32) } else { None };
            is_dynamic |= constant.is_none();
            place.ty = self.module.shape(place.ty).part(constant.unwrap_or(0)).0;
            operands.push(self.id(index));
        }
        let is_buffers = matches!(*self.function.op(variable), Op::Global(id) if self.module.buffer_array(&self.module.globals[id]).is_some());
        let chooses_buffer = is_buffers && !matches!(self.function.op(indices[0]), Op::Bits(_));
        if chooses_buffer || (is_dynamic && self.module.layout(place.ty).has_handle) {
            self.require_indexing(place.space, place.ty, is_non_uniform);
        }
        let ty = self.type_of_place(place);
        Place { id: self.compute_as(spec::Op::AccessChain, ty, &operands), ..place }
    }

    fn element(&mut self, base: ValueId, index: ValueId, pointee: Type, space: Space) -> Place {
        self.fragment.check_webgpu_capability(spec::Capability::PhysicalStorageBufferAddresses);
        self.fragment.require_storage(space, pointee);
        let ty = if pointee.space().is_some() { self.module.usize() } else { pointee };
        let is_coherent =
            self.fragment.has_vulkan_model() && self.fragment.context.program.sharing.physical.is_coherent;
        let (class, form) = (space.row().class, Form::Memory);
        let mut place = Place { id: self.id(base), space, class, ty, form, is_physical: true, is_coherent };
        let pointer = self.type_of_place(place);
        let declared = match (self.function.op(base), self.function.type_of(base)) {
            (&Op::Parameter(index), Type::Pointer(..)) => Some(self.function.parameters[index as usize].ty),
            _ => None,
        };
        if self.function.type_of(base).space().is_none() {
            place.id = self.pointer_from_address(place, pointer);
        } else if declared.is_none_or(|declared| self.fragment.type_id(declared, Form::Memory) != pointer) {
            place.id = self.compute_as(spec::Op::Bitcast, pointer, &[place.id]);
        }
        if *self.function.op(index) != Op::Bits(0) {
            let operands = [place.id, self.id(index)];
            place.id = self.compute_as(spec::Op::InBoundsPtrAccessChain, pointer, &operands);
        }
        place
    }

    /// Converts the address that a place has for its id to the type `pointer`.
    fn pointer_from_address(&mut self, place: Place, pointer: u32) -> u32 {
        let member = self.fragment.type_id(place.ty, place.form);
        let Some(block) = self.fragment.coherent_block(member) else {
            return self.compute_as(spec::Op::ConvertUToPtr, pointer, &[place.id]);
        };
        let block = self.fragment.pointer_type(place.class, block);
        let operands = [self.compute_as(spec::Op::ConvertUToPtr, block, &[place.id]), self.fragment.word(0)];
        self.compute_as(spec::Op::AccessChain, pointer, &operands)
    }

    pub(super) fn address_of(&mut self, place: ValueId) -> u32 {
        self.compute_from_values(spec::Op::ConvertPtrToU, self.module.usize(), &[place], &[])
    }

    /// `coherence` is the flag that a coherent access of this kind needs.
    pub(super) fn memory_operands(
        &mut self,
        place: Place,
        alignment: u32,
        is_volatile: bool,
        coherence: MemoryAccess,
    ) -> Words {
        let (mut flags, mut operands) = (MemoryAccess::empty(), Words::new());
        flags.set(MemoryAccess::VOLATILE, is_volatile);
        if place.is_physical {
            flags |= MemoryAccess::ALIGNED;
            operands.push(alignment);
        }
        if place.is_coherent {
            flags |= coherence | MemoryAccess::NON_PRIVATE_POINTER;
            operands.push(self.fragment.word(self.fragment.widest_scope(place.space) as u32));
        }
        if !flags.is_empty() {
            operands.insert(0, flags.bits());
        }
        operands
    }

    /// Returns the contents of a place, in the form that registers have.
    pub(super) fn load(&mut self, pointer: ValueId, alignment: u32, mut is_volatile: bool) -> u32 {
        if matches!(*self.function.op(pointer), Op::Global(id) if self.fragment.is_helper_flag(id)) {
            // Before SPIR-V 1.6 the variable keeps its first value, and demotion has an instruction of its own.
            if self.fragment.version() < 6 && self.fragment.context.program.sharing.demotes {
                return self.compute(spec::Op::IsHelperInvocationEXT, Type::BOOL, &[]);
            }
            is_volatile |= self.fragment.version() >= 6;
        }
        let variable = variable_of(self.function, pointer);
        is_volatile |= matches!(*self.function.op(variable), Op::Global(id) if self.fragment.is_volatile_input(id));
        let place = self.place(pointer);
        if place.class == StorageClass::Output && self.mesh_limits.is_some() {
            let error = Error::new(self.fragment.span, "a mesh shader cannot read its outputs");
            self.fragment.fail(error.help("compute the value in a variable, and then store all of it"));
        }
        let mut operands = self.memory_operands(place, alignment, is_volatile, MemoryAccess::MAKE_POINTER_VISIBLE);
        operands.insert(0, place.id);
        let ty = self.fragment.type_id(place.ty, place.form);
        let id = self.compute_as(spec::Op::Load, ty, &operands);
        if self.fragment.is_packed(place.ty, place.form) { self.unpack(id, place.ty) } else { id }
    }

    /// Converts the value to the form that the place has.
    pub(super) fn store(&mut self, pointer: ValueId, value: ValueId, alignment: u32, is_volatile: bool) {
        let place = self.place(pointer);
        let is_packed = self.fragment.is_packed(place.ty, place.form);
        let id = if is_packed { self.stored_id(value) } else { self.id(value) };
        self.check_writer(place.space);
        if place.space.row().is_read_only || place.class == StorageClass::UniformConstant {
            self.fragment.fail(Error::new(self.fragment.span, "this writes to memory that is read-only"));
        }
        let mut operands = self.memory_operands(place, alignment, is_volatile, MemoryAccess::MAKE_POINTER_AVAILABLE);
        operands.insert_from_slice(0, &[place.id, if is_packed { self.pack(id, place.ty) } else { id }]);
        self.perform(spec::Op::Store, &operands);
    }

    /// `buffer` is the place of the whole struct, whose last member is the array.
    pub(super) fn array_length(&mut self, buffer: ValueId) -> u32 {
        let place = self.place(buffer);
        self.compute(spec::Op::ArrayLength, Type::U32, &[place.id, self.module.shape(place.ty).count() - 1])
    }
}
