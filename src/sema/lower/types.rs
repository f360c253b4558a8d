//! Lowering types. Whatever needs no storage, or exists only at comptime, becomes `Void`.

use crate::index::Id;
use crate::ir::{self, Definition, Scalar};
use crate::pool::{Field, GpuType, OptionalShape, Packing, Pointer, Type, TypeKind};
use crate::sema::lower::Shape;
use crate::sema::{Answer, Query};
use crate::source::Span;

fn plain(ty: ir::Type) -> Shape<'static> {
    Shape { ty, members: &[] }
}

fn integer(signed: bool, bits: u16) -> ir::Type {
    ir::Type::Scalar(Scalar::Int { signed, bits })
}

impl<'a> Query<'_, 'a> {
    /// What a type is in the IR.
    pub fn lower_type(&mut self, ty: Type) -> Answer<ir::Type> {
        Ok(self.lower(ty)?.ty)
    }

    /// What a type is in the IR, and where its parts went.
    #[inline]
    pub fn lower(&mut self, ty: Type) -> Answer<Shape<'a>> {
        match self.program.lowered.types.get(ty.index()) {
            Some(&Some(shape)) => Ok(shape),
            _ => self.lower_anew(ty),
        }
    }

    #[cold]
    fn lower_anew(&mut self, ty: Type) -> Answer<Shape<'a>> {
        self.check_stack()?;
        let shape = self.compute_shape(ty)?;
        let types = &mut self.program.lowered.types;
        types.resize(types.len().max(ty.index() + 1), None);
        types[ty.index()] = Some(shape);
        Ok(shape)
    }

    fn compute_shape(&mut self, ty: Type) -> Answer<Shape<'a>> {
        let layout = self.layout(ty)?;
        if layout.size == 0 && !layout.is_unsized {
            return Ok(plain(ir::Type::Void));
        }
        let part = |this: &mut Self, name, part: Type, index: usize| {
            this.member_for(&Field::new(name, part), layout.offsets[index])
        };
        let (name, parts) = match self.pool.kind(ty) {
            TypeKind::Pointer(slice) if slice.is_slice() => {
                let many = self.pool.many_pointer_type(slice);
                (
                    "Slice",
                    vec![
                        self.member_for(&Field::new("ptr", many), 0)?,
                        self.member_for(&Field::new("len", Type::USIZE), layout.size / 2)?,
                    ],
                )
            }
            TypeKind::Optional(child) if self.pool.optional_shape(child) == OptionalShape::Niche => {
                return self.lower(child);
            }
            TypeKind::Optional(child) => {
                ("Optional", vec![part(self, "payload", child, 0)?, part(self, "is_present", Type::BOOL, 1)?])
            }
            TypeKind::ErrorUnion { payload, .. } => {
                ("ErrorUnion", vec![part(self, "payload", payload, 0)?, part(self, "code", Type::U16, 1)?])
            }
            TypeKind::Container(_) if self.pool.is_packed(ty) => {
                let storage = self.storage_integer(ty)?;
                return self.lower(storage);
            }
            TypeKind::Container(_) if self.pool.is_enum(ty) => {
                let backing = self.members(ty)?.backing.unwrap_or(Type::VOID);
                return self.lower(backing);
            }
            TypeKind::Container(id) if self.pool.is_union(ty) => {
                let (variants, tag) = (self.lower_variants(ty)?.ty, self.members(ty)?.tag.unwrap_or(Type::VOID));
                let payload = ir::Member {
                    name: "payload".into(),
                    ty: variants,
                    offset: layout.offsets[0],
                    span: Span::default(),
                };
                (self.pool.containers[id].name, vec![payload, part(self, "tag", tag, 1)?])
            }
            TypeKind::Container(_) | TypeKind::Tuple(_) => {
                let members =
                    self.fields(ty)?.iter().zip(layout.offsets).map(|(field, &offset)| self.member_for(field, offset));
                let members = members.collect::<Answer<Vec<_>>>()?;
                (self.pool.container(ty).map_or("Tuple", |container| container.name), members)
            }
            kind => return self.lower_unstructured(kind).map(plain),
        };
        let span = self.pool.container(ty).map(|container| container.span).unwrap_or_default();
        let record = ir::Record {
            name: name.into(),
            members: parts,
            size: layout.size,
            alignment: layout.alignment.into(),
            span,
        };
        Ok(self.define_record(record, Definition::Struct))
    }

    fn member_for(&mut self, field: &Field, offset: u64) -> Answer<ir::Member> {
        let ty = if field.is_comptime { ir::Type::Void } else { self.lower_type(field.ty)? };
        // An error about a field of the library's is shown at the user's field or variable that holds it.
        let span = if self.program.is_users(field.span) { field.span } else { Span::default() };
        Ok(ir::Member { name: field.name.into(), ty, offset, span })
    }

    /// Drops the members without storage, and notes where the others went.
    fn define_record(&mut self, mut record: ir::Record, wrap: impl FnOnce(ir::Record) -> Definition) -> Shape<'a> {
        let mut positions = 0..;
        let members = self.program.arena.alloc_slice_fill_iter(
            record.members.iter().map(|member| if member.ty == ir::Type::Void { None } else { positions.next() }),
        );
        record.members.retain(|member| member.ty != ir::Type::Void);
        Shape { ty: if record.members.is_empty() { ir::Type::Void } else { self.define(wrap(record)) }, members }
    }

    /// The type for a definition. Equal definitions give one type.
    pub(super) fn define(&mut self, definition: Definition) -> ir::Type {
        let definitions = &mut self.program.module.definitions;
        ir::Type::Defined(
            *self
                .program
                .lowered
                .definitions
                .entry(definition)
                .or_insert_with_key(|definition| definitions.push(definition.clone())),
        )
    }

    /// The overlapping fields of a union that is not packed.
    pub fn lower_variants(&mut self, union: Type) -> Answer<Shape<'a>> {
        if let Some(&shape) = self.program.lowered.variants.get(&union) {
            return Ok(shape);
        }
        self.layout(union)?;
        let fields = self.fields(union)?;
        let members = fields.iter().map(|field| self.member_for(field, 0)).collect::<Answer<Vec<_>>>()?;
        let layout = self.pool.union_payload_layout(fields);
        let span = self.pool.container(union).map(|container| container.span).unwrap_or_default();
        let record = ir::Record {
            name: self.pool.type_name(union),
            members,
            size: layout.size,
            alignment: layout.alignment.into(),
            span,
        };
        let exclusive = self.pool.packing(union) == Packing::Auto;
        let shape = self.define_record(record, |record| Definition::Union { record, exclusive });
        self.program.lowered.variants.insert(union, shape);
        Ok(shape)
    }

    fn lower_unstructured(&mut self, kind: TypeKind<'a>) -> Answer<ir::Type> {
        Ok(match kind {
            TypeKind::Bool => ir::Type::BOOL,
            TypeKind::Int(int) => integer(int.signed, int.bits),
            TypeKind::Float { bits: bits @ ..=64, .. } => ir::Type::Scalar(Scalar::Float { bits }),
            TypeKind::Float { bits, .. } => integer(false, bits),
            TypeKind::ErrorSet(_) => integer(false, 16),
            TypeKind::Pointer(pointer) => self.lower_pointer(pointer)?,
            TypeKind::Array(array) => self.lower_array(array.element, array.length_with_sentinel())?,
            TypeKind::Vector { length, element } => match self.lower_type(element)? {
                ir::Type::Scalar(scalar) => ir::Type::Vector(scalar, self.checked_length(element, length.into())?),
                _ => self.lower_array(element, length.into())?,
            },
            TypeKind::Gpu(GpuType::Opaque(opaque, _)) => self.define(Definition::Opaque(opaque)),
            TypeKind::Gpu(GpuType::RuntimeArray(element)) => {
                let definition =
                    Definition::RuntimeArray { element: self.lower_type(element)?, stride: self.stride_of(element)? };
                self.define(definition)
            }
            _ => ir::Type::Void,
        })
    }

    /// How far apart the items of an array are.
    pub fn stride_of(&mut self, element: Type) -> Answer<u64> {
        let layout = self.layout(element)?;
        Ok(if layout.is_unsized { ir::BUFFER_STRIDE } else { layout.size })
    }

    fn lower_array(&mut self, element: Type, length: u64) -> Answer<ir::Type> {
        let (lowered, stride) = (self.lower_type(element)?, self.stride_of(element)?);
        if lowered == ir::Type::Void {
            return Ok(lowered);
        }
        let length = self.checked_length(element, length)?;
        Ok(self.define(Definition::Array { element: lowered, length, stride }))
    }

    /// The IR keeps the length `u32::MAX` for runtime arrays.
    fn checked_length(&mut self, element: Type, length: u64) -> Answer<u32> {
        if length.saturating_mul(self.size_of(element)?) >= u32::MAX.into() {
            return self.fail(format!("{length} items of {} are past the limit of 4 GiB", self.show(element)));
        }
        Ok(length as u32)
    }

    /// Only physical pointers can be seen by the host, so only they keep their pointee.
    fn lower_pointer(&mut self, pointer: Pointer) -> Answer<ir::Type> {
        let space = pointer.space.memory(self.program.target.os);
        let is_physical = space.is_physical(self.program.target.os);
        if !is_physical || self.size_of(pointer.child)? == 0 || self.is_comptime_only(pointer.child)? {
            return Ok(ir::Type::Pointer(space, None));
        }
        let pointee = match self.program.lowered.pointees.get(&pointer.child) {
            Some(&pointee) => pointee,
            None => {
                let pointee = self.program.module.pointees.push(ir::Type::Void);
                self.program.lowered.pointees.insert(pointer.child, pointee);
                self.program.module.pointees[pointee] = self.lower_type(pointer.child)?;
                pointee
            }
        };
        Ok(ir::Type::Pointer(space, Some(pointee)))
    }
}
