//! Prefix operators, assignments, and precedence among infix operators.

use super::{Builder, Links};
use crate::syntax::ast::{BinaryOperator, Capture, Catch, Destructure, Expr, NodeKind, UnaryOperator, Variable};
use crate::syntax::token::{Kind, Operator, Token};

const COMPARISON: u8 = 3;

/// Operands and infix operators, before precedence is applied.
#[derive(Clone, Copy)]
pub struct Chain<'a> {
    first: Expr<'a>,
    rest: Option<&'a Step<'a>>,
}

/// An operator, and everything to its right.
struct Step<'a> {
    infix: Infix<'a>,
    right: Chain<'a>,
}

#[derive(Clone, Copy)]
pub struct Infix<'a> {
    token: Token,
    /// After `catch`.
    capture: Option<&'a Capture<'a>>,
}

impl<'a> Chain<'a> {
    pub fn of(first: Expr<'a>) -> Self {
        Self { first, rest: None }
    }
}

impl Infix<'_> {
    pub fn of(token: Token) -> Self {
        Self { token, capture: None }
    }

    fn operator(self) -> Operator {
        match self.token.kind {
            Kind::Operator(operator) => operator,
            Kind::Minus => Operator::Eager(BinaryOperator::Subtract),
            Kind::MinusPercent => Operator::Eager(BinaryOperator::SubtractWrap),
            Kind::Ampersand => Operator::Eager(BinaryOperator::BitAnd),
            Kind::Bar => Operator::Eager(BinaryOperator::BitOr),
            Kind::Star => Operator::Eager(BinaryOperator::Multiply),
            Kind::TwoStars => Operator::Eager(BinaryOperator::Repeat),
            _ => Operator::Catch,
        }
    }

    /// Higher binds tighter.
    fn precedence(self) -> u8 {
        use BinaryOperator::*;
        match self.operator() {
            Operator::Or => 1,
            Operator::And => 2,
            Operator::Eager(Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual) => COMPARISON,
            Operator::Eager(BitAnd | BitOr | BitXor) | Operator::Orelse | Operator::Catch => 4,
            Operator::Eager(ShiftLeft | ShiftLeftSaturate | ShiftRight) => 5,
            Operator::Eager(Add | AddWrap | AddSaturate | Subtract | SubtractWrap | SubtractSaturate | Concatenate) => {
                6
            }
            Operator::Eager(
                Multiply | MultiplyWrap | MultiplySaturate | Divide | Remainder | Repeat | MergeErrorSets,
            ) => 7,
        }
    }
}

impl<'a> Builder<'a> {
    pub fn chain(&self, first: Expr<'a>, infix: Infix<'a>, right: Chain<'a>) -> Chain<'a> {
        Chain { first, rest: Some(self.alloc(Step { infix, right })) }
    }

    /// A prefix operator binds tighter than every infix one.
    pub fn prefix_chain(&mut self, operator: Token, chain: Chain<'a>) -> Chain<'a> {
        Chain { first: self.prefix(operator, chain.first), ..chain }
    }

    pub fn catch(&mut self, token: Token, captures: &'a [Capture<'a>]) -> Infix<'a> {
        Infix { token, capture: self.error_capture(captures) }
    }

    #[inline]
    pub fn fold(&mut self, mut chain: Chain<'a>) -> Expr<'a> {
        if chain.rest.is_some() {
            self.fold_above(&mut chain, 0);
        }
        chain.first
    }

    /// A keyword or an operator, and the one operand after it.
    pub fn prefix(&mut self, token: Token, operand: Expr<'a>) -> Expr<'a> {
        let kind = match token.kind {
            Kind::Bang => NodeKind::Unary(UnaryOperator::Not, operand),
            Kind::Minus => NodeKind::Unary(UnaryOperator::Negate, operand),
            Kind::MinusPercent => NodeKind::Unary(UnaryOperator::NegateWrap, operand),
            Kind::Tilde => NodeKind::Unary(UnaryOperator::Complement, operand),
            Kind::Ampersand => NodeKind::AddressOf(operand),
            Kind::Try => NodeKind::Try(operand),
            Kind::Comptime => NodeKind::Comptime(operand),
            Kind::Nosuspend => NodeKind::Nosuspend(operand),
            Kind::Suspend => NodeKind::Suspend(operand),
            Kind::Resume => NodeKind::Resume(operand),
            Kind::Defer => NodeKind::Defer(operand),
            Kind::Errdefer => NodeKind::Errdefer(operand),
            other => unreachable!("the grammar has no prefix {other:?}"),
        };
        self.node(token.to(operand.span.end), kind)
    }

    pub fn assign(&mut self, target: Expr<'a>, token: Token, value: Expr<'a>) -> Expr<'a> {
        let operator = if let Kind::CompoundAssignment(operator) = token.kind { Some(operator) } else { None };
        self.node(token.within(target.span.start, value.span.end), NodeKind::Assign(operator, target, value))
    }

    pub fn destructure(
        &mut self,
        comptime: Option<Token>,
        targets: Links<'a, Expr<'a>>,
        equals: Token,
        value: Expr<'a>,
    ) -> Expr<'a> {
        let mut targets = targets.to_vec();
        for target in &mut targets {
            if comptime.is_some()
                && let NodeKind::Variable(variable) = target.kind
            {
                *target =
                    self.node(target.span, NodeKind::Variable(self.alloc(Variable { is_comptime: true, ..*variable })));
            }
        }
        let span = equals.within(comptime.map_or(targets[0].span.start, |keyword| keyword.start), value.span.end);
        let targets = self.arena.alloc_slice_copy(&targets);
        self.node(
            span,
            NodeKind::Destructure(self.alloc(Destructure { is_comptime: comptime.is_some(), targets, value })),
        )
    }

    /// Merges into `chain.first` the leading operators that bind tighter than `floor`.
    fn fold_above(&mut self, chain: &mut Chain<'a>, floor: u8) {
        let mut previous = 0;
        while let Some(step) = chain.rest.filter(|step| step.infix.precedence() > floor) {
            let precedence = step.infix.precedence();
            let mut right = step.right;
            self.fold_above(&mut right, precedence);
            let first = if precedence == COMPARISON && previous == COMPARISON {
                self.invalid(step.infix.token.span(), "comparisons do not chain; join them with 'and'")
            } else {
                self.infix(chain.first, step.infix, right.first)
            };
            (*chain, previous) = (Chain { first, rest: right.rest }, precedence);
        }
    }

    fn infix(&mut self, left: Expr<'a>, infix: Infix<'a>, right: Expr<'a>) -> Expr<'a> {
        let token = infix.token;
        let span = token.within(left.span.start, right.span.end);
        let bytes = self.text.as_bytes();
        let before = bytes[(token.start - self.base - 1) as usize];
        // The text may end here, if the operand is one that recovery has imagined.
        let after = bytes.get((token.end - self.base) as usize).copied().unwrap_or(before);
        let kind = match infix.operator() {
            _ if token.kind == Kind::Ampersand && after == b'&' => {
                return self.invalid(span, "Zig has no '&&'; write 'and'");
            }
            _ if self.source(token) == "/" && after == b'*' => return self.invalid(span, "Zig has only '//' comments"),
            _ if before.is_ascii_whitespace() != after.is_ascii_whitespace() && token.kind != Kind::Catch => {
                return self
                    .invalid(span, format!("'{}' needs space on both sides, or on neither", self.source(token)));
            }
            Operator::Eager(operator) => NodeKind::Binary(operator, left, right),
            Operator::And => NodeKind::And(left, right),
            Operator::Or => NodeKind::Or(left, right),
            Operator::Orelse => NodeKind::Orelse(left, right),
            Operator::Catch => {
                NodeKind::Catch(self.alloc(Catch { operand: left, capture: infix.capture.copied(), handler: right }))
            }
        };
        self.node(span, kind)
    }
}
