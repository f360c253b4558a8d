//! Reporting errors, with the chain of calls that led to them.

use super::limits::ERROR_STEPS;
use super::{Exit, Outcome, Sema};
use crate::diagnostic::{Error, Note, closest};
use crate::pool::{ErrorSet, Type, TypeKind};
use crate::source::Span;

/// A longer chain of calls is cut short.
const MAX_CHAIN_NOTES: usize = 8;

#[derive(Default)]
pub struct Reports {
    pub errors: Vec<Error>,
    /// The calls and uses whose evaluation is under way, outermost first.
    pub trail: Vec<(Span, &'static str)>,
}

/// Adds the likeliest intended name to an error about an unknown one.
pub fn suggest<'n>(error: Error, name: &str, candidates: impl Iterator<Item = &'n str>) -> Error {
    match closest(name, candidates) {
        Some(candidate) => error.help(format!("did you mean '{candidate}'?")),
        None => error,
    }
}

/// "1 item", "2 items".
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    match count.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    }
}

impl Sema<'_> {
    /// A type's name in quotes.
    pub(super) fn show(&self, ty: Type) -> String {
        match self.pool.kind(ty) {
            TypeKind::ErrorSet(ErrorSet::Inferred(_, function)) => format!("an error of '{function}'"),
            TypeKind::ErrorUnion { set, payload }
                if matches!(self.pool.kind(set), TypeKind::ErrorSet(ErrorSet::Inferred(..))) =>
            {
                format!("'!{}'", self.pool.type_name(payload))
            }
            _ => format!("'{}'", self.pool.type_name(ty)),
        }
    }

    #[cold]
    pub(super) fn fail<T>(&mut self, message: impl Into<String>) -> Outcome<T> {
        self.fail_at(self.here, message)
    }

    #[cold]
    pub(super) fn fail_at<T>(&mut self, span: Span, message: impl Into<String>) -> Outcome<T> {
        self.raise(Error::new(span, message))
    }

    #[cold]
    pub(super) fn fail_undefined<T>(&mut self, span: Span) -> Outcome<T> {
        self.fail_at(span, "this value is undefined, and using it here is illegal")
    }

    /// Reports that something of the wrong kind was found; `wanted` is a phrase such as "a pointer".
    #[cold]
    pub(super) fn fail_expected<T>(&mut self, span: Span, wanted: &str, found: Type) -> Outcome<T> {
        let error = Error::new(span, format!("{wanted} is needed here, not {}", self.show(found)));
        self.raise(self.with_declaration(error, found))
    }

    /// Adds a note that points at the declaration of `ty`, if the user wrote one.
    pub(super) fn with_declaration(&self, error: Error, ty: Type) -> Error {
        match self.pool.container(ty) {
            Some(container) if self.is_users(container.span) => {
                error.note(container.span, format!("{} is declared here", self.show(ty)))
            }
            _ => error,
        }
    }

    #[cold]
    pub(super) fn raise<T>(&mut self, error: Error) -> Outcome<T> {
        self.record(error);
        Err(Exit::Failed)
    }

    /// Reports an error without ending the current analysis.
    pub(super) fn record(&mut self, mut error: Error) {
        let active = self.reports.trail.iter().rev().copied();
        let mut chain: Vec<_> = active.chain(self.instantiation_chain()).filter(|link| self.is_users(link.0)).collect();
        self.effort.steps += ERROR_STEPS + chain.len() as u64;
        chain.dedup_by_key(|link| link.0);
        // An error inside std is shown at its first note in the user's code, which must be the call.
        let position = if self.is_users(error.span) { error.notes.len() } else { 0 };
        let notes = chain.into_iter().take(MAX_CHAIN_NOTES).map(|(span, what)| Note { span, message: what.into() });
        error.notes.splice(position..position, notes);
        self.reports.errors.push(error);
    }

    pub(super) fn is_users(&self, span: Span) -> bool {
        span != Span::default() && !self.sources.is_embedded(span)
    }
}
