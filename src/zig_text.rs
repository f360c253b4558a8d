//! Writes names and values as Zig source, so that any text stays text.

use crate::syntax::{self, Kind, Lexer};

/// A string literal of exactly these bytes.
pub fn string(text: &str) -> String {
    format!("\"{}\"", text.as_bytes().escape_ascii())
}

/// The name of a member: a keyword, or whatever else is not a plain identifier, needs `@"..."`.
pub fn identifier(name: &str) -> String {
    if is_plain_identifier(name) { name.into() } else { format!("@{}", string(name)) }
}

/// The name of a declaration, which also must not be taken for a primitive. None of those has a capital.
pub fn declared_identifier(name: &str) -> String {
    if name.contains(char::is_uppercase) { identifier(name) } else { format!("@{}", string(name)) }
}

/// The source of `@import("options")`. Of several definitions of a name, the last counts.
pub fn options_module(definitions: &[(String, String)]) -> String {
    let latest: indexmap::IndexMap<_, _> = definitions.iter().map(|(name, text)| (name, text)).collect();
    latest.iter().map(|(name, text)| format!("pub const {} = {};\n", declared_identifier(name), value(text))).collect()
}

/// A bool, a number or an enum literal is itself. Anything else is a string, less any quotes around it.
fn value(text: &str) -> String {
    let is_enum_literal = text.strip_prefix('.').is_some_and(is_plain_identifier);
    if matches!(text, "true" | "false") || is_number(text) || is_enum_literal {
        return text.into();
    }
    string(text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(text))
}

fn is_plain_identifier(name: &str) -> bool {
    let first = Lexer::new(name, 0).next();
    let is_whole = first.is_some_and(|token| token.kind == Kind::Identifier && token.end as usize == name.len());
    is_whole && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
}

fn is_number(text: &str) -> bool {
    let magnitude = text.strip_prefix('-').unwrap_or(text);
    let starts_with_digit = magnitude.starts_with(|letter: char| letter.is_ascii_digit());
    let ends_with_digit = magnitude.ends_with(|letter: char| letter.is_ascii_hexdigit());
    starts_with_digit && ends_with_digit && syntax::number(magnitude).is_ok()
}
