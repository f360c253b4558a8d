//! Gives each value its one handle.

use std::hash::{BuildHasher, Hash, Hasher};

use rustc_hash::FxBuildHasher;

use super::{Address, Base, Pool, Type, Value, ValueKind};
use crate::index::Id;

/// Most integers only pass through, as a literal or a loop's counter does. So the handle of a small one holds its type
/// and its number, and the table never sees it. Such handles start here, far past the limit of values.
const FIRST_IMMEDIATE: usize = 1 << (TYPE_BITS + NUMBER_BITS);
const TYPE_BITS: u32 = 8;
const NUMBER_BITS: u32 = 22;

/// A list is hashed so many items at a time, so that the hash of a longer one can go on from there.
const CHUNK: usize = 32;
/// Hashing and comparing this much text takes about as long as evaluating an expression.
pub(super) const BYTES_PER_STEP: u64 = 64;

/// A value in the table.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    ty: Type,
    kind: ValueKind<'a>,
    /// The hash of the whole chunks of a list, and 0 for any other value.
    digest: u32,
}

impl<'a> Entry<'a> {
    /// The first `digested` items of a list have the hash `digest`, as far as they are whole chunks.
    fn new(ty: Type, kind: ValueKind<'a>, digest: u32, digested: usize) -> Self {
        fn digest_of<T: Hash>(start: u32, items: &[T]) -> u32 {
            items.chunks_exact(CHUNK).fold(start, |digest, chunk| FxBuildHasher.hash_one((digest, chunk)) as u32)
        }
        let start = digested - digested % CHUNK;
        let digest = match kind {
            ValueKind::Elements(items) => digest_of(digest, &items[start..]),
            ValueKind::Bytes(bytes) => digest_of(digest, &bytes[start..]),
            _ => 0,
        };
        Self { ty, kind, digest }
    }
}

impl Hash for Entry<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.ty, self.digest).hash(state);
        match self.kind {
            ValueKind::Elements(items) => items.chunks_exact(CHUNK).remainder().hash(state),
            ValueKind::Bytes(bytes) => bytes.chunks_exact(CHUNK).remainder().hash(state),
            kind => kind.hash(state),
        }
    }
}

impl PartialEq for Entry<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.ty == other.ty && (is_same_memory(self.kind, other.kind) || self.kind == other.kind)
    }
}

impl Eq for Entry<'_> {}

/// Whether two values are lists that need no comparing.
fn is_same_memory(one: ValueKind, other: ValueKind) -> bool {
    match (one, other) {
        (ValueKind::Elements(one), ValueKind::Elements(other)) => std::ptr::eq(one, other),
        (ValueKind::Bytes(one), ValueKind::Bytes(other)) => std::ptr::eq(one, other),
        _ => false,
    }
}

impl Value {
    fn immediate(ty: Type, kind: ValueKind) -> Option<Self> {
        let ValueKind::Int(number @ 0..) = kind else { return None };
        let fits = ty.index() < 1 << TYPE_BITS && number < 1 << NUMBER_BITS;
        fits.then(|| Self::from_index(FIRST_IMMEDIATE + (ty.index() << NUMBER_BITS) + number as usize))
    }

    fn as_immediate(self) -> Option<(Type, i64)> {
        let bits = self.index().checked_sub(FIRST_IMMEDIATE)?;
        Some((Type::from_index(bits >> NUMBER_BITS), (bits % (1 << NUMBER_BITS)) as i64))
    }
}

impl<'a> Pool<'a> {
    /// Interns a value that is already in its one form.
    pub fn value(&mut self, ty: Type, kind: ValueKind<'a>) -> Value {
        if let Some(value) = Value::immediate(ty, kind) {
            self.count_value(kind, false);
            return value;
        }
        self.intern(Entry::new(ty, kind, 0, 0), |pool| pool.kind_reaches_variable(kind))
    }

    /// The same form under another type, which must admit it.
    pub fn retag(&mut self, value: Value, ty: Type) -> Value {
        match self.get(value) {
            ValueKind::Elements(_) | ValueKind::Bytes(_) => {
                self.intern(Entry { ty, ..self.values[value.index()] }, |pool| pool.reaches_variable(value))
            }
            kind => self.value(ty, kind),
        }
    }

    /// Interns a list that is in its one form, and starts with the items of the list `start`, in the same form. Only the
    /// others are looked at.
    pub(super) fn longer_list(&mut self, ty: Type, kind: ValueKind<'a>, start: Value) -> Value {
        self.hold(0);
        let known = self.field_count(self.type_of(start)) as usize;
        let added = if let ValueKind::Elements(items) = kind { &items[known..] } else { &[] };
        self.intern(Entry::new(ty, kind, self.values[start.index()].digest, known), |pool| {
            pool.reaches_variable(start) || added.iter().any(|&item| pool.reaches_variable(item))
        })
    }

    fn intern(&mut self, entry: Entry<'a>, reaches_variable: impl FnOnce(&Self) -> bool) -> Value {
        let (index, is_new) = self.values.insert_full(entry);
        self.count_value(entry.kind, is_new);
        if is_new {
            self.reaches_variable.push(reaches_variable(self));
        } else if !is_same_memory(entry.kind, self.values[index].kind) {
            self.charge_for_comparing(entry.kind);
        }
        Value::from_index(index)
    }

    fn charge_for_comparing(&self, kind: ValueKind) {
        let bytes = match kind {
            ValueKind::Elements(items) => size_of_val(items),
            ValueKind::Bytes(bytes) => bytes.len(),
            _ => 0,
        };
        self.budget.charge(bytes as u64 / BYTES_PER_STEP);
    }

    fn kind_reaches_variable(&self, kind: ValueKind) -> bool {
        match kind {
            ValueKind::Pointer(Address { base: Base::Allocation(_), .. }) => true,
            ValueKind::Pointer(Address { base: Base::Constant(inner), .. })
            | ValueKind::Payload(inner)
            | ValueKind::Repeated(inner)
            | ValueKind::Slice { pointer: inner, .. }
            | ValueKind::Union { payload: inner, .. } => self.reaches_variable(inner),
            ValueKind::Elements(items) => items.iter().any(|&item| self.reaches_variable(item)),
            _ => false,
        }
    }

    /// Whether `value` holds a pointer that leads to a comptime variable.
    pub fn reaches_variable(&self, value: Value) -> bool {
        value.as_immediate().is_none() && self.reaches_variable[value]
    }

    #[inline]
    pub fn get(&self, value: Value) -> ValueKind<'a> {
        match value.as_immediate() {
            Some((_, number)) => ValueKind::Int(number),
            None => self.values[value.index()].kind,
        }
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> Type {
        match value.as_immediate() {
            Some((ty, _)) => ty,
            None => self.values[value.index()].ty,
        }
    }
}
