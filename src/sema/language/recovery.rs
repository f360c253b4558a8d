//! Goes on after a failure, to find the errors that do not depend on it. The whole still fails in the end.
//!
//! The names that a failed statement declares are *poisoned*: whatever uses one fails with no further error. An error
//! that might be a consequence is worse than one that is found by the next build, so evaluation stops wherever the
//! failure may have decided what runs next: in comptime code, in a library, and after anything like a guard.

use crate::resolve::Binding;
use crate::sema::body::frame::Local;
use crate::sema::program::Reported;
use crate::sema::{Body, Exit, Hint, Outcome};
use crate::syntax::Builtin;
use crate::syntax::ast::{Capture, Expr, NodeKind};

/// Whether a node can be evaluated with no result type.
fn is_statement(node: Expr) -> bool {
    match node.kind {
        NodeKind::Block(block) => block.label.is_none(),
        NodeKind::If(syntax) => is_statement(syntax.body),
        NodeKind::Assign(..) | NodeKind::Return(_) => true,
        _ => false,
    }
}

/// The captures of a branch or a loop, and the nodes that run only under its condition.
fn arms<'a>(node: Expr<'a>) -> (Vec<&'a Capture<'a>>, Vec<Expr<'a>>) {
    let (mut captures, body, otherwise): (Vec<_>, _, _) = match node.kind {
        NodeKind::If(syntax) => (syntax.capture.into_iter().collect(), syntax.body, syntax.otherwise),
        NodeKind::While(syntax) => (syntax.capture.into_iter().collect(), syntax.body, syntax.otherwise),
        NodeKind::For(syntax) => (syntax.captures.iter().collect(), syntax.body, syntax.otherwise),
        NodeKind::Switch(syntax) => {
            let captures = syntax.prongs.iter().flat_map(|prong| prong.captures).collect();
            return (captures, syntax.prongs.iter().map(|prong| prong.body).collect());
        }
        _ => return (Vec::new(), Vec::new()),
    };
    captures.extend(otherwise.and_then(|otherwise| otherwise.capture));
    (captures, [body].into_iter().chain(otherwise.map(|otherwise| otherwise.body)).collect())
}

impl<'a> Body<'_, 'a> {
    /// Whether this frame may go on after one more failure. A run of tests has [its own way](Self::look_for_tests).
    fn may_go_on(&mut self) -> bool {
        !self.frame.is_comptime
            && !self.program.is_testing()
            && !self.program.files.is_library(self.frame.file)
            && self.pool.budget.check().is_ok()
            && self.program.reports.count_recovery()
    }

    /// Evaluates the statements that follow one that has failed.
    #[cold]
    pub(super) fn go_on_after(&mut self, failed: Expr<'a>, reported: Reported, rest: &[Expr<'a>]) {
        let (mut failed, mut rest) = (failed, rest.iter());
        loop {
            self.poison_names(failed, reported);
            let has_left = self.frame.doubt.take().is_some_and(|depth| depth <= self.code.runtime_depth);
            if has_left || !self.may_go_on() || self.may_be_guard(failed) {
                break;
            }
            match rest.find_map(|&statement| Some((statement, self.statement(statement).err()?))) {
                Some((statement, Exit::Failed(_))) => failed = statement,
                Some(_) => break,
                None => return,
            }
        }
        self.doubt_what_follows();
    }

    /// A jump that fails would still have left.
    #[inline]
    pub(super) fn note_jump(&mut self, exit: Exit) {
        if let Exit::Failed(_) = exit {
            self.doubt_what_follows();
        }
    }

    /// Notes that control may never get past this point, though only under the current run-time conditions.
    fn doubt_what_follows(&mut self) {
        self.frame.doubt = Some(self.code.runtime_depth);
    }

    fn poison_names(&mut self, statement: Expr<'a>, reported: Reported) {
        match statement.kind {
            NodeKind::Variable(variable) if self.frame.salvaged.take() != Some(variable.binder.id) => {
                self.bind(variable.binder, Local::Poisoned(reported));
            }
            NodeKind::Destructure(syntax) => {
                syntax.targets.iter().for_each(|target| self.poison_names(target, reported))
            }
            _ => {}
        }
    }

    /// Whether the code after a node may rely on what the node would have done at comptime.
    fn may_be_guard(&self, node: Expr<'a>) -> bool {
        if matches!(node.kind, NodeKind::Comptime(_)) {
            return true;
        }
        let mut pending = vec![node];
        while let Some(node) = pending.pop() {
            if matches!(node.kind, NodeKind::BuiltinCall(Builtin::CompileError, _)) || self.varies_at_comptime(node) {
                return true;
            }
            pending.extend(node.children());
        }
        false
    }

    /// Whether a node names a comptime variable, or a parameter whose type or value the caller has chosen.
    fn varies_at_comptime(&self, node: Expr<'a>) -> bool {
        let Binding::Local(slot) = self.binding(node.id) else { return false };
        if let Local::Memory(pointer) = self.frame.local(slot) {
            return self.is_comptime_memory(pointer) && !self.pointer_of(pointer).is_const;
        }
        let parameters = self.frame.owner.map_or(&[][..], |owner| self.program.written_parameters(owner));
        let is_generic = parameters.iter().any(|parameter| parameter.is_comptime || parameter.ty.is_none());
        let mut binders = parameters.iter().filter_map(|parameter| parameter.binder);
        is_generic && binders.any(|binder| self.binding(binder.id) == Binding::Local(slot))
    }

    /// Passes on what the head of a branch or a loop gave. If that has failed, it first checks the arms of `node`.
    #[inline]
    pub(super) fn after_head<T>(&mut self, node: Expr<'a>, head: Outcome<T>) -> Outcome<T> {
        if let Err(Exit::Failed(reported)) = head {
            self.check_arms(node, reported);
        }
        head
    }

    #[cold]
    fn check_arms(&mut self, node: Expr<'a>, reported: Reported) {
        if !self.may_go_on() || self.may_be_guard(node) {
            return;
        }
        let (captures, bodies) = arms(node);
        captures.into_iter().for_each(|capture| self.bind(capture.binder, Local::Poisoned(reported)));
        for body in bodies.into_iter().filter(|body| is_statement(body)) {
            let _ = self.runtime_region(|this| this.evaluate(body, Hint::Discard).map(drop));
            self.frame.doubt = None;
        }
    }

    /// Whether what is beside a part that has ended in this way should still be evaluated.
    #[cold]
    pub fn goes_on_beside(&mut self, exit: Exit) -> bool {
        matches!(exit, Exit::Failed(_)) && self.may_go_on()
    }

    /// Passes on `first`. If that has failed, it evaluates `other`, which does not depend on it, for its errors.
    #[inline]
    pub fn or_check<T, Other>(
        &mut self,
        first: Outcome<T>,
        other: impl FnOnce(&mut Self) -> Outcome<Other>,
    ) -> Outcome<T> {
        if let Err(exit) = first
            && self.goes_on_beside(exit)
        {
            self.frame.doubt = None;
            let _ = other(self);
        }
        first
    }

    /// Evaluates each of some parts that do not depend on one another.
    #[inline]
    pub fn each_part<Part, T>(
        &mut self,
        parts: impl IntoIterator<Item = Part>,
        mut work: impl FnMut(&mut Self, Part) -> Outcome<T>,
    ) -> Outcome<Vec<T>> {
        let parts = parts.into_iter();
        let (mut results, mut failure) = (Vec::with_capacity(parts.size_hint().0), None);
        for part in parts {
            match work(self, part) {
                Ok(result) => results.push(result),
                Err(exit) if self.goes_on_beside(exit) => (failure, self.frame.doubt) = (Some(exit), None),
                Err(exit) => return Err(failure.unwrap_or(exit)),
            }
        }
        failure.map_or(Ok(results), Err)
    }
}
