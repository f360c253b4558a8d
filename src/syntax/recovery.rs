//! Finds the top-level declarations of a file that does not parse.
//!
//! An LR parser's own recovery does not count brackets, so one mistake cascades. Parsing each declaration by
//! itself confines a mistake to the declaration that holds it.

use std::ops::Range;

use super::lexer::Lexer;
use super::token::{Kind, Token};

pub struct Outline {
    /// Together they cover the text.
    pub segments: Vec<Segment>,
    pub is_balanced: bool,
}

/// A declaration, with any fields that follow it.
pub struct Segment {
    pub range: Range<usize>,
    pub name: Option<Token>,
}

/// Splits by nesting if the brackets balance, and otherwise by indentation.
pub fn outline(text: &str, base: u32) -> Outline {
    let tokens: Vec<Token> = Lexer::new(text, base).collect();
    let is_balanced =
        tokens.iter().try_fold(0_u32, |depth, token| depth.checked_add_signed(nesting(token.kind))) == Some(0);
    let mut segments = Vec::new();
    let mut current = Segment { range: 0..text.len(), name: None };
    let mut depth = 0;
    let mut is_in_header = true;
    for pair in tokens.windows(2) {
        let (previous, token) = (pair[0].kind, pair[1]);
        let start = (token.start - base) as usize;
        depth += nesting(previous);
        is_in_header &= is_prefix(previous) || introduces_name(previous);
        let is_unindented = text[..start].ends_with('\n');
        let follows_member = matches!(previous, Kind::Semicolon | Kind::CloseBrace | Kind::Comma);
        let is_top_level = if is_balanced { depth == 0 && (follows_member || is_unindented) } else { is_unindented };
        if is_top_level && !is_in_header && starts_declaration(token.kind) {
            segments.push(Segment { range: current.range.start..start, name: current.name });
            current = Segment { range: start..text.len(), name: None };
            is_in_header = true;
        } else if is_in_header && introduces_name(previous) && token.kind == Kind::Identifier {
            current.name = Some(token);
        }
    }
    segments.push(current);
    Outline { segments, is_balanced }
}

fn nesting(kind: Kind) -> i32 {
    match kind {
        Kind::OpenParenthesis | Kind::OpenBrace | Kind::OpenBracket | Kind::TooDeep => 1,
        Kind::CloseParenthesis | Kind::CloseBrace | Kind::CloseBracket => -1,
        _ => 0,
    }
}

fn starts_declaration(kind: Kind) -> bool {
    (is_prefix(kind) && kind != Kind::String) || introduces_name(kind) || matches!(kind, Kind::Test | Kind::Comptime)
}

/// Whether a token may precede the `fn`, `const` or `var` of a declaration.
fn is_prefix(kind: Kind) -> bool {
    use Kind::{DocComment, Export, Extern, Inline, Noinline, Pub, String, Threadlocal};
    matches!(kind, DocComment | Pub | Export | Extern | String | Inline | Noinline | Threadlocal)
}

fn introduces_name(kind: Kind) -> bool {
    matches!(kind, Kind::Fn | Kind::Const | Kind::Var)
}
