//! One specialization id for two constants of one entry point.

use rustc_hash::FxHashMap;

use super::Subject;
use crate::diagnostic::Error;
use crate::gpu::Intrinsic;
use crate::ir::{Function, FunctionId, Module, Op, Type, ValueId};
use crate::source::Span;

/// A use of a constant.
struct Constant<'m> {
    id: u64,
    /// `None` for an extent of the workgroup. It may be empty.
    name: Option<&'m str>,
    ty: Type,
    default: &'m Op,
    span: Span,
    function: FunctionId,
}

/// `functions` include all of one entry point's that use such a constant.
pub fn reused_ids(Subject { module, calls, summaries, .. }: Subject, functions: &[FunctionId]) -> Vec<Error> {
    let mut uses = Vec::new();
    for &id in functions.iter().filter(|&&id| summaries[id].has_specialization) {
        module.functions[id].walk(|value, _| add_uses(module, id, value, &mut uses));
    }
    let (mut known, mut warnings) = (FxHashMap::<u64, Vec<&Constant>>::default(), Vec::new());
    for constant in &uses {
        let earlier = known.entry(constant.id).or_default();
        if earlier.iter().any(|other| other.name == constant.name && other.agrees_with(constant)) {
            continue;
        }
        if let Some(other) = earlier.iter().find(|other| !other.agrees_with(constant)) {
            let (own, others) = (constant.describe(), other.describe());
            let message = format!("{own} and {others} both have the specialization id {}", constant.id);
            let warning =
                Error::new(constant.span, message).help("the host cannot set them apart; give one another id");
            warnings
                .push(calls.with_chain(module, constant.function, warning).note(other.span, "the other is used here"));
        }
        earlier.push(constant);
    }
    warnings
}

impl Constant<'_> {
    /// A constant may well stand for an extent of the workgroup, under a name of its own.
    fn agrees_with(&self, other: &Self) -> bool {
        let is_integer = |ty: Type| !ty.is_float() && ty != Type::BOOL;
        self.default == other.default
            && match (self.name, other.name) {
                (Some(own), Some(others)) => {
                    (own == others || own.is_empty() || others.is_empty()) && self.ty == other.ty
                }
                _ => is_integer(self.ty) && is_integer(other.ty),
            }
    }

    fn describe(&self) -> String {
        match self.name {
            None => "the size of the workgroup".into(),
            Some("") => "a constant".into(),
            Some(name) => format!("'{name}'"),
        }
    }
}

fn add_uses<'m>(module: &'m Module, id: FunctionId, value: ValueId, uses: &mut Vec<Constant<'m>>) {
    let function = &module.functions[id];
    let Op::Intrinsic(intrinsic, operands) = function.op(value) else { return };
    let mut add = |number: Option<u64>, name, default: ValueId| {
        let (ty, default, span) = (function.type_of(default), function.op(default), function.instructions[value].span);
        uses.extend(number.map(|number| Constant { id: number, name, ty, default, span, function: id }));
    };
    match (intrinsic, &operands[..]) {
        (Intrinsic::Specialization, &[default, number, name]) => {
            let name = literal(function, name).and_then(|position| module.texts.get(position as usize));
            add(literal(function, number), Some(name.map_or("", String::as_str)), default);
        }
        (Intrinsic::WorkgroupSize, &[x, y, z, first]) => {
            for (axis, default) in (0..).zip([x, y, z]) {
                add(literal(function, first).map(|first| first + axis), None, default);
            }
        }
        _ => {}
    }
}

fn literal(function: &Function, value: ValueId) -> Option<u64> {
    if let Op::Bits(bits) = *function.op(value) { Some(bits) } else { None }
}
