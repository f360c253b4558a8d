//! Keeps the parser's repairs from causing errors.
//!
//! The innermost statement, declaration or field around a repair is a guess. Nothing more is reported in it, nor about a
//! name that it may have been meant to declare.

use rustc_hash::FxHashSet;

use super::resolver::Resolver;
use crate::source::Span;
use crate::syntax::ast::{Name, NodeId};

#[derive(Default)]
pub struct Guesses<'a> {
    /// The offsets of the repairs that no guess accounts for yet, in order.
    repairs: Vec<u32>,
    spans: Vec<Span>,
    undeclared: Vec<Name<'a>>,
}

impl Guesses<'_> {
    pub fn new(repairs: &[u32]) -> Self {
        Self { repairs: repairs.to_vec(), ..Self::default() }
    }
}

fn holds(span: Span, offset: u32) -> bool {
    (span.start..=span.end).contains(&offset)
}

impl<'a> Resolver<'a> {
    /// Marks `unit` as a guess if `span` has a repair that nothing inside has accounted for.
    #[inline]
    pub(super) fn account_for_repairs(&mut self, unit: NodeId, span: Span) {
        let repairs = &mut self.guesses.repairs;
        if repairs.is_empty() {
            return;
        }
        let inside = repairs.partition_point(|&at| at < span.start)..repairs.partition_point(|&at| at <= span.end);
        if repairs.drain(inside).count() > 0 {
            self.frame.has_failed = true;
            self.resolution.guessed.insert(unit);
            self.guesses.spans.push(span);
        }
    }

    pub(super) fn note_undeclared(&mut self, name: Name<'a>) {
        self.guesses.undeclared.push(name);
    }

    /// Withdraws the errors that a wrong guess could explain.
    pub(super) fn excuse_guesses(&mut self) {
        let Guesses { repairs, spans, undeclared } = &self.guesses;
        if repairs.is_empty() && spans.is_empty() {
            return;
        }
        let is_guessed = |span: Span| spans.iter().any(|&guess| holds(guess, span.caret));
        let lost: FxHashSet<_> = undeclared.iter().filter(|name| is_guessed(name.span)).map(|name| name.text).collect();
        // A repair outside every member is of stray text, which may have been the declaration of anything.
        let may_be_lost = |name: &&Name| !repairs.is_empty() || lost.contains(name.text);
        let excused: FxHashSet<_> = undeclared.iter().filter(may_be_lost).map(|name| name.span).collect();
        self.errors.retain(|error| !is_guessed(error.span) && !excused.contains(&error.span));
    }
}
