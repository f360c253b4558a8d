//! Semantic analysis: lazy evaluation of declarations, at comptime where possible and to IR otherwise.
//!
//! There is one evaluator. An expression yields an [`Operand`], which is either a value known at comptime or
//! an IR value, and the primitives (`apply`, `compare`, `load`, `extract`, `branch`, ...) fold or emit as their
//! operands allow. A language feature is written once in those terms, so it works in both worlds.
//!
//! Each file adds the methods for one feature to [`Sema`].

mod aggregate;
mod arithmetic;
mod assign;
mod atomic;
mod bit_cast;
mod bits;
mod builtin;
mod call;
mod cast;
mod coerce;
mod coerce_pointer;
mod comparison;
mod compatible;
mod concatenate;
mod conditional;
mod control;
mod declaration;
mod emit;
mod enums;
mod errors;
mod expression;
mod fields;
mod files;
mod float;
mod focus;
mod fold;
mod frame;
mod function;
mod gpu;
mod initializer;
mod lang;
mod layout;
mod legacy;
mod limits;
mod loops;
mod lower;
mod member;
mod memory;
mod namespace;
mod operand;
mod optional;
mod peer;
mod place;
mod pointer;
mod pointer_cast;
mod reflect;
mod reify;
mod report;
mod request;
mod safety;
mod sequence;
mod slice;
mod switch;
mod switch_items;
mod testing;
mod type_expression;
mod unions;
mod vector;
mod zon;

use std::collections::VecDeque;

use bumpalo::Bump;
use rustc_hash::FxHashMap;
use typed_arena::Arena;

pub use focus::{Insight, MemberKind};
pub use request::{Analysis, Goal, ModuleSpec, Request};
pub use testing::{Site, Test};

use crate::index::Table;
use crate::pool::{AllocationId, ContainerId, DeclarationId, InferredSetId, Pool, Type, Value};
use crate::source::{SourceMap, Span};
use crate::{ir, limit};
use operand::{Exit, Hint, Operand, Outcome};

struct Sema<'a> {
    arena: &'a Bump,
    /// For the threads that parse.
    spare_arenas: &'a Arena<Bump>,
    request: &'a Request<'a>,
    sources: &'a mut SourceMap,
    pool: Pool<'a>,
    module: ir::Module,

    files: files::Files<'a>,
    /// Parallel to the pool's containers.
    namespaces: Table<ContainerId, namespace::Namespace<'a>>,
    identities: FxHashMap<namespace::Identity<'a>, Type>,
    declarations: Table<DeclarationId, declaration::Declaration<'a>>,
    instances: function::Instances<'a>,
    inferred_sets: Table<InferredSetId, errors::InferredSet>,
    allocations: Table<AllocationId, pointer::Allocation>,
    /// The results of comptime calls.
    memo: FxHashMap<(DeclarationId, Vec<Value>), Value>,
    lang_types: FxHashMap<&'static str, Type>,
    externs: gpu::Externs<'a>,
    symbols: gpu::Symbols,
    lowered: lower::Lowered<'a>,
    tests: testing::Tests,
    queue: VecDeque<Task>,
    reports: report::Reports,
    effort: limits::Effort,
    focus: focus::Focus<'a>,

    unit: frame::Unit,
    frame: frame::Frame<'a>,
    /// The construct being evaluated. Errors and instructions are located here unless told otherwise.
    here: Span,
}

/// Work that nothing is waiting for.
#[derive(Clone, Copy)]
enum Task {
    /// A `comptime` block, an export, a test, or a declaration whose address was taken.
    Declaration(DeclarationId),
    Body(function::InstanceId),
}

/// Analyses what the request's goal reaches, and adds the files that it reads to `sources`.
pub fn analyze(sources: &mut SourceMap, request: &Request) -> Analysis {
    let (arena, spare_arenas) = (Bump::new(), Arena::with_capacity(1));
    let mut sema = Sema::new(&arena, &spare_arenas, sources, request);
    sema.within_limits(|sema| {
        sema.import_module(0)?;
        sema.drain_queue();
        sema.define_exported_externs();
        sema.finish_error_names()
    });
    let errors = std::mem::take(&mut sema.reports.errors);
    sema.within_limits(Sema::analyze_focus);
    let unused_errors = std::mem::take(&mut sema.reports.errors);
    let insight = limit::catch(|| sema.insight()).unwrap_or_default();
    Analysis {
        tests: sema.tests.found,
        sites: sema.tests.sites,
        module: sema.module,
        errors,
        unused_errors,
        insight,
        files: sema.files.paths_read,
    }
}

impl<'a> Sema<'a> {
    fn new(
        arena: &'a Bump,
        spare_arenas: &'a Arena<Bump>,
        sources: &'a mut SourceMap,
        request: &'a Request<'a>,
    ) -> Self {
        Self {
            arena,
            spare_arenas,
            request,
            sources,
            pool: Pool::new(arena, request.target.pointer_bits),
            module: ir::Module::default(),
            files: files::Files::default(),
            namespaces: Table::default(),
            identities: FxHashMap::default(),
            declarations: Table::default(),
            instances: function::Instances::default(),
            inferred_sets: Table::default(),
            allocations: Table::default(),
            memo: FxHashMap::default(),
            lang_types: FxHashMap::default(),
            externs: gpu::Externs::default(),
            symbols: gpu::Symbols::default(),
            lowered: lower::Lowered::default(),
            tests: testing::Tests::default(),
            queue: VecDeque::new(),
            reports: report::Reports::default(),
            effort: limits::Effort::default(),
            focus: focus::Focus::default(),
            unit: frame::Unit::default(),
            frame: frame::Frame::outermost(),
            here: Span::default(),
        }
    }

    /// A task that fails has reported why, and does not stop the others.
    fn drain_queue(&mut self) {
        while let Some(task) = self.queue.pop_front() {
            let _ = match task {
                Task::Declaration(declaration) => self.analyze_declaration(declaration),
                Task::Body(instance) => self.analyze_body(instance),
            };
        }
    }
}
