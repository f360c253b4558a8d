//! Lists the declarations of a library file without parsing them, since a shader uses few.
//!
//! The text must be correct, and laid out by `zig fmt`: only a top-level member starts a line with a word.

use bumpalo::Bump;

use super::ast::Tree;
use super::build::Builder;
use super::token::{Kind, Token};
use crate::source::Span;

/// A tree whose declarations are all deferred, or `None` if the file has a field or a member that nothing names.
pub fn skim<'a>(arena: &'a Bump, text: &'a str, base: u32) -> Option<Tree<'a>> {
    let mut builder = Builder::new(arena, text, base);
    let mut members = Vec::new();
    let mut end = text.len();
    for start in memchr::memrchr_iter(b'\n', text.as_bytes()).map(|newline| newline + 1).chain([0]) {
        let line = &text[start..];
        if !line.starts_with(|first: char| first.is_ascii_alphabetic() || first == '@' || first == '_') {
            // A doc comment at the end of a declaration's text would be an error.
            if line.starts_with("//") && text[start..end].trim_ascii_end().find('\n').is_none() {
                end = start;
            }
            continue;
        }
        let rest = after_keywords(line)?;
        let length =
            rest.find(|next: char| !next.is_ascii_alphanumeric() && next != '_').filter(|&length| length > 0)?;
        let name_start = base + (text.len() - rest.len()) as u32;
        let name = Token { kind: Kind::Identifier, start: name_start, end: name_start + length as u32 };
        let span = Span::new(base + start as u32, base + end as u32);
        members.push(builder.deferred_declaration(span, name, line.starts_with("pub ")));
        end = start;
    }
    members.reverse();
    Some(builder.tree(&members))
}

/// The text from a declaration's name on.
fn after_keywords(line: &str) -> Option<&str> {
    let rest = ["pub ", "extern ", "inline "].iter().fold(line, |rest, word| rest.strip_prefix(word).unwrap_or(rest));
    ["const ", "fn ", "var "].iter().find_map(|word| rest.strip_prefix(word))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::{parse, parse_deferred};

    #[test]
    fn skimming_std_finds_what_parsing_does() {
        let mut skimmed_files = 0;
        for path in glob::glob(concat!(env!("CARGO_MANIFEST_DIR"), "/std/**/*.zig")).unwrap().flatten() {
            let (arena, text, mut errors) = (Bump::new(), std::fs::read_to_string(&path).unwrap(), Vec::new());
            let Some(mut skimmed) = skim(&arena, &text, 1) else { continue };
            let parsed = parse(&arena, &text, 1, &mut errors).root.declarations;
            assert_eq!(skimmed.root.declarations.len(), parsed.len(), "{path:?}");
            for (deferred, whole) in skimmed.root.declarations.iter().zip(parsed) {
                let late = parse_deferred(&arena, &text, &mut skimmed, deferred);
                assert_eq!((late.span, deferred.is_public), (whole.span, whole.is_public), "{path:?}");
                assert_eq!(deferred.name().map(|name| name.span), whole.name().map(|name| name.span), "{path:?}");
            }
            skimmed_files += 1;
        }
        assert!(skimmed_files > 20);
    }
}
