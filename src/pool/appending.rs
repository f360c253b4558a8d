//! Appending to an array. Comptime code builds strings and lists an item at a time, so that costs only what is added.

use std::alloc::Layout;
use std::marker::PhantomData;
use std::ptr::NonNull;

use bumpalo::Bump;
use rustc_hash::FxHashMap;

use super::{Pool, Type, Value, ValueKind};
use crate::budget::{Budget, Exhausted, Limit};

/// A shorter list is simply copied.
const MIN_SHARED: usize = 32;

impl<'a> Pool<'a> {
    /// An array of the type `ty`, with the items of two arrays of its element type.
    pub fn append(&mut self, ty: Type, start: Value, end: Value) -> Result<Value, Exhausted> {
        if let (Some(first), Some(second)) = (self.as_bytes(start), self.as_bytes(end)) {
            return self.append_bytes(ty, start, first, second);
        }
        self.budget.require(Limit::Items, self.field_count(ty))?;
        let added = self.items(end)?;
        // A list of unlike items keeps its form whatever follows, unless that is an undefined byte.
        match self.get(start) {
            ValueKind::Repeated(item) if added.iter().all(|&other| other == item) => Ok(self.repeated(ty, item)),
            ValueKind::Bytes(bytes) if let Some(added) = self.bytes_of(&added) => {
                self.append_bytes(ty, start, bytes, &added)
            }
            ValueKind::Elements(items) if items.len() >= MIN_SHARED => {
                let items = self.item_buffers.extend(items, &added, self.arena, &self.budget);
                Ok(self.longer_list(ty, ValueKind::Elements(items), start))
            }
            _ => {
                let items = [self.items(start)?, added].concat();
                Ok(self.aggregate(ty, &items))
            }
        }
    }

    /// `bytes` are those of `start`.
    fn append_bytes(&mut self, ty: Type, start: Value, bytes: &'a [u8], added: &[u8]) -> Result<Value, Exhausted> {
        self.budget.spend(added.len() as u64)?;
        if bytes.len() < MIN_SHARED {
            return Ok(self.byte_array(ty, self.arena.alloc_slice_copy(&[bytes, added].concat())));
        }
        let bytes = self.byte_buffers.extend(bytes, added, self.arena, &self.budget);
        Ok(self.longer_list(ty, ValueKind::Bytes(bytes), start))
    }
}

/// Memory with room to spare, by where it starts. The lists that have grown in one buffer are all prefixes of it.
pub(super) struct Buffers<'a, T>(FxHashMap<*const T, Buffer<'a, T>>);

impl<T> Default for Buffers<'_, T> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<'a, T: Copy + Eq> Buffers<'a, T> {
    /// `list` and then `added`. It copies `list` only if what follows that is taken.
    fn extend(&mut self, list: &'a [T], added: &[T], arena: &'a Bump, budget: &Budget) -> &'a [T] {
        let length = list.len() + added.len();
        if let Some(buffer) = self.0.get_mut(&list.as_ptr()) {
            let has_room = buffer.length == list.len() && length <= buffer.capacity;
            if has_room {
                buffer.push(added);
            }
            if buffer.items()[list.len()..].starts_with(added) {
                return &buffer.items()[..length];
            }
        }
        budget.charge(list.len() as u64);
        let mut buffer = Buffer::new(arena, length + length / 2);
        buffer.push(list);
        buffer.push(added);
        let items = buffer.items();
        self.0.insert(items.as_ptr(), buffer);
        items
    }
}

/// Memory of the arena that is written once, from its start on. What has been written may be borrowed meanwhile.
struct Buffer<'a, T> {
    start: NonNull<T>,
    length: usize,
    capacity: usize,
    arena: PhantomData<&'a [T]>,
}

impl<'a, T: Copy> Buffer<'a, T> {
    fn new(arena: &'a Bump, capacity: usize) -> Self {
        let layout = Layout::array::<T>(capacity).expect("the budget bounds a list");
        Self { start: arena.alloc_layout(layout).cast(), length: 0, capacity, arena: PhantomData }
    }

    fn push(&mut self, items: &[T]) {
        assert!(items.len() <= self.capacity - self.length);
        // SAFETY: there is room, and nothing borrows the memory past `length`, so `items` is elsewhere.
        unsafe { self.start.add(self.length).as_ptr().copy_from_nonoverlapping(items.as_ptr(), items.len()) };
        self.length += items.len();
    }

    fn items(&self) -> &'a [T] {
        // SAFETY: these items have been written, are never written again, and last as long as the arena.
        unsafe { std::slice::from_raw_parts(self.start.as_ptr(), self.length) }
    }
}
