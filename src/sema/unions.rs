//! Making unions, and reading their tags and fields.

use super::place::Place;
use super::{Operand, Outcome, Sema};
use crate::diagnostic::Error;
use crate::ir::{Comparison, Op};
use crate::pool::{Packing, Type, ValueKind};
use crate::syntax::ast::{Expr, FieldInit, Name};

impl<'a> Sema<'a> {
    /// The union `ty` whose field `index` holds `payload`, which has the right type.
    pub(super) fn union_value(&mut self, ty: Type, index: usize, payload: Operand) -> Outcome {
        let layout = self.layout(ty)?;
        if !self.layout(payload.ty)?.is_instantiable {
            return self.fail_at(
                payload.span,
                format!("{} has no values, so this field can never be active", self.show(payload.ty)),
            );
        }
        if self.pool.is_packed(ty) {
            return self.bit_cast(payload, ty);
        }
        if let Some(payload) = payload.value() {
            let value = self.pool.value(ty, ValueKind::Union { field: index as u32, payload });
            return Ok(self.known(value));
        }
        if layout.is_comptime_only {
            return self.fail_at(
                payload.span,
                format!("{} exists only at comptime, but this is a run-time value", self.show(ty)),
            );
        }
        let variants = self.lower_variants(ty)?;
        let member = variants.members[index].expect("a run-time payload has a size");
        let payload = self.runtime(payload)?;
        let wrapped = self.emit(Op::Wrap { member, payload }, variants.ty)?;
        let tag = self.pool.body(ty).tag.map(|tag| self.pool.enum_value(tag, index));
        let tag = tag.map(|tag| self.runtime_if_stored(self.known(tag))).transpose()?.flatten();
        self.compute(Op::Construct([wrapped].into_iter().chain(tag).collect()), ty)
    }

    /// `@unionInit`
    pub(super) fn union_by_name(&mut self, ty: Expr<'a>, name: Expr<'a>, value: Expr<'a>) -> Outcome {
        let union = self.evaluate_type(ty)?;
        if !self.pool.is_union(union) {
            return self.fail_expected(ty.span, "a union type", union);
        }
        let name = Name { text: self.evaluate_text(name)?, span: name.span };
        let (index, payload) = self.field_initializer(union, &FieldInit { name, value })?;
        self.union_value(union, index, payload)
    }

    /// Coerces a tag to its union. The fields that it may select must need no value.
    pub(super) fn union_from_tag(&mut self, ty: Type, tag: Operand) -> Outcome {
        self.layout(ty)?;
        let fields = self.pool.fields(ty);
        if let Some(value) = self.defined(tag)? {
            let Some(index) = self.pool.enum_field(value) else {
                return self.fail_at(
                    tag.span,
                    format!("{} has no field for the tag {}", self.show(ty), self.pool.value_text(value)),
                );
            };
            let field = fields[index];
            if let Some(whole) = self.bare_variant(ty, field.name)? {
                return Ok(whole);
            }
            let Some(payload) = self.pool.sole_value(field.ty) else {
                let error =
                    Error::new(tag.span, format!("the field '{}' of {} needs a value", field.name, self.show(ty)));
                return self.raise(error.help(format!("write '.{{ .{} = ... }}'", field.name)));
            };
            return self.union_value(ty, index, self.known(payload));
        }
        if self.pool.body(tag.ty).is_open || fields.iter().any(|field| self.pool.sole_value(field.ty).is_none()) {
            let error = Error::new(
                tag.span,
                format!("a run-time tag cannot become a {}, since not every tag is one", self.show(ty)),
            );
            return self.raise(self.with_declaration(error, ty));
        }
        self.construct_parts(ty, &[self.void(), tag])
    }

    pub(super) fn union_tag(&mut self, union: Operand) -> Outcome {
        let tag = self.body(union.ty)?.tag.expect("a tagged union");
        let operand = match union.value().map(|value| self.pool.get(value)) {
            Some(ValueKind::Union { field, .. }) => {
                let value = self.pool.enum_value(tag, field as usize);
                self.known(value)
            }
            Some(_) => self.undefined(tag)?,
            None if self.pool.fields(tag).len() == 1 => {
                let value = self.pool.enum_value(tag, 0);
                self.known(value)
            }
            None => self.extract_part(union, 1, tag)?,
        };
        Ok(operand.at(union.span))
    }

    /// Only extern and packed unions may be read through a field that is not the active one.
    pub(super) fn check_active_field(&mut self, union: Place, index: usize) -> Outcome<()> {
        let ty = self.place_type(union)?;
        let body = self.body(ty)?;
        let is_checked = self.is_readable_at_comptime(union) || (self.wants_safety() && body.tag.is_some());
        if self.pool.packing(ty) != Packing::Auto || !is_checked {
            return Ok(());
        }
        let whole = self.read(union)?.at(self.here);
        match (self.defined(whole)?.map(|value| self.pool.get(value)), body.tag) {
            (Some(ValueKind::Union { field, .. }), _) if field as usize != index => {
                let (wanted, active) = (body.fields[index].name, body.fields[field as usize].name);
                let error =
                    Error::new(self.here, format!("the active field of this union is '{active}', not '{wanted}'"));
                self.raise(self.with_declaration(error, ty))
            }
            (None, Some(tag)) => {
                let (active, wanted) = (self.union_tag(whole)?, self.pool.enum_value(tag, index));
                let is_active = self.comparison(Comparison::Equal, active, self.known(wanted))?;
                self.check(is_active, "the union field is not active")
            }
            _ => Ok(()),
        }
    }

    /// A field of a union value, taken to be active.
    pub(super) fn union_payload(&mut self, union: Operand, index: usize) -> Outcome {
        let ty = self.fields(union.ty)?[index].ty;
        if self.pool.is_packed(union.ty) {
            return self.bit_cast(union, ty);
        }
        if !self.layout(ty)?.is_instantiable {
            return self.reach_unreachable();
        }
        match union.value().map(|value| self.pool.get(value)) {
            Some(ValueKind::Union { field, payload }) if field as usize == index => Ok(self.known(payload)),
            Some(_) => {
                let whole = self.reference(union)?;
                let field = self.field_pointer(whole, index)?;
                self.load(field)
            }
            None => {
                let variants = self.lower_variants(union.ty)?;
                let Some(member) = variants.members[index] else { return self.undefined(ty) };
                let whole = self.runtime(union)?;
                let all = self.emit(Op::Extract(whole, 0), variants.ty)?;
                self.compute(Op::Extract(all, member), ty)
            }
        }
    }
}
