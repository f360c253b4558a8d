//! Resolves the declarations of a skimmed file one at a time.
//!
//! A function of a nested container may be deferred too. What it uses from outside is part of the container's identity,
//! and so must be known at once: that is taken to be every container around it, and every local whose name is a word
//! of its text.

use rustc_hash::FxHashMap;

use super::expressions::Use;
use super::resolver::Resolver;
use super::scopes::Entry;
use super::{Binding, Captured, Resolution};
use crate::diagnostic::Error;
use crate::syntax::ast::{Container, Declaration, DeclarationKind, NodeId, Tree};
use crate::syntax::is_in_word;

pub struct FileScope<'a>(Resolver<'a>);

/// What only the resolver of a skimmed file needs.
#[derive(Default)]
pub struct Skimmed<'a> {
    text: &'a str,
    base: u32,
    /// For each nested container that has a deferred function.
    surroundings: FxHashMap<NodeId, Surroundings<'a>>,
}

/// The state of the resolver among the members of a container.
struct Surroundings<'a> {
    /// Without those of the file.
    names: Vec<Entry<'a>>,
    captures: Vec<Vec<Captured>>,
}

fn is_deferred(declaration: &Declaration) -> bool {
    matches!(declaration.kind, DeclarationKind::Deferred(_))
}

impl<'a> FileScope<'a> {
    /// Resolves the members that skimming has parsed.
    pub fn new(text: &'a str, tree: &Tree<'a>, errors: &mut Vec<Error>) -> Self {
        let mut resolver = Resolver::at_file_scope(tree, None);
        (resolver.skimmed.text, resolver.skimmed.base) = (text, tree.root.span.start);
        if !tree.root.fields.is_empty() {
            resolver.file_fields(tree.root);
        }
        for declaration in tree.root.declarations.iter().filter(|declaration| !is_deferred(declaration)) {
            resolver.declaration(declaration);
        }
        errors.append(&mut resolver.errors);
        Self(resolver)
    }

    /// `declaration` is a member of `container`, and `tree` has the count of ids after parsing it.
    pub fn resolve(
        &mut self,
        tree: &Tree<'a>,
        container: NodeId,
        declaration: &Declaration<'a>,
        errors: &mut Vec<Error>,
    ) {
        let resolver = &mut self.0;
        resolver.resolution.bindings.grow(tree.id_count, Binding::None);
        match resolver.skimmed.surroundings.remove(&container) {
            Some(mut surroundings) => {
                std::mem::swap(&mut resolver.captures, &mut surroundings.captures);
                resolver.with_names(&surroundings.names, |resolver| resolver.declaration(declaration));
                std::mem::swap(&mut resolver.captures, &mut surroundings.captures);
                resolver.skimmed.surroundings.insert(container, surroundings);
            }
            None => resolver.declaration(declaration),
        }
        errors.append(&mut resolver.errors);
    }

    pub fn resolution(&self) -> &Resolution {
        &self.0.resolution
    }
}

impl<'a> Resolver<'a> {
    /// At the end of a nested container, prepares for those of its functions that are deferred.
    pub(super) fn provide_for_deferred(&mut self, container: &Container<'a>) {
        if !container.declarations.iter().any(is_deferred) {
            return;
        }
        let Skimmed { text, base, .. } = self.skimmed;
        let deferred = container.declarations.iter().filter(|declaration| is_deferred(declaration));
        let sources =
            deferred.map(|Declaration { span, .. }| &text[(span.start - base) as usize..(span.end - base) as usize]);
        let names = self.scopes.nested_names();
        for local in names.iter().filter_map(Entry::local_name) {
            if sources.clone().any(|source| has_word(source, local.text)) {
                self.identifier(local, true, Use::Value);
            }
        }
        (1..self.captures.len()).for_each(|level| self.capture_container(level));
        self.skimmed.surroundings.insert(container.id, Surroundings { names, captures: self.captures.clone() });
    }
}

/// Whether `word` stands on its own in `text`, and not as the name of a member.
fn has_word(text: &str, word: &str) -> bool {
    text.match_indices(word).any(|(start, _)| {
        let continues_before = match text.as_bytes()[..start] {
            [.., b'.', b'.'] | [] => false,
            [.., last] => last == b'.' || is_in_word(last),
        };
        !continues_before && !text.as_bytes().get(start + word.len()).is_some_and(|&next| is_in_word(next))
    })
}

#[cfg(test)]
mod tests {
    use bumpalo::Bump;

    use super::*;
    use crate::index::Id;
    use crate::syntax::{outline, parse_deferred, skim};

    /// For each top-level declaration, the slots of the locals that its containers capture.
    fn captured_locals(text: &str, defers_functions: bool) -> Vec<Vec<usize>> {
        let (arena, mut errors) = (Bump::new(), Vec::new());
        let mut tree = skim(&arena, text, 1, &outline(text)).unwrap();
        let (root, mut scope) = (tree.root, FileScope::new(text, &tree, &mut errors));
        let slots = |deferred| {
            let declaration = parse_deferred(&arena, text, &mut tree, deferred, defers_functions, &mut errors);
            scope.resolve(&tree, root.id, declaration, &mut errors);
            assert!(errors.is_empty(), "{errors:?}");
            let mut slots = Vec::new();
            for captured in scope.0.resolution.captures.drain().flat_map(|(_, captures)| captures) {
                if let Captured::Local(slot) = captured {
                    slots.push(slot.index());
                }
            }
            slots.sort_unstable();
            slots
        };
        root.declarations.iter().filter(|declaration| is_deferred(declaration)).map(slots).collect()
    }

    #[test]
    fn deferring_functions_makes_no_type_of_std_capture_more() {
        let directory = glob::Pattern::escape(env!("CARGO_MANIFEST_DIR"));
        for path in glob::glob(&format!("{directory}/std/**/*.zig")).unwrap().flatten() {
            // The compiler writes the start of this one.
            if path.ends_with("lang/builtin_module.zig") {
                continue;
            }
            let text = std::fs::read_to_string(&path).unwrap();
            for (guessed, exact) in captured_locals(&text, true).into_iter().zip(captured_locals(&text, false)) {
                assert!(guessed.iter().all(|slot| exact.contains(slot)), "{path:?}: {guessed:?}, not {exact:?}");
            }
        }
    }
}
