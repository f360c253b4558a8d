//! The functions of the IR. Each is declared, and then defined at most once: nothing can reach a finished body to
//! change it.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::diagnostic::Error;
use crate::index::Table;
use crate::ir::{self, Function, FunctionId, Instruction, Op, RegionId, Type, ValueId, Values};
use crate::sema::Query;
use crate::source::Span;

#[derive(Default)]
pub struct Functions {
    table: Table<FunctionId, Function>,
    /// Of all that are defined.
    instruction_count: usize,
    /// The `extern` functions that are called.
    pub wanted: BTreeSet<FunctionId>,
    /// The exported functions that can be called.
    pub exported: FxHashMap<String, FunctionId>,
    /// An empty buffer, which has grown to fit the bodies that were built in it.
    pub scratch: Vec<Instruction>,
}

impl Functions {
    /// Adds a function that has no body yet.
    pub fn declare(
        &mut self,
        name: String,
        parameters: Vec<ir::Parameter>,
        result: Type,
        is_noinline: bool,
        span: Span,
    ) -> FunctionId {
        let (instructions, regions) = (Table::default(), Table::default());
        self.table.push(Function { name, parameters, result, body: None, is_noinline, instructions, regions, span })
    }

    /// Gives a declared function its body, which is the first of `regions`.
    pub fn define(
        &mut self,
        id: FunctionId,
        instructions: Table<ValueId, Instruction>,
        regions: Table<RegionId, Vec<ValueId>>,
    ) {
        let function = &mut self.table[id];
        assert!(function.body.is_none(), "a function is defined once");
        self.instruction_count += instructions.len();
        (function.body, function.instructions, function.regions) = (regions.ids().next(), instructions, regions);
    }

    /// The instructions of a function, if it is defined.
    pub fn instructions(&self, id: FunctionId) -> Option<&Table<ValueId, Instruction>> {
        self.table[id].body.map(|_| &self.table[id].instructions)
    }

    /// How many instructions the defined functions have.
    pub fn instruction_count(&self) -> usize {
        self.instruction_count
    }

    /// Gives the functions up, for the module.
    pub fn finish(self) -> Table<FunctionId, Function> {
        self.table
    }

    /// Defines a function as a call of another.
    fn forward(&mut self, id: FunctionId, callee: FunctionId) {
        let mut function = self.table[id].declaration();
        let (result, span) = (function.result, function.span);
        let arguments: Values = (0..function.parameters.len())
            .map(|index| function.create(Op::Parameter(index as u32), function.parameters[index].ty, span))
            .collect();
        let call = function.create(Op::Call(callee, arguments.clone()), result, span);
        let exit = function.create(Op::Return((result != Type::Void).then_some(call)), Type::Void, span);
        function.regions.push(arguments.into_iter().chain([call, exit]).collect());
        self.define(id, function.instructions, function.regions);
    }
}

impl Query<'_, '_> {
    /// Defines each called `extern fn` that the program exports under its name. The others are left for the linker.
    pub(super) fn define_exported_externs(&mut self) {
        for wanted in std::mem::take(&mut self.program.functions.wanted) {
            let functions = &mut self.program.functions;
            let declared = &functions.table[wanted];
            let Some(&exported) = functions.exported.get(&declared.name).filter(|&&id| id != wanted) else { continue };
            let defined = &functions.table[exported];
            if have_one_signature(declared, defined) {
                functions.forward(wanted, exported);
            } else {
                let error = Error::new(declared.span, format!("'{}' is exported with another type", declared.name));
                let error = error.note(defined.span, "this is the function that is exported");
                self.record(error);
            }
        }
    }
}

fn have_one_signature(one: &Function, other: &Function) -> bool {
    one.result.is_like(other.result)
        && one.parameters.len() == other.parameters.len()
        && one.parameters.iter().zip(&other.parameters).all(|(one, other)| one.ty.is_like(other.ty))
}
