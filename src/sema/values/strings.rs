//! Reading what known slices and strings hold.

use crate::pool::{Address, Base, Value, ValueKind};
use crate::sema::{Body, Outcome};

impl<'a> Body<'_, 'a> {
    /// The items behind a known slice or pointer to an array, none of which may be undefined.
    pub fn pointed_items(&mut self, pointer: Value) -> Outcome<Vec<Value>> {
        let mut array = self.known(pointer);
        if self.pointer_of(array).is_slice() {
            array = self.slice_as_array_pointer(array)?.expect("the slice is known");
        }
        let array = self.load(array)?;
        let array = self.require_known(array, "what this points to")?;
        let items = self.pool.items(array)?;
        if items.iter().any(|&item| self.pool.has_undefined(item)) { self.fail_undefined(self.here) } else { Ok(items) }
    }

    /// The contents of a known `[]const u8`.
    pub fn text(&mut self, string: Value) -> Outcome<&'a str> {
        let bytes = match self.literal_bytes(string) {
            Some(bytes) => bytes.to_vec(),
            None => {
                self.pointed_items(string)?.into_iter().filter_map(|byte| Some(self.pool.as_u64(byte)? as u8)).collect()
            }
        };
        Ok(self.program.arena.alloc_str(&String::from_utf8_lossy(&bytes)))
    }

    /// The bytes of a slice of a string literal, which need not be read one by one.
    pub fn literal_bytes(&self, string: Value) -> Option<&'a [u8]> {
        let ValueKind::Slice { length, .. } = self.pool.get(string) else { return None };
        let Address { base: Base::Constant(array), offset } = self.pool.address(string)? else { return None };
        self.pool.as_bytes(array)?.get(offset as usize..)?.get(..self.pool.as_u64(length)? as usize)
    }
}
