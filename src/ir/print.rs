//! The IR as text, for `--emit ir`.

use std::fmt::{self, Formatter};

use super::{AssemblyInput, ConstantId, ConstantKind, Definition, Function, Module, Op, RegionId, Type, ValueId};
use crate::index::Id;
use crate::named::Named;

pub fn print(module: &Module) -> String {
    fmt::from_fn(|out| write_module(module, out)).to_string()
}

impl Module {
    /// A type, spelled much as in the source.
    pub fn type_name(&self, ty: Type) -> String {
        match ty {
            Type::Void => "void".into(),
            Type::Scalar(scalar) => scalar.to_string(),
            Type::Vector(scalar, lanes) => format!("@Vector({lanes}, {scalar})"),
            Type::Pointer(space, _) => format!("*addrspace(.{})", space.name()),
            Type::Defined(id) => match &self.definitions[id] {
                Definition::Array { element, length, .. } => format!("[{length}]{}", self.type_name(*element)),
                Definition::RuntimeArray { element, .. } => format!("[_]{}", self.type_name(*element)),
                Definition::Struct(record) | Definition::Union { record, .. } => record.name.clone(),
                Definition::Opaque(opaque) => opaque.kind.row().description.into(),
            },
        }
    }

    fn constant_text(&self, id: ConstantId) -> String {
        match &self.constants[id].kind {
            ConstantKind::Undefined => "undefined".into(),
            ConstantKind::Bits(bits) => bits.to_string(),
            ConstantKind::Composite(parts) => format!("{{{}}}", list(parts.iter().map(|&id| self.constant_text(id)))),
            ConstantKind::Repeated(part) => format!("{{{}, ...}}", self.constant_text(*part)),
            ConstantKind::Union { member, payload } => format!("{{.{member} = {}}}", self.constant_text(*payload)),
            ConstantKind::Address { global, offset } => format!("@{}+{offset}", global.index()),
        }
    }
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

fn write_module(module: &Module, out: &mut Formatter) -> fmt::Result {
    for (id, global) in module.globals.iter() {
        let keyword = if global.is_constant { "const" } else { "var" };
        write!(
            out,
            "{keyword} @{} {:?}: {} in {:?}",
            id.index(),
            global.name,
            module.type_name(global.ty),
            global.space
        )?;
        global.decoration.map_or(Ok(()), |decoration| write!(out, " {decoration:?}"))?;
        global.initializer.map_or(Ok(()), |constant| write!(out, " = {}", module.constant_text(constant)))?;
        writeln!(out)?;
    }
    for entry in &module.entry_points {
        writeln!(out, "entry {:?} = {} {:?}", entry.name, module.functions[entry.function].name, entry.stage)?;
    }
    for (_, function) in module.functions.iter() {
        let Some(body) = function.body else { continue };
        let parameters = list(function.parameters.iter().map(|parameter| module.type_name(parameter.ty)));
        write!(out, "\nfn {}({parameters}) {} ", function.name, module.type_name(function.result))?;
        Printer { module, function }.region(body, 0, out)?;
        writeln!(out)?;
    }
    Ok(())
}

struct Printer<'m> {
    module: &'m Module,
    function: &'m Function,
}

impl Printer<'_> {
    fn region(&self, region: RegionId, depth: usize, out: &mut Formatter) -> fmt::Result {
        writeln!(out, "{{")?;
        for &value in self.function.regions[region].iter().filter(|&&value| !self.function.op(value).is_leaf()) {
            let (op, ty) = (self.function.op(value), self.function.type_of(value));
            write!(out, "{:1$}", "", 4 * depth + 4)?;
            if ty != Type::Void {
                write!(out, "%{}: {} = ", value.index(), self.module.type_name(ty))?;
            } else if op.is_construct() {
                write!(out, "%{}: ", value.index())?;
            }
            write!(out, "{}", self.mnemonic(op))?;
            let mut operands = Vec::new();
            op.for_each_operand(|operand| operands.push(self.operand(operand)));
            if !operands.is_empty() {
                write!(out, " {}", operands.join(", "))?;
            }
            for inner in op.regions() {
                write!(out, " ")?;
                self.region(inner, depth + 1, out)?;
            }
            writeln!(out)?;
        }
        write!(out, "{:1$}}}", "", 4 * depth)
    }

    fn operand(&self, value: ValueId) -> String {
        match self.function.op(value) {
            Op::Parameter(index) => format!("${index}"),
            Op::Bits(bits) => bits.to_string(),
            Op::Constant(id) => self.module.constant_text(*id),
            Op::Undefined => "undefined".into(),
            Op::Global(id) => format!("@{}", id.index()),
            _ => format!("%{}", value.index()),
        }
    }

    /// The name of an instruction, with whatever it holds besides operands and regions.
    fn mnemonic(&self, op: &Op) -> String {
        match op {
            Op::Unary(operator, _) => format!("{operator:?}"),
            Op::Binary(operator, ..) => format!("{operator:?}"),
            Op::Compare(comparison, ..) => format!("{comparison:?}"),
            Op::Reduce(operator, _) => format!("Reduce({operator:?})"),
            Op::Wrap { member, .. } => format!("Wrap({member})"),
            Op::Extract(_, index) => format!("Extract({index})"),
            Op::Insert { lane, .. } => format!("Insert({lane})"),
            Op::Shuffle(_, _, lanes) => format!("Shuffle{lanes:?}"),
            Op::Local(local) => format!("Local({:?}: {})", local.name, self.module.type_name(local.ty)),
            Op::Offset(_, bytes) => format!("Offset({bytes})"),
            Op::Index { stride, .. } => format!("Index({stride})"),
            Op::Atomic { operator, order, .. } => format!("Atomic({operator:?}, {order:?})"),
            Op::Call(callee, _) => format!("Call({})", self.module.functions[*callee].name),
            Op::Intrinsic(intrinsic, _) => format!("Intrinsic({})", intrinsic.name()),
            Op::Switch(switch) => {
                format!("Switch({})", list(switch.cases.iter().map(|case| format!("{:?}", case.values))))
            }
            Op::Break { target, .. } => format!("Break(%{})", target.index()),
            Op::Continue(target) => format!("Continue(%{})", target.index()),
            Op::Assign { phi, .. } => format!("Assign(%{})", phi.index()),
            Op::Assembly(assembly) => {
                let inputs = assembly.inputs.iter().map(|(name, input)| match input {
                    AssemblyInput::Type(ty) => format!("{name} = {}", self.module.type_name(*ty)),
                    _ => name.clone(),
                });
                format!("Assembly({:?}; {})", self.module.templates[assembly.template].text, list(inputs))
            }
            _ => format!("{op:?}").chars().take_while(char::is_ascii_alphabetic).collect(),
        }
    }
}
