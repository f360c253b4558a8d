//! Entry points, with their modes and the variables that each has of its own.

use rspirv::spirv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, Op, StorageClass};
use rustc_hash::FxHashMap;

use super::annotations::Subject;
use super::interface::{Global, Reader, Variable};
use crate::spirv::{EntryPoint, Function, Instruction, Section};

const MEMORY_CLASSES: [StorageClass; 8] = [
    StorageClass::Workgroup,
    StorageClass::TaskPayloadWorkgroupEXT,
    StorageClass::RayPayloadKHR,
    StorageClass::IncomingRayPayloadKHR,
    StorageClass::CallableDataKHR,
    StorageClass::IncomingCallableDataKHR,
    StorageClass::HitAttributeKHR,
    StorageClass::ShaderRecordBufferKHR,
];

/// An entry point.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stage {
    /// The name by which the host selects it.
    pub name: String,
    /// `None` for a stage that this crate does not know.
    pub model: Option<ExecutionModel>,
    /// With each specialization constant at its default, or as [`reflect_specialized`](crate::spirv::Module::reflect_specialized)
    /// was given it.
    pub workgroup_size: Option<[u32; 3]>,
    /// For each axis of that size, the id of the specialization constant that replaces it.
    pub workgroup_size_ids: [Option<u32>; 3],
    /// The inputs that have locations, in that order.
    pub inputs: Vec<Varying>,
    /// The outputs that have locations, in that order.
    pub outputs: Vec<Varying>,
    /// The parameters of an OpenCL kernel.
    pub parameters: Vec<Parameter>,
    /// Its execution modes other than the size of a workgroup, in the module's order.
    pub modes: Vec<Mode>,
    /// Its workgroup memory, task payload, ray payloads, callable data, hit attributes and shader record.
    pub memory: Vec<(StorageClass, Variable)>,
    /// Whether every shader that computes the position in the same way must get the same bits.
    pub has_invariant_position: bool,
}

/// An execution mode, such as the domain of a tessellation or the most vertices that a stage emits.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mode {
    /// Which mode it is.
    pub kind: ExecutionMode,
    /// Its numbers. A constant is given by its value.
    pub operands: Vec<u32>,
}

impl Stage {
    /// The first operand of a mode that it has, or 0 if the mode takes none.
    pub(crate) fn mode(&self, kind: ExecutionMode) -> Option<u32> {
        self.modes.iter().find(|mode| mode.kind == kind).map(|mode| mode.operands.first().copied().unwrap_or(0))
    }

    pub(crate) fn variables_in(&self, class: StorageClass) -> impl Iterator<Item = &Variable> {
        self.memory.iter().filter(move |(own, _)| *own == class).map(|(_, variable)| variable)
    }
}

/// An input or an output of a stage.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Varying {
    /// The name and the type.
    pub variable: Variable,
    /// The first location that it takes.
    pub location: u32,
    /// The first of that location's four components that it takes.
    pub component: u32,
    /// For a fragment shader's output, which of the two sources of blending it is.
    pub index: u32,
    /// Whether it is not interpolated.
    pub is_flat: bool,
    /// Whether a whole patch of a tessellation has one value.
    pub is_patch: bool,
    /// Whether each primitive of a mesh has one value.
    pub is_per_primitive: bool,
    /// Whether a fragment shader gets the value of each vertex, and no blend of them.
    pub is_per_vertex: bool,
    /// Whether every shader that computes it in the same way must get the same bits.
    pub is_invariant: bool,
}

/// A parameter of an OpenCL kernel.
pub type Parameter = Variable;

#[derive(Clone, Copy)]
struct WorkgroupSize {
    default: [u32; 3],
    ids: [Option<u32>; 3],
}

impl Reader<'_> {
    pub fn stages(&self) -> Vec<Stage> {
        let functions: FxHashMap<u32, Function<'_>> =
            self.module.functions().map(|function| (function.id(), function)).collect();
        let sizes = self.workgroup_sizes();
        let overriding_size = self.module.section(Section::Globals).find_map(|global| self.built_in_size(global));
        let stage = |entry: EntryPoint<'_>| {
            let parameters = functions.get(&entry.function).into_iter().flat_map(Function::parameters);
            use ExecutionModel::{GLCompute, MeshEXT, TaskEXT};
            let has_workgroups = matches!(entry.model, Some(GLCompute | MeshEXT | TaskEXT));
            let overriding_size = if has_workgroups { overriding_size } else { None };
            let size = overriding_size.or(sizes.get(&entry.function).copied());
            Stage {
                workgroup_size: size.map(|size| size.default),
                workgroup_size_ids: size.map_or([None; 3], |size| size.ids),
                inputs: self.varyings(entry.interface, StorageClass::Input),
                outputs: self.varyings(entry.interface, StorageClass::Output),
                parameters: parameters
                    .filter_map(|parameter| self.variable(parameter.result()?, parameter.result_type()?))
                    .collect(),
                modes: self.modes(entry.function),
                memory: self.memory(entry.interface),
                has_invariant_position: self.has_invariant_position(entry.interface),
                name: entry.name,
                model: entry.model,
            }
        };
        self.module.entry_points().map(stage).collect()
    }

    fn modes(&self, function: u32) -> Vec<Mode> {
        let mode = |instruction: Instruction<'_>| {
            let &[owner, kind, ref operands @ ..] = instruction.operands() else { return None };
            let kind = ExecutionMode::from_u32(kind)?;
            if owner != function || matches!(kind, ExecutionMode::LocalSize | ExecutionMode::LocalSizeId) {
                return None;
            }
            let operands = if instruction.is(Op::ExecutionModeId) {
                operands.iter().filter_map(|&id| self.annotations.integer(id)).collect()
            } else {
                operands.to_vec()
            };
            Some(Mode { kind, operands })
        };
        self.module.section(Section::ExecutionModes).filter_map(mode).collect()
    }

    fn workgroup_sizes(&self) -> FxHashMap<u32, WorkgroupSize> {
        let size = |mode: Instruction<'_>| {
            let &[function, kind, x, y, z] = mode.operands() else { return None };
            match ExecutionMode::from_u32(kind)? {
                ExecutionMode::LocalSize => Some((function, WorkgroupSize { default: [x, y, z], ids: [None; 3] })),
                ExecutionMode::LocalSizeId => Some((function, self.size_from([x, y, z])?)),
                _ => None,
            }
        };
        self.module.section(Section::ExecutionModes).filter_map(size).collect()
    }

    fn built_in_size(&self, global: Instruction<'_>) -> Option<WorkgroupSize> {
        let &[_, id, x, y, z] = global.operands() else { return None };
        let is_size = global.op()?.is_constant()
            && self.annotations.get((id, None), Decoration::BuiltIn)? == BuiltIn::WorkgroupSize as u32;
        if is_size { self.size_from([x, y, z]) } else { None }
    }

    fn size_from(&self, constants: [u32; 3]) -> Option<WorkgroupSize> {
        let [x, y, z] = constants.map(|id| self.annotations.integer(id));
        let ids = constants.map(|id| self.annotations.get((id, None), Decoration::SpecId));
        Some(WorkgroupSize { default: [x?, y?, z?], ids })
    }

    fn listed(&self, interface: &[u32]) -> impl Iterator<Item = Global> {
        interface.iter().filter_map(|&id| self.global(self.annotations.definition(id)?))
    }

    /// Before SPIR-V 1.4 an entry point lists only its inputs and outputs, so only a module's sole one gets these.
    fn memory(&self, interface: &[u32]) -> Vec<(StorageClass, Variable)> {
        let is_sole = self.module.entry_points().nth(1).is_none();
        let is_memory = |global: &Global| MEMORY_CLASSES.contains(&global.class);
        let globals: Vec<Global> = if is_sole { self.globals().collect() } else { self.listed(interface).collect() };
        globals.into_iter().filter(is_memory).map(|global| (global.class, global.variable)).collect()
    }

    fn varyings(&self, interface: &[u32], class: StorageClass) -> Vec<Varying> {
        let of_class = self.listed(interface).filter(|global| global.class == class);
        let mut varyings: Vec<Varying> = of_class.filter_map(|global| self.varying(global)).collect();
        varyings.sort_by_key(|varying| (varying.location, varying.index, varying.component));
        varyings
    }

    /// A block may have its location and its rate on its members.
    pub fn varying(&self, global: Global) -> Option<Varying> {
        let (own, first_member) = ((global.id, None), (self.innermost_element(global.pointee), Some(0)));
        let get = |decoration| self.annotations.get(own, decoration).or(self.annotations.get(first_member, decoration));
        Some(Varying {
            variable: global.variable,
            location: get(Decoration::Location)?,
            component: self.annotations.get(own, Decoration::Component).unwrap_or(0),
            index: self.annotations.get(own, Decoration::Index).unwrap_or(0),
            is_flat: self.annotations.has(own, Decoration::Flat),
            is_patch: get(Decoration::Patch).is_some(),
            is_per_primitive: get(Decoration::PerPrimitiveEXT).is_some(),
            is_per_vertex: get(Decoration::PerVertexKHR).is_some(),
            is_invariant: get(Decoration::Invariant).is_some(),
        })
    }

    fn has_invariant_position(&self, interface: &[u32]) -> bool {
        let outputs = self.listed(interface).filter(|global| global.class == StorageClass::Output);
        outputs.flat_map(|output| self.subjects(&output)).any(|subject| {
            self.annotations.get(subject, Decoration::BuiltIn) == Some(BuiltIn::Position as u32)
                && self.annotations.has(subject, Decoration::Invariant)
        })
    }

    /// Whether an entry point lists a built-in, by itself or in a block.
    pub fn has_built_in(&self, entry: &EntryPoint<'_>, built_in: BuiltIn) -> bool {
        let mut subjects = self.listed(entry.interface).flat_map(|global| self.subjects(&global));
        subjects.any(|subject| self.annotations.get(subject, Decoration::BuiltIn) == Some(built_in as u32))
    }

    /// A variable, and the members of its block.
    fn subjects(&self, global: &Global) -> impl Iterator<Item = Subject> + use<> {
        let block = self.innermost_element(global.pointee);
        let definition = self.annotations.definition(block).filter(|definition| definition.is(Op::TypeStruct));
        let count = definition.map_or(0, |definition| definition.operands().len() as u32 - 1);
        (0..count).map(move |member| (block, Some(member))).chain([(global.id, None)])
    }
}
