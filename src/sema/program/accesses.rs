//! Which memory some IR may read or write. The answers err towards yes.

use crate::gpu::intrinsics::Effect;
use crate::index::Table;
use crate::ir::{
    self, AssemblyInput, ConstantKind, Decoration, Definition, FunctionId, GlobalId, Instruction, Op, Space, ValueId,
};
use crate::sema::Query;

type Instructions = Table<ValueId, Instruction>;

/// The memory behind a pointer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Extent {
    space: Space,
    root: Root,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Root {
    Local(ValueId),
    /// With the member that it keeps to, if the global is a struct.
    Global(GlobalId, Option<usize>),
    Parameter,
    Unknown,
}

/// Something that an instruction does with memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read(Extent),
    /// It may read as well.
    Write(Extent),
    /// Whatever this function does, apart from using the pointers that it is given.
    Call(FunctionId),
    /// It lets other invocations or the host see memory, as a barrier does.
    Publication,
}

impl Access {
    const ANYTHING: Self = Self::Write(Extent { space: Space::Private, root: Root::Unknown });
}

/// The memory behind `pointer`, unless that is a copy which nothing can change.
pub fn extent(module: &ir::Module, instructions: &Instructions, mut pointer: ValueId) -> Option<Extent> {
    let mut offset = Some(0);
    let root = loop {
        (pointer, offset) = match instructions[pointer].op {
            Op::Offset(base, bytes) => (base, offset.and_then(|offset: u64| offset.checked_add_signed(bytes))),
            // What follows an index stays within the array, and so within the member.
            Op::Index { base, .. } => (base, offset.and(Some(0))),
            Op::Cast(base) => (base, None),
            Op::Spill(_) => return None,
            Op::Local(_) => break Root::Local(pointer),
            Op::Parameter(_) => break Root::Parameter,
            Op::Constant(constant) => {
                let ConstantKind::Address { global, offset: start } = module.constants[constant].kind else {
                    break Root::Unknown;
                };
                let member = offset.and_then(|offset| member_at(module, global, start.wrapping_add(offset)));
                return Some(Extent { space: module.globals[global].space, root: Root::Global(global, member) });
            }
            _ => break Root::Unknown,
        };
    };
    Some(Extent { space: instructions[pointer].ty.space()?, root })
}

fn member_at(module: &ir::Module, global: GlobalId, offset: u64) -> Option<usize> {
    let global = &module.globals[global];
    let (Definition::Struct(record), false) = (module.definition(global.ty)?, global.is_cast) else { return None };
    let before = record.members.iter().enumerate().filter(|(_, member)| member.offset <= offset);
    before.max_by_key(|(_, member)| member.offset).map(|(index, _)| index)
}

impl Extent {
    /// The memory that a value of `ty` takes here. That of the whole variable's type is more than its first member.
    pub fn holding(self, module: &ir::Module, ty: ir::Type) -> Self {
        match self.root {
            Root::Global(global, _) if module.globals[global].ty == ty => self.whole(),
            _ => self,
        }
    }

    /// Whether it is certainly private. A generic pointer from elsewhere may lead anywhere.
    pub fn is_own(self) -> bool {
        self.space == Space::Private && !self.is_generic()
    }

    fn is_generic(self) -> bool {
        self.space == Space::Private && matches!(self.root, Root::Parameter | Root::Unknown)
    }

    fn whole(self) -> Self {
        match self.root {
            Root::Global(global, _) => Self { root: Root::Global(global, None), ..self },
            _ => self,
        }
    }

    fn overlaps(self, other: Self, module: &ir::Module) -> bool {
        match (self.root, other.root) {
            (Root::Local(_), Root::Local(_)) => self == other,
            (Root::Local(_), Root::Global(..) | Root::Parameter) => false,
            (Root::Global(..) | Root::Parameter, Root::Local(_)) => false,
            (Root::Global(one, Some(first)), Root::Global(two, Some(second))) if one == two => first == second,
            (Root::Global(one, _), Root::Global(two, _)) => one == two || share_a_binding(module, one, two),
            _ if self.is_generic() => !other.space.row().is_read_only,
            _ if other.is_generic() => !self.space.row().is_read_only,
            _ => self.space == other.space,
        }
    }
}

fn share_a_binding(module: &ir::Module, one: GlobalId, other: GlobalId) -> bool {
    let [one, other] = [one, other].map(|global| module.globals[global].decoration);
    matches!(one, Some(Decoration::Descriptor { .. })) && one == other
}

/// Adds what one instruction does, without the regions inside it.
pub fn add_accesses(module: &ir::Module, instructions: &Instructions, id: ValueId, accesses: &mut Vec<Access>) {
    let moving = |pointer, ty| Some(extent(module, instructions, pointer)?.holding(module, ty));
    let lending = |&value: &ValueId| {
        instructions[value].ty.space()?;
        Some(Access::Write(extent(module, instructions, value)?.whole()))
    };
    match &instructions[id].op {
        Op::Load { pointer, .. } => accesses.extend(moving(*pointer, instructions[id].ty).map(Access::Read)),
        Op::Store { pointer, value, .. } => {
            accesses.extend(moving(*pointer, instructions[*value].ty).map(Access::Write))
        }
        Op::Atomic { pointer, order, .. } => {
            accesses.extend(lending(pointer));
            accesses.extend((*order != ir::AtomicOrder::Relaxed).then_some(Access::Publication));
        }
        Op::Call(callee, arguments) => {
            accesses.extend(arguments.iter().filter_map(lending).chain([Access::Call(*callee)]))
        }
        Op::CallIndirect(..) => accesses.push(Access::ANYTHING),
        Op::Intrinsic(intrinsic, operands) => {
            accesses.extend(operands.iter().filter_map(lending));
            let is_passive = matches!(intrinsic.row().effect, Effect::None | Effect::Reads);
            accesses.extend((!is_passive).then_some(Access::Publication));
        }
        Op::Assembly(assembly) => {
            accesses.extend(assembly.inputs.iter().filter_map(|(_, input)| match input {
                AssemblyInput::Pointer(pointer, _) => lending(pointer),
                AssemblyInput::Function(function) => Some(Access::Call(*function)),
                _ => None,
            }));
            accesses.extend(assembly.is_volatile.then_some(Access::Publication));
        }
        _ => {}
    }
}

impl<'a> Query<'_, 'a> {
    /// Whether it can matter to `access` what `memory` holds, or `access` can change that.
    pub fn may_reach(&mut self, access: Access, memory: Extent) -> bool {
        match access {
            Access::Read(other) | Access::Write(other) => memory.overlaps(other, &self.program.module),
            Access::Publication => memory.space != Space::Private,
            // Private memory is cheap to store to, so a closer look is not worth analysing the callee early.
            Access::Call(_) if memory.space == Space::Private => true,
            Access::Call(callee) => self.shared_accesses(callee).iter().any(|&inner| self.may_reach(inner, memory)),
        }
    }

    /// Whether the invocation itself may change `memory`, which is not private, in `access`.
    pub fn may_change(&mut self, access: Access, memory: Extent) -> bool {
        match access {
            Access::Write(other) => memory.overlaps(other, &self.program.module),
            Access::Call(callee) => self.shared_accesses(callee).iter().any(|&inner| self.may_change(inner, memory)),
            Access::Read(_) | Access::Publication => false,
        }
    }

    /// What a function and its callees do beyond private memory and their parameters. This has them analysed early.
    fn shared_accesses(&mut self, function: FunctionId) -> &'a [Access] {
        const ANYTHING: &[Access] = &[Access::ANYTHING, Access::Publication];
        if let Some(accesses) = self.program.accesses.get(&function) {
            return accesses;
        }
        // This stays if the function is unknown, and is what recursion finds.
        self.program.accesses.insert(function, ANYTHING);
        let Some(own) = self.own_accesses(function) else { return ANYTHING };
        let mut all = Vec::new();
        for access in &own {
            let found = match *access {
                Access::Call(callee) => self.shared_accesses(callee),
                Access::Read(memory) | Access::Write(memory) if memory.is_own() || memory.root == Root::Parameter => {
                    &[]
                }
                _ => std::slice::from_ref(access),
            };
            for &access in found {
                if !all.contains(&access) {
                    all.push(access);
                }
            }
        }
        let all = self.program.arena.alloc_slice_copy(&all);
        self.program.accesses.insert(function, all);
        all
    }

    fn own_accesses(&mut self, function: FunctionId) -> Option<Vec<Access>> {
        self.check_stack().ok()?;
        let instance = self.program.instances.behind(function)?;
        if self.program.is_under_way(instance) {
            return None;
        }
        self.analyze_body(instance).ok()?;
        let instructions = self.program.functions.instructions(function)?;
        let mut accesses = Vec::new();
        instructions.ids().for_each(|id| add_accesses(&self.program.module, instructions, id, &mut accesses));
        Some(accesses)
    }
}
