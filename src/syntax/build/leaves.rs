//! Names and literals.

use super::Builder;
use crate::source::Span;
use crate::syntax::ast::{Binder, Expr, Name, NodeKind};
use crate::syntax::literals::{self, Flaw, Number};
use crate::syntax::token::Token;

impl<'a> Builder<'a> {
    #[inline]
    pub fn identifier(&mut self, token: Token) -> Expr<'a> {
        let (name, quoted) = self.spelling(token);
        self.node(token.span(), NodeKind::Identifier { name, quoted })
    }

    pub fn name_in_arena(&mut self, token: Token) -> &'a Name<'a> {
        let name = self.name(token);
        self.alloc(name)
    }

    pub fn number(&mut self, token: Token) -> Expr<'a> {
        let text = self.source(token);
        let kind = match literals::number(text) {
            Ok(Number::Small(value)) => NodeKind::Integer(value),
            Ok(Number::Big { radix, prefix }) => {
                NodeKind::BigInteger { digits: self.without_separators(&text[prefix..]), radix }
            }
            Ok(Number::Float) => NodeKind::Float(self.without_separators(text)),
            Err(flaw) => self.flawed(token, flaw),
        };
        self.node(token.span(), kind)
    }

    pub fn character(&mut self, token: Token) -> Expr<'a> {
        let kind = match literals::character(self.source(token)) {
            Ok(value) => NodeKind::Integer(value.into()),
            Err(flaw) => self.flawed(token, flaw),
        };
        self.node(token.span(), kind)
    }

    pub fn string(&mut self, token: Token) -> Expr<'a> {
        let kind = self.string_bytes(token).map_or(NodeKind::Invalid, NodeKind::String);
        self.node(token.span(), kind)
    }

    pub fn multiline_string(&mut self, token: Token) -> Expr<'a> {
        let text = self.arena.alloc_str(&literals::multiline_string(self.source(token)));
        self.node(token.span(), NodeKind::String(text.as_bytes()))
    }

    pub(super) fn name(&mut self, token: Token) -> Name<'a> {
        Name { text: self.spelling(token).0, span: token.span() }
    }

    pub(super) fn binder(&mut self, token: Token) -> Binder<'a> {
        let (text, quoted) = self.spelling(token);
        Binder { id: self.id(), name: Name { text, span: token.span() }, quoted }
    }

    /// `None` after reporting a bad escape sequence.
    pub(super) fn string_bytes(&mut self, token: Token) -> Option<&'a [u8]> {
        let quoted = self.source(token);
        if !quoted.contains('\\') {
            return Some(&quoted.as_bytes()[1..quoted.len() - 1]);
        }
        let bytes = literals::string(quoted).map_err(|flaw| self.flawed(token, flaw)).ok()?;
        Some(self.arena.alloc_slice_copy(&bytes))
    }

    /// Reports a string that is empty or holds a zero byte, where `what` may be neither.
    pub(super) fn check_c_name(&mut self, bytes: &[u8], span: Span, what: &str) -> bool {
        if bytes.is_empty() {
            self.report(span, format!("{what} cannot be empty"));
        } else if bytes.contains(&0) {
            self.report(span, format!("{what} cannot hold a zero byte"));
        }
        !bytes.is_empty() && !bytes.contains(&0)
    }

    /// The text of an identifier, and whether it is written `@"..."`.
    #[inline]
    fn spelling(&mut self, token: Token) -> (&'a str, bool) {
        let text = self.source(token);
        if text.starts_with('@') { (self.unquote(token), true) } else { (text, false) }
    }

    fn unquote(&mut self, token: Token) -> &'a str {
        let Some(bytes) = self.string_bytes(Token { start: token.start + 1, ..token }) else {
            return self.source(token);
        };
        self.check_c_name(bytes, token.span(), "a name");
        str::from_utf8(bytes).unwrap_or_else(|_| self.arena.alloc_str(&bytes.escape_ascii().to_string()))
    }

    fn without_separators(&self, text: &'a str) -> &'a str {
        if text.contains('_') { self.arena.alloc_str(&text.replace('_', "")) } else { text }
    }

    fn flawed(&mut self, token: Token, flaw: Flaw) -> NodeKind<'a> {
        self.report(token.span().at(token.start + flaw.offset as u32), flaw.message);
        NodeKind::Invalid
    }
}
