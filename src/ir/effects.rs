//! What instructions do besides computing a value, and so what a pass may do to them.

use smallvec::SmallVec;

use super::{AssemblyInput, BinaryOperator, Function, Op, Type, UnaryOperator, ValueId};
use crate::gpu::intrinsics::{Convergence, Effect};

impl Op {
    /// Whether this matters even if its result is unused.
    pub fn has_effect(&self) -> bool {
        match self {
            Self::Store { .. } | Self::Atomic { .. } | Self::Call(..) => true,
            Self::Intrinsic(intrinsic, _) => !matches!(intrinsic.row().effect, Effect::None | Effect::Reads),
            Self::Assembly(assembly) => assembly.is_volatile || assembly.output.is_none(),
            _ => false,
        }
    }

    /// Whether memory may hold something else after this than before it.
    pub fn may_write(&self) -> bool {
        match self {
            Self::Store { .. } | Self::Atomic { .. } | Self::Call(..) | Self::Assembly(_) => true,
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

    /// Whether this is quick, and safe to run where the program would not have.
    pub fn is_speculatable(&self) -> bool {
        use BinaryOperator::{Divide, DivideFloor, Modulo, Remainder};
        match self {
            Self::Binary(operator, ..) => !matches!(operator, Divide | DivideFloor | Remainder | Modulo),
            Self::Unary(operator, _) => matches!(operator, UnaryOperator::Not | UnaryOperator::Negate),
            Self::Compare(..) | Self::Convert(_) | Self::Bitcast(_) | Self::Select { .. } | Self::Extract(..) => true,
            Self::Offset(..) | Self::Index { .. } => true,
            Self::Intrinsic(intrinsic, _) => intrinsic.row().is_speculatable,
            _ => false,
        }
    }
}

impl Function {
    /// The pointers through which an instruction reaches memory, each with the type that it expects there.
    /// `ArrayLength` expects `Void`.
    pub fn accesses(&self, value: ValueId) -> SmallVec<[(ValueId, Type); 1]> {
        let mut accesses = SmallVec::new();
        match *self.op(value) {
            Op::Load { pointer, .. } => accesses.push((pointer, self.type_of(value))),
            Op::Store { pointer, value, .. } => accesses.push((pointer, self.type_of(value))),
            Op::Atomic { pointer, ref operands, .. } => {
                accesses.push((pointer, self.type_of(*operands.first().unwrap_or(&value))));
            }
            Op::ArrayLength(pointer) => accesses.push((pointer, Type::Void)),
            Op::Intrinsic(intrinsic, ref operands) if let Some(position) = intrinsic.row().signature.input() => {
                accesses.push((operands[position], self.type_of(value)));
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
