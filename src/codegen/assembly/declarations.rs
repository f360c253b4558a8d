//! The statements of a template that belong outside functions. Repeating one declares nothing new.

use rspirv::spirv::{Capability, Decoration, ExecutionMode, Op};

use super::{Binding, Result, Template, types};
use crate::codegen::fragment::{Annotation, Words};
use crate::gpu::Qualifier;
use crate::spirv::assemble::{AssemblyError, Piece, Statement, Token};
use crate::spirv::{InstructionBuffer, Section};
use crate::target::Os;

/// The string that is a statement's only operand.
fn text(op: Op, operands: &[u32]) -> String {
    let mut buffer = InstructionBuffer::default();
    buffer.push(op, operands);
    buffer.iter().map(|instruction| instruction.string(0).0).collect()
}

impl<'t> Template<'t, '_, '_> {
    /// Emits a statement that belongs outside the function.
    pub(super) fn declaration(&mut self, statement: &Statement<'t>, section: Section) -> Result<()> {
        let op = statement.op;
        let refuse = |message: String| Err(AssemblyError { offset: statement.offset, message });
        if matches!(section, Section::MemoryModel | Section::EntryPoints | Section::Functions) {
            return refuse(format!(
                "assembly cannot hold 'Op{op:?}'; the target and the calling conventions decide that"
            ));
        }
        if matches!(op, Op::TypeForwardPointer | Op::DecorationGroup | Op::GroupDecorate | Op::GroupMemberDecorate) {
            return refuse(format!("unsupported: 'Op{op:?}' in assembly"));
        }
        let operands = self.operands(statement)?;
        if let Some(result) = statement.result {
            return self.define(statement, result, operands);
        }
        let fragment = &mut *self.emitter.fragment;
        let is_vulkan = fragment.context.options.target.os == Os::Vulkan;
        match (op, &operands[..]) {
            (Op::Capability, &[number]) if let Some(capability) = Capability::from_u32(number) => {
                fragment.require(capability)
            }
            (Op::Extension, _) => fragment.require_extension(&text(op, &operands)),
            (Op::ExecutionMode, &[_, mode]) if is_vulkan && mode == ExecutionMode::OriginLowerLeft as u32 => {
                return refuse("Vulkan has only the origin 'OriginUpperLeft'".into());
            }
            (Op::Name | Op::MemberName, _) if !fragment.context.keeps_names => {}
            // The interface has taken these in, and decorates the variable itself.
            (Op::Decorate, &[target, kind, _]) if target < fragment.context.shared_bound() && is_taken_in(kind) => {}
            (Op::Decorate, &[target, kind, _]) if is_identifying(kind) && fragment.definition(target).is_none() => {
                return refuse("only a global variable can have this decoration".into());
            }
            _ => {
                fragment.push(section, op, &operands);
                self.require_capabilities(statement, &operands);
            }
        }
        Ok(())
    }

    /// Declares a type, a constant, a variable, a string or an import.
    fn define(&mut self, statement: &Statement<'t>, result: Token<'t>, mut operands: Words) -> Result<()> {
        let op = statement.op;
        for piece in &statement.operands {
            if let Piece::Id(name) = *piece
                && self.emitter.fragment.definition(self.names[name.text].id).is_none()
            {
                return Err(name.error(format!("'%{}' must be a type or a constant here", name.text)));
            }
        }
        if let Some(objection) = self.objection(op, &operands) {
            return Err(result.error(objection));
        }
        if self.laid_out.contains(result.text) {
            self.extents.insert(result.text, self.extent(result.text));
        }
        let mut annotations = self.annotations_of(result.text);
        annotations.extend(self.missing_layout(statement, &annotations));
        annotations.sort();
        let fragment = &mut *self.emitter.fragment;
        match op {
            Op::TypeInt if fragment.is_opencl() => operands[1] = 0,
            Op::TypeVector if operands[1] > 4 => fragment.require(Capability::Vector16),
            Op::ExtInstImport if !types::is_instruction_set(&text(op, &operands)) => {
                return Err(result.error(format!("there is no instruction set '{}'", text(op, &operands))));
            }
            Op::ExtInstImport if text(op, &operands).starts_with("NonSemantic.") => {
                fragment.require_extension("SPV_KHR_non_semantic_info")
            }
            _ => {}
        }
        // A variable that its decorations do not identify belongs to this place in the source.
        let is_anonymous = op == Op::Variable && !annotations.iter().any(|(_, words)| is_identifying(words[0]));
        let identity = if is_anonymous { &[self.span.start, statement.offset as u32][..] } else { &[] };
        let (id, _) = fragment.intern_decorated(op, &operands, &annotations, identity);
        fragment.require_for_type(op, &operands);
        let ty = statement.result_type.map(|_| operands[0]);
        self.names.insert(result.text, Binding { id, ty });
        operands.insert(usize::from(ty.is_some()), id);
        self.require_capabilities(statement, &operands);
        Ok(())
    }

    /// The decorations that the template gives a name, as far as their operands are literals.
    fn annotations_of(&self, name: &str) -> Vec<Annotation> {
        let annotation = |statement: &Statement| {
            let [Piece::Id(target), rest @ ..] = &statement.operands[..] else { return None };
            let words = rest.iter().map(|piece| if let Piece::Word(word) = *piece { Some(word) } else { None });
            (statement.op.is_annotation() && target.text == name)
                .then_some((statement.op, words.collect::<Option<Words>>()?))
        };
        self.statements.iter().filter_map(annotation).collect()
    }
}

/// Whether a decoration tells the host which variable this is.
fn is_identifying(decoration: u32) -> bool {
    use Decoration::{Binding, BuiltIn, DescriptorSet, Location};
    matches!(Decoration::from_u32(decoration), Some(Binding | BuiltIn | DescriptorSet | Location))
}

/// Whether the interface takes in such a decoration of one of the program's variables.
fn is_taken_in(decoration: u32) -> bool {
    is_identifying(decoration) || Decoration::from_u32(decoration).and_then(Qualifier::numbered).is_some()
}
