//! Rewrites one function for the placement of variables.

use rustc_hash::FxHashMap;

use super::atomics::Atomic;
use super::classes::{Node, Root};
use super::cursor::{Cursor, Mode, sum};
use super::placement::{Memory, tag_shift};
use super::trace::{Term, Terms, trace};
use super::transfer::{Location, Transfer};
use crate::diagnostic::Error;
use crate::gpu::Intrinsic;
use crate::ir::{
    Assembly, AssemblyInput, BinaryOperator, Comparison, ConstantId, ConstantKind, Function, FunctionId, GlobalId,
    Instruction, Module, Op, Shape, Space, Type, UNBOUNDED, ValueId, Values,
};
use crate::passes::Options;
use crate::passes::builder::{Rewrite, Rewriter};

/// Returns whether the function changed.
pub fn lower(
    module: &Module,
    memory: &Memory,
    id: FunctionId,
    function: &mut Function,
    options: &Options,
) -> Result<bool, Error> {
    let is_kernel = module.entry_points.iter().any(|entry| entry.function == id);
    let is_concerned = |instruction: &Instruction| match instruction.op {
        Op::Constant(constant) => module.first_address(constant).is_some(),
        _ => instruction.ty.space().is_some(),
    };
    if !is_kernel && !function.instructions.as_slice().iter().any(is_concerned) {
        return Ok(false);
    }
    let rewriter = Rewriter::new(module, function);
    let mut lowerer = Lowerer { rewriter, module, memory, options, id, bases: FxHashMap::default(), error: None };
    lowerer.prologue(is_kernel);
    lowerer.body();
    let Lowerer { rewriter, error, .. } = lowerer;
    *function = rewriter.builder.into_function()?;
    error.map_or(Ok(true), Err)
}

pub struct Lowerer<'m> {
    pub rewriter: Rewriter<'m>,
    pub module: &'m Module,
    pub memory: &'m Memory,
    pub options: &'m Options<'m>,
    id: FunctionId,
    /// The new place for each old local, physical global and pointer that a kernel is given.
    bases: FxHashMap<ValueId, ValueId>,
    error: Option<Error>,
}

impl<'m> Rewrite<'m> for Lowerer<'m> {
    fn rewriter(&mut self) -> &mut Rewriter<'m> {
        &mut self.rewriter
    }

    fn instruction(&mut self, old: ValueId) -> Option<ValueId> {
        let function = self.rewriter.old;
        let (ty, usize) = (function.type_of(old), self.module.usize());
        match *function.op(old) {
            Op::Local(_) | Op::Global(_) => {
                let Node::Root(root) = Node::of(self.id, function, old) else { return None };
                let address = self.memory.variables[&root].address;
                Some(self.builder().bits(ty, address))
            }
            Op::Constant(constant) => Some(self.constant(constant)),
            Op::Cast(base) => Some(self.displaced(base, 0, &[], ty)),
            Op::Offset(base, bytes) => Some(self.displaced(base, bytes, &[], ty)),
            Op::Index { base, index, stride } => {
                let index = self.value(index);
                Some(self.displaced(base, 0, &[Term { index, stride }], ty))
            }
            Op::Distance(end, start) => {
                let [end, start] = [end, start].map(|pointer| self.address(pointer, usize));
                Some(self.builder().binary(BinaryOperator::SubtractWrap, end, start))
            }
            Op::Load { pointer, alignment, is_volatile } => {
                let transfer = Transfer { ty, alignment: alignment.into(), is_volatile, stored: None };
                self.for_each_location(pointer, ty, |this, location| this.transfer(location, transfer))
            }
            Op::Store { pointer, value, alignment, is_volatile } => {
                let (ty, stored) = (function.type_of(value), Some(self.value(value)));
                let transfer = Transfer { ty, alignment: alignment.into(), is_volatile, stored };
                self.for_each_location(pointer, Type::Void, |this, location| this.transfer(location, transfer))
            }
            Op::Atomic { operator, order, is_volatile, pointer, ref operands } => {
                let stored = operands.first().map_or(ty, |&operand| function.type_of(operand));
                let operands = operands.iter().map(|&operand| self.value(operand)).collect();
                let atomic = Atomic { operator, order, is_volatile, operands, ty: stored };
                self.for_each_location(pointer, ty, |this, location| this.atomic(location, &atomic))
            }
            Op::ArrayLength(pointer) => self.for_each_location(pointer, ty, Self::array_length),
            Op::Intrinsic(intrinsic, ref operands) if let Some(position) = intrinsic.row().signature.input() => {
                self.interpolation(intrinsic, operands, position, ty)
            }
            Op::Assembly(ref assembly) => Some(self.assembly(assembly, ty)),
            _ => Some(self.copy(old)),
        }
    }
}

impl Lowerer<'_> {
    /// Declares every local at the top, where any pointer can reach it, and reads what a kernel is given.
    fn prologue(&mut self, is_kernel: bool) {
        for (old, instruction) in self.rewriter.old.instructions.iter() {
            self.builder().span = instruction.span;
            let has_address = match instruction.op {
                Op::Local(_) if self.memory.variables[&Root::Local(self.id, old)].home.is_none() => false,
                Op::Global(id) if self.options.is_physical(self.module.globals[id].space) => true,
                Op::Parameter(_) if is_kernel && instruction.ty.space().is_some() => true,
                Op::Parameter(_)
                    if is_kernel && !instruction.ty.is_native() && !self.module.layout(instruction.ty).has_handle =>
                {
                    self.read_by_value(old);
                    continue;
                }
                _ => continue,
            };
            let base = self.copy(old);
            self.bases.insert(old, base);
            if has_address {
                let address = self.rewriter.builder.add(Op::AddressOf(base), self.module.usize());
                let pointer = self.builder().bitcast(address, instruction.ty);
                self.rewriter.define(old, pointer);
            }
        }
    }

    /// A kernel gets an aggregate as a pointer to a copy that has the host's layout.
    fn read_by_value(&mut self, old: ValueId) {
        let instruction = &self.rewriter.old.instructions[old];
        let base = self.builder().add(instruction.op.clone(), Type::Pointer(Space::Private, None));
        let location = Location::Physical { base, space: Space::Private, offset: 0, terms: Terms::new() };
        if let Some(value) = self.transfer(&location, Transfer::plain(instruction.ty, None)) {
            self.rewriter.define(old, value);
        }
    }

    /// Reports something unsupported, and yields a stand-in for its value.
    pub fn fail(&mut self, what: String, help: &str, ty: Type) -> Option<ValueId> {
        self.error.get_or_insert(Error::unsupported(self.rewriter.builder.span, what).help(help));
        Some(self.builder().undefined(ty))
    }

    /// An old pointer as a new integer of type `ty`.
    fn address(&mut self, pointer: ValueId, ty: Type) -> ValueId {
        let pointer = self.value(pointer);
        let address = self.rewriter.builder.bitcast(pointer, self.module.usize());
        self.builder().convert(address, ty)
    }

    fn displaced(&mut self, base: ValueId, bytes: i64, terms: &[Term], ty: Type) -> ValueId {
        let usize = self.module.usize();
        let (base, step) = (self.address(base, usize), sum(self.builder(), usize, bytes, terms, 1));
        let address = self.builder().binary(BinaryOperator::AddWrap, base, step);
        self.builder().bitcast(address, ty)
    }

    /// Emits `access` for the location of an old pointer, under a test for each if it has several.
    fn for_each_location(
        &mut self,
        pointer: ValueId,
        ty: Type,
        mut access: impl FnMut(&mut Self, &Location) -> Option<ValueId>,
    ) -> Option<ValueId> {
        let locations = self.locations(pointer);
        if let [only] = &locations[..] {
            return access(self, only);
        }
        let initial = self.builder().undefined(if ty == Type::Void { Type::BOOL } else { ty });
        let result = self.builder().variable(initial);
        for (tag, location) in (0..).zip(&locations) {
            let address = self.address(pointer, Type::U32);
            let actual =
                self.builder().binary_with(BinaryOperator::ShiftRight, address, tag_shift(locations.len()).into());
            let is_here = self.builder().compare_with(Comparison::Equal, actual, tag);
            self.store_if(is_here, result, |this| access(this, location));
        }
        (ty != Type::Void).then(|| self.builder().load(result, ty))
    }

    fn locations(&mut self, pointer: ValueId) -> smallvec::SmallVec<[Location; 1]> {
        let (function, memory, module) = (self.rewriter.old, self.memory, self.module);
        let trace = trace(module, function, pointer);
        let (space, is_physical) = (trace.space, self.options.is_physical(trace.space));
        let mut terms = trace.terms.clone();
        for term in &mut terms {
            let index = self.value(term.index);
            term.index = if is_physical { index } else { self.builder().convert(index, Type::U32) };
        }
        if is_physical {
            let base =
                self.bases.get(&trace.origin).copied().unwrap_or_else(|| self.address(trace.origin, module.usize()));
            return [Location::Physical { base, space, offset: trace.offset, terms }].into();
        }
        let node = Node::of(self.id, function, trace.origin);
        let is_direct = matches!(node, Node::Root(_));
        if !is_direct {
            terms.push(Term { index: self.address(trace.origin, Type::U32), stride: 1 });
        }
        let roots = memory.targets(&node, space);
        // Private variables that share pointers also share a home, so any one of them leads there.
        let roots = if space == Space::Private { &roots[..roots.len().min(1)] } else { roots };
        let locations = roots.iter().map(|root| {
            let variable = &memory.variables[root];
            let (base, ty, start) = match (variable.home, *root) {
                (Some((global, start)), _) => (self.global(global), module.globals[global].ty, start),
                (None, Root::Local(_, local)) => (self.bases[&local], variable.ty, 0),
                (None, Root::Global(_)) => unreachable!("a global is its own home"),
            };
            let mode = if ty == variable.ty { memory.mode(module, node, &trace, ty) } else { Mode::Raw };
            let offset = trace.offset + start as i64 - if is_direct { 0 } else { variable.address as i64 };
            Location::Logical(Cursor {
                variable: base,
                space,
                path: Values::new(),
                ty,
                offset,
                terms: terms.clone(),
                mode,
            })
        });
        locations.collect()
    }

    pub fn global(&mut self, id: GlobalId) -> ValueId {
        self.rewriter.builder.add(Op::Global(id), Type::Pointer(self.module.globals[id].space, None))
    }

    /// The addresses that placement has left in a constant are physical, so one that has any is built at run time.
    fn constant(&mut self, id: ConstantId) -> ValueId {
        let (module, usize) = (self.module, self.module.usize());
        if module.first_address(id).is_none() {
            return self.builder().constant(id);
        }
        let op = match module.constants[id].kind {
            ConstantKind::Address { global, offset } => {
                let base = self.global(global);
                let start = self.builder().add(Op::AddressOf(base), usize);
                Op::Bitcast(self.builder().binary_with(BinaryOperator::AddWrap, start, offset))
            }
            ConstantKind::Composite(ref parts) => {
                Op::Construct(parts.iter().map(|&part| self.constant(part)).collect())
            }
            ConstantKind::Repeated(part) => Op::Splat(self.constant(part)),
            ConstantKind::Union { payload, .. } => Op::Reinterpret(self.constant(payload)),
            ConstantKind::Undefined | ConstantKind::Bits(_) => Op::Constant(id),
        };
        self.builder().add(op, module.constants[id].ty)
    }

    fn array_length(&mut self, location: &Location) -> Option<ValueId> {
        if let Location::Logical(cursor) = location
            && let (Space::StorageBuffer, Shape::Record([.., last])) = (cursor.space, self.module.shape(cursor.ty))
            && self.module.size_of(last.ty) == UNBOUNDED
        {
            return Some(self.builder().add(Op::ArrayLength(cursor.variable), Type::U32));
        }
        self.fail(
            "the length of a runtime array that does not end a storage buffer".into(),
            "pass the length separately",
            Type::U32,
        )
    }

    /// An intrinsic whose operand at `position` points to an input of the type `ty`, and must become its place.
    fn interpolation(&mut self, intrinsic: Intrinsic, old: &[ValueId], position: usize, ty: Type) -> Option<ValueId> {
        self.for_each_location(old[position], ty, |this, location| {
            let is_input = matches!(location, Location::Logical(cursor) if cursor.space == Space::Input);
            let (Some(place), true) = (this.place(location, ty), is_input) else {
                let what = "interpolating anything but an input of this stage alone, or a part of one";
                return this.fail(what.into(), "pass the pointer that declares the input", ty);
            };
            let operands = (0..old.len()).map(|at| if at == position { place } else { this.value(old[at]) }).collect();
            Some(this.builder().add(Op::Intrinsic(intrinsic, operands), ty))
        })
    }

    fn assembly(&mut self, old: &Assembly, ty: Type) -> ValueId {
        let mut assembly = Box::new(old.clone());
        let mut copies = Vec::new();
        for (name, input) in &mut assembly.inputs {
            match input {
                AssemblyInput::Value(value) => *value = self.value(*value),
                AssemblyInput::Pointer(pointer, pointee) => {
                    let place = self.assembly_place(*pointer, *pointee, &mut copies);
                    let what = || format!("the operand '{name}' does not point at one variable of its type");
                    let place = place.or_else(|| self.fail(what(), "load the value, and pass that", Type::U32));
                    *pointer = place.unwrap_or(*pointer);
                }
                _ => {}
            }
        }
        let result = self.builder().append(Op::Assembly(assembly), ty);
        for (location, copy, ty) in copies {
            let stored = Some(self.builder().load(copy, ty));
            self.transfer(&location, Transfer::plain(ty, stored));
        }
        result
    }

    /// Private data that is no exact part of a variable is lent as a copy, which `copies` lists.
    fn assembly_place(
        &mut self,
        pointer: ValueId,
        ty: Type,
        copies: &mut Vec<(Location, ValueId, Type)>,
    ) -> Option<ValueId> {
        let [location] = self.locations(pointer).into_inner().ok()?;
        if let Some(place) = self.place(&location, ty) {
            return Some(place);
        }
        if !matches!(&location, Location::Logical(cursor) if cursor.space == Space::Private) {
            return None;
        }
        let contents = self.transfer(&location, Transfer::plain(ty, None))?;
        let copy = self.builder().variable(contents);
        copies.push((location, copy, ty));
        Some(copy)
    }
}
