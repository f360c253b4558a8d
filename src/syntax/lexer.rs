//! Turns text into the parser's tokens: drops comments, joins lines that belong together, and retags the few
//! tokens whose meaning depends on their neighbours.

use logos::Logos;

use super::outline;
use super::token::{Kind, Token};

/// How deeply brackets may nest.
pub const NESTING_LIMIT: u32 = 2048;

/// Yields tokens up to and including [`Kind::End`].
#[derive(Clone)]
pub struct Lexer<'a> {
    automaton: logos::Lexer<'a, Kind>,
    base: u32,
    /// The last token, and the one before it.
    recent: [Kind; 2],
    depth: u32,
    /// Whether the functions of nested containers come as one token each.
    pub defers_functions: bool,
}

impl<'a> Lexer<'a> {
    /// `base` is the offset of the first byte of `text`.
    pub fn new(text: &'a str, base: u32) -> Self {
        Self { automaton: Kind::lexer(text), base, recent: [Kind::Zon; 2], depth: 0, defers_functions: false }
    }

    /// The next token other than a plain comment, without regard to its neighbours.
    #[inline]
    fn plain(&mut self) -> Token {
        loop {
            let kind = self.automaton.next().map_or(Kind::End, |kind| kind.unwrap_or(Kind::Invalid));
            let span = self.automaton.span();
            let token = Token { kind, start: self.base + span.start as u32, end: self.base + span.end as u32 };
            if !matches!(kind, Kind::Comment | Kind::MultilineString) {
                return token;
            }
            let line = self.rest_of_line(token);
            if line.kind != Kind::Comment {
                return line;
            }
        }
    }

    fn rest_of_line(&mut self, opening: Token) -> Token {
        let rest = self.automaton.remainder().as_bytes();
        let length = rest.iter().position(u8::is_ascii_control).unwrap_or(rest.len());
        let end = opening.end + length as u32;
        self.automaton.bump(length);
        let kind = match (opening.kind, rest) {
            _ if !matches!(rest[length..], [] | [b'\n', ..] | [b'\r', b'\n', ..] | [b'\r']) => {
                self.automaton.bump(self.automaton.remainder().find('\n').unwrap_or(rest.len() - length));
                return Token { kind: Kind::Control, start: end, end: end + 1 };
            }
            (Kind::Comment, [b'/', b'/', ..]) => Kind::Comment,
            (Kind::Comment, [b'/', ..]) => Kind::DocComment,
            (Kind::Comment, [b'!', ..]) => Kind::ContainerDocComment,
            (kind, _) => kind,
        };
        Token { kind, end, ..opening }
    }

    fn peek(&self) -> Kind {
        self.clone().plain().kind
    }

    /// Extends a token over the following lines of its kind.
    fn join_lines(&mut self, token: &mut Token) {
        loop {
            let mut ahead = self.clone();
            let next = ahead.plain();
            if next.kind != token.kind {
                return;
            }
            (*self, token.end) = (ahead, next.end);
        }
    }

    /// Where the function ends that a token starts, if it starts one that is deferred.
    fn deferred_function_end(&self, token: Token) -> Option<usize> {
        if !self.defers_functions || self.depth == 0 {
            return None;
        }
        outline::function_end(self.automaton.source(), (token.start - self.base) as usize)
    }

    fn colon(&self) -> Kind {
        match self.recent {
            [Kind::Break | Kind::Continue, _] if self.peek() == Kind::Identifier => Kind::JumpColon,
            [Kind::Identifier, _] => match self.peek() {
                Kind::OpenBrace | Kind::Switch | Kind::While | Kind::For | Kind::Inline => Kind::LabelColon,
                _ => Kind::Colon,
            },
            _ => Kind::Colon,
        }
    }
}

impl Iterator for Lexer<'_> {
    type Item = Token;

    #[inline]
    fn next(&mut self) -> Option<Token> {
        if self.recent[0] == Kind::End {
            return None;
        }
        let mut token = self.plain();
        match token.kind {
            Kind::OpenParenthesis | Kind::OpenBrace | Kind::OpenBracket => {
                self.depth += 1;
                if self.depth == NESTING_LIMIT + 1 {
                    token.kind = Kind::TooDeep;
                }
            }
            Kind::CloseParenthesis | Kind::CloseBrace | Kind::CloseBracket => self.depth = self.depth.saturating_sub(1),
            Kind::Colon => token.kind = self.colon(),
            Kind::Pub | Kind::Inline | Kind::Fn if let Some(end) = self.deferred_function_end(token) => {
                self.automaton.bump(end - self.automaton.span().end);
                (token.kind, token.end) = (Kind::DeferredFunction, self.base + end as u32);
            }
            Kind::Inline if matches!(self.peek(), Kind::While | Kind::For) => token.kind = Kind::InlineLoop,
            Kind::Identifier
                if matches!(self.recent, [Kind::Star, Kind::OpenBracket]) && self.automaton.slice() == "c" =>
            {
                token.kind = Kind::CPointer;
            }
            Kind::DocComment | Kind::ContainerDocComment | Kind::MultilineString => self.join_lines(&mut token),
            _ => {}
        }
        self.recent = [token.kind, self.recent[0]];
        Some(token)
    }
}
