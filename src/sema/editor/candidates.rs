//! The names that could stand where a word is.

use super::index::Scope;
use super::meanings::{Inspector, Meaning};
use crate::pool::Type;
use crate::resolve::NameKind;
use crate::syntax::ast::Declaration;
use crate::syntax::{Role, Word};

pub struct Candidate {
    pub name: String,
    pub meaning: Meaning,
}

fn undeclared(name: impl Into<String>, kind: NameKind) -> Candidate {
    Candidate { name: name.into(), meaning: Meaning::undeclared(kind, None) }
}

/// Each order of each choice among the first `lanes` of some letters.
fn swizzles(letters: &str, lanes: u32) -> Vec<String> {
    let mut found = vec![String::new()];
    let mut next = 0;
    while let Some(start) = found.get(next).cloned() {
        let unused = letters.chars().take(lanes as usize).filter(|&letter| !start.contains(letter));
        found.extend(unused.map(|letter| format!("{start}{letter}")));
        next += 1;
    }
    found.split_off(1)
}

impl Inspector<'_, '_> {
    /// A name may come more than once.
    pub fn candidates(&mut self, word: &Word) -> Vec<Candidate> {
        let mut candidates = match word.role {
            Role::Plain | Role::Label => self.visible_names(word),
            Role::Member => {
                let scopes = self.index.scopes.get(&word.span.end).cloned().unwrap_or_default();
                scopes.into_iter().flat_map(|scope| self.names_in(scope)).collect()
            }
            Role::Error => self.error_names(),
            Role::Import => Vec::new(),
        };
        candidates.retain(|candidate| !candidate.name.is_empty() && candidate.name != word.text);
        candidates.iter_mut().for_each(|candidate| self.refine_kind(&mut candidate.meaning));
        candidates
    }

    fn visible_names(&self, word: &Word) -> Vec<Candidate> {
        let visible = self.index.glossary.visible_at(word.span.start);
        let suitable = visible.filter(|found| (found.kind == NameKind::Label) == (word.role == Role::Label));
        suitable.map(|found| Candidate { name: found.name.text.into(), meaning: self.own_meaning(found) }).collect()
    }

    /// All that the program mentions.
    fn error_names(&self) -> Vec<Candidate> {
        let declared = self.index.glossary.definitions.values().filter(|found| found.kind == NameKind::Error);
        let declared =
            declared.map(|found| Candidate { name: found.name.text.into(), meaning: self.own_meaning(found) });
        declared.chain(self.query.pool.error_names().map(|name| undeclared(name, NameKind::Error))).collect()
    }

    fn names_in(&mut self, scope: Scope) -> Vec<Candidate> {
        let pool = &self.query.pool;
        let plain = |names: &[&str]| names.iter().map(|&name| undeclared(name, NameKind::Field)).collect();
        match scope {
            Scope::Lanes(lanes) => {
                let letters = ["xyzw", "rgba"].into_iter().flat_map(|letters| swizzles(letters, lanes));
                letters.map(|letters| undeclared(letters, NameKind::Variant)).collect()
            }
            Scope::Value(ty) if pool.as_pointer(ty).is_some_and(|pointer| pointer.is_slice()) => plain(&["len", "ptr"]),
            Scope::Value(ty) if pool.lanes(ty).is_some() => Vec::new(),
            Scope::Value(ty) if pool.has_items(ty) || pool.as_runtime_array(ty).is_some() => plain(&["len"]),
            Scope::Members(ty) if pool.is_error_set(ty) => {
                let errors = self.query.errors_of(ty).ok().flatten().unwrap_or_default();
                errors.iter().map(|&error| undeclared(self.query.pool.error_name(error), NameKind::Error)).collect()
            }
            Scope::Fields(ty) => self.field_names(ty, true),
            Scope::Value(ty) => {
                let mut names = self.field_names(ty, !pool.is_enum(ty));
                names.extend(self.declaration_names(ty, true));
                names
            }
            Scope::Members(ty) => {
                let mut names = self.field_names(ty, !pool.is_struct(ty));
                names.extend(self.declaration_names(ty, false));
                names
            }
        }
    }

    fn field_names(&mut self, ty: Type, is_wanted: bool) -> Vec<Candidate> {
        let fields = if is_wanted { self.fields(ty) } else { Vec::new() };
        fields.into_iter().map(|(name, meaning)| Candidate { name: name.into(), meaning }).collect()
    }

    /// Those that the file may use.
    fn declaration_names(&mut self, ty: Type, only_methods: bool) -> Vec<Candidate> {
        let file = self.query.pool.container_id(ty).map(|container| self.query.program.namespaces[container].file);
        let is_own = file == self.query.program.focus.file;
        let visible = self.query.declarations_of(ty).iter().filter(|declaration| declaration.is_public || is_own);
        let mut found = Vec::new();
        for name in visible.filter_map(Declaration::name) {
            let id = self.query.find_declaration(ty, name.text);
            let Some(meaning) = id.and_then(|id| self.declaration_meaning(id)) else { continue };
            if !only_methods || self.is_method(meaning, ty) {
                found.push(Candidate { name: name.text.into(), meaning });
            }
        }
        found
    }

    /// A function whose first parameter has an unknown type may be one.
    fn is_method(&mut self, meaning: Meaning, owner: Type) -> bool {
        let Some(function) = self.function(meaning) else { return false };
        let first = self.query.signature_of(function).ok().and_then(|signature| signature.parameters.first()?.ty);
        let pool = &self.query.pool;
        !self.query.program.written_parameters(function).is_empty()
            && first.is_none_or(|ty| pool.through_single_pointer(pool.innermost_payload(ty)) == owner)
    }
}
