//! Type expressions other than containers and functions.

use super::{Builder, Links};
use crate::source::Span;
use crate::syntax::ast::{ArrayType, Expr, Name, NodeKind, PointerSize, PointerType};
use crate::syntax::token::{Kind, Token};

/// What precedes the child of an optional, array or pointer type.
pub struct TypePrefix<'a> {
    first: Token,
    shape: Shape<'a>,
}

pub enum Shape<'a> {
    Optional,
    Anyframe,
    Array {
        length: Expr<'a>,
        sentinel: Option<Expr<'a>>,
    },
    /// The size, the sentinel and the modifiers.
    Pointer(PointerSize, Option<Expr<'a>>, Links<'a, PointerModifier<'a>>),
}

#[derive(Clone, Copy)]
pub struct PointerModifier<'a> {
    pub keyword: Token,
    pub value: Option<Expr<'a>>,
    pub bit_range: Option<(Expr<'a>, Expr<'a>)>,
}

impl<'a> Builder<'a> {
    pub fn type_prefix(&self, first: Token, shape: Shape<'a>) -> &'a TypePrefix<'a> {
        self.alloc(TypePrefix { first, shape })
    }

    pub fn prefixed_type(&mut self, prefix: &TypePrefix<'a>, child: Expr<'a>) -> Expr<'a> {
        let span = prefix.first.to(child.span.end);
        let kind = match prefix.shape {
            Shape::Optional => NodeKind::OptionalType(child),
            Shape::Anyframe => NodeKind::AnyframeType(Some(child)),
            Shape::Array { length, sentinel } => {
                NodeKind::ArrayType(self.alloc(ArrayType { length, sentinel, element: child }))
            }
            Shape::Pointer(size, sentinel, modifiers) => {
                let pointer = self.pointer(PointerType { sentinel, ..plain_pointer(size, child) }, modifiers);
                if prefix.first.kind == Kind::TwoStars {
                    let inner = self.node(Span::new(span.start + 1, span.end), pointer);
                    NodeKind::PointerType(self.alloc(plain_pointer(size, inner)))
                } else {
                    pointer
                }
            }
        };
        self.node(span, kind)
    }

    pub fn error_union(&mut self, set: Expr<'a>, bang: Token, payload: Expr<'a>) -> Expr<'a> {
        self.node(bang.within(set.span.start, payload.span.end), NodeKind::ErrorUnionType(set, payload))
    }

    pub fn error_set(&mut self, keyword: Token, names: Links<'a, Token>, close: Token) -> Expr<'a> {
        let names: Vec<Name<'a>> = names.to_vec().into_iter().map(|name| self.name(name)).collect();
        self.node(keyword.to(close.end), NodeKind::ErrorSetType(self.arena.alloc_slice_copy(&names)))
    }

    fn pointer(&mut self, mut pointer: PointerType<'a>, modifiers: Links<'a, PointerModifier<'a>>) -> NodeKind<'a> {
        for PointerModifier { keyword, value, bit_range } in self.items(modifiers).iter().copied() {
            let is_repeated = match keyword.kind {
                Kind::Const => std::mem::replace(&mut pointer.is_const, true),
                Kind::Volatile => std::mem::replace(&mut pointer.is_volatile, true),
                Kind::Allowzero => std::mem::replace(&mut pointer.allows_zero, true),
                Kind::Addrspace => std::mem::replace(&mut pointer.address_space, value).is_some(),
                _ => std::mem::replace(&mut pointer.alignment, value).is_some(),
            };
            if is_repeated {
                self.report(keyword.span(), format!("this pointer type already has '{}'", self.source(keyword)));
            }
            if keyword.kind == Kind::Allowzero && pointer.size == PointerSize::C {
                self.report(keyword.span(), "a C pointer allows zero without 'allowzero'");
            }
            match bit_range {
                Some((offset, _)) if pointer.size != PointerSize::One => {
                    self.report(offset.span, "only a single-item pointer has a bit range")
                }
                _ => pointer.bit_range = pointer.bit_range.or(bit_range),
            }
        }
        NodeKind::PointerType(self.alloc(pointer))
    }
}

fn plain_pointer(size: PointerSize, child: Expr<'_>) -> PointerType<'_> {
    PointerType {
        size,
        is_const: false,
        is_volatile: false,
        allows_zero: false,
        sentinel: None,
        alignment: None,
        bit_range: None,
        address_space: None,
        child,
    }
}
