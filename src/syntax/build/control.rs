//! Blocks, conditionals, loops, switches and jumps.

use super::{Builder, Links};
use crate::source::Span;
use crate::syntax::ast::{
    Block, Capture, Else, Expr, For, ForInput, If, Name, NodeKind, Prong, ProngItem, Switch, While,
};
use crate::syntax::token::{Kind, Token};

/// An `if` or a loop, up to its body.
pub struct Head<'a> {
    label: Option<Token>,
    inline: Option<Token>,
    keyword: Token,
    subject: Subject<'a>,
    captures: &'a [Capture<'a>],
}

enum Subject<'a> {
    If(Expr<'a>),
    While { condition: Expr<'a>, continuation: Option<Expr<'a>> },
    For(&'a [ForInput<'a>]),
}

impl Head<'_> {
    pub fn labelled(&mut self, label: Token) -> &mut Self {
        self.label = Some(label);
        self
    }
}

/// `return`, `break` or `continue`, up to its value.
pub struct Jump<'a> {
    pub keyword: Token,
    pub label: Option<&'a Name<'a>>,
}

pub enum ProngCase<'a> {
    Else(Token),
    Items(Links<'a, &'a ProngItem<'a>>),
}

impl<'a> Builder<'a> {
    pub fn block(&mut self, open: Token, statements: Links<'a, Expr<'a>>, close: Token) -> Expr<'a> {
        self.renew_arena();
        self.node(
            open.to(close.end),
            NodeKind::Block(self.alloc(Block { label: None, statements: self.items(statements) })),
        )
    }

    /// Adds a label to a block or a switch.
    pub fn labelled(&mut self, token: Token, node: Expr<'a>) -> Expr<'a> {
        let label = Some(self.name_in_arena(token));
        match node.kind {
            NodeKind::Block(block) => self
                .node(Span { start: token.start, ..node.span }, NodeKind::Block(self.alloc(Block { label, ..*block }))),
            NodeKind::Switch(switch) => {
                self.node(token.to(node.span.end), NodeKind::Switch(self.alloc(Switch { label, ..*switch })))
            }
            _ => node,
        }
    }

    pub fn if_head(&self, keyword: Token, condition: Expr<'a>, captures: &'a [Capture<'a>]) -> &'a mut Head<'a> {
        self.alloc(Head { label: None, inline: None, keyword, subject: Subject::If(condition), captures })
    }

    pub fn while_head(
        &self,
        inline: Option<Token>,
        keyword: Token,
        condition: Expr<'a>,
        captures: &'a [Capture<'a>],
        continuation: Option<Expr<'a>>,
    ) -> &'a mut Head<'a> {
        self.alloc(Head { label: None, inline, keyword, subject: Subject::While { condition, continuation }, captures })
    }

    pub fn for_head(
        &self,
        inline: Option<Token>,
        keyword: Token,
        inputs: Links<'a, &'a ForInput<'a>>,
        captures: &'a [Capture<'a>],
    ) -> &'a mut Head<'a> {
        self.alloc(Head { label: None, inline, keyword, subject: Subject::For(self.copies(inputs)), captures })
    }

    pub fn for_range(&self, start: Expr<'a>, dots: Token, end: Option<Expr<'a>>) -> &'a ForInput<'a> {
        self.alloc(ForInput::Range {
            start,
            end,
            span: dots.within(start.span.start, end.map_or(dots.end, |end| end.span.end)),
        })
    }

    /// Completes an `if` or a loop. `otherwise` is the captures and the body after `else`.
    pub fn control(
        &mut self,
        head: &Head<'a>,
        body: Expr<'a>,
        otherwise: Option<(&'a [Capture<'a>], Expr<'a>)>,
    ) -> Expr<'a> {
        let start = head.label.or(head.inline).unwrap_or(head.keyword).start;
        let span = head.keyword.within(start, otherwise.map_or(body, |(_, last)| last).span.end);
        let otherwise = otherwise.map(|(captures, body)| Else { capture: self.error_capture(captures), body });
        let (label, is_inline) = (head.label.map(|label| self.name_in_arena(label)), head.inline.is_some());
        let kind = match head.subject {
            Subject::If(condition) => {
                let capture = self.at_most(1, head.captures).first();
                NodeKind::If(self.alloc(If { condition, capture, body, otherwise }))
            }
            Subject::While { condition, continuation } => {
                let capture = self.at_most(1, head.captures).first();
                NodeKind::While(self.alloc(While {
                    label,
                    is_inline,
                    condition,
                    capture,
                    continuation,
                    body,
                    otherwise,
                }))
            }
            Subject::For(inputs) => match otherwise.and_then(|otherwise| otherwise.capture) {
                Some(capture) => {
                    return self.invalid(capture.binder.name.span, "the 'else' of a 'for' loop has nothing to capture");
                }
                None => NodeKind::For(self.alloc(For {
                    label,
                    is_inline,
                    inputs,
                    captures: head.captures,
                    body,
                    otherwise,
                })),
            },
        };
        self.node(span, kind)
    }

    pub fn capture(&mut self, star: Option<Token>, name: Token) -> &'a Capture<'a> {
        let binder = self.binder(name);
        self.alloc(Capture { binder, star: star.map(Token::span) })
    }

    pub fn switch(
        &mut self,
        keyword: Token,
        operand: Expr<'a>,
        prongs: Links<'a, &'a Prong<'a>>,
        close: Token,
    ) -> Expr<'a> {
        self.node(
            keyword.to(close.end),
            NodeKind::Switch(self.alloc(Switch { label: None, operand, prongs: self.copies(prongs) })),
        )
    }

    pub fn prong(
        &mut self,
        inline: Option<Token>,
        case: ProngCase<'a>,
        arrow: Token,
        captures: &'a [Capture<'a>],
        body: Expr<'a>,
    ) -> &'a Prong<'a> {
        let (start, items) = match case {
            ProngCase::Else(keyword) => (keyword.start, &[][..]),
            ProngCase::Items(items) => {
                let items = self.copies(items);
                (items[0].span().start, items)
            }
        };
        let span = arrow.within(inline.map_or(start, |keyword| keyword.start), body.span.end);
        let captures = self.at_most(2, captures);
        self.alloc(Prong { span, is_inline: inline.is_some(), items, captures, body })
    }

    pub fn prong_value(&self, value: Expr<'a>) -> &'a ProngItem<'a> {
        self.alloc(match value.kind {
            NodeKind::Identifier { name: "_", quoted: false } => ProngItem::Unnamed(value.span),
            _ => ProngItem::Value(value),
        })
    }

    pub fn prong_range(&self, first: Expr<'a>, dots: Token, last: Expr<'a>) -> &'a ProngItem<'a> {
        self.alloc(ProngItem::Range { first, last, span: dots.within(first.span.start, last.span.end) })
    }

    pub fn jump(&mut self, Jump { keyword, label }: Jump<'a>, value: Option<Expr<'a>>) -> Expr<'a> {
        let end = value.map(|value| value.span).or(label.map(|label| label.span)).map_or(keyword.end, |last| last.end);
        let kind = match keyword.kind {
            Kind::Break => NodeKind::Break(label, value),
            Kind::Continue => NodeKind::Continue(label, value),
            _ => NodeKind::Return(value),
        };
        self.node(keyword.to(end), kind)
    }

    /// The capture after `else` or `catch`.
    pub(super) fn error_capture(&mut self, captures: &'a [Capture<'a>]) -> Option<&'a Capture<'a>> {
        let capture = self.at_most(1, captures).first()?;
        let Some(star) = capture.star else { return Some(capture) };
        self.report(star, "an error is captured by value; remove the '*'");
        Some(self.alloc(Capture { star: None, ..*capture }))
    }

    fn at_most(&mut self, count: usize, captures: &'a [Capture<'a>]) -> &'a [Capture<'a>] {
        let Some(extra) = captures.get(count) else { return captures };
        self.report(extra.binder.name.span, "there is nothing left for this name to capture");
        &captures[..count]
    }
}
