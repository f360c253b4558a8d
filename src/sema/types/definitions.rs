//! Checking the fields of a new container, whether the source declares it or a builtin builds it.

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::diagnostic::Error;
use crate::pool::{ContainerId, ContainerKind, Field, Members, Packing, Type};
use crate::sema::{Answer, Query};
use crate::source::Span;

impl<'a> Query<'_, 'a> {
    /// The members of a struct, or of a union without a tag. `backing` is the integer type that the source names.
    /// Errors look for the types of the fields in the source of `scope`.
    pub fn record_members(
        &mut self,
        scope: ContainerId,
        kind: ContainerKind,
        packing: Packing,
        fields: &'a [Field<'a>],
        backing: Option<(Type, Span)>,
    ) -> Answer<Members<'a>> {
        if kind == ContainerKind::Union && fields.is_empty() {
            return self.fail("an extern or packed union needs at least one field");
        }
        let members = Members { fields, backing_is_explicit: backing.is_some(), ..Members::default() };
        if packing != Packing::Packed {
            return Ok(members);
        }
        let bits = self.packed_width(scope, kind, fields, backing)?;
        let Some((backing, span)) = backing else {
            let Ok(bits) = u16::try_from(bits) else {
                return self.fail(format!("the fields have {bits} bits, but an integer has at most 65535"));
            };
            return Ok(Members { backing: Some(self.pool.unsigned_type(bits)), ..members });
        };
        match self.pool.as_int(backing) {
            Some(int) if u64::from(int.bits) == bits => Ok(Members { backing: Some(backing), ..members }),
            Some(int) => self.fail(format!("the fields have {bits} bits, but {} has {}", self.show(backing), int.bits)),
            None => self.fail_expected(span, "an integer type", backing),
        }
    }

    fn packed_width(
        &mut self,
        scope: ContainerId,
        kind: ContainerKind,
        fields: &[Field],
        backing: Option<(Type, Span)>,
    ) -> Answer<u64> {
        let mut total = match backing {
            Some((ty, _)) if kind == ContainerKind::Union => self.pool.as_int(ty).map(|int| u64::from(int.bits)),
            _ => None,
        };
        for field in fields {
            let bits = self.at(self.field_type_span(scope, field), |this| this.packed_field_bits(field.ty))?;
            total = match (kind, total) {
                (ContainerKind::Union, Some(expected)) if expected != bits => {
                    let message =
                        format!("this field has {bits} bits, but each field of this packed union must have {expected}");
                    return self.fail_at(self.field_type_span(scope, field), message);
                }
                (ContainerKind::Union, _) => Some(bits),
                _ => Some(total.unwrap_or(0) + bits),
            };
        }
        Ok(total.unwrap_or(0))
    }

    /// Checks that `ty` can back an enum of so many fields, and gives it back.
    pub fn check_enum_backing(&mut self, ty: Type, field_count: u64, is_open: bool) -> Answer<Type> {
        match (ty == Type::NORETURN, field_count == 0 && !is_open) {
            (true, true) => Ok(ty),
            (true, false) => self.fail("an enum that has values cannot be backed by 'noreturn'"),
            (false, _) if self.pool.as_int(ty).is_none() => self.fail_expected(self.here, "a sized integer type", ty),
            (false, true) => self.fail("an enum without values must be backed by 'noreturn'"),
            (false, false) => Ok(ty),
        }
    }

    /// The members of an enum, whose fields hold their values. No two may have the same.
    pub fn enum_members(
        &mut self,
        fields: &[Field<'a>],
        value_spans: impl Iterator<Item = Span>,
        backing: Type,
        is_open: bool,
    ) -> Answer<Members<'a>> {
        let mut taken = FxHashMap::with_capacity_and_hasher(fields.len(), FxBuildHasher);
        for (field, span) in fields.iter().zip(value_spans) {
            if let Some(earlier) = taken.insert(field.default, field) {
                let error = Error::new(span, format!("'{}' has the same value as '{}'", field.name, earlier.name));
                return self.raise(error.note(earlier.span, "the value is first used here"));
            }
        }
        let bits = self.pool.as_int(backing).map_or(u32::MAX, |int| int.bits.into());
        if is_open && 1_usize.checked_shl(bits) == Some(fields.len()) {
            return self.fail("this enum names every value of its integer type, so it cannot be non-exhaustive");
        }
        let fields = self.program.arena.alloc_slice_copy(fields);
        Ok(Members { fields, backing: Some(backing), backing_is_explicit: true, tag: None, is_open })
    }

    /// The members of a union that is neither extern nor packed.
    pub fn union_members(&mut self, fields: &'a [Field<'a>], tag: Option<(Type, Span)>) -> Answer<Members<'a>> {
        let members = Members { fields, tag: tag.map(|tag| tag.0), ..Members::default() };
        let Some((tag, span)) = tag else { return Ok(members) };
        if !self.pool.is_enum(tag) {
            return self.fail_expected(span, "an enum type", tag);
        }
        let tags = self.members(tag)?;
        let names = tags.fields;
        let span_of = |field: &Field, fallback| if field.span == Span::default() { fallback } else { field.span };
        if let Some(field) = fields.iter().find(|field| self.pool.field_named(tags, field.name).is_none()) {
            let error =
                Error::new(span_of(field, self.here), format!("{} has no field '{}'", self.show(tag), field.name));
            return self.raise(self.with_declaration(error, tag));
        }
        if fields.len() < names.len()
            && let Some(name) = names.iter().find(|name| fields.iter().all(|field| field.name != name.name))
        {
            let error = Error::new(self.here, format!("this union has no field for the tag '{}'", name.name));
            return self.raise(error.note(name.span, "the tag is declared here"));
        }
        match fields.iter().zip(names).find(|(field, name)| field.name != name.name) {
            Some((field, _)) => {
                let error =
                    Error::new(self.here, format!("the fields are not in the order of the tags of {}", self.show(tag)));
                self.raise(error.note(field.span, "this is the first that is out of place"))
            }
            None => Ok(members),
        }
    }
}
