//! Lists the declarations of a library file without parsing them, since a program uses few.

use bumpalo::Bump;

use super::ast::Tree;
use super::build::{Builder, Member};
use super::outline::Outline;
use super::parse::parse_members;
use crate::source::Span;

/// The outline of `std/<path>`, which the build script has made.
pub fn embedded_outline(path: &str) -> Option<&'static [Outline]> {
    include!(concat!(env!("OUT_DIR"), "/outlines.rs"))
}

/// A tree of the members in an outline, in which only fields, exports and `comptime` blocks are parsed. The other
/// declarations are deferred. `None` if the layout is not as it should be.
pub fn skim<'a>(arena: &'a Bump, text: &'a str, base: u32, outline: &[Outline]) -> Option<Tree<'a>> {
    let mut builder = Builder::new(arena, text, base);
    let mut members = Vec::with_capacity(outline.len());
    for Outline { text, name, is_public } in outline {
        if name.is_empty() {
            members.extend(parse_members(&mut builder, text.start as usize..text.end as usize).ok()?);
        } else {
            let [span, name] = [text, name].map(|range| Span::new(base + range.start, base + range.end));
            members.push(Member::Declaration(builder.deferred_declaration(span, name, *is_public)));
        }
    }
    let tree = builder.tree(&members);
    builder.errors.is_empty().then_some(tree)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::ast::{Declaration, DeclarationKind};
    use crate::syntax::{outline, parse, parse_deferred};

    /// Compares skimming with parsing for each file below a directory, and gives how many could be skimmed.
    fn compare_below(directory: &str) -> usize {
        let mut skimmed_files = 0;
        for path in glob::glob(&format!("{}/**/*.zig", glob::Pattern::escape(directory))).unwrap().flatten() {
            let (arena, text, mut errors) = (Bump::new(), std::fs::read_to_string(&path).unwrap(), Vec::new());
            let Some(mut skimmed) = skim(&arena, &text, 1, &outline(&text)) else { continue };
            let parsed = parse(&arena, &text, 1, &mut errors).root;
            let is_kept = |whole: &&Declaration| !matches!(whole.kind, DeclarationKind::Test { .. });
            let kept: Vec<_> = parsed.declarations.iter().filter(is_kept).collect();
            assert_eq!(skimmed.root.declarations.len(), kept.len(), "{path:?}");
            assert_eq!(skimmed.root.fields.len(), parsed.fields.len(), "{path:?}");
            for (early, whole) in skimmed.root.declarations.iter().zip(kept) {
                let late = match early.kind {
                    DeclarationKind::Deferred(_) => {
                        parse_deferred(&arena, &text, &mut skimmed, early, false, &mut errors)
                    }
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
