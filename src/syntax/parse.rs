//! Runs the generated parser over a file, or over a part of one.

use std::ops::Range;

use bumpalo::Bump;
use lalrpop_util::ParseError;
use typed_arena::Arena;

use super::ast::{Declaration, DeclarationKind, Expr, NodeKind, Tree};
use super::build::{Builder, Member, Parsed};
use super::expected::Rejection;
use super::grammar::FileParser;
use super::lexer::Lexer;
use super::recovery;
use super::shards::end_of_piece;
use super::token::{Kind, Token};
use crate::budget::Limit;
use crate::diagnostic::Error;
use crate::parallel;
use crate::source::Span;

/// Holds the trees of large files: a list of arenas for each thread that has parsed.
pub type ShardArenas = Arena<Arena<Bump>>;

/// Parses a Zig file whose first byte has the offset `base`.
///
/// A syntax error is [repaired](Tree::repairs). If that fails, its top-level declaration becomes an invalid one.
pub fn parse<'a>(arena: &'a Bump, text: &'a str, base: u32, errors: &mut Vec<Error>) -> Tree<'a> {
    let mut builder = Builder::new(arena, text, base);
    let (members, rest) = parse_sound_pieces(&mut builder);
    let tree = match parse_members(&mut builder, rest..text.len()) {
        Ok(others) => builder.tree(&[members, others].concat()),
        Err(first) => recovery::recover(&mut builder, members, rest, first),
    };
    errors.append(&mut builder.errors);
    tree
}

/// Parses from the start a piece at a time, so that a syntax error loses little. Stops before the last piece, or one
/// that fails. Returns the members so far, and where the rest of the text starts.
fn parse_sound_pieces<'a>(builder: &mut Builder<'a>) -> (Vec<Member<'a>>, usize) {
    let (mut members, mut start) = (Vec::new(), 0);
    while let Some(end) = end_of_piece(builder.text, start) {
        let error_count = builder.errors.len();
        let Some(piece) = parse_members(builder, start..end).ok().filter(|piece| can_be_continued(piece)) else {
            builder.errors.truncate(error_count);
            break;
        };
        members.extend(piece);
        start = end;
    }
    (members, start)
}

/// Only the last field of a file may lack its comma.
fn can_be_continued(members: &[Member]) -> bool {
    matches!(members.last(), Some(Member::Declaration(_)))
}

/// Does what [`parse`] does, on a thread for each of the ranges that [`cut`](super::cut) gives.
///
/// `None` if there are none, if the cuts are not between members, or if the file has a syntax error.
pub fn parse_shards<'a>(
    arenas: &'a ShardArenas,
    text: &'a str,
    base: u32,
    ranges: Vec<Range<usize>>,
    errors: &mut Vec<Error>,
) -> Option<Tree<'a>> {
    let count = Some(ranges.len()).filter(|&count| count > 0)?;
    let shards = ranges.into_iter().enumerate().map(|(index, range)| (index, range, arenas.alloc(Arena::new())));
    let parsed = parallel::map(count, shards.collect(), |(index, range, arenas)| {
        let arenas: &Arena<Bump> = arenas;
        let mut builder = Builder::new(arenas.alloc(Bump::new()), text, base);
        builder.spare_arenas = Some(arenas);
        (builder.id_count, builder.id_step) = (index, count);
        let members = run(&mut builder, range, None).ok()?.members();
        let is_whole = index + 1 == count || can_be_continued(&members);
        is_whole.then_some((members, builder.id_count, builder.errors))
    });
    let mut builder = Builder::new(arenas.alloc(Arena::new()).alloc(Bump::new()), text, base);
    let mut members = Vec::new();
    for shard in parsed {
        let (more_members, id_count, more_errors) = shard?;
        members.extend(more_members);
        builder.id_count = builder.id_count.max(id_count);
        builder.errors.extend(more_errors);
    }
    let tree = builder.tree(&members);
    errors.append(&mut builder.errors);
    Some(tree)
}

/// Parses a declaration of a skimmed tree, whose ids it continues. With a syntax error it is an invalid one.
///
/// `defers_functions` leaves those of the containers inside it for later in turn.
pub fn parse_deferred<'a>(
    arena: &'a Bump,
    text: &'a str,
    tree: &mut Tree<'a>,
    deferred: &Declaration<'a>,
    defers_functions: bool,
    errors: &mut Vec<Error>,
) -> &'a Declaration<'a> {
    let base = tree.root.span.start;
    let mut builder = Builder::new(arena, text, base);
    (builder.id_count, builder.defers_functions) = (tree.id_count, defers_functions);
    let range = (deferred.span.start - base) as usize..(deferred.span.end - base) as usize;
    let members = parse_members(&mut builder, range);
    tree.id_count = builder.id_count;
    errors.append(&mut builder.errors);
    if let Ok(&[Member::Declaration(declaration)]) = members.as_deref() {
        return declaration;
    }
    let misplaced = || Error::new(deferred.span, "a file of the standard library must be laid out by 'zig fmt'");
    errors.push(members.err().unwrap_or_else(misplaced));
    arena.alloc(Declaration { kind: DeclarationKind::Invalid(deferred.name()), ..*deferred })
}

/// Parses a part of the text that holds whole members.
pub(super) fn parse_members<'a>(builder: &mut Builder<'a>, range: Range<usize>) -> Result<Vec<Member<'a>>, Error> {
    run(builder, range, None).map(Parsed::members)
}

/// Parses a ZON file, which is one expression.
pub fn parse_zon<'a>(arena: &'a Bump, text: &'a str, base: u32, errors: &mut Vec<Error>) -> Expr<'a> {
    let mut builder = Builder::new(arena, text, base);
    let parsed = run(&mut builder, 0..text.len(), Some(Token { kind: Kind::Zon, start: base, end: base }));
    errors.append(&mut builder.errors);
    if let Ok(Parsed::Value(value)) = parsed {
        return value;
    }
    errors.extend(parsed.err());
    builder.node(Span::new(base, base), NodeKind::Invalid)
}

/// Whether a file is short enough to be parsed.
pub fn check_length(text: &str, base: u32) -> Result<(), Error> {
    if !Limit::Tokens.admits(text.len())
        && let Some(token) = Lexer::new(text, base).nth(Limit::Tokens.most() as usize)
        && token.kind != Kind::End
    {
        return Err(Limit::Tokens.error(token.span()));
    }
    Ok(())
}

/// Parses part of the text.
fn run<'a>(builder: &mut Builder<'a>, range: Range<usize>, marker: Option<Token>) -> Result<Parsed<'a>, Error> {
    let (text, base) = (builder.text, builder.base);
    let mut lexer = Lexer::new(&text[range.clone()], base + range.start as u32);
    lexer.defers_functions = builder.defers_functions;
    parse_tokens(builder, &mut Tokens::Lexed(marker, lexer.clone())).map_err(|(found, expected)| {
        let before: Vec<Token> = lexer.take_while(|token| token.start < found.start).collect();
        Rejection { text, base, before: &before, found, expected: &expected }.describe()
    })
}

/// The parser's input. It has one type, so that there is one copy of the parser.
pub(super) enum Tokens<'t> {
    /// With one that comes before those of the text.
    Lexed(Option<Token>, Lexer<'t>),
    Listed(std::slice::Iter<'t, Token>),
}

impl Iterator for Tokens<'_> {
    type Item = Token;

    #[inline]
    fn next(&mut self) -> Option<Token> {
        match self {
            Self::Lexed(marker, lexer) => marker.take().or_else(|| lexer.next()),
            Self::Listed(tokens) => tokens.next().copied(),
        }
    }
}

/// The terminals that the parser could have taken where it stopped.
pub(super) struct Expected(Vec<String>);

impl Expected {
    /// As the grammar names them.
    pub fn terminals(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.iter().map(|quoted| quoted.trim_matches('"'))
    }

    pub fn contains(&self, terminal: &str) -> bool {
        self.terminals().any(|own| own == terminal)
    }
}

/// Fails with the last token that it took, and then withdraws the errors of the grammar's actions.
pub(super) fn parse_tokens<'a>(
    builder: &mut Builder<'a>,
    tokens: &mut Tokens,
) -> Result<Parsed<'a>, (Token, Expected)> {
    let error_count = builder.errors.len();
    FileParser::new().parse(builder, tokens.map(|token| Ok(((), token, ())))).map_err(|error| {
        builder.errors.truncate(error_count);
        match error {
            ParseError::UnrecognizedToken { token, expected } => (token.1, Expected(expected)),
            ParseError::ExtraToken { token } => (token.1, Expected(Vec::new())),
            _ => unreachable!("the lexer reports no errors and always ends with a token"),
        }
    })
}
