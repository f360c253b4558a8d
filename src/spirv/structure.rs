//! Views of a module's capabilities, entry points, functions and blocks.

use rspirv::spirv::{Capability, ExecutionModel, Op};

use super::{Instruction, InstructionBuffer, Instructions, Module, Section};

/// An `OpEntryPoint`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EntryPoint<'a> {
    /// The stage, if it is a known one.
    pub model: Option<ExecutionModel>,
    /// The id of the function.
    pub function: u32,
    /// The name by which the host selects it.
    pub name: String,
    /// The ids of the global variables that it lists.
    pub interface: &'a [u32],
}

/// The instructions from an `OpFunction` to its `OpFunctionEnd`.
#[derive(Clone, Debug)]
pub struct Function<'a> {
    /// The `OpFunction`.
    pub definition: Instruction<'a>,
    body: &'a [u32],
}

/// The instructions from an `OpLabel` to the next.
#[derive(Clone, Debug)]
pub struct Block<'a> {
    /// The id of the label.
    pub label: u32,
    /// What follows the label.
    pub instructions: Instructions<'a>,
}

impl Module {
    /// The declared capabilities that this crate knows.
    pub fn capabilities(&self) -> impl Iterator<Item = Capability> {
        self.all(Section::Capabilities, Op::Capability).filter_map(|found| Capability::from_u32(found.operands()[0]))
    }

    /// The names of the declared extensions.
    pub fn extensions(&self) -> impl Iterator<Item = String> {
        self.all(Section::Extensions, Op::Extension).map(|found| found.string(0).0)
    }

    /// The id and the name of each extended instruction set.
    pub fn imports(&self) -> impl Iterator<Item = (u32, String)> {
        self.all(Section::Imports, Op::ExtInstImport).map(|found| (found.operands()[0], found.string(1).0))
    }

    /// The entry points, in order.
    pub fn entry_points(&self) -> impl Iterator<Item = EntryPoint<'_>> {
        self.all(Section::EntryPoints, Op::EntryPoint).map(|found| {
            let (name, end) = found.string(2);
            let operands = found.operands();
            EntryPoint {
                model: ExecutionModel::from_u32(operands[0]),
                function: operands[1],
                name,
                interface: &operands[end..],
            }
        })
    }

    /// Drops the other entry points and their execution modes. Linking then drops what only they used.
    pub(crate) fn retain_entry_points(&mut self, keeps: impl Fn(&str) -> bool) {
        let (mut entry_points, mut modes) = (InstructionBuffer::default(), InstructionBuffer::default());
        let kept = self.section(Section::EntryPoints).filter(|entry| keeps(&entry.string(2).0));
        kept.for_each(|entry| entry_points.push_instruction(entry));
        let is_kept =
            |mode: &Instruction<'_>| entry_points.iter().any(|entry| entry.operands()[1] == mode.operands()[0]);
        self.section(Section::ExecutionModes).filter(is_kept).for_each(|mode| modes.push_instruction(mode));
        *self.buffer(Section::EntryPoints) = entry_points;
        *self.buffer(Section::ExecutionModes) = modes;
    }

    /// The functions, in order.
    pub fn functions(&self) -> impl Iterator<Item = Function<'_>> {
        let mut rest = self.section(Section::Functions);
        std::iter::from_fn(move || {
            let definition = rest.find(|found| found.is(Op::Function))?;
            Some(Function { definition, body: take_until(&mut rest, Op::FunctionEnd) })
        })
    }

    /// The instructions of one kind in a section.
    pub(crate) fn all(&self, section: Section, op: Op) -> impl Iterator<Item = Instruction<'_>> {
        self.section(section).filter(move |found| found.is(op))
    }
}

impl<'a> Function<'a> {
    /// The id of the function.
    pub fn id(&self) -> u32 {
        self.definition.operands()[1]
    }

    /// Each `OpFunctionParameter`.
    pub fn parameters(&self) -> impl Iterator<Item = Instruction<'a>> + use<'a> {
        let header = Instructions::new(self.body).take_while(|found| !found.is(Op::Label));
        header.filter(|found| found.is(Op::FunctionParameter))
    }

    /// The blocks, in order. A function that is only declared has none.
    pub fn blocks(&self) -> impl Iterator<Item = Block<'a>> + use<'a> {
        let mut rest = Instructions::new(self.body);
        std::iter::from_fn(move || {
            let label = rest.find(|found| found.is(Op::Label))?.operands()[0];
            Some(Block { label, instructions: Instructions::new(take_until(&mut rest, Op::Label)) })
        })
    }
}

/// Advances to the next `op`, and returns the words before it.
fn take_until<'a>(instructions: &mut Instructions<'a>, op: Op) -> &'a [u32] {
    let length = instructions.clone().take_while(|found| !found.is(op)).map(|found| found.words().len()).sum();
    let (taken, rest) = instructions.rest().split_at(length);
    *instructions = Instructions::new(rest);
    taken
}
