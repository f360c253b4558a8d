//! Finds what each function uses that concerns the interface, and applies the decorations made in assembly.

use rspirv::spirv::{self, Dim, ExecutionMode, Scope, StorageClass};

use super::assembly::{stages_with_class, stages_with_glsl_instruction, stages_with_instruction};
use super::modes::{self, Mode};
use super::{BuiltInVariable, Interface, SpecializedSize};
use crate::diagnostic::Error;
use crate::gpu::intrinsics::{Opcode, Rule};
use crate::gpu::{Intrinsic, Qualifier, Stages};
use crate::index::Table;
use crate::ir::{
    Assembly, AssemblyInput, ConstantKind, Decoration, Function, FunctionId, Global, GlobalId, Module, Op, Space,
    ValueId,
};
use crate::named::Named;
use crate::passes::{Options, Templates};
use crate::source::Span;
use crate::spirv::assemble::{Piece, Statement};
use crate::spirv::grammar::{self, OperandKind};
use crate::spirv::string_words;
use crate::target::Os;

#[derive(Clone, Copy)]
pub enum Use {
    Global(GlobalId),
    /// An intrinsic or an instruction in assembly, and the stages that have it.
    Instruction(Opcode, Stages),
    /// The same for an operand in assembly.
    Enumerant(OperandKind, u32, Stages),
    WorkgroupSize(SpecializedSize),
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
                    let span = template.span_at(instruction.span, statement.offset);
                    self.statement(assembly, statement, span);
                    let limit = self.limit(assembly, &template.statements, statement);
                    self.uses.extend(limit.map(|limit| (limit, span)));
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn intrinsic(&mut self, intrinsic: Intrinsic, operands: &[ValueId], span: Span) {
        if intrinsic == Intrinsic::WorkgroupSize {
            let [x, y, z, first_id] = [0, 1, 2, 3].map(|position| self.word(operands[position]).expect("a literal"));
            self.uses.push((Use::WorkgroupSize(SpecializedSize { default: [x, y, z], first_id }), span));
        }
        let row = intrinsic.row();
        let mut scopes = row.signature.operands.iter().zip(operands);
        let needs_workgroup = scopes.any(|(&rule, &operand)| is_workgroup_scope(rule, self.word(operand)));
        let stages = match intrinsic {
            // The invocations of a patch can wait for one another too.
            Intrinsic::ControlBarrier if needs_workgroup => Stages::WORKGROUPS.and(Stages::CONTROL),
            _ if needs_workgroup => Stages::WORKGROUPS,
            _ => row.stages,
        };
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
            _ => {}
        }
    }

    /// What limits a statement to some stages.
    fn limit(&self, assembly: &Assembly, statements: &[Statement], statement: &Statement) -> Option<Use> {
        let op = statement.op;
        match (op, &statement.operands[..]) {
            (spirv::Op::Variable, &[Piece::Word(class), ..]) => {
                let stages = stages_with_class(StorageClass::from_u32(class)?)?;
                Some(Use::Enumerant(OperandKind::StorageClass, class, stages))
            }
            (spirv::Op::Decorate, &[Piece::Id(target), Piece::Word(kind), Piece::Word(number)])
                if kind == spirv::Decoration::BuiltIn as u32 && self.os != Os::OpenCl =>
            {
                definition(statements, target.text).filter(|target| target.op == spirv::Op::Variable)?;
                let variable = BuiltInVariable::by_number(number)?;
                Some(Use::Enumerant(OperandKind::BuiltIn, number, variable.inputs.and(variable.outputs)))
            }
            (spirv::Op::TypeImage, &[_, Piece::Word(dimensions), ..]) if dimensions == Dim::DimSubpassData as u32 => {
                Some(Use::Enumerant(OperandKind::Dim, dimensions, Stages::FRAGMENT))
            }
            (spirv::Op::ExtInst, &[Piece::Id(set), Piece::Word(number), ..]) => {
                let (op, stages) = stages_with_glsl_instruction(number)?;
                let glsl = string_words(b"GLSL.std.450").into_iter().map(Piece::Word);
                let is_glsl = definition(statements, set.text)?.operands.iter().copied().eq(glsl);
                is_glsl.then_some(Use::Instruction(Opcode::Glsl(op), stages))
            }
            _ if self.needs_workgroup(assembly, statements, statement) => {
                Some(Use::Instruction(Opcode::Core(op), Stages::WORKGROUPS))
            }
            _ => Some(Use::Instruction(Opcode::Core(op), stages_with_instruction(op)?)),
        }
    }

    fn constant(&self, value: ValueId) -> Option<&ConstantKind> {
        match *self.function.op(value) {
            Op::Constant(constant) => Some(&self.module.constants[constant].kind),
            Op::Offset(base, 0) => self.constant(base),
            _ => None,
        }
    }

    fn word(&self, value: ValueId) -> Option<u32> {
        match (self.function.op(value), self.constant(value)) {
            (&Op::Bits(bits), _) => bits.try_into().ok(),
            (_, Some(ConstantKind::Bits(bits))) => bits.try_into().ok(),
            _ => None,
        }
    }

    /// Whether a barrier or an atomic operation in assembly involves a workgroup.
    fn needs_workgroup(&self, assembly: &Assembly, statements: &[Statement], statement: &Statement) -> bool {
        let scope = |position: usize| {
            let &Piece::Id(name) = statement.operands.get(position)? else { return None };
            match (assembly.input(name.text), definition(statements, name.text).map(|own| &own.operands[..])) {
                (Some(&AssemblyInput::Value(value)), _) => self.word(value),
                (_, Some(&[Piece::Number(number)])) => number.word().ok(),
                _ => None,
            }
        };
        let is_memory_of_workgroup = |position| is_workgroup_scope(Rule::MemoryScope, scope(position));
        match statement.op {
            spirv::Op::ControlBarrier => {
                is_workgroup_scope(Rule::ExecutionScope, scope(0)) || is_memory_of_workgroup(1)
            }
            spirv::Op::MemoryBarrier => is_memory_of_workgroup(0),
            op => grammar::is_atomic(op) && is_memory_of_workgroup(1),
        }
    }
}

/// Whether an operand makes more than a subgroup wait, or orders memory for a workgroup.
fn is_workgroup_scope(rule: Rule, scope: Option<u32>) -> bool {
    match rule {
        Rule::ExecutionScope => scope != Some(Scope::Subgroup as u32),
        Rule::MemoryScope => scope == Some(Scope::Workgroup as u32),
        _ => false,
    }
}

fn definition<'s, 't>(statements: &'s [Statement<'t>], name: &str) -> Option<&'s Statement<'t>> {
    statements.iter().find(|statement| statement.result.is_some_and(|result| result.text == name))
}

fn suits(kind: spirv::Decoration, space: Space) -> bool {
    use spirv::Decoration::{Binding, BuiltIn, Component, DescriptorSet, Index, Location};
    match kind {
        BuiltIn | Location | Component | Index => matches!(space, Space::Input | Space::Output),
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
    if let Some(qualifier) = Qualifier::numbered(kind) {
        module.globals[global].qualifiers.insert(qualifier, value);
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
