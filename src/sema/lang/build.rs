//! Building the values that builtins return.

use crate::named::Named;
use crate::pool::Value;
use crate::sema::lang::Item;
use crate::sema::{Body, Outcome};

impl Body<'_, '_> {
    /// A struct with these values for the fields that the item's row lists. Each is coerced to its field.
    pub fn lang_struct(&mut self, item: Item, values: &[Value]) -> Outcome<Value> {
        assert_eq!(values.len(), item.names().len(), "a value for each field of the row");
        let ty = self.lang_type(item)?;
        let fields = self.fields(ty)?;
        let mut given = vec![None; fields.len()];
        for (name, &value) in item.names().iter().zip(values) {
            let index = self.lang_field(ty, item, name)?;
            given[index] = Some(self.coerce(self.known(value), fields[index].ty)?);
        }
        let whole = self.complete_struct(ty, given)?;
        self.require_known(whole, "a value of 'std.lang'")
    }

    /// A union whose active field is `variant`.
    pub fn lang_union(&mut self, item: Item, variant: impl Named, payload: Value) -> Outcome<Value> {
        let ty = self.lang_type(item)?;
        let index = self.lang_field(ty, item, variant.name())?;
        let payload_type = self.fields(ty)?[index].ty;
        let payload = self.coerce(self.known(payload), payload_type)?;
        let whole = self.union_value(ty, index, payload)?;
        self.require_known(whole, "a value of 'std.lang'")
    }

    /// The literal that coerces to a variant.
    pub fn lang_literal(&mut self, variant: impl Named) -> Value {
        self.pool.enum_literal(variant.name())
    }
}
