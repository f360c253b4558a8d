//! Reporting errors, with the chain of calls that led to them.

use crate::budget::{Exhausted, steps};
use crate::diagnostic::{Error, Note, closest};
use crate::pool::{AddressSpace, ErrorSet, Pool, Type, TypeKind};
use crate::sema::program::instances::Specialization;
use crate::sema::{Program, Query};
use crate::source::Span;

/// A longer chain of calls is cut short.
const MAX_CHAIN_NOTES: usize = 8;

/// How often evaluation goes on after a failure, so that errors in nested loops cannot use up the budget.
const MAX_RECOVERIES: usize = 1000;

/// What a query gives.
pub type Answer<T> = Result<T, Reported>;

/// Evidence that the analysis will end with an error. Only this file can make one, so nothing fails silently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reported(());

/// An exhausted budget stays so, and [`Query::report_exhaustion`] is the last thing that an analysis does.
impl From<Exhausted> for Reported {
    fn from(_: Exhausted) -> Self {
        Self(())
    }
}

#[derive(Default)]
pub struct Reports {
    pub errors: Vec<Error>,
    pub warnings: Vec<Error>,
    /// The calls and uses whose evaluation is under way, outermost first.
    pub trail: Vec<(Span, &'static str)>,
    has_reported_exhaustion: bool,
    recoveries: usize,
}

impl Reports {
    /// Whether evaluation may go on after one more failure.
    pub fn count_recovery(&mut self) -> bool {
        self.recoveries += 1;
        self.recoveries <= MAX_RECOVERIES
    }

    /// The failure of what parsing or resolving found to be broken.
    #[track_caller]
    pub fn earlier(&self) -> Reported {
        assert!(!self.errors.is_empty(), "source is marked as broken only with an error");
        Reported(())
    }
}

/// Adds the likeliest intended name to an error about an unknown one, with which the error's span ends.
pub fn suggest<'n>(error: Error, name: &str, candidates: impl Iterator<Item = &'n str>) -> Error {
    let advice = closest(name, candidates).map(|candidate| Note::misspelling(error.span.end, name, candidate));
    error.with(advice)
}

/// "1 item", "2 items".
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    match count.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    }
}

/// A type's name in quotes.
pub fn show(pool: &Pool, ty: Type) -> String {
    let is_inferred = |set| matches!(pool.kind(set), TypeKind::ErrorSet(ErrorSet::Inferred(..)));
    match pool.kind(ty) {
        TypeKind::ErrorSet(ErrorSet::Inferred(_, function)) => format!("an error of '{function}'"),
        TypeKind::ErrorUnion { set, payload } if is_inferred(set) => format!("'!{}'", pool.type_name(payload)),
        _ => format!("'{}'", pool.type_name(ty)),
    }
}

impl Program<'_> {
    /// Whether a span is in a file of the user's, and not in std or nowhere.
    pub fn is_users(&self, span: Span) -> bool {
        span != Span::default() && !self.sources.is_library(span)
    }

    /// Adds a note that points at the declaration of `ty`, if the user wrote one.
    pub fn with_declaration(&self, pool: &Pool, error: Error, ty: Type) -> Error {
        match pool.container(ty) {
            Some(container) if self.is_users(container.span) => {
                error.note(container.span, format!("{} is declared here", show(pool, ty)))
            }
            _ => error,
        }
    }
}

impl Query<'_, '_> {
    /// A type's name in quotes.
    pub fn show(&self, ty: Type) -> String {
        show(self.pool, ty)
    }

    /// Adds a note that points at the declaration of `ty`, if the user wrote one.
    pub fn with_declaration(&self, error: Error, ty: Type) -> Error {
        self.program.with_declaration(self.pool, error, ty)
    }

    /// Here, or if this is inside std, the user's innermost line that led here.
    pub fn users_line(&self) -> Span {
        self.innermost_line(|span| self.program.is_users(span))
    }

    /// The first place that `accepts`, from here outwards through the calls that led here; or else here.
    pub fn innermost_line(&self, accepts: impl Fn(Span) -> bool) -> Span {
        let calls = self.program.reports.trail.iter().rev().map(|link| link.0);
        let instances = self.program.instantiation_chain(self.instance).map(|link| link.0);
        let mut outwards = std::iter::once(self.here).chain(calls).chain(instances);
        outwards.find(|&span| accepts(span)).unwrap_or(self.here)
    }

    /// Runs `work` with errors located at `span`.
    pub fn at<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.here, span);
        let result = work(self);
        self.here = outer;
        result
    }

    /// Reports an error here, and fails.
    #[cold]
    pub fn fail<T>(&mut self, message: impl Into<String>) -> Answer<T> {
        self.fail_at(self.here, message)
    }

    /// Reports an error at `span`, and fails.
    #[cold]
    pub fn fail_at<T>(&mut self, span: Span, message: impl Into<String>) -> Answer<T> {
        self.raise(Error::new(span, message))
    }

    /// Reports that something of the wrong kind was found; `wanted` is a phrase such as "a pointer".
    #[cold]
    pub fn fail_expected<T>(&mut self, span: Span, wanted: &str, found: Type) -> Answer<T> {
        self.raise(self.expected(span, wanted, found))
    }

    /// The error that [`fail_expected`](Self::fail_expected) reports.
    pub fn expected(&self, span: Span, wanted: &str, found: Type) -> Error {
        self.with_declaration(Error::new(span, format!("{wanted} is needed here, not {}", self.show(found))), found)
    }

    /// Reports an error, and fails.
    #[cold]
    pub fn raise<T>(&mut self, error: Error) -> Answer<T> {
        Err(self.record(error))
    }

    /// Reports an error without ending the current analysis.
    ///
    /// With the budget exhausted, the error may come of a wrong result, so the limit is reported in its place.
    pub fn record(&mut self, error: Error) -> Reported {
        if self.report_exhaustion().is_none() {
            self.add_with_chain(error);
        }
        Reported(())
    }

    /// If the budget is exhausted, says here which limit the program has passed, unless that has been said.
    pub fn report_exhaustion(&mut self) -> Option<Reported> {
        let exhausted = self.pool.budget.check().err()?;
        if !std::mem::replace(&mut self.program.reports.has_reported_exhaustion, true) {
            self.add_with_chain(self.pool.budget.passed_limit(exhausted).error(self.here));
        }
        Some(Reported(()))
    }

    fn add_with_chain(&mut self, mut error: Error) {
        let active = self.program.reports.trail.iter().rev().copied();
        let links = active.chain(self.program.instantiation_chain(self.instance));
        let mut chain: Vec<_> = links.filter(|link| self.program.is_users(link.0)).collect();
        self.pool.budget.charge(steps::ERROR + chain.len() as u64);
        chain.dedup_by_key(|link| link.0);
        // An error inside std is shown at its first note in the user's code, which must be the call.
        let position = if self.program.is_users(error.span) { error.notes.len() } else { 0 };
        let notes = chain.into_iter().take(MAX_CHAIN_NOTES).map(|(span, what)| Note::new(span, what));
        error.notes.splice(position..position, notes);
        if self.is_given_a_varying() {
            error = error.help("an argument is the pointer to an input or an output; read it with '.*'");
        }
        self.program.reports.errors.push(error);
    }

    /// Whether this is in a function of the embedded library that has such a pointer as an argument.
    fn is_given_a_varying(&self) -> bool {
        let Some(instance) = self.instance.map(|id| &self.program.instances.table[id]) else { return false };
        let is_varying = |given: &Specialization| {
            let pointer = if let Specialization::Runtime(ty) = *given { self.pool.as_pointer(ty) } else { None };
            pointer.is_some_and(|pointer| matches!(pointer.space, AddressSpace::Input | AddressSpace::Output))
        };
        let span = self.program.declarations[instance.declaration].syntax.span;
        self.program.sources.is_embedded(span) && instance.parameters.iter().any(is_varying)
    }
}
