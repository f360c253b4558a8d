//! A pointer into any memory coerces to the generic address space, which is that of plain Zig.

use crate::pool::{AddressSpace, Pointer, Type};
use crate::sema::{Body, Hint, Operand, Outcome};

impl Body<'_, '_> {
    /// Whether both are pointers, slices or optionals of them, and only `to` is generic.
    pub(super) fn becomes_generic(&self, from: Type, to: Type) -> bool {
        let is_generic =
            |ty| self.pool.as_maybe_optional_pointer(ty).map(|pointer| pointer.space == AddressSpace::Generic);
        is_generic(from) == Some(false) && is_generic(to) == Some(true)
    }

    /// A pointer, a slice or an optional of one, with no change but its address space.
    pub fn as_generic(&mut self, operand: Operand) -> Outcome {
        let from = self.pool.as_maybe_optional_pointer(operand.ty).expect("a pointer");
        let to = Pointer { space: AddressSpace::Generic, ..from };
        let (bare_from, bare_to) = (self.pool.pointer_type(from), self.pool.pointer_type(to));
        let ty = if operand.ty == bare_from { bare_to } else { self.pool.optional_type(bare_to) };
        if ty == operand.ty || operand.value().is_some() || self.pool.is_address(ty) {
            return self.relabel(operand, ty);
        }
        if operand.ty == bare_from {
            let (start, length) = (self.slice_pointer(operand)?, self.slice_length(operand)?);
            return Ok(self.make_slice(to, start, length)?.at(operand.span));
        }
        let is_present = self.is_present(operand)?;
        let convert = |this: &mut Self| {
            let payload = this.payload(operand, bare_from).and_then(|payload| this.as_generic(payload))?;
            this.some(ty, payload)
        };
        self.branch(is_present, Hint::Type(ty), convert, |this| Ok(this.null(ty)))
    }
}
