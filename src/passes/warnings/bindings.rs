//! Two resources of one entry point at one binding.

use rustc_hash::FxHashMap;

use crate::diagnostic::Error;
use crate::gpu::OpaqueKind;
use crate::ir::{Definition, Global, GlobalId, Module, Shape, Space};
use crate::spirv::REPORT_NAME;

/// `globals` are those of one entry point.
pub fn shared_bindings(module: &Module, globals: &[GlobalId]) -> Vec<Error> {
    let mut resources: Vec<_> = globals.iter().map(|&id| &module.globals[id]).collect();
    resources.retain(|global| global.name != REPORT_NAME);
    resources.sort_by_key(|global| global.span.start);
    let (mut users, mut warnings) = (FxHashMap::<_, Vec<&Global>>::default(), Vec::new());
    for global in resources {
        let Some((set, binding)) = global.binding() else { continue };
        // Where kinds may share a number at all, as in OpenGL, each has bindings of its own.
        let is_image =
            |ty| matches!(module.definition(ty), Some(Definition::Opaque(opaque)) if opaque.is_storage_image());
        let earlier = users.entry((set, binding, global.space, module.has_part(global.ty, &is_image))).or_default();
        if let Some(other) = earlier.first()
            && !earlier.iter().any(|other| is_deliberate(module, other, global))
        {
            let message = format!("'{}' and '{}' both have binding {binding} of set {set}", global.name, other.name);
            let advice =
                format!("give one another binding; or if they are one resource, give both the name '{}'", other.name);
            warnings.push(Error::new(global.span, message).help(advice).note(other.span, "the other is declared here"));
        }
        earlier.push(global);
    }
    warnings
}

/// Whether one of two names is the other and a suffix, which is how a program says that it means one resource.
pub fn is_named_as_view(one: &str, other: &str) -> bool {
    let extends = |long: &str, short: &str| long.strip_prefix(short).is_some_and(|rest| rest.starts_with('_'));
    extends(one, other) || extends(other, one)
}

fn is_deliberate(module: &Module, one: &Global, other: &Global) -> bool {
    let is_sampler = |global: &Global| {
        let test =
            |ty| matches!(module.definition(ty), Some(Definition::Opaque(own)) if own.kind == OpaqueKind::Sampler);
        module.has_part(global.ty, &test)
    };
    // A heap of descriptors is declared once for each type that it holds.
    let is_heap = |global: &Global| matches!(module.shape(global.ty), Shape::Sequence { .. });
    let is_retyped = one.ty != other.ty
        && (matches!(one.space, Space::StorageBuffer | Space::CrossWorkgroup) || (is_heap(one) && is_heap(other)));
    // An input and an output that were meant to be apart differ in just this.
    let has_other_access = one.is_constant != other.is_constant;
    one.name == other.name
        || is_sampler(one) != is_sampler(other)
        || (is_retyped && !has_other_access)
        || (is_named_as_view(&one.name, &other.name) && (one.ty != other.ty || has_other_access))
}
