//! Refuses the stages and the variables that WebGPU does not have.

use rspirv::spirv::BuiltIn;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::Error;
use crate::gpu::{Qualifier, Stage};
use crate::ir::{EntryPoint, Global, GlobalId, Module, Shape, Space};
use crate::named::Named;
use crate::passes::interface::{Interface, can_scatter};

/// With `PointSize`, which is dropped, and `WorkgroupSize`, which becomes a constant.
const BUILT_INS: &[BuiltIn] = {
    use BuiltIn::*;
    &[
        Position,
        PointSize,
        ClipDistance,
        VertexIndex,
        InstanceIndex,
        ViewIndex,
        FragCoord,
        FrontFacing,
        FragDepth,
        PrimitiveId,
        SampleId,
        SampleMask,
        BaryCoordKHR,
        BaryCoordNoPerspKHR,
        NumWorkgroups,
        WorkgroupSize,
        WorkgroupId,
        LocalInvocationId,
        LocalInvocationIndex,
        GlobalInvocationId,
        NumSubgroups,
        SubgroupId,
        SubgroupSize,
        SubgroupLocalInvocationId,
    ]
};

/// Reports each fault once, though several entry points may share it.
pub fn check_interface(module: &Module, interface: &Interface) -> Result<(), Vec<Error>> {
    let mut errors = Vec::new();
    for (index, entry) in module.entry_points.iter().enumerate() {
        if !matches!(entry.stage, Stage::Vertex | Stage::Fragment | Stage::Compute) {
            errors.push(Error::new(entry.span, format!("WebGPU has no {}", entry.stage.name())));
            continue;
        }
        let globals = &interface.globals[index];
        errors.extend(globals.iter().filter_map(|&id| variable_objection(module, interface, id)));
        errors.extend(shared_bindings(module, globals));
        errors.extend(missing_position(entry, interface, globals));
        if let Some((_, span)) = interface.specialized_sizes[index] {
            let error = Error::new(span, "WebGPU cannot specialize the size of a workgroup in a module of SPIR-V");
            errors.push(error.help("give the size in the calling convention"));
        }
    }
    let mut seen = FxHashSet::default();
    errors.retain(|error| seen.insert((error.span, error.message.clone())));
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}

fn variable_objection(module: &Module, interface: &Interface, id: GlobalId) -> Option<Error> {
    let global = &module.globals[id];
    if let Some(variable) = interface.built_ins.get(&id) {
        let error = Error::new(global.span, format!("WebGPU has no built-in '{}'", variable.name));
        return (!BUILT_INS.contains(&variable.built_in)).then_some(error);
    }
    let is_varying = matches!(global.space, Space::Input | Space::Output);
    let is_handle_array = module.layout(global.ty).has_handle && !matches!(module.shape(global.ty), Shape::Atom);
    let (fault, help) = if is_handle_array || module.buffer_array(global).is_some() {
        ("is an array of descriptors", "use an arrayed texture, one larger buffer, or a binding for each")
    } else if global.qualifiers.length.is_some() {
        ("has a specialized length", "give it a length that is known at comptime")
    } else if is_varying && module.has_part(global.ty, &|ty| ty.lane().is_some_and(|lane| lane.bits() > 32)) {
        ("passes numbers of 64 bits", "pass each half as a 'u32'")
    } else if is_varying && !global.ty.is_native() && !can_scatter(module, global) {
        ("passes a struct or an array", "pass each number or vector alone; zspv does that only without assembly")
    } else if global.qualifiers.contains(Qualifier::Component) {
        ("takes a part of a location", "give it a location of its own")
    } else {
        return None;
    };
    Some(Error::new(global.span, format!("'{}' {fault}, which WebGPU does not allow", global.name)).help(help))
}

/// `globals` are those of one entry point.
fn shared_bindings(module: &Module, globals: &[GlobalId]) -> Vec<Error> {
    let mut firsts = FxHashMap::default();
    let clash = |&id: &GlobalId| {
        let global = &module.globals[id];
        let first: &Global = firsts.insert(global.binding()?, global)?;
        let message = format!("'{}' shares its binding, which WebGPU does not allow in one entry point", global.name);
        let error = Error::new(global.span, message).note(first.span, format!("'{}' has the same binding", first.name));
        Some(error.help("declare one variable, and cast pointers into it"))
    };
    globals.iter().filter_map(clash).collect()
}

fn missing_position(entry: &EntryPoint, interface: &Interface, globals: &[GlobalId]) -> Option<Error> {
    let mut built_ins = globals.iter().filter_map(|id| interface.built_ins.get(id));
    let has_position = built_ins.any(|variable| variable.built_in == BuiltIn::Position);
    // Assembly may declare it.
    let is_missing = entry.stage == Stage::Vertex && !has_position && !interface.has_assembly_variables;
    is_missing.then(|| Error::new(entry.span, "on WebGPU a vertex shader must write 'position'"))
}
