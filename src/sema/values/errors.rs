//! Errors and error unions. At run time an error is a `u16`, and 0 is no error.

use crate::ir::{self, Comparison, Op};
use crate::pool::{ErrorId, ErrorSet, Pointer, Type, TypeKind, ValueKind};
use crate::sema::{Body, Operand, Outcome};
use crate::syntax::ast::Name;

impl<'a> Body<'_, 'a> {
    /// `error.Name`, whose set has only that error.
    pub fn error_literal(&mut self, name: &'a str) -> Operand {
        let error = self.pool.error(name);
        let ty = self.pool.error_set_type(vec![error]);
        self.error_operand(ty, error)
    }

    /// A known error as a value of the error set or the error union `ty`.
    pub fn error_operand(&mut self, ty: Type, error: ErrorId) -> Operand {
        let value = self.pool.value(ty, ValueKind::Error(error));
        self.known(value)
    }

    /// The error that a known error set or error union holds.
    pub fn known_error(&self, operand: Operand) -> Option<ErrorId> {
        match self.pool.get(operand.value()?) {
            ValueKind::Error(error) => Some(error),
            _ => None,
        }
    }

    /// `Set.Name`
    pub fn error_set_member(&mut self, set: Type, name: Name<'a>) -> Outcome {
        let error = self.pool.error(name.text);
        match self.errors_of(set)? {
            None => Ok(self.error_literal(name.text)),
            Some(errors) if errors.contains(&error) => Ok(self.error_operand(set, error)),
            Some(_) => self.fail(format!("{} has no error named '{}'", self.show(set), name.text)),
        }
    }

    /// Whether `set` is the inferred set of the current function.
    pub fn is_being_inferred(&self, set: Type) -> bool {
        let own =
            self.frame.result.and_then(|result| self.pool.as_error_union(result)).is_some_and(|result| result.0 == set);
        own && matches!(self.pool.kind(set), TypeKind::ErrorSet(ErrorSet::Inferred(id, _)) if self.program.inferred_sets[id].is_open())
    }

    /// Whether every error of `from` belongs to `to`. The current function's inferred set grows to make it so.
    pub fn includes_errors(&mut self, to: Type, from: Type) -> Outcome<bool> {
        if to == from || to == Type::ANYERROR {
            return Ok(true);
        }
        if let TypeKind::ErrorSet(ErrorSet::Inferred(id, _)) = self.pool.kind(to)
            && self.is_being_inferred(to)
        {
            self.program.inferred_sets[id].include(from);
            return Ok(true);
        }
        Ok(match (self.errors_of(to)?, self.errors_of(from)?) {
            (None, _) => true,
            (Some(to), Some(from)) => from.iter().all(|error| to.binary_search(error).is_ok()),
            (Some(_), None) => false,
        })
    }

    /// Whether an error union holds no error.
    pub fn is_payload(&mut self, operand: Operand) -> Outcome {
        let Some((set, payload)) = self.pool.as_error_union(operand.ty) else {
            return self.fail_expected(operand.span, "an error union", operand.ty);
        };
        if let Some(value) = self.reject_undefined(operand)? {
            return Ok(self.boolean(self.pool.payload(value).is_some()));
        }
        if !self.layout(payload)?.is_instantiable {
            return Ok(self.boolean(false));
        }
        // Code that is thrown away must not have functions analysed.
        let is_inferred = matches!(self.pool.kind(set), TypeKind::ErrorSet(ErrorSet::Inferred(..)));
        if !(is_inferred && self.code.is_hypothetical) && self.query().is_known_empty(set) {
            return Ok(self.boolean(true));
        }
        let code = self.extract_part(operand, 1, Type::U16)?;
        let zero = self.integer(Type::U16, 0);
        self.compare(Comparison::Equal, code, zero)
    }

    /// The error of an error union that is taken to hold one.
    pub fn error_of(&mut self, operand: Operand) -> Outcome {
        let (set, _) = self.pool.as_error_union(operand.ty).expect("an error union");
        match self.known_error(operand) {
            Some(error) => Ok(self.error_operand(set, error)),
            None => self.extract_part(operand, 1, set),
        }
    }

    /// The error union `ty` that holds `payload`, which has the right type.
    pub fn success(&mut self, ty: Type, payload: Operand) -> Outcome {
        if let Some(value) = payload.value() {
            let value = self.pool.value(ty, ValueKind::Payload(value));
            return Ok(self.known(value));
        }
        let zero = self.integer(Type::U16, 0);
        self.construct_parts(ty, &[payload, zero])
    }

    /// The error union `ty` that holds `error`.
    pub fn failure(&mut self, ty: Type, error: Operand) -> Outcome {
        if error.value().is_some() {
            return self.relabel(error, ty);
        }
        let payload = self.undefined(self.pool.as_error_union(ty).expect("an error union").1)?;
        self.construct_parts(ty, &[payload, error])
    }

    /// `@intFromError`
    pub fn error_code(&mut self, error: Operand) -> Outcome {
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
    pub fn error_from_code(&mut self, code: Operand) -> Outcome {
        self.reject_undefined(code)?;
        match self.known_u64(code).map(|code| (code, self.pool.error_with_code(code))) {
            Some((_, Some(error))) => Ok(self.error_operand(Type::ANYERROR, error)),
            Some((integer, None)) => self.fail_at(code.span, format!("no error has the number {integer}")),
            None => self.relabel(code, Type::ANYERROR),
        }
    }

    /// `@errorCast`
    pub fn error_cast(&mut self, operand: Operand, ty: Type) -> Outcome {
        let split =
            |this: &Self, ty| this.pool.as_error_union(ty).map_or((ty, None), |(set, payload)| (set, Some(payload)));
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
        self.reject_undefined(operand)?;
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
        self.check_at_run_time(is_member, "the error is not in the set")
    }

    /// `@errorName`
    pub fn error_name(&mut self, error: Operand) -> Outcome {
        self.reject_undefined(error)?;
        if let Some(error) = self.known_error(error) {
            let name = self.pool.string(self.pool.error_name(error).as_bytes());
            return Ok(self.known(name));
        }
        let (table, ty) = (self.query().error_name_table()?, self.pool.terminated_string_type());
        let table = self.emit(Op::Constant(table), ir::Type::Pointer(ir::Space::Private, None))?;
        let code = self.error_code(error)?;
        let index = self.convert(code, Type::USIZE)?;
        let (index, stride) = (self.runtime(index)?, self.size_of(ty)?);
        let pointer = self.pool.pointer_type(Pointer::to_const(ty));
        let entry = self.compute(Op::Index { base: table, index, stride }, pointer)?;
        self.load(entry)
    }
}
