//! Makes the buffers and the push constants of an OpenCL kernel its parameters, so that one source serves both APIs.
//!
//! After the kernel's own parameters comes a pointer for each binding that its source mentions, in their order, each
//! followed by a length if the buffer ends in a runtime array; and then the push constants. The kernel starts by storing
//! them in private variables, and every mention of a buffer reads those.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::Interface;
use super::adapt::Prologue;
use crate::ir::{
    BinaryOperator, Comparison, ConstantId, ConstantKind, Function, GlobalId, Module, Op, Parameter, Shape, Space,
    Type, UNBOUNDED, ValueId,
};
use crate::passes::globals::{define_global, prepend};
use crate::spirv::REPORT_NAME;

const ADDRESS: Type = Type::Pointer(Space::CrossWorkgroup, None);

/// The private variables that stand for a buffer. They are zero in a kernel that is not given it.
#[derive(Clone, Copy)]
struct Buffer {
    address: GlobalId,
    tail: Option<Tail>,
}

/// The runtime array at the end of a buffer.
#[derive(Clone, Copy)]
struct Tail {
    offset: u64,
    stride: u64,
    /// The variable that holds its length.
    length: GlobalId,
}

type Buffers = BTreeMap<GlobalId, Buffer>;

/// Returns the push constants, which are to become private.
pub fn pass_resources(module: &mut Module, interface: &Interface) -> Vec<GlobalId> {
    let mut buffers = Buffers::new();
    let mut push_constants = Vec::new();
    for &id in interface.globals.iter().flatten() {
        match module.globals[id].space {
            Space::CrossWorkgroup if module.globals[id].binding().is_some() => {
                buffers.entry(id).or_insert_with(|| Buffer::define(module, id));
            }
            Space::PushConstant => push_constants.push(id),
            _ => {}
        }
    }
    for id in module.functions.ids().filter(|_| !buffers.is_empty()) {
        let declaration = module.functions[id].declaration();
        let mut function = std::mem::replace(&mut module.functions[id], declaration);
        redirect(module, &mut function, &buffers);
        module.functions[id] = function;
    }
    for (index, globals) in interface.globals.iter().enumerate() {
        add_parameters(module, index, globals, &buffers);
    }
    push_constants
}

impl Buffer {
    fn define(module: &mut Module, id: GlobalId) -> Self {
        let (name, span) = (module.globals[id].name.clone(), module.globals[id].span);
        let tail = tail_of(module, module.globals[id].ty);
        let mut define = |name: &str, ty| define_global(module, name, ty, Some(ConstantKind::Bits(0u8.into())), span);
        let tail =
            tail.map(|(offset, _, stride)| Tail { offset, stride, length: define(&format!("{name}.len"), Type::U32) });
        Self { address: define(&name, ADDRESS), tail }
    }
}

/// The offset, the element and the stride of the runtime array that ends a type.
fn tail_of(module: &Module, ty: Type) -> Option<(u64, Type, u64)> {
    match module.shape(ty) {
        _ if module.size_of(ty) != UNBOUNDED => None,
        Shape::Sequence { element, stride, .. } => Some((0, element, stride)),
        Shape::Record([.., last]) => tail_of(module, last.ty).map(|tail| (last.offset + tail.0, tail.1, tail.2)),
        _ => None,
    }
}

/// `globals` are those that the entry point at `index` mentions.
fn add_parameters(module: &mut Module, index: usize, globals: &[GlobalId], buffers: &Buffers) {
    let mut by_binding: BTreeMap<_, Vec<GlobalId>> = BTreeMap::new();
    for &id in globals.iter().filter(|id| buffers.contains_key(id)) {
        by_binding.entry(module.globals[id].binding()).or_default().push(id);
    }
    let function = module.entry_points[index].function;
    for aliases in by_binding.values_mut() {
        // The first gives the name, and the items that the length counts.
        aliases.sort_by_key(|id| (buffers[id].tail.is_none(), *id));
        let (first, parameter) = (buffers[&aliases[0]], buffer_parameter(module, aliases));
        let length = Parameter::new(&format!("{}.len", parameter.name), Type::U32);
        let function = &mut module.functions[function];
        let mut prologue = Prologue { values: Vec::new(), span: function.span };
        let address = receive(&mut prologue, function, parameter);
        let length = first.tail.map(|tail| (receive(&mut prologue, function, length), tail));
        for alias in aliases.iter().map(|id| buffers[id]) {
            store(&mut prologue, function, alias.address, address);
            if let (Some((count, given)), Some(own)) = (length, alias.tail) {
                let count = recount(&mut prologue, function, count, given, own);
                store(&mut prologue, function, own.length, count);
            }
        }
        prepend(function, prologue.values);
    }
    if let Some(&id) = globals.iter().find(|&&id| module.globals[id].space == Space::PushConstant) {
        let (global, function) = (&module.globals[id], &mut module.functions[function]);
        let mut prologue = Prologue { values: Vec::new(), span: global.span };
        let value = receive(&mut prologue, function, Parameter::new(&global.name, global.ty));
        prologue.store_on_entry(function, id, value);
    }
}

/// A buffer that is only a runtime array is a pointer to its items.
fn buffer_parameter(module: &mut Module, aliases: &[GlobalId]) -> Parameter {
    let whole = module.globals[aliases[0]].ty;
    let pointee = if let Some((0, element, _)) = tail_of(module, whole) { element } else { whole };
    Parameter {
        name: module.globals[aliases[0]].name.clone(),
        ty: Type::Pointer(Space::CrossWorkgroup, Some(module.pointees.push(pointee))),
        points_to_constant: aliases.iter().all(|&id| module.globals[id].is_constant),
    }
}

/// Adds a parameter, before the report if there is one, and gives its value.
fn receive(prologue: &mut Prologue, function: &mut Function, parameter: Parameter) -> ValueId {
    let has_report = function.parameters.last().is_some_and(|last| last.name == REPORT_NAME);
    let (position, ty) = (function.parameters.len() - usize::from(has_report), parameter.ty);
    function.parameters.insert(position, parameter);
    for instruction in function.instructions.as_mut_slice() {
        if instruction.op == Op::Parameter(position as u32) {
            instruction.op = Op::Parameter(position as u32 + 1);
        }
    }
    prologue.add(function, Op::Parameter(position as u32), ty)
}

fn store(prologue: &mut Prologue, function: &mut Function, global: GlobalId, value: ValueId) {
    let pointer = prologue.add(function, Op::Global(global), Type::GENERIC);
    prologue.add(function, Op::store(pointer, value), Type::Void);
}

/// How many items of `own` fit in the buffer that has `count` of `given`.
fn recount(prologue: &mut Prologue, function: &mut Function, count: ValueId, given: Tail, own: Tail) -> ValueId {
    if (given.offset, given.stride) == (own.offset, own.stride) {
        return count;
    }
    let steps = [
        (BinaryOperator::MultiplyWrap, given.stride),
        (BinaryOperator::AddWrap, given.offset),
        (BinaryOperator::SubtractSaturate, own.offset),
        (BinaryOperator::Divide, own.stride),
    ];
    steps.into_iter().fold(count, |total, (operator, number)| {
        let number = prologue.add(function, Op::Bits(number), Type::U32);
        prologue.add(function, Op::Binary(operator, total, number), Type::U32)
    })
}

/// Replaces the addresses of buffers in a function, and the lengths of their arrays.
fn redirect(module: &Module, function: &mut Function, buffers: &Buffers) {
    let prologue = Prologue { values: Vec::new(), span: function.span };
    let mut redirector = Redirector { module, function, buffers, prologue };
    let mut lengths = FxHashMap::default();
    for value in redirector.function.instructions.ids() {
        if let Op::ArrayLength { array, stride } = *redirector.function.op(value) {
            lengths.extend(redirector.length(value, array, stride).map(|before| (value, before)));
        }
    }
    let mut moved = Vec::new();
    for value in redirector.function.instructions.ids() {
        if let Op::Constant(constant) = *redirector.function.op(value)
            && let Some(op) = redirector.computation(constant)
        {
            redirector.function.instructions[value].op = op;
            redirector.prologue.values.push(value);
            moved.push(value);
        }
    }
    let prologue = redirector.prologue.values;
    for region in function.regions.as_mut_slice() {
        let kept = std::mem::take(region).into_iter().filter(|value| moved.binary_search(value).is_err());
        *region = kept.flat_map(|value| lengths.remove(&value).into_iter().flatten().chain([value])).collect();
    }
    prepend(function, prologue);
}

struct Redirector<'r> {
    module: &'r Module,
    function: &'r mut Function,
    buffers: &'r Buffers,
    prologue: Prologue,
}

impl Redirector<'_> {
    /// The operation that gives a constant's value, if it holds the address of a buffer.
    fn computation(&mut self, id: ConstantId) -> Option<Op> {
        let mut has_buffer = false;
        self.module.for_each_address(id, &mut |global| has_buffer |= self.buffers.contains_key(&global));
        Some(match self.module.constants[id].kind {
            _ if !has_buffer => return None,
            ConstantKind::Address { global, offset } => {
                let start = self.prologue.load(self.function, self.buffers[&global].address, Space::Private, ADDRESS);
                Op::Offset(start, offset as i64)
            }
            ConstantKind::Composite(ref parts) => Op::Construct(parts.iter().map(|&part| self.value(part)).collect()),
            ConstantKind::Repeated(part) => Op::Splat(self.value(part)),
            ConstantKind::Union { member, payload } => Op::Wrap { member, payload: self.value(payload) },
            ConstantKind::Undefined | ConstantKind::Bits(_) => return None,
        })
    }

    fn value(&mut self, id: ConstantId) -> ValueId {
        let op = self.computation(id).unwrap_or(Op::Constant(id));
        self.prologue.add(self.function, op, self.module.constants[id].ty)
    }

    /// Makes `value` the length of the buffer's array that starts at a pointer. Returns what must come before it.
    fn length(&mut self, value: ValueId, array: ValueId, stride: u64) -> Option<Vec<ValueId>> {
        let known = if let Op::Constant(constant) = *self.function.op(array) {
            self.module.first_address(constant)
        } else {
            None
        };
        let mut candidates: Vec<_> = (self.buffers.iter())
            .filter(|(id, _)| known.is_none_or(|known| known == **id))
            .filter_map(|(_, buffer)| Some((buffer.address, buffer.tail.filter(|tail| tail.stride == stride)?)))
            .collect();
        let (_, last) = candidates.pop()?;
        let (function, span) = (&mut *self.function, self.prologue.span);
        let mut before = Prologue { values: Vec::new(), span };
        let mut length = before.load(function, last.length, Space::Private, Type::U32);
        for (address, tail) in candidates {
            let address = before.load(function, address, Space::Private, ADDRESS);
            let start = before.add(function, Op::Offset(address, tail.offset as i64), function.type_of(array));
            let condition = before.add(function, Op::Compare(Comparison::Equal, start, array), Type::BOOL);
            let if_true = before.load(function, tail.length, Space::Private, Type::U32);
            length = before.add(function, Op::Select { condition, if_true, if_false: length }, Type::U32);
        }
        function.instructions[value].op = Op::Convert(length);
        Some(before.values)
    }
}
