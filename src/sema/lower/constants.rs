//! Lowering comptime values to constants, and what they point to to globals.

use dashu_int::UBig;

use crate::diagnostic::Error;
use crate::gpu::Qualifiers;
use crate::index::Id;
use crate::ir::{self, Constant, ConstantId, ConstantKind, Definition, Op, Space};
use crate::pool::{Address, Base, Cell, DeclarationId, OptionalShape, Type, TypeKind, Value, ValueKind};
use crate::sema::{Outcome, Sema};
use crate::source::Span;
use crate::syntax::ast::Modifier;

/// What has no storage gets an address that is aligned for anything, and belongs to no variable.
const DANGLING: u64 = 1 << 30;

impl Sema<'_> {
    /// The instruction that yields a value whose type has a size.
    pub(in crate::sema) fn lower_operand(&mut self, value: Value) -> Outcome<(Op, ir::Type)> {
        let zig_type = self.pool.type_of(value);
        if self.is_comptime_only(zig_type)? {
            return self
                .fail(format!("{} exists only at comptime, but this is needed at run time", self.show(zig_type)));
        }
        let ty = self.lower_type(zig_type)?;
        let op = match (ty, self.pool.get(value)) {
            (ir::Type::Scalar(scalar), ValueKind::Int(small @ 0..)) if scalar.size() <= 8 => Op::Bits(small as u64),
            (ir::Type::Scalar(scalar), _) if scalar.size() <= 8 && !self.pool.is_undefined(value) => {
                Op::Bits(self.scalar_bits(value).try_into().unwrap_or(0))
            }
            _ if self.unit.is_hypothetical => Op::Unreachable,
            _ => Op::Constant(self.lower_value(value)?),
        };
        Ok((op, ty))
    }

    /// Zero, or a null pointer, although `ty` itself may not allow it.
    pub(in crate::sema) fn runtime_zero(&mut self, ty: Type) -> Outcome<ir::ValueId> {
        let ty = self.lower_type(ty)?;
        let op = if matches!(ty, ir::Type::Scalar(_)) {
            Op::Bits(0)
        } else {
            Op::Constant(self.intern(ty, ConstantKind::Bits(UBig::ZERO)))
        };
        self.emit(op, ty)
    }

    fn intern(&mut self, ty: ir::Type, kind: ConstantKind) -> ConstantId {
        let constants = &mut self.module.constants;
        *self
            .lowered
            .constants
            .entry(Constant { ty, kind })
            .or_insert_with_key(|constant| constants.push(constant.clone()))
    }

    fn scalar_bits(&mut self, value: Value) -> UBig {
        let inner = self.pool.payload(value).unwrap_or(value);
        self.pool.bits_of(inner).unwrap_or_default()
    }

    fn lower_value(&mut self, value: Value) -> Outcome<ConstantId> {
        if let Some(&constant) = self.lowered.values.get(&value) {
            return Ok(constant);
        }
        let ty = self.lower_type(self.pool.type_of(value))?;
        let kind = match ty {
            _ if self.pool.is_undefined(value) => ConstantKind::Undefined,
            ir::Type::Scalar(_) => ConstantKind::Bits(self.scalar_bits(value)),
            ir::Type::Pointer(..) => {
                self.pool.address(value).map_or(Ok(ConstantKind::Undefined), |address| self.lower_address(address))?
            }
            _ => self.with_stack(|sema| sema.lower_aggregate(value))?,
        };
        let constant = self.intern(ty, kind);
        self.lowered.values.insert(value, constant);
        Ok(constant)
    }

    fn lower_aggregate(&mut self, value: Value) -> Outcome<ConstantKind> {
        let ty = self.pool.type_of(value);
        let parts = match (self.pool.kind(ty), self.pool.get(value)) {
            (_, ValueKind::Repeated(item)) if self.pool.as_array(ty).is_none_or(|array| array.sentinel.is_none()) => {
                return self.lower_value(item).map(ConstantKind::Repeated);
            }
            (TypeKind::Array(_) | TypeKind::Vector { .. }, _) => {
                let count = self.pool.as_sequence(ty).map_or(0, |array| array.length_with_sentinel());
                self.pool.reserve_items(count);
                let items = (0..count).map(|index| {
                    let item = self.pool.item(value, index);
                    self.lower_value(item)
                });
                return items.collect::<Outcome<_>>().map(ConstantKind::Composite);
            }
            (TypeKind::Optional(child), _) if self.pool.optional_shape(child) == OptionalShape::Niche => {
                let slice = self.pool.payload(value).unwrap_or_else(|| self.pool.slice(child, Address::NULL, 0));
                let constant = self.lower_value(slice)?;
                return Ok(self.module.constants[constant].kind.clone());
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
            _ => self.pool.items(value),
        };
        let stored = self.lower(ty)?.members.iter().zip(parts).filter(|(member, _)| member.is_some());
        stored.map(|(_, part)| self.lower_value(part)).collect::<Outcome<_>>().map(ConstantKind::Composite)
    }

    fn lower_union(&mut self, value: Value) -> Outcome<ConstantKind> {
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
        if let (Some(tag), Some(_)) = (self.pool.body(ty).tag, self.lower(ty)?.members[1]) {
            let tag = self.pool.enum_value(tag, field);
            members.push(self.lower_value(tag)?);
        }
        Ok(ConstantKind::Composite(members.into()))
    }

    /// An extern union that is only bytes, read through the largest field that holds them.
    fn widest_field(&mut self, union: Value) -> Outcome<(usize, Value)> {
        let fields = self.pool.fields(self.pool.type_of(union));
        let readings = fields.iter().enumerate().filter_map(|(index, field)| {
            let payload = self.pool.read(&Cell::Whole(union), 0, field.ty).ok()?;
            Some(((!self.pool.is_undefined(payload), self.pool.size_of(field.ty)), (index, payload)))
        });
        let widest = readings.max_by_key(|reading| reading.0).map(|reading| reading.1);
        widest.map_or_else(|| self.fail("no field of this union can hold its bytes"), Ok)
    }

    fn lower_address(&mut self, Address { base, offset }: Address) -> Outcome<ConstantKind> {
        let bits = |address: u64| Ok(ConstantKind::Bits(address.into()));
        match base {
            Base::Absolute => return bits(offset),
            // A function is never called through a run-time pointer, but such pointers can be compared.
            Base::Constant(value) if let ValueKind::Function(id) = self.pool.get(value) => {
                return bits(DANGLING + 1 + id.index() as u64);
            }
            _ => {}
        }
        self.global_for(base)?.map_or(bits(DANGLING), |global| Ok(ConstantKind::Address { global, offset }))
    }

    /// Records a cast of a comptime-known pointer, whether or not what it points into has become a global yet.
    pub(in crate::sema) fn mark_base_as_cast(&mut self, base: Base) {
        self.lowered.cast_bases.insert(base);
        if let Some(&global) = self.lowered.globals.get(&base) {
            self.module.globals[global].is_cast = true;
        }
    }

    /// `None` for what needs no storage.
    fn global_for(&mut self, base: Base) -> Outcome<Option<ir::GlobalId>> {
        if let Some(&global) = self.lowered.globals.get(&base) {
            return Ok(Some(global));
        }
        let global = match base {
            Base::Constant(value) => self.constant_global("", self.pool.type_of(value))?,
            Base::Declaration(declaration) => self.declaration_global(declaration)?,
            Base::Extern(id) => self.extern_global(id)?,
            Base::Allocation(id) => {
                let error = Error::new(self.here, "a pointer to a comptime variable cannot be used at run time");
                return self.raise(
                    error
                        .note(self.allocations[id].span, "the variable is declared here")
                        .help("copy it to a 'const', and point to that"),
                );
            }
            Base::Absolute => return Ok(None),
        };
        if global.ty == ir::Type::Void {
            return Ok(None);
        }
        let id = self.module.globals.push(ir::Global { is_cast: self.lowered.cast_bases.contains(&base), ..global });
        self.lowered.globals.insert(base, id);
        let initial = match base {
            Base::Constant(value) => value,
            Base::Declaration(id) if self.declarations[id].syntax.modifier != Modifier::Extern => {
                self.declaration_value(id)?
            }
            _ => return Ok(Some(id)),
        };
        self.module.globals[id].initializer = Some(self.lower_value(initial)?);
        Ok(Some(id))
    }

    pub(in crate::sema) fn constant_global(&mut self, name: &str, ty: Type) -> Outcome<ir::Global> {
        Ok(ir::Global {
            name: name.into(),
            ty: self.lower_type(ty)?,
            space: Space::Private,
            is_constant: true,
            is_cast: false,
            initializer: None,
            decoration: None,
            qualifiers: Qualifiers::default(),
            alignment: self.layout(ty)?.alignment.into(),
            span: self.here,
        })
    }

    fn declaration_global(&mut self, declaration: DeclarationId) -> Outcome<ir::Global> {
        let pointer = self.declaration_pointer(declaration)?;
        Ok(ir::Global {
            space: self.lower_space(pointer.space),
            is_constant: pointer.is_const,
            alignment: self.pointer_alignment(pointer)?.into(),
            span: self.declarations[declaration].syntax.name().map_or(self.here, |name| name.span),
            ..self.constant_global(&self.declaration_name(declaration), pointer.child)?
        })
    }

    /// The address of the table of error names.
    pub(in crate::sema) fn error_name_table(&mut self) -> Outcome<ir::ValueId> {
        let global = match self.lowered.error_names {
            Some(global) => global,
            None => {
                let string = self.terminated_string_type();
                let table = self.constant_global("error_names", string)?;
                *self.lowered.error_names.insert(self.module.globals.push(table))
            }
        };
        let ty = ir::Type::Pointer(Space::Private, None);
        let address = self.intern(ty, ConstantKind::Address { global, offset: 0 });
        self.emit(Op::Constant(address), ty)
    }

    pub(in crate::sema) fn finish_error_names(&mut self) -> Outcome<()> {
        let names: Vec<_> = self.pool.error_names().collect();
        self.module.error_names = names.iter().map(|&name| name.into()).collect();
        let Some(global) = self.lowered.error_names else { return Ok(()) };
        self.here = Span::default();
        let entries = std::iter::once("").chain(names).map(|name| {
            let string = self.terminated_string(name);
            self.lower_value(string)
        });
        let entries = entries.collect::<Outcome<Box<[_]>>>()?;
        let (element, stride) = (self.module.globals[global].ty, 2 * self.size_of(Type::USIZE)?);
        let ty = self.define(Definition::Array { element, length: entries.len() as u32, stride });
        self.module.globals[global].initializer = Some(self.intern(ty, ConstantKind::Composite(entries)));
        self.module.globals[global].ty = ty;
        Ok(())
    }
}
