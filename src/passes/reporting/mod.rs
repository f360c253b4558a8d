//! Puts each entry point between the two functions through which it reports to the host.
//!
//! ```text
//! main(parameters) { enter(stage);  body(parameters);  leave() }
//! ```
//!
//! A failure ends only the body, so that `leave` still runs. Once aborts are lowered, the body is inlined again.

mod inputs;

use rustc_hash::FxHashSet;

use super::Options;
use crate::diagnostic::Error;
use crate::gpu::Stage;
use crate::ir::{
    Decoration, EntryPoint, Function, FunctionId, GlobalId, Hooks, Module, Op, Parameter, Type, ValueId, Values,
};
use crate::source::Span;
use crate::spirv::REPORT_NAME;

/// Does nothing to a module that has nothing to report.
pub fn wrap_entry_points(module: &mut Module) {
    let Some(reporter) = module.reporter.take() else { return };
    let mut wrapped = FxHashSet::default();
    for EntryPoint { function: id, stage, .. } in module.entry_points.clone() {
        if !wrapped.insert(id) {
            continue;
        }
        let (Hooks { enter, leave }, mut wrapper) = (reporter.hooks[&stage], Wrapper::new(&module.functions[id]));
        let arguments = (0..wrapper.function.parameters.len()).map(|index| wrapper.parameter(index)).collect();
        let mut context = Values::from_slice(&[wrapper.word(stage.row().model as u32)]);
        // A kernel is given its report as a last parameter.
        if let Some(report) = module.functions[enter].parameters.get(1) {
            wrapper.function.parameters.push(Parameter::new(REPORT_NAME, report.ty));
            context.push(wrapper.parameter(wrapper.function.parameters.len() - 1));
        }
        wrapper.call(enter, context);
        if let (Some(printer), Stage::Fragment) = (reporter.inputs, stage) {
            inputs::print_inputs(module, id, printer, &mut wrapper);
        }
        let body = module.functions.push(Function { is_noinline: true, ..module.functions[id].clone() });
        wrapper.call(body, arguments);
        wrapper.call(leave, Values::new());
        module.abort_boundaries.push(body);
        module.functions[id] = wrapper.finish();
    }
}

/// Gives the report the binding that is asked for, or else one that nothing has. `None` if it needs none.
pub fn bind_report(
    module: &mut Module,
    used: &[Vec<GlobalId>],
    options: &Options,
) -> Result<Option<(u32, u32)>, Error> {
    let used = || used.iter().flatten().map(|&id| (id, &module.globals[id]));
    let Some((report, _)) = used().find(|(_, global)| global.name == REPORT_NAME) else { return Ok(None) };
    let user_of = |binding| used().find(|&(id, global)| id != report && global.binding() == Some(binding));
    let wanted = options.reporting.and_then(|reporting| reporting.binding);
    let (set, binding) =
        wanted.or_else(|| (0..).map(|binding| (0, binding)).find(|&at| user_of(at).is_none())).unwrap_or_default();
    if let Some((_, user)) = user_of((set, binding)) {
        let error = Error::new(user.span, format!("'{}' has binding {binding} of set {set}", user.name));
        return Err(error.help("give '--checks' a binding that the program does not use"));
    }
    module.globals[report].decoration = Some(Decoration::Descriptor { set, binding });
    Ok(Some((set, binding)))
}

/// A function that is being written.
struct Wrapper {
    function: Function,
    values: Vec<ValueId>,
    span: Span,
}

impl Wrapper {
    fn new(entry: &Function) -> Self {
        Self { function: entry.declaration(), values: Vec::new(), span: entry.span }
    }

    fn emit(&mut self, op: Op, ty: Type) -> ValueId {
        let value = self.function.create(op, ty, self.span);
        self.values.push(value);
        value
    }

    fn word(&mut self, word: u32) -> ValueId {
        self.emit(Op::Bits(word.into()), Type::U32)
    }

    fn parameter(&mut self, index: usize) -> ValueId {
        self.emit(Op::Parameter(index as u32), self.function.parameters[index].ty)
    }

    fn call(&mut self, callee: FunctionId, arguments: Values) {
        self.emit(Op::Call(callee, arguments), Type::Void);
    }

    fn finish(mut self) -> Function {
        self.emit(Op::Return(None), Type::Void);
        self.function.body = Some(self.function.regions.push(self.values));
        self.function
    }
}
