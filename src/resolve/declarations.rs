//! Container-level variables, functions and tests, and function types.

use super::expressions::Use;
use super::resolver::{Context, Resolver};
use super::scopes::LocalKind;
use super::{Binding, Definition, NameKind};
use crate::diagnostic::Error;
use crate::source::Span;
use crate::syntax::ast::{Declaration, DeclarationKind, Expr, Modifier, NodeKind, Parameter, Prototype, Variable};

impl<'a> Resolver<'a> {
    pub fn declaration(&mut self, declaration: &Declaration<'a>) {
        self.in_frame(declaration.id, |this| match declaration.kind {
            DeclarationKind::Variable(variable) => this.global_variable(declaration, variable),
            DeclarationKind::Function { prototype, body } => this.function(declaration, prototype, body),
            DeclarationKind::Test { name, body } => {
                name.into_iter().for_each(|name| this.test_name(name));
                this.function_body(body);
            }
            DeclarationKind::Comptime(body) => this.at_comptime(|this| this.value(body)),
            DeclarationKind::Invalid(_) => this.mark_broken(),
            DeclarationKind::Deferred(_) => {}
        });
        self.account_for_repairs(declaration.id, declaration.span);
    }

    pub fn function_type(&mut self, prototype: &Prototype<'a>) {
        self.values(prototype.parameters.iter().filter_map(|parameter| parameter.ty));
        self.prototype_tail(prototype);
        if let Some(name) = prototype.name {
            self.reject(name.name.span, "a function type has no name");
        }
        if let Some(placed) = prototype.placement.expressions().next() {
            self.reject(placed.span, "alignment, address space and section belong to a function, not to its type");
        }
        self.check_explicit_errors(prototype);
    }

    fn global_variable(&mut self, declaration: &Declaration<'a>, variable: &Variable<'a>) {
        self.check_not_primitive(variable.binder);
        match (declaration.modifier == Modifier::Extern, variable.value) {
            (true, Some(value)) => self.reject(value.span, "an 'extern' variable gets its value from elsewhere"),
            (true, None) if variable.ty.is_none() => self.reject(declaration.span, "an 'extern' variable needs a type"),
            (false, None) => self.fail(
                Error::new(declaration.span, "this variable needs a value").help("'= undefined' leaves it unset"),
            ),
            _ => {}
        }
        self.values(variable.ty.into_iter().chain(variable.placement.expressions()));
        self.at_comptime(|this| this.values(variable.value));
    }

    fn function(&mut self, declaration: &Declaration<'a>, prototype: &Prototype<'a>, body: Option<Expr<'a>>) {
        match prototype.name {
            Some(name) => drop(self.check_not_primitive(name)),
            None => self.reject(prototype.span, "this function needs a name"),
        }
        match (declaration.modifier == Modifier::Extern, body) {
            (true, Some(_)) => {
                self.reject(declaration.span.at(declaration.span.start), "an 'extern' function has its body elsewhere")
            }
            (true, None) => self.check_explicit_errors(prototype),
            (false, None) => self.reject(prototype.span, "this function needs a body, or 'extern'"),
            (false, Some(_)) => {}
        }
        self.scoped(|this| {
            prototype.parameters.iter().for_each(|parameter| this.parameter(parameter, body.is_some()));
            this.prototype_tail(prototype);
            body.into_iter().for_each(|body| this.function_body(body));
        });
    }

    fn parameter(&mut self, parameter: &Parameter<'a>, has_body: bool) {
        match parameter.binder {
            None if has_body => {
                self.reject(parameter.ty.map_or(parameter.span, |ty| ty.span), "a parameter is written 'name: Type'");
            }
            None => self.values(parameter.ty),
            Some(binder) => {
                self.values(parameter.ty);
                self.declare_local(binder, if has_body { LocalKind::Parameter } else { LocalKind::PrototypeParameter });
                self.note_local(Definition::new(binder.name, NameKind::Parameter, parameter.span));
            }
        }
    }

    fn prototype_tail(&mut self, prototype: &Prototype<'a>) {
        self.values(prototype.placement.expressions().chain(prototype.calling_convention));
        self.value(prototype.return_type);
    }

    fn function_body(&mut self, body: Expr<'a>) {
        self.in_context(Context { in_function: true, ..Context::default() }, |this| this.branch(body, Use::Value));
    }

    fn check_explicit_errors(&mut self, prototype: &Prototype<'a>) {
        if prototype.infers_errors {
            let start = prototype.return_type.span.start;
            self.reject(
                Span::new(start - 1, start),
                "there is no body to infer the error set from; name it before the '!'",
            );
        }
    }

    fn test_name(&mut self, name: Expr<'a>) {
        self.value(name);
        if matches!(name.kind, NodeKind::Identifier { .. })
            && !matches!(self.resolution.binding(name.id), Binding::Declaration { .. } | Binding::None)
        {
            self.reject(name.span, "a test is named by a string or by a declaration");
        }
    }
}
