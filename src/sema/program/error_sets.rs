//! The members of error sets. Those of an inferred set come from the analysis of its function's body.

use rustc_hash::FxHashSet;

use crate::pool::{DeclarationId, ErrorId, ErrorSet, InferredSetId, Type, TypeKind};
use crate::sema::program::instances::InstanceId;
use crate::sema::{Answer, Query};

pub struct InferredSet {
    owner: SetOwner,
    /// The sets of the errors that the function returns. They are flattened only if something asks.
    parts: Vec<Type>,
    resolved: Option<Type>,
}

/// The body whose analysis fills an inferred error set.
#[derive(Clone, Copy)]
pub enum SetOwner {
    Function(DeclarationId),
    Instance(InstanceId),
    /// One inline or comptime call, which is over before anything else sees the set.
    Call,
}

impl InferredSet {
    /// Whether it can still grow.
    pub fn is_open(&self) -> bool {
        self.resolved.is_none()
    }

    /// Adds the errors of another set.
    pub fn include(&mut self, part: Type) {
        if self.parts.last() != Some(&part) {
            self.parts.push(part);
        }
    }
}

impl<'a> Query<'_, 'a> {
    /// The type that `!payload` means.
    pub fn with_inferred_errors(&mut self, owner: SetOwner, function: DeclarationId, payload: Type) -> Type {
        let function = self.program.arena.alloc_str(&self.program.qualified_name(function));
        let id = self.program.inferred_sets.push(InferredSet { owner, parts: Vec::new(), resolved: None });
        let set = self.pool.ty(TypeKind::ErrorSet(ErrorSet::Inferred(id, function)));
        self.pool.error_union_type(set, payload)
    }

    /// The members of an error set; `None` for `anyerror`. An inferred set has its function analysed.
    pub fn errors_of(&mut self, set: Type) -> Answer<Option<&'a [ErrorId]>> {
        match self.pool.kind(set) {
            TypeKind::ErrorSet(ErrorSet::Listed(errors)) => Ok(Some(errors)),
            TypeKind::ErrorSet(ErrorSet::Inferred(id, _)) => {
                let resolved = self.resolve_inferred_set(id)?;
                self.errors_of(resolved)
            }
            _ => Ok(None),
        }
    }

    fn resolve_inferred_set(&mut self, root: InferredSetId) -> Answer<Type> {
        if let Some(resolved) = self.program.inferred_sets[root].resolved {
            return Ok(resolved);
        }
        let (mut errors, mut is_any) = (Vec::new(), false);
        let mut sets = indexmap::IndexSet::from([root]);
        let mut next = 0;
        while let Some(&set) = sets.get_index(next) {
            next += 1;
            self.pool.budget.spend(4)?;
            self.owning_instance(set)?.map(|instance| self.analyze_body(instance)).transpose()?;
            for &part in &self.program.inferred_sets[set].parts {
                match self.pool.kind(part) {
                    TypeKind::ErrorSet(ErrorSet::Listed(listed)) => errors.extend(listed),
                    TypeKind::ErrorSet(ErrorSet::Inferred(inner, _)) => drop(sets.insert(inner)),
                    _ => is_any = true,
                }
            }
        }
        let resolved = if is_any { Type::ANYERROR } else { self.pool.error_set_type(errors) };
        self.program.inferred_sets[root].resolved = Some(resolved);
        Ok(resolved)
    }

    fn owning_instance(&mut self, set: InferredSetId) -> Answer<Option<InstanceId>> {
        match self.program.inferred_sets[set].owner {
            SetOwner::Function(function) => self.plain_instance(function).map(Some),
            SetOwner::Instance(instance) => Ok(Some(instance)),
            SetOwner::Call => Ok(None),
        }
    }

    /// `left || right`
    pub fn merge_error_sets(&mut self, left: Type, right: Type) -> Answer<Type> {
        Ok(match (self.errors_of(left)?, self.errors_of(right)?) {
            (Some(left), Some(right)) => self.pool.error_set_type([left, right].concat()),
            _ => Type::ANYERROR,
        })
    }

    /// Whether a set is empty. As in Zig, this has a function analysed early, unless it is already under way.
    pub fn is_known_empty(&mut self, set: Type) -> bool {
        self.adds_no_errors(set, &mut FxHashSet::default())
    }

    fn adds_no_errors(&mut self, set: Type, visited: &mut FxHashSet<InferredSetId>) -> bool {
        let id = match self.pool.kind(set) {
            TypeKind::ErrorSet(ErrorSet::Listed(errors)) => return errors.is_empty(),
            TypeKind::ErrorSet(ErrorSet::Inferred(id, _)) => id,
            _ => return false,
        };
        if !visited.insert(id) {
            return true;
        }
        if self.pool.budget.spend(4).is_err() {
            return false;
        }
        let is_complete = match self.owning_instance(id) {
            Ok(Some(instance)) => !self.program.is_under_way(instance) && self.analyze_body(instance).is_ok(),
            owner => owner.is_ok(),
        };
        is_complete
            && self.program.inferred_sets[id].parts.clone().into_iter().all(|part| self.adds_no_errors(part, visited))
    }
}
