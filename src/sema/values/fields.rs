//! The fields of values, and pointers to them.

use crate::pool::{Address, AddressSpace, Base, BitRange, Packing, Pointer, Type};
use crate::sema::values::places::{Intent, Place};
use crate::sema::values::pointers::alignment_at;
use crate::sema::{Body, Operand, Outcome};

impl Body<'_, '_> {
    /// A field of a struct, a tuple or a union.
    pub fn field(&mut self, object: Place, index: usize, intent: Intent) -> Outcome<Place> {
        let ty = self.place_type(object)?;
        let object = self.value_or_memory(object, intent)?;
        if self.pool.is_union(ty) {
            self.check_active_field(object, index)?;
        }
        self.unchecked_field(object, index)
    }

    /// A field of a place that is a value or memory. That of a union is taken to be active.
    pub fn unchecked_field(&mut self, object: Place, index: usize) -> Outcome<Place> {
        match object {
            Place::Value(value) if self.pool.is_union(value.ty) => self.union_payload(value, index).map(Place::Value),
            Place::Value(value) => self.extract(value, index as u64).map(Place::Value),
            _ => {
                let pointer = self.address(object)?;
                self.field_pointer(pointer, index).map(Place::Memory)
            }
        }
    }

    /// A pointer to a field of the struct, the tuple or the union that `object` points to.
    pub fn field_pointer(&mut self, object: Operand, index: usize) -> Outcome {
        let parent = self.pointer_of(object);
        let (pointer, offset) = self.field_pointer_type(parent, index)?;
        let field = self.fields(parent.child)?[index];
        match field.default {
            Some(value) if field.is_comptime => Ok(self.pointer_at(pointer, Address::of(Base::Constant(value)))),
            _ => self.offset_pointer(object, offset as i64, pointer),
        }
    }

    /// The type of a pointer to a field, and the bytes from its parent's address to its own.
    pub fn field_pointer_type(&mut self, parent: Pointer, index: usize) -> Outcome<(Pointer, u64)> {
        let layout = self.layout(parent.child)?;
        let field = self.fields(parent.child)?[index];
        let pointer = parent.to_one(field.ty);
        let packing = self.pool.packing(parent.child);
        let offset = layout.offsets[if self.pool.is_union(parent.child) { 0 } else { index }];
        let parent_alignment = parent.alignment.unwrap_or(layout.alignment);
        if field.is_comptime {
            return Ok((Pointer { space: AddressSpace::Generic, alignment: None, ..pointer }, 0));
        }
        let natural = self.layout(field.ty)?.alignment;
        let (alignment, is_implied) = match packing {
            Packing::Auto => (parent_alignment.min(field.alignment.unwrap_or(natural)), true),
            Packing::Extern => (alignment_at(parent_alignment, offset), parent.alignment.is_none()),
            Packing::Packed => (parent_alignment, parent.alignment.is_none()),
        };
        let is_natural = is_implied && alignment == natural && field.alignment.is_none();
        let pointer = Pointer { alignment: (!is_natural).then_some(alignment), ..pointer };
        if packing != Packing::Packed {
            return Ok((pointer, offset));
        }
        let host_bytes = self.layout(parent.child)?.bit_size.unwrap_or(0).div_ceil(8) as u16;
        let outer = parent.bit_range.unwrap_or(BitRange { offset: 0, host_bytes });
        if self.layout(field.ty)?.bit_size == Some(u64::from(outer.host_bytes) * 8) {
            return Ok((pointer, 0));
        }
        let bit_range = Some(BitRange { offset: outer.offset + offset as u16, ..outer });
        Ok((Pointer { bit_range, alignment: Some(alignment), ..pointer }, 0))
    }

    /// A pointer to a part of an optional, an error union or a slice.
    pub fn part_pointer(&mut self, whole: Operand, offset: u64, ty: Type) -> Outcome {
        let parent = self.pointer_of(whole);
        let natural = self.layout(ty)?.alignment;
        let alignment = parent.alignment.map(|alignment| alignment.min(natural));
        self.offset_pointer(whole, offset as i64, Pointer { alignment, ..parent.to_one(ty) })
    }

    /// The `len` or the `ptr` of a slice.
    pub fn slice_field(&mut self, object: Place, slice: Pointer, is_length: bool, intent: Intent) -> Outcome<Place> {
        let object = self.value_or_memory(object, intent)?;
        if intent == Intent::Read || matches!(object, Place::Value(_)) {
            let slice = self.read(object)?;
            return if is_length { self.slice_length(slice) } else { self.slice_pointer(slice) }.map(Place::Value);
        }
        let whole = self.address(object)?;
        let (offset, ty) =
            if is_length { (self.size_of(Type::USIZE)?, Type::USIZE) } else { (0, self.pool.many_pointer_type(slice)) };
        self.part_pointer(whole, offset, ty).map(Place::Memory)
    }
}
