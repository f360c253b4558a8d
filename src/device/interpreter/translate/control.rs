//! Functions, blocks, calls and the jumps between blocks.

use rspirv::spirv::Op;
use rustc_hash::FxHashMap;

use super::{Parts, Translator};
use crate::device::Result;
use crate::device::interpreter::operations::mask;
use crate::device::interpreter::program::{Edge, Origin, Registers, Step, StepId};
use crate::device::interpreter::{invalid, unsupported};
use crate::spirv::{Block, Instruction, Section, grammar};

#[derive(Clone)]
pub struct Callee {
    parameters: Vec<u32>,
    result: Registers,
    start: StepId,
}

/// The operands of each phi, by the label of its block.
type Phis<'m> = FxHashMap<u32, Vec<Parts<'m>>>;

impl<'m> Translator<'m> {
    /// The entry point's function comes first.
    pub fn functions_from(&mut self, entry: u32) -> Result<()> {
        let parameters = self.callee(entry)?.parameters;
        self.pass_arguments(&parameters)?;
        while let Some(id) = self.pending.pop() {
            self.function(id)?;
        }
        for step in &mut self.program.steps {
            if let Step::Call(callee) = step {
                *callee = self.callees[callee].start;
            }
        }
        Ok(())
    }

    fn callee(&mut self, id: u32) -> Result<Callee> {
        if !self.callees.contains_key(&id) {
            let function = self.functions.get(&id).cloned().ok_or_else(|| invalid("a callee is not a function"))?;
            let result = self.allocate(self.types.get(Parts::of(function.definition)?.ty)?)?.registers;
            let mut parameters = Vec::new();
            for parameter in function.parameters() {
                let parts = Parts::of(parameter)?;
                self.result_types.insert(parts.id, parts.ty);
                parameters.push(parts.id);
            }
            self.callees.insert(id, Callee { parameters, result, start: 0 });
            self.pending.push(id);
        }
        Ok(self.callees[&id].clone())
    }

    fn function(&mut self, id: u32) -> Result<()> {
        let (blocks, start) = (self.functions[&id].blocks().collect::<Vec<_>>(), self.program.steps.len());
        if blocks.is_empty() {
            return Err(unsupported(format!("a call of '{}', which has no body,", self.annotations.name((id, None)))));
        }
        let mut phis = Phis::default();
        for block in &blocks {
            for instruction in block.instructions.clone() {
                self.result_types.extend(instruction.result().zip(instruction.result_type()));
                if instruction.is(Op::Phi) {
                    phis.entry(block.label).or_default().push(Parts::of(instruction)?);
                }
            }
        }
        let mut starts = FxHashMap::default();
        for block in &blocks {
            starts.insert(block.label, self.program.steps.len() as StepId);
            self.block(block, self.callees[&id].result, &phis)?;
        }
        for edge in self.program.steps[start..].iter_mut().flat_map(Step::edges_mut) {
            edge.target = *starts.get(&edge.target).ok_or_else(|| invalid("a branch leaves its function"))?;
        }
        self.callees.entry(id).and_modify(|callee| callee.start = start as StepId);
        Ok(())
    }

    /// A block with no line of its own has that of the one before it.
    fn block(&mut self, block: &Block<'m>, result: Registers, phis: &Phis<'m>) -> Result<()> {
        for instruction in block.instructions.clone() {
            let parts = Parts::of(instruction)?;
            let is_work = !matches!(parts.op, Op::Line | Op::NoLine | Op::LoopMerge | Op::SelectionMerge);
            self.origin = Origin { op: parts.op, ordinal: self.origin.ordinal + u32::from(is_work), ..self.origin };
            match parts.op {
                Op::Line => self.origin.line = Some(self.line(parts)?),
                Op::NoLine => self.origin.line = None,
                op if grammar::is_terminator(op) => {
                    let step = self.terminator(parts, block.label, result, phis)?;
                    self.push(step);
                    return Ok(());
                }
                _ => self.instruction(parts)?,
            }
        }
        Err(invalid("a block has no end"))
    }

    fn line(&mut self, parts: Parts) -> Result<[u32; 3]> {
        let ([file, line, column], _) = parts.split()?;
        let path = *self.paths.entry(file).or_insert_with(|| {
            let is_it = |string: &Instruction| string.result() == Some(file);
            let string = self.module.all(Section::Sources, Op::String).find(is_it);
            self.program.paths.push(string.map(|string| string.string(1).0).unwrap_or_default());
            self.program.paths.len() as u32 - 1
        });
        Ok([path, line, column])
    }

    fn terminator(&mut self, parts: Parts, label: u32, result: Registers, phis: &Phis<'m>) -> Result<Step> {
        Ok(match (parts.op, parts.operands) {
            (Op::Branch, &[target]) => Step::Jump(self.edge(label, target, phis)?),
            (Op::BranchConditional, &[condition, then, otherwise, ..]) => {
                let edges = [self.edge(label, otherwise, phis)?, self.edge(label, then, phis)?];
                Step::Branch { condition: self.scalar(condition)?, edges: Box::new(edges) }
            }
            (Op::Switch, &[selector, default, ref cases @ ..]) => {
                let width = self.value(selector)?.ty.bits();
                let case = |words: &[u32]| match *words {
                    [low, high, target] => (u64::from(high) << 32 | u64::from(low), target),
                    _ => (u64::from(words[0]) & mask(width), words[1]),
                };
                let mut cases: Vec<_> = cases.chunks_exact(if width > 32 { 3 } else { 2 }).map(case).collect();
                cases.sort_unstable();
                let targets = cases.iter().map(|&(_, target)| target).chain([default]);
                let edges = targets.map(|target| self.edge(label, target, phis)).collect::<Result<_>>()?;
                Step::Switch {
                    selector: self.scalar(selector)?,
                    values: cases.iter().map(|&(value, _)| value).collect(),
                    edges,
                }
            }
            (Op::ReturnValue, &[value]) => {
                let from = self.registers(value, result.count)?;
                self.copy(result.first, from);
                Step::Return
            }
            (Op::Return, _) => Step::Return,
            (Op::Unreachable, _) => Step::Unreachable,
            _ => return Err(parts.unsupported()),
        })
    }

    fn edge(&mut self, from: u32, target: u32, phis: &Phis<'m>) -> Result<Edge> {
        let mut moves = Vec::new();
        for phi in phis.get(&target).into_iter().flatten() {
            let Some(&[value, _]) = phi.operands.as_chunks().0.iter().find(|&&[_, parent]| parent == from) else {
                return Err(invalid("a phi lacks a block that leads to it"));
            };
            let to = self.value(phi.id)?.registers;
            let from = self.registers(value, to.count)?;
            moves.extend((0..to.count).map(|lane| (to.first + lane, from.first + lane)));
        }
        Ok(Edge { target, moves: moves.into() })
    }

    pub fn call(&mut self, parts: Parts) -> Result<()> {
        let ([id], arguments) = parts.split()?;
        let callee = self.callee(id)?;
        for (&parameter, &argument) in callee.parameters.iter().zip(arguments) {
            let to = self.value(parameter)?.registers;
            let from = self.registers(argument, to.count)?;
            self.copy(to.first, from);
        }
        self.push(Step::Call(id));
        let to = self.registers(parts.id, callee.result.count)?;
        self.copy(to.first, callee.result);
        Ok(())
    }
}
