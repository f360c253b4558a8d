//! What all the fragments of one compilation share, and never change.

use rspirv::spirv::StorageClass;
use rustc_hash::FxHashMap;

use crate::gpu::Stages;
use crate::index::{Id, Table};
use crate::ir::{EntryPoint, FunctionId, GlobalId, MeshModes, Module, Op, Space};
use crate::passes::{Options, Program};
use crate::source::SourceMap;
use crate::target::Optimize;

/// The stages for which an instruction is written or checked otherwise than for the rest.
const PARTICULAR: Stages = Stages::CONTROL.and(Stages::TASK).and(Stages::MESH).and(Stages::HITS);

pub struct Context<'a> {
    pub module: &'a Module,
    pub program: &'a Program<'a>,
    pub options: &'a Options<'a>,
    /// `None` unless the module gets line information.
    pub sources: Option<&'a SourceMap>,
    pub keeps_names: bool,
    /// OpenCL has no private globals. A kernel declares those that it reaches as locals, and every function
    /// takes pointers to those that it reaches as further parameters. Workgroup variables are lent likewise, since PoCL
    /// gives a workgroup its own only where the kernel names them.
    pub borrowed: Table<FunctionId, Vec<GlobalId>>,
    /// The positions of the entry points that reach each function. Empty unless the module has one of the
    /// [stages that need it](PARTICULAR).
    callers: FxHashMap<FunctionId, Vec<usize>>,
}

impl<'a> Context<'a> {
    pub fn new(module: &'a Module, program: &'a Program<'a>, sources: &'a SourceMap, options: &'a Options<'a>) -> Self {
        let has_lines =
            options.debug_info || options.is_interpreted() || (options.optimize == Optimize::Debug && !options.strip);
        let mut context = Self {
            module,
            program,
            options,
            sources: has_lines.then_some(sources),
            keeps_names: options.optimize != Optimize::Small && !options.strip,
            borrowed: vec![Vec::new(); module.functions.len()].into(),
            callers: callers(module, program),
        };
        if options.is_opencl() {
            context.find_borrowed_globals();
            context.keep_signatures_of_exports();
        }
        context
    }

    /// Callees come first, so their globals are known when their callers need them.
    fn find_borrowed_globals(&mut self) {
        for &id in &self.program.calls.order {
            let mut borrowed = Vec::new();
            for (_, instruction) in self.module.functions[id].instructions.iter() {
                match instruction.op {
                    Op::Global(global) if self.is_lent(global) => borrowed.push(global),
                    Op::Call(callee, _) => borrowed.extend(&self.borrowed[callee]),
                    _ => {}
                }
            }
            borrowed.sort_unstable();
            borrowed.dedup();
            self.borrowed[id] = borrowed;
        }
    }

    fn is_lent(&self, global: GlobalId) -> bool {
        matches!(self.class_of(global), StorageClass::Function | StorageClass::Workgroup)
    }

    /// Another module could not pass a workgroup variable. So if an export uses one, none is lent.
    fn keep_signatures_of_exports(&mut self) {
        let module = self.module;
        let mut exports = module.exports.iter().filter(|_| self.options.library);
        if exports.any(|export| self.borrows_workgroup_variable(export.function)) {
            for borrowed in self.borrowed.as_mut_slice() {
                borrowed.retain(|&global| module.globals[global].space != Space::Workgroup);
            }
        }
    }

    pub fn borrows_workgroup_variable(&self, function: FunctionId) -> bool {
        self.borrowed[function].iter().any(|&global| self.module.globals[global].space == Space::Workgroup)
    }

    /// The same in every fragment, as is [`Self::global_id`].
    pub fn function_id(&self, function: FunctionId) -> u32 {
        1 + function.index() as u32
    }

    pub fn global_id(&self, global: GlobalId) -> u32 {
        (1 + self.module.functions.len() + global.index()) as u32
    }

    /// Ids below this mean the same in every fragment.
    pub fn shared_bound(&self) -> u32 {
        self.global_id(self.module.globals.next_id())
    }

    /// The entry point that has this function. No two share one.
    pub fn entry_point(&self, function: FunctionId) -> Option<&'a EntryPoint> {
        self.module.entry_points.iter().find(|entry| entry.function == function)
    }

    /// The entry points that reach a function, each with the globals that it mentions, if any is [`PARTICULAR`].
    pub fn callers(&self, function: FunctionId) -> impl Iterator<Item = (&'a EntryPoint, &'a [GlobalId])> {
        let positions = self.callers.get(&function).into_iter().flatten();
        positions.map(|&index| (&self.module.entry_points[index], &self.program.interface.globals[index][..]))
    }

    /// The fewest vertices and primitives that a mesh shader which reaches a function may output.
    pub fn mesh_limits(&self, function: FunctionId) -> Option<[u32; 2]> {
        let limits = self.callers(function).filter_map(|(entry, _)| entry.modes.mesh);
        let limits = limits.map(|MeshModes { max_vertices, max_primitives, .. }| [max_vertices, max_primitives]);
        limits.reduce(|one, other| [one[0].min(other[0]), one[1].min(other[1])])
    }

    /// On OpenCL a private global has the class `Function`, and is [borrowed](Self::borrowed).
    pub fn class_of(&self, global: GlobalId) -> StorageClass {
        let global = &self.module.globals[global];
        match global.space {
            Space::Private if !self.options.is_opencl() => StorageClass::Private,
            Space::Private if global.is_constant && global.initializer.is_some() => StorageClass::UniformConstant,
            space => space.row().class,
        }
    }
}

fn callers(module: &Module, program: &Program) -> FxHashMap<FunctionId, Vec<usize>> {
    let mut callers: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (index, entry) in module.entry_points.iter().enumerate().filter(|_| module.stages().overlaps(PARTICULAR)) {
        for function in program.calls.reached_from(entry.function) {
            callers.entry(function).or_default().push(index);
        }
    }
    callers
}
