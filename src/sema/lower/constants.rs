//! Lowering comptime values to constants.

use dashu_int::UBig;

use crate::index::Id;
use crate::ir::{self, Constant, ConstantId, ConstantKind};
use crate::pool::{Address, Base, Cell, OptionalShape, Type, TypeKind, Value, ValueKind};
use crate::sema::{Answer, Query};

/// What has no storage gets an address that is aligned for anything, and belongs to no variable.
const DANGLING: u64 = 1 << 30;

impl<'a> Query<'_, 'a> {
    /// The id of a constant.
    pub fn intern(&mut self, ty: ir::Type, kind: ConstantKind) -> ConstantId {
        let constants = &mut self.program.module.constants;
        *self
            .program
            .lowered
            .constants
            .entry(Constant { ty, kind })
            .or_insert_with_key(|constant| constants.push(constant.clone()))
    }

    /// The bits of a defined value that lowers to a scalar.
    pub fn scalar_bits(&mut self, value: Value) -> UBig {
        let inner = self.pool.payload(value).unwrap_or(value);
        self.pool.bits_of(inner).unwrap_or_default()
    }

    /// The constant for a value whose type has a size. What it points to becomes globals.
    pub fn lower_value(&mut self, value: Value) -> Answer<ConstantId> {
        if let Some(&constant) = self.program.lowered.values.get(&value) {
            return Ok(constant);
        }
        let ty = self.lower_type(self.pool.type_of(value))?;
        let kind = match ty {
            _ if self.pool.is_undefined(value) => ConstantKind::Undefined,
            ir::Type::Scalar(_) => ConstantKind::Bits(self.scalar_bits(value)),
            ir::Type::Pointer(..) => {
                self.pool.address(value).map_or(Ok(ConstantKind::Undefined), |address| self.lower_address(address))?
            }
            _ => self.lower_aggregate(value)?,
        };
        let constant = self.intern(ty, kind);
        self.program.lowered.values.insert(value, constant);
        Ok(constant)
    }

    fn lower_aggregate(&mut self, value: Value) -> Answer<ConstantKind> {
        self.check_stack()?;
        let ty = self.pool.type_of(value);
        let parts = match (self.pool.kind(ty), self.pool.get(value)) {
            (_, ValueKind::Repeated(item)) if self.pool.as_array(ty).is_none_or(|array| array.sentinel.is_none()) => {
                return self.lower_value(item).map(ConstantKind::Repeated);
            }
            (TypeKind::Array(_) | TypeKind::Vector { .. }, _) => {
                let count = self.pool.as_sequence(ty).map_or(0, |array| array.length_with_sentinel());
                self.pool.reserve_items(count)?;
                let items = (0..count).map(|index| {
                    let item = self.pool.item(value, index);
                    self.lower_value(item)
                });
                return items.collect::<Answer<_>>().map(ConstantKind::Composite);
            }
            (TypeKind::Optional(child), _) if self.pool.optional_shape(child) == OptionalShape::Niche => {
                let slice = self.pool.payload(value).unwrap_or_else(|| self.pool.slice(child, Address::NULL, 0));
                let constant = self.lower_value(slice)?;
                return Ok(self.program.module.constants[constant].kind.clone());
            }
            (TypeKind::Optional(child), _) => {
                let payload = self.pool.payload(value);
                vec![payload.unwrap_or_else(|| self.pool.undefined(child)), Value::from_bool(payload.is_some())]
            }
            (TypeKind::ErrorUnion { payload, .. }, kind) => {
                let code = if let ValueKind::Error(error) = kind { error.code() } else { 0 };
                vec![
                    self.pool.payload(value).unwrap_or_else(|| self.pool.undefined(payload)),
                    self.pool.int(Type::U16, code),
                ]
            }
            (_, ValueKind::Slice { pointer, length }) => vec![pointer, length],
            (_, ValueKind::Union { .. } | ValueKind::Overlay(_)) => return self.lower_union(value),
            _ => self.pool.items(value)?,
        };
        let stored = self.lower(ty)?.members.iter().zip(parts).filter(|(member, _)| member.is_some());
        stored.map(|(_, part)| self.lower_value(part)).collect::<Answer<_>>().map(ConstantKind::Composite)
    }

    fn lower_union(&mut self, value: Value) -> Answer<ConstantKind> {
        let ty = self.pool.type_of(value);
        let (field, payload) = match self.pool.get(value) {
            ValueKind::Union { field, payload } => (field as usize, payload),
            _ => self.widest_field(value)?,
        };
        let variants = self.lower_variants(ty)?;
        let kind = match variants.members[field] {
            Some(member) => ConstantKind::Union { member, payload: self.lower_value(payload)? },
            None => ConstantKind::Undefined,
        };
        let mut members = Vec::from_iter((variants.ty != ir::Type::Void).then(|| self.intern(variants.ty, kind)));
        if let (Some(tag), Some(_)) = (self.members(ty)?.tag, self.lower(ty)?.members[1]) {
            let tag = self.enum_value(tag, field)?;
            members.push(self.lower_value(tag)?);
        }
        Ok(ConstantKind::Composite(members.into()))
    }

    /// An extern union that is only bytes, read through the largest field that holds them.
    fn widest_field(&mut self, union: Value) -> Answer<(usize, Value)> {
        let mut readings = Vec::new();
        for (index, field) in self.fields(self.pool.type_of(union))?.iter().enumerate() {
            if let Ok(payload) = self.pool.read(&Cell::Whole(union), 0, field.ty) {
                let rank = (!self.pool.is_undefined(payload), self.size_of(field.ty)?);
                readings.push((rank, index, payload));
            }
        }
        match readings.into_iter().max_by_key(|reading| reading.0) {
            Some((_, index, payload)) => Ok((index, payload)),
            None => self.fail("no field of this union can hold its bytes"),
        }
    }

    fn lower_address(&mut self, Address { base, offset }: Address) -> Answer<ConstantKind> {
        let bits = |address: u64| Ok(ConstantKind::Bits(address.into()));
        match base {
            Base::Absolute => return bits(offset),
            // A function that exists only at comptime cannot be called through a pointer, but those can be compared.
            Base::Constant(value)
                if let ValueKind::Function(id) = self.pool.get(value)
                    && !self.exists_at_run_time(id)? =>
            {
                return bits(DANGLING - 1 - id.index() as u64);
            }
            _ => {}
        }
        self.global_for(base)?.map_or(bits(DANGLING), |global| Ok(ConstantKind::Address { global, offset }))
    }

    /// The id of the text of some assembly.
    pub fn intern_template(&mut self, template: ir::Template) -> ir::TemplateId {
        let templates = &mut self.program.module.templates;
        *self.program.lowered.templates.entry(template).or_insert_with_key(|template| templates.push(template.clone()))
    }

    /// The position of a string among the module's texts.
    pub fn intern_text(&mut self, text: &'a str) -> u32 {
        let texts = &mut self.program.module.texts;
        *self.program.lowered.texts.entry(text).or_insert_with(|| {
            texts.push(text.into());
            texts.len() as u32 - 1
        })
    }
}
