//! Finds what each function uses that concerns the interface, and applies the decorations made in assembly.

use rspirv::spirv::{self, ExecutionMode, Scope, StorageClass};

use super::stages::Stages;
use super::{BuiltInVariable, Interface, assembly};
use crate::diagnostic::Error;
use crate::index::Table;
use crate::ir::{
    Assembly, AssemblyInput, ConstantKind, Decoration, Function, FunctionId, GlobalId, Module, Op, Stage, ValueId,
};
use crate::source::Span;
use crate::spirv::assemble::{Piece, Statement};

#[derive(Clone, Copy)]
pub enum Use {
    Global(GlobalId),
    /// An instruction in assembly, and the stages that have it.
    Instruction(spirv::Op, Stages),
}

pub type Uses = Table<FunctionId, Vec<(Use, Span)>>;

/// What assembly says about the program outside it.
enum Declaration {
    Decoration(GlobalId, spirv::Decoration, u32, Span),
    WorkgroupSize(FunctionId, [u32; 3]),
}

pub fn survey(module: &mut Module, order: &[FunctionId], interface: &mut Interface, errors: &mut Vec<Error>) -> Uses {
    let mut uses: Uses = vec![Vec::new(); module.functions.len()].into();
    let mut declarations = Vec::new();
    for &id in order {
        let (function, uses) = (&module.functions[id], &mut uses[id]);
        let mut surveyor = Surveyor { module, function, uses, declarations: &mut declarations, interface };
        function.walk(|value, _| errors.extend(surveyor.instruction(value).err()));
    }
    for declaration in declarations {
        errors.extend(apply(module, interface, &declaration).err());
    }
    uses
}

struct Surveyor<'m> {
    module: &'m Module,
    function: &'m Function,
    uses: &'m mut Vec<(Use, Span)>,
    declarations: &'m mut Vec<Declaration>,
    interface: &'m mut Interface,
}

impl Surveyor<'_> {
    fn instruction(&mut self, value: ValueId) -> Result<(), Error> {
        let instruction = &self.function.instructions[value];
        // A constant may be shared by the whole function, so its users have the better spans.
        instruction.op.for_each_operand(|operand| {
            if let Op::Constant(constant) = *self.function.op(operand) {
                self.module
                    .for_each_address(constant, &mut |global| self.uses.push((Use::Global(global), instruction.span)));
            }
        });
        if let Op::Assembly(assembly) = &instruction.op {
            for statement in assembly::parse(assembly, instruction.span)? {
                self.statement(assembly, &statement, assembly::span_at(assembly, instruction.span, statement.offset));
            }
        }
        Ok(())
    }

    fn statement(&mut self, assembly: &Assembly, statement: &Statement, span: Span) {
        let first = match statement.operands.first() {
            Some(Piece::Id(name)) => assembly::input(assembly, name.text),
            _ => None,
        };
        match (statement.op, first, &statement.operands[..]) {
            (
                spirv::Op::Decorate,
                Some(&AssemblyInput::Pointer(pointer, _)),
                &[_, Piece::Word(kind), Piece::Word(value)],
            ) => {
                if let (Some(&ConstantKind::Address { global, offset: 0 }), Some(kind)) =
                    (self.constant(pointer), spirv::Decoration::from_u32(kind))
                {
                    self.declarations.push(Declaration::Decoration(global, kind, value, span));
                }
            }
            (
                spirv::Op::ExecutionMode,
                Some(&AssemblyInput::Function(id)),
                &[_, Piece::Word(mode), Piece::Word(x), Piece::Word(y), Piece::Word(z)],
            ) if mode == ExecutionMode::LocalSize as u32 => {
                self.declarations.push(Declaration::WorkgroupSize(id, [x, y, z]));
            }
            (
                spirv::Op::ExecutionMode | spirv::Op::ExecutionModeId,
                Some(&AssemblyInput::Function(id)),
                &[_, Piece::Word(mode), ..],
            ) => {
                self.interface.execution_modes.extend(ExecutionMode::from_u32(mode).map(|mode| (id, mode)));
            }
            (spirv::Op::Variable, _, &[Piece::Word(class), ..]) => {
                self.interface.has_assembly_variables |= class != StorageClass::Function as u32;
            }
            (spirv::Op::ControlBarrier, Some(&AssemblyInput::Value(scope)), _) if self.is_subgroup(scope) => {}
            (op, ..) => self.uses.extend(Stages::with(op).map(|stages| (Use::Instruction(op, stages), span))),
        }
    }

    fn constant(&self, value: ValueId) -> Option<&ConstantKind> {
        match *self.function.op(value) {
            Op::Constant(constant) => Some(&self.module.constants[constant].kind),
            Op::Offset(base, 0) => self.constant(base),
            _ => None,
        }
    }

    fn is_subgroup(&self, scope: ValueId) -> bool {
        *self.function.op(scope) == Op::Bits(Scope::Subgroup as u64)
            || self.constant(scope) == Some(&ConstantKind::Bits((Scope::Subgroup as u32).into()))
    }
}

fn apply(module: &mut Module, interface: &mut Interface, declaration: &Declaration) -> Result<(), Error> {
    match *declaration {
        Declaration::WorkgroupSize(function, new) => {
            for entry in module.entry_points.iter_mut().filter(|entry| entry.function == function) {
                if let Stage::Kernel { size } | Stage::Task { size } | Stage::Mesh { size, .. } = &mut entry.stage {
                    *size = new;
                }
            }
        }
        Declaration::Decoration(global, spirv::Decoration::BuiltIn, number, span) => {
            let variable =
                BuiltInVariable::by_number(number).ok_or_else(|| Error::unsupported(span, "this built-in"))?;
            interface.built_ins.insert(global, variable);
        }
        Declaration::Decoration(global, kind, value, _) => {
            let decoration = &mut module.globals[global].decoration;
            *decoration = Some(match (kind, *decoration) {
                (spirv::Decoration::Location, Some(Decoration::Flat(_))) => Decoration::Flat(value),
                (spirv::Decoration::Location, _) => Decoration::Location(value),
                (spirv::Decoration::Binding, Some(Decoration::Descriptor { set, .. })) => {
                    Decoration::Descriptor { set, binding: value }
                }
                (spirv::Decoration::Binding, _) => Decoration::Descriptor { set: 0, binding: value },
                (spirv::Decoration::DescriptorSet, Some(Decoration::Descriptor { binding, .. })) => {
                    Decoration::Descriptor { set: value, binding }
                }
                (spirv::Decoration::DescriptorSet, _) => Decoration::Descriptor { set: value, binding: 0 },
                _ => return Ok(()),
            });
        }
    }
    Ok(())
}
