//! Compatible types: those whose values convert without any change to their representation.

use crate::pool::{Pointer, PointerSize, Signature, Type, TypeKind};
use crate::sema::{Body, Outcome};

impl Body<'_, '_> {
    /// Whether memory that holds a `from` may be seen as a `to`. If it `is_written` that way, the reverse must hold too.
    pub fn is_compatible(&mut self, from: Type, to: Type, is_written: bool) -> Outcome<bool> {
        Ok(from == to
            || (self.reads_as(from, to)? && (!is_written || self.reads_as(to, from)? || self.drops_sentinel(from, to))))
    }

    fn drops_sentinel(&self, from: Type, to: Type) -> bool {
        self.pool.as_array(from).zip(self.pool.as_array(to)).is_some_and(|(from, to)| from.element == to.element)
    }

    fn reads_as(&mut self, from: Type, to: Type) -> Outcome<bool> {
        if from == to {
            return Ok(true);
        }
        Ok(match (self.pool.kind(from), self.pool.kind(to)) {
            (TypeKind::Int(_), TypeKind::Int(_)) | (TypeKind::Float { .. }, TypeKind::Float { .. }) => {
                self.pool.is_represented_alike(from, to)
            }
            (TypeKind::ErrorSet(_), TypeKind::ErrorSet(_)) => self.includes_errors(to, from)?,
            (TypeKind::Pointer(from), TypeKind::Pointer(to)) => self.pointer_reads_as(from, to)?,
            (TypeKind::Pointer(pointer), TypeKind::Optional(child)) if self.pool.is_address(to) => self
                .pool
                .as_pointer(child)
                .map_or(Ok(false), |to| self.pointer_reads_as(Pointer { allows_zero: false, ..pointer }, to))?,
            (TypeKind::Optional(child), TypeKind::Pointer(pointer))
                if pointer.allows_zero && self.pool.is_address(from) =>
            {
                self.reads_as(child, to)?
            }
            (TypeKind::Optional(from), TypeKind::Optional(to)) => {
                self.pool.as_optional(to).is_some() == self.pool.as_optional(from).is_some()
                    && self.reads_as(from, to)?
                    && self.optional_shape(from)? == self.optional_shape(to)?
            }
            (
                TypeKind::ErrorUnion { set: from_set, payload: from },
                TypeKind::ErrorUnion { set: to_set, payload: to },
            ) => self.reads_as(from, to)? && self.includes_errors(to_set, from_set)?,
            (TypeKind::Array(from), TypeKind::Array(to)) => {
                from.length == to.length
                    && (to.sentinel.is_none() || self.pool.is_same_sentinel(from.sentinel, to.sentinel))
                    && (from.element == to.element
                        || (self.reads_as(from.element, to.element)?
                            && self.size_of(from.element)? == self.size_of(to.element)?))
            }
            (TypeKind::Vector { length, element: from }, TypeKind::Vector { length: wanted, element: to }) => {
                length == wanted && self.reads_as(from, to)?
            }
            (TypeKind::Function(from), TypeKind::Function(to)) => self.function_reads_as(from, to)?,
            _ => false,
        })
    }

    fn pointer_reads_as(&mut self, from: Pointer, to: Pointer) -> Outcome<bool> {
        let has_c = !from.is_slice() && !to.is_slice() && (from.size == PointerSize::C || to.size == PointerSize::C);
        let keeps_sentinel = to.sentinel.is_none()
            || from.size == PointerSize::C
            || self.pool.is_same_sentinel(from.sentinel, to.sentinel);
        let keeps_stride =
            from.size == PointerSize::One || from.child == to.child || !self.drops_sentinel(from.child, to.child);
        Ok((from.size == to.size || has_c)
            && keeps_sentinel
            && keeps_stride
            && self.is_compatible(from.child, to.child, !to.is_const)?
            && self.keeps_qualifiers(from, to)?)
    }

    /// Whether `to` promises nothing that `from` does not.
    pub fn keeps_qualifiers(&mut self, from: Pointer, to: Pointer) -> Outcome<bool> {
        let is_naturally_aligned = from.alignment.is_none() && to.alignment.is_none();
        Ok((to.is_const || !from.is_const)
            && (to.is_volatile || !from.is_volatile)
            && (to.allows_zero || !from.allows_zero)
            && from.space == to.space
            && from.bit_range == to.bit_range
            && (is_naturally_aligned || self.pointer_alignment(from)? >= self.pointer_alignment(to)?))
    }

    fn function_reads_as(&mut self, from: &Signature, to: &Signature) -> Outcome<bool> {
        if (from.convention, from.is_variadic, from.parameters.len())
            != (to.convention, to.is_variadic, to.parameters.len())
        {
            return Ok(false);
        }
        for (from, to) in from.parameters.iter().zip(to.parameters) {
            let accepts = from.ty.zip(to.ty).map_or(Ok(true), |(from, to)| self.reads_as(to, from))?;
            // An argument of a comptime-only type is known whether or not its parameter says so.
            let is_known =
                to.is_comptime || (from.is_comptime && to.ty.map_or(Ok(false), |ty| self.is_comptime_only(ty))?);
            if !accepts || from.is_comptime != is_known || from.is_noalias != to.is_noalias {
                return Ok(false);
            }
        }
        match (from.result, to.result) {
            (Some(Type::NORETURN) | None, _) | (_, None) => Ok(true),
            (Some(from), Some(to)) => self.reads_as(from, to),
        }
    }
}
