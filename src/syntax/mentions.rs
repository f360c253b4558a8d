//! The names in a piece of text, which need not be correct Zig.

use super::lexer::Lexer;
use super::literals;
use super::token::{Kind, Token};
use crate::source::Span;

#[derive(Debug, PartialEq, Eq)]
pub enum Mention {
    /// An identifier by itself.
    Name(String),
    /// An identifier after a dot.
    Member(String),
    /// The argument of `@import`, and where it is.
    Import(String, Span),
}

/// `base` is the offset of the first byte of `text`.
pub fn mentions(text: &str, base: u32) -> Vec<Mention> {
    let spelling = |token: Token| &text[(token.start - base) as usize..(token.end - base) as usize];
    let unquoted = |quoted: &str| String::from_utf8(literals::string(quoted).ok()?).ok();
    let mut found = Vec::new();
    let (mut second_last, mut last) = ("", "");
    for token in Lexer::new(text, base).take_while(|token| token.kind != Kind::End) {
        let word = spelling(token);
        let name = match word.strip_prefix('@') {
            Some(quoted) if quoted.starts_with('"') => unquoted(quoted),
            _ => word.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_').then(|| word.into()),
        };
        found.extend(match (token.kind, second_last, last) {
            (Kind::String, "@import", "(") => unquoted(word).map(|path| Mention::Import(path, token.span())),
            (_, _, ".") => name.map(Mention::Member),
            _ => name.map(Mention::Name),
        });
        (second_last, last) = (last, word);
    }
    found
}
