//! Pairs the brackets of a declaration, taking its indentation as the truth.

use super::{Source, imagined};
use crate::syntax::token::{Kind, Token};

/// Whether each bracket has a partner of its kind.
pub(super) fn are_balanced(tokens: &[Token]) -> bool {
    let mut closers = Vec::new();
    for token in tokens {
        if token.kind.opens() {
            closers.push(closer_of(token.kind));
        } else if token.kind.closes() && closers.pop() != Some(token.kind) {
            return false;
        }
    }
    closers.is_empty()
}

/// The position of the bracket that pairs with the one at `index`, among balanced tokens.
pub(super) fn partner(tokens: &[Token], index: usize) -> Option<usize> {
    let mut depth = 0;
    let is_level = |&position: &usize| {
        depth += i32::from(tokens[position].kind.opens()) - i32::from(tokens[position].kind.closes());
        depth == 0
    };
    match tokens[index].kind {
        kind if kind.opens() => (index..tokens.len()).find(is_level),
        kind if kind.closes() => (0..=index).rev().find(is_level),
        _ => None,
    }
}

fn closer_of(opener: Kind) -> Kind {
    match opener {
        Kind::OpenParenthesis => Kind::CloseParenthesis,
        Kind::OpenBracket => Kind::CloseBracket,
        _ => Kind::CloseBrace,
    }
}

/// Adds and drops brackets until they balance, and notes in `places` where it does.
pub(super) fn balance(source: Source, tokens: &[Token], places: &mut Vec<u32>) -> Vec<Token> {
    let mut balancer = Balancer { source, output: Vec::new(), open: Vec::new(), indentation: 0, places };
    for (index, &token) in tokens.iter().enumerate() {
        balancer.add(token, tokens.get(index + 1).map_or(Kind::End, |next| next.kind));
    }
    balancer.output
}

struct Balancer<'b> {
    source: Source<'b>,
    output: Vec<Token>,
    open: Vec<Open>,
    /// Of the line on which the current construct began.
    indentation: usize,
    places: &'b mut Vec<u32>,
}

#[derive(Clone, Copy)]
struct Open {
    closer: Kind,
    /// Its contents are indented further than this.
    indentation: usize,
    has_parameters: bool,
}

impl Balancer<'_> {
    fn add(&mut self, token: Token, next: Kind) {
        let indentation = self.source.indentation(token);
        if let Some(own) = indentation {
            self.indentation = own;
            self.close_while(|open| open.indentation > own || (open.indentation == own && !token.kind.closes()));
        }
        match token.kind {
            Kind::End => self.close_while(|_| true),
            Kind::Semicolon if self.begin_body() => {}
            Kind::Semicolon => self.close_while(|open| open.closer != Kind::CloseBrace),
            kind if kind.opens() => {
                let has_parameters = matches!(self.output[..], [.., Token { kind: Kind::Fn, .. }, _]);
                self.open.push(Open { closer: closer_of(kind), indentation: self.indentation, has_parameters });
            }
            kind if kind.closes() => return self.add_closer(token, indentation, next),
            _ => {}
        }
        self.output.push(token);
    }

    fn close_while(&mut self, is_over: impl Fn(Open) -> bool) {
        while let Some(open) = self.open.pop_if(|open| is_over(*open)) {
            let offset = self.output.last().map_or(self.source.base, |last| last.end);
            self.output.push(imagined(open.closer, offset));
            self.places.push(offset);
        }
    }

    /// Ends a list of parameters that is still open at a statement, and opens a body before that statement's line.
    fn begin_body(&mut self) -> bool {
        let Some(open) = self.open.last_mut().filter(|open| open.has_parameters) else { return false };
        let starts_line = |&token: &Token| self.source.indentation(token).is_some();
        let Some(first) =
            self.output.iter().rposition(starts_line).filter(|&first| are_balanced(&self.output[first..]))
        else {
            return false;
        };
        (open.closer, open.has_parameters) = (Kind::CloseBrace, false);
        let offset = self.output[first].start;
        self.output.splice(first..first, [Kind::CloseParenthesis, Kind::OpenBrace].map(|kind| imagined(kind, offset)));
        self.places.push(offset);
        true
    }

    /// A closer pairs with an opener whose line is indented at least as far as its own.
    fn add_closer(&mut self, token: Token, indentation: Option<usize>, next: Kind) {
        let is_continuation = indentation.is_none() && token.kind != Kind::CloseBrace;
        let is_in_reach =
            |open: &&Open| open.indentation >= self.indentation || (is_continuation && open.closer != Kind::CloseBrace);
        match self.open.iter().rev().take_while(is_in_reach).position(|open| open.closer == token.kind) {
            Some(unclosed) => {
                let depth = self.open.len() - unclosed;
                for open in self.open.split_off(depth).into_iter().rev() {
                    self.output.push(imagined(open.closer, token.start));
                    self.places.push(token.start);
                }
                self.indentation = self.open.pop().map_or(0, |open| open.indentation).min(self.indentation);
                self.output.push(token);
            }
            None if indentation.is_some() => self.supply_opener(token, next),
            None => self.places.push(token.start),
        }
    }

    /// Opens a bracket before the lines that are indented further than `closer`. If there are none, that is dropped.
    fn supply_opener(&mut self, closer: Token, next: Kind) {
        self.places.push(closer.start);
        let Some(first) = self.indented_lines().filter(|&first| are_balanced(&self.output[first..])) else { return };
        let Some(opening) = opening(&self.output[first..], closer.kind, next) else { return };
        let offset = self.output[first].start;
        self.output.splice(first..first, opening.iter().map(|&kind| imagined(kind, offset)));
        self.output.push(closer);
    }

    /// Where the latest lines start that are all indented further than the current one, if there are any.
    fn indented_lines(&self) -> Option<usize> {
        let written = self.output.iter().enumerate().rev().filter(|(_, token)| token.start < token.end);
        let lines = written.filter_map(|(index, &token)| Some((index, self.source.indentation(token)?)));
        Some(lines.take_while(|&(_, indentation)| indentation > self.indentation).last()?.0)
    }
}

/// What most likely came before some lines, going by them, by their closer and by the token after that.
fn opening(lines: &[Token], closer: Kind, next: Kind) -> Option<&'static [Kind]> {
    use Kind::*;
    let has_members =
        matches!(lines, [Token { kind: Pub | Fn | DocComment, .. }, ..] | [_, Token { kind: Colon, .. }, ..]);
    let is_value = matches!(next, Semicolon | Comma | CloseParenthesis | CloseBrace);
    let is_list = lines.last().is_some_and(|last| last.kind == Comma);
    match closer {
        CloseParenthesis if has_members => Some(&[Fn, Identifier, OpenParenthesis]),
        CloseBrace if is_value && has_members => Some(&[Const, Identifier, Equals, Struct, OpenBrace]),
        CloseBrace if is_value && is_list => Some(&[Const, Identifier, Equals, Dot, OpenBrace]),
        CloseBrace => Some(&[OpenBrace]),
        _ => None,
    }
}
