//! Semantic analysis: lazy evaluation of declarations, at comptime where possible and to IR otherwise.
//!
//! State has two lifetimes, and each has its handle:
//!
//! - A [`Query`] reaches what lasts for the [`Program`]: the pool, the tables, and answers that are computed on first
//!   use. It has no frame and emits nothing.
//! - A [`Body`] evaluates one declaration or function. It adds a frame and the code so far, and asks a `Query` for
//!   the rest. A query that needs source evaluated starts a new `Body`, so none is ever saved or restored.
//!
//! There is one evaluator. An expression yields an [`Operand`](body::Operand), which is either a value known at comptime or an IR
//! value, and the primitives in `values` fold or emit as their operands allow. A language feature is written once
//! in those terms, so it works in both worlds. The header of each folder says what its files may touch.

mod body;
mod builtins;
mod conversions;
mod editor;
mod gpu;
mod lang;
mod language;
mod lower;
mod program;
mod request;
mod types;
mod values;

use self::body::{Body, Exit, Hint, Operand, Outcome};
pub use self::editor::{Hint as InlayHint, HintKind, Inspector, Meaning};
pub use self::program::reporting::Site;
pub use self::program::tests::Test;
use self::program::{Answer, Arenas, Program, Query};
pub use self::request::{Analysis, Coverage, Goal, ModuleSpec, Request};
use crate::pool::Pool;
use crate::source::{SourceMap, Span};

/// Analyses what the request's goal reaches, and adds the files that it reads to `sources`.
pub fn analyze(sources: &mut SourceMap, request: &Request) -> Analysis {
    let arenas = Arenas::default();
    let mut pool = Pool::new(&arenas.main, request.target.pointer_bits);
    let mut program = Program::new(&arenas, sources, request);
    let mut query = Query { pool: &mut pool, program: &mut program, here: Span::default(), instance: None };

    // A failure is among the errors by now.
    let _ = query.analyze_goal();
    query.report_exhaustion();
    let used = query.program.reports.errors.len();
    query.analyze_focus();
    query.report_exhaustion();
    let unused_errors = query.program.reports.errors.split_off(used);
    if used == 0 && unused_errors.is_empty() {
        query.find_declared_variables();
        query.report_exhaustion();
    }

    Analysis {
        module: crate::ir::Module { functions: program.functions.finish(), ..program.module },
        unused_errors,
        errors: program.reports.errors,
        warnings: program.reports.warnings,
        files: program.files.paths_read,
        tests: program.tests.found,
        test_workgroups: program.tests.workgroups,
        sites: program.sites.list,
    }
}

/// Analyses the file that the request's goal asks to have indexed, for `ask`. `None` if it cannot be read.
pub fn inspect<T>(sources: &mut SourceMap, request: &Request, ask: impl FnOnce(&mut Inspector) -> T) -> Option<T> {
    let arenas = Arenas::default();
    let mut pool = Pool::new(&arenas.main, request.target.pointer_bits);
    let mut program = Program::new(&arenas, sources, request);
    let mut query = Query { pool: &mut pool, program: &mut program, here: Span::default(), instance: None };
    let _ = query.analyze_goal();
    query.analyze_focus();
    Some(ask(&mut Inspector::new(query)?))
}
