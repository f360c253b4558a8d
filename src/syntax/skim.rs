//! Lists the declarations of a library file without parsing them, since a program uses few.
//!
//! The text must be laid out by `zig fmt`: every top-level member starts a line with a word, and nothing else does.

use std::ops::Range;

use bumpalo::Bump;

use super::ast::Tree;
use super::build::{Builder, Member};
use super::parse::parse_members;
use super::token::{Kind, Token};
use crate::source::Span;

/// A tree without the file's tests, in which only fields, exports and `comptime` blocks are parsed. The other
/// declarations are deferred. `None` if the layout is not as it should be.
pub fn skim<'a>(arena: &'a Bump, text: &'a str, base: u32) -> Option<Tree<'a>> {
    let mut builder = Builder::new(arena, text, base);
    let mut members = Vec::new();
    for range in member_ranges(text) {
        let source = &text[range.clone()];
        if source.starts_with("test ") {
            continue;
        }
        match deferred(&mut builder, source, base + range.start as u32) {
            Some(member) => members.push(member),
            None => members.extend(parse_members(&mut builder, range).ok()?),
        }
    }
    let tree = builder.tree(&members);
    builder.errors.is_empty().then_some(tree)
}

/// From each line that starts with a word up to the comments before the next.
fn member_ranges(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut ranges = Vec::new();
    let mut end = text.len();
    // Whether there are only blank lines between this line and `end`.
    let mut is_last = true;
    for start in memchr::memrchr_iter(b'\n', text.as_bytes()).map(|newline| newline + 1).chain([0]) {
        match text.as_bytes()[start..] {
            [b'a'..=b'z' | b'A'..=b'Z' | b'@' | b'_', ..] => {
                ranges.push(start..end);
                (end, is_last) = (start, true);
            }
            // A doc comment at the end of a member's text would be an error.
            [b'/', b'/', ..] if is_last => end = start,
            [] | [b'\n' | b'\r', ..] => {}
            _ => is_last = false,
        }
    }
    ranges.into_iter().rev()
}

/// The declaration whose text is `source`, unless it must be parsed at once.
fn deferred<'a>(builder: &mut Builder<'a>, source: &str, start: u32) -> Option<Member<'a>> {
    const MODIFIERS: [&str; 6] = ["pub ", "extern ", "\"c\" ", "inline ", "noinline ", "threadlocal "];
    let rest = MODIFIERS.iter().fold(source, |rest, word| rest.strip_prefix(word).unwrap_or(rest));
    let rest = ["const ", "fn ", "var "].iter().find_map(|word| rest.strip_prefix(word))?;
    let length = rest.find(|next: char| !next.is_ascii_alphanumeric() && next != '_').filter(|&length| length > 0)?;
    let name_start = start + (source.len() - rest.len()) as u32;
    let name = Token { kind: Kind::Identifier, start: name_start, end: name_start + length as u32 };
    let span = Span::new(start, start + source.len() as u32);
    Some(builder.deferred_declaration(span, name, source.starts_with("pub ")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::ast::{Declaration, DeclarationKind};
    use crate::syntax::{parse, parse_deferred};

    /// Compares skimming with parsing for each file below a directory, and gives how many could be skimmed.
    fn compare_below(directory: &str) -> usize {
        let mut skimmed_files = 0;
        for path in glob::glob(&format!("{}/**/*.zig", glob::Pattern::escape(directory))).unwrap().flatten() {
            let (arena, text, mut errors) = (Bump::new(), std::fs::read_to_string(&path).unwrap(), Vec::new());
            let Some(mut skimmed) = skim(&arena, &text, 1) else { continue };
            let parsed = parse(&arena, &text, 1, &mut errors).root;
            let is_kept = |whole: &&Declaration| !matches!(whole.kind, DeclarationKind::Test { .. });
            let kept: Vec<_> = parsed.declarations.iter().filter(is_kept).collect();
            assert_eq!(skimmed.root.declarations.len(), kept.len(), "{path:?}");
            assert_eq!(skimmed.root.fields.len(), parsed.fields.len(), "{path:?}");
            for (early, whole) in skimmed.root.declarations.iter().zip(kept) {
                let late = match early.kind {
                    DeclarationKind::Deferred(_) => parse_deferred(&arena, &text, &mut skimmed, early, &mut errors),
                    _ => early,
                };
                assert_eq!((late.span, early.is_public), (whole.span, whole.is_public), "{path:?}");
                assert_eq!(early.name().map(|name| name.span), whole.name().map(|name| name.span), "{path:?}");
            }
            assert!(errors.is_empty(), "{path:?}: {errors:?}");
            skimmed_files += 1;
        }
        skimmed_files
    }

    #[test]
    fn skimming_std_finds_what_parsing_does() {
        assert!(compare_below(concat!(env!("CARGO_MANIFEST_DIR"), "/std")) > 20);
    }

    #[test]
    fn skimming_zigs_std_finds_what_parsing_does() {
        let Ok(tools) = std::env::var("ZSPV_TOOLS") else { return };
        assert!(compare_below(&format!("{tools}/ziglang/lib/std")) > 400);
    }
}
