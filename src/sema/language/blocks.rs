//! Blocks and statements, and what leaves them: `break`, `continue` and `return`.

use crate::diagnostic::Error;
use crate::ir::Op;
use crate::pool::{Type, TypeKind};
use crate::resolve::{Binding, ungrouped};
use crate::sema::body::frame::{Deferred, Naming};
use crate::sema::body::labels::{Label, Target};
use crate::sema::{Body, Exit, Hint, Operand, Outcome};
use crate::syntax::ast::{self, DeclarationKind, Expr, NodeKind};

impl<'a> Body<'_, 'a> {
    /// `{ ... }`, with or without a label. `node` is what its breaks name.
    pub fn block(&mut self, node: Expr<'a>, block: &ast::Block<'a>, hint: Hint<'a>) -> Outcome {
        if self.is_debugged() {
            self.note_scope(node.span, None);
        }
        if block.label.is_none() {
            self.statements(block.statements)?;
            return self.yield_value(self.void(), hint);
        }
        self.labelled(Target::Break(node.id), hint, |this, _| {
            this.statements(block.statements)?;
            this.yield_value(this.void(), hint)
        })
    }

    fn statements(&mut self, statements: &[Expr<'a>]) -> Outcome<()> {
        let (safety, float_mode) = (self.frame.safety, self.frame.float_mode);
        let result = self.rest_of_block(statements);
        (self.frame.safety, self.frame.float_mode) = (safety, float_mode);
        result
    }

    /// Evaluates the last statements of a block, and then what they have deferred.
    pub(super) fn rest_of_block(&mut self, statements: &[Expr<'a>]) -> Outcome<()> {
        let count = self.frame.deferred.len();
        let result = self.each_statement(statements);
        let result = self.or_check(result, |this| this.run_deferred(count)).and_then(|()| self.run_deferred(count));
        self.frame.deferred.truncate(count);
        result
    }

    fn each_statement(&mut self, statements: &[Expr<'a>]) -> Outcome<()> {
        for (index, statement) in statements.iter().enumerate() {
            match self.statement(statement) {
                Err(failure @ Exit::Failed(_)) if self.program.is_testing() => {
                    self.look_for_tests(statement, &statements[index + 1..]);
                    return Err(failure);
                }
                Err(Exit::Failed(reported)) => {
                    self.go_on_after(statement, reported, &statements[index + 1..]);
                    return Err(reported.into());
                }
                other => other?,
            }
            if matches!(statement.kind, NodeKind::Defer(_) | NodeKind::Errdefer(_)) && self.can_share_deferred() {
                return self.sharing_deferred(&statements[index + 1..]);
            }
        }
        Ok(())
    }

    /// Keeps a statement that has failed from hiding the tests that it and the rest of its block would reach.
    ///
    /// The statements of a `test` or `comptime` block seldom depend on one another except through the locals that
    /// they declare, so those are evaluated. In a function, a failure may well be a guard for what follows.
    #[cold]
    pub(super) fn look_for_tests(&mut self, failed: Expr<'a>, rest: &[Expr<'a>]) {
        let owner = self.frame.owner.map(|owner| self.program.declarations[owner].syntax.kind);
        let is_block = matches!(owner, Some(DeclarationKind::Test { .. } | DeclarationKind::Comptime(_)));
        let mut rest = rest.iter();
        let mut failed = Some(failed);
        while let Some(statement) = failed {
            self.program.note_skipped(self.frame.file, statement.span);
            let declares = matches!(statement.kind, NodeKind::Variable(_) | NodeKind::Destructure(_));
            if !is_block || declares || self.pool.budget.check().is_err() || !self.program.may_recover() {
                return rest.for_each(|statement| self.program.note_skipped(self.frame.file, statement.span));
            }
            let stop = rest.find_map(|&statement| Some((statement, self.statement(statement).err()?)));
            failed = stop.and_then(|(statement, exit)| matches!(exit, Exit::Failed(_)).then_some(statement));
        }
    }

    /// Evaluates for the effect alone. A result other than `void` is an error.
    pub fn statement(&mut self, node: Expr<'a>) -> Outcome<()> {
        if self.program.is_ruled_out(self.frame.file, node.id) {
            return self.fail_as_broken();
        }
        if let NodeKind::Defer(body) | NodeKind::Errdefer(body) = node.kind {
            self.frame.deferred.push(Deferred::new(body, matches!(node.kind, NodeKind::Errdefer(_))));
            return Ok(());
        }
        let result = self.evaluate(node, Hint::None)?;
        let help = match self.pool.kind(result.ty) {
            TypeKind::Void => return Ok(()),
            TypeKind::ErrorUnion { .. } | TypeKind::ErrorSet(_) => "handle the error with 'try', 'catch' or 'if'",
            _ => "to drop it, assign it to '_'",
        };
        self.raise(Error::new(ungrouped(node).span, format!("this {} is not used", self.show(result.ty))).help(help))
    }

    /// `break` and `continue`.
    pub fn jump(&mut self, node: Expr<'a>, value: Option<Expr<'a>>) -> Outcome {
        let Binding::Target(construct) = self.binding(node.id) else { return self.fail_as_broken() };
        let is_break = matches!(node.kind, NodeKind::Break(..));
        let index = self.frame.labels.iter().rposition(|label| match label.target {
            Target::Break(id) => is_break && id == construct,
            Target::Continue(id) | Target::InlineContinue(id) => !is_break && id == construct,
            Target::Anonymous => false,
        });
        // Without its label, the jump is in a loop whose head has failed, or is only being explored.
        let Some(index) = index else {
            return match self.program.reports.errors.is_empty() {
                true => self.fail("this jump cannot leave the declaration that it is in"),
                false => self.fail_as_broken(),
            };
        };
        let Label { hint, deferred_count, .. } = self.frame.labels[index];
        let operand = match value {
            Some(value) => self.evaluate(value, hint)?,
            None => self.yield_value(self.void(), hint)?,
        };
        let operand = self.apply_hint(operand, hint)?;
        match hint {
            Hint::Location(location) => self.after_delivery(location, |this| this.run_deferred(deferred_count))?,
            _ => self.run_deferred(deferred_count)?,
        }
        self.arrive(index as u32, operand)
    }

    /// `return`, which never gives an operand.
    pub fn return_expression(&mut self, value: Option<Expr<'a>>) -> Outcome {
        let Some(ty) = self.frame.result else { return self.fail("'return' is only possible in a function") };
        if !self.frame.is_inlined {
            self.refuse_if_naked("return")?;
        }
        let mut operand = match value {
            Some(value) => {
                self.frame.naming = Some((value.id, Naming::Call));
                self.evaluate(value, Hint::Type(ty))?
            }
            None => self.void(),
        };
        if let Some(NodeKind::ErrorValue(name)) = value.map(|value| value.kind) {
            operand.span.caret = name.span.start;
            self.trace_error(true)?;
        }
        self.return_operand(operand)
    }

    /// Runs the deferred code, with `errdefer` if the operand is an error, and leaves the function.
    pub fn return_operand(&mut self, operand: Operand) -> Outcome {
        let Some(ty) = self.frame.result else { return self.fail("'try' is only possible in a function") };
        if ty == Type::NORETURN {
            return self.fail_at(operand.span, "this function is declared 'noreturn', but it returns");
        }
        let is_error = self.pool.is_error_set(operand.ty);
        let may_be_error = self.pool.as_error_union(operand.ty).is_some();
        let result = self.coerce(operand, ty)?;
        if !may_be_error || !self.frame.deferred.iter().any(|deferred| deferred.is_on_error) {
            return self.leave(result, is_error);
        }
        let is_payload = self.is_payload(result)?;
        self.branch(is_payload, Hint::None, |this| this.leave(result, false), |this| this.leave(result, true))
    }

    /// Runs the deferred code that is due, and returns.
    pub(super) fn leave(&mut self, result: Operand, is_error: bool) -> Outcome {
        if let Some(label) = self.run_deferred_until_shared(is_error)? {
            return self.arrive(label, result);
        }
        if self.frame.is_inlined {
            return self.arrive(0, result);
        }
        if self.frame.is_comptime {
            let error =
                Error::new(self.here, "a function that is called at run time cannot return from a comptime scope");
            return self.raise(error.help("write 'return comptime ...' instead"));
        }
        let value = self.runtime_if_stored(result)?;
        self.diverge(Op::Return(value))
    }
}
