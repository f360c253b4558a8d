//! Implicit conversion.

use crate::diagnostic::Error;
use crate::pool::{Float, Type, TypeKind, Value, ValueKind};
use crate::sema::{Body, Hint, Operand, Outcome};
use crate::syntax::ast::Name;

impl Body<'_, '_> {
    /// The operand as a `ty`. It is an error if Zig does not convert it implicitly.
    pub fn coerce(&mut self, operand: Operand, ty: Type) -> Outcome {
        if operand.ty == ty {
            return Ok(operand);
        }
        match self.try_coerce(operand, ty)? {
            Some(coerced) => Ok(coerced),
            None => self.fail_mismatch(operand, ty),
        }
    }

    pub(super) fn fail_mismatch(&mut self, operand: Operand, ty: Type) -> Outcome {
        let error =
            Error::new(operand.span, format!("expected {}, but this is {}", self.show(ty), self.show(operand.ty)));
        let wanted = self.pool.innermost_payload(ty);
        let error = match self.mismatch_advice(operand.ty, wanted) {
            Some(advice) => error.help(advice),
            None if self.pool.lanes(wanted).is_some() && self.pool.is_number(operand.ty) => {
                error.help(format!("use '@splat({})'", self.quote(operand.span, "k")))
            }
            None if self.pool.is_number(self.pool.scalar_of(wanted)) => self.with_dereference_advice(error, operand),
            None => self.with_declaration(error, ty),
        };
        self.raise(error)
    }

    fn mismatch_advice(&self, from: Type, to: Type) -> Option<&'static str> {
        Some(match (self.pool.kind(from), self.pool.kind(to)) {
            (TypeKind::Pointer(from), TypeKind::Pointer(to)) if from.is_const && !to.is_const => {
                "what it points to is constant"
            }
            (TypeKind::Int(_), TypeKind::Int(_)) => "not every value fits; use '@intCast' or '@truncate'",
            (TypeKind::Int(_), TypeKind::Float { .. }) => "use '@floatFromInt'",
            (TypeKind::Float { .. }, TypeKind::Int(_)) => "use '@trunc', '@round', '@floor' or '@ceil'",
            (TypeKind::Float { .. }, TypeKind::Float { .. }) => "use '@floatCast'",
            (TypeKind::Array(_), TypeKind::Pointer(_)) => "take its address with '&'",
            (TypeKind::Optional(child), _) if child == to => "unwrap it with '.?', 'orelse' or 'if'",
            (TypeKind::ErrorUnion { payload, .. }, _) if payload == to => {
                "handle the error with 'try', 'catch' or 'if'"
            }
            _ => return None,
        })
    }

    /// `None` if the types do not allow it. A value that does not fit is an error.
    pub fn try_coerce(&mut self, operand: Operand, ty: Type) -> Outcome<Option<Operand>> {
        if operand.ty == ty {
            return Ok(Some(operand));
        }
        let coerced = match self.pool.kind(ty) {
            TypeKind::Noreturn | TypeKind::Anyopaque => None,
            _ if operand.ty == Type::UNDEFINED && self.layout(ty)?.is_instantiable => Some(self.undefined(ty)?),
            TypeKind::Int(_) | TypeKind::ComptimeInt | TypeKind::Float { .. } | TypeKind::ComptimeFloat => {
                self.coerce_number(operand, ty)?
            }
            TypeKind::ErrorSet(_) if self.pool.is_error_set(operand.ty) => {
                self.coerce_error(operand, ty)?.then(|| self.relabel(operand, ty)).transpose()?
            }
            _ if self.is_compatible(operand.ty, ty, false)? => Some(self.relabel(operand, ty)?),
            _ if self.becomes_generic(operand.ty, ty) => {
                let generic = self.as_generic(operand)?;
                self.try_coerce(generic, ty)?
            }
            TypeKind::Optional(child) => self.coerce_to_optional(operand, ty, child)?,
            TypeKind::ErrorUnion { set, payload } => self.coerce_to_error_union(operand, ty, set, payload)?,
            TypeKind::Pointer(pointer) => self.coerce_to_pointer(operand, ty, pointer)?,
            TypeKind::Array(_) | TypeKind::Vector { .. } | TypeKind::Tuple(_) => self.coerce_items(operand, ty)?,
            TypeKind::Container(_) => self.coerce_to_tagged(operand, ty)?,
            _ => None,
        };
        Ok(coerced.map(|coerced| coerced.at(operand.span)))
    }

    fn coerce_number(&mut self, operand: Operand, ty: Type) -> Outcome<Option<Operand>> {
        if !self.pool.is_number(operand.ty) {
            return Ok(None);
        }
        if let (Some(ValueKind::Int(small)), Some(int)) =
            (operand.value().map(|value| self.pool.get(value)), self.pool.as_int(ty))
            && int.holds_small(small)
        {
            let value = self.pool.value(ty, ValueKind::Int(small));
            return Ok(Some(self.known(value)));
        }
        if self.is_undefined(operand) {
            return self.undefined(ty).map(Some);
        }
        if operand.value().is_some() {
            return self.at(operand.span, |this| this.exact_number(operand, ty)).map(Some);
        }
        if ty == Type::COMPTIME_INT || ty == Type::COMPTIME_FLOAT {
            return self.fail_at(operand.span, format!("a run-time value cannot become a {}", self.show(ty)));
        }
        self.pool.widens(operand.ty, ty).then(|| self.convert(operand, ty)).transpose()
    }

    /// A known number as another type. Only a `comptime_float` may be rounded.
    fn exact_number(&mut self, operand: Operand, ty: Type) -> Outcome {
        let value = self.require_known(operand, "this number")?;
        let is_exact = match (self.pool.integer(value), self.pool.as_float(value), self.pool.float_bits(ty)) {
            (Some(integer), _, None) => self.pool.as_int(ty).is_none_or(|int| int.holds(&integer)),
            (Some(integer), _, Some(bits)) => Float::from_integer(&integer, bits).1,
            (_, Some(float), None) => {
                float.is_integer()
                    && float.to_integer().is_some_and(|whole| self.pool.as_int(ty).is_none_or(|int| int.holds(&whole)))
            }
            (_, Some(float), Some(bits)) => {
                operand.ty == Type::COMPTIME_FLOAT
                    || float.is_nan()
                    || float.convert(bits).compare(float).is_some_and(|order| order.is_eq())
            }
            (None, None, _) => false,
        };
        if !is_exact {
            return self.fail(format!(
                "{} cannot hold the value {} exactly",
                self.show(ty),
                self.pool.value_text(value)
            ));
        }
        self.convert(operand, ty)
    }

    /// Whether an error, or the error of an error union, is certain to be in `set`.
    fn coerce_error(&mut self, operand: Operand, set: Type) -> Outcome<bool> {
        let from = match self.known_error(operand) {
            Some(error) if !self.is_being_inferred(set) => self.pool.error_set_type(vec![error]),
            _ => self.pool.as_error_union(operand.ty).map_or(operand.ty, |(set, _)| set),
        };
        self.includes_errors(set, from)
    }

    fn coerce_to_optional(&mut self, operand: Operand, ty: Type, child: Type) -> Outcome<Option<Operand>> {
        if operand.ty == Type::NULL {
            return Ok(Some(self.null(ty)));
        }
        let is_nullable = self.pool.is_c_pointer(operand.ty) || self.pool.as_optional(operand.ty).is_some();
        if !(self.pool.is_c_pointer(operand.ty) && self.pool.is_address(ty))
            && let Some(payload) = self.try_coerce(operand, child)?
        {
            return self.some(ty, payload).map(Some);
        }
        let from = self.pool.as_optional(operand.ty).unwrap_or(operand.ty);
        if !is_nullable || self.pool.as_optional(child).is_some() || !self.would_coerce(operand, from, child)? {
            return Ok(None);
        }
        if self.pool.is_address(operand.ty) && self.pool.is_address(ty) {
            return self.relabel(operand, ty).map(Some);
        }
        if self.is_undefined(operand) {
            return self.undefined(ty).map(Some);
        }
        let is_present = self.is_present(operand)?;
        let present = |this: &mut Self| this.payload(operand, from).map(|payload| payload.at(operand.span));
        self.branch(
            is_present,
            Hint::Type(ty),
            |this| present(this).and_then(|payload| this.coerce(payload, ty)),
            |this| Ok(this.null(ty)),
        )
        .map(Some)
    }

    /// Whether the payload of `whole`, a `from`, coerces to `to`.
    fn would_coerce(&mut self, whole: Operand, from: Type, to: Type) -> Outcome<bool> {
        let payload = whole.value().and_then(|value| self.pool.payload(value));
        let payload = match payload {
            Some(value) => self.known(value).at(whole.span),
            None if self.is_comptime_only(from)? || self.is_comptime_only(to)? => self.undefined(from)?,
            None => Operand::placeholder(from, whole.span),
        };
        Ok(self.hypothetically(|this| this.try_coerce(payload, to))?.is_some())
    }

    fn coerce_to_error_union(
        &mut self,
        operand: Operand,
        ty: Type,
        set: Type,
        payload: Type,
    ) -> Outcome<Option<Operand>> {
        if self.pool.is_error_set(operand.ty) {
            return self.coerce_error(operand, set)?.then(|| self.failure(ty, operand)).transpose();
        }
        let from = match self.pool.as_error_union(operand.ty) {
            Some((_, from)) if operand.ty != payload => from,
            _ => return self.try_coerce(operand, payload)?.map(|coerced| self.success(ty, coerced)).transpose(),
        };
        let is_payload = operand.value().is_some_and(|value| self.pool.payload(value).is_some());
        if !self.would_coerce(operand, from, payload)? || !(is_payload || self.coerce_error(operand, set)?) {
            return Ok(None);
        }
        let is_payload = self.is_payload(operand)?;
        let success =
            |this: &mut Self| this.payload(operand, from).and_then(|inner| this.coerce(inner.at(operand.span), ty));
        self.branch(is_payload, Hint::Type(ty), success, |this| {
            this.error_of(operand).and_then(|error| this.failure(ty, error))
        })
        .map(Some)
    }

    /// Between arrays, vectors and tuples, item by item.
    fn coerce_items(&mut self, operand: Operand, ty: Type) -> Outcome<Option<Operand>> {
        let (from, to) = (self.pool.as_sequence(operand.ty), self.pool.as_sequence(ty));
        let is_tuple = self.pool.as_tuple(operand.ty).is_some();
        let is_allowed = match (from, to) {
            (Some(from), Some(to)) => {
                to.sentinel.is_none() || from.sentinel == to.sentinel || self.pool.lanes(operand.ty).is_some()
            }
            _ => is_tuple,
        };
        let (given, wanted) = (self.pool.item_count(operand.ty), self.pool.item_count(ty));
        if !is_allowed || given > wanted || (given < wanted && to.is_some()) {
            return Ok(None);
        }
        if let (Some(from), Some(to), None) = (from, to, operand.value()) {
            if self.pool.lanes(operand.ty).is_some()
                && self.pool.lanes(ty).is_some()
                && self.pool.widens(from.element, to.element)
            {
                return self.convert(operand, ty).map(Some);
            }
            if !self.would_coerce(operand, from.element, to.element)? {
                return Ok(None);
            }
        }
        let given = self.unpack(operand)?;
        let mut items = Vec::with_capacity(given.len());
        for (item, index) in given.into_iter().zip(0..) {
            let Some(coerced) = self.try_coerce(item, self.pool.item_type(ty, index))? else { return Ok(None) };
            items.push(match self.fields(ty)?.get(index as usize) {
                Some(&field) => self.field_value(field, coerced)?,
                None => coerced,
            });
        }
        if to.is_some() {
            return self.construct(ty, &items).map(Some);
        }
        let fields = (0..wanted as usize).map(|index| items.get(index).copied()).collect();
        self.at(operand.span, |this| this.complete_struct(ty, fields)).map(Some)
    }

    /// Between enum literals, enums and tagged unions.
    fn coerce_to_tagged(&mut self, operand: Operand, ty: Type) -> Outcome<Option<Operand>> {
        let Some(tag) = self.enum_of(ty)? else { return Ok(None) };
        let value = if operand.ty == Type::ENUM_LITERAL {
            let Some(text) = self.literal_name(operand) else { return self.undefined(ty).map(Some) };
            let span = operand.span;
            self.enum_member(tag, Name { text, span })?.at(span)
        } else if operand.ty == tag || (ty == tag && self.enum_of(operand.ty)? == Some(tag)) {
            self.enum_operand(operand)?
        } else {
            return self.extend_format(operand, ty);
        };
        if ty == tag { Ok(Some(value)) } else { self.union_from_tag(ty, value).map(Some) }
    }

    /// Coerces a known value, which stays known.
    pub fn coerce_value(&mut self, value: Value, ty: Type) -> Outcome<Value> {
        let coerced = self.coerce(self.known(value), ty)?;
        self.require_known(coerced, "this value")
    }
}
