//! What instructions do besides computing a value, and so what a pass may do to them.

use smallvec::SmallVec;

use super::{AssemblyInput, BinaryOperator, Function, Module, Op, Space, Type, UnaryOperator, ValueId};
use crate::gpu::Stages;
use crate::gpu::intrinsics::{Convergence, Effect, Rule};

impl Op {
    pub fn is_volatile(&self) -> bool {
        match *self {
            Self::Load { is_volatile, .. } | Self::Store { is_volatile, .. } | Self::Atomic { is_volatile, .. } => {
                is_volatile
            }
            _ => false,
        }
    }

    /// Whether this matters even if its result is unused.
    pub fn has_effect(&self) -> bool {
        match self {
            Self::Store { .. } | Self::Atomic { .. } | Self::Call(..) | Self::CallIndirect(..) => true,
            Self::Load { is_volatile, .. } => *is_volatile,
            Self::Intrinsic(intrinsic, _) => !matches!(intrinsic.row().effect, Effect::None | Effect::Reads),
            Self::Assembly(assembly) => assembly.is_volatile || assembly.output.is_none(),
            _ => false,
        }
    }

    /// Whether memory may hold something else after this than before it.
    pub fn may_write(&self) -> bool {
        match self {
            Self::Store { .. } | Self::Atomic { .. } | Self::Call(..) | Self::CallIndirect(..) | Self::Assembly(_) => {
                true
            }
            // It may be how the program waits for another invocation's writes.
            Self::Load { is_volatile, .. } => *is_volatile,
            Self::Intrinsic(intrinsic, _) => intrinsic.row().effect == Effect::Writes,
            _ => false,
        }
    }

    /// Whether an equal instruction that has run before can stand for this, as long as memory has not changed.
    pub fn is_shareable(&self) -> bool {
        match self {
            Self::Local(_) | Self::Assembly(_) | Self::Phi | Self::Assign { .. } => false,
            Self::Intrinsic(intrinsic, _) if intrinsic.row().convergence == Convergence::Active => false,
            _ => !self.has_effect() && !self.is_terminator(),
        }
    }
}

impl Function {
    /// Whether an instruction is quick, and has a defined result for any operands, so that it may run where the
    /// program would not have. Leaving its result unselected is not enough: drivers built on LLVM make an undefined
    /// result *poison*, which spreads through `and` and `or`.
    pub fn is_speculatable(&self, value: ValueId) -> bool {
        use BinaryOperator::{Divide, DivideFloor, Modulo, Remainder, ShiftLeft, ShiftRight};
        match *self.op(value) {
            Op::Binary(Divide | DivideFloor | Remainder | Modulo, ..) => false,
            // Only its guard may keep the amount below the width.
            Op::Binary(ShiftLeft | ShiftRight, _, amount) => self.is_constant(amount),
            Op::Unary(operator, _) => matches!(operator, UnaryOperator::Not | UnaryOperator::Negate),
            Op::Convert(operand) => self.type_of(value).is_float() || !self.type_of(operand).is_float(),
            // An integer sum or product that overflows wraps, since the module promises nothing of it.
            Op::Binary(..) | Op::Compare(..) | Op::Bitcast(_) | Op::Select { .. } | Op::Extract(..) => true,
            Op::Offset(..) | Op::Index { .. } => true,
            Op::Intrinsic(intrinsic, _) => intrinsic.row().is_speculatable,
            _ => false,
        }
    }

    /// Whether the same instruction could give another result later.
    pub fn reads_changing_memory(&self, module: &Module, value: ValueId) -> bool {
        match *self.op(value) {
            Op::Load { pointer, is_volatile, .. } => match self.type_of(pointer).space() {
                // Only built-ins are bools, and `helper_invocation` changes when a fragment is demoted.
                Some(Space::Input) if self.type_of(value) == Type::BOOL => true,
                // A reported hit shortens the ray, and a trace may move the invocation to another subgroup.
                Some(Space::Input) if module.stages().overlaps(Stages::RAYS) => true,
                space => is_volatile || !space.is_some_and(|space| space.row().is_read_only),
            },
            Op::Intrinsic(intrinsic, _) => intrinsic.row().effect == Effect::Reads,
            _ => false,
        }
    }

    /// The pointers through which an instruction reaches memory, each with the type that it expects there.
    /// One that takes a variable whatever its type, as `ArrayLength` does, expects `Void`.
    pub fn accesses(&self, value: ValueId) -> SmallVec<[(ValueId, Type); 1]> {
        let mut accesses = SmallVec::new();
        match *self.op(value) {
            Op::Load { pointer, .. } => accesses.push((pointer, self.type_of(value))),
            Op::Store { pointer, value, .. } => accesses.push((pointer, self.type_of(value))),
            Op::Atomic { pointer, ref operands, .. } => {
                accesses.push((pointer, self.type_of(*operands.first().unwrap_or(&value))));
            }
            Op::ArrayLength { array: pointer, .. } => accesses.push((pointer, Type::Void)),
            Op::Intrinsic(intrinsic, ref operands) if let Some(position) = intrinsic.row().signature.pointer() => {
                let signature = &intrinsic.row().signature;
                let ty = match (signature.operands[position], signature.subject()) {
                    (Rule::Input, _) => self.type_of(value),
                    (Rule::Items, Some(subject)) => self.type_of(operands[subject]),
                    _ => Type::Void,
                };
                accesses.push((operands[position], ty));
            }
            Op::Assembly(ref assembly) => {
                for (_, input) in &assembly.inputs {
                    if let AssemblyInput::Pointer(pointer, ty) = *input {
                        accesses.push((pointer, ty));
                    }
                }
            }
            _ => {}
        }
        accesses
    }
}
