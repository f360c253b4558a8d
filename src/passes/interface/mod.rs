//! The interface of a module: which globals are built-ins, and whether every stage may use what it does.

mod adapt;
mod assembly;
mod bindings;
mod blocks;
mod built_ins;
mod entry;
mod interpolation;
mod locations;
mod modes;
mod parameters;
mod scattering;
mod survey;
mod unused;
mod workgroups;

use rspirv::spirv::ExecutionMode;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::adapt::{adapt_built_ins, separate_entry_points};
pub use self::built_ins::{BuiltInVariable, Kind};
use self::entry::EntryChecker;
pub use self::interpolation::VaryingBlock;
pub use self::modes::mode_family;
pub use self::scattering::can_scatter;
use self::survey::{Use, Uses};
pub use self::workgroups::SpecializedSize;
use super::summary::Summaries;
use super::{CallGraph, Options, Templates};
use crate::diagnostic::Error;
use crate::gpu::{Stage, Stages};
use crate::index::Table;
use crate::ir::{ConstantKind, Decoration, Definition, EntryPoint, FunctionId, Global, GlobalId, Module, Space, Type};
use crate::named::Named;
use crate::source::Span;
use crate::spirv::enumerants;
use crate::target::Os;

#[derive(Default)]
pub struct Interface {
    pub built_ins: FxHashMap<GlobalId, &'static BuiltInVariable>,
    /// The inputs and outputs that are not interpolated.
    pub flat: FxHashSet<GlobalId>,
    /// The types of those that are interpolated in part.
    pub varying_blocks: FxHashMap<Type, VaryingBlock>,
    /// For each entry point, the size of its workgroups if the host may choose it, and where it asks for that.
    pub specialized_sizes: Vec<Option<(SpecializedSize, Span)>>,
    /// The stages that use each built-in.
    pub users: FxHashMap<GlobalId, Stages>,
    /// The inputs and outputs that have locations, and an item for each vertex or primitive.
    pub arrayed: FxHashSet<GlobalId>,
    /// For each entry point, the globals that its source mentions.
    pub globals: Vec<Vec<GlobalId>>,
    /// The execution modes that assembly gives to functions, which replace their defaults.
    pub execution_modes: Vec<(FunctionId, ExecutionMode)>,
    /// Whether assembly declares a global variable of its own.
    pub has_assembly_variables: bool,
    pub warnings: Vec<Error>,
}

impl Interface {
    fn add_user(&mut self, built_in: GlobalId, stage: Stage) {
        let users = self.users.entry(built_in).or_default();
        *users = users.and(Stages::only(stage));
    }
}

/// Checks what each entry point reaches against its stage and the target, and parses the assembly that it meets.
/// Declarations of one external variable become one global.
pub fn check_interface(
    module: &mut Module,
    calls: &CallGraph,
    summaries: &Summaries,
    templates: &mut Templates,
    options: &Options,
) -> Result<Interface, Vec<Error>> {
    let (mut interface, mut errors) = (Interface::default(), Vec::new());
    let concerned: Vec<_> = calls.order.iter().copied().filter(|&id| summaries[id].touches_interface).collect();
    let uses = survey::survey(module, &concerned, templates, &mut interface, options, &mut errors);
    errors = errors.into_iter().map(|error| calls.trace(module, error)).collect();
    blocks::find_vectors_in_uniforms(module, options);
    let originals = merge_duplicates(module, &mut interface);
    for entry in &module.entry_points {
        errors.extend(check_entry_point(module, entry, (calls, summaries), (&uses, &originals), &mut interface));
    }
    unused::adopt(module, &originals, &mut interface, options.target.os);
    errors.extend(workgroups::check_sizes(module, &interface, options));
    if options.library {
        errors.extend(workgroups::check_exports(module, calls, &uses));
    }
    errors.extend(check_colours(module, &mut interface));
    // In OpenGL each kind of resource has binding numbers of its own.
    if options.target.os == Os::Vulkan {
        errors.extend(interface.globals.iter().flat_map(|globals| bindings::clashes(module, globals)));
    }
    if options.target.os == Os::OpenGl {
        errors.extend(interface.globals.iter().flatten().filter_map(|&id| bindings::check_opengl(module, id).err()));
    }
    for &id in interface.globals.iter().flatten() {
        errors.extend(check_declaration(module, &module.globals[id], options).err());
    }
    errors.extend(check_unions(module));
    let mut seen = FxHashSet::default();
    errors.retain(|error| seen.insert((error.span, error.message.clone())));
    if errors.is_empty() { Ok(interface) } else { Err(errors) }
}

/// Recognises built-ins by name, and makes one variable of all the declarations of the same external one.
/// Returns the global that stands for each.
fn merge_duplicates(module: &mut Module, interface: &mut Interface) -> Table<GlobalId, GlobalId> {
    let (mut firsts, mut originals) = (FxHashMap::default(), Table::default());
    for (id, global) in module.globals.iter() {
        if let (Space::Input | Space::Output, None) = (global.space, global.decoration)
            && let Some(variable) = BuiltInVariable::by_name(&global.name)
        {
            interface.built_ins.entry(id).or_insert(variable);
        }
        let key = match interface.built_ins.get(&id) {
            // Types of one size differ at most in signedness, unless they are wrong.
            Some(variable) => {
                (variable.name, None, None, global.space, module.size_of(global.ty), global.ty.is_float())
            }
            None => (global.name.as_str(), global.decoration, Some(global.ty), global.space, 0, false),
        };
        let key = (key, global.qualifiers.identity());
        let is_external = global.space != Space::Private && global.initializer.is_none();
        originals.push(if is_external { *firsts.entry(key).or_insert(id) } else { id });
    }
    for (id, &original) in originals.iter() {
        module.globals[original].is_constant &= module.globals[id].is_constant;
        module.globals[original].is_cast |= module.globals[id].is_cast;
        module.globals[original].qualifiers = module.globals[original].qualifiers.and(module.globals[id].qualifiers);
    }
    for constant in module.constants.as_mut_slice() {
        if let ConstantKind::Address { global, .. } = &mut constant.kind {
            *global = originals[*global];
        }
    }
    originals
}

fn check_entry_point(
    module: &Module,
    entry: &EntryPoint,
    (calls, summaries): (&CallGraph, &Summaries),
    (uses, originals): (&Uses, &Table<GlobalId, GlobalId>),
    interface: &mut Interface,
) -> Vec<Error> {
    let mut checker = EntryChecker::new(module, entry);
    let (mut errors, mut globals) = (Vec::<(FunctionId, Error)>::new(), Vec::new());
    let mut size = None;
    let mut is_seen: Table<GlobalId, bool> = vec![false; module.globals.len()].into();
    for function in calls.reached_from(entry.function) {
        let mut pending: Vec<(Use, Span)> = uses[function].iter().rev().copied().collect();
        while let Some((used, span)) = pending.pop() {
            let result = match used {
                Use::Instruction(opcode, stages) => {
                    checker.require_stage(stages, span, || format!("'{}'", opcode.spelling()))
                }
                Use::Enumerant(kind, value, stages) => checker.require_stage(stages, span, || {
                    format!("the {kind:?} '{}'", enumerants::name(kind, value).unwrap_or_default())
                }),
                Use::WorkgroupSize(wanted) => workgroups::request(entry, &mut size, wanted, span),
                Use::Global(id) if std::mem::replace(&mut is_seen[originals[id]], true) => Ok(()),
                Use::Global(id) => {
                    if let Some(initializer) = module.globals[id].initializer {
                        module.for_each_address(initializer, &mut |global| pending.push((Use::Global(global), span)));
                    }
                    globals.push(originals[id]);
                    checker.global(originals[id], span, interface)
                }
            };
            errors.extend(result.err().map(|error| (function, error)));
        }
    }
    interface.globals.push(globals);
    interface.specialized_sizes.push(size);
    // The chain that matters starts at this entry point, whichever reached the function first.
    let explain = |(function, mut error): (FunctionId, Error)| {
        let own_notes = std::mem::take(&mut error.notes);
        error = CallGraph::new(module, [entry.function], summaries).with_chain(module, function, error);
        error.notes.extend(own_notes);
        error
    };
    errors.into_iter().map(explain).collect()
}

/// One variable cannot be both a flat output of an earlier stage and a fragment shader's output. Where only its type
/// makes it flat, it need not be so.
fn check_colours(module: &Module, interface: &mut Interface) -> Vec<Error> {
    let entries = module.entry_points.iter().zip(&interface.globals);
    let used = entries.filter(|(entry, _)| entry.stage == Stage::Fragment).flat_map(|(_, globals)| globals);
    let mut errors = Vec::new();
    for id in used {
        let global = &module.globals[*id];
        let was_flat = global.space == Space::Output && interface.flat.remove(id);
        if was_flat && matches!(global.decoration, Some(Decoration::Flat(_))) {
            let message = format!("the flat output '{}' is also an output of a fragment shader", global.name);
            errors.push(Error::new(global.span, message).help("give the fragment shader an output of its own"));
        }
    }
    errors
}

/// A union is its bytes, and an opaque value has none.
fn check_unions(module: &Module) -> Option<Error> {
    module.definitions.iter().find_map(|(id, definition)| match definition {
        Definition::Union { record, .. } if module.layout(Type::Defined(id)).has_opaque => {
            Some(Error::unsupported(record.span, "a cooperative matrix in a union").help("use a struct"))
        }
        _ => None,
    })
}

/// What a variable holds that would mean nothing to another invocation or stage.
fn check_contents(module: &Module, global: &Global, options: &Options) -> Result<(), Error> {
    let (layout, space) = (module.layout(global.ty), global.space);
    let is_logical = |ty: Type| ty.space().is_some_and(|space| !options.is_physical(space));
    let what = if layout.has_opaque && !layout.has_handle && space != Space::Private {
        "a cooperative matrix"
    } else if space.is_between_stages() && module.has_part(global.ty, &is_logical) {
        "a pointer that is no device address"
    } else {
        return Ok(());
    };
    Err(Error::new(global.span, format!("the '{}' variable '{}' cannot hold {what}", space.name(), global.name)))
}

fn check_declaration(module: &Module, global: &Global, options: &Options) -> Result<(), Error> {
    check_contents(module, global, options)?;
    let (name, space) = (&global.name, global.space.name());
    let has_value =
        global.initializer.is_some_and(|constant| module.constants[constant].kind != ConstantKind::Undefined);
    let is_descriptor = match global.space {
        Space::Private | Space::CrossWorkgroup => return Ok(()),
        Space::Constant if options.is_opencl() || global.initializer.is_some() => return Ok(()),
        space => space.row().has_descriptors,
    };
    if has_value {
        let error = Error::new(global.span, format!("the '{space}' variable '{name}' cannot have an initial value"));
        Err(error.help("initialise it with 'undefined', and store the value at run time"))
    } else if is_descriptor && !matches!(global.decoration, Some(Decoration::Descriptor { .. })) {
        let error = Error::new(global.span, format!("the '{space}' variable '{name}' has no binding"));
        Err(error.help("declare it with '@extern' and '.decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } }'"))
    } else if global.space == Space::PhysicalStorageBuffer
        || (global.space == Space::Constant && !module.layout(global.ty).has_handle)
    {
        let error = Error::new(global.span, format!("the host cannot provide '{name}' in the '{space}' address space"));
        Err(error.help("use 'addrspace(.uniform)' or 'addrspace(.storage_buffer)'"))
    } else if global.space.is_buffer() {
        blocks::check_layout(module, global, options)
    } else {
        Ok(())
    }
}
