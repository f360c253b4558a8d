//! `@memset`, `@memcpy` and `@memmove`.

use crate::ir::{BinaryOperator, Comparison};
use crate::pool::{Pointer, PointerSize, Type};
use crate::sema::body::labels::Target;
use crate::sema::{Body, Hint, Operand, Outcome};
use crate::syntax::ast::Expr;

/// Up to this many items move as one array, and more in a loop.
const WHOLE_LIMIT: u64 = 16;

impl<'a> Body<'_, 'a> {
    fn evaluate_memory(&mut self, node: Expr<'a>) -> Outcome {
        let operand = self.evaluate(node, Hint::None)?;
        if !self.pool.is_indexable_pointer(operand.ty) {
            return self.fail_expected(node.span, "a slice, a many-item pointer or a pointer to an array", operand.ty);
        }
        match self.pool.as_tuple(self.pool.through_single_pointer(operand.ty)) {
            Some(fields) => {
                let ty = self.pool.pointer_type(Pointer {
                    size: PointerSize::Slice,
                    ..Pointer::to_const(fields.first().map_or(Type::U8, |field| field.ty))
                });
                self.coerce(operand, ty)
            }
            None => Ok(operand),
        }
    }

    fn for_each_index(&mut self, count: Operand, step: impl FnMut(&mut Self, Operand) -> Outcome<()>) -> Outcome {
        self.labelled(Target::Anonymous, Hint::None, |this, exit| {
            this.count_up(count, false, step, |this| this.arrive(exit, this.void()))
        })
    }

    /// The first `count` items behind an indexable pointer, as a pointer to an array.
    fn as_array_pointer(&mut self, sequence: Operand, count: u64) -> Outcome {
        let first = self.first_item(sequence)?;
        let many = self.pointer_of(first);
        let array = self.pool.array_type(count, many.child, None);
        self.offset_pointer(first, 0, many.to_one(array))
    }

    /// `@memset`
    pub fn memset(&mut self, destination: Expr<'a>, value: Expr<'a>) -> Outcome {
        let target = self.evaluate_memory(destination)?;
        let Some(count) = self.length_of(target)? else { return self.fail("the destination has no length; slice it") };
        self.check_writable(target)?;
        let item = self.evaluate_as(value, self.pool.item_type_of(self.pointer_of(target)))?;
        self.reject_undefined(count)?;
        if let Some(count) =
            self.known_u64(count).filter(|&count| self.is_comptime_memory(target) || count <= WHOLE_LIMIT)
        {
            let array = self.as_array_pointer(target, count)?;
            let filled = self.splat(self.pointer_of(array).child, item)?;
            return self.store(array, filled).map(|()| self.void());
        }
        // Only checked code of the user's own has a use for the pattern that marks what is undefined.
        let is_marked =
            self.frame.safety.unwrap_or(self.program.makes_checks()) && !self.program.files.is_library(self.frame.file);
        if self.is_undefined(item) && !is_marked && !self.frame.is_comptime && !self.pointer_of(target).is_volatile {
            return Ok(self.void());
        }
        self.for_each_index(count, |this, index| {
            let slot = this.unchecked_item_pointer(target, index)?;
            this.store(slot, item)
        })
    }

    /// `@memcpy`, or with `may_overlap` `@memmove`.
    pub fn memory_copy(&mut self, destination: Expr<'a>, source: Expr<'a>, may_overlap: bool) -> Outcome {
        let (target, source) = (self.evaluate_memory(destination)?, self.evaluate_memory(source)?);
        let count = match (self.length_of(target)?, self.length_of(source)?) {
            (Some(one), Some(other)) => self.common_length(one, other, "destination and the source")?,
            (Some(length), None) | (None, Some(length)) => length,
            (None, None) => return self.fail("neither the destination nor the source has a length; slice one"),
        };
        self.check_writable(target)?;
        let [to, from] = [target, source].map(|operand| self.pool.item_type_of(self.pointer_of(operand)));
        if !self.is_compatible(from, to, false)? {
            return self.fail(format!("items of {} cannot be copied to items of {}", self.show(from), self.show(to)));
        }
        self.reject_undefined(count)?;
        let is_static = self.is_comptime_memory(target) || self.is_comptime_only(from)?;
        if let Some(count) = self.known_u64(count).filter(|&count| is_static || count <= WHOLE_LIMIT) {
            let (target, source) = (self.as_array_pointer(target, count)?, self.as_array_pointer(source, count)?);
            if !may_overlap {
                self.check_disjoint(target, source)?;
            }
            let items = self.load(source)?;
            return self.store(target, items).map(|()| self.void());
        }
        let is_backwards = if may_overlap { self.is_later(target, source, count)? } else { self.boolean(false) };
        self.for_each_index(count, |this, step| {
            let index = this.mirrored_if(is_backwards, step, count)?;
            let (to, from) = (this.unchecked_item_pointer(target, index)?, this.unchecked_item_pointer(source, index)?);
            let item = this.load(from)?;
            this.store(to, item)
        })
    }

    fn check_disjoint(&mut self, target: Operand, source: Operand) -> Outcome<()> {
        let size = self.size_of(self.pointer_of(target).child)?;
        match self.known_address(target).zip(self.known_address(source)) {
            Some((one, other)) if one.base == other.base && one.offset.abs_diff(other.offset) < size => {
                self.fail("the destination and the source overlap; use '@memmove'")
            }
            _ => Ok(()),
        }
    }

    /// Whether `target` starts within the `count` items of `source`, so that a copy must start at the end.
    fn is_later(&mut self, target: Operand, source: Operand, count: Operand) -> Outcome {
        let (target, source) = (self.first_item(target)?, self.first_item(source)?);
        let [to, from] = [target, source].map(|operand| self.pointer_of(operand));
        if !self.may_share_memory(to, from) || self.is_comptime_memory(source) {
            return Ok(self.boolean(false));
        }
        let (distance, stride) = (self.byte_distance(target, source)?, self.size_of(to.child)?);
        let stride = self.integer(Type::USIZE, stride);
        let size = self.apply(BinaryOperator::Multiply, count, stride)?;
        self.compare(Comparison::Less, distance, size)
    }

    fn mirrored_if(&mut self, condition: Operand, index: Operand, count: Operand) -> Outcome {
        let one = self.integer(Type::USIZE, 1);
        let last = self.apply(BinaryOperator::SubtractWrap, count, one)?;
        let mirrored = self.apply(BinaryOperator::SubtractWrap, last, index)?;
        self.select(condition, mirrored, index)
    }
}
