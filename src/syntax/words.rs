//! The names in a piece of text, which need not be correct Zig.

use std::borrow::Cow;

use super::lexer::Lexer;
use super::literals;
use super::token::{Kind, Token};
use crate::source::Span;

/// An identifier without its quotes, or the path of an import.
#[derive(Clone, Debug)]
pub struct Word<'a> {
    pub text: Cow<'a, str>,
    pub span: Span,
    pub role: Role,
}

/// What the tokens before a word say of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Plain,
    /// After a dot.
    Member,
    /// After `error.`
    Error,
    /// After `break :` or `continue :`
    Label,
    /// The argument of `@import`.
    Import,
}

/// `base` is the offset of the first byte of `text`.
pub fn words(text: &str, base: u32) -> Vec<Word<'_>> {
    let spelling = |token: Token| &text[(token.start - base) as usize..(token.end - base) as usize];
    let mut found = Vec::new();
    let mut recent = [Token { kind: Kind::End, start: base, end: base }; 2];
    for token in Lexer::new(text, base) {
        let role = match (recent.map(|earlier| earlier.kind), token.kind) {
            ([Kind::Error, Kind::Dot], Kind::Identifier) => Some(Role::Error),
            ([_, Kind::Dot], Kind::Identifier) => Some(Role::Member),
            ([_, Kind::JumpColon], Kind::Identifier) => Some(Role::Label),
            (_, Kind::Identifier) => Some(Role::Plain),
            ([_, Kind::OpenParenthesis], Kind::String) if spelling(recent[0]) == "@import" => Some(Role::Import),
            _ => None,
        };
        found.extend(role.and_then(|role| Some(Word { text: unquoted(spelling(token))?, span: token.span(), role })));
        recent = [recent[1], token];
    }
    found
}

fn unquoted(spelling: &str) -> Option<Cow<'_, str>> {
    if !spelling.ends_with('"') {
        return Some(spelling.into());
    }
    String::from_utf8(literals::string(spelling.trim_start_matches('@')).ok()?).ok().map(Cow::Owned)
}
