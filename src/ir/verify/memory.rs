//! Addresses and accesses; and, once pointers are lowered, places.

use super::{Verdict, Verifier, require, require_result};
use crate::ir::{AtomicOperator, Op, Phase, Scalar, Shape, Space, Type, UNBOUNDED, ValueId};

impl Verifier<'_> {
    fn require_pointer(&self, value: ValueId) -> Verdict {
        require(self.type_of(value).space().is_some(), "needs a pointer")
    }

    fn require_index(&self, index: ValueId) -> Verdict {
        require(self.type_of(index) == self.module.usize(), "has an index that is no usize")
    }

    /// A `Local` or a `Spill`.
    pub fn check_variable(&self, contents: Type, ty: Type) -> Verdict {
        require(contents != Type::Void, "holds nothing")?;
        require_result(ty, Type::Pointer(Space::Private, None))
    }

    /// An `Offset`, a `Cast` or an `Index`.
    pub fn check_displacement(&self, base: ValueId, index: Option<ValueId>, ty: Type) -> Verdict {
        self.require_pointer(base)?;
        if let Some(index) = index {
            self.require_index(index)?;
        }
        require(ty.space().is_some(), "makes no pointer")
    }

    pub fn check_distance(&self, [end, start]: [ValueId; 2], ty: Type) -> Verdict {
        self.require_pointer(end)?;
        self.require_pointer(start)?;
        require_result(ty, self.module.usize())
    }

    /// A `Load` or a `Store`.
    pub fn check_transfer(&self, pointer: ValueId, contents: Type, alignment: u32) -> Verdict {
        self.require_pointer(pointer)?;
        require(contents != Type::Void, "has no type")?;
        require(alignment.is_power_of_two(), "has an alignment that is no power of two")
    }

    pub fn check_array_length(&self, pointer: ValueId, ty: Type) -> Verdict {
        self.require_pointer(pointer)?;
        if self.phase >= Phase::Lowered {
            let shape = self.type_in_place(pointer).map(|buffer| self.module.shape(buffer));
            let is_unsized =
                matches!(shape, Some(Shape::Record([.., last])) if self.module.size_of(last.ty) == UNBOUNDED);
            require(is_unsized, "needs the place of a struct that ends in a runtime array")?;
        }
        require_result(ty, Type::U32)
    }

    pub fn check_atomic(&self, operator: AtomicOperator, pointer: ValueId, operands: &[ValueId], ty: Type) -> Verdict {
        use AtomicOperator::*;
        self.require_pointer(pointer)?;
        let contents = operands.first().map_or(ty, |&operand| self.type_of(operand));
        let is_scalar = matches!(contents, Type::Scalar(_) | Type::Pointer(..));
        let is_integer = matches!(contents, Type::Scalar(Scalar::Int { .. }));
        let (count, is_taken) = match operator {
            Load => (0, is_scalar),
            Store | Exchange => (1, is_scalar),
            CompareExchange => (2, is_scalar && !contents.is_float()),
            Add | Subtract | Maximum | Minimum => (1, is_integer || (is_scalar && contents.is_float())),
            And | Nand | Or | Xor => (1, is_integer),
        };
        require(operands.len() == count, "has the wrong number of operands")?;
        require(is_taken, "does not take this type")?;
        require(operands.iter().all(|&operand| self.type_of(operand).is_like(contents)), "has operands of two types")?;
        require(self.phase < Phase::Lowered || contents.is_atomic(), "has a type that no device accesses atomically")?;
        require_result(ty, if operator == Store { Type::Void } else { contents })
    }

    pub fn check_access(&self, variable: ValueId, indices: &[ValueId], ty: Type) -> Verdict {
        self.selected_type(variable, indices)?;
        require_result(ty, self.type_of(variable))
    }

    pub fn check_element(&self, base: ValueId, index: ValueId, pointee: Type, ty: Type) -> Verdict {
        let is_address = self.type_of(base) == self.module.usize();
        require(is_address || self.is_physical_base(base), "starts at no physical address")?;
        self.require_index(index)?;
        require(pointee != Type::Void, "holds nothing")?;
        require(ty.space().is_some(), "makes no pointer")
    }

    pub fn check_address_of(&self, base: ValueId, ty: Type) -> Verdict {
        require(self.is_physical_base(base), "starts at no physical address")?;
        require_result(ty, self.module.usize())
    }

    /// Whether this is a global in physical memory, or a pointer that the function is given.
    fn is_physical_base(&self, base: ValueId) -> bool {
        let (op, Some(space)) = (self.function.op(base), self.type_of(base).space()) else { return false };
        matches!(op, Op::Parameter(_)) || (matches!(op, Op::Global(_)) && space.is_physical(self.os))
    }

    /// Each access goes to a place of its own type, and a place is used for nothing but to reach memory.
    pub fn check_use_of_places(&self, value: ValueId) -> Verdict {
        let (op, accesses) = (self.function.op(value), self.function.accesses(value));
        for &(pointer, ty) in &accesses {
            require(self.is_place(pointer), "goes through a pointer that is no place")?;
            // A faulty `Access` has a complaint of its own.
            let fits = self.type_in_place(pointer).is_none_or(|contents| contents.is_like(ty));
            require(fits || ty == Type::Void, "differs from the type of its place")?;
        }
        let mut places = 0;
        op.for_each_operand(|operand| places += usize::from(self.is_place(operand)));
        let has_base =
            matches!(*op, Op::Access(base, _) | Op::Element { base, .. } | Op::AddressOf(base) if self.is_place(base));
        require(places == accesses.len() + usize::from(has_base), "uses a place as a value")
    }

    fn is_place(&self, value: ValueId) -> bool {
        matches!(self.function.op(value), Op::Local(_) | Op::Global(_) | Op::Access(..) | Op::Element { .. })
    }

    /// `None` for what is not a sound place.
    fn type_in_place(&self, place: ValueId) -> Option<Type> {
        let op = self.function.op(place);
        if let Op::Access(variable, indices) = op {
            self.selected_type(*variable, indices).ok()
        } else if let Op::Element { pointee, .. } = op {
            Some(*pointee)
        } else {
            self.type_in_variable(place)
        }
    }

    fn type_in_variable(&self, variable: ValueId) -> Option<Type> {
        let op = self.function.op(variable);
        if let Op::Local(local) = op {
            Some(local.ty)
        } else if let Op::Global(id) = op {
            Some(self.module.globals[*id].ty)
        } else {
            None
        }
    }

    /// The type of the part of a variable that some indices lead to.
    fn selected_type(&self, variable: ValueId, indices: &[ValueId]) -> Result<Type, &'static str> {
        let mut ty = self.type_in_variable(variable).ok_or("starts at no variable")?;
        for &index in indices {
            require(self.type_of(index) == Type::U32, "has an index that is no u32")?;
            ty = match self.module.shape(ty) {
                Shape::Atom => return Err("has more indices than its variable has levels"),
                Shape::Sequence { element, .. } => element,
                Shape::Record(members) => {
                    let Op::Bits(index) = *self.function.op(index) else { return Err("picks a member at run time") };
                    members.get(index as usize).ok_or("names no part")?.ty
                }
            };
        }
        Ok(ty)
    }
}
