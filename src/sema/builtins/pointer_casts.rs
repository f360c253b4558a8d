//! Pointer casts, and pointers as integers.

use crate::diagnostic::Error;
use crate::ir::{BinaryOperator, Comparison, Op, Space};
use crate::named::Named;
use crate::pool::{Address, AddressSpace, Base, Packing, Pointer, PointerSize, Type, TypeKind};
use crate::sema::values::pointers::alignment_at;
use crate::sema::{Body, Hint, Operand, Outcome};
use crate::syntax::Builtin;
use crate::syntax::ast::{Expr, Name, NodeKind};

/// What a nest of cast builtins, which work as one, may change.
#[derive(Default)]
struct Permissions {
    builtins: Vec<Builtin>,
}

impl Permissions {
    fn has(&self, builtin: Builtin) -> bool {
        self.builtins.contains(&builtin)
    }
}

impl<'a> Body<'_, 'a> {
    /// `@ptrCast`, `@alignCast`, `@addrSpaceCast`, `@constCast`, `@volatileCast` and `@fieldParentPtr`.
    pub fn pointer_cast(&mut self, mut node: Expr<'a>, hint: Hint<'a>) -> Outcome {
        use Builtin::{AddrSpaceCast, AlignCast, ConstCast, FieldParentPtr, PtrCast, VolatileCast};
        let mut permissions = Permissions::default();
        loop {
            node = match node.kind {
                NodeKind::Grouped(inner) => inner,
                NodeKind::BuiltinCall(
                    builtin @ (PtrCast | AlignCast | AddrSpaceCast | ConstCast | VolatileCast),
                    [inner],
                ) => {
                    if permissions.has(builtin) {
                        return self.fail_at(node.span, format!("this '@{}' repeats one around it", builtin.name()));
                    }
                    permissions.builtins.push(builtin);
                    inner
                }
                NodeKind::BuiltinCall(FieldParentPtr, [name, field]) if !permissions.has(PtrCast) => {
                    let ty = self.result_type(hint, FieldParentPtr)?;
                    let parent = self.at(node.span, |this| this.parent_pointer(name, field, ty))?;
                    return self.cast_pointer(parent, ty, &permissions);
                }
                _ => break,
            };
        }
        let needs_type =
            permissions.builtins.iter().copied().find(|builtin| !matches!(builtin, ConstCast | VolatileCast));
        let wanted = needs_type.map(|builtin| self.result_type(hint, builtin)).transpose()?;
        let operand = self.evaluate(node, Hint::None)?;
        let Some(from) = self.pool.as_maybe_optional_pointer(operand.ty) else {
            return self.fail_expected(node.span, "a pointer", operand.ty);
        };
        let Some(ty) = wanted else {
            let (is_const, is_volatile) =
                (from.is_const && !permissions.has(ConstCast), from.is_volatile && !permissions.has(VolatileCast));
            let bare = self.pool.pointer_type(Pointer { is_const, is_volatile, ..from });
            let ty = if self.pool.as_optional(operand.ty).is_some() { self.pool.optional_type(bare) } else { bare };
            return self.relabel(operand, ty);
        };
        let ty = hint
            .ty()
            .map(|whole| self.pool.as_error_union(whole).map_or(whole, |parts| parts.1))
            .filter(|&whole| self.pool.as_optional(whole) == Some(ty))
            .unwrap_or(ty);
        self.cast_pointer(operand, ty, &permissions)
    }

    fn cast_pointer(&mut self, operand: Operand, ty: Type, permissions: &Permissions) -> Outcome {
        let Some(to) = self.pool.as_maybe_optional_pointer(ty) else {
            return self.fail_expected(self.here, "a pointer type", ty);
        };
        let from = self.pool.as_maybe_optional_pointer(operand.ty).expect("a pointer");
        self.check_pointer_cast(from, to, permissions)?;
        if self.is_undefined(operand) {
            return if self.pool.as_pointer(ty).is_some_and(|to| !to.allows_zero) {
                self.fail_undefined(operand.span)
            } else {
                self.undefined(ty)
            };
        }
        if let Some(Address { base: Base::Absolute, offset }) = self.known_address(operand) {
            self.at(operand.span, |this| this.check_address(offset, ty))?;
        }
        let reinterprets = permissions.has(Builtin::PtrCast)
            && (from.child != to.child || from.size != to.size)
            // Nothing follows a runtime array, so its items lead nowhere else.
            && self.pool.as_runtime_array(from.child) != Some(to.child);
        if !from.is_slice() && !to.is_slice() && self.pool.is_address(operand.ty) && self.pool.is_address(ty) {
            let operand = self.mark_cast(operand, reinterprets)?;
            return self.relabel(operand, ty);
        }
        let (bare_from, bare_to) = (self.pool.pointer_type(from), self.pool.pointer_type(to));
        let cast = |this: &mut Self| {
            let source = if operand.ty == bare_from { operand } else { this.payload(operand, bare_from)? };
            let result = this.cast_bare_pointer(source, to, reinterprets)?;
            if ty == bare_to { Ok(result) } else { this.some(ty, result) }
        };
        if operand.value().is_some() && self.known_address(operand) == Some(Address::NULL) && self.pool.is_address(ty) {
            let null = self.pool.address_value(ty, Address::NULL);
            return Ok(self.known(null));
        }
        if operand.ty == bare_from || ty == bare_to {
            return cast(self);
        }
        let is_present = self.is_present(operand)?;
        self.branch(is_present, Hint::Type(ty), cast, |this| Ok(this.null(ty)))
    }

    fn check_pointer_cast(&mut self, from: Pointer, to: Pointer, permissions: &Permissions) -> Outcome<()> {
        let keeps_type = permissions.has(Builtin::PtrCast) || {
            let decays = from.size == PointerSize::One && to.size != PointerSize::One;
            let array = if decays { self.pool.as_array(from.child) } else { None };
            let keeps_size =
                from.size == to.size || array.is_some() || from.size == PointerSize::C || to.size == PointerSize::C;
            keeps_size && self.is_compatible(array.map_or(from.child, |array| array.element), to.child, !to.is_const)?
        };
        let lacks = if !keeps_type {
            "ptrCast"
        } else if !permissions.has(Builtin::AlignCast) && self.pointer_alignment(from)? < self.pointer_alignment(to)? {
            "alignCast"
        } else if !permissions.has(Builtin::AddrSpaceCast)
            && from.space != to.space
            && to.space != AddressSpace::Generic
        {
            "addrSpaceCast"
        } else if !permissions.has(Builtin::ConstCast) && from.is_const && !to.is_const {
            "constCast"
        } else if !permissions.has(Builtin::VolatileCast) && from.is_volatile && !to.is_volatile {
            "volatileCast"
        } else if !self.may_share_memory(from, to) {
            return self.fail(format!(
                "a pointer into '.{}' memory cannot become one into '.{}' memory",
                from.space.name(),
                to.space.name()
            ));
        } else {
            return Ok(());
        };
        let [from, to] = [from, to].map(|pointer| self.pool.pointer_type(pointer));
        self.raise(Error::new(
            self.here,
            format!("a cast from {} to {} also needs '@{lacks}'", self.show(from), self.show(to)),
        ))
    }

    /// Whether two pointers can lead to the same place. A generic one leads anywhere.
    pub fn may_share_memory(&self, one: Pointer, other: Pointer) -> bool {
        let [one, other] = [one, other].map(|pointer| self.memory_of(pointer.space));
        one == other || one == Space::Private || other == Space::Private
    }

    /// Tells the passes that the program may step from this address across members and rows.
    fn mark_cast(&mut self, address: Operand, reinterprets: bool) -> Outcome {
        if reinterprets && let Some(known) = self.known_address(address) {
            self.query().mark_base_as_cast(known.base);
        }
        if !reinterprets || address.value().is_some() {
            return Ok(address);
        }
        let id = self.runtime(address)?;
        self.compute(Op::Cast(id), address.ty)
    }

    fn cast_bare_pointer(&mut self, source: Operand, to: Pointer, reinterprets: bool) -> Outcome {
        let from = self.pointer_of(source);
        let start = if from.is_slice() { self.slice_pointer(source)? } else { source };
        let start = self.mark_cast(start, reinterprets)?;
        if !to.is_slice() {
            return self.offset_pointer(start, 0, to);
        }
        let (item, count) = match self.pool.as_array(from.child) {
            _ if from.is_slice() => (from.child, self.slice_length(source)?),
            _ if from.size != PointerSize::One || self.pool.is_opaque(from.child) => {
                return self.fail(format!("{} has no length, so it cannot be cast to a slice", self.show(source.ty)));
            }
            Some(array) if from.child != to.child => (array.element, self.integer(Type::USIZE, array.length)),
            _ => (from.child, self.integer(Type::USIZE, 1)),
        };
        let (old, new) = (self.size_of(item)?, self.size_of(to.child)?);
        if item == to.child {
            return self.make_slice(to, start, count);
        }
        if new == 0 || self.is_comptime_only(from.child)? || self.is_comptime_only(to.child)? {
            return self.fail(format!(
                "{} cannot be measured in items of {}",
                self.show(source.ty),
                self.show(to.child)
            ));
        }
        let [old, new, zero] = [old, new, 0].map(|size| self.integer(Type::USIZE, size));
        let bytes = self.apply(BinaryOperator::Multiply, count, old)?;
        let rest = self.apply(BinaryOperator::Remainder, bytes, new)?;
        let divides = self.compare(Comparison::Equal, rest, zero)?;
        self.check_everywhere(divides, "the bytes do not divide evenly into the new items")?;
        let length = self.apply(BinaryOperator::Divide, bytes, new)?;
        self.make_slice(to, start, length)
    }

    /// The parent's address, with the field pointer's qualifiers.
    fn parent_pointer(&mut self, name: Expr<'a>, field: Expr<'a>, ty: Type) -> Outcome {
        let Some(wanted) =
            self.pool.as_pointer(ty).filter(|pointer| matches!(pointer.size, PointerSize::One | PointerSize::C))
        else {
            return self.fail_expected(self.here, "a single-item pointer type", ty);
        };
        if !self.pool.is_struct(wanted.child) && !self.pool.is_union(wanted.child) {
            return self.fail_expected(self.here, "a pointer to a struct or a union", ty);
        }
        let name = Name { text: self.evaluate_text(name)?, span: name.span };
        let Some(index) = self.find_field(wanted.child, name.text)? else {
            return self.fail_no_field(wanted.child, name);
        };
        if self.fields(wanted.child)?[index].is_comptime {
            return self.fail_at(name.span, "a comptime field is not stored in its parent");
        }
        let operand = self.evaluate(field, Hint::None)?;
        let Some(given) = self.pool.as_maybe_optional_pointer(operand.ty) else {
            return self.fail_expected(field.span, "a pointer", operand.ty);
        };
        let (expected, offset) = self.field_pointer_type(wanted, index)?;
        if !self.is_compatible(given.child, expected.child, false)? {
            return self.fail_expected(field.span, &format!("a pointer to {}", self.show(expected.child)), operand.ty);
        }
        self.reject_undefined(operand)?;
        let is_bare_number = self.known_address(operand).is_some_and(|address| address.base == Base::Absolute);
        if is_bare_number && self.pool.packing(wanted.child) == Packing::Auto {
            let message =
                format!("this address is in no {}, and that type has no fixed layout", self.show(wanted.child));
            return self.fail_at(field.span, message);
        }
        let alignment = Some(alignment_at(self.pointer_alignment(given)?, offset));
        let parent = Pointer { child: wanted.child, alignment, bit_range: wanted.bit_range, ..given };
        self.offset_pointer(operand, -(offset as i64), parent)
    }

    fn check_address(&mut self, address: u64, ty: Type) -> Outcome<()> {
        let pointer = self.pool.as_maybe_optional_pointer(ty).expect("a pointer");
        if address == 0 && !pointer.allows_zero && self.pool.as_optional(ty).is_none() {
            return self.fail(format!("a {} cannot be null", self.show(ty)));
        }
        match self.pointer_alignment(pointer)? {
            alignment if !address.is_multiple_of(alignment.into()) => {
                self.fail(format!("the address {address:#x} is not aligned to {alignment} bytes"))
            }
            _ => Ok(()),
        }
    }

    /// `@ptrFromInt`
    pub fn pointer_from_address(&mut self, address: Operand, ty: Type) -> Outcome {
        if let TypeKind::Vector { element, .. } = self.pool.kind(ty) {
            let lanes = self.unpack(address)?.into_iter().map(|lane| self.pointer_from_address(lane, element));
            let lanes = lanes.collect::<Outcome<Vec<_>>>()?;
            return self.construct(ty, &lanes);
        }
        if !self.pool.is_address(ty) {
            return self.fail_expected(self.here, "a pointer type that is not a slice", ty);
        }
        if self.is_undefined(address) {
            return self.undefined(ty);
        }
        if let Some(offset) = self.known_u64(address) {
            self.at(address.span, |this| this.check_address(offset, ty))?;
            let value = self.pool.address_value(ty, Address { base: Base::Absolute, offset });
            return Ok(self.known(value));
        }
        let id = self.runtime(address)?;
        self.compute(Op::Bitcast(id), ty)
    }

    /// `@intFromPtr`
    pub fn address_from_pointer(&mut self, operand: Operand) -> Outcome {
        if let TypeKind::Vector { element, .. } = self.pool.kind(operand.ty)
            && self.pool.is_address(element)
        {
            let lanes = self.unpack(operand)?.into_iter().map(|lane| self.address_from_pointer(lane));
            let lanes = lanes.collect::<Outcome<Vec<_>>>()?;
            let ty = self.pool.shaped_like(operand.ty, Type::USIZE);
            return self.construct(ty, &lanes);
        }
        if !self.pool.is_address(operand.ty) {
            return self.fail_expected(operand.span, "a pointer", operand.ty);
        }
        match self.known_address(operand) {
            Some(Address { base: Base::Absolute, offset }) => Ok(self.integer(Type::USIZE, offset)),
            None if self.is_undefined(operand) => self.undefined(Type::USIZE),
            _ => {
                let id = self.runtime(operand)?;
                self.compute(Op::Bitcast(id), Type::USIZE)
            }
        }
    }

    /// `pointer + count`, `pointer - count` and `pointer - pointer`.
    pub fn pointer_arithmetic(&mut self, is_addition: bool, left: Operand, right: Operand) -> Outcome {
        let pointer = self.pointer_of(left);
        if self.pool.as_pointer(right.ty).is_some() && !is_addition {
            return self.pointer_distance(left, right);
        }
        if !matches!(pointer.size, PointerSize::Many | PointerSize::C) || !self.pool.is_integer(right.ty) {
            return self.fail(format!(
                "this operator does not apply to {} and {}",
                self.show(left.ty),
                self.show(right.ty)
            ));
        }
        let is_signed = pointer.size == PointerSize::C && self.pool.as_int(right.ty).is_some_and(|int| int.signed);
        let mut count = if is_signed { self.convert(right, Type::USIZE)? } else { self.coerce(right, Type::USIZE)? };
        let result = self.advanced_pointer_type(pointer, count)?;
        if !is_addition {
            let zero = self.integer(Type::USIZE, 0);
            count = self.apply(BinaryOperator::SubtractWrap, zero, count)?;
        }
        self.advance_pointer(left, count, result)
    }

    /// The bytes from `start` up to `end`, at run time.
    pub fn byte_distance(&mut self, mut end: Operand, mut start: Operand) -> Outcome {
        if self.pointer_of(end).space != self.pointer_of(start).space {
            (end, start) = (self.as_generic(end)?, self.as_generic(start)?);
        }
        let op = Op::Distance(self.runtime(end)?, self.runtime(start)?);
        self.compute(op, Type::USIZE)
    }

    fn pointer_distance(&mut self, left: Operand, right: Operand) -> Outcome {
        let [item, other] = [left, right].map(|operand| self.pool.item_type_of(self.pointer_of(operand)));
        if item != other || self.pointer_of(left).is_slice() || self.pointer_of(right).is_slice() {
            return self.fail(format!("{} cannot be subtracted from {}", self.show(right.ty), self.show(left.ty)));
        }
        let stride = self.size_of(item)?;
        if stride == 0 {
            return self.fail(format!("{} has size zero, so pointers to it have no distance", self.show(item)));
        }
        let bytes = match (self.known_address(left), self.known_address(right)) {
            (Some(end), Some(start)) if end.base == start.base && end.offset >= start.offset => {
                self.integer(Type::USIZE, end.offset - start.offset)
            }
            _ => self.byte_distance(left, right)?,
        };
        let stride = self.integer(Type::USIZE, stride);
        self.apply(BinaryOperator::Divide, bytes, stride)
    }
}
