//! Words the error for a token that the parser cannot take.

use super::lexer::NESTING_LIMIT;
use super::parse::Expected;
use super::token::{Kind, Token};
use crate::diagnostic::Error;
use crate::source::Span;

pub(super) struct Rejection<'a> {
    /// The whole file.
    pub text: &'a str,
    pub base: u32,
    /// From the start of what was being parsed.
    pub before: &'a [Token],
    pub found: Token,
    pub expected: &'a Expected,
}

impl Rejection<'_> {
    pub fn describe(&self) -> Error {
        match self.found.kind {
            Kind::Invalid => self.invalid_text(),
            Kind::Control => {
                let found = self.rest(self.found.start).chars().next().unwrap_or_default();
                Error::new(
                    self.found.span(),
                    format!("a comment or multiline string cannot hold the character {found:?}"),
                )
            }
            Kind::TooDeep => {
                Error::new(self.found.span(), format!("brackets nest deeper than the limit of {NESTING_LIMIT}"))
            }
            _ => self.unexpected_token(),
        }
    }

    fn rest(&self, offset: u32) -> &str {
        &self.text[(offset - self.base) as usize..]
    }

    fn slice(&self, start: u32, end: u32) -> &str {
        &self.rest(start)[..(end - start) as usize]
    }

    fn invalid_text(&self) -> Error {
        let rest = self.rest(self.found.start);
        let first = rest.chars().next().unwrap_or_default();
        if !(matches!(first, '"' | '\'') || rest.starts_with("@\"")) {
            let span = self.found.to(self.found.start + first.len_utf8() as u32);
            return Error::new(span, format!("the character {first:?} has no meaning here"));
        }
        let length = rest.bytes().position(|byte| byte.is_ascii_control()).unwrap_or(rest.len());
        let end = self.found.start + length as u32;
        let span = self.found.to(end).at(end);
        match rest[length..].chars().next() {
            None | Some('\n' | '\r') => Error::new(span, "the line ends before the closing quote"),
            Some(found) => Error::new(span, format!("the character {found:?} must be written as an escape sequence")),
        }
    }

    fn unexpected_token(&self) -> Error {
        let before = self.before;
        // What is missing at the end of a line is reported there, and not at the next line's first token.
        let starts_anew = self.expects("test") || self.expects("defer");
        let span = match before.last() {
            Some(dot) if dot.kind == Kind::Dot && self.expects("{") => dot.span(),
            Some(last) if self.slice(last.end, self.found.start).contains('\n') && !starts_anew => {
                Span::new(last.end, last.end)
            }
            _ => self.found.span(),
        };
        let mut error = Error::new(span, format!("expected {}, found {}", self.summary(before), self.found_text()));
        let is_structural = matches!(self.found.kind, Kind::End | Kind::Pub | Kind::Export | Kind::Test)
            || matches!(
                self.found.kind,
                Kind::CloseBrace | Kind::CloseBracket | Kind::CloseParenthesis | Kind::Semicolon
            );
        if let Some(open) = innermost_open(before).filter(|open| is_structural && !self.belongs_in(open.kind)) {
            error = error.note(open.span(), format!("this '{}' is still open", self.slice(open.start, open.end)));
        }
        self.hint(before).into_iter().fold(error, Error::help)
    }

    fn belongs_in(&self, open: Kind) -> bool {
        matches!(
            (open, self.found.kind),
            (Kind::OpenBrace, Kind::CloseBrace | Kind::Semicolon)
                | (Kind::OpenBracket, Kind::CloseBracket)
                | (Kind::OpenParenthesis, Kind::CloseParenthesis)
        )
    }

    fn expects(&self, terminal: &str) -> bool {
        self.expected.contains(terminal)
    }

    /// The full list has dozens of entries, so name the construct, or only what would finish this one.
    fn summary(&self, before: &[Token]) -> String {
        let is_jump =
            before.last().is_some_and(|last| matches!(last.kind, Kind::Return | Kind::Break | Kind::Continue));
        let construct = [
            ("test", "a declaration or a field"),
            ("defer", "a statement"),
            ("try", "an expression"),
            ("number", "a type"),
        ];
        if let Some((_, name)) = construct.iter().find(|(terminal, _)| self.expects(terminal) && !is_jump) {
            return (*name).into();
        }
        let closing: &[&str] = if self.expects(";") { &[";"] } else { &[",", ")", "]", "}", "=>"] };
        let mut names: Vec<&str> = closing.iter().copied().filter(|terminal| self.expects(terminal)).collect();
        if names.is_empty() {
            names = ["=", "{"].into_iter().filter(|terminal| self.expects(terminal)).collect();
        }
        if names.is_empty() || self.expects("identifier") || self.expected.terminals().len() <= 3 {
            names = self
                .expected
                .terminals()
                .filter(|name| !matches!(*name, "label:" | "///" | "deferred function"))
                .collect();
        }
        let spell = |name: &&str| match *name {
            "identifier" => "a name".to_owned(),
            "string" => "a string".to_owned(),
            "end of file" => "the end of the file".to_owned(),
            _ => format!("'{name}'"),
        };
        names.iter().take(4).map(spell).collect::<Vec<_>>().join(" or ")
    }

    fn found_text(&self) -> String {
        match self.found.kind {
            Kind::End if self.rest(self.found.start).is_empty() => "the end of the file".into(),
            Kind::End => "the next declaration".into(),
            Kind::String | Kind::MultilineString => "a string".into(),
            Kind::DocComment | Kind::ContainerDocComment => "a doc comment".into(),
            _ => format!("'{}'", self.slice(self.found.start, self.found.end)),
        }
    }

    /// Advice for the habits of other languages and of older Zig.
    fn hint(&self, before: &[Token]) -> Option<&'static str> {
        let last = before.last().map_or("", |last| self.slice(last.start, last.end));
        Some(match (last, self.found.kind) {
            (_, Kind::DocComment) => "'///' documents a declaration, field or parameter; write '//' elsewhere",
            (_, Kind::ContainerDocComment) => "'//!' belongs at the very start of a file or container",
            ("usingnamespace", _) => "Zig 0.17 has no 'usingnamespace'; declare each name with 'const'",
            ("errdefer", Kind::Bar) => "in Zig 0.17 'errdefer' takes no capture",
            ("++", _) => "Zig has no increment operator; write '+= 1'",
            (_, Kind::Operator(_)) if self.rest(self.found.start).starts_with("/*") => "Zig has only '//' comments",
            (_, Kind::Identifier) if self.expects("operator") && matches!(last, "let" | "int" | "float" | "uint") => {
                "declare a variable with 'const' or 'var'"
            }
            (_, Kind::OpenBrace) if last == ")" && self.expects("callconv") => {
                "a function needs a return type, such as 'void'"
            }
            _ => return None,
        })
    }
}

fn innermost_open(tokens: &[Token]) -> Option<Token> {
    let mut open = Vec::new();
    for &token in tokens {
        match token.kind {
            Kind::OpenParenthesis | Kind::OpenBrace | Kind::OpenBracket => open.push(token),
            Kind::CloseParenthesis | Kind::CloseBrace | Kind::CloseBracket => drop(open.pop()),
            _ => {}
        }
    }
    open.pop()
}
