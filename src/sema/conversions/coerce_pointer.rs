//! Implicit conversion to pointers and slices.

use crate::pool::{Address, Base, Pointer, PointerSize, Type, TypeKind};
use crate::sema::{Body, Operand, Outcome};

impl Body<'_, '_> {
    /// The types are not simply compatible.
    pub fn coerce_to_pointer(&mut self, operand: Operand, ty: Type, to: Pointer) -> Outcome<Option<Operand>> {
        match self.pool.kind(operand.ty) {
            TypeKind::Pointer(from) => self.coerce_between_pointers(operand, from, ty, to),
            TypeKind::Function(_) => {
                let pointer = self.reference(operand)?;
                self.try_coerce(pointer, ty)
            }
            _ if to.size != PointerSize::C => Ok(None),
            TypeKind::Null => Ok(Some(self.pointer_at(to, Address::NULL))),
            TypeKind::Int(_) | TypeKind::ComptimeInt => {
                let fits = self.pool.as_int(operand.ty).is_some_and(|int| int.bits <= self.program.target.pointer_bits);
                let address = if fits {
                    Some(self.convert(operand, Type::USIZE)?)
                } else {
                    self.try_coerce(operand, Type::USIZE)?
                };
                address.map(|address| self.pointer_from_address(address, ty)).transpose()
            }
            TypeKind::Optional(child) if self.pool.is_address(operand.ty) => {
                let coerces = self
                    .hypothetically(|this| this.try_coerce(Operand::placeholder(child, operand.span), ty))?
                    .is_some();
                coerces.then(|| self.relabel(operand, ty)).transpose()
            }
            _ => Ok(None),
        }
    }

    /// For an array literal whose address is to become a `pointer`. Wrong items are the fault of the literal.
    pub fn check_items_for(&mut self, literal: Operand, pointer: Pointer) -> Outcome<()> {
        let (Some(array), PointerSize::Slice | PointerSize::Many) = (self.pool.as_array(literal.ty), pointer.size)
        else {
            return Ok(());
        };
        let sentinel = array.sentinel.and(pointer.sentinel);
        let wanted = self.pool.array_type(array.length, pointer.child, sentinel);
        if self.is_compatible(literal.ty, wanted, false)? {
            Ok(())
        } else {
            self.fail_mismatch(literal, wanted).map(drop)
        }
    }

    fn coerce_between_pointers(
        &mut self,
        operand: Operand,
        from: Pointer,
        ty: Type,
        to: Pointer,
    ) -> Outcome<Option<Operand>> {
        use PointerSize::{C, Many, One, Slice};
        if from.size == One && self.pool.as_tuple(from.child).is_some() && to.child != Type::ANYOPAQUE {
            return self.coerce_tuple_pointer(operand, ty, to);
        }
        let array = if from.size == One { self.pool.as_array(from.child) } else { None };
        let is_empty = array.is_some_and(|array| array.length == 0);
        // The sentinel of an empty array is still memory, unless the result is a slice that ends before it.
        let reaches_sentinel =
            array.is_some_and(|array| array.sentinel.is_some()) && (to.size != Slice || to.sentinel.is_some());
        let is_const = from.is_const && (!is_empty || reaches_sentinel);
        let source = Pointer { is_const, allows_zero: from.allows_zero && from.size != C, ..from };
        let source = if is_empty {
            Pointer { alignment: Some(self.pointer_alignment(to)?), space: to.space, ..source }
        } else {
            source
        };
        if !self.keeps_qualifiers(source, to)? {
            return Ok(None);
        }
        let keeps_sentinel =
            to.sentinel.is_none() || self.pool.is_same_sentinel(self.sentinel_of(operand), to.sentinel);
        let holds = |this: &mut Self, item| this.is_compatible(item, to.child, !to.is_const);
        let fits = match (from.size, to.size, array) {
            (One | Many | C, One, _) if to.child == Type::ANYOPAQUE => {
                self.pool.as_maybe_optional_pointer(from.child).is_none()
            }
            (One, Slice | Many | C, Some(array)) if keeps_sentinel && holds(self, array.element)? => true,
            (One, One, _)
                if let Some(single) = self.pool.as_array(to.child)
                    && (single.length, single.sentinel) == (1, None)
                    && self.is_compatible(from.child, single.element, !to.is_const)? =>
            {
                true
            }
            (One | Many, C, _) | (C, One | Many, _) => holds(self, from.child)?,
            (Slice, Many | C, _) => from.sentinel.is_some() && keeps_sentinel && holds(self, from.child)?,
            (Slice, One, _) if self.pool.as_array(to.child).is_some() => {
                return self
                    .at(operand.span, |this| this.slice_as_array_pointer(operand))?
                    .map_or(Ok(None), |array| self.try_coerce(array.at(operand.span), ty));
            }
            (One, Slice, None) => self.pool.as_runtime_array(from.child).is_some_and(|element| element == to.child),
            _ => false,
        };
        if !fits {
            return Ok(None);
        }
        if from.size == C && !to.allows_zero && self.known_address(operand) == Some(Address::of(Base::Absolute)) {
            return self.fail_at(operand.span, format!("a null pointer cannot become a {}", self.show(ty)));
        }
        let start = if from.is_slice() { self.slice_pointer(operand)? } else { operand };
        match if to.is_slice() { self.length_of(operand)? } else { None } {
            Some(length) => self.make_slice(to, start, length).map(Some),
            None => self.offset_pointer(start, 0, to).map(Some),
        }
    }

    /// `&.{ ... }` without a result type: the tuple is copied to an array.
    fn coerce_tuple_pointer(&mut self, operand: Operand, ty: Type, to: Pointer) -> Outcome<Option<Operand>> {
        let count = self.pool.item_count(self.pointer_of(operand).child);
        let pointee =
            if to.size == PointerSize::One { to.child } else { self.pool.array_type(count, to.child, to.sentinel) };
        if (!to.is_const && count > 0) || self.pool.as_array(pointee).is_none() {
            return Ok(None);
        }
        let tuple = self.load(operand)?.at(operand.span);
        let Some(array) = self.try_coerce(tuple, pointee)? else { return Ok(None) };
        let pointer = self.reference(array)?;
        self.try_coerce(pointer, ty)
    }
}
