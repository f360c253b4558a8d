//! Loads and stores part of an atom, without disturbing the other invocations that own the rest of it.

use super::cursor::Cursor;
use super::flow::Root;
use super::lower::Lowerer;
use super::puns::{Puns, is_word};
use super::transfer::Transfer;
use crate::ir::BinaryOperator::{And, MultiplyWrap, Or, ShiftLeft, ShiftRight};
use crate::ir::{AtomicOperator, AtomicOrder, Op, Space, Type, ValueId};
use crate::passes::builder::{Rewrite, mask};

/// Some whole bytes of an atom.
pub struct Field {
    pub place: ValueId,
    /// The type of the place.
    pub atom: Type,
    size: u64,
    /// How many bits of the atom are below it, as a `u32`.
    shift: ValueId,
}

impl Lowerer<'_> {
    /// `cursor` is in an atom, and `unit` is of an unsigned integer that is no larger.
    pub fn transfer_within_atom(&mut self, cursor: &Cursor, unit: Transfer) -> Option<ValueId> {
        let (size, unit_size) = (self.module.size_of(cursor.ty), self.module.size_of(unit.ty));
        if cursor.terms.is_empty() && !(0..size as i64).contains(&cursor.offset) {
            return unit.stored.is_none().then(|| self.builder().undefined(unit.ty));
        }
        let is_shared = cursor.space == Space::StorageBuffer || cursor.space.is_workgroups();
        let is_contended =
            is_shared && size > unit_size && (unit.stored.is_some() || self.puns(cursor).has_partial_store);
        // A word around a 16-bit atom could reach past the end of its buffer.
        if is_contended
            && !is_word(cursor.ty)
            && let Some(view) = self.view(cursor, if size == 2 { 1 } else { 4 })
        {
            return self.transfer_unit(&view, unit);
        }
        let field = self.field(cursor, unit_size);
        if is_contended && (is_word(cursor.ty) || cursor.ty == Type::unsigned(64)) {
            return self.transfer_atomically(&field, unit);
        }
        assert!(!is_contended || unit.stored.is_none(), "placement provides integers for each partial store");
        self.transfer_alone(&field, unit)
    }

    /// The `size` bytes at a cursor that is in an atom.
    pub fn field(&mut self, cursor: &Cursor, size: u64) -> Field {
        let builder = &mut self.rewriter.builder;
        let bytes = if size == self.module.size_of(cursor.ty) { builder.word(0) } else { cursor.bytes(builder) };
        Field {
            place: cursor.place(builder),
            atom: cursor.ty,
            size,
            shift: builder.binary_with(MultiplyWrap, bytes, 8),
        }
    }

    /// All of an atom.
    pub fn whole_field(&mut self, place: ValueId, atom: Type) -> Field {
        Field { place, atom, size: self.module.size_of(atom), shift: self.builder().word(0) }
    }

    /// The same address in its buffer's view as integers of a size, if the buffer has views.
    pub fn view(&mut self, cursor: &Cursor, size: u64) -> Option<Cursor> {
        let (Op::Global(buffer), Some(view)) =
            (self.builder().op(cursor.variable).clone(), self.puns(cursor).view(size))
        else {
            return None;
        };
        let (module, mut cursor) = (self.module, cursor.clone());
        let (whole, integers) = (&module.globals[buffer], module.globals[view].ty);
        let Some((block, _)) = module.buffer_array(whole) else {
            let start = cursor.rewound(&self.rewriter.builder, 0, whole.ty);
            return Some(Cursor { variable: self.global(view), ty: integers, ..start });
        };
        if cursor.path.is_empty() {
            cursor.enter_element(self.builder(), block, module.size_of(block));
        }
        let start = cursor.rewound(&self.rewriter.builder, 1, block);
        Some(Cursor { variable: self.global(view), ty: module.shape(integers).part(0).0, ..start })
    }

    /// Those of the cursor's variable, or of the buffer that it is a view of.
    fn puns(&self, cursor: &Cursor) -> Puns {
        let Op::Global(id) = *self.rewriter.builder.op(cursor.variable) else { return Puns::default() };
        let root = Root::Global(self.module.globals[id].viewed.unwrap_or(id));
        self.memory.variables.get(&root).map_or_else(Puns::default, |variable| variable.puns)
    }

    /// A field's bytes as an unsigned integer, from the value of its atom.
    pub fn read_field(&mut self, field: &Field, atom: ValueId) -> ValueId {
        let builder = self.builder();
        let bits = builder.encode(atom);
        let shifted = builder.binary(ShiftRight, bits, field.shift);
        builder.convert(shifted, Type::unsigned(8 * field.size as u16))
    }

    /// The value of an atom after an unsigned integer is stored in its field.
    pub fn write_field(&mut self, field: &Field, atom: ValueId, stored: ValueId) -> ValueId {
        let [others, fresh] = self.masks(field, stored);
        let builder = self.builder();
        let bits = builder.encode(atom);
        let kept = builder.binary(And, bits, others);
        let bits = builder.binary(Or, kept, fresh);
        builder.decode(bits, field.atom)
    }

    /// The bits of the atom that a store to its field keeps, and those that it sets.
    fn masks(&mut self, field: &Field, stored: ValueId) -> [ValueId; 2] {
        let storage = Type::unsigned(8 * self.module.size_of(field.atom) as u16);
        let builder = self.builder();
        let (own, fresh) = (builder.bits(storage, mask(8 * field.size as u16)), builder.convert(stored, storage));
        let fresh = builder.binary(And, fresh, own);
        let [own, fresh] = [own, fresh].map(|bits| builder.binary(ShiftLeft, bits, field.shift));
        [builder.not(own), fresh]
    }

    /// For an atom that no other invocation writes meanwhile.
    fn transfer_alone(&mut self, field: &Field, unit: Transfer) -> Option<ValueId> {
        let whole = Transfer { is_volatile: unit.is_volatile, ..Transfer::plain(field.atom, None) };
        let stored = match unit.stored {
            Some(stored) if field.size == self.module.size_of(field.atom) => self.builder().decode(stored, field.atom),
            Some(stored) => {
                let old = self.access(field.place, whole)?;
                self.write_field(field, old, stored)
            }
            None => return self.access(field.place, whole).map(|atom| self.read_field(field, atom)),
        };
        self.access(field.place, Transfer { stored: Some(stored), ..whole })
    }

    /// A load is atomic too, since a plain one would race with the stores to the other bytes.
    fn transfer_atomically(&mut self, field: &Field, unit: Transfer) -> Option<ValueId> {
        let atomic = |operator, operand: Option<ValueId>| Op::Atomic {
            operator,
            order: AtomicOrder::Relaxed,
            is_volatile: unit.is_volatile,
            pointer: field.place,
            operands: operand.into_iter().collect(),
        };
        let Some(stored) = unit.stored else {
            let atom = self.builder().add(atomic(AtomicOperator::Load, None), field.atom);
            return Some(self.read_field(field, atom));
        };
        for (operator, bits) in [AtomicOperator::And, AtomicOperator::Or].into_iter().zip(self.masks(field, stored)) {
            let operand = self.builder().decode(bits, field.atom);
            self.builder().add(atomic(operator, Some(operand)), field.atom);
        }
        None
    }
}
