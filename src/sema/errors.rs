//! Errors, error sets and error unions. At run time an error is a `u16`, and 0 is no error.

use rustc_hash::FxHashSet;

use super::function::InstanceId;
use super::{Operand, Outcome, Sema};
use crate::ir::{Comparison, Op};
use crate::pool::{DeclarationId, ErrorId, ErrorSet, InferredSetId, Pointer, Type, TypeKind, ValueKind};
use crate::syntax::ast::{Expr, Name};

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

impl<'a> Sema<'a> {
    /// The type that `!payload` means.
    pub(super) fn with_inferred_errors(&mut self, owner: SetOwner, function: DeclarationId, payload: Type) -> Type {
        let function = self.arena.alloc_str(&self.qualified_name(function));
        let id = self.inferred_sets.push(InferredSet { owner, parts: Vec::new(), resolved: None });
        let set = self.pool.ty(TypeKind::ErrorSet(ErrorSet::Inferred(id, function)));
        self.pool.error_union_type(set, payload)
    }

    pub(super) fn error_literal(&mut self, name: &'a str) -> Operand {
        let error = self.pool.error(name);
        let ty = self.pool.error_set_type(vec![error]);
        self.error_operand(ty, error)
    }

    pub(super) fn error_operand(&mut self, ty: Type, error: ErrorId) -> Operand {
        let value = self.pool.value(ty, ValueKind::Error(error));
        self.known(value)
    }

    pub(super) fn known_error(&self, operand: Operand) -> Option<ErrorId> {
        match self.pool.get(operand.value()?) {
            ValueKind::Error(error) => Some(error),
            _ => None,
        }
    }

    /// `Set.Name`
    pub(super) fn error_set_member(&mut self, set: Type, name: Name<'a>) -> Outcome {
        let error = self.pool.error(name.text);
        match self.errors_of(set)? {
            None => Ok(self.error_literal(name.text)),
            Some(errors) if errors.contains(&error) => Ok(self.error_operand(set, error)),
            Some(_) => self.fail(format!("{} has no error named '{}'", self.show(set), name.text)),
        }
    }

    /// The members of an error set; `None` for `anyerror`. An inferred set has its function analysed.
    pub(super) fn errors_of(&mut self, set: Type) -> Outcome<Option<&'a [ErrorId]>> {
        match self.pool.kind(set) {
            TypeKind::ErrorSet(ErrorSet::Listed(errors)) => Ok(Some(errors)),
            TypeKind::ErrorSet(ErrorSet::Inferred(id, _)) => {
                let resolved = self.resolve_inferred_set(id)?;
                self.errors_of(resolved)
            }
            _ => Ok(None),
        }
    }

    fn resolve_inferred_set(&mut self, root: InferredSetId) -> Outcome<Type> {
        if let Some(resolved) = self.inferred_sets[root].resolved {
            return Ok(resolved);
        }
        let (mut errors, mut is_any) = (Vec::new(), false);
        let mut sets = indexmap::IndexSet::from([root]);
        let mut next = 0;
        while let Some(&set) = sets.get_index(next) {
            next += 1;
            self.count_steps(4)?;
            self.owning_instance(set)?.map(|instance| self.analyze_body(instance)).transpose()?;
            for &part in &self.inferred_sets[set].parts {
                match self.pool.kind(part) {
                    TypeKind::ErrorSet(ErrorSet::Listed(listed)) => errors.extend(listed),
                    TypeKind::ErrorSet(ErrorSet::Inferred(inner, _)) => drop(sets.insert(inner)),
                    _ => is_any = true,
                }
            }
        }
        let resolved = if is_any { Type::ANYERROR } else { self.pool.error_set_type(errors) };
        self.inferred_sets[root].resolved = Some(resolved);
        Ok(resolved)
    }

    fn owning_instance(&mut self, set: InferredSetId) -> Outcome<Option<InstanceId>> {
        match self.inferred_sets[set].owner {
            SetOwner::Function(function) => self.plain_instance(function).map(Some),
            SetOwner::Instance(instance) => Ok(Some(instance)),
            SetOwner::Call => Ok(None),
        }
    }

    /// Whether `set` is the inferred set of the current function.
    pub(super) fn is_being_inferred(&self, set: Type) -> bool {
        let own =
            self.frame.result.and_then(|result| self.pool.as_error_union(result)).is_some_and(|result| result.0 == set);
        own && matches!(self.pool.kind(set), TypeKind::ErrorSet(ErrorSet::Inferred(id, _)) if self.inferred_sets[id].resolved.is_none())
    }

    /// Whether every error of `from` belongs to `to`. The current function's inferred set grows to make it so.
    pub(super) fn includes_errors(&mut self, to: Type, from: Type) -> Outcome<bool> {
        if to == from || to == Type::ANYERROR {
            return Ok(true);
        }
        if let TypeKind::ErrorSet(ErrorSet::Inferred(id, _)) = self.pool.kind(to)
            && self.is_being_inferred(to)
        {
            let parts = &mut self.inferred_sets[id].parts;
            if parts.last() != Some(&from) {
                parts.push(from);
            }
            return Ok(true);
        }
        Ok(match (self.errors_of(to)?, self.errors_of(from)?) {
            (None, _) => true,
            (Some(to), Some(from)) => from.iter().all(|error| to.binary_search(error).is_ok()),
            (Some(_), None) => false,
        })
    }

    /// `left || right`
    pub(super) fn merge_error_sets(&mut self, left: Type, right: Type) -> Outcome<Type> {
        Ok(match (self.errors_of(left)?, self.errors_of(right)?) {
            (Some(left), Some(right)) => self.pool.error_set_type([left, right].concat()),
            _ => Type::ANYERROR,
        })
    }

    pub(super) fn evaluate_error_set(&mut self, node: Expr<'a>) -> Outcome<Type> {
        let ty = self.evaluate_type(node)?;
        if self.pool.is_error_set(ty) { Ok(ty) } else { self.fail_expected(node.span, "an error set", ty) }
    }

    /// Whether an error union holds no error.
    pub(super) fn is_payload(&mut self, operand: Operand) -> Outcome {
        let Some((set, payload)) = self.pool.as_error_union(operand.ty) else {
            return self.fail_expected(operand.span, "an error union", operand.ty);
        };
        if let Some(value) = self.defined(operand)? {
            return Ok(self.boolean(self.pool.payload(value).is_some()));
        }
        if !self.layout(payload)?.is_instantiable {
            return Ok(self.boolean(false));
        }
        if self.is_known_empty(set, &mut FxHashSet::default()) {
            return Ok(self.boolean(true));
        }
        let code = self.extract_part(operand, 1, Type::U16)?;
        let zero = self.integer(Type::U16, 0);
        self.compare(Comparison::Equal, code, zero)
    }

    /// Whether a set is empty. As in Zig, this has a function analysed early, unless it is already under way.
    fn is_known_empty(&mut self, set: Type, visited: &mut FxHashSet<InferredSetId>) -> bool {
        let id = match self.pool.kind(set) {
            TypeKind::ErrorSet(ErrorSet::Listed(errors)) => return errors.is_empty(),
            TypeKind::ErrorSet(ErrorSet::Inferred(id, _)) if !self.unit.is_hypothetical => id,
            _ => return false,
        };
        if !visited.insert(id) {
            return true;
        }
        if self.count_steps(4).is_err() {
            return false;
        }
        let is_complete = match self.owning_instance(id) {
            Ok(Some(instance)) => !self.is_under_way(instance) && self.analyze_body(instance).is_ok(),
            owner => owner.is_ok(),
        };
        is_complete && self.inferred_sets[id].parts.clone().into_iter().all(|part| self.is_known_empty(part, visited))
    }

    /// The error of an error union that is taken to hold one.
    pub(super) fn error_of(&mut self, operand: Operand) -> Outcome {
        let (set, _) = self.pool.as_error_union(operand.ty).expect("an error union");
        match self.known_error(operand) {
            Some(error) => Ok(self.error_operand(set, error)),
            None => self.extract_part(operand, 1, set),
        }
    }

    /// The error union `ty` that holds `payload`, which has the right type.
    pub(super) fn success(&mut self, ty: Type, payload: Operand) -> Outcome {
        if let Some(value) = payload.value() {
            let value = self.pool.value(ty, ValueKind::Payload(value));
            return Ok(self.known(value));
        }
        let zero = self.integer(Type::U16, 0);
        self.construct_parts(ty, &[payload, zero])
    }

    /// The error union `ty` that holds `error`.
    pub(super) fn failure(&mut self, ty: Type, error: Operand) -> Outcome {
        if error.value().is_some() {
            return self.relabel(error, ty);
        }
        let payload = self.undefined(self.pool.as_error_union(ty).expect("an error union").1)?;
        self.construct_parts(ty, &[payload, error])
    }

    /// `@intFromError`
    pub(super) fn error_code(&mut self, error: Operand) -> Outcome {
        let sole = match self.pool.kind(error.ty) {
            TypeKind::ErrorSet(ErrorSet::Listed(&[sole])) => Some(sole),
            _ => None,
        };
        match self.known_error(error).or(sole) {
            Some(error) => Ok(self.integer(Type::U16, error.code())),
            None => self.relabel(error, Type::U16),
        }
    }

    /// `@errorFromInt`
    pub(super) fn error_from_code(&mut self, code: Operand) -> Outcome {
        self.defined(code)?;
        match self.known_u64(code).map(|code| (code, self.pool.error_with_code(code))) {
            Some((_, Some(error))) => Ok(self.error_operand(Type::ANYERROR, error)),
            Some((integer, None)) => self.fail_at(code.span, format!("no error has the number {integer}")),
            None => self.relabel(code, Type::ANYERROR),
        }
    }

    /// `@errorCast`
    pub(super) fn error_cast(&mut self, operand: Operand, ty: Type) -> Outcome {
        let split =
            |sema: &Self, ty| sema.pool.as_error_union(ty).map_or((ty, None), |(set, payload)| (set, Some(payload)));
        let ty = self.pool.as_optional(ty).unwrap_or(ty);
        let ((from, from_payload), (to, to_payload)) = (split(self, operand.ty), split(self, ty));
        for (set, whole) in [(to, ty), (from, operand.ty)] {
            if !self.pool.is_error_set(set) {
                return self.fail_expected(self.here, "an error set or an error union", whole);
            }
        }
        if from_payload.is_some() && from_payload != to_payload {
            return self.fail(format!(
                "'@errorCast' cannot change the payload, from {} to {}",
                self.show(operand.ty),
                self.show(ty)
            ));
        }
        self.defined(operand)?;
        if let Some(error) = self.known_error(operand) {
            let only = self.pool.error_set_type(vec![error]);
            if !self.includes_errors(to, only)? {
                return self.fail(format!("'error.{}' is not in {}", self.pool.error_name(error), self.show(to)));
            }
        } else if !self.includes_errors(to, from)? {
            self.check_error_overlap(operand, from, to, from_payload.is_some())?;
        }
        if from_payload.is_none() && to_payload.is_some() {
            self.failure(ty, operand)
        } else {
            self.relabel(operand, ty)
        }
    }

    fn check_error_overlap(&mut self, operand: Operand, from: Type, to: Type, is_union: bool) -> Outcome<()> {
        let allowed = self.errors_of(to)?.unwrap_or_default();
        if !is_union && self.errors_of(from)?.is_some_and(|from| !from.iter().any(|error| allowed.contains(error))) {
            return self.fail(format!("{} and {} have no error in common", self.show(from), self.show(to)));
        }
        if !self.wants_safety() || operand.value().is_some() {
            return Ok(());
        }
        let code = if is_union { self.extract_part(operand, 1, Type::U16)? } else { self.error_code(operand)? };
        let codes: Vec<_> =
            allowed.iter().map(|error| error.code()).chain([0]).map(|code| self.pool.int(Type::U16, code)).collect();
        let is_member = self.is_one_of(code, &codes)?;
        self.check(is_member, "the error is not in the set")
    }

    /// `@errorName`
    pub(super) fn error_name(&mut self, error: Operand) -> Outcome {
        self.defined(error)?;
        if let Some(error) = self.known_error(error) {
            let name = self.pool.string(self.pool.error_name(error).as_bytes());
            return Ok(self.known(name));
        }
        let (table, ty) = (self.error_name_table()?, self.terminated_string_type());
        let code = self.error_code(error)?;
        let index = self.convert(code, Type::USIZE)?;
        let (index, stride) = (self.runtime(index)?, self.size_of(ty)?);
        let pointer = self.pool.pointer_type(Pointer::to_const(ty));
        let entry = self.compute(Op::Index { base: table, index, stride }, pointer)?;
        self.load(entry)
    }
}
