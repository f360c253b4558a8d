//! Places, and the loads, stores and atomic operations on them.

use rspirv::spirv::{self as spec, Capability, MemoryAccess, MemorySemantics, Scope, StorageClass};

use super::Emitter;
use super::arithmetic::by_kind;
use crate::codegen::fragment::Words;
use crate::codegen::types::Form;
use crate::diagnostic::Error;
use crate::ir::{AtomicOperator, AtomicOrder, Definition, Op, Scalar, Space, Type, ValueId};

/// A real SPIR-V pointer, and what it points to.
#[derive(Clone, Copy)]
pub struct Place {
    pub id: u32,
    pub class: StorageClass,
    pub ty: Type,
    pub form: Form,
    /// Whether accesses must state their alignment.
    is_physical: bool,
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
        let Op::Global(id) = *self.function.op(value) else { return self.places[&value] };
        let (global, class) = (&self.module.globals[id], self.fragment.context.class_of(id));
        let mut place = Place {
            id: self.id(value),
            class,
            ty: global.ty,
            form: self.fragment.form_in(global.space),
            is_physical: false,
        };
        if self.fragment.is_wrapped(id) {
            let (ty, first) = (self.type_of_place(place), self.fragment.word(0));
            place.id = self.compute_as(spec::Op::AccessChain, ty, &[place.id, first]);
        }
        place
    }

    fn type_of_place(&mut self, place: Place) -> u32 {
        let pointee = self.fragment.type_id(place.ty, place.form);
        self.fragment.pointer_type(place.class, pointee)
    }

    /// Emits a `Local`, an `Access` or an `Element`.
    pub(super) fn new_place(&mut self, op: &Op, space: Space) -> Place {
        match *op {
            Op::Local(ref local) => {
                if self.module.layout(local.ty).has_handle && !self.fragment.is_opencl() {
                    let error = Error::unsupported(self.fragment.span, "a copy of an image or a sampler in memory");
                    self.fragment.fail(error.help("pass the '*addrspace(.constant)' pointer, and not its value"));
                }
                let id = self.variable(&local.name, local.ty, None);
                Place { id, class: StorageClass::Function, ty: local.ty, form: Form::Register, is_physical: false }
            }
            Op::Access(variable, ref indices) => self.access_chain(variable, indices),
            Op::Element { base, index, pointee } => self.element(base, index, pointee, space),
            _ => unreachable!("{op:?} is not a place"),
        }
    }

    fn access_chain(&mut self, variable: ValueId, indices: &[ValueId]) -> Place {
        let mut place = self.place(variable);
        let mut operands = Words::from_slice(&[place.id]);
        let mut is_dynamic = false;
        for &index in indices {
            let constant = if let Op::Bits(index) = *self.function.op(index) { Some(index as u32) } else { None };
            is_dynamic |= constant.is_none();
            place.ty = self.module.shape(place.ty).part(constant.unwrap_or(0)).0;
            operands.push(self.id(index));
        }
        if is_dynamic && self.module.layout(place.ty).has_handle {
            self.fragment.require(match self.module.definition(place.ty) {
                Some(Definition::Opaque(opaque)) if opaque.is_storage_image() => {
                    Capability::StorageImageArrayDynamicIndexing
                }
                _ => Capability::SampledImageArrayDynamicIndexing,
            });
        }
        let ty = self.type_of_place(place);
        Place { id: self.compute_as(spec::Op::AccessChain, ty, &operands), ..place }
    }

    fn element(&mut self, base: ValueId, index: ValueId, pointee: Type, space: Space) -> Place {
        self.fragment.require_storage(space, pointee);
        let ty = if pointee.space().is_some() { self.module.usize() } else { pointee };
        let mut place =
            Place { id: self.id(base), class: space.row().class, ty, form: Form::Memory, is_physical: true };
        let pointer = self.type_of_place(place);
        let declared = match (self.function.op(base), self.function.type_of(base)) {
            (&Op::Parameter(index), Type::Pointer(..)) => Some(self.function.parameters[index as usize].ty),
            _ => None,
        };
        if self.function.type_of(base).space().is_none() {
            place.id = self.compute_as(spec::Op::ConvertUToPtr, pointer, &[place.id]);
        } else if declared.is_none_or(|declared| self.fragment.type_id(declared, Form::Memory) != pointer) {
            place.id = self.compute_as(spec::Op::Bitcast, pointer, &[place.id]);
        }
        if *self.function.op(index) != Op::Bits(0) {
            let operands = [place.id, self.id(index)];
            place.id = self.compute_as(spec::Op::InBoundsPtrAccessChain, pointer, &operands);
        }
        place
    }

    pub(super) fn address_of(&mut self, place: ValueId) -> u32 {
        self.compute_from_values(spec::Op::ConvertPtrToU, self.module.usize(), &[place], &[])
    }

    fn memory_operands(&self, place: Place, alignment: u32) -> Words {
        // Vulkan takes no address that is less aligned than the scalars at it.
        let least = if self.fragment.is_opencl() { 1 } else { self.module.layout(place.ty).grain as u32 };
        place
            .is_physical
            .then_some([MemoryAccess::ALIGNED.bits(), alignment.max(least)])
            .into_iter()
            .flatten()
            .collect()
    }

    /// Returns the contents of a place, in the form that registers have.
    pub(super) fn load(&mut self, pointer: ValueId, alignment: u32) -> u32 {
        let place = self.place(pointer);
        if place.class == StorageClass::Output && self.mesh_limits.is_some() {
            let error = Error::new(self.fragment.span, "a mesh shader cannot read its outputs");
            self.fragment.fail(error.help("compute the value in a variable, and then store all of it"));
        }
        let mut operands = self.memory_operands(place, alignment);
        operands.insert(0, place.id);
        let ty = self.fragment.type_id(place.ty, place.form);
        let id = self.compute_as(spec::Op::Load, ty, &operands);
        if place.form == Form::Register { id } else { self.unpack(id, place.ty) }
    }

    /// Converts the value to the form that the place has.
    pub(super) fn store(&mut self, pointer: ValueId, value: ValueId, alignment: u32) {
        use StorageClass::{Input, PushConstant, Uniform, UniformConstant};
        let (place, id) = (self.place(pointer), self.id(value));
        if matches!(place.class, Input | PushConstant | Uniform | UniformConstant) {
            self.fragment.fail(Error::new(self.fragment.span, "this writes to memory that is read-only"));
        }
        let mut operands = self.memory_operands(place, alignment);
        operands
            .insert_from_slice(0, &[place.id, if place.form == Form::Register { id } else { self.pack(id, place.ty) }]);
        self.perform(spec::Op::Store, &operands);
    }

    /// `buffer` is the place of the whole struct, whose last member is the array.
    pub(super) fn array_length(&mut self, buffer: ValueId) -> u32 {
        let place = self.place(buffer);
        self.compute(spec::Op::ArrayLength, Type::U32, &[place.id, self.module.shape(place.ty).count() - 1])
    }

    /// Returns the previous contents, unless it is a plain store.
    pub(super) fn atomic(
        &mut self,
        operator: AtomicOperator,
        order: AtomicOrder,
        pointer: ValueId,
        values: &[ValueId],
    ) -> Option<u32> {
        let place = self.place(pointer);
        if matches!(
            place.class,
            StorageClass::Input | StorageClass::Output | StorageClass::PushConstant | StorageClass::Uniform
        ) {
            let error =
                Error::new(self.fragment.span, "an atomic operation needs a storage buffer or workgroup memory");
            self.fragment.fail(error.help("no other invocation writes this variable, so access it directly"));
        }
        let scope = if place.class == StorageClass::Workgroup { Scope::Workgroup } else { Scope::Device };
        let (reads, writes) = (operator != AtomicOperator::Store, operator != AtomicOperator::Load);
        let mut operands = Words::from_slice(&[
            place.id,
            self.fragment.word(scope as u32),
            self.semantics(place, order, reads, writes),
        ]);
        if operator == AtomicOperator::CompareExchange {
            operands.push(self.semantics(place, order, true, false));
        }
        operands.extend(values.iter().rev().map(|&value| self.id(value)));
        if operator == AtomicOperator::Subtract && place.ty.is_float() {
            operands[3] = self.compute(spec::Op::FNegate, place.ty, &operands[3..]);
        }
        let op = self.atomic_opcode(operator, place.ty);
        if !reads {
            self.perform(op, &operands);
        }
        reads.then(|| self.compute(op, place.ty, &operands))
    }

    fn atomic_opcode(&mut self, operator: AtomicOperator, ty: Type) -> spec::Op {
        use {spec::Capability::*, spec::Op::*};
        let is_double = ty.lane().map(Scalar::bits) == Some(64);
        match operator {
            _ if !ty.is_float() && is_double => self.fragment.require(Int64Atomics),
            _ if !ty.is_float() => {}
            AtomicOperator::Add | AtomicOperator::Subtract => {
                self.fragment.require(if is_double { AtomicFloat64AddEXT } else { AtomicFloat32AddEXT });
            }
            AtomicOperator::Minimum | AtomicOperator::Maximum => {
                self.fragment.require(if is_double { AtomicFloat64MinMaxEXT } else { AtomicFloat32MinMaxEXT });
            }
            _ => {}
        }
        match operator {
            AtomicOperator::Load => AtomicLoad,
            AtomicOperator::Store => AtomicStore,
            AtomicOperator::Exchange => AtomicExchange,
            AtomicOperator::CompareExchange => AtomicCompareExchange,
            AtomicOperator::Add | AtomicOperator::Subtract if ty.is_float() => AtomicFAddEXT,
            AtomicOperator::Add => AtomicIAdd,
            AtomicOperator::Subtract => AtomicISub,
            AtomicOperator::And => AtomicAnd,
            AtomicOperator::Or => AtomicOr,
            AtomicOperator::Xor => AtomicXor,
            AtomicOperator::Maximum => by_kind(ty, AtomicFMaxEXT, AtomicSMax, AtomicUMax),
            AtomicOperator::Minimum => by_kind(ty, AtomicFMinEXT, AtomicSMin, AtomicUMin),
            AtomicOperator::Nand => unreachable!("the passes make a loop of `Nand`"),
        }
    }

    /// Vulkan has no order stronger than acquire and release.
    fn semantics(&mut self, place: Place, order: AtomicOrder, reads: bool, writes: bool) -> u32 {
        let acquires = reads && !matches!(order, AtomicOrder::Relaxed | AtomicOrder::Release);
        let releases = writes && !matches!(order, AtomicOrder::Relaxed | AtomicOrder::Acquire);
        let order = match (acquires, releases) {
            _ if order == AtomicOrder::SequentiallyConsistent && self.fragment.is_opencl() => {
                MemorySemantics::SEQUENTIALLY_CONSISTENT
            }
            (true, true) => MemorySemantics::ACQUIRE_RELEASE,
            (true, false) => MemorySemantics::ACQUIRE,
            (false, true) => MemorySemantics::RELEASE,
            (false, false) => return self.fragment.word(0),
        };
        let memory = match place.class {
            StorageClass::Workgroup => MemorySemantics::WORKGROUP_MEMORY,
            StorageClass::CrossWorkgroup => MemorySemantics::CROSS_WORKGROUP_MEMORY,
            _ => MemorySemantics::UNIFORM_MEMORY,
        };
        self.fragment.word((order | memory).bits())
    }
}
