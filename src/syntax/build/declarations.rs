//! Variables, functions, tests and `comptime` blocks.

use std::ops::Range;

use super::{Builder, Links, Member};
use crate::source::Span;
use crate::syntax::ast::{
    Declaration, DeclarationKind, Expr, Modifier, Name, NodeKind, Parameter, Placement, Prototype, Variable,
};
use crate::syntax::outline;
use crate::syntax::token::{Kind, Token};

/// A `const` or `var`, up to its `=`.
pub struct VariableHead<'a> {
    keyword: Token,
    variable: &'a mut Variable<'a>,
}

/// A function's signature, up to its return type.
pub struct PrototypeHead<'a> {
    keyword: Token,
    name: Option<Token>,
    parameters: Links<'a, WrittenParameter<'a>>,
    placement: Option<&'a Placement<'a>>,
    convention: Option<Expr<'a>>,
    infers_errors: bool,
}

#[derive(Clone, Copy)]
pub enum WrittenParameter<'a> {
    Ordinary(&'a Parameter<'a>),
    Variadic(Token),
}

impl VariableHead<'_> {
    fn span(&self, first: Option<Token>) -> Span {
        let last = self.variable.value.or(self.variable.ty).map_or(self.variable.binder.name.span, |last| last.span);
        self.keyword.within(first.unwrap_or(self.keyword).start, last.end)
    }
}

impl<'a> Builder<'a> {
    pub fn variable_head(
        &mut self,
        keyword: Token,
        name: Token,
        ty: Option<Expr<'a>>,
        placement: Option<&Placement<'a>>,
    ) -> VariableHead<'a> {
        let (binder, placement) = (self.binder(name), placement.copied().unwrap_or_default());
        let variable =
            Variable { binder, is_const: keyword.kind == Kind::Const, is_comptime: false, ty, placement, value: None };
        VariableHead { keyword, variable: self.alloc(variable) }
    }

    pub fn placement(
        &self,
        alignment: Option<Expr<'a>>,
        address_space: Option<Expr<'a>>,
        section: Option<Expr<'a>>,
    ) -> Option<&'a Placement<'a>> {
        alignment.or(address_space).or(section).map(|_| &*self.alloc(Placement { alignment, address_space, section }))
    }

    pub fn local(&mut self, comptime: Option<Token>, head: VariableHead<'a>, value: Option<Expr<'a>>) -> Expr<'a> {
        (head.variable.is_comptime, head.variable.value) = (comptime.is_some(), value);
        self.node(head.span(comptime), NodeKind::Variable(head.variable))
    }

    pub fn global(
        &mut self,
        linkage: Option<Token>,
        threadlocal: Option<Token>,
        head: VariableHead<'a>,
        value: Option<Expr<'a>>,
    ) -> &'a mut Declaration<'a> {
        head.variable.value = value;
        if head.variable.is_const
            && let Some(keyword) = threadlocal
        {
            self.report(keyword.span(), "only a 'var' can be 'threadlocal'");
        }
        let declaration =
            self.declaration(head.span(linkage.or(threadlocal)), linkage, DeclarationKind::Variable(head.variable));
        declaration.is_threadlocal = threadlocal.is_some();
        declaration
    }

    pub fn function(
        &mut self,
        modifier: Option<Token>,
        prototype: &'a Prototype<'a>,
        body: Option<Expr<'a>>,
    ) -> &'a mut Declaration<'a> {
        let start = modifier.map_or(prototype.span.start, |keyword| keyword.start);
        let span = Span { start, caret: prototype.span.caret, end: body.map_or(prototype.span, |body| body.span).end };
        self.declaration(span, modifier, DeclarationKind::Function { prototype, body })
    }

    pub fn external(&mut self, keyword: Token, library: Option<Token>) -> Token {
        if let Some(library) = library
            && let Some(name) = self.string_bytes(library)
        {
            self.check_c_name(name, library.span(), "a library's name");
        }
        keyword
    }

    pub fn publish(&self, public: Option<Token>, declaration: &'a mut Declaration<'a>) -> &'a Declaration<'a> {
        if let Some(keyword) = public {
            (declaration.is_public, declaration.span.start) = (true, keyword.start);
        }
        declaration
    }

    pub fn test(&mut self, keyword: Token, name: Option<Expr<'a>>, body: Expr<'a>) -> &'a Declaration<'a> {
        if let Some(name) = name
            && let NodeKind::String(bytes) = name.kind
        {
            self.check_c_name(bytes, name.span, "a test's name");
        }
        self.declaration(keyword.to(body.span.end), None, DeclarationKind::Test { name, body })
    }

    pub fn comptime_block(&mut self, keyword: Token, body: Expr<'a>) -> &'a Declaration<'a> {
        self.declaration(keyword.to(body.span.end), None, DeclarationKind::Comptime(body))
    }

    /// Stands for the text in `range`, which does not parse.
    pub fn invalid_declaration(&mut self, range: &Range<usize>, name: Option<Token>) -> Member<'a> {
        let span = Span::new(self.base + range.start as u32, self.base + range.end as u32);
        let kind = DeclarationKind::Invalid(name.map(|name| self.name(name)));
        let declaration = self.declaration(span, None, kind);
        declaration.is_public = true;
        Member::Declaration(declaration)
    }

    pub fn deferred_declaration(&mut self, span: Span, name: Span, is_public: bool) -> &'a Declaration<'a> {
        let text = &self.text[(name.start - self.base) as usize..(name.end - self.base) as usize];
        let declaration = self.declaration(span, None, DeclarationKind::Deferred(Name { text, span: name }));
        declaration.is_public = is_public;
        declaration
    }

    pub fn deferred_function(&mut self, token: Token) -> &'a Declaration<'a> {
        let source = self.source(token);
        let name = outline::declared_name(source).expect("the lexer has found the name");
        let name = Span::new(token.start + name.start as u32, token.start + name.end as u32);
        self.deferred_declaration(token.span(), name, source.starts_with("pub "))
    }

    pub fn parameter(&mut self, name: Option<Token>, last: Span, ty: Option<Expr<'a>>) -> &'a mut Parameter<'a> {
        let span = name.map_or(last, |name| name.to(last.end));
        let binder = name.map(|name| self.binder(name));
        self.alloc(Parameter { span, binder, is_comptime: false, is_noalias: false, ty })
    }

    pub fn modify_parameter(&self, modifier: Option<Token>, parameter: &'a mut Parameter<'a>) -> WrittenParameter<'a> {
        if let Some(keyword) = modifier {
            parameter.span = keyword.to(parameter.span.end);
            (parameter.is_comptime, parameter.is_noalias) =
                (keyword.kind == Kind::Comptime, keyword.kind == Kind::Noalias);
        }
        WrittenParameter::Ordinary(parameter)
    }

    pub fn prototype_head(
        &self,
        keyword: Token,
        name: Option<Token>,
        parameters: Links<'a, WrittenParameter<'a>>,
        placement: Option<&'a Placement<'a>>,
        convention: Option<Expr<'a>>,
        bang: Option<Token>,
    ) -> &'a PrototypeHead<'a> {
        self.alloc(PrototypeHead { keyword, name, parameters, placement, convention, infers_errors: bang.is_some() })
    }

    pub fn prototype(&mut self, head: &PrototypeHead<'a>, return_type: Expr<'a>) -> &'a Prototype<'a> {
        let written = head.parameters.reversed();
        for parameter in written.clone().skip(1) {
            if let WrittenParameter::Variadic(dots) = parameter {
                self.report(dots.span(), "'...' must be the last parameter");
            }
        }
        let ordinary =
            |parameter| if let WrittenParameter::Ordinary(parameter) = parameter { Some(*parameter) } else { None };
        let prototype = Prototype {
            span: head.keyword.to(return_type.span.end),
            name: head.name.map(|name| self.binder(name)),
            parameters: self.collect(written.clone().filter_map(ordinary)),
            is_variadic: written.clone().any(|parameter| matches!(parameter, WrittenParameter::Variadic(_))),
            placement: head.placement.copied().unwrap_or_default(),
            calling_convention: head.convention,
            infers_errors: head.infers_errors,
            return_type,
        };
        self.alloc(prototype)
    }

    pub fn function_type(&mut self, prototype: &'a Prototype<'a>) -> Expr<'a> {
        self.node(prototype.span, NodeKind::FunctionType(prototype))
    }

    fn declaration(
        &mut self,
        span: Span,
        modifier: Option<Token>,
        kind: DeclarationKind<'a>,
    ) -> &'a mut Declaration<'a> {
        let modifier = match modifier.map(|keyword| keyword.kind) {
            Some(Kind::Export) => Modifier::Export,
            Some(Kind::Extern) => Modifier::Extern,
            Some(Kind::Inline) => Modifier::Inline,
            Some(Kind::Noinline) => Modifier::Noinline,
            _ => Modifier::None,
        };
        let id = self.id();
        self.alloc(Declaration { id, span, is_public: false, is_threadlocal: false, modifier, kind })
    }
}
