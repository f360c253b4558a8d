//! One function: its signature, and the instructions that need no more than a line.

mod arithmetic;
mod atomics;
mod control;
mod conversion;
mod cooperative;
mod debugging;
mod halves;
mod images;
mod intrinsics;
mod memory;
mod stages;

use rspirv::spirv::{self as spec, Decoration, FunctionControl, FunctionParameterAttribute, LinkageType, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};

use self::atomics::Ordering;
use self::control::Flow;
use self::debugging::Whereabouts;
use self::memory::Place;
use super::float_modes;
use super::fragment::{Fragment, MAX_OPERANDS, Words};
use super::types::Form;
use crate::diagnostic::Error;
use crate::index::Table;
use crate::ir::{BinaryOperator, Function, FunctionId, GlobalId, Module, Op, Parameter, RegionId, Type, ValueId};
use crate::passes::loops_to_unroll;
use crate::spirv::{InstructionBuffer, Section};

const MAX_PARAMETERS: usize = 255;
const MAX_VARIABLES: usize = 524_287;

/// The state that lasts for one function.
pub struct Emitter<'f, 'a> {
    pub fragment: &'f mut Fragment<'a>,
    pub module: &'a Module,
    pub function: &'a Function,
    function_id: FunctionId,
    /// The `OpVariable`s, which must open the first block.
    pub variables: InstructionBuffer,
    pub code: InstructionBuffer,
    pub flow: Flow,
    /// `None` unless a mesh shader reaches the function.
    pub mesh_limits: Option<[u32; 2]>,
    /// 0 until a value has been emitted.
    ids: Table<ValueId, u32>,
    places: FxHashMap<ValueId, Place>,
    parameters: Words,
    /// The pointers to the globals that a kernel owns.
    borrowed: FxHashMap<GlobalId, u32>,
    /// The buffers that have been [mentioned](Self::mention).
    mentioned: Vec<GlobalId>,
    /// The ids that have the decoration `NonUniform`.
    non_uniform: FxHashSet<u32>,
    has_halves: bool,
    /// Empty except on OpenCL.
    volatile_locals: FxHashSet<ValueId>,
    whereabouts: Whereabouts,
}

/// Adds a function that is in [`Phase::Final`](crate::ir::Phase::Final) to the fragment.
/// One without a body is imported.
pub fn emit(fragment: &mut Fragment, id: FunctionId) {
    let module = fragment.context.module;
    let function = &module.functions[id];
    fragment.span = function.span;
    let entry_block = fragment.new_id();
    let unrolled = loops_to_unroll(function, fragment.context.options);
    let mut emitter = Emitter {
        mesh_limits: fragment.context.mesh_limits(id),
        volatile_locals: if fragment.is_opencl() { memory::volatile_variables(function) } else { FxHashSet::default() },
        fragment,
        module,
        function,
        function_id: id,
        variables: InstructionBuffer::default(),
        code: InstructionBuffer::with_capacity(5 * function.instructions.len()),
        flow: Flow::new(entry_block, unrolled),
        ids: vec![0; function.instructions.len()].into(),
        places: FxHashMap::default(),
        parameters: Words::new(),
        borrowed: FxHashMap::default(),
        mentioned: Vec::new(),
        non_uniform: FxHashSet::default(),
        has_halves: function.instructions.iter().any(|(_, instruction)| halves::is_half(instruction.ty)),
        whereabouts: Whereabouts::default(),
    };
    emitter.signature(id);
    match function.body {
        Some(body) => {
            emitter.receive_parameters(emitter.fragment.context.entry_point(id).is_some());
            emitter.body(body, entry_block);
        }
        None if emitter.fragment.context.options.library => {
            emitter.fragment.link(id, &function.name, LinkageType::Import)
        }
        None => {
            let error = Error::new(function.span, format!("'{}' is called, but nothing defines it", function.name));
            emitter
                .fragment
                .fail(error.help("build with '--lib', and link the result with the module that exports it"));
        }
    }
    fragment.push(Section::Functions, spec::Op::FunctionEnd, &[]);
}

impl Emitter<'_, '_> {
    fn signature(&mut self, id: FunctionId) {
        let (context, function) = (self.fragment.context, self.function);
        let (entry, result) = (context.entry_point(id), context.function_id(id));
        let mut types = Words::from_slice(&[self.fragment.register_type(function.result)]);
        for parameter in &function.parameters {
            let parameter_id = self.fragment.new_id();
            types.push(match entry {
                Some(_) => self.kernel_parameter(parameter, parameter_id),
                None => self.fragment.register_type(parameter.ty),
            });
            self.fragment.name(parameter_id, &parameter.name);
            self.parameters.push(parameter_id);
        }
        for &global in &context.borrowed[id] {
            let pointer = if entry.is_some() {
                self.own(global)
            } else {
                types.push(self.fragment.pointer_to_global(global));
                self.parameters.push(self.fragment.new_id());
                self.parameters[self.parameters.len() - 1]
            };
            self.borrowed.insert(global, pointer);
        }
        self.fragment.enforce_limit(self.parameters.len(), MAX_PARAMETERS, "parameters");
        self.fragment.check_webgpu_signature(function);
        let control = if function.is_noinline { FunctionControl::DONT_INLINE } else { FunctionControl::NONE };
        let ty = self.fragment.intern(spec::Op::TypeFunction, &types);
        self.fragment.push(Section::Functions, spec::Op::Function, &[types[0], result, control.bits(), ty]);
        for (&ty, &parameter) in types[1..].iter().zip(&self.parameters) {
            self.fragment.push(Section::Functions, spec::Op::FunctionParameter, &[ty, parameter]);
        }
        match entry {
            // PoCL finds a kernel by this name.
            Some(entry) if self.fragment.is_opencl() => {
                self.fragment.output.buffer(Section::Names).push_with_string(
                    spec::Op::Name,
                    &[result],
                    &entry.name,
                    &[],
                );
            }
            Some(entry) => self.fragment.name(result, &entry.name),
            // LLVM takes functions of one name, such as the instances of a generic one, for the same function.
            None if self.fragment.is_opencl() => self.fragment.name(result, &format!("{}_{result}", function.name)),
            None => self.fragment.name(result, &function.name),
        }
    }

    /// Declares a global that a kernel lends to its callees.
    fn own(&mut self, id: GlobalId) -> u32 {
        if self.fragment.context.class_of(id) != StorageClass::Function {
            return self.fragment.global(id);
        }
        let (global, initializer) = (&self.module.globals[id], self.fragment.initializer(id));
        self.variable(&global.name, global.ty, initializer)
    }

    /// The type of a parameter that the host sets.
    fn kernel_parameter(&mut self, parameter: &Parameter, id: u32) -> u32 {
        let ty = self.fragment.type_id(parameter.ty, Form::Memory);
        if parameter.ty.space().is_some_and(|space| !self.fragment.context.options.is_physical(space)) {
            let error = Error::new(
                self.function.span,
                format!("the host cannot pass a private pointer as '{}'", parameter.name),
            );
            self.fragment.fail(error.help("give the pointer 'addrspace(.global)', '.constant' or '.shared'"));
        }
        if parameter.ty.is_native() || self.module.layout(parameter.ty).has_handle {
            return ty;
        }
        self.fragment.decorate(id, Decoration::FuncParamAttr, &[FunctionParameterAttribute::ByVal as u32]);
        self.fragment.pointer_type(StorageClass::Function, ty)
    }

    fn body(&mut self, body: RegionId, entry_block: u32) {
        self.define_for_debugger();
        self.region(body);
        if self.flow.is_open() {
            let op = if self.function.result == Type::Void { spec::Op::Return } else { spec::Op::Unreachable };
            self.terminate(op, &[]);
        }
        self.fragment.enforce_limit(self.variables.iter().count(), MAX_VARIABLES, "variables in one function");
        let output = self.fragment.output.buffer(Section::Functions);
        output.push(spec::Op::Label, &[entry_block]);
        output.append(&mut self.variables);
        output.append(&mut self.code);
    }

    fn receive_parameters(&mut self, is_kernel: bool) {
        if self.function.parameters.is_empty() {
            return;
        }
        for (value, instruction) in self.function.instructions.iter() {
            let Op::Parameter(index) = instruction.op else { continue };
            let (id, declared) = (self.parameters[index as usize], self.function.parameters[index as usize].ty);
            self.ids[value] = if is_kernel && declared.lane().is_some() && declared.is_native() {
                self.unpack(id, declared)
            } else {
                id
            };
            if self.is_non_uniform(value) {
                self.mark_non_uniform(id);
            }
        }
    }

    /// Emits a region into the current block. The block at its end stays open unless the region ends in a jump.
    pub fn region(&mut self, region: RegionId) {
        // A jump may leave an inlined call without passing its end.
        let calls = self.whereabouts.calls.clone();
        for &value in &self.function.regions[region] {
            let instruction = &self.function.instructions[value];
            self.fragment.span = instruction.span;
            if self.has_halves {
                self.require_for_halves(&instruction.op);
            }
            if let Some(id) = self.instruction(value, &instruction.op, instruction.ty) {
                self.ids[value] = id;
                if self.is_non_uniform(value) {
                    self.mark_non_uniform(id);
                }
                if float_modes::forbids_contraction(self.function, value) && !self.fragment.is_opencl() {
                    self.fragment.decorate(id, Decoration::NoContraction, &[]);
                }
            }
        }
        self.whereabouts.calls = calls;
    }

    fn instruction(&mut self, value: ValueId, op: &Op, ty: Type) -> Option<u32> {
        Some(match *op {
            Op::Unary(operator, operand) => self.unary(operator, operand, ty),
            Op::Binary(operator, left, right) => self.binary(operator, left, right, ty),
            Op::Compare(comparison, left, right) => self.compare(comparison, left, right, ty),
            Op::MultiplyAdd(a, b, c) => self.multiply_add([a, b, c], ty),
            Op::MultiplyHigh(left, right) => self.multiply_high(left, right),
            Op::Convert(operand) => self.convert(operand, ty),
            Op::Bitcast(operand) => self.bitcast(operand, ty),
            Op::Select { condition, if_true, if_false } => self.select(condition, if_true, if_false, ty),
            Op::Reduce(BinaryOperator::And, vector) => self.compute_from_values(spec::Op::All, ty, &[vector], &[]),
            Op::Reduce(_, vector) => self.compute_from_values(spec::Op::Any, ty, &[vector], &[]),
            Op::Scale(vector, factor) => {
                self.compute_from_values(spec::Op::VectorTimesScalar, ty, &[vector, factor], &[])
            }
            Op::Construct(ref parts) => self.compute_from_values(spec::Op::CompositeConstruct, ty, parts, &[]),
            Op::Splat(part) => {
                let count = (self.module.shape(ty).count() as usize).min(MAX_OPERANDS);
                self.compute_from_values(spec::Op::CompositeConstruct, ty, &vec![part; count], &[])
            }
            Op::Extract(whole, index) => self.compute_from_values(spec::Op::CompositeExtract, ty, &[whole], &[index]),
            Op::Insert { vector, lane, value } => {
                self.compute_from_values(spec::Op::CompositeInsert, ty, &[value, vector], &[lane])
            }
            Op::Shuffle(first, second, ref lanes) => self.compute_from_values(
                spec::Op::VectorShuffle,
                ty,
                &[first, second],
                &lanes.iter().map(|&lane| lane.into()).collect::<Words>(),
            ),
            Op::Call(callee, ref arguments) => self.call(callee, arguments, ty),
            Op::Intrinsic(intrinsic, ref operands) => return self.intrinsic(intrinsic, operands, ty),
            Op::Assembly(ref assembly) => return super::assembly::emit(self, assembly, ty),
            Op::Local(_) | Op::Access(..) | Op::Element { .. } => {
                let place = self.new_place(value);
                self.places.insert(value, place);
                place.id
            }
            Op::AddressOf(place) => self.address_of(place),
            Op::Load { pointer, alignment, is_volatile } => self.load(pointer, alignment, is_volatile),
            Op::Store { pointer, value, alignment, is_volatile } => {
                self.store(pointer, value, alignment, is_volatile);
                return None;
            }
            Op::ArrayLength { array, .. } => self.array_length(array),
            Op::Atomic { operator, order, is_volatile, pointer, ref operands } => {
                return self.atomic(operator, Ordering { order, is_volatile }, pointer, operands);
            }
            Op::Phi => self.phi(value, ty),
            _ => {
                self.control(value, op);
                return None;
            }
        })
    }

    fn call(&mut self, callee: FunctionId, arguments: &[ValueId], ty: Type) -> u32 {
        let context = self.fragment.context;
        let mut operands = Words::from_slice(&[context.function_id(callee)]);
        operands.extend(arguments.iter().map(|&argument| self.id(argument)));
        operands.extend(context.borrowed[callee].iter().map(|global| self.borrowed[global]));
        self.compute(spec::Op::FunctionCall, ty, &operands)
    }

    /// The id of a value. One that has not been emitted floats, and is declared now.
    pub fn id(&mut self, value: ValueId) -> u32 {
        if self.ids[value] == 0 {
            let ty = self.function.type_of(value);
            self.ids[value] = match *self.function.op(value) {
                Op::Bits(bits) => self.fragment.bits(ty, bits),
                Op::Constant(constant) => self.fragment.constant(constant),
                Op::Undefined => self.fragment.zero(ty),
                Op::Construct(ref parts) => {
                    let parts: Words = parts.iter().map(|&part| self.id(part)).collect();
                    self.fragment.composite(ty, parts)
                }
                Op::Splat(part) => {
                    let part = self.id(part);
                    self.fragment.repeated(ty, part)
                }
                Op::Global(global) => {
                    self.borrowed.get(&global).copied().unwrap_or_else(|| self.fragment.global(global))
                }
                ref op => unreachable!("{op:?} is used before it is emitted"),
            };
        }
        self.ids[value]
    }

    /// Emits an instruction on IR values followed by literals.
    fn compute_from_values(&mut self, op: spec::Op, ty: Type, values: &[ValueId], literals: &[u32]) -> u32 {
        let operands: Words = values.iter().map(|&value| self.id(value)).chain(literals.iter().copied()).collect();
        self.fragment.enforce_limit(operands.len() + 2, MAX_OPERANDS, "operands in one instruction");
        self.compute(op, ty, &operands)
    }

    /// Emits an instruction whose result is a register of type `ty`.
    pub fn compute(&mut self, op: spec::Op, ty: Type, operands: &[u32]) -> u32 {
        let ty = self.fragment.register_type(ty);
        self.compute_as(op, ty, operands)
    }

    /// The same for a result of any SPIR-V type.
    pub fn compute_as(&mut self, op: spec::Op, ty: u32, operands: &[u32]) -> u32 {
        let id = self.fragment.new_id();
        self.fragment.check_webgpu_operation(op, operands);
        self.mark_line();
        self.code.push_parts(op, &[&[ty, id], operands]);
        id
    }

    /// Emits an instruction that has no result.
    pub fn perform(&mut self, op: spec::Op, operands: &[u32]) {
        self.mark_line();
        self.code.push(op, operands);
    }
}
