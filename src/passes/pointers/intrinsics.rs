//! The operations that take a place as it is, and cannot be divided as a load or a store can.

use super::cursor::Cursor;
use super::flow::Root;
use super::lower::Lowerer;
use super::transfer::Location;
use crate::gpu::Intrinsic;
use crate::gpu::intrinsics::Rule;
use crate::ir::{BinaryOperator, Op, Shape, Space, Type, UNBOUNDED, ValueId};
use crate::passes::builder::Rewrite;

impl Lowerer<'_> {
    pub fn array_length(&mut self, location: &Location) -> Option<ValueId> {
        let length = if let Location::Logical(cursor) = location { self.length_in(cursor) } else { None };
        length.or_else(|| {
            let what = "the length of a runtime array that does not end a storage buffer";
            self.fail(what.into(), "pass the length separately", Type::U32)
        })
    }

    /// `cursor` is at a variable, or at one buffer of an array.
    fn length_in(&mut self, cursor: &Cursor) -> Option<ValueId> {
        let Op::Global(id) = *self.builder().op(cursor.variable) else { return None };
        if let Some(length) = self.module.globals[id].qualifiers.length.filter(|_| cursor.path.is_empty()) {
            let operands = [length.default, length.id, length.name].map(|word| self.builder().word(word));
            let constant = Op::Intrinsic(Intrinsic::Specialization, operands.into_iter().collect());
            return Some(self.builder().add(constant, Type::U32));
        }
        let (Space::StorageBuffer, Shape::Record([.., last])) = (cursor.space, self.module.shape(cursor.ty)) else {
            return None;
        };
        let Shape::Sequence { stride, .. } = self.module.shape(last.ty) else { return None };
        let array = (self.module.size_of(last.ty) == UNBOUNDED).then(|| cursor.place(self.builder()))?;
        let length = self.builder().add(Op::ArrayLength { array, stride }, Type::U32);
        let declared = self.memory.variables[&Root::Global(id)].ty;
        if declared == self.module.globals[id].ty { Some(length) } else { self.length_from_words(length, declared) }
    }

    /// The length of the runtime array that ends a struct, whose buffer has become so many words.
    fn length_from_words(&mut self, words: ValueId, declared: Type) -> Option<ValueId> {
        let Shape::Record([.., last]) = self.module.shape(declared) else { return None };
        let Shape::Sequence { stride, .. } = self.module.shape(last.ty) else { return None };
        let builder = self.builder();
        let bytes = builder.binary_with(BinaryOperator::MultiplyWrap, words, 4);
        let rest = builder.binary_with(BinaryOperator::SubtractWrap, bytes, last.offset);
        Some(builder.binary_with(BinaryOperator::Divide, rest, stride))
    }

    /// An intrinsic whose operand at `position` is a pointer, and must become its place.
    pub fn intrinsic_on_memory(
        &mut self,
        value: ValueId,
        intrinsic: Intrinsic,
        old: &[ValueId],
        position: usize,
    ) -> Option<ValueId> {
        let (ty, (_, contents)) = (self.rewriter.old.type_of(value), self.rewriter.old.accesses(value)[0]);
        let rule = intrinsic.row().signature.operands[position];
        self.for_each_location(value, |this, location| {
            let Some(place) = this.place_for(rule, location, contents) else {
                let (what, help) = objection(rule);
                return this.fail(what.into(), help, if ty == Type::Void { Type::U32 } else { ty });
            };
            let operands = (0..old.len()).map(|at| if at == position { place } else { this.value(old[at]) }).collect();
            let result = this.builder().add(Op::Intrinsic(intrinsic, operands), ty);
            (ty != Type::Void).then_some(result)
        })
    }

    fn place_for(&mut self, rule: Rule, location: &Location, contents: Type) -> Option<ValueId> {
        let Location::Logical(cursor) = location else {
            return self.place(location, contents).filter(|_| rule == Rule::Items);
        };
        match rule {
            Rule::Variable(_) if self.module.layout(cursor.ty).has_opaque => {
                let item = self.module.innermost_element(cursor.ty);
                self.module.opaque(item).and_then(|_| self.place(location, item))
            }
            Rule::Variable(_) => self.place(location, cursor.ty),
            Rule::Items => self.item_of_array(cursor, contents),
            _ => self.place(location, contents).filter(|_| cursor.space == Space::Input),
        }
    }

    /// The place of a number in an array of them that other invocations see, and that has no gaps.
    fn item_of_array(&mut self, start: &Cursor, ty: Type) -> Option<ValueId> {
        let cursor = start.descend(self.builder(), ty);
        let (_, outer) = cursor.path.split_last()?;
        let array = outer[start.path.len()..].iter().fold(start.ty, |whole, &index| {
            self.module.shape(whole).part(self.rewriter.builder.as_bits(index).unwrap_or(0) as u32).0
        });
        let is_array = matches!((array, self.module.shape(array)), (Type::Defined(_), Shape::Sequence { .. }));
        // Workgroup memory keeps a narrow integer in a whole register.
        let is_dense = cursor.space == Space::StorageBuffer
            || (cursor.space == Space::Workgroup && (ty.is_float() || self.module.size_of(ty) >= 4));
        (cursor.is_at(ty) && is_array && is_dense).then(|| cursor.place(self.builder()))
    }
}

/// What is unsupported if a pointer breaks a rule, and what to do.
fn objection(rule: Rule) -> (&'static str, &'static str) {
    match rule {
        Rule::Input => (
            "interpolating anything but an input of this stage alone, or a part of one",
            "pass the pointer that declares the input",
        ),
        Rule::Items => (
            "a cooperative matrix in this memory",
            "use an array of its items in a storage buffer, or in workgroup memory unless they are bytes",
        ),
        _ => ("this operation on a part of a variable", "pass the pointer that declares the variable"),
    }
}
