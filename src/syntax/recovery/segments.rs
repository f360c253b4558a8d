//! Finds the top-level declarations of a file that does not parse.

use std::ops::Range;

use super::{Source, imagined};
use crate::syntax::token::{Kind, Token};

/// A declaration, with any fields that follow it.
pub(super) struct Segment {
    pub range: Range<usize>,
    pub name: Option<Token>,
    /// The last is an end of file.
    pub tokens: Vec<Token>,
}

/// Splits by nesting if the brackets balance, and otherwise by indentation. The tokens are those of the text from
/// `start` on, which the segments cover.
pub(super) fn divide(source: Source, start: usize, tokens: &[Token], is_balanced: bool) -> Vec<Segment> {
    let mut segments = Vec::new();
    let mut current = Segment { range: start..source.text.len(), name: None, tokens: tokens[..1].to_vec() };
    let mut depth = 0;
    let mut is_in_header = true;
    for &[previous, token] in tokens.array_windows() {
        let previous = previous.kind;
        depth += i32::from(previous.opens()) - i32::from(previous.closes());
        is_in_header &= is_prefix(previous) || introduces_name(previous);
        let is_unindented = || source.indentation(token) == Some(0);
        let follows_member = matches!(previous, Kind::Semicolon | Kind::CloseBrace | Kind::Comma);
        let is_top_level =
            || if is_balanced { depth == 0 && (follows_member || is_unindented()) } else { is_unindented() };
        if !is_in_header && starts_declaration(token.kind) && is_top_level() {
            let start = (token.start - source.base) as usize;
            let next = Segment { range: start..source.text.len(), name: None, tokens: Vec::new() };
            current.range.end = start;
            current.tokens.push(imagined(Kind::End, token.start));
            segments.push(std::mem::replace(&mut current, next));
            is_in_header = true;
        } else if is_in_header && introduces_name(previous) && token.kind == Kind::Identifier {
            current.name = Some(token);
        }
        current.tokens.push(token);
    }
    segments.push(current);
    segments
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
