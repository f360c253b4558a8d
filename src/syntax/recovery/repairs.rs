//! Edits the tokens of a declaration until it parses.
//!
//! Where the parser stops, tokens are imagined that finish the expression, argument, field or statement that it is in.
//! If that does not get it past the token, the token goes. Little is lost, so an editor still knows the names around.

use bumpalo::Bump;

use super::{Source, brackets, imagined};
use crate::diagnostic::Error;
use crate::syntax::build::Builder;
use crate::syntax::expected::Rejection;
use crate::syntax::parse::{Expected, Tokens, parse_tokens};
use crate::syntax::token::{Kind, Token};

/// The most times that tokens are imagined at one place. `for (x)` needs five to become a statement.
const MAX_INSERTIONS: usize = 6;
/// Each attempt parses the declaration from its start. The attempts on one file may take this many tokens.
const ALLOWANCE: usize = 1 << 20;
/// Finding what the parser expected takes about as long as parsing this many tokens.
const COST_OF_STOPPING: usize = 500;

pub(super) struct Repairer<'t> {
    source: Source<'t>,
    scratch: Bump,
    allowance: usize,
    /// Those that do not follow from an earlier one, in order.
    errors: Vec<Error>,
    places: Vec<u32>,
}

/// The tokens that have been imagined before one at which the parser stops.
struct Insertion {
    before: Token,
    tokens: usize,
    attempts: usize,
}

impl<'t> Repairer<'t> {
    pub fn new(source: Source<'t>) -> Self {
        Self { source, scratch: Bump::new(), allowance: ALLOWANCE, errors: Vec::new(), places: Vec::new() }
    }

    /// The errors, and the offsets of all edits in order.
    pub fn finish(mut self) -> (Vec<Error>, Vec<u32>) {
        self.places.sort_unstable();
        (self.errors, self.places)
    }

    /// Tokens like these that parse, unless that takes too long.
    pub fn repair(&mut self, written: &[Token]) -> Option<Vec<Token>> {
        let mut tokens = match brackets::are_balanced(written) {
            true => written.to_vec(),
            false => brackets::balance(self.source, written, &mut self.places),
        };
        let mut insertion = Insertion { before: imagined(Kind::Invalid, 0), tokens: 0, attempts: 0 };
        // The tokens from this position on have not been edited.
        let mut last_edit = None;
        while let Some((index, expected)) = self.stop(&tokens) {
            if last_edit.is_none_or(|edit| self.has_settled(&tokens[..=index], edit)) {
                let Source { text, base } = self.source;
                let (before, found) = (&tokens[..index], tokens[index]);
                self.errors.push(Rejection { text, base, before, found, expected: &expected }.describe());
            }
            self.allowance = self.allowance.checked_sub(index + COST_OF_STOPPING)?;
            if tokens[index].kind == Kind::TooDeep {
                return None;
            }
            if insertion.before != tokens[index] {
                insertion = Insertion { before: tokens[index], tokens: 0, attempts: 0 };
            }
            last_edit = Some(self.edit(&mut tokens, index, &expected, &mut insertion)?);
        }
        Some(tokens)
    }

    /// The position of the first token that the parser cannot take, and what it could have.
    fn stop(&mut self, tokens: &[Token]) -> Option<(usize, Expected)> {
        self.scratch.reset();
        let mut builder = Builder::new(&self.scratch, self.source.text, self.source.base);
        let mut rest = Tokens::Listed(tokens.iter());
        let (_, expected) = parse_tokens(&mut builder, &mut rest).err()?;
        Some((tokens.len() - rest.count() - 1, expected))
    }

    /// Whether an error at the last of some tokens has nothing to do with an edit that ended at position `edit`.
    fn has_settled(&self, tokens: &[Token], edit: usize) -> bool {
        let Some(since @ [_, ..]) = tokens.get(edit..) else { return false };
        let ends_line = |&[token, next]: &[Token; 2]| {
            matches!(token.kind, Kind::Semicolon | Kind::Comma) && self.source.indentation(next).is_some()
        };
        let is_written = |token: &Token| token.start < token.end;
        let only_lacked_its_end = match tokens[..=edit] {
            [.., last, added, next] => is_written(&last) && !is_written(&added) && ends_line(&[added, next]),
            _ => false,
        };
        since.array_windows().any(ends_line) || (only_lacked_its_end && since.len() > 2)
    }

    /// Makes one edit at `index`, and gives the position of the token after it.
    fn edit(
        &mut self,
        tokens: &mut Vec<Token>,
        mut index: usize,
        expected: &Expected,
        insertion: &mut Insertion,
    ) -> Option<usize> {
        let (found, last) = (tokens[index], tokens[..index].last().copied());
        if let Some(dot) = self.initializer_without_comma(&tokens[..=index]) {
            let offset = tokens[dot - 1].end;
            tokens.insert(dot, imagined(Kind::Comma, offset));
            self.places.push(offset);
            return Some(index + 1);
        }
        let follows_comment = last.is_some_and(|last| last.kind == Kind::DocComment);
        let filler = if follows_comment { &[] } else { filler(last.map(|last| last.kind), found.kind, expected) };
        if !filler.is_empty() && insertion.attempts < MAX_INSERTIONS {
            let offset = last.filter(|_| filler != [Kind::Test]).map_or(found.start, |last| last.end);
            tokens.splice(index..index, filler.iter().map(|&kind| imagined(kind, offset)));
            self.places.push(offset);
            // The rest of the line may become a statement of its own, which is as much of a guess.
            if filler == [Kind::Semicolon] && self.source.indentation(found).is_none() && !found.kind.closes() {
                self.places.push(found.start);
            }
            (insertion.tokens, insertion.attempts) = (insertion.tokens + filler.len(), insertion.attempts + 1);
            return Some(index + filler.len());
        }
        let must_stay = follows_comment || found.kind.closes() || found.kind == Kind::End;
        if must_stay || !filler.is_empty() {
            tokens.drain(index - insertion.tokens..index);
            index -= insertion.tokens;
        }
        insertion.before = imagined(Kind::Invalid, 0);
        Some(self.remove(tokens, if must_stay { index.checked_sub(1)? } else { index }))
    }

    /// The position of the dot, if some tokens end in a line that starts `.name =`, and that reads as a field of the last.
    fn initializer_without_comma(&self, tokens: &[Token]) -> Option<usize> {
        let &[.., before, dot, _, Token { kind: Kind::Equals, .. }] = tokens else { return None };
        let is_apart = dot.kind == Kind::Dot && self.source.indentation(dot).is_some();
        (is_apart && !matches!(before.kind, Kind::Comma | Kind::OpenBrace)).then(|| tokens.len() - 3)
    }

    /// Drops a token, with its partner if it is a bracket. Gives the position of the token that followed it.
    fn remove(&mut self, tokens: &mut Vec<Token>, index: usize) -> usize {
        let partner = brackets::partner(tokens, index).unwrap_or(index);
        self.places.push(tokens.remove(index.max(partner)).start);
        if partner != index {
            self.places.push(tokens.remove(index.min(partner)).start);
        }
        index - usize::from(partner < index)
    }
}

/// What brings the construct that the parser is in nearer to its end. It is empty between statements and members.
fn filler(last: Option<Kind>, found: Kind, expected: &Expected) -> &'static [Kind] {
    let expects = |terminal| expected.contains(terminal);
    // Whatever can continue an expression is expected after one, so that says nothing.
    let needs = |terminal| expects(terminal) && !expects("operator");
    match found {
        _ if last == Some(Kind::Dot) => &[Kind::Identifier],
        Kind::OpenBrace if expects("test") => &[Kind::Test],
        _ if expects("test") || expects("defer") => &[],
        _ if expects("number") => &[Kind::Identifier],
        _ if expects("=>") => &[Kind::FatArrow],
        _ if needs("{") => &[Kind::OpenBrace, Kind::CloseBrace],
        _ if needs("|") => &[Kind::Bar],
        _ if needs("=") && !expects("}") && !expects("end of file") => &[Kind::Equals],
        _ if expects(";") => &[Kind::Semicolon],
        Kind::Semicolon | Kind::CloseBrace if expects("=") && !expects("}") && !expects("end of file") => {
            &[Kind::Equals]
        }
        _ if expects(",") && !found.closes() => &[Kind::Comma],
        _ if expects("identifier") => &[Kind::Identifier],
        _ if needs("(") => &[Kind::OpenParenthesis, Kind::CloseParenthesis],
        _ => &[],
    }
}
