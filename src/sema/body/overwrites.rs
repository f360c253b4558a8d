//! Warns of a literal that reads what it has already overwritten, as in `p = .{ p[1], p[0] }`.
//!
//! Only a read of the very bytes counts, through an address that is computed in the same way.

use std::ops::Range;

use crate::diagnostic::Error;
use crate::index::{Id, Table};
use crate::ir::{self, ConstantKind, Definition, GlobalId, Instruction, Op, Shape, Type, ValueId};
use crate::sema::Body;

/// The stores of a longer literal are not all looked at, since each is compared with every later load.
const MAX_STORES: usize = 64;
/// How far two computations of an address are compared.
const MAX_DEPTH: u32 = 12;

/// The store of an item, and the instructions of the items after it.
pub struct EarlyStore {
    pub store: ValueId,
    pub later: Range<usize>,
}

/// Some bytes of memory, at `base + index * stride + ... + bytes`.
struct Footprint {
    base: Base,
    steps: Vec<(ValueId, u64)>,
    bytes: Range<i64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Base {
    Global(GlobalId),
    Value(ValueId),
}

struct Finder<'c> {
    module: &'c ir::Module,
    instructions: &'c Table<ValueId, Instruction>,
    pointer_size: u64,
}

impl Body<'_, '_> {
    /// Warns of the first read of what one of the stores has changed.
    pub fn warn_of_overwrites(&mut self, stores: &[EarlyStore]) {
        if stores.is_empty() || !self.program.is_users(self.here) {
            return;
        }
        let (module, instructions) = (&self.program.module, &self.code.instructions);
        let finder = Finder { module, instructions, pointer_size: u64::from(self.program.target.pointer_bits / 8) };
        let found = stores.iter().take(MAX_STORES).find_map(|early| Some((early.store, finder.reader(early)?)));
        let Some((store, load)) = found else { return };
        let warning = Error::new(instructions[load].span, "this reads what an earlier item has already overwritten")
            .help(
                "each item is stored before the next is evaluated; build the whole value in a 'const', and assign that",
            )
            .note(instructions[store].span, "it is overwritten here");
        self.program.reports.warnings.push(warning);
    }

    /// The last instruction so far, if it is a store.
    pub fn latest_store(&self) -> Option<ValueId> {
        let last = self.code.instructions.ids().next_back()?;
        matches!(self.code.instructions[last].op, Op::Store { .. }).then_some(last)
    }
}

impl Finder<'_> {
    fn reader(&self, early: &EarlyStore) -> Option<ValueId> {
        let Op::Store { pointer, value, .. } = self.instructions[early.store].op else { return None };
        let written = self.footprint(pointer, self.instructions[value].ty);
        // An item may well keep its value.
        if self.origin(value).is_some_and(|read| read.bytes == written.bytes && self.overlap(&read, &written)) {
            return None;
        }
        let later = || early.later.clone().map(ValueId::from_index);
        let is_overwritten = |value| self.origin(value).is_some_and(|read| self.overlap(&read, &written));
        // Taking a part of what is loaded does not use the rest.
        later().filter(|&user| !matches!(self.instructions[user].op, Op::Extract(..))).find_map(|user| {
            let mut found = None;
            self.instructions[user].op.for_each_operand(|operand| {
                let load = self.whole(operand);
                if early.later.contains(&load.index()) && is_overwritten(operand) {
                    found.get_or_insert(load);
                }
            });
            found
        })
    }

    /// The value of which this is a part at any depth, or else itself.
    fn whole(&self, mut value: ValueId) -> ValueId {
        while let Op::Extract(whole, _) = self.instructions[value].op {
            value = whole;
        }
        value
    }

    /// The memory that a value was read from.
    fn origin(&self, value: ValueId) -> Option<Footprint> {
        let Instruction { ref op, ty, .. } = self.instructions[value];
        match *op {
            Op::Load { pointer, .. } => Some(self.footprint(pointer, ty)),
            Op::Extract(whole, index) => {
                let (outer, read) = (self.instructions[whole].ty, self.origin(whole)?);
                let is_union = matches!(self.module.definition(outer), Some(Definition::Union { .. }));
                let offset = if is_union { 0 } else { self.module.shape(outer).part(index).1 };
                Some(Footprint { bytes: self.bytes_at(read.bytes.start.wrapping_add_unsigned(offset), ty), ..read })
            }
            _ => None,
        }
    }

    fn footprint(&self, mut pointer: ValueId, ty: Type) -> Footprint {
        let (mut offset, mut steps) = (0_i64, Vec::new());
        let base = loop {
            match self.instructions[pointer].op {
                Op::Offset(base, bytes) => (pointer, offset) = (base, offset.wrapping_add(bytes)),
                Op::Index { base, index, stride } => {
                    match self.instructions[index].op {
                        Op::Bits(known) => offset = offset.wrapping_add_unsigned(known.wrapping_mul(stride)),
                        _ => steps.push((index, stride)),
                    }
                    pointer = base;
                }
                Op::Constant(id)
                    if let ConstantKind::Address { global, offset: start } = self.module.constants[id].kind =>
                {
                    offset = offset.wrapping_add_unsigned(start);
                    break Base::Global(global);
                }
                _ => break Base::Value(pointer),
            }
        };
        Footprint { base, steps, bytes: self.bytes_at(offset, ty) }
    }

    fn bytes_at(&self, start: i64, ty: Type) -> Range<i64> {
        let size = match (ty, self.module.definition(ty), self.module.shape(ty)) {
            (Type::Scalar(scalar), ..) => scalar.size(),
            (_, Some(Definition::Struct(record) | Definition::Union { record, .. }), _) => record.size,
            (.., Shape::Sequence { length, stride, .. }) => u64::from(length).saturating_mul(stride),
            _ => self.pointer_size,
        };
        start..start.saturating_add_unsigned(size)
    }

    fn overlap(&self, one: &Footprint, other: &Footprint) -> bool {
        let is_same_step = |(one, other): (&(ValueId, u64), &(ValueId, u64))| {
            one.1 == other.1 && self.are_alike(one.0, other.0, MAX_DEPTH)
        };
        let has_same_base = || match (one.base, other.base) {
            (Base::Value(one), Base::Value(other)) => self.are_alike(one, other, MAX_DEPTH),
            (one, other) => one == other,
        };
        (one.bytes.start < other.bytes.end && other.bytes.start < one.bytes.end)
            && one.steps.len() == other.steps.len()
            && one.steps.iter().zip(&other.steps).all(is_same_step)
            && has_same_base()
    }

    /// Whether two values are computed in the same way, without any effect.
    fn are_alike(&self, one: ValueId, other: ValueId, depth: u32) -> bool {
        if one == other {
            return true;
        }
        let [(first, firsts), (second, seconds)] = [one, other].map(|value| {
            let (mut op, mut operands) = (self.instructions[value].op.clone(), Vec::new());
            op.map_operands(|operand| {
                operands.push(operand);
                one
            });
            (op, operands)
        });
        depth > 0
            && first == second
            && first.is_shareable()
            && firsts.into_iter().zip(seconds).all(|(one, other)| self.are_alike(one, other, depth - 1))
    }
}
