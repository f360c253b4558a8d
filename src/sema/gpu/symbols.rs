//! Joins each `extern fn` to the function that the same program exports under its name.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::diagnostic::Error;
use crate::ir::{Function, FunctionId, Op, Type, Values};
use crate::sema::Sema;

#[derive(Default)]
pub struct Symbols {
    /// The `extern` functions that are called.
    pub wanted: BTreeSet<FunctionId>,
    /// The exported functions that can be called.
    pub exported: FxHashMap<String, FunctionId>,
}

impl Sema<'_> {
    /// Defines each called `extern fn` that the program exports. The others are left for the linker.
    pub(in crate::sema) fn define_exported_externs(&mut self) {
        for wanted in std::mem::take(&mut self.symbols.wanted) {
            let declared = &self.module.functions[wanted];
            let Some(&exported) = self.symbols.exported.get(&declared.name).filter(|&&id| id != wanted) else {
                continue;
            };
            let defined = &self.module.functions[exported];
            if have_one_signature(declared, defined) {
                forward(&mut self.module.functions[wanted], exported);
            } else {
                let error = Error::new(declared.span, format!("'{}' is exported with another type", declared.name));
                let _ = self.raise::<()>(error.note(defined.span, "this is the function that is exported"));
            }
        }
    }
}

fn have_one_signature(one: &Function, other: &Function) -> bool {
    one.result.is_like(other.result)
        && one.parameters.len() == other.parameters.len()
        && one.parameters.iter().zip(&other.parameters).all(|(one, other)| one.ty.is_like(other.ty))
}

/// Gives `function` a body that calls `callee`.
fn forward(function: &mut Function, callee: FunctionId) {
    let (result, span) = (function.result, function.span);
    let arguments: Values = (0..function.parameters.len())
        .map(|index| function.create(Op::Parameter(index as u32), function.parameters[index].ty, span))
        .collect();
    let call = function.create(Op::Call(callee, arguments.clone()), result, span);
    let exit = function.create(Op::Return((result != Type::Void).then_some(call)), Type::Void, span);
    function.body = Some(function.regions.push(arguments.into_iter().chain([call, exit]).collect()));
}
