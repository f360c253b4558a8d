//! Writes out the part of a program that is used, with dense ids and exact interfaces.

use rspirv::spirv::{Capability, Decoration, Op, StorageClass};

use super::LinkError;
use super::program::{Keep, Program, UnitId};
use super::symbols::is_decoration;
use crate::index::{Id, Table};
use crate::spirv::{Instruction, Instructions, Module, Section, Version};

pub fn emit(program: &Program) -> Result<Module, LinkError> {
    let mut graph = Graph::new(program);
    let kept = graph.kept_units()?;
    let mut writer = Writer { program, module: Module::new(program.version), ids: vec![0; program.owners.len()] };
    writer.module.generator = program.generator;
    let functions = kept.iter().map(|&unit| &program.units[unit]).filter(|unit| unit.section == Section::Functions);
    writer.module.buffer(Section::Functions).words.reserve_exact(functions.map(|unit| unit.words.len()).sum());
    let needs_linkage = kept.iter().all(|&unit| program.units[unit].section != Section::EntryPoints)
        || kept.iter().any(|&unit| is_decoration(first_instruction(program, unit), Decoration::LinkageAttributes));
    for unit in kept {
        let instruction = first_instruction(program, unit);
        if instruction.is(Op::EntryPoint) {
            writer.entry_point(instruction, &graph.interface(unit));
        } else if needs_linkage
            || !(instruction.is(Op::Capability) && instruction.operands()[0] == Capability::Linkage as u32)
        {
            writer.unit(unit);
        }
    }
    Ok(writer.module)
}

fn instructions(program: &Program, unit: UnitId) -> Instructions<'_> {
    Instructions::new(&program.words[program.units[unit].words.clone()])
}

fn first_instruction(program: &Program, unit: UnitId) -> Instruction<'_> {
    instructions(program, unit).next().expect("a kept unit has an instruction")
}

/// Which units use which.
struct Graph<'a> {
    program: &'a Program,
    edges: Vec<UnitId>,
    edge_ranges: Table<UnitId, std::ops::Range<usize>>,
    /// The number of the last search that reached each unit.
    visits: Table<UnitId, u32>,
    search: u32,
}

impl<'a> Graph<'a> {
    fn new(program: &'a Program) -> Self {
        let mut edges = Vec::new();
        let mut edge_ranges = Table::default();
        let mut last_user: Table<UnitId, Option<UnitId>> = vec![None; program.units.len()].into();
        for unit in program.units.ids() {
            let start = edges.len();
            last_user[unit] = Some(unit);
            for used in program.ids(unit).filter_map(|id| program.owners[id as usize]) {
                if last_user[used].replace(unit) != Some(unit) {
                    edges.push(used);
                }
            }
            edge_ranges.push(start..edges.len());
        }
        Self { program, edges, edge_ranges, visits: vec![0; program.units.len()].into(), search: 0 }
    }

    /// Adds to `reached` everything that its units reach and the current search has not.
    fn explore(&mut self, reached: &mut Vec<UnitId>) {
        reached.retain(|&unit| std::mem::replace(&mut self.visits[unit], self.search) != self.search);
        let mut next = 0;
        while let Some(&unit) = reached.get(next) {
            next += 1;
            for &used in &self.edges[self.edge_ranges[unit].clone()] {
                if std::mem::replace(&mut self.visits[used], self.search) != self.search {
                    reached.push(used);
                }
            }
        }
    }

    fn is_reached(&self, id: u32) -> bool {
        self.program.owners[id as usize].is_some_and(|unit| self.visits[unit] == self.search)
    }

    /// The units to write, in the order of the output.
    fn kept_units(&mut self) -> Result<Vec<UnitId>, LinkError> {
        let program = self.program;
        self.search += 1;
        let mut roots: Vec<UnitId> =
            program.units.ids().filter(|&unit| program.units[unit].keep == Keep::Always).collect();
        roots.extend(program.roots.iter().filter_map(|&id| program.owners[id as usize]));
        // A decoration may use an id, which may have decorations in turn.
        while !roots.is_empty() {
            self.explore(&mut roots);
            let is_due = |unit| matches!(program.units[unit].keep, Keep::With(id) if self.is_reached(id));
            roots = program.units.ids().filter(|&unit| self.visits[unit] != self.search && is_due(unit)).collect();
        }
        if let Some(import) = program.unresolved.iter().find(|import| self.is_reached(import.id)) {
            return Err(LinkError::new(&[import.module], format!("'{}' is used, but nothing defines it", import.name)));
        }
        let mut kept: Vec<UnitId> = program.units.ids().filter(|&unit| self.visits[unit] == self.search).collect();
        let has_body = |unit| instructions(program, unit).any(|instruction| instruction.is(Op::Label));
        kept.sort_by_key(|&unit| program.units[unit].section);
        let first_function = kept.partition_point(|&unit| program.units[unit].section < Section::Functions);
        kept[first_function..].sort_by_key(|&unit| has_body(unit));
        Ok(kept)
    }

    /// The variables that an entry point lists or reaches, as far as the version wants them listed.
    fn interface(&mut self, entry_point: UnitId) -> Vec<u32> {
        let program = self.program;
        self.search += 1;
        let mut reached = vec![entry_point];
        self.explore(&mut reached);
        reached.retain(|&unit| program.units[unit].section == Section::Globals);
        reached.sort_unstable_by_key(|unit| unit.index());
        let lists_all = program.version >= Version::v1(4);
        let is_listed =
            |class| lists_all || class == StorageClass::Input as u32 || class == StorageClass::Output as u32;
        let globals = reached.into_iter().map(|unit| first_instruction(program, unit));
        let variables = globals.filter(|global| global.is(Op::Variable) || global.is(Op::UntypedVariableKHR));
        variables.filter(|variable| is_listed(variable.operands()[2])).map(|variable| variable.operands()[1]).collect()
    }
}

/// Numbers ids in the order of their first appearance.
struct Writer<'a> {
    program: &'a Program,
    module: Module,
    ids: Vec<u32>,
}

impl Writer<'_> {
    fn id(&mut self, id: u32) -> u32 {
        if self.ids[id as usize] == 0 {
            self.ids[id as usize] = self.module.new_id();
        }
        self.ids[id as usize]
    }

    fn unit(&mut self, unit: UnitId) {
        let program = self.program;
        let unit = &program.units[unit];
        let mut output = std::mem::take(&mut self.module.buffer(unit.section).words);
        let words = program.words[unit.words.clone()].iter().zip(&program.is_id[unit.words.clone()]);
        output.extend(words.map(|(&word, &is_id)| if is_id { self.id(word) } else { word }));
        self.module.buffer(unit.section).words = output;
    }

    fn entry_point(&mut self, instruction: Instruction<'_>, interface: &[u32]) {
        let mut operands = instruction.operands()[..instruction.string(2).1].to_vec();
        operands[1] = self.id(operands[1]);
        operands.extend(interface.iter().map(|&id| self.id(id)));
        self.module.buffer(Section::EntryPoints).push(Op::EntryPoint, &operands);
    }
}
