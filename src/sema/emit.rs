//! Appending instructions to the function under analysis.

use super::limits::{MAX_NESTING, MAX_VARIABLES};
use super::operand::Source;
use super::{Exit, Operand, Outcome, Sema};
use crate::diagnostic::Error;
use crate::index::Table;
use crate::ir::{self, Instruction, Op, RegionId, ValueId};
use crate::limit;
use crate::pool::{Pointer, Type};
use crate::source::Span;

#[derive(Default)]
pub struct Builder {
    pub instructions: Table<ValueId, Instruction>,
    pub regions: Table<RegionId, Vec<ValueId>>,
    /// `None` until the first instruction, so that comptime evaluation allocates nothing.
    current: Option<RegionId>,
    depth: u32,
    variables: usize,
}

impl Builder {
    /// Builds in `scratch`, which is empty but has grown to fit earlier functions.
    pub fn reusing(scratch: Vec<Instruction>) -> Self {
        Self { instructions: scratch.into(), regions: ir::new_regions(), ..Self::default() }
    }

    pub fn region(&mut self) -> RegionId {
        *self.current.get_or_insert_with(|| self.regions.push(ir::new_region()))
    }

    /// How many instructions the current region has.
    pub fn position(&self) -> usize {
        self.current.map_or(0, |region| self.regions[region].len())
    }

    /// Moves the instructions from number `first` on to `span`, so that errors in inlined library code point at
    /// its caller.
    pub fn attribute(&mut self, first: usize, span: Span) {
        for instruction in self.instructions.as_mut_slice().iter_mut().skip(first) {
            instruction.span = span;
        }
    }

    pub fn append(&mut self, id: ValueId) {
        let region = self.region();
        self.regions[region].push(id);
    }
}

impl Sema<'_> {
    pub(super) fn emit(&mut self, op: Op, ty: ir::Type) -> Outcome<ValueId> {
        self.require_runtime()?;
        let id = self.unit.builder.instructions.push(Instruction { op, ty, span: self.here });
        self.unit.builder.append(id);
        Ok(id)
    }

    pub(super) fn require_runtime(&mut self) -> Outcome<()> {
        if self.frame.is_comptime {
            let error = Error::new(self.here, "this must be evaluated at comptime, but it needs a run-time value");
            return self.raise(error);
        }
        Ok(())
    }

    /// Emits an instruction without a result.
    pub(super) fn perform(&mut self, op: Op) -> Outcome<()> {
        self.emit(op, ir::Type::Void).map(drop)
    }

    /// Emits a terminator.
    pub(super) fn diverge<T>(&mut self, op: Op) -> Outcome<T> {
        self.perform(op)?;
        Err(Exit::Diverged)
    }

    /// Emits an instruction whose result is a `ty`.
    pub(super) fn compute(&mut self, op: Op, ty: Type) -> Outcome {
        let lowered = self.lower_type(ty)?;
        let id = self.emit(op, lowered)?;
        self.operand_from(id, ty)
    }

    /// The operand for a run-time value, which is known after all if its type has just one.
    pub(super) fn operand_from(&mut self, id: ValueId, ty: Type) -> Outcome {
        match self.size_of(ty)? {
            0 => self.undefined(ty),
            _ => Ok(Operand { ty, source: Source::Runtime(id), span: self.here }),
        }
    }

    /// An operand as an IR value. Its type must have a size.
    pub(super) fn runtime(&mut self, operand: Operand) -> Outcome<ValueId> {
        match operand.source {
            Source::Runtime(id) => Ok(id),
            Source::Known(value) => {
                self.require_runtime()?;
                let value = if self.pool.is_undefined(value) {
                    self.layout(operand.ty).map(|_| self.poisoned(value))?
                } else {
                    value
                };
                let (op, ty) = self.at(operand.span, |sema| sema.lower_operand(value))?;
                self.emit(op, ty)
            }
        }
    }

    /// `None` for an operand that needs no storage.
    pub(super) fn runtime_if_stored(&mut self, operand: Operand) -> Outcome<Option<ValueId>> {
        if self.size_of(operand.ty)? == 0 { Ok(None) } else { self.runtime(operand).map(Some) }
    }

    /// Fills a new region with code that runs under a run-time condition. It may diverge.
    pub(super) fn runtime_region(&mut self, fill: impl FnOnce(&mut Self) -> Outcome<()>) -> Outcome<RegionId> {
        self.require_runtime()?;
        self.unit.builder.region();
        let region = self.unit.builder.regions.push(ir::new_region());
        self.unit.runtime_depth += 1;
        let result = self.in_region(region, fill);
        self.unit.runtime_depth -= 1;
        match result {
            Ok(()) | Err(Exit::Diverged) => Ok(region),
            Err(exit) => Err(exit),
        }
    }

    pub(super) fn in_region<T>(&mut self, region: RegionId, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.unit.builder.current.replace(region);
        self.unit.builder.depth += 1;
        if self.unit.builder.depth > MAX_NESTING {
            limit::exceed(self.here, &format!("{MAX_NESTING} nested blocks, branches and loops"));
        }
        let result = work(self);
        self.unit.builder.depth -= 1;
        self.unit.builder.current = outer;
        result
    }

    /// The address of a new run-time variable.
    pub(super) fn runtime_local(&mut self, name: &str, pointer: Pointer) -> Outcome {
        let (ty, layout) = (self.lower_type(pointer.child)?, self.layout(pointer.child)?);
        if layout.size == 0 {
            return Ok(self.dangling(pointer, layout.alignment));
        }
        self.unit.builder.variables += 1;
        if self.unit.builder.variables > MAX_VARIABLES {
            return self.exhaust(format!("{MAX_VARIABLES} variables in a function"));
        }
        let alignment = pointer.alignment.unwrap_or(layout.alignment).into();
        let pointer = self.pool.pointer_type(pointer);
        self.compute(Op::Local(Box::new(ir::Local { name: name.into(), ty, alignment })), pointer)
    }
}
