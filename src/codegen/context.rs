//! What all the fragments of one compilation share, and never change.

use rspirv::spirv::StorageClass;
use rustc_hash::FxHashMap;

use crate::index::{Id, Table};
use crate::ir::{EntryPoint, FunctionId, GlobalId, MeshModes, Module, Op, Space};
use crate::passes::{Options, Program};
use crate::source::SourceMap;
use crate::target::Optimize;

pub struct Context<'a> {
    pub module: &'a Module,
    pub program: &'a Program<'a>,
    pub options: &'a Options<'a>,
    /// `None` unless the module gets line information.
    pub sources: Option<&'a SourceMap>,
    pub keeps_names: bool,
    /// OpenCL has no private globals. A kernel declares those that it reaches as locals, and every function
    /// takes pointers to those that it reaches as further parameters.
    pub borrowed: Table<FunctionId, Vec<GlobalId>>,
    /// For each function that mesh shaders reach, the fewest vertices and primitives that one of them may output.
    pub mesh_limits: FxHashMap<FunctionId, [u32; 2]>,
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
            mesh_limits: mesh_limits(module, program),
        };
        if options.is_opencl() {
            context.find_borrowed_globals();
        }
        context
    }

    /// Callees come first, so their globals are known when their callers need them.
    fn find_borrowed_globals(&mut self) {
        for &id in &self.program.calls.order {
            let mut borrowed = Vec::new();
            for (_, instruction) in self.module.functions[id].instructions.iter() {
                match instruction.op {
                    Op::Global(global) if self.class_of(global) == StorageClass::Function => borrowed.push(global),
                    Op::Call(callee, _) => borrowed.extend(&self.borrowed[callee]),
                    _ => {}
                }
            }
            borrowed.sort_unstable();
            borrowed.dedup();
            self.borrowed[id] = borrowed;
        }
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

fn mesh_limits(module: &Module, program: &Program) -> FxHashMap<FunctionId, [u32; 2]> {
    let mut limits = FxHashMap::default();
    for entry in &module.entry_points {
        let Some(MeshModes { max_vertices, max_primitives, .. }) = entry.modes.mesh else { continue };
        for function in program.calls.reached_from(entry.function) {
            let [vertices, primitives] = limits.entry(function).or_insert([u32::MAX; 2]);
            (*vertices, *primitives) = (max_vertices.min(*vertices), max_primitives.min(*primitives));
        }
    }
    limits
}
