//! Making unions, and reading their tags and fields.

use crate::diagnostic::Error;
use crate::ir::{Comparison, Op};
use crate::pool::{Packing, Type, Value, ValueKind};
use crate::sema::values::places::Place;
use crate::sema::{Body, Operand, Outcome};

impl Body<'_, '_> {
    /// The union `ty` whose field `index` holds `payload`, which has the right type.
    pub fn union_value(&mut self, ty: Type, index: usize, payload: Operand) -> Outcome {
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
        let variants = self.query().lower_variants(ty)?;
        let member = variants.members[index].expect("a run-time payload has a size");
        let payload = self.runtime(payload)?;
        let wrapped = self.emit(Op::Wrap { member, payload }, variants.ty)?;
        let tag = match self.members(ty)?.tag {
            Some(tag) => {
                let value = self.enum_value(tag, index)?;
                self.runtime_if_stored(self.known(value))?
            }
            None => None,
        };
        self.compute(Op::Construct([wrapped].into_iter().chain(tag).collect()), ty)
    }

    /// Makes a field of the union that `whole` points to the active one, and leaves the payload as it is.
    pub fn activate_field(&mut self, whole: Operand, index: usize) -> Outcome<()> {
        let ty = self.pointer_of(whole).child;
        if self.is_comptime_memory(whole) && !self.pool.is_packed(ty) {
            let held = self.load(whole)?.value().map(|value| self.pool.get(value));
            if matches!(held, Some(ValueKind::Union { field, .. }) if field as usize == index) {
                return Ok(());
            }
            let payload = self.fields(ty)?[index].ty;
            let payload = self.undefined(payload)?;
            let filled = self.union_value(ty, index, payload)?;
            return self.store(whole, filled);
        }
        let Some(tag) = self.members(ty)?.tag else { return Ok(()) };
        let (value, offset) = (self.enum_value(tag, index)?, self.layout(ty)?.offsets[1]);
        let slot = self.part_pointer(whole, offset, tag)?;
        self.store(slot, self.known(value))
    }

    /// Coerces a tag to its union. The fields that it may select must need no value.
    pub fn union_from_tag(&mut self, ty: Type, tag: Operand) -> Outcome {
        self.layout(ty)?;
        let fields = self.fields(ty)?;
        if let Some(value) = self.reject_undefined(tag)? {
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
            let Some(payload) = self.layout(field.ty)?.sole_value else {
                let error =
                    Error::new(tag.span, format!("the field '{}' of {} needs a value", field.name, self.show(ty)));
                return self.raise(error.help(format!("write '.{{ .{} = ... }}'", field.name)));
            };
            return self.union_value(ty, index, self.known(payload));
        }
        let mut has_payload = false;
        for field in fields {
            has_payload |= self.layout(field.ty)?.sole_value.is_none();
        }
        if has_payload || self.members(tag.ty)?.is_open {
            let error = Error::new(
                tag.span,
                format!("a run-time tag cannot become a {}, since not every tag is one", self.show(ty)),
            );
            return self.raise(self.with_declaration(error, ty));
        }
        self.construct_parts(ty, &[self.void(), tag])
    }

    /// The tag of a tagged union.
    pub fn union_tag(&mut self, union: Operand) -> Outcome {
        let tag = self.members(union.ty)?.tag.expect("a tagged union");
        let operand = match union.value().map(|value| self.pool.get(value)) {
            Some(ValueKind::Union { field, .. }) => {
                let value = self.enum_value(tag, field as usize)?;
                self.known(value)
            }
            Some(_) => self.undefined(tag)?,
            None if self.fields(tag)?.len() == 1 => {
                let value = self.enum_value(tag, 0)?;
                self.known(value)
            }
            None => self.extract_part(union, 1, tag)?,
        };
        Ok(operand.at(union.span))
    }

    /// Only extern and packed unions may be read through a field that is not the active one.
    pub fn check_active_field(&mut self, union: Place, index: usize) -> Outcome<()> {
        let ty = self.place_type(union)?;
        let body = self.members(ty)?;
        let is_checked = self.is_readable_at_comptime(union) || (self.wants_safety() && body.tag.is_some());
        if self.pool.packing(ty) != Packing::Auto || !is_checked {
            return Ok(());
        }
        let whole = self.read(union)?.at(self.here);
        match (self.reject_undefined(whole)?.map(|value| self.pool.get(value)), body.tag) {
            (Some(ValueKind::Union { field, .. }), _) if field as usize != index => {
                let (wanted, active) = (body.fields[index].name, body.fields[field as usize].name);
                let error =
                    Error::new(self.here, format!("the active field of this union is '{active}', not '{wanted}'"));
                self.raise(self.with_declaration(error, ty))
            }
            (None, Some(tag)) => {
                let (active, wanted) = (self.union_tag(whole)?, self.enum_value(tag, index)?);
                let is_active = self.comparison(Comparison::Equal, active, self.known(wanted))?;
                self.check_at_run_time(is_active, "the union field is not active")
            }
            _ => Ok(()),
        }
    }

    /// A field of a union value, taken to be active.
    pub fn union_payload(&mut self, union: Operand, index: usize) -> Outcome {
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
                let variants = self.query().lower_variants(union.ty)?;
                let Some(member) = variants.members[index] else { return self.undefined(ty) };
                let whole = self.runtime(union)?;
                let all = self.emit(Op::Extract(whole, 0), variants.ty)?;
                self.compute(Op::Extract(all, member), ty)
            }
        }
    }

    /// False for the tag of a union field that has no values.
    pub fn can_be_active(&mut self, subject: Type, key: Value) -> Outcome<bool> {
        let members = self.members(subject)?;
        if members.tag.is_some()
            && let Some(field) = self.pool.enum_field(key)
        {
            return Ok(self.layout(members.fields[field].ty)?.is_instantiable);
        }
        Ok(true)
    }
}
