//! Finds the images, samplers and buffers that may differ between the invocations that use them together.
//!
//! A driver assumes that an index into an array of descriptors is the same for all, unless the access is marked.
//! The mark needs a feature of the device, so it is left off wherever the index is provably uniform.

use rspirv::spirv::BuiltIn;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Interface, Options};
use crate::gpu::intrinsics::Convergence;
use crate::ir::{Function, FunctionId, Global, GlobalId, Module, Op, RegionId, Shape, Space, ValueId};
use crate::target::Os;

/// The values that are such handles, or their places.
pub type NonUniform = FxHashSet<(FunctionId, ValueId)>;

/// `functions` are final, and callees come first.
pub fn non_uniform_handles(
    module: &Module,
    functions: &[FunctionId],
    interface: &Interface,
    options: &Options,
) -> NonUniform {
    let is_array_of_handles = |ty| module.layout(ty).has_handle && !matches!(module.shape(ty), Shape::Atom);
    let is_array = |global: &Global| is_array_of_handles(global.ty) || module.buffer_array(global).is_some();
    let can_mark = options.target.os == Os::Vulkan && !options.target.forbidden.contains(&"shader_non_uniform");
    if !can_mark || !module.globals.iter().any(|(_, global)| is_array(global)) {
        return NonUniform::default();
    }
    let mut analysis = Analysis { module, interface, varying: FxHashSet::default(), phi_depths: FxHashMap::default() };
    // Loops and calls carry facts backwards, so this repeats until a round finds nothing.
    loop {
        let known = analysis.varying.len() + analysis.phi_depths.len();
        functions.iter().rev().for_each(|&id| analysis.function(id));
        if analysis.varying.len() + analysis.phi_depths.len() == known {
            break;
        }
    }
    let handle = |fact| match fact {
        Fact::Value(id, value) if is_handle(module, &module.functions[id], value) => Some((id, value)),
        Fact::Value(id, value) => {
            let index = buffer_index(module, &module.functions[id], value)?;
            analysis.varying.contains(&Fact::Value(id, index)).then_some((id, value))
        }
        _ => None,
    };
    analysis.varying.iter().copied().filter_map(handle).collect()
}

/// Which buffer of an array a place is in.
fn buffer_index(module: &Module, function: &Function, place: ValueId) -> Option<ValueId> {
    let Op::Access(variable, ref indices) = *function.op(place) else { return None };
    let Op::Global(id) = *function.op(variable) else { return None };
    module.buffer_array(&module.globals[id]).and(indices.first().copied())
}

fn is_handle(module: &Module, function: &Function, value: ValueId) -> bool {
    let ty = function.type_of(value);
    module.layout(ty).has_handle
        || (ty.space() == Some(Space::Constant) && matches!(function.op(value), Op::Access(..)))
}

/// What may vary. A place varies if its address or its contents do.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Fact {
    Value(FunctionId, ValueId),
    Parameter(FunctionId, u32),
    Result(FunctionId),
}

struct Analysis<'m> {
    module: &'m Module,
    interface: &'m Interface,
    varying: FxHashSet<Fact>,
    /// How many constructs are around each phi.
    phi_depths: FxHashMap<(FunctionId, ValueId), u32>,
}

/// Where a region is.
#[derive(Clone, Copy)]
struct Position {
    function: FunctionId,
    /// How many constructs are around it.
    depth: u32,
    /// How many are around the innermost of those that invocations may take different ways through.
    divergence: Option<u32>,
}

impl Analysis<'_> {
    fn function(&mut self, id: FunctionId) {
        let function = &self.module.functions[id];
        for (value, instruction) in function.instructions.iter() {
            let varies = match instruction.op {
                Op::Global(global) => self.global_varies(global),
                Op::Parameter(index) => self.varying.contains(&Fact::Parameter(id, index)),
                _ => false,
            };
            self.note(Fact::Value(id, value), varies);
        }
        match function.body {
            Some(body) => self.region(body, Position { function: id, depth: 0, divergence: None }),
            None => self.note(Fact::Result(id), true),
        }
    }

    fn global_varies(&self, id: GlobalId) -> bool {
        use BuiltIn::{BaseInstance, BaseVertex, DeviceIndex, DrawIndex, NumWorkgroups, WorkgroupId};
        let global = &self.module.globals[id];
        match global.space {
            Space::Private => !global.is_constant,
            Space::Output | Space::ShaderRecord => true,
            space if space.is_between_stages() => !space.is_workgroups(),
            Space::Input => !self.interface.built_ins.get(&id).is_some_and(|variable| {
                matches!(
                    variable.built_in,
                    BaseInstance | BaseVertex | DeviceIndex | DrawIndex | NumWorkgroups | WorkgroupId
                )
            }),
            _ => false,
        }
    }

    fn note(&mut self, fact: Fact, varies: bool) {
        if varies {
            self.varying.insert(fact);
        }
    }

    fn region(&mut self, region: RegionId, position: Position) {
        let function = &self.module.functions[position.function];
        function.regions[region].iter().for_each(|&value| self.instruction(value, function.op(value), position));
    }

    fn instruction(&mut self, value: ValueId, op: &Op, position: Position) {
        let id = position.function;
        let mut varies = false;
        op.for_each_operand(|operand| varies |= self.varying.contains(&Fact::Value(id, operand)));
        match *op {
            Op::Phi => _ = self.phi_depths.insert((id, value), position.depth),
            // Those that come to a phi by different edges may bring different values.
            Op::Assign { phi, .. } => {
                let depth = self.phi_depths.get(&(id, phi)).copied();
                self.note(Fact::Value(id, phi), varies || (depth.is_some() && position.divergence >= depth));
            }
            Op::Return(_) => self.note(Fact::Result(id), varies || position.divergence.is_some()),
            Op::Call(callee, ref arguments) => {
                for (index, &argument) in (0..).zip(arguments) {
                    self.note(Fact::Parameter(callee, index), self.varying.contains(&Fact::Value(id, argument)));
                }
                self.note(Fact::Value(id, value), self.varying.contains(&Fact::Result(callee)));
            }
            Op::Local(_) | Op::Atomic { .. } | Op::Assembly(_) => self.note(Fact::Value(id, value), true),
            // It is atomic, or the same only within a subgroup.
            Op::Intrinsic(intrinsic, _) if op.may_write() || intrinsic.row().convergence == Convergence::Active => {
                self.note(Fact::Value(id, value), true);
            }
            _ => {
                self.note(Fact::Value(id, value), varies);
                let divergence = if varies { Some(position.depth) } else { position.divergence };
                op.for_each_region(|inner| {
                    self.region(inner, Position { depth: position.depth + 1, divergence, ..position })
                });
            }
        }
    }
}
