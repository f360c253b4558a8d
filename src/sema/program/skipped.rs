//! Finds the tests that a failure would hide.
//!
//! Zig runs the tests of every container that analysis reaches, and analysis of a body ends at its first error. What
//! the rest would have reached is worked out from names alone: the files that it imports, the declarations that it
//! mentions, and so on through those of them that nothing has analysed. That may find too much, but reports no error
//! in code that might be dead.

use rustc_hash::FxHashSet;

use crate::pool::DeclarationId;
use crate::sema::program::files::FileId;
use crate::sema::{Answer, Program, Query};
use crate::source::Span;
use crate::syntax::ast::{DeclarationKind, NodeKind};
use crate::syntax::{self, Role};

/// Source that has not been analysed because of an error.
#[derive(Default)]
pub struct Skipped {
    pending: Vec<(FileId, Span)>,
    seen: FxHashSet<Span>,
    /// What the source mentions: names in the scope of a file, and members of whatever has them.
    names: FxHashSet<(FileId, String)>,
    members: FxHashSet<String>,
    followed: FxHashSet<DeclarationId>,
}

impl Program<'_> {
    /// Notes source that an error has kept from being analysed, if it may lead to tests that are wanted.
    pub fn note_skipped(&mut self, file: FileId, span: Span) {
        if self.is_testing() && self.files.is_in_root_module(file) && self.tests.skipped.seen.insert(span) {
            self.tests.skipped.pending.push((file, span));
        }
    }

    /// Whether evaluation should go on after a failure, to reach more tests. It must still fail in the end.
    pub fn may_recover(&mut self) -> bool {
        self.is_testing() && self.reports.count_recovery()
    }
}

impl Query<'_, '_> {
    /// Makes the containers that skipped source leads to, and analyses their tests.
    pub(super) fn reach_past_failures(&mut self) -> Answer<()> {
        while !self.program.tests.skipped.pending.is_empty() {
            while let Some((file, span)) = self.program.tests.skipped.pending.pop() {
                self.read_mentions(file, span);
            }
            self.drain_queue()?;
            while self.follow_mentions() {
                self.drain_queue()?;
            }
        }
        Ok(())
    }

    fn read_mentions(&mut self, file: FileId, span: Span) {
        let text = self.program.sources.text(span).to_owned();
        for word in syntax::words(&text, span.start) {
            match word.role {
                Role::Plain => drop(self.program.tests.skipped.names.insert((file, word.text.into()))),
                Role::Member => drop(self.program.tests.skipped.members.insert(word.text.into())),
                Role::Import if word.text.ends_with(".zig") => {
                    // A file that cannot be read is an error in Zig too, even in dead code.
                    let _ = self.at(word.span, |query| query.import_zig(file, &word.text));
                }
                Role::Import | Role::Error | Role::Label => {}
            }
        }
    }

    /// Follows each declaration that is mentioned and has not been followed yet. False if there is none.
    fn follow_mentions(&mut self) -> bool {
        let mentioned: Vec<_> = self.program.declarations.ids().filter(|&id| self.is_newly_mentioned(id)).collect();
        let analysed = self.program.analysed_functions();
        for &id in &mentioned {
            self.program.tests.skipped.followed.insert(id);
            let syntax = self.program.declarations[id].syntax;
            let value = match syntax.kind {
                DeclarationKind::Variable(variable) => variable.value.map(|value| value.kind),
                _ => None,
            };
            match value {
                Some(NodeKind::Container(_)) => drop(self.declaration_value(id)),
                Some(_) if self.program.declarations[id].is_evaluated() => {}
                _ if analysed.contains(&id) => {}
                _ => self.program.note_skipped(self.program.file_of(id), syntax.span),
            }
        }
        !mentioned.is_empty()
    }

    fn is_newly_mentioned(&self, id: DeclarationId) -> bool {
        let (skipped, file) = (&self.program.tests.skipped, self.program.file_of(id));
        let Some(name) = self.program.declarations[id].syntax.name() else { return false };
        self.program.files.is_in_root_module(file)
            && !skipped.followed.contains(&id)
            && (skipped.members.contains(name.text) || skipped.names.contains(&(file, name.text.into())))
    }
}
