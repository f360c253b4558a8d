//! Copies the inputs into one program, and gives equal types and constants one id.

use rspirv::spirv::{AddressingModel, BuiltIn, Decoration, LinkageType, Op};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::smallvec;

use super::program::{Keep, Program, Unit, Unresolved};
use super::symbols::{self, Symbols, is_decoration};
use super::type_graph::{Decorations, Key, TypeGraph};
use super::{LinkError, LinkOptions};
use crate::spirv::operands::{OperandReader, Shape};
use crate::spirv::{Instruction, Instructions, Module, Section, Version};

type Result<T> = std::result::Result<T, LinkError>;

pub fn merge(modules: &[Module], shared_bound: u32, options: LinkOptions) -> Result<Program> {
    let word_count = modules.iter().map(Module::word_count).sum();
    let global_count = modules.iter().map(|module| module.section(Section::Globals).count()).sum();
    let forward_pointers = modules.iter().flat_map(|module| module.all(Section::Globals, Op::TypeForwardPointer));
    let own_ids = modules.iter().map(|module| module.bound.saturating_sub(shared_bound) as usize).sum::<usize>();
    let mut owners = vec![None; shared_bound.max(1) as usize];
    // A module may claim any bound, but each of its ids takes a word.
    owners.reserve_exact(own_ids.min(word_count));
    let mut merger = Merger {
        program: Program {
            version: modules.iter().map(|module| module.version).max().unwrap_or(Version::v1(0)),
            generator: modules.first().map_or(0, |module| module.generator),
            words: Vec::with_capacity(word_count),
            is_id: Vec::with_capacity(word_count),
            units: Default::default(),
            owners,
            roots: Vec::new(),
            unresolved: Vec::new(),
        },
        interned: FxHashMap::with_capacity_and_hasher(global_count, FxBuildHasher),
        written: FxHashSet::default(),
        recursive_classes: forward_pointers.map(|forward| forward.operands()[1]).collect(),
    };
    let mut inputs: Vec<Input<'_>> =
        modules.iter().enumerate().map(|(index, module)| Input::new(index, module, shared_bound)).collect();
    let symbols = symbols::collect(modules, shared_bound)?;
    merger.bind_symbols(&symbols, &mut inputs, options);
    merger.memory_model(modules)?;
    for input in &mut inputs {
        merger.module(input)?;
    }
    check_symbol_types(&symbols, &inputs)?;
    Ok(merger.program)
}

/// One module, and what its ids become.
struct Input<'a> {
    index: usize,
    module: &'a Module,
    reader: OperandReader,
    decorations: Decorations<'a>,
    graph: Option<TypeGraph<'a>>,
    /// 0 until an id is first met.
    ids: Vec<u32>,
    /// Functions and variables for which another input's definition stands.
    superseded: FxHashSet<u32>,
    /// Symbols whose `LinkageAttributes` remain.
    linked: FxHashSet<u32>,
    /// The type of each function and variable that has decorations, as a merged id.
    symbol_types: FxHashMap<u32, u32>,
}

impl<'a> Input<'a> {
    fn new(index: usize, module: &'a Module, shared_bound: u32) -> Self {
        let mut ids: Vec<u32> = (0..shared_bound).collect();
        ids.resize(module.bound.max(shared_bound) as usize, 0);
        Self {
            index,
            module,
            reader: OperandReader::new(module),
            decorations: Decorations::new(module),
            graph: None,
            ids,
            superseded: FxHashSet::default(),
            linked: FxHashSet::default(),
            symbol_types: FxHashMap::default(),
        }
    }

    fn has_decoration(&self, id: u32, decoration: Decoration) -> bool {
        self.decorations.of(id).iter().any(|&annotation| is_decoration(annotation, decoration))
    }

    fn malformed(&self, instruction: Instruction<'_>) -> LinkError {
        let message = match instruction.syntax() {
            Some(syntax) => format!("an Op{} is malformed", syntax.opname),
            None => format!("opcode {} is unknown, so its ids cannot be renumbered", instruction.opcode()),
        };
        LinkError::new(&[self.index], message)
    }

    fn note_symbol_type(&mut self, id: u32, ty: u32) {
        if !self.decorations.of(id).is_empty() {
            self.symbol_types.insert(id, self.ids[ty as usize]);
        }
    }
}

struct Merger {
    program: Program,
    /// The id of each distinct type, constant, string and import.
    interned: FxHashMap<Key, u32>,
    /// What identifies each instruction without a result that has been copied.
    written: FxHashSet<Key>,
    /// The storage classes in which some input has a forward pointer.
    recursive_classes: FxHashSet<u32>,
}

impl Merger {
    fn bind_symbols(&mut self, symbols: &Symbols, inputs: &mut [Input<'_>], options: LinkOptions) {
        for (name, mentions) in symbols {
            let first = mentions[0];
            let id = self.id(&mut inputs[first.module], first.id);
            for other in mentions[1..].iter().filter(|other| (other.module, other.id) != (first.module, first.id)) {
                inputs[other.module].ids[other.id as usize] = id;
                inputs[other.module].superseded.insert(other.id);
            }
            let input = &mut inputs[first.module];
            // An OpenCL driver provides built-in variables through imports.
            let is_provided = input.has_decoration(first.id, Decoration::BuiltIn);
            let is_import = first.linkage == LinkageType::Import;
            if options.library || is_import {
                input.linked.insert(first.id);
            }
            if options.library && !is_import {
                self.program.roots.push(id);
            } else if !options.library && is_import && !is_provided {
                self.program.unresolved.push(Unresolved { id, name: name.clone(), module: first.module });
            }
        }
    }

    fn memory_model(&mut self, modules: &[Module]) -> Result<()> {
        const LOGICAL: u32 = AddressingModel::Logical as u32;
        const ADDRESSES: u32 = AddressingModel::PhysicalStorageBuffer64 as u32;
        let mut models = modules.iter().enumerate().filter_map(|(index, module)| {
            module.all(Section::MemoryModel, Op::MemoryModel).next().map(|model| (index, model.words()))
        });
        let Some((first, mut chosen)) = models.next() else { return Ok(()) };
        for (index, model) in models {
            if model[2] != chosen[2]
                || !(model[1] == chosen[1]
                    || [model[1], chosen[1]].iter().all(|model| [LOGICAL, ADDRESSES].contains(model)))
            {
                let (left, right) = (describe_model(chosen), describe_model(model));
                return Err(LinkError::new(
                    &[first, index],
                    format!("the targets are incompatible: {left} and {right}"),
                ));
            }
            chosen = chosen.max(model);
        }
        self.program.words.extend_from_slice(chosen);
        self.program.is_id.resize(self.program.words.len(), false);
        self.finish_unit(Section::MemoryModel, 0, Keep::Always);
        Ok(())
    }

    /// Definitions come first, so that every later mention of a duplicate finds the id that replaces it.
    fn module(&mut self, input: &mut Input<'_>) -> Result<()> {
        let module = input.module;
        for section in [Section::Imports, Section::Sources, Section::Globals] {
            for instruction in module.section(section) {
                self.global(input, section, instruction)?;
            }
        }
        self.functions(input)?;
        for section in [Section::Capabilities, Section::Extensions, Section::EntryPoints, Section::ExecutionModes] {
            for instruction in module.section(section) {
                self.copy_once(input, section, instruction, Keep::Always)?;
            }
        }
        for instruction in module.section(Section::Processes) {
            self.copy_once(input, Section::Processes, instruction, Keep::Always)?;
        }
        for section in [Section::Names, Section::Annotations] {
            for instruction in module.section(section) {
                self.attachment(input, section, instruction)?;
            }
        }
        Ok(())
    }

    fn global(&mut self, input: &mut Input<'_>, section: Section, instruction: Instruction<'_>) -> Result<()> {
        let op = instruction.op().ok_or_else(|| input.malformed(instruction))?;
        let operands = instruction.operands();
        let Some(result) = instruction.result() else {
            return match op {
                Op::Line | Op::NoLine => Ok(()),
                Op::TypeForwardPointer => self.forward_pointer(input, instruction),
                Op::SourceContinued => self.copy_unit(input, section, instruction, Keep::Always),
                // Source text may be continued, so it has to stay where it is.
                Op::Source if operands.len() > 3 => self.copy_unit(input, section, instruction, Keep::Always),
                _ => self.copy_once(input, section, instruction, Keep::Always),
            };
        };
        let is_variable = matches!(op, Op::Variable | Op::UntypedVariableKHR);
        if is_variable {
            input.note_symbol_type(result, operands[0]);
        }
        if op == Op::TypePointer && self.recursive_classes.contains(&operands[1]) {
            self.intern_recursive(input, result);
        } else if input.ids[result as usize] == 0 && is_identified_by_value(input, op, result) {
            self.intern(input, instruction, result)?;
        }
        if self.needs_definition(input, result) {
            let is_debug_information = matches!(op, Op::ExtInst | Op::ExtInstWithForwardRefsKHR);
            self.copy_unit(
                input,
                section,
                instruction,
                if is_debug_information { Keep::Always } else { Keep::IfUsed },
            )?;
        }
        Ok(())
    }

    fn needs_definition(&mut self, input: &mut Input<'_>, result: u32) -> bool {
        let id = self.id(input, result);
        self.program.owners[id as usize].is_none() && !input.superseded.contains(&result)
    }

    fn intern(&mut self, input: &mut Input<'_>, instruction: Instruction<'_>, result: u32) -> Result<()> {
        let mut key = Key::from_slice(instruction.words());
        let Input { reader, ids, .. } = input;
        let walked = reader.walk_ids(instruction, |index| {
            key[index] = if key[index] == result { 0 } else { map_id(&mut self.program.owners, ids, key[index]) };
        });
        walked.map_err(|_| input.malformed(instruction))?;
        input.decorations.describe(result, &mut key);
        input.ids[result as usize] = *self.interned.entry(key).or_insert_with(|| self.program.new_id());
        Ok(())
    }

    fn intern_recursive(&mut self, input: &mut Input<'_>, pointer: u32) {
        if input.ids[pointer as usize] == 0 {
            let graph = input.graph.get_or_insert_with(|| TypeGraph::new(input.module));
            let key = graph.key(pointer, &input.reader, &input.decorations);
            input.ids[pointer as usize] = *self.interned.entry(key).or_insert_with(|| self.program.new_id());
        }
    }

    fn forward_pointer(&mut self, input: &mut Input<'_>, instruction: Instruction<'_>) -> Result<()> {
        let pointer = instruction.operands()[0];
        self.intern_recursive(input, pointer);
        if !self.needs_definition(input, pointer) {
            return Ok(());
        }
        self.copy_once(input, Section::Globals, instruction, Keep::With(input.ids[pointer as usize]))
    }

    /// What stands between two functions, such as an `OpLine`, goes with the second.
    fn functions(&mut self, input: &mut Input<'_>) -> Result<()> {
        let mut instructions = input.module.section(Section::Functions);
        while let before @ [_, ..] = instructions.rest() {
            let mut is_wanted = true;
            if let Some(function) = instructions.find(|instruction| instruction.is(Op::Function)) {
                let operands = function.operands();
                input.note_symbol_type(operands[1], operands[3]);
                is_wanted = self.needs_definition(input, operands[1]);
            }
            instructions.find(|instruction| instruction.is(Op::FunctionEnd));
            if is_wanted {
                let start = self.program.words.len();
                self.copy(input, &before[..before.len() - instructions.rest().len()])?;
                self.finish_unit(Section::Functions, start, Keep::IfUsed);
            }
        }
        Ok(())
    }

    /// Copies a name or a decoration.
    fn attachment(&mut self, input: &mut Input<'_>, section: Section, instruction: Instruction<'_>) -> Result<()> {
        let (Some(_), Some(&target)) = (instruction.op(), instruction.operands().first()) else {
            return Err(input.malformed(instruction));
        };
        let is_resolved = is_decoration(instruction, Decoration::LinkageAttributes) && !input.linked.contains(&target);
        if is_resolved || input.superseded.contains(&target) {
            return Ok(());
        }
        let id = self.id(input, target);
        // This constant sets the size of every workgroup, though nothing need use it.
        if is_decoration(instruction, Decoration::BuiltIn) && instruction.operands()[2] == BuiltIn::WorkgroupSize as u32
        {
            let is_constant = |global: Instruction<'_>| global.result() == Some(target) && !global.is(Op::Variable);
            self.program.roots.extend(input.module.section(Section::Globals).any(is_constant).then_some(id));
        }
        self.copy_once(input, section, instruction, Keep::With(id))
    }

    /// Copies an instruction unless an equal one has been. An id has one name, whatever the inputs call it.
    fn copy_once(
        &mut self,
        input: &mut Input<'_>,
        section: Section,
        instruction: Instruction<'_>,
        keep: Keep,
    ) -> Result<()> {
        let start = self.program.words.len();
        self.copy(input, instruction.words())?;
        let words = &self.program.words[start..];
        let key = match instruction.op() {
            Some(Op::Name) => smallvec![Op::Name as u32, words[1]],
            Some(Op::MemberName) => smallvec![Op::MemberName as u32, words[1], words[2]],
            _ => Key::from_slice(words),
        };
        if self.written.insert(key) {
            self.finish_unit(section, start, keep);
        } else {
            self.program.words.truncate(start);
            self.program.is_id.truncate(start);
        }
        Ok(())
    }

    fn copy_unit(
        &mut self,
        input: &mut Input<'_>,
        section: Section,
        instruction: Instruction<'_>,
        keep: Keep,
    ) -> Result<()> {
        let start = self.program.words.len();
        self.copy(input, instruction.words())?;
        self.finish_unit(section, start, keep);
        Ok(())
    }

    /// Appends whole instructions, with merged ids, to the unit that is being built.
    fn copy(&mut self, input: &mut Input<'_>, run: &[u32]) -> Result<()> {
        let Program { words, is_id, owners, units, .. } = &mut self.program;
        let mut start = words.len();
        words.extend_from_slice(run);
        is_id.resize(words.len(), false);
        for instruction in Instructions::new(run) {
            let shape = Shape::of(instruction).ok_or_else(|| input.malformed(instruction))?;
            let range = start..start + instruction.words().len();
            start = range.end;
            let (words, is_id) = (&mut words[range.clone()], &mut is_id[range]);
            let Input { reader, ids, .. } = input;
            let walked = reader.walk_ids(instruction, |index| {
                words[index] = map_id(owners, ids, words[index]);
                is_id[index] = true;
            });
            walked.map_err(|_| input.malformed(instruction))?;
            if let Some(result) = shape.result {
                owners[words[usize::from(result.get())] as usize] = Some(units.next_id());
            }
        }
        Ok(())
    }

    fn finish_unit(&mut self, section: Section, start: usize, keep: Keep) {
        self.program.units.push(Unit { section, words: start..self.program.words.len(), keep });
    }

    fn id(&mut self, input: &mut Input<'_>, id: u32) -> u32 {
        map_id(&mut self.program.owners, &mut input.ids, id)
    }
}

#[inline]
fn map_id<Owner>(owners: &mut Vec<Option<Owner>>, ids: &mut [u32], id: u32) -> u32 {
    let merged = &mut ids[id as usize];
    if *merged == 0 {
        *merged = owners.len() as u32;
        owners.push(None);
    }
    *merged
}

/// Whether two definitions with equal operands and decorations are interchangeable.
fn is_identified_by_value(input: &Input<'_>, op: Op, id: u32) -> bool {
    match op {
        Op::Variable => input.has_decoration(id, Decoration::BuiltIn) || input.has_decoration(id, Decoration::Binding),
        _ => op.is_type() || op.is_constant() || matches!(op, Op::Undef | Op::String | Op::ExtInstImport),
    }
}

fn check_symbol_types(symbols: &Symbols, inputs: &[Input<'_>]) -> Result<()> {
    for (name, mentions) in symbols {
        let type_of = |mention: &symbols::Mention| inputs[mention.module].symbol_types.get(&mention.id);
        if let Some(other) = mentions.iter().find(|other| type_of(other) != type_of(&mentions[0])) {
            let message = format!("'{name}' is declared with two different types");
            return Err(LinkError::new(&[mentions[0].module, other.module], message));
        }
    }
    Ok(())
}

fn describe_model(words: &[u32]) -> String {
    use crate::spirv::enumerants::name;
    use crate::spirv::grammar::OperandKind;
    let spell = |kind, value: u32| name(kind, value).unwrap_or_else(|| value.to_string());
    format!("{} {}", spell(OperandKind::AddressingModel, words[1]), spell(OperandKind::MemoryModel, words[2]))
}
