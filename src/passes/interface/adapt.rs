//! Bridges the differences between entry points and built-ins as Zig has them and as SPIR-V does.

use rspirv::spirv::BuiltIn;
use rustc_hash::{FxHashMap, FxHashSet};

use super::interpolation::divide_mixed_varyings;
use super::parameters::pass_resources;
use super::scattering::scatter_varyings;
use super::{Interface, SpecializedSize};
use crate::gpu::{Intrinsic, Qualifier, Qualifiers, Stage, Varyings};
use crate::ir::{EntryPoint, Function, Global, GlobalId, Module, Op, Scalar, Space, Type, ValueId};
use crate::passes::globals::prepend;
use crate::passes::{CallGraph, Options};
use crate::source::Span;

/// SPIR-V lets nothing call an entry point, so one that is also used otherwise gets a copy of its function.
pub fn separate_entry_points(module: &mut Module, calls: &CallGraph) {
    let callees = calls.order.iter().flat_map(|&id| &calls.calls[id]).map(|call| call.callee);
    let is_entry_point: FxHashSet<_> = module.entry_points.iter().map(|entry| entry.function).collect();
    let mut taken: FxHashSet<_> = callees
        .chain(module.exports.iter().map(|export| export.function))
        .filter(|id| is_entry_point.contains(id))
        .collect();
    for entry in &mut module.entry_points {
        if !taken.insert(entry.function) {
            entry.function = module.functions.push(module.functions[entry.function].clone());
        }
    }
}

/// Turns the built-ins that the target provides in another form into private variables, which each entry point
/// fills first: a shader's workgroup size is a constant, and OpenCL's ids are as wide as `usize`.
pub fn adapt_built_ins(module: &mut Module, mut interface: Interface, options: &Options) -> Interface {
    separate_flat_inputs(module, &mut interface);
    if options.is_webgpu() {
        drop_point_size(module, &mut interface);
        scatter_varyings(module, &mut interface);
        number_first_sources(module, &interface);
    }
    divide_mixed_varyings(module, &mut interface, options);
    let mut providers: FxHashMap<BuiltIn, GlobalId> = FxHashMap::default();
    let mut adapted = Vec::new();
    for (index, globals) in interface.globals.iter().enumerate() {
        let EntryPoint { function, modes, .. } = module.entry_points[index];
        for &id in globals {
            let Some(&variable) = interface.built_ins.get(&id) else { continue };
            let Global { ty, span, .. } = module.globals[id];
            let mut prologue = Prologue { values: Vec::new(), span };
            let value = if options.is_opencl() {
                let lane = if variable.is_size() { module.usize() } else { Type::U32 };
                let provided = lane.lane().map_or(ty, |lane| ty.with_lane(lane));
                let declare = || module.globals.push(Global { ty: provided, ..module.globals[id].clone() });
                let provider = *providers.entry(variable.built_in).or_insert_with(declare);
                interface.built_ins.insert(provider, variable);
                let function = &mut module.functions[function];
                let value = prologue.load(function, provider, Space::Input, provided);
                prologue.add(function, Op::Convert(value), ty)
            } else if let (BuiltIn::WorkgroupSize, Some((size, _))) =
                (variable.built_in, interface.specialized_sizes[index])
            {
                prologue.specialized_size(&mut module.functions[function], size, ty)
            } else if let (BuiltIn::WorkgroupSize, Some(size)) = (variable.built_in, modes.workgroup) {
                let (function, lane) = (&mut module.functions[function], ty.lane().map_or(ty, Type::Scalar));
                let lanes = size.iter().map(|&extent| prologue.add(function, Op::Bits(extent.into()), lane)).collect();
                prologue.add(function, Op::Construct(lanes), ty)
            } else {
                continue;
            };
            prologue.store_on_entry(&mut module.functions[function], id, value);
            adapted.push(id);
        }
    }
    adapted.into_iter().for_each(|id| make_private(module, &mut interface, id));
    if options.is_opencl() {
        pass_resources(module, &interface).into_iter().for_each(|id| make_private(module, &mut interface, id));
    } else {
        make_constant_data_private(module);
    }
    interface
}

/// Every point of WebGPU covers one pixel, and a shader may not say so.
fn drop_point_size(module: &mut Module, interface: &mut Interface) {
    let sizes = interface.built_ins.iter().filter(|(_, variable)| variable.built_in == BuiltIn::PointSize);
    for id in sizes.map(|(&id, _)| id).collect::<Vec<_>>() {
        make_private(module, interface, id);
    }
}

/// Where a blend has two sources, WebGPU wants the index of the first spelt out too.
fn number_first_sources(module: &mut Module, interface: &Interface) {
    for globals in &interface.globals {
        if globals.iter().any(|&id| module.globals[id].qualifiers.number(Qualifier::Index) == Some(1)) {
            for &id in globals {
                let global = &mut module.globals[id];
                let is_colour = global.space == Space::Output && global.decoration.is_some();
                if is_colour && !global.qualifiers.contains(Qualifier::Index) {
                    global.qualifiers.insert(Qualifier::Index, 0);
                }
            }
        }
    }
}

/// Constant data needs no descriptor: in a shader each invocation has it in private memory.
fn make_constant_data_private(module: &mut Module) {
    for global in module.globals.as_mut_slice() {
        if global.space == Space::Constant && global.initializer.is_some() {
            global.space = Space::Private;
        }
    }
}

/// An input that a fragment shader needs flat must not be so in another stage. One that both read becomes a private
/// variable, which each entry point fills from an input of its own.
fn separate_flat_inputs(module: &mut Module, interface: &mut Interface) {
    // An input that comes from another stage may be flat anywhere.
    let may_be_flat = |entry: &EntryPoint, id| match interface.built_ins.contains_key(&id) {
        true => entry.stage == Stage::Fragment,
        false => entry.stage.row().inputs != Varyings::Host,
    };
    let uses = || {
        module
            .entry_points
            .iter()
            .zip(&interface.globals)
            .flat_map(|(entry, ids)| ids.iter().map(move |&id| (entry, id)))
    };
    let is_flat_input = |id| module.globals[id].space == Space::Input && interface.flat.contains(&id);
    let shared: FxHashSet<_> =
        uses().filter(|&(entry, id)| !may_be_flat(entry, id) && is_flat_input(id)).map(|(_, id)| id).collect();
    let copies = uses()
        .filter(|(_, id)| shared.contains(id))
        .map(|(entry, id)| (entry.function, entry.stage, may_be_flat(entry, id), id));
    for (function, stage, is_flat, id) in copies.collect::<Vec<_>>() {
        let Global { ty, span, .. } = module.globals[id];
        let provider = module.globals.push(module.globals[id].clone());
        interface.flat.extend(is_flat.then_some(provider));
        interface.built_ins.extend(interface.built_ins.get(&id).map(|&variable| (provider, variable)));
        interface.add_user(provider, stage);
        let (function, mut prologue) = (&mut module.functions[function], Prologue { values: Vec::new(), span });
        let value = prologue.load(function, provider, Space::Input, ty);
        prologue.store_on_entry(function, id, value);
    }
    shared.into_iter().for_each(|id| make_private(module, interface, id));
}

pub fn make_private(module: &mut Module, interface: &mut Interface, id: GlobalId) {
    interface.built_ins.remove(&id);
    interface.flat.remove(&id);
    let global = &mut module.globals[id];
    (global.space, global.is_constant, global.decoration) = (Space::Private, false, None);
    global.qualifiers = Qualifiers::default();
}

/// Instructions that an entry point gains, most often at its start.
pub struct Prologue {
    pub values: Vec<ValueId>,
    pub span: Span,
}

impl Prologue {
    pub fn add(&mut self, function: &mut Function, op: Op, ty: Type) -> ValueId {
        let value = function.create(op, ty, self.span);
        self.values.push(value);
        value
    }

    pub fn load(&mut self, function: &mut Function, global: GlobalId, space: Space, ty: Type) -> ValueId {
        let pointer = self.add(function, Op::Global(global), Type::Pointer(space, None));
        self.add(function, Op::load(pointer), ty)
    }

    pub fn store(&mut self, function: &mut Function, global: GlobalId, space: Space, value: ValueId) {
        let pointer = self.add(function, Op::Global(global), Type::Pointer(space, None));
        self.add(function, Op::store(pointer, value), Type::Void);
    }

    fn specialized_size(&mut self, function: &mut Function, size: SpecializedSize, ty: Type) -> ValueId {
        let literals = size.default.into_iter().chain([size.first_id]);
        let operands = literals.map(|literal| self.add(function, Op::Bits(literal.into()), Type::U32)).collect();
        let unsigned = Type::Vector(Scalar::U32, 3);
        let value = self.add(function, Op::Intrinsic(Intrinsic::WorkgroupSize, operands), unsigned);
        if ty == unsigned { value } else { self.add(function, Op::Convert(value), ty) }
    }

    /// Stores `value` in a private global, and puts all of this at the start of the function.
    pub fn store_on_entry(mut self, function: &mut Function, global: GlobalId, value: ValueId) {
        self.store(function, global, Space::Private, value);
        prepend(function, self.values);
    }
}
