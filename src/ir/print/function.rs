//! One function as text: `%result: type = mnemonic(immediates) operands { regions }` for each instruction.
//!
//! A float mode other than `fused` comes before the mnemonic.

use std::fmt::{self, Formatter};

use super::spelling::{Spelling, list, number, quoted};
use crate::index::Table;
use crate::ir::{Assembly, AssemblyInput, FloatMode, Function, FunctionId, Op, RegionId, Type, ValueId};
use crate::named::Named;

pub fn write_function(spelling: &Spelling, id: FunctionId, out: &mut Formatter) -> fmt::Result {
    let function = &spelling.module.functions[id];
    let parameters = list(function.parameters.iter().map(|parameter| spelling.ty(parameter.ty)));
    write!(out, "fn {}({parameters}) {}", spelling.functions[id], spelling.ty(function.result))?;
    if function.is_noinline {
        write!(out, " noinline")?;
    }
    if let Some(body) = function.body {
        Printer { spelling, function, numbers: number_values(function) }.write_region(body, 0, out)?;
    }
    writeln!(out)
}

/// Numbers the values and the targets of jumps in program order, so that the text does not depend on their ids.
fn number_values(function: &Function) -> Table<ValueId, Option<usize>> {
    let mut is_target: Table<ValueId, bool> = vec![false; function.instructions.len()].into();
    function.walk(|_, instruction| {
        if let Op::Break { target, .. } | Op::Continue(target) = instruction.op {
            is_target[target] = true;
        }
    });
    let mut named = Vec::new();
    function.walk(|value, instruction| match instruction.op {
        // The phi may be listed later, or nowhere.
        Op::Assign { phi, .. } => named.push(phi),
        _ if instruction.op.is_leaf() => {}
        _ if instruction.ty != Type::Void || is_target[value] => named.push(value),
        _ => {}
    });
    let (mut numbers, mut next) = (Table::<ValueId, _>::from(vec![None; function.instructions.len()]), 0..);
    for value in named {
        numbers[value] = numbers[value].or_else(|| next.next());
    }
    numbers
}

struct Printer<'m> {
    spelling: &'m Spelling<'m>,
    function: &'m Function,
    numbers: Table<ValueId, Option<usize>>,
}

impl Printer<'_> {
    fn write_region(&self, region: RegionId, depth: usize, out: &mut Formatter) -> fmt::Result {
        let values = &self.function.regions[region];
        if values.iter().all(|&value| self.function.op(value).is_leaf()) {
            return write!(out, " {{}}");
        }
        writeln!(out, " {{")?;
        for &value in values.iter().filter(|&&value| !self.function.op(value).is_leaf()) {
            self.write_instruction(value, depth + 1, out)?;
        }
        write!(out, "{:1$}}}", "", 4 * depth)
    }

    fn write_instruction(&self, value: ValueId, depth: usize, out: &mut Formatter) -> fmt::Result {
        let (op, ty) = (self.function.op(value), self.function.type_of(value));
        write!(out, "{:1$}", "", 4 * depth)?;
        match self.numbers[value] {
            Some(number) if ty == Type::Void => write!(out, "%{number} = ")?,
            Some(number) => write!(out, "%{number}: {} = ", self.spelling.ty(ty))?,
            None => {}
        }
        let float_mode = self.function.instructions[value].float_mode;
        if float_mode != FloatMode::Fused && self.function.has_float_mode(op, ty) {
            write!(out, "{} ", float_mode.name())?;
        }
        write!(out, "{}", self.mnemonic(op))?;
        let mut operands = Vec::new();
        op.for_each_operand(|operand| operands.push(self.operand(operand)));
        if !operands.is_empty() {
            write!(out, " {}", operands.join(", "))?;
        }
        for inner in op.regions() {
            self.write_region(inner, depth, out)?;
        }
        writeln!(out)
    }

    /// A value that floats is written out, after its type.
    fn operand(&self, value: ValueId) -> String {
        if let Some(number) = self.numbers[value] {
            return format!("%{number}");
        }
        let ty = self.function.type_of(value);
        let declared = |index: u32| self.function.parameters[index as usize].ty;
        let literal = match *self.function.op(value) {
            Op::Global(id) => return format!("@{}", self.spelling.globals[id]),
            Op::Constant(id) => return format!("const {} {}", self.spelling.ty(ty), self.spelling.constant(id)),
            Op::Parameter(index) if declared(index).is_like(ty) => return format!("${index}"),
            Op::Parameter(index) => format!("${index}"),
            Op::Bits(bits) => number(ty, &bits.into()),
            Op::Undefined => "undefined".into(),
            Op::Construct(ref parts) => format!("{{{}}}", list(parts.iter().map(|&part| self.operand(part)))),
            Op::Splat(part) => format!("{{{}, ...}}", self.operand(part)),
            _ => "unlisted".into(),
        };
        format!("{} {literal}", self.spelling.ty(ty))
    }

    /// The name of an instruction, with whatever it holds besides operands and regions.
    fn mnemonic(&self, op: &Op) -> String {
        let (spelling, volatile) = (self.spelling, if op.is_volatile() { "volatile " } else { "" });
        match op {
            Op::Unary(operator, _) => operator.name().into(),
            Op::Binary(operator, ..) => operator.name().into(),
            Op::Compare(comparison, ..) => comparison.name().into(),
            Op::MultiplyAdd(..) => "multiply_add".into(),
            Op::MultiplyHigh(..) => "multiply_high".into(),
            Op::Scale(..) => "scale".into(),
            Op::Convert(_) => "convert".into(),
            Op::Bitcast(_) => "bitcast".into(),
            Op::Select { .. } => "select".into(),
            Op::Reduce(operator, _) => format!("reduce({})", operator.name()),
            Op::Construct(_) => "construct".into(),
            Op::Splat(_) => "splat".into(),
            Op::Wrap { member, .. } => format!("wrap({member})"),
            Op::Extract(_, index) => format!("extract({index})"),
            Op::Insert { lane, .. } => format!("insert({lane})"),
            Op::Shuffle(_, _, lanes) => format!("shuffle({})", list(lanes)),
            Op::Copy(_) => "copy".into(),
            Op::Reinterpret(_) => "reinterpret".into(),
            Op::Local(local) => {
                format!("local({}, {}, {})", quoted(&local.name), spelling.ty(local.ty), local.alignment)
            }
            Op::Spill(_) => "spill".into(),
            Op::Offset(_, bytes) => format!("offset({bytes})"),
            Op::Index { stride, .. } => format!("index({stride})"),
            Op::Cast(_) => "cast".into(),
            Op::Distance(..) => "distance".into(),
            Op::Load { alignment, .. } => format!("load({volatile}{alignment})"),
            Op::Store { alignment, .. } => format!("store({volatile}{alignment})"),
            Op::ArrayLength { stride, .. } => format!("array_length({stride})"),
            Op::Atomic { operator, order, .. } => format!("atomic({volatile}{}, {})", operator.name(), order.name()),
            Op::Access(..) => "access".into(),
            Op::Element { pointee, .. } => format!("element({})", spelling.ty(*pointee)),
            Op::AddressOf(_) => "address_of".into(),
            Op::Call(callee, _) => format!("call({})", spelling.functions[*callee]),
            Op::CallIndirect(..) => "call_indirect".into(),
            Op::Intrinsic(intrinsic, _) => format!("intrinsic({})", intrinsic.name()),
            Op::Assembly(assembly) => format!("assembly({})", self.assembly(assembly)),
            Op::Block(_) => "block".into(),
            Op::If { .. } => "if".into(),
            Op::Switch(switch) => {
                format!("switch({})", list(switch.cases.iter().map(|case| format!("[{}]", list(&case.values)))))
            }
            Op::Loop(_) => "loop".into(),
            Op::Break { target, .. } => format!("break({})", self.operand(*target)),
            Op::Continue(target) => format!("continue({})", self.operand(*target)),
            Op::Return(_) => "return".into(),
            Op::Abort => "abort".into(),
            Op::Unreachable => "unreachable".into(),
            Op::Phi => "phi".into(),
            Op::Assign { phi, .. } => format!("assign({})", self.operand(*phi)),
            Op::Parameter(_) | Op::Bits(_) | Op::Constant(_) | Op::Undefined | Op::Global(_) => {
                unreachable!("a leaf is written only as an operand")
            }
        }
    }

    /// The inputs that are values or pointers take the operands in turn.
    fn assembly(&self, assembly: &Assembly) -> String {
        let spelling = self.spelling;
        let mut items = vec![quoted(&spelling.module.templates[assembly.template].text)];
        if assembly.is_volatile {
            items.push("volatile".into());
        }
        items.extend(assembly.output.iter().map(|name| format!("output {}", quoted(name))));
        for (name, input) in &assembly.inputs {
            let kind = match *input {
                AssemblyInput::Value(_) => "value".into(),
                AssemblyInput::Pointer(_, pointee) => format!("pointer {}", spelling.ty(pointee)),
                AssemblyInput::Type(ty) => format!("type {}", spelling.ty(ty)),
                AssemblyInput::Literal => "literal".into(),
                AssemblyInput::Function(id) => format!("function {}", spelling.functions[id]),
            };
            items.push(format!("{} = {kind}", quoted(name)));
        }
        items.join(", ")
    }
}
