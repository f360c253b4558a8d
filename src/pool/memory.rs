//! Comptime memory: reading and writing a type at an offset into a value.
//!
//! An access descends to the smallest part that holds it. If that part is represented like the accessed
//! type, its value moves as it is, so types and pointers survive. Otherwise the access goes through bytes.

use super::bytes::Byte;
use super::{Packing, Pool, Type, TypeKind, Value, ValueKind};
use crate::budget::Exhausted;

/// The contents of a comptime variable. A store takes apart only what lies on its way, so it is cheap.
#[derive(Clone, Debug)]
pub enum Cell {
    Whole(Value),
    /// A value in parts. `original` still gives its type, and the active field of a union.
    Parts {
        original: Value,
        parts: Vec<Cell>,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum AccessError {
    /// The access runs past the end of a variable of this type.
    OutOfBounds(Type),
    /// The access needs the bytes of a type for which Zig defines none.
    NoLayout(Type),
    /// The access needs the bytes of an address that only the device will know.
    AddressAsBytes,
    Exhausted(Exhausted),
}

impl From<Exhausted> for AccessError {
    fn from(exhausted: Exhausted) -> Self {
        Self::Exhausted(exhausted)
    }
}

/// One part of a value, and where an access begins within it.
struct Step {
    index: u64,
    offset: u64,
}

impl Cell {
    fn original(&self) -> Value {
        match *self {
            Self::Whole(original) | Self::Parts { original, .. } => original,
        }
    }
}

impl Pool<'_> {
    /// The `ty` at `offset` in a cell. It and the cell's type must be laid out.
    pub fn read(&mut self, cell: &Cell, offset: u64, ty: Type) -> Result<Value, AccessError> {
        let held = self.type_of(cell.original());
        if offset == 0 && self.is_represented_alike(held, ty) {
            let value = self.freeze(cell);
            return Ok(self.retype(value, ty));
        }
        let size = self.size_of(ty);
        if offset.saturating_add(size) > self.size_of(held) {
            return Err(AccessError::OutOfBounds(held));
        }
        if let Some(step) = self.step_into(cell.original(), offset, size) {
            return match cell {
                Cell::Parts { parts, .. } => self.read(&parts[step.index as usize], step.offset, ty),
                Cell::Whole(value) => {
                    let part = Cell::Whole(self.part(*value, step.index));
                    self.read(&part, step.offset, ty)
                }
            };
        }
        if let Some(array) = self.as_sequence(ty) {
            if let (&Cell::Whole(whole), Type::U8) = (cell, array.element)
                && let Some(bytes) = self.as_bytes(whole)
                && let Some(part) = bytes.get(offset as usize..(offset + array.length) as usize)
            {
                return Ok(self.byte_array(ty, part));
            }
            self.reserve_items(array.length)?;
            let stride = self.size_of(array.element);
            let items = (0..array.length).map(|index| self.read(cell, offset + index * stride, array.element));
            let items = items.collect::<Result<Vec<_>, _>>()?;
            return Ok(self.aggregate(ty, &items));
        }
        let (start, bytes) = self.bytes_around(cell, offset, size)?;
        self.read_bytes(ty, &bytes[(offset - start) as usize..])
    }

    /// Stores `value` at `offset` in a cell. The types of both must be laid out.
    pub fn write(&mut self, cell: &mut Cell, offset: u64, value: Value) -> Result<(), AccessError> {
        let (held, ty) = (self.type_of(cell.original()), self.type_of(value));
        if offset == 0 && self.is_represented_alike(held, ty) {
            *cell = Cell::Whole(self.retype(value, held));
            return Ok(());
        }
        let size = self.size_of(ty);
        if offset.saturating_add(size) > self.size_of(held) {
            return Err(AccessError::OutOfBounds(held));
        }
        if let Some(step) = self.step_into(cell.original(), offset, size) {
            let parts = self.parts(cell)?;
            return self.write(&mut parts[step.index as usize], step.offset, value);
        }
        if let Some(array) = self.as_sequence(ty) {
            self.reserve_items(array.length)?;
            let stride = self.size_of(array.element);
            return (0..array.length).try_for_each(|index| {
                let item = self.item(value, index);
                self.write(cell, offset + index * stride, item)
            });
        }
        let (_, mut bytes) = self.bytes_around(cell, 0, u64::MAX)?;
        self.write_bytes(value, &mut bytes[offset as usize..])?;
        *cell = Cell::Whole(self.read_bytes(held, &bytes)?);
        Ok(())
    }

    /// The bytes of `cell` from a returned start, covering at least `size` of them from `offset`.
    fn bytes_around(&mut self, cell: &Cell, offset: u64, size: u64) -> Result<(u64, Vec<Byte>), AccessError> {
        let held = self.type_of(cell.original());
        let (start, covering) = match self.as_array(held) {
            Some(array) if size < self.size_of(held) => {
                let stride = self.size_of(array.element);
                let (first, end) = (offset / stride, (offset + size).div_ceil(stride));
                let items = self.array_type(end - first, array.element, None);
                (first * stride, self.read(cell, first * stride, items)?)
            }
            _ => (0, self.freeze(cell)),
        };
        let length = self.size_of(self.type_of(covering));
        self.reserve_items(length)?;
        let mut bytes = vec![None; length as usize];
        self.write_bytes(covering, &mut bytes)?;
        Ok((start, bytes))
    }

    /// The part of `value` that holds all `size` bytes from `offset`.
    fn step_into(&mut self, value: Value, offset: u64, size: u64) -> Option<Step> {
        let ty = self.type_of(value);
        let offsets = self.layout(ty).offsets;
        let (index, start, part) = match (self.kind(ty), self.get(value)) {
            (TypeKind::Array(_) | TypeKind::Vector { .. }, _) => {
                let array = self.as_sequence(ty)?;
                let stride = self.size_of(array.element);
                let index = offset.checked_div(stride).filter(|&index| index < array.length_with_sentinel())?;
                (index, index * stride, array.element)
            }
            (TypeKind::Pointer(slice), _) if slice.is_slice() => {
                let word = self.size_of(Type::USIZE);
                (offset / word, offset / word * word, Type::USIZE)
            }
            (_, ValueKind::Payload(payload) | ValueKind::Union { payload, .. }) => {
                (0, offsets[0], self.type_of(payload))
            }
            _ if self.is_struct(ty) && self.packing(ty) != Packing::Packed => {
                let fields = self.fields(ty);
                self.budget.charge(fields.len() as u64 / 32);
                let index = (0..fields.len()).find(|&at| {
                    let stored = !fields[at].is_comptime && offset >= offsets[at];
                    stored && offset - offsets[at] < self.size_of(fields[at].ty)
                })?;
                (index as u64, offsets[index], fields[index].ty)
            }
            _ => return None,
        };
        let offset = offset.checked_sub(start)?;
        (offset + size <= self.size_of(part)).then_some(Step { index, offset })
    }

    fn part(&mut self, value: Value, index: u64) -> Value {
        match (self.get(value), self.as_pointer(self.type_of(value))) {
            (ValueKind::Payload(payload) | ValueKind::Union { payload, .. }, _) => payload,
            (ValueKind::Slice { pointer, length }, _) => [pointer, length][index as usize],
            (_, Some(slice)) => {
                let ty = if index == 0 { self.many_pointer_type(slice) } else { Type::USIZE };
                self.undefined(ty)
            }
            _ => self.item(value, index),
        }
    }

    fn part_count(&self, value: Value) -> u64 {
        match (self.kind(self.type_of(value)), self.get(value)) {
            (_, ValueKind::Payload(_) | ValueKind::Union { .. }) => 1,
            (TypeKind::Pointer(_), _) => 2,
            (TypeKind::Array(array), _) => array.length_with_sentinel(),
            _ => self.field_count(self.type_of(value)),
        }
    }

    /// Takes a cell apart, unless it already is.
    fn parts<'cell>(&mut self, cell: &'cell mut Cell) -> Result<&'cell mut [Cell], Exhausted> {
        if let Cell::Whole(original) = *cell {
            let count = self.part_count(original);
            self.reserve_items(count)?;
            self.hold(count as usize * size_of::<Cell>());
            let parts = (0..count).map(|index| Cell::Whole(self.part(original, index))).collect();
            *cell = Cell::Parts { original, parts };
        }
        match cell {
            Cell::Parts { parts, .. } => Ok(parts),
            Cell::Whole(_) => unreachable!("the cell was just taken apart"),
        }
    }

    /// The value that a cell holds now.
    fn freeze(&mut self, cell: &Cell) -> Value {
        let Cell::Parts { original, parts } = cell else { return cell.original() };
        let parts: Vec<_> = parts.iter().map(|part| self.freeze(part)).collect();
        let ty = self.type_of(*original);
        match (self.kind(ty), self.get(*original)) {
            (_, ValueKind::Payload(_)) => self.value(ty, ValueKind::Payload(parts[0])),
            (_, ValueKind::Union { field, .. }) => self.value(ty, ValueKind::Union { field, payload: parts[0] }),
            (TypeKind::Pointer(_), _) => self.value(ty, ValueKind::Slice { pointer: parts[0], length: parts[1] }),
            _ => self.aggregate(ty, &parts[..self.field_count(ty) as usize]),
        }
    }
}
