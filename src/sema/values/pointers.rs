//! Making, moving, loading from and storing through pointers, at comptime and at run time.

use dashu_int::IBig;

use crate::diagnostic::Error;
use crate::ir::{self, BinaryOperator, Op};
use crate::named::Named;
use crate::pool::{AccessError, Address, AllocationId, Base, BitRange, Cell, Pointer, Type, Value, ValueKind};
use crate::sema::program::Allocation;
use crate::sema::{Body, Operand, Outcome};

/// The alignment of an address that is `offset` bytes from one with this alignment.
pub fn alignment_at(alignment: u32, offset: u64) -> u32 {
    1 << offset.trailing_zeros().min(alignment.trailing_zeros())
}

impl Body<'_, '_> {
    /// The address of a new run-time variable that holds `initial`.
    pub fn initialized_local(&mut self, name: &str, pointer: Pointer, initial: Operand) -> Outcome {
        let address = self.runtime_local(name, pointer)?;
        if !self.is_undefined(initial) {
            self.store(address, initial)?;
        }
        Ok(address)
    }

    /// The type of an operand that is known to be a pointer.
    pub fn pointer_of(&self, operand: Operand) -> Pointer {
        self.pool.as_pointer(operand.ty).expect("a pointer")
    }

    /// A known pointer, which is no slice.
    pub fn pointer_at(&mut self, pointer: Pointer, address: Address) -> Operand {
        let ty = self.pool.pointer_type(pointer);
        let value = self.pool.value(ty, ValueKind::Pointer(address));
        self.known(value)
    }

    /// A pointer to something of size zero.
    pub fn dangling(&mut self, pointer: Pointer, alignment: u32) -> Operand {
        self.pointer_at(
            pointer,
            Address { base: Base::Absolute, offset: pointer.alignment.unwrap_or(alignment).into() },
        )
    }

    /// The address of a constant copy of `operand`.
    pub fn reference(&mut self, operand: Operand) -> Outcome {
        let pointer = match operand.value() {
            Some(value) => {
                self.query().queue_function(value)?;
                let pointer = self.pool.pointer_to(value);
                self.known(pointer)
            }
            None => {
                let (id, ty) = (self.runtime(operand)?, self.pool.pointer_type(Pointer::to_const(operand.ty)));
                self.compute(Op::Spill(id), ty)?
            }
        };
        Ok(pointer.at(operand.span))
    }

    /// The address of a new comptime variable.
    pub fn comptime_local(&mut self, pointer: Pointer, initial: Value) -> Outcome {
        self.layout(pointer.child)?;
        let allocation =
            Allocation { cell: Cell::Whole(initial), runtime_depth: self.code.runtime_depth, span: self.here };
        let id = self.program.allocations.push(allocation);
        Ok(self.pointer_at(pointer, Address::of(Base::Allocation(id))))
    }

    /// Where a pointer or a slice points, if that is known and defined.
    pub fn known_address(&self, pointer: Operand) -> Option<Address> {
        self.pool.address(pointer.value()?)
    }

    /// Whether a load through `pointer` happens at comptime.
    pub fn is_comptime_memory(&self, pointer: Operand) -> bool {
        self.known_address(pointer).is_some_and(|address| match address.base {
            Base::Constant(_) | Base::Allocation(_) => true,
            Base::Declaration(declaration) => !self.program.declarations[declaration].is_memory(),
            Base::Absolute | Base::Extern(_) => false,
        })
    }

    /// A pointer `bytes` further on, of the type `result`. Neither is a slice.
    pub fn offset_pointer(&mut self, pointer: Operand, bytes: i64, result: Pointer) -> Outcome {
        let ty = self.pool.pointer_type(result);
        if pointer.value().is_none() {
            if bytes == 0 {
                return self.relabel(pointer, ty);
            }
            let id = self.runtime(pointer)?;
            // A step backwards is a large `usize`.
            let unused = 64 - self.program.target.pointer_bits;
            return self.compute(Op::Offset(id, bytes << unused >> unused), ty);
        }
        let Some(address) = self.known_address(pointer) else { return self.undefined(ty) };
        let mask = u64::MAX >> (64 - self.program.target.pointer_bits);
        let offset = address.offset.wrapping_add_signed(bytes) & mask;
        if address.base != Base::Absolute && offset > mask / 2 {
            return self.fail("this pointer would be before the start of its variable");
        }
        Ok(self.pointer_at(result, Address { offset, ..address }))
    }

    /// A pointer `index` items further on, of the type `result`. `index` is a `usize`.
    pub fn advance_pointer(&mut self, pointer: Operand, index: Operand, result: Pointer) -> Outcome {
        let item = self.pointer_of(pointer).child;
        let stride = self.query().stride_of(item)?;
        self.reject_undefined(index)?;
        let known = self.known_u64(index).filter(|&index| index == 0 || stride != ir::BUFFER_STRIDE);
        if let Some(index) = known.or((stride == 0).then_some(0)) {
            return self.offset_pointer(pointer, index.wrapping_mul(stride) as i64, result);
        }
        if self.is_comptime_only(item)? && self.lower_type(item)? == ir::Type::Void {
            let message = format!("{} exists only at comptime, but this index is a run-time value", self.show(item));
            return self.raise(Error::new(index.span, message).help("use 'inline for', or a comptime index"));
        }
        let (base, index, ty) = (self.runtime(pointer)?, self.runtime(index)?, self.pool.pointer_type(result));
        self.compute(Op::Index { base, index, stride }, ty)
    }

    /// What a single-item pointer points to: now, if that is comptime memory, and otherwise at run time.
    pub fn load(&mut self, operand: Operand) -> Outcome {
        let pointer = self.pointer_of(operand);
        let layout = self.layout(pointer.child)?;
        if self.pool.is_opaque(pointer.child) {
            return self.fail(format!("{} is opaque, so it cannot be loaded", self.show(pointer.child)));
        }
        if !layout.is_instantiable && !self.is_comptime_memory(operand) {
            return self.reach_unreachable();
        }
        if let Some(sole) = layout.sole_value {
            return Ok(self.known(sole));
        }
        self.reject_undefined(operand.at(self.here))?;
        if let Some(range) = pointer.bit_range {
            let host = self.host_pointer(operand, range)?;
            let bits = self.load(host)?;
            return self.bit_field(bits, range.offset.into(), pointer.child);
        }
        if let Some(value) = self.comptime_load(operand, pointer.child)? {
            return Ok(self.known(value));
        }
        self.query().check_holdable(pointer.child)?;
        if layout.is_comptime_only {
            return self.fail(format!(
                "{} exists only at comptime, but this pointer is a run-time value",
                self.show(pointer.child)
            ));
        }
        let (alignment, is_volatile) = (self.pointer_alignment(pointer)?, pointer.is_volatile);
        let op = Op::Load { pointer: self.runtime(operand)?, alignment, is_volatile };
        self.compute(op, pointer.child)
    }

    /// `None` if the load is for run time.
    fn comptime_load(&mut self, pointer: Operand, ty: Type) -> Outcome<Option<Value>> {
        let Some(Address { base, offset }) = self.known_address(pointer) else { return Ok(None) };
        let constant = match base {
            Base::Constant(value) => value,
            Base::Declaration(id) if !self.program.declarations[id].is_memory() => self.declaration_value(id)?,
            Base::Allocation(id) => {
                let result = self.pool.read(&self.program.allocations[id].cell, offset, ty);
                return result.map(Some).or_else(|error| self.fail_access(error, ty));
            }

            _ => return Ok(None),
        };
        self.layout(self.pool.type_of(constant))?;
        match self.pool.read(&Cell::Whole(constant), offset, ty) {
            Ok(value) => Ok(Some(value)),
            Err(AccessError::NoLayout(_) | AccessError::AddressAsBytes) if !self.frame.is_comptime => Ok(None),
            Err(error) => self.fail_access(error, ty),
        }
    }

    fn fail_access<T>(&mut self, error: AccessError, ty: Type) -> Outcome<T> {
        self.fail(match error {
            AccessError::Exhausted(exhausted) => return Err(exhausted.into()),
            AccessError::OutOfBounds(held) => {
                format!("this {} would reach past the end of a {}", self.show(ty), self.show(held))
            }
            AccessError::NoLayout(ty) => {
                format!("{} has no defined layout, so it cannot be reinterpreted at comptime", self.show(ty))
            }
            AccessError::AddressAsBytes => "the bytes of an address are not known at comptime".into(),
        })
    }

    /// A pointer to the whole integer that holds a packed field.
    fn host_pointer(&mut self, field: Operand, range: BitRange) -> Outcome {
        let child = self.pool.unsigned_type(range.host_bytes.saturating_mul(8));
        self.offset_pointer(field, 0, Pointer { child, bit_range: None, ..self.pointer_of(field) })
    }

    /// Fails if a pointer is `const`, or leads into memory that no shader can write.
    pub fn check_writable(&mut self, operand: Operand) -> Outcome<()> {
        let pointer = self.pointer_of(operand);
        if pointer.is_const {
            return self.fail_at(operand.span, "this is constant, so it cannot be assigned to");
        }
        if self.memory_of(pointer.space).row().is_read_only {
            let error =
                Error::new(operand.span, format!("a shader cannot write to '.{}' memory", pointer.space.name()));
            return self.raise(error.help("copy it to a 'var', or use a '.storage_buffer'"));
        }
        Ok(())
    }

    /// Coerces `value`, and stores it through a single-item pointer, at comptime or at run time.
    pub fn store(&mut self, target: Operand, value: Operand) -> Outcome<()> {
        let pointer = self.pointer_of(target);
        self.check_writable(target)?;
        let value = self.coerce(value, pointer.child)?;
        let layout = self.layout(pointer.child)?;
        self.query().check_holdable(pointer.child)?;
        let address = self.known_address(target);
        if let Some(Address { base: Base::Constant(_), .. }) = address {
            return self.store_to_constant(target, value);
        }
        if layout.size == 0 {
            return Ok(());
        }
        self.reject_undefined(target)?;
        if let Some(range) = pointer.bit_range {
            return self.store_bits(target, range, value);
        }
        if let Some(Address { base: Base::Allocation(id), offset }) = address {
            return self.comptime_store(id, offset, value);
        }
        if layout.is_comptime_only {
            return self.fail(format!(
                "{} exists only at comptime, so it cannot be stored at run time",
                self.show(pointer.child)
            ));
        }
        let (alignment, is_volatile) = (self.pointer_alignment(pointer)?, pointer.is_volatile);
        let op = Op::Store { pointer: self.runtime(target)?, value: self.runtime(value)?, alignment, is_volatile };
        self.perform(op)
    }

    /// A comptime field may be assigned the value that it has.
    fn store_to_constant(&mut self, target: Operand, value: Operand) -> Outcome<()> {
        let Some(new) = value.value() else {
            let error = Error::new(target.span, "this is a comptime field, so it cannot take a run-time value");
            return self.raise(error.note(value.span, "this is not known at comptime"));
        };
        if self.load(target)?.value() == Some(new) {
            return Ok(());
        }
        self.fail("this differs from the value of the comptime field or constant that it is stored in")
    }

    fn store_bits(&mut self, target: Operand, range: BitRange, value: Operand) -> Outcome<()> {
        let host = self.host_pointer(target, range)?;
        let mut bits = self.load(host)?;
        if self.is_undefined(bits) {
            bits = self.integer(bits.ty, 0);
        }
        let width = self.layout(value.ty)?.bit_size.unwrap_or(0) as usize;
        let field_mask = ((IBig::ONE << width) - IBig::ONE) << usize::from(range.offset);
        let others = self.pool.as_int(bits.ty).expect("a host integer").max() ^ field_mask;
        let others = self.integer(bits.ty, others);
        let cleared = self.apply(BinaryOperator::And, bits, others)?;
        let merged = self.insert_bit_field(cleared, range.offset.into(), value)?;
        self.store(host, merged)
    }

    fn comptime_store(&mut self, id: AllocationId, offset: u64, operand: Operand) -> Outcome<()> {
        let declared = self.program.allocations[id].span;
        let Some(value) = operand.value() else {
            let error = Error::new(self.here, "a run-time value cannot be stored in a comptime variable");
            return self.raise(error.note(declared, "the variable is declared here"));
        };
        if self.program.allocations[id].runtime_depth < self.code.runtime_depth {
            let error =
                Error::new(self.here, "this store to a comptime variable depends on a run-time condition or loop");
            return self.raise(error.note(declared, "the variable is declared here"));
        }
        self.pool
            .write(&mut self.program.allocations[id].cell, offset, value)
            .or_else(|error| self.fail_access(error, operand.ty))
    }
}
