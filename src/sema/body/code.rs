//! Appending instructions to the function under analysis.

use dashu_int::UBig;

use crate::budget::Limit;
use crate::diagnostic::Error;
use crate::index::Table;
use crate::ir::{self, ConstantKind, FunctionId, Instruction, Op, RegionId, ValueId};
use crate::pool::{Pointer, Type, Value, ValueKind};
use crate::sema::body::Source;
use crate::sema::program::functions::Functions;
use crate::sema::{Body, Exit, Operand, Outcome};
use crate::source::Span;

/// The instructions of a body so far, and where the next one goes.
#[derive(Default)]
pub struct Code {
    pub(super) instructions: Table<ValueId, Instruction>,
    /// The first is the function's body.
    pub(super) regions: Table<RegionId, Vec<ValueId>>,
    /// `None` until the first instruction, so that comptime evaluation allocates nothing.
    current: Option<RegionId>,
    /// How many regions enclose the current point.
    depth: u32,
    /// How many of those are run-time branches and loops.
    pub runtime_depth: u32,
    variables: u64,
    /// The latest instruction from which control leaves only by jumps.
    pub(super) closed_construct: Option<ValueId>,
    /// Inside `@TypeOf`: the code is thrown away, so what it calls need not exist.
    pub is_hypothetical: bool,
    /// Whether the function has `callconv(.naked)`.
    pub is_naked: bool,
}

impl Code {
    /// Starts a function.
    pub fn new(functions: &mut Functions) -> Self {
        let instructions = std::mem::take(&mut functions.scratch).into();
        let mut code = Self { instructions, regions: ir::new_regions(), ..Self::default() };
        code.region();
        code
    }

    /// Makes this the body of a declared function.
    pub fn finish(self, functions: &mut Functions, id: FunctionId) {
        let (mut scratch, mut exact) = (Vec::from(self.instructions), Vec::new());
        exact.append(&mut scratch);
        functions.scratch = scratch;
        functions.define(id, exact.into(), self.regions);
    }

    /// Code that is thrown away, under the same run-time conditions as this.
    pub(super) fn hypothetical(&self) -> Self {
        Self { runtime_depth: self.runtime_depth, is_hypothetical: true, ..Self::default() }
    }

    /// The region that takes the next instruction.
    pub(super) fn region(&mut self) -> RegionId {
        *self.current.get_or_insert_with(|| self.regions.push(ir::new_region()))
    }

    /// How many instructions the current region has.
    pub(super) fn position(&self) -> usize {
        self.current.map_or(0, |region| self.regions[region].len())
    }

    /// How many instructions there are in all.
    pub fn instruction_count(&self) -> usize {
        self.instructions.len()
    }

    /// Moves the instructions from number `first` on to `span`, so that errors in inlined library code point at
    /// its caller.
    pub fn attribute(&mut self, first: usize, span: Span) {
        for instruction in self.instructions.as_mut_slice().iter_mut().skip(first) {
            instruction.span = span;
        }
    }

    /// Lists an instruction at the end of the current region.
    pub(super) fn append(&mut self, id: ValueId) {
        let region = self.region();
        self.regions[region].push(id);
    }
}

impl Body<'_, '_> {
    /// Appends an instruction, which is an error in a comptime scope.
    pub fn emit(&mut self, op: Op, ty: ir::Type) -> Outcome<ValueId> {
        self.require_runtime()?;
        let id =
            self.code.instructions.push(Instruction { op, ty, float_mode: self.frame.float_mode, span: self.here });
        self.code.append(id);
        let total = self.program.functions.instruction_count() + self.code.instructions.len();
        self.pool.budget.watch(Limit::Instructions, total as u64);
        Ok(id)
    }

    /// Fails in a comptime scope.
    pub fn require_runtime(&mut self) -> Outcome<()> {
        if self.frame.is_comptime {
            let error = Error::new(self.here, "this must be evaluated at comptime, but it needs a run-time value");
            return self.raise(error);
        }
        Ok(())
    }

    /// Emits an instruction without a result.
    pub fn perform(&mut self, op: Op) -> Outcome<()> {
        self.emit(op, ir::Type::Void).map(drop)
    }

    /// Emits a terminator.
    pub fn diverge<T>(&mut self, op: Op) -> Outcome<T> {
        self.perform(op)?;
        Err(Exit::Diverged)
    }

    /// Emits an instruction whose result is a `ty`.
    pub fn compute(&mut self, op: Op, ty: Type) -> Outcome {
        let lowered = self.lower_type(ty)?;
        let id = self.emit(op, lowered)?;
        self.operand_from(id, ty)
    }

    /// The operand for a run-time value, which is known after all if its type has just one.
    pub fn operand_from(&mut self, id: ValueId, ty: Type) -> Outcome {
        match self.size_of(ty)? {
            0 => self.undefined(ty),
            _ => Ok(Operand { ty, source: Source::Runtime(id), span: self.here }),
        }
    }

    /// An operand as an IR value. Its type must have a size.
    pub fn runtime(&mut self, operand: Operand) -> Outcome<ValueId> {
        let value = match operand.source {
            Source::Runtime(id) => return Ok(id),
            Source::Known(value) => value,
        };
        self.require_runtime()?;
        let value = self.poisoned(value)?;
        let (op, ty) = self.at(operand.span, |this| this.constant_instruction(value))?;
        self.emit(op, ty)
    }

    /// The instruction that yields a value whose type has a size.
    fn constant_instruction(&mut self, value: Value) -> Outcome<(Op, ir::Type)> {
        let zig_type = self.pool.type_of(value);
        if self.is_comptime_only(zig_type)? {
            return self
                .fail(format!("{} exists only at comptime, but this is needed at run time", self.show(zig_type)));
        }
        let ty = self.lower_type(zig_type)?;
        let op = match (ty, self.pool.get(value)) {
            (ir::Type::Scalar(scalar), ValueKind::Int(small @ 0..)) if scalar.size() <= 8 => Op::Bits(small as u64),
            (ir::Type::Scalar(scalar), _) if scalar.size() <= 8 && !self.pool.is_undefined(value) => {
                Op::Bits(self.query().scalar_bits(value).try_into().unwrap_or(0))
            }
            _ if self.code.is_hypothetical => Op::Unreachable,
            _ => Op::Constant(self.query().lower_value(value)?),
        };
        Ok((op, ty))
    }

    /// Zero, or a null pointer, although `ty` itself may not allow it.
    pub fn runtime_zero(&mut self, ty: Type) -> Outcome<ir::ValueId> {
        let ty = self.lower_type(ty)?;
        let op = if matches!(ty, ir::Type::Scalar(_)) {
            Op::Bits(0)
        } else {
            Op::Constant(self.query().intern(ty, ConstantKind::Bits(UBig::ZERO)))
        };
        self.emit(op, ty)
    }

    /// `None` for an operand that needs no storage.
    pub fn runtime_if_stored(&mut self, operand: Operand) -> Outcome<Option<ValueId>> {
        if self.size_of(operand.ty)? == 0 { Ok(None) } else { self.runtime(operand).map(Some) }
    }

    /// Fills a new region with code that runs under a run-time condition. It may diverge.
    pub fn runtime_region(&mut self, fill: impl FnOnce(&mut Self) -> Outcome<()>) -> Outcome<RegionId> {
        self.require_runtime()?;
        self.code.region();
        let region = self.code.regions.push(ir::new_region());
        self.code.runtime_depth += 1;
        let result = self.in_region(region, fill);
        self.code.runtime_depth -= 1;
        match result {
            Ok(()) | Err(Exit::Diverged) => Ok(region),
            Err(exit) => Err(exit),
        }
    }

    /// Runs `work` with its instructions going to the end of `region`.
    pub(super) fn in_region<T>(&mut self, region: RegionId, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.pool.budget.require(Limit::Nesting, u64::from(self.code.depth) + 1)?;
        let outer = self.code.current.replace(region);
        self.code.depth += 1;
        let result = work(self);
        self.code.depth -= 1;
        self.code.current = outer;
        result
    }

    /// The address of a new run-time variable.
    pub fn runtime_local(&mut self, name: &str, pointer: Pointer) -> Outcome {
        let (ty, layout) = (self.lower_type(pointer.child)?, self.layout(pointer.child)?);
        if layout.size == 0 {
            return Ok(self.dangling(pointer, layout.alignment));
        }
        self.code.variables += 1;
        self.pool.budget.require(Limit::Variables, self.code.variables)?;
        let alignment = pointer.alignment.unwrap_or(layout.alignment).into();
        let pointer = self.pool.pointer_type(pointer);
        self.compute(Op::Local(Box::new(ir::Local::new(name, ty, alignment))), pointer)
    }
}
