//! What lasts for the whole program: its tables, and the lazy queries that fill them.
//!
//! These files extend [`Query`] and [`Program`]. They read syntax but do not evaluate it, and they emit no code: for
//! both, a query starts a [`Body`](super::Body).

pub mod accesses;
mod builtin_module;
pub mod declarations;
pub mod error_sets;
pub mod externs;
pub mod files;
pub mod functions;
mod imports;
mod installed;
pub mod instances;
pub mod lazy;
pub mod namespaces;
pub mod report;
pub mod reporting;
mod skipped;
pub mod tests;
mod unused;

use std::collections::VecDeque;
use std::rc::Rc;

use bumpalo::Bump;
use rustc_hash::FxHashMap;
use typed_arena::Arena;

pub use self::report::{Answer, Reported};
use super::Request;
use super::editor::Focus;
use super::lang::Lang;
use super::language::switch_items::Cases;
use super::lower::Lowered;
use crate::index::Table;
use crate::ir;
use crate::pool::{AllocationId, Cell, ContainerId, DeclarationId, InferredSetId, Pool, Type, Value};
use crate::source::{SourceMap, Span, Text};
use crate::syntax::ShardArenas;
use crate::target::Target;

/// The memory that the tables of an analysis borrow.
#[derive(Default)]
pub struct Arenas {
    pub main: Bump,
    shards: ShardArenas,
    texts: Arena<Text>,
}

/// The tables of one analysis, besides the pool.
pub struct Program<'a> {
    pub arena: &'a Bump,
    arenas: &'a Arenas,
    pub request: &'a Request<'a>,
    pub target: &'a Target,
    pub sources: &'a mut SourceMap,

    pub files: files::Files<'a>,
    installed_root: installed::InstalledRoot,
    /// Parallel to the pool's containers.
    pub namespaces: Table<ContainerId, namespaces::Namespace<'a>>,
    pub identities: FxHashMap<namespaces::Identity<'a>, Type>,
    pub declarations: Table<DeclarationId, declarations::Declaration<'a>>,
    pub instances: instances::Instances<'a>,
    pub inferred_sets: Table<InferredSetId, error_sets::InferredSet>,
    pub allocations: Table<AllocationId, Allocation>,
    /// The results of comptime calls.
    pub memo: FxHashMap<(DeclarationId, Vec<Value>), Value>,
    /// The results of `@typeInfo`.
    pub type_infos: FxHashMap<Type, Value>,
    /// Of each switch whose items are all literals, by the place and the type of its operand.
    pub switch_cases: FxHashMap<(Span, Type), Rc<Cases>>,
    pub lang: Lang,
    pub externs: externs::Externs<'a>,
    queue: VecDeque<Task>,

    /// All but the functions, which join it at the end.
    pub module: ir::Module,
    pub functions: functions::Functions,
    /// What the functions that have been asked about do with shared memory.
    accesses: FxHashMap<ir::FunctionId, &'a [accesses::Access]>,
    pub lowered: Lowered<'a>,
    pub tests: tests::Tests,
    pub sites: reporting::Sites,
    pub reports: report::Reports,
    pub focus: Focus<'a>,
}

/// The program, as seen from one place in the source.
pub struct Query<'q, 'a> {
    pub pool: &'q mut Pool<'a>,
    pub program: &'q mut Program<'a>,
    /// What asks. Errors are located here unless told otherwise.
    pub here: Span,
    /// The function whose body asks, for the notes of errors.
    pub instance: Option<instances::InstanceId>,
}

/// A comptime variable. Pointers to it can outlive the body that declared it.
pub struct Allocation {
    pub cell: Cell,
    /// It may be stored to only under the run-time conditions under which it was declared.
    pub runtime_depth: u32,
    pub span: Span,
}

/// Work that nothing is waiting for.
#[derive(Clone, Copy)]
enum Task {
    /// A `comptime` block, an export, a test, or a declaration whose address was taken.
    Declaration(DeclarationId),
    Body(instances::InstanceId),
}

impl<'a> Program<'a> {
    /// Empty tables.
    pub fn new(arenas: &'a Arenas, sources: &'a mut SourceMap, request: &'a Request<'a>) -> Self {
        Self {
            arena: &arenas.main,
            arenas,
            request,
            target: request.target,
            sources,
            files: files::Files::default(),
            installed_root: lazy::Lazy::Pending,
            namespaces: Table::default(),
            identities: FxHashMap::default(),
            declarations: Table::default(),
            instances: instances::Instances::default(),
            inferred_sets: Table::default(),
            allocations: Table::default(),
            memo: FxHashMap::default(),
            type_infos: FxHashMap::default(),
            switch_cases: FxHashMap::default(),
            lang: Lang::default(),
            externs: externs::Externs::default(),
            queue: VecDeque::new(),
            module: ir::Module::default(),
            functions: functions::Functions::default(),
            accesses: FxHashMap::default(),
            lowered: Lowered::default(),
            tests: tests::Tests::default(),
            sites: reporting::Sites::default(),
            reports: report::Reports::default(),
            focus: Focus::default(),
        }
    }
}

impl Query<'_, '_> {
    /// Analyses all that the root module's exports, `comptime` blocks and wanted tests reach.
    pub fn analyze_goal(&mut self) -> Answer<()> {
        self.import_module(0)?;
        self.drain_queue()?;
        self.reach_past_failures()?;
        self.add_reporter()?;
        self.define_exported_externs();
        self.finish_error_names()
    }

    /// Does the work that is waiting. A task that fails does not stop the others; only the budget does.
    pub fn drain_queue(&mut self) -> Answer<()> {
        while let Some(task) = self.program.queue.pop_front() {
            self.poll_budget()?;
            let _ = match task {
                Task::Declaration(declaration) => self.analyze_declaration(declaration),
                Task::Body(instance) if self.program.has_unwanted_body(instance) => Ok(()),
                Task::Body(instance) => self.analyze_body(instance),
            };
        }
        Ok(())
    }

    /// Makes the checks that are too slow for every step: of the memory in use, and of a request to stop.
    pub fn poll_budget(&mut self) -> Answer<()> {
        if self.program.request.cancel.is_some_and(|cancel| cancel.load(std::sync::atomic::Ordering::Relaxed)) {
            self.pool.budget.exhaust(crate::budget::Limit::Steps);
        }
        self.pool.hold(0);
        Ok(self.pool.budget.check()?)
    }
}
