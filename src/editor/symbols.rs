//! What the syntax of a file says by itself, and so whatever errors there are.

use std::ops::Range;

use bumpalo::Bump;

use super::NameKind;
use crate::driver;
use crate::resolve::Definition;
use crate::source::Span;
use crate::syntax;
use crate::syntax::ast::{Container, ContainerKind, DeclarationKind, NodeKind};

pub struct Symbol {
    pub name: String,
    pub kind: NameKind,
    /// For a type, whether it is an enum.
    pub is_enum: bool,
    pub whole: Range<usize>,
    pub name_range: Range<usize>,
    pub children: Vec<Symbol>,
}

/// The declarations and fields of a file.
pub fn symbols(text: &str) -> Vec<Symbol> {
    driver::guarded(|| container_symbols(syntax::parse(&Bump::new(), text, 0, &mut Vec::new()).root))
        .unwrap_or_default()
}

fn container_symbols(container: &Container) -> Vec<Symbol> {
    let fields = container
        .fields
        .iter()
        .filter_map(|field| Some(symbol(&Definition::of_field(container, field)?, field.span, None)));
    let declarations = container.declarations.iter().filter_map(|declaration| {
        let value = if let DeclarationKind::Variable(variable) = declaration.kind { variable.value } else { None };
        let inner =
            value.and_then(|value| if let NodeKind::Container(inner) = value.kind { Some(inner) } else { None });
        Some(symbol(&Definition::of_declaration(declaration)?, declaration.span, inner))
    });
    let mut symbols: Vec<_> = fields.chain(declarations).filter(|symbol| !symbol.name.is_empty()).collect();
    symbols.sort_by_key(|symbol| symbol.whole.start);
    symbols
}

fn symbol(definition: &Definition, whole: Span, inner: Option<&Container>) -> Symbol {
    let range = |span: Span| span.start as usize..span.end as usize;
    Symbol {
        name: definition.name.text.into(),
        kind: definition.kind,
        is_enum: inner.is_some_and(|inner| inner.kind == ContainerKind::Enum),
        whole: range(whole),
        name_range: range(definition.name.span),
        children: inner.map(container_symbols).unwrap_or_default(),
    }
}

pub fn count_syntax_errors(text: &str) -> usize {
    let mut errors = Vec::new();
    syntax::parse(&Bump::new(), text, 1, &mut errors);
    errors.len()
}
