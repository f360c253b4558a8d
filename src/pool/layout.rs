//! Sizes, alignments and offsets, as Zig gives them on SPIR-V targets.

use std::cmp::Reverse;

use super::{ContainerKind, Field, GpuType, Packing, PointerSize, Pool, Resolved, Type, TypeKind, Value, ValueKind};

#[derive(Clone, Copy, Debug)]
pub struct Layout<'a> {
    /// Nominal for comptime-only types, images and samplers. Saturates for absurdly large types.
    pub size: u64,
    pub alignment: u32,
    pub is_comptime_only: bool,
    /// False for `noreturn`, opaque types and whatever must contain one.
    pub is_instantiable: bool,
    /// Whether it is a runtime array, or a struct that ends in one.
    pub is_unsized: bool,
    /// The number of logical bits, for the types that have one.
    pub bit_size: Option<u64>,
    /// The only value of a type that needs no storage.
    pub sole_value: Option<Value>,
    /// Of each field of a struct, in bits if it is packed. An optional, an error union and a union have two:
    /// that of the payload, then that of the flag, the error or the tag.
    pub offsets: &'a [u64],
}

/// How an optional tells null from a payload.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OptionalShape {
    /// The payload is a pointer, a slice or an error, and zero is null.
    Niche,
    /// A bool follows the payload.
    Flagged,
    /// The payload has no values.
    AlwaysNull,
}

impl Layout<'_> {
    const fn plain(size: u64, alignment: u32) -> Self {
        Self {
            size,
            alignment,
            is_comptime_only: false,
            is_instantiable: true,
            is_unsized: false,
            bit_size: None,
            sole_value: None,
            offsets: &[],
        }
    }

    const fn comptime_only(size: u64) -> Self {
        Self { is_comptime_only: true, ..Self::plain(size, 1) }
    }

    const UNINSTANTIABLE: Self = Self { is_instantiable: false, ..Self::plain(0, 1) };

    fn of_integer(bits: u16) -> Self {
        match u64::from(bits).div_ceil(8) {
            0 => Self::plain(0, 1),
            bytes @ ..=16 => Self::plain(bytes.next_power_of_two(), bytes.next_power_of_two() as u32),
            bytes => Self::plain(bytes.next_multiple_of(16), 16),
        }
    }
}

fn align_up(offset: u64, alignment: u32) -> u64 {
    offset.checked_next_multiple_of(alignment.into()).unwrap_or(u64::MAX)
}

impl<'a> Pool<'a> {
    /// `None` until the type is [laid out](Self::lay_out).
    #[inline]
    pub fn known_layout(&self, ty: Type) -> Option<&'a Layout<'a>> {
        self.layouts[ty]
    }

    /// The types that a type holds by value.
    pub fn components(&self, whole: Resolved) -> Vec<Type> {
        match self.kind(whole.ty) {
            TypeKind::Array(array) => vec![array.element],
            TypeKind::Optional(child)
            | TypeKind::ErrorUnion { payload: child, .. }
            | TypeKind::Gpu(GpuType::RuntimeArray(child)) => vec![child],
            TypeKind::Tuple(_) | TypeKind::Container(_) => {
                whole.fields.iter().filter(|field| !field.is_comptime).map(|field| field.ty).chain(whole.tag).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Its [components](Self::components) must be laid out.
    pub fn lay_out(&mut self, whole: Resolved) -> &'a Layout<'a> {
        self.layout(whole.ty)
    }

    /// Every container that `ty` holds by value must be defined.
    pub(super) fn layout(&mut self, ty: Type) -> &'a Layout<'a> {
        if let Some(layout) = self.layouts[ty] {
            return layout;
        }
        let storage = self.compute_layout(ty);
        let last_part = self.fields(ty).last().map(|field| field.ty).or(self.as_array(ty).map(|array| array.element));
        let last_part = last_part.and_then(|part| self.layouts[part]);
        let layout = Layout {
            is_unsized: self.as_runtime_array(ty).is_some() || last_part.is_some_and(|last| last.is_unsized),
            bit_size: self.compute_bit_size(ty),
            sole_value: self.compute_sole_value(ty, &storage),
            ..storage
        };
        self.held_extents[ty] = self.held_extent(ty);
        self.layouts[ty].insert(self.arena.alloc(layout))
    }

    pub(super) fn size_of(&mut self, ty: Type) -> u64 {
        self.layout(ty).size
    }

    fn compute_layout(&mut self, ty: Type) -> Layout<'a> {
        match self.kind(ty) {
            TypeKind::Void => Layout::plain(0, 1),
            TypeKind::Bool | TypeKind::Gpu(GpuType::Opaque(..)) => Layout::plain(1, 1),
            TypeKind::Noreturn | TypeKind::Anyopaque => Layout::UNINSTANTIABLE,
            TypeKind::Null | TypeKind::Undefined => Layout::comptime_only(0),
            TypeKind::Type
            | TypeKind::ComptimeInt
            | TypeKind::ComptimeFloat
            | TypeKind::EnumLiteral
            | TypeKind::Function(_) => Layout::comptime_only(1),
            TypeKind::Int(int) => Layout::of_integer(int.bits),
            TypeKind::Float { bits, .. } => Layout::plain(Layout::of_integer(bits).size, u32::from(bits / 8).min(8)),
            TypeKind::ErrorSet(_) => Layout::plain(2, 2),
            TypeKind::Pointer(pointer) => {
                let word = self.layout(Type::USIZE);
                Layout::plain(word.size << u8::from(pointer.is_slice()), word.alignment)
            }
            TypeKind::Array(array) => match (self.layout(array.element), array.length_with_sentinel()) {
                (element, 0) => Layout::plain(0, element.alignment),
                (element, count) => Layout { size: element.size.saturating_mul(count), offsets: &[], ..*element },
            },
            TypeKind::Vector { length, element } => match self.size_of(element) * u64::from(length) {
                0 => Layout::plain(0, 1),
                // Zig packs the bits of lanes and aligns to the result. Lanes are kept apart here, so a vector of
                // bools or odd integers can be larger than Zig's.
                bytes => {
                    let packed = self.compute_bit_size(ty).map_or(bytes, |bits| bits.div_ceil(8));
                    Layout::plain(bytes.next_power_of_two(), packed.next_power_of_two().min(1 << 29) as u32)
                }
            },
            TypeKind::Gpu(GpuType::RuntimeArray(element)) => Layout::plain(0, self.layout(element).alignment),
            TypeKind::Optional(child) => self.optional_layout(child),
            TypeKind::ErrorUnion { payload, .. } => {
                let payload = *self.layout(payload);
                Layout { is_instantiable: true, ..self.tagged_layout(payload, Layout::plain(2, 2)) }
            }
            TypeKind::Tuple(fields) => self.struct_layout(fields, Packing::Auto),
            TypeKind::Container(id) => self.container_layout(ty, self.containers[id].kind),
        }
    }

    /// `child` must be laid out.
    pub fn optional_shape(&mut self, child: Type) -> OptionalShape {
        match self.kind(child) {
            TypeKind::Pointer(pointer) if !pointer.allows_zero && pointer.size != PointerSize::C => {
                OptionalShape::Niche
            }
            TypeKind::ErrorSet(_) => OptionalShape::Niche,
            _ if self.layout(child).is_instantiable => OptionalShape::Flagged,
            _ => OptionalShape::AlwaysNull,
        }
    }

    fn optional_layout(&mut self, child: Type) -> Layout<'a> {
        let payload = *self.layout(child);
        match self.optional_shape(child) {
            OptionalShape::Niche => Layout { offsets: &[0, 0], ..payload },
            OptionalShape::AlwaysNull => Layout { offsets: &[0, 0], ..Layout::plain(0, 1) },
            OptionalShape::Flagged => {
                let size = payload.size.saturating_add(payload.alignment.into());
                Layout { size, offsets: self.arena.alloc([0, payload.size]), ..payload }
            }
        }
    }

    /// A payload beside a tag, the more aligned one first.
    fn tagged_layout(&mut self, payload: Layout<'a>, tag: Layout<'a>) -> Layout<'a> {
        let offsets = if payload.alignment > tag.alignment {
            [0, align_up(payload.size, tag.alignment)]
        } else {
            [align_up(tag.size, payload.alignment), 0]
        };
        let alignment = payload.alignment.max(tag.alignment);
        let end = offsets[0].saturating_add(payload.size).max(offsets[1].saturating_add(tag.size));
        Layout { size: align_up(end, alignment), alignment, offsets: self.arena.alloc(offsets), ..payload }
    }

    fn container_layout(&mut self, ty: Type, kind: ContainerKind) -> Layout<'a> {
        let members = self.members(ty);
        match (kind, members.backing) {
            (ContainerKind::Opaque, _) => Layout::UNINSTANTIABLE,
            (ContainerKind::Enum, Some(backing)) => *self.layout(backing),
            (_, Some(backing)) => {
                let mut next = 0;
                let arena = self.arena;
                let offsets = arena.alloc_slice_fill_iter(members.fields.iter().map(|field| {
                    let width =
                        if kind == ContainerKind::Struct { self.layout(field.ty).bit_size.unwrap_or(0) } else { 0 };
                    next += width;
                    next - width
                }));
                Layout { offsets, ..*self.layout(backing) }
            }
            (ContainerKind::Union, None) => {
                let payload = self.union_payload_layout(members.fields);
                match members.tag.map(|tag| *self.layout(tag)) {
                    Some(tag) => self.tagged_layout(payload, tag),
                    None => Layout { size: align_up(payload.size, payload.alignment), offsets: &[0, 0], ..payload },
                }
            }
            _ => self.struct_layout(members.fields, self.packing(ty)),
        }
    }

    /// Of the fields of a laid-out union. Its size is that of the largest field, without padding.
    pub fn union_payload_layout(&mut self, fields: &[Field]) -> Layout<'a> {
        fields.iter().fold(Layout::UNINSTANTIABLE, |all, field| {
            let one = self.layout(field.ty);
            Layout {
                size: all.size.max(one.size),
                alignment: all.alignment.max(field.alignment.unwrap_or(one.alignment)),
                is_comptime_only: all.is_comptime_only || one.is_comptime_only,
                is_instantiable: all.is_instantiable || one.is_instantiable,
                ..all
            }
        })
    }

    fn struct_layout(&mut self, fields: &[Field], packing: Packing) -> Layout<'a> {
        let mut stored: Vec<(usize, Layout)> = Vec::with_capacity(fields.len());
        for (index, field) in fields.iter().enumerate().filter(|(_, field)| !field.is_comptime) {
            let layout = self.layout(field.ty);
            stored.push((index, Layout { alignment: field.alignment.unwrap_or(layout.alignment), ..*layout }));
        }
        if packing == Packing::Auto {
            stored.sort_by_key(|(_, layout)| Reverse(layout.alignment));
        }
        let offsets = self.arena.alloc_slice_fill_copy(fields.len(), 0);
        let mut whole = Layout::plain(0, 1);
        for (index, field) in stored {
            offsets[index] = align_up(whole.size, field.alignment);
            whole.size = offsets[index].saturating_add(field.size);
            whole.alignment = whole.alignment.max(field.alignment);
            whole.is_comptime_only |= field.is_comptime_only;
            whole.is_instantiable &= field.is_instantiable;
        }
        Layout { size: align_up(whole.size, whole.alignment), offsets, ..whole }
    }

    fn compute_bit_size(&mut self, ty: Type) -> Option<u64> {
        match self.kind(ty) {
            TypeKind::Void => Some(0),
            TypeKind::Bool => Some(1),
            TypeKind::Int(int) => Some(int.bits.into()),
            TypeKind::Float { bits, .. } => Some(bits.into()),
            TypeKind::ErrorSet(_) => Some(16),
            TypeKind::Pointer(_) | TypeKind::Optional(_) if self.is_address(ty) => Some(self.pointer_bits.into()),
            TypeKind::Array(array) => self.layout(array.element).bit_size?.checked_mul(array.length_with_sentinel()),
            TypeKind::Vector { length, element } => Some(self.layout(element).bit_size? * u64::from(length)),
            TypeKind::Container(_) => self.layout(self.members(ty).backing?).bit_size,
            _ => None,
        }
    }

    /// Whether a value of `ty` is one address: a pointer that is no slice, or an optional one with 0 for null.
    pub fn is_address(&self, ty: Type) -> bool {
        let is_optional = self.as_optional(ty).is_some();
        self.as_maybe_optional_pointer(ty)
            .is_some_and(|pointer| !(pointer.is_slice() || (is_optional && pointer.allows_zero)))
    }

    /// Whether Zig defines what the bytes of `ty` are.
    pub(super) fn has_defined_layout(&self, ty: Type) -> bool {
        match self.kind(ty) {
            TypeKind::Void | TypeKind::Bool | TypeKind::Int(_) | TypeKind::Float { .. } | TypeKind::Vector { .. } => {
                true
            }
            TypeKind::Array(array) => self.has_defined_layout(array.element),
            TypeKind::Container(_) => self.packing(ty) != Packing::Auto || self.members(ty).backing_is_explicit,
            _ => self.is_address(ty),
        }
    }

    fn compute_sole_value(&mut self, ty: Type, layout: &Layout) -> Option<Value> {
        if layout.size != 0 || !layout.is_instantiable {
            return None;
        }
        Some(match self.kind(ty) {
            TypeKind::Void => Value::VOID,
            TypeKind::Null => Value::NULL,
            TypeKind::Undefined => Value::UNDEFINED,
            TypeKind::Int(_) => self.int(ty, 0),
            TypeKind::Optional(_) => self.optional(ty, None),
            TypeKind::Array(_) | TypeKind::Vector { .. } if self.field_count(ty) == 0 => self.aggregate(ty, &[]),
            TypeKind::Array(_) | TypeKind::Vector { .. } => {
                let item = self.layout(self.field_type(ty, 0)).sole_value?;
                self.repeated(ty, item)
            }
            TypeKind::Container(_) if self.members(ty).backing.is_some() => self.int(ty, 0),
            TypeKind::Container(_) if self.is_union(ty) => {
                let mut fields = self.fields(ty).iter().zip(0..);
                let (payload, field) = fields.find_map(|(field, at)| Some((self.layout(field.ty).sole_value?, at)))?;
                self.value(ty, ValueKind::Union { field, payload })
            }
            TypeKind::Tuple(_) | TypeKind::Container(_) => {
                let fields = self.fields(ty);
                let sole =
                    |field: &Field| if field.is_comptime { field.default } else { self.layout(field.ty).sole_value };
                let items = fields.iter().map(sole).collect::<Option<Vec<_>>>()?;
                self.aggregate(ty, &items)
            }
            _ => return None,
        })
    }
}
