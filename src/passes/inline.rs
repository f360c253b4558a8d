//! Replaces calls by the bodies of their callees.
//!
//! Drivers inline everything in the end, so this serves two other ends: pointer arguments become known
//! variables, and small modules get smaller. Callees are optimised first and have a size limit, so a
//! function grows by a bounded amount for each call that its source has.

use super::Options;
use crate::gpu::Intrinsic;
use crate::index::{Id, Table};
use crate::ir::{Function, FunctionId, Instruction, Module, Op, RegionId, Type, ValueId, Values};

/// About what a call and a definition cost.
const TINY: usize = 10;
const MAX_WITH_POINTERS: usize = 600;
const MAX_CALLED_ONCE: usize = 4000;

/// What the choice to inline a function depends on.
pub struct Candidate {
    pub size: usize,
    pub is_called_once: bool,
    /// Whether to inline for the sake of size too.
    pub is_eager: bool,
    pub is_debug: bool,
}

/// Whether to copy an optimised function into all of its callers.
pub fn is_worthwhile(module: &Module, function: &Function, candidate: &Candidate) -> bool {
    let layouts = || {
        function.parameters.iter().map(|parameter| parameter.ty).chain([function.result]).map(|ty| module.layout(ty))
    };
    let has_pointers = layouts().any(|layout| layout.has_pointer || layout.has_handle) || indexes_parameter(function);
    let limit = match candidate {
        _ if has_pointers && starts_ray_query(function) => return true,
        _ if function.body.is_none() || function.is_noinline => return false,
        Candidate { is_called_once: true, is_eager, .. } if has_pointers || *is_eager => MAX_CALLED_ONCE,
        _ if has_pointers => MAX_WITH_POINTERS,
        Candidate { is_debug: true, .. } => 0,
        _ => TINY,
    };
    candidate.size <= limit
}

/// Whether a function needs the address of a value that it is given. Its callers may have that in memory already.
fn indexes_parameter(function: &Function) -> bool {
    let is_from_parameter = |mut value| {
        while let Op::Extract(whole, _) = *function.op(value) {
            value = whole;
        }
        matches!(function.op(value), Op::Parameter(_))
    };
    function.instructions.iter().any(|(_, instruction)| match instruction.op {
        Op::Spill(value) | Op::Store { value, .. } => !function.type_of(value).is_native() && is_from_parameter(value),
        _ => false,
    })
}

/// Such a function may hand its query on, and then each call needs a variable of its own for it.
fn starts_ray_query(function: &Function) -> bool {
    function
        .instructions
        .iter()
        .any(|(_, instruction)| matches!(instruction.op, Op::Intrinsic(Intrinsic::QueryStart, _)))
}

/// Inlines each call for which `callee` gives a function. Returns whether there was one, in which case phis are no
/// longer exact.
pub fn inline_calls<'m>(
    function: &mut Function,
    options: &Options,
    callee: impl Fn(FunctionId) -> Option<&'m Function>,
) -> bool {
    let count = function.instructions.len();
    for region in function.regions.ids() {
        let is_inlined = |&value: &ValueId| matches!(*function.op(value), Op::Call(id, _) if callee(id).is_some());
        if !function.regions[region].iter().any(is_inlined) {
            continue;
        }
        let mut values = Vec::new();
        for value in std::mem::take(&mut function.regions[region]) {
            let Some((callee, arguments)) = (match *function.op(value) {
                Op::Call(id, ref arguments) => callee(id).map(|callee| (callee, arguments.clone())),
                _ => None,
            }) else {
                values.push(value);
                continue;
            };
            let span = function.instructions[value].span;
            let [enter, leave] = [Intrinsic::EnterCall, Intrinsic::LeaveCall].map(|mark| {
                options.debug_info.then(|| function.create(Op::Intrinsic(mark, Values::new()), Type::Void, span))
            });
            values.extend(enter);
            values.push(copy_body(function, callee, &arguments, value));
            if callee.result != Type::Void {
                function.instructions[value].op = Op::Phi;
                values.push(value);
            }
            values.extend(leave);
        }
        function.regions[region] = values;
    }
    function.instructions.len() > count
}

/// Returns a `Block` that does what `callee` does, and assigns its result to `result`.
fn copy_body(function: &mut Function, callee: &Function, arguments: &[ValueId], result: ValueId) -> ValueId {
    let first_region = function.regions.len();
    let moved_region = |region: RegionId| RegionId::from_index(first_region + region.index());
    let body = moved_region(callee.body.expect("only definitions are inlined"));
    let block = function.create(Op::Block(body), Type::Void, function.instructions[result].span);
    let mut next = function.instructions.len()..;
    let values: Vec<_> = (callee.instructions.iter())
        .map(|(_, instruction)| match instruction.op {
            Op::Parameter(index) => arguments[index as usize],
            _ => ValueId::from_index(next.next().unwrap_or_default()),
        })
        .collect();
    let values = Table::<ValueId, _>::from(values);
    for (_, instruction) in
        callee.instructions.iter().filter(|(_, instruction)| !matches!(instruction.op, Op::Parameter(_)))
    {
        let mut op = instruction.op.clone();
        op.map_operands(|operand| values[operand]);
        op.map_regions(moved_region);
        if let Some(target) = op.target_mut() {
            *target = values[*target];
        }
        function.instructions.push(Instruction { op, ..*instruction });
    }
    for (_, region) in callee.regions.iter() {
        let mut region: Vec<_> = region.iter().map(|&value| values[value]).collect();
        if let Some(&last) = region.last()
            && let Op::Return(value) = *function.op(last)
        {
            let span = function.instructions[last].span;
            let assign = value.map(|value| function.create(Op::Assign { phi: result, value }, Type::Void, span));
            region.splice(region.len() - 1.., assign.into_iter().chain([last]));
            function.instructions[last].op = Op::Break { target: block, value: None };
        }
        function.regions.push(region);
    }
    block
}
