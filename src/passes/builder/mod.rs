//! Builds a function instruction by instruction, folding and sharing values as it goes.

mod bytes;
pub mod evaluate;
mod fold;
mod intrinsics;
mod known_bits;
mod rewrite;
mod shorthand;

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

pub use self::bytes::Piece;
pub use self::evaluate::mask;
pub use self::rewrite::{Rewrite, Rewriter};
use crate::budget::Limit;
use crate::diagnostic::Error;
use crate::index::{Id, Table};
use crate::ir::{self, FloatMode, Function, Instruction, Module, Op, RegionId, Type, ValueId};
use crate::source::Span;

pub struct Builder<'m> {
    pub module: &'m Module,
    pub function: Function,
    /// These two are given to each new instruction.
    pub span: Span,
    pub float_mode: FloatMode,
    region: RegionId,
    /// The region that lists each instruction; `None` if it floats or is not placed yet.
    homes: Table<ValueId, Option<RegionId>>,
    /// Whether each region is the current one or lies around it.
    is_open: Table<RegionId, bool>,
    /// The latest instruction for each computation, which can be shared while its region is open.
    numbered: HashTable<(u32, ValueId)>,
    /// Loads from before this instruction may be stale.
    last_effect: ValueId,
    /// How many parts of values have been visited one by one.
    visited_parts: usize,
    /// Where the function went past the limit of instructions. It is nonsense from there on, and is never handed out.
    exhausted_at: Option<Span>,
}

impl<'m> Builder<'m> {
    /// Starts an empty body for a function like `original`.
    pub fn new(module: &'m Module, original: &Function) -> Self {
        let capacity = original.instructions.len();
        let mut function = original.declaration();
        function.instructions = Vec::with_capacity(capacity).into();
        function.regions = ir::new_regions();
        let region = function.regions.push(ir::new_region());
        function.body = Some(region);
        Self {
            module,
            function,
            span: original.span,
            float_mode: FloatMode::Fused,
            region,
            homes: Vec::with_capacity(capacity).into(),
            is_open: vec![true].into(),
            numbered: HashTable::with_capacity(capacity),
            last_effect: ValueId::from_index(0),
            visited_parts: 0,
            exhausted_at: None,
        }
    }

    pub fn op(&self, value: ValueId) -> &Op {
        self.function.op(value)
    }

    pub fn type_of(&self, value: ValueId) -> Type {
        self.function.type_of(value)
    }

    /// Yields the value of `op`: a simpler equivalent, an earlier instruction, or a new one.
    pub fn add(&mut self, op: Op, ty: Type) -> ValueId {
        self.fold(&op, ty).unwrap_or_else(|| self.add_unfolded(op, ty))
    }

    fn add_unfolded(&mut self, op: Op, ty: Type) -> ValueId {
        if !op.is_shareable() {
            return self.append(op, ty);
        }
        let hash = FxBuildHasher.hash_one((&op, ty)) as u32;
        let spread = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let instructions = &self.function.instructions;
        let is_same = |&(_, other): &(u32, ValueId)| instructions[other].op == op && instructions[other].ty == ty;
        let earlier = self.numbered.find(spread(hash), is_same).map(|&(_, value)| value);
        if let Some(earlier) = earlier.filter(|&earlier| self.is_reusable(earlier)) {
            return earlier;
        }
        let value = if self.floats(&op) { self.create(op, ty) } else { self.append(op, ty) };
        match earlier.and_then(|earlier| self.numbered.find_mut(spread(hash), |entry| entry.1 == earlier)) {
            Some(entry) => entry.1 = value,
            None => _ = self.numbered.insert_unique(spread(hash), (hash, value), |entry| spread(entry.0)),
        }
        value
    }

    fn is_reusable(&self, value: ValueId) -> bool {
        let is_fresh = value >= self.last_effect || !self.function.reads_changing_memory(self.module, value);
        let Instruction { ref op, ty, float_mode, .. } = self.function.instructions[value];
        let is_strict_enough = float_mode >= self.float_mode || !self.function.has_float_mode(op, ty);
        is_fresh && is_strict_enough && self.homes[value].is_none_or(|home| self.is_open[home])
    }

    fn floats(&self, op: &Op) -> bool {
        match op {
            Op::Construct(parts) => parts.iter().all(|&part| self.is_constant(part)),
            Op::Splat(part) => self.is_constant(*part),
            _ => op.is_leaf(),
        }
    }

    /// Whether a value is a constant, and so floats. The address of a global is not one.
    pub fn is_constant(&self, value: ValueId) -> bool {
        match self.op(value) {
            Op::Bits(_) | Op::Constant(_) | Op::Undefined => true,
            Op::Construct(_) | Op::Splat(_) => self.homes[value].is_none(),
            _ => false,
        }
    }

    /// The region that lists an instruction.
    pub fn home(&self, value: ValueId) -> Option<RegionId> {
        self.homes[value]
    }

    /// The region that new instructions go into.
    pub fn current_region(&self) -> RegionId {
        self.region
    }

    /// Whether a region is the current one or lies around it.
    pub fn is_open(&self, region: RegionId) -> bool {
        self.is_open[region]
    }

    /// Makes an instruction without listing it. A construct starts this way, so that jumps can name it.
    pub fn create(&mut self, op: Op, ty: Type) -> ValueId {
        self.enforce_limit(self.homes.len() + 1);
        self.homes.push(None);
        self.function.instructions.push(Instruction { op, ty, float_mode: self.float_mode, span: self.span })
    }

    /// The indices of a value's parts. Visiting them is bounded like making instructions, even if they all fold away.
    ///
    /// `None` past the limit, where an undefined value does as well as any result.
    pub fn indices(&mut self, range: Range<u32>) -> Option<Range<u32>> {
        self.visited_parts += range.len();
        self.enforce_limit(self.visited_parts);
        if self.is_exhausted() { None } else { Some(range) }
    }

    fn enforce_limit(&mut self, instructions: usize) {
        if !Limit::Instructions.admits(instructions) {
            self.exhausted_at.get_or_insert(self.span);
        }
    }

    /// Whether the function is past the limit of instructions, so that a pass should stop as soon as it can.
    pub fn is_exhausted(&self) -> bool {
        self.exhausted_at.is_some()
    }

    /// The new function, unless it went past the limit of instructions.
    pub fn into_function(self) -> Result<Function, Error> {
        match self.exhausted_at {
            Some(span) => Err(Limit::Instructions.error(span)),
            None => Ok(self.function),
        }
    }

    /// Makes the instruction that a construct will be, for [`Self::place_construct`].
    pub fn label(&mut self) -> ValueId {
        self.create(Op::Unreachable, Type::Void)
    }

    /// Gives a label its operation once the regions are built, and lists it.
    pub fn place_construct(&mut self, label: ValueId, construct: Op) {
        self.function.instructions[label].op = construct;
        self.place(label);
    }

    /// Lists an instruction from [`Self::create`] at the end of the current region.
    pub fn place(&mut self, value: ValueId) {
        self.homes[value] = Some(self.region);
        self.function.regions[self.region].push(value);
    }

    /// Adds an instruction just as it is.
    pub fn append(&mut self, op: Op, ty: Type) -> ValueId {
        if op.may_write() {
            self.forget_loads();
        }
        let value = self.create(op, ty);
        self.place(value);
        value
    }

    /// Keeps earlier loads from being shared, as the top of a loop must.
    pub fn forget_loads(&mut self) {
        self.last_effect = self.function.instructions.next_id();
    }

    /// Starts a nested region. Returns the current one, for [`Self::close`].
    pub fn open(&mut self) -> RegionId {
        self.is_open.push(true);
        std::mem::replace(&mut self.region, self.function.regions.push(ir::new_region()))
    }

    /// Returns to `outer`, and yields the region that was being built.
    pub fn close(&mut self, outer: RegionId) -> RegionId {
        self.is_open[self.region] = false;
        std::mem::replace(&mut self.region, outer)
    }

    /// Moves the contents of a closed region to the end of the current one.
    pub fn splice(&mut self, region: RegionId) {
        for value in std::mem::take(&mut self.function.regions[region]) {
            self.place(value);
        }
    }

    /// Adds an `Assign` to the end of a closed region, ahead of its terminator.
    pub fn assign_in(&mut self, region: RegionId, phi: ValueId, value: ValueId) {
        let assign = self.create(Op::Assign { phi, value }, Type::Void);
        self.homes[assign] = Some(region);
        let position = self.function.regions[region].len() - usize::from(self.function.is_terminated(region));
        self.function.regions[region].insert(position, assign);
    }

    /// Whether the current region has ended in a jump, so that nothing more may be added to it.
    pub fn is_terminated(&self) -> bool {
        self.function.is_terminated(self.region)
    }
}
