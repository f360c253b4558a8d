//! Makes a fragment shader print its inputs, in the words that `std/report/printing.zig` uses.

use indexmap::IndexMap;

use super::Wrapper;
use crate::ir::{BinaryOperator, Constant, ConstantKind, FunctionId, GlobalId, Module, Op, Printer, Scalar, Shape};
use crate::ir::{Space, Type, ValueId, Values};
use crate::passes::CallGraph;
use crate::passes::summary::Summary;
use crate::spirv::report::WordKind;

/// Adds a loop that prints a line `name = value` for each input that `entry` reads, the built-in ones included.
pub fn print_inputs(module: &mut Module, entry: FunctionId, printer: Printer, wrapper: &mut Wrapper) {
    let before = std::mem::take(&mut wrapper.values);
    let inputs = inputs_of(module, entry);
    let mut writer = Writer { module, wrapper, printer };
    for (name, global) in inputs {
        writer.text(&format!("{name} = "));
        let value = writer.load(global);
        writer.value(value);
        writer.text("\n");
    }
    let repetition = wrapper.function.create(Op::Unreachable, Type::Void, wrapper.span);
    let condition = wrapper.emit(Op::Call(printer.end_pass, Values::new()), Type::BOOL);
    let exit = wrapper.function.create(Op::Break { target: repetition, value: None }, Type::Void, wrapper.span);
    let [then, otherwise] = [Vec::new(), vec![exit]].map(|arm| wrapper.function.regions.push(arm));
    wrapper.emit(Op::If { condition, then, otherwise }, Type::Void);
    let body = wrapper.function.regions.push(std::mem::replace(&mut wrapper.values, before));
    wrapper.function.instructions[repetition].op = Op::Loop(body);
    wrapper.values.push(repetition);
}

fn inputs_of(module: &Module, entry: FunctionId) -> IndexMap<String, GlobalId> {
    let summaries = module.functions.iter().map(|(id, function)| Summary::of(module, id, function));
    let reached = CallGraph::new(module, [entry], &summaries.collect::<Vec<_>>().into()).order;
    let mut inputs = IndexMap::new();
    for (_, instruction) in reached.iter().flat_map(|&id| module.functions[id].instructions.iter()) {
        let Op::Constant(constant) = instruction.op else { continue };
        module.for_each_address(constant, &mut |id| {
            if module.globals[id].space == Space::Input {
                inputs.insert(module.globals[id].name.clone(), id);
            }
        });
    }
    inputs
}

struct Writer<'w> {
    module: &'w mut Module,
    wrapper: &'w mut Wrapper,
    printer: Printer,
}

impl Writer<'_> {
    fn load(&mut self, global: GlobalId) -> ValueId {
        let ty = Type::Pointer(Space::Input, None);
        let address = self.module.constants.push(Constant { ty, kind: ConstantKind::Address { global, offset: 0 } });
        let pointer = self.wrapper.emit(Op::Constant(address), ty);
        self.wrapper.emit(Op::load(pointer), self.module.globals[global].ty)
    }

    fn put(&mut self, word: ValueId) {
        self.wrapper.call(self.printer.put, Values::from_slice(&[word]));
    }

    fn known(&mut self, text: &str) -> ValueId {
        self.module.texts.push(text.into());
        self.wrapper.word(WordKind::Known.with(self.module.texts.len() as u32 - 1))
    }

    fn text(&mut self, text: &str) {
        let word = self.known(text);
        self.put(word);
    }

    fn value(&mut self, value: ValueId) {
        let ty = self.wrapper.function.type_of(value);
        let parts: Vec<(String, Type)> = match (ty, self.module.shape(ty)) {
            (Type::Scalar(scalar), _) => return self.scalar(value, scalar),
            (_, Shape::Record(members)) => {
                members.iter().map(|member| (format!(".{} = ", member.name), member.ty)).collect()
            }
            (_, shape) => (0..shape.count()).map(|index| (String::new(), shape.part(index).0)).collect(),
        };
        for (index, (label, ty)) in (0..).zip(parts) {
            self.text(&format!("{}{label}", if index == 0 { "{ " } else { ", " }));
            let part = self.wrapper.emit(Op::Extract(value, index), ty);
            self.value(part);
        }
        self.text(" }");
    }

    fn scalar(&mut self, value: ValueId, scalar: Scalar) {
        let (kind, integer) = match scalar {
            Scalar::Bool => {
                let [if_true, if_false] = ["true", "false"].map(|text| self.known(text));
                let word = self.wrapper.emit(Op::Select { condition: value, if_true, if_false }, Type::U32);
                return self.put(word);
            }
            Scalar::Int { signed, .. } => (if signed { WordKind::Signed } else { WordKind::Unsigned }, value),
            Scalar::Float { bits } => (WordKind::Float, self.wrapper.emit(Op::Bitcast(value), Type::unsigned(bits))),
        };
        let header = self.wrapper.word(kind.with(scalar.bits().into()));
        self.put(header);
        for shift in (0..scalar.bits()).step_by(32) {
            let (amount, ty) = (self.wrapper.word(shift.into()), self.wrapper.function.type_of(integer));
            let shifted = self.wrapper.emit(Op::Binary(BinaryOperator::ShiftRight, integer, amount), ty);
            let word = self.wrapper.emit(Op::Convert(shifted), Type::U32);
            self.put(word);
        }
    }
}
