//! Suffixes, calls, initialisers and inline assembly.

use super::{Builder, Links};
use crate::diagnostic::{ERRORS_WITH_SUGGESTIONS, Error, Note, closest};
use crate::source::Span;
use crate::syntax::Builtin;
use crate::syntax::ast::{Assembly, AssemblyOperand, Expr, FieldInit, NodeKind, Slice};
use crate::syntax::token::Token;

/// The braces of an initialiser, and what is between them.
pub struct InitList<'a> {
    open: u32,
    end: u32,
    items: InitItems<'a>,
}

pub enum InitItems<'a> {
    Positional(Links<'a, Expr<'a>>),
    Named(Links<'a, &'a FieldInit<'a>>),
}

impl<'a> InitList<'a> {
    pub fn new(open: Token, items: InitItems<'a>, close: Token) -> Self {
        Self { open: open.start, end: close.end, items }
    }
}

/// The outputs, the inputs and the clobbers.
pub type AssemblySections<'a> =
    (Links<'a, &'a AssemblyOperand<'a>>, Links<'a, &'a AssemblyOperand<'a>>, Option<Expr<'a>>);

impl<'a> Builder<'a> {
    pub fn field_access(&mut self, object: Expr<'a>, dot: Token, name: Token) -> Expr<'a> {
        let kind = NodeKind::Field(object, self.name_in_arena(name));
        self.node(dot.within(object.span.start, name.end), kind)
    }

    pub fn index(&mut self, object: Expr<'a>, open: Token, index: Expr<'a>, close: Token) -> Expr<'a> {
        self.node(open.within(object.span.start, close.end), NodeKind::Index(object, index))
    }

    pub fn slice(
        &mut self,
        object: Expr<'a>,
        open: Token,
        start: Expr<'a>,
        end: Option<Expr<'a>>,
        sentinel: Option<Expr<'a>>,
        close: Token,
    ) -> Expr<'a> {
        self.node(
            open.within(object.span.start, close.end),
            NodeKind::Slice(self.alloc(Slice { object, start, end, sentinel })),
        )
    }

    pub fn call(&mut self, callee: Expr<'a>, open: Token, arguments: Links<'a, Expr<'a>>, close: Token) -> Expr<'a> {
        self.node(open.within(callee.span.start, close.end), NodeKind::Call(callee, self.alloc(self.items(arguments))))
    }

    pub fn unwrap(&mut self, operand: Expr<'a>, dot: Token, mark: Token) -> Expr<'a> {
        self.node(dot.within(operand.span.start, mark.end), NodeKind::Unwrap(operand))
    }

    pub fn dereference(&mut self, operand: Expr<'a>, operator: Token) -> Expr<'a> {
        self.node(operator.within(operand.span.start, operator.end), NodeKind::Dereference(operand))
    }

    pub fn builtin_call(&mut self, name: Token, arguments: Links<'a, Expr<'a>>, close: Token) -> Expr<'a> {
        let (span, text) = (name.to(close.end), &self.source(name)[1..]);
        let arguments = self.items(arguments);
        let kind = match (Builtin::from_name(text), arguments) {
            (Some(Builtin::Import), [path]) => match path.kind {
                NodeKind::String(bytes) if !self.check_c_name(bytes, path.span, "an import's path") => {
                    NodeKind::Invalid
                }
                _ => NodeKind::BuiltinCall(Builtin::Import, arguments),
            },
            (Some(builtin), _) => NodeKind::BuiltinCall(builtin, arguments),
            (None, _) => {
                self.errors.push(unknown_builtin(span, text, self.errors.len()));
                NodeKind::Invalid
            }
        };
        self.node(span, kind)
    }

    pub fn enum_literal(&mut self, dot: Token, name: Token) -> Expr<'a> {
        let kind = NodeKind::EnumLiteral(self.name_in_arena(name));
        self.node(name.within(dot.start, name.end), kind)
    }

    pub fn error_value(&mut self, keyword: Token, name: Token) -> Expr<'a> {
        let kind = NodeKind::ErrorValue(self.name_in_arena(name));
        self.node(keyword.to(name.end), kind)
    }

    pub fn field_init(&mut self, name: Token, value: Expr<'a>) -> &'a FieldInit<'a> {
        let name = self.name(name);
        self.alloc(FieldInit { name, value })
    }

    pub fn typed_init(&mut self, ty: Expr<'a>, list: InitList<'a>) -> Expr<'a> {
        self.init(ty.span.start, Some(ty), list)
    }

    pub fn anonymous_init(&mut self, dot: Token, list: InitList<'a>) -> Expr<'a> {
        self.init(dot.start, None, list)
    }

    pub fn assembly(
        &mut self,
        keyword: Token,
        volatile: Option<Token>,
        template: Expr<'a>,
        sections: AssemblySections<'a>,
        close: Token,
    ) -> Expr<'a> {
        let (outputs, inputs, clobbers) = (self.copies(sections.0), self.copies(sections.1), sections.2);
        let assembly = Assembly { is_volatile: volatile.is_some(), template, outputs, inputs, clobbers };
        self.node(keyword.to(close.end), NodeKind::Assembly(self.alloc(assembly)))
    }

    pub fn assembly_operand(
        &mut self,
        name: Token,
        constraint: Token,
        operand: Expr<'a>,
        has_arrow: bool,
    ) -> &'a AssemblyOperand<'a> {
        let (name, constraint) = (self.name(name), self.string_bytes(constraint).unwrap_or_default());
        self.alloc(AssemblyOperand { name, constraint, operand, has_arrow })
    }

    fn init(&mut self, start: u32, ty: Option<Expr<'a>>, list: InitList<'a>) -> Expr<'a> {
        let kind = match list.items {
            InitItems::Positional(Links(None)) => NodeKind::StructInit(ty, self.alloc(&[][..])),
            InitItems::Positional(items) => NodeKind::ArrayInit(ty, self.alloc(self.items(items))),
            InitItems::Named(fields) => NodeKind::StructInit(ty, self.alloc(self.copies(fields))),
        };
        self.node(Span { start, caret: list.open, end: list.end }, kind)
    }
}

fn unknown_builtin(span: Span, name: &str, earlier_errors: usize) -> Error {
    let error = Error::new(span, format!("there is no builtin function '@{name}'"));
    let suggests = earlier_errors < ERRORS_WITH_SUGGESTIONS;
    let similar = if suggests { closest(name, Builtin::ALL.iter().map(|builtin| builtin.name())) } else { None };
    match (name, similar) {
        ("Type", _) => error
            .help("Zig 0.17 builds types with '@Int', '@Struct', '@Enum', '@Union', '@Pointer', '@Fn' and '@Tuple'"),
        ("setCold", _) => error.help("write '@branchHint(.cold)'"),
        (_, Some(similar)) => {
            let end = span.start + 1 + name.len() as u32;
            error.with([Note::misspelling(end, &format!("@{name}"), &format!("@{similar}"))])
        }
        (_, None) => error,
    }
}
