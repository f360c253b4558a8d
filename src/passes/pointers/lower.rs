//! Rewrites one function for the placement of variables.

use rustc_hash::FxHashMap;

use super::addresses::band;
use super::atomics::Atomic;
use super::cursor::sum;
use super::flow::Root;
use super::placement::Memory;
use super::trace::{Term, Terms};
use super::transfer::{Location, Transfer};
use super::words::InitialWords;
use crate::diagnostic::Error;
use crate::ir::{
    Assembly, AssemblyInput, BUFFER_STRIDE, BinaryOperator, Comparison, ConstantId, ConstantKind, Function, FunctionId,
    GlobalId, Instruction, Module, Op, Space, Type, ValueId,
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
    if let (true, Some(initial)) = (is_kernel, memory.initial_words) {
        lowerer.initialise_words(initial);
    }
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
    pub id: FunctionId,
    /// The new place for each old local, physical global and pointer that a kernel is given.
    pub bases: FxHashMap<ValueId, ValueId>,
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
                let root =
                    if let Op::Global(id) = *function.op(old) { Root::Global(id) } else { Root::Local(self.id, old) };
                let address = self.memory.address_of(self.module, root)?;
                Some(self.builder().bits(ty, address))
            }
            Op::Constant(constant) => Some(self.constant(constant)),
            Op::Cast(base) => Some(self.displaced(base, 0, &[], ty)),
            Op::Offset(base, bytes) => Some(self.displaced(base, bytes, &[], ty)),
            Op::Index { base, index, stride } => {
                let index = self.value(index);
                let stride = if stride == BUFFER_STRIDE { self.memory.buffer_stride } else { stride };
                Some(self.displaced(base, 0, &[Term { index, stride }], ty))
            }
            Op::Distance(end, start) => {
                let [end, start] = [end, start].map(|pointer| self.address(pointer, usize));
                Some(self.builder().binary(BinaryOperator::SubtractWrap, end, start))
            }
            Op::Load { alignment, is_volatile, .. } => {
                let transfer = Transfer { ty, alignment: alignment.into(), is_volatile, stored: None };
                self.for_each_location(old, |this, location| this.transfer(location, transfer))
            }
            Op::Store { value, alignment, is_volatile, .. } => {
                let (ty, stored) = (function.type_of(value), Some(self.value(value)));
                let transfer = Transfer { ty, alignment: alignment.into(), is_volatile, stored };
                self.for_each_location(old, |this, location| this.transfer(location, transfer))
            }
            Op::Atomic { operator, order, is_volatile, ref operands, .. } => {
                let stored = operands.first().map_or(ty, |&operand| function.type_of(operand));
                let operands = operands.iter().map(|&operand| self.value(operand)).collect();
                let atomic = Atomic { operator, order, is_volatile, operands, ty: stored };
                self.for_each_location(old, |this, location| this.atomic(location, &atomic))
            }
            Op::ArrayLength { .. } => self.for_each_location(old, Self::array_length),
            Op::Intrinsic(intrinsic, ref operands) if let Some(position) = intrinsic.row().signature.pointer() => {
                self.intrinsic_on_memory(old, intrinsic, operands, position)
            }
            Op::Assembly(ref assembly) => Some(self.assembly(old, assembly)),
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

    fn initialise_words(&mut self, InitialWords { table, words, count }: InitialWords) {
        let ([table, words], count) = ([table, words].map(|global| self.global(global)), self.builder().word(count));
        self.repeat(count, |this, index| {
            let builder = this.builder();
            let [from, to] = [table, words]
                .map(|array| builder.add(Op::Access(array, [index].into_iter().collect()), Type::GENERIC));
            let word = builder.load(from, Type::U32);
            builder.store(to, word);
        });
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
    pub fn address(&mut self, pointer: ValueId, ty: Type) -> ValueId {
        let pointer = self.value(pointer);
        let address = self.rewriter.builder.bitcast(pointer, self.module.usize());
        self.builder().convert(address, ty)
    }

    fn displaced(&mut self, base: ValueId, bytes: i64, terms: &[Term], ty: Type) -> ValueId {
        let (usize, from) = (self.module.usize(), self.rewriter.old.type_of(base));
        let (base, step) = (self.address(base, usize), sum(self.builder(), usize, bytes, terms, 1));
        let address = self.builder().binary(BinaryOperator::AddWrap, base, step);
        self.pointer_from(address, from, ty)
    }

    /// A pointer of the type `to`, from the address that one of the type `from` holds.
    fn pointer_from(&mut self, address: ValueId, from: Type, to: Type) -> ValueId {
        let [from_band, to_band] = [from, to].map(|ty| ty.space().map_or(0, |space| band(space, self.options)));
        let builder = self.builder();
        if from_band == to_band {
            return builder.bitcast(address, to);
        }
        let moved = builder.binary_with(BinaryOperator::AddWrap, address, from_band.wrapping_sub(to_band));
        let is_null = builder.compare_with(Comparison::Equal, address, 0);
        let address = builder.select(is_null, address, moved);
        builder.bitcast(address, to)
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
                let (address, from) =
                    (self.builder().binary_with(BinaryOperator::AddWrap, start, offset), self.builder().type_of(base));
                return self.pointer_from(address, from, module.constants[id].ty);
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

    fn assembly(&mut self, value: ValueId, old: &Assembly) -> ValueId {
        let ty = self.rewriter.old.type_of(value);
        let mut assembly = Box::new(old.clone());
        let mut copies = Vec::new();
        for (name, input) in &mut assembly.inputs {
            match input {
                AssemblyInput::Value(operand) => *operand = self.value(*operand),
                AssemblyInput::Pointer(pointer, pointee) => {
                    let place = self.assembly_place(value, *pointer, *pointee, &mut copies);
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
        assembly: ValueId,
        pointer: ValueId,
        ty: Type,
        copies: &mut Vec<(Location, ValueId, Type)>,
    ) -> Option<ValueId> {
        let location = self.only_location(assembly, (pointer, ty))?;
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
