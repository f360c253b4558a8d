//! Turns an entry point, and the functions that it reaches, into a [`Program`].

mod buffers;
mod constants;
mod control;
mod dot_products;
mod pointers;
mod values;
mod variables;

use std::rc::Rc;

use rspirv::spirv::{ExecutionModel, Op};
use rustc_hash::FxHashMap;

use self::control::Callee;
use super::memory::Memory;
use super::program::{Origin, Program, Register, Registers, Step};
use super::types::{Type, Types};
use super::{invalid, unsupported};
use crate::device::{DeviceError, Inputs, Result, Shader};
use crate::spirv::reflect::Annotations;
use crate::spirv::{Function, Instruction, Module};

/// The most registers that an invocation may have.
const MAX_REGISTERS: usize = 1 << 25;

#[derive(Clone)]
struct Value {
    registers: Registers,
    ty: Rc<Type>,
}

/// An instruction, without its result and its type.
#[derive(Clone, Copy)]
struct Parts<'m> {
    op: Op,
    ty: u32,
    id: u32,
    operands: &'m [u32],
}

struct Translator<'m> {
    module: &'m Module,
    annotations: Annotations<'m>,
    inputs: &'m Inputs,
    memory: &'m mut Memory,
    types: Types,
    /// The scalars of each constant, which gets registers only if a function uses it.
    constants: FxHashMap<u32, (Vec<u64>, Rc<Type>)>,
    values: FxHashMap<u32, Value>,
    /// What each access chain points to. Its type does not say how a matrix there is laid out.
    pointees: FxHashMap<u32, Rc<Type>>,
    functions: FxHashMap<u32, Function<'m>>,
    callees: FxHashMap<u32, Callee>,
    /// The functions that are called, and have no steps yet.
    pending: Vec<u32>,
    /// The type of each result in the current function, for the phis that name a later one.
    result_types: FxHashMap<u32, u32>,
    /// The position of each `OpString` among the program's paths.
    paths: FxHashMap<u32, u32>,
    origin: Origin,
    program: Program,
}

/// `memory` gains the variables that the entry point uses.
pub fn translate(shader: Shader<'_>, inputs: &Inputs, memory: &mut Memory) -> Result<Program> {
    let (module, reflection) = (shader.module, shader.module.reflect_specialized(&inputs.specialization));
    let stage = shader.stage(&reflection)?;
    let entry = module.entry_points().find(|entry| entry.name == stage.name).expect("reflection lists it");
    if !matches!(stage.model, Some(ExecutionModel::GLCompute | ExecutionModel::Kernel)) {
        return Err(unsupported("a stage other than a compute shader or a kernel"));
    }
    let workgroup_size = stage.workgroup_size.unwrap_or([1; 3]);
    let mut translator = Translator {
        module,
        annotations: Annotations::new(module),
        inputs,
        types: Types::new((memory.pointer_bits / 8).into()),
        memory,
        constants: FxHashMap::default(),
        values: FxHashMap::default(),
        pointees: FxHashMap::default(),
        functions: module.functions().map(|function| (function.id(), function)).collect(),
        callees: FxHashMap::default(),
        pending: Vec::new(),
        result_types: FxHashMap::default(),
        paths: FxHashMap::default(),
        origin: Origin { op: Op::Nop, ordinal: 0, line: None },
        program: Program { registers: vec![0], workgroup_size, ..Program::default() },
    };
    translator.declarations()?;
    translator.functions_from(entry.function)?;
    translator.memory.check_size(translator.program.private.len() as u64)?;
    Ok(translator.program)
}

impl<'m> Parts<'m> {
    fn of(instruction: Instruction<'m>) -> Result<Self> {
        let op = instruction.op().ok_or_else(|| unsupported(format!("the opcode {}", instruction.opcode())))?;
        let (ty, id) = (instruction.result_type(), instruction.result());
        let operands = &instruction.operands()[usize::from(ty.is_some()) + usize::from(id.is_some())..];
        Ok(Self { op, ty: ty.unwrap_or(0), id: id.unwrap_or(0), operands })
    }

    /// The first operands, and the rest.
    fn split<const COUNT: usize>(self) -> Result<([u32; COUNT], &'m [u32])> {
        let (first, rest) =
            self.operands.split_first_chunk().ok_or_else(|| invalid("an instruction lacks an operand"))?;
        Ok((*first, rest))
    }

    fn unsupported(self) -> DeviceError {
        unsupported(format!("'Op{:?}'", self.op))
    }
}

impl Translator<'_> {
    fn push(&mut self, step: Step) {
        self.program.steps.push(step);
        self.program.origins.push(self.origin);
    }

    fn allocate(&mut self, ty: Rc<Type>) -> Result<Value> {
        let registers = Registers { first: self.program.registers.len() as Register, count: ty.registers()? };
        if registers.range().end > MAX_REGISTERS {
            return Err(unsupported("so many values"));
        }
        self.program.registers.resize(registers.range().end, 0);
        Ok(Value { registers, ty })
    }

    /// A register that always holds this.
    fn literal(&mut self, bits: u64) -> Register {
        self.program.registers.push(bits);
        self.program.registers.len() as Register - 1
    }

    /// An id gets its registers when it is first met.
    fn value(&mut self, id: u32) -> Result<Value> {
        if let Some(value) = self.values.get(&id) {
            return Ok(value.clone());
        }
        let value = if let Some((scalars, ty)) = self.constants.get(&id).cloned() {
            let value = self.allocate(ty)?;
            self.program.registers[value.registers.range()].copy_from_slice(&scalars);
            value
        } else if let Some(&ty) = self.result_types.get(&id) {
            self.allocate(self.types.get(ty)?)?
        } else {
            self.global_variable(id)?
        };
        self.values.insert(id, value.clone());
        Ok(value)
    }

    /// The registers of an id that must have so many.
    fn registers(&mut self, id: u32, count: u32) -> Result<Registers> {
        let registers = self.value(id)?.registers;
        if registers.count == count { Ok(registers) } else { Err(invalid("an operand has the wrong type")) }
    }

    fn scalar(&mut self, id: u32) -> Result<Register> {
        Ok(self.registers(id, 1)?.first)
    }

    /// An operand that must be a constant.
    fn word(&self, id: u32) -> Result<u32> {
        self.constant_scalar(id)
            .map(|bits| bits as u32)
            .ok_or_else(|| unsupported("a scope or a member that is no constant"))
    }

    fn copy(&mut self, to: Register, from: Registers) {
        if from.count > 0 {
            self.push(Step::Copy { to, from });
        }
    }

    fn instruction(&mut self, parts: Parts) -> Result<()> {
        match parts.op {
            Op::Variable => self.local_variable(parts),
            Op::AccessChain | Op::InBoundsAccessChain | Op::PtrAccessChain | Op::InBoundsPtrAccessChain => {
                self.chain(parts)
            }
            Op::Load | Op::Store | Op::CopyMemory => self.transfer(parts),
            Op::ArrayLength => self.array_length(parts),
            Op::ControlBarrier | Op::MemoryBarrier => self.barrier(parts),
            Op::FunctionCall => self.call(parts),
            Op::SDot | Op::UDot | Op::SUDot | Op::SDotAccSat | Op::UDotAccSat | Op::SUDotAccSat => {
                self.dot_product(parts)
            }
            Op::ExtInst => self.extended(parts),
            // An undefined value is zero, and the edges to its block set a phi.
            Op::Undef
            | Op::Phi
            | Op::Nop
            | Op::LoopMerge
            | Op::SelectionMerge
            | Op::LifetimeStart
            | Op::LifetimeStop => Ok(()),
            op if crate::spirv::grammar::is_atomic(op) => self.atomic(parts),
            op if (Op::GroupNonUniformElect as u32..=Op::GroupNonUniformQuadSwap as u32).contains(&(op as u32)) => {
                self.subgroup(parts)
            }
            _ => self.computation(parts),
        }
    }
}
