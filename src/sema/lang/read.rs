//! Reading the values that builtins take.

use crate::named::Named;
use crate::pool::{Type, Value, ValueKind};
use crate::sema::lang::Item;
use crate::sema::{Body, Outcome};
use crate::syntax::ast::{Expr, NodeKind};

impl<'a> Body<'_, 'a> {
    /// A value of an item's type, no part of which is undefined.
    pub fn evaluate_lang(&mut self, node: Expr<'a>, item: Item) -> Outcome<Value> {
        let ty = self.lang_type(item)?;
        let value = self.evaluate_constant(node, ty)?;
        if self.pool.has_undefined(value) { self.fail_undefined(node.span) } else { Ok(value) }
    }

    /// A value of an item that is an enum, as the Rust enum that its row names.
    pub fn evaluate_variant<T: Named>(&mut self, node: Expr<'a>, item: Item) -> Outcome<T> {
        debug_assert_eq!(item.names(), T::NAMES);
        // The embedded enum has just these names, so a literal needs no type. An editor wants it all the same.
        if let NodeKind::EnumLiteral(name) = node.kind
            && let Some(variant) = T::from_name(name.text)
            && !self.frame.is_indexed
            && self.query().provided_lang()?.is_none()
        {
            return Ok(variant);
        }
        let value = self.evaluate_lang(node, item)?;
        self.at(node.span, |this| this.decode(value))
    }

    /// The variant of a Rust enum that has the name of an enum value, or of a union's active field.
    pub fn decode<T: Named>(&mut self, value: Value) -> Outcome<T> {
        let (name, _) = self.variant(value)?;
        match T::from_name(name) {
            Some(variant) => Ok(variant),
            None => {
                let (ty, target) = (self.show(self.pool.type_of(value)), self.program.target.triple());
                self.fail(format!("'.{name}' of {ty} has no meaning on {target}"))
            }
        }
    }

    /// The name of an enum value or of a union's active field, and the payload.
    pub fn variant(&mut self, value: Value) -> Outcome<(&'a str, Value)> {
        let ty = self.pool.type_of(value);
        let fields = self.fields(ty)?;
        match self.pool.get(value) {
            ValueKind::Union { field, payload } => Ok((fields[field as usize].name, payload)),
            _ if let Some(field) = self.pool.enum_field(value) => Ok((fields[field].name, Value::VOID)),
            _ => self.fail_expected(self.here, "a named value of an enum or a union", ty),
        }
    }

    /// The fields of a struct that an item's row lists.
    pub fn read_fields<const N: usize>(&mut self, value: Value, item: Item) -> Outcome<[Value; N]> {
        let names: &[_; N] = item.names().try_into().expect("a place for each field of the row");
        let mut fields = [Value::VOID; N];
        for (field, name) in fields.iter_mut().zip(names) {
            let index = self.lang_field(self.pool.type_of(value), item, name)?;
            *field = self.pool.item(value, index as u64);
        }
        Ok(fields)
    }

    /// A field of a known struct, which need not have it.
    pub fn read_field(&mut self, value: Value, name: &str) -> Outcome<Option<Value>> {
        Ok(self.find_field(self.pool.type_of(value), name)?.map(|index| self.pool.item(value, index as u64)))
    }

    /// The position of a field that the item's row promises.
    pub(super) fn lang_field(&mut self, ty: Type, item: Item, name: &str) -> Outcome<usize> {
        match self.find_field(ty, name)? {
            Some(index) => Ok(index),
            None => {
                self.fail(format!("this needs the field '{name}' of 'std.lang.{}', which 'std' lacks", item.name()))
            }
        }
    }

    /// A field that is a bool.
    pub fn read_flag(&mut self, value: Value) -> Outcome<bool> {
        Ok(self.coerce_value(value, Type::BOOL)? == Value::TRUE)
    }

    /// A field that is a `u32`.
    pub fn read_number(&mut self, value: Value) -> Outcome<u32> {
        let number = self.coerce_value(value, Type::U32)?;
        Ok(self.pool.as_u64(number).expect("options have no undefined parts") as u32)
    }

    /// A field that is a string.
    pub fn read_string(&mut self, value: Value) -> Outcome<&'a str> {
        let string = self.coerce_value(value, Type::STRING)?;
        self.text(string)
    }
}
