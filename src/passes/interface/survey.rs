//! Finds what each function uses that concerns the interface, and applies the decorations made in assembly.

use rspirv::spirv::{self, ExecutionMode, Scope, StorageClass};

use super::assembly::stages_with_instruction;
use super::modes::{self, Mode};
use super::{BuiltInVariable, Interface};
use crate::diagnostic::Error;
use crate::gpu::intrinsics::{Opcode, Rule};
use crate::gpu::{Intrinsic, Stages};
use crate::index::Table;
use crate::ir::{
    Assembly, AssemblyInput, ConstantKind, Decoration, Function, FunctionId, Global, GlobalId, Module, Op, Space,
    ValueId,
};
use crate::named::Named;
use crate::passes::{Options, Templates};
use crate::source::Span;
use crate::spirv::assemble::{Piece, Statement};
use crate::target::Os;

#[derive(Clone, Copy)]
pub enum Use {
    Global(GlobalId),
    /// An intrinsic or an instruction in assembly, and the stages that have it.
    Instruction(Opcode, Stages),
}

pub type Uses = Table<FunctionId, Vec<(Use, Span)>>;

/// What assembly says about the program outside it.
enum Declaration {
    Decoration(GlobalId, spirv::Decoration, u32, Span),
    Mode(Mode),
}

pub fn survey(
    module: &mut Module,
    order: &[FunctionId],
    templates: &mut Templates,
    interface: &mut Interface,
    options: &Options,
    errors: &mut Vec<Error>,
) -> Uses {
    let mut uses: Uses = vec![Vec::new(); module.functions.len()].into();
    let mut declarations = Vec::new();
    for &id in order {
        let (function, uses) = (&module.functions[id], &mut uses[id]);
        let mut surveyor =
            Surveyor { module, function, uses, declarations: &mut declarations, interface, os: options.target.os };
        function.walk(|value, _| errors.extend(surveyor.instruction(value, templates).err()));
    }
    let mut modes = Vec::new();
    for declaration in declarations {
        match declaration {
            Declaration::Decoration(global, kind, value, span) => {
                errors.extend(decorate(module, interface, global, (kind, value), span).err())
            }
            Declaration::Mode(mode) => modes.push(mode),
        }
    }
    errors.extend(modes::apply_modes(module, interface, &modes));
    uses
}

struct Surveyor<'m> {
    module: &'m Module,
    function: &'m Function,
    uses: &'m mut Vec<(Use, Span)>,
    declarations: &'m mut Vec<Declaration>,
    interface: &'m mut Interface,
    os: Os,
}

impl Surveyor<'_> {
    fn instruction(&mut self, value: ValueId, templates: &mut Templates) -> Result<(), Error> {
        let instruction = &self.function.instructions[value];
        // A constant may be shared by the whole function, so its users have the better spans.
        instruction.op.for_each_operand(|operand| {
            if let Op::Constant(constant) = *self.function.op(operand) {
                self.module
                    .for_each_address(constant, &mut |global| self.uses.push((Use::Global(global), instruction.span)));
            }
        });
        match instruction.op {
            Op::Intrinsic(intrinsic, ref operands) => self.intrinsic(intrinsic, operands, instruction.span),
            Op::Assembly(ref assembly) => {
                let template = templates.parse(assembly.template, instruction.span)?;
                for statement in &template.statements {
                    self.statement(assembly, statement, template.span_at(instruction.span, statement.offset));
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn intrinsic(&mut self, intrinsic: Intrinsic, operands: &[ValueId], span: Span) {
        let row = intrinsic.row();
        let mut scopes = row.signature.operands.iter().zip(operands);
        let needs_workgroup = scopes.any(|(&rule, &operand)| self.is_workgroup_scope(rule, Some(operand)));
        let stages = if needs_workgroup { Stages::WORKGROUPS } else { row.stages };
        if stages != Stages::ALL {
            // What no kernel has is named as a shader has it.
            let opcode = intrinsic.opcode(self.os, None).or(intrinsic.opcode(Os::Vulkan, None));
            self.uses.extend(opcode.map(|opcode| (Use::Instruction(opcode, stages), span)));
        }
    }

    fn statement(&mut self, assembly: &Assembly, statement: &Statement, span: Span) {
        let first = match statement.operands.first() {
            Some(Piece::Id(name)) => assembly.input(name.text),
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
                spirv::Op::ExecutionMode | spirv::Op::ExecutionModeId,
                Some(&AssemblyInput::Function(function)),
                &[_, Piece::Word(mode), ref rest @ ..],
            ) if let Some(mode) = ExecutionMode::from_u32(mode) => {
                let operands =
                    rest.iter().filter_map(|piece| if let Piece::Word(word) = *piece { Some(word) } else { None });
                self.declarations.push(Declaration::Mode(Mode { function, mode, operands: operands.collect(), span }));
            }
            (spirv::Op::Variable, _, &[Piece::Word(class), ..]) => {
                self.interface.has_assembly_variables |= class != StorageClass::Function as u32;
            }
            (op @ (spirv::Op::ControlBarrier | spirv::Op::MemoryBarrier), ..) => {
                if self.needs_workgroup(assembly, statement) {
                    self.uses.push((Use::Instruction(Opcode::Core(op), Stages::WORKGROUPS), span));
                }
            }
            (op, ..) => {
                let stages = stages_with_instruction(op);
                self.uses.extend(stages.map(|stages| (Use::Instruction(Opcode::Core(op), stages), span)));
            }
        }
    }

    fn constant(&self, value: ValueId) -> Option<&ConstantKind> {
        match *self.function.op(value) {
            Op::Constant(constant) => Some(&self.module.constants[constant].kind),
            Op::Offset(base, 0) => self.constant(base),
            _ => None,
        }
    }

    /// Whether a barrier in assembly involves a workgroup.
    fn needs_workgroup(&self, assembly: &Assembly, barrier: &Statement) -> bool {
        let is_control = barrier.op == spirv::Op::ControlBarrier;
        let like = if is_control { Intrinsic::ControlBarrier } else { Intrinsic::MemoryBarrier };
        let value = |piece: &Piece| match piece {
            Piece::Id(name) if let Some(&AssemblyInput::Value(value)) = assembly.input(name.text) => Some(value),
            _ => None,
        };
        let mut scopes = like.row().signature.operands.iter().zip(&barrier.operands);
        scopes.any(|(&rule, piece)| self.is_workgroup_scope(rule, value(piece)))
    }

    /// Whether an operand makes more than a subgroup wait, or orders memory for a workgroup.
    fn is_workgroup_scope(&self, rule: Rule, operand: Option<ValueId>) -> bool {
        let is = |scope: Scope| {
            operand.is_some_and(|value| {
                *self.function.op(value) == Op::Bits(scope as u64)
                    || self.constant(value) == Some(&ConstantKind::Bits((scope as u32).into()))
            })
        };
        match rule {
            Rule::ExecutionScope => !is(Scope::Subgroup),
            Rule::MemoryScope => is(Scope::Workgroup),
            _ => false,
        }
    }
}

fn suits(kind: spirv::Decoration, space: Space) -> bool {
    use spirv::Decoration::{Binding, BuiltIn, DescriptorSet, Location};
    match kind {
        BuiltIn | Location => matches!(space, Space::Input | Space::Output),
        Binding | DescriptorSet => space.is_buffer() || matches!(space, Space::Constant | Space::CrossWorkgroup),
        _ => true,
    }
}

fn decorate(
    module: &mut Module,
    interface: &mut Interface,
    global: GlobalId,
    (kind, value): (spirv::Decoration, u32),
    span: Span,
) -> Result<(), Error> {
    let Global { ref name, space, .. } = module.globals[global];
    if !suits(kind, space) {
        return Err(Error::new(
            span,
            format!("the '{}' variable '{name}' cannot have the decoration '{kind:?}'", space.name()),
        ));
    }
    if kind == spirv::Decoration::BuiltIn {
        let variable = BuiltInVariable::by_number(value).ok_or_else(|| Error::unsupported(span, "this built-in"))?;
        interface.built_ins.insert(global, variable);
        return Ok(());
    }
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
    Ok(())
}
