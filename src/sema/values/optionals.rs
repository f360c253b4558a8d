//! Optionals, and the payloads of optionals and error unions.

use crate::ir::{Comparison, Op};
use crate::pool::{Address, OptionalShape, Type, TypeKind, Value, ValueKind};
use crate::sema::values::places::{Intent, Place};
use crate::sema::{Body, Operand, Outcome};

impl Body<'_, '_> {
    /// Whether an optional, a C pointer or `null` itself is not null.
    pub fn is_present(&mut self, operand: Operand) -> Outcome {
        let child = match self.pool.kind(operand.ty) {
            TypeKind::Optional(child) => child,
            TypeKind::Null => return Ok(self.boolean(false)),
            _ if self.pool.is_c_pointer(operand.ty) => operand.ty,
            _ => return self.fail_expected(operand.span, "an optional", operand.ty),
        };
        if let Some(value) = operand.value() {
            return match self.pool.get(value) {
                ValueKind::Undefined => Ok(self.undefined(Type::BOOL)?.at(operand.span)),
                ValueKind::Null | ValueKind::Pointer(Address::NULL) => Ok(self.boolean(false)),
                _ => Ok(self.boolean(true)),
            };
        }
        if child != operand.ty && self.optional_shape(child)? == OptionalShape::Flagged {
            return self.extract_part(operand, 1, Type::BOOL);
        }
        let mut word = self.relabel(operand, child)?;
        if self.pool.as_pointer(child).is_some_and(|pointer| pointer.is_slice()) {
            word = self.slice_pointer(word)?;
        }
        let (word, zero) = (self.runtime(word)?, self.runtime_zero(word.ty)?);
        self.compute(Op::Compare(Comparison::NotEqual, word, zero), Type::BOOL)
    }

    /// The optional `ty` that holds `payload`, which has the right type.
    pub fn some(&mut self, ty: Type, payload: Operand) -> Outcome {
        if let Some(value) = payload.value() {
            let value = self.pool.optional(ty, Some(value));
            return Ok(self.known(value));
        }
        match self.optional_shape(payload.ty)? {
            OptionalShape::Niche => self.relabel(payload, ty),
            _ => self.construct_parts(ty, &[payload, self.boolean(true)]),
        }
    }

    /// The null of the optional type `ty`.
    pub fn null(&mut self, ty: Type) -> Operand {
        let value = self.pool.optional(ty, None);
        self.known(value)
    }

    /// The payload of an optional or an error union, in a value or in memory, that is taken to have one.
    pub fn payload_place(&mut self, subject: Place) -> Outcome<Place> {
        let ty = self.place_type(subject)?;
        let Some(child) = self.payload_type(ty) else { return Ok(subject) };
        if let Place::Value(whole) = subject {
            return self.payload(whole, child).map(Place::Value);
        }
        let whole = self.address(subject)?;
        self.payload_pointer(whole).map(Place::Memory)
    }

    /// What an optional or an error union holds.
    pub fn payload_type(&self, ty: Type) -> Option<Type> {
        match self.pool.kind(ty) {
            TypeKind::Optional(payload) | TypeKind::ErrorUnion { payload, .. } => Some(payload),
            _ => None,
        }
    }

    /// A pointer to the payload of the optional or the error union that `whole` points to.
    pub fn payload_pointer(&mut self, whole: Operand) -> Outcome {
        let ty = self.pointer_of(whole).child;
        let (payload, offset) = (self.payload_type(ty).expect("a type with a payload"), self.layout(ty)?.offsets[0]);
        self.part_pointer(whole, offset, payload)
    }

    /// Makes the optional or the error union that `whole` points to hold a payload, and leaves the payload as it is.
    pub fn activate_payload(&mut self, whole: Operand) -> Outcome<()> {
        let ty = self.pointer_of(whole).child;
        let payload = self.payload_type(ty).expect("a type with a payload");
        let is_optional = self.pool.as_optional(ty).is_some();
        if self.is_comptime_memory(whole) {
            if self.load(whole)?.value().is_some_and(|value| self.pool.payload(value).is_some()) {
                return Ok(());
            }
            let payload = self.undefined(payload)?;
            let filled = if is_optional { self.some(ty, payload) } else { self.success(ty, payload) }?;
            return self.store(whole, filled);
        }
        if is_optional && self.optional_shape(payload)? != OptionalShape::Flagged {
            return Ok(());
        }
        let mark = if is_optional { self.boolean(true) } else { self.integer(Type::U16, 0) };
        let offset = self.layout(ty)?.offsets[1];
        let slot = self.part_pointer(whole, offset, mark.ty)?;
        self.store(slot, mark)
    }

    /// The payload, a `child`, of an optional or an error union that is taken to have one.
    pub fn payload(&mut self, whole: Operand, child: Type) -> Outcome {
        if !self.layout(child)?.is_instantiable && whole.value().is_none() {
            return self.reach_unreachable();
        }
        match whole.value().map(|value| self.pool.payload(value)) {
            Some(Some(payload)) => Ok(self.known(payload)),
            Some(None) => self.undefined(child),
            None if self.pool.as_optional(whole.ty).is_some()
                && self.optional_shape(child)? == OptionalShape::Niche =>
            {
                self.relabel(whole, child)
            }
            None => self.extract_part(whole, 0, child),
        }
    }

    /// `optional.?`
    pub fn unwrap_optional(&mut self, optional: Place, intent: Intent) -> Outcome<Place> {
        let ty = self.place_type(optional)?;
        if self.pool.as_optional(ty).is_none() && !self.pool.is_c_pointer(ty) {
            return self.fail_expected(self.here, "an optional", ty);
        }
        let stays_a_value = intent == Intent::Receive && matches!(optional, Place::Value(_));
        let optional = self.value_or_memory(optional, if stays_a_value { Intent::Read } else { intent })?;
        if self.is_readable_at_comptime(optional) || self.wants_safety() {
            let value = self.read(optional)?;
            let is_present = self.is_present(value)?.at(self.here);
            if self.reject_undefined(is_present)? == Some(Value::FALSE) {
                return self.fail("this optional is null, so it cannot be unwrapped");
            }
            self.check_at_run_time(is_present, "unwrapped a null optional")?;
        }
        self.payload_place(optional)
    }

    /// Whether reading a place gives a known value.
    pub fn is_readable_at_comptime(&self, place: Place) -> bool {
        match place {
            Place::Value(operand) => operand.value().is_some(),
            Place::Memory(pointer) => self.is_comptime_memory(pointer),
            Place::Declaration(declaration) => !self.program.declarations[declaration].is_memory(),
        }
    }
}
