//! Makes a tree of a file that does not parse.
//!
//! An LR parser's own recovery does not count brackets, so one mistake cascades. Here each top-level declaration is
//! parsed by itself. The tokens of one that fails are edited until they parse: first its brackets, by indentation, and
//! then wherever the parser stops. The tree lists the places of those edits, since what is around them is a guess.

mod brackets;
mod repairs;
mod segments;

use self::repairs::Repairer;
use super::ast::Tree;
use super::build::{Builder, Member};
use super::lexer::Lexer;
use super::parse::{Tokens, parse_tokens};
use super::token::{Kind, Token};
use crate::diagnostic::Error;

/// Finding what the parser expected is slow, so it gives up on a file after this many declarations with errors.
const MAX_FAILURES: usize = 1000;

/// The text that tokens point into.
#[derive(Clone, Copy)]
struct Source<'a> {
    text: &'a str,
    base: u32,
}

impl Source<'_> {
    /// The width of the blanks before a token, if it is the first on its line.
    fn indentation(self, token: Token) -> Option<usize> {
        let before = &self.text[..(token.start - self.base) as usize];
        let trimmed = before.trim_end_matches([' ', '\t']);
        (trimmed.is_empty() || trimmed.ends_with('\n')).then(|| before.len() - trimmed.len())
    }
}

/// A token that the text lacks. As an identifier it stands for any name or expression.
fn imagined(kind: Kind, offset: u32) -> Token {
    Token { kind, start: offset, end: offset }
}

/// The text before `start` has given `members`. `first` is the error from all the rest, which is what Zig reports.
pub(super) fn recover<'a>(
    builder: &mut Builder<'a>,
    mut members: Vec<Member<'a>>,
    start: usize,
    first: Error,
) -> Tree<'a> {
    builder.is_recovering = true;
    let source = Source { text: builder.text, base: builder.base };
    let tokens: Vec<Token> = Lexer::new(&source.text[start..], source.base + start as u32).collect();
    let is_balanced = brackets::are_balanced(&tokens);
    let mut repairer = Repairer::new(source);
    let mut failures = 0;
    for segment in segments::divide(source, start, &tokens, is_balanced) {
        let mut parsed = None;
        if failures < MAX_FAILURES {
            parsed = members_of(builder, &segment.tokens).or_else(|| {
                failures += 1;
                repaired_members(builder, &mut repairer, &segment.tokens)
            });
        }
        members.extend(parsed.unwrap_or_else(|| vec![builder.invalid_declaration(&segment.range, segment.name)]));
    }
    builder.errors.push(first);
    let (errors, places) = repairer.finish();
    // Without balanced brackets the segments are guesses, and their errors might be false.
    if is_balanced {
        builder.errors.extend(errors.into_iter().skip(1));
    }
    Tree { repairs: builder.alloc_slice(&places), ..builder.tree(&members) }
}

fn members_of<'a>(builder: &mut Builder<'a>, tokens: &[Token]) -> Option<Vec<Member<'a>>> {
    Some(parse_tokens(builder, &mut Tokens::Listed(tokens.iter())).ok()?.members())
}

/// What the grammar's actions object to may come of a wrong guess, so it is not reported.
fn repaired_members<'a>(
    builder: &mut Builder<'a>,
    repairer: &mut Repairer,
    tokens: &[Token],
) -> Option<Vec<Member<'a>>> {
    let error_count = builder.errors.len();
    let members = members_of(builder, &repairer.repair(tokens)?);
    builder.errors.truncate(error_count);
    members
}
