//! Building structs, tuples, arrays and vectors from their items, and taking them apart.

use crate::diagnostic::Error;
use crate::ir::{Op, Values};
use crate::pool::{Field, Type, Value};
use crate::sema::{Body, Operand, Outcome};
use crate::source::Span;

impl Body<'_, '_> {
    /// An aggregate of items that already have the right types, without the sentinel.
    pub fn construct(&mut self, ty: Type, items: &[Operand]) -> Outcome {
        let layout = self.layout(ty)?;
        self.pool.budget.spend(items.len() as u64)?;
        if self.pool.is_packed(ty) {
            return self.pack(ty, items, layout.offsets);
        }
        if let Some(values) = items.iter().map(|item| item.value()).collect::<Option<Vec<_>>>() {
            let value = self.pool.aggregate(ty, &values);
            return Ok(self.known(value));
        }
        if layout.is_comptime_only {
            let runtime = items.iter().find(|item| item.value().is_none()).map_or(self.here, |item| item.span);
            return self
                .fail_at(runtime, format!("{} exists only at comptime, but this is a run-time value", self.show(ty)));
        }
        let Some(array) = self.pool.as_sequence(ty) else { return self.construct_parts(ty, items) };
        let sentinel = array.sentinel.map(|sentinel| self.known(sentinel));
        let values =
            items.iter().copied().chain(sentinel).map(|item| self.runtime(item)).collect::<Outcome<Values>>()?;
        self.compute(Op::Construct(values), ty)
    }

    /// A run-time value of a type that lowers to a struct, from its parts in their declared order.
    pub fn construct_parts(&mut self, ty: Type, parts: &[Operand]) -> Outcome {
        let stored = self.lower(ty)?.members.iter().zip(parts).filter(|(member, _)| member.is_some());
        let values = stored.map(|(_, &part)| self.runtime(part)).collect::<Outcome<Values>>()?;
        self.compute(Op::Construct(values), ty)
    }

    /// A part of a run-time value of a type that lowers to a struct.
    pub fn extract_part(&mut self, whole: Operand, part: usize, ty: Type) -> Outcome {
        let Some(member) = self.lower(whole.ty)?.members[part] else { return self.undefined(ty) };
        let id = self.runtime(whole)?;
        self.compute(Op::Extract(id, member), ty)
    }

    fn pack(&mut self, ty: Type, fields: &[Operand], offsets: &[u64]) -> Outcome {
        if !fields.is_empty() && fields.iter().all(|&field| self.is_undefined(field)) {
            return self.undefined(ty);
        }
        let storage = self.storage_integer(ty)?;
        let zero = self.integer(storage, 0);
        let bits = fields
            .iter()
            .zip(offsets)
            .try_fold(zero, |bits, (&field, &offset)| self.insert_bit_field(bits, offset, field))?;
        self.relabel(bits, ty)
    }

    /// A field of a struct or a tuple, or an item of an array or a vector. The index is in bounds.
    pub fn extract(&mut self, whole: Operand, index: u64) -> Outcome {
        let layout = self.layout(whole.ty)?;
        let field = self.fields(whole.ty)?.get(index as usize);
        let ty = field.map_or_else(|| self.pool.item_type(whole.ty, index), |field| field.ty);
        if self.pool.is_packed(whole.ty) {
            let bits = self.as_plain_number(whole)?;
            return self.bit_field(bits, layout.offsets[index as usize], ty);
        }
        if let Some(value) = field.filter(|field| field.is_comptime).and_then(|field| field.default) {
            return Ok(self.known(value));
        }
        match whole.value() {
            Some(value) if self.pool.is_undefined(value) && self.size_of(ty)? == 0 => self.undefined(ty),
            Some(value) => {
                let item = self.pool.item(value, index);
                Ok(self.known(item))
            }
            None if field.is_some() => self.extract_part(whole, index as usize, ty),
            None => {
                let id = self.runtime(whole)?;
                self.compute(Op::Extract(id, index as u32), ty)
            }
        }
    }

    /// Every item of an array, a vector or a tuple, without the sentinel.
    pub fn unpack(&mut self, whole: Operand) -> Outcome<Vec<Operand>> {
        let count = self.pool.item_count(whole.ty);
        self.pool.reserve_items(count)?;
        (0..count).map(|index| Ok(self.extract(whole, index)?.at(whole.span))).collect()
    }

    /// The same, with errors about the first items located at `spans`.
    pub fn unpack_at(&mut self, whole: Operand, spans: &[Span]) -> Outcome<Vec<Operand>> {
        let mut items = self.unpack(whole)?;
        items.iter_mut().zip(spans).for_each(|(item, &span)| item.span = span);
        Ok(items)
    }

    /// An array or a vector whose items are all `item`.
    pub fn splat(&mut self, ty: Type, item: Operand) -> Outcome {
        if self.size_of(ty)? == 0 {
            return self.undefined(ty);
        }
        if let Some(value) = item.value() {
            let repeated = self.pool.repeated(ty, value);
            return Ok(self.known(repeated));
        }
        if self.pool.as_array(ty).is_some_and(|array| array.sentinel.is_some()) {
            self.pool.reserve_items(self.pool.item_count(ty))?;
            return self.construct(ty, &vec![item; self.pool.item_count(ty) as usize]);
        }
        let id = self.runtime(item)?;
        self.compute(Op::Splat(id), ty)
    }

    /// A tuple of run-time fields.
    pub fn tuple(&mut self, items: &[Operand]) -> Outcome {
        let types: Vec<_> = items.iter().map(|item| (item.ty, None)).collect();
        let ty = self.pool.tuple_type(&types)?;
        self.construct(ty, items)
    }

    /// The tuple that `.{ ... }` gives: whatever is known at comptime becomes a comptime field.
    pub fn anonymous_tuple(&mut self, items: &[Operand]) -> Outcome {
        let types: Vec<_> = items.iter().map(|&item| (item.ty, self.as_comptime_field(item))).collect();
        let ty = self.pool.tuple_type(&types)?;
        self.construct(ty, items)
    }

    /// The value that an item gives to a field of an anonymous type, if that is to be a comptime field.
    pub fn as_comptime_field(&self, item: Operand) -> Option<Value> {
        item.value().filter(|&value| !self.pool.reaches_variable(value))
    }

    /// Coerces to the field's type. A comptime field can only be given the value that it has.
    pub fn field_value(&mut self, field: Field, operand: Operand) -> Outcome {
        let operand = self.coerce(operand, field.ty)?;
        if field.is_comptime && Some(self.require_known(operand, "the value of a comptime field")?) != field.default {
            return self
                .fail_at(operand.span, format!("this differs from the value of the comptime field '{}'", field.name));
        }
        Ok(operand)
    }

    /// Gives the fields that have no value their defaults.
    pub fn with_defaults(&mut self, ty: Type, fields: Vec<Option<Operand>>) -> Outcome<Vec<Operand>> {
        let mut missing = Vec::new();
        let mut complete = Vec::with_capacity(fields.len());
        for (index, given) in fields.into_iter().enumerate() {
            let default = if given.is_none() { self.query().field_default(ty, index)? } else { None };
            match given.or(default.map(|value| self.known(value))) {
                Some(operand) => complete.push(operand),
                None => missing.push(format!("'{}'", self.fields(ty)?[index].name)),
            }
        }
        if missing.is_empty() {
            return Ok(complete);
        }
        // A fault of the type itself comes first, since mending that may change its fields.
        self.layout(ty)?;
        let error = Error::new(self.here, format!("this {} lacks a value for {}", self.show(ty), missing.join(", ")));
        self.raise(self.with_declaration(error, ty))
    }

    /// A struct or a tuple from the fields that are given, and the defaults of the rest.
    pub fn complete_struct(&mut self, ty: Type, fields: Vec<Option<Operand>>) -> Outcome {
        let fields = self.with_defaults(ty, fields)?;
        self.construct(ty, &fields)
    }
}
