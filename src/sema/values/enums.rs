//! Enums, enum literals, and the integers behind enums and packed types.

use dashu_int::IBig;

use crate::diagnostic::Error;
use crate::ir::{BinaryOperator, Comparison};
use crate::pool::{Type, Value, ValueKind};
use crate::sema::body::failures::Complaint;
use crate::sema::editor::index::Scope;
use crate::sema::values::places::Place;
use crate::sema::{Body, Operand, Outcome};
use crate::source::Span;
use crate::syntax::ast::Name;

impl<'a> Body<'_, 'a> {
    /// The name of an enum literal.
    pub fn literal_name(&self, operand: Operand) -> Option<&'a str> {
        match self.pool.get(operand.value()?) {
            ValueKind::EnumLiteral(name) => Some(name),
            _ => None,
        }
    }

    /// The value of an enum that has this name. It is an error if there is none.
    pub fn enum_member(&mut self, ty: Type, name: Name<'a>) -> Outcome {
        self.index_scope(name, Scope::Members(ty));
        let Some(index) = self.find_field(ty, name.text)? else { return self.fail_no_member(ty, name) };
        let value = self.enum_value(ty, index)?;
        Ok(self.known(value))
    }

    /// An enum value itself, or the tag of a tagged union.
    pub fn enum_operand(&mut self, operand: Operand) -> Outcome {
        match self.enum_of(operand.ty)? {
            Some(ty) if ty == operand.ty => Ok(operand),
            Some(_) => self.union_tag(operand),
            None => self.fail_expected(operand.span, "an enum or a tagged union", operand.ty),
        }
    }

    /// `@intFromEnum`
    pub fn enum_integer(&mut self, operand: Operand) -> Outcome {
        let value = self.enum_operand(operand)?;
        let backing = self.declared_backing(value.ty, operand.span)?;
        self.relabel(value, backing)
    }

    /// `@backingInt`
    pub fn backing_integer(&mut self, operand: Operand) -> Outcome {
        if !self.pool.is_packed(operand.ty) {
            return self.enum_integer(operand);
        }
        let backing = self.declared_backing(operand.ty, operand.span)?;
        self.bit_cast(operand, backing)
    }

    /// The backing integer of an enum or a packed type. A packed type must name its own.
    pub fn declared_backing(&mut self, ty: Type, span: Span) -> Outcome<Type> {
        let body = self.members(ty)?;
        match body.backing {
            Some(backing) if backing != Type::NORETURN && (body.backing_is_explicit || self.pool.is_enum(ty)) => {
                Ok(backing)
            }
            Some(_) => {
                let error = Error::new(span, format!("{} does not name a backing integer", self.show(ty)));
                self.raise(self.with_declaration(error, ty).help("write it, as in 'packed struct(u32)'"))
            }
            None => self.fail_expected(span, "an enum or a packed type", ty),
        }
    }

    /// `@enumFromInt`
    pub fn enum_from_integer(&mut self, operand: Operand, ty: Type) -> Outcome {
        if !self.pool.is_enum(ty) {
            return self.fail_expected(self.here, "an enum", ty);
        }
        if !self.pool.is_integer(operand.ty) {
            return self.fail_expected(operand.span, "an integer", operand.ty);
        }
        let backing = self.declared_backing(ty, self.here)?;
        self.reject_undefined(operand)?;
        if let Some(integer) = self.known_integer(operand)
            && !self.pool.as_int(backing).is_some_and(|int| int.holds(&integer))
        {
            return self.fail_no_enum_value(ty, &integer);
        }
        let integer = self.int_cast(operand, backing)?;
        self.checked_enum(integer, ty)
    }

    /// The enum value of a backing integer, which must be one that the enum has.
    pub fn checked_enum(&mut self, integer: Operand, ty: Type) -> Outcome {
        let body = self.members(ty)?;
        let result = self.relabel(integer, ty)?;
        if body.is_open {
            return Ok(result);
        }
        self.reject_undefined(integer)?;
        match (result.value(), self.known_integer(integer)) {
            (Some(value), Some(integer)) if self.pool.enum_field(value).is_none() => {
                self.fail_no_enum_value(ty, &integer)
            }
            (None, _) if self.wants_safety() => {
                let values: Vec<_> = body.fields.iter().filter_map(|field| field.default).collect();
                let is_named = self.is_one_of(integer, &values)?;
                self.check_at_run_time(is_named, Complaint::with_values("the enum has no such value", "{}", &[integer]))
                    .map(|()| result)
            }
            _ => Ok(result),
        }
    }

    fn fail_no_enum_value<T>(&mut self, ty: Type, integer: &IBig) -> Outcome<T> {
        let error = Error::new(self.here, format!("{} has no value {integer}", self.show(ty)));
        self.raise(self.with_declaration(error, ty))
    }

    /// Whether the operand equals any of the values, as a bool.
    pub fn is_one_of(&mut self, operand: Operand, values: &[Value]) -> Outcome {
        values.iter().try_fold(self.boolean(false), |any, &value| {
            let is_equal = self.comparison(Comparison::Equal, operand, self.known(value))?;
            self.apply(BinaryOperator::Or, any, is_equal)
        })
    }

    /// `@tagName`
    pub fn tag_name(&mut self, operand: Operand) -> Outcome {
        self.reject_undefined(operand)?;
        if let Some(name) = self.literal_name(operand) {
            let string = self.pool.string(name.as_bytes());
            return Ok(self.known(string));
        }
        if self.pool.is_union(operand.ty) && self.enum_of(operand.ty)?.is_none() {
            let error = Error::new(
                self.here,
                format!("{} has no tag, so nothing says which field is active", self.show(operand.ty)),
            );
            return self.raise(self.with_declaration(error, operand.ty).help("declare it as 'union(enum)'"));
        }
        let tag = self.enum_operand(operand)?;
        let fields = self.fields(tag.ty)?;
        if let Some(value) = tag.value() {
            let Some(index) = self.pool.enum_field(value) else {
                return self.fail(format!(
                    "the value {} of {} has no name",
                    self.pool.value_text(value),
                    self.show(tag.ty)
                ));
            };
            let name = self.pool.string(fields[index].name.as_bytes());
            return Ok(self.known(name));
        }
        let integer = self.enum_integer(tag)?;
        let index = self.field_position(integer, tag.ty)?;
        let names: Vec<_> = fields.iter().map(|field| self.pool.terminated_string(field.name)).collect();
        let string = self.pool.terminated_string_type();
        let table = self.pool.array_type(names.len() as u64, string, None);
        let table = self.pool.aggregate(table, &names);
        let name = self.item(Place::Value(self.known(table)), index)?;
        self.read(name)
    }

    /// The position of the field of `ty` whose integer this is.
    fn field_position(&mut self, integer: Operand, ty: Type) -> Outcome {
        let values: Vec<_> = self.fields(ty)?.iter().filter_map(|field| field.default).collect();
        if values.iter().zip(0..).all(|(&value, position)| self.pool.as_u64(value) == Some(position)) {
            return self.convert(integer, Type::USIZE);
        }
        let past_the_end = self.integer(Type::USIZE, values.len());
        values.into_iter().enumerate().try_fold(past_the_end, |otherwise, (position, value)| {
            let is_equal = self.compare(Comparison::Equal, integer, self.known(value))?;
            let position = self.integer(Type::USIZE, position);
            self.select(is_equal, position, otherwise)
        })
    }
}
