//! `==`, `<` and the other comparisons, between whatever types allow them.

use dashu_int::IBig;
use dashu_int::ops::BitTest;

use crate::diagnostic::Error;
use crate::ir::{Comparison, Op};
use crate::pool::{Address, Base, Float, Type, TypeKind};
use crate::sema::values::fold::holds;
use crate::sema::{Body, Hint, Operand, Outcome};

fn is_equality(comparison: Comparison) -> bool {
    matches!(comparison, Comparison::Equal | Comparison::NotEqual)
}

impl Body<'_, '_> {
    /// A comparison operator, on operands of any types that allow it.
    pub fn comparison(&mut self, comparison: Comparison, left: Operand, right: Operand) -> Outcome {
        if [left, right].iter().all(|operand| self.pool.is_number(self.pool.scalar_of(operand.ty))) {
            return self.compare_numbers(comparison, left, right);
        }
        if !is_equality(comparison) {
            let [left, right] = self.unify([left, right])?;
            if !self.pool.is_c_pointer(left.ty) {
                return self.fail_operator(left.ty);
            }
            let (left, right) = (self.address_from_pointer(left)?, self.address_from_pointer(right)?);
            return self.compare(comparison, left, right);
        }
        let are_equal = self.equality(left, right)?;
        if comparison == Comparison::Equal { Ok(are_equal) } else { self.not(are_equal) }
    }

    fn compare_numbers(&mut self, comparison: Comparison, left: Operand, right: Operand) -> Outcome {
        if self.pool.lanes(left.ty) != self.pool.lanes(right.ty) {
            self.peer_type(&[left, right])?;
        }
        if let Some(truth) = self.decided_by_range(comparison, left, right) {
            return Ok(self.boolean(truth));
        }
        if [left, right].into_iter().any(|operand| self.known_float(operand).is_some_and(Float::is_nan)) {
            return Ok(self.boolean(holds(comparison, None)));
        }
        if left.value().is_some() && right.value().is_some() {
            let are_floats = self.pool.is_float(left.ty) && self.pool.is_float(right.ty);
            let [left, right] = if are_floats { self.unify([left, right])? } else { [left, right] };
            return self.compare(comparison, left, right);
        }
        let ranges = [left, right].map(|operand| {
            let known = self.known_integer(operand).map(|integer| (integer.clone(), integer));
            known.or_else(|| self.pool.as_int(self.pool.scalar_of(operand.ty)).map(|int| (int.min(), int.max())))
        });
        let sized = [left, right]
            .into_iter()
            .find(|operand| operand.value().is_none() && self.pool.is_float(self.pool.scalar_of(operand.ty)));
        let scalar = match (ranges, self.try_peer_type(&[left, right])?) {
            ([Some(one), Some(other)], _) => self.fitting_type(&one.0.min(other.0), &one.1.max(other.1))?,
            (_, Some(peer)) if peer != Type::COMPTIME_FLOAT => self.pool.scalar_of(peer),
            _ => sized
                .map(|float| self.pool.scalar_of(float.ty))
                .unwrap_or_else(|| self.pool.ty(TypeKind::Float { bits: 64, is_long_double: false })),
        };
        let ty = self.pool.shaped_like(left.ty, scalar);
        let (left, right) = (self.convert(left, ty)?, self.convert(right, ty)?);
        self.compare(comparison, left, right)
    }

    /// The result of comparing a run-time integer with a known number, if every value of its type gives the same.
    fn decided_by_range(&mut self, comparison: Comparison, left: Operand, right: Operand) -> Option<bool> {
        let is_left_unknown = left.value().is_none() || self.is_undefined(left);
        let (runtime, known) = if is_left_unknown { (left, right) } else { (right, left) };
        let is_unknown = |operand: Operand| operand.value().is_none() || self.is_undefined(operand);
        if !is_unknown(runtime) || is_unknown(known) {
            return None;
        }
        let int = self.pool.as_int(runtime.ty)?;
        let [lowest, highest] = [int.min(), int.max()].map(|bound| {
            let bound = self.integer(runtime.ty, bound);
            if is_left_unknown { self.order(bound, known) } else { self.order(known, bound) }
        });
        let is_settled = if is_equality(comparison) {
            lowest == highest
        } else {
            holds(comparison, lowest) == holds(comparison, highest)
        };
        is_settled.then(|| holds(comparison, lowest))
    }

    /// The narrowest integer type that holds both bounds.
    pub fn fitting_type(&mut self, low: &IBig, high: &IBig) -> Outcome<Type> {
        let magnitude = |bound: &IBig| if *bound < IBig::ZERO { (!bound).bit_len() } else { bound.bit_len() };
        let signed = *low < IBig::ZERO;
        match u16::try_from(magnitude(low).max(magnitude(high)) + usize::from(signed)) {
            Ok(bits) => Ok(self.pool.int_type(signed, bits)),
            Err(_) => self.fail("no integer type holds these operands"),
        }
    }

    fn equality(&mut self, left: Operand, right: Operand) -> Outcome {
        for (one, other) in [(left, right), (right, left)] {
            if one.ty == Type::NULL {
                let is_present = self.is_present(other.at(self.here))?;
                return self.not(is_present);
            }
            if self.pool.is_union(one.ty) && (other.ty == Type::ENUM_LITERAL || self.pool.is_enum(other.ty)) {
                let tag = self.enum_operand(one)?;
                let other = self.coerce(other, tag.ty)?;
                if let Some(value) = other.value()
                    && !self.can_be_active(one.ty, value)?
                {
                    return Ok(self.boolean(false));
                }
                return self.equality(tag, other);
            }
            if self.pool.as_error_union(one.ty).is_some() && self.pool.is_error_set(other.ty) {
                let code = if one.value().is_none() {
                    self.extract_part(one, 1, Type::U16)?
                } else {
                    self.known_error_code(one)
                };
                let other = self.error_code(other)?;
                return self.compare(Comparison::Equal, code, other);
            }
        }
        if self.pool.is_error_set(left.ty) && self.pool.is_error_set(right.ty) {
            return self.plain_equality(left, right);
        }
        let [left, right] = self.unify([left, right])?;
        self.same_type_equality(left, right)
    }

    fn known_error_code(&mut self, union: Operand) -> Operand {
        let code = self.known_error(union).map_or(0, |error| error.code());
        self.integer(Type::U16, code)
    }

    fn plain_equality(&mut self, left: Operand, right: Operand) -> Outcome {
        let (left, right) = (self.as_plain_number(left)?, self.as_plain_number(right)?);
        self.compare(Comparison::Equal, left, right)
    }

    fn same_type_equality(&mut self, left: Operand, right: Operand) -> Outcome {
        let ty = left.ty;
        match self.pool.kind(self.pool.scalar_of(ty)) {
            _ if self.pool.is_number(self.pool.scalar_of(ty)) => self.compare(Comparison::Equal, left, right),
            TypeKind::Bool => self.compare(Comparison::Equal, left, right),
            TypeKind::ErrorSet(_) => self.plain_equality(left, right),
            _ if self.pool.is_enum(ty) || self.pool.is_packed(ty) => self.plain_equality(left, right),
            TypeKind::Void | TypeKind::Type | TypeKind::EnumLiteral | TypeKind::Function(_) | TypeKind::Undefined => {
                if self.is_undefined(left) || self.is_undefined(right) {
                    self.undefined(Type::BOOL)
                } else {
                    Ok(self.boolean(left.value() == right.value()))
                }
            }
            _ if self.pool.is_address(ty) => self.pointer_equality(left, right),
            TypeKind::Optional(child) => self.optional_equality(left, right, child),
            TypeKind::Pointer(pointer) if pointer.is_slice() => self
                .raise(Error::new(self.here, "slices cannot be compared with an operator").help("use 'std.mem.eql'")),
            _ => self.fail_operator(ty),
        }
    }

    fn pointer_equality(&mut self, left: Operand, right: Operand) -> Outcome {
        if self.is_undefined(left) || self.is_undefined(right) {
            return self.undefined(Type::BOOL);
        }
        if let (Some(one), Some(other)) = (self.known_address(left), self.known_address(right)) {
            let (one, other) = (self.canonical_address(one)?, self.canonical_address(other)?);
            return Ok(self.boolean(one == other));
        }
        let op = Op::Compare(Comparison::Equal, self.runtime(left)?, self.runtime(right)?);
        self.compute(op, Type::BOOL)
    }

    /// A function is the same function under every compatible type.
    fn canonical_address(&mut self, address: Address) -> Outcome<Address> {
        match address.base {
            Base::Constant(value) if self.pool.as_function(self.pool.type_of(value)).is_some() => {
                Ok(Address::of(Base::Declaration(self.callee(self.known(value))?)))
            }
            _ => Ok(address),
        }
    }

    fn optional_equality(&mut self, left: Operand, right: Operand, child: Type) -> Outcome {
        let hint = Hint::Type(Type::BOOL);
        let (has_left, has_right) = (self.is_present(left)?, self.is_present(right)?);
        let compare_payloads = |this: &mut Self| {
            let (left, right) = (this.payload(left, child)?, this.payload(right, child)?);
            this.same_type_equality(left, right)
        };
        if self.pool.is_struct(child) && !self.pool.is_packed(child) || self.pool.as_array(child).is_some() {
            return self.fail_operator(left.ty);
        }
        self.branch(
            has_left,
            hint,
            |this| this.branch(has_right, hint, compare_payloads, |this| Ok(this.boolean(false))),
            |this| this.not(has_right),
        )
    }
}
