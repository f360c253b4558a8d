//! Evaluates, for the index alone, what evaluation passes over: branches that comptime rules out, what follows a
//! failure, and generic functions that nothing calls.
//!
//! Each node is explored once at most. Its code, its jumps and its errors are thrown away, and it cannot change a
//! comptime variable from outside. Whatever depends on something unknown fails, and then its parts are explored in turn.

use crate::index::Id;
use crate::ir::ValueId;
use crate::pool::{ContainerId, DeclarationId, Type};
use crate::resolve;
use crate::sema::body::frame::Frame;
use crate::sema::values::places::Place;
use crate::sema::{Body, Hint, Operand, Query};
use crate::syntax::ast::{DeclarationKind, Expr, Node, NodeKind, Prototype};

/// Whether a node may succeed without evaluating all its children.
fn is_lazy(node: Expr) -> bool {
    use NodeKind::*;
    matches!(node.kind, Block(_) | If(_) | While(_) | For(_) | Switch(_) | And(..) | Or(..) | Orelse(..) | Catch(_))
}

impl<'a> Body<'_, 'a> {
    /// Notes that evaluation has reached a node of the indexed file. Returns whether that is the first time.
    pub fn visit(&mut self, node: Expr) -> bool {
        let index = self.program.focus.index.as_mut();
        index.is_some_and(|index| !std::mem::replace(&mut index.visited[node.id], true))
    }

    fn is_visited(&self, node: Expr) -> bool {
        self.program.focus.index.as_ref().is_none_or(|index| index.visited[node.id])
    }

    /// Follows the evaluation of a node of the indexed file.
    #[cold]
    pub fn explore_rest(&mut self, node: Expr<'a>, has_ended_early: bool) {
        self.visit(node);
        if has_ended_early || is_lazy(node) {
            self.explore_all(node.children());
        }
    }

    /// What an undeclared name will mean once the usual import or alias is written.
    #[cold]
    pub fn assumed_meaning(&mut self, name: &str) -> Option<Place> {
        let (file, module) = (self.frame.file, resolve::usual_import(name));
        let root = self.query().import_zig(file, module.unwrap_or("shader")).ok()?;
        if module.is_some() {
            return Some(Place::Value(self.type_operand(root)));
        }
        let declaration = self.query().find_declaration(root, name)?;
        self.program.declarations[declaration].syntax.is_public.then_some(Place::Declaration(declaration))
    }

    fn explore_all(&mut self, mut nodes: Vec<Expr<'a>>) {
        nodes.retain(|node| !self.is_visited(node));
        if !nodes.is_empty() {
            self.in_isolation(|this| nodes.into_iter().for_each(|node| this.explore(node)));
        }
    }

    fn explore(&mut self, node: Expr<'a>) {
        if !self.visit(node) || self.query().check_stack().is_err() {
            return;
        }
        let is_broken = |this: &Self, node: Expr| this.program.files.resolution(this.frame.file).is_broken(node.id);
        match node.kind {
            NodeKind::BuiltinCall(builtin, given)
                if let Some(arity) = builtin.arity().filter(|&arity| given.len() < arity)
                    && !given.iter().any(|argument| is_broken(self, argument)) =>
            {
                // The arguments that have been typed so far get their result types all the same.
                let missing = &*self.program.arena.alloc(Node { kind: NodeKind::Invalid, ..*node });
                let argument = |position| given.get(position).copied().unwrap_or(missing);
                let padded = self.program.arena.alloc_slice_fill_with(arity, argument);
                let _ = self.at(node.span, |this| this.builtin(node, builtin, padded, Hint::None));
            }
            NodeKind::Defer(_) | NodeKind::Errdefer(_) => {}
            _ if is_broken(self, node) => {}
            _ => {
                let _ = self.evaluate(node, Hint::None);
                return;
            }
        }
        node.children().into_iter().for_each(|child| self.explore(child));
    }

    /// A parameter stands for any value of its type, and is unknown if that is.
    fn explore_function(&mut self, prototype: &Prototype<'a>, body: Option<Expr<'a>>, may_evaluate: bool) {
        let written_type = |this: &mut Self, node| may_evaluate.then(|| this.evaluate_type(node).ok()).flatten();
        for parameter in prototype.parameters {
            if let Some(ty) = parameter.ty.and_then(|node| written_type(self, node)) {
                let operand = self.operand_from(ValueId::from_index(0), ty);
                self.bind_parameter(parameter, operand.unwrap_or(Operand::placeholder(ty, parameter.span)));
            }
        }
        let result = written_type(self, prototype.return_type);
        self.frame.result = match result {
            Some(payload) if prototype.infers_errors => Some(self.pool.error_union_type(Type::ANYERROR, payload)),
            _ => result,
        };
        prototype.expressions().into_iter().for_each(|node| self.explore(node));
        self.frame.is_comptime = result == Some(Type::TYPE);
        body.into_iter().for_each(|body| self.explore(body));
    }

    fn explore_declaration(&mut self, id: DeclarationId) {
        let syntax = self.program.declarations[id].syntax;
        let is_broken = self.program.files.resolution(self.frame.file).is_broken(syntax.id);
        match syntax.kind {
            DeclarationKind::Function { prototype, body } if body.is_none_or(|body| !self.is_visited(body)) => {
                self.in_isolation(|this| this.explore_function(prototype, body, !is_broken));
            }
            DeclarationKind::Variable(variable) => {
                self.explore_all(variable.ty.into_iter().chain(variable.placement.expressions()).collect());
                self.explore_all(variable.value.into_iter().collect());
            }
            DeclarationKind::Test { name, body } => {
                self.frame.is_comptime = false;
                self.explore_all(name.into_iter().chain([body]).collect());
            }
            DeclarationKind::Comptime(body) => self.explore_all(vec![body]),
            DeclarationKind::Function { .. } | DeclarationKind::Invalid(_) | DeclarationKind::Deferred(_) => {}
        }
    }
}

impl Query<'_, '_> {
    /// Explores what analysis has left of the members of a container.
    pub(super) fn explore_container(&mut self, container: ContainerId) {
        let Some(syntax) = self.program.namespaces[container].syntax else { return };
        let fields = syntax.fields.iter().flat_map(|field| [field.ty, field.alignment, field.value]);
        let nodes = fields.chain([syntax.argument]).flatten().collect();
        let _ = self.evaluating(Frame::of_container(self.program, container), syntax.span, |body| {
            body.explore_all(nodes);
            Ok(())
        });
        for (declaration, index) in syntax.declarations.iter().zip(0..) {
            if self.program.is_unwanted(declaration) {
                continue;
            }
            let id = self.nth_declaration(container, index);
            let _ = self.evaluating(Frame::of_declaration(self.program, id), declaration.span, |body| {
                body.explore_declaration(id);
                Ok(())
            });
        }
    }
}
