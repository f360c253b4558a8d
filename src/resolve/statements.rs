//! Blocks, local variables and assignments.

use super::control::TargetKind;
use super::expressions::{Use, always_leaves, is_underscore, ungrouped, unreachable_code};
use super::resolver::{Context, Resolver};
use super::scopes::{LocalKind, is_discard};
use super::{Binding, Definition, NameKind};
use crate::diagnostic::Error;
use crate::source::Span;
use crate::syntax::Builtin;
use crate::syntax::ast::{Block, Destructure, Expr, NodeKind, Variable};

impl<'a> Resolver<'a> {
    pub fn block(&mut self, node: Expr<'a>, block: &Block<'a>, how: Use) {
        self.block_of(node, block, block.statements, how);
    }

    /// The body of a function or of a branch, which may start with `@branchHint`.
    pub fn branch(&mut self, body: Expr<'a>, how: Use) {
        if let NodeKind::Block(block) = body.kind
            && let [first, rest @ ..] = block.statements
            && let NodeKind::BuiltinCall(Builtin::BranchHint, arguments) = first.kind
        {
            self.check_arity(first.span, Builtin::BranchHint, arguments.len());
            self.values(arguments.iter().copied());
            self.depth += 1;
            self.block_of(body, block, rest, how);
            self.depth -= 1;
            self.position = body.span.end;
            return;
        }
        self.expression(body, how);
    }

    pub fn local_variable(&mut self, span: Span, variable: &Variable<'a>) {
        self.variable_head(variable);
        if let Some(value) = variable.value {
            let context = self.frame.context;
            let context = Context { is_comptime: context.is_comptime || variable.is_comptime, ..context };
            self.in_context(context, |this| this.reachable(value, Use::Value, span));
        }
        if variable.is_comptime && variable.is_const {
            let error = Error::new(span.at(span.start), "a constant is not marked 'comptime'");
            self.report_and_continue(error.help("put 'comptime' before its value"));
        } else if variable.is_comptime {
            self.check_not_comptime(span.at(span.start), "comptime");
        }
        self.declare_variable(span, variable);
    }

    pub fn assignment(&mut self, is_compound: bool, target: Expr<'a>, value: Expr<'a>) {
        let is_discarded = !is_compound && is_underscore(target);
        if is_discarded {
            self.bind(target.id, Binding::Discard);
        } else {
            self.assigned(target);
        }
        self.expression(value, if is_discarded { Use::Discard } else { Use::Value });
    }

    /// The new names come into scope only after the value.
    pub fn destructure(&mut self, span: Span, destructure: &Destructure<'a>) {
        if destructure.is_comptime {
            self.check_not_comptime(span.at(span.start), "comptime");
        }
        for &target in destructure.targets {
            match target.kind {
                NodeKind::Variable(variable) => self.variable_head(variable),
                _ if is_underscore(target) => self.bind(target.id, Binding::Discard),
                _ => self.assigned(target),
            }
        }
        let (value, count) = (destructure.value, destructure.targets.len());
        match value.kind {
            NodeKind::ArrayInit(_, items) if items.len() != count => {
                self.reject(value.span, format!("there are {} values for {count} targets", items.len()));
            }
            NodeKind::StructInit(None, [_, ..]) => self.reject(value.span, "named fields cannot be destructured"),
            _ => {}
        }
        self.value(value);
        for target in destructure.targets {
            if let NodeKind::Variable(variable) = target.kind {
                self.declare_variable(target.span, variable);
            }
        }
    }

    fn block_of(&mut self, node: Expr<'a>, block: &Block<'a>, statements: &[Expr<'a>], how: Use) {
        if block.label.is_none() {
            return self.statements(statements);
        }
        self.with_target(node, block.label, TargetKind::Block, how, |this| this.statements(statements));
    }

    fn statements(&mut self, statements: &[Expr<'a>]) {
        self.scoped(|this| {
            let mut exit = None;
            for &statement in statements {
                if let Some(exit) = exit.take() {
                    this.report_and_continue(unreachable_code(statement.span, exit));
                }
                let breaks = this.frame.breaks;
                this.value(statement);
                this.frame.breaks = breaks;
                this.account_for_repairs(statement.id, statement.span);
                exit = Some(statement).filter(|statement| always_leaves(statement));
            }
        });
    }

    fn variable_head(&mut self, variable: &Variable<'a>) {
        let placement = variable.placement;
        self.values(variable.ty.into_iter().chain(placement.expressions()));
        if let Some(space) = placement.address_space {
            self.reject(space.span, "only a container-level variable has an address space");
        }
        if let Some(section) = placement.section {
            self.reject(section.span, "only a container-level variable has a section");
        }
    }

    fn declare_variable(&mut self, span: Span, variable: &Variable<'a>) {
        if is_discard(variable.binder) {
            self.fail(
                Error::new(variable.binder.name.span, "'_' cannot be declared")
                    .help("discard a value with '_ = value;'"),
            );
        }
        let kind = match variable.is_const {
            true => LocalKind::Constant,
            false if variable.is_comptime || self.frame.context.is_comptime => LocalKind::ComptimeVariable,
            false => LocalKind::Variable,
        };
        self.declare_local(variable.binder, kind);
        let kind = if variable.is_const { NameKind::Constant } else { NameKind::Variable };
        self.note_local(Definition::new(variable.binder.name, kind, span).inferred(variable.ty.is_none()));
    }

    fn assigned(&mut self, target: Expr<'a>) {
        use NodeKind::{BuiltinCall, Dereference, Field, Identifier, If, Index, Invalid, Orelse, Switch, Unwrap};
        let is_place = matches!(
            ungrouped(target).kind,
            Identifier { .. }
                | Field(..)
                | Index(..)
                | Dereference(_)
                | Unwrap(_)
                | Orelse(..)
                | If(_)
                | Switch(_)
                | BuiltinCall(Builtin::Field, _)
                | Invalid
        );
        if !is_place {
            self.reject(ungrouped(target).span, "this expression cannot be assigned to");
        }
        self.expression(target, Use::Place);
    }
}
