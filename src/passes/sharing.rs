//! Finds how invocations share memory, which a shader must declare and Zig's source does not.
//!
//! In Zig an ordering covers all memory. In SPIR-V it covers the kinds that it names, and reaches other invocations
//! only through variables that are coherent. Variables also do not alias unless they say so. Each of those costs
//! speed, so this reads the finished program to find what it needs.

use rspirv::spirv::{MemorySemantics, Scope};
use rustc_hash::FxHashMap;

use super::{Interface, Options};
use crate::gpu::intrinsics::{Opcode, Rule};
use crate::gpu::{Intrinsic, Qualifier};
use crate::ir::{AtomicOperator, AtomicOrder, Definition, Function, FunctionId, GlobalId, Module, Op, Space, ValueId};

const BUFFERS: MemorySemantics = MemorySemantics::UNIFORM_MEMORY.union(MemorySemantics::CROSS_WORKGROUP_MEMORY);
const MEMORIES: MemorySemantics = BUFFERS.union(MemorySemantics::WORKGROUP_MEMORY).union(MemorySemantics::IMAGE_MEMORY);

/// What the driver must be told of a buffer or a storage image.
#[derive(Clone, Copy, Default)]
pub struct Traits {
    pub is_read_only: bool,
    pub is_aliased: bool,
    pub is_coherent: bool,
    /// Whether it has a volatile atomic operation. A load or a store says so itself.
    pub has_volatile_atomic: bool,
}

pub struct Sharing {
    /// For the buffers and the storage images that the program uses.
    pub variables: FxHashMap<GlobalId, Traits>,
    /// For all the memory behind device addresses.
    pub physical: Traits,
    pub has_coherent_image: bool,
    /// The kinds of memory that every ordering covers, so that one carries on what another began.
    pub ordered: MemorySemantics,
    pub demotes: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Memory {
    /// With its views.
    Buffer(GlobalId),
    Physical,
    /// An image may be passed around as a value, so all count as one.
    Images,
}

#[derive(Clone, Copy, Default)]
struct Uses {
    is_read: bool,
    is_written: bool,
    has_volatile_access: bool,
    has_volatile_atomic: bool,
}

impl Uses {
    fn and(self, other: Self) -> Self {
        Self {
            is_read: self.is_read || other.is_read,
            is_written: self.is_written || other.is_written,
            has_volatile_access: self.has_volatile_access || other.has_volatile_access,
            has_volatile_atomic: self.has_volatile_atomic || other.has_volatile_atomic,
        }
    }
}

#[derive(Default)]
struct Survey {
    uses: FxHashMap<Memory, Uses>,
    /// The buffers and storage images, with repeats.
    variables: Vec<GlobalId>,
    /// The bits of the kinds of memory that the program accesses, and of those that its barriers name.
    accessed: u32,
    named: u32,
    has_ordered_atomic: bool,
    /// Whether an ordering reaches beyond a workgroup, and so perhaps to the shaders of other modules.
    has_wide_ordering: bool,
    has_buffer_atomic: bool,
    /// Whether the API itself makes what a workgroup writes visible to all of it, at a barrier.
    is_coherent_in_workgroups: bool,
    demotes: bool,
}

impl Sharing {
    /// `functions` are final, and include all that reach memory.
    pub fn find(module: &Module, functions: &[FunctionId], interface: &Interface, options: &Options) -> Self {
        let mut survey = Survey { is_coherent_in_workgroups: options.is_webgpu(), ..Survey::default() };
        for function in functions.iter().map(|&id| &module.functions[id]) {
            function.instructions.ids().for_each(|value| survey.instruction(module, function, value, options));
        }
        survey.variables.sort_unstable();
        survey.variables.dedup();
        let mut by_binding: FxHashMap<_, Vec<GlobalId>> = FxHashMap::default();
        for &id in &survey.variables {
            by_binding.entry(module.globals[id].binding()).or_default().push(id);
        }
        // Another module, or a variable that assembly declares, may write what this code does not.
        let is_open = options.library || interface.has_assembly_variables;
        let traits = |&id: &GlobalId| {
            let neighbours = &by_binding[&module.globals[id].binding()];
            let aliases: Vec<_> =
                neighbours.iter().copied().filter(|&other| are_aliases(module, interface, [id, other])).collect();
            (id, survey.variable_traits(module, id, &aliases, is_open))
        };
        let variables: FxHashMap<_, _> = survey.variables.iter().map(traits).collect();
        let has_coherent_image =
            variables.iter().any(|(&id, traits)| traits.is_coherent && module.globals[id].space == Space::Constant);
        let physical = survey.traits(&[Memory::Physical], false);
        Self { variables, physical, has_coherent_image, ordered: survey.ordered(), demotes: survey.demotes }
    }
}

/// Whether two variables of one binding are the same memory. Different entry points may have different pipelines.
fn are_aliases(module: &Module, interface: &Interface, ids: [GlobalId; 2]) -> bool {
    if module.globals[ids[0]].space != module.globals[ids[1]].space {
        return false;
    }
    let ids = ids.map(|id| module.globals[id].viewed.unwrap_or(id));
    let is_exported = |id: &GlobalId| !interface.globals.iter().any(|used| used.contains(id));
    ids.iter().any(is_exported) || interface.globals.iter().any(|used| ids.iter().all(|id| used.contains(id)))
}

/// The kind of memory that an ordering names for a space.
pub fn memory_semantics(space: Space) -> MemorySemantics {
    match space {
        Space::StorageBuffer | Space::PhysicalStorageBuffer => MemorySemantics::UNIFORM_MEMORY,
        Space::CrossWorkgroup => MemorySemantics::CROSS_WORKGROUP_MEMORY,
        Space::Workgroup | Space::TaskPayload => MemorySemantics::WORKGROUP_MEMORY,
        _ => MemorySemantics::empty(),
    }
}

/// `None` for a global that no other workgroup can write.
fn memory_of(module: &Module, id: GlobalId) -> Option<Memory> {
    let is_storage_image =
        |ty| matches!(module.definition(ty), Some(Definition::Opaque(opaque)) if opaque.is_storage_image());
    let global = &module.globals[id];
    match global.space {
        Space::StorageBuffer => Some(Memory::Buffer(global.viewed.unwrap_or(id))),
        Space::Constant if module.has_part(global.ty, &is_storage_image) => Some(Memory::Images),
        _ => None,
    }
}

/// The global that a place is in.
fn variable_of(function: &Function, place: ValueId) -> Option<GlobalId> {
    match *function.op(place) {
        Op::Global(id) => Some(id),
        Op::Access(variable, _) => variable_of(function, variable),
        _ => None,
    }
}

impl Survey {
    fn instruction(&mut self, module: &Module, function: &Function, value: ValueId, options: &Options) {
        match *function.op(value) {
            Op::Global(id) if memory_of(module, id).is_some() => {
                self.variables.extend([id].into_iter().chain(module.globals[id].viewed));
            }
            Op::Intrinsic(intrinsic, ref operands) => self.intrinsic(module, function, intrinsic, operands, options),
            Op::ArrayLength { .. } => return,
            _ => {}
        }
        for (place, _) in function.accesses(value) {
            self.access(module, function, function.op(value), place);
        }
    }

    fn access(&mut self, module: &Module, function: &Function, op: &Op, place: ValueId) {
        let space = function.type_of(place).space().unwrap_or(Space::Private);
        self.accessed |= memory_semantics(space).bits();
        if matches!(op, Op::Atomic { order, .. } if *order != AtomicOrder::Relaxed) {
            self.has_ordered_atomic = true;
            self.has_wide_ordering |= !space.is_workgroups();
        }
        self.has_buffer_atomic |= matches!(op, Op::Atomic { .. }) && !space.is_workgroups();
        let variable = variable_of(function, place);
        let memory = match (space, variable.and_then(|id| memory_of(module, id))) {
            (Space::PhysicalStorageBuffer, _) => Memory::Physical,
            (Space::StorageBuffer, Some(buffer)) => buffer,
            _ => return,
        };
        let is_written = match op {
            Op::Load { .. } | Op::Atomic { operator: AtomicOperator::Load, .. } => false,
            Op::Assembly(_) => !variable.is_some_and(|id| module.globals[id].is_constant),
            Op::Intrinsic(..) => op.may_write(),
            _ => true,
        };
        let has_volatile_atomic = op.is_volatile() && matches!(op, Op::Atomic { .. });
        let is_read = !matches!(op, Op::Store { .. });
        self.add(memory, Uses { is_read, is_written, has_volatile_access: op.is_volatile(), has_volatile_atomic });
    }

    fn add(&mut self, memory: Memory, more: Uses) {
        let uses = self.uses.entry(memory).or_default();
        *uses = uses.and(more);
    }

    fn intrinsic(
        &mut self,
        module: &Module,
        function: &Function,
        intrinsic: Intrinsic,
        operands: &[ValueId],
        options: &Options,
    ) {
        let is_storage = || module.opaque(function.type_of(operands[0])).is_some_and(|image| image.is_storage_image());
        let (is_read, is_written) = match intrinsic {
            Intrinsic::ImageRead | Intrinsic::SparseRead => (is_storage(), false),
            Intrinsic::ImageWrite => (false, true),
            _ if matches!(intrinsic.opcode(options.target.os, None), Some(Opcode::TexelAtomic(_))) => (true, true),
            _ => (false, false),
        };
        if (is_read || is_written) && !options.is_opencl() {
            self.add(Memory::Images, Uses { is_read, is_written, ..Uses::default() });
            self.accessed |= MemorySemantics::IMAGE_MEMORY.bits();
        }
        self.demotes |= intrinsic == Intrinsic::Demote;
        for (rule, &operand) in intrinsic.row().signature.operands.iter().zip(operands) {
            match (rule, function.op(operand)) {
                (Rule::Semantics, &Op::Bits(bits)) => self.named |= bits as u32 & MEMORIES.bits(),
                (Rule::MemoryScope, &Op::Bits(scope)) => {
                    let scope = Scope::from_u32(scope as u32);
                    self.has_wide_ordering |= matches!(scope, Some(Scope::Device | Scope::QueueFamily));
                }
                _ => {}
            }
        }
    }

    fn ordered(&self) -> MemorySemantics {
        let covered = if self.has_ordered_atomic { MEMORIES.bits() } else { self.named };
        MemorySemantics::from_bits_retain(covered & self.accessed)
    }

    /// For the one memory that these all are. `is_constant` says that the source does not expect it to change.
    fn traits(&self, memories: &[Memory], is_constant: bool) -> Traits {
        let uses = memories.iter().filter_map(|memory| self.uses.get(memory).copied()).fold(Uses::default(), Uses::and);
        let kinds = if memories.contains(&Memory::Images) { MemorySemantics::IMAGE_MEMORY } else { BUFFERS };
        let may_communicate = (uses.is_read && uses.is_written) || (self.has_wide_ordering && !is_constant);
        // Only an atomic operation can tell another workgroup that a barrier has been passed.
        let may_cross_workgroups = self.has_wide_ordering && self.has_buffer_atomic;
        let may_communicate = may_communicate && (may_cross_workgroups || !self.is_coherent_in_workgroups);
        Traits {
            is_read_only: !uses.is_written,
            is_aliased: false,
            is_coherent: uses.has_volatile_access || (self.ordered().intersects(kinds) && may_communicate),
            has_volatile_atomic: uses.has_volatile_atomic,
        }
    }

    /// `aliases` includes the variable itself. Drivers take `NonWritable` to describe the memory, so a `const` alias
    /// of a written buffer is not read-only.
    fn variable_traits(&self, module: &Module, id: GlobalId, aliases: &[GlobalId], is_open: bool) -> Traits {
        let memories: Vec<_> = aliases.iter().filter_map(|&alias| memory_of(module, alias)).collect();
        let globals = || aliases.iter().map(|&alias| &module.globals[alias]);
        let is_buffer = module.globals[id].space == Space::StorageBuffer;
        let traits = self.traits(&memories, is_buffer && globals().all(|global| global.is_constant));
        let is_read_only = is_buffer && traits.is_read_only && (module.globals[id].is_constant || !is_open);
        Traits {
            is_read_only,
            is_aliased: !is_read_only && aliases.len() > 1,
            is_coherent: traits.is_coherent || globals().any(|global| global.qualifiers.contains(Qualifier::Coherent)),
            ..traits
        }
    }
}
