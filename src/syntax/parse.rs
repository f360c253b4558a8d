//! Runs the generated parser over a file, and over its declarations one by one if that fails.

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
use super::token::{Kind, Token};
use crate::budget::Limit;
use crate::diagnostic::Error;
use crate::parallel;
use crate::source::Span;

/// Finding what the parser expected is slow, so it gives up on a file after this many declarations with errors.
const MAX_FAILURES: usize = 1000;

/// Holds the trees of large files: a list of arenas for each thread that has parsed.
pub type ShardArenas = Arena<Arena<Bump>>;

/// Parses a Zig file whose first byte has the offset `base`.
///
/// A top-level declaration with a syntax error becomes an invalid declaration, and gives one error.
pub fn parse<'a>(arena: &'a Bump, text: &'a str, base: u32, errors: &mut Vec<Error>) -> Tree<'a> {
    let mut builder = Builder::new(arena, text, base);
    let members =
        run(&mut builder, 0..text.len(), None).map_or_else(|first| recover(&mut builder, first), Parsed::members);
    let tree = builder.tree(&members);
    errors.append(&mut builder.errors);
    tree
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
        // Only the last field of the file may lack its comma.
        let is_whole = index + 1 == count || matches!(members.last(), Some(Member::Declaration(_)));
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

/// Parses part of the text. After a failure, the actions' own errors are withdrawn.
fn run<'a>(builder: &mut Builder<'a>, range: Range<usize>, marker: Option<Token>) -> Result<Parsed<'a>, Error> {
    let (text, base) = (builder.text, builder.base);
    let mut lexer = Lexer::new(&text[range.clone()], base + range.start as u32);
    lexer.defers_functions = builder.defers_functions;
    let error_count = builder.errors.len();
    let tokens = marker.into_iter().chain(lexer.clone()).map(|token| Ok(((), token, ())));
    FileParser::new().parse(builder, tokens).map_err(|error| {
        builder.errors.truncate(error_count);
        let (found, expected) = match error {
            ParseError::UnrecognizedToken { token, expected } => (token.1, expected),
            ParseError::ExtraToken { token } => (token.1, Vec::new()),
            _ => unreachable!("the lexer reports no errors and always ends with a token"),
        };
        Rejection { text, base, lexer, found, expected }.describe()
    })
}

/// `first` is the error from the whole file, which is what Zig reports.
fn recover<'a>(builder: &mut Builder<'a>, first: Error) -> Vec<Member<'a>> {
    let outline = recovery::outline(builder.text, builder.base);
    let mut members = Vec::new();
    let mut failures = Vec::new();
    for segment in outline.segments {
        match (failures.len() < MAX_FAILURES).then(|| run(builder, segment.range.clone(), None)) {
            Some(Ok(parsed)) => members.extend(parsed.members()),
            failure => {
                failures.extend(failure.and_then(Result::err));
                members.push(builder.invalid_declaration(&segment.range, segment.name));
            }
        }
    }
    builder.errors.push(first);
    // Without balanced brackets the segments are guesses, and their errors might be false.
    if outline.is_balanced {
        builder.errors.extend(failures.into_iter().skip(1));
    }
    members
}
